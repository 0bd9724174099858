/* Packs one kind of edge into the links or bundles that the kernels solve. */
#include "cloth/bake/bake.h"

#include <stdlib.h>
#include <string.h>

enum {
    LANES = BLWI_CLOTH_LANES,
    CELL = BLWI_CLOTH_CELL,
    /* This many links in a row are independent: more than the kernels need, so that the CPU overlaps their work. */
    LINK_WINDOW = 8,
    BUNDLE_WINDOW = 3 * LANES,
    MIN_BUNDLE_WINDOW = 2 * LANES,
    RECENT_CONSTANTS = 32
};

_Static_assert((int)LINK_WINDOW >= (int)BLWI_CLOTH_LOOKAHEAD, "links in flight must be independent");

/* In lengths of the link. */
#define CROSSWISE_DELAY 2.5f

/* An edge in a lane of the link with these addresses. */
typedef struct lane_edge {
    uint32_t a, b, lane;
    blwi_cloth_edge edge;
} lane_edge;

typedef struct constant_pool {
    float* values;
    size_t used;
    size_t width; /* Floats for each constant. */
} constant_pool;

static int compare_lane_edges(const void* left, const void* right) {
    const lane_edge* a = left;
    const lane_edge* b = right;
    const int order = blwi_cloth_compare((uint64_t)a->a << 32 | a->b, (uint64_t)b->a << 32 | b->b);
    return order != 0 ? order : blwi_cloth_compare(a->lane, b->lane);
}

/* Links that lead away from the pins bear the load. Those across wait a little, so as not to block them. */
static float depth_of(const blwi_cloth_bake* bake, blwi_cloth_edge edge) {
    const float a = bake->shape->particles[edge.a].tether_length;
    const float b = bake->shape->particles[edge.b].tether_length;
    return a + b + CROSSWISE_DELAY * (edge.rest - fabsf(a - b));
}

static bool can_move(const blwi_cloth_bake* bake, blwi_cloth_edge edge) {
    return bake->surfaces[edge.a].inverse_mass + bake->surfaces[edge.b].inverse_mass > 0;
}

/* The end in the lower lane is a, so that no address is negative. */
static lane_edge lane_edge_of(const blwi_cloth_particle* particles, blwi_cloth_edge edge) {
    if (particles[edge.a].address % CELL > particles[edge.b].address % CELL) {
        edge = (blwi_cloth_edge){edge.b, edge.a, edge.rest};
    }
    const uint32_t lane = particles[edge.a].address % CELL;
    return (lane_edge){particles[edge.a].address - lane, particles[edge.b].address - lane, lane, edge};
}

/* Gives where the edges' constants begin. A regular cloth repeats a few sets, which then stay in the cache. */
static uint32_t add_constants(const blwi_cloth_bake* bake, constant_pool* pool, const lane_edge* lane_edges,
                              size_t count) {
    const size_t size = BLWI_CLOTH_LINK_CONSTANTS * pool->width;
    float set[BLWI_CLOTH_LINK_CONSTANTS * LANES] = {0};
    for (size_t lane = 0; lane < pool->width; lane++) {
        set[BLWI_CLOTH_WEIGHT_SUM * pool->width + lane] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        const float weight_a = bake->surfaces[lane_edges[i].edge.a].inverse_mass;
        const float weight_b = bake->surfaces[lane_edges[i].edge.b].inverse_mass;
        float* lane = set + lane_edges[i].lane;
        BLWI_ASSERT(lane_edges[i].lane < pool->width && weight_a + weight_b > 0);
        lane[BLWI_CLOTH_REST * pool->width] = lane_edges[i].edge.rest;
        lane[BLWI_CLOTH_WEIGHT_A * pool->width] = weight_a;
        lane[BLWI_CLOTH_WEIGHT_B * pool->width] = weight_b;
        lane[BLWI_CLOTH_WEIGHT_SUM * pool->width] = weight_a + weight_b;
    }
    for (size_t back = size; back <= pool->used && back <= RECENT_CONSTANTS * size; back += size) {
        if (memcmp(pool->values + pool->used - back, set, size * sizeof(float)) == 0) {
            return (uint32_t)(pool->used - back);
        }
    }
    memcpy(pool->values + pool->used, set, size * sizeof(float));
    pool->used += size;
    return (uint32_t)(pool->used - size);
}

static bool is_balanced(const blwi_cloth_bake* bake, const lane_edge* lane_edges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bake->surfaces[lane_edges[i].edge.a].inverse_mass != bake->surfaces[lane_edges[i].edge.b].inverse_mass) {
            return false;
        }
    }
    return true;
}

/* Lists the edges so that those of one link are together, and gives their count. */
static size_t list_lane_edges(const blwi_cloth_bake* bake, const blwi_cloth_edges* edges, lane_edge* lane_edges) {
    size_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        if (can_move(bake, edges->items[i])) {
            lane_edges[count++] = lane_edge_of(bake->shape->particles, edges->items[i]);
        }
    }
    qsort(lane_edges, count, sizeof *lane_edges, compare_lane_edges);
    return count;
}

/* `firsts` has where each link's edges begin, and where the last one's end. */
static blw_result write_links(blwi_cloth_bake* bake, const lane_edge* lane_edges, const uint32_t* firsts, size_t count,
                              blwi_cloth_schedule schedule, blwi_cloth_links* list) {
    blw_cloth_shape* shape = bake->shape;
    constant_pool pool = {.width = shape->model.corner_size};
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, pool.values, (count + 1) * BLWI_CLOTH_LINK_CONSTANTS * pool.width) &&
                              BLWI_CLOTH_KEEP(bake, list->links, schedule.length + BLWI_CLOTH_LOOKAHEAD));
    list->count = schedule.length;
    const uint32_t guard = (uint32_t)shape->model.cell_count * CELL;
    const blwi_cloth_link idle = {guard, guard, add_constants(bake, &pool, NULL, 0), true};
    for (size_t i = 0; i < schedule.length + BLWI_CLOTH_LOOKAHEAD; i++) {
        list->links[i] = idle;
    }
    for (size_t i = 0; i < count; i++) {
        const lane_edge* first = &lane_edges[firsts[i]];
        const size_t size = firsts[i + 1] - firsts[i];
        BLWI_ASSERT(size > 0 && size <= pool.width && list->links[schedule.places[i]].a == guard);
        const uint32_t constants = add_constants(bake, &pool, first, size);
        list->links[schedule.places[i]] =
            (blwi_cloth_link){first->a, first->b, constants, is_balanced(bake, first, size)};
    }
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, list->constants, pool.used));
    memcpy(list->constants, pool.values, pool.used * sizeof(float));
    return BLW_OK;
}

static blw_result pack_in_cells(blwi_cloth_bake* bake, const blwi_cloth_edges* edges, blwi_cloth_order_key* keys,
                                blwi_cloth_links* list) {
    lane_edge* lane_edges = NULL;
    uint32_t* firsts = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, lane_edges, edges->count) &&
                              BLWI_CLOTH_SCRATCH(bake, firsts, edges->count + 1));
    const size_t edge_count = list_lane_edges(bake, edges, lane_edges);
    uint32_t count = 0;
    for (uint32_t i = 0; i < edge_count; i++) {
        /* A file may repeat an edge, which then gets a link of its own. */
        if (i == 0 || lane_edges[i].a != lane_edges[i - 1].a || lane_edges[i].b != lane_edges[i - 1].b ||
            lane_edges[i].lane == lane_edges[i - 1].lane) {
            keys[count] = (blwi_cloth_order_key){
                {lane_edges[i].a / CELL, lane_edges[i].b / CELL}, count, depth_of(bake, lane_edges[i].edge)};
            firsts[count++] = i;
        }
    }
    firsts[count] = (uint32_t)edge_count;
    blwi_cloth_schedule schedule;
    BLWI_TRY(blwi_cloth_order_links(bake, keys, count, LINK_WINDOW, &schedule));
    return write_links(bake, lane_edges, firsts, count, schedule, list);
}

static blw_result pack_in_rows(blwi_cloth_bake* bake, const blwi_cloth_edges* edges, blwi_cloth_order_key* keys,
                               blwi_cloth_links* list) {
    blwi_cloth_edge* moving = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, moving, edges->count));
    uint32_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        const blwi_cloth_edge edge = edges->items[i];
        if (can_move(bake, edge)) {
            keys[count] = (blwi_cloth_order_key){{edge.a, edge.b}, count, depth_of(bake, edge)};
            moving[count++] = edge;
        }
    }
    /* A small shape has too few links to fill the longer window. */
    const bool is_large = bake->shape->info.particle_count >= (size_t)4 * BUNDLE_WINDOW;
    blwi_cloth_schedule schedule;
    BLWI_TRY(blwi_cloth_order_links(bake, keys, count, is_large ? BUNDLE_WINDOW : MIN_BUNDLE_WINDOW, &schedule));
    list->count = (schedule.length + LANES - 1) / LANES;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_KEEP(bake, list->bundles, list->count + 1));
    const uint32_t guard = (uint32_t)bake->shape->model.cell_count * LANES * BLWI_CLOTH_ROW;
    for (size_t place = 0; place < (list->count + 1) * LANES; place++) {
        list->bundles[place / LANES].a[place % LANES] = guard;
        list->bundles[place / LANES].b[place % LANES] = guard;
        list->bundles[place / LANES].weight_a[place % LANES] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        blwi_cloth_bundle* bundle = &list->bundles[schedule.places[i] / LANES];
        const size_t lane = schedule.places[i] % LANES;
        BLWI_ASSERT(bundle->a[lane] == guard);
        bundle->a[lane] = moving[i].a * BLWI_CLOTH_ROW;
        bundle->b[lane] = moving[i].b * BLWI_CLOTH_ROW;
        bundle->rest[lane] = moving[i].rest;
        bundle->weight_a[lane] = bake->surfaces[moving[i].a].inverse_mass;
        bundle->weight_b[lane] = bake->surfaces[moving[i].b].inverse_mass;
    }
    return BLW_OK;
}

blw_result blwi_cloth_pack_links(blwi_cloth_bake* bake, blwi_cloth_link_kind kind) {
    const blwi_cloth_edges* edges = &bake->edges[kind];
    blwi_cloth_model* model = &bake->shape->model;
    blwi_cloth_order_key* keys = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, keys, edges->count));
    return model->layout == BLWI_CLOTH_SCATTERED ? pack_in_rows(bake, edges, keys, &model->links[kind])
                                                 : pack_in_cells(bake, edges, keys, &model->links[kind]);
}
