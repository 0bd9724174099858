/* A curve in a baked file: its fit, from which the table is rounded again. */
#include "baked/section.h"
#include "curve/curve.h"

#include <math.h>

_Static_assert(sizeof(blwi_fit_piece) == 7 * sizeof(double), "a stored piece");

static blw_result write_curve(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_curve* curve = item->object;
    blwi_write_array(writer, curve->ends, 2, sizeof(double));
    blwi_write_u32(writer, (uint32_t)curve->fit.count);
    blwi_write_array(writer, curve->fit.pieces, curve->fit.count, sizeof(blwi_fit_piece));
    return BLW_OK;
}

static const blwi_section_type curve_type = {.kind = "curve", .version = 1, .write = write_curve};

blw_baked_item blw_curve_item(const char* name, const blw_curve* curve) {
    return (blw_baked_item){.name = name, .type = &curve_type, .object = curve};
}

static bool are_bounded(const double* values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(values[i]) <= 1e30)) {
            return false;
        }
    }
    return true;
}

static blw_result read_curve(blwi_reader* reader, const blw_context* context, blw_curve** curve, blw_error* error) {
    double ends[2];
    blwi_read_array(reader, ends, 2, sizeof(double));
    const uint32_t count = blwi_read_count(reader, sizeof(blwi_fit_piece));
    BLWI_READ_REQUIRE(reader, count >= 1 && count <= BLWI_FIT_MAX_PIECES, error, "it has %u pieces", count);
    BLWI_READ_REQUIRE(reader, are_bounded(ends, 2), error, "an end is out of range");
    *curve = blwi_curve_allocate(context, blwi_read_view(reader, count, sizeof(blwi_fit_piece)), count, ends);
    if (*curve == NULL) {
        return BLWI_FAIL_MEMORY(error, "the curve");
    }
    const blwi_fit_piece* pieces = (*curve)->fit.pieces;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_in_order =
            i > 0 ? pieces[i].begin > pieces[i - 1].begin && pieces[i].begin < 1.0 : pieces[i].begin == 0.0;
        BLWI_READ_REQUIRE(reader, is_in_order && are_bounded(pieces[i].terms, BLWI_FIT_TERMS), error,
                          "piece %u is out of order or of range", i);
    }
    return blwi_curve_bake_table(*curve, error);
}

blw_result blw_curve_load(const blw_context* context, const blw_baked* file, const char* name, blw_curve** curve,
                          blw_error* error) {
    BLWI_REQUIRE(curve != NULL, error, "curve is NULL");
    *curve = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &curve_type, name, &reader, error));
    const blw_result result =
        blwi_section_close(&reader, &curve_type, read_curve(&reader, &resolved, curve, error), error);
    if (result != BLW_OK) {
        blw_curve_destroy(*curve);
        *curve = NULL;
    }
    return result;
}
