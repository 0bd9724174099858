/* The reference game: what a player would see, and what a network or a save relies on. */
#include "core/vector.h"
#include "examples/game/game.h"
#include "examples/walker.h"
#include "support/heap.h"
#include "support/test.h"

enum {
    ACTORS = 30
};

typedef struct fixture {
    character model;
    game army;
} fixture;

static fixture* start(const char* path, game_desc desc) {
    blw_error error;
    fixture* made = test_zeroed(1, sizeof *made);
    assert_ok(character_open(desc.context, path, &made->model, &error), error);
    desc.model = &made->model;
    desc.count = desc.count > 0 ? desc.count : ACTORS;
    assert_ok(game_create(&desc, &made->army, &error), error);
    return made;
}

static void finish(fixture* test) {
    game_destroy(&test->army);
    character_destroy(&test->model);
    free(test);
}

/* The viewer crosses the ranks quickly, so that actors keep changing their level. */
static void play(fixture* test, int frames, bool horn) {
    for (int i = 0; i < frames; i++) {
        blw_error error;
        game_input input = world_usual_input(&test->army);
        input.viewer.x = 0.25f * (float)(test->army.state->frame % 48) - 6;
        input.horn = horn && i == 0;
        assert_ok(game_step(&test->army, input, &error), error);
    }
}

static void keep_from_deciding(fixture* test) {
    for (uint32_t i = 0; i < test->army.state->count; i++) {
        test->army.actors[i].decides = INT64_MAX;
    }
}

static blw_vec3 socket_at(const fixture* test, size_t index, size_t socket) {
    return position_of(&test->army.sockets[index][socket]);
}

TEST(the_mannequin_measures_as_it_was_keyed) {
    fixture* test = start(NULL, (game_desc){0});
    const character* model = &test->model;
    assert_int_equal(model->sockets[SOCKET_CHEST], WALKER_CHEST);
    assert_int_equal(model->sockets[SOCKET_HIPS], WALKER_HIPS);
    assert_int_equal(model->sockets[SOCKET_WEAPON], WALKER_RIGHT_HAND);
    assert_int_equal(model->legs[1][0], WALKER_RIGHT_THIGH);
    assert_near(model->speeds[CLIP_WALK], 1.3, 1e-3);
    assert_near(model->speeds[CLIP_RUN], 2.8, 1e-3);
    assert_near(model->slides[CLIP_RUN], 0, 0);
    assert_true(blw_pose_clips_clip_info(model->clips, WALKER_RUN).error > 0);

    blw_error error;
    blw_event events[3];
    blw_event_list list = {events, .capacity = 3};
    const blw_batch cycle = {blw_seconds(1), .count = 1, .started = &(blw_time){0}, .clip = WALKER_WALK};
    assert_ok(blw_timeline_events(model->footsteps, &cycle, 0, &list, &error), error);
    assert_int_equal(list.count, 2);
    assert_near(blw_to_seconds(events[WALKER_LEFT_STEP].time), 0.25, 0.02);
    assert_near(blw_to_seconds(events[WALKER_RIGHT_STEP].time), 0.75, 0.02);
    finish(test);
}

TEST(a_file_with_no_legs_or_usual_names_still_plays) {
    fixture* test = start(ARM_PATH, (game_desc){.count = 9, .full_detail = true});
    assert_false(test->model.has_legs);
    play(test, 10, true);
    for (size_t slot = 0; slot < 9; slot++) {
        assert_int_equal(blw_cloth_get_status(test->army.capes, slot), BLW_CLOTH_AWAKE);
    }
    finish(test);
}

TEST(a_wrong_guess_that_is_rolled_back_leaves_no_trace) {
    blw_error error;
    fixture* right = start(NULL, (game_desc){0});
    fixture* late = start(NULL, (game_desc){0});
    for (uint32_t lag = 1; lag <= GAME_HISTORY; lag++) {
        play(right, (int)lag, lag % 2 == 0);
        play(late, (int)lag, lag % 2 != 0);
        assert_int_not_equal(game_hash(&late->army), game_hash(&right->army));
        assert_ok(game_rewind(&late->army, lag, &error), error);
        play(late, (int)lag, lag % 2 == 0);
        assert_int_equal(game_hash(&late->army), game_hash(&right->army));
    }
    assert_memory_equal(late->army.palettes.data, right->army.palettes.data, sizeof(matrix[ACTORS][WALKER_JOINTS]));
    assert_fails(game_rewind(&late->army, GAME_HISTORY + 1, &error), error, BLW_ERROR_NOT_FOUND, "no snapshot");
    finish(right);
    finish(late);
}

TEST(a_save_in_mid_transition_resumes_on_every_backend) {
    blw_error error;
    fixture* first = start(NULL, (game_desc){0});
    void* bytes = NULL;
    size_t size = 0;
    play(first, 20, false);
    play(first, 4, true);
    assert_ok(game_save(&first->army, &bytes, &size, &error), error);
    play(first, 12, false);
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        fixture* resumed = start(NULL, (game_desc){.context = &(blw_context){.backend = test_backend(i)}});
        assert_ok(game_load(&resumed->army, bytes, size, &error), error);
        play(resumed, 12, false);
        assert_int_equal(game_hash(&resumed->army), game_hash(&first->army));
        assert_memory_equal(resumed->army.sockets, first->army.sockets, sizeof(matrix[ACTORS][SOCKETS]));
        finish(resumed);
    }

    fixture* larger = start(NULL, (game_desc){.count = ACTORS + 1});
    const uint64_t hash = game_hash(&larger->army);
    assert_fails(game_load(&larger->army, bytes, size, &error), error, BLW_ERROR_UNSUPPORTED, "with 30 actors");
    assert_int_equal(game_hash(&larger->army), hash);
    fixture* other = start(ARM_PATH, (game_desc){0});
    assert_fails(game_load(&other->army, bytes, size, &error), error, BLW_ERROR_UNSUPPORTED, "another character");
    free(bytes);
    finish(other);
    finish(larger);
    finish(first);
}

TEST(detail_follows_distance_and_never_changes_the_course_of_the_game) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    fixture* full = start(NULL, (game_desc){.full_detail = true});
    fixture* thrifty = start(NULL, (game_desc){.context = &context});
    const size_t allocations = heap.calls;
    play(full, 40, true);
    play(thrifty, 40, true);
    assert_int_equal(heap.calls, allocations);
    assert_int_equal(full->army.near_count, ACTORS);
    assert_in_range(thrifty->army.near_count, 1, ACTORS / 5);
    assert_memory_equal(full->army.state, thrifty->army.state, sizeof(game_state));
    for (size_t i = 0; i < ACTORS; i++) {
        assert_memory_equal(&full->army.actors[i].placement, &thrifty->army.actors[i].placement, sizeof(blw_transform));
    }
    finish(full);
    finish(thrifty);
}

TEST(feet_stay_as_high_over_the_hills_as_over_a_floor) {
    blw_error error;
    fixture* test = start(NULL, (game_desc){.full_detail = true});
    keep_from_deciding(test);
    play(test, 30, false);
    float most_corrected = 0;
    for (size_t i = 0; i < ACTORS; i++) {
        const actor* one = &test->army.actors[i];
        blw_layer layers[BLW_BLEND_SPACE_LAYERS];
        blw_crowd on_floor = character_alone(&test->model, layers);
        on_floor.layer_count = blw_blend_space_layers(test->model.gaits, &one->gait, 0, layers);
        on_floor.now = test->army.state->now;
        on_floor.scratch = test->army.scratch;
        on_floor.scratch_size = test->army.scratch_size;
        matrix feet[2];
        const blw_matrix_output output = {NULL, &test->model.sockets[SOCKET_FEET], 2, .data = (float*)feet};
        assert_ok(blw_crowd_animate(&on_floor, &output, 1, &error), error);
        for (size_t side = 0; side < 2; side++) {
            const blw_vec3 foot = socket_at(test, i, SOCKET_FEET + side);
            const float ground = world_ground(foot.x, foot.z).point.y;
            assert_near(foot.y - ground, position_of(&feet[side]).y * one->placement.scale.y, 0.004);
            most_corrected = fmaxf(most_corrected, fabsf(ground - one->placement.translation.y));
        }
    }
    assert_true(most_corrected > 0.04f);
    finish(test);
}

TEST(heads_turn_to_the_viewer) {
    blw_error error;
    fixture* test = start(NULL, (game_desc){.count = 4, .full_detail = true});
    game_input input = world_usual_input(&test->army);
    input.viewer = (blw_vec3){6, 4, 10};
    assert_ok(game_step(&test->army, input, &error), error);
    for (size_t i = 0; i < 4; i++) {
        const matrix* palette = (const matrix*)test->army.palettes.data + i * WALKER_JOINTS;
        const blwi_affine skinning = blwi_affine_read((const float*)&palette[WALKER_HEAD], BLW_MATRIX_3X4);
        const blw_vec3 head = blwi_affine_apply(&skinning, position_of(&test->model.rest[WALKER_HEAD]));
        const blw_vec3 gaze = blwi_vec3_unit(blwi_mat3_apply(&skinning.linear, (blw_vec3){0, 0, 1}));
        assert_near(blwi_vec3_distance(gaze, blwi_vec3_unit(blwi_vec3_sub(input.viewer, head))), 0, 1e-3);
    }
    finish(test);
}

/* The mannequin's walk was keyed to go 1.3 m in a cycle, and its run 2.8. */
TEST(root_motion_carries_an_actor_as_far_as_its_gaits_go_in_uneven_frames) {
    fixture* test = start(NULL, (game_desc){.count = 1});
    actor* one = test->army.actors;
    keep_from_deciding(test);
    one->placement.translation.z -= 2;
    play(test, 1, false);
    blw_time shortest = INT64_MAX;
    blw_time longest = 0;
    for (int frame = 0; frame < 40; frame++) {
        const actor was = *one;
        const blw_time since = test->army.state->now;
        play(test, 1, false);
        const blw_vec3 moved = blwi_vec3_sub(one->placement.translation, was.placement.translation);
        const double stride = one->placement.scale.z * (1.3 + (2.8 - 1.3) * (one->pace - CLIP_WALK));
        assert_near(hypotf(moved.x, moved.z), stride * (one->gait.phase - was.gait.phase), 1e-3);
        const blw_time elapsed = test->army.state->now - since;
        shortest = elapsed < shortest ? elapsed : shortest;
        longest = elapsed > longest ? elapsed : longest;
    }
    assert_true(longest > 2 * shortest);
    finish(test);
}

TEST(each_step_of_a_blend_of_gaits_sounds_once) {
    fixture* test = start(NULL, (game_desc){.count = 4});
    keep_from_deciding(test);
    for (size_t i = 0; i < 4; i++) {
        test->army.actors[i].placement.translation.z -= 1; /* So that it hurries, between a walk and a run. */
    }
    play(test, 1, false);
    const double before = test->army.actors[0].gait.phase;
    double heard = 0;
    for (int frame = 0; frame < 120; frame++) {
        play(test, 1, false);
        for (size_t i = 0; i < test->army.footsteps.count; i++) {
            const blw_crowd_event* step = &test->army.footsteps.events[i];
            heard += step->entity == 0 ? step->merged_weight : 0;
        }
        assert_true(test->army.actors[0].pace > CLIP_WALK || frame > 30);
    }
    assert_near(heard, floor(2 * test->army.actors[0].gait.phase) - floor(2 * before), 0.2);
    finish(test);
}

/* From the first actor's chest to its weapon, as a share of its size. IK and the gait's bob leave that alone. */
static float reach_of(const fixture* test) {
    return blwi_vec3_distance(socket_at(test, 0, SOCKET_WEAPON), socket_at(test, 0, SOCKET_CHEST)) /
           test->army.actors[0].placement.scale.x;
}

/* The same in one clip alone. */
static float reach_in(const fixture* test, blw_clip clip, blw_time started) {
    blw_error error;
    const blw_layer layer = {test->model.clips, .batch = {.started = &started, .clip = clip, .wrap = BLW_LOOP}};
    blw_crowd alone = character_alone(&test->model, &layer);
    alone.now = test->army.state->now;
    matrix found[SOCKETS];
    const blw_matrix_output output = {NULL, test->model.sockets, SOCKETS, .data = (float*)found};
    assert_ok(blw_crowd_animate(&alone, &output, 1, &error), error);
    return blwi_vec3_distance(position_of(&found[SOCKET_WEAPON]), position_of(&found[SOCKET_CHEST]));
}

TEST(an_attack_shows_once_its_transition_is_over_and_then_ends) {
    fixture* test = start(NULL, (game_desc){.count = 1, .full_detail = true});
    const actor* one = test->army.actors;
    play(test, 1, true);
    keep_from_deciding(test);
    const blw_time ends = one->attack_started + blw_seconds(0.85);
    while (test->army.state->now < ends) {
        if (test->army.state->now > one->attack_started + blw_seconds(0.2)) {
            assert_near(reach_of(test), reach_in(test, one->attack, one->attack_started), 1e-4);
        }
        play(test, 1, false);
    }
    assert_near(one->attacking, 0, 0);
    finish(test);
}

TEST(a_cheer_takes_the_arm_and_leaves_the_legs_walking) {
    fixture* quiet = start(NULL, (game_desc){.count = 1, .full_detail = true});
    fixture* loud = start(NULL, (game_desc){.count = 1, .full_detail = true});
    keep_from_deciding(quiet);
    keep_from_deciding(loud);
    loud->army.actors->cheer = (blw_fade){.to = 1};
    play(quiet, 10, false);
    play(loud, 10, false);
    assert_near(reach_of(loud), reach_in(loud, WALKER_WAVE, loud->army.actors->enlisted), 1e-4);
    assert_true(socket_at(loud, 0, SOCKET_WEAPON).y > socket_at(quiet, 0, SOCKET_WEAPON).y + 0.5f);
    assert_memory_equal(&loud->army.sockets[0][SOCKET_KNEES], &quiet->army.sockets[0][SOCKET_KNEES], sizeof(matrix[4]));
    finish(quiet);
    finish(loud);
}

TEST(a_far_actor_is_posed_in_every_fourth_frame_and_the_others_in_each) {
    blw_error error;
    fixture* test = start(NULL, (game_desc){0});
    int poses[ACTORS] = {0};
    int frames_far[ACTORS] = {0};
    for (int frame = -1; frame < 8; frame++) {
        memset(test->army.sockets, 0, sizeof(matrix[ACTORS][SOCKETS]));
        assert_ok(game_step(&test->army, world_usual_input(&test->army), &error), error);
        for (size_t i = 0; frame >= 0 && i < ACTORS; i++) {
            poses[i] += test->army.sockets[i][SOCKET_HIPS].at[1][1] != 0;
            frames_far[i] += test->army.actors[i].level == LEVEL_FAR;
        }
    }
    int steady[2] = {0};
    for (size_t i = 0; i < ACTORS; i++) {
        if (frames_far[i] % 8 == 0) {
            assert_int_equal(poses[i], frames_far[i] == 8 ? 2 : 8);
            steady[frames_far[i] / 8]++;
        }
    }
    assert_true(steady[0] > 0 && steady[1] > 0);
    finish(test);
}

TEST(a_wind_from_behind_does_not_blow_a_cape_through_its_wearer) {
    blw_error error;
    fixture* test = start(NULL, (game_desc){.count = 1, .full_detail = true});
    keep_from_deciding(test);
    const float radius = test->model.limbs[0].radius * test->army.actors->placement.scale.x;
    float nearest = INFINITY;
    for (int frame = 0; frame < 60; frame++) {
        game_input input = world_usual_input(&test->army);
        input.wind = (blw_vec3){0, 0, 6};
        assert_ok(game_step(&test->army, input, &error), error);
        for (size_t i = 0; i < CAPE_POINTS; i++) {
            nearest = fminf(nearest, blwi_vec3_distance(test->army.cape_points[0][i], socket_at(test, 0, SOCKET_HIPS)));
        }
    }
    assert_near(nearest, radius, 0.02);
    finish(test);
}

/* A cut would move the hand by decimetres in one of these short frames. */
TEST(an_attack_that_interrupts_another_makes_no_jump) {
    blw_error error;
    fixture* test = start(NULL, (game_desc){.count = 8, .full_detail = true});
    play(test, 5, false);
    for (int round = 0; round < 4; round++) {
        play(test, 3 + 6 * round, false);
        blw_vec3 hands[8];
        for (size_t i = 0; i < 8; i++) {
            hands[i] = socket_at(test, i, SOCKET_WEAPON);
        }
        game_input input = world_usual_input(&test->army);
        input.elapsed = blw_milliseconds(0.5);
        input.horn = true;
        assert_ok(game_step(&test->army, input, &error), error);
        for (size_t i = 0; i < 8; i++) {
            assert_int_equal(test->army.actors[i].attack_started, test->army.state->now);
            assert_near(blwi_vec3_distance(socket_at(test, i, SOCKET_WEAPON), hands[i]), 0, 0.015);
        }
    }
    finish(test);
}

TEST(a_cape_has_the_size_of_its_wearer_and_stays_on_it) {
    fixture* test = start(NULL, (game_desc){.count = 8, .full_detail = true});
    play(test, 30, true);
    const blw_vec3* cut = test->model.cape_points;
    const blw_vec3 chest = position_of(&test->model.rest[WALKER_CHEST]);
    for (size_t i = 0; i < 8; i++) {
        const blw_vec3* worn = test->army.cape_points[i];
        const float size = test->army.actors[i].placement.scale.x;
        float length = 0;
        float cut_length = 0;
        for (size_t at = CAPE_ACROSS; at < CAPE_POINTS; at += CAPE_ACROSS) {
            length += blwi_vec3_distance(worn[at], worn[at - CAPE_ACROSS]);
            cut_length += blwi_vec3_distance(cut[at], cut[at - CAPE_ACROSS]);
        }
        assert_near(length / cut_length, size, 0.05);
        assert_near(blwi_vec3_distance(worn[0], socket_at(test, i, SOCKET_CHEST)),
                    size * blwi_vec3_distance(cut[0], chest), 1e-3);
    }
    finish(test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mannequin_measures_as_it_was_keyed),
        cmocka_unit_test(a_file_with_no_legs_or_usual_names_still_plays),
        cmocka_unit_test(a_wrong_guess_that_is_rolled_back_leaves_no_trace),
        cmocka_unit_test(a_save_in_mid_transition_resumes_on_every_backend),
        cmocka_unit_test(detail_follows_distance_and_never_changes_the_course_of_the_game),
        cmocka_unit_test(feet_stay_as_high_over_the_hills_as_over_a_floor),
        cmocka_unit_test(heads_turn_to_the_viewer),
        cmocka_unit_test(root_motion_carries_an_actor_as_far_as_its_gaits_go_in_uneven_frames),
        cmocka_unit_test(each_step_of_a_blend_of_gaits_sounds_once),
        cmocka_unit_test(an_attack_shows_once_its_transition_is_over_and_then_ends),
        cmocka_unit_test(a_cheer_takes_the_arm_and_leaves_the_legs_walking),
        cmocka_unit_test(a_far_actor_is_posed_in_every_fourth_frame_and_the_others_in_each),
        cmocka_unit_test(a_wind_from_behind_does_not_blow_a_cape_through_its_wearer),
        cmocka_unit_test(an_attack_that_interrupts_another_makes_no_jump),
        cmocka_unit_test(a_cape_has_the_size_of_its_wearer_and_stays_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
