/* Storing a block's values at their destinations, in the order of the lanes. A resolver is asked just before its
 * write, so that what it sees does not depend on where a block ends. */
#include "tween/pool.h"

#include <string.h>

enum {
    STORES_AT_ONCE = 8
};

static uint32_t writes_of(uint32_t form) {
    return (form & BLWI_FORM_WRITES) >> BLWI_FORM_WRITES_SHIFT;
}

static void lose_row(blw_tween_pool* pool, uint32_t lane) {
    const uint32_t writes = writes_of(pool->lanes.columns.form[lane]);
    uint32_t head = pool->lanes.rows[lane].head;
    const uint32_t width = pool->channels[head].row_width;
    for (uint32_t k = 0; k < width; k++, head = pool->channels[head].next_head) {
        if ((writes >> k & 1U) != 0) {
            blwi_claim_lose(pool, head);
        }
    }
}

/* The rows of one value ask its resolver once between them. */
typedef struct resolution {
    const blwi_lane_site* site; /* The last that was resolved. */
    char* found;
} resolution;

/* NULL if the value is gone. */
static inline float* find_address(blw_tween_pool* pool, const blwi_lane_site* site, uint32_t lane, uint32_t form,
                                  resolution* last) {
    if (site->destination.resolve == NULL) {
        return site->destination.data;
    }
    if ((form & BLWI_FORM_FOLLOWS) == 0 || site - 1 != last->site ||
        !blwi_destination_equal(&site[-1].destination, &site->destination)) {
        last->found = site->destination.resolve(site->destination.data, site->destination.key);
    }
    last->site = site;
    if (last->found == NULL) {
        lose_row(pool, lane);
        return NULL;
    }
    return (float*)(last->found + site->offset);
}

/* A value may be an int, so it is copied as bytes. */
static void write_floats(float* const* addresses, const float* values, size_t count) {
    size_t i = 0;
    for (; i + STORES_AT_ONCE <= count; i += STORES_AT_ONCE) {
        for (size_t k = 0; k < STORES_AT_ONCE; k++) {
            memcpy(addresses[i + k], &values[i + k], sizeof(float));
        }
    }
    for (; i < count; i++) {
        memcpy(addresses[i], &values[i], sizeof(float));
    }
}

/* `floats` is a constant. */
static inline void write_whole_rows(float* const* addresses, const float* values, size_t floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(addresses[i], values + i * BLWI_ROW_FLOATS, floats * sizeof(float));
    }
}

/* For a row with no gap. Three stores whatever its width, since a branch on that would often be mispredicted: the first
 * two floats, the last two, and the first. A single float's pairs go to the sink. */
static inline void write_row(float* address, uint32_t writes, const float* row, float* sink) {
    static const uint8_t last_pairs[1 << BLWI_ROW_FLOATS] = {[0x7] = 1, [0xF] = 2};
    const size_t last_pair = last_pairs[writes];
    float* pairs = writes > 1 ? address : sink;
    memcpy(pairs, row, 2 * sizeof(float));
    memcpy(pairs + last_pair, row + last_pair, 2 * sizeof(float));
    memcpy(address, row, sizeof(float));
}

static inline void write_around_gaps(float* address, uint32_t writes, const float* row, float* sink) {
    for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
        memcpy((writes >> k & 1U) != 0 ? address + k : sink, row + k, sizeof(float));
    }
}

/* `stride` is a constant. */
static inline void write_each(blw_tween_pool* pool, uint32_t first, uint32_t end, const float* values, size_t stride) {
    float* const* addresses = pool->lanes.addresses;
    const uint32_t* forms = pool->lanes.columns.form;
    const blwi_lane_site* sites = pool->lanes.sites;
    resolution last = {0};
    for (size_t lane = first; lane < end; lane++, values += stride) {
        const uint32_t form = forms[lane];
        float* address = addresses[lane];
        if ((form & BLWI_FORM_INDIRECT) != 0) {
            const blwi_lane_site* site = &sites[lane];
            address = find_address(pool, site, (uint32_t)lane, form, &last);
            if (address == NULL) {
                continue;
            }
            if (site->layered_head != BLW_NONE) {
                blwi_layers_write_row(pool, (uint32_t)lane, writes_of(form), values, address);
                continue;
            }
            if (stride > 1 && blwi_has_gap(writes_of(form))) {
                write_around_gaps(address, writes_of(form), values, pool->lanes.sink);
                continue;
            }
        }
        if (stride == 1) {
            memcpy(address, values, sizeof(float));
        } else {
            write_row(address, writes_of(form), values, pool->lanes.sink);
        }
    }
}

void blwi_lanes_write(blw_tween_pool* pool, const blwi_tween_block* block, uint32_t block_first, uint32_t first,
                      uint32_t end) {
    BLWI_ASSERT(first >= block_first && first <= end && end - block_first <= BLWI_TWEEN_BLOCK);
    const bool is_wide = blwi_tween_block_is_wide(block);
    const float* values = block->values + (size_t)(first - block_first) * (is_wide ? BLWI_ROW_FLOATS : 1);
    float* const* addresses = pool->lanes.addresses + first;
    const bool is_direct = (block->any_form & BLWI_FORM_INDIRECT) == 0;
    const uint32_t shared =
        is_direct && writes_of(block->any_form ^ block->every_form) == 0 ? writes_of(block->any_form) : 0;
    if (!is_wide) {
        is_direct ? write_floats(addresses, values, end - first) : write_each(pool, first, end, values, 1);
    } else if (shared == 0x3) {
        write_whole_rows(addresses, values, 2, end - first);
    } else if (shared == 0x7) {
        write_whole_rows(addresses, values, 3, end - first);
    } else if (shared == 0xF) {
        write_whole_rows(addresses, values, 4, end - first);
    } else {
        write_each(pool, first, end, values, BLWI_ROW_FLOATS);
    }
}
