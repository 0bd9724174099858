/* From animators or start times to frame ids, a block at a time.
 *
 * These kernels serve the usual case, and list every other entity as a miss, for exact scalar code.
 * Both compute the same integers, so it does not matter which served an entity. */
#ifndef BLWI_SIMD_SPRITE_KERNELS_H
#define BLWI_SIMD_SPRITE_KERNELS_H

#include "simd/events/kernels.h"

enum {
    /* The periods that are served, in ticks. With a shorter one, a float could not hold the quotient. */
    BLWI_SPRITE_SHORTEST = 1 << 10,
    BLWI_SPRITE_LONGEST = 1 << 30,

    BLWI_SPRITE_ENDLESS = INT32_MAX - 1,
    BLWI_SPRITE_NO_POSITION = -2,
    BLWI_SPRITE_UNSERVED = -1,
    BLWI_SPRITE_NO_MOVE = INT32_MIN,
    BLWI_GRID_SHIFT_BITS = 5
};

/* The wrap holds a time as a double that is this much more. */
#define BLWI_SPRITE_ORIGIN 0x1.8p52

/* A clip's round trip is cut into a grid of cells, each 2^shift ticks wide. A cell in which the frame changes at most
 * once has its two frame ids written out. Any other is crowded, and unserved, as cell 0 always is. */
typedef struct blwi_sprite_cell {
    int32_t last; /* The low 31 bits of the last time that shows ids[0], or UNSERVED. */
    uint32_t ids[2];
    uint32_t last_high; /* Its other bits. They are 0 on the cycles that 32-bit lanes serve. */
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

/* The same for a cycle of any length. */
typedef struct blwi_long_row {
    double inverse;
    double period;
    double latest; /* The last position of a counted clip, whose first is 0. Infinite for an endless one. */
    uint64_t grid; /* The bits of the double 2^-shift, with the first cell in the low 32. */
} blwi_long_row;

typedef struct blwi_sprite_block {
    _Alignas(64) int32_t times[BLWI_BLOCK]; /* Within the cycle. UNSERVED for an animator that was not advanced. */
    int32_t high_times[BLWI_BLOCK];         /* For long cycles: the bits above the low 31. */
    uint32_t cells[BLWI_BLOCK];             /* Offsets in bytes. */
    int32_t moves[BLWI_BLOCK];   /* The ticks that led to each time. +-BLWI_SPRITE_LONGEST stands for any more. */
    uint16_t misses[BLWI_BLOCK]; /* Those in unserved cells, in order. */
    size_t miss_count;
    size_t count; /* A multiple of BLWI_PADDED_LANES. */
    bool is_long; /* It was filled by locate_long. */
} blwi_sprite_block;

/* An animator is four little-endian words: its position's two, its speed, and its clip under its flags. */
typedef struct blwi_advance_job {
    const blwi_advance_row* rows;
    const blwi_clip_length* lengths; /* By variant too. */
    uint32_t last_variant;           /* Stands for every later one. */
    void* animators;
    size_t stride;
    double step;
    float fastest;     /* A slower animator moves by less than half the longest period. */
    float usual_speed; /* One such speed, whose move need not be worked out. */
    int32_t usual_move;
    bool leaves_wraps; /* An endless animator that meets an end of its cycle is not served. */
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

    /* `advance` in 64-bit lanes, for those that stand still or meet neither end of their clip. Of the block, it fills
     * only the moves. The others get NO_MOVE, and the last variant. */
    void (*advance_long)(const blwi_advance_job* job, const blwi_long_row* rows, blwi_sprite_block* block,
                         int64_t* positions, uint32_t* variants);

    /* `locate` in 64-bit lanes, for a block with many long cycles. `rows` stand in for the job's. */
    void (*locate_long)(const blwi_locate_job* job, const blwi_long_row* rows, blwi_sprite_block* block);

    /* For times that are too far out for `locate`, at about four years: gives positions that show the same frames, and
     * are within 2^50. A time past 2^62 is left as its difference from `now`, wrapped, and the result is then false.
     * `positions` may be the job's times. */
    bool (*bring_near)(const blwi_locate_job* job, const blwi_long_row* rows, size_t count, int64_t* positions);

    /* Marks all who may have crossed an event in their moves, and every miss. Each cell of the grid has two event
     * cells, whose keys are times: one for playing forwards, and one for backwards, with its events negated. */
    void (*find_crossings)(const blwi_event_cell* cells, const blwi_sprite_block* block, blwi_marks* marks);
} blwi_sprite_kernels;

static inline size_t blwi_whole_lanes(size_t count) {
    return count / BLWI_PADDED_LANES * BLWI_PADDED_LANES;
}

BLWI_DECLARE_KERNELS(sprite, AVX2)

#endif
