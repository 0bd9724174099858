/* Pose clips in baked files. */
#include "pose/fixture.h"
#include "support/baked.h"
#include "support/heap.h"

static test_file write_clips(const blw_pose_clips* clips) {
    const blw_baked_item item = blw_pose_clips_item("clips", clips);
    return test_file_write(&item, 1);
}

TEST(clips_load_with_the_bits_bytes_and_errors_that_they_were_written_with) {
    const float tolerances[] = {0, 0.01f};
    const blw_clip subset[] = {CLIP_DENSE, CLIP_SPARSE, CLIP_CURVED, CLIP_STILL};
    for (size_t i = 0; i < COUNT_OF(tolerances); i++) {
        rig baked = rig_varied(NULL, 6);
        blw_pose_clips_destroy(baked.clips);
        const blw_pose_clips_desc desc = {baked.skeleton, baked.timeline, .tolerance = tolerances[i], .subset = subset,
                                          .subset_count = COUNT_OF(subset) - i};
        blw_error error;
        assert_ok(blw_pose_clips_create(NULL, &desc, &baked.clips, &error), error);
        const test_file file = write_clips(baked.clips);
        rig loaded = baked;
        assert_ok(blw_pose_clips_load(NULL, &file.opened, "clips", baked.skeleton, &loaded.clips, &error), error);
        const test_file again = write_clips(loaded.clips);
        assert_int_equal(again.size, file.size);
        assert_memory_equal(again.bytes, file.bytes, file.size);
        free(again.bytes);
        free(file.bytes);

        assert_int_equal(blw_pose_clips_bytes(loaded.clips), blw_pose_clips_bytes(baked.clips));
        for (blw_clip clip = 0; clip <= VARIED_CLIPS; clip++) {
            assert_int_equal(blw_pose_clips_length(loaded.clips, clip), blw_pose_clips_length(baked.clips, clip));
            assert_near(blw_pose_clips_clip_info(loaded.clips, clip).error,
                        blw_pose_clips_clip_info(baked.clips, clip).error, 0);
            const blw_layer layer = rig_layer(&loaded, clip % VARIED_CLIPS);
            for (blw_time time = 0; time < 2 * SECOND; time += SECOND / 23) {
                const pose expected = rig_sample(&baked, clip % VARIED_CLIPS, time);
                const pose got = crowd_pose(rig_crowd(&loaded, &layer, 1, time));
                assert_memory_equal(&got, &expected, sizeof got);
            }
        }
        blw_pose_clips_destroy(loaded.clips);
        rig_free(&baked);
    }
}

/* The committed file has two sets of two clips, "exact" and "compressed" to 0.001, for a chain of three joints. Over a
 * second, joint 0 moves to x = 2 and rotates by 60 degrees about y. In clip 0, joint 1 does both with the square of the
 * time, and joint 2 holds their end values. Between them they have every form of keys. */
static void assert_plays_the_committed_clip(const rig* character, blw_clip clip, double distance, double degrees) {
    assert_int_equal(blw_pose_clips_length(character->clips, clip), SECOND);
    const blw_layer layer = rig_layer(character, clip);
    for (int step = 0; step <= 20; step++) {
        const pose got = crowd_pose(rig_crowd(character, &layer, 1, step * (SECOND / 20)));
        const double shares[] = {step / 20.0, clip == 0 ? step * step / 400.0 : 0, clip == 0};
        for (blw_joint joint = 0; joint < 3; joint++) {
            const blw_transform local = blw_pose_get(got.groups, joint);
            assert_vec3_near(local.translation, (blw_vec3){(float)(2 * shares[joint]), 0, 0}, distance);
            assert_near(degrees_between(local.rotation, axis_angle((blw_vec3){0, 1, 0}, 60 * shares[joint])), 0,
                        degrees);
        }
    }
}

TEST(the_committed_file_of_version_1_plays) {
    const test_file file = test_file_read("v1/pose_clips.blw");
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        rig character = rig_begin(NULL, 3, NULL, NULL);
        rig_bake(&character, NULL);
        blw_pose_clips_destroy(character.clips);
        blw_error error;
        assert_ok(blw_pose_clips_load(NULL, &file.opened, is_exact ? "exact" : "compressed", character.skeleton,
                                      &character.clips, &error),
                  error);
        for (blw_clip clip = 0; clip < 2; clip++) {
            assert_plays_the_committed_clip(&character, clip, is_exact ? 2e-5 : 4e-3, is_exact ? 0.01 : 3);
        }
        rig_free(&character);
    }
    free(file.bytes);
}

static blw_result play(const rig* character, const blw_pose_clips* clips, blw_error* error) {
    const blw_time elapsed[] = {0, SECOND / 3, SECOND - 1, SECOND, INT64_MAX};
    const blw_clip ids[] = {0, 1, 0, 1, 1};
    const blw_layer layer = {.clips = clips, .batch = {.elapsed = elapsed, .clips = ids}};
    blw_crowd crowd = rig_crowd(character, &layer, 1, 0);
    crowd.count = COUNT_OF(elapsed);
    crowd.root_axes = BLW_ROOT_ALL;
    blw_joint_group poses[COUNT_OF(elapsed)];
    blw_transform motions[COUNT_OF(elapsed)];
    if (blw_crowd_blend(&crowd, poses, 0, error) != BLW_OK) {
        assert_non_null(strstr(error->message, "another skeleton"));
        return BLW_OK;
    }
    return blw_crowd_root_motion(&crowd, -SECOND, motions, 0, error);
}

static blw_result load_and_play(const blw_baked* file, void* user, blw_error* error) {
    const rig* character = user;
    blw_result result = BLW_OK;
    for (int i = 0; i < 2 && result == BLW_OK; i++) {
        blw_pose_clips* clips = NULL;
        result = blw_pose_clips_load(NULL, file, i == 0 ? "exact" : "compressed", character->skeleton, &clips, error);
        if (result == BLW_OK) {
            assert_ok(play(character, clips, error), *error);
        }
        blw_pose_clips_destroy(clips);
    }
    return result == BLW_ERROR_ARGUMENT && strstr(error->message, "another skeleton") != NULL ? BLW_OK : result;
}

typedef struct stored {
    test_file file;
    const blw_skeleton* skeleton;
} stored;

static blw_result load(const blw_context* context, void* user, blw_error* error) {
    const stored* from = user;
    blw_pose_clips* clips = NULL;
    const blw_result result =
        blw_pose_clips_load(context, &from->file.opened, "compressed", from->skeleton, &clips, error);
    blw_pose_clips_destroy(clips);
    return result;
}

TEST(loading_survives_any_changed_byte_and_every_failed_allocation) {
    rig character = rig_begin(NULL, 3, NULL, NULL);
    rig_bake(&character, NULL);
    test_file file = test_file_read("v1/pose_clips.blw");
    assert_survives_every_failed_allocation(load, &(stored){file, character.skeleton});
    rig other = rig_begin(NULL, 4, NULL, NULL);
    blw_error error;
    assert_fails(load(NULL, &(stored){file, other.skeleton}, &error), error, BLW_ERROR_ARGUMENT, "another skeleton");
    assert_null(strstr(error.message, "damaged"));
    rig_free(&other);
    assert_survives_changed_bytes(file, load_and_play, &character);
    free(file.bytes);
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clips_load_with_the_bits_bytes_and_errors_that_they_were_written_with),
        cmocka_unit_test(the_committed_file_of_version_1_plays),
        cmocka_unit_test(loading_survives_any_changed_byte_and_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
