/* The vertices and particles that every source of a shape begins with. */
#include "cloth/bake/bake.h"

blw_result blwi_cloth_reserve_vertices(blwi_cloth_bake* bake, size_t vertex_count) {
    blw_cloth_shape* shape = bake->shape;
    if (vertex_count > BLW_CLOTH_MAX_VERTICES) {
        return BLWI_FAIL(bake->error, BLW_ERROR_LIMIT, "a cloth shape has at most %d vertices", BLW_CLOTH_MAX_VERTICES);
    }
    shape->info.vertex_count = vertex_count;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, shape->particles, vertex_count) &&
                              BLWI_CLOTH_KEEP(bake, shape->particle_of, vertex_count) &&
                              BLWI_CLOTH_SCRATCH(bake, bake->surfaces, vertex_count));
    return BLW_OK;
}

void blwi_cloth_add_particle(blwi_cloth_bake* bake, size_t vertex, blw_vec3 position) {
    blw_cloth_shape* shape = bake->shape;
    BLWI_ASSERT(shape->info.particle_count <= vertex && vertex < shape->info.vertex_count);
    shape->particle_of[vertex] = (uint32_t)shape->info.particle_count;
    shape->particles[shape->info.particle_count++] = (blwi_cloth_particle){
        .rest = blwi_vec3_snap(position), .vertex = (uint32_t)vertex, .pin = BLW_NONE, .anchor = BLW_NONE};
}
