/* Each particle's nearest pin, and how far it is along the cloth: Dijkstra's search from all the pins at once. */
#include "cloth/bake/bake.h"

typedef struct neighbour {
    uint32_t particle;
    float distance;
} neighbour;

typedef struct search {
    uint32_t* firsts; /* Where each particle's neighbours begin. */
    neighbour* neighbours;
    neighbour* heap;
    size_t heap_size;
} search;

static void heap_push(search* state, neighbour entry) {
    size_t at = state->heap_size++;
    for (; at > 0 && entry.distance < state->heap[(at - 1) / 2].distance; at = (at - 1) / 2) {
        state->heap[at] = state->heap[(at - 1) / 2];
    }
    state->heap[at] = entry;
}

static neighbour heap_pop(search* state) {
    BLWI_ASSERT(state->heap_size > 0);
    const neighbour nearest = state->heap[0];
    const neighbour last = state->heap[--state->heap_size];
    size_t at = 0;
    for (size_t child = 1; child < state->heap_size; child = 2 * at + 1) {
        child += child + 1 < state->heap_size && state->heap[child + 1].distance < state->heap[child].distance;
        if (last.distance <= state->heap[child].distance) {
            break;
        }
        state->heap[at] = state->heap[child];
        at = child;
    }
    state->heap[at] = last;
    return nearest;
}

/* Bend links are left out: they cut across a curved cloth. */
static blw_result list_neighbours(blwi_cloth_bake* bake, search* state) {
    const size_t particle_count = bake->shape->info.particle_count;
    const size_t ends = 2 * (bake->edges[BLWI_CLOTH_SHEAR_LINKS].count + bake->edges[BLWI_CLOTH_STRETCH_LINKS].count);
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, state->firsts, particle_count + 1) &&
                              BLWI_CLOTH_SCRATCH(bake, state->neighbours, ends) &&
                              BLWI_CLOTH_SCRATCH(bake, state->heap, ends + particle_count));
    for (int kind = BLWI_CLOTH_SHEAR_LINKS; kind <= BLWI_CLOTH_STRETCH_LINKS; kind++) {
        for (size_t i = 0; i < bake->edges[kind].count; i++) {
            state->firsts[bake->edges[kind].items[i].a]++;
            state->firsts[bake->edges[kind].items[i].b]++;
        }
    }
    for (size_t p = 1; p <= particle_count; p++) {
        state->firsts[p] += state->firsts[p - 1];
    }
    for (int kind = BLWI_CLOTH_SHEAR_LINKS; kind <= BLWI_CLOTH_STRETCH_LINKS; kind++) {
        for (size_t i = 0; i < bake->edges[kind].count; i++) {
            const blwi_cloth_edge edge = bake->edges[kind].items[i];
            state->neighbours[--state->firsts[edge.a]] = (neighbour){edge.b, edge.rest};
            state->neighbours[--state->firsts[edge.b]] = (neighbour){edge.a, edge.rest};
        }
    }
    return BLW_OK;
}

static void spread_from_pins(search* state, blwi_cloth_particle* particles) {
    while (state->heap_size > 0) {
        const neighbour nearest = heap_pop(state);
        const blwi_cloth_particle* from = &particles[nearest.particle];
        if (nearest.distance > from->tether_length) {
            continue;
        }
        for (size_t i = state->firsts[nearest.particle]; i < state->firsts[nearest.particle + 1]; i++) {
            const neighbour next = {state->neighbours[i].particle, from->tether_length + state->neighbours[i].distance};
            blwi_cloth_particle* to = &particles[next.particle];
            if (to->anchor == BLW_NONE || next.distance < to->tether_length) {
                to->anchor = from->anchor;
                to->tether_length = next.distance;
                heap_push(state, next);
            }
        }
    }
}

blw_result blwi_cloth_find_anchors(blwi_cloth_bake* bake) {
    blwi_cloth_particle* particles = bake->shape->particles;
    const size_t count = bake->shape->info.particle_count;
    search state = {0};
    BLWI_TRY(list_neighbours(bake, &state));
    for (uint32_t p = 0; p < count; p++) {
        if (particles[p].pin != BLW_NONE) {
            particles[p].anchor = p;
            heap_push(&state, (neighbour){p, 0});
        }
    }
    spread_from_pins(&state, particles);
    /* A path along edges zigzags. On a grid or a rope the straight line is the true one. */
    for (size_t p = 0; p < count && bake->desc->mesh == NULL; p++) {
        if (particles[p].anchor != BLW_NONE) {
            particles[p].tether_length = blwi_vec3_distance(particles[p].rest, particles[particles[p].anchor].rest);
        }
    }
    return BLW_OK;
}
