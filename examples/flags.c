/* A hundred flags on poles, each in its own wind, written straight into a vertex buffer. */
#include <billow/cloth.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FLAGS = 100,
    COLUMNS = 16,
    ROWS = 10
};

typedef struct vertex {
    blw_vec3 position;
    blw_vec3 normal;
    blw_vec2 texture;
} vertex;

static vertex vertices[FLAGS][COLUMNS * ROWS];
static blw_vec3 winds[FLAGS];
static blw_error error;

static void check(blw_result result) {
    if (result != BLW_OK) {
        puts(error.message);
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    const blw_cloth_grid grid = {.columns = COLUMNS,
                                 .rows = ROWS,
                                 .across = {0.1f, 0, 0},
                                 .down = {0, -0.1f, 0},
                                 .pinned_edges = BLW_CLOTH_FIRST_COLUMN};
    blw_cloth_shape* shape;
    check(blw_cloth_shape_create(NULL, &(blw_cloth_shape_desc){.grid = &grid}, &shape, &error));

    blw_cloth_batch* flags;
    check(blw_cloth_batch_create(NULL, &(blw_cloth_batch_desc){.shape = shape, .capacity = FLAGS}, &flags, &error));
    for (int i = 0; i < FLAGS; i++) {
        check(blw_cloth_add(flags, &(blw_cloth_placement){.position = {0, 5, 3 * (float)i}}, NULL, &error));
        winds[i] = (blw_vec3){0.1f * (float)i, 0, 0.5f};
    }

    const blw_cloth_output output = {.space = BLW_CLOTH_WORLD_SPACE,
                                     .positions = &vertices[0][0].position,
                                     .normals = &vertices[0][0].normal,
                                     .vertex_stride = sizeof(vertex)};
    const blw_cloth_step_desc step = {.count = FLAGS, .step = blw_frames(1, 60), .winds = winds, .output = &output};
    for (int frame = 0; frame < 180; frame++) {
        check(blw_cloth_batch_step(flags, &step, &error));
    }

    for (int i = 0; i < FLAGS; i += 33) {
        const blw_vec3 tip = vertices[i][COLUMNS - 1].position;
        printf("in %.1f m/s of wind, the tip is %.2f m from the pole and %.2f m up\n", winds[i].x, tip.x, tip.y);
    }
    blw_cloth_batch_destroy(flags);
    blw_cloth_shape_destroy(shape);
    return 0;
}
