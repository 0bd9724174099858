/* Inverse kinematics, with a character in each lane. Each solver is in closed form, and works in the frame of the joint
 * that it rotates, where no ancestor's scale can bend an angle. */
#include "simd/pose/ik.h"

#include "simd/pose/hierarchy.h"

/* The characters in hand. */
typedef struct lanes {
    hierarchy tree;
    const size_t* characters;

    /* The placement, as the way from the world to model space. */
    wf3 position;
    wf_quat inverse_rotation;
    wf3 scale;
    wf3 inverse_scale;

    /* From model space to what the step in hand hangs from. No step moves that, so the next may use it again. */
    descent to_parent;
} lanes;

/* What a step is to reach, in model space. */
typedef struct goal {
    wf weight;
    wf3 target;
    wf_quat rotation; /* Of a two-bone limb's end, if the step has rotations or grounds. */
    wf lift;          /* With grounds: how far the target is above the animated foot. */
} goal;

static void read_floats(const lanes* all, blwi_character_array array, size_t count, wf* values) {
    const float* elements[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        elements[lane] = (const void*)((const char*)array.data + all->characters[lane] * array.step);
    }
    for (size_t i = 0; i < count; i++) {
        const void* floats[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            floats[lane] = elements[lane] + i;
        }
        values[i] = wf_from_bits(wi_load_lanes(floats));
    }
}

WIDE_INLINE wf3 vector_at(const wf* values) {
    return (wf3){values[0], values[1], values[2]};
}

WIDE_INLINE wf3 vector_for_all(const float* values) {
    return wf3_set(values[0], values[1], values[2]);
}

/* Zero if there is no array. */
WIDE_INLINE wf3 read_vector(const lanes* all, blwi_character_array array) {
    wf values[3] = {wf_zero(), wf_zero(), wf_zero()};
    if (array.data != NULL) {
        read_floats(all, array, 3, values);
    }
    return vector_at(values);
}

WIDE_INLINE wf read_weight(const lanes* all, const blwi_ik_step* step) {
    wf weight = wf_set(1.0f);
    if (step->weights.data != NULL) {
        read_floats(all, step->weights, 1, &weight);
    }
    return wf_keep(wf_greater(weight, wf_set(0x1p-20f)), wf_min(weight, wf_set(1.0f)));
}

static void read_placements(blwi_character_array placements, lanes* all) {
    const wf zero = wf_zero();
    const wf one = wf_set(1.0f);
    wf values[BLWI_GROUP_PLANES] = {zero, zero, zero, zero, zero, zero, one, one, one, one};
    if (placements.data != NULL) {
        read_floats(all, placements, BLWI_GROUP_PLANES, values);
    }
    all->position = vector_at(values + BLWI_TRANSLATION_PLANE);
    all->inverse_rotation =
        wf_quat_invert(wf_quat_of(vector_at(values + BLWI_ROTATION_PLANE), values[BLWI_ROTATION_PLANE + 3]));
    all->scale = vector_at(values + BLWI_SCALE_PLANE);
    all->inverse_scale = inverse_of_scale(all->scale);
}

WIDE_INLINE wf3 vector_to_model(const lanes* all, wf3 vector) {
    return wf3_multiply(wf_quat_apply(all->inverse_rotation, vector), all->inverse_scale);
}

WIDE_INLINE wf3 point_to_model(const lanes* all, wf3 point) {
    return vector_to_model(all, wf3_sub(point, all->position));
}

WIDE_INLINE wi is_weighed(wf weight) {
    return wf_greater(weight, wf_zero());
}

WIDE_INLINE wf weight_if_finite(wf weight, wf3 vector) {
    return wf_keep(wf_is_finite(wf3_dot(vector, vector)), weight);
}

static void goal_from_targets(const lanes* all, const blwi_ik_step* step, goal* found) {
    const wf3 target = read_vector(all, step->targets);
    found->target = step->kind == BLWI_IK_OFFSET ? vector_to_model(all, target) : point_to_model(all, target);
    if (step->rotations.data != NULL) {
        wf_quat given;
        read_floats(all, step->rotations, 4, given.at);
        found->rotation = wf_quat_mirror(wf_quat_multiply(all->inverse_rotation, wf_quat_normalise(given)), all->scale);
    }
}

static void goal_from_grounds(const lanes* all, const blwi_ik_step* step, goal* found) {
    const uint32_t foot = step->joints[2];
    const wf3 up = vector_for_all(step->up);
    wf ground[6];
    read_floats(all, step->grounds, 6, ground);
    const wf3 point = point_to_model(all, vector_at(ground));
    const wf3 normal = wf3_unit(wf3_multiply(wf_quat_apply(all->inverse_rotation, vector_at(ground + 3)), all->scale));
    ray animated = {translation_of(all->tree, foot), up};
    ray_ascend(all->tree, all->tree.parents[foot], MODEL_SPACE, &animated);

    /* Past 75 degrees, a slope would ask for a lift without bound. */
    const wf level = wf3_dot(normal, up);
    const wf missing_height = wf_sub(wf3_dot(animated.point, up), wf3_dot(wf3_sub(animated.point, point), normal));
    found->lift = wf_div(missing_height, wf_max(level, wf_set(0.25f)));
    found->target = wf3_add(animated.point, wf3_scale(up, found->lift));
    found->rotation = wf_quat_multiply(wf_quat_between(up, normal), orientation_of(all->tree, foot).rotation);
    found->weight = weight_if_finite(wf_keep(wf_greater(level, wf_set(0x1p-20f)), found->weight), found->target);
}

/* Adds a share of a rotation in the joint's frame. A rotation that is NaN or zero changes nothing. */
static void rotate_joint(hierarchy tree, uint32_t joint, const wf_quat* by, wf weight) {
    const wf_quat old = rotation_of(tree, joint);
    const wf_quat rotated = wf_quat_round_off(wf_quat_multiply(old, wf_quat_blend(wf_quat_identity(), *by, weight)));
    const wi changes = wi_and(is_weighed(weight), wf_greater(rotation_dot(rotated.at, rotated.at), wf_set(0.5f)));
    store_planes(planes_of(tree, joint, BLWI_ROTATION), wf_quat_select(changes, rotated, old).at);
}

static void move_joint(const lanes* all, uint32_t joint, const goal* wanted) {
    const hierarchy tree = all->tree;
    ray offset = {wanted->target, wanted->target};
    ray_descend(&all->to_parent, &offset);
    const wf3 old = translation_of(tree, joint);
    const wf3 moved = wf3_add(old, wf3_snap(wf3_scale(offset.vector, wanted->weight)));
    const wi changes = is_weighed(weight_if_finite(wanted->weight, moved));
    wf3_store(planes_of(tree, joint, BLWI_TRANSLATION), WIDE, wf3_select(changes, moved, old));
}

/* A foot with no ground stays where it is, which counts as a lift of 0. */
static wf3 lowest_lift(const blwi_ik_plan* plan, uint32_t legs, const goal* goals) {
    wf least = wf_set(INFINITY);
    wf3 lowest = wf3_set(0.0f, 0.0f, 0.0f);
    for (size_t i = 0; i < plan->step_count; i++) {
        if ((legs >> i & 1) != 0) {
            const wf lift = wf_keep(is_weighed(goals[i].weight), wf_mul(goals[i].lift, goals[i].weight));
            lowest = wf3_select(wf_less(lift, least), wf3_scale(vector_for_all(plan->steps[i].up), lift), lowest);
            least = wf_min(lift, least);
        }
    }
    return lowest;
}

/* Where a limb's end goes as its hinge rotates from the animated angle, in the frame of the first joint. */
typedef struct circle {
    wf3 centre;
    wf3 animated; /* From the centre. */
    wf3 ahead;    /* The same, a right angle on. */
} circle;

static circle circle_of_end(hierarchy tree, const blwi_ik_step* step, wf3 hinge) {
    const uint32_t first = step->joints[0];
    const uint32_t middle = step->joints[1];
    const uint32_t end = step->joints[2];
    const wf3 lower =
        ray_ascend_to_frame(tree, tree.parents[end], middle, (ray){translation_of(tree, end), hinge}).point;
    const wf3 along = wf3_scale(hinge, wf3_dot(hinge, lower));
    const wf_quat rotation = rotation_of(tree, middle);
    ray radius = ray_rotate(rotation, (ray){along, wf3_sub(lower, along)});
    radius.point = wf3_add(radius.point, translation_of(tree, middle));
    ray ahead = {radius.point, wf_quat_apply(rotation, wf3_cross(hinge, lower))};
    radius = ray_ascend_to_frame(tree, tree.parents[middle], first, radius);
    ahead = ray_ascend_to_frame(tree, tree.parents[middle], first, ahead);
    return (circle){radius.point, radius.vector, ahead.vector};
}

WIDE_INLINE wf root_of(wf square) {
    return wf_sqrt(wf_keep(wf_greater(square, wf_set(LEAST_SQUARE)), square));
}

/* Soft IK: past the zone's start, what is left of the zone decays. (1 + x / 4)^-4 stands for
 * e^-x, and has the same slope at 0. Lengths are squared. */
WIDE_INLINE wf soften(wf wanted, wf animated, wf longest, float share) {
    const wf full = root_of(longest);
    const wf start = wf_min(wf_max(wf_mul(full, wf_set(1.0f - share)), root_of(animated)), full);
    const wf zone = wf_sub(full, start);
    const wf past = wf_sub(root_of(wanted), start);
    const wi is_soft = wf_greater(past, wf_zero());
    const wf base = wf_div(zone, wf_select(is_soft, wf_mul_add(past, wf_set(0.25f), zone), wf_set(1.0f)));
    const wf square = wf_mul(base, base);
    const wf length = wf_sub(full, wf_mul(zone, wf_mul(square, square)));
    return wf_select(is_soft, wf_mul(length, length), wanted);
}

/* Half the hinge's angle that puts the end at this squared distance. By the law of cosines, that is
 * mean + swing * cos(bend), where the bend is measured from the straightest that the limb can be. */
static angle half_angle_of_hinge(const circle* path, wf wanted, float soft_share) {
    const wf x = wf_mul(wf3_dot(path->centre, path->animated), wf_set(2.0f));
    const wf y = wf_mul(wf3_dot(path->centre, path->ahead), wf_set(2.0f));
    const angle to_straight = angle_of(x, y);
    const wf mean = wf_add(wf3_dot(path->centre, path->centre), wf3_dot(path->animated, path->animated));
    const wf swing = wf_mul_add(x, to_straight.cosine, wf_mul(y, to_straight.sine));
    const wf longest = wf_add(mean, swing);
    const wf shortest = wf_sub(mean, swing);
    wanted = wf_min(soft_share > 0.0f ? soften(wanted, wf_add(mean, x), longest, soft_share) : wanted, longest);
    const angle half_bend = angle_of(root_of(wf_sub(wanted, shortest)), root_of(wf_sub(longest, wanted)));
    return angle_add(angle_halve(to_straight), half_bend);
}

static void orient_joint(hierarchy tree, uint32_t joint, const wf_quat* in_model, wf weight) {
    const orientation parent = orientation_of(tree, tree.parents[joint]);
    const wf_quat local = wf_quat_mirror(wf_quat_multiply(wf_quat_invert(parent.rotation), *in_model), parent.mirrors);
    const wf_quat change = wf_quat_multiply(wf_quat_invert(rotation_of(tree, joint)), local);
    rotate_joint(tree, joint, &change, weight);
}

static void solve_two_bone(const lanes* all, const blwi_ik_step* step, const goal* wanted) {
    const hierarchy tree = all->tree;
    ray target_and_pole = {wanted->target, read_vector(all, step->poles)};
    ray_descend_to_frame(tree, &all->to_parent, step->joints[0], &target_and_pole);
    const wf3 target = target_and_pole.point;

    /* The hinge stays with the upper bone, however the clip twists the lower one. */
    const wf3 hinge = wf_quat_apply(wf_quat_invert(rotation_of(tree, step->joints[1])), vector_for_all(step->axis));
    const circle path = circle_of_end(tree, step, hinge);
    const angle half = half_angle_of_hinge(&path, wf3_dot(target, target), step->soften);
    const wf_quat bend = wf_quat_about(hinge, half);
    const angle whole = angle_add(half, half);
    const wf3 end =
        wf3_add(path.centre, wf3_add(wf3_scale(path.animated, whole.cosine), wf3_scale(path.ahead, whole.sine)));

    const wf3 along = wf3_unit(end);
    wf_quat swing = wf_quat_between(along, wf3_unit(target));
    if (step->poles.data != NULL) {
        /* The hinge says which way the middle joint faces even when the limb is straight. */
        const wf3 facing = wf3_cross(along, wf3_cross(path.animated, path.ahead));
        swing = wf_quat_with_roll(swing, along, facing, target_and_pole.vector, -2.0f);
    }

    const wf weight = weight_if_finite(weight_if_finite(wanted->weight, target), end);
    rotate_joint(tree, step->joints[0], &swing, weight);
    rotate_joint(tree, step->joints[1], &bend, weight);
    if (step->rotations.data != NULL || step->grounds.data != NULL) {
        orient_joint(tree, step->joints[2], &wanted->rotation, weight);
    }
}

/* The direction of the point on a line of sight that is as far from the pivot as the target is. Rotating that onto the
 * target aims exactly. For a target that is nearer than all of the line, it is the nearest point's. */
WIDE_INLINE wf3 direction_to_aim(ray sight, wf3 target) {
    const wf behind = wf3_dot(sight.point, sight.vector);
    const wf square = wf_mul_add(behind, behind, wf_sub(wf3_dot(target, target), wf3_dot(sight.point, sight.point)));
    const wf distance = wf_max(wf_sub(root_of(square), behind), wf_zero());
    return wf3_unit(wf3_add(sight.point, wf3_scale(sight.vector, distance)));
}

/* A joint's part of a rotation. `size` becomes the whole rotation's. */
WIDE_INLINE wf_quat part_of_rotation(wf_quat whole, blwi_aim_joint joint, wf* size) {
    const wf one = wf_set(1.0f);
    const wf3 sized = wf3_scale(wf_quat_axis(whole), wf_div(one, wf_add(one, whole.at[3])));
    *size = root_of(wf3_dot(sized, sized));
    const wf share = wf_min(wf_div(wf_set(joint.max_size), wf_max(*size, wf_set(0x1p-30f))), wf_set(joint.share));
    const wf3 part = wf3_scale(sized, share);
    const wf square = wf3_dot(part, part);
    const wf inverse = wf_div(one, wf_add(one, square));
    return wf_quat_of(wf3_scale(part, wf_add(inverse, inverse)), wf_mul(wf_sub(one, square), inverse));
}

/* From the top down, each joint takes its share of the angle that is left, and the last one aims exactly. The weight
 * comes after that, or the later joints would make up for it. */
static void solve_aim(const lanes* all, const blwi_ik_step* step, const goal* wanted) {
    const hierarchy tree = all->tree;
    const uint32_t last = step->joints[step->joint_count - 1];
    const ray own_sight = {vector_for_all(step->origin), vector_for_all(step->axis)};
    ray target_and_pole = {wanted->target, read_vector(all, step->poles)};
    wf_quat rotations[BLWI_IK_MAX_JOINTS];
    wf weight = wanted->weight;
    for (size_t i = 0; i < step->joint_count; i++) {
        const uint32_t joint = step->joints[i];
        descent from_previous;
        if (i > 0) {
            descent_find(tree, step->joints[i - 1], tree.parents[joint], &from_previous);
        }
        ray_descend_to_frame(tree, i > 0 ? &from_previous : &all->to_parent, joint, &target_and_pole);
        ray sight = ray_ascend_to_frame(tree, last, joint, own_sight);
        sight.vector = wf3_unit(sight.vector);
        const wf3 target = target_and_pole.point;
        const wf3 from = joint == last ? direction_to_aim(sight, target) : sight.vector;
        const wf3 to = joint == last ? target : wf3_sub(target, sight.point);
        wf size;
        rotations[i] = part_of_rotation(wf_quat_between(from, wf3_unit(to)), step->aims[i], &size);
        weight = weight_if_finite(weight, to);
        if (i == 0 && step->fade_rate > 0.0f) {
            const wf fade = wf_mul(wf_sub(wf_set(1.0f), size), wf_set(step->fade_rate));
            weight = wf_mul(weight, wf_clamp(fade, wf_zero(), wf_set(1.0f)));
        }
        if (joint != last) {
            const ray rotated = ray_rotate(wf_quat_invert(rotations[i]), target_and_pole);
            target_and_pole = ray_scale(rotated, inverse_of_scale(scale_of(tree, joint)));
        } else if (step->poles.data != NULL) {
            const wf3 top = wf3_multiply(vector_for_all(step->up), scale_of(tree, joint));
            rotations[i] = wf_quat_with_roll(rotations[i], from, top, target_and_pole.vector,
                                             step->fade_rate > 0.0f ? 0.25f : -2.0f);
        }
    }
    for (size_t i = 0; i < step->joint_count; i++) {
        rotate_joint(tree, step->joints[i], &rotations[i], weight);
    }
}

static void solve_step(lanes* all, const blwi_ik_plan* plan, size_t index, goal* goals) {
    const blwi_ik_step* step = &plan->steps[index];
    goal* wanted = &goals[index];
    if (!wi_any(is_weighed(wanted->weight))) {
        return;
    }
    const uint32_t parent = plan->parents[step->joints[0]];
    if (all->to_parent.joint != parent) {
        descent_find(all->tree, MODEL_SPACE, parent, &all->to_parent);
    }
    if (step->kind == BLWI_IK_PELVIS) {
        wanted->target = lowest_lift(plan, step->legs, goals);
    } else if ((plan->to_ground >> index & 1) == 0) {
        goal_from_targets(all, step, wanted);
    }
    if (step->kind == BLWI_IK_TWO_BONE) {
        solve_two_bone(all, step, wanted);
    } else if (step->kind == BLWI_IK_AIM) {
        solve_aim(all, step, wanted);
    } else {
        move_joint(all, step->joints[0], wanted);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the hierarchy. */
static void solve(const blwi_ik_plan* plan, const size_t* characters, float* pose) {
    lanes all;
    all.tree = (hierarchy){plan->parents, pose};
    all.characters = characters;
    descent_find(all.tree, MODEL_SPACE, MODEL_SPACE, &all.to_parent);
    read_placements(plan->placements, &all);
    goal goals[BLWI_IK_MAX_STEPS];
    for (size_t i = 0; i < plan->step_count; i++) {
        goals[i].weight = read_weight(&all, &plan->steps[i]);
        goals[i].lift = wf_zero();
        if ((plan->to_ground >> i & 1) != 0) {
            goal_from_grounds(&all, &plan->steps[i], &goals[i]);
        }
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        if ((plan->to_solve >> i & 1) != 0) {
            solve_step(&all, plan, i, goals);
        }
    }
}

const blwi_pose_ik_kernels WIDE_NAME(blwi_pose_ik) = {.solve = solve};
