/* Saving, restoring and hashing ranges of a batch. */
#include "cloth/batch.h"
#include "core/snapshot.h"

#include <string.h>

enum {
    HASH_CHUNK = 256
};

typedef struct range {
    const blw_cloth_batch* batch;
    size_t first, end;
} range;

/* Lanes past the capacity belong to no slot, and stay zero. */
static bool is_whole_block(const blw_cloth_batch* batch, blwi_cloth_span span) {
    const size_t slots = (size_t)1 << batch->block_shift;
    return span.first % slots == 0 && (span.end - span.first == slots || span.end == batch->capacity);
}

static void walk_span(blwi_snapshot* snapshot, const blw_cloth_batch* batch, blwi_cloth_span span) {
    BLWI_ASSERT(batch->state_floats % BLWI_CLOTH_LANES == 0);
    float* state = blwi_cloth_block_of(batch, span.first).position;
    if (span.end - span.first == (size_t)1 << batch->block_shift) {
        blwi_snapshot_field(snapshot, state, batch->state_floats * sizeof *state);
        return;
    }
    for (size_t at = span.first % BLWI_CLOTH_LANES; at < batch->state_floats; at += BLWI_CLOTH_LANES) {
        blwi_snapshot_field(snapshot, state + at, (span.end - span.first) * sizeof *state);
    }
}

static void walk(blwi_snapshot* snapshot, void* object) {
    const range* slots = object;
    const blw_cloth_batch* batch = slots->batch;
    const size_t count = slots->end - slots->first;
    if (count > 0) {
        blwi_snapshot_field(snapshot, batch->statuses + slots->first, count);
        blwi_snapshot_field(snapshot, batch->instances + slots->first, count * sizeof *batch->instances);
    }
    for (size_t slot = slots->first; slot < slots->end;) {
        const blwi_cloth_span span = blwi_cloth_span_at(batch, slot, slots->end);
        walk_span(snapshot, batch, span);
        slot = span.end;
    }
}

static blwi_snapshot_subject subject_of(const range* slots) {
    const blw_cloth_batch* batch = slots->batch;
    const uint64_t identity[] = {
        (uintptr_t)batch, (uintptr_t)batch->shape, batch->shape->info.particle_count, batch->state_floats, slots->first,
        slots->end};
    return (blwi_snapshot_subject){"cloth batch or range", blw_hash(0, identity, sizeof identity), walk, slots};
}

size_t blw_cloth_batch_range_snapshot_size(const blw_cloth_batch* batch, size_t first, size_t count) {
    const range slots = {batch, first, first + count};
    return blwi_cloth_check_range(batch, first, count, NULL) == BLW_OK ? blwi_snapshot_size(subject_of(&slots)) : 0;
}

blw_result blw_cloth_batch_save_range(const blw_cloth_batch* batch, size_t first, size_t count, void* buffer,
                                      size_t size, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_range(batch, first, count, error));
    const range slots = {batch, first, first + count};
    return blwi_snapshot_save(subject_of(&slots), buffer, size, error);
}

blw_result blw_cloth_batch_restore_range(blw_cloth_batch* batch, size_t first, size_t count, const void* buffer,
                                         size_t size, blw_error* error) {
    BLWI_TRY(blwi_cloth_check_range(batch, first, count, error));
    const range slots = {batch, first, first + count};
    return blwi_snapshot_restore(subject_of(&slots), buffer, size, error);
}

static uint64_t hash_lane(uint64_t hash, const float* lane, size_t count) {
    float chunk[HASH_CHUNK];
    for (size_t done = 0; done < count; done += HASH_CHUNK) {
        const size_t size = count - done < HASH_CHUNK ? count - done : HASH_CHUNK;
        for (size_t i = 0; i < size; i++) {
            memcpy(&chunk[i], lane + (done + i) * BLWI_CLOTH_LANES, sizeof *chunk);
        }
        hash = blw_hash(hash, chunk, size * sizeof *chunk);
    }
    return hash;
}

/* Empty slots add nothing, so spare capacity does not change a hash. */
static uint64_t hash_span(uint64_t hash, const blw_cloth_batch* batch, blwi_cloth_span span) {
    const float* state = blwi_cloth_block_of(batch, span.first).position;
    const bool is_whole = is_whole_block(batch, span);
    bool has_any = false;
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] == BLW_CLOTH_EMPTY) {
            continue;
        }
        const uint64_t label[] = {slot, batch->statuses[slot]};
        hash = blw_hash(blw_hash(hash, label, sizeof label), &batch->instances[slot], sizeof *batch->instances);
        if (!is_whole) {
            hash = hash_lane(hash, state + slot % BLWI_CLOTH_LANES, batch->state_floats / BLWI_CLOTH_LANES);
        }
        has_any = true;
    }
    return is_whole && has_any ? blw_hash(hash, state, batch->state_floats * sizeof *state) : hash;
}

uint64_t blw_cloth_batch_hash_range(const blw_cloth_batch* batch, size_t first, size_t count) {
    uint64_t hash = 0;
    const size_t end = blwi_cloth_check_range(batch, first, count, NULL) == BLW_OK ? first + count : first;
    for (size_t slot = first; slot < end;) {
        const blwi_cloth_span span = blwi_cloth_span_at(batch, slot, end);
        hash = hash_span(hash, batch, span);
        slot = span.end;
    }
    return hash;
}

size_t blw_cloth_batch_snapshot_size(const blw_cloth_batch* batch) {
    return blw_cloth_batch_range_snapshot_size(batch, 0, batch->capacity);
}

blw_result blw_cloth_batch_save(const blw_cloth_batch* batch, void* buffer, size_t size, blw_error* error) {
    return blw_cloth_batch_save_range(batch, 0, batch != NULL ? batch->capacity : 0, buffer, size, error);
}

blw_result blw_cloth_batch_restore(blw_cloth_batch* batch, const void* buffer, size_t size, blw_error* error) {
    return blw_cloth_batch_restore_range(batch, 0, batch != NULL ? batch->capacity : 0, buffer, size, error);
}

uint64_t blw_cloth_batch_hash(const blw_cloth_batch* batch) {
    return blw_cloth_batch_hash_range(batch, 0, batch->capacity);
}
