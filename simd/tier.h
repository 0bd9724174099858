/* The builds of the kernels, and how to choose among them.
 *
 * Each area has a table of kernels. Its header declares the struct blwi_<area>_kernels and then writes
 * BLWI_DECLARE_KERNELS(area, WIDEST), which gives blwi_<area>_kernels_for(tier). WIDEST is the last tier that pays for
 * the area, as AVX2, and a context with a wider one gets that. The area's source is compiled once for each tier up to
 * it, and ends by defining the table WIDE_NAME(blwi_<area>). */
#ifndef BLWI_SIMD_TIER_H
#define BLWI_SIMD_TIER_H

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
#define BLWI_HAS_AVX512 BLWI_X86_64

enum {
    /* The floats in the widest tier's vector. */
    BLWI_WIDEST_LANES = 16,

    /* Scratch arrays are padded to a multiple of this, so that no tier up to AVX2 needs a loop for what is left over.
     * An area that goes wider gives those kernels whole vectors only. */
    BLWI_PADDED_LANES = 8,

    /* Cloth and springs are stored in blocks of this many. The API fixes it, so their kernels can be no wider. */
    BLWI_STORED_LANES = 8
};

/* From the narrowest to the widest. */
typedef enum blwi_tier {
    BLWI_TIER_SCALAR,
    BLWI_TIER_V128,
    BLWI_TIER_AVX2,
    BLWI_TIER_AVX512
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

#if BLWI_HAS_AVX512
#define BLWI_AVX512_TABLE(area) blwi_##area##_avx512
#else
#define BLWI_AVX512_TABLE(area) BLWI_AVX2_TABLE(area)
#endif

#define BLWI_TABLES_TO_V128(area) &blwi_##area##_scalar, &BLWI_V128_TABLE(area)
#define BLWI_TABLES_TO_AVX2(area) BLWI_TABLES_TO_V128(area), &BLWI_AVX2_TABLE(area)
#define BLWI_TABLES_TO_AVX512(area) BLWI_TABLES_TO_AVX2(area), &BLWI_AVX512_TABLE(area)

#define BLWI_DECLARE_KERNELS(area, widest)                                                           \
    extern const blwi_##area##_kernels blwi_##area##_scalar, blwi_##area##_v128, blwi_##area##_avx2, \
        blwi_##area##_avx512;                                                                        \
    static inline const blwi_##area##_kernels* blwi_##area##_kernels_for(blwi_tier tier) {           \
        const blwi_##area##_kernels* const tables[] = {BLWI_TABLES_TO_##widest(area)};               \
        return tables[tier < BLWI_TIER_##widest ? tier : BLWI_TIER_##widest];                        \
    }

#endif
