/* The builds of the kernels, and how to choose among them.
 *
 * Each area has a table of kernels. Its header declares the struct blwi_<area>_kernels and then writes
 * BLWI_DECLARE_KERNELS(area), which gives blwi_<area>_kernels_for(tier). Its source is compiled once a tier, and
 * ends by defining the table WIDE_NAME(blwi_<area>). */
#ifndef BLWI_TIER_H
#define BLWI_TIER_H

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define BLWI_X86_64 1
#else
#define BLWI_X86_64 0
#endif

#if defined(__aarch64__) || defined(_M_ARM64)
#define BLWI_AARCH64 1
#else
#define BLWI_AARCH64 0
#endif

#ifdef __wasm_simd128__
#define BLWI_WASM128 1
#else
#define BLWI_WASM128 0
#endif

#define BLWI_HAS_V128 (BLWI_X86_64 || BLWI_AARCH64 || BLWI_WASM128)
#define BLWI_HAS_AVX2 BLWI_X86_64

/* The lanes of the widest tier. Data laid out in blocks of this many suits every tier. */
enum {
    BLWI_MAX_LANES = 8
};

typedef enum blwi_tier {
    BLWI_TIER_SCALAR,
    BLWI_TIER_V128,
    BLWI_TIER_AVX2
} blwi_tier;

#if BLWI_HAS_V128
#define BLWI_V128_TABLE(area) blwi_##area##_v128
#else
#define BLWI_V128_TABLE(area) blwi_##area##_scalar
#endif

#if BLWI_HAS_AVX2
#define BLWI_AVX2_TABLE(area) blwi_##area##_avx2
#else
#define BLWI_AVX2_TABLE(area) BLWI_V128_TABLE(area)
#endif

#define BLWI_DECLARE_KERNELS(area)                                                                    \
    extern const blwi_##area##_kernels blwi_##area##_scalar, blwi_##area##_v128, blwi_##area##_avx2;  \
    static inline const blwi_##area##_kernels* blwi_##area##_kernels_for(blwi_tier tier) {            \
        const blwi_##area##_kernels* const tables[] = {&blwi_##area##_scalar, &BLWI_V128_TABLE(area), \
                                                       &BLWI_AVX2_TABLE(area)};                       \
        return tables[tier];                                                                          \
    }

#endif
