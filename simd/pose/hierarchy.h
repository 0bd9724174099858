/* Going between the spaces of a lane pose's joints.
 *
 * A joint's space is the one that its children are in. Its frame is that space before the joint's own scale, so a
 * rotation in the frame is one more factor on the right of the joint's rotation. MODEL_SPACE stands for the parent of a
 * root. */
#ifndef BLWI_SIMD_POSE_HIERARCHY_H
#define BLWI_SIMD_POSE_HIERARCHY_H

#include "simd/pose/characters.h"
#include "simd/pose/quat.h"

#include <math.h>

#define MODEL_SPACE UINT32_MAX

typedef struct hierarchy {
    const uint32_t* parents;
    float* pose;
} hierarchy;

WIDE_INLINE float* planes_of(hierarchy tree, uint32_t joint, size_t part) {
    return tree.pose + (size_t)joint * JOINT_FLOATS + plane_of(part, 0);
}

WIDE_INLINE wf3 translation_of(hierarchy tree, uint32_t joint) {
    return wf3_load(planes_of(tree, joint, BLWI_TRANSLATION), WIDE);
}

WIDE_INLINE wf_quat rotation_of(hierarchy tree, uint32_t joint) {
    const float* planes = planes_of(tree, joint, BLWI_ROTATION);
    return wf_quat_of(wf3_load(planes, WIDE), wf_load(planes + (size_t)3 * WIDE));
}

WIDE_INLINE wf3 scale_of(hierarchy tree, uint32_t joint) {
    return wf3_load(planes_of(tree, joint, BLWI_SCALE), WIDE);
}

/* A space with no size has no way back into it. That gives NaN, for which a solver leaves the pose alone. */
WIDE_INLINE wf reciprocal_of_size(wf size) {
    return wf_div(wf_set(1.0f), wf_select(wf_greater(wf_abs(size), wf_set(0x1p-100f)), size, wf_set(NAN)));
}

WIDE_INLINE wf3 inverse_of_scale(wf3 scale) {
    return (wf3){reciprocal_of_size(scale.x), reciprocal_of_size(scale.y), reciprocal_of_size(scale.z)};
}

/* A point, and a vector, which no translation moves. */
typedef struct ray {
    wf3 point;
    wf3 vector;
} ray;

/* From the space of `joint` to that of `top`, which is an ancestor or the joint itself. */
static inline void ray_ascend(hierarchy tree, uint32_t joint, uint32_t top, ray* line) {
    for (; joint != top; joint = tree.parents[joint]) {
        const wf_quat rotation = rotation_of(tree, joint);
        const wf3 scale = scale_of(tree, joint);
        line->point = wf3_add(wf_quat_apply(rotation, wf3_multiply(line->point, scale)), translation_of(tree, joint));
        line->vector = wf_quat_apply(rotation, wf3_multiply(line->vector, scale));
    }
}

/* The way back: from the space of an ancestor into that of `joint`. */
typedef struct descent {
    uint32_t joint;
    bool is_needed; /* Whether the two differ. If not, the rest is unset. */
    wf3 origin;
    wf3 rows[3];
    wf inverse_volume;
} descent;

/* Joints name only their parents, so it finds the space's axes going up, and inverts them. */
static inline void descent_find(hierarchy tree, uint32_t top, uint32_t joint, descent* way) {
    way->joint = joint;
    way->is_needed = joint != top;
    if (!way->is_needed) {
        return;
    }
    const wf3 zero = wf3_set(0.0f, 0.0f, 0.0f);
    wf3 axes[3] = {wf3_set(1.0f, 0.0f, 0.0f), wf3_set(0.0f, 1.0f, 0.0f), wf3_set(0.0f, 0.0f, 1.0f)};
    wf3 origin = zero;
    for (; joint != top; joint = tree.parents[joint]) {
        const wf_quat rotation = rotation_of(tree, joint);
        const wf3 scale = scale_of(tree, joint);
        origin = wf3_add(wf_quat_apply(rotation, wf3_multiply(origin, scale)), translation_of(tree, joint));
        for (size_t i = 0; i < 3; i++) {
            axes[i] = wf_quat_apply(rotation, wf3_multiply(axes[i], scale));
        }
    }
    way->origin = origin;
    for (size_t i = 0; i < 3; i++) {
        way->rows[i] = wf3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    }
    way->inverse_volume = reciprocal_of_size(wf3_dot(axes[0], way->rows[0]));
}

static inline void ray_descend(const descent* way, ray* line) {
    if (!way->is_needed) {
        return;
    }
    const wf3* rows = way->rows;
    const wf3 point = wf3_scale(wf3_sub(line->point, way->origin), way->inverse_volume);
    const wf3 vector = wf3_scale(line->vector, way->inverse_volume);
    line->point = (wf3){wf3_dot(rows[0], point), wf3_dot(rows[1], point), wf3_dot(rows[2], point)};
    line->vector = (wf3){wf3_dot(rows[0], vector), wf3_dot(rows[1], vector), wf3_dot(rows[2], vector)};
}

WIDE_INLINE ray ray_scale(ray line, wf3 by) {
    return (ray){wf3_multiply(line.point, by), wf3_multiply(line.vector, by)};
}

WIDE_INLINE ray ray_rotate(wf_quat by, ray line) {
    return (ray){wf_quat_apply(by, line.point), wf_quat_apply(by, line.vector)};
}

/* Into the frame of a joint, by the way into its parent's space. */
static inline void ray_descend_to_frame(hierarchy tree, const descent* way, uint32_t joint, ray* line) {
    ray_descend(way, line);
    line->point = wf3_sub(line->point, translation_of(tree, joint));
    *line = ray_rotate(wf_quat_invert(rotation_of(tree, joint)), *line);
}

/* From the space of `joint` to the frame of `top`, which is an ancestor or the joint itself. */
WIDE_INLINE ray ray_ascend_to_frame(hierarchy tree, uint32_t joint, uint32_t top, ray line) {
    ray_ascend(tree, joint, top, &line);
    return ray_scale(line, scale_of(tree, top));
}

/* A space's axes in model space are this rotation of the model's own, some of which are mirrored first. */
typedef struct orientation {
    wf_quat rotation;
    wf3 mirrors; /* Only the signs count. */
} orientation;

static inline orientation orientation_of(hierarchy tree, uint32_t joint) {
    orientation found = {wf_quat_identity(), wf3_set(1.0f, 1.0f, 1.0f)};
    for (; joint != MODEL_SPACE; joint = tree.parents[joint]) {
        const wf3 scale = scale_of(tree, joint);
        found.rotation = wf_quat_multiply(rotation_of(tree, joint), wf_quat_mirror(found.rotation, scale));
        found.mirrors = (wf3){wf_flip_sign(found.mirrors.x, wf_sign_bit(scale.x)),
                              wf_flip_sign(found.mirrors.y, wf_sign_bit(scale.y)),
                              wf_flip_sign(found.mirrors.z, wf_sign_bit(scale.z))};
    }
    return found;
}

#endif
