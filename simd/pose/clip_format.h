/* One baked pose clip. It is a single block with no pointer in it: offsets are in bytes from its start.
 *
 * A clip lists only the channels that differ from the rest pose. They are stored in packs of up to eight, taken from
 * any joints, so that a vector of keys is full. Packs with the same key times make a run. The block is a header, the
 * runs, and then for each run in turn:
 *
 *     its packs, by form
 *     its key times, and the cells that index them
 *     its frames, as [frame][pack][row][component][channel]; or if it is quantised, the offset of each segment
 *     the values of its constant packs, as [pack][component][channel]
 *     BLWI_PACK_CHANNELS zeros
 *     if it is quantised, its segments, and BLWI_SEGMENTS_PADDING bytes
 *
 * A short pack takes no room for the channels that it lacks. A vector load then runs on into other keys, which are
 * finite, and those lanes are dropped.
 *
 * A quantised value is a whole number, its level, times a step. A segment has the frames of 2^segment_shift intervals,
 * so it repeats the last frame of the one before. It is:
 *
 *     32 bits for each of a frame's values: its lowest level in the segment plus BLWI_LEVEL_BIAS, above its step's code
 *     16 bits for each value: the bit of a frame at which it begins; and then BLWI_PACK_CHANNELS times, the frame's end
 *     the frames, each of whole bytes, with what each value has above its lowest level
 *
 * A quantised linear rotation is stored as its stereographic projection, xyz / (1 + w), which needs no root to undo. */
#ifndef BLWI_SIMD_POSE_CLIP_FORMAT_H
#define BLWI_SIMD_POSE_CLIP_FORMAT_H

#include "simd/pose/lane_pose.h"

#include <string.h>

enum {
    BLWI_PACK_CHANNELS = 8,
    BLWI_RUN_PACKS = 8, /* The most of each form in a run. */
    BLWI_CURVE_ROWS = 3
};

enum {
    BLWI_MAX_LEVEL_BITS = 24,
    BLWI_LEVEL_BIAS = 1 << (BLWI_MAX_LEVEL_BITS - 1),
    BLWI_MAX_SEGMENT_SHIFT = 30,
    BLWI_SEGMENTS_PADDING = 16,

    /* A step's code is the low six bits of a float's exponent and the top two of its fraction. Code 0 is 2^-32. */
    BLWI_STEP_CODES_PER_OCTAVE = 4,
    BLWI_STEP_CODE_SHIFT = 21,
    BLWI_LEAST_STEP_BITS = (127 - 32) << 23
};

static inline float blwi_step_of(uint32_t code) {
    const uint32_t bits = (code << BLWI_STEP_CODE_SHIFT) + BLWI_LEAST_STEP_BITS;
    float step;
    memcpy(&step, &bits, sizeof step);
    return step;
}

static inline size_t blwi_segment_header_bytes(size_t frame_values) {
    return frame_values * sizeof(uint32_t) + (frame_values + BLWI_PACK_CHANNELS) * sizeof(uint16_t);
}

static inline size_t blwi_frame_bytes(size_t frame_bits) {
    return (frame_bits + 7) / 8;
}

/* How a pack gets from a frame's values to the next one's, at the fraction t. A curve's frame has two more rows of
 * values, its bends, and adds t(1 - t)(first + second t) to the straight line. */
typedef enum blwi_pack_form {
    BLWI_CONSTANT_VECTORS,
    BLWI_CONSTANT_ROTATIONS,
    BLWI_LINEAR_VECTORS,
    BLWI_LINEAR_ROTATIONS, /* Slerp. */
    BLWI_CURVED_VECTORS,
    BLWI_CURVED_ROTATIONS, /* Normalised afterwards. */
    BLWI_QUANTISED_LINEAR_VECTORS,
    BLWI_QUANTISED_LINEAR_ROTATIONS,
    BLWI_QUANTISED_CURVED_VECTORS,
    BLWI_QUANTISED_CURVED_ROTATIONS,
    BLWI_PACK_FORMS
} blwi_pack_form;

/* Each form for rotations follows its like for vectors. */
static inline bool blwi_form_is_rotation(blwi_pack_form form) {
    return form % 2 != 0;
}

static inline bool blwi_form_is_constant(blwi_pack_form form) {
    return form <= BLWI_CONSTANT_ROTATIONS;
}

static inline bool blwi_form_is_curved(blwi_pack_form form) {
    return form == BLWI_CURVED_VECTORS || form == BLWI_CURVED_ROTATIONS || form >= BLWI_QUANTISED_CURVED_VECTORS;
}

static inline bool blwi_form_is_quantised(blwi_pack_form form) {
    return form >= BLWI_QUANTISED_LINEAR_VECTORS;
}

/* Of a form of floats. Constants stay as they are. */
static inline blwi_pack_form blwi_form_quantised(blwi_pack_form form) {
    return blwi_form_is_constant(form) ? form
                                       : (blwi_pack_form)(form - BLWI_LINEAR_VECTORS + BLWI_QUANTISED_LINEAR_VECTORS);
}

static inline size_t blwi_form_components(blwi_pack_form form) {
    return blwi_form_is_rotation(form) ? 4 : 3;
}

/* The numbers that one channel has in one frame. */
static inline size_t blwi_form_values(blwi_pack_form form) {
    if (form == BLWI_QUANTISED_LINEAR_ROTATIONS) {
        return 3;
    }
    return blwi_form_components(form) * (blwi_form_is_curved(form) ? BLWI_CURVE_ROWS : 1);
}

/* How a pack's channels lie in the API's pose. */
typedef enum blwi_pack_spread {
    BLWI_PACK_SCATTERED,
    BLWI_PACK_IS_GROUP,     /* They are one part of all the joints of a group, in their order. */
    BLWI_PACK_IN_TWO_GROUPS /* Each shares a part and a group with the pack's first channel, or with its last. */
} blwi_pack_spread;

typedef struct blwi_channel_pack {
    uint32_t targets[BLWI_PACK_CHANNELS]; /* Padded with the spare channel's. */

    /* For BLWI_PACK_IN_TWO_GROUPS, four bits for each joint of the two: the lane that it takes, or 8 for none. */
    uint32_t lanes_of_joints[2];

    uint16_t first_value; /* Its place among a frame's values, or among the run's constants. */
    uint8_t channel_count;
    uint8_t spread;
} blwi_channel_pack;

typedef struct blwi_run {
    uint32_t packs;
    uint32_t times; /* Lane times, rising from 0, and then INT32_MAX. */
    uint32_t cells; /* For each span of 2^cell_shift ticks, and one more: the frame in force as it begins. */
    uint32_t cell_shift;
    uint32_t last_time;
    uint32_t frames;
    uint32_t frame_values;
    uint32_t constants;
    uint16_t segment_shift; /* 0 if its frames are floats. Otherwise they are all quantised, and two or more. */
    uint8_t pack_counts[BLWI_PACK_FORMS];
} blwi_run;

typedef struct blwi_pose_clip {
    uint32_t size; /* In bytes. */
    uint32_t run_count;
    uint32_t channel_count; /* In all its packs. None comes twice. */
    float error;
} blwi_pose_clip;

static inline const void* blwi_clip_at(const blwi_pose_clip* clip, size_t offset) {
    return (const unsigned char*)clip + offset;
}

static inline const blwi_run* blwi_clip_runs(const blwi_pose_clip* clip) {
    return blwi_clip_at(clip, sizeof *clip);
}

/* Slerp at t is the normalised straight blend at t + c(linear + c quadratic), where c is the squared chord between the
 * two rotations. These are the first terms of that series: good to 0.002 degree for keys 75 degrees apart.
 * Slerp is from Shoemake, "Animating Rotation with Quaternion Curves", 1985. */
typedef struct blwi_slerp_terms {
    float linear;
    float quadratic;
} blwi_slerp_terms;

static inline blwi_slerp_terms blwi_slerp_terms_at(float t) {
    const float centred = t - 0.5f;
    const float lag = centred * t * (t - 1.0f);
    return (blwi_slerp_terms){lag * (1.0f / 3.0f), lag * (centred * centred + 0.25f) * (2.0f / 15.0f)};
}

#endif
