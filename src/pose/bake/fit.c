/* Linear frames go at every corner, so that groups that are keyed alike share their key times. Curved ones run through
 * as many corners as they can. Either kind is halved until probing finds it close enough, and the smaller result is
 * kept. Time is whole ticks, so a jump is simply two frames one tick apart. */
#include "pose/bake/fit.h"

#include "core/assert.h"
#include "core/dvector.h"
#include "core/error.h"

#include <string.h>

enum {
    MAX_ROW = 4 * BLWI_GROUP_JOINTS,
    SHORTEST_CURVE = 4 /* In ticks: one with less has no room for its two nodes. */
};

/* Between two corners a track is one polynomial, which needs far fewer cubics than this. More are fitting the
 * timeline's rounding noise, as under an enormous tangent, so from here on each one loosens the tolerance. */
enum {
    CURVES_BEFORE_LOOSENING = 200
};
static const double loosening = 1.05;

/* The slerp kernel bounds the squared chord at 1, which is 120 degrees. */
static const double max_slerp_chord = 0.99;

typedef struct piece {
    blwi_channel_values from;
    blwi_channel_values to;
    float bends[2][BLWI_GROUP_JOINTS][4];
} piece;

typedef struct fitter {
    const blw_context* context;
    const blwi_channels* channels;
    const blwi_times* corners;
    size_t max_frames;
    blwi_frames* frames;
    double looseness; /* A share of the tolerance that is allowed on top of it. */
    piece open;       /* Its `from` is the latest frame, which is stored once its bends are known. */
} fitter;

/* Gives rotations the sign that is nearer to the open piece's start. */
static void align(const fitter* fit, blwi_channel_values* reading) {
    for (size_t i = 0; fit->channels->components == 4 && i < fit->channels->count; i++) {
        float* value = reading->values[i];
        const bool is_opposite = blwi_rotation_dot(value, fit->open.from.values[i]) < 0.0;
        for (size_t c = 0; is_opposite && c < 4; c++) {
            value[c] = 0.0f - value[c];
        }
    }
}

static double fraction_of(const piece* span, uint32_t time) {
    BLWI_ASSERT(span->from.time < span->to.time && time >= span->from.time && time <= span->to.time);
    return (double)(time - span->from.time) / (double)(span->to.time - span->from.time);
}

static void bend_through(fitter* fit, const blwi_channel_values nodes[2]) {
    piece* open = &fit->open;
    const double fractions[2] = {fraction_of(open, nodes[0].time), fraction_of(open, nodes[1].time)};
    for (size_t i = 0; i < fit->channels->count; i++) {
        for (size_t c = 0; c < fit->channels->components; c++) {
            const double from = open->from.values[i][c];
            double bends[2];
            for (size_t n = 0; n < 2; n++) {
                const double line = from + (open->to.values[i][c] - from) * fractions[n];
                bends[n] = (nodes[n].values[i][c] - line) / (fractions[n] * (1.0 - fractions[n]));
            }
            const double second = (bends[1] - bends[0]) / (fractions[1] - fractions[0]);
            open->bends[0][i][c] = blwi_narrow(bends[0] - second * fractions[0]);
            open->bends[1][i][c] = blwi_narrow(second);
        }
    }
}

/* Makes the open piece end at a time. A curve also meets the channels a quarter of the way in from each end. */
static void stretch_to(fitter* fit, uint32_t end) {
    piece* open = &fit->open;
    BLWI_ASSERT(end > open->from.time);
    const uint32_t quarter = (end - open->from.time) / SHORTEST_CURVE;
    const bool bends = fit->frames->is_curved && quarter > 0;
    blwi_channel_values readings[3] = {{.time = end}, {.time = open->from.time + quarter}, {.time = end - quarter}};
    blwi_channels_read(fit->channels, readings, bends ? 3 : 1);
    for (size_t k = 0; k < 3; k++) {
        align(fit, &readings[k]);
    }
    open->to = readings[0];
    memset(open->bends, 0, sizeof open->bends);
    if (bends) {
        bend_through(fit, readings + 1);
    }
}

/* What the kernels would give for a channel, but for rounding. False if they cannot slerp that far. */
static bool predict(const fitter* fit, size_t channel, double fraction, float value[4]) {
    const piece* open = &fit->open;
    const size_t components = fit->channels->components;
    const float* from = open->from.values[channel];
    const float* to = open->to.values[channel];
    double along = fraction;
    if (components == 4 && !fit->frames->is_curved) {
        const double chord = 2.0 - 2.0 * blwi_rotation_dot(from, to);
        if (chord > max_slerp_chord) {
            return false;
        }
        const blwi_slerp_terms terms = blwi_slerp_terms_at((float)fraction);
        along += chord * (terms.linear + chord * terms.quadratic);
    }
    for (size_t c = 0; c < 4; c++) {
        const double bend = open->bends[0][channel][c] + open->bends[1][channel][c] * fraction;
        value[c] = blwi_narrow(from[c] + ((double)to[c] - from[c] + bend * (1.0 - fraction)) * along);
    }
    if (components == 4) {
        const blw_quat blended = {value[0], value[1], value[2], value[3]};
        const blw_quat unit = blwi_dquat_narrow(blwi_dquat_normalise(blwi_dquat_of(blended)));
        memcpy(value, &unit, sizeof unit);
    }
    return true;
}

/* Whether the open piece follows the channels over a part of it that has no corner inside. */
static bool follows(const fitter* fit, uint32_t from, uint32_t to) {
    const blwi_channels* channels = fit->channels;
    blwi_channel_values probes[BLWI_PROBES];
    blwi_channels_probe(channels, from, to, probes);
    for (size_t k = 0; k < BLWI_PROBES; k++) {
        for (size_t i = 0; probes[k].time > fit->open.from.time && i < channels->count; i++) {
            const double allowed = channels->tolerances[i] * (1.0 + fit->looseness);
            float predicted[4];
            if (!predict(fit, i, fraction_of(&fit->open, probes[k].time), predicted) ||
                blwi_value_distance(predicted, probes[k].values[i], channels->components) > allowed) {
                return false;
            }
        }
    }
    return true;
}

static bool try_piece(fitter* fit, uint32_t end) {
    stretch_to(fit, end);
    return follows(fit, fit->open.from.time, end);
}

/* From the corner `first`, where the open piece begins, through to `last`. */
static bool try_piece_over_corners(fitter* fit, size_t first, size_t last) {
    BLWI_ASSERT(first < last && last < fit->corners->count);
    BLWI_ASSERT(fit->open.from.time == fit->corners->items[first]);
    const uint32_t* corners = fit->corners->items;
    stretch_to(fit, corners[last]);
    size_t corner = first;
    while (corner < last && follows(fit, corners[corner], corners[corner + 1])) {
        corner++;
    }
    return corner == last;
}

static void append_row(fitter* fit, float values[BLWI_GROUP_JOINTS][4]) {
    for (size_t c = 0; c < fit->channels->components; c++) {
        for (size_t i = 0; i < fit->channels->count; i++) {
            fit->frames->keys.items[fit->frames->keys.count++] = values[i][c];
        }
    }
}

/* Stores the open piece's first frame, and opens the next piece at its end. */
static blw_result close_piece(fitter* fit) {
    blwi_frames* frames = fit->frames;
    BLWI_ASSERT(frames->times.count == 0 || frames->times.items[frames->times.count - 1] < fit->open.from.time);
    if (frames->times.count >= fit->max_frames) {
        return BLW_ERROR_LIMIT;
    }
    if (!BLWI_ARRAY_PUSH(fit->context, &frames->times, fit->open.from.time) ||
        !BLWI_ARRAY_RESERVE(fit->context, &frames->keys, (size_t)BLWI_CURVE_ROWS * MAX_ROW)) {
        return BLW_ERROR_MEMORY;
    }
    append_row(fit, fit->open.from.values);
    if (frames->is_curved) {
        append_row(fit, fit->open.bends[0]);
        append_row(fit, fit->open.bends[1]);
    }
    const blwi_channel_values end = fit->open.to;
    fit->open = (piece){.from = end};
    return BLW_OK;
}

/* Halves a piece until it fits, as one of a single tick always does, and lets the next one be twice as long. */
static blw_result cover_smoothly(fitter* fit, uint32_t end) {
    uint32_t length = end - fit->open.from.time;
    for (size_t pieces = 0; fit->open.from.time < end; pieces++) {
        if (fit->frames->is_curved && pieces >= CURVES_BEFORE_LOOSENING) {
            fit->looseness = (1.0 + fit->looseness) * loosening - 1.0;
        }
        const uint32_t start = fit->open.from.time;
        length = length < end - start ? length : end - start;
        while (!try_piece(fit, start + length)) {
            BLWI_ASSERT(length > 1);
            length = (length + 1) / 2;
        }
        BLWI_TRY(close_piece(fit));
        length *= 2;
    }
    fit->looseness = 0.0;
    return BLW_OK;
}

static bool jumps_at(const blwi_channels* channels, uint32_t time) {
    blwi_channel_values at[2] = {{.time = time - 1}, {.time = time}};
    blwi_channels_read(channels, at, 2);
    for (size_t i = 0; i < channels->count; i++) {
        if (blwi_value_distance(at[0].values[i], at[1].values[i], channels->components) > channels->tolerances[i]) {
            return true;
        }
    }
    return false;
}

/* Covers the time from one corner to the next, which no single piece does. */
static blw_result cover_in_parts(fitter* fit, uint32_t end) {
    if (jumps_at(fit->channels, end)) {
        BLWI_TRY(cover_smoothly(fit, end - 1));
    }
    return cover_smoothly(fit, end);
}

static blw_result fit_frames(fitter* fit, bool is_curved) {
    fit->frames->is_curved = is_curved;
    fit->frames->times.count = 0;
    fit->frames->keys.count = 0;
    blwi_channels_read(fit->channels, &fit->open.from, 1);
    const size_t last = fit->corners->count - 1;
    size_t reach = 1;
    for (size_t corner = 0; corner < last; corner += reach) {
        reach = is_curved ? 2 * reach : 1;
        reach = reach < last - corner ? reach : last - corner;
        bool fits = try_piece_over_corners(fit, corner, corner + reach);
        while (!fits && reach > 1) {
            reach /= 2;
            fits = try_piece_over_corners(fit, corner, corner + reach);
        }
        BLWI_TRY(fits ? close_piece(fit) : cover_in_parts(fit, fit->corners->items[corner + 1]));
    }
    return close_piece(fit);
}

bool blwi_fit_space_offer_grid(const blw_context* context, const blwi_channels* channels, blwi_fit_space* space) {
    if (!blwi_channels_find_corners(context, channels, &space->corners)) {
        return false;
    }
    if (space->corners.count > space->grid.count) {
        const blwi_times fewer = space->grid;
        space->grid = space->corners;
        space->corners = fewer;
    }
    return true;
}

/* Tracks that were keyed on one grid lose the keys inside their holds. Putting those back lets their groups share
 * key times and a run, which is faster, and is worth up to twice the memory. */
static const blwi_times* linear_corners(const blwi_fit_space* space) {
    const blwi_times* own = &space->corners;
    size_t on_grid = 0;
    for (size_t i = 0; i < space->grid.count && on_grid < own->count; i++) {
        on_grid += space->grid.items[i] == own->items[on_grid];
    }
    return on_grid == own->count && space->grid.count <= 2 * own->count ? &space->grid : own;
}

blw_result blwi_frames_fit(const blw_context* context, const blwi_channels* channels, size_t max_floats,
                           blwi_fit_space* space, const blwi_frames** frames) {
    if (!blwi_channels_find_corners(context, channels, &space->corners)) {
        return BLW_ERROR_MEMORY;
    }
    const size_t max_rows = max_floats / (channels->components * channels->count);
    blw_result curved = BLW_ERROR_LIMIT;
    if (blwi_channels_may_curve(channels)) {
        fitter fit = {context, channels, &space->corners, max_rows / BLWI_CURVE_ROWS, .frames = &space->curved};
        curved = fit_frames(&fit, true);
    }
    if (curved == BLW_ERROR_MEMORY) {
        return curved;
    }
    const size_t rows_to_beat = curved == BLW_OK ? space->curved.times.count * BLWI_CURVE_ROWS : max_rows;
    fitter fit = {context, channels, linear_corners(space), rows_to_beat, .frames = &space->linear};
    const blw_result linear = fit_frames(&fit, false);
    *frames = linear == BLW_OK ? &space->linear : &space->curved;
    return linear == BLW_ERROR_LIMIT ? curved : linear;
}

void blwi_fit_space_free(const blw_context* context, blwi_fit_space* space) {
    BLWI_ARRAY_FREE(context, &space->corners);
    BLWI_ARRAY_FREE(context, &space->grid);
    BLWI_ARRAY_FREE(context, &space->linear.times);
    BLWI_ARRAY_FREE(context, &space->linear.keys);
    BLWI_ARRAY_FREE(context, &space->curved.times);
    BLWI_ARRAY_FREE(context, &space->curved.keys);
}
