/* Springs, shakes, offsets, retargets and reversals, and the batch call for springs. */
#include "scenarios.h"

enum {
    VALUES = 12,
    MOTION_STEPS = 300
};

static blw_tween_desc draw_motion(trial* self, float* value, bool is_rotation, const float* to) {
    blw_tween_desc desc = {
        .target = {.destination = blw_address(value), .type = is_rotation ? BLW_TYPE_QUAT : BLW_TYPE_VEC3, .to = to}};
    desc.motion = (blw_tween_motion)random_below(&self->random, is_rotation ? 2 : 4);
    desc.target.mode = (blw_target_mode)random_below(&self->random, is_rotation ? 2 : 3);
    desc.delay = random_between(&self->random, 0, blw_seconds(0.1));
    desc.claim_on_begin = random_below(&self->random, 2) == 0;
    desc.seed = random_below(&self->random, 1000);
    desc.end_when_lost = true;
    if (desc.motion != BLW_MOTION_EASE) {
        desc.frequency = random_float(&self->random, 2, 9);
    }
    if (desc.motion == BLW_MOTION_SPRING) {
        desc.damping = random_float(&self->random, 0.2F, 2);
    } else {
        desc.easing = &blw_ease_in_out;
        desc.duration = random_between(&self->random, 1, blw_seconds(0.6));
    }
    return desc;
}

static void run_spring_batch(trial* self) {
    float arrays[5][ENTITIES];
    for (size_t i = 0; i < 5; i++) {
        draw_floats(self, arrays[i], ENTITIES, 0, 3);
    }
    blw_spring* spring = NULL;
    must(self, blw_spring_create(&self->context, &(blw_spring_desc){.frequency = 1}, &spring, &self->error));
    for (int step = 0; step < 20; step++) {
        const blw_spring_batch batch = {.now = random_between(&self->random, 0, blw_seconds(0.2)),
                                        .count = ENTITIES,
                                        .targets = arrays[0],
                                        .frequencies = arrays[1],
                                        .dampings = arrays[2],
                                        .values = arrays[3],
                                        .velocities = arrays[4],
                                        .new_values = arrays[3],
                                        .new_velocities = arrays[4]};
        must(self, blw_spring_evaluate(spring, &batch, &self->error));
        record(self, arrays, sizeof arrays);
    }
    blw_spring_destroy(spring);
}

void run_tween_motions(trial* self) {
    float values[VALUES][4];
    blw_tween tweens[VALUES] = {{0}};
    bool can_retarget[VALUES] = {false};
    bool can_reverse[VALUES] = {false};
    for (size_t i = 0; i < VALUES; i++) {
        draw_floats(self, values[i], 4, 0.1F, 1);
    }
    blw_tween_pool* pool = NULL;
    blw_driver* driver = NULL;
    must(self, blw_tween_pool_create(&self->context, NULL, &pool, &self->error));
    must(self, blw_driver_create(&self->context, NULL, &driver, &self->error));
    for (int step = 0; step < MOTION_STEPS; step++) {
        float to[4];
        draw_floats(self, to, 4, -1, 1);
        const uint32_t i = random_below(&self->random, VALUES);
        const uint32_t choice = random_below(&self->random, 4);
        if (choice < 2 && can_retarget[i]) {
            must(self, blw_tween_retarget(pool, driver, tweens[i], to, &self->error));
        } else if (choice == 2 && can_reverse[i]) {
            must(self, blw_tween_set_reversed(pool, driver, tweens[i], step % 2 == 0, &self->error));
        } else {
            const blw_tween_desc desc = draw_motion(self, values[i], i % 3 == 0, to);
            can_reverse[i] = desc.motion != BLW_MOTION_SPRING;
            can_retarget[i] = desc.motion <= BLW_MOTION_SPRING;
            must(self, blw_tween_start(pool, driver, &desc, &tweens[i], &self->error));
        }
        must(self, blw_driver_step(driver, random_between(&self->random, 0, blw_seconds(0.04)), &self->error));
        record(self, values, sizeof values);
        record_number(self, blw_tween_pool_hash(pool));
    }
    blw_driver_destroy(driver);
    blw_tween_pool_destroy(pool);
    run_spring_batch(self);
}
