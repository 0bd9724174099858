/* Keeping a batch's slots packed while the entities that have cloth come and go. */
#include "cloth/batch.h"

/* The batch's index holds the places in `entities` of those that have no slot yet. It is empty between calls. */
typedef struct assignment {
    blw_cloth_batch* batch;
    const uint32_t* entities;
    size_t count;
    uint32_t* indices;
} assignment;

static uint32_t hash_of(uint32_t entity) {
    return blwi_index_hash(entity, 0);
}

static uint32_t find(const assignment* job, uint32_t entity) {
    uint32_t place = job->count > 0 ? blwi_index_first(&job->batch->unassigned, hash_of(entity)) : BLW_NONE;
    while (place != BLW_NONE && job->entities[place] != entity) {
        place = blwi_index_next(&job->batch->unassigned, place);
    }
    return place;
}

/* False if the entity is not listed, or has been taken before. */
static bool take(const assignment* job, uint32_t entity) {
    const uint32_t place = find(job, entity);
    if (place != BLW_NONE) {
        blwi_index_remove(&job->batch->unassigned, hash_of(entity), place);
    }
    return place != BLW_NONE;
}

static blw_result index_entities(const assignment* job, blw_error* error) {
    for (uint32_t i = 0; i < job->count; i++) {
        if (find(job, job->entities[i]) != BLW_NONE) {
            for (uint32_t k = 0; k < i; k++) {
                blwi_index_forget(&job->batch->unassigned, hash_of(job->entities[k]));
            }
            return BLWI_FAIL(error, BLW_ERROR_ARGUMENT, "entities lists %lu twice", (unsigned long)job->entities[i]);
        }
        blwi_index_insert(&job->batch->unassigned, hash_of(job->entities[i]), i);
    }
    return BLW_OK;
}

static size_t next_empty(const blw_cloth_batch* batch, size_t slot) {
    while (batch->statuses[slot] != BLW_CLOTH_EMPTY) {
        slot++;
    }
    return slot;
}

/* Slots are visited in rising order, so all the gaps below `count` are open before an instance needs one. */
static void keep_listed(const assignment* job) {
    blw_cloth_batch* batch = job->batch;
    size_t gap = 0;
    for (blwi_cloth_span span = blwi_cloth_next_occupied(batch, 0, batch->capacity); span.first < batch->capacity;
         span = blwi_cloth_next_occupied(batch, span.end, batch->capacity)) {
        for (size_t slot = span.first; slot < span.end; slot++) {
            if (batch->statuses[slot] == BLW_CLOTH_EMPTY || !take(job, job->indices[slot])) {
                blw_cloth_remove(batch, slot);
            } else if (slot >= job->count) {
                gap = next_empty(batch, gap);
                job->indices[gap] = job->indices[slot];
                blw_cloth_move(batch, gap, batch, slot, NULL);
            }
        }
    }
}

blw_result blw_cloth_batch_assign(blw_cloth_batch* batch, const uint32_t* entities, size_t count, uint32_t* indices,
                                  blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(entities != NULL || count == 0, error, "entities is NULL");
    BLWI_REQUIRE(indices != NULL && indices != entities, error, "indices is NULL, or the same array as entities");
    if (count > batch->capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "count is %zu, and the cloth batch has %zu slots", count,
                         batch->capacity);
    }
    const assignment job = {batch, entities, count, indices};
    BLWI_TRY(index_entities(&job, error));
    keep_listed(&job);
    for (size_t i = 0, gap = 0; i < count; i++) {
        if (take(&job, entities[i])) {
            gap = next_empty(batch, gap);
            indices[gap] = entities[i];
            blw_cloth_reset(batch, gap, NULL, NULL);
        }
    }
    return BLW_OK;
}
