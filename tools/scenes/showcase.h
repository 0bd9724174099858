/* The showcase: a company in cloaks marches to a citadel, under birds, while its captain watches from a crag. An entity
 * is one character, its cloak and one bird. Character 0 is the captain. */
#ifndef SCENES_SHOWCASE_H
#define SCENES_SHOWCASE_H

#include "billow/scheduler.h"
#include "billow/sprite.h"
#include "examples/walker.h"
#include "scenes/scene.h"
#include "scenes/view.h"

/* The cutscene repeats, and each pass leaves every marcher where its double in the squad ahead stood. So a film of one
 * pass loops without a jump. Marchers beyond the road's squads share places on it, and are not drawn. */
enum {
    PASS_FRAMES = 180,
    RUN_FRAMES = 72, /* From the order to run to the order to walk. */
    SQUAD_SIZE = 3,
    SQUADS = 18,
    MAX_MARCHERS_DRAWN = SQUADS * SQUAD_SIZE,
    ROAD_POINTS = 128 /* A metre apart, and enough for the squads. */
};

/* In metres: a pass at the walk's 1.3 a second, and 1.5 more for each second of running. */
#define SQUAD_SPACING ((1.3f * PASS_FRAMES + 1.5f * RUN_FRAMES) / 60)
#define ROAD_LENGTH (SQUADS * SQUAD_SPACING)

enum {
    CLOAK_COLUMNS = 11,
    CLOAK_ROWS = 14,
    CLOAK_VERTICES = CLOAK_COLUMNS * CLOAK_ROWS,
    BIRD_FRAMES = 5,
    BIRD_KINDS = 3, /* Bird i is the double of bird i + BIRD_KINDS. */
    REWIND_STEPS = 8
};

typedef enum showcase_beat {
    BEAT_MARCH,
    BEAT_SIGNAL,
    BEAT_RUN,
    BEAT_CHEER,
    BEAT_COUNT
} showcase_beat;

typedef struct road_point {
    blw_vec3 position;
    float heading; /* In radians about y, from +z. */
} road_point;

/* These have no padding or pointer, so they are saved and hashed as plain memory. */
typedef struct character {
    blw_time started;
    blw_fade run; /* From 0, a walk, to 1, a run. */
    blw_fade wave;
    blw_clip gait;
    float travelled;
    blw_transform motion;
    blw_transform placement;
    blw_vec3 wind;
    uint32_t bird_frame;
    blw_animator bird;
    float joints[WALKER_JOINTS][12]; /* In the world, as are the cloak's vertices. */
    float bones[CAPE_BONES][12];
    cloth_vertex cloak[CLOAK_VERTICES];
} character;

typedef struct cutscene_state {
    blw_fade gale;
    int64_t beat;
} cutscene_state;

typedef struct showcase {
    /* These never change. */
    size_t count;
    walker model;
    blw_cloth_shape* cloak;
    blw_sprites* birds;
    road_point road[ROAD_POINTS];
    void* scratch;

    /* The state. */
    blw_scheduler* scheduler;
    blw_cloth_batch* cloaks;
    cutscene_state cutscene;
    character* characters;
} showcase;

_Static_assert(offsetof(character, cloak) + sizeof(cloth_vertex[CLOAK_VERTICES]) == sizeof(character),
               "a character ends without padding");

extern const scene_type showcase_scene;

/* The captain's feet. */
static const blw_vec3 showcase_crag = {2.22f, 3.2f, -5.6f};

static inline size_t showcase_drawn_count(const showcase* self) {
    return self->count <= MAX_MARCHERS_DRAWN ? self->count : MAX_MARCHERS_DRAWN + 1;
}

/* A marcher's place in its squad. */
static inline size_t showcase_rank(size_t index) {
    return (index - 1) % SQUAD_SIZE;
}

void showcase_build_road(road_point* road);

/* `along` is from 0 to ROAD_LENGTH, and `aside` is to the left. */
road_point showcase_road_at(const road_point* road, float along, float aside);

blw_result showcase_start_cutscene(showcase* self, blw_error* error);
void showcase_name_cutscene(showcase* self, blw_save_table* table);

uint64_t showcase_hash(const void* scene);

/* Takes REWIND_STEPS steps, rewinds, and takes them again. BLW_ERROR_STATE if a hash then differs. The scene is left as
 * it was found. */
blw_result showcase_check_rollback(showcase* self, scene_step_function* step, blw_error* error);

void showcase_draw(void* scene, canvas* target);

/* What lies behind the characters, and the crag, which lies between the marchers and the captain. */
void showcase_draw_landscape(const showcase* self, const camera* view, canvas* target);
void showcase_draw_crag(const camera* view, canvas* target);

enum {
    SHOWCASE_INK = 0x1E1433,
    SHOWCASE_SAND = 0xF2A66E,
    SHOWCASE_ROAD = 0xFBC98A,
    SHOWCASE_CITADEL = 0x8A4472
};

#endif
