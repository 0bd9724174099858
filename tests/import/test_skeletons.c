#include "documents.h"
#include "support/heap.h"

#include <math.h>

static document with_nodes(const char* body) {
    return finish_gltf(&(gltf_parts){0}, body, NULL);
}

/* The slide, with a skin that has matrices and one that has none. */
static document skinned_slide(void) {
    gltf_parts parts = slide_parts();
    ADD_FLOATS(&parts, "MAT4", 16, 1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1, /* The second is a scaling. */
               2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1);
    document text = finish_gltf(&parts, slide_body, NULL);
    replace(&text, "'nodes'",
            "'skins':[{'name':'body','joints':[1,0],'inverseBindMatrices':2},{'joints':[0]}],'nodes'");
    return text;
}

static blw_skeleton* skeleton_of(document text) {
    blw_asset* asset = import_asset(text);
    blw_skeleton* skeleton = NULL;
    blw_error error;
    assert_ok(blw_asset_create_skeleton(asset, &skeleton, &error), error);
    blw_asset_destroy(asset);
    return skeleton;
}

TEST(every_node_is_a_joint_at_its_own_index) {
    blw_skeleton* skeleton =
        skeleton_of(with_nodes("'nodes':[{'name':'twin','translation':[1,2,3],'rotation':[0,1,0,0],"
                               "'scale':[4,0,-6]},{'children':[2]},{'name':'twin','children':[0]}]"));
    assert_int_equal(blw_skeleton_joint_count(skeleton), 3);
    assert_int_equal(blw_skeleton_find_joint(skeleton, "twin"), 0);
    const blw_joint_info leaf = blw_skeleton_joint_info(skeleton, 0);
    const blw_joint_info root = blw_skeleton_joint_info(skeleton, 1);
    assert_int_equal(leaf.parent, 2);
    assert_memory_equal(&leaf.rest, (&(blw_transform){{1, 2, 3}, {0, 1, 0, 0}, {4, 0, -6}}), sizeof leaf.rest);
    assert_int_equal(root.parent, BLW_NONE);
    assert_string_equal(root.name, "");
    assert_memory_equal(&root.rest, (&(blw_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}), sizeof root.rest);
    blw_skeleton_destroy(skeleton);
}

TEST(a_node_knows_its_tracks) {
    blw_asset* asset = import_asset(slide_gltf());
    const blw_node_info arm = blw_asset_node_info(asset, blw_asset_find_node(asset, "arm"));
    assert_int_equal(blw_asset_node_count(asset), 2);
    assert_int_equal(arm.parent, 1);
    assert_int_equal(arm.translation,
                     blw_timeline_builder_find_track(blw_asset_timeline_builder(asset), "/nodes/0/translation"));
    assert_int_not_equal(arm.translation, BLW_NONE);
    assert_true(arm.rotation == BLW_NONE && arm.scale == BLW_NONE && arm.weights == BLW_NONE);
    assert_int_equal(blw_asset_find_node(asset, "leg"), BLW_NONE);
    assert_null(blw_asset_node_info(asset, 2).name);
    assert_int_equal(blw_asset_node_info(asset, BLW_NONE).translation, BLW_NONE);
    blw_asset_destroy(asset);
}

static void compose(blw_transform local, float matrix[4][4]) {
    const blw_quat q = local.rotation;
    const float two = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const float scales[4] = {local.scale.x, local.scale.y, local.scale.z, 1};
    const float columns[4][4] = {
        {1 - two * (q.y * q.y + q.z * q.z), two * (q.x * q.y + q.z * q.w), two * (q.x * q.z - q.y * q.w), 0},
        {two * (q.x * q.y - q.z * q.w), 1 - two * (q.x * q.x + q.z * q.z), two * (q.y * q.z + q.x * q.w), 0},
        {two * (q.x * q.z + q.y * q.w), two * (q.y * q.z - q.x * q.w), 1 - two * (q.x * q.x + q.y * q.y), 0},
        {local.translation.x, local.translation.y, local.translation.z, 1},
    };
    for (int i = 0; i < 16; i++) {
        matrix[i / 4][i % 4] = columns[i / 4][i % 4] * scales[i / 4];
    }
}

/* Zero is common, to reach half turns and flattened axes. */
static float number_or_zero(random_source* random) {
    return random_below(random, 3) == 0 ? 0 : random_float(random, -3, 3);
}

TEST(a_matrix_is_taken_apart_even_if_it_mirrors_or_flattens) {
    random_source random = {2};
    for (int trial = 0; trial < 1000; trial++) {
        float n[10];
        for (size_t i = 0; i < COUNT_OF(n); i++) {
            n[i] = number_or_zero(&random);
        }
        n[3] = n[3] == 0 && n[4] == 0 && n[5] == 0 && n[6] == 0 ? 1 : n[3];
        float given[4][4];
        compose((blw_transform){{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}, {n[7], n[8], n[9]}}, given);
        document text = {0};
        put_json(&text, "{'asset':{'version':'2.0'},'nodes':[{'matrix':[");
        for (int i = 0; i < 16; i++) {
            put_json(&text, "%.9g%s", (double)given[i / 4][i % 4], i < 15 ? "," : "]}]}");
        }
        blw_asset* asset = import_asset(text);
        float again[4][4];
        compose(blw_asset_node_info(asset, 0).rest, again);
        for (int i = 0; i < 16; i++) {
            assert_near(again[i / 4][i % 4], given[i / 4][i % 4], 1e-5);
        }
        blw_asset_destroy(asset);
    }
}

TEST(a_bad_node_or_skin_is_named) {
    static const char* const cases[][2] = {
        {"'nodes':[{'name':'snake','children':[0]}]", "nodes[0] \"snake\"|cycle"},
        {"'nodes':[{},{'children':[2]},{'children':[3]},{'children':[1,0]}]", "nodes[3]|cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1]|nodes[2] already has the parent nodes[0]"},
        {"'nodes':[{'children':[1]}]", "nodes[0]: a child is 1|out of range"},
        {"'nodes':[{'rotation':[0,0,0,0]}]", "nodes[0]: rotation is a zero quaternion"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0]: scale must have 3 numbers"},
        {"'nodes':[{'translation':[0,1e300,0]}]", "nodes[0]: translation[1]"},
        {"'nodes':[{'name':5}]", "nodes[0]: name must be a string"},
        {"'nodes':{}", "nodes must be an array"},
        {"'nodes':[{}],'skins':[{'joints':[0,1]}]", "skins[0]: a joint is 1|out of range"},
        {"'nodes':[{}],'skins':[{'joints':[]}]", "skins[0]: joints is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(with_nodes(cases[i][0]), (blw_asset_desc){0}, BLW_ERROR_FORMAT, cases[i][1]);
    }
    document text = skinned_slide();
    replace(&text, "[1,0]", "[1,0,1]");
    assert_refused(text, (blw_asset_desc){0}, BLW_ERROR_FORMAT, "skins[0] \"body\"|3 joints|only 2 matrices");
}

TEST(skins_keep_their_joint_order_and_matrices) {
    blw_asset* asset = import_asset(skinned_slide());
    blw_skeleton* skeleton = skeleton_of(skinned_slide());
    blw_skin* skin = NULL;
    blw_error error;
    assert_int_equal(blw_asset_skin_count(asset), 2);
    assert_string_equal(blw_asset_skin_name(asset, 0), "body");
    assert_null(blw_asset_skin_name(asset, 2));

    assert_ok(blw_asset_create_skin(asset, 0, skeleton, &skin, &error), error);
    static const float rows[] = {1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0};
    assert_memory_equal(blw_skin_joints(skin), ((const blw_joint[]){1, 0}), 2 * sizeof(blw_joint));
    assert_memory_equal(blw_skin_inverse_binds(skin), rows, sizeof rows);
    blw_skin_destroy(skin);

    assert_ok(blw_asset_create_skin(asset, 1, skeleton, &skin, &error), error);
    static const float identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    assert_memory_equal(blw_skin_inverse_binds(skin), identity, sizeof identity);
    blw_skin_destroy(skin);

    assert_fails(blw_asset_create_skin(asset, 2, skeleton, &skin, &error), error, BLW_ERROR_NOT_FOUND, "no skin 2");
    assert_null(skin);
    blw_skeleton_destroy(skeleton);
    blw_asset_destroy(asset);
}

/* Where the slide puts a joint of the skeleton after 1 s. */
static blw_vec3 slid_joint(blw_skeleton* skeleton, blw_joint joint) {
    blw_asset* asset = import_asset(slide_gltf());
    blw_timeline* timeline = import_timeline(slide_gltf());
    blw_pose_clips* clips = NULL;
    blw_joint_group pose;
    blw_error error;
    assert_ok(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), error);
    blw_asset_destroy(asset);
    const blw_batch batch = {.count = 1, .elapsed = &(blw_time){BLW_TICKS_PER_SECOND}};
    assert_ok(blw_pose_clips_sample(clips, &batch, &pose, 0, &error), error);
    blw_pose_clips_destroy(clips);
    blw_timeline_destroy(timeline);
    blw_skeleton_destroy(skeleton);
    return blw_pose_get(&pose, joint).translation;
}

TEST(clips_move_their_own_skeleton_or_anothers_by_name) {
    const char* other = "'nodes':[{'name':'hat','translation':[0,0,9]},{},{'name':'arm'}]";
    assert_near(slid_joint(skeleton_of(slide_gltf()), 0).z, 1.5, 1e-4);
    assert_near(slid_joint(skeleton_of(with_nodes(other)), 2).z, 1.5, 1e-4);
    assert_near(slid_joint(skeleton_of(with_nodes(other)), 0).z, 9, 0);
}

/* Slides node 2, and returns the joints of the other skeleton that it moves, as a bit each. */
static unsigned joints_moved(const char* own_nodes, const char* other_nodes) {
    document text = slide_gltf();
    replace(&text, "'nodes':[{'name':'arm','translation':[0.5,0,0]},{'name':'root','children':[0]}]", own_nodes);
    replace(&text, "'node':0", "'node':2");
    replace(&text, "{", "{'meshes':[{}],");
    blw_asset* asset = import_asset(text);
    blw_skeleton* skeleton = skeleton_of(with_nodes(other_nodes));
    blw_timeline* timeline = NULL;
    blw_pose_clips* clips = NULL;
    blw_joint_group pose;
    blw_error error;
    assert_ok(blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error), error);
    assert_ok(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), error);
    const blw_batch batch = {.count = 1, .elapsed = &(blw_time){BLW_TICKS_PER_SECOND}};
    assert_ok(blw_pose_clips_sample(clips, &batch, &pose, 0, &error), error);
    unsigned moved = 0;
    for (blw_joint joint = 0; joint < blw_skeleton_joint_count(skeleton); joint++) {
        moved |= blw_pose_get(&pose, joint).translation.z != 0 ? 1U << joint : 0;
    }
    blw_pose_clips_destroy(clips);
    blw_timeline_destroy(timeline);
    blw_skeleton_destroy(skeleton);
    blw_asset_destroy(asset);
    return moved;
}

TEST(of_nodes_with_one_name_the_joint_is_bound) {
    const char* mesh_first = "'nodes':[{'name':'head','mesh':0},{'name':'hips','children':[2]},{'name':'head'}]";
    const char* plain_first = "'nodes':[{'name':'head'},{'name':'hips','children':[2]},{'name':'head'}]";
    const char* twins = "'nodes':[{'name':'left','children':[3]},{'name':'right','children':[2]},{'name':'hand'},"
                        "{'name':'hand'}],'skins':[{'joints':[2,3]}]";
    assert_int_equal(joints_moved(mesh_first, "'nodes':[{'name':'head'}]"), 1U << 0U);
    assert_int_equal(joints_moved(plain_first, "'nodes':[{'name':'head'}]"), 1U << 0U);
    assert_int_equal(
        joints_moved(mesh_first, "'nodes':[{'name':'head'},{'name':'head'},{'name':'hips','children':[1]}]"), 1U << 1U);
    assert_int_equal(joints_moved(twins, "'nodes':[{'name':'hand'},{'name':'hand'},{'name':'left','children':[0]},"
                                         "{'name':'right','children':[1]}]"),
                     1U << 1U);
}

TEST(parts_of_different_files_are_not_mixed_up) {
    blw_asset* asset = import_asset(skinned_slide());
    blw_asset* sheet = import_asset(packer_sheet());
    blw_skeleton* own = skeleton_of(slide_gltf());
    blw_skeleton* stranger = skeleton_of(with_nodes("'nodes':[{'name':'fin'},{'name':'root'}]"));
    document scaling = slide_gltf();
    replace(&scaling, "'path':'translation'", "'path':'scale'");
    blw_timeline* foreign = import_timeline(scaling);
    blw_timeline* timeline = import_timeline(slide_gltf());
    blw_pose_clips* clips = NULL;
    blw_skeleton* none = NULL;
    blw_skin* skin = NULL;
    blw_error error;
    const blw_result bad = BLW_ERROR_ARGUMENT;
    assert_fails(blw_asset_create_pose_clips(asset, stranger, timeline, &clips, &error), error, bad,
                 "another skeleton");
    assert_fails(blw_asset_create_pose_clips(asset, own, foreign, &clips, &error), error, bad, "not baked from this");
    assert_fails(blw_asset_create_pose_clips(sheet, own, timeline, &clips, &error), error, bad, "sprite sheet");
    assert_fails(blw_asset_create_pose_clips(asset, own, NULL, &clips, &error), error, bad, "timeline is NULL");
    assert_fails(blw_asset_create_skin(asset, 0, stranger, &skin, &error), error, bad, "not this asset's");
    assert_fails(blw_asset_create_skeleton(sheet, &none, &error), error, BLW_ERROR_NOT_FOUND, "no nodes");
    assert_fails(blw_asset_create_skeleton(NULL, &none, &error), error, bad, "asset is NULL");
    blw_timeline_destroy(timeline);
    blw_timeline_destroy(foreign);
    blw_skeleton_destroy(stranger);
    blw_skeleton_destroy(own);
    blw_asset_destroy(sheet);
    blw_asset_destroy(asset);
}

static blw_result make_character(const blw_context* context, void* user, blw_error* error) {
    const document* text = user;
    blw_asset* asset = NULL;
    blw_timeline* timeline = NULL;
    blw_skeleton* skeleton = NULL;
    blw_skin* skin = NULL;
    blw_pose_clips* clips = NULL;
    const blw_asset_desc desc = {.data = text->data, .size = text->size};
    blw_result result = blw_asset_create(context, &desc, &asset, error);
    result = result != BLW_OK ? result : blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, error);
    result = result != BLW_OK ? result : blw_asset_create_skeleton(asset, &skeleton, error);
    result = result != BLW_OK ? result : blw_asset_create_skin(asset, 0, skeleton, &skin, error);
    result = result != BLW_OK ? result : blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, error);
    blw_asset_destroy(asset);
    blw_timeline_destroy(timeline);
    blw_skeleton_destroy(skeleton);
    blw_skin_destroy(skin);
    blw_pose_clips_destroy(clips);
    return result;
}

TEST(a_character_survives_every_failed_allocation) {
    document text = skinned_slide();
    assert_survives_every_failed_allocation(make_character, &text);
    free(text.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_node_is_a_joint_at_its_own_index),
        cmocka_unit_test(a_node_knows_its_tracks),
        cmocka_unit_test(a_matrix_is_taken_apart_even_if_it_mirrors_or_flattens),
        cmocka_unit_test(a_bad_node_or_skin_is_named),
        cmocka_unit_test(skins_keep_their_joint_order_and_matrices),
        cmocka_unit_test(clips_move_their_own_skeleton_or_anothers_by_name),
        cmocka_unit_test(of_nodes_with_one_name_the_joint_is_bound),
        cmocka_unit_test(parts_of_different_files_are_not_mixed_up),
        cmocka_unit_test(a_character_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
