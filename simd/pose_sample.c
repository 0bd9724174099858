/* Samples one character's clip: the rest pose, and over it each strip that differs. */
#include "simd/pose_rotation.h"
#include "simd/wide/pose.h"

/* A time on one ruler. Neighbouring strips mostly share it. */
typedef struct moment {
    uint32_t ruler;
    size_t frame;
    wf fraction;
    wf slerp_linear;
    wf slerp_quadratic;
} moment;

WIDE_INLINE moment no_moment(void) {
    return (moment){UINT32_MAX, 0, wf_zero(), wf_zero(), wf_zero()};
}

/* The last frame that is not after the time. */
WIDE_INLINE size_t find_frame(const uint32_t* times, const uint32_t* cell, uint32_t time) {
    size_t frame = cell[0];
    frame += times[frame + 1] <= time;
    if (WIDE_RARELY(times[frame + 1] <= time)) {
        for (size_t last = cell[1]; frame < last;) {
            const size_t middle = (frame + last + 1) / 2;
            if (times[middle] <= time) {
                frame = middle;
            } else {
                last = middle - 1;
            }
        }
    }
    return frame;
}

WIDE_INLINE moment locate(const blwi_pose_tables* tables, uint32_t index, uint32_t clip_time) {
    const blwi_ruler* ruler = &tables->rulers[index];
    const uint32_t* times = tables->marks + ruler->times;
    const uint32_t time = clip_time < ruler->last_time ? clip_time : ruler->last_time;
    const size_t frame = find_frame(times, tables->marks + ruler->cells + (time >> ruler->shift), time);
    const float fraction = (float)(int32_t)(time - times[frame]) / (float)(int32_t)(times[frame + 1] - times[frame]);
    const blwi_slerp_terms terms = blwi_slerp_terms_at(fraction);
    return (moment){index, frame, wf_set(fraction), wf_set(terms.linear), wf_set(terms.quadratic)};
}

/* Below, a frame's components lie `step` floats apart. */
WIDE_INLINE void still(const float* frame, size_t step, size_t components, wf* value) {
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        value[c] = wf_load(frame + c * step);
    }
}

WIDE_INLINE void straight(const float* frame, size_t step, const moment* at, wf value[3]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        const wf from = wf_load(frame + c * step);
        value[c] = wf_mul_add(wf_sub(wf_load(frame + (3 + c) * step), from), at->fraction, from);
    }
}

WIDE_INLINE void slerp(const float* frame, size_t step, const moment* at, wf value[4]) {
    const wf one = wf_set(1.0f);
    wf from[4];
    wf change[4];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        from[c] = wf_load(frame + c * step);
        change[c] = wf_sub(wf_load(frame + (4 + c) * step), from[c]);
    }
    /* Baking keeps the chord under 1; the bound is for the lanes that are dropped. */
    const wf chord = wf_min(rotation_dot(change, change), one);
    const wf along = wf_mul_add(wf_mul_add(at->slerp_quadratic, chord, at->slerp_linear), chord, at->fraction);
    const wf squared_length = wf_sub(one, wf_mul(wf_mul(along, chord), wf_sub(one, along)));
    const wf inverse_length = wf_div(one, wf_sqrt(squared_length));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        value[c] = wf_mul(wf_mul_add(change[c], along, from[c]), inverse_length);
    }
}

WIDE_INLINE void curved(const float* frame, size_t step, size_t components, const moment* at, wf* value) {
    const size_t row = components * step;
    const wf remaining = wf_sub(wf_set(1.0f), at->fraction);
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        const float* key = frame + c * step;
        const wf from = wf_load(key);
        const wf bend = wf_mul_add(wf_load(key + 2 * row), at->fraction, wf_load(key + row));
        const wf slope = wf_mul_add(bend, remaining, wf_sub(wf_load(key + 3 * row), from));
        value[c] = wf_mul_add(slope, at->fraction, from);
    }
}

WIDE_INLINE void evaluate(blwi_strip_form form, const float* keys, size_t step, const moment* at, wf value[4]) {
    switch (form) {
    case BLWI_STILL_VECTORS:
        still(keys, step, 3, value);
        break;
    case BLWI_STILL_ROTATIONS:
        still(keys, step, 4, value);
        break;
    case BLWI_STRAIGHT_VECTORS:
        straight(keys + at->frame * 3 * step, step, at, value);
        break;
    case BLWI_STRAIGHT_ROTATIONS:
        slerp(keys + at->frame * 4 * step, step, at, value);
        break;
    case BLWI_CURVED_VECTORS:
        curved(keys + at->frame * 3 * 3 * step, step, 3, at, value);
        break;
    case BLWI_CURVED_ROTATIONS:
        curved(keys + at->frame * 3 * 4 * step, step, 4, at, value);
        rotation_normalise(value, value);
        break;
    }
}

WIDE_INLINE void play_as(blwi_strip_form form, size_t components, const blwi_strip* strip, const float* keys,
                         const moment* at, float* planes) {
    const size_t channels = strip->channel_count;
    wf value[4];
    if (channels == BLWI_GROUP_JOINTS) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS; first += WIDE) {
            evaluate(form, keys + first, BLWI_GROUP_JOINTS, at, value);
            WIDE_UNROLL
            for (size_t c = 0; c < components; c++) {
                wf_store(planes + c * BLWI_GROUP_JOINTS + first, value[c]);
            }
        }
        return;
    }
    for (size_t first = 0; first < BLWI_GROUP_JOINTS && (first == 0 || first < channels); first += WIDE) {
        evaluate(form, keys + first, channels, at, value);
        wf_spread(planes, value, components, &strip->spread, first, channels);
    }
}

WIDE_INLINE void play(const blwi_pose_tables* tables, const blwi_strip* strip, uint32_t time, moment* at,
                      float* joints) {
    const float* keys = tables->keys + strip->keys;
    float* planes = joints + (size_t)strip->plane * BLWI_GROUP_JOINTS;
    if (strip->ruler != at->ruler) {
        *at = locate(tables, strip->ruler, time);
    }
    if (strip->form == BLWI_STRAIGHT_ROTATIONS) {
        play_as(BLWI_STRAIGHT_ROTATIONS, 4, strip, keys, at, planes);
    } else if (strip->form == BLWI_STRAIGHT_VECTORS) {
        play_as(BLWI_STRAIGHT_VECTORS, 3, strip, keys, at, planes);
    } else if (strip->form == BLWI_STILL_VECTORS) {
        play_as(BLWI_STILL_VECTORS, 3, strip, keys, at, planes);
    } else if (strip->form == BLWI_STILL_ROTATIONS) {
        play_as(BLWI_STILL_ROTATIONS, 4, strip, keys, at, planes);
    } else if (strip->form == BLWI_CURVED_VECTORS) {
        play_as(BLWI_CURVED_VECTORS, 3, strip, keys, at, planes);
    } else {
        play_as(BLWI_CURVED_ROTATIONS, 4, strip, keys, at, planes);
    }
}

WIDE_INLINE void copy_group(const float* from, float* to) {
    WIDE_UNROLL
    for (size_t i = 0; i < BLWI_GROUP_FLOATS; i += WIDE) {
        wf_store(to + i, wf_load(from + i));
    }
}

static void sample(const blwi_pose_tables* given, uint32_t clip, uint32_t time, blwi_groups groups, float* pose) {
    /* Copies, which the stores to the pose cannot be taken to change. */
    const blwi_pose_tables tables = *given;
    const blwi_pose_clip playing = tables.clips[clip];
    for (size_t group = 0; !playing.covers_pose && group < groups.count; group++) {
        if (blwi_group_is_wanted(groups, group)) {
            copy_group(tables.rest + group * BLWI_GROUP_FLOATS, pose + group * BLWI_GROUP_FLOATS);
        }
    }
    moment at = no_moment();
    const blwi_strip* strip = tables.strips + playing.first_strip;
    for (const blwi_strip* end = strip + playing.strip_count; strip < end; strip++) {
        if (blwi_group_is_wanted(groups, strip->group)) {
            play(&tables, strip, time, &at, pose + (size_t)strip->group * BLWI_GROUP_FLOATS);
        }
    }
}

static void sample_group(const blwi_pose_tables* tables, uint32_t clip, uint32_t time, uint32_t group, float* joints) {
    copy_group(tables->rest + (size_t)group * BLWI_GROUP_FLOATS, joints);
    moment at = no_moment();
    const blwi_strip* strip = tables->strips + tables->clips[clip].first_strip;
    for (const blwi_strip* end = strip + tables->clips[clip].strip_count; strip < end; strip++) {
        if (strip->group == group) {
            play(tables, strip, time, &at, joints);
        }
    }
}

const blwi_pose_sample_kernels WIDE_NAME(blwi_pose_sample) = {sample, sample_group};
