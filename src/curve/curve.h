/* A curve as it is baked. */
#ifndef BLWI_CURVE_CURVE_H
#define BLWI_CURVE_CURVE_H

#include "billow/curve.h"
#include "ease/fit.h"
#include "simd/curve/kernels.h"

/* The fit that a curve was baked from. It lives as long as the curve. */
typedef struct blwi_curve_fit {
    const blwi_fit_piece* pieces;
    size_t count;
    uint64_t hash; /* Of the pieces. */
} blwi_curve_fit;

struct blw_curve {
    blw_context context;
    double ends[2];     /* The values at 0 and at 1. */
    blwi_curve_fit fit; /* Its pieces follow the curve in its block. */
    blwi_piece_table table;
};

blwi_curve_fit blwi_curve_fit_of(const blw_curve* curve);

/* A curve with a copy of the pieces, which need not be aligned, and no table yet. NULL if memory ran out. */
blw_curve* blwi_curve_allocate(const blw_context* context, const void* pieces, size_t count, const double ends[2]);
blw_result blwi_curve_bake_table(blw_curve* curve, blw_error* error);

#endif
