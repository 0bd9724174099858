/* From a glTF sampler's accessors to a track's keys. Nothing here refers to JSON. */
#ifndef BLWI_IMPORT_KEYS_H
#define BLWI_IMPORT_KEYS_H

#include "import/accessor.h"
#include "import/asset.h"

enum {
    BLWI_CUBIC_PARTS = 3 /* In-tangent, value, out-tangent. */
};

typedef struct blwi_sampler {
    blwi_accessor times;
    blwi_accessor values;
    blw_interpolation interpolation;
    blw_value_type type;
    uint32_t width; /* Floats in one of the track's values. */
} blwi_sampler;

/* One channel of a clip. */
typedef struct blwi_clip_channel {
    blwi_sampler sampler; /* Its width is 0 for a channel that is ignored. */
    uint32_t node;        /* Or BLW_NONE. */
    blwi_property property;
} blwi_clip_channel;

static inline bool blwi_channel_moves_joint(const blwi_clip_channel* channel) {
    return channel->sampler.width != 0 && channel->node != BLW_NONE && channel->property != BLWI_WEIGHTS;
}

static inline uint64_t blwi_sampler_numbers(const blwi_sampler* sampler) {
    return sampler->times.count + blwi_accessor_numbers(&sampler->values);
}

/* Reads and checks the times alone, and gives the first and the last. Either may be negative. */
blw_result blwi_sampler_span(blwi_load* load, const blwi_sampler* sampler, blw_time* first, blw_time* last);

/* Keys a track in a clip. What lies before time 0 is cut off, and `is_cut` is then set. */
blw_result blwi_sampler_key(blwi_load* load, const blwi_sampler* sampler, blw_timeline_builder* builder, blw_clip clip,
                            blw_track track, bool* is_cut);

#endif
