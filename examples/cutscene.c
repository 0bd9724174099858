/* A cutscene that reads like its description: show the banner, wait two seconds, let the herald walk in while the
 * captain speaks, and go on once everyone is ready. Halfway through it is saved, and the ending is played twice. */
#include <billow/coroutine.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct stage {
    float herald_x;
    int players_ready;
} stage;

typedef struct speech {
    const char* speaker;
    const char* line;
} speech;

typedef struct scene {
    stage* stage;
    blw_task entrance;
} scene;

static void say(const blw_coroutine* co, const char* speaker, const char* line) {
    printf("%5.2f s  %-8s %s\n", blw_to_seconds(co->now), speaker, line);
}

static blw_yield speak(blw_coroutine* co, void* state) {
    const speech* my = state;
    BLW_BEGIN(co);
    say(co, my->speaker, my->line);
    BLW_WAIT(co, blw_seconds(0.75));
    BLW_END(co);
}

static blw_yield greet(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_CALL_WITH(co, speak, (speech){"Captain", "Who goes there?"});
    BLW_CALL_WITH(co, speak, (speech){"Herald", "A friend, with news."});
    BLW_END(co);
}

static blw_yield walk_in(blw_coroutine* co, void* state) {
    const scene* my = state;
    BLW_BEGIN(co);
    while (my->stage->herald_x < 100.0f) {
        my->stage->herald_x += 50.0f * (float)blw_to_seconds(co->step);
        BLW_YIELD(co);
    }
    BLW_END(co);
}

static blw_yield cutscene(blw_coroutine* co, void* state) {
    scene* my = state;
    const blw_coroutine_desc entrance = {.body = walk_in, .state = my, .state_size = sizeof *my};
    BLW_BEGIN(co);
    say(co, "Banner", "Chapter One");
    BLW_WAIT(co, blw_seconds(2));

    if (blw_coroutine_start(co->scheduler, &entrance, &my->entrance, NULL) != BLW_OK) {
        BLW_FAIL(co, "no room for the herald");
    }
    BLW_CALL(co, greet);
    BLW_AWAIT_CHILD(co, my->entrance);
    say(co, "Herald", "(arrives)");

    BLW_WAIT_UNTIL(co, my->stage->players_ready == 4);
    say(co, "Captain", "Move out!");
    BLW_END(co);
}

static void check(blw_result result, const blw_error* error) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static void run_until(blw_scheduler* scheduler, stage* world, blw_time end) {
    blw_error error;
    while (blw_scheduler_now(scheduler) < end) {
        world->players_ready = blw_scheduler_now(scheduler) < blw_seconds(5) ? 3 : 4;
        check(blw_scheduler_step(scheduler, blw_frames(1, 60), &error), &error);
    }
}

int main(void) {
    blw_error error;
    blw_scheduler* scheduler = NULL;
    check(blw_scheduler_create(NULL, &(blw_scheduler_desc){.capacity = 16}, &scheduler, &error), &error);

    stage world = {0};
    const scene opening = {.stage = &world};
    const blw_coroutine_desc desc = {.body = cutscene, .state = &opening, .state_size = sizeof opening};
    blw_task task;
    check(blw_coroutine_start(scheduler, &desc, &task, &error), &error);
    run_until(scheduler, &world, blw_seconds(2.5));

    /* The snapshot holds the coroutines, three bodies deep here. The world is ours to save. */
    unsigned char snapshot[4096];
    const stage saved_world = world;
    check(blw_scheduler_save(scheduler, snapshot, sizeof snapshot, &error), &error);
    run_until(scheduler, &world, blw_seconds(6));
    const uint64_t first_ending = blw_scheduler_hash(scheduler);

    puts("Rewinding to 2.5 s.");
    world = saved_world;
    check(blw_scheduler_restore(scheduler, snapshot, sizeof snapshot, &error), &error);
    run_until(scheduler, &world, blw_seconds(6));

    const bool ok =
        blw_task_poll(scheduler, task) == BLW_TASK_FINISHED && blw_scheduler_hash(scheduler) == first_ending;
    blw_scheduler_destroy(scheduler);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
