/* Takes characters' states through a blend space's kernels, and makes the layers that play them. */
#include "clip/playhead.h"
#include "core/error.h"
#include "core/ticks.h"
#include "pose/blend_space/space.h"

static size_t character_at(const blw_blend_batch* batch, size_t place) {
    return batch->indices != NULL ? batch->indices[place] : place;
}

static blw_blend_state* state_of(const blw_blend_batch* batch, size_t character) {
    return blwi_strided_at(batch->states, batch->states_stride, sizeof(blw_blend_state), character);
}

/* Pads the block with its first character. */
static void read_block(const blw_blend_space* space, const blw_blend_batch* batch, size_t first, size_t count,
                       blwi_blend_block* block) {
    for (size_t i = 0; i < blwi_padded_count(count); i++) {
        const size_t character = character_at(batch, first + (i < count ? i : 0));
        const float* parameters =
            blwi_strided_at(batch->parameters, batch->parameters_stride, space->dimensions * sizeof(float), character);
        block->parameters[0][i] = parameters[0];
        block->parameters[1][i] = parameters[space->dimensions - 1];
        block->speeds[i] = batch->speeds != NULL ? *(const float*)blwi_strided_at(batch->speeds, batch->speeds_stride,
                                                                                  sizeof(float), character)
                                                 : 1.0f;
        const blw_blend_state* state = state_of(batch, character);
        const bool has_started = state->weights[0] + state->weights[1] + state->weights[2] > 0.5f;
        block->passed[i] = has_started ? (double)blwi_ticks_subtract(batch->now, state->playheads[0].started) : 0.0;
        block->phases[i] = state->phase;
    }
}

/* Field by field, which leaves a playhead's padding as it is for a host that hashes its state. */
static void write_state(const blw_blend_space* space, const blwi_blend_block* block, size_t index, blw_time now,
                        blw_blend_state* state) {
    const blwi_blend_cell* cell = &space->cells.cells[block->cells[index]];
    state->phase = block->phases[index];
    for (size_t i = 0; i < BLWI_CELL_CORNERS; i++) {
        state->playheads[i].started = now;
        state->playheads[i].offset = (blw_time)block->elapsed[i][index];
        state->playheads[i].speed = block->clip_speeds[i][index];
        state->before[i] = (blw_time)block->before[i][index];
        state->clips[i] = space->point_clips[cell->points[i]];
        state->weights[i] = block->weights[i][index];
    }
}

static void update_block(const blw_blend_space* space, const blw_blend_batch* batch, size_t first, size_t count) {
    blwi_blend_block block;
    read_block(space, batch, first, count, &block);
    space->kernels->weigh(&space->cells, count, &block);
    space->kernels->advance(space->cells.cells, space->marker_rows, space->period, count, &block);
    for (size_t i = 0; i < count; i++) {
        write_state(space, &block, i, batch->now, state_of(batch, character_at(batch, first + i)));
    }
}

static blw_result check_batch(const blw_blend_space* space, const blw_blend_batch* batch, blw_error* error) {
    BLWI_REQUIRE(space != NULL, error, "space is NULL");
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(batch->count <= SIZE_MAX - batch->first, error, "batch.first + batch.count overflows");
    BLWI_TRY(blwi_indices_check("batch", batch->indices, batch->first, batch->count, batch->entity_count, error));
    const blw_batch range = {
        .first = batch->first, .count = batch->count, .indices = batch->indices, .entity_count = batch->entity_count};
    const blwi_strided parameters = {"batch.parameters",       batch->parameters,
                                     batch->parameters_stride, space->dimensions * sizeof(float),
                                     _Alignof(float),          false};
    const blwi_strided speeds = {"batch.speeds", batch->speeds,   batch->speeds_stride,
                                 sizeof(float),  _Alignof(float), false};
    const blwi_strided states = {
        "batch.states", batch->states, batch->states_stride, sizeof(blw_blend_state), _Alignof(blw_blend_state), true};
    BLWI_TRY(blwi_batch_check_array(&range, parameters, error));
    BLWI_TRY(batch->speeds != NULL ? blwi_batch_check_array(&range, speeds, error) : BLW_OK);
    return blwi_batch_check_array(&range, states, error);
}

blw_result blw_blend_space_update(const blw_blend_space* space, const blw_blend_batch* batch, blw_error* error) {
    BLWI_TRY(check_batch(space, batch, error));
    for (size_t done = 0; done < batch->count; done += BLWI_BLEND_BLOCK) {
        const size_t left = batch->count - done;
        update_block(space, batch, batch->first + done, left < BLWI_BLEND_BLOCK ? left : BLWI_BLEND_BLOCK);
    }
    return BLW_OK;
}

size_t blw_blend_space_layers(const blw_blend_space* space, const blw_blend_state* states, size_t states_stride,
                              blw_layer* layers) {
    const size_t stride = states_stride != 0 ? states_stride : sizeof *states;
    for (size_t i = 0; i <= space->dimensions; i++) {
        layers[i] = (blw_layer){.clips = space->clips, .neutral = space->neutral, .timeline = space->timeline};
        layers[i].batch.wrap = BLW_LOOP;
        if (states != NULL) {
            layers[i].batch.playheads = &states->playheads[i];
            layers[i].batch.before = &states->before[i];
            layers[i].batch.clips = &states->clips[i];
            layers[i].weights = &states->weights[i];
        }
        layers[i].batch.playheads_stride = layers[i].batch.before_stride = stride;
        layers[i].batch.clips_stride = layers[i].weights_stride = stride;
    }
    return (size_t)space->dimensions + 1;
}
