#include "cli/palette.h"

#include <math.h>
#include <stddef.h>

/* Every colour makes the file larger, so one is added only for a need above this. An area of a hundredth of the
 * picture may then be off by 3 levels in each channel. */
static const float WORTH_ADDING = 8;

palette_key palette_count(palette* self, uint32_t colour) {
    const palette_key index = (palette_key)((colour >> 8 & 0xF800) | (colour >> 5 & 0x07E0) | (colour >> 3 & 0x001F));
    struct palette_cell* cell = &self->cells[index];
    cell->pixels++;
    self->pixels++;
    /* Boyer and Moore's majority vote, so that a flat colour comes out exactly. */
    if (cell->lead == 0) {
        cell->colour = colour;
    }
    cell->lead = cell->colour == colour ? cell->lead + 1 : cell->lead - 1;
    return index;
}

static int channel(uint32_t colour, int index) {
    return (int)(colour >> (16 - 8 * index) & 0xFF);
}

static float squared_distance(uint32_t a, uint32_t b) {
    static const int eye_weights[3] = {3, 4, 2};
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        const int difference = channel(a, i) - channel(b, i);
        sum += eye_weights[i] * difference * difference;
    }
    return (float)sum;
}

static void add_colour(palette* self, uint32_t colour) {
    for (size_t i = 0; i < PALETTE_CELLS; i++) {
        struct palette_cell* cell = &self->cells[i];
        if (cell->pixels > 0 && (self->colour_count == 0 || squared_distance(cell->colour, colour) < cell->distance)) {
            cell->distance = squared_distance(cell->colour, colour);
            self->index_of[i] = (uint8_t)self->colour_count;
        }
    }
    for (int i = 0; i < 3; i++) {
        self->colours[self->colour_count][i] = (uint8_t)channel(colour, i);
    }
    self->colour_count++;
}

/* The root keeps a small bright thing from losing to the shades of a large dull one. */
static float need_of(const palette* self, size_t index) {
    const struct palette_cell* cell = &self->cells[index];
    return sqrtf((float)cell->pixels / (float)self->pixels) * (self->colour_count > 0 ? cell->distance : 1);
}

/* Greedily: the next colour is the one that is worst served so far. */
void palette_choose(palette* self) {
    for (self->colour_count = 0; self->colour_count < PALETTE_MAX_COLOURS;) {
        size_t neediest = 0;
        float need = 0;
        for (size_t i = 0; i < PALETTE_CELLS; i++) {
            if (self->cells[i].pixels > 0 && need_of(self, i) > need) {
                neediest = i;
                need = need_of(self, i);
            }
        }
        if (self->colour_count > 0 && need <= WORTH_ADDING) {
            return;
        }
        add_colour(self, self->cells[neediest].colour);
    }
}
