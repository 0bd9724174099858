/* Grids and ropes. Rest lengths come from the spacing, so that equal links have equal bits and share constants. */
#include "cloth/bake/bake.h"

#define DEFAULT_ROPE_WIDTH 0.01f
#define MIN_SINE 1e-4f

static blw_result check_spacing(blw_vec3 spacing, const char* name, blw_error* error) {
    BLWI_REQUIRE(blwi_vec3_is_within(spacing, BLWI_CLOTH_MAX_EXTENT), error, "%s must be finite and within +-1e6",
                 name);
    BLWI_REQUIRE(blwi_vec3_length(spacing) >= BLWI_CLOTH_MIN_EDGE, error, "%s must be at least 1e-6 long", name);
    return BLW_OK;
}

static blw_result place_vertices(blwi_cloth_bake* bake, const blw_cloth_grid* grid, const char* name) {
    const uint64_t count = (uint64_t)grid->columns * grid->rows;
    BLWI_TRY(blwi_cloth_reserve_vertices(bake, count > BLW_CLOTH_MAX_VERTICES ? SIZE_MAX : (size_t)count));
    for (uint32_t row = 0; row < grid->rows; row++) {
        const blw_vec3 row_start = blwi_vec3_add(grid->origin, blwi_vec3_scale(grid->down, (float)row));
        for (uint32_t column = 0; column < grid->columns; column++) {
            const blw_vec3 position = blwi_vec3_add(row_start, blwi_vec3_scale(grid->across, (float)column));
            BLWI_REQUIRE(blwi_vec3_is_within(position, BLWI_CLOTH_MAX_EXTENT), bake->error,
                         "%s.origin and every vertex from it must be finite and within +-1e6", name);
            blwi_cloth_add_particle(bake, (size_t)row * grid->columns + column, position);
        }
    }
    for (int kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, bake->edges[kind].items, 2 * (size_t)count));
    }
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, bake->quads, (size_t)count));
    return BLW_OK;
}

/* Links each vertex to the one so many columns and rows on. */
static void link_offset(blwi_cloth_bake* bake, const blw_cloth_grid* grid, blwi_cloth_link_kind kind, int columns,
                        uint32_t rows) {
    const float rest = blwi_vec3_length(
        blwi_vec3_add(blwi_vec3_scale(grid->across, (float)columns), blwi_vec3_scale(grid->down, (float)rows)));
    for (uint32_t row = 0; row + rows < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            const uint32_t far_column = column + (uint32_t)columns;
            if (far_column < grid->columns) {
                const uint32_t far = (row + rows) * grid->columns + far_column;
                blwi_cloth_add_edge(bake, kind, (blwi_cloth_edge){row * grid->columns + column, far, rest});
            }
        }
    }
}

/* Gives each particle the quad of its four neighbours, and its share of the cells around it. */
static void describe_surface(blwi_cloth_bake* bake, const blw_cloth_grid* grid, float cell_area) {
    for (uint32_t row = 0; row < grid->rows; row++) {
        for (uint32_t column = 0; column < grid->columns; column++) {
            const uint32_t self = row * grid->columns + column;
            const uint32_t left = column > 0 ? self - 1 : self;
            const uint32_t right = column + 1 < grid->columns ? self + 1 : self;
            const uint32_t above = row > 0 ? self - grid->columns : self;
            const uint32_t below = row + 1 < grid->rows ? self + grid->columns : self;
            const float share =
                (left == self || right == self ? 0.5f : 1.0f) * (above == self || below == self ? 0.5f : 1.0f);
            bake->quads[self] = (blwi_cloth_quad){{below, above, right, left}};
            bake->surfaces[self] = (blwi_cloth_surface){.area = cell_area * share, .first_quad = self, .quad_count = 1};
        }
    }
}

static blw_result list_triangles(blwi_cloth_bake* bake, const blw_cloth_grid* grid) {
    blw_cloth_shape_info* info = &bake->shape->info;
    info->triangle_count = 2 * (size_t)(grid->columns - 1) * (grid->rows - 1);
    uint32_t* indices = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, indices, 3 * info->triangle_count));
    info->indices = indices;
    for (uint32_t row = 0; row + 1 < grid->rows; row++) {
        for (uint32_t column = 0; column + 1 < grid->columns; column++) {
            const uint32_t top = row * grid->columns + column;
            const uint32_t bottom = top + grid->columns;
            const uint32_t corners[] = {top, bottom, top + 1, top + 1, bottom, bottom + 1};
            for (size_t i = 0; i < sizeof corners / sizeof corners[0]; i++) {
                *indices++ = corners[i];
            }
        }
    }
    return BLW_OK;
}

blw_result blwi_cloth_read_grid(blwi_cloth_bake* bake) {
    const blw_cloth_grid* grid = bake->desc->grid;
    const uint32_t all_edges =
        BLW_CLOTH_FIRST_ROW | BLW_CLOTH_LAST_ROW | BLW_CLOTH_FIRST_COLUMN | BLW_CLOTH_LAST_COLUMN;
    BLWI_REQUIRE(grid->columns >= 2 && grid->rows >= 2, bake->error, "grid.columns and grid.rows must be at least 2");
    BLWI_REQUIRE((grid->pinned_edges & ~all_edges) == 0, bake->error,
                 "grid.pinned_edges has a flag that is no blw_cloth_edge");
    BLWI_TRY(check_spacing(grid->across, "grid.across", bake->error));
    BLWI_TRY(check_spacing(grid->down, "grid.down", bake->error));
    const float cell_area = blwi_vec3_length(blwi_vec3_cross(grid->across, grid->down));
    BLWI_REQUIRE(cell_area > MIN_SINE * blwi_vec3_length(grid->across) * blwi_vec3_length(grid->down), bake->error,
                 "grid.across and grid.down must not be parallel");
    BLWI_TRY(place_vertices(bake, grid, "grid"));
    link_offset(bake, grid, BLWI_CLOTH_STRETCH_LINKS, 0, 1);
    link_offset(bake, grid, BLWI_CLOTH_STRETCH_LINKS, 1, 0);
    link_offset(bake, grid, BLWI_CLOTH_SHEAR_LINKS, 1, 1);
    link_offset(bake, grid, BLWI_CLOTH_SHEAR_LINKS, -1, 1);
    link_offset(bake, grid, BLWI_CLOTH_BEND_LINKS, 0, 2);
    link_offset(bake, grid, BLWI_CLOTH_BEND_LINKS, 2, 0);
    describe_surface(bake, grid, cell_area);
    return list_triangles(bake, grid);
}

/* A rope is a grid of one column. */
blw_result blwi_cloth_read_rope(blwi_cloth_bake* bake) {
    const blw_cloth_rope* rope = bake->desc->rope;
    BLWI_REQUIRE(rope->vertex_count >= 2, bake->error, "rope.vertex_count must be at least 2");
    BLWI_REQUIRE(rope->width >= 0 && rope->width <= BLWI_CLOTH_MAX_EXTENT, bake->error,
                 "rope.width must be from 0 to 1e6");
    BLWI_TRY(check_spacing(rope->along, "rope.along", bake->error));
    const blw_cloth_grid column = {
        .columns = 1, .rows = rope->vertex_count, .origin = rope->origin, .down = rope->along};
    BLWI_TRY(place_vertices(bake, &column, "rope"));
    link_offset(bake, &column, BLWI_CLOTH_STRETCH_LINKS, 0, 1);
    link_offset(bake, &column, BLWI_CLOTH_BEND_LINKS, 0, 2);
    describe_surface(bake, &column, 2 * blwi_vec3_length(rope->along));
    bake->shape->model.is_rope = true;
    bake->width = rope->width > 0 ? rope->width : DEFAULT_ROPE_WIDTH;
    return BLW_OK;
}
