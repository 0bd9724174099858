/* Orders links for the solver: outward from the pins, which spreads the stretch evenly, and with dependent links
 * apart, which keeps the CPU busy. */
#include "cloth/bake/bake.h"

#include <stdlib.h>

enum {
    /* Bounds the search for a link that is ready, where thousands of links meet in one particle. */
    MAX_LOOKAHEAD = 256
};

static int compare_links(const void* left, const void* right) {
    const blwi_cloth_order_key* a = left;
    const blwi_cloth_order_key* b = right;
    if (a->depth != b->depth) {
        return a->depth < b->depth ? -1 : 1;
    }
    return blwi_cloth_compare(a->item, b->item);
}

/* Moves the first link that is ready to the front, and keeps the others' order. */
static bool bring_forward(blwi_cloth_order_key* keys, size_t count, const size_t* free_at, size_t now) {
    for (size_t i = 0; i < count && i < MAX_LOOKAHEAD; i++) {
        const blwi_cloth_order_key key = keys[i];
        if (free_at[key.touches[0]] <= now && free_at[key.touches[1]] <= now) {
            for (; i > 0; i--) {
                keys[i] = keys[i - 1];
            }
            keys[0] = key;
            return true;
        }
    }
    return false;
}

blw_result blwi_cloth_order_links(blwi_cloth_bake* bake, blwi_cloth_order_key* keys, size_t count, size_t window,
                                  blwi_cloth_schedule* schedule) {
    size_t* free_at = NULL;
    BLWI_ASSERT(window > 0);
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, free_at, bake->shape->info.particle_count) &&
                              BLWI_CLOTH_SCRATCH(bake, schedule->places, count));
    qsort(keys, count, sizeof *keys, compare_links);
    size_t now = 0;
    for (size_t done = 0; done < count; now++) {
        if (bring_forward(keys + done, count - done, free_at, now)) {
            free_at[keys[done].touches[0]] = now + window;
            free_at[keys[done].touches[1]] = now + window;
            schedule->places[keys[done].item] = (uint32_t)now;
            done++;
        }
    }
    schedule->length = now;
    return BLW_OK;
}
