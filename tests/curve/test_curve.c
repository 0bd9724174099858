/* Batch easing. */
#include "billow/curve.h"
#include "support/harness.h"
#include "support/heap.h"

#include <math.h>

static blw_curve* create(const blw_context* context, const blw_easing* easing) {
    blw_curve* curve = NULL;
    blw_error error;
    assert_ok(blw_curve_create(context, &(blw_curve_desc){easing}, &curve, &error), error);
    return curve;
}

static void assert_follows(const blw_easing* easing, random_source* random) {
    enum {
        COUNT = 500,
        EXACT = 5
    };
    float inputs[COUNT] = {0, 1, -3, INFINITY, NAN, 1e-20f, 0.5f, 0.99999994f};
    for (size_t i = 8; i < COUNT; i++) {
        inputs[i] = random_float(random, 0, 1);
    }
    float values[COUNT];
    memcpy(values, inputs, sizeof values);
    blw_curve* curve = create(NULL, easing);
    assert_int_equal(
        blw_curve_evaluate(curve, &(blw_curve_batch){.count = COUNT, .input = values, .output = values}, NULL), BLW_OK);
    blw_curve_destroy(curve);
    for (size_t i = 0; i < COUNT; i++) {
        const double x = inputs[i];
        const double steepness = fabs(blw_easing_evaluate(easing, x + 1e-6) - blw_easing_evaluate(easing, x - 1e-6));
        assert_near(values[i], blw_ease(easing, inputs[i]), i < EXACT ? 0 : 1e-5 + (steepness > 1e-4 ? steepness : 0));
    }
}

TEST(every_named_curve_follows_its_formula_in_place) {
    random_source random = {3};
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) {
        blw_easing easing;
        assert_int_equal(blw_easing_find(blw_easing_name(i), &easing, NULL), BLW_OK);
        assert_follows(&easing, &random);
    }
}

static void curve_case(harness_run* run) {
    blw_curve* curve = create(run->context, run->user);
    const harness_array input = harness_input(run, sizeof(float), sizeof(float));
    const harness_array output = harness_output(run, sizeof(float), sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        *(float*)harness_at(input, i) = i % 50 == 2 ? 1e-42f : random_float(&run->random, -0.1f, 1.1f);
    }
    blw_curve_batch batch = {
        .input = input.data, .input_stride = input.stride, .output = output.data, .output_stride = output.stride};
    while (harness_next_range(run, &batch.first, &batch.count)) {
        assert_int_equal(blw_curve_evaluate(curve, &batch, NULL), BLW_OK);
    }
    blw_curve_destroy(curve);
}

TEST(every_backend_gives_the_bits_of_scalar) {
    harness_check((harness_case){.run = curve_case, .user = &blw_ease_bounce_out});
    harness_check((harness_case){.run = curve_case, .user = &blw_ease_expo_in_out});
}

static blw_result create_and_misuse(const blw_context* context, void* user, blw_error* error) {
    blw_curve* curve = NULL;
    const blw_result result = blw_curve_create(context, &(blw_curve_desc){user}, &curve, error);
    if (result == BLW_OK) {
        blw_error misuse;
        assert_fails(blw_curve_evaluate(curve, &(blw_curve_batch){.count = 1}, &misuse), misuse, BLW_ERROR_ARGUMENT,
                     "batch.input");
    }
    blw_curve_destroy(curve);
    return result;
}

TEST(failures_are_named_and_leak_nothing) {
    assert_survives_every_failed_allocation(create_and_misuse, NULL);
    blw_easing too_many = blw_easing_steps(5000, BLW_JUMP_END);
    blw_error error;
    assert_fails(create_and_misuse(NULL, &too_many, &error), error, BLW_ERROR_LIMIT, "pieces");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_named_curve_follows_its_formula_in_place),
        cmocka_unit_test(every_backend_gives_the_bits_of_scalar),
        cmocka_unit_test(failures_are_named_and_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
