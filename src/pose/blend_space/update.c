/* Moves characters on through a blend space.
 *
 * A clip's elapsed time is a function of the phase alone, so it has no jump whatever the weights do, and events are
 * neither lost nor repeated. Time moves the phase through the blended period, whose markers lie at the weighted means
 * of the clips'. Those are whole ticks, which is why slices of time add up exactly. */
#include "clip/playhead.h"
#include "core/dvector.h"
#include "core/error.h"
#include "core/ticks.h"
#include "pose/blend_space/space.h"

/* Keeps the count of periods within an integer. */
static const double phase_limit = 1e15;

/* A phase, taken apart. */
typedef struct place {
    double periods; /* A whole number. */
    size_t step;
    double fraction; /* Of that step. */
} place;

/* A character's clips, and their shares in the pace. */
typedef struct mixture {
    const double* times[BLWI_CELL_CORNERS];
    double shares[BLWI_CELL_CORNERS]; /* All 0 if no clip with weight has a length. */
} mixture;

/* These two are for numbers within an integer's range, and call no library. */
static double round_down(double value) {
    const double whole = (double)(int64_t)value;
    return whole > value ? whole - 1.0 : whole;
}

static double round_ticks(double ticks) {
    return (double)(int64_t)(ticks + 0.5);
}

static double bounded(double value, double limit) {
    if (fabs(value) <= limit) {
        return fabs(value) < 1e-30 ? 0.0 : value;
    }
    return value > limit ? limit : value < -limit ? -limit : 0.0;
}

static place place_of(blwi_blend_period period, double phase) {
    const double in_periods = phase * period.cycle_steps / period.steps;
    const double periods = round_down(in_periods);
    const double steps = (in_periods - periods) * period.steps;
    const uint32_t step = steps < period.steps ? (uint32_t)steps : period.steps - 1;
    return (place){periods, step, steps - step};
}

static double phase_of(blwi_blend_period period, place at) {
    return (at.periods * period.steps + ((double)at.step + at.fraction)) / period.cycle_steps;
}

static blw_time elapsed_at(const double* times, blwi_blend_period period, place at) {
    const double into = round_ticks(at.fraction * (times[at.step + 1] - times[at.step]));
    return blwi_ticks_round(at.periods * (times[period.steps] - times[0]) + (times[at.step] + into));
}

static mixture mixture_of(const blw_blend_space* space, const blwi_blend_cell* cell, const float* weights) {
    mixture mixed;
    double total = 0.0;
    for (size_t i = 0; i < BLWI_CELL_CORNERS; i++) {
        mixed.times[i] = blwi_blend_marker_times(space, cell->points[i]);
        mixed.shares[i] = mixed.times[i][space->period.steps] > mixed.times[i][0] ? weights[i] : 0.0;
        total += mixed.shares[i];
    }
    const double inverse = total > 0.0 ? 1.0 / total : 0.0;
    for (size_t i = 0; i < BLWI_CELL_CORNERS; i++) {
        mixed.shares[i] *= inverse;
    }
    return mixed;
}

/* From the blended period's start. */
static double ticks_to_marker(const mixture* mixed, size_t step) {
    double ticks = 0.0;
    for (size_t i = 0; i < BLWI_CELL_CORNERS; i++) {
        ticks += mixed->shares[i] * (mixed->times[i][step] - mixed->times[i][0]);
    }
    return round_ticks(ticks);
}

static double step_ticks(const mixture* mixed, size_t step) {
    return ticks_to_marker(mixed, step + 1) - ticks_to_marker(mixed, step);
}

/* The blended period has a length. */
static place advance(const mixture* mixed, blwi_blend_period period, place from, blw_time ticks) {
    const double duration = step_ticks(mixed, from.step);
    const double into = round_ticks(from.fraction * duration) + (double)ticks;
    if (into >= 0.0 && into < duration) {
        return (place){from.periods, from.step, into / duration};
    }
    const blw_time length = (blw_time)ticks_to_marker(mixed, period.steps);
    const blw_time whole = blwi_ticks_round(ticks_to_marker(mixed, from.step) + into);
    const blw_time periods = whole / length - (whole % length < 0);
    const double left = (double)(whole % length + (whole % length < 0 ? length : 0));
    size_t step = 0;
    while (step + 1 < period.steps && ticks_to_marker(mixed, step + 1) <= left) {
        step++;
    }
    const double fraction = (left - ticks_to_marker(mixed, step)) / fmax(step_ticks(mixed, step), 1.0);
    return (place){from.periods + (double)periods, step, fraction};
}

static void update_state(const blw_blend_space* space, const blwi_blend_block* block, size_t index, blw_time now,
                         double speed, blw_blend_state* state) {
    const blwi_blend_period period = space->period;
    const blwi_blend_cell* cell = &space->cells.cells[block->cells[index]];
    const bool has_started = state->weights[0] + state->weights[1] + state->weights[2] > 0.5f;
    const blw_time passed = has_started ? blwi_ticks_subtract(now, state->playheads[0].started) : 0;
    const blw_time ticks = blwi_ticks_scale(passed, speed);
    for (size_t i = 0; i < BLWI_CELL_CORNERS; i++) {
        state->clips[i] = space->point_clips[cell->points[i]];
        state->weights[i] = block->weights[i][index];
    }
    const mixture mixed = mixture_of(space, cell, state->weights);

    /* The place is read back from the phase, as the next update will read it. */
    state->phase = bounded(state->phase, phase_limit);
    const place before = place_of(period, state->phase);
    if (ticks != 0 && mixed.shares[0] + mixed.shares[1] + mixed.shares[2] > 0.0) {
        state->phase = bounded(phase_of(period, advance(&mixed, period, before, ticks)), phase_limit);
    }
    const place at = place_of(period, state->phase);
    const double duration = step_ticks(&mixed, at.step);
    const double pace = duration > 0.0 ? speed / duration : 0.0;

    /* Field by field, which leaves a playhead's padding as it is for a host that hashes its state. */
    for (size_t i = 0; i <= space->dimensions; i++) {
        const double* times = mixed.times[i];
        state->before[i] = elapsed_at(times, period, before);
        state->playheads[i].started = now;
        state->playheads[i].offset = elapsed_at(times, period, at);
        state->playheads[i].speed = blwi_narrow(pace * (times[at.step + 1] - times[at.step]));
    }
}

static size_t character_at(const blw_blend_batch* batch, size_t at) {
    return batch->indices != NULL ? batch->indices[at] : at;
}

static void update_block(const blw_blend_space* space, const blw_blend_batch* batch, size_t first, size_t count) {
    blwi_blend_block block;
    for (size_t i = 0; i < blwi_padded_count(count); i++) {
        const float* parameters =
            blwi_strided_at(batch->parameters, batch->parameters_stride, space->dimensions * sizeof(float),
                            character_at(batch, first + (i < count ? i : 0)));
        block.parameters[0][i] = parameters[0];
        block.parameters[1][i] = parameters[space->dimensions - 1];
    }
    space->kernels->weigh(&space->cells, count, &block);
    for (size_t i = 0; i < count; i++) {
        const size_t character = character_at(batch, first + i);
        double speed = 1.0;
        if (batch->speeds != NULL) {
            const float* given = blwi_strided_at(batch->speeds, batch->speeds_stride, sizeof(float), character);
            speed = bounded(*given, FLT_MAX);
        }
        update_state(space, &block, i, batch->now, speed,
                     blwi_strided_at(batch->states, batch->states_stride, sizeof(blw_blend_state), character));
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
