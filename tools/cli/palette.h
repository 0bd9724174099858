/* Choosing a GIF's colours. There is no dithering: flat areas stay flat, and so compress well and do not shimmer. */
#ifndef CLI_PALETTE_H
#define CLI_PALETTE_H

#include <stdint.h>

enum {
    PALETTE_CELLS = 1 << 16,
    PALETTE_MAX_COLOURS = 255 /* The encoder needs one more index, for pixels that do not change. */
};

/* A cell of the colour cube: 5 bits of red, 6 of green and 5 of blue. */
typedef uint16_t palette_key;

/* A zeroed one has counted nothing. */
typedef struct palette {
    struct palette_cell {
        uint64_t pixels;
        uint32_t colour; /* The one that most of the cell's pixels have, if there is such a one. */
        uint32_t lead;   /* By how many votes. */
        float distance;  /* Squared, to the nearest chosen colour. */
    } cells[PALETTE_CELLS];
    uint64_t pixels;

    /* Set by palette_choose. */
    uint16_t colour_count;
    uint8_t colours[PALETTE_MAX_COLOURS][3];
    uint8_t index_of[PALETTE_CELLS];
} palette;

/* Counts a pixel of the colour 0xRRGGBB. */
palette_key palette_count(palette* self, uint32_t colour);

void palette_choose(palette* self);

#endif
