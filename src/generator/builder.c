#include "generator/builder.h"

#include "core/error.h"
#include "ease/copy.h"

#include <string.h>

blw_recipe_builder* blw_recipe_builder_create(const blw_context* context) {
    blw_context resolved = {0};
    blw_error error = {0};
    blwi_context_resolve(context, &resolved, &error);
    blw_recipe_builder* builder = blwi_allocate(&resolved, 1, sizeof *builder);
    if (builder != NULL) {
        builder->context = resolved;
        builder->error = error;
    }
    return builder;
}

void blw_recipe_builder_destroy(blw_recipe_builder* builder) {
    if (builder != NULL) {
        blwi_blocks_free(&builder->context, &builder->easings);
        BLWI_ARRAY_FREE(&builder->context, &builder->recipes);
        BLWI_ARRAY_FREE(&builder->context, &builder->children);
        BLWI_ARRAY_FREE(&builder->context, &builder->states);
        blwi_names_free(&builder->context, &builder->type_names);
        blwi_release(&builder->context, builder);
    }
}

blw_result blw_recipe_builder_check(const blw_recipe_builder* builder, blw_error* error) {
    return blwi_builder_check(builder != NULL ? &builder->error : NULL, error);
}

/* The high half of a handle tells one builder's recipes from another's. */
static uint64_t handle_of(const blw_recipe_builder* builder, uint32_t index) {
    const uintptr_t address = (uintptr_t)builder;
    return (blw_hash(0, &address, sizeof address) | 1U) << 32 | index;
}

blw_result blwi_recipe_find(const blw_recipe_builder* builder, blw_recipe handle, const char* field,
                            const blwi_recipe** recipe, blw_error* error) {
    const uint32_t index = (uint32_t)handle.id;
    BLWI_REQUIRE(index < builder->recipes.count && handle.id == handle_of(builder, index), error,
                 "%s is not a recipe of this builder", field);
    *recipe = &builder->recipes.items[index];
    return BLW_OK;
}

blw_result blwi_type_resolve(blw_recipe_builder* builder, blw_type given, const char* field, blwi_type* type) {
    blw_error* error = &builder->error;
    *type = (blwi_type){0};
    if (given.name == NULL && given.size == 0) {
        return BLW_OK;
    }
    BLWI_REQUIRE(given.name != NULL && given.size > 0 && given.alignment > 0, error,
                 "%s lacks a name, a size or an alignment: make it with BLW_TYPE", field);
    BLWI_REQUIRE(BLWI_PART_ALIGNMENT % given.alignment == 0, error,
                 "%s is aligned to %zu bytes, which do not divide %d", field, given.alignment, BLWI_PART_ALIGNMENT);
    if (given.size > BLW_RECIPE_MAX_BYTES) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "%s is over %d bytes", field, BLW_RECIPE_MAX_BYTES);
    }
    const char* name = blwi_type_spelling(given.name, given.size);
    if (blwi_names_find(&builder->type_names, name) == BLW_NONE &&
        !blwi_names_add(&builder->context, &builder->type_names, name)) {
        return BLWI_FAIL_MEMORY(error, "a type's name");
    }
    *type = (blwi_type){given.size, given.alignment, blwi_names_find(&builder->type_names, name)};
    BLWI_REQUIRE(type->name != BLW_NONE, error, "%s has an empty name", field);
    return BLW_OK;
}

static const char* name_of(const blw_recipe_builder* builder, blwi_type type) {
    return type.size > 0 ? blwi_names_get(&builder->type_names, type.name) : "nothing";
}

blw_result blwi_type_require_same(blw_recipe_builder* builder, blwi_type a, blwi_type b, const char* what) {
    BLWI_REQUIRE(a.size == b.size && a.name == b.name, &builder->error,
                 "%s do not match: %s and %s, of %zu and %zu bytes", what, name_of(builder, a), name_of(builder, b),
                 a.size, b.size);
    return BLW_OK;
}

blw_result blwi_recipe_copy_easing(blw_recipe_builder* builder, const blw_easing* easing, const blw_easing** copy,
                                   size_t* size) {
    *size = blwi_easing_copy_size(easing);
    if (*size > BLW_RECIPE_MAX_BYTES) {
        return BLWI_FAIL(&builder->error, BLW_ERROR_LIMIT, "the easing is over %d bytes", BLW_RECIPE_MAX_BYTES);
    }
    void* memory = blwi_blocks_allocate(&builder->context, &builder->easings, *size, 1);
    if (memory == NULL) {
        return BLWI_FAIL_MEMORY(&builder->error, "an easing");
    }
    *copy = blwi_easing_copy(easing, memory);
    return BLW_OK;
}

static blw_result sum_totals(blw_recipe_builder* builder, blwi_recipe* recipe, const blw_recipe* children,
                             size_t count) {
    blwi_recipe_totals totals = {1, blwi_round_up(recipe->part.state_size, BLWI_PART_ALIGNMENT),
                                 blwi_round_up(recipe->part.buffer_size, BLWI_PART_ALIGNMENT), 1};
    for (size_t i = 0; i < count && totals.parts <= BLW_RECIPE_MAX_PARTS; i++) {
        BLWI_ASSERT((uint32_t)children[i].id < builder->recipes.count); /* So no recipe contains itself. */
        const blwi_recipe_totals child = builder->recipes.items[(uint32_t)children[i].id].totals;
        totals.parts += child.parts;
        totals.state_bytes += child.state_bytes;
        totals.buffer_bytes += child.buffer_bytes;
        totals.depth = child.depth < totals.depth ? totals.depth : child.depth + 1;
    }
    if (totals.depth > BLW_RECIPE_MAX_DEPTH) {
        return BLWI_FAIL(&builder->error, BLW_ERROR_LIMIT, "recipes nest more than %d deep", BLW_RECIPE_MAX_DEPTH);
    }
    if (totals.parts > BLW_RECIPE_MAX_PARTS) {
        return BLWI_FAIL(&builder->error, BLW_ERROR_LIMIT, "it has over %d parts", BLW_RECIPE_MAX_PARTS);
    }
    if (totals.state_bytes + totals.buffer_bytes > BLW_RECIPE_MAX_BYTES) {
        return BLWI_FAIL(&builder->error, BLW_ERROR_LIMIT, "its states and values are over %d bytes",
                         BLW_RECIPE_MAX_BYTES);
    }
    recipe->totals = totals;
    return BLW_OK;
}

blw_result blwi_recipe_add(blw_recipe_builder* builder, blwi_recipe recipe, const blw_recipe* children,
                           size_t child_count, const void* state) {
    BLWI_ASSERT(blwi_recipe_builder_is_ok(builder));
    BLWI_ASSERT(recipe.part.hashed_size <= recipe.part.state_size);
    BLWI_ASSERT(state == NULL || recipe.part.state_size > 0);
    const blw_context* context = &builder->context;
    const size_t state_size = recipe.part.state_size;
    BLWI_TRY(sum_totals(builder, &recipe, children, child_count));
    if (!BLWI_ARRAY_RESERVE(context, &builder->recipes, 1) ||
        !BLWI_ARRAY_RESERVE(context, &builder->children, child_count) ||
        !BLWI_ARRAY_RESERVE(context, &builder->states, state_size)) {
        return BLWI_FAIL_MEMORY(&builder->error, "a recipe");
    }
    recipe.part.input_size = recipe.input.size;
    recipe.part.output_size = recipe.output.size;
    recipe.part.first_child = (uint32_t)builder->children.count;
    recipe.part.child_count = (uint32_t)child_count;
    recipe.state_offset = builder->states.count;
    for (size_t i = 0; i < child_count; i++) {
        builder->children.items[builder->children.count++] = (uint32_t)children[i].id;
    }
    if (state != NULL) {
        memcpy(builder->states.items + recipe.state_offset, state, state_size);
    }
    builder->states.count += state_size;
    builder->recipes.items[builder->recipes.count++] = recipe;
    return BLW_OK;
}

blw_recipe blwi_recipe_finish(blw_recipe_builder* builder, const char* function, blw_result result) {
    if (result != BLW_OK) {
        blwi_error_prefix(&builder->error, "%s", function);
        return (blw_recipe){0};
    }
    BLWI_ASSERT(builder->recipes.count > 0);
    return (blw_recipe){handle_of(builder, (uint32_t)builder->recipes.count - 1)};
}
