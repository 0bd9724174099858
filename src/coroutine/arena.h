/* The memory for coroutines' states: blocks of any size from one reserved range, taken and given back in constant time.
 * Free neighbours merge, and blocks never move. A block is named by its offset, which is never 0.
 *
 * It is a segregated-fit allocator with boundary tags (Knuth, The Art of Computer Programming, vol. 1, section 2.5),
 * which finds a bin by a bitmap as TLSF does (Masmano, Ripoll, Crespo and Real, "TLSF: a New Dynamic Memory Allocator
 * for Real-Time Systems", 2004). */
#ifndef BLWI_COROUTINE_ARENA_H
#define BLWI_COROUTINE_ARENA_H

#include "core/assert.h"
#include "core/context.h"
#include "core/snapshot.h"

enum {
    BLWI_ARENA_UNIT = 16, /* Sizes are multiples of this. */
    BLWI_ARENA_FIRST = 8, /* The first block's offset. It puts what follows a 24-byte header on a unit boundary. */
    BLWI_ARENA_BINS = 64,
    BLWI_ARENA_MAX_BYTES = 0x7FFFFF00,

    /* A block begins with a 32-bit tag: its size and four flags. These two flags are the taker's. */
    BLWI_ARENA_USER_BITS = 0xC
};

typedef struct blwi_arena {
    unsigned char* bytes;
    uint32_t end;
    uint32_t top;                   /* All from here on is free, and in no bin. */
    uint32_t binned_bytes;          /* In the free blocks below the top. */
    uint64_t filled_bins;           /* A bit for each bin that has a block. */
    uint32_t bins[BLWI_ARENA_BINS]; /* Lists of free blocks, by size. */
} blwi_arena;

/* `size` is at most BLWI_ARENA_MAX_BYTES. False if memory ran out. */
bool blwi_arena_reserve(const blw_context* context, blwi_arena* arena, uint32_t size);
void blwi_arena_free(const blw_context* context, blwi_arena* arena);

/* Gives every block back. */
void blwi_arena_clear(blwi_arena* arena);

/* A block of `size` bytes, tag included, and zeroed after the tag. 0 if there is no room. */
uint32_t blwi_arena_take(blwi_arena* arena, size_t size);
void blwi_arena_give_back(blwi_arena* arena, uint32_t block);

uint32_t blwi_arena_block_size(const blwi_arena* arena, uint32_t block);
void blwi_arena_walk(blwi_snapshot* snapshot, blwi_arena* arena);

#endif
