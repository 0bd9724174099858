#include "core/pool.h"

#include "core/bits.h"

#include <string.h>

enum {
    WORD_BITS = BLWI_POOL_WORD_BITS,
    LEAST_IMPLIED = 2 /* Fewer would save less than their span takes. */
};

/* Neighbouring slots that are in use. */
typedef struct run {
    uint32_t first;
    uint32_t count;
} run;

/* How a snapshot holds neighbouring slots: some as they are, and then some that each follow from the one before. */
typedef struct span {
    uint32_t copied;
    uint32_t implied;
} span;

static void flip_in_use(blwi_pool* pool, uint32_t slot) {
    pool->in_use[slot / WORD_BITS] ^= UINT64_C(1) << slot % WORD_BITS;
}

/* The first slot from this one on that is in use, or that is blank. `touched` if there is none before that. */
static uint32_t find_slot(const blwi_pool* pool, uint32_t slot, bool in_use) {
    for (; slot < pool->touched; slot = (slot / WORD_BITS + 1) * WORD_BITS) {
        const uint64_t word = pool->in_use[slot / WORD_BITS];
        const uint64_t bits = (in_use ? word : ~word) >> slot % WORD_BITS;
        if (bits != 0) {
            return slot + blwi_lowest_bit(bits);
        }
    }
    return pool->touched;
}

/* The run after the last is empty. */
static run run_after(const blwi_pool* pool, run previous) {
    const uint32_t first = find_slot(pool, previous.first + previous.count, true);
    return (run){first, find_slot(pool, first, false) - first};
}

bool blwi_pool_reserve(const blw_context* context, blwi_pool* pool, uint32_t capacity) {
    _Static_assert(sizeof(blwi_pool_slot) == sizeof(uint64_t), "the slots and their bits share a block");
    if (capacity <= pool->capacity) {
        return true;
    }
    blwi_pool_slot* slots = blwi_allocate(context, capacity + blwi_pool_words(capacity), sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    uint64_t* in_use = (void*)(slots + capacity);
    if (pool->touched > 0) {
        memcpy(slots, pool->slots, pool->touched * sizeof *slots);
        memcpy(in_use, pool->in_use, blwi_pool_words(pool->touched) * sizeof *in_use);
    }
    blwi_release(context, pool->slots);
    pool->slots = slots;
    pool->in_use = in_use;
    pool->capacity = capacity;
    return true;
}

void blwi_pool_free(const blw_context* context, blwi_pool* pool) {
    blwi_release(context, pool->slots);
    *pool = (blwi_pool){0};
}

uint32_t blwi_pool_take(blwi_pool* pool) {
    uint32_t slot = pool->first_free;
    if (pool->free_count > 0) {
        BLWI_ASSERT(slot < pool->touched && !blwi_pool_is_taken(pool, slot));
        pool->first_free = pool->slots[slot].next_free;
        pool->free_count--;
        if (pool->keeps_free_list) {
            flip_in_use(pool, slot);
        }
    } else if (pool->live < pool->capacity) {
        slot = find_slot(pool, pool->first_blank, false);
        pool->first_blank = slot + 1;
        pool->touched += slot == pool->touched;
        pool->slots[slot] = (blwi_pool_slot){.generation = pool->blank_generation};
        flip_in_use(pool, slot);
    } else {
        return BLW_NONE;
    }
    pool->slots[slot].generation++;
    pool->live++;
    return slot;
}

void blwi_pool_take_slot(blwi_pool* pool, uint32_t slot) {
    BLWI_ASSERT(!pool->keeps_free_list && slot < pool->capacity && !blwi_pool_is_taken(pool, slot));
    pool->slots[slot] = (blwi_pool_slot){.generation = pool->blank_generation + 1};
    pool->touched = slot < pool->touched ? pool->touched : slot + 1;
    pool->live++;
    flip_in_use(pool, slot);
}

void blwi_pool_give_back(blwi_pool* pool, uint32_t slot) {
    BLWI_ASSERT(blwi_pool_is_taken(pool, slot));
    pool->slots[slot].generation++;
    pool->slots[slot].next_free = pool->first_free;
    pool->first_free = slot;
    pool->free_count++;
    pool->live--;
    if (pool->keeps_free_list) {
        flip_in_use(pool, slot);
    }
}

void blwi_pool_trim(blwi_pool* pool) {
    BLWI_ASSERT(!pool->keeps_free_list);
    for (; pool->free_count > 0; pool->free_count--) {
        const uint32_t slot = pool->first_free;
        const blwi_pool_slot freed = pool->slots[slot];
        /* Generations wrap round, so the later of two is the one less than half the range ahead. */
        if (freed.generation - pool->blank_generation <= INT32_MAX) {
            pool->blank_generation = freed.generation;
        }
        flip_in_use(pool, slot);
        pool->first_blank = slot < pool->first_blank ? slot : pool->first_blank;
        pool->first_free = freed.next_free;
    }
    while (pool->touched > 0 && !blwi_pool_is_taken(pool, pool->touched - 1)) {
        pool->touched--;
    }
}

uint32_t blwi_pool_next(const blwi_pool* pool, uint32_t slot) {
    slot = find_slot(pool, slot, true);
    return slot < pool->touched ? slot : BLW_NONE;
}

void blwi_pool_clear(blwi_pool* pool) {
    for (run each = run_after(pool, (run){0}); each.count > 0; each = run_after(pool, each)) {
        memset(pool->slots + each.first, 0, each.count * sizeof *pool->slots);
    }
    if (pool->touched > 0) {
        memset(pool->in_use, 0, blwi_pool_words(pool->touched) * sizeof *pool->in_use);
    }
    *pool = (blwi_pool){.slots = pool->slots,
                        .in_use = pool->in_use,
                        .capacity = pool->capacity,
                        .keeps_free_list = pool->keeps_free_list};
}

static uint32_t count_implied(const blwi_pool* pool, uint32_t first) {
    blwi_pool_slot expected = blwi_pool_successor(pool->slots[first - 1]);
    uint32_t slot = first;
    for (; slot < pool->touched && memcmp(&pool->slots[slot], &expected, sizeof expected) == 0; slot++) {
        expected = blwi_pool_successor(expected);
    }
    return slot - first;
}

/* Looking for runs is slower than copying, so it is done only after a burst. */
static span span_from(const blwi_pool* pool, uint32_t first) {
    const bool is_after_burst = blwi_pool_is_excess(pool->free_count, pool->live);
    for (uint32_t slot = first + 1; is_after_burst && slot < pool->touched; slot++) {
        const uint32_t implied = count_implied(pool, slot);
        if (implied >= LEAST_IMPLIED) {
            return (span){slot - first, implied};
        }
    }
    return (span){pool->touched - first, 0};
}

static void walk_every_slot(blwi_snapshot* snapshot, blwi_pool* pool) {
    const bool is_restoring = snapshot->restoring != NULL;
    for (uint32_t first = 0; first < pool->touched;) {
        span each = is_restoring ? (span){0} : span_from(pool, first);
        BLWI_SNAPSHOT_VALUE(snapshot, each);
        BLWI_ASSERT(each.copied > 0);
        blwi_snapshot_field(snapshot, pool->slots + first, each.copied * sizeof *pool->slots);
        first += each.copied;
        blwi_pool_slot last = pool->slots[first - 1];
        for (uint32_t i = 0; is_restoring && i < each.implied; i++) {
            pool->slots[first + i] = last = blwi_pool_successor(last);
        }
        first += each.implied;
    }
}

void blwi_pool_walk(blwi_snapshot* snapshot, blwi_pool* pool) {
    /* A restore writes only the snapshot's slots, and no other may then read as taken. */
    if (snapshot->restoring != NULL) {
        blwi_pool_clear(pool);
    }
    BLWI_SNAPSHOT_VALUE(snapshot, pool->touched);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->live);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->free_count);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->first_free);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->first_blank);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->blank_generation);
    blwi_snapshot_field(snapshot, pool->in_use, blwi_pool_words(pool->touched) * sizeof *pool->in_use);
    if (pool->keeps_free_list) {
        walk_every_slot(snapshot, pool);
    } else {
        blwi_pool_walk_rows(snapshot, pool, pool->slots, sizeof *pool->slots);
    }
}

void blwi_pool_walk_rows(blwi_snapshot* snapshot, const blwi_pool* pool, void* rows, size_t row_size) {
    for (run each = run_after(pool, (run){0}); each.count > 0; each = run_after(pool, each)) {
        blwi_snapshot_field(snapshot, (char*)rows + each.first * row_size, each.count * row_size);
    }
}

uint64_t blwi_pool_hash(uint64_t seed, const blwi_pool* pool) {
    const uint32_t counts[] = {pool->touched, pool->live, pool->first_free};
    uint64_t hash = blw_hash(seed + pool->blank_generation, counts, sizeof counts);
    if (pool->keeps_free_list) {
        return blw_hash(hash, pool->slots, pool->touched * sizeof *pool->slots);
    }
    run each = run_after(pool, (run){0});
    do {
        hash = blw_hash(hash + each.first, each.count > 0 ? pool->slots + each.first : NULL,
                        each.count * sizeof *pool->slots);
        each = run_after(pool, each);
    } while (each.count > 0);
    return hash;
}
