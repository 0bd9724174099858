#include "scenes/showcase.h"
#include "support/test.h"

enum {
    FEW = 1 + 2 * SQUAD_SIZE
};

static showcase* open_showcase(size_t entities) {
    blw_error error;
    void* scene = NULL;
    assert_ok(showcase_scene.create(NULL, entities, &scene, &error), error);
    return scene;
}

static blw_result step(void* scene, blw_error* error) {
    return scene_type_step(&showcase_scene, scene, error);
}

static void play(showcase* scene, int frames) {
    blw_error error;
    for (int frame = 0; frame < frames; frame++) {
        assert_ok(step(scene, &error), error);
    }
}

TEST(rollback_holds_through_the_whole_cutscene_and_leaves_no_trace) {
    showcase* rewound = open_showcase(FEW);
    showcase* plain = open_showcase(FEW);
    for (int frame = 0; frame <= PASS_FRAMES; frame += REWIND_STEPS - 1) {
        blw_error error;
        assert_ok(showcase_check_rollback(rewound, step, &error), error);
        play(rewound, REWIND_STEPS - 1);
        play(plain, REWIND_STEPS - 1);
        assert_int_equal(showcase_scene.hash(rewound), showcase_scene.hash(plain));
    }
    showcase_scene.destroy(rewound);
    showcase_scene.destroy(plain);
}

static int steps_taken;

/* It depends on a count that no snapshot holds. */
static blw_result leaky_step(void* scene, blw_error* error) {
    if (++steps_taken == REWIND_STEPS + 3) {
        ((showcase*)scene)->characters[1].travelled += 0.001f;
    }
    return step(scene, error);
}

TEST(a_replay_that_differs_fails_and_names_the_step) {
    blw_error error;
    showcase* scene = open_showcase(FEW);
    assert_fails(showcase_check_rollback(scene, leaky_step, &error), error, BLW_ERROR_STATE, "after step 3 of 8");
    showcase_scene.destroy(scene);
}

TEST(a_pass_leaves_each_marcher_where_its_double_stood) {
    showcase* scene = open_showcase(FEW);
    const character ahead = scene->characters[1 + SQUAD_SIZE];
    play(scene, PASS_FRAMES);
    for (size_t joint = 0; joint < WALKER_JOINTS; joint++) {
        for (size_t i = 0; i < COUNT_OF(ahead.joints[joint]); i++) {
            assert_near(scene->characters[1].joints[joint][i], ahead.joints[joint][i], 0.002);
        }
    }
    showcase_scene.destroy(scene);
}

TEST(cloaks_stay_on_through_the_leap_back_to_the_roads_start) {
    showcase* scene = open_showcase(MAX_MARCHERS_DRAWN + 2);
    for (int frame = 0; frame < PASS_FRAMES; frame++) {
        play(scene, 1);
        for (size_t i = 0; i < scene->count; i++) {
            assert_true(blw_cloth_measure(scene->cloaks, i).peak_speed < 30);
        }
    }
    assert_true(scene->characters[MAX_MARCHERS_DRAWN].travelled < 2 * SQUAD_SPACING);
    showcase_scene.destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rollback_holds_through_the_whole_cutscene_and_leaves_no_trace),
        cmocka_unit_test(a_replay_that_differs_fails_and_names_the_step),
        cmocka_unit_test(a_pass_leaves_each_marcher_where_its_double_stood),
        cmocka_unit_test(cloaks_stay_on_through_the_leap_back_to_the_roads_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
