#include "examples/walker.h"
#include "pose/fixture.h"

#include <math.h>

static double distance_to_bone(blw_vec3 point, const float from[12], const float to[12]) {
    const double offset[] = {point.x - from[3], point.y - from[7], point.z - from[11]};
    const double bone[] = {to[3] - from[3], to[7] - from[7], to[11] - from[11]};
    const double along = (offset[0] * bone[0] + offset[1] * bone[1] + offset[2] * bone[2]) /
                         (bone[0] * bone[0] + bone[1] * bone[1] + bone[2] * bone[2]);
    const double t = fmin(fmax(along, 0), 1);
    return hypot(hypot(offset[0] - bone[0] * t, offset[1] - bone[1] * t), offset[2] - bone[2] * t);
}

/* The least gap between the cape below its pins and the body's capsules. */
static double clearance(const walker* model, const blw_vec3* cape, float bones[CAPE_BONES][12]) {
    double least = INFINITY;
    for (size_t vertex = CAPE_COLUMNS; vertex < CAPE_COLUMNS * CAPE_ROWS; vertex++) {
        for (const blw_cloth_collider* limb = model->body; limb < model->body + CAPE_COLLIDERS; limb++) {
            least =
                fmin(least, distance_to_bone(cape[vertex], bones[limb->joint_a], bones[limb->joint_b]) - limb->radius);
        }
    }
    return least;
}

TEST(a_capes_pins_and_capsules_follow_a_list_of_joints) {
    blw_error error;
    walker model;
    assert_ok(walker_create(NULL, &model, &error), error);
    blw_cloth_batch* capes = NULL;
    assert_ok(blw_cloth_batch_create(NULL, &(blw_cloth_batch_desc){model.cape, 1, .max_colliders = CAPE_COLLIDERS},
                                     &capes, &error),
              error);
    assert_ok(blw_cloth_add(capes, NULL, NULL, &error), error);
    const size_t size = blw_crowd_scratch_size(model.skeleton, 1);
    const blw_layer walk = {model.clips, .batch = {.started = &(blw_time){0}, .clip = WALKER_WALK, .wrap = BLW_LOOP}};
    blw_crowd crowd = {model.skeleton,
                       .count = 1,
                       .layers = &walk,
                       .layer_count = 1,
                       .root_axes = BLW_ROOT_MOVE_Z,
                       .scratch = test_zeroed(size, 1),
                       .scratch_size = size};
    float bones[CAPE_BONES][12];
    blw_vec3 cape[CAPE_COLUMNS * CAPE_ROWS];
    const blw_matrix_output output = {.joints = walker_cape_joints, .joint_count = CAPE_BONES, .data = bones[0]};
    const blw_cloth_step_desc step = {.count = 1,
                                      .step = SECOND / 60,
                                      .bones = bones[0],
                                      .bone_count = CAPE_BONES,
                                      .colliders = model.body,
                                      .collider_count = CAPE_COLLIDERS,
                                      .output = &(blw_cloth_output){.positions = cape}};
    double least = INFINITY;
    for (; crowd.now < 2 * SECOND; crowd.now += step.step) {
        assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
        assert_ok(blw_cloth_batch_step(capes, &step, &error), error);
        const blw_transform corner = {walker_cape_corner, no_transform.rotation, no_transform.scale};
        const matrix pin = matrix_product(matrix_read(bones[CAPE_CHEST], BLW_MATRIX_3X4), matrix_of(corner));
        assert_vec3_near(cape[0], (blw_vec3){(float)pin.at[0][3], (float)pin.at[1][3], (float)pin.at[2][3]}, 1e-5);
        least = fmin(least, clearance(&model, cape, bones));
    }

    /* Walking on the spot, it touches the body and does not enter it. */
    assert_near(least, blw_cloth_settings_defaults().thickness, 0.005);
    free(crowd.scratch);
    blw_cloth_batch_destroy(capes);
    walker_destroy(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capes_pins_and_capsules_follow_a_list_of_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
