/* The calls that write a crowd's poses and matrices. */
#include "core/error.h"
#include "pose/clips.h"
#include "pose/ik.h"
#include "pose/layers.h"
#include "pose/mixer.h"
#include "pose/skeleton.h"

#include <string.h>

/* A caller's array of matrices for each character. */
typedef struct matrix_array {
    const float* data;
    blw_matrix_layout layout;
    size_t stride;
    size_t matrix_stride;
    size_t matrix_count;
} matrix_array;

static blwi_matrix_format format_of(matrix_array array) {
    const size_t bytes = blwi_stride_bytes(array.matrix_stride, blwi_matrix_bytes(array.layout));
    return (blwi_matrix_format){bytes / sizeof(float), array.layout == BLW_MATRIX_4X4};
}

/* In floats. */
static size_t character_step(matrix_array array) {
    const size_t packed = array.matrix_count * format_of(array).step * sizeof(float);
    return blwi_stride_bytes(array.stride, packed) / sizeof(float);
}

/* The bytes from a character's first matrix to the end of its last. */
static size_t character_extent(matrix_array array) {
    return ((array.matrix_count - 1) * format_of(array).step + blwi_matrix_floats(array.layout)) * sizeof(float);
}

static blw_result check_array(matrix_array array, bool is_output, blwi_reach reach, blw_error* error) {
    BLWI_TRY(blwi_matrix_layout_check(array.layout, error));
    const size_t size = blwi_matrix_bytes(array.layout);
    const size_t step = array.matrix_stride != 0 ? array.matrix_stride : size;
    BLWI_REQUIRE(step >= size && step % sizeof(float) == 0 && step <= (size_t)PTRDIFF_MAX / array.matrix_count, error,
                 "matrix_stride is %zu, and must be a multiple of 4 that holds a matrix of %zu bytes", step, size);
    const size_t stride = array.stride != 0 ? array.stride : step * array.matrix_count;
    const blwi_strided strided = {"data", array.data, stride, character_extent(array), _Alignof(float), is_output};
    return blwi_strided_check(strided, reach.first, reach.count, error);
}

static matrix_array array_of(const blw_matrix_output* output, uint32_t skeleton_joints) {
    const size_t listed = output->joints != NULL ? output->joint_count : skeleton_joints;
    return (matrix_array){output->data, output->layout, output->stride, output->matrix_stride,
                          output->skin != NULL ? output->skin->joint_count : listed};
}

static blwi_palette palette_of(const blw_matrix_output* output, matrix_array array) {
    const blw_skin* skin = output->skin;
    return (blwi_palette){skin != NULL ? skin->joints : output->joints, skin != NULL ? skin->inverse_binds : NULL,
                          array.matrix_count, format_of(array)};
}

static blw_result check_output(const blw_matrix_output* output, uint32_t skeleton_joints, blwi_reach reach,
                               blw_error* error) {
    if (output->joints != NULL || output->joint_count > 0) {
        BLWI_REQUIRE(output->skin == NULL, error, "give a skin or joints, not both");
        BLWI_REQUIRE(output->joint_count > 0, error, "joints is given, but joint_count is 0");
        BLWI_TRY(blwi_joints_check(output->joints, output->joint_count, skeleton_joints, error));
    }
    const matrix_array array = array_of(output, skeleton_joints);
    BLWI_TRY(check_array(array, true, reach, error));
    if (output->size == 0 || reach.count == 0) {
        return BLW_OK;
    }
    const size_t needed =
        (reach.first + reach.count - 1) * character_step(array) * sizeof(float) + character_extent(array);
    if (output->size < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "size is %zu, which is too small: the range needs %zu bytes of data",
                         output->size, needed);
    }
    return BLW_OK;
}

static blw_result check_crowd_output(const blw_crowd* crowd, const blw_matrix_output* output, blw_error* error) {
    const blw_skeleton* skeleton = crowd->skeleton;
    const blw_skin* skin = output->skin;
    BLWI_REQUIRE(skin == NULL || (blwi_skeleton_is(skeleton, skin->skeleton_identity) &&
                                  skin->skeleton_joint_count == skeleton->joint_count),
                 error, "skin was made for another skeleton");
    return check_output(output, skeleton->joint_count, blwi_crowd_reach(crowd), error);
}

static const blw_transform* placement_of(const blw_crowd* crowd, size_t character) {
    return blwi_strided_at(crowd->placements, crowd->placements_stride, sizeof(blw_transform), character);
}

static blw_result check_placements(const blw_crowd* crowd, blw_error* error) {
    const blwi_strided array = {"placements",          crowd->placements,       crowd->placements_stride,
                                sizeof(blw_transform), _Alignof(blw_transform), false};
    BLWI_TRY(blwi_crowd_check_array(crowd, array, error));
    for (size_t done = 0; done < crowd->count; done++) {
        const size_t i = blwi_crowd_character(crowd, crowd->first + done);
        BLWI_REQUIRE(blwi_transform_is_in_range(placement_of(crowd, i)), error,
                     "placements[%zu] is NaN or beyond +-1e30", i);
    }
    return BLW_OK;
}

static blw_result check_outputs(const blw_crowd* crowd, const blw_matrix_output* outputs, size_t count,
                                blw_error* error) {
    BLWI_REQUIRE(outputs != NULL || count == 0, error, "outputs is NULL");
    for (size_t i = 0; i < count; i++) {
        BLWI_TRY_IN(check_crowd_output(crowd, &outputs[i], error), error, "outputs[%zu]", i);
    }
    return crowd->placements != NULL ? check_placements(crowd, error) : BLW_OK;
}

/* The outputs' joints, those that their IK reads, and the ancestors of both. It drops the other steps from `ik`. */
static blwi_joint_set needed_joints(const blw_skeleton* skeleton, const blw_matrix_output* outputs, size_t output_count,
                                    blwi_ik_plan* ik, blwi_joint_list list) {
    memset(list.bits, 0, (size_t)skeleton->group_count + 1);
    blwi_joint_set set = {list.joints, 0, list.bits, skeleton->group_count};
    for (size_t i = 0; i < output_count; i++) {
        const blwi_palette palette = palette_of(&outputs[i], array_of(&outputs[i], skeleton->joint_count));
        if (palette.joints == NULL) {
            return (blwi_joint_set){skeleton->order, skeleton->joint_count, NULL, skeleton->group_count};
        }
        for (size_t k = 0; k < palette.count; k++) {
            blwi_joint_bits_add_ancestry(list.bits, skeleton->parents, palette.joints[k]);
        }
    }
    blwi_ik_choose_steps(ik, list.bits);
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        if (blwi_joint_set_has(&set, skeleton->order[i])) {
            list.joints[set.count++] = skeleton->order[i];
        }
    }
    return set;
}

/* `step` is in floats. */
static void point_at_characters(blwi_lane_group group, float* data, size_t step, float* targets[BLWI_CROWD_LANES]) {
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        targets[lane] = data + blwi_lane_character(group, lane) * step;
    }
}

/* The CPU fetches a range's matrices ahead by itself, but cannot foresee a list's. The first output is mostly the
 * largest. */
static void compose(const blwi_mixer* mixer, const blwi_pose_matrix_kernels* kernels, blwi_lane_group group,
                    const blw_matrix_output* first_output) {
    const blw_crowd* crowd = mixer->crowd;
    blwi_upcoming upcoming;
    upcoming.floats = 0;
    if (crowd->indices != NULL) {
        const matrix_array array = array_of(first_output, crowd->skeleton->joint_count);
        point_at_characters(group, first_output->data, character_step(array), upcoming.lanes);
        upcoming.floats = character_extent(array) / sizeof(float);
    }
    const float* placements[BLWI_CROWD_LANES];
    for (size_t lane = 0; crowd->placements != NULL && lane < BLWI_CROWD_LANES; lane++) {
        placements[lane] = (const float*)placement_of(crowd, blwi_lane_character(group, lane));
    }
    kernels->compose(&mixer->joints, crowd->skeleton->parents, crowd->placements != NULL ? placements : NULL, &upcoming,
                     mixer->scratch.pose);
}

static void write_output(const blwi_mixer* mixer, const blwi_pose_matrix_kernels* kernels, blwi_lane_group group,
                         const blw_matrix_output* output) {
    const matrix_array array = array_of(output, mixer->crowd->skeleton->joint_count);
    const blwi_palette palette = palette_of(output, array);
    float* targets[BLWI_CROWD_LANES];
    point_at_characters(group, output->data, character_step(array), targets);
    if (group.count > 2 || group.count == kernels->lanes || palette.binds == NULL || palette.format.is_4x4) {
        kernels->write(mixer->scratch.pose, &palette, targets);
        return;
    }
    for (size_t lane = 0; lane < group.count; lane++) {
        kernels->write_lane(mixer->scratch.pose, lane, &palette, targets[lane]);
    }
}

/* A lone character is mixed sooner with a joint in each lane, unless few of its joints are needed. */
static void mix_into_lanes(blwi_mixer* mixer, blwi_lane_group group) {
    if (group.count > 1 || mixer->lanes == 1 || mixer->joints.count < 2 * mixer->joints.group_count) {
        blwi_mixer_mix(mixer, group);
        return;
    }
    float* pose = blwi_mixer_single_pose(mixer);
    blwi_mixer_mix_single(mixer, group.first, pose);
    float* poses[BLWI_CROWD_LANES];
    point_at_characters(group, pose, 0, poses);
    mixer->blending->gather((const float* const*)poses, &mixer->joints, mixer->scratch.pose);
}

/* Leaves the characters' final pose in the mixer's scratch. */
static void evaluate(blwi_mixer* mixer, blwi_lane_group group) {
    mix_into_lanes(mixer, group);
    if (mixer->scratch.ik->to_solve != 0) {
        blwi_ik_solve(mixer->scratch.ik, mixer->tier, group, mixer->scratch.pose);
    }
}

blw_result blw_crowd_animate(const blw_crowd* crowd, const blw_matrix_output* outputs, size_t output_count,
                             blw_error* error) {
    blwi_mixer mixer;
    BLWI_TRY(blwi_mixer_begin(crowd, &mixer, error));
    BLWI_TRY(check_outputs(crowd, outputs, output_count, error));
    BLWI_TRY(blwi_ik_prepare(crowd, mixer.scratch.ik, error));
    const blw_skeleton* skeleton = crowd->skeleton;
    const blwi_pose_matrix_kernels* kernels = blwi_pose_matrix_kernels_for(blwi_context_tier(&skeleton->context));
    blwi_mixer_choose_joints(&mixer,
                             needed_joints(skeleton, outputs, output_count, mixer.scratch.ik, mixer.scratch.lists));
    for (size_t done = 0; output_count > 0 && done < crowd->count; done += mixer.lanes) {
        const blwi_lane_group group = blwi_crowd_group(crowd, done, mixer.lanes);
        evaluate(&mixer, group);
        compose(&mixer, kernels, group, outputs);
        for (size_t i = 0; i < output_count; i++) {
            write_output(&mixer, kernels, group, &outputs[i]);
        }
    }
    return BLW_OK;
}

static bool has_sparse_clips(const blw_crowd* crowd) {
    bool has = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        has |= crowd->layers[i].clips != NULL && !blwi_pose_clips_are_dense(crowd->layers[i].clips);
    }
    return has;
}

static bool is_read_by_a_layer(const blw_crowd* crowd, size_t character, const void* pose) {
    const size_t size = crowd->skeleton->group_count * sizeof(blw_joint_group);
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        if (layer->reference == pose || layer->neutral == pose ||
            (layer->poses != NULL && blwi_strided_at(layer->poses, layer->poses_stride, size, character) == pose)) {
            return true;
        }
    }
    return false;
}

blw_result blw_crowd_blend(const blw_crowd* crowd, blw_joint_group* poses, size_t poses_stride, blw_error* error) {
    blwi_mixer mixer;
    BLWI_TRY(blwi_mixer_begin(crowd, &mixer, error));
    const blw_skeleton* skeleton = crowd->skeleton;
    const size_t groups = skeleton->group_count;
    const blwi_reach reach = blwi_crowd_reach(crowd);
    BLWI_TRY(blwi_poses_check(poses, poses_stride, skeleton->group_count, true, reach.first, reach.count, error));
    BLWI_TRY(blwi_ik_prepare(crowd, mixer.scratch.ik, error));
    const bool has_ik = crowd->ik_count > 0;
    BLWI_TRY(has_ik && crowd->placements != NULL ? check_placements(crowd, error) : BLW_OK);
    blwi_mixer_choose_joints(&mixer, (blwi_joint_set){skeleton->order, groups * BLWI_GROUP_JOINTS, NULL, groups});
    const size_t step = blwi_stride_bytes(poses_stride, blw_skeleton_pose_size(skeleton)) / sizeof(float);

    /* A character in each lane costs a transposition. Only full groups repay it, by sampling sparse clips or removing
     * root motion together. IK has no other way. */
    const bool suits_lanes = has_sparse_clips(crowd) || crowd->root_axes != 0;
    size_t done = 0;
    while (has_ik ? done < crowd->count : suits_lanes && crowd->count - done >= mixer.lanes) {
        const blwi_lane_group group = blwi_crowd_group(crowd, done, mixer.lanes);
        evaluate(&mixer, group);
        float* targets[BLWI_CROWD_LANES];
        point_at_characters(group, (float*)poses, step, targets);
        mixer.blending->scatter(mixer.scratch.pose, groups, targets);
        done += group.count;
    }
    for (; done < crowd->count; done++) {
        const size_t character = blwi_crowd_character(crowd, crowd->first + done);
        float* target = (float*)poses + character * step;
        float* pose = is_read_by_a_layer(crowd, character, target) ? blwi_mixer_single_pose(&mixer) : target;
        blwi_mixer_mix_single(&mixer, crowd->first + done, pose);
        if (pose != target) {
            memcpy(target, pose, groups * sizeof *poses);
        }
    }
    return BLW_OK;
}

blw_result blw_skin_apply(const blw_matrix_input* joints, const blw_matrix_output* output, size_t first, size_t count,
                          blw_error* error) {
    BLWI_REQUIRE(joints != NULL, error, "joints is NULL");
    BLWI_REQUIRE(output != NULL, error, "output is NULL");
    BLWI_REQUIRE(output->skin != NULL, error, "output: skin is NULL");
    const blw_skin* skin = output->skin;
    const matrix_array from = {joints->data, joints->layout, joints->stride, joints->matrix_stride,
                               skin->skeleton_joint_count};
    BLWI_TRY(blwi_indices_check("joints", joints->indices, first, count, joints->entity_count, error));
    const blwi_reach reach = blwi_reach_of(joints->indices, joints->entity_count, first, count);
    BLWI_TRY_IN(check_array(from, false, reach, error), error, "joints");
    BLWI_TRY_IN(check_output(output, skin->skeleton_joint_count, reach, error), error, "output");

    const matrix_array to = array_of(output, skin->skeleton_joint_count);
    const blwi_palette palette = palette_of(output, to);
    const blwi_pose_matrix_kernels* kernels = blwi_pose_matrix_kernels_for(blwi_context_tier(&skin->context));
    for (size_t done = 0; done < count; done += kernels->lanes) {
        const blwi_lane_group group = blwi_lane_group_at(joints->indices, first + done, count - done, kernels->lanes);
        const float* sources[BLWI_CROWD_LANES];
        for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
            sources[lane] = joints->data + blwi_lane_character(group, lane) * character_step(from);
        }
        float* targets[BLWI_CROWD_LANES];
        point_at_characters(group, output->data, character_step(to), targets);
        kernels->rewrite(sources, format_of(from), &palette, targets);
    }
    return BLW_OK;
}
