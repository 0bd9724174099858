/* What an asset holds. The readers of each format fill it. */
#ifndef BLWI_IMPORT_ASSET_H
#define BLWI_IMPORT_ASSET_H

#include "billow/import.h"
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
} blwi_asset_node;

typedef struct blwi_asset_skin {
    uint32_t joint_count;
    uint32_t* joints;
    float* inverse_binds; /* 4x4, column by column. NULL if the file gives none, which means identities. */
} blwi_asset_skin;

typedef struct blwi_asset_frame {
    blw_sheet_frame info; /* Its strings are NULL here, because the name tables move as they grow. */
    uint32_t image;
    bool has_own_duration;
} blwi_asset_frame;

struct blw_asset {
    blw_context context;
    blw_asset_kind kind;
    size_t max_baked_bytes;

    blw_timeline_builder* builder;
    BLWI_ARRAY(blwi_asset_node) nodes;
    blwi_names node_names;
    BLWI_ARRAY(blwi_asset_skin) skins;
    blwi_names skin_names;

    blw_sprite_builder* sprite_builder;
    BLWI_ARRAY(blwi_asset_frame) frames;
    blwi_names frame_names;
    blwi_names images;
};

#endif
