/* One channel of a glTF animation, checked and measured before any of its keys is read. */
#ifndef BLWI_IMPORT_GLTF_CHANNEL_H
#define BLWI_IMPORT_GLTF_CHANNEL_H

#include "import/gltf.h"
#include "import/keys.h"

/* What a channel animates: a node's property, or else whatever a pointer names, or else nothing that is known. */
typedef struct blwi_gltf_target {
    uint32_t node; /* Or BLW_NONE. */
    blwi_property property;
    const char* pointer; /* NULL unless it comes from KHR_animation_pointer. */
} blwi_gltf_target;

/* The name that glTF gives a property, as "rotation". */
const char* blwi_property_name(blwi_property property);

/* A channel's object for KHR_animation_pointer, or NULL if it has none or has an ordinary target too. */
const json_t* blwi_gltf_channel_pointer(const json_t* channel);

blw_result blwi_gltf_channel_target(blwi_gltf* gltf, const json_t* channel, blwi_gltf_target* target);

/* A sampler with no keys comes back with a width of 0. */
blw_result blwi_gltf_channel_sampler(blwi_gltf* gltf, const json_t* samplers, const json_t* channel,
                                     blwi_gltf_target target, blwi_sampler* sampler);

/* Declares a target's track, with the file's own value as its default. A node learns of its tracks. */
blw_result blwi_gltf_add_track(blwi_gltf* gltf, blwi_gltf_target target, blw_value_type type, uint32_t width,
                               blw_track* track);

#endif
