/* Which backends this build has and this CPU runs. The answer is not cached: the library has no writable global. */
#include "billow/base.h"
#include "simd/tier.h"

#if BLWI_HAS_AVX2 && defined(_MSC_VER)
#include <intrin.h>
#elif BLWI_HAS_AVX2
#include <cpuid.h>
#endif

#if BLWI_HAS_AVX2

typedef struct cpu_leaf {
    unsigned eax, ebx, ecx, edx;
} cpu_leaf;

static cpu_leaf read_leaf(unsigned number) {
#ifdef _MSC_VER
    int words[4];
    __cpuidex(words, (int)number, 0);
    const cpu_leaf leaf = {(unsigned)words[0], (unsigned)words[1], (unsigned)words[2], (unsigned)words[3]};
#else
    cpu_leaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

static unsigned registers_that_the_system_saves(void) {
#ifdef _MSC_VER
    return (unsigned)_xgetbv(0);
#else
    unsigned low = 0;
    unsigned high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

static bool cpu_runs_avx2(void) {
    enum {
        OSXSAVE = 1 << 27,
        AVX = 1 << 28,
        XMM_AND_YMM = 6,
        BMI1 = 1 << 3,
        AVX2 = 1 << 5,
        BMI2 = 1 << 8
    };
    return read_leaf(0).eax >= 7 && has_all(read_leaf(1).ecx, OSXSAVE | AVX) &&
           has_all(registers_that_the_system_saves(), XMM_AND_YMM) && has_all(read_leaf(7).ebx, BMI1 | AVX2 | BMI2);
}

/* For a CPU that runs AVX2. */
static bool cpu_adds_avx512(void) {
    const unsigned masks_and_zmm = 0xE0;
    const unsigned f_dq_bw_and_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    return has_all(registers_that_the_system_saves(), masks_and_zmm) && has_all(read_leaf(7).ebx, f_dq_bw_and_vl);
}

#else

static bool cpu_adds_avx512(void) {
    return false;
}

static bool cpu_runs_avx2(void) {
    return false;
}

#endif

/* The 128-bit instruction sets are part of their architectures, so they need no check at run time. */
static blw_backend baseline_backend(void) {
#if BLWI_X86_64
    return BLW_BACKEND_SSE2;
#elif BLWI_AARCH64
    return BLW_BACKEND_NEON;
#elif BLWI_WASM128
    return BLW_BACKEND_WASM128;
#else
    return BLW_BACKEND_SCALAR;
#endif
}

blw_backend blw_backend_best(void) {
    if (!cpu_runs_avx2()) {
        return baseline_backend();
    }
    return cpu_adds_avx512() ? BLW_BACKEND_AVX512 : BLW_BACKEND_AVX2;
}

bool blw_backend_is_available(blw_backend backend) {
    if (backend == BLW_BACKEND_AVX2 || backend == BLW_BACKEND_AVX512) {
        return cpu_runs_avx2() && (backend == BLW_BACKEND_AVX2 || cpu_adds_avx512());
    }
    return backend == BLW_BACKEND_BEST || backend == BLW_BACKEND_SCALAR || backend == baseline_backend();
}

const char* blw_backend_name(blw_backend backend) {
    static const char names[][8] = {"best", "scalar", "sse2", "avx2", "neon", "wasm128", "avx512"};
    return (size_t)backend < sizeof names / sizeof names[0] ? names[backend] : NULL;
}
