/* Finding a time among a run's frames, and the values of a pack there, with a channel in each lane. */
#ifndef BLWI_SIMD_POSE_INTERPOLATE_H
#define BLWI_SIMD_POSE_INTERPOLATE_H

#include "simd/pose/clip_format.h"
#include "simd/pose/rotation.h"

/* A time in one run. */
typedef struct key_position {
    const float* constants;
    const float* from;
    const float* to; /* The next frame, or the same if it is the last. */
    float fraction;
    blwi_slerp_terms slerp;
} key_position;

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

WIDE_INLINE void locate(const blwi_pose_clip* clip, const blwi_run* run, uint32_t clip_time, key_position* at) {
    const uint32_t* times = blwi_clip_at(clip, run->times);
    const uint32_t* cells = blwi_clip_at(clip, run->cells);
    const uint32_t time = clip_time < run->last_time ? clip_time : run->last_time;
    const size_t frame = find_frame(times, cells + (time >> run->cell_shift), time);
    const size_t next = frame + (time < run->last_time);
    const float* frames = blwi_clip_at(clip, run->frames);
    at->constants = blwi_clip_at(clip, run->constants);
    at->from = frames + frame * run->frame_values;
    at->to = frames + next * run->frame_values;
    at->fraction = (float)(int32_t)(time - times[frame]) / (float)(int32_t)(times[frame + 1] - times[frame]);
    at->slerp = blwi_slerp_terms_at(at->fraction);
}

/* WIDE channels at a frame and the next. */
typedef struct key_pair {
    wf from[4];
    wf to[4];
    wf bends[2][4];
} key_pair;

/* A pack's components lie `step` values apart. */
WIDE_INLINE void load_keys(blwi_pack_form form, const key_position* at, size_t first, size_t step, key_pair* keys) {
    const size_t components = blwi_form_components(form);
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        keys->from[c] = wf_load(at->from + first + c * step);
        keys->to[c] = wf_load(at->to + first + c * step);
        if (blwi_form_is_curved(form)) {
            keys->bends[0][c] = wf_load(at->from + first + (components + c) * step);
            keys->bends[1][c] = wf_load(at->from + first + (2 * components + c) * step);
        }
    }
}

WIDE_INLINE void lerp(const key_pair* keys, wf fraction, wf value[3]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        value[c] = wf_mul_add(wf_sub(keys->to[c], keys->from[c]), fraction, keys->from[c]);
    }
}

WIDE_INLINE void slerp(const key_pair* keys, wf fraction, wf linear_term, wf quadratic_term, wf value[4]) {
    const wf one = wf_set(1.0f);
    wf change[4];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        change[c] = wf_sub(keys->to[c], keys->from[c]);
    }
    /* Baking keeps the chord under 1; the bound is for the lanes that are dropped. */
    const wf chord = wf_min(rotation_dot(change, change), one);
    const wf along = wf_mul_add(wf_mul_add(quadratic_term, chord, linear_term), chord, fraction);
    const wf squared_length = wf_sub(one, wf_mul(wf_mul(along, chord), wf_sub(one, along)));
    const wf inverse_length = wf_div(one, wf_sqrt(squared_length));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        value[c] = wf_mul(wf_mul_add(change[c], along, keys->from[c]), inverse_length);
    }
}

WIDE_INLINE void cubic(const key_pair* keys, size_t components, wf fraction, wf* value) {
    const wf remaining = wf_sub(wf_set(1.0f), fraction);
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        const wf bend = wf_mul_add(keys->bends[1][c], fraction, keys->bends[0][c]);
        const wf slope = wf_mul_add(bend, remaining, wf_sub(keys->to[c], keys->from[c]));
        value[c] = wf_mul_add(slope, fraction, keys->from[c]);
    }
}

/* WIDE channels of a pack, from `lane` on. A vector's value[3] is a copy of its z. */
WIDE_INLINE void interpolate(blwi_pack_form form, const blwi_channel_pack* pack, size_t lane, const key_position* at,
                             wf value[4]) {
    const size_t first = pack->first_value + lane;
    const size_t components = blwi_form_components(form);
    if (blwi_form_is_constant(form)) {
        WIDE_UNROLL
        for (size_t c = 0; c < components; c++) {
            value[c] = wf_load(at->constants + first + c * pack->channel_count);
        }
    } else {
        key_pair keys;
        load_keys(form, at, first, pack->channel_count, &keys);
        const wf fraction = wf_set(at->fraction);
        if (blwi_form_is_curved(form)) {
            cubic(&keys, components, fraction, value);
        } else if (blwi_form_is_rotation(form)) {
            slerp(&keys, fraction, wf_set(at->slerp.linear), wf_set(at->slerp.quadratic), value);
        } else {
            lerp(&keys, fraction, value);
        }
    }
    if (!blwi_form_is_rotation(form)) {
        value[3] = value[2];
    } else if (blwi_form_is_curved(form)) {
        rotation_normalise(value, value);
    }
}

/* Applies a macro to each form. The form is a constant there, so each gets code of its own. */
#define FOR_EACH_FORM(apply)        \
    apply(BLWI_CONSTANT_VECTORS);   \
    apply(BLWI_CONSTANT_ROTATIONS); \
    apply(BLWI_LINEAR_VECTORS);     \
    apply(BLWI_LINEAR_ROTATIONS);   \
    apply(BLWI_CURVED_VECTORS);     \
    apply(BLWI_CURVED_ROTATIONS)

#endif
