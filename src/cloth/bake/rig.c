/* A shape's pins, masses and bones. */
#include "cloth/bake/bake.h"

#define DEFAULT_DENSITY 0.2f
#define MIN_MASS 1e-9f
#define MAX_MASS 1e9f
#define MIN_DETERMINANT 1e-18f

enum {
    SKIN_JOINTS = 4,
    MAX_JOINT = UINT16_MAX
};

static bool is_on_pinned_edge(const blw_cloth_grid* grid, uint32_t vertex) {
    const uint32_t row = vertex / grid->columns;
    const uint32_t column = vertex % grid->columns;
    const int edges = (row == 0 ? BLW_CLOTH_FIRST_ROW : 0) | (row == grid->rows - 1 ? BLW_CLOTH_LAST_ROW : 0) |
                      (column == 0 ? BLW_CLOTH_FIRST_COLUMN : 0) |
                      (column == grid->columns - 1 ? BLW_CLOTH_LAST_COLUMN : 0);
    return (grid->pinned_edges & (uint32_t)edges) != 0;
}

blw_result blwi_cloth_read_pins(blwi_cloth_bake* bake) {
    const blw_cloth_shape_desc* desc = bake->desc;
    blw_cloth_shape* shape = bake->shape;
    blw_cloth_shape_info* info = &shape->info;
    BLWI_REQUIRE(desc->pins != NULL || desc->pin_count == 0, bake->error, "pins is NULL");
    BLWI_REQUIRE(desc->pin_count <= BLW_CLOTH_MAX_VERTICES, bake->error, "pin_count must be at most %d",
                 BLW_CLOTH_MAX_VERTICES);
    const size_t border = desc->grid != NULL ? 2 * ((size_t)desc->grid->columns + desc->grid->rows) : 0;
    uint32_t* pins = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, pins, desc->pin_count + border));
    info->pins = pins;
    for (size_t i = 0; i < desc->pin_count; i++) {
        BLWI_REQUIRE(desc->pins[i] < info->vertex_count, bake->error,
                     "pins[%zu] is %lu, and there are only %zu vertices", i, (unsigned long)desc->pins[i],
                     info->vertex_count);
        pins[info->pin_count++] = desc->pins[i];
    }
    for (uint32_t vertex = 0; desc->grid != NULL && vertex < info->vertex_count; vertex++) {
        if (is_on_pinned_edge(desc->grid, vertex)) {
            pins[info->pin_count++] = vertex;
        }
    }
    for (size_t i = info->pin_count; i-- > 0;) {
        shape->particles[shape->particle_of[pins[i]]].pin = (uint32_t)i;
    }
    return BLW_OK;
}

static blw_result sum_masses(blwi_cloth_bake* bake, float* masses) {
    const blw_cloth_shape_desc* desc = bake->desc;
    const blw_cloth_shape* shape = bake->shape;
    const blwi_strided given = {"masses", desc->masses, desc->masses_stride, sizeof(float), _Alignof(float), false};
    BLWI_TRY(blwi_strided_check(given, 0, shape->info.vertex_count, bake->error));
    for (size_t vertex = 0; vertex < shape->info.vertex_count; vertex++) {
        const float* mass = blwi_strided_at(desc->masses, desc->masses_stride, sizeof *mass, vertex);
        BLWI_REQUIRE(*mass >= MIN_MASS && *mass <= MAX_MASS, bake->error,
                     "masses[%zu] is %g, and must be from 1e-9 to 1e9", vertex, (double)*mass);
        masses[shape->particle_of[vertex]] += *mass;
    }
    return BLW_OK;
}

blw_result blwi_cloth_read_masses(blwi_cloth_bake* bake) {
    const blw_cloth_shape_desc* desc = bake->desc;
    const blw_cloth_shape* shape = bake->shape;
    BLWI_REQUIRE(desc->density >= 0 && desc->density <= MAX_MASS, bake->error, "density must be from 0 to 1e9");
    const float density = desc->density > 0 ? desc->density : DEFAULT_DENSITY;
    float* masses = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, masses, shape->info.particle_count));
    if (desc->masses != NULL) {
        BLWI_TRY(sum_masses(bake, masses));
    }
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        blwi_cloth_surface* surface = &bake->surfaces[p];
        const float found = desc->masses != NULL ? masses[p] : surface->area * density;
        const float mass = fminf(fmaxf(found, MIN_MASS), MAX_MASS);
        surface->inverse_mass = shape->particles[p].pin == BLW_NONE ? 1.0f / mass : 0.0f;
        surface->exposure =
            (shape->model.is_rope ? surface->area * bake->width : surface->area) * surface->inverse_mass;
    }
    return BLW_OK;
}

/* Takes an influence from the shape's space into its joint's. */
static blw_result unbind(const blwi_cloth_bake* bake, blwi_cloth_influence* influence) {
    const blw_cloth_shape_desc* desc = bake->desc;
    const unsigned long joint = influence->joint;
    BLWI_REQUIRE(joint < desc->bind_pose_count, bake->error, "joint %lu is past bind_pose_count", joint);
    const blwi_affine bind = blwi_affine_read(
        blwi_strided_at(desc->bind_pose, desc->bind_pose_stride, blwi_matrix_bytes(desc->bind_pose_layout), joint),
        desc->bind_pose_layout);
    const blwi_mat3 rows = bind.linear;
    const blw_vec3 columns[3] = {blwi_vec3_cross(rows.y, rows.z), blwi_vec3_cross(rows.z, rows.x),
                                 blwi_vec3_cross(rows.x, rows.y)};
    const float determinant = blwi_vec3_dot(rows.x, columns[0]);
    BLWI_REQUIRE(blwi_affine_is_within(&bind, BLWI_CLOTH_MAX_EXTENT) && fabsf(determinant) > MIN_DETERMINANT,
                 bake->error, "bind_pose[%lu] must be finite, within +-1e6 and invertible", joint);
    const float scale = 1.0f / determinant;
    const blwi_mat3 inverse = {blwi_vec3_scale((blw_vec3){columns[0].x, columns[1].x, columns[2].x}, scale),
                               blwi_vec3_scale((blw_vec3){columns[0].y, columns[1].y, columns[2].y}, scale),
                               blwi_vec3_scale((blw_vec3){columns[0].z, columns[1].z, columns[2].z}, scale)};
    influence->point = blwi_vec3_snap(blwi_mat3_apply(&inverse, blwi_vec3_sub(influence->point, bind.translation)));
    influence->normal = blwi_vec3_snap(blwi_mat3_apply(&inverse, influence->normal));
    return BLW_OK;
}

static blw_result read_skin(const blwi_cloth_bake* bake, size_t vertex, blwi_cloth_influence* influences) {
    const blw_cloth_skin* skin = blwi_strided_at(bake->desc->skins, bake->desc->skins_stride, sizeof *skin, vertex);
    float sum = 0;
    for (size_t i = 0; i < SKIN_JOINTS; i++) {
        BLWI_REQUIRE(skin->weights[i] >= 0 && skin->weights[i] <= MAX_MASS, bake->error,
                     "skins[%zu] has a weight that is not from 0 to 1e9", vertex);
        sum += blwi_snap(skin->weights[i]);
    }
    BLWI_REQUIRE(sum > 0, bake->error, "skins[%zu] has no weight", vertex);
    for (size_t i = 0; i < SKIN_JOINTS; i++) {
        influences[i].joint = skin->joints[i];
        influences[i].weight = blwi_snap(skin->weights[i]) / sum;
    }
    return BLW_OK;
}

static blw_result read_pin_joint(const blwi_cloth_bake* bake, uint32_t anchor, blwi_cloth_influence* influence) {
    const size_t pin = anchor != BLW_NONE ? bake->shape->particles[anchor].pin : 0;
    const uint32_t* joint = blwi_strided_at(bake->desc->pin_joints, bake->desc->pin_joints_stride, sizeof *joint, pin);
    BLWI_REQUIRE(*joint <= MAX_JOINT, bake->error, "pin_joints[%zu] must be at most %d", pin, MAX_JOINT);
    influence->joint = *joint;
    influence->weight = 1;
    return BLW_OK;
}

static blw_result read_influences(const blwi_cloth_bake* bake, size_t index) {
    blw_cloth_shape* shape = bake->shape;
    const blwi_cloth_particle* particle = &shape->particles[index];
    blwi_cloth_influence* influences = shape->influences + index * shape->influence_count;
    BLWI_TRY(bake->desc->skins != NULL ? read_skin(bake, particle->vertex, influences)
                                       : read_pin_joint(bake, particle->anchor, influences));
    for (blwi_cloth_influence* influence = influences; influence < influences + shape->influence_count; influence++) {
        if (influence->weight == 0) {
            continue;
        }
        influence->point = particle->rest;
        influence->normal = particle->normal;
        if (bake->desc->bind_pose != NULL) {
            BLWI_TRY(unbind(bake, influence));
        }
        if (influence->joint >= shape->info.bone_count) {
            shape->info.bone_count = influence->joint + 1;
        }
    }
    return BLW_OK;
}

static blw_result check_bones(const blw_cloth_shape_desc* desc, const blw_cloth_shape_info* info, blw_error* error) {
    BLWI_REQUIRE(desc->pin_joints == NULL || desc->skins == NULL, error, "give pin_joints or skins, not both");
    BLWI_REQUIRE(desc->pin_joints == NULL || info->pin_count > 0, error, "pin_joints is given, and there are no pins");
    BLWI_REQUIRE((unsigned)desc->bind_pose_layout <= BLW_MATRIX_4X4, error, "bind_pose_layout is no blw_matrix_layout");
    const blwi_strided joints = {"pin_joints",     desc->pin_joints,   desc->pin_joints_stride,
                                 sizeof(uint32_t), _Alignof(uint32_t), false};
    const blwi_strided skins = {"skins",         desc->skins, desc->skins_stride, sizeof(blw_cloth_skin),
                                _Alignof(float), false};
    const blwi_strided bind = {"bind_pose",
                               desc->bind_pose,
                               desc->bind_pose_stride,
                               blwi_matrix_bytes(desc->bind_pose_layout),
                               _Alignof(float),
                               false};
    BLWI_TRY(blwi_strided_check(joints, 0, desc->pin_joints != NULL ? info->pin_count : 0, error));
    BLWI_TRY(blwi_strided_check(skins, 0, desc->skins != NULL ? info->vertex_count : 0, error));
    return blwi_strided_check(bind, 0, desc->bind_pose_count, error);
}

blw_result blwi_cloth_read_bones(blwi_cloth_bake* bake) {
    blw_cloth_shape* shape = bake->shape;
    BLWI_TRY(check_bones(bake->desc, &shape->info, bake->error));
    if (bake->desc->pin_joints == NULL && bake->desc->skins == NULL) {
        return BLW_OK;
    }
    shape->influence_count = bake->desc->skins != NULL ? SKIN_JOINTS : 1;
    BLWI_CLOTH_NEED(bake,
                    BLWI_CLOTH_KEEP(bake, shape->influences, shape->info.particle_count * shape->influence_count));
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        BLWI_TRY(read_influences(bake, p));
    }
    return BLW_OK;
}
