/* Saving, restoring and hashing ranges of a batch. A snapshot has a record for each block that has instances. */
#include "cloth/batch.h"
#include "core/snapshot.h"

#include <string.h>

enum {
    LANE_CHUNK = 256
};

typedef struct range {
    const blw_cloth_batch* batch;
    size_t first, end;
} range;

typedef struct record_header {
    uint64_t first; /* Its first slot, or the range's end after the last record. */
    uint8_t statuses[BLWI_CLOTH_LANES];
} record_header;

/* Lanes past the capacity belong to no slot, and stay zero. */
static bool is_whole_block(const blw_cloth_batch* batch, blwi_cloth_span span) {
    const size_t slots = (size_t)1 << batch->block_shift;
    return span.first % slots == 0 && (span.end - span.first == slots || span.end == batch->capacity);
}

static void gather_lane(float* chunk, const float* lane, size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(&chunk[i], lane + i * BLWI_CLOTH_LANES, sizeof *chunk);
    }
}

static void walk_lane(blwi_snapshot* snapshot, float* lane, size_t count) {
    float chunk[LANE_CHUNK];
    for (size_t done = 0; done < count; done += LANE_CHUNK) {
        const size_t size = count - done < LANE_CHUNK ? count - done : LANE_CHUNK;
        gather_lane(chunk, lane + done * BLWI_CLOTH_LANES, snapshot->saving != NULL ? size : 0);
        blwi_snapshot_values(snapshot, chunk, size * sizeof *chunk);
        for (size_t i = 0; snapshot->restoring != NULL && i < size; i++) {
            memcpy(lane + (done + i) * BLWI_CLOTH_LANES, &chunk[i], sizeof *chunk);
        }
    }
}

/* A block that is at least half full is copied whole, which is far faster than taking its lanes apart. */
static void walk_span(blwi_snapshot* snapshot, blw_cloth_batch* batch, blwi_cloth_span span, const uint8_t* statuses) {
    const size_t count = span.end - span.first;
    size_t live = 0;
    for (size_t i = 0; i < count; i++) {
        live += statuses[i] != BLW_CLOTH_EMPTY;
    }
    float* state = blwi_cloth_block_of(batch, span.first).position;
    const bool is_copied_whole = count == (size_t)1 << batch->block_shift && 2 * live >= count;
    if (is_copied_whole) {
        blwi_snapshot_values(snapshot, state, batch->state_floats * sizeof *state);
        blwi_snapshot_field(snapshot, batch->instances + span.first, count * sizeof *batch->instances);
    }
    for (size_t slot = span.first; !is_copied_whole && slot < span.end; slot++) {
        if (statuses[slot - span.first] != BLW_CLOTH_EMPTY) {
            walk_lane(snapshot, state + slot % BLWI_CLOTH_LANES, batch->state_floats / BLWI_CLOTH_LANES);
            BLWI_SNAPSHOT_VALUE(snapshot, batch->instances[slot]);
        } else if (snapshot->restoring != NULL) {
            blw_cloth_remove(batch, slot);
        }
    }
    if (snapshot->restoring != NULL) {
        memcpy(batch->statuses + span.first, statuses, count);
    }
}

static void walk(blwi_snapshot* snapshot, void* object) {
    const range* slots = object;
    for (size_t slot = slots->first;;) {
        record_header header = {0};
        if (snapshot->restoring == NULL) {
            const blwi_cloth_span next = blwi_cloth_next_occupied(slots->batch, slot, slots->end);
            header.first = next.first;
            for (size_t i = 0; i < BLWI_CLOTH_LANES && i < next.end - next.first; i++) {
                header.statuses[i] = slots->batch->statuses[next.first + i];
            }
        }
        BLWI_SNAPSHOT_VALUE(snapshot, header);
        const size_t first = header.first >= slot && header.first < slots->end ? (size_t)header.first : slots->end;
        if (snapshot->restoring != NULL) {
            blwi_cloth_remove_range((blw_cloth_batch*)slots->batch, slot, first);
        }
        if (first == slots->end) {
            return;
        }
        const blwi_cloth_span span = blwi_cloth_span_at(slots->batch, first, slots->end);
        walk_span(snapshot, (blw_cloth_batch*)slots->batch, span, header.statuses);
        slot = span.end;
    }
}

/* Only measures. */
static void walk_as_if_full(blwi_snapshot* snapshot, void* object) {
    const range* slots = object;
    record_header header;
    memset(header.statuses, BLW_CLOTH_AWAKE, sizeof header.statuses);
    for (size_t slot = slots->first; slot < slots->end;) {
        const blwi_cloth_span span = blwi_cloth_span_at(slots->batch, slot, slots->end);
        BLWI_SNAPSHOT_VALUE(snapshot, header);
        walk_span(snapshot, (blw_cloth_batch*)slots->batch, span, header.statuses);
        slot = span.end;
    }
    BLWI_SNAPSHOT_VALUE(snapshot, header);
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
    if (blwi_cloth_check_range(batch, first, count, NULL) != BLW_OK) {
        return 0;
    }
    blwi_snapshot_subject subject = subject_of(&slots);
    const bool is_new = count > 0 && memchr(batch->were_used + first, true, count * sizeof(bool)) == NULL;
    subject.walk = is_new ? walk_as_if_full : walk;
    return blwi_snapshot_size(subject);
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
    float chunk[LANE_CHUNK];
    for (size_t done = 0; done < count; done += LANE_CHUNK) {
        const size_t size = count - done < LANE_CHUNK ? count - done : LANE_CHUNK;
        gather_lane(chunk, lane + done * BLWI_CLOTH_LANES, size);
        hash = blw_hash(hash, chunk, size * sizeof *chunk);
    }
    return hash;
}

/* Empty slots add nothing, so spare capacity does not change a hash. */
static uint64_t hash_span(uint64_t hash, const blw_cloth_batch* batch, blwi_cloth_span span) {
    const float* state = blwi_cloth_block_of(batch, span.first).position;
    const bool is_whole = is_whole_block(batch, span);
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] == BLW_CLOTH_EMPTY) {
            continue;
        }
        const uint64_t label[] = {slot, batch->statuses[slot]};
        hash = blw_hash(blw_hash(hash, label, sizeof label), &batch->instances[slot], sizeof *batch->instances);
        if (!is_whole) {
            hash = hash_lane(hash, state + slot % BLWI_CLOTH_LANES, batch->state_floats / BLWI_CLOTH_LANES);
        }
    }
    return is_whole ? blw_hash(hash, state, batch->state_floats * sizeof *state) : hash;
}

uint64_t blw_cloth_batch_hash_range(const blw_cloth_batch* batch, size_t first, size_t count) {
    if (blwi_cloth_check_range(batch, first, count, NULL) != BLW_OK) {
        return 0;
    }
    const range slots = {batch, first, first + count};
    uint64_t hash = 0;
    for (blwi_cloth_span span = blwi_cloth_next_occupied(batch, first, slots.end); span.first < slots.end;
         span = blwi_cloth_next_occupied(batch, span.end, slots.end)) {
        hash = hash_span(hash, batch, span);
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
