/* A recipe describes a generator. Recipes combine into larger ones, and any number of generators can be made from each:
 *
 *     blw_recipe_builder* b = blw_recipe_builder_create(NULL);
 *     blw_recipe legs[] = {blw_recipe_ramp(b, 0, 1, 90, NULL), blw_recipe_ramp(b, 1, 0, 210, &blw_ease_out)};
 *     blw_generator* pulse;
 *     blw_generator_create(b, blw_recipe_forever(b, blw_recipe_sequence(b, legs, 2)), &pulse, &error);
 *
 * The builder keeps its first error, after which every call gives no recipe, and blw_generator_create reports it. A
 * recipe may be used many times, even twice in one generator: each use has its own state.
 *
 * Where parts share an input, a part that takes none fits with any. */
#ifndef BILLOW_RECIPE_H
#define BILLOW_RECIPE_H

#include "billow/ease.h"
#include "billow/generator.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_RECIPE_MAX_DEPTH 64        /* Recipes inside one another. */
#define BLW_RECIPE_MAX_PARTS 65536     /* In one generator, counting each use. */
#define BLW_RECIPE_MAX_BYTES 268435456 /* Of one generator's states, values and easings. */

typedef struct blw_recipe_builder blw_recipe_builder;

typedef struct blw_recipe {
    uint64_t id;
} blw_recipe;

/* Any plain type, aligned to at most 16 bytes. Two match if they are spelled alike, and int matches int32_t. A zeroed
 * one is no type: no input, or no output. */
typedef struct blw_type {
    const char* name;
    size_t size;
    size_t alignment;
} blw_type;

#ifdef __cplusplus
#define BLW_TYPE(type) (blw_type{#type, sizeof(type), alignof(type)})
#else
#define BLW_TYPE(type) ((blw_type){#type, sizeof(type), _Alignof(type)})
#endif

/* NULL if memory ran out. A NULL builder may still be used, and blw_generator_create reports it. */
BLW_API blw_recipe_builder* blw_recipe_builder_create(const blw_context* context);
BLW_API void blw_recipe_builder_destroy(blw_recipe_builder* builder);

/* The builder's first error, for a caller who wants it before creating a generator. */
BLW_API blw_result blw_recipe_builder_check(const blw_recipe_builder* builder, blw_error* error);

/* The generator uses the builder's context, and does not need the builder afterwards. */
BLW_API blw_result blw_generator_create(const blw_recipe_builder* builder, blw_recipe recipe, blw_generator** generator,
                                        blw_error* error);

/* Sources. With a count of 0 or less they are empty. */

/* The int32_t values 0 to count - 1. */
BLW_API blw_recipe blw_recipe_count(blw_recipe_builder* builder, int32_t count);

/* The floats easing(i / (count - 1)). A count of 1 gives easing(1). The easing is copied, with its points and
 * parts. A custom one's function is called at each value, so its `user` must outlive the generators. */
BLW_API blw_recipe blw_recipe_ease(blw_recipe_builder* builder, int32_t count, const blw_easing* easing);

/* The same, blended between two finite values. It includes both ends. */
BLW_API blw_recipe blw_recipe_ramp(blw_recipe_builder* builder, float from, float to, int32_t count,
                                   const blw_easing* easing);

typedef struct blw_recipe_body_desc {
    blw_generator_body* body;
    blw_type input;
    blw_type output;

    const void* state; /* Copied as bytes. NULL gives state_size zeroes. */
    size_t state_size;
    size_t hashed_size; /* The first bytes of the state, free of pointers and padding, to hash. */

    const blw_recipe* children; /* For BLW_RUN. Each has the body's output, and its input or none. */
    size_t child_count;

    void* user; /* Kept, and handed to the body. */
} blw_recipe_body_desc;

BLW_API blw_recipe blw_recipe_body(blw_recipe_builder* builder, const blw_recipe_body_desc* desc);

/* Combinators. Types that do not match are refused here. Functions, `user` and addresses are kept. */

/* At least one part, all with one output. Each starts within the call in which the one before ends, so lengths add. */
BLW_API blw_recipe blw_recipe_sequence(blw_recipe_builder* builder, const blw_recipe* parts, size_t count);

/* Rewinds the recipe as it ends. A lap that yields nothing is the last. With 0 times or fewer it is empty. */
BLW_API blw_recipe blw_recipe_repeat(blw_recipe_builder* builder, blw_recipe recipe, int32_t times);
BLW_API blw_recipe blw_recipe_forever(blw_recipe_builder* builder, blw_recipe recipe);

/* Transforms every output, the first included, from the recipe's type to another. */
typedef void blw_map_function(const void* value, void* mapped, void* user);
BLW_API blw_recipe blw_recipe_map(blw_recipe_builder* builder, blw_recipe recipe, blw_type from, blw_type to,
                                  blw_map_function* function, void* user);

/* Starts both sides, drops the right's first value, and then feeds it each of the left's, with no lag. It ends when
 * either side does. */
BLW_API blw_recipe blw_recipe_pipe(blw_recipe_builder* builder, blw_recipe left, blw_recipe right);

/* Gives each input to both sides, and ends when either does. `pair` is a struct of their outputs, left first. */
BLW_API blw_recipe blw_recipe_zip(blw_recipe_builder* builder, blw_recipe left, blw_recipe right, blw_type pair);

/* Runs a callback at each value, and passes the value on. */
typedef void blw_tap_function(const void* value, void* user);
BLW_API blw_recipe blw_recipe_tap(blw_recipe_builder* builder, blw_recipe recipe, blw_tap_function* function,
                                  void* user);

/* These yield as often as the recipe but have no output, so that unlike recipes can be sequenced. Store first writes
 * each value to an address. */
BLW_API blw_recipe blw_recipe_discard(blw_recipe_builder* builder, blw_recipe recipe);
BLW_API blw_recipe blw_recipe_store(blw_recipe_builder* builder, blw_recipe recipe, blw_type type, void* address);

#ifdef __cplusplus
}
#endif

#endif
