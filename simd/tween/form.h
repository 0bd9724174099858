/* Asking a vector of lanes about their forms. */
#ifndef BLWI_SIMD_TWEEN_FORM_H
#define BLWI_SIMD_TWEEN_FORM_H

#include "simd/tween/kernels.h"
#include "simd/wide.h"

WIDE_INLINE wi has_bit(wi form, uint32_t bit) {
    return wi_equal(wi_and(form, wi_set((int32_t)bit)), wi_set((int32_t)bit));
}

#endif
