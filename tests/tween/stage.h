/* A small game with every kind of tween and player in it, and a table that saves it. The save tests, the committed file
 * of version 1 and the fuzz target share it, so it needs no cmocka. */
#ifndef TESTS_TWEEN_STAGE_H
#define TESTS_TWEEN_STAGE_H

#include "billow/billow.h"

enum {
    STAGE_SLIDE,
    STAGE_FADE_OUT,
    STAGE_SPRING,
    STAGE_SHAKE,
    STAGE_RECOIL,
    STAGE_TURN,
    STAGE_SCORE,
    STAGE_HOVER,
    STAGE_CUTSCENE,
    STAGE_UNPLAYED,
    STAGE_STALE,
    STAGE_TWEENS,

    STAGE_OWNER = 7
};

/* All that the host saves. It has no padding. */
typedef struct stage_state {
    blw_tween tweens[STAGE_TWEENS];
    blw_time spinners[2]; /* Players of the host's own, which add up their steps. */
    blw_quat rotation;
    blw_vec2 rows[2]; /* Behind a resolver. */
    blw_vec2 cursor;
    float alpha, camera, angle, door, hover, lamps[3];
    int32_t score;
    uint32_t log_length;
    char log[32]; /* A letter for each callback. */
} stage_state;

typedef struct stage {
    stage_state state;
    blw_clip_player clips[3]; /* One with a binding, one with an array of them, and one that is not used. */
    blw_binding bindings[2];
    blw_timeline* timeline;
    blw_tween_pool* pool;
    blw_driver* driver;
    blw_save_table* table;
    uint32_t calls_left; /* A forged tween could call back for hours, so all are stopped once this is 0. */
} stage;

/* With nothing running. The table lacks the name `left_out`, which may be NULL. */
stage* stage_create(const blw_context* context, const blw_tween_pool_desc* capacities, uint32_t driver_capacity,
                    const char* left_out);
void stage_destroy(stage* self);

/* Starts everything, and runs it for half a second. False if a call failed. */
bool stage_play(stage* self);

void stage_step(stage* self, blw_time step);

/* Steps, and makes every kind of call on each of its tweens. */
void stage_exercise(void* self);

uint64_t stage_hash(const stage* self);

#endif
