/* A batch's memory. */
#include "cloth/batch.h"
#include "core/layout.h"

#include <string.h>

enum {
    LANES_SHIFT = 3,
    MIN_BUCKETS = 256
};

_Static_assert(BLW_CLOTH_BLOCK == BLWI_CLOTH_LANES && 1 << LANES_SHIFT == BLWI_CLOTH_LANES, "a block is one cell wide");

/* The parts of a block that are saved and hashed. Each is whole groups of eight lanes, with no padding between. */
static void take_state(const blw_cloth_batch* batch, blwi_layout* layout, blwi_cloth_block* block) {
    const blwi_cloth_model* model = &batch->shape->model;
    const size_t floats = (model->cell_count + 1) * BLWI_CLOTH_CELL; /* With the guard cell. */
    const size_t limited_cells = model->limits != NULL ? model->cell_count : 0;
    block->position = blwi_layout_take(layout, floats, sizeof(float));
    block->previous = blwi_layout_take(layout, floats, sizeof(float));
    block->start = blwi_layout_take(layout, floats, sizeof(float));
    block->shown = batch->is_fading ? blwi_layout_take(layout, floats, sizeof(float)) : block->position;
    block->shown_start = batch->is_fading ? blwi_layout_take(layout, floats, sizeof(float)) : block->start;
    block->pins = blwi_layout_take_aligned(layout, model->pinned_cell_count, sizeof *block->pins, 1);
    block->animated = blwi_layout_take_aligned(layout, limited_cells, sizeof *block->animated, 1);
    block->colliders = blwi_layout_take_aligned(layout, batch->max_colliders, sizeof *block->colliders, 1);
    BLWI_ASSERT(layout->used % (BLWI_CLOTH_LANES * sizeof(float)) == 0);
}

static void take_scratch(const blw_cloth_batch* batch, blwi_layout* layout, blwi_cloth_block* block) {
    const blwi_cloth_model* model = &batch->shape->model;
    const size_t row_count = model->layout == BLWI_CLOTH_SCATTERED ? model->cell_count * BLWI_CLOTH_LANES + 1 : 0;
    block->rows = blwi_layout_take(layout, row_count, BLWI_CLOTH_ROW * sizeof(float));
    const size_t count = batch->self_model.particle_count;
    if (count > 0) {
        blwi_cloth_self_scratch* self = &block->self;
        self->rows = blwi_layout_take(layout, count + 1, BLWI_CLOTH_ROW * sizeof(float));
        self->buckets = blwi_layout_take(layout, count + BLWI_CLOTH_LANES, sizeof *self->buckets);
        self->bucket_firsts = blwi_layout_take(layout, batch->self_model.bucket_count + 1, sizeof *self->bucket_firsts);
        self->sorted_rows = blwi_layout_take(layout, count + BLWI_CLOTH_LANES, sizeof *self->sorted_rows);
        self->sorted_axes = blwi_layout_take(layout, count + BLWI_CLOTH_LANES, 6 * sizeof(float));
        self->pairs =
            blwi_layout_take(layout, (uint64_t)blwi_cloth_pair_room(count) << batch->block_shift, sizeof *self->pairs);
    }
}

static void take_self_model(blwi_layout* layout, blwi_cloth_self_model* self) {
    self->rest = blwi_layout_take(layout, self->particle_count, BLWI_CLOTH_ROW * sizeof(float));
    self->addresses = blwi_layout_take(layout, self->particle_count, sizeof *self->addresses);
}

static blw_result make_self_model(blw_cloth_batch* batch, blw_error* error) {
    const blw_cloth_shape* shape = batch->shape;
    blwi_cloth_self_model* self = &batch->self_model;
    *self = (blwi_cloth_self_model){.particle_count = shape->info.particle_count, .bucket_count = MIN_BUCKETS};
    while (self->bucket_count < 2 * self->particle_count) {
        self->bucket_count *= 2;
    }
    blwi_layout layout = {0};
    take_self_model(&layout, self);
    if (!blwi_layout_allocate(&layout, &batch->context)) {
        return BLWI_FAIL_MEMORY(error, "a cloth batch");
    }
    take_self_model(&layout, self);
    for (size_t p = 0; p < self->particle_count; p++) {
        const blw_vec3 rest = shape->particles[p].rest;
        const float row[BLWI_CLOTH_ROW] = {rest.x, rest.y, rest.z, blwi_cloth_inverse_mass(shape, p)};
        memcpy(self->rest + p * BLWI_CLOTH_ROW, row, sizeof row);
        self->addresses[p] = shape->particles[p].address;
    }
    return BLW_OK;
}

blwi_cloth_block blwi_cloth_block_of(const blw_cloth_batch* batch, size_t slot) {
    BLWI_ASSERT(slot < batch->capacity);
    float* first = batch->blocks + (slot >> batch->block_shift) * batch->block_floats;
    blwi_layout layout = {.block = (unsigned char*)first};
    blwi_cloth_block block = {0};
    take_state(batch, &layout, &block);
    take_scratch(batch, &layout, &block);
    return block;
}

static void measure_blocks(blw_cloth_batch* batch) {
    blwi_layout layout = {0};
    blwi_cloth_block block;
    batch->block_shift = batch->shape->model.layout == BLWI_CLOTH_INSTANCES ? LANES_SHIFT : 0;
    take_state(batch, &layout, &block);
    batch->state_floats = blwi_layout_size(&layout) / sizeof(float);
    take_scratch(batch, &layout, &block);
    batch->block_floats = blwi_layout_size(&layout) / sizeof(float);
}

static size_t block_count(const blw_cloth_batch* batch, size_t capacity) {
    return capacity > 0 ? ((capacity - 1) >> batch->block_shift) + 1 : 0;
}

static void release_arrays(blw_cloth_batch* batch) {
    blwi_release(&batch->context, batch->blocks);
    blwi_release(&batch->context, batch->instances);
    blwi_release(&batch->context, batch->statuses);
    blwi_index_free(&batch->context, &batch->unassigned);
}

blw_result blw_cloth_batch_reserve(blw_cloth_batch* batch, size_t capacity, blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    if (capacity <= batch->capacity) {
        return BLW_OK;
    }
    const size_t block_bytes = batch->block_floats * sizeof(float);
    blw_cloth_batch grown = *batch;
    grown.capacity = capacity;
    grown.blocks = blwi_allocate(&batch->context, block_count(batch, capacity), block_bytes);
    grown.instances = grown.blocks != NULL ? blwi_allocate(&batch->context, capacity, sizeof *grown.instances) : NULL;
    grown.statuses = grown.instances != NULL ? blwi_allocate(&batch->context, capacity, 1 + sizeof(bool)) : NULL;
    grown.unassigned = (blwi_index){0};
    if (grown.statuses == NULL || capacity > INT32_MAX ||
        !blwi_index_create(&batch->context, &grown.unassigned, (uint32_t)capacity, (uint32_t)capacity)) {
        release_arrays(&grown);
        return BLWI_FAIL(error, BLW_ERROR_MEMORY, "out of memory for %zu cloth instances", capacity);
    }
    grown.were_used = (bool*)(grown.statuses + capacity);
    if (batch->capacity > 0) {
        memcpy(grown.were_used, batch->were_used, batch->capacity * sizeof(bool));
        memcpy(grown.blocks, batch->blocks, block_count(batch, batch->capacity) * block_bytes);
        memcpy(grown.instances, batch->instances, batch->capacity * sizeof *grown.instances);
        memcpy(grown.statuses, batch->statuses, batch->capacity);
    }
    release_arrays(batch);
    *batch = grown;
    return BLW_OK;
}

blw_result blw_cloth_batch_create(const blw_context* context, const blw_cloth_batch_desc* desc, blw_cloth_batch** batch,
                                  blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    *batch = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->shape != NULL, error, "shape is NULL");
    if (desc->max_colliders > BLW_CLOTH_MAX_COLLIDERS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "max_colliders is %zu, and the most is %d", desc->max_colliders,
                         BLW_CLOTH_MAX_COLLIDERS);
    }
    blw_cloth_batch* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a cloth batch");
    }
    *made = (blw_cloth_batch){.context = resolved,
                              .shape = desc->shape,
                              .kernels = blwi_cloth_kernels_for(blwi_context_tier(&resolved)),
                              .max_colliders = desc->max_colliders,
                              .is_fading = desc->fading};
    blw_result result = desc->self_collision ? make_self_model(made, error) : BLW_OK;
    if (result == BLW_OK) {
        measure_blocks(made);
        result = blw_cloth_batch_reserve(made, desc->capacity, error);
    }
    if (result != BLW_OK) {
        blw_cloth_batch_destroy(made);
        return result;
    }
    *batch = made;
    return BLW_OK;
}

void blw_cloth_batch_destroy(blw_cloth_batch* batch) {
    if (batch != NULL) {
        release_arrays(batch);
        blwi_release(&batch->context, batch->self_model.rest);
        blwi_release(&batch->context, batch);
    }
}

size_t blw_cloth_batch_capacity(const blw_cloth_batch* batch) {
    return batch->capacity;
}

blw_result blwi_cloth_check_indices(const blw_cloth_batch* batch, const char* prefix, const uint32_t* indices,
                                    size_t entity_count, blwi_cloth_span* range, blw_error* error) {
    if (indices == NULL) {
        return BLW_OK;
    }
    for (size_t slot = range->first; slot < range->end; slot++) {
        BLWI_REQUIRE(batch->statuses[slot] == BLW_CLOTH_EMPTY || indices[slot] < entity_count, error,
                     "%sindices[%zu] is %lu, and %sentity_count is %zu", prefix, slot, (unsigned long)indices[slot],
                     prefix, entity_count);
    }
    *range = (blwi_cloth_span){0, entity_count};
    return BLW_OK;
}
