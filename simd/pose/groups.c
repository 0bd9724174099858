/* Samples clips whose packs are mostly whole groups of joints, as a dense capture's are. Characters are then alike
 * enough for a loop over each one's packs to be predicted, and a pack's planes need no scattering.
 *
 * In a lane pose, WIDE neighbouring joints have a square of floats for each plane. Each character fills a row of it,
 * with a joint in each lane, and the square is then transposed. */
#include "simd/pose/interpolate.h"
#include "simd/pose/store.h"

enum {
    JOINT_BYTES = BLWI_JOINT_PARTS * BLWI_CHANNEL_BYTES,
    GROUP_BYTES = BLWI_GROUP_JOINTS * JOINT_BYTES
};

typedef struct destination {
    bool is_lane_pose;
    float* pose;             /* In a lane pose, the character's row of the first square. */
    const uint32_t* offsets; /* For the API's layout. */
    const uint8_t* bits;     /* Of the joints that are needed, or NULL. */
} destination;

WIDE_INLINE void store_in_squares(const blwi_channel_pack* pack, size_t first, const wf* value, size_t components,
                                  float* rows) {
    float lanes[4][WIDE];
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        wf_store(lanes[c], value[c]);
    }
    for (size_t lane = 0; lane < WIDE && first + lane < pack->channel_count; lane++) {
        const size_t target = pack->targets[first + lane];
        const size_t column = target / JOINT_BYTES % WIDE;
        float* x = channel_at(rows, target - column * JOINT_BYTES) + column;
        WIDE_UNROLL
        for (size_t c = 0; c < components; c++) {
            x[c * WIDE] = lanes[c][lane];
        }
    }
}

WIDE_INLINE void sample_group(blwi_pack_form form, const blwi_channel_pack* pack, const key_position* at,
                              destination to) {
    const blwi_channel_pack whole = {.first_value = pack->first_value, .channel_count = BLWI_GROUP_JOINTS};
    const size_t target = pack->targets[0];
    if (to.bits != NULL && to.bits[target / GROUP_BYTES] == 0) {
        return;
    }
    float* planes = to.is_lane_pose ? channel_at(to.pose, target) : to.pose + to.offsets[target / BLWI_CHANNEL_BYTES];
    for (size_t first = 0; first < BLWI_GROUP_JOINTS; first += WIDE) {
        wf value[4];
        interpolate(form, &whole, first, at, value);
        WIDE_UNROLL
        for (size_t c = 0; c < blwi_form_components(form); c++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): interpolate gives every component. */
            wf_store(planes + (to.is_lane_pose ? first * JOINT_FLOATS + c * WIDE : first + c * BLWI_GROUP_JOINTS),
                     value[c]);
        }
    }
}

/* Gives the pack after them. */
WIDE_INLINE const blwi_channel_pack* sample_packs(blwi_pack_form form, const blwi_channel_pack* pack, size_t count,
                                                  const key_position* at, destination to) {
    for (const blwi_channel_pack* end = pack + count; pack < end; pack++) {
        if (!WIDE_RARELY(pack->spread != BLWI_PACK_IS_GROUP)) {
            sample_group(form, pack, at, to);
            continue;
        }
        for (size_t first = 0; has_lanes_from(pack, first); first += WIDE) {
            wf value[4];
            interpolate(form, pack, first, at, value);
            if (to.is_lane_pose) {
                store_in_squares(pack, first, value, blwi_form_components(form), to.pose);
            } else {
                store_in_pose(pack, first, value, blwi_form_components(form), to.offsets, to.pose);
            }
        }
    }
    return pack;
}

WIDE_INLINE void sample_clip(const blwi_pose_clip* clip, uint32_t time, destination to) {
    for (size_t i = 0; i < clip->run_count; i++) {
        const blwi_run* run = blwi_clip_runs(clip) + i;
        const blwi_channel_pack* pack = blwi_clip_at(clip, run->packs);
        key_position at = unlocated(clip);
        locate(clip, run, time, &at);
#define SAMPLE_PACKS(form) pack = sample_packs(form, pack, run->pack_counts[form], &at, to)
        FOR_EACH_FORM(SAMPLE_PACKS);
#undef SAMPLE_PACKS
    }
}

static void sample_poses(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times,
                         float* const* poses, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const blwi_pose_clip* clip = tables->clips[clips[i]];
        start_pose(tables, clip, poses[i]);
        sample_clip(clip, times[i], (destination){.pose = poses[i], .offsets = tables->pose_offsets});
    }
}

WIDE_INLINE size_t components_at(size_t target) {
    return blwi_part_components(target / BLWI_CHANNEL_BYTES % BLWI_JOINT_PARTS);
}

WIDE_INLINE void fill_rows(const blwi_pose_tables* tables, blwi_sampling_plan plan, float* rows) {
    for (size_t i = 0; i < plan.used_count; i++) {
        const float* rest = tables->rest_pose + tables->pose_offsets[plan.used[i] / BLWI_CHANNEL_BYTES];
        float* planes = channel_at(rows, plan.used[i]);
        const size_t components = components_at(plan.used[i]);
        for (size_t first = 0; first < BLWI_GROUP_JOINTS; first += WIDE) {
            for (size_t c = 0; c < components; c++) {
                wf_store(planes + first * JOINT_FLOATS + c * WIDE, wf_load(rest + c * BLWI_GROUP_JOINTS + first));
            }
        }
    }
}

/* The spare lanes repeat the last character. */
WIDE_INLINE void transpose_squares(blwi_sampling_plan plan, size_t count, float* lane_pose) {
    for (size_t i = 0; WIDE > 1 && i < plan.used_count; i++) {
        const size_t components = components_at(plan.used[i]);
        for (size_t first = 0; first < BLWI_GROUP_JOINTS; first += WIDE) {
            for (size_t c = 0; c < components; c++) {
                float* rows = channel_at(lane_pose, plan.used[i]) + first * JOINT_FLOATS + c * WIDE;
                wf square[WIDE];
                WIDE_UNROLL
                for (size_t lane = 0; lane < WIDE; lane++) {
                    square[lane] = wf_load(rows + (lane < count ? lane : count - 1) * JOINT_FLOATS);
                }
                wf_transpose(square);
                WIDE_UNROLL
                for (size_t joint = 0; joint < WIDE; joint++) {
                    wf_store(rows + joint * JOINT_FLOATS, square[joint]);
                }
            }
        }
    }
}

static void sample_lanes(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times, size_t count,
                         const blwi_sampling_plan* plan, float* lane_pose) {
    for (size_t lane = 0; lane < count; lane++) {
        const blwi_pose_clip* clip = tables->clips[clips[lane]];
        float* rows = lane_pose + lane * JOINT_FLOATS;
        if (clip->channel_count < tables->used_group_parts * BLWI_GROUP_JOINTS) {
            fill_rows(tables, *plan, rows);
        }
        sample_clip(clip, times[lane], (destination){.is_lane_pose = true, .pose = rows, .bits = plan->joints.bits});
    }
    if (count < WIDE) {
        transpose_squares(*plan, count, lane_pose);
    } else {
        transpose_squares(*plan, WIDE, lane_pose);
    }
    fill_resting(tables->rest_values, *plan, lane_pose);
}

const blwi_pose_groups_kernels WIDE_NAME(blwi_pose_groups) = {.sample_poses = sample_poses,
                                                              .sample_lanes = sample_lanes};
