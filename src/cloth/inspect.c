/* Questions about one instance: picking, strain and debug geometry. */
#include "cloth/batch.h"
#include "core/debug.h"

typedef struct instance_view {
    const blwi_cloth_particle* particles;
    const blwi_cloth_instance* instance;
    const float* position;
    const float* previous;
} instance_view;

static instance_view view_of(const blw_cloth_batch* batch, size_t slot) {
    const blwi_cloth_block block = blwi_cloth_block_of(batch, slot);
    const size_t lane = blwi_cloth_lanes_of(batch, slot).lane;
    return (instance_view){batch->shape->particles, &batch->instances[slot], block.position + lane,
                           block.previous + lane};
}

static blw_vec3 offset_of(const instance_view* cloth, size_t particle) {
    return point_load(cloth->position + cloth->particles[particle].address);
}

static blw_vec3 world_position(const instance_view* cloth, size_t particle) {
    return blwi_vec3_add(blwi_vec3_scale(offset_of(cloth, particle), cloth->instance->now.scale),
                         cloth->instance->now.position);
}

static blw_vec3 relative_velocity(const instance_view* cloth, size_t particle) {
    const float substep = cloth->instance->pace.substep;
    const float rate = substep > 0 ? cloth->instance->now.scale / substep : 0.0f;
    return blwi_vec3_scale(
        blwi_vec3_sub(offset_of(cloth, particle), point_load(cloth->previous + cloth->particles[particle].address)),
        rate);
}

uint32_t blw_cloth_pick(const blw_cloth_batch* batch, size_t slot, blw_vec3 point, float radius) {
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_EMPTY) {
        return BLW_NONE;
    }
    const instance_view cloth = view_of(batch, slot);
    const blw_vec3 offset = blwi_vec3_sub(point, cloth.instance->now.position);
    uint32_t nearest = BLW_NONE;
    for (size_t p = batch->shape->info.particle_count; p-- > 0;) {
        const float distance =
            blwi_vec3_distance(blwi_vec3_scale(offset_of(&cloth, p), cloth.instance->now.scale), offset);
        if (distance <= radius && cloth.particles[p].pin == BLW_NONE) {
            nearest = cloth.particles[p].vertex;
            radius = distance;
        }
    }
    return nearest;
}

blw_cloth_measures blw_cloth_measure(const blw_cloth_batch* batch, size_t slot) {
    blw_cloth_measures measures = {0, 0, 0};
    if (blw_cloth_get_status(batch, slot) == BLW_CLOTH_EMPTY) {
        return measures;
    }
    const blw_cloth_shape* shape = batch->shape;
    const instance_view cloth = view_of(batch, slot);
    double total = 0;
    for (size_t i = 0; i < shape->info.stretch_count; i++) {
        const blwi_cloth_edge edge = shape->stretch_edges[i];
        const float strain =
            blwi_vec3_distance(offset_of(&cloth, edge.a), offset_of(&cloth, edge.b)) / edge.rest - 1.0f;
        total += strain > 0 ? strain : 0;
        measures.peak_strain = strain > measures.peak_strain ? strain : measures.peak_strain;
    }
    measures.mean_strain = total > 0 ? (float)(total / (double)shape->info.stretch_count) : 0.0f;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        const float speed = blwi_vec3_length(relative_velocity(&cloth, p));
        measures.peak_speed = speed > measures.peak_speed ? speed : measures.peak_speed;
    }
    return measures;
}

blw_result blw_cloth_debug(const blw_cloth_batch* batch, size_t slot, const blw_debug_desc* desc, size_t* count,
                           blw_error* error) {
    blwi_debug debug;
    BLWI_TRY(blwi_cloth_check_instance(batch, slot, error));
    BLWI_TRY(blwi_debug_begin(&debug, desc, count, error));
    const blw_cloth_shape* shape = batch->shape;
    const instance_view cloth = view_of(batch, slot);
    for (size_t i = 0; i < shape->info.stretch_count; i++) {
        const blwi_cloth_edge edge = shape->stretch_edges[i];
        blwi_debug_link(&debug, world_position(&cloth, edge.a), world_position(&cloth, edge.b),
                        edge.rest * cloth.instance->now.scale);
    }
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        if (cloth.particles[p].pin == BLW_NONE) {
            blwi_debug_whisker(&debug, world_position(&cloth, p),
                               blwi_vec3_add(relative_velocity(&cloth, p), cloth.instance->velocity));
        }
    }
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        blwi_debug_particle(&debug, world_position(&cloth, p), cloth.particles[p].pin != BLW_NONE);
    }
    *count = debug.count;
    return BLW_OK;
}
