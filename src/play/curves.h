/* The easings that a pool's tweens use, each fitted once into reserved room. One that no tween uses any more stays
 * until its room is needed. */
#ifndef BLWI_CURVES_H
#define BLWI_CURVES_H

#include "core/context.h"
#include "core/snapshot.h"
#include "ease/fit.h"

enum {
    BLWI_CURVE_CELLS = 64
};

typedef struct blwi_piece_reach {
    double end;   /* Where the next piece begins. Past 1 for the last. */
    double scale; /* One over the piece's width. */
} blwi_piece_reach;

typedef struct blwi_tween_curve {
    uint64_t digest;  /* Of the easing, or of the pieces if the easing has none. */
    uint64_t content; /* Of the pieces. */
    uint32_t first_piece;
    uint32_t piece_count; /* 0 in a free slot. */
    uint32_t users;
    uint16_t cells[BLWI_CURVE_CELLS + 1]; /* The piece at the start of each equal cell, from first_piece. */
} blwi_tween_curve;

typedef struct blwi_curves {
    blwi_tween_curve* slots;
    blwi_fit_piece* pieces;
    blwi_piece_reach* reaches;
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

/* x lies between 0 and 1. */
static inline double blwi_curves_evaluate(const blwi_curves* curves, uint32_t slot, double x) {
    const blwi_tween_curve* curve = &curves->slots[slot];
    size_t piece = (size_t)curve->first_piece + curve->cells[(int)(x * BLWI_CURVE_CELLS)];
    while (x >= curves->reaches[piece].end) {
        piece++;
    }
    const double u = (x - curves->pieces[piece].begin) * curves->reaches[piece].scale;
    const double* terms = curves->pieces[piece].terms;
    return terms[0] + u * (terms[1] + u * (terms[2] + u * (terms[3] + u * (terms[4] + u * terms[5]))));
}

#endif
