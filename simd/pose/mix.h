/* Mixes layers into a pose. A character's joint gets the same bits whatever the other lanes hold or weigh, so one text
 * serves both layouts. The file that includes it first defines its own:
 *
 *     vector_count(set), joint_at(set, i)    the vectors that cover some joints, and the first joint of each
 *     offset_of(joint), plane_at(part, c)    where that vector's planes are, in floats
 *     for_joint(values)                      that vector of an array with a value for each joint */
#ifndef BLWI_SIMD_POSE_MIX_H
#define BLWI_SIMD_POSE_MIX_H

#include "simd/pose/characters.h"
#include "simd/pose/kernels.h"
#include "simd/pose/rotation.h"

/* Repeats a statement for each of a joint's ten planes. */
#define FOR_EACH_PLANE(part, c)                                \
    WIDE_UNROLL                                                \
    for (size_t part = 0; (part) < BLWI_JOINT_PARTS; (part)++) \
        WIDE_UNROLL                                            \
    for (size_t c = 0; (c) < blwi_part_components(part); (c)++)

WIDE_INLINE void load_rotation(const float* joint, wf rotation[4]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        rotation[c] = wf_load(joint + plane_at(BLWI_ROTATION, c));
    }
}

WIDE_INLINE wf weight_of(blwi_layer_weights weights, size_t joint) {
    const wf weight = wf_load(weights.lanes);
    return weights.mask != NULL ? wf_mul(weight, for_joint(weights.mask + joint)) : weight;
}

/* The result is kept * base + taken * layer. */
typedef struct shares {
    wf kept;
    wf taken;
    wi normalises;
} shares;

/* If `has_zeros`, a share of 0 leaves its term out. Negative zero adds to every number without changing its bits. */
WIDE_INLINE wf kept_term(wf value, shares by, bool has_zeros) {
    const wf term = wf_mul(value, by.kept);
    return has_zeros ? wf_select(wf_greater(by.kept, wf_zero()), term, wf_set(-0.0f)) : term;
}

WIDE_INLINE wf with_taken_term(wf sum, wf value, wf signed_share, shares by, bool has_zeros) {
    const wf more = wf_mul_add(value, signed_share, sum);
    return has_zeros ? wf_select(wf_greater(by.taken, wf_zero()), more, sum) : more;
}

WIDE_INLINE wi sign_towards(const wf side[4], const wf rotation[4]) {
    return wi_and(wf_less(rotation_dot(side, rotation), wf_zero()), wi_set(INT32_MIN));
}

/* `signs` has the sign bits for the two rotations. With none, the layer's joins the sum on the side that is nearer. */
WIDE_INLINE void mix_joint_signed(const float* base, const float* layer, shares by, const wi* signs, bool has_zeros,
                                  bool may_normalise, float* joint) {
    wf sum[4];
    wf rotation[4];
    load_rotation(base, sum);
    load_rotation(layer, rotation);
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        sum[c] = kept_term(signs != NULL ? wf_flip_sign(sum[c], signs[0]) : sum[c], by, has_zeros);
    }
    const wf signed_share = wf_flip_sign(by.taken, signs != NULL ? signs[1] : sign_towards(sum, rotation));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        sum[c] = with_taken_term(sum[c], rotation[c], signed_share, by, has_zeros);
    }
    WIDE_UNROLL
    for (size_t i = 0; i < 6; i++) {
        const size_t plane = plane_at(i < 3 ? BLWI_TRANSLATION : BLWI_SCALE, i % 3);
        const wf kept = kept_term(wf_load(base + plane), by, has_zeros);
        wf_store(joint + plane, with_taken_term(kept, wf_load(layer + plane), by.taken, by, has_zeros));
    }
    wf factor = wf_set(1.0f);
    if (may_normalise) {
        const wf inverse_length = rotation_inverse_length(sum);
        factor = has_zeros ? wf_select(by.normalises, inverse_length, factor) : inverse_length;
    }
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        wf_store(joint + plane_at(BLWI_ROTATION, c), may_normalise ? wf_mul(sum[c], factor) : sum[c]);
    }
}

WIDE_INLINE void mix_joint(const float* base, const float* layer, shares by, bool has_zeros, bool may_normalise,
                           float* joint) {
    mix_joint_signed(base, layer, by, NULL, has_zeros, may_normalise, joint);
}

WIDE_INLINE void mix_joints_as(const float* base, const float* layer, shares by, bool has_zeros, bool may_normalise,
                               blwi_joint_set joints, float* pose) {
    for (size_t i = 0; i < vector_count(joints); i++) {
        const size_t at = offset_of(joint_at(joints, i));
        mix_joint(base + at, layer + at, by, has_zeros, may_normalise, pose + at);
    }
}

/* With the same shares for every joint. */
static void mix_joints(const float* base, const float* layer, const shares* by, const blwi_joint_set* joints,
                       float* pose) {
    const bool has_both = wi_all(wi_and(wf_greater(by->kept, wf_zero()), wf_greater(by->taken, wf_zero())));
    if (has_both && wi_all(by->normalises)) {
        mix_joints_as(base, layer, *by, false, true, *joints, pose);
    } else if (has_both && !wi_any(by->normalises)) {
        mix_joints_as(base, layer, *by, false, false, *joints, pose);
    } else {
        mix_joints_as(base, layer, *by, true, true, *joints, pose);
    }
}

/* Of one joint, over the layers of an average. */
typedef struct total_weight {
    wf divisor;  /* The sum, or 1 where that is 0. */
    wi is_mixed; /* Whether two or more weigh it. One alone keeps its bits. */
} total_weight;

WIDE_INLINE total_weight total_of(const blwi_layer_weights* layers, size_t count, size_t joint) {
    wf total = wf_zero();
    wi layers_weighing = wi_set(0);
    for (size_t i = 0; i < count; i++) {
        const wf weight = weight_of(layers[i], joint);
        total = wf_add(total, weight);
        layers_weighing = wi_sub(layers_weighing, wf_greater(weight, wf_zero()));
    }
    return (total_weight){wf_select(wi_equal(layers_weighing, wi_set(0)), wf_set(1.0f), total),
                          wi_greater(layers_weighing, wi_set(1))};
}

WIDE_INLINE shares shares_in_average(const blwi_layer_weights* layers, size_t count, size_t index, size_t joint,
                                     total_weight total) {
    return (shares){index == 1 ? wf_div(weight_of(layers[0], joint), total.divisor) : wf_set(1.0f),
                    wf_div(weight_of(layers[index], joint), total.divisor),
                    wi_and(total.is_mixed, wi_mask(index == count - 1))};
}

/* The first step leaves each joint's total in its two free planes of `totals`, for the later ones. */
WIDE_INLINE void average_masked(const blwi_layer_weights* layers, size_t count, size_t index, const float* base,
                                const float* layer, blwi_joint_set joints, float* totals, float* pose) {
    for (size_t i = 0; i < vector_count(joints); i++) {
        const size_t joint = joint_at(joints, i);
        float* total_planes = totals + joint * JOINT_FLOATS;
        if (index == 1) {
            const total_weight total = total_of(layers, count, joint);
            wf_store(total_planes + plane_of(BLWI_TRANSLATION, 3), total.divisor);
            wi_store(total_planes + plane_of(BLWI_SCALE, 3), total.is_mixed);
        }
        const total_weight total = {wf_load(total_planes + plane_of(BLWI_TRANSLATION, 3)),
                                    wi_load(total_planes + plane_of(BLWI_SCALE, 3))};
        const shares by = shares_in_average(layers, count, index, joint, total);
        const size_t at = offset_of(joint);
        mix_joint(base + at, layer + at, by, true, index == count - 1, pose + at);
    }
}

static void average(const blwi_layer_weights* layers, size_t count, size_t index, const float* base, const float* layer,
                    const blwi_joint_set* joints, float* totals, float* pose) {
    for (size_t i = 0; i < count; i++) {
        if (layers[i].mask != NULL) {
            average_masked(layers, count, index, base, layer, *joints, totals, pose);
            return;
        }
    }
    const shares by = shares_in_average(layers, count, index, 0, total_of(layers, count, 0));
    mix_joints(base, layer, &by, joints, pose);
}

/* One component of a pose in the API's layout. */
WIDE_INLINE wf value_of(const float* pose, size_t joint, size_t part, size_t component) {
    return for_joint(pose + blwi_pose_offset(joint, part) + component * BLWI_GROUP_JOINTS);
}

WIDE_INLINE wi sign_towards_neutral(const float* neutral, size_t joint, const float* planes) {
    wf side[4];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        side[c] = value_of(neutral, joint, BLWI_ROTATION, c);
    }
    wf rotation[4];
    load_rotation(planes, rotation);
    return sign_towards(side, rotation);
}

/* No sign depends on a weight or on another layer, so the sum is smooth in the weights and has no order. */
static void average_about(const blwi_layer_weights* layers, const float* const* neutrals, size_t count, size_t index,
                          const float* base, const float* layer, const blwi_joint_set* joints, float* pose) {
    bool has_mask = false;
    for (size_t i = 0; i < count; i++) {
        has_mask |= layers[i].mask != NULL;
    }
    const blwi_joint_set set = *joints;
    total_weight total = total_of(layers, count, 0);
    shares by = shares_in_average(layers, count, index, 0, total);
    for (size_t i = 0; i < vector_count(set); i++) {
        const size_t joint = joint_at(set, i);
        const size_t at = offset_of(joint);
        if (WIDE_RARELY(has_mask)) {
            total = total_of(layers, count, joint);
            by = shares_in_average(layers, count, index, joint, total);
        }
        const wi signs[2] = {index == 1 ? wi_and(sign_towards_neutral(neutrals[0], joint, base + at), total.is_mixed)
                                        : wi_set(0),
                             wi_and(sign_towards_neutral(neutrals[index], joint, layer + at), total.is_mixed)};
        mix_joint_signed(base + at, layer + at, by, signs, true, index == count - 1, pose + at);
    }
}

static void rest_unweighed(const blwi_layer_weights* layers, size_t count, const float* rest,
                           const blwi_joint_set* joints, float* pose) {
    const blwi_joint_set set = *joints;
    for (size_t i = 0; i < vector_count(set); i++) {
        const size_t joint = joint_at(set, i);
        wi is_weighed = wi_set(0);
        for (size_t layer = 0; layer < count; layer++) {
            is_weighed = wi_or(is_weighed, wf_greater(weight_of(layers[layer], joint), wf_zero()));
        }
        if (wi_all(is_weighed)) {
            continue;
        }
        FOR_EACH_PLANE(part, c) {
            float* plane = pose + offset_of(joint) + plane_at(part, c);
            const wf at_rest = value_of(rest, joint, part, c);
            wf_store(plane, count > 0 ? wf_select(is_weighed, wf_load(plane), at_rest) : at_rest);
        }
    }
}

WIDE_INLINE shares shares_in_override(wf weight) {
    const wf one = wf_set(1.0f);
    const wf taken = wf_min(weight, one);
    return (shares){wf_sub(one, taken), taken, wi_and(wf_greater(taken, wf_zero()), wf_less(taken, one))};
}

static void override(blwi_layer_weights weights, const float* layer, const blwi_joint_set* joints, float* pose) {
    if (weights.mask == NULL) {
        const shares by = shares_in_override(wf_load(weights.lanes));
        mix_joints(pose, layer, &by, joints, pose);
        return;
    }
    const blwi_joint_set set = *joints;
    for (size_t i = 0; i < vector_count(set); i++) {
        const size_t joint = joint_at(set, i);
        const size_t at = offset_of(joint);
        mix_joint(pose + at, layer + at, shares_in_override(weight_of(weights, joint)), true, true, pose + at);
    }
}

/* From the reference to the layer, the short way, blended from the identity by the weight. Not unit length. */
WIDE_INLINE void weighted_difference(const float* layer, const float* reference, size_t joint, wf weight,
                                     wf difference[4]) {
    wf back[4];
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        back[c] = value_of(reference, joint, BLWI_ROTATION, c);
    }
    back[3] = wf_negate(back[3]);
    wf to[4];
    load_rotation(layer, to);
    rotation_multiply(back, to, difference);
    const wf signed_weight = wf_flip_sign(weight, wf_sign_bit(difference[3]));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        difference[c] = wf_mul(difference[c], signed_weight);
    }
    difference[3] = wf_add(difference[3], wf_sub(wf_set(1.0f), weight));
}

WIDE_INLINE void store_where(wi mask, bool is_all, float* plane, wf value) {
    wf_store(plane, is_all ? value : wf_select(mask, value, wf_load(plane)));
}

WIDE_INLINE void add_joint(const float* layer, const float* reference, size_t joint, wf weight, bool weighs_all,
                           float* planes) {
    const wi is_weighed = wf_greater(weight, wf_zero());
    const wf one = wf_set(1.0f);
    wf difference[4];
    wf base[4];
    wf rotation[4];
    weighted_difference(layer, reference, joint, weight, difference);
    load_rotation(planes, base);
    rotation_multiply(base, difference, rotation);
    rotation_normalise(rotation, rotation);
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        store_where(is_weighed, weighs_all, planes + plane_at(BLWI_ROTATION, c), rotation[c]);
    }
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        const size_t t = plane_at(BLWI_TRANSLATION, c);
        const wf shift = wf_sub(wf_load(layer + t), value_of(reference, joint, BLWI_TRANSLATION, c));
        store_where(is_weighed, weighs_all, planes + t, wf_mul_add(shift, weight, wf_load(planes + t)));

        /* A reference with no size gives no ratio, and leaves the scale alone. */
        const size_t s = plane_at(BLWI_SCALE, c);
        const wf size = value_of(reference, joint, BLWI_SCALE, c);
        const wi has_size = wf_greater(wf_abs(size), wf_set(0x1p-60f));
        const wf growth = wf_div(wf_sub(wf_load(layer + s), size), wf_select(has_size, size, one));
        const wf factor = wf_mul_add(wf_keep(has_size, growth), weight, one);
        store_where(is_weighed, weighs_all, planes + s, wf_mul(wf_load(planes + s), factor));
    }
}

static void add(blwi_layer_weights weights, const float* layer, const float* reference, const blwi_joint_set* joints,
                float* pose) {
    const blwi_joint_set set = *joints;
    for (size_t i = 0; i < vector_count(set); i++) {
        const size_t joint = joint_at(set, i);
        const size_t at = offset_of(joint);
        const wf weight = weight_of(weights, joint);
        if (wi_any(wf_equal(weight, wf_zero()))) {
            add_joint(layer + at, reference, joint, weight, false, pose + at);
        } else {
            add_joint(layer + at, reference, joint, weight, true, pose + at);
        }
    }
}

#endif
