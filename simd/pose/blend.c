/* Mixes one character's layers. A joint gets the same bits whether or not other joints are masked. */
#include "simd/pose/kernels.h"
#include "simd/pose/rotation.h"

/* WIDE joints of a group. */
typedef struct joints {
    wf plane[BLWI_GROUP_PLANES];
} joints;

/* Where they are. */
typedef struct joint_offsets {
    size_t in_pose;
    size_t in_mask;
} joint_offsets;

WIDE_INLINE joint_offsets offsets_of(size_t group, size_t first) {
    return (joint_offsets){group * BLWI_GROUP_FLOATS + first, group * BLWI_GROUP_JOINTS + first};
}

WIDE_INLINE bool is_rotation(size_t plane) {
    return plane >= BLWI_ROTATION_PLANE && plane < BLWI_SCALE_PLANE;
}

WIDE_INLINE wf load_plane(const float* pose, joint_offsets at, size_t plane) {
    return wf_load(pose + at.in_pose + plane * BLWI_GROUP_JOINTS);
}

WIDE_INLINE void load_rotation(const float* pose, joint_offsets at, wf rotation[4]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        rotation[c] = load_plane(pose, at, BLWI_ROTATION_PLANE + c);
    }
}

WIDE_INLINE void store(float* pose, joint_offsets at, const joints* mixed) {
    WIDE_UNROLL
    for (size_t p = 0; p < BLWI_GROUP_PLANES; p++) {
        wf_store(pose + at.in_pose + p * BLWI_GROUP_JOINTS, mixed->plane[p]);
    }
}

/* Takes the pose's joints where the mask is set. */
WIDE_INLINE void replace(joints* mixed, wi mask, const float* pose, joint_offsets at) {
    WIDE_UNROLL
    for (size_t p = 0; p < BLWI_GROUP_PLANES; p++) {
        mixed->plane[p] = wf_select(mask, load_plane(pose, at, p), mixed->plane[p]);
    }
}

WIDE_INLINE wf weight_of(const blwi_pose_layer* layer, joint_offsets at) {
    const wf weight = wf_set(layer->weight);
    return layer->mask != NULL ? wf_mul(weight, wf_load(layer->mask + at.in_mask)) : weight;
}

WIDE_INLINE void begin_sum(joints* sum, const float* pose, joint_offsets at, wf share) {
    WIDE_UNROLL
    for (size_t p = 0; p < BLWI_GROUP_PLANES; p++) {
        sum->plane[p] = wf_mul(load_plane(pose, at, p), share);
    }
}

/* A rotation joins the sum with the sign that is nearer to it. If `is_masked`, a share of 0 changes no bit. */
WIDE_INLINE void add_to_sum(joints* sum, const float* pose, joint_offsets at, wf share, bool is_masked) {
    wf rotation[4];
    load_rotation(pose, at, rotation);
    const wi is_opposite = wf_less(rotation_dot(sum->plane + BLWI_ROTATION_PLANE, rotation), wf_zero());
    const wf signed_share = wf_flip_sign(share, wi_and(is_opposite, wi_set(INT32_MIN)));
    const wi counts = wf_greater(share, wf_zero());
    WIDE_UNROLL
    for (size_t p = 0; p < BLWI_GROUP_PLANES; p++) {
        const wf more = wf_mul_add(load_plane(pose, at, p), is_rotation(p) ? signed_share : share, sum->plane[p]);
        sum->plane[p] = is_masked ? wf_select(counts, more, sum->plane[p]) : more;
    }
}

WIDE_INLINE void end_sum(joints* sum) {
    rotation_normalise(sum->plane + BLWI_ROTATION_PLANE, sum->plane + BLWI_ROTATION_PLANE);
}

/* In a loop of its own, where the square roots of several groups overlap. */
WIDE_INLINE void normalise_rotations(blwi_groups groups, float* pose) {
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS && blwi_group_is_wanted(groups, group); first += WIDE) {
            const joint_offsets at = offsets_of(group, first);
            wf rotation[4];
            load_rotation(pose, at, rotation);
            rotation_normalise(rotation, rotation);
            WIDE_UNROLL
            for (size_t c = 0; c < 4; c++) {
                wf_store(pose + at.in_pose + (BLWI_ROTATION_PLANE + c) * BLWI_GROUP_JOINTS, rotation[c]);
            }
        }
    }
}

static void average(const blwi_pose_layer* layers, size_t count, blwi_groups groups, float* pose) {
    float total = 0.0f;
    for (size_t i = 0; i < count; i++) {
        total += layers[i].weight;
    }
    float shares[BLWI_MAX_POSE_LAYERS];
    shares[0] = layers[0].weight / total;
    for (size_t i = 1; i < count; i++) {
        shares[i] = layers[i].weight / total;
    }
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS && blwi_group_is_wanted(groups, group); first += WIDE) {
            const joint_offsets at = offsets_of(group, first);
            joints sum;
            begin_sum(&sum, layers[0].pose, at, wf_set(shares[0]));
            for (size_t i = 1; i < count; i++) {
                add_to_sum(&sum, layers[i].pose, at, wf_set(shares[i]), false);
            }
            store(pose, at, &sum);
        }
    }
    normalise_rotations(groups, pose);
}

WIDE_INLINE void average_masked_joints(const blwi_pose_layer* layers, size_t count, const float* base, joint_offsets at,
                                       joints* sum) {
    wf total = wf_zero();
    wi layers_weighing = wi_set(0);
    for (size_t i = 0; i < count; i++) {
        const wf weight = weight_of(&layers[i], at);
        total = wf_add(total, weight);
        layers_weighing = wi_sub(layers_weighing, wf_greater(weight, wf_zero()));
    }
    const wi is_unweighed = wi_equal(layers_weighing, wi_set(0));
    total = wf_select(is_unweighed, wf_set(1.0f), total);

    /* Negative zero is the one number that adds to every other without changing its bits. */
    WIDE_UNROLL
    for (size_t p = 0; p < BLWI_GROUP_PLANES; p++) {
        sum->plane[p] = wf_set(-0.0f);
    }
    for (size_t i = 0; i < count; i++) {
        add_to_sum(sum, layers[i].pose, at, wf_div(weight_of(&layers[i], at), total), true);
    }

    wf unit[4];
    rotation_normalise(sum->plane + BLWI_ROTATION_PLANE, unit);
    const wi is_mixed = wi_greater(layers_weighing, wi_set(1));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        sum->plane[BLWI_ROTATION_PLANE + c] = wf_select(is_mixed, unit[c], sum->plane[BLWI_ROTATION_PLANE + c]);
    }
    replace(sum, is_unweighed, base, at);
}

static void average_masked(const blwi_pose_layer* layers, size_t count, const float* base, blwi_groups groups,
                           float* pose) {
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS && blwi_group_is_wanted(groups, group); first += WIDE) {
            const joint_offsets at = offsets_of(group, first);
            joints sum;
            average_masked_joints(layers, count, base, at, &sum);
            store(pose, at, &sum);
        }
    }
}

static void override(const blwi_pose_layer* layer, const float* base, blwi_groups groups, float* pose) {
    const blwi_pose_layer over = *layer;
    const bool mixes_every_joint = over.mask == NULL && over.weight < 1.0f;
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS && blwi_group_is_wanted(groups, group); first += WIDE) {
            const joint_offsets at = offsets_of(group, first);
            const wf share = wf_min(weight_of(&over, at), wf_set(1.0f));
            joints sum;
            begin_sum(&sum, base, at, wf_sub(wf_set(1.0f), share));
            add_to_sum(&sum, over.pose, at, share, false);
            end_sum(&sum);
            if (!mixes_every_joint) {
                replace(&sum, wf_equal(share, wf_zero()), base, at);
                replace(&sum, wf_equal(share, wf_set(1.0f)), over.pose, at);
            }
            store(pose, at, &sum);
        }
    }
}

/* From the reference to the layer, the short way, blended from the identity by the weight. Not unit length. */
WIDE_INLINE void weighted_difference(const float* layer, const float* reference, joint_offsets at, wf weight,
                                     wf difference[4]) {
    wf back[4];
    wf to[4];
    load_rotation(reference, at, back);
    load_rotation(layer, at, to);
    back[3] = wf_negate(back[3]);
    rotation_multiply(back, to, difference);
    const wf signed_weight = wf_flip_sign(weight, wf_sign_bit(difference[3]));
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        difference[c] = wf_mul(difference[c], signed_weight);
    }
    difference[3] = wf_add(difference[3], wf_sub(wf_set(1.0f), weight));
}

WIDE_INLINE void add_joints(const float* layer, const float* reference, const float* base, joint_offsets at, wf weight,
                            joints* sum) {
    wf difference[4];
    wf rotation[4];
    weighted_difference(layer, reference, at, weight, difference);
    load_rotation(base, at, rotation);
    rotation_multiply(rotation, difference, sum->plane + BLWI_ROTATION_PLANE);
    end_sum(sum);
    const wf one = wf_set(1.0f);
    WIDE_UNROLL
    for (size_t c = 0; c < 3; c++) {
        const size_t t = BLWI_TRANSLATION_PLANE + c;
        const wf shift = wf_sub(load_plane(layer, at, t), load_plane(reference, at, t));
        sum->plane[t] = wf_mul_add(shift, weight, load_plane(base, at, t));

        /* A reference with no size gives no ratio, and leaves the scale alone. */
        const size_t s = BLWI_SCALE_PLANE + c;
        const wf size = load_plane(reference, at, s);
        const wi has_size = wf_greater(wf_abs(size), wf_set(0x1p-60f));
        const wf growth = wf_div(wf_sub(load_plane(layer, at, s), size), wf_select(has_size, size, one));
        sum->plane[s] = wf_mul(load_plane(base, at, s), wf_mul_add(wf_keep(has_size, growth), weight, one));
    }
}

static void add(const blwi_pose_layer* layer, const float* reference, const float* base, blwi_groups groups,
                float* pose) {
    const blwi_pose_layer added = *layer;
    for (size_t group = 0; group < groups.count; group++) {
        for (size_t first = 0; first < BLWI_GROUP_JOINTS && blwi_group_is_wanted(groups, group); first += WIDE) {
            const joint_offsets at = offsets_of(group, first);
            const wf weight = weight_of(&added, at);
            joints sum;
            add_joints(added.pose, reference, base, at, weight, &sum);
            if (added.mask != NULL) {
                replace(&sum, wf_equal(weight, wf_zero()), base, at);
            }
            store(pose, at, &sum);
        }
    }
}

const blwi_pose_blend_kernels WIDE_NAME(blwi_pose_blend) = {
    .average = average, .average_masked = average_masked, .override = override, .add = add};
