/* Stepping and rewinding a generator. */
#include "generator/generator.h"

#include "core/error.h"
#include "core/snapshot.h"

#include <string.h>

static blw_result check_idle(const blw_generator* generator, blw_error* error) {
    BLWI_REQUIRE(generator != NULL, error, "generator is NULL");
    if (generator->is_stepping) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the call comes from inside the generator's own step");
    }
    return BLW_OK;
}

static blw_generator_status refuse(blw_error* error, blw_result code, const char* message) {
    blwi_error_set(error, code, "%s", message);
    return BLW_GENERATOR_ERROR;
}

static void advance(blw_generator* generator, const void* input) {
    generator->is_stepping = true;
    const blw_generator_status status =
        blwi_generator_advance(generator, generator->stage == BLWI_GENERATOR_FRESH, input);
    generator->is_stepping = false;
    if (status == BLW_GENERATOR_VALUE) {
        generator->stage = BLWI_GENERATOR_STARTED;
    } else {
        generator->stage = status == BLW_GENERATOR_ENDED ? BLWI_GENERATOR_ENDED : BLWI_GENERATOR_FAILED;
    }
}

static blw_generator_status step(blw_generator* generator, const void* input, void* output, blw_error* error) {
    if (generator->stage <= BLWI_GENERATOR_STARTED) {
        advance(generator, input);
    }
    blw_generator_status status = BLW_GENERATOR_VALUE;
    if (generator->stage == BLWI_GENERATOR_FAILED) {
        status = refuse(error, BLW_ERROR_STATE, generator->failure);
    } else if (generator->stage == BLWI_GENERATOR_ENDED) {
        status = BLW_GENERATOR_ENDED;
    } else if (output != NULL) {
        memcpy(output, generator->buffers, generator->nodes[0].part.output_size);
    }
    if (generator->is_doomed) {
        blw_generator_destroy(generator);
    }
    return status;
}

blw_generator_status blw_generator_start(blw_generator* generator, void* output, blw_error* error) {
    if (check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->stage != BLWI_GENERATOR_FRESH) {
        return refuse(error, BLW_ERROR_STATE, "the generator has started already: reset it first");
    }
    return step(generator, NULL, output, error);
}

blw_generator_status blw_generator_next(blw_generator* generator, const void* input, void* output, blw_error* error) {
    if (check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->stage == BLWI_GENERATOR_FRESH) {
        return refuse(error, BLW_ERROR_STATE, "the generator has not started");
    }
    if (input == NULL && generator->nodes[0].part.input_size > 0) {
        return refuse(error, BLW_ERROR_ARGUMENT, "input is NULL, and the generator takes one");
    }
    return step(generator, input, output, error);
}

blw_generator_status blw_generator_pull(blw_generator* generator, void* output, blw_error* error) {
    if (check_idle(generator, error) != BLW_OK) {
        return BLW_GENERATOR_ERROR;
    }
    if (generator->nodes[0].part.input_size > 0) {
        return refuse(error, BLW_ERROR_ARGUMENT, "the generator takes an input, so it needs start and next");
    }
    return step(generator, NULL, output, error);
}

blw_result blw_generator_reset(blw_generator* generator, blw_error* error) {
    BLWI_TRY(check_idle(generator, error));
    memset(generator->places, 0, generator->node_count * sizeof *generator->places);
    memcpy(generator->states, generator->first_states, generator->state_bytes);
    generator->stage = BLWI_GENERATOR_FRESH;
    generator->failure = NULL;
    return BLW_OK;
}

const void* blw_generator_state(const blw_generator* generator) {
    const uint32_t body = generator->first_body;
    return body != BLW_NONE ? generator->states + generator->nodes[body].state_offset : NULL;
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_generator* generator = object;
    BLWI_SNAPSHOT_VALUE(snapshot, generator->stage);
    BLWI_SNAPSHOT_VALUE(snapshot, generator->failure);
    blwi_snapshot_field(snapshot, generator->places, generator->node_count * sizeof *generator->places);
    blwi_snapshot_field(snapshot, generator->states, generator->state_bytes);
}

/* Covers the tree's shape, as a later generator may get this one's address. */
static blwi_snapshot_subject subject_of(const blw_generator* generator) {
    uint64_t identity = (uintptr_t)generator;
    for (uint32_t i = 0; i < generator->node_count; i++) {
        const blwi_part* part = &generator->nodes[i].part;
        const uint64_t shape[] = {(uint64_t)part->kind, (uint32_t)part->count, part->child_count, part->state_size};
        identity = blw_hash(identity, shape, sizeof shape);
    }
    return (blwi_snapshot_subject){"generator", identity, walk, generator};
}

size_t blw_generator_snapshot_size(const blw_generator* generator) {
    return blwi_snapshot_size(subject_of(generator));
}

blw_result blw_generator_save(const blw_generator* generator, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(check_idle(generator, error));
    return blwi_snapshot_save(subject_of(generator), buffer, size, error);
}

blw_result blw_generator_restore(blw_generator* generator, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(check_idle(generator, error));
    return blwi_snapshot_restore(subject_of(generator), buffer, size, error);
}

uint64_t blw_generator_hash(const blw_generator* generator) {
    uint64_t hash = (uint64_t)generator->stage;
    for (uint32_t i = 0; i < generator->node_count; i++) {
        const blwi_node* node = &generator->nodes[i];
        hash = blw_hash(hash, &generator->places[i].index, sizeof generator->places[i].index);
        hash = blw_hash(hash, generator->states + node->state_offset, node->part.hashed_size);
    }
    return hash;
}
