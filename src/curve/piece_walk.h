/* Laying a fitted easing over a stretch of lane times, and rounding its pieces for the kernels. */
#ifndef BLWI_CURVE_PIECE_WALK_H
#define BLWI_CURVE_PIECE_WALK_H

#include "ease/fit.h"

/* The curve from `start` up to `end`: the sum of terms[k] * u^k, with u = (time - start) * scale. */
typedef struct blwi_timed_piece {
    uint32_t start;
    uint32_t end;
    double scale;
    double terms[BLWI_FIT_TERMS];
} blwi_timed_piece;

/* Set the first five fields and zero the rest. */
typedef struct blwi_piece_walk {
    const blwi_fit_piece* pieces;
    size_t count;
    uint32_t from;
    uint32_t to;
    double first_value; /* The curve has just this value at `from`, whatever its fit does. */
    size_t index;
    uint32_t walked;
} blwi_piece_walk;

/* The next piece that holds a lane time. False when `to` is reached. */
bool blwi_piece_walk_next(blwi_piece_walk* walk, blwi_timed_piece* piece);

/* The part of a piece from `start` up to `end`. */
blwi_timed_piece blwi_piece_slice(const blwi_timed_piece* piece, uint32_t start, uint32_t end);

/* The highest power whose term is not 0. */
int blwi_polynomial_degree(const double terms[BLWI_FIT_TERMS]);

/* Writes `count` terms as floats, `spacing` apart. False if the polynomial could overflow a float. */
bool blwi_polynomial_round(const double terms[BLWI_FIT_TERMS], size_t count, float* rounded, size_t spacing);

/* Writes a row's start and scale. A flat piece needs neither, and leaves them 0 so that equal ones can be merged. */
void blwi_row_set_header(float* row, const blwi_timed_piece* piece);

#endif
