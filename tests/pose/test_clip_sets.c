/* Baking part of a timeline, baking clip by clip, and moving clips to another rest pose. */
#include "pose/fixture.h"
#include "support/heap.h"

#include <stdio.h>

static blw_pose_clips* bake(const rig* character, blw_pose_clips_desc desc) {
    desc.skeleton = character->skeleton;
    desc.timeline = character->timeline;
    blw_pose_clips* clips = NULL;
    blw_error error;
    assert_ok(blw_pose_clips_create(NULL, &desc, &clips, &error), error);
    return clips;
}

TEST(a_subset_keeps_the_ids_and_lengths_and_leaves_the_other_clips_at_rest) {
    rig whole = rig_varied(NULL, 3);
    rig part = whole;
    const blw_clip subset[] = {CLIP_CURVED, CLIP_SPARSE, CLIP_CURVED};
    part.clips = bake(&whole, (blw_pose_clips_desc){.subset = subset, .subset_count = COUNT_OF(subset)});
    size_t left_out = 0;
    for (blw_clip clip = 0; clip < VARIED_CLIPS; clip++) {
        const bool is_chosen = clip == CLIP_CURVED || clip == CLIP_SPARSE;
        const size_t bytes = blw_pose_clips_clip_info(whole.clips, clip).bytes;
        const pose expected = rig_sample(&whole, is_chosen ? clip : VARIED_CLIPS, SECOND / 3);
        const pose got = rig_sample(&part, clip, SECOND / 3);
        assert_memory_equal(&got, &expected, sizeof got);
        assert_int_equal(blw_pose_clips_length(part.clips, clip), blw_pose_clips_length(whole.clips, clip));
        assert_int_equal(blw_pose_clips_clip_info(part.clips, clip).bytes, is_chosen ? bytes : 0);
        left_out += is_chosen ? 0 : bytes;
    }
    assert_true(left_out > 0);
    assert_int_equal(blw_pose_clips_bytes(part.clips), blw_pose_clips_bytes(whole.clips) - left_out);
    assert_int_equal(blw_pose_clips_clip_info(whole.clips, VARIED_CLIPS).bytes, 0);
    blw_pose_clips_destroy(part.clips);

    blw_pose_clips_desc desc = {whole.skeleton, whole.timeline, .subset_count = 1};
    blw_error error;
    assert_fails(blw_pose_clips_create(NULL, &desc, &part.clips, &error), error, BLW_ERROR_ARGUMENT, "subset is NULL");
    desc.subset = &(blw_clip){VARIED_CLIPS};
    assert_fails(blw_pose_clips_create(NULL, &desc, &part.clips, &error), error, BLW_ERROR_ARGUMENT, "subset[0] is 4");
    rig_free(&whole);
}

/* Clip 0 stays in the rig's timeline. Each later one moves the joint of its number along x, by that number. */
typedef struct loader {
    blw_timeline* loaded;
    blw_time length;
    blw_clip failing;
    blw_clip next;
} loader;

static blw_result load_clip(blw_clip clip, const blw_timeline** keys, void* user, blw_error* error) {
    loader* self = user;
    assert_int_equal(clip, self->next++);
    if (clip == self->failing) {
        (void)snprintf(error->message, sizeof error->message, "the disk is gone");
        return BLW_ERROR_FULL;
    }
    if (clip == 0) {
        return BLW_OK;
    }
    rig one = {.builder = blw_timeline_builder_create(NULL)};
    blw_add_clip(one.builder, NULL);
    blw_key_vec3(rig_keys(&one, 0, 20, SCALE), (blw_vec3){9, 9, 9}, 0, NULL);
    blw_chain* chain = rig_keys(&one, 0, clip, TRANSLATION);
    blw_key_vec3(chain, (blw_vec3){0, 0, 0}, 0, NULL);
    blw_key_vec3(chain, (blw_vec3){(float)clip, 0, 0}, self->length, NULL);
    blw_timeline_destroy(self->loaded);
    const blw_result result = blw_timeline_bake(one.builder, &self->loaded, error);
    blw_timeline_builder_destroy(one.builder);
    *keys = self->loaded;
    return result;
}

static blw_result bake_by_loading(const blw_context* context, void* user, blw_error* error) {
    const blw_pose_clips_desc* desc = user;
    ((loader*)desc->user)->next = 0;
    blw_pose_clips* clips = NULL;
    const blw_result result = blw_pose_clips_create(context, desc, &clips, error);
    blw_pose_clips_destroy(clips);
    return result;
}

TEST(loaded_clips_take_the_place_of_the_timelines_by_track_name) {
    rig character = rig_begin(NULL, 3, NULL, NULL);
    for (blw_clip clip = 0; clip < 3; clip++) {
        blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), clip, TRANSLATION);
        blw_key_vec3(keys, (blw_vec3){0, 0, 0}, 0, NULL);
        blw_key_vec3(keys, (blw_vec3){0, 8, 0}, SECOND, NULL);
    }
    rig_bake(&character, NULL);
    blw_pose_clips_destroy(character.clips);
    loader source = {.length = SECOND, .failing = BLW_NONE};
    character.clips = bake(&character, (blw_pose_clips_desc){.load_clip = load_clip, .user = &source});
    for (blw_clip clip = 0; clip < 3; clip++) {
        const pose sampled = rig_sample(&character, clip, SECOND / 2);
        for (blw_joint joint = 0; joint < 3; joint++) {
            const blw_vec3 moved = {(float)clip / 2, clip == 0 ? 4.0f : 0.0f, 0};
            assert_vec3_near(blw_pose_get(sampled.groups, joint).translation, joint == clip ? moved : (blw_vec3){0}, 0);
        }
    }

    blw_pose_clips_desc desc = {character.skeleton, character.timeline, .load_clip = load_clip, .user = &source};
    assert_survives_every_failed_allocation(bake_by_loading, &desc);
    blw_error error;
    source.failing = 2;
    assert_fails(bake_by_loading(NULL, &desc, &error), error, BLW_ERROR_FULL, "the disk is gone");
    assert_int_equal(bake_by_loading(NULL, &desc, NULL), BLW_ERROR_FULL);
    source.length = 2 * SECOND;
    assert_fails(bake_by_loading(NULL, &desc, &error), error, BLW_ERROR_ARGUMENT, "for clip 1: the clip is");
    blw_timeline_destroy(source.loaded);
    rig_free(&character);
}

TEST(rebound_clips_keep_their_keys_and_take_the_new_rest_pose_elsewhere) {
    rig old = rig_begin(NULL, 2, NULL, NULL);
    blw_add_clip(old.builder, NULL);
    blw_key_vec3(rig_keys(&old, 0, 0, TRANSLATION), (blw_vec3){5, 0, 0}, 0, NULL);
    blw_key_vec3(rig_keys(&old, 0, 1, TRANSLATION), no_transform.translation, 0, NULL);
    rig_bake(&old, NULL);
    blw_transform rest[] = {no_transform, no_transform};
    rest[0].translation.y = rest[1].translation.y = 0.001f;
    rig nudged = rig_begin(NULL, 2, NULL, rest);
    rig other = rig_begin(NULL, 2, (blw_joint[]){BLW_NONE, BLW_NONE}, NULL);
    const blw_layer layer = rig_layer(&old, 0);
    blw_crowd crowd = rig_crowd(&old, &layer, 1, 0);
    crowd.skeleton = nudged.skeleton;
    pose got;
    blw_error error;
    assert_fails(blw_crowd_blend(&crowd, got.groups, 0, &error), error, BLW_ERROR_ARGUMENT, "blw_pose_clips_rebind");
    assert_fails(blw_pose_clips_rebind(old.clips, other.skeleton, &error), error, BLW_ERROR_ARGUMENT, "parents");

    assert_ok(blw_pose_clips_rebind(old.clips, nudged.skeleton, &error), error);
    got = crowd_pose(crowd);
    assert_vec3_near(blw_pose_get(got.groups, 0).translation, (blw_vec3){5, 0, 0}, 0);
    assert_vec3_near(blw_pose_get(got.groups, 1).translation, rest[1].translation, 0);
    const pose sampled = rig_sample(&old, 0, 0);
    assert_memory_equal(&sampled, &got, sizeof got);
    rig_free(&other);
    rig_free(&nudged);
    rig_free(&old);
}

enum {
    MANY_JOINTS = 300,
    CHARACTERS = 11
};

/* Clip 0 has all its keys at the same times, and clip 1 has other times for each group. */
static blw_time length_of_ramp(blw_clip clip, blw_joint joint) {
    return SECOND + (clip == 1 ? joint / BLW_GROUP_JOINTS * (SECOND / 8) : 0);
}

/* A ramp of no height is a constant. */
static float height_of_ramp(bool fills_groups, blw_joint joint) {
    return (float)(joint % 7) + (fills_groups && joint != 98 ? 1.0f : 0.0f);
}

static rig rig_of_ramps(const blw_context* context, bool fills_groups) {
    static blw_joint parents[MANY_JOINTS];
    static blw_joint_tracks tracks[MANY_JOINTS];
    rig scene = {.builder = blw_timeline_builder_create(NULL)};
    blw_add_clip(scene.builder, NULL);
    blw_add_clip(scene.builder, NULL);
    for (blw_joint joint = 0; joint < MANY_JOINTS; joint++) {
        for (blw_clip clip = 0; clip < 2; clip++) {
            blw_chain* keys = rig_keys(&scene, clip, joint, TRANSLATION);
            blw_key_vec3(keys, (blw_vec3){0, 1, 0}, 0, NULL);
            blw_key_vec3(keys, (blw_vec3){height_of_ramp(fills_groups, joint), 1, 0}, length_of_ramp(clip, joint),
                         NULL);
        }
        parents[joint] = BLW_NONE;
        tracks[joint] = (blw_joint_tracks){joint, BLW_NONE, BLW_NONE};
    }
    blw_error error;
    const blw_skeleton_desc desc = {MANY_JOINTS, .parents = parents};
    assert_ok(blw_skeleton_create(context, &desc, &scene.skeleton, &error), error);
    assert_ok(blw_timeline_bake(scene.builder, &scene.timeline, &error), error);
    const blw_pose_clips_desc clips = {scene.skeleton, scene.timeline, .tracks = tracks};
    assert_ok(blw_pose_clips_create(context, &clips, &scene.clips, &error), error);
    scene.scratch_size = blw_crowd_scratch_size(scene.skeleton, 1);
    scene.scratch = test_zeroed(scene.scratch_size, 1);
    return scene;
}

static void check_ramps(const blw_context* context, bool fills_groups) {
    rig scene = rig_of_ramps(context, fills_groups);
    blw_clip clips[CHARACTERS];
    blw_time elapsed[CHARACTERS];
    uint32_t backwards[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        clips[i] = i % 3;
        elapsed[i] = i * (SECOND / 16);
        backwards[i] = CHARACTERS - 1 - i;
    }
    static blw_joint_group sampled[CHARACTERS][MANY_JOINTS / BLW_GROUP_JOINTS + 1];
    static blw_joint_group blended[CHARACTERS][MANY_JOINTS / BLW_GROUP_JOINTS + 1];
    const blw_layer layer = {.clips = scene.clips, .batch = {.count = CHARACTERS, .elapsed = elapsed, .clips = clips}};
    blw_batch listed = layer.batch;
    listed.indices = backwards;
    listed.entity_count = CHARACTERS;
    blw_crowd crowd = rig_crowd(&scene, &layer, 1, 0);
    crowd.count = CHARACTERS;
    float sockets[CHARACTERS][12];
    const blw_joint socket = MANY_JOINTS - 2;
    const blw_matrix_output output = {.joints = &socket, .joint_count = 1, .data = sockets[0]};
    blw_error error;
    assert_ok(blw_pose_clips_sample(scene.clips, &listed, sampled[0], 0, &error), error);
    assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
    assert_ok(blw_crowd_blend(&crowd, blended[0], 0, &error), error);
    assert_memory_equal(sampled, blended, sizeof sampled);
    for (size_t i = 0; i < CHARACTERS; i++) {
        for (blw_joint joint = 0; joint < MANY_JOINTS; joint++) {
            const float x =
                height_of_ramp(fills_groups, joint) * (float)elapsed[i] / (float)length_of_ramp(clips[i], joint);
            assert_vec3_near(blw_pose_get(sampled[i], joint).translation,
                             clips[i] < 2 ? (blw_vec3){x, 1, 0} : (blw_vec3){0}, 1e-5);
        }
        assert_near(sockets[i][3], blw_pose_get(sampled[i], socket).translation.x, 0);
    }
    rig_free(&scene);
}

TEST(a_large_skeleton_with_many_key_times_samples_alike_as_poses_lists_and_sockets) {
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        check_ramps(&(blw_context){.backend = test_backend(i)}, false);
        check_ramps(&(blw_context){.backend = test_backend(i)}, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subset_keeps_the_ids_and_lengths_and_leaves_the_other_clips_at_rest),
        cmocka_unit_test(loaded_clips_take_the_place_of_the_timelines_by_track_name),
        cmocka_unit_test(rebound_clips_keep_their_keys_and_take_the_new_rest_pose_elsewhere),
        cmocka_unit_test(a_large_skeleton_with_many_key_times_samples_alike_as_poses_lists_and_sockets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
