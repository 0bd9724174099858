/* A curve as it is baked. */
#ifndef BLWI_CURVE_CURVE_H
#define BLWI_CURVE_CURVE_H

#include "billow/curve.h"
#include "ease/fit.h"

/* The fit that a curve was baked from. It lives as long as the curve. */
typedef struct blwi_curve_fit {
    const blwi_fit_piece* pieces;
    size_t count;
    uint64_t hash; /* Of the pieces. */
} blwi_curve_fit;

blwi_curve_fit blwi_curve_fit_of(const blw_curve* curve);

#endif
