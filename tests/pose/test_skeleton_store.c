#include "billow/skeleton.h"
#include "support/baked.h"
#include "support/heap.h"

enum {
    JOINTS = 3
};

static const blw_joint skin_joints[] = {2, 0};
static const float inverse_binds[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, -1};

static blw_skeleton* make_skeleton(const char* root_name, blw_quat rotation) {
    const blw_transform rest[JOINTS] = {
        {{1, 2, 3}, rotation, {4, 5, -6}}, {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {{0, 1, 0}, {1, 0, 0, 0}, {1, 1, 1}}};
    const blw_skeleton_desc desc = {.joint_count = JOINTS,
                                    .parents = (const blw_joint[]){2, BLW_NONE, 1},
                                    .names = (const char*[]){"hand", root_name, NULL},
                                    .rest = rest};
    blw_skeleton* skeleton = NULL;
    blw_error error;
    assert_ok(blw_skeleton_create(NULL, &desc, &skeleton, &error), error);
    return skeleton;
}

static test_file bake(const blw_skeleton* skeleton) {
    blw_skin* skin = NULL;
    blw_error error;
    assert_ok(
        blw_skin_create(NULL, &(blw_skin_desc){skeleton, 2, skin_joints, inverse_binds, BLW_MATRIX_3X4}, &skin, &error),
        error);
    const blw_baked_item items[] = {blw_skeleton_item("rig", skeleton), blw_skin_item("body", skin)};
    const test_file file = test_file_write(items, COUNT_OF(items));
    blw_skin_destroy(skin);
    return file;
}

/* Frees the file. */
static void assert_holds(test_file file, const blw_skeleton* expected) {
    blw_skeleton* skeleton = NULL;
    blw_skin* skin = NULL;
    blw_error error;
    assert_ok(blw_skeleton_load(NULL, &file.opened, "rig", &skeleton, &error), error);
    assert_ok(blw_skin_load(NULL, &file.opened, "body", skeleton, &skin, &error), error);
    free(file.bytes);
    assert_int_equal(blw_skeleton_joint_count(skeleton), JOINTS);
    assert_memory_equal(blw_skeleton_rest_pose(skeleton), blw_skeleton_rest_pose(expected), sizeof(blw_joint_group));
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        assert_string_equal(blw_skeleton_joint_info(skeleton, joint).name,
                            blw_skeleton_joint_info(expected, joint).name);
        assert_int_equal(blw_skeleton_joint_info(skeleton, joint).parent,
                         blw_skeleton_joint_info(expected, joint).parent);
    }
    assert_int_equal(blw_skin_joint_count(skin), 2);
    assert_memory_equal(blw_skin_joints(skin), skin_joints, sizeof skin_joints);
    assert_memory_equal(blw_skin_inverse_binds(skin), inverse_binds, sizeof inverse_binds);
    blw_skin_destroy(skin);
    blw_skeleton_destroy(skeleton);
}

/* Some of these rotations would change if they were normalised twice. */
TEST(a_skeleton_and_its_skin_load_with_the_same_bits) {
    random_source random = {11};
    for (int trial = 0; trial < 2000; trial++) {
        float q[4];
        for (size_t i = 0; i < 4; i++) {
            q[i] = random_float(&random, -1, 1);
        }
        blw_skeleton* skeleton = make_skeleton("root", (blw_quat){q[0], q[1], q[2], q[3]});
        assert_holds(bake(skeleton), skeleton);
        blw_skeleton_destroy(skeleton);
    }
}

TEST(version_1_loads) {
    blw_skeleton* skeleton = make_skeleton("root", (blw_quat){0.5f, -0.5f, 0.5f, 0.5f});
    assert_holds(test_file_read("v1/skeleton.blw"), skeleton);
    blw_skeleton_destroy(skeleton);
}

TEST(a_skin_needs_the_same_joints_and_not_the_same_rest_pose) {
    const test_file file = test_file_read("v1/skeleton.blw");
    blw_skeleton* nudged = make_skeleton("root", (blw_quat){0, 0, 0, 1});
    blw_skeleton* other = make_skeleton("hips", (blw_quat){0, 0, 0, 1});
    blw_skin* skin = NULL;
    blw_error error;
    assert_fails(blw_skin_load(NULL, &file.opened, NULL, other, &skin, &error), error, BLW_ERROR_ARGUMENT,
                 "other names");
    assert_ok(blw_skin_load(NULL, &file.opened, NULL, nudged, &skin, &error), error);
    blw_skin_destroy(skin);
    blw_skeleton_destroy(other);
    blw_skeleton_destroy(nudged);
    free(file.bytes);
}

static blw_result load_in(const blw_context* context, void* file, blw_error* error) {
    blw_skeleton* skeleton = NULL;
    blw_skin* skin = NULL;
    blw_result result = blw_skeleton_load(context, file, NULL, &skeleton, error);
    result = result != BLW_OK ? result : blw_skin_load(context, file, NULL, skeleton, &skin, error);
    for (uint32_t i = 0; result == BLW_OK && i < blw_skin_joint_count(skin); i++) {
        assert_non_null(blw_skeleton_joint_info(skeleton, blw_skin_joints(skin)[i]).name);
    }
    blw_skin_destroy(skin);
    blw_skeleton_destroy(skeleton);
    return result;
}

/* A changed name or parent makes the skeleton another, which the skin rightly refuses. */
static blw_result load_changed(const blw_baked* file, void* user, blw_error* error) {
    (void)user;
    blw_baked copy = *file;
    const blw_result result = load_in(NULL, &copy, error);
    return result == BLW_ERROR_ARGUMENT && strstr(error->message, "other names") != NULL ? BLW_OK : result;
}

TEST(loading_survives_changed_bytes_and_failed_allocations) {
    test_file file = test_file_read("v1/skeleton.blw");
    assert_survives_every_failed_allocation(load_in, &file.opened);
    assert_survives_changed_bytes(file, load_changed, NULL);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skeleton_and_its_skin_load_with_the_same_bits),
        cmocka_unit_test(version_1_loads),
        cmocka_unit_test(a_skin_needs_the_same_joints_and_not_the_same_rest_pose),
        cmocka_unit_test(loading_survives_changed_bytes_and_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
