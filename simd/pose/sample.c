/* Samples one character's clip: what does not move, and over that each run of packs. */
#include "simd/pose/kernels.h"
#include "simd/pose/rotation.h"
#include "simd/wide.h"

/* A time on one set of key times. Neighbouring runs mostly share it. */
typedef struct key_position {
    uint32_t key_times;
    size_t frame;
    wf fraction;
    wf slerp_linear;
    wf slerp_quadratic;
} key_position;

/* Some groups of a pose, from `first` on. */
typedef struct target {
    float* joints;
    size_t first;
    blwi_groups groups;
} target;

/* WIDE channels of a pack, at a frame and the next. Their components lie `step` floats apart. */
typedef struct key_pair {
    const float* from;
    const float* to;
    size_t step;
} key_pair;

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

WIDE_INLINE key_position locate(const blwi_pose_tables* tables, uint32_t index, uint32_t clip_time) {
    const blwi_key_times* key_times = &tables->key_times[index];
    const uint32_t* times = tables->time_table + key_times->times;
    const uint32_t time = clip_time < key_times->last_time ? clip_time : key_times->last_time;
    const size_t frame = find_frame(times, tables->time_table + key_times->cells + (time >> key_times->shift), time);
    const float fraction = (float)(int32_t)(time - times[frame]) / (float)(int32_t)(times[frame + 1] - times[frame]);
    const blwi_slerp_terms terms = blwi_slerp_terms_at(fraction);
    return (key_position){index, frame, wf_set(fraction), wf_set(terms.linear), wf_set(terms.quadratic)};
}

WIDE_INLINE void lerp(key_pair keys, const key_position* at, wf value[3]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        const wf from = wf_load(keys.from + c * keys.step);
        value[c] = wf_mul_add(wf_sub(wf_load(keys.to + c * keys.step), from), at->fraction, from);
    }
}

WIDE_INLINE void slerp(key_pair keys, const key_position* at, wf value[4]) {
    const wf one = wf_set(1.0f);
    wf from[4];
    wf change[4];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        from[c] = wf_load(keys.from + c * keys.step);
        change[c] = wf_sub(wf_load(keys.to + c * keys.step), from[c]);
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

WIDE_INLINE void curved(key_pair keys, size_t components, const key_position* at, wf* value) {
    const size_t row = components * keys.step;
    const wf remaining = wf_sub(wf_set(1.0f), at->fraction);
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        const float* key = keys.from + c * keys.step;
        const wf from = wf_load(key);
        const wf bend = wf_mul_add(wf_load(key + 2 * row), at->fraction, wf_load(key + row));
        const wf slope = wf_mul_add(bend, remaining, wf_sub(wf_load(keys.to + c * keys.step), from));
        value[c] = wf_mul_add(slope, at->fraction, from);
    }
}

WIDE_INLINE void evaluate(blwi_run_form form, key_pair keys, const key_position* at, wf value[4]) {
    if (form == BLWI_LINEAR_VECTORS) {
        lerp(keys, at, value);
    } else if (form == BLWI_LINEAR_ROTATIONS) {
        slerp(keys, at, value);
    } else {
        curved(keys, blwi_run_components(form), at, value);
    }
    if (form == BLWI_CURVED_ROTATIONS) {
        rotation_normalise(value, value);
    }
}

WIDE_INLINE void sample_pack(blwi_run_form form, bool is_full, const blwi_channel_pack* pack, key_pair keys,
                             const key_position* at, float* planes) {
    for (size_t first = 0; first < BLWI_GROUP_JOINTS && (first == 0 || first < keys.step); first += WIDE) {
        wf value[4];
        evaluate(form, (key_pair){keys.from + first, keys.to + first, keys.step}, at, value);
        if (is_full) {
            WIDE_UNROLL
            for (size_t c = 0; c < blwi_run_components(form); c++) {
                wf_store(planes + c * BLWI_GROUP_JOINTS + first, value[c]);
            }
        } else {
            wf_store_expanded(planes, value, blwi_run_components(form), &pack->expansion, first, keys.step);
        }
    }
}

WIDE_INLINE void sample_run_as(blwi_run_form form, bool is_full, const blwi_pose_tables* tables, blwi_run run,
                               const key_position* at, target pose) {
    const float* keys = tables->keys + run.keys + at->frame * run.frame_floats;
    const blwi_channel_pack* pack = tables->packs + run.first_pack;
    for (const blwi_channel_pack* end = pack + run.pack_count; pack < end; pack++) {
        const size_t channels = is_full ? BLWI_GROUP_JOINTS : pack->channel_count;
        const size_t group = pack->group - pose.first;
        if (group < pose.groups.count && blwi_group_is_wanted(pose.groups, group)) {
            sample_pack(form, is_full, pack, (key_pair){keys, keys + run.frame_floats, channels}, at,
                        pose.joints + group * BLWI_GROUP_FLOATS + pack->offset);
        }
        keys += blwi_run_channel_floats(form) * channels;
    }
}

WIDE_INLINE void sample_run(const blwi_pose_tables* tables, blwi_run run, const key_position* at, target pose) {
    if (run.form == BLWI_LINEAR_VECTORS && run.is_full) {
        sample_run_as(BLWI_LINEAR_VECTORS, true, tables, run, at, pose);
    } else if (run.form == BLWI_LINEAR_VECTORS) {
        sample_run_as(BLWI_LINEAR_VECTORS, false, tables, run, at, pose);
    } else if (run.form == BLWI_LINEAR_ROTATIONS && run.is_full) {
        sample_run_as(BLWI_LINEAR_ROTATIONS, true, tables, run, at, pose);
    } else if (run.form == BLWI_LINEAR_ROTATIONS) {
        sample_run_as(BLWI_LINEAR_ROTATIONS, false, tables, run, at, pose);
    } else if (run.form == BLWI_CURVED_VECTORS) {
        sample_run_as(BLWI_CURVED_VECTORS, false, tables, run, at, pose);
    } else {
        sample_run_as(BLWI_CURVED_ROTATIONS, false, tables, run, at, pose);
    }
}

WIDE_INLINE void copy_bases(const float* keys, const blwi_base* next, target pose) {
    while (next->group < pose.first) {
        next++;
    }
    for (size_t group = 0; group < pose.groups.count; group++) {
        /* Neighbouring characters differ in which groups rest, so this is arithmetic and not a branch. */
        const size_t is_listed = next->group == pose.first + group;
        const size_t rest = (pose.first + group) * BLWI_GROUP_FLOATS;
        const size_t base = rest + is_listed * (next->keys - rest);
        next += is_listed;
        if (base != BLWI_NO_BASE && blwi_group_is_wanted(pose.groups, group)) {
            WIDE_UNROLL
            for (size_t i = 0; i < BLWI_GROUP_FLOATS; i += WIDE) {
                wf_store(pose.joints + group * BLWI_GROUP_FLOATS + i, wf_load(keys + base + i));
            }
        }
    }
}

WIDE_INLINE void sample_clip(const blwi_pose_tables* tables, uint32_t index, uint32_t time, target pose) {
    const blwi_pose_clip clip = tables->clips[index];
    const blwi_run* runs = tables->runs + clip.first_run;

    /* Finding the frame is a chain of loads, which the copying hides. */
    key_position at = clip.run_count > 0 ? locate(tables, runs[0].key_times, time) : (key_position){0};
    copy_bases(tables->keys, tables->bases + clip.first_base, pose);
    for (size_t i = 0; i < clip.run_count; i++) {
        if (runs[i].key_times != at.key_times) {
            at = locate(tables, runs[i].key_times, time);
        }
        sample_run(tables, runs[i], &at, pose);
    }
}

static void sample(const blwi_pose_tables* tables, uint32_t clip, uint32_t time, blwi_groups groups, float* pose) {
    sample_clip(tables, clip, time, (target){pose, 0, groups});
}

static void sample_group(const blwi_pose_tables* tables, uint32_t clip, uint32_t time, uint32_t group, float* joints) {
    sample_clip(tables, clip, time, (target){joints, group, {NULL, 1}});
}

const blwi_pose_sample_kernels WIDE_NAME(blwi_pose_sample) = {.sample = sample, .sample_group = sample_group};
