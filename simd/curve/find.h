/* The kernels that find pieces. Part of evaluate.c. */
#ifndef BLWI_SIMD_CURVE_FIND_H
#define BLWI_SIMD_CURVE_FIND_H

#include "simd/curve/kernels.h"
#include "simd/wide.h"
#include "simd/wrap/kernels.h"

/* For the rare time in a crowded cell. */
WIDE_INLINE uint32_t search_run(const blwi_piece_table* table, const blwi_piece_run* run, uint32_t time) {
    uint32_t piece = run->first_piece;
    for (uint32_t left = run->piece_count; left > 1; left -= left / 2) {
        piece += table->starts[piece + left / 2] <= time ? left / 2 : 0;
    }
    return piece << table->row_shift;
}

/* Searches for the lanes that the grid left just before their run. `runs` is NULL if all are in `first_run`. */
WIDE_COLD void search_crowded(const blwi_piece_table* table, const blwi_piece_run* first_run, const uint32_t* runs,
                              const uint32_t* times, uint32_t* pieces) {
    for (size_t lane = 0; lane < WIDE; lane++) {
        const blwi_piece_run* run = first_run + (runs != NULL ? runs[lane] : 0);
        if (pieces[lane] == (run->first_piece - 1) << table->row_shift) {
            pieces[lane] = search_run(table, run, times[lane]);
        }
    }
}

static void find_in_run(const blwi_piece_table* table, const blwi_piece_run* run, const uint32_t* times, size_t count,
                        uint32_t* pieces) {
    const uint32_t* cells = wide_opaque(table->cells + run->first_cell);
    const int shift = (int)run->shift;
    const int row_shift = table->row_shift;
    const wi before_first = wi_set((int32_t)run->first_piece - 1);
    for (size_t i = 0; i < count; i += WIDE) {
        const void* lanes[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = &cells[times[i + lane] >> shift];
        }
        const wi number = wi_shift_right(wi_add(wi_load_lanes(lanes), wi_load(times + i)), shift);
        wi_store(pieces + i, wi_shift_left(wi_add(number, before_first), row_shift));
        if (WIDE_RARELY(wi_any(wi_equal(number, wi_set(0))))) {
            search_crowded(table, run, NULL, times + i, pieces + i);
        }
    }
}

/* Each lane's first cell, shift and first piece. */
WIDE_INLINE void load_runs(const blwi_piece_run* all, const uint32_t* runs, wf fields[4]) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = (const float*)(const void*)&all[runs[lane]];
    }
    wf_load_rows(rows, fields);
}

/* In two passes, so that the cells' addresses have left the vector unit by the time they are needed. */
static void find_in_runs(const blwi_piece_table* table, const uint32_t* runs, const uint32_t* times, size_t count,
                         uint32_t* pieces) {
    const uint32_t* cells = table->cells;
    const blwi_piece_run* all = table->runs;
    const int row_shift = table->row_shift;
    _Alignas(32) uint32_t shifts[BLWI_BLOCK];
    _Alignas(32) uint32_t firsts[BLWI_BLOCK];
    for (size_t i = 0; i < count; i += WIDE) {
        wf run[4];
        load_runs(all, runs + i, run);
        wi_store(pieces + i, wi_add(wf_bits(run[0]), wi_shift_right_each(wi_load(times + i), wf_bits(run[1]))));
        wf_store(shifts + i, run[1]);
        wi_store(firsts + i, wi_sub(wf_bits(run[2]), wi_set(1)));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const void* lanes[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = &cells[pieces[i + lane]];
        }
        const wi number = wi_shift_right_each(wi_add(wi_load_lanes(lanes), wi_load(times + i)), wi_load(shifts + i));
        wi_store(pieces + i, wi_shift_left(wi_add(number, wi_load(firsts + i)), row_shift));
        if (WIDE_RARELY(wi_any(wi_equal(number, wi_set(0))))) {
            search_crowded(table, all, runs + i, times + i, pieces + i);
        }
    }
}

/* A binary search in each lane, a level at a time over the whole block, so that the loads overlap. */
static void rank_clips(const uint32_t* sorted, uint32_t sorted_count, const uint32_t* clips, size_t count,
                       uint32_t* ranks) {
    memset(ranks, 0, count * sizeof *ranks);
    for (uint32_t left = sorted_count; left > 0; left = left > 1 ? left - left / 2 : 0) {
        const uint32_t* probed = wide_opaque(sorted + left / 2);
        for (size_t i = 0; i < count; i += WIDE) {
            const void* lanes[WIDE];
            WIDE_UNROLL
            for (size_t lane = 0; lane < WIDE; lane++) {
                lanes[lane] = &probed[ranks[i + lane]];
            }
            const wi probe = wi_load_lanes(lanes);
            const wi clip = wi_load(clips + i);
            const wi rank = wi_load(ranks + i);
            wi_store(ranks + i, left > 1
                                    ? wi_add(rank, wi_and_not(wi_set((int32_t)(left / 2)), wi_greater(probe, clip)))
                                    : wi_select(wi_equal(probe, clip), rank, wi_set((int32_t)sorted_count)));
        }
    }
}

#endif
