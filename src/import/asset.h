/* What an asset holds. The readers of each format fill it. */
#ifndef BLWI_IMPORT_ASSET_H
#define BLWI_IMPORT_ASSET_H

#include "billow/import.h"
#include "core/blocks.h"
#include "core/names.h"

typedef enum blwi_property {
    BLWI_TRANSLATION = 0,
    BLWI_ROTATION,
    BLWI_SCALE,
    BLWI_WEIGHTS,
    BLWI_PROPERTY_COUNT
} blwi_property;

enum {
    BLWI_MAT4_FLOATS = 16
};

typedef struct blwi_asset_node {
    uint32_t parent;
    blw_transform rest;
    blw_track tracks[BLWI_PROPERTY_COUNT];
    uint32_t keyed_weights; /* How many floats its weights track has. */
    uint32_t mesh, skin;
    const float* morph_weights; /* One for each of its mesh's targets. */
} blwi_asset_node;

#define BLWI_BARE_NODE  \
    ((blwi_asset_node){ \
        .parent = BLW_NONE, .tracks = {BLW_NONE, BLW_NONE, BLW_NONE, BLW_NONE}, .mesh = BLW_NONE, .skin = BLW_NONE})

typedef struct blwi_asset_mesh {
    bool is_read; /* Only those that a node has are. */
    uint32_t primitive_count;
    blw_primitive* primitives; /* With their influences but no skin, which is the node's. */
    uint32_t target_count;
    const float* morph_weights;
    uint32_t joint_count; /* One more than the highest joint that has a weight, or 0. */

    /* The first primitive with that joint: its place here, and in the file, where some may have been left out. */
    uint32_t highest_primitive;
    size_t highest_in_file;
} blwi_asset_mesh;

typedef struct blwi_asset_skin {
    uint32_t joint_count;
    uint32_t* joints;
    float* inverse_binds; /* 4x4, column by column. NULL if the file gives none, which means identities. */
} blwi_asset_skin;

struct blw_asset {
    blw_context context;
    blw_asset_kind kind;
    size_t max_baked_bytes;
    blwi_blocks blocks; /* The arrays of meshes and images. */
    void* baked;        /* The latest baked file, or NULL. */
    blwi_names warnings;
    BLWI_ARRAY(blw_image_info) images; /* Without their names. */
    blwi_names image_names;

    blw_timeline_builder* builder;
    struct {
        const struct blwi_clip_channel* channels; /* Of all the file's clips, in order. */
        const size_t* ends;                       /* By clip. */
        uint32_t clip_count;                      /* 0 unless the joints' keys were left in the file. */
        blwi_blocks memory;                       /* These arrays, and what their accessors refer to. */
    } unread;
    BLWI_ARRAY(blwi_asset_node) nodes;
    blwi_names node_names;
    BLWI_ARRAY(blwi_asset_skin) skins;
    blwi_names skin_names;
    blwi_asset_mesh* meshes; /* NULL unless they were asked for. */

    blw_sprite_builder* sprite_builder;
    blw_sheet* sheet;
};

#endif
