/* Turns one kind of edge into the links or bundles that the kernels solve. */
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
typedef struct strand {
    uint32_t a, b, lane;
    blwi_cloth_edge edge;
} strand;

typedef struct constant_pool {
    float* values;
    size_t used;
    size_t width; /* Floats for each constant. */
} constant_pool;

static int compare_strands(const void* left, const void* right) {
    const strand* a = left;
    const strand* b = right;
    const int order = blwi_cloth_compare((uint64_t)a->a << 32 | a->b, (uint64_t)b->a << 32 | b->b);
    return order != 0 ? order : blwi_cloth_compare(a->lane, b->lane);
}

/* Links that lead away from the pins bear the load. Those across wait a little, so as not to block them. */
static float depth_of(const blwi_cloth_bake* bake, blwi_cloth_edge edge) {
    const float a = bake->shape->particles[edge.a].reach;
    const float b = bake->shape->particles[edge.b].reach;
    return a + b + CROSSWISE_DELAY * (edge.rest - fabsf(a - b));
}

static bool can_move(const blwi_cloth_bake* bake, blwi_cloth_edge edge) {
    return bake->drafts[edge.a].inverse_mass + bake->drafts[edge.b].inverse_mass > 0;
}

/* The end in the lower lane is a, so that no address is negative. */
static strand strand_of(const blwi_cloth_particle* particles, blwi_cloth_edge edge) {
    if (particles[edge.a].address % CELL > particles[edge.b].address % CELL) {
        edge = (blwi_cloth_edge){edge.b, edge.a, edge.rest};
    }
    const uint32_t lane = particles[edge.a].address % CELL;
    return (strand){particles[edge.a].address - lane, particles[edge.b].address - lane, lane, edge};
}

/* Gives where the strands' constants begin. A regular cloth repeats a few sets, which then stay in the cache. */
static uint32_t add_constants(const blwi_cloth_bake* bake, constant_pool* pool, const strand* strands, size_t count) {
    const size_t size = BLWI_CLOTH_LINK_CONSTANTS * pool->width;
    float set[BLWI_CLOTH_LINK_CONSTANTS * LANES] = {0};
    for (size_t lane = 0; lane < pool->width; lane++) {
        set[BLWI_CLOTH_WEIGHT_SUM * pool->width + lane] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        const float weight_a = bake->drafts[strands[i].edge.a].inverse_mass;
        const float weight_b = bake->drafts[strands[i].edge.b].inverse_mass;
        float* lane = set + strands[i].lane;
        lane[BLWI_CLOTH_REST * pool->width] = strands[i].edge.rest;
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

static bool is_balanced(const blwi_cloth_bake* bake, const strand* strands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bake->drafts[strands[i].edge.a].inverse_mass != bake->drafts[strands[i].edge.b].inverse_mass) {
            return false;
        }
    }
    return true;
}

/* Lists the strands so that those of one link are together, and gives their count. */
static size_t list_strands(const blwi_cloth_bake* bake, const blwi_cloth_edges* edges, strand* strands) {
    size_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        if (can_move(bake, edges->items[i])) {
            strands[count++] = strand_of(bake->shape->particles, edges->items[i]);
        }
    }
    qsort(strands, count, sizeof *strands, compare_strands);
    return count;
}

/* `firsts` has where each link's strands begin, and where the last one's end. */
static blw_result write_links(blwi_cloth_bake* bake, const strand* strands, const uint32_t* firsts, size_t count,
                              blwi_cloth_schedule schedule, blwi_cloth_links* list) {
    blw_cloth_shape* shape = bake->shape;
    constant_pool pool = {.width = shape->model.corner_size};
    BLWI_CLOTH_NEED(
        bake, BLWI_CLOTH_TAKE(&bake->scratch, pool.values, (count + 1) * BLWI_CLOTH_LINK_CONSTANTS * pool.width) &&
                  BLWI_CLOTH_TAKE(&shape->store, list->links, schedule.length + BLWI_CLOTH_LOOKAHEAD));
    list->count = schedule.length;
    const uint32_t guard = (uint32_t)shape->model.cell_count * CELL;
    const blwi_cloth_link idle = {guard, guard, add_constants(bake, &pool, NULL, 0), true};
    for (size_t i = 0; i < schedule.length + BLWI_CLOTH_LOOKAHEAD; i++) {
        list->links[i] = idle;
    }
    for (size_t i = 0; i < count; i++) {
        const strand* first = &strands[firsts[i]];
        const size_t size = firsts[i + 1] - firsts[i];
        const uint32_t constants = add_constants(bake, &pool, first, size);
        list->links[schedule.turns[i]] =
            (blwi_cloth_link){first->a, first->b, constants, is_balanced(bake, first, size)};
    }
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_TAKE(&shape->store, list->constants, pool.used));
    memcpy(list->constants, pool.values, pool.used * sizeof(float));
    return BLW_OK;
}

static blw_result pack_in_cells(blwi_cloth_bake* bake, const blwi_cloth_edges* edges, blwi_cloth_job* jobs,
                                blwi_cloth_links* list) {
    strand* strands = NULL;
    uint32_t* firsts = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_TAKE(&bake->scratch, strands, edges->count) &&
                              BLWI_CLOTH_TAKE(&bake->scratch, firsts, edges->count + 1));
    const size_t strand_count = list_strands(bake, edges, strands);
    uint32_t count = 0;
    for (uint32_t i = 0; i < strand_count; i++) {
        if (i == 0 || strands[i].a != strands[i - 1].a || strands[i].b != strands[i - 1].b) {
            jobs[count] =
                (blwi_cloth_job){{strands[i].a / CELL, strands[i].b / CELL}, count, depth_of(bake, strands[i].edge)};
            firsts[count++] = i;
        }
    }
    firsts[count] = (uint32_t)strand_count;
    blwi_cloth_schedule schedule;
    BLWI_TRY(blwi_cloth_order_jobs(bake, jobs, count, LINK_WINDOW, &schedule));
    return write_links(bake, strands, firsts, count, schedule, list);
}

static blw_result pack_in_rows(blwi_cloth_bake* bake, const blwi_cloth_edges* edges, blwi_cloth_job* jobs,
                               blwi_cloth_links* list) {
    blwi_cloth_edge* moving = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_TAKE(&bake->scratch, moving, edges->count));
    uint32_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        const blwi_cloth_edge edge = edges->items[i];
        if (can_move(bake, edge)) {
            jobs[count] = (blwi_cloth_job){{edge.a, edge.b}, count, depth_of(bake, edge)};
            moving[count++] = edge;
        }
    }
    /* A small shape has too few links to fill the longer window. */
    const bool is_roomy = bake->shape->info.particle_count >= (size_t)4 * BUNDLE_WINDOW;
    blwi_cloth_schedule schedule;
    BLWI_TRY(blwi_cloth_order_jobs(bake, jobs, count, is_roomy ? BUNDLE_WINDOW : MIN_BUNDLE_WINDOW, &schedule));
    list->count = (schedule.length + LANES - 1) / LANES;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_TAKE(&bake->shape->store, list->bundles, list->count + 1));
    const uint32_t guard = (uint32_t)bake->shape->model.cell_count * LANES * BLWI_CLOTH_ROW;
    for (size_t turn = 0; turn < (list->count + 1) * LANES; turn++) {
        list->bundles[turn / LANES].a[turn % LANES] = guard;
        list->bundles[turn / LANES].b[turn % LANES] = guard;
        list->bundles[turn / LANES].weight_a[turn % LANES] = 1;
    }
    for (size_t i = 0; i < count; i++) {
        blwi_cloth_bundle* bundle = &list->bundles[schedule.turns[i] / LANES];
        const size_t lane = schedule.turns[i] % LANES;
        bundle->a[lane] = moving[i].a * BLWI_CLOTH_ROW;
        bundle->b[lane] = moving[i].b * BLWI_CLOTH_ROW;
        bundle->rest[lane] = moving[i].rest;
        bundle->weight_a[lane] = bake->drafts[moving[i].a].inverse_mass;
        bundle->weight_b[lane] = bake->drafts[moving[i].b].inverse_mass;
    }
    return BLW_OK;
}

blw_result blwi_cloth_pack_links(blwi_cloth_bake* bake, blwi_cloth_link_kind kind) {
    const blwi_cloth_edges* edges = &bake->edges[kind];
    blwi_cloth_model* model = &bake->shape->model;
    blwi_cloth_job* jobs = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_TAKE(&bake->scratch, jobs, edges->count));
    return model->layout == BLWI_CLOTH_SCATTERED ? pack_in_rows(bake, edges, jobs, &model->links[kind])
                                                 : pack_in_cells(bake, edges, jobs, &model->links[kind]);
}
