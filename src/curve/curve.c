/* Batch easing: a curve is one run of pieces over the lane times 0 to 2^30. */
#include "curve/curve.h"

#include "core/assert.h"
#include "core/error.h"
#include "core/stride.h"
#include "curve/piece_table.h"
#include "curve/piece_walk.h"
#include "curve/sampling.h"

#include <string.h>

enum {
    UNIT = 1 << BLWI_UNIT_SHIFT
};

static blw_result add_piece(blwi_piece_draft* draft, const blwi_timed_piece* piece, blw_error* error) {
    void* row = NULL;
    BLWI_TRY(blwi_draft_add_piece(draft, piece->start, &row, error));
    blwi_row_set_header(row, piece);
    BLWI_REQUIRE(blwi_polynomial_round(piece->terms, BLWI_CURVED_TERMS, (float*)row + BLWI_ROW_HEADER, 1), error,
                 "the easing's values are too large for a float");
    return BLW_OK;
}

static blw_result draft_table(blwi_curve_fit fit, const double ends[2], blwi_piece_draft* draft,
                              blwi_piece_table* table, blw_error* error) {
    blwi_piece_walk walk = {.pieces = fit.pieces, .count = fit.count, .to = UNIT, .first_value = ends[0]};
    blwi_draft_begin(draft, (BLWI_ROW_HEADER + BLWI_CURVED_TERMS) * sizeof(float), true, SIZE_MAX);
    for (blwi_timed_piece piece; blwi_piece_walk_next(&walk, &piece);) {
        BLWI_TRY(add_piece(draft, &piece, error));
    }
    BLWI_TRY(add_piece(draft, &(blwi_timed_piece){.start = UNIT, .terms = {ends[1]}}, error));
    blwi_piece_run run;
    BLWI_TRY(blwi_draft_close_run(draft, UNIT, &run, error));
    BLWI_TRY(blwi_draft_list_run(draft, run, error));
    return blwi_draft_pack(draft, table, error);
}

blw_result blwi_curve_bake_table(blw_curve* curve, blw_error* error) {
    blwi_piece_draft draft = {.context = &curve->context};
    const blw_result result = draft_table(curve->fit, curve->ends, &draft, &curve->table, error);
    blwi_draft_free(&draft);
    return result;
}

blw_curve* blwi_curve_allocate(const blw_context* context, const void* pieces, size_t count, const double ends[2]) {
    BLWI_ASSERT(count >= 1 && count <= BLWI_FIT_MAX_PIECES);
    const size_t bytes = count * sizeof(blwi_fit_piece);
    blw_curve* curve = blwi_allocate(context, 1, sizeof *curve + bytes);
    if (curve != NULL) {
        *curve = (blw_curve){.context = *context,
                             .ends = {ends[0], ends[1]},
                             .fit = {memcpy(curve + 1, pieces, bytes), count, blw_hash(0, pieces, bytes)}};
    }
    return curve;
}

blw_result blw_curve_create(const blw_context* context, const blw_curve_desc* desc, blw_curve** curve,
                            blw_error* error) {
    BLWI_REQUIRE(curve != NULL, error, "curve is NULL");
    *curve = NULL;
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));

    blwi_fit_piece* pieces = blwi_allocate(&resolved, BLWI_FIT_MAX_PIECES, sizeof *pieces);
    if (pieces == NULL) {
        return BLWI_FAIL_MEMORY(error, "the curve");
    }
    size_t count = 0;
    blw_result result = blwi_fit_easing(desc->easing, pieces, BLWI_FIT_MAX_PIECES, &count, error);
    if (result == BLW_OK) {
        const double ends[2] = {blw_easing_evaluate(desc->easing, 0.0), blw_easing_evaluate(desc->easing, 1.0)};
        *curve = blwi_curve_allocate(&resolved, pieces, count, ends);
        result = *curve != NULL ? blwi_curve_bake_table(*curve, error) : BLWI_FAIL_MEMORY(error, "the curve");
    }
    if (result != BLW_OK) {
        blw_curve_destroy(*curve);
        *curve = NULL;
    }
    blwi_release(&resolved, pieces);
    return result;
}

blwi_curve_fit blwi_curve_fit_of(const blw_curve* curve) {
    return curve->fit;
}

void blw_curve_destroy(blw_curve* curve) {
    if (curve != NULL) {
        blwi_piece_table_free(&curve->context, &curve->table);
        blwi_release(&curve->context, curve);
    }
}

static void evaluate_block(const blw_curve* curve, blwi_tier tier, const blw_curve_batch* batch, size_t first,
                           size_t count) {
    BLWI_ASSERT(count >= 1 && count <= BLWI_BLOCK);
    const size_t input_step = blwi_stride_bytes(batch->input_stride, sizeof(float));
    const size_t output_step = blwi_stride_bytes(batch->output_stride, sizeof(float));
    const size_t padded = blwi_padded_count(count);
    const blwi_sampling_kernels chosen = blwi_sampling_kernels_for(tier, padded);
    const blwi_curve_kernels* kernels = chosen.curve;
    _Alignas(64) float staged[BLWI_BLOCK];
    _Alignas(64) uint32_t times[BLWI_BLOCK];
    _Alignas(64) uint32_t pieces[BLWI_BLOCK];

    const float* input = blwi_strided_at(batch->input, batch->input_stride, sizeof(float), first);
    if (input_step != sizeof(float) || count != padded) {
        kernels->scatter(input, input_step, sizeof(float), count, staged, sizeof(float));
        for (size_t i = count; i < padded; i++) {
            staged[i] = 0.0f;
        }
        input = staged;
    }
    kernels->unit_times(input, padded, times);

    float* output = blwi_strided_at(batch->output, batch->output_stride, sizeof(float), first);
    float* values = output_step == sizeof(float) && count == padded ? output : staged;
    blwi_sample_floats(&chosen, &(blwi_run_block){&curve->table, curve->table.runs, times, padded}, pieces, values);
    if (values != output) {
        kernels->scatter(values, sizeof(float), sizeof(float), count, output, output_step);
    }
}

blw_result blw_curve_evaluate(const blw_curve* curve, const blw_curve_batch* batch, blw_error* error) {
    BLWI_REQUIRE(curve != NULL, error, "curve is NULL");
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    const blwi_strided input = {"batch.input", batch->input,    batch->input_stride,
                                sizeof(float), _Alignof(float), false};
    const blwi_strided output = {"batch.output", batch->output,   batch->output_stride,
                                 sizeof(float),  _Alignof(float), true};
    BLWI_TRY(blwi_strided_check(input, batch->first, batch->count, error));
    BLWI_TRY(blwi_strided_check(output, batch->first, batch->count, error));
    const blwi_tier tier = blwi_context_tier(&curve->context);
    for (size_t done = 0, count = 0; done < batch->count; done += count) {
        count = blwi_whole_block_count(batch->count - done);
        evaluate_block(curve, tier, batch, batch->first + done, count);
    }
    return BLW_OK;
}
