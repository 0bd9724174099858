/* Appending a grid of linked particles. */
#include "verlet/system.h"

static blw_vec3 position_in(const blw_verlet_sheet_desc* desc, uint32_t column, uint32_t row) {
    return (blw_vec3){desc->origin.x + (float)column * desc->spacing, desc->origin.y + (float)row * desc->spacing,
                      desc->origin.z};
}

static blw_result check_sheet(const blw_verlet_sheet_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "the sheet desc is NULL");
    BLWI_REQUIRE(desc->columns >= 2 && desc->rows >= 2, error,
                 "columns and rows are %lu and %lu, and must each be at least 2", (unsigned long)desc->columns,
                 (unsigned long)desc->rows);
    BLWI_REQUIRE(blwi_verlet_flush(desc->spacing) > 0, error, "spacing is %g, and must be above 0", desc->spacing);
    BLWI_TRY(blwi_verlet_check_amount(desc->spacing, "spacing", error));
    BLWI_TRY(blwi_verlet_check_vector(desc->origin, "origin", error));
    BLWI_TRY(blwi_verlet_check_vector(position_in(desc, desc->columns - 1, desc->rows - 1), "the far corner", error));
    BLWI_TRY(blwi_verlet_check_mass(desc->mass, error));
    BLWI_TRY(blwi_verlet_check_amount(desc->stiffness, "stiffness", error));
    return blwi_verlet_check_amount(desc->curvature, "curvature", error);
}

static void append_particles(blw_verlet* verlet, const blw_verlet_sheet_desc* desc) {
    verlet->phase = BLWI_VERLET_IN_CALLBACK;
    for (uint32_t row = 0; row < desc->rows; row++) {
        for (uint32_t column = 0; column < desc->columns; column++) {
            const bool is_pinned = desc->is_pinned != NULL && desc->is_pinned(column, row, desc->user);
            blwi_verlet_append(verlet, &(blw_verlet_particle_desc){.position = position_in(desc, column, row),
                                                                   .mass = desc->mass,
                                                                   .pinned = is_pinned});
        }
    }
    verlet->phase = BLWI_VERLET_IDLE;
}

/* Each direction has a slot of its own, left free at an edge, so that a block's neighbours are consecutive. */
static void connect(blw_verlet* verlet, const blw_verlet_sheet_desc* desc, blw_verlet_sheet sheet, uint32_t column,
                    uint32_t row) {
    const uint32_t particle = blw_verlet_sheet_particle(sheet, column, row);
    const uint32_t neighbours[BLW_VERLET_SLOTS] = {
        blw_verlet_sheet_particle(sheet, column - 1, row), blw_verlet_sheet_particle(sheet, column + 1, row),
        blw_verlet_sheet_particle(sheet, column, row - 1), blw_verlet_sheet_particle(sheet, column, row + 1)};
    bool is_interior = true;
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        if (neighbours[slot] != BLW_NONE) {
            blwi_verlet_set_slot(verlet, particle, slot,
                                 (blwi_verlet_spring){neighbours[slot], desc->spacing, desc->stiffness});
        } else {
            is_interior = false;
        }
    }
    if (is_interior && blwi_verlet_flush(desc->curvature) > 0) {
        blwi_verlet_block* block = &verlet->store.blocks[particle / BLWI_STORED_LANES];
        BLWI_ASSERT(block->columns == 0 || block->columns == sheet.columns);
        block->curvature[particle % BLWI_STORED_LANES] = desc->curvature;
        block->columns = sheet.columns;
    }
}

blw_result blw_verlet_add_sheet(blw_verlet* verlet, const blw_verlet_sheet_desc* desc, blw_verlet_sheet* sheet,
                                blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    BLWI_TRY(check_sheet(desc, error));
    const blw_verlet_sheet_desc checked = *desc; /* The predicate could reach the caller's. */
    BLWI_TRY(blwi_verlet_reserve_particles(verlet, (uint64_t)checked.columns * checked.rows, error));
    const blw_verlet_sheet added = {verlet->count, checked.columns, checked.rows};
    append_particles(verlet, &checked);
    for (uint32_t row = 0; row < added.rows; row++) {
        for (uint32_t column = 0; column < added.columns; column++) {
            connect(verlet, &checked, added, column, row);
        }
    }
    if (sheet != NULL) {
        *sheet = added;
    }
    return BLW_OK;
}

uint32_t blw_verlet_sheet_particle(blw_verlet_sheet sheet, uint32_t column, uint32_t row) {
    return column < sheet.columns && row < sheet.rows ? sheet.first + row * sheet.columns + column : BLW_NONE;
}
