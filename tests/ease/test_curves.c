#include "support/test.h"
#include "texts.h"

#include <math.h>
#include <stdio.h>

static const double PI = 3.14159265358979323846;

static blw_easing named(const char* name) {
    blw_easing easing;
    blw_error error;
    assert_ok(blw_easing_find(name, &easing, &error), error);
    return easing;
}

static double model_bounce_out(double t) {
    const double u = 2.75 * t;
    if (u < 2) {
        return u < 1 ? 7.5625 * t * t : 7.5625 * pow(t - 1.5 / 2.75, 2) + 0.75;
    }
    return u < 2.5 ? 7.5625 * pow(t - 2.25 / 2.75, 2) + 0.9375 : 7.5625 * pow(t - 2.625 / 2.75, 2) + 0.984375;
}

static double model_spring_out(double t) {
    const double w = 4 * PI;
    const double d = 0.35 * w / sqrt(1 - 0.35 * 0.35);
    return (1 - exp(-d * t) * (cos(w * t) + d / w * sin(w * t))) / (1 - exp(-d));
}

/* `shape` is back's strength, or elastic's period. */
static double model_in(blw_easing_kind kind, double shape, double t) {
    switch (kind) {
    case BLW_EASING_SINE:
        return 1 - cos(PI * t / 2);
    case BLW_EASING_CIRC:
        return 1 - sqrt(1 - t * t);
    case BLW_EASING_EXPO:
        return pow(2, 10 * t - 10);
    case BLW_EASING_BACK:
        return (shape + 1) * t * t * t - shape * t * t;
    case BLW_EASING_ELASTIC:
        return -pow(2, -10 * (1 - t)) * sin(2 * PI * (1 - t - shape / 4) / shape);
    case BLW_EASING_BOUNCE:
        return 1 - model_bounce_out(1 - t);
    case BLW_EASING_SPRING:
        return 1 - model_spring_out(1 - t);
    default:
        return pow(t, 2 + (int)kind - BLW_EASING_QUAD);
    }
}

static void assert_family(const char* const suffixes[3], const char* family, blw_easing_kind kind, double shape,
                          double in_out_shape) {
    char texts[3][40];
    for (size_t i = 0; i < 3; i++) {
        assert_true(snprintf(texts[i], sizeof texts[i], "%s%s", family, suffixes[i]) > 0);
    }
    for (int i = 1; i < 200; i++) {
        const double t = i / 200.0;
        const double in_out =
            t < 0.5 ? model_in(kind, in_out_shape, 2 * t) / 2 : 1 - model_in(kind, in_out_shape, 2 - 2 * t) / 2;
        const expected_value values[] = {{texts[0], t, model_in(kind, shape, t)},
                                         {texts[1], t, 1 - model_in(kind, shape, 1 - t)},
                                         {texts[2], t, in_out}};
        assert_values(values, COUNT_OF(values), 1e-12);
    }
}

TEST(the_families_follow_their_formulas) {
    const char* const dashed[] = {"-in", "-out", "-in-out"};
    const char* const plain[] = {"quad", "cubic", "quart", "quint", "sine", "circ", "expo"};
    for (unsigned i = 0; i < COUNT_OF(plain); i++) {
        assert_family(dashed, plain[i], (blw_easing_kind)(BLW_EASING_QUAD + i), 0, 0);
    }
    assert_family(dashed, "back", BLW_EASING_BACK, 1.70158, 1.70158 * 1.525);
    assert_family(dashed, "elastic", BLW_EASING_ELASTIC, 0.3, 0.45);
    assert_family(dashed, "bounce", BLW_EASING_BOUNCE, 0, 0);
    assert_family(dashed, "spring", BLW_EASING_SPRING, 0, 0);
    const char* const with_period[] = {"-in(0.17)", "-out(0.17)", "-in-out(2)"};
    assert_family(with_period, "elastic", BLW_EASING_ELASTIC, 0.17, 2);
}

TEST(flutters_closed_forms_are_families) {
    const char* const camel[] = {"In", "Out", "InOut"};
    assert_family(camel, "Curves.bounce", BLW_EASING_BOUNCE, 0, 0);
    assert_family(camel, "Curves.elastic", BLW_EASING_ELASTIC, 0.4, 0.4);
    const expected_value values[] = {{"Curves.linear", 0.3, 0.3}, {"Curves.decelerate", 0.3, 0.51}};
    assert_values(values, COUNT_OF(values), 1e-15);
}

static double bernstein(double p0, double p1, double p2, double p3, double s) {
    const double r = 1 - s;
    return r * r * r * p0 + 3 * r * r * s * p1 + 3 * r * s * s * p2 + s * s * s * p3;
}

/* Walks the Bezier by its parameter, which needs no solver. `p` is x and y of the four control points. */
static void assert_passes_along(const blw_easing* easing, const double p[8]) {
    for (int i = 1; i < 256; i++) {
        const double s = i / 256.0;
        assert_near(blw_easing_evaluate(easing, bernstein(p[0], p[2], p[4], p[6], s)),
                    bernstein(p[1], p[3], p[5], p[7], s), 1e-9);
    }
}

TEST(named_beziers_have_their_control_points) {
    static const struct {
        const char* name;
        double x1, y1, x2, y2;
    } curves[] = {
        {"ease", 0.25, 0.1, 0.25, 1},
        {"ease-in", 0.42, 0, 1, 1},
        {"ease-out", 0, 0, 0.58, 1},
        {"ease-in-out", 0.42, 0, 0.58, 1},
        {"Curves.fastLinearToSlowEaseIn", 0.18, 1, 0.04, 1},
        {"Curves.ease", 0.25, 0.1, 0.25, 1},
        {"Curves.easeIn", 0.42, 0, 1, 1},
        {"Curves.easeInToLinear", 0.67, 0.03, 0.65, 0.09},
        {"Curves.easeInSine", 0.47, 0, 0.745, 0.715},
        {"Curves.easeInQuad", 0.55, 0.085, 0.68, 0.53},
        {"Curves.easeInCubic", 0.55, 0.055, 0.675, 0.19},
        {"Curves.easeInQuart", 0.895, 0.03, 0.685, 0.22},
        {"Curves.easeInQuint", 0.755, 0.05, 0.855, 0.06},
        {"Curves.easeInExpo", 0.95, 0.05, 0.795, 0.035},
        {"Curves.easeInCirc", 0.6, 0.04, 0.98, 0.335},
        {"Curves.easeInBack", 0.6, -0.28, 0.735, 0.045},
        {"Curves.easeOut", 0, 0, 0.58, 1},
        {"Curves.linearToEaseOut", 0.35, 0.91, 0.33, 0.97},
        {"Curves.easeOutSine", 0.39, 0.575, 0.565, 1},
        {"Curves.easeOutQuad", 0.25, 0.46, 0.45, 0.94},
        {"Curves.easeOutCubic", 0.215, 0.61, 0.355, 1},
        {"Curves.easeOutQuart", 0.165, 0.84, 0.44, 1},
        {"Curves.easeOutQuint", 0.23, 1, 0.32, 1},
        {"Curves.easeOutExpo", 0.19, 1, 0.22, 1},
        {"Curves.easeOutCirc", 0.075, 0.82, 0.165, 1},
        {"Curves.easeOutBack", 0.175, 0.885, 0.32, 1.275},
        {"Curves.easeInOut", 0.42, 0, 0.58, 1},
        {"Curves.easeInOutSine", 0.445, 0.05, 0.55, 0.95},
        {"Curves.easeInOutQuad", 0.455, 0.03, 0.515, 0.955},
        {"Curves.easeInOutCubic", 0.645, 0.045, 0.355, 1},
        {"Curves.easeInOutQuart", 0.77, 0, 0.175, 1},
        {"Curves.easeInOutQuint", 0.86, 0, 0.07, 1},
        {"Curves.easeInOutExpo", 1, 0, 0, 1},
        {"Curves.easeInOutCirc", 0.785, 0.135, 0.15, 0.86},
        {"Curves.easeInOutBack", 0.68, -0.55, 0.265, 1.55},
        {"Curves.fastOutSlowIn", 0.4, 0, 0.2, 1},
        {"Curves.slowMiddle", 0.15, 0.85, 0.85, 0.15},
    };
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        const blw_easing easing = named(curves[i].name);
        assert_passes_along(&easing, (double[]){0, 0, curves[i].x1, curves[i].y1, curves[i].x2, curves[i].y2, 1, 1});
    }
}

TEST(beziers_are_solved_where_newton_fails) {
    const expected_value values[] = {{"cubic-bezier(0, 1, 0, 1)", 0.001, 0.271},
                                     {"cubic-bezier(0, 1, 0, 1)", 1e-18, 3e-6},
                                     {"cubic-bezier(1, 0, 1, 0)", 0.999, 0.729},
                                     {"cubic-bezier(1, 0, 0, 1)", 0.5, 0.5},
                                     {"cubic-bezier(1, 0, 0, 1)", 0.5 + 4e-12, 0.50015}};
    assert_values(values, COUNT_OF(values), 1e-8);
    random_source random = {1};
    for (int i = 0; i < 500; i++) {
        double p[8] = {0, 0, 0, 0, 0, 0, 1, 1};
        for (size_t k = 2; k < 6; k += 2) {
            p[k] = fmin(1, fmax(0, random_float(&random, -0.3f, 1.3f)));
            p[k + 1] = random_float(&random, -2, 3);
        }
        const blw_easing easing = blw_easing_bezier(p[2], p[3], p[4], p[5]);
        assert_passes_along(&easing, p);
    }
}

TEST(three_point_cubics_are_two_beziers) {
    const blw_easing fast = named("Curves.fastEaseInToSlowEaseOut");
    assert_passes_along(&fast, (double[]){0, 0, 0.056, 0.024, 0.108, 0.3085, 0.198, 0.541});
    assert_passes_along(&fast, (double[]){0.198, 0.541, 0.3655, 1, 0.5465, 0.989, 1, 1});
    const blw_easing emphasized = named("Curves.easeInOutCubicEmphasized");
    assert_passes_along(&emphasized, (double[]){0, 0, 0.05, 0, 0.133333, 0.06, 0.166666, 0.4});
    assert_passes_along(&emphasized, (double[]){0.166666, 0.4, 0.208333, 0.82, 0.25, 1, 1, 1});
    const blw_easing_point p[] = {{0.1, 0.5}, {0.2, -0.3}, {0.6, 0}, {0.7, 2}, {0.9, 0.5}};
    const blw_easing own = blw_easing_three_point(p[0], p[1], p[2], p[3], p[4]);
    assert_passes_along(&own, (double[]){0, 0, 0.1, 0.5, 0.2, -0.3, 0.6, 0});
    assert_passes_along(&own, (double[]){0.6, 0, 0.7, 2, 0.9, 0.5, 1, 1});
}

TEST(every_name_is_found_and_ends_exactly) {
    size_t flutter = 0;
    size_t count = 0;
    for (; blw_easing_name(count) != NULL; count++) {
        const char* name = blw_easing_name(count);
        const blw_easing easing = named(name);
        const double start = strcmp(name, "step-start") == 0 ? 1 : 0;
        const double inputs[] = {0, -0.5, -INFINITY, NAN};
        for (size_t i = 0; i < COUNT_OF(inputs); i++) {
            assert_near(blw_easing_evaluate(&easing, inputs[i]), start, 0);
        }
        assert_near(blw_ease(&easing, 1), 1, 0);
        assert_near(blw_ease(&easing, INFINITY), 1, 0);
        flutter += strncmp(name, "Curves.", 7) == 0 ? 1 : 0;
    }
    assert_int_equal(flutter, 43);
    assert_int_equal(count, 7 + 33 + 43);
    assert_null(blw_easing_name(SIZE_MAX));
}

TEST(null_and_a_zeroed_easing_are_linear) {
    const blw_easing zeroed = {0};
    assert_near(blw_ease(NULL, 0.25f), 0.25, 0);
    assert_near(blw_ease(NULL, 7), 1, 0);
    assert_near(blw_ease(&zeroed, 0.25f), 0.25, 0);
}

TEST(steps_follow_css) {
    const expected_value values[] = {{"steps(4)", 0, 0},
                                     {"steps(4)", 0.2499, 0},
                                     {"steps(4)", 0.25, 0.25},
                                     {"steps(4, end)", 0.99, 0.75},
                                     {"steps(4, jump-end)", 1, 1},
                                     {"steps(4, start)", 0, 0.25},
                                     {"steps(4, jump-start)", 0.75, 1},
                                     {"steps(4, start)", 1, 1},
                                     {"steps(3, jump-both)", 0, 0.25},
                                     {"steps(3, jump-both)", 0.9, 0.75},
                                     {"steps(3, jump-both)", 1, 1},
                                     {"steps(3, jump-none)", 0.3, 0},
                                     {"steps(3, jump-none)", 0.5, 0.5},
                                     {"steps(3, jump-none)", 0.7, 1},
                                     {"steps(3, jump-none)", 1, 1},
                                     {"step-end", 0.999, 0}};
    assert_values(values, COUNT_OF(values), 0);
}

TEST(polylines_follow_css) {
    const expected_value values[] = {{"linear(1, 0)", 0, 1},
                                     {"linear(1, 0)", 1, 0},
                                     {"linear(0, 0.25, 1)", 0.75, 0.625},
                                     {"linear(0, 0.25 75%, 1)", 0.375, 0.125},
                                     {"linear(0, 0.25 25% 75%, 1)", 0.6, 0.25},
                                     {"linear(0, 25% 75% 0.25, 1)", 0.875, 0.625},
                                     {"linear(0, 1 20%, 0, 1 60%, 0)", 0.4, 0},
                                     {"linear(0, 0.2 50%, 0.8 10%, 1)", 0.25, 0.1},
                                     {"linear(0, 0.2 50%, 0.8 10%, 1)", 0.5, 0.8},
                                     {"linear(0 25%, 1 75%)", 0, -0.5},
                                     {"linear(0 25%, 1 75%)", 1, 1.5},
                                     {"linear(0 -100%, 1)", 0, 0.5},
                                     {"linear(0, 1 200%, 5)", 1, 0.5},
                                     {"linear(0.2 50%, 0.7 50%)", 0.4, 0.2},
                                     {"linear(0.2 50%, 0.7 50%)", 0.6, 0.7},
                                     {"linear(0, 0.5 100%, 1 100%)", 1, 1}};
    assert_values(values, COUNT_OF(values), 1e-15);
}

TEST(curves_with_parameters_follow_their_definitions) {
    const expected_value values[] = {{"sawtooth(3)", 0.5, 0.5},
                                     {"sawtooth(4)", 0.5, 0},
                                     {"sawtooth(3)", 1, 1},
                                     {"threshold(0.7)", 0.699, 0},
                                     {"threshold(0.7)", 0.7, 1},
                                     {"threshold(0)", 0, 0},
                                     {"threshold(1)", 1, 1},
                                     {"interval(0.25, 0.75, quad-in)", 0.2, 0},
                                     {"interval(0.25, 0.75, quad-in)", 0.5, 0.25},
                                     {"interval(0.25, 0.75, quad-in)", 0.8, 1},
                                     {"interval(0.5, 1)", 0.75, 0.5},
                                     {"interval(0.5, 0.5)", 0.5, 1},
                                     {"interval(0.5, 1, step-start)", 0.4, 0},
                                     {"interval(0.5, 1, step-start)", 0.5, 1},
                                     {"split(0.2, quad-in, cubic-in)", 0.1, 0.05},
                                     {"split(0.2, quad-in, cubic-in)", 0.6, 0.3},
                                     {"split(0, quad-in, cubic-in)", 0.5, 0.125},
                                     {"split(1, quad-in, cubic-in)", 0.5, 0.25},
                                     {"flipped(cubic-in)", 0.5, 0.875},
                                     {"flipped(step-start)", 1, 1},
                                     {"flipped(linear(1, 0))", 0, 0},
                                     {"chain(quad-in, quad-out)", 0.5, 0.4375},
                                     {"chain(back-in, quad-in)", 0.3, 0}};
    assert_values(values, COUNT_OF(values), 1e-15);
}

TEST(catmull_rom_agrees_with_flutter) {
    const blw_easing_point points[] = {{0.2, 0.25}, {0.33, 0.25}, {0.5, 1}, {0.8, 0.75}};
    const blw_easing loose = blw_easing_catmull_rom(points, COUNT_OF(points), 0);
    const blw_easing tight = blw_easing_catmull_rom(points, COUNT_OF(points), 1);
    assert_near(blw_easing_evaluate(&loose, 0.01), 0.012875, 2e-4);
    assert_near(blw_easing_evaluate(&loose, 0.6), 0.935729, 2e-4);
    assert_near(blw_easing_evaluate(&tight, 0.56), 0.95, 1e-12);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        assert_near(blw_easing_evaluate(&loose, points[i].x), points[i].y, 0);
    }
}

static double scaled_by_user(double t, void* user) {
    assert_true(t > 0 && t < 1);
    return t * *(double*)user;
}

TEST(a_custom_function_gets_its_pointer_and_is_pinned_at_the_ends) {
    double factor = 3;
    const blw_easing easing = blw_easing_custom(scaled_by_user, &factor);
    assert_near(blw_ease(&easing, 0.5f), 1.5, 0);
    assert_near(blw_ease(&easing, 0), 0, 0);
    assert_near(blw_ease(&easing, 1), 1, 0);
}

TEST(a_bad_easing_is_named_and_evaluates_to_zero) {
    const blw_easing_point falling[] = {{0.5, 0}, {0.4, 1}};
    const blw_easing_point broken[] = {{0.5, 0}, {0.6, NAN}};
    const blw_easing_point on_end[] = {{1, 0.5}};
    const blw_easing_point looping[] = {{0.5, 0}, {0.501, 1}};
    const blw_easing bad_part = blw_easing_sawtooth(0);
    const struct {
        blw_easing easing;
        const char* words;
    } cases[] = {
        {{.kind = (blw_easing_kind)99}, "kind 99"},
        {blw_easing_bezier(NAN, 0, 1, 1), "x1"},
        {blw_easing_bezier(0, 0, 1, INFINITY), "y2"},
        {blw_easing_steps(0, BLW_JUMP_END), "at least 1"},
        {blw_easing_steps(1, BLW_JUMP_NONE), "at least 2"},
        {blw_easing_steps(2, (blw_easing_jump)9), "jump 9"},
        {blw_easing_polyline(NULL, 2), "points is NULL"},
        {blw_easing_polyline(falling, 1), "at least 2"},
        {blw_easing_polyline(falling, 2), "fall at point 1"},
        {blw_easing_polyline(broken, 2), "point 1"},
        {blw_easing_catmull_rom(falling, 1, 2), "tension"},
        {blw_easing_catmull_rom(on_end, 1, 0), "strictly between"},
        {blw_easing_catmull_rom(looping, 2, 0), "turns back"},
        {blw_easing_three_point(on_end[0], on_end[0], falling[0], on_end[0], on_end[0]), "from 0 to mid"},
        {blw_easing_three_point(falling[0], falling[0], falling[0], falling[1], on_end[0]), "from mid to 1"},
        {blw_easing_three_point(falling[0], broken[1], falling[0], on_end[0], on_end[0]), "b1"},
        {blw_easing_elastic(BLW_EASING_OUT, 0), "period"},
        {blw_easing_elastic((blw_easing_direction)3, 1), "direction 3"},
        {blw_easing_threshold(1.5), "threshold"},
        {blw_easing_interval(0.6, 0.5, NULL), "begin and end"},
        {blw_easing_split(NAN, NULL, NULL), "split"},
        {blw_easing_flipped(&bad_part), "sawtooth"},
        {blw_easing_chain(NULL, &bad_part), "sawtooth"},
        {blw_easing_custom(NULL, NULL), "function is NULL"},
    };
    blw_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(blw_easing_check(&cases[i].easing, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
        assert_near(blw_ease(&cases[i].easing, 0.9f), 0, 0);
    }
}

TEST(cycles_and_huge_composites_are_refused) {
    blw_error error;
    blw_easing levels[9] = {{0}};
    levels[0] = blw_easing_flipped(&levels[0]);
    assert_fails(blw_easing_check(&levels[0], &error), error, BLW_ERROR_LIMIT, "contains itself");
    levels[0] = blw_ease_in;
    for (size_t i = 1; i < COUNT_OF(levels); i++) {
        levels[i] = blw_easing_chain(&levels[i - 1], &levels[i - 1]);
    }
    assert_ok(blw_easing_check(&levels[7], &error), error);
    assert_fails(blw_easing_check(&levels[8], &error), error, BLW_ERROR_LIMIT, "256 parts");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_families_follow_their_formulas),
        cmocka_unit_test(flutters_closed_forms_are_families),
        cmocka_unit_test(named_beziers_have_their_control_points),
        cmocka_unit_test(beziers_are_solved_where_newton_fails),
        cmocka_unit_test(three_point_cubics_are_two_beziers),
        cmocka_unit_test(every_name_is_found_and_ends_exactly),
        cmocka_unit_test(null_and_a_zeroed_easing_are_linear),
        cmocka_unit_test(steps_follow_css),
        cmocka_unit_test(polylines_follow_css),
        cmocka_unit_test(curves_with_parameters_follow_their_definitions),
        cmocka_unit_test(catmull_rom_agrees_with_flutter),
        cmocka_unit_test(a_custom_function_gets_its_pointer_and_is_pinned_at_the_ends),
        cmocka_unit_test(a_bad_easing_is_named_and_evaluates_to_zero),
        cmocka_unit_test(cycles_and_huge_composites_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
