/* The one fit of an easing to polynomial pieces. Timelines, tweens and batch easing all evaluate these. */
#ifndef BLWI_EASE_FIT_H
#define BLWI_EASE_FIT_H

#include "billow/ease.h"

enum {
    BLWI_FIT_TERMS = 6,
    BLWI_FIT_MAX_PIECES = 4096
};

/* The curve from `begin` up to the next piece's, or up to 1: the sum of terms[k] * u^k, as u goes from 0 to 1 over
 * the piece. Terms that the curve does not need are exactly 0, so a straight or flat piece stays so. */
typedef struct blwi_fit_piece {
    double begin;
    double terms[BLWI_FIT_TERMS];
} blwi_fit_piece;

/* Fits the open interval from 0 to 1; the values at the two ends themselves are the caller's to set. The first piece
 * begins at 0, and a jump of the curve is exactly where a piece begins. The error stays under 8e-6 also when the
 * terms are rounded to float and summed by Horner's rule; where the curve is vertical, an error of 5e-7 in x is
 * allowed instead, and where it is larger than 2 the error grows in proportion. Allocates nothing. Fails on a bad
 * easing, and with BLW_ERROR_LIMIT past `capacity` pieces. */
blw_result blwi_fit_easing(const blw_easing* easing, blwi_fit_piece* pieces, size_t capacity, size_t* count,
                           blw_error* error);

/* A hash of what the easing means, by which to reuse a fit. False if it has none, as with a user's function or a bad
 * easing. */
bool blwi_easing_digest(const blw_easing* easing, uint64_t* digest);

#endif
