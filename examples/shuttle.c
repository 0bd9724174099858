/* A shuttle, as a generator: for ever, rest, glide from 320 to 960, rest, and glide back. A coroutine pulls it once a
 * step. */
#include <billow/recipe.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    PERIOD = 180
};

static blw_recipe glide(blw_recipe_builder* b, float* x, float from, float to) {
    return blw_recipe_store(b, blw_recipe_ramp(b, from, to, 60, &blw_ease_in_out), BLW_TYPE(float), x);
}

static blw_recipe shuttle(blw_recipe_builder* b, float* x) {
    const blw_recipe rest = blw_recipe_discard(b, blw_recipe_count(b, 30));
    const blw_recipe trip[] = {rest, glide(b, x, 320, 960), rest, glide(b, x, 960, 320)};
    return blw_recipe_forever(b, blw_recipe_sequence(b, trip, 4));
}

typedef struct pilot {
    blw_generator* route;
} pilot;

static blw_yield fly(blw_coroutine* co, void* state) {
    const pilot* my = state;
    BLW_BEGIN(co);
    BLW_PULL_EACH_STEP(co, my->route, NULL);
    BLW_END(co);
}

int main(void) {
    float x = 320;
    float farthest = x;
    pilot crew = {0};
    const blw_coroutine_desc flight = {.body = fly, .state = &crew, .state_size = sizeof crew};
    blw_error error;
    blw_scheduler* scheduler = NULL;
    blw_recipe_builder* b = blw_recipe_builder_create(NULL);
    bool ok = blw_generator_create(b, shuttle(b, &x), &crew.route, &error) == BLW_OK &&
              blw_scheduler_create(NULL, NULL, &scheduler, &error) == BLW_OK &&
              blw_coroutine_start(scheduler, &flight, NULL, &error) == BLW_OK;
    blw_recipe_builder_destroy(b);

    for (int step = 1; ok && step <= PERIOD; step++) {
        ok = blw_scheduler_step(scheduler, blw_frames(1, 60), &error) == BLW_OK;
        farthest = x > farthest ? x : farthest;
        if (step % 10 == 0) {
            printf("step %3d  x %5.1f %*s\n", step, (double)x, (int)(x - 300) / 15, "#");
        }
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    blw_scheduler_destroy(scheduler);
    blw_generator_destroy(crew.route);
    return ok && farthest == 960 && x == 320 ? EXIT_SUCCESS : EXIT_FAILURE;
}
