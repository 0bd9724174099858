/* The kernels that sample a block, and the choice among them. */
#ifndef BLWI_CURVE_SAMPLING_H
#define BLWI_CURVE_SAMPLING_H

#include "simd/curve/kernels.h"
#include "simd/wrap/kernels.h"

typedef struct blwi_sampling_kernels {
    const blwi_wrap_kernels* wrap;
    const blwi_curve_kernels* curve;
    const blwi_curve_vector_kernels* vector;
    const blwi_curve_lookup_kernels* lookup;
} blwi_sampling_kernels;

/* For a block of `padded` entities. Sixteen lanes take only whole vectors, and a short block does not repay filling
 * their larger lookups. */
static inline blwi_sampling_kernels blwi_sampling_kernels_for(blwi_tier tier, size_t padded) {
    if (tier == BLWI_TIER_AVX512 && (padded % BLWI_WIDEST_LANES != 0 || padded < BLWI_BLOCK / 4)) {
        tier = BLWI_TIER_AVX2;
    }
    return (blwi_sampling_kernels){blwi_widest_wrap_kernels_for(tier), blwi_curve_kernels_for(tier),
                                   blwi_curve_vector_kernels_for(tier), blwi_curve_lookup_kernels_for(tier)};
}

/* Samples a run of single rows. `pieces` is scratch memory for the block. */
static inline void blwi_sample_floats(const blwi_sampling_kernels* kernels, const blwi_run_block* block,
                                      uint32_t* pieces, float* values) {
    if (block->run->piece_count <= kernels->lookup->most_pieces) {
        kernels->lookup->sample_floats(block, values);
    } else {
        kernels->curve->find_in_run(block->table, block->run, block->times, block->count, pieces);
        kernels->curve->evaluate_singles(&(blwi_piece_block){block->table, pieces, block->times, block->count}, values);
    }
}

#endif
