/* Unfolding a recipe into a generator. */
#include "core/error.h"
#include "ease/copy.h"
#include "generator/builder.h"
#include "generator/generator.h"

#include <string.h>

typedef struct unfolding {
    const blw_recipe_builder* builder;
    blw_generator* generator;
    size_t buffer_bytes;
} unfolding;

/* What the part needs of the builder goes into its buffer. */
static void copy_constants(const unfolding* self, const blwi_recipe* recipe, blwi_node* node) {
    blwi_part* part = &node->part;
    unsigned char* buffer = self->generator->buffers + node->buffer_offset;
    if (part->kind == BLWI_PART_RAMP && part->as.ramp.easing != NULL) {
        part->as.ramp.easing = blwi_easing_copy(part->as.ramp.easing, buffer);
    } else if (part->kind == BLWI_PART_BODY && part->output_size > 0) {
        memcpy(buffer, blwi_names_get(&self->builder->type_names, recipe->output.name), part->buffer_size);
    }
}

static void unfold(unfolding* self, const blwi_recipe* recipe, uint32_t index) {
    const blw_recipe_builder* builder = self->builder;
    blw_generator* generator = self->generator;
    const blwi_part* part = &recipe->part;
    blwi_node* node = &generator->nodes[index];
    *node = (blwi_node){*part, generator->state_bytes, self->buffer_bytes};
    copy_constants(self, recipe, node);
    node->part.first_child = generator->node_count;
    generator->node_count += part->child_count;
    generator->state_bytes += blwi_round_up(part->state_size, BLWI_PART_ALIGNMENT);
    self->buffer_bytes += blwi_round_up(part->buffer_size, BLWI_PART_ALIGNMENT);
    if (part->state_size > 0) {
        memcpy(generator->first_states + node->state_offset, builder->states.items + recipe->state_offset,
               part->state_size);
    }
    if (part->kind == BLWI_PART_BODY && generator->first_body == BLW_NONE) {
        generator->first_body = index;
    }
    for (uint32_t i = 0; i < part->child_count; i++) {
        unfold(self, &builder->recipes.items[builder->children.items[part->first_child + i]],
               node->part.first_child + i);
    }
}

static bool reserve(blw_generator* generator, blwi_recipe_totals totals, size_t output_bytes) {
    const blw_context* context = &generator->context;
    generator->nodes = blwi_allocate(context, (size_t)totals.parts, sizeof *generator->nodes);
    generator->places = blwi_allocate(context, (size_t)totals.parts, sizeof *generator->places);
    generator->first_states = blwi_allocate(context, (size_t)totals.state_bytes, 1);
    generator->states = blwi_allocate(context, (size_t)totals.state_bytes, 1);
    generator->buffers = blwi_allocate(context, output_bytes + (size_t)totals.buffer_bytes, 1);
    return generator->nodes != NULL && generator->places != NULL && generator->first_states != NULL &&
           generator->states != NULL && generator->buffers != NULL;
}

blw_result blw_generator_create(const blw_recipe_builder* builder, blw_recipe recipe, blw_generator** generator,
                                blw_error* error) {
    BLWI_REQUIRE(generator != NULL, error, "generator is NULL");
    *generator = NULL;
    BLWI_TRY(blw_recipe_builder_check(builder, error));
    const blwi_recipe* root = NULL;
    BLWI_TRY(blwi_recipe_find(builder, recipe, "recipe", &root, error));
    blw_generator* created = blwi_allocate(&builder->context, 1, sizeof *created);
    if (created == NULL) {
        return BLWI_FAIL_MEMORY(error, "a generator");
    }
    *created = (blw_generator){.context = builder->context, .node_count = 1, .first_body = BLW_NONE};
    unfolding whole = {builder, created, blwi_round_up(root->output.size, BLWI_PART_ALIGNMENT)};
    if (!reserve(created, root->totals, whole.buffer_bytes)) {
        blw_generator_destroy(created);
        return BLWI_FAIL_MEMORY(error, "a generator's parts");
    }
    unfold(&whole, root, 0);
    *generator = created;
    return blw_generator_reset(created, error);
}

void blw_generator_destroy(blw_generator* generator) {
    if (generator == NULL) {
        return;
    }
    if (generator->is_stepping) {
        generator->is_doomed = true;
        return;
    }
    const blw_context* context = &generator->context;
    blwi_release(context, generator->buffers);
    blwi_release(context, generator->states);
    blwi_release(context, generator->first_states);
    blwi_release(context, generator->places);
    blwi_release(context, generator->nodes);
    blwi_release(context, generator);
}
