/* Runs the stages of baking in order. */
#include "cloth/bake/bake.h"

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

static blw_result run_stages(blwi_cloth_bake* bake) {
    BLWI_TRY(read_source(bake));
    blwi_cloth_find_rest_normals(bake);
    BLWI_TRY(blwi_cloth_read_pins(bake));
    BLWI_TRY(blwi_cloth_read_masses(bake));
    BLWI_TRY(blwi_cloth_find_anchors(bake));
    BLWI_TRY(blwi_cloth_read_bones(bake));
    return blwi_cloth_pack(bake);
}

blw_result blw_cloth_shape_create(const blw_context* context, const blw_cloth_shape_desc* desc, blw_cloth_shape** shape,
                                  blw_error* error) {
    BLWI_REQUIRE(shape != NULL, error, "shape is NULL");
    *shape = NULL;
    blwi_cloth_bake bake = {.desc = desc, .error = error};
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));
    BLWI_TRY(blwi_cloth_bake_begin(&bake, &resolved));
    return blwi_cloth_bake_end(&bake, run_stages(&bake), shape);
}
