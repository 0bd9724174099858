#include "pose/root.h"

#include "core/assert.h"
#include "core/error.h"
#include "pose/skeleton.h"

enum {
    MOVE_AXES = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Y | BLW_ROOT_MOVE_Z,
    TURN_AXES = BLW_ROOT_TURN_X | BLW_ROOT_TURN_Y | BLW_ROOT_TURN_Z
};

static blwi_dvec3 apply(const blwi_basis* basis, blwi_dvec3 v) {
    const blwi_dvec3 x = blwi_dvec3_scale(basis->axes[0], v.at[0]);
    return blwi_dvec3_add(blwi_dvec3_add(x, basis->axes[1], v.at[1]), basis->axes[2], v.at[2]);
}

static blwi_dvec3 transform_direction(blw_transform by, blwi_dvec3 v) {
    return blwi_dquat_apply(blwi_dquat_of(by.rotation), blwi_dvec3_multiply(v, blwi_dvec3_of(by.scale)));
}

blw_result blwi_root_prepare(const blw_crowd* crowd, blwi_root* root, blw_error* error) {
    const blw_skeleton* skeleton = crowd->skeleton;
    BLWI_ASSERT(crowd->root_axes != 0 && crowd->root < skeleton->joint_count);
    *root = (blwi_root){.kernels = blwi_pose_sample_kernels_for(blwi_context_tier(&skeleton->context)),
                        .joint = crowd->root,
                        .axes = crowd->root_axes,
                        .to_model = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}}};
    blwi_dvec3* axes = root->to_model.axes;
    for (blw_joint above = skeleton->parents[crowd->root]; above != BLW_NONE; above = skeleton->parents[above]) {
        const blw_transform rest = blw_pose_get(skeleton->rest, above);
        for (size_t i = 0; i < 3; i++) {
            axes[i] = transform_direction(rest, axes[i]);
        }
        root->origin = blwi_dvec3_add(transform_direction(rest, root->origin), blwi_dvec3_of(rest.translation), 1.0);
    }
    const double volume = blwi_dvec3_dot(axes[0], blwi_dvec3_cross(axes[1], axes[2]));
    BLWI_REQUIRE(fabs(volume) >= 1e-90 && fabs(volume) <= 1e90, error,
                 "root is joint %u, whose ancestors' rest scale is zero or beyond +-1e30", crowd->root);
    root->handedness = volume < 0.0 ? -1.0 : 1.0;
    for (size_t row = 0; row < 3; row++) {
        const blwi_dvec3 across = blwi_dvec3_cross(axes[(row + 1) % 3], axes[(row + 2) % 3]);
        for (size_t column = 0; column < 3; column++) {
            root->from_model.axes[column].at[row] = across.at[column] / volume;
        }
    }
    return BLW_OK;
}

blw_transform blwi_root_sample(const blwi_root* root, const blwi_pose_tables* tables, uint32_t clip, uint32_t time) {
    blw_joint_group joints;
    root->kernels->sample_group(tables, clip, time, root->joint / BLW_GROUP_JOINTS, (float*)&joints);
    return blw_pose_get(&joints, root->joint % BLW_GROUP_JOINTS);
}

/* The same angle, about the axis as the other space sees it. */
static blwi_dquat change_basis(const blwi_root* root, const blwi_basis* basis, blwi_dquat rotation) {
    const blwi_dvec3 axis = apply(basis, rotation.axis);
    const double squared = blwi_dvec3_dot(axis, axis);
    const double resize = squared > 1e-200 ? sqrt(blwi_dvec3_dot(rotation.axis, rotation.axis) / squared) : 0.0;
    return (blwi_dquat){blwi_dvec3_scale(axis, resize * root->handedness), rotation.w};
}

static blwi_dquat twist_about(blwi_dquat rotation, size_t axis) {
    BLWI_ASSERT(axis < 3);
    blwi_dquat twist = {.w = rotation.w};
    twist.axis.at[axis] = rotation.axis.at[axis];
    return blwi_dquat_normalise(twist);
}

/* How the joint has rotated about the chosen axes, in model space. */
static blwi_dquat rotation_since(const blwi_root* root, blw_transform start, blw_transform present) {
    const uint32_t chosen = root->axes & TURN_AXES;
    if (chosen == 0) {
        return BLWI_DQUAT_IDENTITY;
    }
    const blwi_dquat back = blwi_dquat_invert(blwi_dquat_of(start.rotation));
    const blwi_dquat whole =
        change_basis(root, &root->to_model, blwi_dquat_multiply(blwi_dquat_of(present.rotation), back));
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t alone = (uint32_t)BLW_ROOT_TURN_X << axis;
        if (chosen == alone) {
            return twist_about(whole, axis);
        }
        if (chosen == (TURN_AXES ^ alone)) {
            return blwi_dquat_normalise(blwi_dquat_multiply(whole, blwi_dquat_invert(twist_about(whole, axis))));
        }
    }
    return blwi_dquat_normalise(whole);
}

/* How the joint has moved along the chosen axes, in model space. */
static blwi_dvec3 move_since(const blwi_root* root, blw_transform start, blw_transform present) {
    const blwi_dvec3 local = blwi_dvec3_add(blwi_dvec3_of(present.translation), blwi_dvec3_of(start.translation), -1.0);
    blwi_dvec3 move = apply(&root->to_model, local);
    for (size_t axis = 0; axis < 3; axis++) {
        move.at[axis] = (root->axes & (uint32_t)BLW_ROOT_MOVE_X << axis) != 0 ? move.at[axis] : 0.0;
    }
    return move;
}

blw_transform blwi_root_in_place(const blwi_root* root, blw_transform start, blw_transform present) {
    blw_transform kept = present;
    if ((root->axes & MOVE_AXES) != 0) {
        const blwi_dvec3 move = apply(&root->from_model, move_since(root, start, present));
        kept.translation = blwi_dvec3_narrow(blwi_dvec3_add(blwi_dvec3_of(present.translation), move, -1.0));
    }
    if ((root->axes & TURN_AXES) != 0) {
        const blwi_dquat rotation = change_basis(root, &root->from_model, rotation_since(root, start, present));
        kept.rotation =
            blwi_dquat_narrow(blwi_dquat_multiply(blwi_dquat_invert(rotation), blwi_dquat_of(present.rotation)));
    }
    return kept;
}

blwi_rigid blwi_root_motion(const blwi_root* root, blw_transform start, blw_transform present) {
    const blwi_dquat rotation = rotation_since(root, start, present);
    const blwi_dvec3 at = blwi_dvec3_add(apply(&root->to_model, blwi_dvec3_of(present.translation)), root->origin, 1.0);
    const blwi_dvec3 in_place = blwi_dvec3_add(at, move_since(root, start, present), -1.0);
    return (blwi_rigid){blwi_dvec3_add(at, blwi_dquat_apply(rotation, in_place), -1.0), rotation};
}
