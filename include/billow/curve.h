/* Easing in bulk. A curve is an easing baked to polynomial pieces, which a vector kernel evaluates.
 *
 *     blw_curve* curve;
 *     if (blw_curve_create(NULL, &(blw_curve_desc){.easing = &blw_ease_bounce_out}, &curve, &error) != BLW_OK) ...
 *     blw_curve_batch batch = {.count = 10000, .input = progress, .output = &sparks[0].size,
 *                              .output_stride = sizeof sparks[0]};
 *     blw_curve_evaluate(curve, &batch, &error);
 *
 * A value is within 1e-5 of blw_easing_evaluate's, and equal to it at 0 and 1. Where the curve is vertical, an
 * error of 1e-6 in the input is allowed instead; where it is larger than 2, the error grows in proportion. At the
 * very instant of a jump, it gives the later value. */
#ifndef BILLOW_CURVE_H
#define BILLOW_CURVE_H

#include "billow/baked.h"
#include "billow/ease.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_curve blw_curve;

typedef struct blw_curve_desc {
    const blw_easing* easing; /* NULL is linear. */
} blw_curve_desc;

typedef struct blw_curve_batch {
    size_t first;
    size_t count;
    const float* input; /* Clamped to 0..1. NaN counts as 0. */
    size_t input_stride;
    float* output; /* May be the input itself, with the same stride. */
    size_t output_stride;
} blw_curve_batch;

/* Fails with BLW_ERROR_LIMIT if the easing needs more than 4,096 pieces. */
BLW_API blw_result blw_curve_create(const blw_context* context, const blw_curve_desc* desc, blw_curve** curve,
                                    blw_error* error);
BLW_API void blw_curve_destroy(blw_curve* curve);

/* To and from a baked file (baked.h), where its kind is "curve". */
BLW_API blw_baked_item blw_curve_item(const char* name, const blw_curve* curve);
BLW_API blw_result blw_curve_load(const blw_context* context, const blw_baked* file, const char* name,
                                  blw_curve** curve, blw_error* error);

/* Eases elements first to first + count - 1. Allocates nothing. */
BLW_API blw_result blw_curve_evaluate(const blw_curve* curve, const blw_curve_batch* batch, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
