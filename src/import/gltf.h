/* Reading glTF 2.0. Only what animation needs is looked at, so a fault in a mesh or a texture does not matter. */
#ifndef BLWI_IMPORT_GLTF_H
#define BLWI_IMPORT_GLTF_H

#include "import/asset.h"
#include "import/json.h"

typedef struct blwi_gltf {
    blwi_load* load;
    blw_asset* asset;
    json_t *nodes, *meshes, *skins, *animations, *accessors, *views, *buffers; /* Arrays of objects, or NULL. */
    blwi_bytes binary_chunk;                                                   /* A GLB's, or NULL. */
    blwi_bytes* buffer_bytes;                                                  /* Each is read at its first use. */
} blwi_gltf;

typedef struct blwi_component_type {
    uint16_t code;
    uint8_t size;
    bool is_signed;
    bool is_float;
} blwi_component_type;

/* Evenly spaced elements, all inside a buffer. */
typedef struct blwi_elements {
    const uint8_t* data;
    size_t stride;
} blwi_elements;

/* A typed array that has been checked and found, but not yet decoded. */
typedef struct blwi_accessor {
    uint32_t index;
    uint64_t count;
    size_t width; /* Components in an element. */
    blwi_component_type component;
    bool normalised;
    blwi_elements elements; /* NULL data stands for zeros. */
} blwi_accessor;

bool blwi_glb_has_magic(blwi_bytes file);
blw_result blwi_glb_split(blwi_load* load, blwi_bytes file, blwi_bytes* json_chunk, blwi_bytes* binary_chunk);

blw_result blwi_gltf_read(blwi_load* load, const json_t* root, blwi_bytes binary_chunk, blw_asset* asset);
blw_result blwi_gltf_read_nodes(blwi_gltf* gltf);
blw_result blwi_gltf_read_skins(blwi_gltf* gltf);
blw_result blwi_gltf_read_animations(blwi_gltf* gltf);

/* Finds the accessor that a field names, whose elements must have `width` components: 1, 3, 4 or 16. */
blw_result blwi_accessor_find(blwi_gltf* gltf, const json_t* object, const char* key, size_t width,
                              blwi_accessor* accessor);

/* Writes count * width finite floats. */
blw_result blwi_accessor_read(blwi_gltf* gltf, const blwi_accessor* accessor, float* values);

/* An unsigned number of 1, 2 or 4 bytes, at any alignment. */
static inline uint32_t blwi_little_endian(const uint8_t* bytes, size_t size) {
    BLWI_ASSERT(size == 1 || size == 2 || size == 4);
    uint32_t value = bytes[0];
    if (size >= 2) {
        value |= (uint32_t)bytes[1] << 8U;
    }
    if (size == 4) {
        value |= (uint32_t)bytes[2] << 16U | (uint32_t)bytes[3] << 24U;
    }
    return value;
}

#endif
