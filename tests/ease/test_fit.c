#include "ease/fit.h"
#include "support/test.h"
#include "texts.h"

#include <math.h>

static blwi_fit_piece pieces[BLWI_FIT_MAX_PIECES];

static size_t fit(const blw_easing* easing) {
    size_t count = 0;
    blw_error error;
    assert_ok(blwi_fit_easing(easing, pieces, COUNT_OF(pieces), &count, &error), error);
    return count;
}

static size_t fit_text(const char* text) {
    blw_easing* easing = parsed(text);
    const size_t count = fit(easing);
    blw_easing_destroy(easing);
    return count;
}

static double float_horner(const blwi_fit_piece* piece, float u) {
    float sum = 0.0f;
    for (int k = BLWI_FIT_TERMS - 1; k >= 0; k--) {
        sum = sum * u + (float)piece->terms[k];
    }
    return sum;
}

/* Whether the curve is steep over a range, and takes the value in it. */
static bool is_excused_as_vertical(const blw_easing* easing, const double range[2], double value, double tolerance) {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (int i = 0; i <= 100; i++) {
        const double near = blw_easing_evaluate(easing, fmin(range[0] + (range[1] - range[0]) * i / 100, range[1]));
        low = fmin(low, near);
        high = fmax(high, near);
    }
    return high - low > 20 * (range[1] - range[0]) && value > low - tolerance && value < high + tolerance;
}

static void assert_close_at(const blw_easing* easing, size_t index, double end, float u, const char* what) {
    const double last = nextafter(end, 0);
    const double width = end - pieces[index].begin;
    const double x = fmin(pieces[index].begin + width * u, last);
    const double exact = blw_easing_evaluate(easing, x);
    const double got = float_horner(&pieces[index], u);
    const double tolerance = 8e-6 * fmax(1, fabs(exact) / 2);
    const double near_range[] = {fmax(x - 5e-7, pieces[index].begin), fmin(x + 5e-7, last)};
    if (!(fabs(got - exact) < tolerance) && !is_excused_as_vertical(easing, near_range, got, tolerance)) {
        fail_test("%s: piece %zu, %g wide, is off by %g at %.17g, u = %g", what, index, width, got - exact, x,
                  (double)u);
    }
}

static size_t assert_fits(const blw_easing* easing, const char* what) {
    const size_t count = fit(easing);
    assert_near(pieces[0].begin, 0, 0);
    for (size_t i = 0; i < count; i++) {
        const double end = i + 1 < count ? pieces[i + 1].begin : 1;
        const double width = end - pieces[i].begin;
        assert_true(width > 0);
        const int samples = 97 + (int)(2000 * width);
        for (int k = 1; k < samples; k++) {
            assert_close_at(easing, i, end, (float)k / (float)samples, what);
        }
        for (int halvings = 7; halvings <= 24; halvings++) {
            assert_close_at(easing, i, end, ldexpf(1, -halvings), what);
            assert_close_at(easing, i, end, 1 - ldexpf(1, -halvings), what);
        }
    }
    return count;
}

TEST(the_whole_catalogue_fits) {
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) {
        blw_easing* easing = parsed(blw_easing_name(i));
        const size_t count = assert_fits(easing, blw_easing_name(i));
        for (size_t k = 1; k < count; k++) {
            assert_near(pieces[k].terms[0], blw_easing_evaluate(easing, pieces[k].begin), 1e-12);
        }
        blw_easing_destroy(easing);
    }
}

TEST(awkward_curves_fit) {
    static const char* const texts[] = {"cubic-bezier(0, 1, 0, 1)",
                                        "cubic-bezier(1, 0, 1, 0)",
                                        "cubic-bezier(1, 1.0002, 0, 0)",
                                        "cubic-bezier(0, 0.0004, 0.5, 0.5)",
                                        "cubic-bezier(0.3, 900, 0.6, -900)",
                                        "cubic-bezier(1, 5, 0, -4)",
                                        "elastic-out(0.01)",
                                        "elastic-in(5)",
                                        "steps(1000, jump-both)",
                                        "linear(0, 0 50%, 1 50.001%, 0 50.002%, 1)",
                                        "linear(0.2 50%, 0.7 50%)",
                                        "interval(0.5, 0.5000001, bounce-out)",
                                        "interval(0.3, 0.3001, elastic-out)",
                                        "split(0.5, expo-out, expo-in)",
                                        "chain(bounce-out, threshold(0.7500001))",
                                        "chain(elastic-out, circ-in)",
                                        "chain(cubic-bezier(0, 1, 1, 0), threshold(0.5))",
                                        "chain(quint-out, expo-out)",
                                        "chain(sawtooth(64), sine-in)",
                                        "chain(spring-out, sawtooth(5))",
                                        "flipped(steps(7))",
                                        "threshold(1e-30)",
                                        "chain(chain(quart-out, Curves.fastOutSlowIn), steps(5))",
                                        "interval(0, 0.0002794465, elastic-in)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        blw_easing* easing = parsed(texts[i]);
        assert_fits(easing, texts[i]);
        blw_easing_destroy(easing);
    }
}

TEST(pieces_are_few) {
    static const struct {
        const char* text;
        size_t most;
    } cases[] = {{"linear", 1},
                 {"quint-out", 1},
                 {"back-in", 1},
                 {"ease-in-out", 3},
                 {"ease", 4},
                 {"bounce-out", 4},
                 {"Curves.easeOutBack", 4},
                 {"elastic-out", 8},
                 {"cubic-bezier(1, 0, 0, 1)", 21},
                 {"steps(5)", 5},
                 {"interval(0.2, 0.6, quad-in)", 3},
                 {"chain(elastic-out, threshold(0.1))", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_in_range(fit_text(cases[i].text), 1, cases[i].most);
    }
}

TEST(polynomials_have_no_spare_terms) {
    const char* const by_degree[] = {"step-end", "linear", "quad-in", "cubic-in", "quart-in", "quint-in"};
    for (int degree = 0; degree < BLWI_FIT_TERMS; degree++) {
        assert_int_equal(fit_text(by_degree[degree]), 1);
        for (int k = 0; k < BLWI_FIT_TERMS; k++) {
            assert_near(pieces[0].terms[k], k > 0 && k == degree ? 1 : 0, k == 0 || k > degree ? 0 : 1e-12);
        }
    }
    assert_int_equal(fit(NULL), 1);
}

TEST(jumps_begin_pieces_exactly) {
    assert_int_equal(fit_text("steps(4, start)"), 4);
    for (int i = 0; i < 4; i++) {
        assert_near(pieces[i].begin, i / 4.0, 0);
        assert_near(pieces[i].terms[0], (i + 1) / 4.0, 0);
    }
    fit_text("threshold(0.3)");
    assert_near(pieces[1].begin, 0.3, 0);
    fit_text("split(0.5, step-end, step-start)");
    assert_near(pieces[1].begin, 0.5, 0);
    fit_text("expo-in");
    assert_near(pieces[0].terms[0], 0x1p-10, 1e-15);
}

TEST(a_narrow_excursion_through_a_chain_is_found) {
    assert_int_equal(fit_text("chain(bounce-out, threshold(0.7500001))"), 4);
    assert_near(pieces[3].begin - pieces[2].begin, 2 * sqrt(1e-7) / 2.75, 1e-9);
}

/* Often 0 or 1, or next to them, where curves are at their worst. */
static double random_fraction(random_source* random) {
    const double fraction = random_float(random, 0, 1);
    const double near_zero = pow(1e-6, fraction);
    const double choices[] = {0, 1, near_zero, 1 - near_zero, fraction, fraction, fraction};
    return choices[random_below(random, COUNT_OF(choices))];
}

static blw_easing random_bezier(random_source* random) {
    double p[4];
    for (size_t i = 0; i < 4; i++) {
        p[i] = i % 2 == 1 && random_below(random, 2) == 0 ? random_float(random, -2, 3) : random_fraction(random);
    }
    return blw_easing_bezier(p[0], p[1], p[2], p[3]);
}

TEST(random_beziers_fit) {
    random_source random = {4};
    for (int i = 0; i < 400; i++) {
        const blw_easing easing = random_bezier(&random);
        assert_in_range(assert_fits(&easing, "a random Bezier"), 1, 40);
    }
}

typedef struct random_parts {
    random_source random;
    blw_easing easings[16];
    blw_easing_point points[16][4];
    size_t used;
} random_parts;

static blw_easing random_spline(random_source* random, blw_easing_point points[4]) {
    for (int i = 0; i < 4; i++) {
        points[i].x = (i + 1.0 + random_float(random, -0.4f, 0.4f)) / 5;
        points[i].y = random_float(random, -0.1f, 1.1f);
    }
    const blw_easing spline = blw_easing_catmull_rom(points, 4, random_fraction(random));
    return blw_easing_check(&spline, NULL) == BLW_OK ? spline : blw_easing_polyline(points, 4);
}

static blw_easing random_leaf(random_source* random, blw_easing_point points[4]) {
    const uint32_t count = 2 + random_below(random, 4);
    blw_easing easing;
    switch (random_below(random, 8)) {
    case 0:
        return random_bezier(random);
    case 1:
        return random_spline(random, points);
    case 2:
        return blw_easing_steps(count, (blw_easing_jump)random_below(random, 4));
    case 3:
        return count > 3 ? blw_easing_sawtooth(count) : blw_easing_threshold(random_fraction(random));
    default:
        assert_int_equal(blw_easing_find(blw_easing_name(random_below(random, 83)), &easing, NULL), BLW_OK);
        return easing;
    }
}

static const blw_easing* random_composite(random_parts* parts, int depth) {
    const size_t index = parts->used++;
    blw_easing* easing = &parts->easings[index];
    if (depth == 0) {
        *easing = random_leaf(&parts->random, parts->points[index]);
        return easing;
    }
    const blw_easing* first = random_composite(parts, depth - 1);
    const blw_easing* second = random_composite(parts, (int)random_below(&parts->random, (uint32_t)depth));
    const double a = random_fraction(&parts->random);
    const double b = random_fraction(&parts->random);
    const blw_easing choices[] = {blw_easing_interval(fmin(a, b), fmax(a, b), first), blw_easing_flipped(first),
                                  blw_easing_split(a, first, second), blw_easing_chain(first, second)};
    *easing = choices[random_below(&parts->random, COUNT_OF(choices))];
    return easing;
}

TEST(random_composites_fit) {
    random_parts parts = {.random = {5}};
    for (int i = 0; i < 400; i++) {
        parts.used = 0;
        assert_fits(random_composite(&parts, i % 4), "a random composite");
    }
}

typedef struct features {
    double frequency, root, kink_at, kink, jump_at, jump, bump_at, bump;
} features;

static double featured(double t, void* user) {
    const features* f = user;
    return 0.2 * sin(f->frequency * t) + f->root * sqrt(t) + f->kink * fabs(t - f->kink_at) +
           (t >= f->jump_at ? f->jump : 0) + f->bump * exp(-pow((t - f->bump_at) / 0.002, 2));
}

TEST(custom_functions_fit_with_their_kinks_bumps_and_jumps) {
    random_source random = {6};
    for (int i = 0; i < 30; i++) {
        features f;
        f.frequency = random_float(&random, 0, 40);
        f.root = random_fraction(&random);
        f.kink_at = random_float(&random, 0, 1);
        f.kink = random_fraction(&random);
        f.jump_at = random_float(&random, 0.01f, 0.99f);
        f.jump = random_float(&random, -1, 1);
        f.bump_at = random_float(&random, 0, 1);
        f.bump = random_fraction(&random);
        const blw_easing easing = blw_easing_custom(featured, &f);
        const size_t count = assert_fits(&easing, "a custom function");
        size_t at_jump = 0;
        for (size_t k = 0; k < count; k++) {
            at_jump += pieces[k].begin == f.jump_at ? 1 : 0;
        }
        assert_int_equal(at_jump, 1);
        assert_in_range(count, 2, 50);
    }
}

static double noise(double t, void* user) {
    (void)user;
    return (double)(blw_hash(0, &t, sizeof t) >> 11) * 0x1p-53;
}

static double bad_in_the_middle(double t, void* user) {
    return t > 0.4 && t < 0.402 ? *(double*)user : t;
}

static void assert_unfit(const blw_easing* easing, size_t capacity, blw_result code, const char* words) {
    size_t count = 0;
    blw_error error;
    assert_fails(blwi_fit_easing(easing, pieces, capacity, &count, &error), error, code, words);
}

TEST(what_cannot_be_fitted_is_an_error) {
    double values[] = {NAN, INFINITY, 1e7};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const blw_easing bad = blw_easing_custom(bad_in_the_middle, &values[i]);
        assert_unfit(&bad, COUNT_OF(pieces), BLW_ERROR_ARGUMENT, "near 0.40");
    }
    const blw_easing not_a_number = blw_easing_custom(bad_in_the_middle, &values[0]);
    const blw_easing hidden = blw_easing_chain(&not_a_number, &blw_ease_quad_in);
    assert_unfit(&hidden, COUNT_OF(pieces), BLW_ERROR_ARGUMENT, "not finite");
    const blw_easing rough = blw_easing_custom(noise, NULL);
    assert_unfit(&rough, COUNT_OF(pieces), BLW_ERROR_LIMIT, "too rough");
    const blw_easing teeth = blw_easing_sawtooth(UINT32_MAX);
    const blw_easing slivers = blw_easing_chain(&teeth, &teeth);
    assert_unfit(&slivers, COUNT_OF(pieces), BLW_ERROR_LIMIT, "too rough");
    assert_unfit(&blw_ease_bounce_out, 3, BLW_ERROR_LIMIT, "3 pieces");
    const blw_easing invalid = blw_easing_sawtooth(0);
    assert_unfit(&invalid, COUNT_OF(pieces), BLW_ERROR_ARGUMENT, "sawtooth");
}

static uint64_t digest_of(const char* text) {
    blw_easing* easing = parsed(text);
    uint64_t digest = 0;
    assert_true(blwi_easing_digest(easing, &digest));
    blw_easing_destroy(easing);
    return digest;
}

TEST(a_digest_follows_meaning_and_not_addresses) {
    const char* const texts[] = {"linear",
                                 "ease",
                                 "ease-in",
                                 "quad-in",
                                 "quad-out",
                                 "cubic-in",
                                 "steps(2)",
                                 "steps(3)",
                                 "steps(2, start)",
                                 "linear(0, 1)",
                                 "linear(0, 2)",
                                 "chain(ease, linear)",
                                 "chain(linear, ease)",
                                 "chain(linear, ease-in)"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        for (size_t k = 0; k <= i; k++) {
            assert_int_equal(digest_of(texts[i]) == digest_of(texts[k]), i == k);
        }
    }
    uint64_t digest = 0;
    const blw_easing by_hand = blw_easing_chain(NULL, &blw_ease_ease);
    assert_true(blwi_easing_digest(&by_hand, &digest));
    assert_int_equal(digest, digest_of("chain(linear, cubic-bezier(.25, .1, .25, 1))"));
    const blw_easing custom = blw_easing_custom(noise, NULL);
    const blw_easing around_custom = blw_easing_flipped(&custom);
    assert_false(blwi_easing_digest(&around_custom, &digest));
}

static uint64_t hash_of_many_fits(void) {
    random_parts parts = {.random = {7}};
    uint64_t hash = 0;
    for (int i = 0; i < 100; i++) {
        parts.used = 0;
        const size_t count = fit(random_composite(&parts, i % 4));
        hash = blw_hash(hash, pieces, count * sizeof pieces[0]);
    }
    return hash;
}

TEST(flush_to_zero_changes_no_fit) {
    const uint64_t plain = hash_of_many_fits();
    test_flush_to_zero(true);
    const uint64_t flushed = hash_of_many_fits();
    test_flush_to_zero(false);
    assert_int_equal(flushed, plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_catalogue_fits),
        cmocka_unit_test(awkward_curves_fit),
        cmocka_unit_test(pieces_are_few),
        cmocka_unit_test(polynomials_have_no_spare_terms),
        cmocka_unit_test(jumps_begin_pieces_exactly),
        cmocka_unit_test(a_narrow_excursion_through_a_chain_is_found),
        cmocka_unit_test(random_beziers_fit),
        cmocka_unit_test(random_composites_fit),
        cmocka_unit_test(custom_functions_fit_with_their_kinks_bumps_and_jumps),
        cmocka_unit_test(what_cannot_be_fitted_is_an_error),
        cmocka_unit_test(a_digest_follows_meaning_and_not_addresses),
        cmocka_unit_test(flush_to_zero_changes_no_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
