/* The fast path of the driver. A running tween at speed 1 in the midst of a play can neither finish nor call back,
 * so one small record is enough to advance it. It gives the bits that the full advance gives. */
#ifndef BLWI_GLIDE_H
#define BLWI_GLIDE_H

#include "play/driver.h"

enum {
    BLWI_GLIDE_FLOATS = 4
};

/* Only the clock is state. The rest is derived by each full advance, and holds until `calm_until`. */
typedef struct blwi_glide {
    blw_time clock;      /* Ticks advanced since the tween's time or speed was last set. */
    blw_time calm_until; /* The clock at which the play ends. 0 once anything has changed. */
    blw_time origin;     /* The clock at which this play is at its start values. */
    double span;         /* The duration, negative in a backward play. */
    float* address;
    uint32_t generation;
    uint16_t curve;
    uint16_t width; /* The floats at the address. 0 if the tween's channels are not such a row. */
    float ends[BLWI_GLIDE_FLOATS][2];
} blwi_glide;

struct blw_tween_pool;

extern const blw_player_type blwi_tween_player_type;

/* Lets a running tween glide from this time, if it can. */
void blwi_glide_prepare(struct blw_tween_pool* pool, uint32_t slot, blw_time time);

/* Advances entries from the first for as long as they are gliding tweens of one pool, and gives their number. There
 * is at least one entry. */
uint32_t blwi_glide_run(const blwi_driver_entry* entries, uint32_t count, blw_time step);

#endif
