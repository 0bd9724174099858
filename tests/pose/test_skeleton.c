#include "pose/fixture.h"
#include "support/heap.h"

#include <math.h>

/* 3 is the root of 1 and 0, which has 2. 4 stands alone. */
static const blw_joint parents[] = {3, 3, 0, BLW_NONE, BLW_NONE};
static const char* const names[] = {"arm", "leg", "arm", "hips", NULL};

static blw_skeleton* make_skeleton(const blw_transform* rest) {
    blw_skeleton* skeleton = NULL;
    blw_error error;
    assert_ok(blw_skeleton_create(NULL, &(blw_skeleton_desc){5, parents, names, rest}, &skeleton, &error), error);
    return skeleton;
}

static void assert_refused(blw_skeleton_desc desc, blw_result code, const char* words) {
    blw_error error;
    blw_skeleton* skeleton = (blw_skeleton*)&error;
    assert_fails(blw_skeleton_create(NULL, &desc, &skeleton, &error), error, code, words);
    assert_null(skeleton);
}

TEST(a_skeleton_keeps_its_joints_in_the_order_given) {
    blw_transform rest[] = {no_transform, no_transform, no_transform, no_transform, no_transform};
    rest[2] = (blw_transform){{1, 2, 3}, {0, 3, 0, 4}, {-1, 0, 2}};
    blw_skeleton* skeleton = make_skeleton(rest);
    assert_int_equal(blw_skeleton_joint_count(skeleton), 5);
    assert_int_equal(blw_skeleton_pose_size(skeleton), sizeof(blw_joint_group));
    assert_int_equal(blw_skeleton_find_joint(skeleton, "hips"), 3);
    assert_int_equal(blw_skeleton_find_joint(skeleton, "arm"), 0);
    assert_int_equal(blw_skeleton_find_joint(skeleton, "tail"), BLW_NONE);
    assert_string_equal(blw_skeleton_joint_info(skeleton, 4).name, "");
    assert_null(blw_skeleton_joint_info(skeleton, 5).name);

    const blw_joint_info info = blw_skeleton_joint_info(skeleton, 2);
    const blw_transform normalised = {{1, 2, 3}, {0, 0.6f, 0, 0.8f}, {-1, 0, 2}};
    assert_string_equal(info.name, "arm");
    assert_int_equal(info.parent, 0);
    assert_memory_equal(&info.rest, &normalised, sizeof normalised);
    assert_near(blw_skeleton_rest_pose(skeleton)->translation[1][2], 2, 0);
    blw_skeleton_destroy(skeleton);
}

TEST(a_pose_is_planes_of_eight_joints) {
    pose local = {0};
    const blw_transform joint = {{1, 2, 3}, {4, 5, 6, 7}, {8, 9, 10}};
    blw_pose_set(local.groups, 11, joint);
    const float* floats = (const float*)&local.groups[1];
    for (size_t i = 0; i < 80; i++) {
        const size_t plane = i / 8;
        assert_near(floats[i], i % 8 == 3 ? plane + 1 : 0, 0);
    }
    const blw_transform read = blw_pose_get(local.groups, 11);
    assert_memory_equal(&read, &joint, sizeof joint);
}

TEST(a_branch_mask_covers_a_joint_and_what_hangs_from_it) {
    blw_skeleton* skeleton = make_skeleton(NULL);
    float mask[5] = {0};
    blw_error error;
    assert_ok(blw_skeleton_mask_branch(skeleton, 3, 1.0f, mask, &error), error);
    assert_ok(blw_skeleton_mask_branch(skeleton, 0, 0.5f, mask, &error), error);
    assert_ok(blw_skeleton_mask_branch(skeleton, 1, 0.25f, mask, &error), error);
    assert_fails(blw_skeleton_mask_branch(skeleton, 5, 1, mask, &error), error, BLW_ERROR_ARGUMENT, "joint is 5");
    assert_fails(blw_skeleton_mask_branch(skeleton, 0, NAN, mask, &error), error, BLW_ERROR_ARGUMENT, "weight");
    const float expected[] = {0.5f, 0.25f, 0.5f, 1.0f, 0.0f};
    assert_memory_equal(mask, expected, sizeof mask);
    blw_skeleton_destroy(skeleton);
}

TEST(a_bad_skeleton_is_refused_by_name) {
    const blw_joint one_root[] = {BLW_NONE};
    assert_refused((blw_skeleton_desc){.parents = parents}, BLW_ERROR_ARGUMENT, "joint_count is 0");
    assert_refused((blw_skeleton_desc){.joint_count = BLW_SKELETON_MAX_JOINTS + 1}, BLW_ERROR_LIMIT, "joint_count");
    assert_refused((blw_skeleton_desc){.joint_count = 1}, BLW_ERROR_ARGUMENT, "parents is NULL");
    assert_refused((blw_skeleton_desc){3, .parents = parents}, BLW_ERROR_ARGUMENT, "parents[0] is 3");
    assert_refused((blw_skeleton_desc){1, .parents = (blw_joint[]){0}}, BLW_ERROR_ARGUMENT, "cycle: joint 0");
    assert_refused((blw_skeleton_desc){4, .parents = (blw_joint[]){BLW_NONE, 2, 3, 2}}, BLW_ERROR_ARGUMENT,
                   "cycle: joint 2");
    assert_refused((blw_skeleton_desc){1, one_root, .rest = &(blw_transform){.scale.x = 1}}, BLW_ERROR_ARGUMENT,
                   "rest[0].rotation is zero");
    assert_refused((blw_skeleton_desc){1, one_root, .rest = &(blw_transform){.rotation.w = 1, .scale.z = NAN}},
                   BLW_ERROR_ARGUMENT, "rest[0] is NaN");
}

TEST(a_very_deep_chain_given_leaf_first_needs_no_stack) {
    const uint32_t count = 50000;
    blw_joint* chain = test_zeroed(count, sizeof *chain);
    blw_transform* rest = test_zeroed(count, sizeof *rest);
    for (blw_joint joint = 0; joint < count; joint++) {
        chain[joint] = joint + 1 < count ? joint + 1 : BLW_NONE;
        rest[joint] = (blw_transform){{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    blw_skeleton* skeleton = NULL;
    blw_error error;
    assert_ok(blw_skeleton_create(NULL, &(blw_skeleton_desc){count, chain, NULL, rest}, &skeleton, &error), error);
    const size_t size = blw_crowd_scratch_size(skeleton, 0);
    const blw_crowd crowd = {.skeleton = skeleton, .count = 1, .scratch = test_zeroed(size, 1), .scratch_size = size};
    float leaf[12];
    const blw_matrix_output output = {.joints = (blw_joint[]){0}, .joint_count = 1, .data = leaf};
    assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
    assert_near(leaf[3], count, 0);
    free(crowd.scratch);
    blw_skeleton_destroy(skeleton);
    free(rest);
    free(chain);
}

TEST(a_skin_takes_either_layout_or_no_matrices) {
    blw_skeleton* skeleton = make_skeleton(NULL);
    const float rows[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    const float columns[] = {1, 5, 9, NAN, 2, 6, 10, NAN, 3, 7, 11, NAN, 4, 8, 12, NAN};
    const float identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    const blw_joint joint = 2;
    const blw_skin_desc descs[] = {{skeleton, 1, &joint, rows, BLW_MATRIX_3X4},
                                   {skeleton, 1, &joint, columns, BLW_MATRIX_4X4},
                                   {skeleton, 1, &joint, NULL, BLW_MATRIX_3X4}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        blw_skin* skin = NULL;
        blw_error error;
        assert_ok(blw_skin_create(NULL, &descs[i], &skin, &error), error);
        assert_int_equal(blw_skin_joint_count(skin), 1);
        assert_int_equal(blw_skin_joints(skin)[0], 2);
        assert_memory_equal(blw_skin_inverse_binds(skin), i < 2 ? rows : identity, sizeof rows);
        blw_skin_destroy(skin);
    }
    blw_skeleton_destroy(skeleton);
}

TEST(a_bad_skin_is_refused_by_name) {
    blw_skeleton* skeleton = make_skeleton(NULL);
    const blw_joint joints[] = {0, 5};
    const float binds[12] = {[7] = INFINITY};
    const struct {
        blw_skin_desc desc;
        const char* words;
    } cases[] = {{{NULL, 1, .joints = joints}, "skeleton is NULL"},
                 {{skeleton, 0, .joints = joints}, "joint_count is 0"},
                 {{skeleton, 1, .joints = NULL}, "joints is NULL"},
                 {{skeleton, 2, .joints = joints}, "joints[1] is 5"},
                 {{skeleton, 1, joints, .inverse_binds = binds}, "inverse_binds: matrix 0"},
                 {{skeleton, 1, joints, .layout = (blw_matrix_layout)2}, "layout is 2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_skin* skin = NULL;
        blw_error error;
        assert_fails(blw_skin_create(NULL, &cases[i].desc, &skin, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
    }
    blw_skeleton_destroy(skeleton);
}

static blw_result build_skeleton_and_skin(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_skeleton* skeleton = NULL;
    blw_skin* skin = NULL;
    blw_result result = blw_skeleton_create(context, &(blw_skeleton_desc){5, parents, names, NULL}, &skeleton, error);
    if (result == BLW_OK) {
        result = blw_skin_create(context, &(blw_skin_desc){skeleton, 3, .joints = parents}, &skin, error);
    }
    blw_skin_destroy(skin);
    blw_skeleton_destroy(skeleton);
    return result;
}

TEST(making_them_survives_every_failed_allocation) {
    assert_survives_every_failed_allocation(build_skeleton_and_skin, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skeleton_keeps_its_joints_in_the_order_given),
        cmocka_unit_test(a_pose_is_planes_of_eight_joints),
        cmocka_unit_test(a_branch_mask_covers_a_joint_and_what_hangs_from_it),
        cmocka_unit_test(a_bad_skeleton_is_refused_by_name),
        cmocka_unit_test(a_very_deep_chain_given_leaf_first_needs_no_stack),
        cmocka_unit_test(a_skin_takes_either_layout_or_no_matrices),
        cmocka_unit_test(a_bad_skin_is_refused_by_name),
        cmocka_unit_test(making_them_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
