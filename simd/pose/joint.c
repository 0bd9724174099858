/* Samples one joint of several characters, with a character in each lane. */
#include "simd/pose/interpolate.h"
#include "simd/pose/sampling.h"

enum {
    LEAST_SAMPLES = BLWI_JOINT_SAMPLES - 1,
    PARTS = 2 /* Translation and rotation. */
};

WIDE_INLINE const blwi_channel_pack* pack_of(const blwi_pose_clip* clip, blwi_channel_keys keys) {
    return (const blwi_channel_pack*)blwi_clip_at(clip, blwi_clip_runs(clip)[keys.run].packs) + keys.pack;
}

/* Of any form, by way of the whole vector that holds the channel. */
static void sample_channel(const blwi_pose_clip* clip, blwi_channel_keys keys, uint32_t time, float value[4]) {
    key_position at = unlocated(clip);
    locate(clip, blwi_clip_runs(clip) + keys.run, time, &at);
    wf values[4] = {wf_zero(), wf_zero(), wf_zero(), wf_zero()};
#define INTERPOLATE(constant)    \
    if (keys.form == (constant)) \
    interpolate(constant, pack_of(clip, keys), (size_t)keys.lane / WIDE * WIDE, &at, values)
    FOR_EACH_FORM(INTERPOLATE);
#undef INTERPOLATE
    float lanes[4][WIDE];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        wf_store(lanes[c], values[c]);
        value[c] = lanes[c][keys.lane % WIDE];
    }
}

/* Linear keys for each lane. A value that is known already is two equal keys, which interpolating leaves as it is. */
typedef struct lane_keys {
    float from[4][WIDE];
    float to[4][WIDE];
    float fractions[WIDE];
} lane_keys;

WIDE_INLINE void set_keys(lane_keys* keys, size_t lane, size_t components, const float* from, const float* to,
                          size_t step, float fraction) {
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        keys->from[c][lane] = from[c * step];
        keys->to[c][lane] = to[c * step];
    }
    keys->fractions[lane] = fraction;
}

/* One lane's keys for `count` samples. */
WIDE_INLINE void find_keys(const blwi_joint_keys* joint, const blwi_joint_sample* samples, size_t count, size_t lane,
                           lane_keys found[][PARTS]) {
    const blwi_pose_clip* clip = joint->clip;
    key_position at[BLWI_JOINT_SAMPLES] = {0};
    size_t located = SIZE_MAX;
    WIDE_UNROLL
    for (size_t part = 0; part < PARTS; part++) {
        const blwi_channel_keys keys = joint->parts[part];
        const size_t components = blwi_part_components(part);
        if (keys.form == (part == BLWI_ROTATION ? BLWI_LINEAR_ROTATIONS : BLWI_LINEAR_VECTORS)) {
            if (keys.run != located) {
                located = keys.run;
                WIDE_UNROLL
                for (size_t i = 0; i < count; i++) {
                    locate(clip, blwi_clip_runs(clip) + located, samples[i].times[lane], &at[i]);
                }
            }
            const blwi_channel_pack* pack = pack_of(clip, keys);
            const size_t first = (size_t)pack->first_value + keys.lane;
            const size_t step = pack->channel_count;
            WIDE_UNROLL
            for (size_t i = 0; i < count; i++) {
                set_keys(&found[i][part], lane, components, (const float*)(const void*)at[i].from + first,
                         (const float*)(const void*)at[i].to + first, step, at[i].fraction);
            }
        } else if (blwi_channel_moves(keys)) {
            for (size_t i = 0; i < count; i++) {
                float value[4];
                sample_channel(clip, keys, samples[i].times[lane], value);
                set_keys(&found[i][part], lane, components, value, value, 1, 0.0f);
            }
        } else {
            const float* value = joint->start.parts[part];
            WIDE_UNROLL
            for (size_t i = 0; i < count; i++) {
                set_keys(&found[i][part], lane, components, value, value, 1, 0.0f);
            }
        }
    }
}

WIDE_INLINE void interpolate_lanes(const lane_keys* found, size_t part, float planes[4][BLWI_CROWD_LANES]) {
    key_pair keys;
    WIDE_UNROLL
    for (size_t c = 0; c < blwi_part_components(part); c++) {
        keys.from[c] = wf_load(found->from[c]);
        keys.to[c] = wf_load(found->to[c]);
    }
    const wf fraction = wf_load(found->fractions);
    wf value[4];
    if (part == BLWI_ROTATION) {
        float terms[2][WIDE];
        for (size_t lane = 0; lane < WIDE; lane++) {
            const blwi_slerp_terms at = blwi_slerp_terms_at(found->fractions[lane]);
            terms[0][lane] = at.linear;
            terms[1][lane] = at.quadratic;
        }
        slerp(&keys, fraction, wf_load(terms[0]), wf_load(terms[1]), value);
    } else {
        lerp(&keys, fraction, value);
    }
    WIDE_UNROLL
    for (size_t c = 0; c < blwi_part_components(part); c++) {
        wf_store(planes[c], value[c]);
    }
}

static void sample_joint(const blwi_joint_keys* keys, size_t lanes, blwi_joint_sample* samples, size_t count) {
    lane_keys found[BLWI_JOINT_SAMPLES][PARTS];
    if (lanes < WIDE) {
        memset(found, 0, count * sizeof found[0]);
    }
    for (size_t lane = 0; lane < lanes; lane++) {
        find_keys(&keys[lane], samples, LEAST_SAMPLES, lane, found);
    }
    for (size_t lane = 0; count > LEAST_SAMPLES && lane < lanes; lane++) {
        find_keys(&keys[lane], samples + LEAST_SAMPLES, 1, lane, found + LEAST_SAMPLES);
    }
    for (size_t i = 0; i < count; i++) {
        WIDE_UNROLL
        for (size_t part = 0; part < PARTS; part++) {
            interpolate_lanes(&found[i][part], part, samples[i].parts[part]);
        }
    }
}

static void find_in_run(const blwi_pose_clip* clip, uint32_t index, uint32_t joint, blwi_joint_keys* keys) {
    const blwi_run* run = blwi_clip_runs(clip) + index;
    const blwi_channel_pack* packs = blwi_clip_at(clip, run->packs);
    size_t pack = 0;
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        const size_t part = blwi_form_is_rotation((blwi_pack_form)form) ? BLWI_ROTATION : BLWI_TRANSLATION;
        const uint32_t target = (joint * BLWI_JOINT_PARTS + (uint32_t)part) * BLWI_CHANNEL_BYTES;
        for (const size_t end = pack + run->pack_counts[form]; pack < end; pack++) {
            wi has_target = wi_set(0);
            for (size_t first = 0; first < BLWI_PACK_CHANNELS; first += WIDE) {
                has_target = wi_or(has_target, wi_equal(wi_load(packs[pack].targets + first), wi_set((int32_t)target)));
            }
            for (size_t lane = 0; wi_any(has_target) && lane < BLWI_PACK_CHANNELS; lane++) {
                if (packs[pack].targets[lane] == target) {
                    keys->parts[part] = (blwi_channel_keys){index, (uint8_t)pack, (uint8_t)lane, (uint8_t)form};
                }
            }
        }
    }
}

static void find_joint(const blwi_pose_tables* tables, uint32_t index, uint32_t joint, blwi_joint_keys* keys) {
    const blwi_pose_clip* clip = tables->clips[index];
    *keys = (blwi_joint_keys){.clip = clip, .parts = {{.form = BLWI_PACK_FORMS}, {.form = BLWI_PACK_FORMS}}};
    memcpy(&keys->start, tables->rest_values + (size_t)joint * BLWI_JOINT_PARTS * 4, sizeof keys->start);
    for (uint32_t run = 0; run < clip->run_count; run++) {
        find_in_run(clip, run, joint, keys);
    }
    for (size_t part = 0; part < PARTS; part++) {
        if (keys->parts[part].form != BLWI_PACK_FORMS) {
            sample_channel(clip, keys->parts[part], 0, keys->start.parts[part]);
        }
    }
}

const blwi_pose_joint_kernels WIDE_NAME(blwi_pose_joint) = {.find_joint = find_joint, .sample_joint = sample_joint};
