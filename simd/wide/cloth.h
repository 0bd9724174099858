/* What the cloth kernels add to the wide types: a row for each lane, and a hint to the cache. */
#ifndef BLWI_WIDE_CLOTH_H
#define BLWI_WIDE_CLOTH_H

#include "simd/wide.h"

/* A row for each lane takes this many wq. Row r of wq q is lane q + r * WIDE_ROWS. */
enum {
    WIDE_ROWS = WIDE / WIDE_QUADS
};

#if (defined(BLWI_BUILD_AVX2) && BLWI_HAS_AVX2) || (defined(BLWI_BUILD_V128) && BLWI_HAS_V128)

WIDE_INLINE wf3 wf3_from_rows(const wq rows[WIDE_ROWS]) {
    wf columns[4];
    wq_transpose(rows, columns);
    return (wf3){columns[0], columns[1], columns[2]};
}

/* Fills each row with its lane's value. */
WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) {
    rows[0] = WQ_SHUFFLE(a, 0, 0, 0, 0);
    rows[1] = WQ_SHUFFLE(a, 1, 1, 1, 1);
    rows[2] = WQ_SHUFFLE(a, 2, 2, 2, 2);
    rows[3] = WQ_SHUFFLE(a, 3, 3, 3, 3);
}

WIDE_INLINE void wide_prefetch(const void* line) { simde_mm_prefetch(line, SIMDE_MM_HINT_T1); }

#else

WIDE_INLINE wf3 wf3_from_rows(const wq rows[WIDE_ROWS]) { return (wf3){rows[0].at[0], rows[0].at[1], rows[0].at[2]}; }
WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) { rows[0] = wq_set(a, a, a, a); }
WIDE_INLINE void wide_prefetch(const void* line) { (void)line; }

#endif

#endif
