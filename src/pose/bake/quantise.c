#include "pose/bake/quantise.h"

#include "core/dvector.h"
#include "pose/run.h"

/* The projection has its pole at w = -1. A rotation keeps its sign from frame to frame until it comes this near. */
static const float least_w = -0.3f;

/* Coarser rotations could lie further apart than the slerp kernel allows. */
static const double largest_rotation_distance = 1.0 / 512;

enum {
    MAX_RUN_VALUES = BLWI_RUN_PACKS * BLWI_PACK_CHANNELS * (3 + 3 + BLWI_CURVE_ROWS * (3 + 4)),
    MAX_STEP_CODE = UINT8_MAX,
    BEND_CODES = BLWI_STEP_CODES_PER_OCTAVE, /* A bend counts for a quarter at most, so its step is twice as large. */
    SHORTEST_SEGMENT_SHIFT = 3,
    LONGEST_SEGMENT_SHIFT = 7
};

static size_t frame_count_of(const blwi_pose_draft* draft, const blwi_draft_channel* channel) {
    return draft->key_times.items[channel->key_times].count;
}

static void project_rotations(blwi_pose_draft* draft, const blwi_draft_channel* channel) {
    const size_t step = channel->step;
    float* key = draft->keys.items + channel->first_key;
    double sign = key[3 * step] < 0.0f ? -1.0 : 1.0;
    for (size_t frame = 0; frame < frame_count_of(draft, channel); frame++, key += 4 * step) {
        sign = sign * key[3 * step] < least_w ? -sign : sign;
        for (size_t c = 0; c < 3; c++) {
            key[c * step] = blwi_narrow(sign * key[c * step] / (1.0 + sign * key[3 * step]));
        }
    }
}

bool blwi_quantiser_open(const blw_context* context, blwi_pose_draft* draft, blwi_quantiser* quantiser) {
    for (size_t i = 0; i < draft->channels.count; i++) {
        if (draft->channels.items[i].form == BLWI_LINEAR_ROTATIONS) {
            project_rotations(draft, &draft->channels.items[i]);
        }
    }
    return BLWI_ARRAY_RESERVE(context, &quantiser->levels, draft->keys.count) &&
           BLWI_ARRAY_RESERVE(context, &quantiser->step_codes, draft->channels.count) &&
           BLWI_ARRAY_RESERVE(context, &quantiser->series, MAX_RUN_VALUES);
}

/* The largest whose step is not over the given one, or else 0. */
static uint32_t step_code_under(double step) {
    uint32_t code = 0;
    for (uint32_t bit = (MAX_STEP_CODE + 1) / 2; bit > 0; bit /= 2) {
        code += blwi_step_of(code + bit) <= step ? bit : 0;
    }
    return code;
}

static uint32_t code_of_value(uint32_t code, blwi_pack_form form, size_t value) {
    const bool is_bend = value >= blwi_form_components(form);
    return is_bend && code + BEND_CODES <= MAX_STEP_CODE ? code + BEND_CODES : code;
}

/* Each component is within half a step. The projection halves distances at most, and bends add 0.8 of a step's error.
 */
static double step_within(blwi_pack_form form, double distance) {
    if (!blwi_form_is_rotation(form)) {
        return distance / (blwi_form_is_curved(form) ? 0.87 * 1.8 : 0.87);
    }
    const double chord = distance < largest_rotation_distance ? distance : largest_rotation_distance;
    return chord / (blwi_form_is_curved(form) ? 1.8 : 0.87 * 2);
}

bool blwi_quantise_channel(blwi_quantiser* quantiser, const blwi_pose_draft* draft, size_t index, double distance) {
    const blwi_draft_channel* channel = &draft->channels.items[index];
    const size_t frame_count = frame_count_of(draft, channel);
    const size_t values = blwi_form_values(blwi_form_quantised(channel->form));
    float largest = 0.0f;
    for (size_t i = 0; i < frame_count * values; i++) {
        const float size = fabsf(blwi_pose_draft_value(draft, channel, i % frame_count, i / frame_count));
        largest = size > largest ? size : largest;
    }
    const double most_level = BLWI_LEVEL_BIAS - 1;
    const double wanted = step_within(channel->form, distance);
    uint32_t code = step_code_under(wanted);
    while (code < MAX_STEP_CODE && blwi_step_of(code) * most_level < largest) {
        code++;
    }
    quantiser->step_codes.items[index] = (uint8_t)code;
    for (size_t value = 0; value < values; value++) {
        const blwi_level_series series = blwi_quantiser_series(quantiser, draft, channel, value);
        const double step = blwi_step_of(series.step_code);
        for (size_t frame = 0; frame < frame_count; frame++) {
            const double level = blwi_pose_draft_value(draft, channel, frame, value) / step;
            const double bounded = level < -most_level ? -most_level : level > most_level ? most_level : level;
            ((int32_t*)series.levels)[frame * series.stride] = (int32_t)(bounded + (bounded < 0.0 ? -0.5 : 0.5));
        }
    }
    return blwi_step_of(code) <= wanted && blwi_step_of(code) * most_level >= largest;
}

blwi_level_series blwi_quantiser_series(const blwi_quantiser* quantiser, const blwi_pose_draft* draft,
                                        const blwi_draft_channel* channel, size_t value) {
    const uint32_t code = quantiser->step_codes.items[channel - draft->channels.items];
    return (blwi_level_series){quantiser->levels.items + channel->first_key + value * channel->step,
                               (uint32_t)blwi_form_values(channel->form) * channel->step,
                               code_of_value(code, channel->form, value)};
}

typedef struct level_range {
    int32_t lowest;
    uint32_t width; /* In bits. */
} level_range;

static level_range range_of(blwi_level_series series, blwi_segment_frames frames) {
    int32_t lowest = INT32_MAX;
    int32_t highest = INT32_MIN;
    for (size_t frame = frames.first; frame < frames.first + frames.count; frame++) {
        const int32_t level = series.levels[frame * series.stride];
        lowest = level < lowest ? level : lowest;
        highest = level > highest ? level : highest;
    }
    uint32_t width = 0;
    while ((highest - lowest) >> width != 0) {
        width++;
    }
    BLWI_ASSERT(width <= BLWI_MAX_LEVEL_BITS);
    return (level_range){lowest, width};
}

/* The bytes are zeros so far. */
static void put_bits(unsigned char* bytes, uint32_t offset, uint32_t value) {
    bytes += offset / 8;
    for (uint32_t left = value << offset % 8; left != 0; left >>= 8) {
        *bytes++ |= (unsigned char)left;
    }
}

static void write_segment(const blwi_level_series* series, size_t count, blwi_segment_frames frames, size_t frame_bytes,
                          unsigned char* segment) {
    uint32_t* ranges = (void*)segment;
    uint16_t* bit_offsets = (void*)(ranges + count);
    unsigned char* bits = segment + blwi_segment_header_bytes(count);
    uint32_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        const level_range range = range_of(series[i], frames);
        ranges[i] = (uint32_t)(range.lowest + BLWI_LEVEL_BIAS) << 8 | series[i].step_code;
        bit_offsets[i] = (uint16_t)offset;
        for (size_t frame = 0; frame < frames.count; frame++) {
            const int32_t level = series[i].levels[(frames.first + frame) * series[i].stride];
            put_bits(bits + frame * frame_bytes, offset, (uint32_t)(level - range.lowest));
        }
        offset += range.width;
    }
    for (size_t i = count; i < count + BLWI_PACK_CHANNELS; i++) {
        bit_offsets[i] = (uint16_t)offset;
    }
}

void blwi_lay_out_segments(const blwi_run* run, const blwi_level_series* series, size_t frame_count,
                           blwi_layout* layout) {
    const size_t count = run->frame_values;
    for (size_t segment = 0; segment < blwi_segment_count(frame_count, run->segment_shift); segment++) {
        const blwi_segment_frames frames = blwi_segment_frames_at(frame_count, run->segment_shift, segment);
        size_t frame_bits = 0;
        for (size_t i = 0; i < count; i++) {
            frame_bits += range_of(series[i], frames).width;
        }
        const uint32_t offset = blwi_segment_lay_out(count, frames.count, frame_bits, layout);
        if (layout->block != NULL) {
            ((uint32_t*)(void*)(layout->block + run->frames))[segment] = offset;
            write_segment(series, count, frames, blwi_frame_bytes(frame_bits), layout->block + offset);
        }
    }
    blwi_segments_end(layout);
}

/* Short segments have narrow ranges, and long ones have few. */
uint32_t blwi_choose_segment_shift(const blwi_level_series* series, size_t count, size_t frame_count) {
    uint32_t best = 0;
    uint64_t least_bytes = UINT64_MAX;
    for (uint32_t shift = SHORTEST_SEGMENT_SHIFT; shift <= LONGEST_SEGMENT_SHIFT + 1; shift++) {
        const blwi_run run = {.frame_values = (uint32_t)count,
                              .segment_shift =
                                  shift <= LONGEST_SEGMENT_SHIFT ? (uint16_t)shift : BLWI_MAX_SEGMENT_SHIFT};
        blwi_layout measure = {NULL, blwi_segment_count(frame_count, run.segment_shift) * sizeof(uint32_t)};
        blwi_lay_out_segments(&run, series, frame_count, &measure);
        best = measure.used < least_bytes ? run.segment_shift : best;
        least_bytes = measure.used < least_bytes ? measure.used : least_bytes;
    }
    return best;
}

void blwi_quantiser_free(const blw_context* context, blwi_quantiser* quantiser) {
    BLWI_ARRAY_FREE(context, &quantiser->levels);
    BLWI_ARRAY_FREE(context, &quantiser->step_codes);
    BLWI_ARRAY_FREE(context, &quantiser->series);
}
