/* Remez's exchange algorithm (Remez, 1934; Powell, "Approximation Theory and Methods", 1981, chapter 8) over a fixed
 * set of samples. The constant term is given, so the unknowns are the five other terms and the level of the error, and
 * the error alternates at that level at six reference samples. */
#include "ease/minimax.h"

#include "core/assert.h"
#include "core/maths.h"

#include <math.h>
#include <string.h>

enum {
    LAST = BLWI_MINIMAX_SAMPLES - 1,
    DEGREE = BLWI_FIT_TERMS - 1,
    REFERENCES = DEGREE + 1,
    EXTRA_AT_AN_END = 2,
    CHEBYSHEV_INTERVALS = LAST - 2 * EXTRA_AT_AN_END,
    MAX_EXCHANGES = 5
};

static const double FLOAT_ROUNDING = 0x1p-24;

/* Samples this close to a polynomial, as a part of their tolerance, lie on it. */
static const double EXACT = 1e-5;

void blwi_minimax_place(blwi_minimax_samples* samples) {
    static const double outermost[EXTRA_AT_AN_END + 1] = {0.0, 1e-5, 2e-4};
    for (int i = 0; i <= LAST / 2; i++) {
        const double angle = BLWI_PI * (i - EXTRA_AT_AN_END) / CHEBYSHEV_INTERVALS;
        samples->at[i] = i <= EXTRA_AT_AN_END ? outermost[i] : 0.5 - 0.5 * blwi_cos(angle);
        samples->at[LAST - i] = 1.0 - samples->at[i];
    }
}

/* The exact sum, and a running bound on what floats could add to it (Higham, "Accuracy and Stability of Numerical
 * Algorithms", section 5.1). */
static double horner(const double terms[BLWI_FIT_TERMS], double u, double* rounding) {
    double sum = terms[DEGREE];
    double rounded_sizes = fabs(sum);
    for (int k = DEGREE - 1; k >= 0; k--) {
        const double product = sum * u;
        sum = product + terms[k];
        rounded_sizes = rounded_sizes * u + (fabs(product) + fabs(terms[k]) + fabs(sum));
    }
    *rounding = FLOAT_ROUNDING * rounded_sizes;
    return sum;
}

double blwi_minimax_worst_error(const double terms[BLWI_FIT_TERMS], double u, double value) {
    double rounding;
    const double sum = horner(terms, u, &rounding);
    return fabs(sum - value) + rounding;
}

/* Turns values at the nodes into Newton's divided differences, in place. */
static void divide_differences(const double* nodes, double* values, int count) {
    for (int order = 1; order < count; order++) {
        for (int i = count - 1; i >= order; i--) {
            values[i] = (values[i] - values[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
}

static void expand_to_terms(const double* nodes, const double* differences, int degree, double terms[BLWI_FIT_TERMS]) {
    BLWI_ASSERT(degree >= 0 && degree <= DEGREE);
    memset(terms, 0, BLWI_FIT_TERMS * sizeof *terms);
    for (int i = degree; i >= 0; i--) {
        for (int k = DEGREE; k >= 1; k--) {
            terms[k] = terms[k - 1] - nodes[i] * terms[k];
        }
        terms[0] = differences[i] - nodes[i] * terms[0];
    }
}

static bool is_exact(const blwi_minimax_samples* samples, const double terms[BLWI_FIT_TERMS]) {
    /* A stride that is coprime to the count visits every sample, and meets a bad one early. */
    const int stride = 13;
    for (int visit = 1; visit <= BLWI_MINIMAX_SAMPLES; visit++) {
        const int i = visit * stride % BLWI_MINIMAX_SAMPLES;
        double rounding;
        const double error = fabs(horner(terms, samples->at[i], &rounding) - samples->value[i]);
        if (error / EXACT + rounding > samples->tolerance[0]) {
            return false;
        }
    }
    return true;
}

static bool fit_exactly(const blwi_minimax_samples* samples, double terms[BLWI_FIT_TERMS]) {
    static const int chosen[BLWI_FIT_TERMS] = {0, LAST, LAST / 2, LAST / 4, 3 * LAST / 4, 3 * LAST / 8};
    double nodes[BLWI_FIT_TERMS];
    double differences[BLWI_FIT_TERMS];
    for (int i = 0; i < BLWI_FIT_TERMS; i++) {
        nodes[i] = samples->at[chosen[i]];
        differences[i] = samples->value[chosen[i]];
    }
    divide_differences(nodes, differences, BLWI_FIT_TERMS);
    for (int degree = 0; degree <= DEGREE; degree++) {
        expand_to_terms(nodes, differences, degree, terms);
        if (is_exact(samples, terms)) {
            return true;
        }
    }
    return false;
}

/* Finds the terms whose error at reference r is (-1)^r * level * room, and returns the level. */
static double level_error(const blwi_minimax_samples* samples, const double* room, const int* references,
                          double terms[BLWI_FIT_TERMS]) {
    double nodes[REFERENCES + 1] = {0.0};
    double values[REFERENCES + 1] = {samples->value[0]};
    double alternation[REFERENCES + 1] = {0.0};
    for (int r = 0; r < REFERENCES; r++) {
        BLWI_ASSERT(references[r] > (r > 0 ? references[r - 1] : 0) && references[r] <= LAST);
        nodes[r + 1] = samples->at[references[r]];
        values[r + 1] = samples->value[references[r]];
        alternation[r + 1] = r % 2 == 0 ? room[references[r]] : -room[references[r]];
    }
    divide_differences(nodes, values, REFERENCES + 1);
    divide_differences(nodes, alternation, REFERENCES + 1);
    /* The level that cancels the sixth-degree term. */
    const double level = -values[REFERENCES] / alternation[REFERENCES];
    for (int i = 1; i <= DEGREE; i++) {
        values[i] += level * alternation[i];
    }
    expand_to_terms(nodes, values, DEGREE, terms);
    return level;
}

/* Sets the room that float rounding leaves at each sample, and the signed part of it that the error uses. Returns
 * the largest part. */
static double measure(const blwi_minimax_samples* samples, const double terms[BLWI_FIT_TERMS], double* room,
                      double* used) {
    double worst = 0.0;
    for (int i = 0; i <= LAST; i++) {
        double rounding;
        const double error = horner(terms, samples->at[i], &rounding) - samples->value[i];
        room[i] = samples->tolerance[i] - rounding;
        if (!(room[i] > 0.0)) {
            return HUGE_VAL;
        }
        used[i] = error / room[i];
        worst = fabs(used[i]) > worst ? fabs(used[i]) : worst;
    }
    return worst;
}

/* Moves each reference to the peak of its own lobe of the error. */
static void exchange(const double* used, double level, int* references) {
    double sign = level < 0.0 ? -1.0 : 1.0;
    for (int r = 0; r < REFERENCES; r++) {
        const int begin = r > 0 ? references[r - 1] + 1 : 1;
        const int end = r + 1 < REFERENCES ? references[r + 1] : LAST + 1;
        for (int i = begin; i < end; i++) {
            if (sign * used[i] > sign * used[references[r]]) {
                references[r] = i;
            }
        }
        sign = -sign;
    }
}

bool blwi_minimax_fit(const blwi_minimax_samples* samples, double terms[BLWI_FIT_TERMS]) {
    if (fit_exactly(samples, terms)) {
        return true;
    }
    /* Where the error of a smooth curve peaks. */
    int references[REFERENCES] = {8, 15, 22, 29, 35, LAST};
    double room[BLWI_MINIMAX_SAMPLES];
    double used[BLWI_MINIMAX_SAMPLES] = {0.0};
    memcpy(room, samples->tolerance, sizeof room);
    for (int round = 0; round < MAX_EXCHANGES; round++) {
        const double level = level_error(samples, room, references, terms);
        /* No polynomial does better than the level. */
        if (!(fabs(level) <= 1.0)) {
            return false;
        }
        const double worst = measure(samples, terms, room, used);
        if (worst <= 1.0 || worst == HUGE_VAL) {
            return worst <= 1.0;
        }
        exchange(used, level, references);
    }
    return false;
}
