/* Reads a shape's section into a bake, and holds it to all that the earlier stages would have made true. */
#include "cloth/bake/store.h"

enum {
    /* Of triangles, quads or edges: as many as the largest mesh has corners, so that tables count in 32 bits. */
    MOST_ELEMENTS = 12 * BLW_CLOTH_MAX_VERTICES,
    SKIN_JOINTS = 4
};

/* Beyond what any desc gives, and far from overflow in a sum. */
#define MOST_LENGTH 1e15f
#define MOST_EXPOSURE 1e32f

static bool is_between(float value, float low, float high) {
    return value >= low && value <= high;
}

/* Reads a count and that many elements, into memory of `blocks`. NULL if memory ran out. */
static void* read_counted(blwi_reader* reader, const blwi_cloth_bake* bake, blwi_blocks* blocks, size_t size,
                          size_t* count) {
    *count = blwi_read_count(reader, size);
    if (*count > MOST_ELEMENTS) {
        reader->failed = true;
        *count = 0;
    }
    void* elements = blwi_blocks_allocate(&bake->shape->context, blocks, *count, size);
    if (elements != NULL) {
        blwi_read_array(reader, elements, *count, size);
    }
    return elements;
}

static bool are_below(const uint32_t* indices, size_t count, size_t bound) {
    for (size_t i = 0; i < count; i++) {
        if (indices[i] >= bound) {
            return false;
        }
    }
    return true;
}

/* Particles are numbered in the order of their first vertices. */
static blw_result read_vertices(blwi_reader* reader, blwi_cloth_bake* bake) {
    blw_cloth_shape_info* info = &bake->shape->info;
    const uint32_t count = blwi_read_count(reader, sizeof(uint32_t));
    BLWI_READ_REQUIRE(reader, count <= BLW_CLOTH_MAX_VERTICES, bake->error, "it has %u vertices", count);
    BLWI_TRY(blwi_cloth_reserve_vertices(bake, count));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const uint32_t particle = blwi_read_u32(reader);
        BLWI_READ_REQUIRE(reader, particle <= info->particle_count, bake->error, "vertex %u skips a particle", vertex);
        if (particle == info->particle_count) {
            blwi_cloth_add_particle(bake, vertex, (blw_vec3){0, 0, 0});
        }
        bake->shape->particle_of[vertex] = particle;
    }
    info->indices = read_counted(reader, bake, &bake->shape->arrays, sizeof(uint32_t[3]), &info->triangle_count);
    BLWI_CLOTH_NEED(bake, info->indices != NULL);
    BLWI_READ_REQUIRE(reader, info->particle_count >= 2 && are_below(info->indices, 3 * info->triangle_count, count),
                      bake->error, "it has too few particles, or a triangle has an unknown vertex");
    return BLW_OK;
}

/* A pin has no inverse mass and is its own anchor, and every anchor is a pin. The kernels read a cell's first quad
 * without looking at its count. */
static bool is_valid_particle(const blw_cloth_shape* shape, uint32_t index, const blwi_stored_particle* stored) {
    const bool is_anchored =
        stored->anchor < shape->info.particle_count && shape->particles[stored->anchor].pin != BLW_NONE;
    const bool suits_its_pin =
        shape->particles[index].pin != BLW_NONE
            ? stored->inverse_mass == 0 && stored->anchor == index
            : is_between(stored->inverse_mass, 1e-10f, 1e10f) && (is_anchored || stored->anchor == BLW_NONE);
    return suits_its_pin && stored->quad_count > 0 && blwi_vec3_is_within(stored->rest, BLWI_CLOTH_MAX_EXTENT) &&
           is_between(stored->exposure, 0, MOST_EXPOSURE) && is_between(stored->tether_length, 0, MOST_LENGTH);
}

static blw_result read_particles(blwi_reader* reader, blwi_cloth_bake* bake) {
    const blw_cloth_shape* shape = bake->shape;
    uint64_t quad_count = 0;
    for (uint32_t p = 0; p < shape->info.particle_count; p++) {
        blwi_stored_particle stored;
        blwi_read_array(reader, &stored, 1, sizeof stored);
        BLWI_READ_REQUIRE(reader, is_valid_particle(shape, p, &stored), bake->error, "particle %u is out of range", p);
        shape->particles[p].rest = stored.rest;
        shape->particles[p].anchor = stored.anchor;
        shape->particles[p].tether_length = stored.tether_length;
        bake->surfaces[p] = (blwi_cloth_surface){.inverse_mass = stored.inverse_mass,
                                                 .exposure = stored.exposure,
                                                 .first_quad = (uint32_t)quad_count,
                                                 .quad_count = stored.quad_count};
        quad_count += stored.quad_count;
    }
    bake->quads = read_counted(reader, bake, &bake->scratch, sizeof *bake->quads, &bake->quad_count);
    BLWI_CLOTH_NEED(bake, bake->quads != NULL);
    BLWI_READ_REQUIRE(reader, bake->quad_count == quad_count, bake->error, "its quads are not its particles'");
    for (size_t i = 0; i < bake->quad_count; i++) {
        BLWI_READ_REQUIRE(reader, are_below(bake->quads[i].corners, 4, shape->info.particle_count), bake->error,
                          "quad %zu has an unknown particle", i);
    }
    blwi_cloth_find_rest_normals(bake);
    return BLW_OK;
}

static blw_result read_edges(blwi_reader* reader, blwi_cloth_bake* bake, blwi_cloth_edges* edges) {
    const size_t particle_count = bake->shape->info.particle_count;
    edges->items = read_counted(reader, bake, &bake->scratch, sizeof *edges->items, &edges->count);
    BLWI_CLOTH_NEED(bake, edges->items != NULL);
    for (size_t i = 0; i < edges->count; i++) {
        const blwi_cloth_edge edge = edges->items[i];
        BLWI_READ_REQUIRE(reader,
                          edge.a < particle_count && edge.b < particle_count && edge.a != edge.b &&
                              is_between(edge.rest, 1e-15f, MOST_LENGTH),
                          bake->error, "edge %zu is out of range", i);
    }
    return BLW_OK;
}

/* A point that is not finite faults the instance, as a bad bone does. */
static blw_result read_influences(blwi_reader* reader, blwi_cloth_bake* bake) {
    blw_cloth_shape* shape = bake->shape;
    size_t count = 0;
    shape->influences = read_counted(reader, bake, &shape->arrays, sizeof *shape->influences, &count);
    BLWI_CLOTH_NEED(bake, shape->influences != NULL);
    const size_t particle_count = shape->info.particle_count;
    BLWI_READ_REQUIRE(reader, count == 0 || count == particle_count || count == SKIN_JOINTS * particle_count,
                      bake->error, "it has %zu influences", count);
    shape->influence_count = count > particle_count ? SKIN_JOINTS : count > 0;
    for (size_t first = 0; first < count; first += shape->influence_count) {
        float sum = 0;
        for (const blwi_cloth_influence* bone = shape->influences + first;
             bone < shape->influences + first + shape->influence_count; bone++) {
            BLWI_READ_REQUIRE(reader,
                              bone->joint <= UINT16_MAX && (bone->weight == 0 || is_between(bone->weight, 1e-30f, 1)),
                              bake->error, "a joint or a weight is out of range");
            sum += bone->weight;
            if (bone->weight > 0 && bone->joint >= shape->info.bone_count) {
                shape->info.bone_count = bone->joint + 1;
            }
        }
        BLWI_READ_REQUIRE(reader, is_between(sum, 0.99f, 1.01f), bake->error,
                          "a particle's weights do not add up to 1");
    }
    return BLW_OK;
}

/* Packing checks them. */
static blw_result read_limits(blwi_reader* reader, blwi_cloth_bake* bake, blw_cloth_shape_desc* desc) {
    const blw_cloth_shape* shape = bake->shape;
    blw_cloth_limit* limits = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, limits, shape->info.vertex_count));
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        blwi_read_array(reader, &limits[shape->particles[p].vertex], 1, sizeof *limits);
    }
    desc->limits = limits;
    return BLW_OK;
}

/* `desc` is the bake's, and gets what packing reads of it. `grid` is for it to point to. */
static blw_result read_shape(blwi_reader* reader, blwi_cloth_bake* bake, blw_cloth_shape_desc* desc,
                             blw_cloth_grid* grid) {
    const blw_cloth_shape_info* info = &bake->shape->info;
    const uint32_t flags = blwi_read_u32(reader);
    const uint32_t columns = blwi_read_u32(reader);
    BLWI_READ_REQUIRE(reader, flags <= BLWI_STORED_CLOTH_FLAGS, bake->error, "it has an unknown flag");
    bake->shape->model.is_rope = (flags & BLWI_STORED_ROPE) != 0;
    desc->layout = (flags & BLWI_STORED_LARGE) != 0 ? BLW_CLOTH_LAYOUT_LARGE : BLW_CLOTH_LAYOUT_MANY;
    desc->without = (flags & BLWI_STORED_TETHERS) != 0 ? 0 : BLW_CLOTH_TETHERS;
    BLWI_TRY(read_vertices(reader, bake));
    desc->pins = read_counted(reader, bake, &bake->scratch, sizeof *desc->pins, &desc->pin_count);
    BLWI_CLOTH_NEED(bake, desc->pins != NULL);
    BLWI_TRY(blwi_cloth_read_pins(bake));
    BLWI_TRY(read_particles(reader, bake));
    for (int kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        BLWI_TRY(read_edges(reader, bake, &bake->edges[kind]));
    }
    BLWI_TRY(read_influences(reader, bake));
    BLWI_TRY((flags & BLWI_STORED_LIMITS) != 0 ? read_limits(reader, bake, desc) : BLW_OK);
    BLWI_READ_REQUIRE(reader,
                      columns == 0 || (!bake->shape->model.is_rope && info->particle_count == info->vertex_count &&
                                       info->particle_count % columns == 0),
                      bake->error, "it is no grid of %u columns", columns);
    if (columns > 0) {
        *grid = (blw_cloth_grid){.columns = columns, .rows = (uint32_t)info->particle_count / columns};
        desc->grid = grid;
    }
    return blwi_cloth_pack(bake);
}

blw_result blw_cloth_shape_load(const blw_context* context, const blw_baked* file, const char* name,
                                blw_cloth_shape** shape, blw_error* error) {
    BLWI_REQUIRE(shape != NULL, error, "shape is NULL");
    *shape = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &blwi_cloth_shape_type, name, &reader, error));
    blw_cloth_shape_desc desc = {0};
    blw_cloth_grid grid;
    blwi_cloth_bake bake = {.desc = &desc, .error = error};
    BLWI_TRY(blwi_cloth_bake_begin(&bake, &resolved));
    const blw_result result = read_shape(&reader, &bake, &desc, &grid);
    return blwi_cloth_bake_end(&bake, blwi_section_close(&reader, &blwi_cloth_shape_type, result, error), shape);
}
