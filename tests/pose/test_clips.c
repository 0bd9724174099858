#include "billow/ease.h"
#include "pose/fixture.h"
#include "support/harness.h"
#include "support/heap.h"

#include <math.h>

static const blw_vec3 tilted = {1, 2, -3};

static rig rig_with_a_clip(uint32_t joint_count) {
    rig character = rig_begin(NULL, joint_count, NULL, NULL);
    blw_add_clip(character.builder, NULL);
    return character;
}

static blw_transform joint_at(const rig* character, blw_joint joint, blw_time time) {
    const pose sampled = rig_sample(character, 0, time);
    return blw_pose_get(sampled.groups, joint);
}

static void assert_unit(blw_quat q) {
    assert_near(sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w), 1, 5e-7);
}

TEST(rotations_follow_true_slerp_between_keys_up_to_179_degrees_apart) {
    const double angles[] = {0.05, 1, 12, 25, 45, 70, 80, 95, 119, 121, 150, 179};
    const blw_quat start = axis_angle((blw_vec3){3, 1, 1}, 50);
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        rig character = rig_with_a_clip(1);
        blw_chain* keys = rig_keys(&character, 0, 0, ROTATION);
        const blw_quat end = quat_product(axis_angle(tilted, angles[i]), start);
        blw_key_quat(keys, start, 0, NULL);
        blw_key_quat(keys, (blw_quat){-end.x, -end.y, -end.z, -end.w}, SECOND, NULL);
        rig_bake(&character, NULL);
        for (int step = 0; step <= 200; step++) {
            const blw_quat got = joint_at(&character, 0, SECOND / 200 * step).rotation;
            assert_near(degrees_between(got, quat_product(axis_angle(tilted, angles[i] * step / 200), start)), 0, 0.01);
            assert_unit(got);
        }
        rig_free(&character);
    }
}

TEST(a_steady_spin_of_many_turns_loses_none) {
    rig character = rig_with_a_clip(1);
    blw_chain* keys = rig_keys(&character, 0, 0, ROTATION);
    for (int key = 0; key <= 400; key++) {
        blw_key_quat(keys, axis_angle(tilted, 90.0 * key), key > 0 ? SECOND / 10 : 0, NULL);
    }
    rig_bake(&character, NULL);
    for (blw_time time = 0; time < 40 * SECOND; time += SECOND / 37) {
        const blw_quat expected = axis_angle(tilted, 900 * blw_to_seconds(time));
        assert_near(degrees_between(joint_at(&character, 0, time).rotation, expected), 0, 0.01);
    }
    rig_free(&character);
}

TEST(an_eased_rotation_and_a_hermite_translation_follow_their_formulas) {
    rig character = rig_with_a_clip(1);
    blw_chain* rotations = rig_keys(&character, 0, 0, ROTATION);
    blw_key_quat(rotations, no_transform.rotation, 0, NULL);
    blw_key_quat(rotations, axis_angle(tilted, 170), 2 * SECOND, &blw_ease_quad_in);
    blw_chain* move = rig_keys(&character, 0, 0, TRANSLATION);
    const float zero[3] = {0};
    blw_key_at(move, &(blw_key_desc){.value = zero, .out_tangent = (float[]){1, 0, 0}});
    blw_key_at(move, &(blw_key_desc){.time = 2 * SECOND, .value = zero, .interpolation = BLW_INTERPOLATE_HERMITE});
    rig_bake(&character, NULL);
    for (int step = 0; step <= 500; step++) {
        const double t = step / 500.0;
        const blw_transform got = joint_at(&character, 0, blw_seconds(2 * t));
        assert_near(degrees_between(got.rotation, axis_angle(tilted, 170 * t * t)), 0, 0.01);
        assert_near(got.translation.x, 2 * t * (1 - t) * (1 - t), 3e-6);
        assert_unit(got.rotation);
    }
    assert_in_range(blw_pose_clips_bytes(character.clips), 1, 3000);
    rig_free(&character);
}

TEST(the_rounding_noise_under_an_enormous_tangent_is_not_fitted) {
    rig character = rig_with_a_clip(1);
    blw_chain* keys = rig_keys(&character, 0, 0, ROTATION);
    const blw_quat end = axis_angle(tilted, 170);
    blw_key_at(keys, &(blw_key_desc){.value = &no_transform.rotation, .out_tangent = (float[]){1e4f, -2e4f, 1e4f, 0}});
    blw_key_at(keys, &(blw_key_desc){.time = SECOND, .value = &end, .interpolation = BLW_INTERPOLATE_HERMITE});
    rig_bake(&character, NULL);
    assert_in_range(blw_pose_clips_bytes(character.clips), 1, 40000);
    assert_near(degrees_between(joint_at(&character, 0, SECOND).rotation, end), 0, 1e-4);
    rig_free(&character);
}

static void assert_joint_follows_timeline(const rig* character, const pose* sampled, blw_sample at, blw_joint joint) {
    blw_transform expected = blw_skeleton_joint_info(character->skeleton, joint).rest;
    void* const values[] = {&expected.translation, &expected.rotation, &expected.scale};
    for (rig_part part = TRANSLATION; part <= SCALE; part++) {
        const blw_track track = rig_track(character, joint, part);
        blw_error error;
        if (blw_timeline_is_keyed(character->timeline, blw_sample_clip(at), track)) {
            assert_ok(blw_timeline_read(character->timeline, at, track, values[part], &error), error);
        }
    }
    const blw_transform got = blw_pose_get(sampled->groups, joint);
    assert_vec3_near(got.translation, expected.translation, 1e-5);
    assert_vec3_near(got.scale, expected.scale, 1e-5);
    assert_near(degrees_between(got.rotation, expected.rotation), 0, 0.006);
    assert_unit(got.rotation);
}

TEST(random_clips_of_every_kind_follow_their_timeline) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        rig character = rig_varied(NULL, seed);
        random_source random = {seed};
        for (uint32_t i = 0; i < 600; i++) {
            const blw_clip clip = i % VARIED_CLIPS;
            const blw_time time = random_between(&random, 0, blw_pose_clips_length(character.clips, clip));
            const pose sampled = rig_sample(&character, clip, time);
            for (blw_joint joint = 0; joint < VARIED_JOINTS; joint++) {
                assert_joint_follows_timeline(&character, &sampled, blw_sample_make(clip, time), joint);
            }
        }
        rig_free(&character);
    }
}

TEST(jumps_land_on_their_tick_however_close_together) {
    rig character = rig_with_a_clip(2);
    const blw_time times[] = {0, 1, 2, 3, 1000, 1001, 1003, 5 * SECOND, 5 * SECOND + 2};
    blw_chain* steps = rig_keys(&character, 0, 0, TRANSLATION);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        blw_key_at(steps,
                   &(blw_key_desc){times[i], &(blw_vec3){(float)i, 0, 0}, .interpolation = BLW_INTERPOLATE_STEP});
    }
    blw_chain* ramp = rig_keys(&character, 0, 1, TRANSLATION);
    blw_key_vec3(ramp, (blw_vec3){0, 0, 0}, 0, NULL);
    blw_key_vec3(ramp, (blw_vec3){1, 0, 0}, SECOND, NULL);
    blw_key_vec3(ramp, (blw_vec3){-4, 0, 0}, 0, NULL);
    rig_bake(&character, NULL);
    for (size_t i = 1; i < COUNT_OF(times); i++) {
        assert_near(joint_at(&character, 0, times[i] - 1).translation.x, i - 1, 0);
        assert_near(joint_at(&character, 0, times[i]).translation.x, i, 0);
    }
    assert_near(joint_at(&character, 1, SECOND - 1).translation.x, 1, 1e-6);
    assert_near(joint_at(&character, 1, SECOND).translation.x, -4, 0);
    rig_free(&character);
}

TEST(a_clip_of_days_plays_and_ends_on_its_last_key) {
    rig character = rig_with_a_clip(1);
    const blw_time day = blw_seconds(24 * 3600);
    blw_chain* keys = rig_keys(&character, 0, 0, TRANSLATION);
    blw_key_vec3(keys, (blw_vec3){1e8f, 0, 0}, 0, NULL);
    blw_key_vec3(keys, (blw_vec3){1, 4, 0}, 4 * day, NULL);
    rig_bake(&character, NULL);
    assert_int_equal(blw_pose_clips_length(character.clips, 0), 4 * day);
    assert_near(joint_at(&character, 0, day).translation.y, 1, 1e-5);
    assert_near(joint_at(&character, 0, 9 * day).translation.x, 1, 0);
    rig_free(&character);
}

TEST(what_a_clip_does_not_key_keeps_the_rest_pose_and_not_the_tracks_default) {
    random_source random = {7};
    blw_transform rest[10];
    for (size_t joint = 0; joint < COUNT_OF(rest); joint++) {
        rest[joint] = random_transform(&random);
    }
    rig character = rig_begin(NULL, COUNT_OF(rest), NULL, rest);
    for (blw_clip clip = 0; clip < 2; clip++) {
        blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), 3 + clip, SCALE);
        blw_key_vec3(keys, (blw_vec3){1, 1, 1}, 0, NULL);
        blw_key_vec3(keys, (blw_vec3){3, 3, 3}, SECOND, NULL);
    }
    rig_bake(&character, NULL);
    pose expected = {0};
    memcpy(&expected, blw_skeleton_rest_pose(character.skeleton), blw_skeleton_pose_size(character.skeleton));
    const pose unknown = rig_sample(&character, 2, SECOND / 2);
    assert_memory_equal(&unknown, &expected, sizeof expected);

    expected.groups[0].scale[0][3] = expected.groups[0].scale[1][3] = expected.groups[0].scale[2][3] = 2;
    const pose keyed = rig_sample(&character, 0, SECOND / 2);
    assert_memory_equal(&keyed, &expected, sizeof expected);
    rig_free(&character);
}

/* One joint swings by `degrees` a key, and the seven others are keyed with constants, rounding noise or q and -q. */
static size_t bytes_with_keys(int key_count, double degrees) {
    rig character = rig_with_a_clip(8);
    for (blw_joint joint = 0; joint < 8; joint++) {
        blw_chain* rotations = rig_keys(&character, 0, joint, ROTATION);
        blw_chain* size = rig_keys(&character, 0, joint, SCALE);
        for (int key = 0; key < key_count; key++) {
            const blw_time duration = key > 0 ? SECOND / 30 : 0;
            const double angle = joint == 0 ? degrees * (key % 2) : 30.0 + 360 * (key % 2);
            blw_key_quat(rotations, axis_angle(tilted, angle), duration, NULL);
            blw_key_vec3(size, (blw_vec3){2, 2, key % 2 == 0 ? 2.0f : 2.0000002f}, duration, NULL);
        }
    }
    rig_bake(&character, NULL);
    const blw_transform held = joint_at(&character, 5, SECOND / 20);
    assert_near(degrees_between(held.rotation, axis_angle(tilted, 30)), 0, 1e-4);
    assert_near(held.scale.z, 2, 1e-6);
    const size_t bytes = blw_pose_clips_bytes(character.clips);
    rig_free(&character);
    return bytes;
}

TEST(constant_channels_cost_no_memory_for_each_key) {
    assert_int_equal(bytes_with_keys(1002, 0), bytes_with_keys(2, 0));

    /* A moving rotation's key is 16 bytes, and its time with the index up to 12, even if the swing is wide. */
    assert_in_range(bytes_with_keys(1002, 60) - bytes_with_keys(2, 60), 1000 * 20, 1000 * 28 + 128);
}

/* Every joint has a clip of its own, which moves it to its number. */
static size_t bytes_with_a_clip_for_each_joint(uint32_t count) {
    blw_joint* parents = test_zeroed(count, sizeof *parents);
    blw_joint_tracks* tracks = test_zeroed(count, sizeof *tracks);
    rig scene = {.builder = blw_timeline_builder_create(NULL)};
    for (blw_joint joint = 0; joint < count; joint++) {
        blw_chain* keys = rig_keys(&scene, blw_add_clip(scene.builder, NULL), joint, TRANSLATION);
        blw_key_vec3(keys, (blw_vec3){(float)joint, 1, 0}, 0, NULL);
        parents[joint] = BLW_NONE;
        tracks[joint] = (blw_joint_tracks){joint, BLW_NONE, BLW_NONE};
    }
    blw_error error;
    assert_ok(blw_skeleton_create(NULL, &(blw_skeleton_desc){count, .parents = parents}, &scene.skeleton, &error),
              error);
    assert_ok(blw_timeline_bake(scene.builder, &scene.timeline, &error), error);
    const blw_pose_clips_desc desc = {scene.skeleton, scene.timeline, .tracks = tracks};
    assert_ok(blw_pose_clips_create(NULL, &desc, &scene.clips, &error), error);

    blw_joint_group* sampled = test_zeroed(blw_skeleton_pose_size(scene.skeleton), 1);
    const blw_batch batch = {.count = 1, .elapsed = &(blw_time){0}, .clip = count / 2};
    assert_ok(blw_pose_clips_sample(scene.clips, &batch, sampled, 0, &error), error);
    for (blw_joint joint = 0; joint < count; joint++) {
        assert_near(blw_pose_get(sampled, joint).translation.x, joint == batch.clip ? joint : 0, 0);
    }
    const size_t bytes = blw_pose_clips_bytes(scene.clips);
    rig_free(&scene);
    free(sampled);
    free(tracks);
    free(parents);
    return bytes;
}

TEST(memory_follows_the_keys_and_not_clips_times_joints) {
    assert_in_range(bytes_with_a_clip_for_each_joint(3000), 1, 10 * bytes_with_a_clip_for_each_joint(300));
}

TEST(each_character_has_its_own_clip_start_speed_and_wrap) {
    rig character = rig_varied(NULL, 5);
    const blw_time now = blw_seconds(3e8);
    const blw_time started[] = {now - SECOND / 2, now - 1001 * SECOND / 4, now - SECOND / 4, now - 5 * SECOND / 4, now};
    const blw_clip clips[] = {CLIP_CURVED, CLIP_DENSE, CLIP_DENSE, CLIP_DENSE, CLIP_SPARSE};
    const float speeds[] = {0.5f, 1, -1, 1, NAN};
    const blw_wrap wraps[] = {BLW_CLAMP, BLW_LOOP, BLW_LOOP, BLW_PING_PONG, BLW_LOOP};
    const blw_time expected[] = {SECOND / 4, SECOND / 4, 3 * SECOND / 4, 3 * SECOND / 4, 0};
    const blw_batch batch = {now, .count = 5, .started = started, .clips = clips, .speeds = speeds, .wraps = wraps};
    pose poses[5];
    blw_error error;
    assert_ok(blw_pose_clips_sample(character.clips, &batch, poses[0].groups, 0, &error), error);
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        const pose alone = rig_sample(&character, clips[i], expected[i]);
        assert_memory_equal(&poses[i], &alone, sizeof alone);
    }
    rig_free(&character);
}

static void sample_in_harness(harness_run* run) {
    const rig* character = &((const rig*)run->user)[run->context->backend];
    const harness_array started = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    const harness_array clips = harness_input(run, sizeof(blw_clip), _Alignof(blw_clip));
    const harness_array poses = harness_output(run, sizeof(pose), _Alignof(float));
    for (size_t i = 0; i < run->count; i++) {
        *(blw_time*)harness_at(started, i) = (blw_time)random_bits(&run->random) >> (i % 2 * 30);
        *(blw_clip*)harness_at(clips, i) = random_below(&run->random, VARIED_CLIPS + 1);
    }
    blw_batch batch = {.started = started.data,
                       .started_stride = started.stride,
                       .clips = clips.data,
                       .clips_stride = clips.stride,
                       .wrap = BLW_LOOP};
    while (harness_next_range(run, &batch.first, &batch.count)) {
        blw_error error;
        assert_ok(blw_pose_clips_sample(character->clips, &batch, poses.data, poses.stride, &error), error);
    }
}

TEST(every_backend_samples_the_same_bits) {
    check_on_varied_rigs(sample_in_harness);
}

TEST(bad_bindings_and_batches_are_refused_by_name) {
    rig character = rig_with_a_clip(2);
    blw_key_vec3(rig_keys(&character, 0, 1, SCALE), (blw_vec3){5, 5, 5}, 0, NULL);
    rig_bake(&character, NULL);
    rig other = rig_begin(NULL, 1, NULL, NULL);
    blw_pose_clips* clips = NULL;
    blw_error error;
    blw_pose_clips_desc desc = {.skeleton = other.skeleton, .timeline = character.timeline};
    assert_fails(blw_pose_clips_create(NULL, &desc, &clips, &error), error, BLW_ERROR_ARGUMENT, "another skeleton");
    desc.tracks = &(blw_joint_tracks){BLW_NONE, 0, BLW_NONE};
    assert_fails(blw_pose_clips_create(NULL, &desc, &clips, &error), error, BLW_ERROR_ARGUMENT, "quaternion track");
    desc.tracks = &(blw_joint_tracks){1, BLW_NONE, BLW_NONE};
    assert_fails(blw_pose_clips_create(NULL, &desc, &clips, &error), error, BLW_ERROR_ARGUMENT,
                 "tracks[0].translation");
    desc.tracks = &(blw_joint_tracks){0, BLW_NONE, BLW_NONE};
    assert_ok(blw_pose_clips_create(NULL, &desc, &other.clips, &error), error);
    assert_near(joint_at(&other, 0, 0).translation.y, 5, 0);

    pose out;
    const blw_batch batch = {.count = 1, .elapsed = &(blw_time){0}};
    const blw_batch unknown = {.count = 1, .elapsed = batch.elapsed, .clip = 1};
    assert_fails(blw_pose_clips_sample(other.clips, &batch, NULL, 0, &error), error, BLW_ERROR_ARGUMENT, "poses is");
    assert_fails(blw_pose_clips_sample(other.clips, &batch, out.groups, 316, &error), error, BLW_ERROR_ARGUMENT, "316");
    assert_fails(blw_pose_clips_sample(other.clips, &unknown, out.groups, 0, &error), error, BLW_ERROR_ARGUMENT,
                 "clip");
    assert_fails(blw_pose_clips_sample(NULL, &batch, out.groups, 0, &error), error, BLW_ERROR_ARGUMENT, "clips is");
    rig_free(&other);
    rig_free(&character);
}

static blw_result build_clips(const blw_context* context, void* user, blw_error* error) {
    blw_pose_clips* clips = NULL;
    const blw_result result = blw_pose_clips_create(context, user, &clips, error);
    blw_pose_clips_destroy(clips);
    return result;
}

TEST(baking_keeps_to_max_bytes_and_survives_every_failed_allocation) {
    rig character = rig_with_a_clip(9);
    for (blw_joint joint = 6; joint < 9; joint++) {
        blw_chain* keys = rig_keys(&character, 0, joint, TRANSLATION);
        blw_key_vec3(keys, tilted, 0, NULL);
        blw_key_vec3(keys, no_transform.scale, SECOND + joint, joint == 8 ? &blw_ease_in_out : NULL);
        blw_key_vec3(rig_keys(&character, 0, joint, SCALE), tilted, 0, NULL);
    }
    rig_bake(&character, NULL);
    const size_t bytes = blw_pose_clips_bytes(character.clips);
    blw_pose_clips_desc desc = {character.skeleton, character.timeline, .max_bytes = bytes};
    assert_survives_every_failed_allocation(build_clips, &desc);
    for (desc.max_bytes = 1; desc.max_bytes < bytes; desc.max_bytes += 61) {
        blw_error error;
        assert_fails(build_clips(NULL, &desc, &error), error, BLW_ERROR_LIMIT, "max_bytes");
    }
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_follow_true_slerp_between_keys_up_to_179_degrees_apart),
        cmocka_unit_test(a_steady_spin_of_many_turns_loses_none),
        cmocka_unit_test(an_eased_rotation_and_a_hermite_translation_follow_their_formulas),
        cmocka_unit_test(the_rounding_noise_under_an_enormous_tangent_is_not_fitted),
        cmocka_unit_test(random_clips_of_every_kind_follow_their_timeline),
        cmocka_unit_test(jumps_land_on_their_tick_however_close_together),
        cmocka_unit_test(a_clip_of_days_plays_and_ends_on_its_last_key),
        cmocka_unit_test(what_a_clip_does_not_key_keeps_the_rest_pose_and_not_the_tracks_default),
        cmocka_unit_test(constant_channels_cost_no_memory_for_each_key),
        cmocka_unit_test(memory_follows_the_keys_and_not_clips_times_joints),
        cmocka_unit_test(each_character_has_its_own_clip_start_speed_and_wrap),
        cmocka_unit_test(every_backend_samples_the_same_bits),
        cmocka_unit_test(bad_bindings_and_batches_are_refused_by_name),
        cmocka_unit_test(baking_keeps_to_max_bytes_and_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
