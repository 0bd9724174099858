/* One polynomial through the samples of one piece, with close to the least possible worst error. */
#ifndef BLWI_EASE_MINIMAX_H
#define BLWI_EASE_MINIMAX_H

#include "ease/fit.h"

enum {
    BLWI_MINIMAX_SAMPLES = 45
};

typedef struct blwi_minimax_samples {
    double at[BLWI_MINIMAX_SAMPLES]; /* Rising from 0 to 1. */
    double value[BLWI_MINIMAX_SAMPLES];
    double tolerance[BLWI_MINIMAX_SAMPLES];
} blwi_minimax_samples;

/* Fills `at`, most densely at the ends, where the error swings fastest and a curve may be vertical. */
void blwi_minimax_place(blwi_minimax_samples* samples);

/* Finds terms that are exact at 0 and, evaluated in floats, within each sample's tolerance. If the samples lie on a
 * polynomial of lower degree, it is that one. On failure the terms mean nothing. */
bool blwi_minimax_fit(const blwi_minimax_samples* samples, double terms[BLWI_FIT_TERMS]);

/* How far from `value` the terms can land at u, when they are rounded to float and summed by Horner's rule. */
double blwi_minimax_worst_error(const double terms[BLWI_FIT_TERMS], double u, double value);

#endif
