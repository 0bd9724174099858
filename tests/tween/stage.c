#include "stage.h"

#include <stdlib.h>
#include <string.h>

#define SECOND BLW_TICKS_PER_SECOND

enum {
    MOST_CALLS = 100,
    MOST_PLAYERS = 32,
    MOST_CHANNELS = 64
};

/* A forged file can give a callback any named memory as its `user`. */
static stage* running;
static char letters[] = "acmp";

static void note(char letter) {
    stage_state* state = &running->state;
    state->log[state->log_length++ % sizeof state->log] = letter;
    if (running->calls_left > 0 && --running->calls_left == 0) {
        blw_player players[MOST_PLAYERS];
        for (size_t i = blw_driver_list(running->driver, players, MOST_PLAYERS); i > 0; i--) {
            blw_tween_stop(running->pool, (blw_tween){players[i - 1].id});
        }
    }
}

static void on_tween(blw_tween_pool* pool, blw_tween tween, void* user) {
    const uintptr_t index = (uintptr_t)user - (uintptr_t)letters;
    note(letters[index % sizeof letters]);
    if (running->calls_left == 0) {
        blw_tween_stop(pool, tween);
    }
}

static void on_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* user) {
    (void)pool;
    (void)tween;
    (void)user;
    note((char)('0' + why));
}

static void on_event(blw_task playback, const blw_event* event, void* user) {
    (void)playback;
    (void)user;
    note((char)event->id);
    for (size_t i = 0; i < 3 && running->calls_left == 0; i++) {
        running->clips[i].desc.timeline = NULL;
    }
}

static void* find_row(void* rows, uint64_t key) {
    return key < 2 ? (blw_vec2*)rows + key : NULL;
}

static blw_player_state spin(blw_player player, blw_time step) {
    *(uint64_t*)player.object += (uint64_t)step;
    return BLW_PLAYER_RUNNING;
}

static const blw_player_type spinner = {.advance = spin};

static bool has_name(const char* name, const char* left_out) {
    return left_out == NULL || strcmp(name, left_out) != 0;
}

static void fill_table(stage* self, const char* left_out) {
    blw_save_table* table = self->table;
    blw_save_add_driver(table, "driver", self->driver);
    if (has_name("pool", left_out)) {
        blw_save_add_tween_pool(table, "pool", self->pool);
    }
    if (has_name("state", left_out)) {
        blw_save_add_memory(table, "state", &self->state, sizeof self->state, NULL);
    }
    if (has_name("letters", left_out)) {
        blw_save_name_memory(table, "letters", letters, sizeof letters);
    }
    if (has_name("rows", left_out)) {
        blw_save_name_resolver(table, "rows", find_row, self->state.rows, sizeof(blw_vec2));
    }
    if (has_name("on_tween", left_out)) {
        blw_save_name_tween_callback(table, "on_tween", on_tween);
    }
    if (has_name("on_end", left_out)) {
        blw_save_name_tween_end_callback(table, "on_end", on_end);
    }
    if (has_name("clips", left_out)) {
        blw_save_add_clip_players(table, "clips", self->clips, 3, 0);
    }
    if (has_name("bindings", left_out)) {
        blw_save_name_bindings(table, "bindings", self->bindings, 2);
    }
    blw_save_name_timeline(table, "timeline", self->timeline);
    blw_save_name_playback_callback(table, "on_event", on_event);
    if (has_name("spinners", left_out)) {
        blw_save_name_players(table, "spinners", &spinner, self->state.spinners, 2, sizeof(blw_time));
    }
}

/* Its first track rises to 8 in two seconds. The other has larger values, for a forged file to try. */
static blw_timeline* bake_timeline(void) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_track track = blw_add_float_track(builder, "lamp", 0);
    blw_add_track(builder, &(blw_track_desc){.name = "many", .type = BLW_TYPE_FLOAT_ARRAY, .size = 4096});
    const blw_clip clip = blw_add_clip(builder, "glow");
    blw_chain* keys = blw_key_track(builder, clip, track);
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 8, 2 * SECOND, NULL);
    blw_add_event(builder, clip, SECOND, 'e');
    blw_timeline* timeline = NULL;
    blw_timeline_bake(builder, &timeline, NULL);
    blw_timeline_builder_destroy(builder);
    return timeline;
}

stage* stage_create(const blw_context* context, const blw_tween_pool_desc* capacities, uint32_t driver_capacity,
                    const char* left_out) {
    static const blw_tween_pool_desc small = {.capacity = 24, .channel_capacity = MOST_CHANNELS, .easing_capacity = 8};
    stage* self = calloc(1, sizeof *self);
    const blw_driver_desc driver = {.capacity = driver_capacity > 0 ? driver_capacity : MOST_PLAYERS};
    if (self == NULL ||
        blw_tween_pool_create(context, capacities != NULL ? capacities : &small, &self->pool, NULL) != BLW_OK ||
        blw_driver_create(context, &driver, &self->driver, NULL) != BLW_OK) {
        abort();
    }
    self->timeline = bake_timeline();
    self->bindings[0].destination = blw_address(&self->state.lamps[1]);
    self->bindings[1].destination = blw_address(&self->state.lamps[2]);
    self->table = blw_save_table_create(context);
    fill_table(self, left_out);
    return self;
}

void stage_destroy(stage* self) {
    blw_save_table_destroy(self->table);
    blw_driver_destroy(self->driver);
    blw_tween_pool_destroy(self->pool);
    blw_timeline_destroy(self->timeline);
    free(self);
}

static double square(double x, void* user) {
    (void)user;
    return x * x;
}

static bool start_tweens(stage* self, const blw_curve* curve) {
    stage_state* state = &self->state;
    const blw_tween_desc descs[] = {
        [STAGE_SLIDE] = {.target = {blw_resolved(find_row, state->rows, 1), BLW_TYPE_VEC2, .to = (float[]){8, -4}},
                         .curve = curve,
                         .duration = 2 * SECOND,
                         .owner = STAGE_OWNER,
                         .on_complete = on_tween,
                         .user = &letters[1]},
        [STAGE_FADE_OUT] = {.target = {blw_address(&state->alpha), .to = &(float){0}},
                            .delay = SECOND,
                            .duration = SECOND,
                            .claim_on_begin = true,
                            .auto_release = true},
        [STAGE_SPRING] = {.target = {blw_address(&state->cursor), BLW_TYPE_VEC2, .to = (float[]){1, 1}},
                          .motion = BLW_MOTION_SPRING,
                          .frequency = 2,
                          .damping = 0.7f},
        [STAGE_SHAKE] = {.target = {blw_address(&state->camera), .to = &(float){3}},
                         .motion = BLW_MOTION_SHAKE,
                         .frequency = 9,
                         .seed = 5,
                         .duration = SECOND,
                         .auto_release = true},
        [STAGE_RECOIL] = {.target = {blw_address(&state->camera), .to = &(float){2}, .mode = BLW_TARGET_ADDITIVE},
                          .duration = 2 * SECOND},
        [STAGE_TURN] = {.targets =
                            (blw_tween_target[]){
                                {blw_address(&state->rotation), BLW_TYPE_QUAT, .to = (float[]){0, 1, 0, 0}},
                                {blw_address(&state->angle), .to = &(float){10}, .period = 360}},
                        .target_count = 2,
                        .duration = SECOND,
                        .plays = BLW_TWEEN_ENDLESS,
                        .yoyo = true,
                        .speed = 0.5f,
                        .owner = STAGE_OWNER,
                        .on_end = on_end},
        [STAGE_SCORE] = {.target = {blw_address(&state->score), BLW_TYPE_INT, .to = &(int32_t){-100},
                                    .mode = BLW_TARGET_RELATIVE},
                         .easing = &blw_ease_in_out,
                         .duration = 2 * SECOND},
        [STAGE_HOVER] = {.target = {blw_address(&state->hover), .to = &(float){1}},
                         .duration = SECOND,
                         .end_when_lost = true,
                         .on_end = on_end}};
    bool is_ok = true;
    for (size_t i = 0; i < sizeof descs / sizeof descs[0]; i++) {
        is_ok = is_ok && blw_tween_start(self->pool, self->driver, &descs[i], &state->tweens[i], NULL) == BLW_OK;
    }
    return is_ok;
}

/* The door goes to 4 in a second, and then twice from there to 6 in half a second, with a rest between. */
static bool start_cutscene(stage* self) {
    blw_tween_pool* pool = self->pool;
    blw_sequence* outer = &self->state.tweens[STAGE_CUTSCENE];
    blw_sequence inner;
    const blw_tween_desc open = {.target = {blw_address(&self->state.door), .to = &(float){4}}, .duration = SECOND};
    const blw_tween_desc rattle = {.target = {blw_address(&self->state.door), .to = &(float){6}}, .duration = SECOND};
    const blw_sequence_desc twice = {
        .plays = 2, .speed = 2, .repeat_delay = SECOND, .on_play_end = on_tween, .user = &letters[3]};
    return blw_sequence_create(pool, NULL, outer, NULL) == BLW_OK &&
           blw_sequence_create(pool, &twice, &inner, NULL) == BLW_OK &&
           blw_sequence_add_tween(pool, inner, &rattle, blw_place_at(0), NULL) == BLW_OK &&
           blw_sequence_add_marker(pool, *outer, on_tween, &letters[0], blw_place_at(SECOND / 4), NULL) == BLW_OK &&
           blw_sequence_add_tween(pool, *outer, &open, blw_place_at(0), NULL) == BLW_OK &&
           blw_sequence_add(pool, *outer, inner, blw_place_after(0), NULL) == BLW_OK &&
           blw_sequence_add_marker(pool, *outer, on_tween, &letters[2], blw_place_at(SECOND), NULL) == BLW_OK &&
           blw_tween_play(pool, *outer, NULL) == BLW_OK &&
           blw_driver_track(self->driver, blw_tween_player(pool, *outer), NULL).type != NULL;
}

static bool start_clips(stage* self) {
    self->clips[0].desc = (blw_playback_desc){
        .timeline = self->timeline, .binding.destination = blw_address(&self->state.lamps[0]), .on_event = on_event};
    self->clips[1].desc = (blw_playback_desc){
        .timeline = self->timeline, .bindings = self->bindings, .binding_count = 2, .wrap = BLW_LOOP, .speed = 2};
    return blw_clip_player_start(&self->clips[0], self->driver, NULL) == BLW_OK &&
           blw_clip_player_start(&self->clips[1], self->driver, NULL) == BLW_OK;
}

bool stage_play(stage* self) {
    stage_state* state = &self->state;
    blw_tween* tweens = state->tweens;
    *state = (stage_state){.rotation = {0, 0, 0, 1}, .alpha = 1, .angle = 350, .score = 1000};
    const blw_easing custom = blw_easing_custom(square, NULL);
    blw_curve* curve = NULL;
    const blw_tween_desc unplayed = {.target = {blw_address(&state->rows[0]), .to = &(float){9}}, .duration = SECOND};
    bool is_ok = blw_curve_create(NULL, &(blw_curve_desc){.easing = &custom}, &curve, NULL) == BLW_OK &&
                 start_tweens(self, curve) &&
                 blw_driver_track(self->driver, (blw_player){&spinner, &state->spinners[1], 3}, NULL).type != NULL &&
                 start_cutscene(self) && start_clips(self) &&
                 blw_tween_create(self->pool, &unplayed, &tweens[STAGE_UNPLAYED], NULL) == BLW_OK &&
                 blw_tween_create(self->pool, &unplayed, &tweens[STAGE_STALE], NULL) == BLW_OK &&
                 blw_tween_release(self->pool, tweens[STAGE_STALE]);
    blw_curve_destroy(curve);
    stage_step(self, SECOND / 4);
    is_ok = is_ok && blw_tween_retarget(self->pool, NULL, tweens[STAGE_SPRING], (float[]){5, 2}, NULL) == BLW_OK &&
            blw_tween_retarget(self->pool, NULL, tweens[STAGE_SCORE], &(int32_t){500}, NULL) == BLW_OK;
    stage_step(self, SECOND / 4);
    return is_ok && blw_tween_set_reversed(self->pool, NULL, tweens[STAGE_HOVER], true, NULL) == BLW_OK &&
           blw_tween_pause(self->pool, tweens[STAGE_RECOIL]);
}

void stage_step(stage* self, blw_time step) {
    running = self;
    self->calls_left = MOST_CALLS;
    blw_driver_step(self->driver, step, NULL);
}

/* None of these advances a tween that the driver lacks, which nothing could then stop. */
static void control(stage* self, blw_tween tween, size_t how) {
    float ends[4 * MOST_CHANNELS];
    for (size_t i = 0; i < sizeof ends / sizeof ends[0]; i++) {
        ends[i] = 0.5f;
    }
    if (how == 0) {
        blw_tween_retarget(self->pool, self->driver, tween, ends, NULL);
        blw_tween_resume(self->pool, tween);
    } else if (how == 1) {
        blw_tween_set_reversed(self->pool, self->driver, tween, !blw_tween_is_reversed(self->pool, tween), NULL);
    } else if (how == 2) {
        blw_tween_restart(self->pool, tween, NULL);
        blw_tween_seek(self->pool, tween, blw_tween_length(self->pool, tween) / 3, NULL);
        blw_driver_track(self->driver, blw_tween_player(self->pool, tween), NULL);
    } else {
        blw_tween_stop(self->pool, tween);
        blw_tween_release(self->pool, tween);
    }
}

void stage_exercise(void* self) {
    static const blw_time steps[] = {SECOND / 60, SECOND / 2, SECOND / 60, 3 * SECOND};
    stage* own = self;
    for (size_t how = 0; how < sizeof steps / sizeof steps[0]; how++) {
        stage_step(own, 1);
        stage_step(own, steps[how]);
        for (size_t i = 0; i < STAGE_TWEENS; i++) {
            control(own, own->state.tweens[i], how);
        }
    }
    blw_tween_release_owner(own->pool, STAGE_OWNER);
    blw_tween_release_owner(own->pool, 0);
}

uint64_t stage_hash(const stage* self) {
    const uint64_t parts[] = {blw_tween_pool_hash(self->pool), blw_driver_hash(self->driver)};
    return blw_hash(blw_hash(0, parts, sizeof parts), &self->state, sizeof self->state);
}
