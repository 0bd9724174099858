/* A pool's playbacks in their scheduler's save, in start order. docs/save-format.md describes them. */
#include "playback/desc.h"
#include "playback/playback.h"
#include "playback/symbols.h"
#include "save/pool.h"
#include "save/reference.h"

typedef struct stored_playback {
    uint64_t task;
    int64_t duration;
    int64_t started;
    int64_t offset;
    int64_t delivered;
    float speed;
    uint32_t clip;
    uint32_t wrap;
    uint32_t flags;
} stored_playback;

_Static_assert(sizeof(stored_playback) == 56, "the stored size");

enum {
    REVERSE = 1,
    IS_PAUSED = 2,
    HAS_START = 4,
    SKIPS_PAST_EVENTS = 8,
    IS_NEW = 16,
    LEAST_BINDING_BYTES = 3 * sizeof(uint32_t)
};

/* One that its last event has paused is further on than its position. */
static blw_time delivered_by(const blw_playback_pool* pool, const blwi_playback* playback) {
    const blw_time delivered = blwi_playback_delivered(pool, playback);
    return delivered > playback->delivered ? delivered : playback->delivered;
}

/* One that no longer writes has the size 0, and of its destination only the key, which the hash covers. */
static blw_result write_binding(blwi_exporter* exporter, const blwi_binding* binding, blw_error* error) {
    const size_t size = binding->writes ? blw_timeline_track_info(binding->timeline, binding->track).size : 0;
    blwi_write_u32(exporter->writer, binding->track);
    blwi_write_u32(exporter->writer, (uint32_t)size);
    if (size == 0) {
        blwi_write_u64(exporter->writer, binding->destination.key);
        return BLW_OK;
    }
    return blwi_export_destination(exporter, binding->destination, size, error);
}

static uint32_t flags_of(const blwi_playback* playback, const blwi_binding* first) {
    return (uint32_t)(playback->rule.reverse * REVERSE | playback->is_paused * IS_PAUSED |
                      playback->has_start * HAS_START | playback->skips_past_events * SKIPS_PAST_EVENTS |
                      first->is_new * IS_NEW);
}

static blw_result write_playback(blwi_exporter* exporter, const blw_playback_pool* pool, const blwi_playback* playback,
                                 blw_error* error) {
    const blwi_binding* bindings = &pool->bindings[playback->first_binding];
    const stored_playback stored = {.task = playback->task.id,
                                    .duration = playback->rule.duration,
                                    .started = bindings->started,
                                    .offset = playback->offset,
                                    .delivered = delivered_by(pool, playback),
                                    .speed = playback->speed,
                                    .clip = bindings->clip,
                                    .wrap = bindings->wrap,
                                    .flags = flags_of(playback, bindings)};
    blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
    BLWI_TRY(blwi_export_address(
        exporter, (blwi_reference){.kind = &blwi_timeline_symbol, .address = bindings->timeline}, NULL, error));
    BLWI_TRY(blwi_export_function(exporter, &blwi_playback_callback_symbol, (blwi_function*)playback->on_event, NULL,
                                  error));
    BLWI_TRY_IN(blwi_export_user(exporter, playback->on_event != NULL ? playback->user : NULL, error), error, "user");
    blwi_write_u32(exporter->writer, playback->binding_count);
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        BLWI_TRY_IN(write_binding(exporter, &bindings[i], error), error, "binding %u", (unsigned)i);
    }
    return BLW_OK;
}

blw_result blwi_playbacks_export(const void* self, blwi_exporter* exporter, blw_error* error) {
    const blw_playback_pool* pool = self;
    blwi_export_pool(exporter, &pool->slots);
    for (uint32_t i = 0; i < pool->bindings_used; i++) {
        const blwi_binding* binding = &pool->bindings[i];
        if (binding->playback != BLW_NONE && pool->playbacks[binding->playback].first_binding == i) {
            BLWI_TRY_IN(write_playback(exporter, pool, &pool->playbacks[binding->playback], error), error,
                        "a playback of clip %u", (unsigned)binding->clip);
        }
    }
    return BLW_OK;
}

/* `binding` has what all of its playback's share. */
static blw_result read_binding(blwi_importer* importer, blwi_binding* binding, blw_error* error) {
    binding->track = blwi_read_u32(&importer->reader);
    const uint32_t size = blwi_read_u32(&importer->reader);
    if (size == 0) {
        binding->destination.key = blwi_read_u64(&importer->reader);
        return BLW_OK;
    }
    if (blw_timeline_track_info(binding->timeline, binding->track).size != size) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "its timeline has no track %u with values of %u bytes",
                         (unsigned)binding->track, (unsigned)size);
    }
    binding->writes = true;
    binding->size = blwi_batched_size(size);
    BLWI_TRY(blwi_import_destination(importer, size, &binding->destination, error));
    return blwi_playback_binding_check(binding->timeline, &(blw_binding){binding->track, binding->destination}, error);
}

static blw_result read_bindings(blwi_importer* importer, blw_playback_pool* pool, blwi_binding shared,
                                blw_error* error) {
    const uint32_t count = blwi_read_count(&importer->reader, LEAST_BINDING_BYTES);
    BLWI_READ_REQUIRE(&importer->reader, count > 0, error, "it has no binding");
    if (count > pool->binding_capacity - pool->bindings_used) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it does not fit in the pool's binding_capacity of %u",
                         (unsigned)pool->binding_capacity);
    }
    pool->playbacks[shared.playback].first_binding = pool->bindings_used;
    pool->playbacks[shared.playback].binding_count = count;
    for (uint32_t i = 0; i < count; i++) {
        blwi_binding* binding = &pool->bindings[pool->bindings_used++];
        *binding = shared;
        BLWI_TRY_IN(read_binding(importer, binding, error), error, "binding %u", (unsigned)i);
    }
    return BLW_OK;
}

static blw_result read_desc(blwi_importer* importer, const stored_playback* stored, blw_playback_desc* desc,
                            blw_error* error) {
    void* timeline = NULL;
    const blwi_saved_name* on_event = NULL;
    *desc = (blw_playback_desc){.clip = stored->clip,
                                .wrap = (blw_wrap)(stored->wrap < UINT8_MAX ? stored->wrap : UINT8_MAX),
                                .duration = stored->duration,
                                .reverse = (stored->flags & REVERSE) != 0,
                                .speed = stored->speed};
    BLWI_TRY(blwi_import_address(importer, &blwi_timeline_symbol, 0, &timeline, NULL, error));
    BLWI_TRY(blwi_import_function(importer, &blwi_playback_callback_symbol, &on_event, error));
    BLWI_TRY(blwi_import_user(importer, &desc->user, error));
    desc->timeline = timeline;
    desc->on_event = (blw_playback_callback*)blwi_saved_function(on_event);
    blwi_binding_list none;
    return blwi_playback_desc_check(desc, &none, error);
}

/* The new ones come last, and only they can lack a start or have events to catch up on. */
static bool has_sound_times(const blw_playback_pool* pool, const stored_playback* stored) {
    const bool follows_new = pool->bindings_used > 0 && pool->bindings[pool->bindings_used - 1].is_new;
    if ((stored->flags & IS_NEW) != 0) {
        return stored->delivered >= 0 && stored->delivered <= stored->offset;
    }
    return stored->offset >= 0 && stored->delivered >= 0 && !follows_new && (stored->flags & HAS_START) != 0;
}

static blw_result read_playback(blwi_importer* importer, blw_playback_pool* pool, blw_error* error) {
    stored_playback stored;
    blwi_read_array(&importer->reader, &stored, 1, sizeof stored);
    const uint32_t slot = blwi_task_key(pool->scheduler, pool->extension, (blw_task){stored.task});
    BLWI_READ_REQUIRE(&importer->reader,
                      blwi_pool_is_taken(&pool->slots, slot) && pool->playbacks[slot].binding_count == 0 &&
                          has_sound_times(pool, &stored),
                      error, "its task or its time is wrong");
    blw_playback_desc desc;
    BLWI_TRY(read_desc(importer, &stored, &desc, error));
    blwi_playback* playback = &pool->playbacks[slot];
    *playback = blwi_playback_describe(&desc, (blw_task){stored.task});
    playback->offset = stored.offset;
    playback->speed = stored.speed;
    playback->is_paused = (stored.flags & IS_PAUSED) != 0;
    playback->skips_past_events = (stored.flags & SKIPS_PAST_EVENTS) != 0;
    playback->delivered = stored.delivered;
    const blwi_binding shared = {.due = INT64_MAX,
                                 .timeline = desc.timeline,
                                 .playback = slot,
                                 .clip = (uint16_t)desc.clip,
                                 .wrap = desc.wrap,
                                 .is_new = (stored.flags & IS_NEW) != 0};
    BLWI_TRY(read_bindings(importer, pool, shared, error));
    if ((stored.flags & HAS_START) != 0) {
        blwi_playback_set_start(pool, playback, stored.started);
    }
    playback->delivered = delivered_by(pool, playback);
    return BLW_OK;
}

void blwi_playbacks_clear(void* self) {
    blw_playback_pool* pool = self;
    blwi_pool_clear(&pool->slots);
    pool->last_step = blw_scheduler_step_count(pool->scheduler);
    pool->bindings_used = 0;
    pool->bindings_live = 0;
}

blw_result blwi_playbacks_import(void* self, blwi_importer* importer, uint32_t task_count, blw_error* error) {
    blw_playback_pool* pool = self;
    const blwi_pool* slots = &pool->slots;
    BLWI_TRY(blwi_import_growing_pool(importer, &pool->context, &pool->slots, (void*)&pool->playbacks,
                                      sizeof *pool->playbacks, error));
    BLWI_READ_REQUIRE(&importer->reader, slots->live == task_count, error, "its playbacks do not match its tasks");
    if (task_count > pool->capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it has %u playbacks, and the pool's capacity is %u",
                         (unsigned)task_count, (unsigned)pool->capacity);
    }
    for (uint32_t slot = blwi_pool_next(slots, 0); slot != BLW_NONE; slot = blwi_pool_next(slots, slot + 1)) {
        pool->playbacks[slot] = (blwi_playback){0};
    }
    for (uint32_t i = 0; i < task_count; i++) {
        BLWI_TRY_IN(read_playback(importer, pool, error), error, "playback %u", (unsigned)i);
    }
    pool->bindings_live = pool->bindings_used;
    return BLW_OK;
}
