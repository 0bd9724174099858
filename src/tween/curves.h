/* The easings that a pool's tweens use, each fitted once into reserved room. One that no tween uses any more stays
 * until its room is needed. */
#ifndef BLWI_TWEEN_CURVES_H
#define BLWI_TWEEN_CURVES_H

#include "billow/curve.h"
#include "core/index.h"
#include "core/recent.h"
#include "core/snapshot.h"
#include "curve/curve.h"
#include "simd/tween/kernels.h"

typedef struct blwi_tween_curve {
    uint64_t digest;  /* Of the easing, or of the pieces if the easing has none. */
    uint64_t content; /* Of the pieces. */
    uint32_t first_piece;
    uint32_t piece_count; /* 0 in a free slot. */
    uint32_t users;
} blwi_tween_curve;

/* An easing that refers to nothing else, and has passed its check. Comparing one is cheaper than checking and hashing
 * it again. These are no part of the state. */
typedef struct blwi_recent_easing {
    blw_easing easing;
    uint64_t digest;
    bool is_set;
} blwi_recent_easing;

typedef struct blwi_curves {
    blwi_tween_curve* slots;
    blwi_tween_easings easings; /* An easing's number is its slot. */
    blwi_index by_digest;
    blwi_fit_piece* scratch; /* For one fit. */
    uint32_t capacity;
    uint32_t piece_capacity;
    uint32_t touched; /* Every slot from here on is free. */
    uint32_t stored;
    uint32_t pieces_used;
    blwi_recent places; /* By a hash of an easing's address. */
    blwi_recent_easing recent[BLWI_RECENT_PLACES];
} blwi_curves;

/* Free them also after a failure. */
bool blwi_curves_create(const blw_context* context, blwi_curves* curves, uint32_t capacity, uint32_t piece_capacity);
void blwi_curves_free(const blw_context* context, blwi_curves* curves);

/* BLW_NONE if no curve has the digest. */
uint32_t blwi_curves_find(const blwi_curves* curves, uint64_t digest);

/* Finds that curve, or else stores it. It counts no user. */
blw_result blwi_curves_store(blwi_curves* curves, blwi_curve_fit fit, uint64_t digest, uint32_t* slot,
                             blw_error* error);

blw_result blwi_curves_fail_full(const blwi_curves* curves, bool of_pieces, blw_error* error);

/* Checks an easing, finds or fits its curve, and counts one more user of it. */
blw_result blwi_curves_take(blwi_curves* curves, const blw_easing* easing, uint32_t* slot, blw_error* error);

blw_result blwi_curves_take_fitted(blwi_curves* curves, const blw_curve* fitted, uint32_t* slot, blw_error* error);

/* The easing's slope at x, from 0 to 1. */
double blwi_curves_slope(const blwi_curves* curves, uint32_t slot, float x);

void blwi_curves_clear(blwi_curves* curves);

/* A restore is into cleared curves, and leaves their users to be counted again. */
void blwi_curves_walk(blwi_snapshot* snapshot, blwi_curves* curves);

#endif
