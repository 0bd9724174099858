/* Compressed clips, against their timeline and a model of the hierarchy in double. */
#include "billow/ease.h"
#include "pose/fixture.h"
#include "support/heap.h"

#include <math.h>

static const float shell = 0.03f;

static void compress(rig* character, const blw_context* context, float tolerance) {
    blw_pose_clips_destroy(character->clips);
    const blw_pose_clips_desc desc = {character->skeleton, character->timeline, .tolerance = tolerance};
    blw_error error;
    assert_ok(blw_pose_clips_create(context, &desc, &character->clips, &error), error);
}

static pose timeline_pose(const rig* character, blw_clip clip, blw_time time) {
    pose expected = {0};
    for (blw_joint joint = 0; joint < character->joint_count; joint++) {
        blw_transform local = blw_skeleton_joint_info(character->skeleton, joint).rest;
        void* const parts[] = {&local.translation, &local.rotation, &local.scale};
        for (rig_part part = TRANSLATION; part <= SCALE; part++) {
            const blw_track track = rig_track(character, joint, part);
            blw_error error;
            if (blw_timeline_is_keyed(character->timeline, clip, track)) {
                assert_ok(
                    blw_timeline_read(character->timeline, blw_sample_make(clip, time), track, parts[part], &error),
                    error);
            }
        }
        blw_pose_set(expected.groups, joint, local);
    }
    return expected;
}

/* Over the 26 directions to a cube's faces, edges and corners, and the joint itself. */
static double error_on_shell(matrix got, matrix expected, double radius) {
    double largest = 0;
    for (int i = 0; i < 27; i++) {
        const int direction[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const double length = fmax(1, sqrt(abs(direction[0]) + abs(direction[1]) + abs(direction[2])));
        double squared = 0;
        for (int row = 0; row < 3; row++) {
            double moved = got.at[row][3] - expected.at[row][3];
            for (int column = 0; column < 3; column++) {
                moved += (got.at[row][column] - expected.at[row][column]) * direction[column] * radius / length;
            }
            squared += moved * moved;
        }
        largest = fmax(largest, sqrt(squared));
    }
    return largest;
}

static double error_at(const rig* character, blw_clip clip, blw_time time, double radius) {
    const pose got = rig_sample(character, clip, time);
    const pose expected = timeline_pose(character, clip, time);
    double largest = 0;
    for (blw_joint joint = 0; joint < character->joint_count; joint++) {
        const blw_quat q = blw_pose_get(got.groups, joint).rotation;
        assert_near(sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w), 1, 1e-6);
        largest = fmax(largest, error_on_shell(model_matrix(character->skeleton, &got, joint),
                                               model_matrix(character->skeleton, &expected, joint), radius));
    }
    return largest;
}

TEST(scales_steps_curves_and_uneven_keys_keep_to_the_tolerance) {
    const float tolerances[] = {2e-4f, 2e-3f, 0.05f};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
        rig character = rig_varied(NULL, 1 + i);
        const size_t exact_bytes = blw_pose_clips_bytes(character.clips);
        compress(&character, NULL, tolerances[i]);
        assert_true(blw_pose_clips_bytes(character.clips) < exact_bytes);
        random_source random = {i};
        for (blw_clip clip = 0; clip < VARIED_CLIPS; clip++) {
            const double reported = blw_pose_clips_clip_info(character.clips, clip).error;
            assert_true(reported <= tolerances[i]);
            for (int key = 0; clip != CLIP_SPARSE && key < 5; key++) {
                assert_near(error_at(&character, clip, key * (SECOND / 4), shell), 0, reported + 1e-6);
            }
            for (int k = 0; k < 60; k++) {
                const blw_time time = random_between(&random, 0, blw_pose_clips_length(character.clips, clip));
                assert_near(error_at(&character, clip, time, shell), 0, 2 * tolerances[i]);
            }
        }
        rig_free(&character);
    }
}

enum {
    CAPTURE_KEYS = 129,
    CAPTURE_JOINTS = 12
};

/* A chain whose joints all sway, as in a motion capture. Joint 1 spins, so that its w passes -1. Joint 0 is an armature
 * that makes `unit` a metre. */
static rig rig_of_capture(float unit) {
    blw_transform rest[CAPTURE_JOINTS];
    for (size_t joint = 0; joint < CAPTURE_JOINTS; joint++) {
        rest[joint] = no_transform;
        rest[joint].translation.y = joint > 0 ? 0.15f * unit : 0;
    }
    rest[0].scale = (blw_vec3){1 / unit, 1 / unit, 1 / unit};
    rig character = rig_begin(NULL, CAPTURE_JOINTS, NULL, rest);
    blw_add_clip(character.builder, NULL);
    blw_chain* path = rig_keys(&character, 0, 1, TRANSLATION);
    for (blw_joint joint = 1; joint < CAPTURE_JOINTS; joint++) {
        blw_chain* keys = rig_keys(&character, 0, joint, ROTATION);
        for (int key = 0; key < CAPTURE_KEYS; key++) {
            const double degrees = joint == 1 ? key * 22.5 : 25 * sin(key * 0.09 + joint);
            const blw_time duration = key > 0 ? SECOND / 30 : 0;
            blw_key_quat(keys, axis_angle((blw_vec3){1, (float)joint, -2}, degrees), duration, NULL);
            if (joint == 1) {
                blw_key_vec3(path, (blw_vec3){0, unit, 0.05f * unit * (float)key}, duration, NULL);
            }
        }
    }
    rig_bake(&character, NULL);
    return character;
}

TEST(a_capture_takes_under_half_the_bytes_in_any_units_and_reports_its_error_closely) {
    const float units[] = {1, 100};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        rig character = rig_of_capture(units[i]);
        const size_t exact_bytes = blw_pose_clips_clip_info(character.clips, 0).bytes;
        assert_near(blw_pose_clips_clip_info(character.clips, 0).error, 0, 0);
        compress(&character, NULL, 1e-4f);
        const blw_pose_clip_info info = blw_pose_clips_clip_info(character.clips, 0);
        assert_in_range(info.bytes, 1, exact_bytes / 2);
        double at_keys = 0;
        for (int key = 0; key < CAPTURE_KEYS; key++) {
            const blw_time time = key * (SECOND / 30);
            at_keys = fmax(at_keys, error_at(&character, 0, time, shell * units[i]));
            assert_near(error_at(&character, 0, time + key % 7 * (SECOND / 210), shell * units[i]), 0, 2e-4);
        }
        assert_true(info.error > 0.5e-4 && info.error <= 1e-4f);
        assert_true(at_keys > 0.9 * info.error && at_keys <= info.error + 1e-6);
        rig_free(&character);
    }
}

TEST(a_tolerance_too_fine_for_steps_gives_floats_and_their_true_error) {
    rig character = rig_of_capture(1);
    compress(&character, NULL, 1e-12f);
    const float reported = blw_pose_clips_clip_info(character.clips, 0).error;
    assert_true(reported > 1e-12f && reported < 1e-4f);
    assert_near(error_at(&character, 0, SECOND, shell), 0, reported);
    rig_free(&character);
}

TEST(a_jump_lands_on_its_tick_and_a_loop_closes_exactly) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), 0, TRANSLATION);
    for (int key = 0; key <= 100; key++) {
        const blw_vec3 value = {0.123f + (float)(key % 100), 0, 0};
        blw_key_at(keys, &(blw_key_desc){key * SECOND, &value, .interpolation = BLW_INTERPOLATE_STEP});
    }
    rig_bake(&character, NULL);
    compress(&character, NULL, 1e-3f);
    for (int key = 1; key < 100; key++) {
        const pose before = rig_sample(&character, 0, key * SECOND - 1);
        const pose after = rig_sample(&character, 0, key * SECOND);
        assert_near(before.groups[0].translation[0][0], key - 1 + 0.123, 1e-3);
        assert_near(after.groups[0].translation[0][0], key + 0.123, 1e-3);
    }
    const pose first = rig_sample(&character, 0, 0);
    const pose last = rig_sample(&character, 0, 100 * SECOND);
    assert_memory_equal(&first, &last, sizeof first);
    rig_free(&character);
}

/* One chain is keyed among thousands of joints, which are too many to measure at each key. */
TEST(a_clip_that_is_not_measured_keeps_to_the_tolerance_all_the_same) {
    enum {
        JOINTS = 2000
    };
    rig small = rig_of_capture(1);
    static blw_joint parents[JOINTS];
    static blw_transform rest[JOINTS];
    static blw_joint_tracks tracks[JOINTS];
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        const blw_joint_info info = blw_skeleton_joint_info(small.skeleton, joint);
        parents[joint] = info.parent;
        rest[joint] = info.rest;
        tracks[joint] =
            (blw_joint_tracks){rig_track(&small, joint, TRANSLATION), rig_track(&small, joint, ROTATION), BLW_NONE};
    }
    rig large = {0};
    blw_error error;
    assert_ok(blw_skeleton_create(NULL, &(blw_skeleton_desc){JOINTS, parents, .rest = rest}, &large.skeleton, &error),
              error);
    const blw_pose_clips_desc desc = {large.skeleton, small.timeline, tracks, .tolerance = 1e-2f};
    assert_ok(blw_pose_clips_create(NULL, &desc, &large.clips, &error), error);
    assert_near(blw_pose_clips_clip_info(large.clips, 0).error, 1e-2f, 0);
    assert_in_range(blw_pose_clips_clip_info(large.clips, 0).bytes, 1,
                    blw_pose_clips_clip_info(small.clips, 0).bytes / 2);
    static blw_joint_group sampled[JOINTS / BLW_GROUP_JOINTS];
    for (blw_time time = 0; time < 4 * SECOND; time += SECOND / 45) {
        assert_ok(blw_pose_clips_sample(large.clips, &(blw_batch){.count = 1, .elapsed = &time}, sampled, 0, &error),
                  error);
        pose got;
        memcpy(&got, sampled, sizeof got);
        const pose expected = timeline_pose(&small, 0, time);
        const blw_joint tip = CAPTURE_JOINTS - 1;
        assert_near(error_on_shell(model_matrix(small.skeleton, &got, tip),
                                   model_matrix(small.skeleton, &expected, tip), shell),
                    0, 1e-2);
    }
    rig_free(&large);
    rig_free(&small);
}

enum {
    CHARACTERS = 21
};

typedef struct results {
    size_t bytes;
    pose sampled[CHARACTERS];
    pose blended[CHARACTERS];
    blw_transform motions[CHARACTERS];
} results;

static void run_every_call(const blw_context* context, results* out) {
    rig character = rig_varied(context, 4);
    compress(&character, context, 1e-3f);
    blw_time started[CHARACTERS];
    blw_clip clips[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        started[i] = -(blw_time)i * (SECOND / 7);
        clips[i] = i % (VARIED_CLIPS + 1);
    }
    const blw_layer layer = {character.clips,
                             {.count = CHARACTERS, .started = started, .clips = clips, .wrap = BLW_LOOP},
                             .mode = BLW_LAYER_BLEND};
    blw_crowd crowd = rig_crowd(&character, &layer, 1, 0);
    crowd.count = CHARACTERS;
    blw_error error;
    out->bytes = blw_pose_clips_bytes(character.clips);
    assert_ok(blw_pose_clips_sample(character.clips, &layer.batch, out->sampled[0].groups, 0, &error), error);
    assert_ok(blw_crowd_blend(&crowd, out->blended[0].groups, 0, &error), error);
    assert_memory_equal(out->sampled, out->blended, sizeof out->sampled);

    /* Joint 5 has no parent, so its motion is the difference of two poses. */
    crowd.root = 5;
    crowd.root_axes = BLW_ROOT_MOVE_X;
    assert_ok(blw_crowd_root_motion(&crowd, -SECOND / 9, out->motions, 0, &error), error);
    for (size_t i = 1; i < 3; i++) {
        const pose earlier = rig_sample(&character, clips[i], -started[i] - SECOND / 9);
        const float moved = out->sampled[i].groups[0].translation[0][5] - earlier.groups[0].translation[0][5];
        assert_near(out->motions[i].translation.x, moved, 1e-6);
    }
    rig_free(&character);
}

TEST(every_backend_bakes_and_plays_the_same_bits) {
    static results expected;
    static results got;
    run_every_call(&(blw_context){.backend = BLW_BACKEND_SCALAR}, &expected);
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        if (test_backend(i) != BLW_BACKEND_SCALAR) {
            run_every_call(&(blw_context){.backend = test_backend(i)}, &got);
            assert_memory_equal(&got, &expected, sizeof got);
        }
    }
}

static blw_result build_clips(const blw_context* context, void* user, blw_error* error) {
    blw_pose_clips* clips = NULL;
    const blw_result result = blw_pose_clips_create(context, user, &clips, error);
    blw_pose_clips_destroy(clips);
    return result;
}

TEST(compressing_keeps_to_max_bytes_and_refuses_bad_numbers) {
    rig character = rig_begin(NULL, 2, NULL, NULL);
    blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), 1, ROTATION);
    blw_key_quat(keys, no_transform.rotation, 0, NULL);
    blw_key_quat(keys, axis_angle((blw_vec3){1, 1, 0}, 100), SECOND, &blw_ease_in_out);
    rig_bake(&character, NULL);
    compress(&character, NULL, 1e-5f);
    blw_pose_clips_desc desc = {character.skeleton, character.timeline, NULL, blw_pose_clips_bytes(character.clips),
                                .tolerance = 1e-5f};
    assert_survives_every_failed_allocation(build_clips, &desc);
    blw_error error;
    desc.max_bytes--;
    assert_fails(build_clips(NULL, &desc, &error), error, BLW_ERROR_LIMIT, "max_bytes");
    desc.shell = -1;
    assert_fails(build_clips(NULL, &desc, &error), error, BLW_ERROR_ARGUMENT, "shell is -1");
    desc.tolerance = NAN;
    assert_fails(build_clips(NULL, &desc, &error), error, BLW_ERROR_ARGUMENT, "tolerance is");
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scales_steps_curves_and_uneven_keys_keep_to_the_tolerance),
        cmocka_unit_test(a_capture_takes_under_half_the_bytes_in_any_units_and_reports_its_error_closely),
        cmocka_unit_test(a_tolerance_too_fine_for_steps_gives_floats_and_their_true_error),
        cmocka_unit_test(a_jump_lands_on_its_tick_and_a_loop_closes_exactly),
        cmocka_unit_test(a_clip_that_is_not_measured_keeps_to_the_tolerance_all_the_same),
        cmocka_unit_test(every_backend_bakes_and_plays_the_same_bits),
        cmocka_unit_test(compressing_keeps_to_max_bytes_and_refuses_bad_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
