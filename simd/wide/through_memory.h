/* Operations that move values between lanes by index, done through memory. A tier with no such permute includes this,
 * and it defines their meaning for the others. */
#ifndef BLWI_WIDE_THROUGH_MEMORY_H
#define BLWI_WIDE_THROUGH_MEMORY_H

/* A lookup is up to WIDE_LOOKUP_ROWS rows of four floats, of which each lane picks one by index. `size` is a constant:
 * the count of rows, rounded up to a multiple of WIDE_LOOKUP_STEP. */
#define WIDE_LOOKUP_ROWS 8
#define WIDE_LOOKUP_STEP 4
#define WIDE_LOOKUP_PERMUTES 0

typedef struct wf_lookup {
    const float* first_row;
    size_t row_floats;
} wf_lookup;

WIDE_INLINE wf_lookup wf_lookup_open(const float* first_row, size_t row_floats, size_t row_count, size_t size) {
    (void)row_count;
    (void)size;
    return (wf_lookup){first_row, row_floats};
}

WIDE_INLINE void wf_lookup_pick(const wf_lookup* lookup, size_t size, wi index, wf columns[4]) {
    (void)size;
    uint32_t lanes[WIDE];
    wi_store(lanes, index);
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = lookup->first_row + lanes[lane] * lookup->row_floats;
    }
    wf_load_rows(rows, columns);
}

/* Each lane takes the lane of `a` that it names, modulo WIDE. */
WIDE_INLINE wf wf_pick_lanes(wf a, wi lanes) {
    float values[WIDE];
    uint32_t indices[WIDE];
    wf_store(values, a);
    wi_store(indices, lanes);
    const void* sources[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        sources[lane] = &values[indices[lane] % WIDE];
    }
    return wf_from_bits(wi_load_lanes(sources));
}

#endif
