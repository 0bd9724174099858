/* The stages that a shape goes through whether it comes from a desc or from a file. */
#include "cloth/bake/bake.h"

#include <string.h>

blw_result blwi_cloth_bake_begin(blwi_cloth_bake* bake, const blw_context* context) {
    bake->shape = blwi_allocate(context, 1, sizeof *bake->shape);
    BLWI_CLOTH_NEED(bake, bake->shape != NULL);
    bake->shape->context = *context;
    return BLW_OK;
}

void blwi_cloth_find_rest_normals(const blwi_cloth_bake* bake) {
    blwi_cloth_particle* particles = bake->shape->particles;
    for (size_t p = 0; p < bake->shape->info.particle_count; p++) {
        blw_vec3 sum = {0, 0, 0};
        for (size_t q = 0; q < bake->surfaces[p].quad_count; q++) {
            const uint32_t* corners = bake->quads[bake->surfaces[p].first_quad + q].corners;
            const blw_vec3 first = blwi_vec3_sub(particles[corners[0]].rest, particles[corners[1]].rest);
            const blw_vec3 second = blwi_vec3_sub(particles[corners[2]].rest, particles[corners[3]].rest);
            sum = blwi_vec3_add(sum, bake->shape->model.is_rope ? first : blwi_vec3_cross(first, second));
        }
        particles[p].normal = blwi_vec3_snap(blwi_vec3_unit(sum));
    }
}

static blw_result keep_links(blwi_cloth_bake* bake) {
    static const uint32_t flags[BLWI_CLOTH_LINK_KINDS] = {BLW_CLOTH_BEND, BLW_CLOTH_SHEAR, BLW_CLOTH_STRETCH};
    blw_cloth_shape* shape = bake->shape;
    size_t* const counts[BLWI_CLOTH_LINK_KINDS] = {&shape->info.bend_count, &shape->info.shear_count,
                                                   &shape->info.stretch_count};
    for (int kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        if ((bake->desc->without & flags[kind]) == 0 && bake->edges[kind].count > 0) {
            *counts[kind] = bake->edges[kind].count;
            BLWI_TRY(blwi_cloth_pack_links(bake, (blwi_cloth_link_kind)kind));
        }
    }
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, shape->stretch_edges, shape->info.stretch_count));
    memcpy(shape->stretch_edges, bake->edges[BLWI_CLOTH_STRETCH_LINKS].items,
           shape->info.stretch_count * sizeof *shape->stretch_edges);
    return BLW_OK;
}

blw_result blwi_cloth_pack(blwi_cloth_bake* bake) {
    BLWI_TRY(blwi_cloth_pack_cells(bake));
    BLWI_TRY(keep_links(bake));
    return blwi_cloth_keep_section(bake);
}

blw_result blwi_cloth_bake_end(blwi_cloth_bake* bake, blw_result result, blw_cloth_shape** shape) {
    blwi_blocks_free(&bake->shape->context, &bake->scratch);
    if (result == BLW_OK) {
        *shape = bake->shape;
    } else {
        blw_cloth_shape_destroy(bake->shape);
    }
    return result;
}
