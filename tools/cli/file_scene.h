/* The scene that `billow demo FILE` runs. Entity i plays clip i, counted round, from its own start in the past. */
#ifndef CLI_FILE_SCENE_H
#define CLI_FILE_SCENE_H

#include "cli/loaded_file.h"
#include "scenes/scene.h"

/* The picture is a grid, with one of the first entities in each cell. */
enum {
    CELL_COLUMNS = 5,
    CELL_ROWS = 3,
    CELLS = CELL_COLUMNS * CELL_ROWS,
    CELL_WIDTH = CANVAS_WIDTH / CELL_COLUMNS,
    CELL_HEIGHT = 110,
    CELL_LABEL_HEIGHT = 16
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
    blw_matrix_output* skins;
    size_t skin_count;

    struct node_view* view; /* NULL unless a glTF is recorded. */
} file_scene;

/* It has no `create`, as it needs the file. */
extern const scene_type file_scene_type;

/* 0 entities means a number that suits the file. The file must outlive the scene. */
status file_scene_create(loaded_file* file, size_t entities, bool recorded, file_scene** scene);

#endif
