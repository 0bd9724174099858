/* A frame program: an engine that revs for as long as it runs, and takes some frames to wind down once it is stopped.
 * A fixed-step clock turns uneven frame times into the scheduler's steps. */
#include <billow/clock.h>
#include <billow/coroutine.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct engine {
    int rpm;
    bool* is_humming;
} engine;

static blw_yield rev(blw_coroutine* co, void* state) {
    engine* my = state;
    *my->is_humming = true;
    my->rpm += 500;
    printf("frame %2d  revving       %4d rpm\n", (int)blw_coroutine_frame(co), my->rpm);
    return BLW_DONE;
}

static blw_yield wind_down(blw_coroutine* co, void* state) {
    engine* my = state;
    BLW_BEGIN(co);
    while (my->rpm > 100) {
        my->rpm /= 2;
        printf("frame %2d  winding down  %4d rpm\n", (int)blw_coroutine_frame(co), my->rpm);
        BLW_YIELD(co);
    }
    BLW_END(co);
}

static void silence(void* state) {
    const engine* my = state;
    *my->is_humming = false;
    puts("silent");
}

static blw_result drive(blw_clock* clock, blw_scheduler* scheduler, bool* is_humming, blw_error* error) {
    engine cold = {0};
    cold.is_humming = is_humming;
    const blw_coroutine_desc desc = {.body = rev,
                                     .program = BLW_PROGRAM_LOOP,
                                     .state = &cold,
                                     .state_size = sizeof cold,
                                     .end_block = wind_down,
                                     .finaliser = silence};
    blw_task task;
    blw_result result = blw_coroutine_start(scheduler, &desc, &task, error);

    for (int drawn = 0; result == BLW_OK && blw_task_is_live(scheduler, task); drawn++) {
        if (drawn == 5) {
            blw_task_stop(scheduler, task);
        }
        blw_clock_frame frame;
        result = blw_clock_advance(clock, blw_milliseconds(drawn % 2 == 0 ? 12 : 31), &frame, error);
        for (uint32_t i = 0; result == BLW_OK && i < frame.steps; i++) {
            result = blw_scheduler_step(scheduler, frame.step, error);
        }
    }
    return result;
}

int main(void) {
    blw_error error;
    blw_clock* clock = NULL;
    blw_scheduler* scheduler = NULL;
    bool is_humming = true;
    const bool ran = blw_clock_create(NULL, NULL, &clock, &error) == BLW_OK &&
                     blw_scheduler_create(NULL, NULL, &scheduler, &error) == BLW_OK &&
                     drive(clock, scheduler, &is_humming, &error) == BLW_OK;
    if (!ran) {
        fprintf(stderr, "%s\n", error.message);
    }
    const bool ok = ran && !is_humming;
    blw_scheduler_destroy(scheduler);
    blw_clock_destroy(clock);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
