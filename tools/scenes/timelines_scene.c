/* The main job: each entity stores a clip and when it started, and one call fills in four of its fields. The clips
 * differ only in their easing, and the picture has a rosette of each one's first entities. */
#include "billow/ease.h"
#include "billow/timeline_builder.h"
#include "core/maths.h"
#include "scenes/random.h"
#include "scenes/scene.h"

#include <math.h>
#include <stdlib.h>

enum {
    COLUMNS = 4,
    ROWS = 2,
    CLIPS = COLUMNS * ROWS,
    PETALS = 72, /* Drawn for each clip. */
    LOOP_FRAMES = 120
};

#define LOOP (LOOP_FRAMES * SCENE_STEP)

/* The tracks, in the order in which they are added. */
enum {
    REACH,
    SIZE,
    TURN,
    COLOUR,
    TRACKS
};

static const struct {
    const char* easing;
    blw_vec3 colour;
} looks[CLIPS] = {
    {"linear", {0.36F, 0.68F, 1.00F}},     {"ease-in-out", {0.30F, 0.85F, 0.80F}},
    {"quint-out", {0.55F, 0.86F, 0.40F}},  {"circ-in-out", {0.98F, 0.82F, 0.33F}},
    {"back-out", {1.00F, 0.58F, 0.32F}},   {"elastic-out", {1.00F, 0.42F, 0.50F}},
    {"bounce-out", {0.90F, 0.48F, 0.90F}}, {"spring-out", {0.62F, 0.55F, 1.00F}},
};

typedef struct appearance {
    float reach; /* From the rosette's centre, as a share of the petal's full distance. */
    float size;  /* In pixels. */
    blw_quat turn;
    blw_vec3 colour;
} appearance;

typedef struct timelines_state {
    blw_timeline* timeline;
    blw_time now;
    size_t count;
    blw_time* started;
    blw_clip* clips;
    appearance* appearances;
} timelines_state;

/* Keys a track to go from `closed` to `open` and back, with a rest after each move. */
static void key_there_and_back(blw_chain* keys, const void* closed, const void* open, const blw_easing* easing) {
    blw_key_value(keys, closed, 0, NULL);
    blw_key_value(keys, open, LOOP * 2 / 5, easing);
    blw_hold(keys, LOOP / 10);
    blw_key_value(keys, closed, LOOP * 2 / 5, easing);
    blw_hold(keys, LOOP / 10);
}

static blw_result add_clip(blw_timeline_builder* builder, const char* name, blw_vec3 colour, blw_error* error) {
    const appearance closed = {0.45F, 1.6F, {0, 0, 0, 1}, {colour.x * 0.6F, colour.y * 0.6F, colour.z * 0.6F}};
    const appearance open = {1, 3.2F, {0, 0, 0.28F, 0.96F}, colour};
    blw_easing easing;
    const blw_result found = blw_easing_find(name, &easing, error);
    if (found == BLW_OK) {
        const blw_clip clip = blw_add_clip(builder, name);
        key_there_and_back(blw_key_track(builder, clip, REACH), &closed.reach, &open.reach, &easing);
        key_there_and_back(blw_key_track(builder, clip, SIZE), &closed.size, &open.size, &easing);
        key_there_and_back(blw_key_track(builder, clip, TURN), &closed.turn, &open.turn, &blw_ease_in_out);
        key_there_and_back(blw_key_track(builder, clip, COLOUR), &closed.colour, &open.colour, NULL);
    }
    return found;
}

static blw_result bake(const blw_context* context, blw_timeline** timeline, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    blw_add_float_track(builder, "reach", 1);
    blw_add_float_track(builder, "size", 1);
    blw_add_quat_track(builder, "turn", (blw_quat){0, 0, 0, 1});
    blw_add_vec3_track(builder, "colour", (blw_vec3){1, 1, 1});
    blw_result result = BLW_OK;
    for (size_t i = 0; i < CLIPS && result == BLW_OK; i++) {
        result = add_clip(builder, looks[i].easing, looks[i].colour, error);
    }
    if (result == BLW_OK) {
        result = blw_timeline_bake(builder, timeline, error);
    }
    blw_timeline_builder_destroy(builder);
    return result;
}

/* Starts lie anywhere in the last 30 days. Those that are drawn are placed in the loop so as to ripple outward. */
static void start_entities(timelines_state* self) {
    const blw_time month = blw_seconds(30 * 24 * 3600);
    random_source random = {1};
    for (size_t i = 0; i < self->count; i++) {
        const blw_time ago = random_between(&random, 0, month);
        const size_t petal = i / CLIPS;
        self->clips[i] = (blw_clip)(i % CLIPS);
        self->started[i] = petal < PETALS ? (blw_time)petal * (LOOP / 8 / PETALS) - ago / LOOP * LOOP : -ago;
    }
}

static void destroy(void* scene) {
    timelines_state* self = scene;
    blw_timeline_destroy(self->timeline);
    free(self->started);
    free(self->clips);
    free(self->appearances);
    free(self);
}

static blw_result create(const blw_context* context, size_t entities, void** scene, blw_error* error) {
    timelines_state* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return scene_out_of_memory(error);
    }
    self->count = entities;
    self->started = calloc(entities, sizeof *self->started);
    self->clips = calloc(entities, sizeof *self->clips);
    self->appearances = calloc(entities, sizeof *self->appearances);
    const bool allocated = self->started != NULL && self->clips != NULL && self->appearances != NULL;
    const blw_result result = allocated ? bake(context, &self->timeline, error) : scene_out_of_memory(error);
    if (!allocated || result != BLW_OK) {
        destroy(self);
        return result;
    }
    start_entities(self);
    *scene = self;
    return BLW_OK;
}

static blw_result step(void* scene, blw_error* error) {
    timelines_state* self = scene;
    appearance* first = self->appearances;
    self->now += SCENE_STEP;
    const blw_batch batch = {
        .now = self->now, .count = self->count, .started = self->started, .clips = self->clips, .wrap = BLW_LOOP};
    const blw_output outputs[TRACKS] = {{REACH, &first->reach, sizeof *first},
                                        {SIZE, &first->size, sizeof *first},
                                        {TURN, &first->turn, sizeof *first},
                                        {COLOUR, &first->colour, sizeof *first}};
    return blw_timeline_sample(self->timeline, &batch, outputs, TRACKS, error);
}

static uint64_t hash(const void* scene) {
    const timelines_state* self = scene;
    return blw_hash(0, self->appearances, self->count * sizeof *self->appearances);
}

/* Starts and clips never change. */
static void add_to_save(void* scene, blw_save_table* table) {
    timelines_state* self = scene;
    blw_save_add_memory(table, "now", &self->now, sizeof self->now, NULL);
    blw_save_add_memory(table, "appearances", self->appearances, self->count * sizeof *self->appearances, NULL);
}

static bool is_sound(const void* scene) {
    return scene_is_frame(((const timelines_state*)scene)->now / SCENE_STEP);
}

static blw_vec2 centre_of(size_t clip) {
    const size_t row = clip / COLUMNS;
    return (blw_vec2){((float)(clip % COLUMNS) + 0.5F) * CANVAS_WIDTH / COLUMNS, 82 + (float)row * 164};
}

static uint32_t pack_colour(blw_vec3 colour) {
    return (uint32_t)(colour.x * 255) << 16 | (uint32_t)(colour.y * 255) << 8 | (uint32_t)(colour.z * 255);
}

static void draw_petal(canvas* target, blw_vec2 centre, size_t petal, const appearance* look) {
    const double golden_angle = 2.399963229728653;
    const double angle = (double)petal * golden_angle + 2 * blwi_atan2(look->turn.z, look->turn.w);
    const float distance = 52 * look->reach * sqrtf(((float)petal + 0.5F) / PETALS);
    const blw_vec2 at = {centre.x + distance * (float)blwi_cos(angle), centre.y + distance * (float)blwi_sin(angle)};
    target->dot(target, at, look->size, pack_colour(look->colour));
}

static void draw(void* scene, canvas* target) {
    const timelines_state* self = scene;
    size_t drawn = 0;
    for (; drawn < self->count && drawn < CLIPS * PETALS; drawn++) {
        draw_petal(target, centre_of(self->clips[drawn]), drawn / CLIPS, &self->appearances[drawn]);
    }
    for (size_t clip = 0; clip < CLIPS; clip++) {
        const blw_vec2 centre = centre_of(clip);
        target->text(target, (blw_vec2){centre.x - 68, centre.y - 64}, 11, looks[clip].easing, 0xC9D1DE);
    }
    scene_draw_caption(target, drawn, self->count, "entities");
}

const scene_type timelines_scene = {
    .name = "timelines",
    .summary = "Four keyframe tracks for each entity, on eight eased clips",
    .default_entities = 10000,
    .default_frames = LOOP_FRAMES,
    .create = create,
    .destroy = destroy,
    .step = step,
    .hash = hash,
    .draw = draw,
    .add_to_save = add_to_save,
    .is_sound = is_sound,
};
