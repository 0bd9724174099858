/* The easing parser. What it accepts must pass the check, evaluate and bake. */
#include "billow/curve.h"
#include "checks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_curve(const blw_easing* easing) {
    static const float inputs[] = {0, 1, 1e-7F, 0.1F, 0.25F, 0.5F, 0.73F, 0.9999999F, -1, 2, NAN};
    float outputs[sizeof inputs / sizeof inputs[0]];
    const blw_curve_batch batch = {.count = sizeof inputs / sizeof inputs[0], .input = inputs, .output = outputs};
    for (size_t i = 0; i < batch.count; i++) {
        CHECK(isfinite(blw_easing_evaluate(easing, inputs[i])));
    }
    blw_curve* curve = NULL;
    blw_error error = {0};
    if (!passed(blw_curve_create(NULL, &(blw_curve_desc){.easing = easing}, &curve, &error), &error)) {
        return;
    }
    CHECK(blw_curve_evaluate(curve, &batch, NULL) == BLW_OK);
    for (size_t i = 0; i < batch.count; i++) {
        CHECK(isfinite(outputs[i]));
    }
    CHECK(fabsf(outputs[0] - blw_ease(easing, 0)) <= 1e-30F && fabsf(outputs[1] - blw_ease(easing, 1)) <= 1e-30F);
    blw_curve_destroy(curve);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    char* text = memcpy(exact_block(size + 1, 1), data, size);
    blw_easing* easing = NULL;
    blw_error error = {0};
    const bool parsed = passed(blw_easing_parse(NULL, text, &easing, &error), &error);
    free(text);
    CHECK(parsed == (easing != NULL));
    if (parsed) {
        CHECK(blw_easing_check(easing, NULL) == BLW_OK);
        check_curve(easing);
    }
    blw_easing_destroy(easing);
    return 0;
}
