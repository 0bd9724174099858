/* A recipe builder for a test, one generator at a time, and bodies to make them from. */
#ifndef TESTS_GENERATOR_FIXTURE_H
#define TESTS_GENERATOR_FIXTURE_H

#include "billow/recipe.h"
#include "support/heap.h"
#include "support/test.h"

/* For the list of tests. Nothing may have leaked afterwards. */
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

#define FLOAT BLW_TYPE(float)

/* These use the fixture's builder. */
#define BODY(...) blw_recipe_body(b, &(blw_recipe_body_desc){__VA_ARGS__})
#define SEQUENCE(...) \
    blw_recipe_sequence(b, (blw_recipe[]){__VA_ARGS__}, sizeof((blw_recipe[]){__VA_ARGS__}) / sizeof(blw_recipe))

/* Makes a generator, which must give exactly these floats and then stay ended. */
#define assert_gives(recipe, ...) \
    assert_gives_all(recipe, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}) / sizeof(float))
#define assert_empty(recipe) assert_gives_all(recipe, NULL, 0)

typedef struct float_pair {
    float first, second;
} float_pair;

extern blw_recipe_builder* b;
extern blw_error error;
extern test_heap fixture_heap;

int fixture_set_up(void** unused);
int fixture_tear_down(void** unused);

/* The generator lasts until the next is made. */
blw_generator* make(blw_recipe recipe);

void assert_gives_all(blw_recipe recipe, const float* expected, size_t count);

/* The call must yield. */
float pull(blw_generator* generator);
float feed(blw_generator* generator, float input);

/* From 0, it moves this share of the way to each input. */
blw_recipe smoother(float share);

/* Squares floats. */
void square(const void* value, void* mapped, void* user);

#endif
