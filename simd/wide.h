/* The wide types that kernels are written over. A kernel's source includes this and is compiled once a tier.
 *
 *   wf   WIDE floats: 1, 4, 8 or 16.
 *   wi   WIDE 32-bit integers. A comparison gives a wi whose lanes are all ones or all zeros: a mask.
 *   wq   WIDE_QUADS rows of four floats, for work along a row, as on a matrix or a quaternion.
 *   wd   WIDE doubles, whose bits also serve as 64-bit integers.
 *
 * Every operation gives the same bits in every tier. There is no fused multiply-add and no estimate. wf_min(a, b) is
 * a < b ? a : b, and wf_max(a, b) is a > b ? a : b, so NaN gives b. A NaN's own bits may differ between CPUs, so
 * none may reach a result. Loads and stores need no alignment. wide/scalar.h defines what each operation means. */
#ifndef BLWI_WIDE_H
#define BLWI_WIDE_H

#include "simd/denormal.h"
#include "simd/sanitizer.h"
#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Under a sanitizer or with no optimiser, forced inlining multiplies the code, and a kernel is slow to compile. */
#if defined(_MSC_VER)
#define WIDE_INLINE static __forceinline
#define WIDE_UNROLL
#elif BLWI_SANITIZED || !defined(__OPTIMIZE__)
#define WIDE_INLINE static inline __attribute__((unused))
#define WIDE_UNROLL
#else
#define WIDE_INLINE static inline __attribute__((always_inline, unused))
#define WIDE_UNROLL _Pragma("GCC unroll 16")
#endif

#ifdef _MSC_VER
#define WIDE_COLD static __declspec(noinline)
#define WIDE_RARELY(condition) (condition)
#else
#define WIDE_COLD static __attribute__((noinline, cold, unused))
#define WIDE_RARELY(condition) __builtin_expect(!!(condition), 0)
#endif

/* Hides how a pointer was made, so that the compiler does not redo the sum in every lane's address. */
WIDE_INLINE const void* wide_opaque(const void* pointer) {
#ifdef __GNUC__
    __asm__("" : "+r"(pointer));
#endif
    return pointer;
}

#if defined(BLWI_BUILD_AVX512) && BLWI_HAS_AVX512
#define WIDE_NAME(name) name##_avx512
#include "simd/wide/avx512.h"
#elif defined(BLWI_BUILD_AVX2) && BLWI_HAS_AVX2
#define WIDE_NAME(name) name##_avx2
#include "simd/wide/avx2.h"
#elif defined(BLWI_BUILD_V128) && BLWI_HAS_V128
#define WIDE_NAME(name) name##_v128
#include "simd/wide/v128.h"
#elif defined(BLWI_BUILD_SCALAR) || defined(BLWI_BUILD_V128) || defined(BLWI_BUILD_AVX2) || defined(BLWI_BUILD_AVX512)
/* A tier that the target lacks compiles as scalar under its own name, and is never chosen. */
#if defined(BLWI_BUILD_AVX512)
#define WIDE_NAME(name) name##_avx512
#elif defined(BLWI_BUILD_AVX2)
#define WIDE_NAME(name) name##_avx2
#elif defined(BLWI_BUILD_V128)
#define WIDE_NAME(name) name##_v128
#else
#define WIDE_NAME(name) name##_scalar
#endif
#include "simd/wide/scalar.h"
#else
#error "A kernel is compiled for one of the tiers above"
#endif

#include "simd/wide/derived.h"
#include "simd/wide/doubles.h"

#endif
