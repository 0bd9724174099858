/* Finding a time among a run's frames, and the values of a pack there, with a channel in each lane. */
#ifndef BLWI_SIMD_POSE_INTERPOLATE_H
#define BLWI_SIMD_POSE_INTERPOLATE_H

#include "simd/pose/clip_format.h"
#include "simd/pose/rotation.h"

/* A time in one run. */
typedef struct key_position {
    const float* constants;
    const uint32_t* ranges; /* These two are a quantised run's segment. */
    const uint16_t* bit_offsets;
    const unsigned char* from;
    const unsigned char* to; /* The next frame, or the same if it is the last. */
    float fraction;
    blwi_slerp_terms slerp;
} key_position;

/* Only a quantised run sets and reads the segment, which compilers and static analysis cannot know. */
WIDE_INLINE key_position unlocated(const blwi_pose_clip* clip) {
    return (key_position){.ranges = blwi_clip_at(clip, 0), .bit_offsets = blwi_clip_at(clip, 0)};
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

WIDE_INLINE void locate(const blwi_pose_clip* clip, const blwi_run* run, uint32_t clip_time, key_position* at) {
    const uint32_t* times = blwi_clip_at(clip, run->times);
    const uint32_t* cells = blwi_clip_at(clip, run->cells);
    const uint32_t time = clip_time < run->last_time ? clip_time : run->last_time;
    const size_t frame = find_frame(times, cells + (time >> run->cell_shift), time);
    const size_t next = frame + (time < run->last_time);
    at->constants = blwi_clip_at(clip, run->constants);
    if (run->segment_shift == 0) {
        const size_t frame_bytes = run->frame_values * sizeof(float);
        at->from = blwi_clip_at(clip, run->frames + frame * frame_bytes);
        at->to = at->from + (next - frame) * frame_bytes;
    } else {
        const size_t segment = (next - 1) >> run->segment_shift;
        const size_t offset = ((const uint32_t*)blwi_clip_at(clip, run->frames))[segment];
        at->ranges = blwi_clip_at(clip, offset);
        at->bit_offsets = (const void*)(at->ranges + run->frame_values);
        const size_t frame_bytes = blwi_frame_bytes(at->bit_offsets[run->frame_values]);
        const size_t in_segment = frame - (segment << run->segment_shift);
        at->from = blwi_clip_at(clip, offset + blwi_segment_header_bytes(run->frame_values) + in_segment * frame_bytes);
        at->to = at->from + (next - frame) * frame_bytes;
    }
    at->fraction = (float)(int32_t)(time - times[frame]) / (float)(int32_t)(times[frame + 1] - times[frame]);
    at->slerp = blwi_slerp_terms_at(at->fraction);
}

/* WIDE channels at a frame and the next. */
typedef struct key_pair {
    wf from[4];
    wf to[4];
    wf bends[2][4];
} key_pair;

/* WIDE of a frame's values, from `index` on. */
WIDE_INLINE wf load_values(blwi_pack_form form, const key_position* at, const unsigned char* frame, size_t index) {
    if (!blwi_form_is_quantised(form)) {
        return wf_load(frame + index * sizeof(float));
    }
    const wi range = wi_load(at->ranges + index);
    const wi code = wi_shift_left(wi_and(range, wi_set(UINT8_MAX)), BLWI_STEP_CODE_SHIFT);
    const wi lowest = wi_sub(wi_shift_right(range, 8), wi_set(BLWI_LEVEL_BIAS));
    const wf step = wf_from_bits(wi_add(code, wi_set(BLWI_LEAST_STEP_BITS)));
    return wf_mul(wf_load_fields(frame, at->bit_offsets + index, lowest), step);
}

/* From a stereographic projection p, in the first three, to (2p, 1 - p.p) / (1 + p.p). */
WIDE_INLINE void unproject(wf rotation[4]) {
    const wf3 projected = {rotation[0], rotation[1], rotation[2]};
    const wf factor = wf_div(wf_set(2.0f), wf_add(wf3_dot(projected, projected), wf_set(1.0f)));
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        rotation[c] = wf_mul(rotation[c], factor);
    }
    rotation[3] = wf_sub(factor, wf_set(1.0f));
}

/* A pack's components lie `step` values apart. */
WIDE_INLINE void load_keys(blwi_pack_form form, const key_position* at, size_t first, size_t step, key_pair* keys) {
    const bool is_projected = form == BLWI_QUANTISED_LINEAR_ROTATIONS;
    const size_t components = is_projected ? 3 : blwi_form_components(form);
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        keys->from[c] = load_values(form, at, at->from, first + c * step);
        keys->to[c] = load_values(form, at, at->to, first + c * step);
        if (blwi_form_is_curved(form)) {
            keys->bends[0][c] = load_values(form, at, at->from, first + (components + c) * step);
            keys->bends[1][c] = load_values(form, at, at->from, first + (2 * components + c) * step);
        }
    }
}

/* Makes both keys quaternions, on the same side. */
WIDE_INLINE void unproject_keys(key_pair* keys) {
    unproject(keys->from);
    unproject(keys->to);
    const wi opposes = wf_sign_bit(rotation_dot(keys->from, keys->to));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        keys->to[c] = wf_flip_sign(keys->to[c], opposes);
    }
}

/* NOLINTBEGIN(clang-analyzer-core.*): deep in a kernel, the analyser loses how many components a form has. */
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
        if (form == BLWI_QUANTISED_LINEAR_ROTATIONS) {
            unproject_keys(&keys);
        }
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

/* NOLINTEND(clang-analyzer-core.*) */

/* Applies a macro to each form. The form is a constant there, so each gets code of its own. */
#define FOR_EACH_FORM(apply)                \
    apply(BLWI_CONSTANT_VECTORS);           \
    apply(BLWI_CONSTANT_ROTATIONS);         \
    apply(BLWI_LINEAR_VECTORS);             \
    apply(BLWI_LINEAR_ROTATIONS);           \
    apply(BLWI_CURVED_VECTORS);             \
    apply(BLWI_CURVED_ROTATIONS);           \
    apply(BLWI_QUANTISED_LINEAR_VECTORS);   \
    apply(BLWI_QUANTISED_LINEAR_ROTATIONS); \
    apply(BLWI_QUANTISED_CURVED_VECTORS);   \
    apply(BLWI_QUANTISED_CURVED_ROTATIONS)

#endif
