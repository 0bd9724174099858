/* Making a generator from a recipe, with a node for every use of every part. */
#include "core/error.h"
#include "core/layout.h"
#include "ease/copy.h"
#include "generator/builder.h"
#include "generator/generator.h"

#include <string.h>

typedef struct instantiation {
    const blw_recipe_builder* builder;
    blw_generator* generator;
    size_t buffer_bytes;
} instantiation;

/* What the part needs of the builder goes into its buffer. */
static void copy_constants(const instantiation* self, const blwi_recipe* recipe, blwi_generator_node* node) {
    blwi_part* part = &node->part;
    unsigned char* buffer = self->generator->buffers + node->buffer_offset;
    if (part->kind == BLWI_PART_RAMP && part->as.ramp.easing != NULL) {
        part->as.ramp.easing = blwi_easing_copy(part->as.ramp.easing, buffer);
    } else if (part->kind == BLWI_PART_BODY && part->output_size > 0) {
        memcpy(buffer, blwi_names_get(&self->builder->type_names, recipe->output.name), part->buffer_size);
    }
}

static void instantiate(instantiation* self, const blwi_recipe* recipe, uint32_t index) {
    BLWI_ASSERT(index < self->generator->node_count);
    const blw_recipe_builder* builder = self->builder;
    blw_generator* generator = self->generator;
    const blwi_part* part = &recipe->part;
    blwi_generator_node* node = &generator->nodes[index];
    *node = (blwi_generator_node){*part, generator->state_bytes, self->buffer_bytes};
    BLWI_ASSERT(node->state_offset % BLWI_PART_ALIGNMENT == 0 && node->buffer_offset % BLWI_PART_ALIGNMENT == 0);
    copy_constants(self, recipe, node);
    node->part.first_child = generator->node_count;
    const uint64_t shape[] = {(uint64_t)part->kind, (uint32_t)part->count, part->child_count, part->state_size};
    generator->identity = blw_hash(generator->identity, shape, sizeof shape);
    generator->node_count += part->child_count;
    generator->state_bytes += blwi_round_up(part->state_size, BLWI_PART_ALIGNMENT);
    self->buffer_bytes += blwi_round_up(part->buffer_size, BLWI_PART_ALIGNMENT);
    if (part->state_size > 0) {
        memcpy(generator->initial_states + node->state_offset, builder->states.items + recipe->state_offset,
               part->state_size);
    }
    if (part->kind == BLWI_PART_BODY && generator->first_body == BLW_NONE) {
        generator->first_body = index;
    }
    for (uint32_t i = 0; i < part->child_count; i++) {
        instantiate(self, &builder->recipes.items[builder->children.items[part->first_child + i]],
                    node->part.first_child + i);
    }
}

static void lay_out(blw_generator* generator, blwi_recipe_totals totals, size_t output_bytes, blwi_layout* layout) {
    generator->nodes = blwi_layout_take_aligned(layout, totals.parts, sizeof *generator->nodes, BLWI_PART_ALIGNMENT);
    generator->progress =
        blwi_layout_take_aligned(layout, totals.parts, sizeof *generator->progress, BLWI_PART_ALIGNMENT);
    generator->initial_states = blwi_layout_take_aligned(layout, totals.state_bytes, 1, BLWI_PART_ALIGNMENT);
    generator->states = blwi_layout_take_aligned(layout, totals.state_bytes, 1, BLWI_PART_ALIGNMENT);
    generator->buffers = blwi_layout_take(layout, output_bytes + totals.buffer_bytes, 1);
}

static bool reserve(blw_generator* generator, blwi_recipe_totals totals, size_t output_bytes) {
    blwi_layout layout = {0};
    lay_out(generator, totals, output_bytes, &layout);
    if (!blwi_layout_allocate(&layout, &generator->context)) {
        return false;
    }
    lay_out(generator, totals, output_bytes, &layout);
    generator->memory = layout.block;
    return true;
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
    *created = (blw_generator){
        .context = builder->context, .node_count = 1, .first_body = BLW_NONE, .identity = (uintptr_t)created};
    instantiation whole = {builder, created, blwi_round_up(root->output.size, BLWI_PART_ALIGNMENT)};
    if (!reserve(created, root->totals, whole.buffer_bytes)) {
        blw_generator_destroy(created);
        return BLWI_FAIL_MEMORY(error, "a generator's parts");
    }
    instantiate(&whole, root, 0);
    BLWI_ASSERT(created->node_count == root->totals.parts && created->state_bytes == root->totals.state_bytes);
    *generator = created;
    return blw_generator_reset(created, error);
}
