/* A field of flags in a gusting wind. An entity is one flag, and the nearest rows are drawn, lit by their normals. */
#include "billow/cloth.h"
#include "core/maths.h"
#include "scenes/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    COLUMNS = 19,
    ROWS = 13,
    VERTICES = COLUMNS * ROWS,
    PATCHES = (COLUMNS - 1) * (ROWS - 1),
    FIELD_COLUMNS = 7,
    MAX_DRAWN = 5 * FIELD_COLUMNS,
    POLE_COLOUR = 0xAEB6C2,
    GROUND_COLOUR = 0x1C2A27
};

/* In metres, but for the lens, which is in pixels. */
#define CELL_SIZE 0.08f
#define POLE_HEIGHT 2.2f
#define EYE_HEIGHT 4.8f
#define EYE_DISTANCE 5.2f
#define LENS 520.0f
#define HORIZON (-64.0f)

typedef struct vertex {
    blw_vec3 position, normal;
} vertex;

typedef struct patch {
    float z;
    uint32_t corner;
} patch;

typedef struct flags {
    blw_cloth_shape* shape;
    blw_cloth_batch* batch;
    size_t count;
    int64_t frame;
    blw_vec3* winds;
    vertex* vertices;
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

static blw_result raise_flags(const blw_context* context, flags* scene, blw_error* error) {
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
                              .vertex_stride = sizeof(vertex)};
}

static blw_result create(const blw_context* context, size_t entities, void** state, blw_error* error) {
    flags* scene = calloc(1, sizeof *scene);
    if (scene == NULL) {
        return scene_out_of_memory(error);
    }
    scene->count = entities;
    scene->winds = calloc(entities, sizeof *scene->winds);
    scene->vertices = calloc(entities, VERTICES * sizeof *scene->vertices);
    blw_result result = scene->winds != NULL && scene->vertices != NULL ? raise_flags(context, scene, error)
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
    return blw_hash(blw_cloth_batch_hash(scene->batch), scene->vertices, scene->count * VERTICES * sizeof(vertex));
}

static float pixels_per_metre(blw_vec3 point) {
    return LENS / (EYE_DISTANCE - point.z);
}

static blw_vec2 project(blw_vec3 point) {
    const float scale = pixels_per_metre(point);
    return (blw_vec2){CANVAS_WIDTH / 2.0f + point.x * scale, HORIZON + (EYE_HEIGHT - point.y) * scale};
}

/* Stripes, bands or a cross, in two colours. */
static uint32_t dye_of(size_t flag, uint32_t column, uint32_t row) {
    static const uint32_t dyes[][2] = {
        {0xFF6B5E, 0xFFE3B3}, {0x4AA8FF, 0xFF9EC7}, {0x35CFB0, 0x3B56A8}, {0xFFB13D, 0x8A5CE0}};
    const bool patterns[] = {row / 4 == 1, column / 2 == 3 || row == 5 || row == 6, column / 6 == 1};
    return dyes[flag % (sizeof dyes / sizeof dyes[0])][patterns[flag % (sizeof patterns / sizeof patterns[0])]];
}

/* Both sides of the cloth take the light, and far rows fade into the background. */
static uint32_t shade(uint32_t dye, blw_vec3 normal, float z) {
    const float facing = (normal.z < 0 ? -1.0f : 1.0f) * (-0.62f * normal.x + 0.45f * normal.y + 0.64f * normal.z);
    const float light = 0.3f + 0.7f * fmaxf(facing, 0);
    const float haze = fminf(fmaxf(-0.05f * z, 0), 1);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float lit = (float)(dye >> shift & 0xFF) * light;
        const float far = (float)(CANVAS_BACKGROUND >> shift & 0xFF);
        colour |= (uint32_t)fminf(lit + (far - lit) * haze, 0xFF) << shift;
    }
    return colour;
}

static int compare_patches(const void* left, const void* right) {
    const patch* a = left;
    const patch* b = right;
    if (a->z != b->z) {
        return a->z < b->z ? -1 : 1;
    }
    return (a->corner > b->corner) - (a->corner < b->corner);
}

static vertex mix(vertex a, vertex b, float share) {
    const float keep = 1 - share;
    return (vertex){{a.position.x * keep + b.position.x * share, a.position.y * keep + b.position.y * share,
                     a.position.z * keep + b.position.z * share},
                    {a.normal.x * keep + b.normal.x * share, a.normal.y * keep + b.normal.y * share,
                     a.normal.z * keep + b.normal.z * share}};
}

static vertex within_patch(const vertex* corner, float across, float down) {
    return mix(mix(corner[0], corner[1], across), mix(corner[COLUMNS], corner[COLUMNS + 1], across), down);
}

/* The canvas fills flat colours, so a near patch is cut into pieces to shade smoothly. */
static void draw_patch(canvas* target, const vertex* corner, uint32_t dye, float pole_z) {
    const int cuts = pole_z > -3 ? 3 : 1;
    const float size = 1.0f / (float)cuts;
    for (int row = 0; row < cuts; row++) {
        for (int column = 0; column < cuts; column++) {
            const float u = (float)column * size;
            const float v = (float)row * size;
            const blw_vec2 outline[] = {project(within_patch(corner, u, v).position),
                                        project(within_patch(corner, u + size, v).position),
                                        project(within_patch(corner, u + size, v + size).position),
                                        project(within_patch(corner, u, v + size).position)};
            target->polygon(target, outline, 4,
                            shade(dye, within_patch(corner, u + size / 2, v + size / 2).normal, pole_z));
        }
    }
}

static void draw_flag(const flags* scene, size_t flag, canvas* target) {
    const vertex* vertices = scene->vertices + flag * VERTICES;
    const blw_vec3 top = pole_of(flag);
    patch patches[PATCHES];
    for (uint32_t i = 0; i < PATCHES; i++) {
        const uint32_t corner = i + i / (COLUMNS - 1);
        patches[i] = (patch){vertices[corner].position.z + vertices[corner + COLUMNS + 1].position.z, corner};
    }
    qsort(patches, PATCHES, sizeof *patches, compare_patches);
    for (size_t i = 0; i < PATCHES; i++) {
        const uint32_t corner = patches[i].corner;
        draw_patch(target, vertices + corner, dye_of(flag, corner % COLUMNS, corner / COLUMNS), top.z);
    }
    const uint32_t colour = shade(POLE_COLOUR, (blw_vec3){0, 0, 1}, top.z);
    const blw_vec2 finial = project((blw_vec3){top.x, top.y + 0.06f, top.z});
    target->line(target, project((blw_vec3){top.x, 0, top.z}), finial, 0.035f * pixels_per_metre(top), colour);
    target->dot(target, finial, 0.04f * pixels_per_metre(top), colour);
}

static void draw(void* state, canvas* target) {
    const flags* scene = state;
    const size_t drawn = scene->count < MAX_DRAWN ? scene->count : MAX_DRAWN;
    const float edge = project((blw_vec3){0, 0, pole_of(MAX_DRAWN).z}).y;
    const blw_vec2 ground[] = {{0, edge}, {CANVAS_WIDTH, edge}, {CANVAS_WIDTH, CANVAS_HEIGHT}, {0, CANVAS_HEIGHT}};
    target->polygon(target, ground, 4, GROUND_COLOUR);
    for (size_t flag = drawn; flag-- > 0;) {
        draw_flag(scene, flag, target);
    }
    scene_draw_caption(target, drawn, scene->count, "flags");
}

const scene_type flags_scene = {.name = "flags",
                                .summary = "A field of cloth flags in a gusting wind",
                                .default_entities = 1000,
                                .default_frames = 240,
                                .create = create,
                                .destroy = destroy,
                                .step = step,
                                .hash = hash,
                                .draw = draw};
