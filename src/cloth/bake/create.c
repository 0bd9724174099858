/* Runs the stages of baking in order. */
#include "cloth/bake/bake.h"

#include <string.h>

static blw_result check_desc(const blw_cloth_shape_desc* desc, blw_error* error) {
    const uint32_t all_kinds = BLW_CLOTH_STRETCH | BLW_CLOTH_SHEAR | BLW_CLOTH_BEND | BLW_CLOTH_TETHERS;
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE((desc->grid != NULL) + (desc->rope != NULL) + (desc->mesh != NULL) == 1, error,
                 "desc needs exactly one of grid, rope and mesh");
    BLWI_REQUIRE((desc->without & ~all_kinds) == 0, error, "without has a flag that is no blw_cloth_constraint");
    BLWI_REQUIRE((unsigned)desc->layout <= BLW_CLOTH_LAYOUT_LARGE, error, "layout is %d, which is no blw_cloth_layout",
                 (int)desc->layout);
    return BLW_OK;
}

static blw_result read_source(blwi_cloth_bake* bake) {
    if (bake->desc->grid != NULL) {
        return blwi_cloth_read_grid(bake);
    }
    return bake->desc->rope != NULL ? blwi_cloth_read_rope(bake) : blwi_cloth_read_mesh(bake);
}

static void find_rest_normals(const blwi_cloth_bake* bake) {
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

static blw_result run_stages(blwi_cloth_bake* bake) {
    BLWI_TRY(read_source(bake));
    find_rest_normals(bake);
    BLWI_TRY(blwi_cloth_read_pins(bake));
    BLWI_TRY(blwi_cloth_read_masses(bake));
    BLWI_TRY(blwi_cloth_find_anchors(bake));
    BLWI_TRY(blwi_cloth_read_bones(bake));
    BLWI_TRY(blwi_cloth_pack_cells(bake));
    return keep_links(bake);
}

blw_result blw_cloth_shape_create(const blw_context* context, const blw_cloth_shape_desc* desc, blw_cloth_shape** shape,
                                  blw_error* error) {
    BLWI_REQUIRE(shape != NULL, error, "shape is NULL");
    *shape = NULL;
    blwi_cloth_bake bake = {.desc = desc, .error = error};
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));
    bake.shape = blwi_allocate(&resolved, 1, sizeof *bake.shape);
    BLWI_CLOTH_NEED(&bake, bake.shape != NULL);
    bake.shape->context = resolved;
    const blw_result result = run_stages(&bake);
    blwi_blocks_free(&resolved, &bake.scratch);
    if (result != BLW_OK) {
        blw_cloth_shape_destroy(bake.shape);
        return result;
    }
    *shape = bake.shape;
    return BLW_OK;
}
