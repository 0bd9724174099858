/* A field of flags in a gusting wind. An entity is one flag, and the nearest rows are drawn, lit by their normals. */
#include "billow/cloth.h"
#include "core/maths.h"
#include "scenes/scene.h"
#include "scenes/view.h"

#include <stdlib.h>

enum {
    COLUMNS = 19,
    ROWS = 13,
    VERTICES = COLUMNS * ROWS,
    LIGHT_BANDS = 16,
    FIELD_COLUMNS = 7,
    MAX_DRAWN = 5 * FIELD_COLUMNS,
    POLE_COLOUR = 0xAEB6C2,
    GROUND_COLOUR = 0x1C2A27
};

/* In metres. */
#define CELL_SIZE 0.08f
#define POLE_HEIGHT 2.2f

static const camera view = {.eye = {0, 4.8f, 5.2f}, .focal_length = 520, .horizon = -64};

typedef struct flags {
    blw_cloth_shape* shape;
    blw_cloth_batch* batch;
    size_t count;
    int64_t frame;
    blw_vec3* winds;
    cloth_vertex* vertices;
} flags;

/* The top of a flag's pole. Each row fills from its middle outwards. */
static blw_vec3 pole_of(size_t flag) {
    const size_t row = flag / FIELD_COLUMNS;
    const size_t place = flag % FIELD_COLUMNS;
    const size_t steps_out = (place + 1) / 2;
    const float column = (float)steps_out * (place % 2 == 0 ? 1.0f : -1.0f);
    return (blw_vec3){2.1f * column - 0.15f - 1.05f * (float)(row % 2), POLE_HEIGHT, -2.4f * (float)row};
}

static void destroy(void* state) {
    flags* scene = state;
    blw_cloth_batch_destroy(scene->batch);
    blw_cloth_shape_destroy(scene->shape);
    free(scene->winds);
    free(scene->vertices);
    free(scene);
}

static blw_result create_cloth(const blw_context* context, flags* scene, blw_error* error) {
    const blw_cloth_grid grid = {.columns = COLUMNS,
                                 .rows = ROWS,
                                 .across = {CELL_SIZE, 0, 0},
                                 .down = {0, -CELL_SIZE, 0},
                                 .pinned_edges = BLW_CLOTH_FIRST_COLUMN};
    blw_result result =
        blw_cloth_shape_create(context, &(blw_cloth_shape_desc){.grid = &grid, .density = 0.15f}, &scene->shape, error);
    if (result == BLW_OK) {
        const blw_cloth_batch_desc desc = {.shape = scene->shape, .capacity = scene->count};
        result = blw_cloth_batch_create(context, &desc, &scene->batch, error);
    }
    for (size_t i = 0; result == BLW_OK && i < scene->count; i++) {
        result = blw_cloth_reset(scene->batch, i, &(blw_cloth_placement){.position = pole_of(i)}, error);
    }
    return result;
}

static blw_cloth_output output_of(const flags* scene) {
    return (blw_cloth_output){.space = BLW_CLOTH_WORLD_SPACE,
                              .positions = &scene->vertices->position,
                              .normals = &scene->vertices->normal,
                              .vertex_stride = sizeof(cloth_vertex)};
}

static blw_result create(const blw_context* context, size_t entities, void** state, blw_error* error) {
    flags* scene = calloc(1, sizeof *scene);
    if (scene == NULL) {
        return scene_out_of_memory(error);
    }
    scene->count = entities;
    scene->winds = calloc(entities, sizeof *scene->winds);
    scene->vertices = calloc(entities, VERTICES * sizeof *scene->vertices);
    blw_result result = scene->winds != NULL && scene->vertices != NULL ? create_cloth(context, scene, error)
                                                                        : scene_out_of_memory(error);
    if (result == BLW_OK) {
        const blw_cloth_output output = output_of(scene);
        result = blw_cloth_batch_write(scene->batch, &output, 1, 0, entities, error);
    }
    if (result != BLW_OK) {
        destroy(scene);
        return result;
    }
    *state = scene;
    return BLW_OK;
}

/* Gusts and veers roll across the field. */
static blw_vec3 wind_at(blw_vec3 place, double time) {
    const double gust = blwi_sin(1.5 * time - 0.5 * place.x + 0.3 * place.z);
    const double veer = blwi_sin(3.1 * time - 0.9 * place.x + 1.7 * place.z);
    return (blw_vec3){(float)(7.5 + 2 * gust), 0.4f, (float)(1.3 * veer)};
}

static blw_result step(void* state, blw_error* error) {
    flags* scene = state;
    const double time = blw_to_seconds(++scene->frame * SCENE_STEP);
    for (size_t i = 0; i < scene->count; i++) {
        scene->winds[i] = wind_at(pole_of(i), time);
    }
    const blw_cloth_output output = output_of(scene);
    const blw_cloth_step_desc desc = {
        .count = scene->count, .step = SCENE_STEP, .winds = scene->winds, .output = &output};
    return blw_cloth_batch_step(scene->batch, &desc, error);
}

static uint64_t hash(const void* state) {
    const flags* scene = state;
    return blw_hash(blw_cloth_batch_hash(scene->batch), scene->vertices,
                    scene->count * VERTICES * sizeof(cloth_vertex));
}

static void add_to_save(void* state, blw_save_table* table) {
    flags* scene = state;
    blw_save_add_memory(table, "frame", &scene->frame, sizeof scene->frame, NULL);
    blw_save_add_memory(table, "vertices", scene->vertices, scene->count * VERTICES * sizeof(cloth_vertex), NULL);
    blw_save_add_cloth_batch(table, "flags", scene->batch);
    blw_save_name_cloth_shape(table, "flag", scene->shape);
}

static bool is_sound(const void* state) {
    return scene_is_frame(((const flags*)state)->frame);
}

/* Stripes, bands or a cross, in two colours. */
static uint32_t colour_of(size_t flag, uint32_t column, uint32_t row) {
    static const uint32_t dyes[][2] = {
        {0xFF6B5E, 0xFFE3B3}, {0x4AA8FF, 0xFF9EC7}, {0x35CFB0, 0x3B56A8}, {0xFFB13D, 0x8A5CE0}};
    const bool patterns[] = {row / 4 == 1, column / 2 == 3 || row == 5 || row == 6, column / 6 == 1};
    return dyes[flag % (sizeof dyes / sizeof dyes[0])][patterns[flag % (sizeof patterns / sizeof patterns[0])]];
}

/* Far rows fade into the background. */
static uint32_t shade(uint32_t colour, float brightness, size_t flag) {
    return view_mix(view_mix(0, colour, 0.3f + 0.7f * brightness), CANVAS_BACKGROUND, -0.05f * pole_of(flag).z);
}

static uint32_t paint_flag(const void* user, uint32_t column, uint32_t row, float brightness) {
    const size_t flag = *(const size_t*)user;
    return shade(colour_of(flag, column, row), brightness, flag);
}

static void draw_flag(const flags* scene, size_t flag, canvas* target) {
    const cloth_grid cloth = {.vertices = scene->vertices + flag * VERTICES,
                              .columns = COLUMNS,
                              .rows = ROWS,
                              .light = {-0.62f, 0.45f, 0.64f},
                              .bands = LIGHT_BANDS,
                              .paint = paint_flag,
                              .user = &flag};
    view_draw_cloth(target, &view, &cloth);

    const blw_vec3 top = pole_of(flag);
    const uint32_t colour = shade(POLE_COLOUR, 0.64f, flag);
    const blw_vec2 finial = view_project(&view, (blw_vec3){top.x, top.y + 0.06f, top.z});
    const float scale = view_scale(&view, top);
    target->line(target, view_project(&view, (blw_vec3){top.x, 0, top.z}), finial, 0.035f * scale, colour);
    target->dot(target, finial, 0.04f * scale, colour);
}

static void draw(void* state, canvas* target) {
    const flags* scene = state;
    const size_t drawn = scene->count < MAX_DRAWN ? scene->count : MAX_DRAWN;
    const float edge = view_project(&view, (blw_vec3){0, 0, pole_of(MAX_DRAWN).z}).y;
    const blw_vec2 ground[] = {{0, edge}, {CANVAS_WIDTH, edge}, {CANVAS_WIDTH, CANVAS_HEIGHT}, {0, CANVAS_HEIGHT}};
    target->polygon(target, ground, 4, GROUND_COLOUR);
    for (size_t flag = drawn; flag-- > 0;) {
        draw_flag(scene, flag, target);
    }
    scene_draw_caption(target, drawn, scene->count, "flags");
}

const scene_type flags_scene = {
    .name = "flags",
    .summary = "A field of cloth flags in a gusting wind",
    .default_entities = 1000,
    .default_frames = 240,
    .create = create,
    .destroy = destroy,
    .step = step,
    .hash = hash,
    .draw = draw,
    .add_to_save = add_to_save,
    .is_sound = is_sound,
};
