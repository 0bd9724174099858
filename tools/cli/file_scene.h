/* The scene that `billow demo FILE` runs. Entity i plays clip i, counted round, from its own start in the past. */
#ifndef CLI_FILE_SCENE_H
#define CLI_FILE_SCENE_H

#include "cli/images.h"
#include "scenes/scene.h"

/* The picture is a grid, with one of the first entities in each cell. */
enum {
    MAX_CELLS = 8,
    CELL_COLOUR = 0x323B4B
};

typedef struct file_scene {
    const loaded_file* file;
    blw_batch batch;
    blw_time* started;
    blw_clip* clips;

    /* Everything that a step writes: a packed array of floats for each output, or a sheet's frame indices. */
    void* values;
    size_t bytes_per_entity;
    blw_output* tracks;
    size_t track_count;
    blw_matrix_output* skins; /* For a baked file with no skin, one output of every joint. */
    size_t skin_count;

    /* The rest is zero unless the scene is recorded. A glTF has one of the two views. */
    size_t cell_count, cell_columns;
    int cell_width, cell_height; /* In pixels, without the label. */
    images decoded;
    struct mesh_view* meshes;
    struct node_view* nodes;
} file_scene;

/* A batch of one of a glTF's entities. */
static inline blw_batch file_scene_entity(const file_scene* scene, size_t entity, blw_time now) {
    return (blw_batch){
        .now = now, .count = 1, .started = &scene->started[entity], .clip = scene->clips[entity], .wrap = BLW_LOOP};
}

/* It has no `create`, as it needs the file. */
extern const scene_type file_scene_type;

/* 0 entities means a number that suits the file. The file must outlive the scene. */
status file_scene_create(loaded_file* file, size_t entities, bool recorded, file_scene** scene);

#endif
