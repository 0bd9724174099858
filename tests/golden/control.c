/* Coroutines, tweens and playback, at uneven steps, with things starting and stopping all the while. */
#include "scenarios.h"

enum {
    STEPS = 120,
    OWNERS = 9
};

static blw_time draw_step(trial* self) {
    return random_between(&self->random, blw_milliseconds(5), blw_milliseconds(40));
}

typedef struct guard {
    random_source random;
    uint64_t rounds;
    trial* witness; /* Past the hashed part. It notes the order in which bodies run. */
} guard;

static blw_yield pause_briefly(blw_coroutine* co, void* state) {
    const blw_time* duration = state;
    BLW_BEGIN(co);
    BLW_YIELD(co);
    BLW_WAIT(co, *duration);
    BLW_END(co);
}

static blw_yield patrol(blw_coroutine* co, void* state) {
    guard* my = state;
    BLW_BEGIN(co);
    for (; my->rounds < 6; my->rounds++) {
        record_number(my->witness, blw_coroutine_owner(co) + (uint64_t)co->now);
        BLW_WAIT(co, random_between(&my->random, 0, blw_seconds(0.2)));
        BLW_CALL_WITH(co, pause_briefly, (blw_time){(blw_time)my->rounds * blw_milliseconds(20)});
    }
    BLW_END(co);
}

static blw_yield stand_down(blw_coroutine* co, void* state) {
    guard* my = state;
    BLW_BEGIN(co);
    BLW_WAIT_UNTIL_TIME(co, co->now + blw_seconds(0.1));
    record_number(my->witness, my->rounds);
    BLW_END(co);
}

void run_scheduler(trial* self) {
    blw_scheduler* scheduler = NULL;
    must(self, blw_scheduler_create(&self->context, NULL, &scheduler, &self->error));
    for (int step = 0; step < STEPS; step++) {
        const guard state = {.random = {random_bits(&self->random)}, .witness = self};
        const blw_coroutine_desc desc = {.body = patrol,
                                         .program = step % 5 == 0 ? BLW_PROGRAM_LOOP : BLW_PROGRAM_FRAMES,
                                         .state = &state,
                                         .state_size = sizeof state,
                                         .hashed_size = offsetof(guard, witness),
                                         .owner = random_below(&self->random, OWNERS),
                                         .name = step % 3 == 0 ? "patrol" : NULL,
                                         .end_block = stand_down};
        must(self, blw_coroutine_start(scheduler, &desc, NULL, &self->error));
        if (step % 11 == 0) {
            blw_task_stop_all(scheduler, random_below(&self->random, OWNERS));
        }
        must(self, blw_scheduler_step(scheduler, draw_step(self), &self->error));
        record_number(self, blw_scheduler_hash(scheduler));
    }
    blw_scheduler_destroy(scheduler);
}

/* Each value is used as one type, and is often claimed by a second tween before the first is done. */
void run_tweens(trial* self) {
    static const blw_value_type types[] = {BLW_TYPE_FLOAT, BLW_TYPE_VEC3, BLW_TYPE_QUAT};
    float values[OWNERS][4];
    for (size_t i = 0; i < OWNERS; i++) {
        draw_floats(self, values[i], 4, 0.1F, 1);
    }
    blw_tween_pool* pool = NULL;
    blw_driver* driver = NULL;
    must(self, blw_tween_pool_create(&self->context, NULL, &pool, &self->error));
    must(self, blw_driver_create(&self->context, NULL, &driver, &self->error));
    for (uint32_t step = 0; step < STEPS; step++) {
        float to[4];
        draw_floats(self, to, 4, -1, 1);
        const blw_easing easing = draw_easing(self);
        const uint32_t value = random_below(&self->random, OWNERS);
        const blw_tween_desc desc = {
            .target = {.destination = blw_address(values[value]), .type = types[value % 3], .to = to},
            .easing = &easing,
            .duration = random_between(&self->random, 1, blw_seconds(0.3)),
            .yoyo = step % 4 == 0,
            .speed = step % 3 == 0 ? 1.3F : 1,
            .auto_release = true};
        must(self, blw_tween_start(pool, driver, &desc, NULL, &self->error));
        must(self, blw_driver_step(driver, draw_step(self), &self->error));
        record(self, values, sizeof values);
        record_number(self, blw_tween_pool_hash(pool));
        record_number(self, blw_driver_hash(driver));
    }
    blw_driver_destroy(driver);
    blw_tween_pool_destroy(pool);
}

void run_playback(trial* self) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&self->context);
    const blw_track track = blw_add_vec3_track(builder, "position", (blw_vec3){0});
    draw_keys(self, blw_key_track(builder, blw_add_clip(builder, NULL), track), 9, -5, 5);
    blw_timeline* timeline = NULL;
    blw_scheduler* scheduler = NULL;
    blw_playback_pool* pool = NULL;
    must(self, blw_timeline_bake(builder, &timeline, &self->error));
    must(self, blw_scheduler_create(&self->context, NULL, &scheduler, &self->error));
    must(self, blw_playback_pool_create(scheduler, NULL, &pool, &self->error));
    blw_vec3 positions[ENTITIES] = {{0}};
    for (uint32_t step = 0; step < STEPS; step++) {
        const blw_playback_desc desc = {.timeline = timeline,
                                        .binding = {track, blw_address(&positions[step % ENTITIES])},
                                        .wrap = (blw_wrap)(step % 3),
                                        .duration = step % 4 == 0 ? blw_seconds(0.7) : 0,
                                        .reverse = step % 5 == 0};
        must(self, blw_playback_start(pool, &desc, NULL, &self->error));
        must(self, blw_scheduler_step(scheduler, draw_step(self), &self->error));
        record(self, positions, sizeof positions);
        record_number(self, blw_scheduler_hash(scheduler));
    }
    blw_playback_pool_destroy(pool);
    blw_scheduler_destroy(scheduler);
    blw_timeline_destroy(timeline);
    blw_timeline_builder_destroy(builder);
}
