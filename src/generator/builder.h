/* The recipes of a builder, and the one way to add to them. */
#ifndef BLWI_GENERATOR_BUILDER_H
#define BLWI_GENERATOR_BUILDER_H

#include "core/blocks.h"
#include "core/names.h"
#include "generator/part.h"

/* A zeroed one is no type. */
typedef struct blwi_type {
    size_t size;
    size_t alignment;
    uint32_t name; /* In the builder's table. */
} blwi_type;

/* What a generator made from a recipe needs, with every use of every child counted. */
typedef struct blwi_recipe_totals {
    uint64_t parts;
    uint64_t state_bytes;
    uint64_t buffer_bytes;
    uint32_t depth;
} blwi_recipe_totals;

typedef struct blwi_recipe {
    blwi_part part; /* Its children are a range of the builder's. */
    blwi_type input;
    blwi_type output;
    size_t state_offset;
    blwi_recipe_totals totals;
} blwi_recipe;

struct blw_recipe_builder {
    blw_context context;
    blw_error error; /* The first. */
    BLWI_ARRAY(blwi_recipe) recipes;
    BLWI_ARRAY(uint32_t) children;
    BLWI_ARRAY(unsigned char) states;
    blwi_blocks easings;
    blwi_names type_names;
};

static inline bool blwi_recipe_builder_is_ok(const blw_recipe_builder* builder) {
    return builder != NULL && builder->error.code == BLW_OK;
}

/* The pointer lasts until the next recipe is added. `field` names the argument in messages. */
blw_result blwi_recipe_find(const blw_recipe_builder* builder, blw_recipe handle, const char* field,
                            const blwi_recipe** recipe, blw_error* error);

/* These leave a failure in the builder's error. */
blw_result blwi_type_resolve(blw_recipe_builder* builder, blw_type given, const char* field, blwi_type* type);
blw_result blwi_type_require_same(blw_recipe_builder* builder, blwi_type a, blwi_type b, const char* what);

/* A copy that lasts as long as the builder, of `size` bytes. */
blw_result blwi_recipe_copy_easing(blw_recipe_builder* builder, const blw_easing* easing, const blw_easing** copy,
                                   size_t* size);

/* `recipe` needs its part's kind and settings, and its types. The children have been found already. */
blw_result blwi_recipe_add(blw_recipe_builder* builder, blwi_recipe recipe, const blw_recipe* children,
                           size_t child_count, const void* state);

/* The recipe just added, or none after a failure, whose message then gets the public function's name. */
blw_recipe blwi_recipe_finish(blw_recipe_builder* builder, const char* function, blw_result result);

#endif
