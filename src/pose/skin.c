#include "core/dvector.h"
#include "core/error.h"
#include "pose/skeleton.h"

#include <string.h>

blw_result blwi_joint_check(const char* field, blw_joint joint, uint32_t joint_count, blw_error* error) {
    BLWI_REQUIRE(joint != BLW_NONE, error, "%s is BLW_NONE: was its name not found?", field);
    BLWI_REQUIRE(joint < joint_count, error, "%s is %u, which is out of range: the skeleton has %u joints", field,
                 joint, joint_count);
    return BLW_OK;
}

blw_result blwi_joints_check(const blw_joint* joints, size_t count, uint32_t joint_count, blw_error* error) {
    BLWI_REQUIRE(joints != NULL, error, "joints is NULL");
    for (size_t i = 0; i < count; i++) {
        BLWI_REQUIRE(joints[i] != BLW_NONE, error, "joints[%zu] is BLW_NONE: was its name not found?", i);
        BLWI_REQUIRE(joints[i] < joint_count, error,
                     "joints[%zu] is %u, which is out of range: the skeleton has %u joints", i, joints[i], joint_count);
    }
    return BLW_OK;
}

blw_result blwi_matrix_layout_check(blw_matrix_layout layout, blw_error* error) {
    BLWI_REQUIRE(layout == BLW_MATRIX_3X4 || layout == BLW_MATRIX_4X4, error,
                 "layout is %d, which is neither BLW_MATRIX_3X4 nor BLW_MATRIX_4X4", (int)layout);
    return BLW_OK;
}

static blw_result check_desc(const blw_skin_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(desc->joint_count > 0, error, "joint_count is 0: a skin needs a joint");
    if (desc->joint_count > BLW_SKELETON_MAX_JOINTS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "joint_count is %u, over the limit of %d", desc->joint_count,
                         BLW_SKELETON_MAX_JOINTS);
    }
    BLWI_TRY(blwi_matrix_layout_check(desc->layout, error));
    return blwi_joints_check(desc->joints, desc->joint_count, desc->skeleton->joint_count, error);
}

static float bind_element(const blw_skin_desc* desc, size_t matrix, size_t row, size_t column) {
    if (desc->inverse_binds == NULL) {
        return row == column ? 1.0f : 0.0f;
    }
    const float* elements = desc->inverse_binds + matrix * blwi_matrix_floats(desc->layout);
    return desc->layout == BLW_MATRIX_4X4 ? elements[column * 4 + row] : elements[row * 4 + column];
}

static blw_result fill(blw_skin* skin, const blw_skin_desc* desc, blw_error* error) {
    skin->skeleton_identity = desc->skeleton->identity;
    skin->skeleton_joint_count = desc->skeleton->joint_count;
    skin->joint_count = desc->joint_count;
    skin->joints = blwi_allocate(&skin->context, desc->joint_count, sizeof(blw_joint));
    skin->inverse_binds = blwi_allocate(&skin->context, desc->joint_count, BLWI_3X4_FLOATS * sizeof(float));
    if (skin->joints == NULL || skin->inverse_binds == NULL) {
        return BLWI_FAIL_MEMORY(error, "a skin");
    }
    memcpy(skin->joints, desc->joints, desc->joint_count * sizeof(blw_joint));
    for (size_t matrix = 0; matrix < desc->joint_count; matrix++) {
        for (size_t i = 0; i < BLWI_3X4_FLOATS; i++) {
            const float element = bind_element(desc, matrix, i / 4, i % 4);
            BLWI_REQUIRE(blwi_are_in_range(&element, 1), error, "inverse_binds: matrix %zu is NaN or beyond +-1e30",
                         matrix);
            skin->inverse_binds[matrix * BLWI_3X4_FLOATS + i] = blwi_narrow(element);
        }
    }
    return BLW_OK;
}

blw_result blw_skin_create(const blw_context* context, const blw_skin_desc* desc, blw_skin** skin, blw_error* error) {
    BLWI_REQUIRE(skin != NULL, error, "skin is NULL");
    *skin = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));
    blw_skin* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a skin");
    }
    made->context = resolved;
    const blw_result result = fill(made, desc, error);
    if (result != BLW_OK) {
        blw_skin_destroy(made);
        return result;
    }
    *skin = made;
    return BLW_OK;
}

void blw_skin_destroy(blw_skin* skin) {
    if (skin == NULL) {
        return;
    }
    blwi_release(&skin->context, skin->joints);
    blwi_release(&skin->context, skin->inverse_binds);
    blwi_release(&skin->context, skin);
}

uint32_t blw_skin_joint_count(const blw_skin* skin) {
    return skin->joint_count;
}

const blw_joint* blw_skin_joints(const blw_skin* skin) {
    return skin->joints;
}

const float* blw_skin_inverse_binds(const blw_skin* skin) {
    return skin->inverse_binds;
}
