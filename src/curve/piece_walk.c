#include "curve/piece_walk.h"

#include "core/assert.h"

#include <math.h>
#include <string.h>

/* How many lane times lie before the fraction x. A jump such as 1/3 that falls on one must not be rounded past it. */
static uint32_t times_before(double x, uint32_t length) {
    return (uint32_t)ceil(x * (double)length * (1.0 - 0x1p-50));
}

/* Rewrites p(u) as p(u + offset). */
static void shift_polynomial(double terms[BLWI_FIT_TERMS], double offset) {
    for (int done = 0; done < BLWI_FIT_TERMS - 1; done++) {
        for (int k = BLWI_FIT_TERMS - 2; k >= done; k--) {
            terms[k] += offset * terms[k + 1];
        }
    }
}

static void flatten_if_one_time(blwi_timed_piece* piece) {
    if (piece->end - piece->start == 1) {
        memset(piece->terms + 1, 0, sizeof piece->terms - sizeof piece->terms[0]);
        piece->scale = 0.0;
    }
}

bool blwi_piece_walk_next(blwi_piece_walk* walk, blwi_timed_piece* piece) {
    const uint32_t length = walk->to - walk->from;
    BLWI_ASSERT(walk->from <= walk->to);
    for (; walk->walked < length; walk->index++) {
        BLWI_ASSERT(walk->index < walk->count);
        const blwi_fit_piece* fit = &walk->pieces[walk->index];
        const double next_begin = walk->index + 1 < walk->count ? fit[1].begin : 1.0;
        uint32_t end = times_before(next_begin, length);
        if (end <= walk->walked) {
            continue;
        }
        *piece = (blwi_timed_piece){.start = walk->from + walk->walked};
        piece->scale = 1.0 / ((next_begin - fit->begin) * (double)length);
        memcpy(piece->terms, fit->terms, sizeof piece->terms);
        if (walk->walked > 0) {
            shift_polynomial(piece->terms, ((double)walk->walked - fit->begin * (double)length) * piece->scale);
        } else {
            end = fabs(fit->terms[0] - walk->first_value) > 1e-7 ? 1 : end;
            piece->terms[0] = walk->first_value;
        }
        piece->end = walk->from + end;
        flatten_if_one_time(piece);
        walk->walked = end;
        return true;
    }
    return false;
}

blwi_timed_piece blwi_piece_slice(const blwi_timed_piece* piece, uint32_t start, uint32_t end) {
    BLWI_ASSERT(piece->start <= start && start < end && end <= piece->end);
    blwi_timed_piece slice = *piece;
    slice.start = start;
    slice.end = end;
    shift_polynomial(slice.terms, (double)(start - piece->start) * piece->scale);
    flatten_if_one_time(&slice);
    return slice;
}

int blwi_polynomial_degree(const double terms[BLWI_FIT_TERMS]) {
    int degree = BLWI_FIT_TERMS - 1;
    while (degree > 0 && terms[degree] == 0.0) {
        degree--;
    }
    return degree;
}

bool blwi_polynomial_round(const double terms[BLWI_FIT_TERMS], size_t count, float* rounded, size_t spacing) {
    BLWI_ASSERT(count <= BLWI_FIT_TERMS);
    double size = 0.0;
    for (size_t k = 0; k < count; k++) {
        size += fabs(terms[k]);
    }
    if (!(size < 1e38)) {
        return false;
    }
    for (size_t k = 0; k < count; k++) {
        double term = terms[k];
        /* A curve that leaves 0 as u^5 does would pass through denormals, whose bits depend on the host's
         * flush-to-zero. A slope far below the tolerance carries it over them. */
        if (k == 1 && terms[0] == 0.0 && fabs(term) < size * 0x1p-40) {
            term = copysign(size * 0x1p-40, terms[2] + terms[3] + terms[4] + terms[5]);
        }
        rounded[k * spacing] = fabs(term) < 0x1p-126 ? 0.0f : (float)term;
    }
    return true;
}

void blwi_row_set_header(float* row, const blwi_timed_piece* piece) {
    memcpy(row, &piece->start, sizeof piece->start);
    row[1] = (float)piece->scale;
}
