/* From lane times to values: find each entity's polynomial piece, then evaluate it.
 *
 * Arrays are packed, and padded to a multiple of BLWI_PADDED_LANES, as `count` is, unless a kernel says otherwise. A
 * count is at most BLWI_BLOCK.
 *
 * A piece is a row that begins with its start, a lane time, and its scale. With u = (time - start) * scale, its value
 * is the sum of terms[k] * u^k, by Horner's rule. Every kernel does just that, so all give the same bits. A table is
 * either straight, with 2 terms, or curved, with 6. Its rows are, in 32-bit words:
 *
 *   single   start, scale, terms
 *   quads    start, scale, two unused, and for each four components: each term's four values
 *   group    each of start, scale and the terms for eight tracks side by side */
#ifndef BLWI_SIMD_CURVE_KERNELS_H
#define BLWI_SIMD_CURVE_KERNELS_H

#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_STRAIGHT_TERMS = 2,
    BLWI_CURVED_TERMS = 6,
    BLWI_ROW_HEADER = 2, /* Words before the terms. */
    BLWI_QUAD = 4,
    BLWI_GROUP_TRACKS = 8,
    BLWI_UNIT_SHIFT = 30 /* Batch easing maps 0..1 to lane times from 0 to 2^30. */
};

/* A run is one clip's pieces in a table. A grid of cells, each 2^shift lane times wide, finds the piece at a time
 * in one look-up: (cells[time >> shift] + time) >> shift is its number, from 1. That works because a cell's entry
 * carries into the next number just where the next piece starts. A cell in which several start gives 0. */
typedef struct blwi_piece_run {
    uint32_t first_cell;
    uint32_t shift;
    uint32_t first_piece;
    uint32_t piece_count;
} blwi_piece_run;

typedef struct blwi_piece_table {
    const unsigned char* rows;
    const uint32_t* cells;
    const uint32_t* starts; /* Of each piece, for the crowded cells. */
    const blwi_piece_run* runs;
    size_t row_size;
    int row_shift; /* The low zero bits of row_size. */
    bool curved;
} blwi_piece_table;

/* A block of entities whose pieces have been found. Each is given as its index << row_shift, which for single and
 * group rows is the row's offset in bytes. */
typedef struct blwi_piece_block {
    const blwi_piece_table* table;
    const uint32_t* pieces;
    const uint32_t* times;
    size_t count;
} blwi_piece_block;

/* A block of entities that are all in one run. */
typedef struct blwi_run_block {
    const blwi_piece_table* table;
    const blwi_piece_run* run;
    const uint32_t* times;
    size_t count;
} blwi_run_block;

/* Where values of several floats go. No byte between them is touched. */
typedef struct blwi_quad_output {
    char* data;
    size_t stride;
    size_t floats;
} blwi_quad_output;

/* Where one track of a group goes. */
typedef struct blwi_group_field {
    char* data;
    size_t stride;
    size_t lane;
} blwi_group_field;

typedef struct blwi_curve_kernels {
    void (*find_in_run)(const blwi_piece_table* table, const blwi_piece_run* run, const uint32_t* times, size_t count,
                        uint32_t* pieces);

    /* Entity i is in table->runs[runs[i]]. */
    void (*find_in_runs)(const blwi_piece_table* table, const uint32_t* runs, const uint32_t* times, size_t count,
                         uint32_t* pieces);

    /* Where each clip is in a rising list of them, or `sorted_count` if it is not there. */
    void (*rank_clips)(const uint32_t* sorted, uint32_t sorted_count, const uint32_t* clips, size_t count,
                       uint32_t* ranks);

    void (*evaluate_singles)(const blwi_piece_block* block, float* values);

    /* A single row that gives the offset from an int32_t, which follows its terms. */
    void (*evaluate_ints)(const blwi_piece_block* block, int32_t* values);

    void (*evaluate_group)(const blwi_piece_block* block, float* const values[BLWI_GROUP_TRACKS]);

    /* The same into strided fields, for any count. The stores then overlap the arithmetic. */
    void (*evaluate_group_fields)(const blwi_piece_block* block, const blwi_group_field* fields, size_t field_count);

    /* Rows that are the values themselves. This one takes any count, and a strided output. */
    void (*copy_rows)(const blwi_piece_block* block, void* to, size_t to_stride);

    /* Copies `size` bytes for each of any count of entities. */
    void (*scatter)(const void* from, size_t from_stride, size_t size, size_t count, void* to, size_t to_stride);

    /* The same, with entity i going to place indices[i]. */
    void (*scatter_listed)(const void* from, size_t from_stride, size_t size, const uint32_t* indices, size_t count,
                           void* to, size_t to_stride);

    /* Clamps to 0..1, with NaN as 0. */
    void (*unit_times)(const float* fractions, size_t count, uint32_t* times);
} blwi_curve_kernels;

BLWI_DECLARE_KERNELS(curve, AVX2)

typedef struct blwi_curve_vector_kernels {
    /* Gives output->floats components of each entity, from the `quad`th four on. */
    void (*evaluate_vectors)(const blwi_piece_block* block, size_t quad, const blwi_quad_output* output);
    void (*evaluate_rotations)(const blwi_piece_block* block, const blwi_quad_output* output);
} blwi_curve_vector_kernels;

BLWI_DECLARE_KERNELS(curve_vector, AVX512)

/* These find and evaluate at once, in a run of up to `most_pieces`. With AVX-512, a count is a multiple of 16. */
typedef struct blwi_curve_lookup_kernels {
    size_t most_pieces;
    void (*sample_floats)(const blwi_run_block* block, float* values);

    /* For two to four components. NULL in a tier that cannot permute. */
    void (*sample_quads)(const blwi_run_block* block, bool is_rotation, const blwi_quad_output* output);
} blwi_curve_lookup_kernels;

BLWI_DECLARE_KERNELS(curve_lookup, AVX512)

#endif
