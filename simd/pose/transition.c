/* Inertialisation, after Bollo, "High-performance animation transitions in Gears of War" (2018). Here each component
 * dies away on its own, so that velocity is kept in every direction and not only along the offset. */
#include "simd/pose/transition.h"

#include "simd/pose/characters.h"
#include "simd/pose/rotation.h"

enum {
    VELOCITY_BITS = 12,
    OFFSET_BITS = 32 - VELOCITY_BITS,
    VELOCITY_MASK = (1 << VELOCITY_BITS) - 1,
    UNITS_AT = offsetof(blwi_transition_head, units) / sizeof(float),
    WORDS_AT = sizeof(blwi_transition_head) / sizeof(float)
};

/* From a record's start, in words. */
WIDE_INLINE size_t word_at(size_t group_count, size_t part, size_t joint, size_t component) {
    return WORDS_AT + (part * group_count + joint / BLWI_GROUP_JOINTS) * BLWI_PART_WORDS +
           component * BLWI_GROUP_JOINTS + joint % BLWI_GROUP_JOINTS;
}

WIDE_INLINE void load_quaternion(const float* planes, size_t spacing, wf rotation[4]) {
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        rotation[c] = wf_load(planes + c * spacing);
    }
}

static void subtract(const float* target, size_t joint_count, float* source) {
    for (size_t at = 0; at < joint_count * JOINT_FLOATS; at += JOINT_FLOATS) {
        WIDE_UNROLL
        for (size_t i = 0; i < 6; i++) {
            const size_t plane = at + plane_of(i < 3 ? BLWI_TRANSLATION : BLWI_SCALE, i % 3);
            wf_store(source + plane, wf_sub(wf_load(source + plane), wf_load(target + plane)));
        }
        wf from[4];
        wf back[4];
        wf offset[4];
        load_quaternion(source + at + plane_of(BLWI_ROTATION, 0), WIDE, from);
        load_quaternion(target + at + plane_of(BLWI_ROTATION, 0), WIDE, back);
        back[3] = wf_negate(back[3]);
        rotation_multiply(from, back, offset);
        rotation_normalise(offset, offset);
        store_planes(source + at + plane_of(BLWI_ROTATION, 0), offset);
    }
}

/* Each rotation is taken on the side of the first, which goes the short way. */
WIDE_INLINE void load_rodrigues(float* const offsets[BLWI_OFFSET_SAMPLES], size_t at,
                                wf3 samples[BLWI_OFFSET_SAMPLES]) {
    wf first[4];
    load_quaternion(offsets[0] + at, WIDE, first);
    WIDE_UNROLL
    for (size_t i = 0; i < BLWI_OFFSET_SAMPLES; i++) {
        wf rotation[4];
        load_quaternion(offsets[i] + at, WIDE, rotation);
        const wi is_opposite = wi_xor(wf_less(rotation_dot(first, rotation), wf_zero()), wf_less(first[3], wf_zero()));
        const wi sign = wi_and(is_opposite, wi_set(INT32_MIN));
        const wf divisor = wf_max(wf_add(wf_set(1.0f), wf_flip_sign(rotation[3], sign)), wf_set(0.25f));
        samples[i] =
            wf3_scale((wf3){rotation[0], rotation[1], rotation[2]}, wf_flip_sign(wf_div(wf_set(1.0f), divisor), sign));
    }
}

/* NaN and what is out of range count as 0, so that a bad pose does not outlast its cause. */
WIDE_INLINE wf cleaned(wf a, wf least) {
    return wf_keep(wi_and(wf_greater(wf_abs(a), least), wf_less(wf_abs(a), wf_set(1e15f))), a);
}

/* Most scales are 1 but for rounding. With that left out, their third of the record is never read. */
WIDE_INLINE wf3 wf3_cleaned(wf3 a, size_t part) {
    const wf least = wf_set(part == BLWI_SCALE ? 0x1p-18f : 0x1p-40f);
    return (wf3){cleaned(a.x, least), cleaned(a.y, least), cleaned(a.z, least)};
}

WIDE_INLINE wf largest_with(wf3 a, wf largest) {
    return wf_max(wf_max(wf_abs(a.x), wf_abs(a.y)), wf_max(wf_abs(a.z), largest));
}

/* Leaves a part's offsets in offsets[0] and their change in a step in offsets[1], and gives the largest of each.
 *
 * A first step that is far longer than the second is a jump in a clip, as at the end of a loop, and no velocity. */
WIDE_INLINE void differentiate(float* const offsets[BLWI_OFFSET_SAMPLES], size_t part, size_t joint_count,
                               wf largest[2]) {
    largest[0] = largest[1] = wf_zero();
    for (size_t joint = 0; joint < joint_count; joint++) {
        const size_t at = joint * JOINT_FLOATS + plane_of(part, 0);
        wf3 samples[BLWI_OFFSET_SAMPLES];
        if (part == BLWI_ROTATION) {
            load_rodrigues(offsets, at, samples);
        } else {
            WIDE_UNROLL
            for (size_t i = 0; i < BLWI_OFFSET_SAMPLES; i++) {
                samples[i] = wf3_load(offsets[i] + at, WIDE);
            }
        }
        const wf3 offset = wf3_cleaned(samples[0], part);
        const wf3 first = wf3_cleaned(wf3_sub(samples[1], samples[0]), part);
        const wf3 second = wf3_cleaned(wf3_sub(samples[2], samples[1]), part);
        const wi jumps = wf_greater(wf3_dot(first, first), wf_mul(wf3_dot(second, second), wf_set(4.0f)));
        const wf3 change = wf3_select(jumps, second, first);
        wf3_store(offsets[0] + at, WIDE, offset);
        wf3_store(offsets[1] + at, WIDE, change);
        largest[0] = largest_with(offset, largest[0]);
        largest[1] = largest_with(change, largest[1]);
    }
}

/* The largest signed integer of so many bits. */
WIDE_INLINE wf most_of(int bits) {
    return wf_set((float)((1 << (bits - 1)) - 1));
}

/* The nearest integer, in the highest `bits` of a word. Adding 1.5 * 2^23 leaves it in a float's lowest. */
WIDE_INLINE wi quantise(const float* plane, wf scale, int bits) {
    return wi_shift_left(wf_bits(wf_mul_add(wf_load(plane), scale, wf_set(0x1.8p23f))), 32 - bits);
}

WIDE_INLINE void store_words(float* const offsets[BLWI_OFFSET_SAMPLES], size_t part, size_t joint_count,
                             const wf largest[2], float* const* records) {
    const size_t group_count = (joint_count + BLWI_GROUP_JOINTS - 1) / BLWI_GROUP_JOINTS;
    const wf offset_scale = wf_div(most_of(OFFSET_BITS), wf_max(largest[0], wf_set(0x1p-60f)));
    const wf change_scale = wf_div(most_of(VELOCITY_BITS), wf_max(largest[1], wf_set(0x1p-60f)));
    for (size_t joint = 0; joint < group_count * BLWI_GROUP_JOINTS; joint += QUAD) {
        for (size_t c = 0; c < 3; c++) {
            wf words[QUAD];
            WIDE_UNROLL
            for (size_t k = 0; k < QUAD; k++) {
                const size_t at = (joint + k) * JOINT_FLOATS + plane_of(part, c);
                words[k] = wf_zero();
                if (joint + k < joint_count) {
                    const wi change = quantise(offsets[1] + at, change_scale, VELOCITY_BITS);
                    words[k] = wf_from_bits(wi_or(quantise(offsets[0] + at, offset_scale, OFFSET_BITS),
                                                  wi_shift_right(change, OFFSET_BITS)));
                }
            }
            store_quad(records, word_at(group_count, part, joint, c), words);
        }
    }
}

static void encode(float* const offsets[BLWI_OFFSET_SAMPLES], float steps_a_second, size_t joint_count,
                   blwi_transition_head* const* records) {
    float* rows[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = (float*)records[lane];
    }
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        wf largest[2];
        differentiate(offsets, part, joint_count, largest);
        store_words(offsets, part, joint_count, largest, rows);
        float units[2][WIDE];
        wf_store(units[0], wf_div(largest[0], wf_mul(most_of(OFFSET_BITS), wf_set(1 << VELOCITY_BITS))));
        wf_store(units[1], wf_div(wf_mul(largest[1], wf_set(steps_a_second)),
                                  wf_mul(most_of(VELOCITY_BITS), wf_set(1 << OFFSET_BITS))));
        for (size_t lane = 0; lane < WIDE; lane++) {
            records[lane]->units[part][0] = units[0][lane];
            records[lane]->units[part][1] = units[1][lane];
        }
    }
}

/* What one part's words are worth now. */
typedef struct factors {
    wf offset;
    wf velocity;
    wi is_active;
} factors;

/* Too little to show counts as 0, well before its products are denormal. */
WIDE_INLINE factors factors_of(const blwi_lane_transitions* transitions, const float* const* records, size_t part) {
    wf units[QUAD];
    load_quad(records, UNITS_AT + 2 * part, units);
    const wf offset = wf_mul(units[0], wf_load(transitions->offset_shares));
    const wf velocity = wf_mul(units[1], wf_load(transitions->velocity_shares));
    const wi has_offset = wf_greater(offset, wf_set(0x1p-60f));
    const wi has_velocity = wf_greater(velocity, wf_set(0x1p-60f));
    return (factors){wf_keep(has_offset, offset), wf_keep(has_velocity, velocity), wi_or(has_offset, has_velocity)};
}

WIDE_INLINE wf decode(wf word, factors by) {
    const wf offset = wf_from_int(wi_and_not(wf_bits(word), wi_set(VELOCITY_MASK)));
    const wf velocity = wf_from_int(wi_shift_left(wf_bits(word), OFFSET_BITS));
    return wf_mul_add(offset, by.offset, wf_mul(velocity, by.velocity));
}

/* One part of a vector of joints, whose planes lie `spacing` floats apart. */
WIDE_INLINE void add_offset(bool is_rotation, wf3 words, factors by, float* planes, size_t spacing) {
    const wf3 offset = {decode(words.x, by), decode(words.y, by), decode(words.z, by)};
    if (!is_rotation) {
        const wf3 value = wf3_load(planes, spacing);
        wf3_store(planes, spacing, wf3_select(by.is_active, wf3_add(value, offset), value));
        return;
    }
    const wf scale = wf_div(wf_set(2.0f), wf_add(wf_set(1.0f), wf3_dot(offset, offset)));
    const wf3 axis = wf3_scale(offset, scale);
    wf value[4];
    wf turned[4];
    load_quaternion(planes, spacing, value);
    rotation_multiply((const wf[4]){axis.x, axis.y, axis.z, wf_sub(scale, wf_set(1.0f))}, value, turned);
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        wf_store(planes + c * spacing, wf_select(by.is_active, turned[c], value[c]));
    }
}

/* A bit for each of the four joints from this one that the set has. */
WIDE_INLINE unsigned quad_bits(blwi_joint_set set, size_t joint) {
    if (set.bits != NULL) {
        return (unsigned)(set.bits[joint / BLWI_GROUP_JOINTS] >> joint % BLWI_GROUP_JOINTS) % (1U << QUAD);
    }
    return joint + QUAD <= set.count ? (1U << QUAD) - 1 : joint < set.count ? (1U << (set.count - joint)) - 1 : 0;
}

WIDE_INLINE void apply_part(bool is_rotation, size_t part, const float* const* records,
                            const blwi_transition_head* const* upcoming, factors by, blwi_joint_set set,
                            float* lane_pose) {
    for (size_t joint = 0; joint < set.group_count * BLWI_GROUP_JOINTS; joint += QUAD) {
        const unsigned needed = quad_bits(set, joint);
        if (needed == 0) {
            continue;
        }
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            wide_prefetch((const float*)upcoming[lane] + word_at(set.group_count, part, 0, 0) + 3 * joint);
        }
        wf words[3][QUAD];
        WIDE_UNROLL
        for (size_t c = 0; c < 3; c++) {
            load_quad(records, word_at(set.group_count, part, joint, c), words[c]);
        }
        for (size_t k = 0; k < QUAD; k++) {
            if ((needed >> k & 1) != 0) {
                add_offset(is_rotation, (wf3){words[0][k], words[1][k], words[2][k]}, by,
                           lane_pose + (joint + k) * JOINT_FLOATS + plane_of(part, 0), WIDE);
            }
        }
    }
}

WIDE_INLINE void point_at_records(const blwi_lane_transitions* transitions, const float* records[WIDE]) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        records[lane] = (const float*)transitions->records[lane];
    }
}

static void apply(const blwi_lane_transitions* transitions, const blwi_joint_set* joints, float* lane_pose) {
    const float* records[WIDE];
    point_at_records(transitions, records);
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        const factors by = factors_of(transitions, records, part);
        if (!wi_any(by.is_active)) {
            continue;
        }
        if (part == BLWI_ROTATION) {
            apply_part(true, part, records, transitions->upcoming, by, *joints, lane_pose);
        } else {
            apply_part(false, part, records, transitions->upcoming, by, *joints, lane_pose);
        }
    }
}

static void apply_single(const blwi_lane_transitions* transitions, size_t group_count, float* pose) {
    const float* records[WIDE];
    point_at_records(transitions, records);
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        const factors by = factors_of(transitions, records, part);
        for (size_t joint = 0; wi_any(by.is_active) && joint < group_count * BLWI_GROUP_JOINTS; joint += WIDE) {
            const wf3 words = wf3_load(records[0] + word_at(group_count, part, joint, 0), BLWI_GROUP_JOINTS);
            add_offset(part == BLWI_ROTATION, words, by, pose + blwi_pose_offset(joint, part), BLWI_GROUP_JOINTS);
        }
    }
}

const blwi_transition_kernels WIDE_NAME(blwi_transition) = {
    .subtract = subtract, .encode = encode, .apply = apply, .apply_single = apply_single};
