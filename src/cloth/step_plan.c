/* Checks a step's desc and settings, and puts them in the kernels' units. */
#include "cloth/step.h"

blw_cloth_settings blw_cloth_settings_defaults(void) {
    return (blw_cloth_settings){.substeps = 4,
                                .gravity = {0, -9.81f, 0},
                                .damping = 0.5f,
                                .shear_compliance = 0.02f,
                                .bend_compliance = 0.5f,
                                .air_density = 1.2f,
                                .drag = 1,
                                .lift = 1,
                                .skin_drag = 0.03f,
                                .thickness = 0.005f,
                                .linear_inertia = 1,
                                .angular_inertia = 1};
}

static blw_result check_settings(const blw_cloth_settings* settings, blw_error* error) {
    const float most = BLWI_CLOTH_MAX_INPUT;
    const struct {
        const char* name;
        float value, high;
    } fields[] = {{"damping", settings->damping, most},
                  {"stretch_compliance", settings->stretch_compliance, most},
                  {"shear_compliance", settings->shear_compliance, most},
                  {"bend_compliance", settings->bend_compliance, most},
                  {"tether_slack", settings->tether_slack, most},
                  {"air_density", settings->air_density, most},
                  {"drag", settings->drag, most},
                  {"lift", settings->lift, most},
                  {"skin_drag", settings->skin_drag, most},
                  {"thickness", settings->thickness, most},
                  {"linear_inertia", settings->linear_inertia, 1},
                  {"angular_inertia", settings->angular_inertia, 1},
                  {"teleport_distance", settings->teleport_distance, most},
                  {"self_distance", settings->self_distance, most}};
    BLWI_REQUIRE(settings->substeps >= 1 && settings->substeps <= BLW_CLOTH_MAX_SUBSTEPS, error,
                 "settings.substeps is %lu, and must be from 1 to %d", (unsigned long)settings->substeps,
                 BLW_CLOTH_MAX_SUBSTEPS);
    BLWI_REQUIRE(blwi_vec3_is_within(settings->gravity, most), error,
                 "settings.gravity must be finite and within +-1e9");
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        BLWI_REQUIRE(fields[i].value >= 0 && fields[i].value <= fields[i].high, error,
                     "settings.%s is %g, and must be from 0 to %g", fields[i].name, (double)fields[i].value,
                     (double)fields[i].high);
    }
    return BLW_OK;
}

typedef struct input_array {
    const char* name;
    const void* data;
    size_t* stride; /* From slot to slot. It is rewritten in plain bytes. */
    size_t element_size;
    size_t count; /* Elements for each slot. */
    size_t element_stride;
} input_array;

static blw_result resolve_array(input_array array, blwi_cloth_span range, blw_error* error) {
    if (array.data == NULL || array.count == 0) {
        return BLW_OK;
    }
    blwi_strided check = {array.name, array.data, array.element_stride, array.element_size, _Alignof(float), false};
    BLWI_TRY(blwi_strided_check(check, 0, array.count, error));
    const size_t step = blwi_stride_bytes(array.element_stride, array.element_size);
    *array.stride = blwi_stride_bytes(*array.stride, step > 0 ? array.count * step : array.element_size);
    check.stride = *array.stride > 0 ? *array.stride : BLW_SAME;
    check.size += (array.count - 1) * step;
    return blwi_strided_check(check, range.first, range.end - range.first, error);
}

static blw_result resolve_arrays(blw_cloth_step_desc* desc, const blw_cloth_shape_info* shape, blwi_cloth_span range,
                                 blw_error* error) {
    const size_t point = sizeof(blw_vec3);
    const size_t matrix = blwi_matrix_bytes(desc->bone_layout);
    size_t normals_stride = desc->animated_stride;
    const input_array arrays[] = {
        {"positions", desc->positions, &desc->positions_stride, point, 1, 0},
        {"rotations", desc->rotations, &desc->rotations_stride, sizeof(blw_quat), 1, 0},
        {"scales", desc->scales, &desc->scales_stride, sizeof(float), 1, 0},
        {"weights", desc->weights, &desc->weights_stride, sizeof(float), 1, 0},
        {"winds", desc->winds, &desc->winds_stride, point, 1, 0},
        {"bones", desc->bones, &desc->bones_stride, matrix, desc->bone_count, desc->bone_matrix_stride},
        {"pin_targets", desc->pin_targets, &desc->pin_targets_stride, point, shape->pin_count, 0},
        {"animated_positions", desc->animated_positions, &desc->animated_stride, point, shape->vertex_count,
         desc->animated_vertex_stride},
        {"animated_normals", desc->animated_normals, &normals_stride, point, shape->vertex_count,
         desc->animated_vertex_stride},
        {"colliders", desc->colliders, &desc->colliders_stride, sizeof(blw_cloth_collider), desc->collider_count, 0}};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        BLWI_TRY(resolve_array(arrays[i], range, error));
    }
    desc->bone_matrix_stride = blwi_stride_bytes(desc->bone_matrix_stride, matrix);
    desc->animated_vertex_stride = blwi_stride_bytes(desc->animated_vertex_stride, point);
    return BLW_OK;
}

static blw_result check_desc(const blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_TRY(blwi_cloth_check_range(batch, desc->first, desc->count, error));
    const blw_cloth_shape* shape = batch->shape;
    BLWI_REQUIRE(desc->step > 0, error, "step is %lld ticks, and must be positive", (long long)desc->step);
    BLWI_REQUIRE((unsigned)desc->space <= BLW_CLOTH_WORLD_SPACE, error, "space is no blw_cloth_space");
    BLWI_REQUIRE((unsigned)desc->bone_layout <= BLW_MATRIX_4X4, error, "bone_layout is no blw_matrix_layout");
    BLWI_REQUIRE((desc->bones != NULL) == (desc->bone_count > 0), error, "give both bones and bone_count, or neither");
    BLWI_REQUIRE(desc->bones == NULL || desc->bone_count >= shape->info.bone_count, error,
                 "bone_count is %zu, and the shape follows %zu bones", desc->bone_count, shape->info.bone_count);
    BLWI_REQUIRE(desc->colliders != NULL || desc->collider_count == 0, error, "colliders is NULL");
    BLWI_REQUIRE(desc->collider_count <= batch->max_colliders, error,
                 "collider_count is %zu, and the batch's max_colliders is %zu", desc->collider_count,
                 batch->max_colliders);
    BLWI_REQUIRE(desc->animated_positions != NULL || desc->animated_normals == NULL, error,
                 "animated_normals needs animated_positions");
    BLWI_REQUIRE(!shape->has_backstops || desc->animated_positions == NULL || desc->animated_normals != NULL, error,
                 "the shape has backstops, so animated_positions needs animated_normals");
    BLWI_REQUIRE(desc->weights == NULL || batch->is_fading, error, "weights need a batch that was created with fading");
    return BLW_OK;
}

static blwi_cloth_forces forces_for(const blwi_cloth_step* step) {
    const blw_cloth_settings* settings = &step->settings;
    const float strongest = (settings->drag > settings->lift ? settings->drag : settings->lift) + settings->skin_drag;
    return (blwi_cloth_forces){.tether_scale = 1.0f + settings->tether_slack,
                               .has_air = step->desc.winds != NULL,
                               .drag = settings->drag,
                               .lift = settings->lift,
                               .skin_drag = settings->skin_drag,
                               .max_air_share = blwi_snap(strongest) > 0 ? 1.0f / strongest : 0.0f,
                               .collider_count = step->desc.collider_count,
                               .collides_edges = settings->collide_edges,
                               .self_distance = blwi_snap(settings->self_distance),
                               .self_model = &step->batch->self_model};
}

blw_result blwi_cloth_plan_step(blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blwi_cloth_step* step,
                                blw_error* error) {
    BLWI_TRY(check_desc(batch, desc, error));
    *step = (blwi_cloth_step){.batch = batch,
                              .desc = *desc,
                              .settings = desc->settings != NULL ? *desc->settings : blw_cloth_settings_defaults(),
                              .seconds = (float)blw_to_seconds(desc->step)};
    BLWI_TRY(check_settings(&step->settings, error));
    BLWI_REQUIRE(step->settings.self_distance == 0 || batch->self_model.particle_count > 0, error,
                 "settings.self_distance needs a batch that was created with self_collision");
    blwi_cloth_span elements = {desc->first, desc->first + desc->count};
    BLWI_TRY(blwi_cloth_check_indices(batch, "", desc->indices, desc->entity_count, &elements, error));
    BLWI_TRY(resolve_arrays(&step->desc, &batch->shape->info, elements, error));
    if (desc->output != NULL) {
        step->output = *desc->output;
        if (step->output.indices == NULL) {
            step->output.indices = desc->indices;
            step->output.entity_count = desc->entity_count;
        }
        BLWI_TRY(blwi_cloth_check_output(batch, &step->output, desc->first, desc->count, error));
    }
    step->forces = forces_for(step);
    return BLW_OK;
}
