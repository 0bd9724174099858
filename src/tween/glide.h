/* The fast path. A running tween at speed 1 can neither finish nor call back before its end, so until then it glides:
 * a kernel advances it in a lane of its driver, beside the driver's entry for it, with the bits that the full advance
 * gives. Whatever changes the tween or the entry lands it first, which hands its time back to the pool. */
#ifndef BLWI_TWEEN_GLIDE_H
#define BLWI_TWEEN_GLIDE_H

#include "billow/tween.h"
#include "core/context.h"
#include "simd/tween/kernels.h"

enum {
    BLWI_GLIDE_FLOATS = 4
};

/* The driver's side. A lane is in use while its `left` is above 0. */
typedef struct blwi_glide_lanes {
    const blwi_tween_kernels* kernels;
    blwi_tween_lanes arrays;
    float** addresses;
    bool* indirect; /* Whether the tween moves anything but one float, at its address. */
} blwi_glide_lanes;

/* The pool's side. Only the clock is state. */
typedef struct blwi_glide {
    blw_time clock;          /* Ticks advanced since the tween's time or speed was last set, up to the take-off. */
    blwi_glide_lanes* lanes; /* NULL unless it is gliding. */
    uint32_t lane;
    int32_t granted; /* The lane's `left` at the take-off. */
    blw_destination row;
    uint32_t width; /* The floats in the row. 0 if the tween's channels are anything else. */
    float ends[BLWI_GLIDE_FLOATS][2];
} blwi_glide;

extern const blw_player_type blwi_tween_player_type;

/* Free them also after a failure. */
bool blwi_glide_lanes_create(const blw_context* context, blwi_glide_lanes* lanes, uint32_t count);
void blwi_glide_lanes_free(const blw_context* context, blwi_glide_lanes* lanes);

/* Lets the player of a driver's entry glide, if it is a tween that can. Its advance has just left it running. */
void blwi_glide_take_off(blw_driver* driver, uint32_t lane);

/* Lands the entry's tween, if it is gliding. */
void blwi_glide_leave(blw_driver* driver, uint32_t lane);

/* Follows an entry that is about to move to a lane that is not in use, or to stay where it is. */
void blwi_glide_move(blw_driver* driver, uint32_t from, uint32_t to);

/* Advances entries from `first` on, at most `count`, for as long as they glide. Gives their number. */
uint32_t blwi_glide_run(blw_driver* driver, uint32_t first, uint32_t count, blw_time step);

static inline blw_time blwi_glide_clock(const blwi_glide* glide) {
    return glide->lanes != NULL ? glide->clock + (glide->granted - glide->lanes->arrays.left[glide->lane])
                                : glide->clock;
}

static inline void blwi_glide_land(blwi_glide* glide) {
    if (glide->lanes != NULL) {
        glide->clock = blwi_glide_clock(glide);
        glide->lanes->arrays.left[glide->lane] = 0;
        glide->lanes = NULL;
    }
}

#endif
