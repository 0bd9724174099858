/* The kernels that move values into strided arrays. Part of evaluate.c. */
#ifndef BLWI_SIMD_CURVE_COPY_H
#define BLWI_SIMD_CURVE_COPY_H

#include "simd/curve/kernels.h"
#include "simd/wide.h"

/* Element `order[i]`, or element i if there is no order, goes to place i. */
WIDE_INLINE void copy_sized(const char* from, size_t from_stride, const uint32_t* order, size_t size, size_t count,
                            char* to, size_t to_stride) {
    size_t i = 0;
    for (; i + BLWI_PADDED_LANES <= count; i += BLWI_PADDED_LANES) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < BLWI_PADDED_LANES; lane++) {
            memcpy(to + (i + lane) * to_stride, from + (order != NULL ? order[i + lane] : i + lane) * from_stride,
                   size);
        }
    }
    for (; i < count; i++) {
        memcpy(to + i * to_stride, from + (order != NULL ? order[i] : i) * from_stride, size);
    }
}

/* For a size from `part` to twice that, as two moves that overlap. */
WIDE_INLINE void copy_in_two(const char* from, size_t from_stride, const uint32_t* order, size_t size, size_t part,
                             size_t count, char* to, size_t to_stride) {
    for (size_t i = 0; i < count; i++, to += to_stride) {
        const char* element = from + (order != NULL ? order[i] : i) * from_stride;
        memcpy(to, element, part);
        memcpy(to + size - part, element + size - part, part);
    }
}

WIDE_INLINE void copy_odd_size(const char* from, size_t from_stride, const uint32_t* order, size_t size, size_t count,
                               char* to, size_t to_stride) {
    if (size > 32) {
        copy_sized(from, from_stride, order, size, count, to, to_stride);
    } else if (size > 16) {
        copy_in_two(from, from_stride, order, size, 16, count, to, to_stride);
    } else if (size > 8) {
        copy_in_two(from, from_stride, order, size, 8, count, to, to_stride);
    } else if (size > 4) {
        copy_in_two(from, from_stride, order, size, 4, count, to, to_stride);
    } else {
        copy_in_two(from, from_stride, order, size, 2, count, to, to_stride);
    }
}

/* A copy of a constant size is a move or two, and one of any other is a call. */
WIDE_INLINE void copy_elements(const void* from, size_t from_stride, const uint32_t* order, size_t size, size_t count,
                               void* to, size_t to_stride) {
    switch (size) {
    case 1:
        copy_sized(from, from_stride, order, 1, count, to, to_stride);
        break;
    case 2:
        copy_sized(from, from_stride, order, 2, count, to, to_stride);
        break;
    case 4:
        copy_sized(from, from_stride, order, 4, count, to, to_stride);
        break;
    case 8:
        copy_sized(from, from_stride, order, 8, count, to, to_stride);
        break;
    case 12:
        copy_sized(from, from_stride, order, 12, count, to, to_stride);
        break;
    case 16:
        copy_sized(from, from_stride, order, 16, count, to, to_stride);
        break;
    default:
        copy_odd_size(from, from_stride, order, size, count, to, to_stride);
        break;
    }
}

static void copy_rows(const blwi_piece_block* block, void* to, size_t to_stride) {
    const size_t size = block->table->row_size;
    if (block->pieces != NULL) { /* It never is; saying so takes the test of `order` out of the loops. */
        copy_elements(block->table->rows, size >> block->table->row_shift, block->pieces, size, block->count, to,
                      to_stride);
    }
}

static void scatter(const void* from, size_t from_stride, size_t size, size_t count, void* to, size_t to_stride) {
    if (size == sizeof(float) && from_stride == size) {
        copy_sized(from, sizeof(float), NULL, sizeof(float), count, to, to_stride);
    } else {
        copy_elements(from, from_stride, NULL, size, count, to, to_stride);
    }
}

WIDE_INLINE void listed_of(const char* from, size_t from_stride, size_t size, const uint32_t* indices, size_t count,
                           char* to, size_t to_stride) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + indices[i] * to_stride, from + i * from_stride, size);
    }
}

static void scatter_listed(const void* from, size_t from_stride, size_t size, const uint32_t* indices, size_t count,
                           void* to, size_t to_stride) {
    switch (size) {
    case 4:
        listed_of(from, from_stride, 4, indices, count, to, to_stride);
        break;
    case 8:
        listed_of(from, from_stride, 8, indices, count, to, to_stride);
        break;
    case 12:
        listed_of(from, from_stride, 12, indices, count, to, to_stride);
        break;
    case 16:
        listed_of(from, from_stride, 16, indices, count, to, to_stride);
        break;
    default:
        listed_of(from, from_stride, size, indices, count, to, to_stride);
        break;
    }
}

#endif
