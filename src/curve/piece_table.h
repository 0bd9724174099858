/* Building the tables that the sampling kernels read: pieces are drafted run by run, then packed into one block. */
#ifndef BLWI_CURVE_PIECE_TABLE_H
#define BLWI_CURVE_PIECE_TABLE_H

#include "core/array.h"
#include "simd/curve/kernels.h"

/* For messages: where a user raises a table's limit. */
#define BLWI_MAX_BYTES_FIELDS "max_bytes, or limits.max_baked_bytes of an import"

/* Set `context` and zero the rest. One draft can make many tables, and keeps its memory between them. */
typedef struct blwi_piece_draft {
    const blw_context* context;
    size_t row_size;
    bool curved;
    size_t max_bytes;
    size_t run_begin; /* The open run's first piece. */
    BLWI_ARRAY(unsigned char) rows;
    BLWI_ARRAY(uint32_t) starts;
    BLWI_ARRAY(uint32_t) cells;
    BLWI_ARRAY(blwi_piece_run) runs;
} blwi_piece_draft;

/* Starts a table. A call that would take it past `max_bytes` fails with BLW_ERROR_LIMIT before it allocates. */
void blwi_draft_begin(blwi_piece_draft* draft, size_t row_size, bool curved, size_t max_bytes);

/* Adds a piece to the open run and gives its zeroed row. A run's first starts at 0, and none starts before the one
 * before; one with the same start replaces it. */
blw_result blwi_draft_add_piece(blwi_piece_draft* draft, uint32_t start, void** row, blw_error* error);

/* Adds ready pieces to the open run. Neither array need be aligned. */
blw_result blwi_draft_add_pieces(blwi_piece_draft* draft, const void* starts, const void* rows, size_t count,
                                 blw_error* error);

/* Drops the last piece if its row equals the one before, as that of a flat piece with the same value does. */
void blwi_draft_drop_repeat(blwi_piece_draft* draft);

/* Builds the open run's grid, for times from 0 to `length`. The run may then be listed any number of times. */
blw_result blwi_draft_close_run(blwi_piece_draft* draft, uint32_t length, blwi_piece_run* run, blw_error* error);
blw_result blwi_draft_list_run(blwi_piece_draft* draft, blwi_piece_run run, blw_error* error);

size_t blwi_draft_bytes(const blwi_piece_draft* draft);
blw_result blwi_draft_pack(const blwi_piece_draft* draft, blwi_piece_table* table, blw_error* error);
void blwi_draft_free(blwi_piece_draft* draft);

void blwi_piece_table_free(const blw_context* context, blwi_piece_table* table);

#endif
