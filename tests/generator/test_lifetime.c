/* Starting, rewinding, rollback, and all that is refused. */
#include "fixture.h"

#include <math.h>
#include <string.h>

#define assert_misuse(call, result, words)              \
    do {                                                \
        assert_int_equal(call, BLW_GENERATOR_ERROR);    \
        assert_fails(error.code, error, result, words); \
    } while (0)

TEST(a_generator_starts_once_until_it_is_reset) {
    blw_generator* generator = make(smoother(0.5f));
    const uint64_t fresh = blw_generator_hash(generator);
    float value = 8;
    for (int round = 0; round < 2; round++) {
        assert_misuse(blw_generator_next(generator, &value, NULL, &error), BLW_ERROR_STATE, "not started");
        assert_misuse(blw_generator_pull(generator, NULL, &error), BLW_ERROR_ARGUMENT, "takes an input");
        assert_int_equal(blw_generator_start(generator, &value, &error), BLW_GENERATOR_VALUE);
        assert_near(value, 0, 0);
        assert_near(feed(generator, 8), 4, 0);
        assert_misuse(blw_generator_start(generator, NULL, &error), BLW_ERROR_STATE, "started already");
        assert_misuse(blw_generator_next(generator, NULL, NULL, &error), BLW_ERROR_ARGUMENT, "input is NULL");
        assert_near(feed(generator, 8), 6, 0);
        assert_ok(blw_generator_reset(generator, &error), error);
        assert_true(blw_generator_hash(generator) == fresh);
    }
    assert_misuse(blw_generator_pull(NULL, NULL, &error), BLW_ERROR_ARGUMENT, "generator is NULL");
}

static blw_yield misbehave(blw_turn* turn, void* state) {
    const int fault = *(int*)state;
    BLW_BEGIN(turn);
    if (fault == 0) {
        BLW_GIVE_UP(turn, "out of fuel");
    }
    if (fault == 1) {
        BLW_GIVE(turn, double, 1.0);
    } else if (fault == 2) {
        BLW_YIELD(turn);
    } else if (fault == 3) {
        BLW_RUN(turn, 0);
    } else if (fault == 4) {
        return 0;
    } else if (fault == 6) {
        BLW_GIVE(turn, int, 1);
    }
    switch (fault) {
    default:
        BLW_GIVE(turn, float, 1);
    }
    BLW_END(turn);
}

TEST(a_bodys_fault_fails_the_whole_generator_until_a_reset) {
    const char* const words[] = {"out of fuel", "output type", "no value", "child", "returned", "switch", "spelled"};
    for (int fault = 0; fault < (int)COUNT_OF(words); fault++) {
        const blw_recipe one = blw_recipe_ease(b, 1, NULL);
        const blw_recipe bad = BODY(.body = misbehave, .output = FLOAT, .state = &fault, .state_size = sizeof fault);
        blw_generator* generator = make(blw_recipe_pipe(b, blw_recipe_forever(b, SEQUENCE(one, bad)), smoother(1)));
        for (int i = 0; i < (fault == 5 ? 2 : 1); i++) {
            pull(generator);
        }
        assert_misuse(blw_generator_pull(generator, NULL, &error), BLW_ERROR_STATE, words[fault]);
        assert_misuse(blw_generator_pull(generator, NULL, &error), BLW_ERROR_STATE, words[fault]);
        assert_ok(blw_generator_reset(generator, &error), error);
        assert_near(pull(generator), 1, 0);
    }
}

static void reenter(const void* value, void* user) {
    (void)value;
    blw_generator* generator = *(blw_generator**)user;
    assert_misuse(blw_generator_pull(generator, NULL, &error), BLW_ERROR_STATE, "inside");
    assert_fails(blw_generator_reset(generator, &error), error, BLW_ERROR_STATE, "inside");
    blw_generator_destroy(generator);
}

TEST(a_generator_cannot_step_itself_but_may_destroy_itself) {
    blw_generator* generator = NULL;
    const blw_recipe recipe = blw_recipe_tap(b, blw_recipe_ramp(b, 5, 6, 2, NULL), reenter, &generator);
    const size_t blocks = fixture_heap.live_blocks;
    assert_ok(blw_generator_create(b, recipe, &generator, &error), error);
    assert_near(pull(generator), 5, 0);
    assert_int_equal(fixture_heap.live_blocks, blocks);
}

/* Also replaces the builder, which is spent. */
static void assert_refused(blw_recipe recipe, blw_result code, const char* words) {
    assert_int_equal(blw_recipe_forever(b, recipe).id, 0);
    assert_fails(blw_recipe_builder_check(b, &error), error, code, words);
    blw_generator* generator = NULL;
    assert_fails(blw_generator_create(b, recipe, &generator, &error), error, code, words);
    assert_int_equal(fixture_tear_down(NULL) + fixture_set_up(NULL), 0);
}

static blw_recipe ints(void) {
    return blw_recipe_count(b, 2);
}

static blw_recipe floats(void) {
    return blw_recipe_ease(b, 2, NULL);
}

TEST(mismatched_types_are_refused_when_joined) {
    const blw_result code = BLW_ERROR_ARGUMENT;
    float x = 0;
    assert_refused(SEQUENCE(ints(), floats()), code,
                   "blw_recipe_sequence: the parts' outputs do not match: int32_t and float");
    assert_refused(SEQUENCE(floats(), blw_recipe_discard(b, floats())), code, "float and nothing");
    assert_refused(blw_recipe_pipe(b, ints(), smoother(1)), code, "the right's input");
    assert_refused(blw_recipe_pipe(b, floats(), floats()), code, "float and nothing");
    assert_refused(blw_recipe_map(b, ints(), FLOAT, FLOAT, square, NULL), code, "blw_recipe_map");
    assert_refused(blw_recipe_store(b, ints(), FLOAT, &x), code, "blw_recipe_store");
    assert_refused(blw_recipe_zip(b, floats(), floats(), FLOAT), code, "8 bytes");
    const blw_recipe takes_ints = BODY(.body = misbehave, .input = BLW_TYPE(int), .output = FLOAT);
    assert_refused(blw_recipe_zip(b, takes_ints, smoother(1), BLW_TYPE(float_pair)), code, "inputs do not match");
    blw_recipe child = ints();
    assert_refused(BODY(.body = misbehave, .output = FLOAT, .children = &child, .child_count = 1), code, "outputs");
    child = smoother(1);
    assert_refused(BODY(.body = misbehave, .output = FLOAT, .children = &child, .child_count = 1), code, "inputs");
}

TEST(bad_arguments_are_named) {
    const blw_result code = BLW_ERROR_ARGUMENT;
    const blw_easing bad_easing = blw_easing_bezier(2, 0, 1, 1);
    assert_refused(blw_recipe_ease(b, 2, &bad_easing), code, "blw_recipe_ease");
    assert_refused(blw_recipe_ramp(b, 0, NAN, 2, NULL), code, "finite");
    assert_refused(blw_recipe_body(b, NULL), code, "desc is NULL");
    assert_refused(BODY(.output = FLOAT), code, "desc.body");
    assert_refused(BODY(.body = misbehave, .hashed_size = 1), code, "desc.hashed_size");
    assert_refused(BODY(.body = misbehave, .child_count = 1), code, "desc.children");
    assert_refused(BODY(.body = misbehave, .input = {"wide", 32, 32}), code, "desc.input is aligned");
    assert_refused(BODY(.body = misbehave, .output = {NULL, 4, 4}), code, "desc.output");
    assert_refused(blw_recipe_sequence(b, NULL, 0), code, "at least one");
    assert_refused(blw_recipe_map(b, floats(), FLOAT, FLOAT, NULL, NULL), code, "function is NULL");
    assert_refused(blw_recipe_tap(b, floats(), NULL, NULL), code, "function is NULL");
    assert_refused(blw_recipe_store(b, floats(), FLOAT, NULL), code, "address is NULL");
    blw_recipe_builder* other = blw_recipe_builder_create(NULL);
    assert_refused(blw_recipe_pipe(b, floats(), blw_recipe_count(other, 1)), code, "right is not a recipe of this");
    blw_recipe_builder_destroy(other);
}

TEST(recipes_that_would_unfold_too_far_are_refused) {
    blw_recipe recipe = floats();
    for (int depth = 1; depth < BLW_RECIPE_MAX_DEPTH; depth++) {
        recipe = blw_recipe_repeat(b, recipe, 1);
    }
    assert_gives(recipe, 0, 1);
    assert_refused(blw_recipe_repeat(b, recipe, 1), BLW_ERROR_LIMIT, "deep");
    recipe = floats();
    for (int doubling = 0; doubling < 40; doubling++) {
        recipe = SEQUENCE(recipe, recipe);
    }
    assert_refused(recipe, BLW_ERROR_LIMIT, "parts");
    assert_refused(BODY(.body = misbehave, .state_size = SIZE_MAX), BLW_ERROR_LIMIT, "desc.state_size");
}

static blw_yield give_an_int(blw_turn* turn, void* state) {
    (void)state;
    BLW_BEGIN(turn);
    BLW_GIVE(turn, int, 7);
    BLW_END(turn);
}

TEST(a_body_may_give_an_int_as_an_int32) {
    int32_t value = 0;
    blw_generator* generator = make(BODY(.body = give_an_int, .output = BLW_TYPE(int32_t)));
    assert_int_equal(blw_generator_pull(generator, &value, &error), BLW_GENERATOR_VALUE);
    assert_int_equal(value, 7);
}

TEST(a_generator_needs_neither_its_easing_nor_its_builder) {
    blw_easing_point points[] = {{0, 0}, {0.5, 0.25}, {1, 1}};
    blw_easing parts[2] = {blw_easing_polyline(points, COUNT_OF(points))};
    parts[1] = blw_easing_split(0.5, NULL, &parts[0]);
    const blw_easing whole = blw_easing_chain(&parts[1], &blw_ease_quad_in);
    blw_recipe_builder* builder = blw_recipe_builder_create(NULL);
    const blw_recipe recipe = blw_recipe_ramp(builder, 0, 64, 5, &whole);
    memset(points, 0, sizeof points);
    memset(parts, 0, sizeof parts);
    blw_generator* generator = NULL;
    assert_ok(blw_generator_create(builder, recipe, &generator, &error), error);
    blw_recipe_builder_destroy(builder);
    const float expected[] = {0, 4, 16, 25, 64};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(pull(generator), expected[i], 1e-5);
    }
    blw_generator_destroy(generator);
}

static blw_recipe nested_recipe(void) {
    const blw_recipe wave = SEQUENCE(blw_recipe_ramp(b, 0, 3, 4, &blw_ease_out), blw_recipe_repeat(b, floats(), 3));
    const blw_recipe smooth = blw_recipe_pipe(b, blw_recipe_map(b, wave, FLOAT, FLOAT, square, NULL), smoother(0.25f));
    return blw_recipe_forever(b, smooth);
}

TEST(a_restore_repeats_the_values_and_the_hash_and_allocates_nothing) {
    blw_generator* generator = make(nested_recipe());
    const size_t allocations = fixture_heap.calls;
    unsigned char snapshot[512];
    for (int round = 0; round < 12; round++) {
        assert_ok(blw_generator_save(generator, snapshot, blw_generator_snapshot_size(generator), &error), error);
        const uint64_t before = blw_generator_hash(generator);
        float values[7];
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            values[i] = pull(generator);
        }
        const uint64_t after = blw_generator_hash(generator);
        assert_ok(blw_generator_restore(generator, snapshot, sizeof snapshot, &error), error);
        assert_true(blw_generator_hash(generator) == before && before != after);
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            assert_near(pull(generator), values[i], 0);
        }
        assert_true(blw_generator_hash(generator) == after);
    }
    assert_int_equal(fixture_heap.calls, allocations);
    assert_fails(blw_generator_restore(make(floats()), snapshot, sizeof snapshot, &error), error, BLW_ERROR_ARGUMENT,
                 "another generator");
}

TEST(the_hash_covers_the_declared_bytes_alone) {
    blw_generator* generator = make(smoother(1));
    blw_generator_start(generator, NULL, &error);
    const uint64_t at_zero = blw_generator_hash(generator);
    generator = make(smoother(0.5f));
    blw_generator_start(generator, NULL, &error);
    assert_true(blw_generator_hash(generator) == at_zero);
    feed(generator, 1);
    assert_true(blw_generator_hash(generator) != at_zero);
}

static blw_result build(const blw_context* context, void* user, blw_error* failure) {
    (void)user;
    blw_recipe_builder* fixture_builder = b;
    b = blw_recipe_builder_create(context);
    blw_generator* generator = NULL;
    const blw_result result = blw_generator_create(b, nested_recipe(), &generator, failure);
    blw_generator_destroy(generator);
    blw_recipe_builder_destroy(b);
    b = fixture_builder;
    return result;
}

TEST(building_survives_every_failed_allocation) {
    assert_survives_every_failed_allocation(build, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_generator_starts_once_until_it_is_reset),
        FIXTURE_TEST(a_bodys_fault_fails_the_whole_generator_until_a_reset),
        FIXTURE_TEST(a_generator_cannot_step_itself_but_may_destroy_itself),
        FIXTURE_TEST(mismatched_types_are_refused_when_joined),
        FIXTURE_TEST(bad_arguments_are_named),
        FIXTURE_TEST(recipes_that_would_unfold_too_far_are_refused),
        FIXTURE_TEST(a_body_may_give_an_int_as_an_int32),
        FIXTURE_TEST(a_generator_needs_neither_its_easing_nor_its_builder),
        FIXTURE_TEST(a_restore_repeats_the_values_and_the_hash_and_allocates_nothing),
        FIXTURE_TEST(the_hash_covers_the_declared_bytes_alone),
        FIXTURE_TEST(building_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
