#include "curve/piece_table.h"

#include "core/assert.h"
#include "core/error.h"
#include "core/layout.h"

#include <string.h>

/* A grid is made finer until no more than one cell in CROWDED_ODDS is crowded, or it has MOST_CELLS_A_PIECE. */
enum {
    CROWDED_ODDS = 1024,
    MOST_CELLS_A_PIECE = 32,
    WIDEST_SHIFT = 31
};

/* So that pieces and cells can be counted in 32 bits, with room for the grid's arithmetic. */
#define TABLE_BYTES_LIMIT ((size_t)1 << 30)

void blwi_draft_begin(blwi_piece_draft* draft, size_t row_size, bool curved, size_t max_bytes) {
    BLWI_ASSERT(draft->context != NULL && row_size > 0);
    draft->row_size = row_size;
    draft->curved = curved;
    draft->max_bytes = max_bytes < TABLE_BYTES_LIMIT ? max_bytes : TABLE_BYTES_LIMIT;
    draft->run_begin = draft->rows.count = draft->starts.count = draft->cells.count = draft->runs.count = 0;
}

/* The parts of a table's block. */
typedef struct table_parts {
    unsigned char* rows;
    blwi_piece_run* runs;
    uint32_t* cells;
    uint32_t* starts;
} table_parts;

static table_parts lay_out(const blwi_piece_draft* draft, blwi_layout* layout) {
    table_parts parts;
    parts.rows = blwi_layout_take_aligned(layout, draft->rows.count, 1, sizeof *parts.runs);
    parts.runs = blwi_layout_take_aligned(layout, draft->runs.count, sizeof *parts.runs, 1);
    parts.cells = blwi_layout_take_aligned(layout, draft->cells.count, sizeof *parts.cells, 1);
    parts.starts = blwi_layout_take_aligned(layout, draft->starts.count, sizeof *parts.starts, 1);
    return parts;
}

size_t blwi_draft_bytes(const blwi_piece_draft* draft) {
    blwi_layout layout = {0};
    lay_out(draft, &layout);
    return blwi_layout_size(&layout);
}

static blw_result check_room(const blwi_piece_draft* draft, uint64_t more_bytes, blw_error* error) {
    if (blwi_draft_bytes(draft) + more_bytes <= draft->max_bytes) {
        return BLW_OK;
    }
    if (draft->max_bytes == TABLE_BYTES_LIMIT) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the baked size is past the limit of 1 GiB a track");
    }
    return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the baked size is past its limit (" BLWI_MAX_BYTES_FIELDS ")");
}

blw_result blwi_draft_add_piece(blwi_piece_draft* draft, uint32_t start, void** row, blw_error* error) {
    BLWI_ASSERT(draft->starts.count == draft->run_begin ? start == 0
                                                        : start >= draft->starts.items[draft->starts.count - 1]);
    if (draft->starts.count == draft->run_begin || draft->starts.items[draft->starts.count - 1] != start) {
        BLWI_TRY(check_room(draft, draft->row_size + sizeof start, error));
        if (!BLWI_ARRAY_RESERVE(draft->context, &draft->rows, draft->row_size) ||
            !BLWI_ARRAY_PUSH(draft->context, &draft->starts, start)) {
            return BLWI_FAIL_MEMORY(error, "the baked pieces");
        }
        draft->rows.count += draft->row_size;
    }
    *row = memset(draft->rows.items + draft->rows.count - draft->row_size, 0, draft->row_size);
    return BLW_OK;
}

blw_result blwi_draft_add_pieces(blwi_piece_draft* draft, const void* starts, const void* rows, size_t count,
                                 blw_error* error) {
    BLWI_ASSERT(count > 0);
    BLWI_TRY(check_room(draft, (uint64_t)count * (draft->row_size + sizeof(uint32_t)), error));
    if (!BLWI_ARRAY_RESERVE(draft->context, &draft->rows, count * draft->row_size) ||
        !BLWI_ARRAY_RESERVE(draft->context, &draft->starts, count)) {
        return BLWI_FAIL_MEMORY(error, "the baked pieces");
    }
    memcpy(draft->rows.items + draft->rows.count, rows, count * draft->row_size);
    memcpy(draft->starts.items + draft->starts.count, starts, count * sizeof(uint32_t));
    draft->rows.count += count * draft->row_size;
    draft->starts.count += count;
    return BLW_OK;
}

void blwi_draft_drop_repeat(blwi_piece_draft* draft) {
    if (draft->starts.count - draft->run_begin < 2) {
        return;
    }
    const unsigned char* last = draft->rows.items + draft->rows.count - draft->row_size;
    if (memcmp(last, last - draft->row_size, draft->row_size) == 0) {
        draft->rows.count -= draft->row_size;
        draft->starts.count--;
    }
}

/* A piece that starts on a cell's first time is no boundary within it. */
static size_t crowded_cells(const uint32_t* starts, size_t count, unsigned shift) {
    const uint32_t within = (1U << shift) - 1;
    size_t crowded = 0;
    uint32_t counted = UINT32_MAX;
    for (size_t i = 1; i < count; i++) {
        const uint32_t cell = starts[i] >> shift;
        if (cell != counted && starts[i - 1] >> shift == cell && (starts[i - 1] & within) != 0) {
            crowded++;
            counted = cell;
        }
    }
    return crowded;
}

static unsigned choose_shift(const uint32_t* starts, size_t count, uint32_t length) {
    unsigned shift = WIDEST_SHIFT;
    while (((uint64_t)count + 1) << shift > UINT64_C(1) << 32) {
        shift--;
    }
    while (shift > 0 && length >> (shift - 1) < (uint64_t)count * MOST_CELLS_A_PIECE &&
           (uint64_t)crowded_cells(starts, count, shift) * CROWDED_ODDS > length >> shift) {
        shift--;
    }
    return shift;
}

static void fill_cells(const uint32_t* starts, size_t count, unsigned shift, uint32_t* cells, size_t cell_count) {
    BLWI_ASSERT(shift <= WIDEST_SHIFT && ((uint64_t)count + 1) << shift <= UINT64_C(1) << 32);
    const uint32_t width = 1U << shift;
    uint32_t number = 1; /* Of the piece at the cell's first time; also the index of the next piece. */
    for (size_t cell = 0; cell < cell_count; cell++) {
        const uint32_t begin = (uint32_t)cell << shift;
        while (number < count && starts[number] <= begin) {
            number++;
        }
        uint32_t entry = number << shift;
        if (number + 1 < count && starts[number + 1] - begin < width) {
            entry = 0;
        } else if (number < count && starts[number] - begin < width) {
            entry += width - (starts[number] - begin);
        }
        cells[cell] = entry - begin;
    }
}

blw_result blwi_draft_close_run(blwi_piece_draft* draft, uint32_t length, blwi_piece_run* run, blw_error* error) {
    const uint32_t* starts = draft->starts.items + draft->run_begin;
    const size_t count = draft->starts.count - draft->run_begin;
    BLWI_ASSERT(count > 0 && starts[count - 1] <= length);
    const unsigned shift = choose_shift(starts, count, length);
    const size_t cell_count = (size_t)(length >> shift) + 1;
    BLWI_TRY(check_room(draft, (uint64_t)cell_count * sizeof(uint32_t), error));
    if (!BLWI_ARRAY_RESERVE(draft->context, &draft->cells, cell_count)) {
        return BLWI_FAIL_MEMORY(error, "the baked pieces");
    }
    fill_cells(starts, count, shift, draft->cells.items + draft->cells.count, cell_count);
    *run = (blwi_piece_run){(uint32_t)draft->cells.count, shift, (uint32_t)draft->run_begin, (uint32_t)count};
    draft->cells.count += cell_count;
    draft->run_begin = draft->starts.count;
    return BLW_OK;
}

blw_result blwi_draft_list_run(blwi_piece_draft* draft, blwi_piece_run run, blw_error* error) {
    BLWI_ASSERT(run.piece_count > 0 && run.first_piece + run.piece_count <= draft->run_begin);
    BLWI_TRY(check_room(draft, sizeof run, error));
    return BLWI_ARRAY_PUSH(draft->context, &draft->runs, run) ? BLW_OK : BLWI_FAIL_MEMORY(error, "the baked pieces");
}

blw_result blwi_draft_pack(const blwi_piece_draft* draft, blwi_piece_table* table, blw_error* error) {
    BLWI_ASSERT(draft->runs.count > 0 && draft->run_begin == draft->starts.count);
    BLWI_ASSERT(draft->rows.count == draft->starts.count * draft->row_size);
    blwi_layout layout = {0};
    lay_out(draft, &layout);
    if (!blwi_layout_allocate(&layout, draft->context)) {
        return BLWI_FAIL_MEMORY(error, "the baked pieces");
    }
    const table_parts parts = lay_out(draft, &layout);
    memcpy(parts.rows, draft->rows.items, draft->rows.count);
    memcpy(parts.runs, draft->runs.items, draft->runs.count * sizeof *parts.runs);
    memcpy(parts.cells, draft->cells.items, draft->cells.count * sizeof *parts.cells);
    memcpy(parts.starts, draft->starts.items, draft->starts.count * sizeof *parts.starts);
    *table = (blwi_piece_table){.rows = parts.rows,
                                .cells = parts.cells,
                                .starts = parts.starts,
                                .runs = parts.runs,
                                .row_size = draft->row_size,
                                .curved = draft->curved};
    while ((draft->row_size >> table->row_shift & 1U) == 0) {
        table->row_shift++;
    }
    return BLW_OK;
}

void blwi_draft_free(blwi_piece_draft* draft) {
    BLWI_ARRAY_FREE(draft->context, &draft->rows);
    BLWI_ARRAY_FREE(draft->context, &draft->starts);
    BLWI_ARRAY_FREE(draft->context, &draft->cells);
    BLWI_ARRAY_FREE(draft->context, &draft->runs);
}

void blwi_piece_table_free(const blw_context* context, blwi_piece_table* table) {
    blwi_release(context, (void*)table->rows);
    *table = (blwi_piece_table){0};
}
