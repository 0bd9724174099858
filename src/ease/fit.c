/* The curve is cut into smooth intervals at its kinks and jumps, and each interval is covered from the left by the
 * longest pieces that fit. */
#include "ease/fit.h"

#include "core/assert.h"
#include "core/error.h"
#include "ease/evaluate.h"
#include "ease/minimax.h"

#include <math.h>
#include <string.h>

enum {
    LAST_SAMPLE = BLWI_MINIMAX_SAMPLES - 1,
    /* Some intervals yield no piece, so the capacity alone would not bound the work. */
    MAX_INTERVALS = 8 * BLWI_FIT_MAX_PIECES,
    /* A piece of a custom function is also held against it at each multiple of one over this. */
    CUSTOM_GRID = 2048,
    /* And at this many steps from each sample to the next, where a kink could hide. */
    CUSTOM_STEPS = 16
};

/* These two are under what fit.h promises by what can hide between samples. */
static const double TOLERANCE = 7.6e-6;
static const double TOLERANCE_IN_X = 2.5e-7;

/* How far past the tolerance a smooth error may swell between samples. */
static const double BETWEEN_SAMPLES = 1.02;

static const double VERTICAL_SLOPE = 100.0;

/* A straight line across a piece this narrow is within the promised error in x. */
static const double LEAST_WIDTH = 4.5e-7;

/* A narrower interval is one point, such as an end at which the formula jumps, spread by rounding. */
static const double SLIVER = 1e-12;

/* Where the search for an interval's end starts when the interval begins at 0. It keeps denormals out. */
static const double JUST_PAST_ZERO = 0x1p-100;

/* How closely a piece's end is searched for, as a part of its width. A custom function's kinks and jumps are known
 * from nothing else. */
static const double PRECISION = 0x1p-6;
static const double CUSTOM_PRECISION = 0x1p-20;

typedef struct fitter {
    const blw_easing* easing;
    blwi_fit_piece* pieces;
    size_t capacity;
    size_t count;
    double covered;    /* Where the next piece begins. It trails an interval's beginning by a sliver at most. */
    bool is_custom;    /* Whether the present interval calls a custom function. */
    double invalid_at; /* The first input whose value cannot be baked. Negative while there is none. */
    blwi_minimax_samples samples;
} fitter;

/* A piece over begin..end, the end left out. */
typedef struct candidate {
    double begin, end;
    double terms[BLWI_FIT_TERMS];
} candidate;

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

/* Positive doubles are in the order of their bits, so bisecting the ranks ends on two neighbours. */
static uint64_t rank_of(double x) {
    uint64_t rank;
    memcpy(&rank, &x, sizeof rank);
    return rank;
}

static double at_rank(uint64_t rank) {
    double x;
    memcpy(&x, &rank, sizeof x);
    return x;
}

static double just_before(double x) {
    BLWI_ASSERT(x > 0.0);
    return at_rank(rank_of(x) - 1);
}

static blwi_trace trace_at(const fitter* fit, double x) {
    blwi_trace trace = {0};
    blwi_easing_value(fit->easing, x, &trace);
    return trace;
}

static double value_at(fitter* fit, double x) {
    blwi_trace trace = {0};
    const double value = blwi_easing_value(fit->easing, x, &trace);
    if (trace.met_non_finite || !(fabs(value) <= BLW_EASING_MAX_VALUE)) {
        fit->invalid_at = fit->invalid_at < 0.0 ? x : fit->invalid_at;
        return 0.0;
    }
    return fabs(value) < SLIVER ? 0.0 : value;
}

/* The first input after `begin` that takes other branches, or 1. */
static double smooth_interval_end(const fitter* fit, double begin, uint64_t branches) {
    if (begin < JUST_PAST_ZERO && trace_at(fit, JUST_PAST_ZERO).branches != branches) {
        return JUST_PAST_ZERO;
    }
    uint64_t inside = rank_of(greater(begin, JUST_PAST_ZERO));
    uint64_t outside = rank_of(1.0) - 1;
    if (trace_at(fit, at_rank(outside)).branches == branches) {
        return 1.0;
    }
    while (outside - inside > 1) {
        const uint64_t middle = inside + (outside - inside) / 2;
        *(trace_at(fit, at_rank(middle)).branches == branches ? &inside : &outside) = middle;
    }
    return at_rank(outside);
}

/* A float cannot hold a large value to an absolute tolerance. */
static double tolerance_for(double value) {
    return TOLERANCE * greater(1.0, 0.5 * fabs(value));
}

static double slope_after(const blwi_minimax_samples* samples, int i, double width) {
    return fabs(samples->value[i + 1] - samples->value[i]) / ((samples->at[i + 1] - samples->at[i]) * width);
}

static bool is_monotonic(const blwi_minimax_samples* samples) {
    const double rise = samples->value[LAST_SAMPLE] - samples->value[0];
    for (int i = 0; i < LAST_SAMPLE; i++) {
        if ((samples->value[i + 1] - samples->value[i]) * rise < 0.0) {
            return false;
        }
    }
    return true;
}

/* Where the curve is vertical, turns the error allowed in x into one in y. Only a value that the piece really takes
 * can be reached by moving in x, so the allowance shrinks to nothing at the piece's ends, and a piece with an extremum
 * gets none. */
static void allow_for_steepness(blwi_minimax_samples* samples, double width) {
    if (!is_monotonic(samples)) {
        return;
    }
    double before = slope_after(samples, 0, width);
    for (int i = 1; i < LAST_SAMPLE; i++) {
        const double after = slope_after(samples, i, width);
        const double slope = lesser(before, after);
        if (slope >= VERTICAL_SLOPE) {
            const double value = samples->value[i];
            const double reach = lesser(fabs(value - samples->value[0]), fabs(value - samples->value[LAST_SAMPLE]));
            samples->tolerance[i] = greater(samples->tolerance[i], lesser(slope * TOLERANCE_IN_X, 0.25 * reach));
        }
        before = after;
    }
}

static bool holds_on_grid(fitter* fit, const candidate* piece) {
    for (int cell = (int)(piece->begin * CUSTOM_GRID) + 1; cell < piece->end * CUSTOM_GRID; cell++) {
        const double x = (double)cell / CUSTOM_GRID;
        const double u = (x - piece->begin) / (piece->end - piece->begin);
        const double value = value_at(fit, x);
        if (blwi_minimax_worst_error(piece->terms, u, value) > BETWEEN_SAMPLES * tolerance_for(value)) {
            return false;
        }
    }
    return true;
}

static bool holds_between_samples(fitter* fit, const candidate* piece) {
    const blwi_minimax_samples* samples = &fit->samples;
    const double last = just_before(piece->end);
    for (int i = 0; i < LAST_SAMPLE; i++) {
        const double tolerance = BETWEEN_SAMPLES * greater(samples->tolerance[i], samples->tolerance[i + 1]);
        for (int step = 1; step < CUSTOM_STEPS; step++) {
            const double u = samples->at[i] + (samples->at[i + 1] - samples->at[i]) * step / CUSTOM_STEPS;
            const double value = value_at(fit, lesser(piece->begin + (piece->end - piece->begin) * u, last));
            if (blwi_minimax_worst_error(piece->terms, u, value) > tolerance) {
                return false;
            }
        }
    }
    return true;
}

/* Writes `found` only if one polynomial covers begin..end. */
static bool try_piece(fitter* fit, double begin, double end, candidate* found) {
    BLWI_ASSERT(begin >= 0.0 && begin < end && end <= 1.0);
    blwi_minimax_samples* samples = &fit->samples;
    const double last = just_before(end);
    for (int i = 0; i <= LAST_SAMPLE; i++) {
        samples->value[i] = value_at(fit, lesser(begin + (end - begin) * samples->at[i], last));
        samples->tolerance[i] = tolerance_for(samples->value[i]);
    }
    allow_for_steepness(samples, end - begin);
    candidate piece = {.begin = begin, .end = end};
    if (!blwi_minimax_fit(samples, piece.terms)) {
        return false;
    }
    if (fit->is_custom && !(holds_between_samples(fit, &piece) && holds_on_grid(fit, &piece))) {
        return false;
    }
    *found = piece;
    return true;
}

static candidate straight_piece(fitter* fit, double begin, double end) {
    const double first = value_at(fit, begin);
    return (candidate){begin, end, {first, value_at(fit, just_before(end)) - first}};
}

/* Follows the larger change into a narrow range. If it ends in a jump, gives the first input past that. */
static bool find_jump(fitter* fit, double from, double to, double* jump) {
    double low = greater(from, JUST_PAST_ZERO);
    double high = to;
    double low_value = value_at(fit, low);
    double high_value = value_at(fit, high);
    while (rank_of(high) - rank_of(low) > 1 && fabs(high_value - low_value) > TOLERANCE) {
        const double middle = 0.5 * (low + high);
        const double value = value_at(fit, middle);
        if (fabs(value - low_value) > fabs(high_value - value)) {
            high = middle;
            high_value = value;
        } else {
            low = middle;
            low_value = value;
        }
    }
    *jump = high;
    return fabs(high_value - low_value) > TOLERANCE;
}

/* No piece reaches `too_far`. If a jump of a custom function is the reason, ends the piece exactly there. */
static void end_at_jump(fitter* fit, double too_far, candidate* piece) {
    const bool is_narrow = too_far - piece->begin <= 2.0 * LEAST_WIDTH;
    double jump;
    if (!find_jump(fit, is_narrow ? piece->begin : just_before(piece->end), just_before(too_far), &jump)) {
        return;
    }
    if (!try_piece(fit, piece->begin, jump, piece) && jump <= piece->end) {
        *piece = straight_piece(fit, piece->begin, jump);
    }
}

/* Doubles or halves a guess at the width until the longest piece is bracketed, and then bisects. */
static candidate longest_piece(fitter* fit, double begin, double limit, double guess) {
    const double precision = fit->is_custom ? CUSTOM_PRECISION : PRECISION;
    candidate best = straight_piece(fit, begin, lesser(begin + LEAST_WIDTH, limit));
    double too_far = HUGE_VAL;
    double end = lesser(begin + greater(guess, 2.0 * LEAST_WIDTH), limit);
    do {
        if (!try_piece(fit, begin, end, &best)) {
            too_far = end;
        }
        end = too_far == HUGE_VAL ? lesser(end + (end - begin), limit) : 0.5 * (best.end + too_far);
    } while (best.end < limit && too_far - best.end > precision * (best.end - begin));
    if (fit->is_custom && too_far != HUGE_VAL) {
        end_at_jump(fit, too_far, &best);
    }
    return best;
}

static bool continues_flat(const double before[BLWI_FIT_TERMS], const double terms[BLWI_FIT_TERMS]) {
    for (int k = 1; k < BLWI_FIT_TERMS; k++) {
        if (before[k] != 0.0 || terms[k] != 0.0) {
            return false;
        }
    }
    return before[0] == terms[0];
}

static blw_result fail_too_many(size_t limit, blw_error* error) {
    return BLWI_FAIL(error, BLW_ERROR_LIMIT, "easing: it is too rough to fit in %zu pieces", limit);
}

static blw_result check_values(const fitter* fit, blw_error* error) {
    const int millionths = (int)(fit->invalid_at * 1e6);
    BLWI_REQUIRE(fit->invalid_at < 0.0, error, "easing: its value near 0.%06d is not finite, or not within +-1e6",
                 millionths);
    return BLW_OK;
}

static blw_result append(fitter* fit, const candidate* piece, blw_error* error) {
    BLWI_ASSERT(fit->count <= fit->capacity && fit->covered < piece->end);
    BLWI_TRY(check_values(fit, error));
    if (fit->count == 0 || !continues_flat(fit->pieces[fit->count - 1].terms, piece->terms)) {
        if (fit->count == fit->capacity) {
            return fail_too_many(fit->capacity, error);
        }
        blwi_fit_piece* added = &fit->pieces[fit->count++];
        added->begin = fit->covered;
        memcpy(added->terms, piece->terms, sizeof added->terms);
    }
    fit->covered = piece->end;
    return BLW_OK;
}

/* A short last piece would need a fine index to be found, so the last two share their range if they can. */
static void share_with_last(fitter* fit, double limit, candidate* piece) {
    const double middle = 0.5 * (piece->begin + limit);
    candidate last;
    if (limit - piece->end < 0.5 * (piece->end - piece->begin) && try_piece(fit, middle, limit, &last)) {
        try_piece(fit, piece->begin, middle, piece);
    }
}

static blw_result cover_interval(fitter* fit, double begin, double end, blw_error* error) {
    candidate piece = {.end = begin};
    double guess = 2.0 * (end - begin);
    while (piece.end < end) {
        piece = longest_piece(fit, piece.end, end, guess);
        if (piece.end < end && !fit->is_custom) {
            share_with_last(fit, end, &piece);
        }
        guess = 1.25 * (piece.end - piece.begin);
        BLWI_TRY(append(fit, &piece, error));
    }
    return BLW_OK;
}

/* A sliver gets no piece, and goes to the neighbour whose value is nearer. */
static void merge_sliver(fitter* fit, double begin, double end) {
    if (fit->count == 0) {
        return;
    }
    const double value = value_at(fit, begin);
    const double gap_before = fabs(value - value_at(fit, just_before(fit->covered)));
    const double gap_after = fabs(value - value_at(fit, end));
    if (gap_before + TOLERANCE < gap_after) {
        fit->covered = end;
    }
}

blw_result blwi_fit_easing(const blw_easing* easing, blwi_fit_piece* pieces, size_t capacity, size_t* count,
                           blw_error* error) {
    BLWI_TRY(blw_easing_check(easing, error));
    fitter fit = {.easing = easing, .pieces = pieces, .capacity = capacity, .invalid_at = -1.0};
    blwi_minimax_place(&fit.samples);
    double begin = 0.0;
    for (int intervals = 0; begin < 1.0; intervals++) {
        if (intervals == MAX_INTERVALS) {
            return fail_too_many(capacity, error);
        }
        const blwi_trace trace = trace_at(&fit, begin);
        const double end = smooth_interval_end(&fit, begin, trace.branches);
        fit.is_custom = trace.called_custom;
        if (end - begin < SLIVER) {
            merge_sliver(&fit, begin, end);
        } else {
            BLWI_TRY(cover_interval(&fit, begin, end, error));
        }
        begin = end;
    }
    BLWI_TRY(check_values(&fit, error));
    BLWI_ASSERT(fit.count > 0 && pieces[0].begin == 0.0);
    *count = fit.count;
    return BLW_OK;
}
