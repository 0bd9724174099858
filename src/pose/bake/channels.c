#include "pose/bake/channels.h"

#include "core/assert.h"
#include "core/dvector.h"
#include "simd/denormal.h"

#include <math.h>
#include <string.h>

/* A share of the largest component, and the chord of 0.003 degree. They leave room for what probing misses. */
static const float vector_tolerance = 5e-6f;
static const float rotation_tolerance = 2.6e-5f;

/* A rotation's smaller components are read as 0: their squares could be denormal, which is slow. */
static const float least_rotation_component = 0x1p-40f;

/* A timeline cuts a wide slerp into equal slices, each longer than this chord, and never into more than so many. */
static const double shortest_slice = 0.04;
static const double slice_tolerance = 2e-6;
enum {
    MAX_SLICES = 16
};

int blwi_compare_u32(const void* a, const void* b) {
    return (*(const uint32_t*)a > *(const uint32_t*)b) - (*(const uint32_t*)a < *(const uint32_t*)b);
}

/* A vector's w is 0. */
static blwi_dquat widened(const float* value, size_t components) {
    BLWI_ASSERT(components == 3 || components == 4);
    return (blwi_dquat){{{value[0], value[1], value[2]}}, components == 4 ? value[3] : 0.0};
}

double blwi_rotation_dot(const float a[4], const float b[4]) {
    return blwi_dquat_dot(widened(a, 4), widened(b, 4));
}

double blwi_value_distance(const float* a, const float* b, size_t components) {
    const blwi_dquat from = widened(a, components);
    const blwi_dquat to = widened(b, components);
    const double sign = components == 4 && blwi_dquat_dot(from, to) < 0.0 ? 1.0 : -1.0;
    const blwi_dquat difference = {blwi_dvec3_add(from.axis, to.axis, sign), from.w + to.w * sign};
    return sqrt(blwi_dquat_dot(difference, difference));
}

static blwi_breakpoints breakpoints_of(const blwi_channels* channels, size_t channel) {
    return blwi_timeline_breakpoints(channels->timeline, channels->clip, channels->tracks[channel]);
}

void blwi_channels_read(const blwi_channels* channels, blwi_channel_values* readings, size_t count) {
    BLWI_ASSERT(count > 0 && count <= BLWI_PROBES);
    BLWI_ASSERT(channels->count > 0 && channels->count <= BLWI_GROUP_JOINTS);
    const unsigned shift = breakpoints_of(channels, 0).shift;
    blw_sample samples[BLWI_PROBES] = {0};
    for (size_t k = 0; k < count; k++) {
        samples[k] = blw_sample_make(channels->clip, (blw_time)readings[k].time << shift);
    }
    blw_output outputs[BLWI_GROUP_JOINTS] = {0};
    for (size_t i = 0; i < channels->count; i++) {
        outputs[i] = (blw_output){channels->tracks[i], readings[0].values[i], sizeof *readings};
    }
    const blw_batch batch = {.count = count, .samples = samples};
    (void)blw_timeline_sample(channels->timeline, &batch, outputs, channels->count, NULL);

    const float least = channels->components == 4 ? least_rotation_component : BLWI_LEAST_VALUE;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < channels->count; i++) {
            float* value = readings[k].values[i];
            for (size_t c = 0; c < 4; c++) {
                value[c] = c < channels->components ? blwi_flush_below(value[c], least) : 0.0f;
            }
        }
    }
}

void blwi_channels_probe(const blwi_channels* channels, uint32_t from, uint32_t to,
                         blwi_channel_values readings[BLWI_PROBES]) {
    BLWI_ASSERT(from <= to);
    /* Uneven, so that no symmetric curve hides between them. */
    const double fractions[BLWI_PROBES] = {0.0, 0.11, 0.36, 0.5, 0.66, 0.9};
    for (size_t k = 0; k < BLWI_PROBES; k++) {
        readings[k].time = from + (uint32_t)((double)(to - from) * fractions[k]);
    }
    blwi_channels_read(channels, readings, BLWI_PROBES);
}

static blwi_channels alone(const blwi_channels* channels, blw_track track) {
    return (blwi_channels){channels->timeline, channels->clip, channels->components, 1, {track}, {0.0f}};
}

blwi_track_summary blwi_channels_summarise(const blwi_channels* one) {
    BLWI_ASSERT(one->count == 1);
    const blwi_breakpoints pieces = breakpoints_of(one, 0);
    BLWI_ASSERT(pieces.count > 0 && pieces.starts[0] == 0);
    blwi_track_summary summary = {0};
    float largest = 0.0f;
    double furthest = 0.0;
    double longest = 0.0;
    for (size_t i = 0; i < pieces.count; i++) {
        blwi_channel_values readings[BLWI_PROBES];
        blwi_channels_probe(one, pieces.starts[i], pieces.starts[i + 1 < pieces.count ? i + 1 : i], readings);
        if (i == 0) {
            memcpy(summary.first, readings[0].values[0], sizeof summary.first);
        }
        for (size_t k = 0; k < BLWI_PROBES; k++) {
            const float* value = readings[k].values[0];
            const double distance = blwi_value_distance(value, summary.first, one->components);
            const double squared = blwi_rotation_dot(value, value);
            furthest = distance > furthest ? distance : furthest;
            longest = squared > longest ? squared : longest;
            for (size_t c = 0; c < one->components; c++) {
                largest = fabsf(value[c]) > largest ? fabsf(value[c]) : largest;
            }
        }
    }
    const float least_tolerance = 4.0f * BLWI_LEAST_VALUE;
    summary.tolerance = one->components == 4 ? rotation_tolerance : fmaxf(largest * vector_tolerance, least_tolerance);
    summary.is_constant = furthest <= summary.tolerance;
    summary.rest_tolerance = summary.tolerance / 2;
    summary.furthest = blwi_narrow(furthest);
    summary.largest = largest;
    summary.longest = blwi_narrow(sqrt(longest));
    return summary;
}

/* Whether a rotation's piece only goes on with the slerp of the piece before, so that no key lies between them. */
static bool continues_slerp(const blwi_channels* one, const uint32_t* start) {
    blwi_channel_values at[4] = {{.time = start[-1]}, {.time = start[0]}, {.time = start[1]}, {.time = start[0] - 1}};
    blwi_channels_read(one, at, 4);
    const float* before = at[0].values[0];
    const float* here = at[1].values[0];
    const float* after = at[2].values[0];
    const double first_chord = blwi_value_distance(before, here, 4);
    const double second_chord = blwi_value_distance(here, after, 4);
    const double first_ticks = start[0] - start[-1];
    const double second_ticks = start[1] - start[0];
    if (first_chord < shortest_slice || fabs(first_ticks - second_ticks) > 1.0 ||
        blwi_value_distance(at[3].values[0], here, 4) > first_chord / 2) {
        return false;
    }

    /* Along a great circle, equal steps make each point the mirror image of the last but one. */
    const double twice_cosine = 2.0 * blwi_rotation_dot(before, here);
    float mirrored[4];
    for (size_t c = 0; c < 4; c++) {
        mirrored[c] = (float)(here[c] * twice_cosine - before[c]);
    }
    return blwi_value_distance(mirrored, after, 4) <= slice_tolerance + second_chord / second_ticks;
}

/* The index of a channel's next piece after `piece` that begins with a corner, or the count of pieces. */
static size_t next_corner(const blwi_channels* channels, size_t channel, size_t piece) {
    const blwi_channels one = alone(channels, channels->tracks[channel]);
    const blwi_breakpoints pieces = breakpoints_of(channels, channel);
    size_t next = piece + 1;
    while (channels->components == 4 && next - piece < MAX_SLICES && next + 1 < pieces.count &&
           continues_slerp(&one, &pieces.starts[next])) {
        next++;
    }
    return next;
}

bool blwi_channels_find_corners(const blw_context* context, const blwi_channels* channels, blwi_times* corners) {
    size_t pieces[BLWI_GROUP_JOINTS] = {0};
    corners->count = 0;
    for (uint32_t time = 0; time != UINT32_MAX;) {
        if (!BLWI_ARRAY_PUSH(context, corners, time)) {
            return false;
        }
        uint32_t earliest = UINT32_MAX;
        for (size_t i = 0; i < channels->count; i++) {
            const blwi_breakpoints track = breakpoints_of(channels, i);
            while (pieces[i] < track.count && track.starts[pieces[i]] <= time) {
                pieces[i] = next_corner(channels, i, pieces[i]);
            }
            if (pieces[i] < track.count && track.starts[pieces[i]] < earliest) {
                earliest = track.starts[pieces[i]];
            }
        }
        time = earliest;
    }
    return true;
}

bool blwi_channels_may_curve(const blwi_channels* channels) {
    bool may_curve = false;
    for (size_t i = 0; i < channels->count; i++) {
        may_curve |= breakpoints_of(channels, i).curved;
    }
    return may_curve;
}
