/* Assets that leave their joints' keys in the file. */
#include "documents.h"
#include "support/heap.h"

#include <stdio.h>
#include <unistd.h>

enum {
    JOINTS = 5,
    KEYS = 31
};

static const blw_asset_desc clip_by_clip = {.clip_by_clip = true};

/* Clips that share their keys and begin before time 0. Each rotates every joint but one, moves that one through a
 * pointer on a sparse, cubic curve, and has morph weights that end first. */
static document library(size_t clip_count) {
    gltf_parts parts = {0};
    float values[9 * KEYS];
    random_source random = {7};
    for (size_t i = 0; i < KEYS; i++) {
        values[i] = (float)i / 10 - 0.05F;
    }
    add_floats(&parts, "SCALAR", 1, values, KEYS);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = random_float(&random, 0.3F, 0.6F);
    }
    add_floats(&parts, "VEC4", 4, values, (size_t)4 * KEYS);
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 1);
    add_view(&parts, (const uint8_t[]){4, 40}, 2, "");
    add_accessor(&parts, "'componentType':5126,'count':93,'type':'VEC3','sparse':{'count':2,"
                         "'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':1}}");
    document body = {0};
    put_json(&body, "'nodes':[{'name':'0'}");
    for (int joint = 1; joint < JOINTS; joint++) {
        put_json(&body, ",{'name':'%d','children':[%d]}", joint, joint - 1);
    }
    put_json(&body, "],'skins':[{'name':'body','joints':[1,0]},{'joints':[2]}],'animations':[");
    for (size_t clip = 0; clip < clip_count; clip++) {
        put_json(&body,
                 "%s{'name':'%zu','samplers':[{'input':0,'output':1},{'input':2,'output':2},"
                 "{'input':0,'output':3,'interpolation':'CUBICSPLINE'}],'channels':["
                 "{'sampler':1,'target':{'node':0,'path':'weights'}},{'sampler':2,'target':{'path':'pointer',"
                 "'extensions':{'KHR_animation_pointer':{'pointer':'/nodes/%zu/translation'}}}}",
                 clip > 0 ? "," : "", clip, clip % JOINTS);
        for (size_t joint = 1; joint < JOINTS; joint++) {
            put_json(&body, ",{'sampler':0,'target':{'node':%zu,'path':'rotation'}}", (clip + joint) % JOINTS);
        }
        put_json(&body, "]}");
    }
    put_json(&body, "]");
    const document file = finish_glb(&parts, body.data);
    free(body.data);
    return file;
}

static char path[] = "/tmp/billow-clips-XXXXXX";

static int make_file(void** state) {
    (void)state;
    return close(mkstemp(path));
}

static int remove_file(void** state) {
    (void)state;
    return remove(path);
}

static void save(const document* text, size_t size) {
    FILE* file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(text->data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

typedef struct character {
    blw_asset* asset;
    blw_timeline* timeline;
    blw_skeleton* skeleton;
    blw_pose_clips* clips;
} character;

/* A clip of the user's own goes after the file's. */
static blw_result open_character(const blw_context* context, blw_asset_desc desc, character* made, blw_error* error) {
    *made = (character){0};
    blw_result result = blw_asset_create(context, &desc, &made->asset, error);
    if (result != BLW_OK) {
        return result;
    }
    blw_timeline_builder* builder = blw_asset_timeline_builder(made->asset);
    blw_chain* keys =
        blw_key_track(builder, blw_add_clip(builder, "own"), blw_asset_node_info(made->asset, 0).translation);
    blw_key_vec3(keys, (blw_vec3){1, 2, 3}, blw_seconds(1), NULL);
    blw_add_event(builder, 1, blw_seconds(2.5), 7);
    result = blw_timeline_bake(builder, &made->timeline, error);
    return result != BLW_OK ? result : blw_asset_create_skeleton(made->asset, &made->skeleton, error);
}

static blw_result bake_clips(character* made, blw_error* error) {
    return blw_asset_create_pose_clips(made->asset, made->skeleton, made->timeline, &made->clips, error);
}

static void close_character(character* made) {
    blw_pose_clips_destroy(made->clips);
    blw_skeleton_destroy(made->skeleton);
    blw_timeline_destroy(made->timeline);
    blw_asset_destroy(made->asset);
}

static void assert_same_poses(const blw_pose_clips* got, const blw_pose_clips* expected) {
    assert_int_equal(blw_pose_clips_count(got), blw_pose_clips_count(expected));
    for (blw_clip clip = 0; clip < blw_pose_clips_count(expected); clip++) {
        assert_int_equal(blw_pose_clips_length(got, clip), blw_pose_clips_length(expected, clip));
        for (blw_time time = 0; time < blw_seconds(3); time += blw_seconds(0.13)) {
            const blw_batch batch = {.count = 1, .elapsed = &time, .clip = clip};
            blw_joint_group poses[2];
            assert_int_equal(blw_pose_clips_sample(got, &batch, &poses[0], 0, NULL), BLW_OK);
            assert_int_equal(blw_pose_clips_sample(expected, &batch, &poses[1], 0, NULL), BLW_OK);
            assert_memory_equal(&poses[0], &poses[1], sizeof poses[0]);
        }
    }
}

TEST(the_poses_are_the_same_and_the_timeline_lacks_only_the_joints_keys) {
    const document text = library(7);
    save(&text, text.size);
    const blw_asset_desc descs[] = {{.path = path, .clip_by_clip = true},
                                    {.data = text.data, .size = text.size, .clip_by_clip = true}};
    character whole;
    blw_error error;
    assert_ok(open_character(NULL, (blw_asset_desc){.path = path}, &whole, &error), error);
    assert_ok(bake_clips(&whole, &error), error);
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        character light;
        assert_ok(open_character(NULL, descs[i], &light, &error), error);
        assert_ok(bake_clips(&light, &error), error);
        assert_same_poses(light.clips, whole.clips);
        assert_int_equal(blw_asset_warning_count(light.asset), 7);
        assert_int_equal(blw_timeline_clip_info(light.timeline, 1).event_count, 1);
        assert_int_equal(blw_timeline_track_count(light.timeline), blw_timeline_track_count(whole.timeline));
        for (blw_track track = 0; track < blw_timeline_track_count(whole.timeline); track++) {
            assert_string_equal(blw_timeline_track_info(light.timeline, track).name,
                                blw_timeline_track_info(whole.timeline, track).name);
            assert_int_equal(blw_timeline_is_keyed(light.timeline, 2, track),
                             track == blw_asset_node_info(light.asset, 0).weights);
        }
        assert_track(light.timeline, 2, "/nodes/0/weights", blw_seconds(0.25), 0.25F);
        close_character(&light);
    }
    close_character(&whole);
    free(text.data);
}

static void count_progress(uint32_t done, uint32_t count, void* calls) {
    assert_int_equal(done, (*(uint32_t*)calls)++);
    assert_int_equal(count, 8);
}

TEST(a_baked_file_has_all_the_parts_with_what_the_user_added) {
    const document text = library(7);
    character made;
    character loaded = {0};
    blw_error error;
    assert_ok(open_character(NULL, (blw_asset_desc){.data = text.data, .size = text.size, .clip_by_clip = true}, &made,
                             &error),
              error);
    assert_ok(bake_clips(&made, &error), error);
    const void* bytes = NULL;
    size_t sizes[2] = {0};
    uint32_t calls = 0;
    const blw_asset_bake_desc coarse = {.tolerance = 0.01F, .on_progress = count_progress, .user = &calls};
    assert_ok(blw_asset_bake(made.asset, &coarse, &bytes, &sizes[0], &error), error);
    assert_ok(blw_asset_bake(made.asset, NULL, &bytes, &sizes[1], &error), error);
    assert_true(calls == 8 && sizes[0] < sizes[1]);

    blw_baked file;
    blw_skin* skin = NULL;
    assert_ok(blw_baked_open(bytes, sizes[1], &file, &error), error);
    assert_int_equal(file.count, 5);
    assert_ok(blw_timeline_load(NULL, &file, NULL, &loaded.timeline, &error), error);
    assert_ok(blw_skeleton_load(NULL, &file, NULL, &loaded.skeleton, &error), error);
    assert_ok(blw_pose_clips_load(NULL, &file, NULL, loaded.skeleton, &loaded.clips, &error), error);
    assert_ok(blw_skin_load(NULL, &file, "body", loaded.skeleton, &skin, &error), error);
    assert_same_poses(loaded.clips, made.clips);
    assert_int_equal(blw_skin_joint_count(skin), 2);
    assert_int_equal(blw_timeline_clip_info(loaded.timeline, 1).event_count, 1);
    assert_track(loaded.timeline, 2, "/nodes/0/weights", blw_seconds(0.25), 0.25F);
    blw_skin_destroy(skin);
    close_character(&loaded);
    close_character(&made);
    free(text.data);
}

TEST(a_subset_reads_only_its_own_clips) {
    const document text = library(3);
    character light;
    blw_error error;
    assert_ok(open_character(NULL, (blw_asset_desc){.data = text.data, .size = text.size, .clip_by_clip = true}, &light,
                             &error),
              error);
    blw_pose_clips_desc desc = {
        .skeleton = light.skeleton, .timeline = light.timeline, .subset = (const blw_clip[]){1}, .subset_count = 1};
    assert_ok(blw_asset_create_pose_clips_with(light.asset, &desc, &light.clips, &error), error);
    assert_true(blw_pose_clips_clip_info(light.clips, 0).bytes == 0 &&
                blw_pose_clips_clip_info(light.clips, 1).bytes > 0);
    blw_pose_clips* none = NULL;
    desc.tracks = &(blw_joint_tracks){0};
    assert_fails(blw_asset_create_pose_clips_with(light.asset, &desc, &none, &error), error, BLW_ERROR_ARGUMENT,
                 "tracks");
    close_character(&light);
    free(text.data);
}

TEST(a_file_that_is_cut_meanwhile_is_an_error) {
    const document text = library(2);
    character light;
    blw_error error;
    save(&text, text.size);
    assert_ok(open_character(NULL, (blw_asset_desc){.path = path, .clip_by_clip = true}, &light, &error), error);
    save(&text, text.size - 100);
    assert_fails(bake_clips(&light, &error), error, BLW_ERROR_IO,
                 "clip 0 \"0\": channels[1]: accessors[3]: cannot read");
    close_character(&light);
    free(text.data);
}

TEST(one_limit_bounds_each_clip_and_another_bounds_them_all) {
    enum {
        CLIP_NUMBERS = KEYS * (10 + 5 * (JOINTS - 1))
    };
    blw_asset_desc desc = clip_by_clip;
    desc.limits = (blw_import_limits){.max_numbers = CLIP_NUMBERS, .max_joint_numbers = (size_t)9 * CLIP_NUMBERS};
    blw_asset_destroy(import_with(library(9), desc));
    assert_refused(library(10), desc, BLW_ERROR_LIMIT, "limits.max_joint_numbers");
    desc.limits.max_numbers = CLIP_NUMBERS - 10 * KEYS - 1;
    assert_refused(library(1), desc, BLW_ERROR_LIMIT, "one clip|limits.max_numbers");
}

static size_t peak_bytes(bool is_clip_by_clip) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    character made;
    blw_error error;
    assert_ok(open_character(&context, (blw_asset_desc){.path = path, .clip_by_clip = is_clip_by_clip}, &made, &error),
              error);
    assert_ok(bake_clips(&made, &error), error);
    const size_t beside_clips = heap.peak_bytes - blw_pose_clips_bytes(made.clips);
    close_character(&made);
    return beside_clips;
}

TEST(no_more_than_one_clips_keys_are_in_memory) {
    const document text = library(60);
    save(&text, text.size);
    free(text.data);
    assert_in_range(peak_bytes(true), 1, peak_bytes(false) / 3);
}

static blw_result make_character(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    character made;
    blw_result result = open_character(context, (blw_asset_desc){.path = path, .clip_by_clip = true}, &made, error);
    result = result != BLW_OK ? result : bake_clips(&made, error);
    const void* bytes = NULL;
    size_t size = 0;
    result = result != BLW_OK ? result : blw_asset_bake(made.asset, NULL, &bytes, &size, error);
    close_character(&made);
    return result;
}

TEST(it_survives_every_failed_allocation) {
    const document text = library(2);
    save(&text, text.size);
    free(text.data);
    assert_survives_every_failed_allocation(make_character, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_poses_are_the_same_and_the_timeline_lacks_only_the_joints_keys),
        cmocka_unit_test(a_baked_file_has_all_the_parts_with_what_the_user_added),
        cmocka_unit_test(a_subset_reads_only_its_own_clips),
        cmocka_unit_test(a_file_that_is_cut_meanwhile_is_an_error),
        cmocka_unit_test(one_limit_bounds_each_clip_and_another_bounds_them_all),
        cmocka_unit_test(no_more_than_one_clips_keys_are_in_memory),
        cmocka_unit_test(it_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
