/* Each kind of recipe: its checks, and the types that it takes and gives. */
#include "core/error.h"
#include "generator/builder.h"

#include <math.h>
#include <string.h>

/* The body of a public function that adds a recipe. `call` is made only while the builder has no error. */
#define MAKE(builder, call) \
    (blwi_recipe_builder_is_ok(builder) ? blwi_recipe_finish(builder, __func__, call) : (blw_recipe){0})

static blw_result add_source(blw_recipe_builder* builder, const blwi_part* part, blw_type output) {
    blwi_recipe recipe = {.part = *part};
    BLWI_TRY(blwi_type_resolve(builder, output, "output", &recipe.output));
    return blwi_recipe_add(builder, recipe, NULL, 0, NULL);
}

blw_recipe blw_recipe_count(blw_recipe_builder* builder, int32_t count) {
    const blwi_part part = {.kind = BLWI_PART_COUNT, .count = count};
    return MAKE(builder, add_source(builder, &part, BLW_TYPE(int32_t)));
}

static blw_result add_ramp(blw_recipe_builder* builder, float from, float to, int32_t count, const blw_easing* easing) {
    BLWI_REQUIRE(isfinite(from) && isfinite(to), &builder->error, "from and to are %g and %g, and must be finite",
                 (double)from, (double)to);
    BLWI_TRY(blw_easing_check(easing, &builder->error));
    blwi_part part = {.kind = BLWI_PART_RAMP, .count = count, .as.ramp = {NULL, from, to}};
    if (easing != NULL) {
        BLWI_TRY(blwi_recipe_copy_easing(builder, easing, &part.as.ramp.easing, &part.buffer_size));
    }
    return add_source(builder, &part, BLW_TYPE(float));
}

blw_recipe blw_recipe_ease(blw_recipe_builder* builder, int32_t count, const blw_easing* easing) {
    return MAKE(builder, add_ramp(builder, 0.0f, 1.0f, count, easing));
}

blw_recipe blw_recipe_ramp(blw_recipe_builder* builder, float from, float to, int32_t count, const blw_easing* easing) {
    return MAKE(builder, add_ramp(builder, from, to, count, easing));
}

/* Widens `shared` to serve another part too. */
static blw_result share_input(blw_recipe_builder* builder, blwi_type* shared, blwi_type input) {
    if (shared->size == 0) {
        *shared = input;
    }
    return input.size > 0 ? blwi_type_require_same(builder, *shared, input, "the parts' inputs") : BLW_OK;
}

static blw_result check_children(blw_recipe_builder* builder, const blwi_recipe* body, const blw_recipe* children,
                                 size_t count) {
    BLWI_REQUIRE(children != NULL || count == 0, &builder->error, "desc.children is NULL");
    for (size_t i = 0; i < count; i++) {
        const blwi_recipe* child = NULL;
        BLWI_TRY(blwi_recipe_find(builder, children[i], "a child", &child, &builder->error));
        BLWI_TRY(blwi_type_require_same(builder, body->output, child->output, "the body's and a child's outputs"));
        if (child->input.size > 0) {
            BLWI_TRY(blwi_type_require_same(builder, body->input, child->input, "the body's and a child's inputs"));
        }
    }
    return BLW_OK;
}

static blw_result add_body(blw_recipe_builder* builder, const blw_recipe_body_desc* desc) {
    blw_error* error = &builder->error;
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->body != NULL, error, "desc.body is NULL");
    BLWI_REQUIRE(desc->state_size > 0 || desc->state == NULL, error, "desc.state needs a desc.state_size");
    BLWI_REQUIRE(desc->hashed_size <= desc->state_size, error, "desc.hashed_size is over desc.state_size");
    if (desc->state_size > BLW_RECIPE_MAX_BYTES) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "desc.state_size is over %d", BLW_RECIPE_MAX_BYTES);
    }
    blwi_recipe recipe = {.part = {.kind = BLWI_PART_BODY,
                                   .state_size = desc->state_size,
                                   .hashed_size = desc->hashed_size,
                                   .user = desc->user,
                                   .as.body = desc->body}};
    BLWI_TRY(blwi_type_resolve(builder, desc->input, "desc.input", &recipe.input));
    BLWI_TRY(blwi_type_resolve(builder, desc->output, "desc.output", &recipe.output));
    if (recipe.output.size > 0) {
        recipe.part.buffer_size = strlen(blwi_names_get(&builder->type_names, recipe.output.name)) + 1;
    }
    BLWI_TRY(check_children(builder, &recipe, desc->children, desc->child_count));
    return blwi_recipe_add(builder, recipe, desc->children, desc->child_count, desc->state);
}

blw_recipe blw_recipe_body(blw_recipe_builder* builder, const blw_recipe_body_desc* desc) {
    return MAKE(builder, add_body(builder, desc));
}

static blw_result add_sequence(blw_recipe_builder* builder, const blw_recipe* parts, size_t count) {
    BLWI_REQUIRE(parts != NULL && count > 0, &builder->error, "it needs at least one part");
    blwi_recipe recipe = {.part.kind = BLWI_PART_SEQUENCE};
    for (size_t i = 0; i < count; i++) {
        const blwi_recipe* part = NULL;
        BLWI_TRY(blwi_recipe_find(builder, parts[i], "a part", &part, &builder->error));
        recipe.output = i == 0 ? part->output : recipe.output;
        BLWI_TRY(blwi_type_require_same(builder, recipe.output, part->output, "the parts' outputs"));
        BLWI_TRY(share_input(builder, &recipe.input, part->input));
    }
    return blwi_recipe_add(builder, recipe, parts, count, NULL);
}

blw_recipe blw_recipe_sequence(blw_recipe_builder* builder, const blw_recipe* parts, size_t count) {
    return MAKE(builder, add_sequence(builder, parts, count));
}

/* A part that takes and gives what its one child does. */
static blw_result add_wrapper(blw_recipe_builder* builder, const blwi_part* part, blw_recipe handle) {
    const blwi_recipe* child = NULL;
    BLWI_TRY(blwi_recipe_find(builder, handle, "recipe", &child, &builder->error));
    BLWI_REQUIRE(part->kind != BLWI_PART_TAP || part->as.tap != NULL, &builder->error, "function is NULL");
    const blwi_recipe recipe = {.part = *part, .input = child->input, .output = child->output};
    return blwi_recipe_add(builder, recipe, &handle, 1, NULL);
}

blw_recipe blw_recipe_repeat(blw_recipe_builder* builder, blw_recipe recipe, int32_t times) {
    const blwi_part part = {.kind = BLWI_PART_REPEAT, .count = times > 0 ? times : 0};
    return MAKE(builder, add_wrapper(builder, &part, recipe));
}

blw_recipe blw_recipe_forever(blw_recipe_builder* builder, blw_recipe recipe) {
    const blwi_part part = {.kind = BLWI_PART_REPEAT, .count = BLWI_REPEAT_FOREVER};
    return MAKE(builder, add_wrapper(builder, &part, recipe));
}

blw_recipe blw_recipe_tap(blw_recipe_builder* builder, blw_recipe recipe, blw_tap_function* function, void* user) {
    const blwi_part part = {.kind = BLWI_PART_TAP, .user = user, .as.tap = function};
    return MAKE(builder, add_wrapper(builder, &part, recipe));
}

/* A part that takes its one child's values, of the type `from` unless that is NULL, and gives others. */
static blw_result add_consumer(blw_recipe_builder* builder, const blwi_part* part, blw_recipe handle,
                               const blw_type* from, blw_type to) {
    const blwi_recipe* child = NULL;
    BLWI_TRY(blwi_recipe_find(builder, handle, "recipe", &child, &builder->error));
    BLWI_REQUIRE(part->kind != BLWI_PART_MAP || part->as.map != NULL, &builder->error, "function is NULL");
    if (from != NULL) {
        BLWI_REQUIRE(part->kind != BLWI_PART_STORE || part->user != NULL, &builder->error, "address is NULL");
        blwi_type expected;
        BLWI_TRY(blwi_type_resolve(builder, *from, "the type given for its output", &expected));
        BLWI_TRY(blwi_type_require_same(builder, child->output, expected, "its output and the type given"));
    }
    blwi_recipe recipe = {.part = *part, .input = child->input};
    recipe.part.buffer_size = child->output.size;
    BLWI_TRY(blwi_type_resolve(builder, to, "to", &recipe.output));
    return blwi_recipe_add(builder, recipe, &handle, 1, NULL);
}

blw_recipe blw_recipe_map(blw_recipe_builder* builder, blw_recipe recipe, blw_type from, blw_type to,
                          blw_map_function* function, void* user) {
    const blwi_part part = {.kind = BLWI_PART_MAP, .user = user, .as.map = function};
    return MAKE(builder, add_consumer(builder, &part, recipe, &from, to));
}

blw_recipe blw_recipe_discard(blw_recipe_builder* builder, blw_recipe recipe) {
    const blwi_part part = {.kind = BLWI_PART_STORE};
    return MAKE(builder, add_consumer(builder, &part, recipe, NULL, (blw_type){0}));
}

blw_recipe blw_recipe_store(blw_recipe_builder* builder, blw_recipe recipe, blw_type type, void* address) {
    const blwi_part part = {.kind = BLWI_PART_STORE, .user = address};
    return MAKE(builder, add_consumer(builder, &part, recipe, &type, (blw_type){0}));
}

static blw_result find_sides(blw_recipe_builder* builder, const blw_recipe handles[2], const blwi_recipe** left,
                             const blwi_recipe** right) {
    BLWI_TRY(blwi_recipe_find(builder, handles[0], "left", left, &builder->error));
    return blwi_recipe_find(builder, handles[1], "right", right, &builder->error);
}

static blw_result add_pipe(blw_recipe_builder* builder, const blw_recipe sides[2]) {
    const blwi_recipe* left = NULL;
    const blwi_recipe* right = NULL;
    BLWI_TRY(find_sides(builder, sides, &left, &right));
    BLWI_TRY(blwi_type_require_same(builder, left->output, right->input, "the left's output and the right's input"));
    const blwi_recipe recipe = {.part = {.kind = BLWI_PART_PIPE, .buffer_size = left->output.size},
                                .input = left->input,
                                .output = right->output};
    return blwi_recipe_add(builder, recipe, sides, 2, NULL);
}

blw_recipe blw_recipe_pipe(blw_recipe_builder* builder, blw_recipe left, blw_recipe right) {
    const blw_recipe sides[] = {left, right};
    return MAKE(builder, add_pipe(builder, sides));
}

/* A side with no output takes no room in the pair. */
static blw_result lay_out_pair(blw_recipe_builder* builder, blwi_type left, blwi_type right, blwi_recipe* zip) {
    const size_t right_alignment = right.size > 0 ? right.alignment : 1;
    const size_t alignment = left.alignment > right_alignment ? left.alignment : right_alignment;
    zip->part.as.right_offset = blwi_round_up(left.size, right_alignment);
    const size_t size = blwi_round_up(zip->part.as.right_offset + right.size, alignment);
    BLWI_REQUIRE(zip->output.size == size && (size == 0 || zip->output.alignment >= alignment), &builder->error,
                 "pair does not match a struct of the two outputs, which has %zu bytes aligned to %zu", size,
                 alignment);
    return BLW_OK;
}

static blw_result add_zip(blw_recipe_builder* builder, const blw_recipe sides[2], blw_type pair) {
    const blwi_recipe* left = NULL;
    const blwi_recipe* right = NULL;
    BLWI_TRY(find_sides(builder, sides, &left, &right));
    blwi_recipe recipe = {.part.kind = BLWI_PART_ZIP, .input = left->input};
    BLWI_TRY(share_input(builder, &recipe.input, right->input));
    BLWI_TRY(blwi_type_resolve(builder, pair, "pair", &recipe.output));
    BLWI_TRY(lay_out_pair(builder, left->output, right->output, &recipe));
    return blwi_recipe_add(builder, recipe, sides, 2, NULL);
}

blw_recipe blw_recipe_zip(blw_recipe_builder* builder, blw_recipe left, blw_recipe right, blw_type pair) {
    const blw_recipe sides[] = {left, right};
    return MAKE(builder, add_zip(builder, sides, pair));
}
