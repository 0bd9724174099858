/* The kernels that find pieces. Part of sample.c. */
#ifndef BLWI_SAMPLE_FIND_H
#define BLWI_SAMPLE_FIND_H

#include "simd/sample_kernels.h"
#include "simd/wide.h"

/* For the rare time in a crowded cell. */
WIDE_INLINE uint32_t search_run(const blwi_piece_table* table, const blwi_piece_run* run, uint32_t time) {
    uint32_t piece = run->first_piece;
    for (uint32_t left = run->piece_count; left > 1; left -= left / 2) {
        piece += table->starts[piece + left / 2] <= time ? left / 2 : 0;
    }
    return piece;
}

static void find_in_run(const blwi_piece_table* table, const blwi_piece_run* run, const uint32_t* times, size_t count,
                        uint32_t* pieces) {
    const uint32_t* cells = table->cells + run->first_cell;
    const int shift = (int)run->shift;
    const uint32_t before_first = run->first_piece - 1;
    for (size_t i = 0; i < count; i += WIDE) {
        const void* lanes[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = &cells[times[i + lane] >> shift];
        }
        const wi number = wi_shift_right(wi_add(wi_load_lanes(lanes), wi_load(times + i)), shift);
        wi_store(pieces + i, wi_add(number, wi_set((int32_t)before_first)));
        if (WIDE_RARELY(wi_any(wi_equal(number, wi_set(0))))) {
            for (size_t entity = i; entity < i + WIDE; entity++) {
                if (pieces[entity] == before_first) {
                    pieces[entity] = search_run(table, run, times[entity]);
                }
            }
        }
    }
}

/* Every step here is a load that depends on the lane, so there is nothing for vector arithmetic to save. */
static void find_in_runs(const blwi_piece_table* table, const uint32_t* runs, const uint32_t* times, size_t count,
                         uint32_t* pieces) {
    const uint32_t* cells = table->cells;
    const blwi_piece_run* all_runs = table->runs;
    for (size_t i = 0; i < count; i += BLWI_MAX_LANES) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < BLWI_MAX_LANES; lane++) {
            const blwi_piece_run* run = &all_runs[runs[i + lane]];
            const uint32_t time = times[i + lane];
            const uint32_t number = (cells[run->first_cell + (time >> run->shift)] + time) >> run->shift;
            pieces[i + lane] = WIDE_RARELY(number == 0) ? search_run(table, run, time) : run->first_piece + number - 1;
        }
    }
}

#endif
