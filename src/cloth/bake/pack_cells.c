/* Gives each particle its place in the cells, and builds the kernels' tables for them. */
#include "cloth/bake/bake.h"

enum {
    LANES = BLWI_CLOTH_LANES,
    CELL = BLWI_CLOTH_CELL,
    MAX_AUTO_MANY = 1024,
    /* In a narrower strip, a link across a seam would spill into the cell of its other end. */
    MIN_STRIP_WIDTH = 4
};

typedef struct packing {
    blwi_cloth_bake* bake;
    blw_cloth_shape* shape;
    blwi_cloth_model* model;
    uint32_t* occupants; /* The particle in each lane of each cell, or BLW_NONE. */
} packing;

static size_t strip_width(const blw_cloth_grid* grid) {
    return grid != NULL ? (grid->columns + LANES - 1) / LANES : 0;
}

static void choose_layout(const packing* pack) {
    const blw_cloth_shape_desc* desc = pack->bake->desc;
    const size_t count = pack->shape->info.particle_count;
    const bool is_large =
        desc->layout == BLW_CLOTH_LAYOUT_AUTO ? count > MAX_AUTO_MANY : desc->layout == BLW_CLOTH_LAYOUT_LARGE;
    pack->shape->info.layout = is_large ? BLW_CLOTH_LAYOUT_LARGE : BLW_CLOTH_LAYOUT_MANY;
    pack->model->corner_size = is_large ? LANES : 1;
    if (!is_large) {
        pack->model->layout = BLWI_CLOTH_INSTANCES;
        pack->model->cell_count = count;
    } else if (strip_width(desc->grid) >= MIN_STRIP_WIDTH) {
        pack->model->layout = BLWI_CLOTH_STRIPS;
        pack->model->cell_count = strip_width(desc->grid) * desc->grid->rows;
    } else {
        pack->model->layout = BLWI_CLOTH_SCATTERED;
        pack->model->cell_count = (count + LANES - 1) / LANES;
    }
}

static size_t address_for(const packing* pack, size_t particle) {
    if (pack->model->layout == BLWI_CLOTH_STRIPS) {
        const blw_cloth_grid* grid = pack->bake->desc->grid;
        const size_t width = strip_width(grid);
        const size_t column = particle % grid->columns;
        return (particle / grid->columns * width + column % width) * CELL + column / width;
    }
    return pack->model->layout == BLWI_CLOTH_INSTANCES ? particle * CELL : particle / LANES * CELL + particle % LANES;
}

static blw_result place_particles(packing* pack) {
    blwi_cloth_model* model = pack->model;
    const size_t lane_count = model->cell_count * LANES;
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_SCRATCH(pack->bake, pack->occupants, lane_count) &&
                                    BLWI_CLOTH_KEEP(pack->bake, model->inverse_masses, lane_count) &&
                                    BLWI_CLOTH_KEEP(pack->bake, model->exposures, lane_count));
    for (size_t i = 0; i < lane_count; i++) {
        pack->occupants[i] = BLW_NONE;
    }
    for (uint32_t p = 0; p < pack->shape->info.particle_count; p++) {
        const size_t address = address_for(pack, p);
        const size_t first = address / CELL * LANES + address % CELL;
        BLWI_ASSERT(address % CELL < LANES && first < lane_count && pack->occupants[first] == BLW_NONE);
        pack->shape->particles[p].address = (uint32_t)address;
        for (size_t i = first; i < first + LANES / model->corner_size; i++) {
            pack->occupants[i] = p;
            model->inverse_masses[i] = pack->bake->surfaces[p].inverse_mass;
            model->exposures[i] = pack->bake->surfaces[p].exposure;
        }
    }
    return BLW_OK;
}

/* `wanted` has a particle for each lane, or BLW_NONE where any place will do. */
static void write_corner(const packing* pack, size_t cell, const uint32_t wanted[LANES], uint32_t* corner) {
    const size_t size = pack->model->corner_size;
    BLWI_ASSERT(size == 1 || size == LANES);
    bool is_adjacent = size > 1;
    for (uint32_t lane = 0; lane < size; lane++) {
        const uint32_t idle =
            lane > 0 && (corner[lane - 1] + 1) % CELL < LANES ? corner[lane - 1] + 1 : (uint32_t)cell * CELL + lane;
        corner[lane] = wanted[lane] != BLW_NONE ? pack->shape->particles[wanted[lane]].address : idle;
        is_adjacent = is_adjacent && corner[lane] == corner[0] + lane;
    }
    corner[0] |= is_adjacent ? BLWI_CLOTH_ADJACENT : 0;
}

/* A particle with fewer quads than others in its cell is all four corners of the rest, which adds nothing. */
static uint32_t quad_corner(const packing* pack, uint32_t particle, size_t quad, size_t corner) {
    if (particle == BLW_NONE || quad >= pack->bake->surfaces[particle].quad_count) {
        return particle;
    }
    return pack->bake->quads[pack->bake->surfaces[particle].first_quad + quad].corners[corner];
}

static blw_result pack_quads(const packing* pack) {
    blwi_cloth_model* model = pack->model;
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_KEEP(pack->bake, model->first_quads, model->cell_count + 1));
    for (size_t cell = 0; cell < model->cell_count; cell++) {
        uint32_t most = 0;
        for (size_t lane = 0; lane < LANES; lane++) {
            const uint32_t p = pack->occupants[cell * LANES + lane];
            most =
                p != BLW_NONE && pack->bake->surfaces[p].quad_count > most ? pack->bake->surfaces[p].quad_count : most;
        }
        model->first_quads[cell + 1] = model->first_quads[cell] + most;
    }
    const size_t corner_count = 4 * (size_t)model->first_quads[model->cell_count];
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_KEEP(pack->bake, model->quads, corner_count * model->corner_size));
    for (size_t i = 0, cell = 0; i < corner_count; i++) {
        cell += i / 4 == model->first_quads[cell + 1];
        uint32_t wanted[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            wanted[lane] =
                quad_corner(pack, pack->occupants[cell * LANES + lane], i / 4 - model->first_quads[cell], i % 4);
        }
        write_corner(pack, cell, wanted, model->quads + i * model->corner_size);
    }
    return BLW_OK;
}

static bool is_tethered(const blwi_cloth_particle* particle) {
    return particle->pin == BLW_NONE && particle->anchor != BLW_NONE;
}

static blw_result pack_tethers(const packing* pack) {
    blw_cloth_shape* shape = pack->shape;
    blwi_cloth_model* model = pack->model;
    for (size_t p = 0; p < shape->info.particle_count && (pack->bake->desc->without & BLW_CLOTH_TETHERS) == 0; p++) {
        shape->info.tether_count += is_tethered(&shape->particles[p]);
    }
    if (shape->info.tether_count == 0) {
        return BLW_OK;
    }
    BLWI_CLOTH_NEED(pack->bake,
                    BLWI_CLOTH_KEEP(pack->bake, model->tether_anchors, model->cell_count * model->corner_size) &&
                        BLWI_CLOTH_KEEP(pack->bake, model->tether_lengths, model->cell_count * LANES));
    for (size_t cell = 0; cell < model->cell_count; cell++) {
        uint32_t anchors[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const uint32_t p = pack->occupants[cell * LANES + lane];
            const bool has_tether = p != BLW_NONE && is_tethered(&shape->particles[p]);
            anchors[lane] = has_tether ? shape->particles[p].anchor : BLW_NONE;
            model->tether_lengths[cell * LANES + lane] = has_tether ? shape->particles[p].tether_length : INFINITY;
        }
        write_corner(pack, cell, anchors, model->tether_anchors + cell * model->corner_size);
    }
    return BLW_OK;
}

static blw_result read_limit(const packing* pack, uint32_t index, blw_cloth_limit* limit) {
    const blw_cloth_shape_desc* desc = pack->bake->desc;
    blwi_cloth_particle* particle = &pack->shape->particles[index];
    const blw_cloth_limit* given = blwi_strided_at(desc->limits, desc->limits_stride, sizeof *given, particle->vertex);
    const blw_vec3 values = {given->max_distance, given->backstop_radius, given->backstop_distance};
    BLWI_REQUIRE(blwi_vec3_is_within(values, BLWI_CLOTH_MAX_EXTENT) && values.x >= 0 && values.y >= 0,
                 pack->bake->error,
                 "limits[%lu] must be finite and within +-1e6, with no negative max_distance or backstop_radius",
                 (unsigned long)particle->vertex);
    if (particle->pin == BLW_NONE) {
        *limit = *given;
        particle->is_limited = given->max_distance > 0 || given->backstop_radius > 0;
        pack->shape->has_backstops = pack->shape->has_backstops || given->backstop_radius > 0;
    }
    return BLW_OK;
}

static blw_result pack_limits(const packing* pack) {
    const blw_cloth_shape_desc* desc = pack->bake->desc;
    if (desc->limits == NULL) {
        return BLW_OK;
    }
    const blwi_strided given = {"limits",        desc->limits, desc->limits_stride, sizeof(blw_cloth_limit),
                                _Alignof(float), false};
    BLWI_TRY(blwi_strided_check(given, 0, pack->shape->info.vertex_count, pack->bake->error));
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_KEEP(pack->bake, pack->model->limits, pack->model->cell_count));
    for (size_t i = 0; i < pack->model->cell_count * LANES; i++) {
        blw_cloth_limit limit = {0};
        if (pack->occupants[i] != BLW_NONE) {
            BLWI_TRY(read_limit(pack, pack->occupants[i], &limit));
        }
        blwi_cloth_limits* limits = &pack->model->limits[i / LANES];
        limits->max_distance[i % LANES] = limit.max_distance > 0 ? limit.max_distance : INFINITY;
        limits->backstop_radius[i % LANES] = limit.backstop_radius;
        limits->backstop_depth[i % LANES] = limit.backstop_radius + limit.backstop_distance;
    }
    return BLW_OK;
}

/* A lane with no particle is pinned, at the origin. */
static blw_result pack_pins(const packing* pack) {
    blw_cloth_shape* shape = pack->shape;
    blwi_cloth_model* model = pack->model;
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_KEEP(pack->bake, model->pinned_cells, model->cell_count) &&
                                    BLWI_CLOTH_KEEP(pack->bake, shape->pinned, shape->info.pin_count));
    for (uint32_t cell = 0; cell < model->cell_count; cell++) {
        bool is_pinned = false;
        for (size_t lane = 0; lane < model->corner_size; lane++) {
            const uint32_t p = pack->occupants[(size_t)cell * LANES + lane];
            const bool is_pin = p != BLW_NONE && shape->particles[p].pin != BLW_NONE;
            if (is_pin) {
                shape->pinned[shape->pinned_count++] = (blwi_cloth_pin){p, (uint32_t)model->pinned_cell_count};
            }
            is_pinned = is_pinned || is_pin || p == BLW_NONE;
        }
        if (is_pinned) {
            model->pinned_cells[model->pinned_cell_count++] = cell;
        }
    }
    return BLW_OK;
}

static blw_result pack_output_order(const packing* pack) {
    const blw_cloth_shape* shape = pack->shape;
    blwi_cloth_model* model = pack->model;
    const bool is_by_vertex = model->layout == BLWI_CLOTH_INSTANCES;
    const size_t count = is_by_vertex ? shape->info.vertex_count : model->cell_count * LANES;
    BLWI_CLOTH_NEED(pack->bake, BLWI_CLOTH_KEEP(pack->bake, model->output_order, count));
    model->vertex_count = shape->info.vertex_count;
    for (size_t i = 0; i < count; i++) {
        if (is_by_vertex) {
            model->output_order[i] = shape->particle_of[i];
        } else {
            model->output_order[i] =
                pack->occupants[i] != BLW_NONE ? shape->particles[pack->occupants[i]].vertex : BLW_NONE;
        }
    }
    return BLW_OK;
}

blw_result blwi_cloth_pack_cells(blwi_cloth_bake* bake) {
    packing pack = {bake, bake->shape, &bake->shape->model, NULL};
    choose_layout(&pack);
    BLWI_TRY(place_particles(&pack));
    BLWI_TRY(pack_quads(&pack));
    BLWI_TRY(pack_tethers(&pack));
    BLWI_TRY(pack_limits(&pack));
    BLWI_TRY(pack_pins(&pack));
    return pack_output_order(&pack);
}
