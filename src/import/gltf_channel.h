/* One channel of a glTF animation, checked and measured before any of its keys is read. */
#ifndef BLWI_IMPORT_GLTF_CHANNEL_H
#define BLWI_IMPORT_GLTF_CHANNEL_H

#include "import/gltf.h"

typedef struct blwi_gltf_channel {
    uint32_t node; /* BLW_NONE for a channel that is ignored. */
    blwi_property property;
    blw_interpolation interpolation;
    blwi_accessor times;
    blwi_accessor values;
    size_t width; /* Floats in one of the track's values. */
} blwi_gltf_channel;

/* The name that glTF gives a property, as "rotation". */
const char* blwi_property_name(blwi_property property);

/* Also counts the channel's numbers against the load's limit. */
blw_result blwi_gltf_channel_describe(blwi_gltf* gltf, const json_t* samplers, const json_t* json,
                                      blwi_gltf_channel* channel);

/* How many floats of scratch memory keying takes. */
size_t blwi_gltf_channel_floats(const blwi_gltf_channel* channel);

blw_result blwi_gltf_channel_key(blwi_gltf* gltf, const blwi_gltf_channel* channel, blw_chain* keys, float* scratch);

#endif
