#include "script.h"

#include <stdlib.h>
#include <string.h>

#define STEP (BLW_TICKS_PER_SECOND / 10)

enum {
    MOST_TASKS = 48,
    MOST_EVENTS = 200, /* In a frame. A forged playback may have billions. */
    OWNERS = 3,
    CLIPS = 3,
    TRACK_VALUE = 0,
    TRACK_PLACE = 1
};

/* For on_event, whose `user` a forged file chooses. */
static script* stepping;
static uint32_t events_left;

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

static uint32_t draw(script* self, uint32_t bound) {
    return random_below(&self->data.random, bound);
}

static void note(script* self, uint64_t what) {
    self->data.history = blw_hash(self->data.history, &what, sizeof what);
}

static blw_task* any_task(script* self) {
    return &self->data.tasks[draw(self, SCRIPT_TASKS)];
}

static bool has_room(const script* self) {
    return blw_scheduler_task_count(self->scheduler) < MOST_TASKS;
}

static void* find_place(void* column, uint64_t key) {
    script_data* data = column;
    return key < SCRIPT_VALUES && (data->gone >> key & 1) == 0 ? &data->places[key] : NULL;
}

static void on_event(blw_task playback, const blw_event* event, void* user) {
    script* self = stepping;
    note(self, playback.id + event->id + ((uintptr_t)user - (uintptr_t)self->data.values));
    if (events_left == 0) {
        blw_task_stop(self->scheduler, playback);
        return;
    }
    events_left--;
    if (draw(self, 4) == 0) {
        blw_playback_pause(self->playbacks, playback);
    }
}

static blw_task start_playback(script* self) {
    const uint32_t index = draw(self, SCRIPT_VALUES);
    const blw_binding bindings[] = {{TRACK_VALUE, blw_address(&self->data.values[index])},
                                    {TRACK_PLACE, blw_resolved(find_place, &self->data, index)}};
    blw_playback_desc desc = {.timeline = self->timeline, .bindings = bindings, .user = &self->data.values[index]};
    desc.clip = draw(self, CLIPS);
    desc.binding_count = draw(self, 3);
    desc.wrap = (blw_wrap)draw(self, BLW_CLAMP + 1);
    desc.duration = draw(self, 2) * (7 * STEP + 1);
    desc.reverse = draw(self, 3) == 0;
    desc.has_start = draw(self, 3) == 0;
    desc.start = desc.has_start ? blw_scheduler_now(self->scheduler) - 4 * STEP + draw(self, 8) * STEP : 0;
    desc.owner = draw(self, OWNERS);
    desc.on_event = draw(self, 3) != 0 ? on_event : NULL;
    desc.skip_past_events = draw(self, 2) == 0;
    desc.speed = 0.75f * (float)draw(self, 3);
    blw_task task = {0};
    if (has_room(self)) {
        (void)blw_playback_start(self->playbacks, &desc, &task, NULL);
    }
    return task;
}

typedef struct actor {
    uint32_t count;
    uint32_t choice;
    script* game;
    uint32_t* callers_count; /* NULL in a first body. */
    float* value;
} actor;

static bool is_aligned(const void* pointer) {
    return (uintptr_t)pointer % sizeof(float) == 0;
}

static bool store_actor(blw_archive* archive, void* state, void* game) {
    actor* my = state;
    my->game = game;
    BLW_STORE(archive, my->count);
    BLW_STORE(archive, my->choice);
    BLW_STORE_POINTER(archive, my->callers_count);
    BLW_STORE_POINTER(archive, my->value);
    return my->value != NULL && is_aligned(my->value) && is_aligned(my->callers_count);
}

/* These only read through a state's pointers, which a forged file may aim at the state's own. */
static void note_actor(const actor* my, uint64_t what) {
    uint32_t bits = 0;
    memcpy(&bits, my->value, sizeof bits);
    note(my->game, what + my->count + bits + (my->callers_count != NULL ? *my->callers_count : 0));
}

/* A forged file may give these the state of `tick`, if that has grown. So they go by `stepping`. */
static void finalise(void* state) {
    note(stepping, 'F' + ((const actor*)state)->count);
}

static void on_stop(void* state) {
    note(stepping, 'S' + ((const actor*)state)->count);
}

static bool has_had_enough(void* state) {
    return ((const actor*)state)->count > 6;
}

static blw_yield tick(blw_coroutine* co, void* state) {
    uint32_t* ticks = state;
    BLW_BEGIN(co);
    note(stepping, 'T' + ++*ticks + blw_coroutine_frame(co));
    if (*ticks % 3 == 0) {
        BLW_WAIT(co, 2 * STEP);
    }
    if (*ticks > 8) {
        blw_coroutine_end(co);
    }
    BLW_END(co);
}

static blw_yield wind_down(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_FINALLY(co, finalise);
    note(stepping, 'E' + ((const actor*)state)->count);
    BLW_CALL_WITH(co, tick, (uint32_t){2});
    BLW_YIELD(co);
    BLW_END(co);
}

static blw_yield act(blw_coroutine* co, void* state);

static void start_coroutine(script* self) {
    const actor first = {.game = self, .value = &self->data.values[draw(self, SCRIPT_VALUES)]};
    blw_coroutine_desc desc = {.body = tick, .state_size = sizeof(uint32_t), .hashed_size = sizeof(uint32_t)};
    if (draw(self, 4) != 0) {
        desc = (blw_coroutine_desc){
            .body = act, .state = &first, .state_size = sizeof first, .hashed_size = offsetof(actor, game)};
        desc.should_end = draw(self, 4) == 0 ? has_had_enough : NULL;
        desc.end_block = draw(self, 2) == 0 ? wind_down : NULL;
        desc.on_stop = draw(self, 3) == 0 ? on_stop : NULL;
        desc.finaliser = draw(self, 3) == 0 ? finalise : NULL;
    }
    desc.program = (blw_program)draw(self, BLW_PROGRAM_EACH_FRAME + 1);
    desc.owner = draw(self, OWNERS);
    desc.name = draw(self, 3) == 0 ? "idle" : NULL;
    blw_task* task = any_task(self);
    if (has_room(self)) {
        (void)blw_coroutine_start(self->scheduler, &desc, task, NULL);
    }
}

/* What the actor waits for, or asks of the scheduler. */
static blw_yield choose(blw_coroutine* co, actor* my) {
    script* game = my->game;
    const actor callee = {.game = game, .callers_count = &my->count, .value = my->value};
    my->choice = draw(game, 24);
    switch (my->choice / 2) {
    case 0:
        return blw_yield_for(co, draw(game, 6) * STEP);
    case 1:
        return blw_yield_to_task(co, *any_task(game));
    case 2:
        return blw_yield_to_child(co, *any_task(game));
    case 3:
        return blw_yield_to_child(co, start_playback(game));
    case 4:
    case 5:
        return blw_yield_to_future(co, &game->futures[draw(game, SCRIPT_FUTURES)]);
    case 6:
        return blw_yield_to_body(co, act, &callee, sizeof callee);
    case 7:
        return blw_yield_finaliser(co, finalise);
    case 8:
        return blw_yield_stop_hook(co, on_stop);
    case 9:
        start_coroutine(game);
        return blw_yield_for(co, 0);
    default:
        return my->choice == 23 && my->count > 2 ? blw_yield_failure(co, "it gave up") : BLW_NEXT_;
    }
}

static blw_yield act(blw_coroutine* co, void* state) {
    actor* my = state;
    BLW_BEGIN(co);
    do {
        BLW_SUSPEND(co, choose(co, my));
        note_actor(my, (uint64_t)blw_coroutine_awaited(co).time + blw_coroutine_awaited(co).cause);
    } while (++my->count % 4 != 0);
    BLW_YIELD(co);
    BLW_END(co);
}

static blw_yield wander(blw_turn* turn, void* state) {
    uint32_t* laps = state;
    BLW_BEGIN(turn);
    for (*laps = 0; *laps < 3; ++*laps) {
        BLW_GIVE(turn, float, (float)*laps);
        BLW_RUN(turn, 0);
    }
    BLW_END(turn);
}

static void create_generator(script* self, const blw_context* context) {
    blw_recipe_builder* builder = blw_recipe_builder_create(context);
    const blw_recipe ramp = blw_recipe_ramp(builder, 1, 2, 4, &blw_ease_out);
    const blw_recipe_body_desc body = {.body = wander,
                                       .output = BLW_TYPE(float),
                                       .state_size = sizeof(uint32_t),
                                       .hashed_size = sizeof(uint32_t),
                                       .children = &ramp,
                                       .child_count = 1};
    const blw_recipe legs[] = {blw_recipe_body(builder, &body), blw_recipe_repeat(builder, ramp, 3)};
    const blw_recipe whole = blw_recipe_forever(builder, blw_recipe_sequence(builder, legs, 2));
    require(blw_generator_create(builder, whole, &self->generator, NULL) == BLW_OK);
    blw_recipe_builder_destroy(builder);
}

/* Its last clip has no length. */
static void create_timeline(script* self, const blw_context* context) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    blw_add_float_track(builder, "value", 0);
    blw_add_vec3_track(builder, "place", (blw_vec3){0});
    const char* names[CLIPS] = {"short", "long", "instant"};
    for (blw_clip clip = 0; clip < CLIPS; clip++) {
        const blw_time length = clip + 1 < CLIPS ? (3 + 8 * clip) * STEP : 0;
        blw_add_clip(builder, names[clip]);
        if (length > 0) {
            blw_chain* values = blw_key_track(builder, clip, TRACK_VALUE);
            blw_key(values, 1, 0, NULL);
            blw_key(values, 9, length, NULL);
            blw_chain* places = blw_key_track(builder, clip, TRACK_PLACE);
            blw_key_value(places, &(blw_vec3){1, 2, 3}, 0, NULL);
            blw_key_value(places, &(blw_vec3){-4, 5, 0}, length, NULL);
        }
        blw_add_event(builder, clip, 0, 'a');
        blw_add_event(builder, clip, length / 3, 'b');
        blw_add_event(builder, clip, length, 'c');
    }
    require(blw_timeline_bake(builder, &self->timeline, NULL) == BLW_OK);
    blw_timeline_builder_destroy(builder);
}

static void fill_table(script* self, blw_save_table* table) {
    blw_save_add_scheduler(table, "script", self->scheduler);
    blw_save_add_memory(table, "data", &self->data, sizeof self->data, NULL);
    blw_save_add_clock(table, "clock", self->clock);
    blw_save_add_generator(table, "wind", self->generator);
    blw_save_name_body(table, "act",
                       &(blw_body_info){.body = act, .state_size = sizeof(actor), .store = store_actor, .user = self});
    blw_save_name_body(table, "tick", &(blw_body_info){.body = tick, .state_size = sizeof(uint32_t), .version = 3});
    blw_save_name_body(table, "wind down", &(blw_body_info){.body = wind_down, .state_size = sizeof(uint32_t)});
    blw_save_name_cleanup(table, "finalise", finalise, sizeof(uint32_t));
    blw_save_name_cleanup(table, "on stop", on_stop, sizeof(uint32_t));
    blw_save_name_should_end(table, "enough", has_had_enough, sizeof(uint32_t));
    blw_save_name_futures(table, "futures", self->futures, SCRIPT_FUTURES);
    blw_save_name_timeline(table, "timeline", self->timeline);
    blw_save_name_playback_callback(table, "on event", on_event);
    blw_save_name_resolver(table, "places", find_place, &self->data, sizeof(blw_vec3));
    blw_save_name_generator_body(table, "wander", &(blw_generator_body_info){.body = wander});
}

script* script_create(script_desc desc) {
    script* self = calloc(1, sizeof *self);
    require(self != NULL);
    self->data.random.state = desc.seed;
    const blw_scheduler_desc tasks = {.capacity = desc.capacity, .state_bytes = 1 << 15, .max_depth = 4, .history = 4};
    require(blw_clock_create(desc.context, &(blw_clock_desc){.step = STEP}, &self->clock, NULL) == BLW_OK);
    require(blw_scheduler_create(desc.context, &tasks, &self->scheduler, NULL) == BLW_OK);
    require(blw_playback_pool_create(self->scheduler, &(blw_playback_pool_desc){.capacity = desc.capacity},
                                     &self->playbacks, NULL) == BLW_OK);
    create_timeline(self, desc.context);
    create_generator(self, desc.context);
    self->table = blw_save_table_create(desc.context);
    fill_table(self, self->table);
    return self;
}

void script_destroy(script* self) {
    stepping = self;
    blw_save_table_destroy(self->table);
    blw_scheduler_destroy(self->scheduler);
    blw_playback_pool_destroy(self->playbacks);
    blw_generator_destroy(self->generator);
    blw_timeline_destroy(self->timeline);
    blw_clock_destroy(self->clock);
    free(self);
}

void script_complete(script* self, uint32_t futures) {
    for (uint32_t i = 0; i < SCRIPT_FUTURES; i++) {
        if ((futures >> i & 1) != 0) {
            (void)(i == 0 ? blw_future_fail(&self->futures[i], "no such file")
                          : blw_future_complete(&self->futures[i]));
        }
    }
    self->data.completed |= futures;
}

static void steer_playback(script* self, blw_task task) {
    const uint32_t amount = draw(self, 6);
    switch (draw(self, 4)) {
    case 0:
        note(self, blw_playback_pause(self->playbacks, task));
        break;
    case 1:
        note(self, blw_playback_set_speed(self->playbacks, task, 0.5f * (float)amount, NULL));
        break;
    case 2:
        note(self, blw_playback_seek(self->playbacks, task, amount * STEP, NULL));
        break;
    default:
        note(self, blw_playback_resume(self->playbacks, task));
    }
}

static void meddle(script* self) {
    const uint32_t choice = draw(self, 200);
    blw_task* task = any_task(self);
    if (choice < 60) {
        start_coroutine(self);
    } else if (choice < 90) {
        *task = start_playback(self);
    } else if (choice < 120) {
        blw_task_stop(self->scheduler, *task);
    } else if (choice < 126) {
        blw_task_stop_all(self->scheduler, draw(self, OWNERS));
    } else if (choice < 129) {
        script_complete(self, 1U << draw(self, SCRIPT_FUTURES));
    } else if (choice < 140) {
        self->data.gone ^= 1U << draw(self, SCRIPT_VALUES);
    } else {
        steer_playback(self, *task);
    }
}

void script_frame(script* self) {
    stepping = self;
    events_left = MOST_EVENTS;
    blw_clock_frame frame;
    require(blw_clock_advance(self->clock, draw(self, 3 * STEP), &frame, NULL) == BLW_OK);
    for (uint32_t i = 0; i < frame.steps && i < 4; i++) {
        note(self, blw_scheduler_step(self->scheduler, frame.step, NULL));
        note(self, blw_generator_pull(self->generator, &self->data.values[0], NULL));
    }
    for (uint32_t left = draw(self, 4); left > 0; left--) {
        meddle(self);
    }
    for (uint32_t i = 0; i < SCRIPT_TASKS; i++) {
        const blw_task task = self->data.tasks[i];
        const blw_outcome outcome = blw_task_outcome(self->scheduler, task);
        note(self, (uint64_t)outcome.time + outcome.cause + blw_task_frame(self->scheduler, task) +
                       (uint64_t)blw_playback_end_time(self->playbacks, task));
    }
}

uint64_t script_hash(const script* self) {
    const uint64_t hashes[] = {blw_scheduler_hash(self->scheduler), blw_clock_hash(self->clock),
                               blw_generator_hash(self->generator)};
    return blw_hash(blw_hash(0, hashes, sizeof hashes), &self->data, sizeof self->data);
}
