/* From animators or start times to frame ids, a block at a time.
 *
 * These kernels serve the usual case in 32-bit lanes, and list every other entity as a miss, for exact scalar code.
 * Both compute the same integers, so it does not matter which served an entity. */
#ifndef BLWI_SIMD_SPRITE_KERNELS_H
#define BLWI_SIMD_SPRITE_KERNELS_H

#include "simd/wrap/kernels.h"

enum {
    /* The periods that are served, in ticks. With a shorter one, a float could not hold the quotient. */
    BLWI_SPRITE_SHORTEST = 1 << 10,
    BLWI_SPRITE_LONGEST = 1 << 30,

    BLWI_SPRITE_ENDLESS = INT32_MAX - 1,
    BLWI_SPRITE_NO_POSITION = -2,
    BLWI_SPRITE_UNSERVED = -1,
    BLWI_GRID_SHIFT_BITS = 5
};

/* The wrap holds a time as a double that is this much more. */
#define BLWI_SPRITE_ORIGIN 0x1.8p52

/* A cell of a blwi_piece_run's grid, with its pieces' frame ids written out, which saves a dependent load. Cell 0 is
 * always unserved. */
typedef struct blwi_sprite_cell {
    int32_t last;    /* The last time that shows ids[0]. UNSERVED if the cell is crowded. */
    uint32_t ids[3]; /* The third is padding. */
} blwi_sprite_cell;

/* The next two are one variant of a clip, as each kernel loads it. One that is not served leads to cell 0. */
typedef struct blwi_advance_row {
    uint32_t period;
    int32_t last; /* The last position before the end, cut to under the longest period; or ENDLESS or NO_POSITION. */
    uint32_t first_cell;
    uint32_t shift;
} blwi_advance_row;

typedef struct blwi_locate_row {
    uint32_t period;
    uint32_t grid;   /* The first cell, above the shift. */
    double inverse;  /* Of the period. */
    double earliest; /* The bounds of a position, plus BLWI_SPRITE_ORIGIN. */
    double latest;
} blwi_locate_row;

typedef struct blwi_sprite_block {
    _Alignas(64) int32_t times[BLWI_BLOCK]; /* Within the cycle. UNSERVED for an animator that was not advanced. */
    uint32_t cells[BLWI_BLOCK];             /* Offsets in bytes. */
    uint16_t misses[BLWI_BLOCK];            /* Those in unserved cells, in order. */
    size_t miss_count;
    size_t count; /* A multiple of BLWI_PADDED_LANES. */
} blwi_sprite_block;

/* An animator is four little-endian words: its position's two, its speed, and its clip under its flags. */
typedef struct blwi_advance_job {
    const blwi_advance_row* rows;
    uint32_t last_variant; /* Stands for every later one. */
    void* animators;
    size_t stride;
    double step;
    float fastest;     /* A slower animator moves by less than half the longest period. */
    float usual_speed; /* One such speed, whose move need not be worked out. */
    int32_t usual_move;
} blwi_advance_job;

typedef struct blwi_locate_job {
    const blwi_locate_row* rows;
    uint32_t last_variant;
    const uint32_t* variants; /* Packed, as the times are. */
    const int64_t* times;     /* Starts if `are_starts`, and positions otherwise. */
    bool are_starts;
    bool are_endless; /* No row has bounds that matter. */
    int64_t now;      /* Within +-2^62, and 0 for positions. */
} blwi_locate_job;

typedef struct blwi_sprite_kernels {
    /* Each of these two fills a block for `show`. An unserved animator keeps its bits. */
    void (*advance)(const blwi_advance_job* job, blwi_sprite_block* block);
    void (*locate)(const blwi_locate_job* job, blwi_sprite_block* block);

    /* Writes the frames of all but the misses. */
    void (*show)(const blwi_sprite_cell* cells, blwi_sprite_block* block, void* frames, size_t stride);
} blwi_sprite_kernels;

static inline size_t blwi_whole_lanes(size_t count) {
    return count / BLWI_PADDED_LANES * BLWI_PADDED_LANES;
}

BLWI_DECLARE_KERNELS(sprite, AVX2)

#endif
