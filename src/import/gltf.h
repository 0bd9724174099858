/* Reading glTF 2.0. Only what is asked for is looked at, so a fault in a mesh does not matter to the animations. */
#ifndef BLWI_IMPORT_GLTF_H
#define BLWI_IMPORT_GLTF_H

#include "import/accessor.h"
#include "import/asset.h"
#include "import/json.h"

/* A buffer, from its first use on. */
typedef struct blwi_gltf_source {
    blwi_buffer bytes;
    blw_result failure;
} blwi_gltf_source;

typedef struct blwi_gltf {
    blwi_load* load;
    blw_asset* asset;
    const json_t* root;
    json_t *nodes, *meshes, *skins, *animations, *accessors, *views, *buffers; /* Arrays of objects, or NULL. */
    blwi_buffer binary_chunk;                                                  /* A GLB's, or absent. */
    blwi_gltf_source* opened_buffers;
    blwi_buffer* opened_views; /* Each is absent until its first use. */
} blwi_gltf;

typedef struct blwi_gltf_view {
    uint32_t index;
    blwi_buffer bytes;
    uint64_t stride; /* 0 is tightly packed. */
} blwi_gltf_view;

/* Finds a file's JSON, and its binary chunk if it has one. A file that is not GLB is all JSON. */
blw_result blwi_glb_split(blwi_load* load, blwi_buffer file, bool* is_glb, blwi_buffer* json_chunk,
                          blwi_buffer* binary_chunk);

blw_result blwi_gltf_read(blwi_load* load, const json_t* root, blwi_buffer binary_chunk, blw_asset* asset);

/* Its steps, in order. */
blw_result blwi_gltf_read_nodes(blwi_gltf* gltf);
blw_result blwi_gltf_read_skins(blwi_gltf* gltf);
blw_result blwi_gltf_read_animations(blwi_gltf* gltf);
blw_result blwi_gltf_read_images(blwi_gltf* gltf);
blw_result blwi_gltf_read_meshes(blwi_gltf* gltf);
blw_result blwi_gltf_read_image_files(blwi_gltf* gltf);

/* Follows an object's bufferView. */
blw_result blwi_gltf_find_view(blwi_gltf* gltf, const json_t* object, blwi_gltf_view* view);

enum {
    BLWI_ANY_VECTOR = 0, /* As a width: from 1 to 4. */
    BLWI_ANY_TYPE = 255  /* Those, or a matrix of any size. */
};

/* Finds the accessor that a field names, whose elements must have `width` components: 1 to 4, or 16. */
blw_result blwi_gltf_find_accessor(blwi_gltf* gltf, const json_t* object, const char* key, uint32_t width,
                                   blwi_accessor* accessor);

/* Whether a field names an accessor whose count is 0. glTF forbids those, but exporters write them. */
bool blwi_gltf_accessor_is_empty(const blwi_gltf* gltf, const json_t* object, const char* key);

#endif
