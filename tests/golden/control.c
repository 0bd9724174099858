/* The scheduler and the tweens, at uneven steps, with things starting and stopping all the while. */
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
