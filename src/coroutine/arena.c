#include "coroutine/arena.h"

#include "core/bits.h"

#include <string.h>

/* A free block holds its tag, its neighbours in the bin, and in its last word its size. */
enum {
    IS_FREE = 1,
    FOLLOWS_FREE = 2,
    WORD = sizeof(uint32_t),
    NEXT = WORD,
    PREVIOUS = 2 * WORD,
    EXACT_BINS = 32 /* One for each small size. Each later bin spans a doubling. */
};

static uint32_t load(const blwi_arena* arena, uint32_t offset) {
    uint32_t word = 0;
    memcpy(&word, arena->bytes + offset, sizeof word);
    return word;
}

static void store(blwi_arena* arena, uint32_t offset, uint32_t word) {
    memcpy(arena->bytes + offset, &word, sizeof word);
}

static uint32_t bin_of(uint32_t size) {
    uint32_t units = size / BLWI_ARENA_UNIT;
    if (units < EXACT_BINS) {
        return units;
    }
    uint32_t bin = EXACT_BINS;
    for (; units >= 2 * EXACT_BINS; units /= 2) {
        bin++;
    }
    return bin;
}

/* The block lies between two taken ones, or at the start. */
static void add_to_bin(blwi_arena* arena, uint32_t block, uint32_t size) {
    BLWI_ASSERT(size >= BLWI_ARENA_UNIT && size % BLWI_ARENA_UNIT == 0 && block + size < arena->top);
    const uint32_t bin = bin_of(size);
    const uint32_t next = arena->bins[bin];
    store(arena, block, size | IS_FREE);
    store(arena, block + NEXT, next);
    store(arena, block + PREVIOUS, 0);
    store(arena, block + size - WORD, size);
    store(arena, block + size, load(arena, block + size) | FOLLOWS_FREE);
    if (next != 0) {
        store(arena, next + PREVIOUS, block);
    }
    arena->bins[bin] = block;
    arena->binned_bytes += size;
    arena->filled_bins |= UINT64_C(1) << bin;
}

/* Gives the block's size. */
static uint32_t remove_from_bin(blwi_arena* arena, uint32_t block) {
    BLWI_ASSERT((load(arena, block) & IS_FREE) != 0);
    const uint32_t size = blwi_arena_block_size(arena, block);
    const uint32_t bin = bin_of(size);
    const uint32_t next = load(arena, block + NEXT);
    const uint32_t previous = load(arena, block + PREVIOUS);
    if (next != 0) {
        store(arena, next + PREVIOUS, previous);
    }
    if (previous != 0) {
        store(arena, previous + NEXT, next);
    } else {
        arena->bins[bin] = next;
    }
    arena->binned_bytes -= size;
    if (arena->bins[bin] == 0) {
        arena->filled_bins &= ~(UINT64_C(1) << bin);
    }
    store(arena, block + size, load(arena, block + size) & ~(uint32_t)FOLLOWS_FREE);
    return size;
}

static uint32_t find_free(const blwi_arena* arena, uint32_t size) {
    const uint32_t bin = bin_of(size);
    uint32_t block = arena->bins[bin];
    if (block != 0 && blwi_arena_block_size(arena, block) >= size) {
        return block;
    }
    const uint64_t larger_bins = arena->filled_bins & ~UINT64_C(1) << bin;
    if (larger_bins != 0) {
        return arena->bins[blwi_lowest_bit(larger_bins)];
    }
    if (size <= arena->end - arena->top) {
        return 0;
    }
    /* The one search, which is made only where the other answer is to fail. */
    while (block != 0 && blwi_arena_block_size(arena, block) < size) {
        block = load(arena, block + NEXT);
    }
    return block;
}

bool blwi_arena_reserve(const blw_context* context, blwi_arena* arena, uint32_t size) {
    *arena = (blwi_arena){.top = BLWI_ARENA_FIRST, .end = BLWI_ARENA_FIRST + size};
    BLWI_ASSERT(size <= BLWI_ARENA_MAX_BYTES);
    arena->bytes = blwi_allocate(context, arena->end, 1);
    return arena->bytes != NULL;
}

void blwi_arena_free(const blw_context* context, blwi_arena* arena) {
    blwi_release(context, arena->bytes);
    arena->bytes = NULL;
}

void blwi_arena_clear(blwi_arena* arena) {
    *arena = (blwi_arena){.bytes = arena->bytes, .end = arena->end, .top = BLWI_ARENA_FIRST};
}

uint32_t blwi_arena_take(blwi_arena* arena, size_t size) {
    if (size > arena->end) {
        return 0;
    }
    const uint32_t rounded = ((uint32_t)size + BLWI_ARENA_UNIT - 1) / BLWI_ARENA_UNIT * BLWI_ARENA_UNIT;
    uint32_t block = find_free(arena, rounded);
    if (block != 0) {
        const uint32_t spare = remove_from_bin(arena, block) - rounded;
        if (spare > 0) {
            add_to_bin(arena, block + rounded, spare);
        }
    } else if (rounded <= arena->end - arena->top) {
        block = arena->top;
        arena->top += rounded;
    } else {
        return 0;
    }
    memset(arena->bytes + block, 0, rounded);
    store(arena, block, rounded);
    return block;
}

void blwi_arena_give_back(blwi_arena* arena, uint32_t block) {
    BLWI_ASSERT(block >= BLWI_ARENA_FIRST && block < arena->top && (load(arena, block) & IS_FREE) == 0);
    uint32_t end = block + blwi_arena_block_size(arena, block);
    if ((load(arena, block) & FOLLOWS_FREE) != 0) {
        block -= remove_from_bin(arena, block - load(arena, block - WORD));
    }
    if (end == arena->top) {
        arena->top = block;
        return;
    }
    if ((load(arena, end) & IS_FREE) != 0) {
        end += remove_from_bin(arena, end);
    }
    add_to_bin(arena, block, end - block);
}

uint32_t blwi_arena_block_size(const blwi_arena* arena, uint32_t block) {
    return load(arena, block) / BLWI_ARENA_UNIT * BLWI_ARENA_UNIT;
}

/* Leaves out the insides of the free blocks. There are no more of those than of taken ones. */
static void walk_blocks(blwi_snapshot* snapshot, blwi_arena* arena) {
    for (uint32_t block = BLWI_ARENA_FIRST; block < arena->top;) {
        blwi_snapshot_field(snapshot, arena->bytes + block, PREVIOUS + WORD);
        const uint32_t end = block + blwi_arena_block_size(arena, block);
        const uint32_t rest = (load(arena, block) & IS_FREE) != 0 ? end - WORD : block + PREVIOUS + WORD;
        blwi_snapshot_field(snapshot, arena->bytes + rest, end - rest);
        block = end;
    }
}

void blwi_arena_walk(blwi_snapshot* snapshot, blwi_arena* arena) {
    BLWI_SNAPSHOT_VALUE(snapshot, arena->top);
    BLWI_SNAPSHOT_VALUE(snapshot, arena->binned_bytes);
    BLWI_SNAPSHOT_VALUE(snapshot, arena->filled_bins);
    BLWI_SNAPSHOT_VALUE(snapshot, arena->bins);
    /* One copy is several times faster than a block at a time, so it is worth some waste. */
    if (arena->binned_bytes > arena->top - arena->top / 4) {
        walk_blocks(snapshot, arena);
    } else {
        blwi_snapshot_field(snapshot, arena->bytes, arena->top);
    }
}
