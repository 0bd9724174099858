/* The showcase's script. It only sets fades, which the crowd and the wind then follow by themselves. */
#include "billow/coroutine.h"
#include "scenes/showcase.h"

typedef struct script_state {
    showcase* scene;
} script_state;

static void fade_to(blw_fade* fade, blw_time start, float weight) {
    *fade = blw_fade_towards(*fade, start, weight, blw_seconds(0.3));
}

/* An order takes a moment to pass through a squad. */
static blw_time order_arrival(size_t marcher, blw_time given) {
    return given + (blw_time)showcase_rank(marcher) * 4 * SCENE_STEP;
}

static void order_run(showcase* scene, blw_time now, float run) {
    for (size_t i = 1; i < scene->count; i++) {
        fade_to(&scene->characters[i].run, order_arrival(i, now), run);
    }
}

static void order_wave(showcase* scene, blw_time now, float wave) {
    for (size_t i = 1; i < scene->count; i++) {
        fade_to(&scene->characters[i].wave, order_arrival(i, now), wave);
    }
}

static blw_yield script(blw_coroutine* co, void* state) {
    showcase* scene = ((script_state*)state)->scene;
    character* captain = &scene->characters[0];
    BLW_BEGIN(co);
    scene->cutscene.beat = BEAT_MARCH;
    BLW_WAIT(co, 12 * SCENE_STEP);

    scene->cutscene.beat = BEAT_SIGNAL;
    fade_to(&captain->wave, co->now, 1);
    fade_to(&scene->cutscene.gale, co->now, 1);
    BLW_WAIT(co, 26 * SCENE_STEP);

    scene->cutscene.beat = BEAT_RUN;
    order_run(scene, co->now, 1);
    BLW_WAIT(co, RUN_FRAMES * SCENE_STEP);

    scene->cutscene.beat = BEAT_CHEER;
    order_run(scene, co->now, 0);
    order_wave(scene, co->now, 1);
    fade_to(&captain->wave, co->now, 0);
    fade_to(&scene->cutscene.gale, co->now, 0);
    BLW_WAIT(co, 44 * SCENE_STEP);

    scene->cutscene.beat = BEAT_MARCH;
    order_wave(scene, co->now, 0);
    BLW_WAIT(co, 26 * SCENE_STEP);
    BLW_END(co);
}

blw_result showcase_start_cutscene(showcase* self, blw_error* error) {
    const script_state state = {self};
    const blw_coroutine_desc desc = {
        .body = script, .program = BLW_PROGRAM_LOOP, .state = &state, .state_size = sizeof state};
    return blw_coroutine_start(self->scheduler, &desc, NULL, error);
}

/* The state is only the way back to the scene, so a save needs none of it. */
static bool store_script(blw_archive* archive, void* state, void* user) {
    (void)archive;
    ((script_state*)state)->scene = user;
    return true;
}

void showcase_name_cutscene(showcase* self, blw_save_table* table) {
    const blw_body_info info = {
        .body = script, .state_size = sizeof(script_state), .version = 1, .store = store_script, .user = self};
    blw_save_name_body(table, "script", &info);
}
