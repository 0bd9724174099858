/* The easings that a pool's tweens use, each fitted once into reserved room. One that no tween uses any more stays
 * until its room is needed. */
#ifndef BLWI_TWEEN_CURVES_H
#define BLWI_TWEEN_CURVES_H

#include "core/context.h"
#include "core/snapshot.h"
#include "ease/fit.h"
#include "simd/tween/kernels.h"

typedef struct blwi_tween_curve {
    uint64_t digest;  /* Of the easing, or of the pieces if the easing has none. */
    uint64_t content; /* Of the pieces. */
    uint32_t first_piece;
    uint32_t piece_count; /* 0 in a free slot. */
    uint32_t users;
    blwi_tween_table table;
} blwi_tween_curve;

typedef struct blwi_curves {
    blwi_tween_curve* slots;
    blwi_tween_piece* pieces;
    blwi_fit_piece* scratch; /* For one fit. */
    uint32_t capacity;
    uint32_t piece_capacity;
    uint32_t touched; /* Every slot from here on is free. */
    uint32_t pieces_used;
} blwi_curves;

/* Free them also after a failure. */
bool blwi_curves_create(const blw_context* context, blwi_curves* curves, uint32_t capacity, uint32_t piece_capacity);
void blwi_curves_free(const blw_context* context, blwi_curves* curves);

/* Finds or fits the curve of an easing that has passed its check, and counts one more user of it. */
blw_result blwi_curves_take(blwi_curves* curves, const blw_easing* easing, uint32_t* slot, blw_error* error);

void blwi_curves_walk(blwi_snapshot* snapshot, blwi_curves* curves);

#endif
