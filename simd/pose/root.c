/* Splits a root joint's movement into the character's motion and what stays in the pose, and mixes motions. */
#include "simd/pose/characters.h"
#include "simd/pose/kernels.h"
#include "simd/pose/rigid.h"

enum {
    ALL_AXES = 7
};

WIDE_INLINE wd3 widen(const wf vector[3]) {
    return (wd3){{wd_from_float(vector[0]), wd_from_float(vector[1]), wd_from_float(vector[2])}};
}

WIDE_INLINE wd_rigid load_starts(const blwi_joint_keys* keys) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = (const float*)&keys[lane].start;
    }
    wf translation[QUAD];
    wf rotation[QUAD];
    load_quad(rows, 0, translation);
    load_quad(rows, QUAD, rotation);
    return (wd_rigid){widen(translation), {widen(rotation), wd_from_float(rotation[3])}};
}

/* The same angle, about the axis as the other space sees it. */
WIDE_INLINE wd_quat change_basis(const blwi_root_space* space, const double basis[3][3], wd_quat rotation) {
    const wd least = wd_set(1e-200);
    const wd3 axis = wd3_transform(basis, rotation.axis);
    const wd squared = wd3_dot(axis, axis);
    const wd ratio = wd_div(wd3_dot(rotation.axis, rotation.axis), wd_max(squared, least));
    const wd resize = wd_and(wd_sqrt(ratio), wd_less(least, squared));
    return (wd_quat){wd3_scale(axis, wd_mul(resize, wd_set(space->handedness))), rotation.w};
}

/* Zero in the axes that have no bit. */
WIDE_INLINE wd3 keep_axes(wd3 v, uint32_t axes) {
    WIDE_UNROLL
    for (size_t axis = 0; axis < 3; axis++) {
        v.at[axis] = wd_and(v.at[axis], wd_set_bits(0 - (uint64_t)(axes >> axis & 1)));
    }
    return v;
}

/* How far a rotation takes the side round the axis, as seen along that. The half angle has two forms, of which one is
 * always well conditioned. */
WIDE_INLINE wd_quat heading_of(const blwi_root_space* space, wd_quat rotation) {
    const wd3 side = wd_quat_apply(rotation, wd3_set(space->side));
    const wd cosine = wd3_dot(side, wd3_set(space->side));
    const wd sine = wd3_dot(side, wd3_set(space->turned_side));
    const wd larger = wd_add(wd_sqrt(wd_add(wd_mul(cosine, cosine), wd_mul(sine, sine))), wd_abs(cosine));
    const wd is_behind = wd_less(cosine, wd_set(0.0));
    const wd along = wd_select(is_behind, larger, sine);
    return (wd_quat){keep_axes((wd3){{along, along, along}}, space->rotation_axes), wd_select(is_behind, sine, larger)};
}

/* How the joint has rotated about the chosen axes, in model space. One axis is the twist about it, and two are the
 * swing that is left without the twist about the third. */
static void rotation_since(const blwi_root_space* space, const wd_quat* start, const wd_quat* present, wd_quat* since) {
    const uint32_t axes = space->rotation_axes;
    const bool is_swing = axes != ALL_AXES && (axes & (axes - 1)) != 0;
    const wd_quat whole = change_basis(space, space->to_model, wd_quat_multiply(*present, wd_quat_invert(*start)));
    if (space->has_side) {
        *since = wd_quat_normalise(heading_of(space, whole));
        return;
    }
    const wd_quat twist = wd_quat_normalise((wd_quat){keep_axes(whole.axis, is_swing ? ~axes : axes), whole.w});
    *since = is_swing ? wd_quat_normalise(wd_quat_multiply(whole, wd_quat_invert(twist))) : twist;
}

/* How the joint has moved along the chosen axes, in model space. */
WIDE_INLINE wd3 move_since(const blwi_root_space* space, wd3 start, wd3 present) {
    return keep_axes(wd3_transform(space->to_model, wd3_sub(present, start)), space->move_axes);
}

WIDE_INLINE wd3 load_vector(const float* planes, size_t spacing) {
    return widen((wf[3]){wf_load(planes), wf_load(planes + spacing), wf_load(planes + 2 * spacing)});
}

WIDE_INLINE wd_quat load_rotation(const float* planes, size_t spacing) {
    return (wd_quat){load_vector(planes, spacing), wd_from_float(wf_load(planes + 3 * spacing))};
}

WIDE_INLINE void store_vector(float* planes, wd3 v) {
    wf3_store(planes, WIDE, (wf3){wd_narrow(v.at[0]), wd_narrow(v.at[1]), wd_narrow(v.at[2])});
}

static void remove_motion(const blwi_root_space* space, const blwi_joint_keys* keys, float* joint) {
    const wd_rigid start = load_starts(keys);
    if (space->move_axes != 0) {
        float* planes = joint + plane_of(BLWI_TRANSLATION, 0);
        const wd3 present = load_vector(planes, WIDE);
        const wd3 move = wd3_transform(space->from_model, move_since(space, start.translation, present));
        store_vector(planes, wd3_sub(present, move));
    }
    if (space->rotation_axes != 0) {
        float* planes = joint + plane_of(BLWI_ROTATION, 0);
        const wd_quat present = load_rotation(planes, WIDE);
        wd_quat since;
        rotation_since(space, &start.rotation, &present, &since);
        const wd_quat kept = wd_quat_multiply(wd_quat_invert(change_basis(space, space->from_model, since)), present);
        store_vector(planes, kept.axis);
        wf_store(joint + plane_of(BLWI_ROTATION, 3), wd_narrow(kept.w));
    }
}

/* The motion from the clip's start, in model space: applied to the joint in place, it gives the present one. */
static void motion_until(const blwi_root_space* space, const wd_rigid* start, const blwi_joint_sample* sample,
                         wd_rigid* motion) {
    const wd_rigid present = {load_vector((const float*)sample->parts[BLWI_TRANSLATION], BLWI_CROWD_LANES),
                              load_rotation((const float*)sample->parts[BLWI_ROTATION], BLWI_CROWD_LANES)};
    motion->rotation = wd_quat_identity();
    if (space->rotation_axes != 0) {
        rotation_since(space, &start->rotation, &present.rotation, &motion->rotation);
    }
    const wd3 at = wd3_add(wd3_transform(space->to_model, present.translation), wd3_set(space->origin));
    const wd3 in_place = wd3_sub(at, move_since(space, start->translation, present.translation));
    motion->translation = wd3_sub(at, wd_quat_apply(motion->rotation, in_place));
}

/* `product` may be either factor. */
static void multiply(const wd_rigid* a, const wd_rigid* b, wd_rigid* product) {
    *product = wd_rigid_multiply(*a, *b);
}

WIDE_INLINE void multiply_where(const uint64_t* mask, const wd_rigid* by, wd_rigid* motion) {
    wd_rigid product;
    multiply(motion, by, &product);
    *motion = wd_rigid_select(wd_load(mask), product, *motion);
}

/* Goes on by each lane's count of loops, by repeated squaring. */
static void repeat(const wd_rigid* loop, const int64_t* counts, wd_rigid* motion) {
    uint64_t left[WIDE];
    uint64_t is_backwards[WIDE];
    uint64_t has_loops[WIDE];
    uint64_t any_left = 0;
    for (size_t lane = 0; lane < WIDE; lane++) {
        left[lane] = counts[lane] < 0 ? 0 - (uint64_t)counts[lane] : (uint64_t)counts[lane];
        is_backwards[lane] = counts[lane] < 0 ? UINT64_MAX : 0;
        has_loops[lane] = counts[lane] != 0 ? UINT64_MAX : 0;
        any_left |= left[lane];
    }
    wd_rigid doubled = wd_rigid_select(wd_load(is_backwards), wd_rigid_invert(*loop), *loop);
    wd_rigid total = wd_rigid_identity();
    for (unsigned bit = 0; any_left != 0; bit++, any_left /= 2) {
        uint64_t has_bit[WIDE];
        for (size_t lane = 0; lane < WIDE; lane++) {
            has_bit[lane] = 0 - (left[lane] >> bit & 1);
        }
        multiply_where(has_bit, &doubled, &total);
        if (any_left > 1) {
            multiply(&doubled, &doubled, &doubled);
        }
    }
    multiply_where(has_loops, &total, motion);
}

/* Back to the start of the earlier pass, on by the whole loops, and then into the present pass. */
static void layer_motion(const blwi_root_space* space, const blwi_root_interval* interval, wd_rigid* motion) {
    if (interval == NULL) {
        *motion = wd_rigid_identity();
        return;
    }
    const wd_rigid start = load_starts(interval->keys);
    wd_rigid to;
    motion_until(space, &start, &interval->samples[BLWI_INTERVAL_FROM], motion);
    motion_until(space, &start, &interval->samples[BLWI_INTERVAL_TO], &to);
    *motion = wd_rigid_invert(*motion);
    if (interval->has_loops) {
        wd_rigid loop;
        motion_until(space, &start, &interval->samples[BLWI_INTERVAL_CLIP_END], &loop);
        repeat(&loop, interval->loops, motion);
    }
    multiply(motion, &to, motion);
}

WIDE_INLINE wd_rigid load_motions(const blwi_lane_motions* motions) {
    wd_rigid motion;
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        motion.translation.at[c] = wd_load(motions->translation[c]);
        motion.rotation.axis.at[c] = wd_load(motions->rotation[c]);
    }
    motion.rotation.w = wd_load(motions->rotation[3]);
    return motion;
}

WIDE_INLINE void store_motions(blwi_lane_motions* motions, wd_rigid motion) {
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        wd_store(motions->translation[c], motion.translation.at[c]);
        wd_store(motions->rotation[c], motion.rotation.axis.at[c]);
    }
    wd_store(motions->rotation[3], motion.rotation.w);
}

/* sum + motion * weight, with the rotation taken the short way. It is not normalised. */
WIDE_INLINE wd_rigid add_weighted(wd_rigid sum, wd_rigid motion, wd weight) {
    const wd is_opposite = wd_less(wd_quat_dot(sum.rotation, motion.rotation), wd_set(0.0));
    const wd signed_weight = wd_or(weight, wd_and(is_opposite, wd_set(-0.0)));
    return (wd_rigid){wd3_add(sum.translation, wd3_scale(motion.translation, weight)),
                      {wd3_add(sum.rotation.axis, wd3_scale(motion.rotation.axis, signed_weight)),
                       wd_add(sum.rotation.w, wd_mul(motion.rotation.w, signed_weight))}};
}

static void add_to_sum(const blwi_root_space* space, const blwi_root_interval* interval, const double* weights,
                       blwi_lane_motions* sums) {
    wd_rigid motion;
    layer_motion(space, interval, &motion);
    store_motions(sums, add_weighted(load_motions(sums), motion, wd_load(weights)));
    wd_store(sums->weight, wd_add(wd_load(sums->weight), wd_load(weights)));
}

static void end_sum(blwi_lane_motions* sums) {
    const wd_rigid sum = load_motions(sums);
    const wd one = wd_set(1.0);
    const wd total = wd_load(sums->weight);
    const wd inverse = wd_div(one, wd_select(wd_less(wd_set(0.0), total), total, one));
    store_motions(sums, (wd_rigid){wd3_scale(sum.translation, inverse), wd_quat_normalise(sum.rotation)});
}

static void override(const blwi_root_space* space, const blwi_root_interval* interval, const double* weights,
                     blwi_lane_motions* motions) {
    wd_rigid over;
    layer_motion(space, interval, &over);
    const wd_rigid base = load_motions(motions);
    const wd taken = wd_min(wd_load(weights), wd_set(1.0));
    const wd kept = wd_sub(wd_set(1.0), taken);
    const wd_rigid scaled = {wd3_scale(base.translation, kept),
                             {wd3_scale(base.rotation.axis, kept), wd_mul(base.rotation.w, kept)}};
    wd_rigid mixed = add_weighted(scaled, over, taken);
    mixed.rotation = wd_quat_normalise(mixed.rotation);
    store_motions(motions, wd_rigid_select(wd_less(wd_set(0.0), taken), mixed, base));
}

static void narrow(const blwi_lane_motions* motions, blwi_joint_value* values) {
    float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = (float*)&values[lane];
    }
    wf translation[QUAD];
    wf rotation[QUAD];
    WIDE_UNROLL
    for (size_t c = 0; c < QUAD; c++) {
        translation[c] = c < 3 ? wd_narrow(wd_load(motions->translation[c])) : wf_zero();
        rotation[c] = wd_narrow(wd_load(motions->rotation[c]));
    }
    store_quad(rows, 0, translation);
    store_quad(rows, QUAD, rotation);
}

const blwi_pose_root_kernels WIDE_NAME(blwi_pose_root) = {.remove_motion = remove_motion,
                                                          .add_to_sum = add_to_sum,
                                                          .end_sum = end_sum,
                                                          .override = override,
                                                          .narrow = narrow};
