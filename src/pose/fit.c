/* Frames go wherever one of the tracks has a breakpoint, and between those wherever probing shows the need. Straight
 * pieces are tried first, and cubic ones if those take too many frames. Time is whole ticks, so a jump is simply two
 * frames one tick apart. */
#include "pose/fit.h"

#include "core/error.h"
#include "pose/rigid.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ROW = 4 * BLWI_GROUP_JOINTS,
    CURVE_ROWS = 3
};

/* A share of the largest component, and the chord of 0.003 degree. They leave room for what the probes miss. */
static const float vector_tolerance = 5e-6f;
static const float rotation_tolerance = 2.6e-5f;

/* The squared chord past which the slerp kernel does not follow its own formula, at 120 degrees. */
static const double max_slerp_chord = 0.99;

/* The square of a rotation's component under this could be denormal, which is slow. */
static const float smallest_component = 0x1p-40f;

/* Uneven, so that no symmetric curve passes through them all. */
static const double probes[] = {0.11, 0.34, 0.5, 0.68, 0.91};

/* Where a cubic piece meets the track. */
static const double curve_nodes[] = {0.25, 0.75};

/* Every channel's value at one time. */
typedef struct frame {
    uint32_t time;
    float values[BLWI_GROUP_JOINTS][4];
} frame;

typedef struct piece {
    frame from;
    frame to;
    float bends[2][BLWI_GROUP_JOINTS][4];
} piece;

typedef struct fitter {
    const blw_context* context;
    const blwi_channels* channels;
    blwi_breakpoints breakpoints[BLWI_GROUP_JOINTS];
    size_t max_frames;
    blwi_frames* frames;
    piece open; /* Its `from` is the latest frame, which is stored once its bends are known. */
} fitter;

static void read_track(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time, size_t components,
                       float value[4]) {
    value[3] = 0.0f;
    (void)blw_timeline_read(timeline, blw_sample_make(clip, time), track, value, NULL);
    const float smallest = components == 4 ? smallest_component : 1e-30f;
    for (size_t c = 0; c < components; c++) {
        value[c] = fabsf(value[c]) < smallest ? 0.0f : value[c];
    }
}

static double dot(const float* a, const float* b, size_t components) {
    double sum = 0.0;
    for (size_t c = 0; c < components; c++) {
        sum += (double)a[c] * b[c];
    }
    return sum;
}

double blwi_channel_distance(const float* a, const float* b, size_t components) {
    const double sign = components == 4 && dot(a, b, 4) < 0.0 ? -1.0 : 1.0;
    double squared = 0.0;
    for (size_t c = 0; c < components; c++) {
        const double difference = a[c] - sign * b[c];
        squared += difference * difference;
    }
    return sqrt(squared);
}

static uint32_t time_between(uint32_t from, uint32_t to, double fraction) {
    return from + (uint32_t)((double)(to - from) * fraction);
}

blwi_survey blwi_track_survey(const blw_timeline* timeline, blw_clip clip, blw_track track, size_t components) {
    const blwi_breakpoints breakpoints = blwi_timeline_breakpoints(timeline, clip, track);
    blwi_survey survey = {0};
    read_track(timeline, clip, track, 0, components, survey.first);
    float largest = 0.0f;
    double furthest = 0.0;
    for (size_t i = 0; i < breakpoints.count; i++) {
        const uint32_t start = breakpoints.starts[i];
        const size_t probe_count = i + 1 == breakpoints.count ? 0 : sizeof probes / sizeof *probes;
        for (size_t k = 0; k <= probe_count; k++) {
            const uint32_t time = k == 0 ? start : time_between(start, breakpoints.starts[i + 1], probes[k - 1]);
            float value[4];
            read_track(timeline, clip, track, (blw_time)time << breakpoints.shift, components, value);
            furthest = fmax(furthest, blwi_channel_distance(value, survey.first, components));
            for (size_t c = 0; c < components; c++) {
                largest = fmaxf(largest, fabsf(value[c]));
            }
        }
    }
    /* The floor is what read_track rounds away. */
    survey.tolerance = components == 4 ? rotation_tolerance : fmaxf(largest * vector_tolerance, 4e-30f);
    survey.is_still = furthest <= survey.tolerance;
    return survey;
}

/* Rotations take the sign that is nearer to the open piece's start. */
static frame read_frame(const fitter* fit, uint32_t time) {
    const blwi_channels* channels = fit->channels;
    frame read = {.time = time};
    for (size_t i = 0; i < channels->count; i++) {
        float* value = read.values[i];
        read_track(channels->timeline, channels->clip, channels->tracks[i], (blw_time)time << fit->breakpoints[0].shift,
                   channels->components, value);
        if (channels->components == 4 && dot(value, fit->open.from.values[i], 4) < 0.0) {
            for (size_t c = 0; c < 4; c++) {
                value[c] = 0.0f - value[c];
            }
        }
    }
    return read;
}

static double fraction_of(const piece* span, uint32_t time) {
    return (double)(time - span->from.time) / (double)(span->to.time - span->from.time);
}

static void bend_through_nodes(fitter* fit) {
    piece* open = &fit->open;
    double fractions[2];
    frame nodes[2];
    for (size_t n = 0; n < 2; n++) {
        nodes[n] = read_frame(fit, time_between(open->from.time, open->to.time, curve_nodes[n]));
        fractions[n] = fraction_of(open, nodes[n].time);
    }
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

/* What the kernels would give for a channel, but for rounding. False if they cannot slerp that far. */
static bool predict(const fitter* fit, size_t channel, double fraction, float value[4]) {
    const piece* open = &fit->open;
    const size_t components = fit->channels->components;
    const float* from = open->from.values[channel];
    const float* to = open->to.values[channel];
    double along = fraction;
    if (components == 4 && !fit->frames->is_curved) {
        const double chord = 2.0 - 2.0 * dot(from, to, 4);
        if (chord > max_slerp_chord) {
            return false;
        }
        const blwi_slerp_terms terms = blwi_slerp_terms_at((float)fraction);
        along += chord * (terms.linear + chord * terms.quadratic);
    }
    for (size_t c = 0; c < components; c++) {
        const double bend = open->bends[0][channel][c] + open->bends[1][channel][c] * fraction;
        value[c] = blwi_narrow(from[c] + ((double)to[c] - from[c] + bend * (1.0 - fraction)) * along);
    }
    if (components == 4) {
        const blw_quat blended = {value[0], value[1], value[2], value[3]};
        const blw_quat unit = blwi_turn_narrow(blwi_turn_normalise(blwi_turn_of(blended)));
        memcpy(value, &unit, sizeof unit);
    }
    return true;
}

/* Makes the open piece end at a time, and says whether it then follows the tracks. */
static bool try_piece(fitter* fit, uint32_t end) {
    const blwi_channels* channels = fit->channels;
    piece* open = &fit->open;
    open->to = read_frame(fit, end);
    memset(open->bends, 0, sizeof open->bends);
    if (fit->frames->is_curved && time_between(open->from.time, end, curve_nodes[0]) > open->from.time) {
        bend_through_nodes(fit);
    }
    for (size_t k = 0; end - open->from.time > 1 && k < sizeof probes / sizeof *probes; k++) {
        const frame probe = read_frame(fit, time_between(open->from.time, end, probes[k]));
        for (size_t i = 0; i < channels->count; i++) {
            float predicted[4];
            if (!predict(fit, i, fraction_of(open, probe.time), predicted) ||
                blwi_channel_distance(predicted, probe.values[i], channels->components) > channels->tolerances[i]) {
                return false;
            }
        }
    }
    return true;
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
    if (frames->times.count >= fit->max_frames) {
        return BLW_ERROR_LIMIT;
    }
    if (!BLWI_ARRAY_PUSH(fit->context, &frames->times, fit->open.from.time) ||
        !BLWI_ARRAY_RESERVE(fit->context, &frames->keys, (size_t)CURVE_ROWS * MAX_ROW)) {
        return BLW_ERROR_MEMORY;
    }
    append_row(fit, fit->open.from.values);
    if (frames->is_curved) {
        append_row(fit, fit->open.bends[0]);
        append_row(fit, fit->open.bends[1]);
    }
    fit->open = (piece){.from = fit->open.to};
    return BLW_OK;
}

/* Halves a piece until it fits, and lets the next one be twice as long. */
static blw_result cover_smoothly(fitter* fit, uint32_t end) {
    uint32_t length = end - fit->open.from.time;
    while (fit->open.from.time < end) {
        const uint32_t start = fit->open.from.time;
        length = length < end - start ? length : end - start;
        while (!try_piece(fit, start + length)) {
            length = (length + 1) / 2;
        }
        BLWI_TRY(close_piece(fit));
        length *= 2;
    }
    return BLW_OK;
}

static bool jumps_at(const fitter* fit, uint32_t time) {
    const blwi_channels* channels = fit->channels;
    const frame before = read_frame(fit, time - 1);
    const frame after = read_frame(fit, time);
    for (size_t i = 0; i < channels->count; i++) {
        if (blwi_channel_distance(before.values[i], after.values[i], channels->components) > channels->tolerances[i]) {
            return true;
        }
    }
    return false;
}

static blw_result cover(fitter* fit, uint32_t end) {
    if (try_piece(fit, end)) {
        return close_piece(fit);
    }
    if (jumps_at(fit, end)) {
        BLWI_TRY(cover_smoothly(fit, end - 1));
    }
    return cover_smoothly(fit, end);
}

/* The earliest breakpoint of any track after a time, or UINT32_MAX. `next` holds a place in each track. */
static uint32_t next_breakpoint(const fitter* fit, uint32_t after, size_t next[BLWI_GROUP_JOINTS]) {
    uint32_t earliest = UINT32_MAX;
    for (size_t i = 0; i < fit->channels->count; i++) {
        const blwi_breakpoints* track = &fit->breakpoints[i];
        while (next[i] < track->count && track->starts[next[i]] <= after) {
            next[i]++;
        }
        if (next[i] < track->count && track->starts[next[i]] < earliest) {
            earliest = track->starts[next[i]];
        }
    }
    return earliest;
}

static size_t count_breakpoints(const fitter* fit) {
    size_t next[BLWI_GROUP_JOINTS] = {0};
    size_t count = 0;
    for (uint32_t time = 0; time != UINT32_MAX; time = next_breakpoint(fit, time, next)) {
        count++;
    }
    return count;
}

static blw_result fit_as(fitter* fit, bool is_curved, size_t max_frames) {
    fit->frames->is_curved = is_curved;
    fit->frames->times.count = 0;
    fit->frames->keys.count = 0;
    fit->max_frames = max_frames;
    fit->open = (piece){0};
    fit->open.from = read_frame(fit, 0);
    size_t next[BLWI_GROUP_JOINTS] = {0};
    for (uint32_t end = next_breakpoint(fit, 0, next); end != UINT32_MAX; end = next_breakpoint(fit, end, next)) {
        BLWI_TRY(cover(fit, end));
    }
    return close_piece(fit);
}

blw_result blwi_frames_fit(const blw_context* context, const blwi_channels* channels, size_t max_floats,
                           blwi_frames* frames) {
    fitter fit = {.context = context, .channels = channels, .frames = frames};
    for (size_t i = 0; i < channels->count; i++) {
        fit.breakpoints[i] = blwi_timeline_breakpoints(channels->timeline, channels->clip, channels->tracks[i]);
    }
    const size_t max_rows = max_floats / (channels->components * channels->count);
    const size_t fewest_curve_rows = CURVE_ROWS * count_breakpoints(&fit);
    const blw_result result = fit_as(&fit, false, max_rows < fewest_curve_rows ? max_rows : fewest_curve_rows);
    return result == BLW_ERROR_LIMIT ? fit_as(&fit, true, max_rows / CURVE_ROWS) : result;
}
