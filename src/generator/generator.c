/* Stepping, rewinding and destroying a generator. */
#include "generator/generator.h"

#include "core/error.h"

#include <string.h>

blw_result blwi_generator_check_idle(const blw_generator* generator, blw_error* error) {
    BLWI_REQUIRE(generator != NULL, error, "generator is NULL");
    if (generator->is_stepping) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the call comes from inside the generator's own step");
    }
    return BLW_OK;
}

void blw_generator_destroy(blw_generator* generator) {
    if (generator == NULL) {
        return;
    }
    if (generator->is_stepping) {
        generator->is_destroy_pending = true;
        return;
    }
    blwi_release(&generator->context, generator->memory);
    blwi_release(&generator->context, generator);
}

static blw_generator_status refuse(blw_error* error, blw_result code, const char* message) {
    blwi_error_set(error, code, "%s", message);
    return BLW_GENERATOR_ERROR;
}

static void advance(blw_generator* generator, const void* input) {
    BLWI_ASSERT(!generator->is_stepping && !generator->is_destroy_pending);
    generator->is_stepping = true;
    const blw_generator_status status =
        blwi_generator_advance(generator, generator->phase == BLWI_GENERATOR_FRESH, input);
    generator->is_stepping = false;
    BLWI_ASSERT((status == BLW_GENERATOR_ERROR) == (generator->failure != NULL));
    if (status == BLW_GENERATOR_VALUE) {
        generator->phase = BLWI_GENERATOR_STARTED;
    } else {
        generator->phase = status == BLW_GENERATOR_ENDED ? BLWI_GENERATOR_ENDED : BLWI_GENERATOR_FAILED;
    }
}

static blw_generator_status step(blw_generator* generator, const void* input, void* output, blw_error* error) {
    if (generator->phase <= BLWI_GENERATOR_STARTED) {
        advance(generator, input);
    }
    blw_generator_status status = BLW_GENERATOR_VALUE;
    if (generator->phase == BLWI_GENERATOR_FAILED) {
        status = refuse(error, BLW_ERROR_STATE, generator->failure);
    } else if (generator->phase == BLWI_GENERATOR_ENDED) {
        status = BLW_GENERATOR_ENDED;
    } else if (output != NULL) {
        memcpy(output, generator->buffers, generator->nodes[0].part.output_size);
    }
    if (generator->is_destroy_pending) {
        blw_generator_destroy(generator);
    }
    return status;
}

blw_generator_status blw_generator_start(blw_generator* generator, void* output, blw_error* error) {
    if (blwi_generator_check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->phase != BLWI_GENERATOR_FRESH) {
        return refuse(error, BLW_ERROR_STATE, "the generator has started already: reset it first");
    }
    return step(generator, NULL, output, error);
}

blw_generator_status blw_generator_next(blw_generator* generator, const void* input, void* output, blw_error* error) {
    if (blwi_generator_check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->phase == BLWI_GENERATOR_FRESH) {
        return refuse(error, BLW_ERROR_STATE, "the generator has not started");
    }
    if (input == NULL && generator->nodes[0].part.input_size > 0) {
        return refuse(error, BLW_ERROR_ARGUMENT, "input is NULL, and the generator takes one");
    }
    return step(generator, input, output, error);
}

blw_generator_status blw_generator_pull(blw_generator* generator, void* output, blw_error* error) {
    if (blwi_generator_check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->nodes[0].part.input_size > 0) {
        return refuse(error, BLW_ERROR_ARGUMENT, "the generator takes an input, so it needs start and next");
    }
    return step(generator, NULL, output, error);
}

blw_result blw_generator_reset(blw_generator* generator, blw_error* error) {
    BLWI_TRY(blwi_generator_check_idle(generator, error));
    memset(generator->progress, 0, generator->node_count * sizeof *generator->progress);
    memcpy(generator->states, generator->initial_states, generator->state_bytes);
    generator->phase = BLWI_GENERATOR_FRESH;
    generator->failure = NULL;
    return BLW_OK;
}

const void* blw_generator_state(const blw_generator* generator) {
    const uint32_t body = generator->first_body;
    return body != BLW_NONE ? generator->states + generator->nodes[body].state_offset : NULL;
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_generator* generator = object;
    BLWI_SNAPSHOT_VALUE(snapshot, generator->phase);
    BLWI_SNAPSHOT_VALUE(snapshot, generator->failure);
    blwi_snapshot_field(snapshot, generator->progress, generator->node_count * sizeof *generator->progress);
    blwi_snapshot_field(snapshot, generator->states, generator->state_bytes);
}

blwi_snapshot_subject blwi_generator_subject(const blw_generator* generator) {
    return (blwi_snapshot_subject){"generator", generator->identity, walk, generator};
}

size_t blw_generator_snapshot_size(const blw_generator* generator) {
    return blwi_snapshot_size(blwi_generator_subject(generator));
}

blw_result blw_generator_save(const blw_generator* generator, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_generator_check_idle(generator, error));
    return blwi_snapshot_save(blwi_generator_subject(generator), buffer, size, error);
}

blw_result blw_generator_restore(blw_generator* generator, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_generator_check_idle(generator, error));
    return blwi_snapshot_restore(blwi_generator_subject(generator), buffer, size, error);
}

uint64_t blw_generator_hash(const blw_generator* generator) {
    uint64_t hash = (uint64_t)generator->phase;
    for (uint32_t i = 0; i < generator->node_count; i++) {
        const blwi_generator_node* node = &generator->nodes[i];
        hash = blw_hash(hash, &generator->progress[i].index, sizeof generator->progress[i].index);
        hash = blw_hash(hash, generator->states + node->state_offset, node->part.hashed_size);
    }
    return hash;
}
