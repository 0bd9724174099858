/* From a primitive to a cloth shape.
 *
 * A file's vertices may be in any units, since quantising moves their scale into the node or the inverse binds, but
 * cloth needs true lengths. So the shape is made where the rest pose puts it. That one matrix is then every bone's bind
 * pose, which undoes it, and the bones are the matrices that would move the vertices as the file has them. */
#include "core/error.h"
#include "core/vector.h"
#include "import/asset.h"

#include <inttypes.h>

enum {
    CLOTH_JOINTS = 4
};

/* Applies `b`, then `a`. */
static blwi_affine compose(const blwi_affine* a, const blwi_affine* b) {
    const blwi_mat3 m = b->linear;
    const blwi_mat3 columns = {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
    const blwi_mat3 linear = {blwi_mat3_apply(&columns, a->linear.x), blwi_mat3_apply(&columns, a->linear.y),
                              blwi_mat3_apply(&columns, a->linear.z)};
    return (blwi_affine){linear, blwi_affine_apply(a, b->translation)};
}

/* A matrix in a node's own space, taken into model space by the rest pose. */
static blwi_affine in_model_space(const blw_asset* asset, uint32_t node, blwi_affine matrix) {
    for (; node != BLW_NONE; node = asset->nodes.items[node].parent) {
        const blw_transform rest = asset->nodes.items[node].rest;
        const blwi_affine scaling = {.linear = {{rest.scale.x, 0, 0}, {0, rest.scale.y, 0}, {0, 0, rest.scale.z}}};
        const blwi_affine motion = {blwi_quat_matrix(blwi_quat_unit(rest.rotation)), rest.translation};
        matrix = compose(&scaling, &matrix);
        matrix = compose(&motion, &matrix);
    }
    return matrix;
}

/* The matrix that the rest pose gives a bone of the primitive. */
static blwi_affine rest_matrix(const blw_asset* asset, uint32_t node, const blw_primitive* primitive, size_t bone) {
    const blwi_affine identity = {.linear = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (primitive->skin == BLW_NONE) {
        return in_model_space(asset, node, identity);
    }
    const blwi_asset_skin* skin = &asset->skins.items[primitive->skin];
    const float* inverse_bind = skin->inverse_binds != NULL ? skin->inverse_binds + bone * BLWI_MAT4_FLOATS : NULL;
    return in_model_space(asset, skin->joints[bone],
                          inverse_bind != NULL ? blwi_affine_read(inverse_bind, BLW_MATRIX_4X4) : identity);
}

/* The heaviest first. */
static blw_cloth_skin heaviest_joints(const blw_mesh_desc* vertices, size_t vertex) {
    blw_cloth_skin skin = {.weights = {vertices->influence_count == 0 ? 1.0F : 0.0F}};
    for (size_t i = vertex * vertices->influence_count; i < (vertex + 1) * vertices->influence_count; i++) {
        size_t place = CLOTH_JOINTS;
        for (; place > 0 && vertices->weights[i] > skin.weights[place - 1]; place--) {
            if (place < CLOTH_JOINTS) {
                skin.joints[place] = skin.joints[place - 1];
                skin.weights[place] = skin.weights[place - 1];
            }
        }
        if (place < CLOTH_JOINTS) {
            skin.joints[place] = vertices->joints[i];
            skin.weights[place] = vertices->weights[i];
        }
    }
    return skin;
}

static blw_result create_shape(const blw_asset* asset, uint32_t node, const blw_primitive* primitive,
                               blw_cloth_shape_desc desc, blw_cloth_shape** shape, blw_error* error) {
    const size_t count = primitive->vertices.vertex_count;
    blw_vec3* positions = blwi_allocate(&asset->context, count, sizeof *positions);
    blw_cloth_skin* skins = blwi_allocate(&asset->context, count, sizeof *skins);
    blw_result result = positions != NULL && skins != NULL ? BLW_OK : BLWI_FAIL_MEMORY(error, "the cloth's vertices");
    if (result == BLW_OK) {
        const blwi_affine rest =
            rest_matrix(asset, node, primitive, heaviest_joints(&primitive->vertices, 0).joints[0]);
        for (size_t i = 0; i < count; i++) {
            positions[i] = blwi_affine_apply(&rest, primitive->vertices.positions[i]);
            skins[i] = heaviest_joints(&primitive->vertices, i);
        }
        const blwi_mat3 m = rest.linear;
        const blw_vec3 t = rest.translation;
        const float bind_pose[] = {m.x.x, m.x.y, m.x.z, t.x, m.y.x, m.y.y, m.y.z, t.y, m.z.x, m.z.y, m.z.z, t.z};
        const blw_cloth_mesh mesh = {.positions = positions,
                                     .vertex_count = count,
                                     .indices = primitive->indices,
                                     .triangle_count = primitive->index_count / 3,
                                     .weld_distance = desc.mesh != NULL ? desc.mesh->weld_distance : 0};
        desc.mesh = &mesh;
        desc.skins = skins;
        desc.skins_stride = 0;
        desc.bind_pose = bind_pose;
        desc.bind_pose_stride = BLW_SAME;
        desc.bind_pose_count = primitive->skin != BLW_NONE ? asset->skins.items[primitive->skin].joint_count : 1;
        desc.bind_pose_layout = BLW_MATRIX_3X4;
        result = blw_cloth_shape_create(&asset->context, &desc, shape, error);
    }
    blwi_release(&asset->context, positions);
    blwi_release(&asset->context, skins);
    return result;
}

blw_result blw_asset_create_cloth_shape(const blw_asset* asset, uint32_t node, uint32_t primitive,
                                        const blw_cloth_shape_desc* desc, blw_cloth_shape** shape, blw_error* error) {
    BLWI_REQUIRE(shape != NULL, error, "shape is NULL");
    *shape = NULL;
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    BLWI_REQUIRE(asset->meshes != NULL, error, "the asset has no meshes: import a glTF with desc.meshes");
    const blw_cloth_shape_desc options = desc != NULL ? *desc : (blw_cloth_shape_desc){0};
    BLWI_REQUIRE(options.grid == NULL && options.rope == NULL && options.pin_joints == NULL && options.skins == NULL &&
                     options.bind_pose == NULL && (options.mesh == NULL || options.mesh->positions == NULL),
                 error, "desc gives geometry or bones, which come from the primitive");
    const blw_primitive found = blw_asset_primitive(asset, node, primitive);
    if (found.vertices.vertex_count == 0) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "node %" PRIu32 " has no primitive %" PRIu32, node, primitive);
    }
    BLWI_REQUIRE(found.mode == BLW_PRIMITIVE_TRIANGLES, error, "the primitive has lines or points, not triangles");
    return create_shape(asset, node, &found, options, shape, error);
}
