/* The counts come first, then a bit for each slot that is listed, and then the listed slots. Of a pool that is trimmed,
 * those in use are listed. Of one that keeps its free list, all are but the free ones that follow from the slot before,
 * as most do after a burst. */
#include "save/pool.h"

#include "core/capacity.h"

#include <string.h>

enum {
    MOST_SLOTS = 2 * BLWI_MAX_CAPACITY /* A scheduler's tasks and its history. */
};

typedef struct stored_counts {
    uint32_t touched;
    uint32_t first_free;
    uint32_t blank_generation;
} stored_counts;

static bool is_listed(const blwi_pool* pool, uint32_t slot) {
    if (slot == 0 || blwi_pool_is_taken(pool, slot)) {
        return true;
    }
    const blwi_pool_slot implied = blwi_pool_successor(pool->slots[slot - 1]);
    return memcmp(&implied, &pool->slots[slot], sizeof implied) != 0;
}

void blwi_export_pool(blwi_exporter* exporter, const blwi_pool* pool) {
    blwi_writer* writer = exporter->writer;
    blwi_write_array(writer, &(stored_counts){pool->touched, pool->first_free, pool->blank_generation}, 1,
                     sizeof(stored_counts));
    const size_t words = blwi_pool_words(pool->touched);
    if (!pool->keeps_free_list) {
        blwi_write_array(writer, pool->in_use, words, sizeof *pool->in_use);
        for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
            blwi_write_array(writer, &pool->slots[slot], 1, sizeof *pool->slots);
        }
        return;
    }
    unsigned char* bits = blwi_write_room(writer, words, sizeof(uint64_t));
    if (bits != NULL) {
        memset(bits, 0, words * sizeof(uint64_t));
    }
    for (uint32_t slot = 0; slot < pool->touched; slot++) {
        if (is_listed(pool, slot)) {
            blwi_write_array(writer, &pool->slots[slot], 1, sizeof *pool->slots);
            if (bits != NULL) {
                bits[slot / 8] |= (unsigned char)(1U << slot % 8);
            }
        }
    }
}

static bool has_bit(const unsigned char* bits, uint32_t slot) {
    return (bits[slot / 8] >> slot % 8 & 1) != 0;
}

/* NULL if they are wrong. */
static const unsigned char* read_bits(blwi_reader* reader, stored_counts* counts) {
    blwi_read_array(reader, counts, 1, sizeof *counts);
    const unsigned char* bits = blwi_read_view(reader, blwi_pool_words(counts->touched), sizeof(uint64_t));
    if (bits == NULL || counts->touched > MOST_SLOTS || counts->blank_generation % 2 != 0) {
        return NULL;
    }
    for (uint32_t slot = counts->touched; slot % BLWI_POOL_WORD_BITS != 0; slot++) {
        if (has_bit(bits, slot)) {
            return NULL;
        }
    }
    return bits;
}

uint32_t blwi_import_pool_slots(const blwi_importer* importer) {
    blwi_reader reader = importer->reader;
    stored_counts counts;
    return read_bits(&reader, &counts) != NULL ? counts.touched : 0;
}

static void read_slots_in_use(blwi_reader* reader, const unsigned char* bits, blwi_pool* pool) {
    if (pool->touched > 0) {
        memcpy(pool->in_use, bits, blwi_pool_words(pool->touched) * sizeof *pool->in_use);
    }
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        blwi_read_array(reader, &pool->slots[slot], 1, sizeof *pool->slots);
        ++*(blwi_pool_is_taken(pool, slot) ? &pool->live : &pool->free_count);
    }
}

static void read_every_slot(blwi_reader* reader, const unsigned char* bits, blwi_pool* pool) {
    blwi_pool_slot last = {0};
    for (uint32_t slot = 0; slot < pool->touched; slot++) {
        last = blwi_pool_successor(last);
        if (has_bit(bits, slot)) {
            blwi_read_array(reader, &last, 1, sizeof last);
        }
        pool->slots[slot] = last;
        if (blwi_pool_is_taken(pool, slot)) {
            pool->in_use[slot / BLWI_POOL_WORD_BITS] |= UINT64_C(1) << slot % BLWI_POOL_WORD_BITS;
            pool->live++;
        }
    }
    pool->free_count = pool->touched - pool->live;
}

static bool is_free(const blwi_pool* pool, uint32_t slot) {
    return slot < pool->touched && !blwi_pool_is_taken(pool, slot) &&
           (pool->keeps_free_list || has_bit((const unsigned char*)pool->in_use, slot));
}

/* Each slot counts as taken while the list is followed, so that none can come up twice. */
static bool free_list_is_whole(blwi_pool* pool) {
    uint32_t seen = 0;
    for (uint32_t slot = pool->first_free; seen < pool->free_count && is_free(pool, slot); seen++) {
        pool->slots[slot].generation++;
        slot = pool->slots[slot].next_free;
    }
    uint32_t slot = pool->first_free;
    for (uint32_t i = 0; i < seen; i++, slot = pool->slots[slot].next_free) {
        pool->slots[slot].generation--;
    }
    return seen == pool->free_count;
}

blw_result blwi_import_pool(blwi_importer* importer, blwi_pool* pool, blw_error* error) {
    blwi_reader* reader = &importer->reader;
    stored_counts counts;
    const unsigned char* bits = read_bits(reader, &counts);
    BLWI_READ_REQUIRE(reader, bits != NULL, error, "its handles are wrong");
    if (counts.touched > pool->capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "its handles need %u slots, and there are %u", (unsigned)counts.touched,
                         (unsigned)pool->capacity);
    }
    blwi_pool_clear(pool);
    pool->touched = counts.touched;
    pool->first_free = counts.first_free;
    pool->blank_generation = counts.blank_generation;
    if (pool->keeps_free_list) {
        pool->first_blank = pool->touched;
        read_every_slot(reader, bits, pool);
    } else {
        read_slots_in_use(reader, bits, pool);
    }
    BLWI_READ_REQUIRE(reader, free_list_is_whole(pool), error, "its list of free handles is wrong");
    return BLW_OK;
}

static bool grow(const blw_context* context, blwi_pool* pool, uint32_t slots, void* rows, size_t row_size) {
    void* old_rows = NULL;
    void* new_rows = blwi_allocate(context, slots, row_size);
    if (new_rows == NULL) {
        return false;
    }
    memcpy((void*)&old_rows, rows, sizeof old_rows);
    memcpy(rows, (void*)&new_rows, sizeof new_rows);
    blwi_release(context, old_rows);
    return blwi_pool_reserve(context, pool, slots);
}

blw_result blwi_import_growing_pool(blwi_importer* importer, const blw_context* context, blwi_pool* pool, void* rows,
                                    size_t row_size, blw_error* error) {
    const uint32_t slots = blwi_import_pool_slots(importer);
    if (slots > pool->capacity && !grow(context, pool, slots, rows, row_size)) {
        return BLWI_FAIL_MEMORY(error, "the saved handles");
    }
    return blwi_import_pool(importer, pool, error);
}
