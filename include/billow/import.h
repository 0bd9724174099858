/* Reading glTF, GLB, Aseprite and TexturePacker files. This is the optional library billow::import.
 *
 * An asset is a file's authoring data, checked and decoded. Bake from it what you need, then destroy it: nothing that
 * is made from an asset depends on it.
 *
 *     blw_asset* asset;
 *     blw_timeline* timeline;
 *     if (blw_asset_create(NULL, &(blw_asset_desc){.path = "Fox.glb"}, &asset, &error) != BLW_OK ||
 *         blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error) != BLW_OK) puts(error.message);
 *     blw_asset_destroy(asset);
 *
 * Nodes, skins, clips and frames keep the indices that they have in the file. Names are UTF-8, may be empty or
 * repeated, and live as long as the asset.
 *
 * While blw_asset_create runs, the JSON parser (Jansson) takes memory from its own allocator and not the context's:
 * up to about 300 bytes for each JSON value. */
#ifndef BILLOW_IMPORT_H
#define BILLOW_IMPORT_H

#include "billow/cloth_shape.h"
#include "billow/mesh.h"
#include "billow/pose_clips.h"
#include "billow/sheet.h"
#include "billow/sprite.h"
#include "billow/timeline_builder.h"

#if defined(_WIN32) && defined(BLW_SHARED) && defined(BLW_BUILDING_IMPORT)
#define BLW_IMPORT_API __declspec(dllexport)
#else
#define BLW_IMPORT_API BLW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_asset blw_asset;

/* Found from a file's content, never from its name. */
typedef enum blw_asset_kind {
    BLW_ASSET_GLTF = 0, /* .gltf or .glb: nodes, skins and a timeline builder. */
    BLW_ASSET_ASEPRITE, /* A sprite sheet: frames and a sprite builder. */
    BLW_ASSET_TEXTURE_PACKER
} blw_asset_kind;

/* Each is checked before the memory is taken, and going past one is BLW_ERROR_LIMIT. 0 is the default given here. */
typedef struct blw_import_limits {
    size_t max_file_bytes;  /* The file, those that it refers to, and what is decompressed from them. 256 MiB. */
    size_t max_depth;       /* Nesting of JSON arrays and objects, which the parser bounds at 2,048. 64. */
    size_t max_json_values; /* 2^21. */
    size_t max_nodes;       /* 65,536. */
    size_t max_clips;       /* 65,536, and it cannot be more. A sheet has at most BLW_SPRITE_MAX_CLIPS. */
    size_t max_frames;      /* In a sheet. 65,536. */

    /* The numbers in all keys and inverse bind matrices. In a sheet, each frame of each clip is one, and so is every 4
     * bytes of its name. What the file stores once and uses twice counts twice, so that a small file cannot ask for
     * much memory. 2^24. */
    size_t max_numbers;

    size_t max_baked_bytes; /* Of each thing that is baked from the asset. 128 MiB. */

    size_t max_mesh_numbers; /* In all vertices, indices and morph targets, counted as max_numbers are. 2^26. */

    /* With blw_asset_desc.clip_by_clip, the numbers in all the joints' keys. max_numbers then bounds those of each
     * clip, and the rest of the file's. 2^27. */
    size_t max_joint_numbers;
} blw_import_limits;

/* Supplies a file that the asset refers to: a glTF buffer, an image, or another sheet of a multi-pack. `uri` is as the
 * asset gives it, with a glTF's %-escapes decoded. It is NOT checked: it may be absolute or hold "..". Data URIs never
 * come here. The bytes must last until blw_asset_create returns. `error` is never NULL, and may be left alone. */
typedef blw_result blw_asset_reader(const char* uri, const void** data, size_t* size, void* user, blw_error* error);

typedef struct blw_asset_desc {
    /* Give a path (UTF-8), or the file's bytes. With both, the path only says where neighbouring files are. */
    const char* path;
    const void* data;
    size_t size;

    /* With no reader, a file may refer only to files under its own folder, once links are followed. */
    blw_asset_reader* reader;
    void* reader_user;

    double frame_rate; /* Frames a second, for a sheet's frames that have no duration. 0 is 10. */
    blw_import_limits limits;

    bool meshes; /* Reads a glTF's meshes too, for blw_asset_primitive. */
    bool images; /* Reads the files of a sheet's images, or of the meshes' base colour, for blw_asset_image_info. */

    /* For a character. The keys of nodes' translations, rotations and scales stay in the file, and are read one clip
     * at a time when pose clips are made. The timeline has the same tracks, clips and lengths, without those keys, so
     * it is small. The files, `data` and whatever the reader gave must then stay as they are while the asset lives. */
    bool clip_by_clip;
} blw_asset_desc;

typedef struct blw_node_info {
    const char* name;   /* NULL if there is no such node. */
    uint32_t parent;    /* BLW_NONE for a root. */
    blw_transform rest; /* A node's matrix is taken apart into this. */

    /* The tracks that animate the node, or BLW_NONE where no clip does. Their defaults are the node's own values.
     * They are named by JSON pointer, as "/nodes/3/rotation". */
    blw_track translation; /* A vec3. */
    blw_track rotation;    /* A quaternion. */
    blw_track scale;       /* A vec3. */
    blw_track weights;     /* A float array, with one for each morph target. */

    /* Indices in the file, or BLW_NONE. Nodes with the same mesh share their primitives' arrays. */
    uint32_t mesh;
    uint32_t skin;

    /* These are zero without blw_asset_desc.meshes. */
    uint32_t primitive_count;
    uint32_t morph_weight_count;
    const float* morph_weights; /* What they are when no clip sets them. Lives as long as the asset. */
} blw_node_info;

typedef enum blw_primitive_mode {
    BLW_PRIMITIVE_TRIANGLES = 0, /* Three indices each. Strips and fans become this. */
    BLW_PRIMITIVE_LINES,         /* Two indices each. Strips and loops become this. */
    BLW_PRIMITIVE_POINTS
} blw_primitive_mode;

/* The part of a mesh that has one material. Its arrays are packed, and live as long as the asset. */
typedef struct blw_primitive {
    /* Ready for blw_mesh_create. It has no morph targets, or the node's morph_weight_count. A vertex's weights add up
     * to 1. The vertex count is 0 if there is no such primitive. */
    blw_mesh_desc vertices;

    /* The skin whose matrices move the vertices. BLW_NONE if they follow the node's own model-space matrix. */
    uint32_t skin;

    blw_primitive_mode mode;
    const uint32_t* indices; /* Counted up from 0 if the file gives none. */
    size_t index_count;

    /* A point's colour is the product of base_colour, the vertex colours and the image. The first two are linear. */
    blw_vec4 base_colour;
    const blw_vec4* colours;   /* One a vertex, or NULL. */
    const blw_vec2* texcoords; /* One a vertex, or NULL. They are the image's, with its texture transform applied. */
    uint32_t image;            /* For blw_asset_image_info, or BLW_NONE. */
    bool double_sided;
} blw_primitive;

typedef struct blw_image_info {
    /* The file name as the asset gives it, unchecked. Empty if it is embedded, and NULL if there is no such image. */
    const char* name;

    /* The image's file, not decoded: usually a PNG or a JPEG. It lives as long as the asset. NULL without
     * blw_asset_desc.images, or if it could not be read, which a warning then says. */
    const void* data;
    size_t size;
} blw_image_info;

typedef struct blw_asset_bake_desc {
    float tolerance; /* These two are as in blw_pose_clips_desc. */
    float shell;

    /* Optional. It is called before each of a glTF's clips is baked, with how many are done. */
    void (*on_progress)(uint32_t done, uint32_t count, void* user);
    void* user;
} blw_asset_bake_desc;

/* The limits that zeros stand for. */
BLW_IMPORT_API blw_import_limits blw_import_limits_defaults(void);

BLW_IMPORT_API blw_result blw_asset_create(const blw_context* context, const blw_asset_desc* desc, blw_asset** asset,
                                           blw_error* error);
BLW_IMPORT_API void blw_asset_destroy(blw_asset* asset);

BLW_IMPORT_API blw_asset_kind blw_asset_get_kind(const blw_asset* asset);

/* What was ignored, repaired or ambiguous in the file: a line of text each, which lives as long as the asset. After
 * the first 100, a last one says how many more there were. NULL if there is no such warning. */
BLW_IMPORT_API uint32_t blw_asset_warning_count(const blw_asset* asset);
BLW_IMPORT_API const char* blw_asset_warning(const blw_asset* asset, uint32_t warning);

/* A sheet's images, or a glTF's. A glTF has none without blw_asset_desc.meshes. */
BLW_IMPORT_API uint32_t blw_asset_image_count(const blw_asset* asset);
BLW_IMPORT_API blw_image_info blw_asset_image_info(const blw_asset* asset, uint32_t image);

/* The first image with the name, as blw_sheet_frame.image gives it, or BLW_NONE. */
BLW_IMPORT_API uint32_t blw_asset_find_image(const blw_asset* asset, const char* name);

/* A glTF's animations as clips, ready for blw_timeline_bake. Add events, tracks or clips of your own first, if you
 * like. The builder belongs to the asset. NULL for a sheet.
 *
 * A channel of KHR_animation_pointer that points to a node's translation, rotation, scale or weights keys that node's
 * track. Any other gives a track of floats whose name is the pointer. */
BLW_IMPORT_API blw_timeline_builder* blw_asset_timeline_builder(blw_asset* asset);

BLW_IMPORT_API uint32_t blw_asset_node_count(const blw_asset* asset);
BLW_IMPORT_API blw_node_info blw_asset_node_info(const blw_asset* asset, uint32_t node);

/* The first node with the name, or BLW_NONE. */
BLW_IMPORT_API uint32_t blw_asset_find_node(const blw_asset* asset, const char* name);

/* `index` is less than the node's primitive_count. */
BLW_IMPORT_API blw_primitive blw_asset_primitive(const blw_asset* asset, uint32_t node, uint32_t index);

BLW_IMPORT_API uint32_t blw_asset_skin_count(const blw_asset* asset);

/* NULL if there is no such skin. */
BLW_IMPORT_API const char* blw_asset_skin_name(const blw_asset* asset, uint32_t skin);

/* What these five make is yours to destroy, and is in the asset's context.
 *
 * The skeleton has every node, and joint i is node i. An asset with no nodes gives BLW_ERROR_NOT_FOUND. */
BLW_IMPORT_API blw_result blw_asset_create_skeleton(const blw_asset* asset, blw_skeleton** skeleton, blw_error* error);

/* The skin at an index in the file, for this asset's skeleton. Its matrices are in the order that the mesh uses. */
BLW_IMPORT_API blw_result blw_asset_create_skin(const blw_asset* asset, uint32_t index, const blw_skeleton* skeleton,
                                                blw_skin** skin, blw_error* error);

/* Binds the timeline that this asset's builder baked to a skeleton. That may be another file's, as when animations
 * are exported apart from their character: then each joint takes the tracks of the node with its name, and it is an
 * error if the asset moves nodes and no joint takes any. Among nodes of one name, a joint goes before a mesh. */
BLW_IMPORT_API blw_result blw_asset_create_pose_clips(const blw_asset* asset, const blw_skeleton* skeleton,
                                                      const blw_timeline* timeline, blw_pose_clips** clips,
                                                      blw_error* error);

/* The same with options, such as a tolerance or a subset. The desc gives the skeleton and the timeline. Leave `tracks`
 * and `load_clip` NULL, since the asset supplies them. A max_bytes of 0 is limits.max_baked_bytes. */
BLW_IMPORT_API blw_result blw_asset_create_pose_clips_with(const blw_asset* asset, const blw_pose_clips_desc* desc,
                                                           blw_pose_clips** clips, blw_error* error);

/* Makes cloth of a primitive's triangles, vertex for vertex, where the rest pose puts them in model space. `desc` gives
 * the pins and all else but the geometry and the bones, or is NULL; a mesh in it gives only the weld distance. As its
 * bones, step the cloth with the matrices that would move the primitive: its skin's, or its node's one. Each vertex
 * keeps its four heaviest joints. */
BLW_IMPORT_API blw_result blw_asset_create_cloth_shape(const blw_asset* asset, uint32_t node, uint32_t primitive,
                                                       const blw_cloth_shape_desc* desc, blw_cloth_shape** shape,
                                                       blw_error* error);

/* A sheet's clips, ready for blw_sprites_bake. Add events or clips of your own first, if you like. The frame ids are
 * indices for blw_asset_frame. The builder belongs to the asset. NULL for a glTF.
 *
 * Aseprite's tags keep their order. With Split Layers, a clip for each tag and layer follows them, as "walk (hat)".
 * TexturePacker's animations loop, and are in the order of their names' bytes. A sheet with neither has a loop of every
 * frame, named "all", and then a loop for each run of numbered names, as "boom" from "boom 1.png" and "boom 2.png". */
BLW_IMPORT_API blw_sprite_builder* blw_asset_sprite_builder(blw_asset* asset);

/* A multi-pack sheet whose animations need its related sheets has their frames too, after its own. Where Split Layers
 * left out a layer's empty frame, one with no name and no size is added at the end, so that the layers stay in step.
 * So is one for a tag that keeps its place though the sheet has none of its frames. */
BLW_IMPORT_API uint32_t blw_asset_frame_count(const blw_asset* asset);
BLW_IMPORT_API blw_sheet_frame blw_asset_frame(const blw_asset* asset, uint32_t frame);

/* The first frame with the name, or BLW_NONE. */
BLW_IMPORT_API uint32_t blw_asset_find_frame(const blw_asset* asset, const char* name);

/* The same frames, with the slices. It belongs to the asset. NULL for a glTF. */
BLW_IMPORT_API const blw_sheet* blw_asset_sheet(const blw_asset* asset);

/* Makes a baked file (see baked.h) of all that a game needs to animate the asset, with whatever you added to its
 * builder. `desc` may be NULL. The bytes belong to the asset, until it is destroyed or baked again.
 *
 * A glTF gives a timeline. If it has nodes, a skeleton and pose clips follow, and then each skin under its own name.
 * Import it with clip_by_clip, or the timeline holds the joints' keys a second time. A sheet gives sprites and a sheet.
 * Meshes and images are not baked. */
BLW_IMPORT_API blw_result blw_asset_bake(blw_asset* asset, const blw_asset_bake_desc* desc, const void** bytes,
                                         size_t* size, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
