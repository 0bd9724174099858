/* How a blend space keeps its clips in step: by their lengths, and by markers. */
#include "pose/mover.h"

#include <math.h>

TEST(by_lengths_a_cycle_lasts_the_mean_however_time_is_sliced) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, false);
    const blw_time cycle = blw_seconds((1.2 + 1.6) / 2);
    const blw_time end = 1000 * cycle + cycle / 4;
    blw_blend_state whole = state_at(space, 1.75f, 0);
    blw_blend_state sliced = whole;
    update(space, &whole, end, 1.75f, 0);
    random_source random = {14};
    for (blw_time now = 0; now < end; now += random_between(&random, 0, SECOND / 10)) {
        update(space, &sliced, now, 1.75f, 0);
    }
    update(space, &sliced, end, 1.75f, 0);
    assert_near(whole.phase, 1000.25, 0);
    assert_near(sliced.phase, 1000.25, 0);
    assert_int_equal(sliced.playheads[0].offset, blw_seconds(1.2 * 1000.25));
    assert_int_equal(sliced.playheads[1].offset, blw_seconds(1.6 * 1000.25));

    /* Between updates, the playheads go on at the same pace. */
    assert_near(blw_playhead_elapsed(sliced.playheads[1], end + cycle / 2), blw_seconds(1.6 * 1000.75), 2);

    const float speed = -2;
    const blw_blend_batch back = {
        .now = end + cycle, .count = 1, .parameters = &(const float){1.75f}, .speeds = &speed, .states = &sliced};
    assert_int_equal(blw_blend_space_update(space, &back, NULL), BLW_OK);
    assert_near(sliced.phase, 998.25, 0);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

TEST(a_clip_alone_plays_tick_for_tick_from_its_first_marker) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, true);
    blw_blend_state state = state_at(space, 4, 0);
    for (blw_time now = 0; now < 1000000 * SECOND; now += now / 8 + 12347) {
        update(space, &state, now, 4, 0);
        assert_int_equal(state.clips[1], RUN);
        assert_int_equal(state.playheads[1].offset, now + SECOND / 2);
    }
    blw_blend_space_destroy(space);
    rig_free(&character);
}

/* Half a jog and half a run: 0.3 s from left to right, and 0.4 s back, for 2.2 m. */
TEST(markers_set_the_pace_of_each_step_and_root_motion_follows) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, true);
    blw_blend_state state = state_at(space, 3.25f, 0);
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    blw_crowd crowd = rig_crowd(&character, layers, blw_blend_space_layers(space, &state, 0, layers), 0);
    crowd.root_axes = BLW_ROOT_MOVE_Z;
    double metres = 0;
    for (int frame = 1; frame <= 70; frame++) {
        crowd.now = frame * SECOND / 10;
        update(space, &state, crowd.now, 3.25f, 0);
        const int into = frame % 7;
        assert_near(state.phase, (frame - into) / 7.0 + (into <= 3 ? into / 6.0 : 0.5 + (into - 3) / 8.0), 1e-6);
        blw_transform motion;
        assert_int_equal(blw_crowd_root_motion(&crowd, crowd.now - SECOND / 10, &motion, 0, NULL), BLW_OK);
        metres += motion.translation.z;
    }
    assert_near(metres, 22, 1e-4);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

TEST(every_step_sounds_once_at_full_weight_however_the_parameter_and_frames_vary) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, true);
    blw_blend_state state = state_at(space, 1, 0);
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    blw_crowd crowd = rig_crowd(&character, layers, blw_blend_space_layers(space, &state, 0, layers), 0);
    random_source random = {15};
    size_t steps = 0;
    double weight = 0;
    for (int frame = 0; frame < 5000; frame++) {
        const blw_time since = crowd.now;
        crowd.now += frame % 9 == 0 ? 0 : random_between(&random, 1, SECOND / 10);
        update(space, &state, crowd.now, random_float(&random, 1, 4.5f), 0);
        blw_crowd_event events[8];
        blw_crowd_event_list list = {.events = events, .capacity = COUNT_OF(events)};
        blw_error error;
        assert_ok(blw_crowd_events(&crowd, since, BLW_NONE, &list, &error), error);
        for (size_t i = 0; i < list.count; i++) {
            weight += events[i].id != OTHER ? events[i].weight : 0;
            if (events[i].id != OTHER && events[i].merged_weight > 0) {
                assert_near(events[i].merged_weight, 1, 1e-5);
                assert_int_equal(events[i].id, feet[steps++ % 2]);
            }
        }
        assert_near(weight, steps, 1e-3);
    }
    assert_near(steps, ceil(state.phase * 2), 0);
    assert_true(steps > 400);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

TEST(a_still_pose_has_no_say_in_the_pace) {
    rig character = make_mover();
    blw_blend_space* space =
        create(NULL, desc_of(&character, 1, (const blw_blend_point[]){{AIM_AHEAD, 0, 0}, {WALK, 1, 0}}, 2));
    blw_blend_state state = state_at(space, 0, 0);
    update(space, &state, SECOND, 0, 0);
    assert_near(state.phase, 0, 0);
    update(space, &state, SECOND + blw_seconds(0.6), 0.1f, 0);
    assert_near(state.phase, 0.5, 0);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(by_lengths_a_cycle_lasts_the_mean_however_time_is_sliced),
        cmocka_unit_test(a_clip_alone_plays_tick_for_tick_from_its_first_marker),
        cmocka_unit_test(markers_set_the_pace_of_each_step_and_root_motion_follows),
        cmocka_unit_test(every_step_sounds_once_at_full_weight_however_the_parameter_and_frames_vary),
        cmocka_unit_test(a_still_pose_has_no_say_in_the_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
