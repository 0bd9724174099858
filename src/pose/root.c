#include "pose/root.h"

#include "core/assert.h"
#include "core/dvector.h"
#include "core/error.h"
#include "pose/rest_space.h"

#include <string.h>

static blw_result find_space(const blw_skeleton* skeleton, blw_joint root, blwi_root_space* space, blw_error* error) {
    const blwi_rest_space parent = blwi_rest_space_of(skeleton, skeleton->parents[root], BLW_NONE);
    const blwi_dvec3* axes = parent.axes;
    const double volume = blwi_rest_space_volume(&parent);
    BLWI_REQUIRE(fabs(volume) >= 1e-90 && fabs(volume) <= 1e90, error,
                 "root is joint %u, whose ancestors' rest scale is zero or beyond +-1e30", root);
    space->handedness = volume < 0.0 ? -1.0 : 1.0;
    for (size_t row = 0; row < 3; row++) {
        const blwi_dvec3 across = blwi_dvec3_cross(axes[(row + 1) % 3], axes[(row + 2) % 3]);
        space->origin[row] = parent.origin.at[row];
        for (size_t column = 0; column < 3; column++) {
            space->to_model[column][row] = axes[column].at[row];
            space->from_model[column][row] = across.at[column] / volume;
        }
    }
    return BLW_OK;
}

/* Only its part across the axis counts. */
static blw_result find_side(blw_vec3 given, blwi_root_space* space, blw_error* error) {
    blwi_dvec3 side = blwi_dvec3_of(given);
    const double squared = blwi_dvec3_dot(side, side);
    BLWI_REQUIRE(squared <= 1e60, error, "root_side is NaN or beyond +-1e30");
    space->has_side = squared > 1e-60;
    if (!space->has_side) {
        return BLW_OK;
    }
    const uint32_t axes = space->rotation_axes;
    BLWI_REQUIRE(axes == 1 || axes == 2 || axes == 4, error,
                 "root_side is given, so root_axes must have exactly one BLW_ROOT_TURN_*");
    blwi_dvec3 up = {{0, 0, 0}};
    up.at[axes / 2] = 1.0;
    side.at[axes / 2] = 0.0;
    const double across = blwi_dvec3_dot(side, side);
    BLWI_REQUIRE(across > 1e-6 * squared, error, "root_side lies along the axis that the root turns about");
    side = blwi_dvec3_scale(side, 1.0 / sqrt(across));
    const blwi_dvec3 turned = blwi_dvec3_cross(up, side);
    memcpy(space->side, side.at, sizeof side.at);
    memcpy(space->turned_side, turned.at, sizeof turned.at);
    return BLW_OK;
}

blw_result blwi_root_prepare(const blw_crowd* crowd, blwi_root* root, blw_error* error) {
    const blw_skeleton* skeleton = crowd->skeleton;
    BLWI_ASSERT(crowd->root_axes != 0 && crowd->root < skeleton->joint_count);
    const blwi_tier tier = blwi_context_tier(&skeleton->context);
    root->sampling = blwi_pose_joint_kernels_for(tier);
    root->kernels = blwi_pose_root_kernels_for(tier);
    root->lanes = blwi_pose_matrix_kernels_for(tier)->lanes;
    root->joint = crowd->root;
    root->space.move_axes = crowd->root_axes % BLW_ROOT_TURN_X;
    root->space.rotation_axes = crowd->root_axes / BLW_ROOT_TURN_X;
    memset(root->is_cached, 0, sizeof root->is_cached);
    BLWI_TRY(find_side(crowd->root_side, &root->space, error));
    return find_space(skeleton, crowd->root, &root->space, error);
}

void blwi_root_remove_from_pose(blwi_root* root, const blwi_pose_tables* tables, uint32_t clip, float* pose) {
    const blwi_joint_keys* found = blwi_root_keys(root, tables, clip);
    if (!blwi_joint_moves(found)) {
        return;
    }
    blwi_joint_keys keys[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < root->lanes; lane++) {
        keys[lane] = *found;
    }

    /* The joint goes through the first lane of a lane pose's planes. */
    float planes[BLWI_JOINT_PLANES * BLWI_CROWD_LANES] = {0};
    for (size_t part = 0; part <= BLWI_ROTATION; part++) {
        for (size_t c = 0; c < blwi_part_components(part); c++) {
            planes[(part * BLWI_CHANNEL_PLANES + c) * root->lanes] =
                pose[blwi_pose_offset(root->joint, part) + c * BLWI_GROUP_JOINTS];
        }
    }
    root->kernels->remove_motion(&root->space, keys, planes);
    for (size_t part = 0; part <= BLWI_ROTATION; part++) {
        for (size_t c = 0; c < blwi_part_components(part); c++) {
            pose[blwi_pose_offset(root->joint, part) + c * BLWI_GROUP_JOINTS] =
                planes[(part * BLWI_CHANNEL_PLANES + c) * root->lanes];
        }
    }
}
