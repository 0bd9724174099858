/* A spring sheet that hangs from five pins and is dragged by a corner, drawn from its debug geometry. An entity is
 * one sheet, and the first is the one shown. */
#include "billow/verlet_forces.h"
#include "core/maths.h"
#include "scenes/scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COLUMNS = 20,
    ROWS = 10,
    PIN_INTERVAL = 4,
    CORNER = COLUMNS * ROWS - 1,
    MAX_SHAPES = 4 * COLUMNS * ROWS /* Two links, a whisker and a dot for each particle. */
};

enum {
    SLACK_COLOUR = 0x5B84B8,
    TAUT_COLOUR = 0xFF7A45,
    PARTICLE_COLOUR = 0xDCE4EE,
    PIN_COLOUR = 0xFF4D5E,
    WHISKER_COLOUR = 0x57D9A3,
    TARGET_COLOUR = 0xFFD34D,
    CAPTION_COLOUR = 0x8A96A8
};

typedef struct dragged_sheet {
    blw_verlet* verlet;
    blw_verlet_grab grab;
} dragged_sheet;

typedef struct springs {
    int64_t frame;
    blw_debug_shape shapes[MAX_SHAPES];
    size_t count;
    dragged_sheet* sheets;
} springs;

static bool is_pinned(uint32_t column, uint32_t row, void* user) {
    (void)user;
    return row == 0 && column % PIN_INTERVAL == 0;
}

/* Each sheet is dragged at a pace of its own. */
static blw_vec3 target_of(const springs* scene, size_t sheet) {
    const double time = blw_to_seconds(scene->frame * SCENE_STEP) * (1 + (double)sheet / (double)scene->count);
    return (blw_vec3){(float)(9.5 + 2.2 * blwi_sin(2 * time)), (float)(4.5 + 1.8 * (1 - blwi_cos(1.3 * time))), 0};
}

static blw_result hang_sheet(const blw_context* context, dragged_sheet* sheet, blw_error* error) {
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.settings = (blw_verlet_settings){.step = SCENE_STEP, .gravity = {0, 2, 0}, .damping = 0.99f, .iterations = 16};
    const blw_verlet_sheet_desc grid = {.columns = COLUMNS,
                                        .rows = ROWS,
                                        .spacing = 0.5f,
                                        .mass = 1,
                                        .stiffness = 60,
                                        .curvature = 100,
                                        .is_pinned = is_pinned};
    blw_result result = blw_verlet_create(context, &desc, &sheet->verlet, error);
    if (result == BLW_OK) {
        result = blw_verlet_add_sheet(sheet->verlet, &grid, NULL, error);
    }
    return result == BLW_OK ? blw_verlet_grab_particle(sheet->verlet, CORNER, NULL, &sheet->grab, error) : result;
}

static void destroy(void* state) {
    springs* scene = state;
    for (size_t i = 0; i < scene->count; i++) {
        blw_verlet_destroy(scene->sheets[i].verlet);
    }
    free(scene->sheets);
    free(scene);
}

static blw_result create(const blw_context* context, size_t entities, void** state, blw_error* error) {
    springs* scene = calloc(1, sizeof *scene);
    if (scene == NULL) {
        return scene_out_of_memory(error);
    }
    scene->sheets = calloc(entities, sizeof *scene->sheets);
    blw_result result = scene->sheets != NULL ? BLW_OK : scene_out_of_memory(error);
    while (scene->sheets != NULL && result == BLW_OK && scene->count < entities) {
        result = hang_sheet(context, &scene->sheets[scene->count++], error);
    }
    if (result != BLW_OK) {
        destroy(scene);
        return result;
    }
    *state = scene;
    return BLW_OK;
}

static blw_result step(void* state, blw_error* error) {
    springs* scene = state;
    scene->frame++;
    blw_result result = BLW_OK;
    for (size_t i = 0; result == BLW_OK && i < scene->count; i++) {
        result = blw_verlet_step(scene->sheets[i].verlet, error);
        if (result == BLW_OK) {
            result = blw_verlet_move_grab(scene->sheets[i].verlet, scene->sheets[i].grab, target_of(scene, i), error);
        }
    }
    return result;
}

static uint64_t hash(const void* state) {
    const springs* scene = state;
    uint64_t all = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const uint64_t one = blw_verlet_hash(scene->sheets[i].verlet);
        all = blw_hash(all, &one, sizeof one);
    }
    return all;
}

static void add_to_save(void* state, blw_save_table* table) {
    springs* scene = state;
    blw_save_add_memory(table, "frame", &scene->frame, sizeof scene->frame, NULL);
    for (size_t i = 0; i < scene->count; i++) {
        char name[32];
        snprintf(name, sizeof name, "sheet %zu", i);
        blw_save_add_verlet(table, name, scene->sheets[i].verlet);
    }
}

static bool is_sound(const void* state) {
    return scene_is_frame(((const springs*)state)->frame);
}

/* Gravity is along +y, which is down on the canvas too. */
static blw_vec2 on_canvas(blw_vec3 point) {
    const float pixels_a_unit = 39;
    return (blw_vec2){100 + point.x * pixels_a_unit, 24 + point.y * pixels_a_unit};
}

static uint32_t strain_colour(float strain) {
    const float taut_strain = 0.4f;
    const float share = fminf(fmaxf(strain / taut_strain, 0), 1);
    uint32_t colour = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        const float slack = (float)((uint32_t)SLACK_COLOUR >> shift & 0xFFU);
        const float taut = (float)((uint32_t)TAUT_COLOUR >> shift & 0xFFU);
        colour |= (uint32_t)(slack + (taut - slack) * share) << shift;
    }
    return colour;
}

static void draw_shape(canvas* target, const blw_debug_shape* shape) {
    const blw_vec2 from = on_canvas(shape->from);
    switch (shape->kind) {
    case BLW_DEBUG_LINK:
        target->line(target, from, on_canvas(shape->to), 1.4f, strain_colour(shape->strain));
        break;
    case BLW_DEBUG_WHISKER:
        target->line(target, from, on_canvas(shape->to), 1.2f, WHISKER_COLOUR);
        break;
    case BLW_DEBUG_PARTICLE:
        target->dot(target, from, 1.7f, PARTICLE_COLOUR);
        break;
    case BLW_DEBUG_PIN:
        target->dot(target, from, 4.5f, PIN_COLOUR);
        break;
    }
}

static void draw(void* state, canvas* target) {
    springs* scene = state;
    const blw_verlet* verlet = scene->sheets[0].verlet;
    const blw_debug_desc debug = {.shapes = scene->shapes, .capacity = MAX_SHAPES, .whisker_seconds = 0.25f};
    size_t count = 0;
    if (blw_verlet_debug(verlet, &debug, &count, NULL) != BLW_OK) {
        return;
    }
    for (size_t i = 0; i < count && i < MAX_SHAPES; i++) {
        draw_shape(target, &scene->shapes[i]);
    }
    const blw_vec2 aim = on_canvas(target_of(scene, 0));
    target->line(target, on_canvas(blw_verlet_get_particle(verlet, CORNER).position), aim, 1, TARGET_COLOUR);
    target->dot(target, aim, 5, TARGET_COLOUR);
    target->text(target, (blw_vec2){12, CANVAS_HEIGHT - 12}, 13, "links by strain, velocity whiskers, pins and a grab",
                 CAPTION_COLOUR);
}

const scene_type springs_scene = {
    .name = "springs",
    .summary = "A spring sheet, dragged by a corner",
    .default_entities = 1,
    .default_frames = 300,
    .create = create,
    .destroy = destroy,
    .step = step,
    .hash = hash,
    .draw = draw,
    .add_to_save = add_to_save,
    .is_sound = is_sound,
};
