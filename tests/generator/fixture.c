#include "fixture.h"

blw_recipe_builder* b;
blw_error error;
test_heap fixture_heap;

static blw_generator* latest;

int fixture_set_up(void** unused) {
    (void)unused;
    const blw_context context = test_heap_context(&fixture_heap);
    b = blw_recipe_builder_create(&context);
    return b != NULL ? 0 : 1;
}

int fixture_tear_down(void** unused) {
    (void)unused;
    blw_generator_destroy(latest);
    latest = NULL;
    blw_recipe_builder_destroy(b);
    return fixture_heap.live_blocks == 0 ? 0 : 1;
}

blw_generator* make(blw_recipe recipe) {
    blw_generator_destroy(latest);
    assert_ok(blw_generator_create(b, recipe, &latest, &error), error);
    return latest;
}

void assert_gives_all(blw_recipe recipe, const float* expected, size_t count) {
    blw_generator* generator = make(recipe);
    for (size_t i = 0; i < count; i++) {
        assert_near(pull(generator), expected[i], 0);
    }
    for (int i = 0; i < 3; i++) {
        float untouched = -77;
        assert_int_equal(blw_generator_pull(generator, &untouched, &error), BLW_GENERATOR_ENDED);
        assert_near(untouched, -77, 0);
    }
}

float pull(blw_generator* generator) {
    float value = 0;
    assert_int_equal(blw_generator_pull(generator, &value, &error), BLW_GENERATOR_VALUE);
    return value;
}

float feed(blw_generator* generator, float input) {
    assert_int_equal(blw_generator_next(generator, &input, &input, &error), BLW_GENERATOR_VALUE);
    return input;
}

static blw_yield smooth(blw_turn* turn, void* state) {
    float_pair* level_and_share = state;
    const float* input = turn->input;
    BLW_BEGIN(turn);
    assert_null(input);
    for (;;) {
        BLW_GIVE(turn, float, level_and_share->first);
        level_and_share->first += level_and_share->second * (*input - level_and_share->first);
    }
    BLW_END(turn);
}

blw_recipe smoother(float share) {
    const float_pair state = {0, share};
    return BODY(.body = smooth, .input = FLOAT, .output = FLOAT, .state = &state, .state_size = sizeof state,
                .hashed_size = sizeof(float));
}

void square(const void* value, void* mapped, void* user) {
    (void)user;
    *(float*)mapped = *(const float*)value * *(const float*)value;
}
