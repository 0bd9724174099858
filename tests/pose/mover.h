/* A character with gaits and aims, and short ways to make and update its blend spaces. */
#ifndef TESTS_POSE_MOVER_H
#define TESTS_POSE_MOVER_H

#include "billow/blend_space.h"
#include "pose/fixture.h"

enum {
    LEFT = 7,
    RIGHT = 9,
    OTHER = 1
};

/* The clips of make_mover. The gaits move the root along z. The aims are still poses that turn joint 1 about y. */
enum {
    WALK,     /* 1.2 s and 1.2 m, with steps at 0.1 and 0.7. */
    RUN,      /* 0.6 s and 2.4 m, with steps at 0.5 and 0.1: it starts on the other foot, and limps. */
    TWO_JOGS, /* 1.6 s and 4 m, with steps at 0, 0.4, 0.8 and 1.2. */
    IDLE,     /* 3 s, with no steps. */
    HOP,      /* 1 s, with the left foot twice. */
    AIM_AHEAD,
    AIM_LEFT,  /* 100 degrees. */
    AIM_RIGHT, /* -100. */
    BACK_LEFT, /* 175. */
    BACK_RIGHT,
    CLIP_COUNT,
    MANY_CLIPS = BLW_BLEND_SPACE_MAX_POINTS
};

static const uint32_t feet[] = {LEFT, RIGHT};
static const blw_vec3 up = {0, 1, 0};

static inline rig make_mover(void) {
    rig character = rig_begin(NULL, 2, NULL, NULL);
    const struct {
        double seconds;
        float metres;
    } gaits[] = {{1.2, 1.2f}, {0.6, 2.4f}, {1.6, 4}, {3, 0}, {1, 0}};
    for (size_t i = 0; i < COUNT_OF(gaits); i++) {
        blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), 0, TRANSLATION);
        blw_key_vec3(keys, (blw_vec3){0, 0, 0}, 0, NULL);
        blw_key_vec3(keys, (blw_vec3){0, 0, gaits[i].metres}, blw_seconds(gaits[i].seconds), NULL);
    }
    const double aims[] = {0, 100, -100, 175, -175};
    for (size_t i = 0; i < MANY_CLIPS - AIM_AHEAD; i++) {
        blw_key_quat(rig_keys(&character, blw_add_clip(character.builder, NULL), 1, ROTATION),
                     axis_angle(up, i < COUNT_OF(aims) ? aims[i] : 0), 0, NULL);
    }
    const struct {
        blw_clip clip;
        uint32_t id;
        double seconds;
    } events[] = {{WALK, LEFT, 0.1},      {WALK, OTHER, 0.3},  {WALK, RIGHT, 0.7},     {RUN, RIGHT, 0.1},
                  {RUN, LEFT, 0.5},       {TWO_JOGS, LEFT, 0}, {TWO_JOGS, RIGHT, 0.4}, {TWO_JOGS, LEFT, 0.8},
                  {TWO_JOGS, RIGHT, 1.2}, {HOP, LEFT, 0.25},   {HOP, LEFT, 0.75}};
    for (size_t i = 0; i < COUNT_OF(events); i++) {
        blw_add_event(character.builder, events[i].clip, blw_seconds(events[i].seconds), events[i].id);
    }
    rig_bake(&character, NULL);
    return character;
}

static inline blw_blend_space_desc desc_of(const rig* character, uint32_t dimensions, const blw_blend_point* points,
                                           size_t count) {
    return (blw_blend_space_desc){.clips = character->clips,
                                  .timeline = character->timeline,
                                  .dimensions = dimensions,
                                  .points = points,
                                  .point_count = count};
}

static inline blw_blend_space* create(const blw_context* context, blw_blend_space_desc desc) {
    blw_blend_space* space = NULL;
    blw_error error;
    assert_ok(blw_blend_space_create(context, &desc, &space, &error), error);
    return space;
}

static inline blw_blend_space* create_gaits(const blw_context* context, const rig* character, bool has_markers) {
    const blw_blend_point points[] = {{RUN, 4, 0}, {IDLE, 0, 0}, {WALK, 1, 0}, {TWO_JOGS, 2.5f, 0}};
    blw_blend_space_desc desc = desc_of(character, 1, points, COUNT_OF(points));
    desc.markers = feet;
    desc.marker_count = has_markers ? 2 : 0;
    return create(context, desc);
}

static inline void update(const blw_blend_space* space, blw_blend_state* state, blw_time now, float x, float y) {
    blw_error error;
    const blw_blend_batch batch = {.now = now, .count = 1, .parameters = (const float[]){x, y}, .states = state};
    assert_ok(blw_blend_space_update(space, &batch, &error), error);
}

static inline blw_blend_state state_at(const blw_blend_space* space, float x, float y) {
    blw_blend_state state;
    memset(&state, 0, sizeof state);
    update(space, &state, 0, x, y);
    return state;
}

static inline double weight_of(const blw_blend_state* state, blw_clip clip) {
    double weight = 0;
    for (size_t i = 0; i < BLW_BLEND_SPACE_LAYERS; i++) {
        weight += state->clips[i] == clip ? state->weights[i] : 0;
    }
    return weight;
}

#endif
