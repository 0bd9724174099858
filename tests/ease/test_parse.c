#include "support/heap.h"
#include "support/test.h"
#include "texts.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>

static void assert_refused(const char* text, blw_result code, const char* words) {
    blw_easing stale;
    blw_easing* easing = &stale;
    blw_error error;
    assert_fails(blw_easing_parse(NULL, text, &easing, &error), error, code, words);
    assert_null(easing);
    assert_int_equal(blw_easing_parse(NULL, text, &easing, NULL), code);
}

TEST(case_spaces_and_comments_are_ignored) {
    const expected_value values[] = {{" \tQUAD-In\r\n", 0.5, 0.25},
                                     {"curves.DECELERATE", 0.5, 0.75},
                                     {"STEPS( +2 ,Jump-Both )", 0.5, 2.0 / 3},
                                     {"/* a */ linear(0,/**/.5 10%20%,1) /* open", 0.15, 0.5}};
    assert_values(values, COUNT_OF(values), 0);
    blw_easing easing;
    blw_error error;
    assert_ok(blw_easing_find("  Quad-IN\n", &easing, &error), error);
    assert_near(blw_ease(&easing, 0.5f), 0.25, 0);
}

TEST(numbers_are_rounded_as_the_compiler_rounds_them) {
    const expected_value values[] = {{"linear(.17, 1)", 0, 0.17},
                                     {"linear(-5E-1, 1)", 0, -0.5},
                                     {"linear(+1.25e+2, 1)", 0, 125},
                                     {"linear(0.30000000000000000000000000000001, 1)", 0, 0.3},
                                     {"linear(7000000000000000000000000000000e-31, 1)", 0, 0.7},
                                     {"linear(1e-99999999999999999999, 1)", 0, 0},
                                     {"linear(0, 0 36.4%, 1 36.4%, 1)", 0.364, 1}};
    assert_values(values, COUNT_OF(values), 0);
    random_source random = {2};
    for (int i = 0; i < 2000; i++) {
        char text[64];
        const int digits = 1 + (int)random_below(&random, 15);
        assert_true(snprintf(text, sizeof text, "linear(%.*g, 1)", digits, (double)random_float(&random, -9, 9)) > 0);
        const expected_value value = {text, 0, strtod(text + strlen("linear("), NULL)};
        assert_values(&value, 1, 0);
    }
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    if (setlocale(LC_ALL, "tr_TR.UTF-8") == NULL && setlocale(LC_ALL, "de_DE.UTF-8") == NULL) {
        skip();
    }
    const expected_value value = {"LINEAR(0.5,1)", 0, 0.5};
    assert_values(&value, 1, 0);
    assert_non_null(setlocale(LC_ALL, "C"));
}

TEST(the_text_forms_of_splines_match_the_makers) {
    const blw_easing_point p[] = {{0.1, 0.3}, {0.3, 0.4}, {0.5, 0.5}, {0.7, 0.9}, {0.9, 0.8}};
    const blw_easing three = blw_easing_three_point(p[0], p[1], p[2], p[3], p[4]);
    const blw_easing loose = blw_easing_catmull_rom(p, 2, 0);
    const blw_easing tense = blw_easing_catmull_rom(p, 2, 0.5);
    const expected_value values[] = {
        {"three-point(.1 .3, .3 .4, .5 .5, .7 .9, .9 .8)", 0.8, blw_easing_evaluate(&three, 0.8)},
        {"catmull-rom(.1 .3, .3 .4)", 0.2, blw_easing_evaluate(&loose, 0.2)},
        {"catmull-rom(.1 .3, .3 .4, .5)", 0.2, blw_easing_evaluate(&tense, 0.2)}};
    assert_values(values, COUNT_OF(values), 0);
}

TEST(a_name_with_two_meanings_offers_both) {
    assert_refused("easeInQuad", BLW_ERROR_NOT_FOUND, "quad-in or Curves.easeInQuad");
    assert_refused("ease-in-out-back", BLW_ERROR_NOT_FOUND, "back-in-out or Curves.easeInOutBack");
    assert_refused("flipped(easeOutElastic)", BLW_ERROR_NOT_FOUND, "elastic-out or Curves.elasticOut");
    assert_refused("fastOutSlowIn", BLW_ERROR_NOT_FOUND, "did you mean Curves.fastOutSlowIn?");
    assert_refused("wobble", BLW_ERROR_NOT_FOUND, "no easing is named \"wobble\"");
    assert_refused("bezier(0, 0, 1, 1)", BLW_ERROR_NOT_FOUND, "cubic-bezier");
}

TEST(malformed_text_gets_its_cause) {
    static const char* const cases[][2] = {
        {"", "the text ends"},
        {"0.5", "the name of an easing at column 1"},
        {"ease ease", "the end of the text at column 6"},
        {"steps (2)", "no space"},
        {"steps(2", "\")\", but the text ends"},
        {"steps(2.0)", "whole number"},
        {"steps(1e1)", "whole number"},
        {"steps(0)", "whole number"},
        {"steps(-3, start)", "whole number"},
        {"steps(4294967296)", "whole number"},
        {"steps(2, middle)", "found \"middle)\""},
        {"steps(1, jump-none)", "at least 2"},
        {"cubic-bezier(0, 0, 1)", "\",\""},
        {"cubic-bezier(0, 0, 1, 1, 1)", "\")\""},
        {"cubic-bezier(0, 0, 1., 1)", "column 21"},
        {"cubic-bezier(0, 0, 50%, 1)", "a number"},
        {"cubic-bezier(0, nan, 1, 1)", "a number"},
        {"cubic-bezier(0, calc(1), 1, 1)", "a number"},
        {"cubic-bezier(0, 1e999, 1, 1)", "y1"},
        {"cubic-bezier(0, 0, 1.01, 1)", "x2"},
        {"linear()", "a number"},
        {"linear(1 0% 100%)", "second stop"},
        {"linear(0, 50%)", "a number"},
        {"linear(0, 10% 1 20%)", "\")\""},
        {"linear(0, 1 10% 20% 30%)", "\")\""},
        {"linear(0, 1px)", "\")\""},
        {"linear(0, 1,)", "a number"},
        {"catmull-rom(0.5, 0.5)", "a space and a y"},
        {"chain(ease)", "\",\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], BLW_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(null_arguments_are_errors) {
    blw_easing easing;
    blw_error error;
    assert_refused(NULL, BLW_ERROR_ARGUMENT, "text is NULL");
    assert_fails(blw_easing_parse(NULL, "ease", NULL, &error), error, BLW_ERROR_ARGUMENT, "easing is NULL");
    assert_fails(blw_easing_find(NULL, &easing, &error), error, BLW_ERROR_ARGUMENT, "name is NULL");
    assert_fails(blw_easing_find("ease", NULL, &error), error, BLW_ERROR_ARGUMENT, "easing is NULL");
    assert_fails(blw_easing_find("steps(4)", &easing, &error), error, BLW_ERROR_NOT_FOUND, "blw_easing_parse");
    blw_easing_destroy(NULL);
}

static char* repeated(char* end, const char* part, size_t times) {
    for (size_t i = 0; i < times; i++) {
        end = stpcpy(end, part);
    }
    return end;
}

TEST(nesting_is_limited_and_points_are_not) {
    char* text = test_zeroed(200000, 1);
    const size_t most = BLW_EASING_MAX_DEPTH - 1;
    repeated(stpcpy(repeated(text, "flipped(", most), "quad-in"), ")", most);
    assert_values(&(expected_value){text, 0.5, 0.75}, 1, 0);
    repeated(text, "flipped(", 10000);
    assert_refused(text, BLW_ERROR_LIMIT, "32 deep");
    repeated(repeated(stpcpy(text, "linear("), "0 0% 0%,", 10000), "1 50% 100%)", 1);
    assert_values(&(expected_value){text, 0.25, 0.5}, 1, 0);
    free(text);
}

static blw_result parse_and_destroy(const blw_context* context, void* text, blw_error* error) {
    blw_easing* easing = NULL;
    const blw_result result = blw_easing_parse(context, text, &easing, error);
    if (result == BLW_OK) {
        assert_true(isfinite(blw_easing_evaluate(easing, 0.3)));
    }
    blw_easing_destroy(easing);
    return result;
}

TEST(a_failed_allocation_is_reported) {
    char text[] = "chain(linear(0, 0.5, 1), ease)";
    assert_survives_every_failed_allocation(parse_and_destroy, text);
}

TEST(damaged_text_neither_crashes_nor_leaks) {
    static const char whole[] = "split(.5,chain(linear(0,.2 10% 20%,1),steps(3,end)),catmull-rom(.4 .5,.6 .7,1e-1))";
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    random_source random = {3};
    int accepted = 0;
    for (int i = 0; i < 20000; i++) {
        char text[sizeof whole];
        memcpy(text, whole, sizeof whole);
        for (int edits = i % 3; edits >= 0; edits--) {
            const uint32_t at = random_below(&random, sizeof whole - 1);
            text[at] = whole[random_below(&random, sizeof whole)];
        }
        blw_error error;
        accepted += parse_and_destroy(&context, text, &error) == BLW_OK ? 1 : 0;
    }
    assert_in_range(accepted, 100, 5000);
    assert_int_equal(heap.live_blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(case_spaces_and_comments_are_ignored),
        cmocka_unit_test(numbers_are_rounded_as_the_compiler_rounds_them),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
        cmocka_unit_test(the_text_forms_of_splines_match_the_makers),
        cmocka_unit_test(a_name_with_two_meanings_offers_both),
        cmocka_unit_test(malformed_text_gets_its_cause),
        cmocka_unit_test(null_arguments_are_errors),
        cmocka_unit_test(nesting_is_limited_and_points_are_not),
        cmocka_unit_test(a_failed_allocation_is_reported),
        cmocka_unit_test(damaged_text_neither_crashes_nor_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
