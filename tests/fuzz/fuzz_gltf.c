/* The glTF importer, and everything that is baked from what it accepts. */
#include "../support/seal.h"
#include "assets.h"
#include "billow/crowd.h"
#include "checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ENTITIES = 9,
    PRIMITIVES = 8
};

static void check_poses(const blw_asset* asset, const blw_skeleton* skeleton, const blw_timeline* timeline,
                        const blw_batch* batch) {
    blw_pose_clips* clips = NULL;
    blw_error error = {0};
    if (!passed(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), &error)) {
        return;
    }
    const size_t pose_size = blw_skeleton_pose_size(skeleton);
    void* poses = exact_block(batch->count, pose_size);
    CHECK(blw_pose_clips_sample(clips, batch, poses, 0, NULL) == BLW_OK);
    for (size_t i = 0; i < batch->count * pose_size / sizeof(float); i++) {
        CHECK(isfinite(((const float*)poses)[i]));
    }
    free(poses);
    blw_pose_clips_destroy(clips);
}

/* Clips that bind by name, to a skeleton that shares only some names. */
static void check_binding(const blw_asset* asset, const blw_timeline* timeline, const blw_batch* batch) {
    const char* names[] = {blw_asset_node_info(asset, 1).name, blw_asset_node_info(asset, 0).name, "other"};
    const blw_joint parents[] = {BLW_NONE, 0, 0};
    blw_skeleton* other = NULL;
    CHECK(blw_skeleton_create(NULL, &(blw_skeleton_desc){.joint_count = 3, .parents = parents, .names = names}, &other,
                              NULL) == BLW_OK);
    check_poses(asset, other, timeline, batch);
    blw_skeleton_destroy(other);
}

static void check_clips(blw_asset* asset, const blw_skeleton* skeleton) {
    blw_timeline* timeline = NULL;
    blw_error error = {0};
    if (!passed(blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error), &error)) {
        return;
    }
    blw_time elapsed[ENTITIES];
    blw_clip clips[ENTITIES];
    for (uint32_t i = 0; i < ENTITIES; i++) {
        clips[i] = i % (blw_timeline_clip_count(timeline) + 1);
        elapsed[i] = blw_timeline_clip_info(timeline, clips[i]).length / (ENTITIES - 2) * i;
    }
    const blw_batch batch = {.count = ENTITIES, .elapsed = elapsed, .clips = clips};
    check_sampling(timeline, timeline, &batch);
    if (skeleton != NULL) {
        check_poses(asset, skeleton, timeline, &batch);
    }
    check_binding(asset, timeline, &batch);
    blw_timeline_destroy(timeline);
}

static void check_primitive(const blw_asset* asset, uint32_t node, uint32_t index) {
    const blw_primitive primitive = blw_asset_primitive(asset, node, index);
    const size_t target_count = primitive.vertices.target_count;
    CHECK(target_count == 0 || target_count == blw_asset_node_info(asset, node).morph_weight_count);
    CHECK(primitive.image == BLW_NONE ||
          (primitive.image < blw_asset_image_count(asset) && primitive.texcoords != NULL));
    CHECK(primitive.mode != BLW_PRIMITIVE_TRIANGLES || primitive.index_count % 3 == 0);
    for (size_t i = 0; i < primitive.index_count; i++) {
        CHECK(primitive.indices[i] < primitive.vertices.vertex_count);
    }
    for (size_t i = 0; i < primitive.vertices.vertex_count * primitive.vertices.influence_count; i++) {
        CHECK(primitive.vertices.weights[i] >= 0 && primitive.vertices.weights[i] <= 1);
    }
    blw_mesh* mesh = NULL;
    CHECK(blw_mesh_create(NULL, &primitive.vertices, &mesh, NULL) == BLW_OK);
    blw_mesh_destroy(mesh);
    blw_cloth_shape* shape = NULL;
    blw_error error = {0};
    passed(blw_asset_create_cloth_shape(asset, node, index, NULL, &shape, &error), &error);
    blw_cloth_shape_destroy(shape);
}

/* Many nodes may share a mesh, so only the first few primitives are looked at. */
static void check_meshes(const blw_asset* asset) {
    uint32_t checked = 0;
    for (uint32_t node = 0; node < blw_asset_node_count(asset); node++) {
        for (uint32_t i = 0; i < blw_asset_node_info(asset, node).primitive_count && checked < PRIMITIVES;
             i++, checked++) {
            check_primitive(asset, node, i);
        }
    }
}

/* A baked character. What the importer has just written must load. */
static void check_baked(const void* bytes, size_t size, bool must_load) {
    blw_baked file;
    blw_skeleton* skeleton = NULL;
    blw_pose_clips* clips = NULL;
    blw_skin* skin = NULL;
    blw_error error = {0};
    const bool loads = passed(blw_baked_open(bytes, size, &file, &error), &error) &&
                       passed(blw_skeleton_load(NULL, &file, NULL, &skeleton, &error), &error) &&
                       passed(blw_pose_clips_load(NULL, &file, NULL, skeleton, &clips, &error), &error);
    CHECK(loads || !must_load);
    if (skeleton != NULL && passed(blw_skin_load(NULL, &file, NULL, skeleton, &skin, &error), &error)) {
        const blw_layer layer = {.clips = clips, .batch.started = &(blw_time){0}};
        const size_t scratch_size = blw_crowd_scratch_size(skeleton, 1);
        const blw_crowd crowd = {.skeleton = skeleton,
                                 .now = BLW_TICKS_PER_SECOND / 3,
                                 .count = 1,
                                 .layers = &layer,
                                 .layer_count = loads ? 1 : 0,
                                 .scratch = exact_block(scratch_size, 1),
                                 .scratch_size = scratch_size};
        const blw_matrix_output output = {.skin = skin,
                                          .data = exact_block(blw_skin_joint_count(skin), sizeof(float[12]))};
        passed(blw_crowd_animate(&crowd, &output, 1, &error), &error);
        free(output.data);
        free(crowd.scratch);
    }
    blw_skin_destroy(skin);
    blw_pose_clips_destroy(clips);
    blw_skeleton_destroy(skeleton);
}

static void check_baking(blw_asset* asset, float tolerance) {
    const void* bytes = NULL;
    size_t size = 0;
    blw_error error = {0};
    if (passed(blw_asset_bake(asset, &(blw_asset_bake_desc){.tolerance = tolerance}, &bytes, &size, &error), &error)) {
        check_baked(bytes, size, blw_asset_node_count(asset) > 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (blw_is_baked(data, size)) {
        unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
        seal_baked(sealed, size);
        check_baked(sealed, size, false);
        free(sealed);
        return 0;
    }
    blw_asset* asset = import_input(data, size);
    if (asset != NULL && blw_asset_get_kind(asset) == BLW_ASSET_GLTF) {
        /* The importer has checked the nodes and skins, so nothing later may refuse them. */
        blw_skeleton* skeleton = NULL;
        CHECK(blw_asset_node_count(asset) == 0 || blw_asset_create_skeleton(asset, &skeleton, NULL) == BLW_OK);
        for (uint32_t i = 0; i < blw_asset_skin_count(asset); i++) {
            blw_skin* skin = NULL;
            CHECK(blw_asset_create_skin(asset, i, skeleton, &skin, NULL) == BLW_OK);
            blw_skin_destroy(skin);
        }
        check_meshes(asset);
        check_clips(asset, skeleton);
        check_baking(asset, size % 2 == 0 ? 0 : 0.001F);
        blw_skeleton_destroy(skeleton);
    }
    blw_asset_destroy(asset);
    return 0;
}
