/* Skeletons and skins in a baked file: their descs, which are checked again on loading. */
#include "baked/section.h"
#include "core/dvector.h"
#include "pose/skeleton.h"

#define MAX_UNIT_ERROR 1e-6f

static blw_result write_skeleton(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_skeleton* skeleton = item->object;
    blwi_write_u32(writer, skeleton->joint_count);
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        const blw_joint_info info = blw_skeleton_joint_info(skeleton, joint);
        blwi_write_u32(writer, info.parent);
        blwi_write_array(writer, &info.rest, 1, sizeof info.rest);
        blwi_write_text(writer, info.name);
    }
    return BLW_OK;
}

static blw_result write_skin(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_skin* skin = item->object;
    blwi_write_u64(writer, skin->skeleton_identity.joints);
    blwi_write_u32(writer, skin->joint_count);
    blwi_write_array(writer, skin->joints, skin->joint_count, sizeof(blw_joint));
    blwi_write_array(writer, skin->inverse_binds, skin->joint_count, sizeof(float[BLWI_3X4_FLOATS]));
    return BLW_OK;
}

static const blwi_section_type skeleton_type = {.kind = "skeleton", .version = 1, .write = write_skeleton};
static const blwi_section_type skin_type = {.kind = "skin", .version = 1, .write = write_skin};

blw_baked_item blw_skeleton_item(const char* name, const blw_skeleton* skeleton) {
    return (blw_baked_item){.name = name, .type = &skeleton_type, .object = skeleton};
}

blw_baked_item blw_skin_item(const char* name, const blw_skin* skin) {
    return (blw_baked_item){.name = name, .type = &skin_type, .object = skin};
}

typedef struct stored_joints {
    uint32_t count;
    blw_joint* parents;
    blw_transform* rest;
    const char** names; /* They lie in the file. */
} stored_joints;

static void lay_out(blwi_layout* layout, stored_joints* stored) {
    stored->parents = blwi_layout_take(layout, stored->count, sizeof *stored->parents);
    stored->rest = blwi_layout_take(layout, stored->count, sizeof *stored->rest);
    stored->names = blwi_layout_take(layout, stored->count, sizeof *stored->names);
}

/* Normalising a second time may change a rotation's last bit, and clips know their skeleton by its bits. */
static blw_result restore_rotations(const blwi_reader* reader, const stored_joints* stored, blw_skeleton* skeleton,
                                    blw_error* error) {
    for (blw_joint joint = 0; joint < stored->count; joint++) {
        blw_transform rest = blw_pose_get(skeleton->rest, joint);
        const blw_quat unit = rest.rotation;
        const blw_quat given = stored->rest[joint].rotation;
        const float change =
            fabsf(given.x - unit.x) + fabsf(given.y - unit.y) + fabsf(given.z - unit.z) + fabsf(given.w - unit.w);
        BLWI_READ_REQUIRE(reader, change <= MAX_UNIT_ERROR, error, "the rotation of joint %u is not of unit length",
                          joint);
        rest.rotation =
            (blw_quat){blwi_narrow(given.x), blwi_narrow(given.y), blwi_narrow(given.z), blwi_narrow(given.w)};
        blw_pose_set(skeleton->rest, joint, rest);
    }
    skeleton->identity = blwi_skeleton_identify(skeleton);
    return BLW_OK;
}

static blw_result read_joints(blwi_reader* reader, const stored_joints* stored, const blw_context* context,
                              blw_skeleton** skeleton, blw_error* error) {
    for (blw_joint joint = 0; joint < stored->count; joint++) {
        stored->parents[joint] = blwi_read_u32(reader);
        blwi_read_array(reader, &stored->rest[joint], 1, sizeof *stored->rest);
        stored->names[joint] = blwi_read_text(reader);
    }
    BLWI_TRY(blwi_reader_check(reader, error));
    const blw_skeleton_desc desc = {
        .joint_count = stored->count, .parents = stored->parents, .names = stored->names, .rest = stored->rest};
    BLWI_TRY(blw_skeleton_create(context, &desc, skeleton, error));
    return restore_rotations(reader, stored, *skeleton, error);
}

static blw_result read_skeleton(blwi_reader* reader, const blw_context* context, blw_skeleton** skeleton,
                                blw_error* error) {
    stored_joints stored = {.count = blwi_read_count(reader, sizeof(blw_joint) + sizeof(blw_transform))};
    blwi_layout layout = {0};
    lay_out(&layout, &stored);
    if (!blwi_layout_allocate(&layout, context)) {
        return BLWI_FAIL_MEMORY(error, "a skeleton");
    }
    lay_out(&layout, &stored);
    const blw_result result = read_joints(reader, &stored, context, skeleton, error);
    blwi_release(context, layout.block);
    return result;
}

blw_result blw_skeleton_load(const blw_context* context, const blw_baked* file, const char* name,
                             blw_skeleton** skeleton, blw_error* error) {
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    *skeleton = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &skeleton_type, name, &reader, error));
    const blw_result result =
        blwi_section_close(&reader, &skeleton_type, read_skeleton(&reader, &resolved, skeleton, error), error);
    if (result != BLW_OK) {
        blw_skeleton_destroy(*skeleton);
        *skeleton = NULL;
    }
    return result;
}

static blw_result read_skin(blwi_reader* reader, const blw_context* context, const blw_skeleton* skeleton,
                            blw_skin** skin, blw_error* error) {
    const size_t matrix_size = sizeof(float[BLWI_3X4_FLOATS]);
    const uint32_t count = blwi_read_count(reader, sizeof(blw_joint) + matrix_size);
    BLWI_TRY(blwi_reader_check(reader, error));
    blw_joint* joints = blwi_allocate(context, count, sizeof *joints);
    float* matrices = blwi_allocate(context, count, matrix_size);
    blw_result result = joints != NULL && matrices != NULL ? BLW_OK : BLWI_FAIL_MEMORY(error, "a skin");
    if (result == BLW_OK) {
        blwi_read_array(reader, joints, count, sizeof *joints);
        blwi_read_array(reader, matrices, count, matrix_size);
        const blw_skin_desc desc = {skeleton, count, joints, matrices, BLW_MATRIX_3X4};
        result = blw_skin_create(context, &desc, skin, error);
    }
    blwi_release(context, joints);
    blwi_release(context, matrices);
    return result;
}

blw_result blw_skin_load(const blw_context* context, const blw_baked* file, const char* name,
                         const blw_skeleton* skeleton, blw_skin** skin, blw_error* error) {
    BLWI_REQUIRE(skin != NULL, error, "skin is NULL");
    *skin = NULL;
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &skin_type, name, &reader, error));
    BLWI_REQUIRE(blwi_read_u64(&reader) == skeleton->identity.joints || reader.failed, error,
                 "the skin is for a skeleton with other names or parents");
    const blw_result result =
        blwi_section_close(&reader, &skin_type, read_skin(&reader, &resolved, skeleton, skin, error), error);
    if (result != BLW_OK) {
        blw_skin_destroy(*skin);
        *skin = NULL;
    }
    return result;
}
