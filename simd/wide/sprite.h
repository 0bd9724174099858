/* The one wide operation that only sprites need. */
#ifndef BLWI_WIDE_SPRITE_H
#define BLWI_WIDE_SPRITE_H

#include "simd/wide/doubles.h"

/* The low 32 bits of each product. */
WIDE_INLINE wi wi_mul(wi a, wi b) {
#ifdef BLWI_WIDE_AVX2_H
    return simde_mm256_mullo_epi32(a, b);
#else
    return wd_low(wd_mul_low_bits(wd_join(a, a), wd_join(b, b)));
#endif
}

#endif
