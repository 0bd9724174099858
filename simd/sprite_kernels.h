/* From animators or start times to the pieces that hold their frames, a block at a time.
 *
 * These kernels serve the usual case in 32-bit lanes, and list every other entity as a miss, for exact scalar code.
 * Both compute the same integers, so it does not matter which served an entity. */
#ifndef BLWI_SPRITE_KERNELS_H
#define BLWI_SPRITE_KERNELS_H

#include "simd/wrap_kernels.h"

enum {
    /* The periods that are served, in ticks. With a shorter one, a float could not hold the quotient. */
    BLWI_SPRITE_SHORTEST = 1 << 10,
    BLWI_SPRITE_LONGEST = 1 << 30,

    BLWI_SPRITE_ENDLESS = INT32_MAX,
    BLWI_SPRITE_UNSERVED = -1,
    BLWI_GRID_SHIFT_BITS = 5
};

#define BLWI_SPRITE_NO_LATEST 0x1p60

/* One way of playing a clip: its cycle, and its run in the table of pieces. */
typedef struct blwi_sprite_row {
    uint32_t period;
    int32_t last;  /* The last position before the end, cut to the longest period; or ENDLESS or UNSERVED. */
    uint32_t grid; /* The run's first cell, above its shift. */
    uint32_t before_first_piece;
    double inverse; /* Of the period. */
    double latest;  /* `last`, not cut; or NO_LATEST. */
} blwi_sprite_row;

typedef struct blwi_sprite_block {
    _Alignas(64) int32_t times[BLWI_BLOCK]; /* Within the cycle, or UNSERVED. */
    uint32_t cells[BLWI_BLOCK];
    uint32_t shifts[BLWI_BLOCK];
    uint32_t pieces[BLWI_BLOCK]; /* The one before the run's first; after `find`, as in blwi_piece_block. */
    uint16_t misses[BLWI_BLOCK]; /* Those that are unserved or lie in a crowded cell, in order. */
    size_t miss_count;
    size_t count; /* A multiple of BLWI_MAX_LANES. */
} blwi_sprite_block;

/* An animator is four little-endian words: its position's two, its speed, and its clip under its flags. */
typedef struct blwi_advance_job {
    const blwi_sprite_row* rows;
    uint32_t last_way; /* Stands for every later one. */
    void* animators;
    size_t stride;
    int64_t step;
} blwi_advance_job;

typedef struct blwi_locate_job {
    const blwi_sprite_row* rows;
    uint32_t last_way;
    const uint32_t* ways; /* Packed, as the times are. */
    const int64_t* times; /* Starts if `are_starts`, and positions otherwise. */
    bool are_starts;
    int64_t now; /* Within +-2^62, and 0 for positions. */
} blwi_locate_job;

typedef struct blwi_sprite_kernels {
    /* Each of these two fills a block for `find`. An unserved animator keeps its bits. */
    void (*advance)(const blwi_advance_job* job, blwi_sprite_block* block);
    void (*locate)(const blwi_locate_job* job, blwi_sprite_block* block);

    void (*find)(const uint32_t* cells, blwi_sprite_block* block);
} blwi_sprite_kernels;

static inline size_t blwi_whole_lanes(size_t count) {
    return count / BLWI_MAX_LANES * BLWI_MAX_LANES;
}

BLWI_DECLARE_KERNELS(sprite)

#endif
