/* Making tweens and giving them back. Everything is checked before anything is taken. */
#include "billow/ease.h"
#include "core/error.h"
#include "tween/pool.h"

typedef struct target_list {
    const blw_tween_target* items;
    size_t count;
} target_list;

static blw_sequence_desc shared_options(const blw_tween_desc* desc) {
    return (blw_sequence_desc){.delay = desc->delay,
                               .plays = desc->plays,
                               .yoyo = desc->yoyo,
                               .speed = desc->speed,
                               .auto_release = desc->auto_release,
                               .on_complete = desc->on_complete,
                               .user = desc->user};
}

blw_result blwi_tween_timing(const blw_tween_desc* desc, blwi_timing* timing, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->duration != 0 || desc->plays != BLW_TWEEN_ENDLESS, error,
                 "desc.duration is 0, so the plays cannot be endless");
    const blw_sequence_desc options = shared_options(desc);
    return blwi_timing_make(&options, desc->duration, timing, error);
}

static blw_result list_targets(const blw_tween_desc* desc, target_list* targets, blw_error* error) {
    const blw_tween_target* single = &desc->target;
    const bool has_single = single->destination.data != NULL || single->destination.resolve != NULL ||
                            single->to != NULL || single->from != NULL;
    BLWI_REQUIRE(!has_single || desc->targets == NULL, error, "desc has both target and targets");
    BLWI_REQUIRE(desc->targets != NULL || desc->target_count == 0, error, "desc.targets is NULL");
    *targets = has_single ? (target_list){single, 1} : (target_list){desc->targets, desc->target_count};
    return BLW_OK;
}

static blw_result check_targets(const blw_tween_pool* pool, target_list targets, bool listed, blw_error* error) {
    uint64_t needed = 0;
    for (size_t i = 0; i < targets.count; i++) {
        const blw_result result = blwi_target_check(&targets.items[i], error);
        if (result != BLW_OK) {
            listed ? blwi_error_prefix(error, "desc.targets[%zu]", i) : blwi_error_prefix(error, "desc.target");
            return result;
        }
        needed += blwi_target_channel_count(&targets.items[i]);
    }
    const blwi_pool* slots = &pool->channel_slots;
    if (needed > slots->capacity - slots->live) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the targets need more than the %u left of the pool's channel_capacity",
                         (unsigned)(slots->capacity - slots->live));
    }
    return BLW_OK;
}

blw_result blwi_tween_check_room(const blw_tween_pool* pool, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    if (pool->handles.live == pool->handles.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL,
                         "the tween pool is full: its capacity is %u, and a tween stays until it is released",
                         (unsigned)pool->handles.capacity);
    }
    return BLW_OK;
}

uint32_t blwi_tween_take(blw_tween_pool* pool, blwi_tween_kind kind, const blwi_timing* timing,
                         const blw_sequence_desc* options) {
    const uint32_t slot = blwi_pool_take(&pool->handles);
    BLWI_ASSERT(slot != BLW_NONE);
    pool->glides[slot] = (blwi_glide){0};
    pool->tweens[slot] = (blwi_tween){.timing = *timing,
                                      .next_callback = BLWI_NEVER,
                                      .callback = options->on_complete,
                                      .user = options->user,
                                      .parent = BLW_NONE,
                                      .first_item = BLW_NONE,
                                      .last_item = BLW_NONE,
                                      .next_item = BLW_NONE,
                                      .first_channel = BLW_NONE,
                                      .first_head = BLW_NONE,
                                      .curve = BLW_NONE,
                                      .kind = (uint8_t)kind,
                                      .state = BLW_PLAYER_IDLE,
                                      .depth = kind == BLWI_KIND_SEQUENCE,
                                      .auto_release = options->auto_release};
    return slot;
}

static void add_channels(blw_tween_pool* pool, uint32_t slot, target_list targets) {
    uint32_t* link = &pool->tweens[slot].first_channel;
    for (size_t i = 0; i < targets.count; i++) {
        const uint32_t count = blwi_target_channel_count(&targets.items[i]);
        for (uint32_t component = 0; component < count; component++) {
            *link = blwi_pool_take(&pool->channel_slots);
            BLWI_ASSERT(*link != BLW_NONE);
            blwi_tween_channel* channel = &pool->channels[*link];
            *channel = blwi_target_channel(&targets.items[i], component);
            channel->tween = slot;
            link = &channel->next;
        }
    }
}

static blw_result take_curve(blw_tween_pool* pool, const blw_easing* easing, bool needed, uint32_t* curve,
                             blw_error* error) {
    BLWI_TRY(blw_easing_check(easing, error));
    return needed ? blwi_curves_take(&pool->curves, easing != NULL ? easing : &blw_ease_linear, curve, error) : BLW_OK;
}

blw_result blw_tween_create(blw_tween_pool* pool, const blw_tween_desc* desc, blw_tween* tween, blw_error* error) {
    BLWI_REQUIRE(tween != NULL, error, "tween is NULL");
    *tween = (blw_tween){0};
    blwi_timing timing;
    target_list targets;
    BLWI_TRY(blwi_tween_timing(desc, &timing, error));
    BLWI_TRY(list_targets(desc, &targets, error));
    BLWI_TRY(blwi_tween_check_room(pool, error));
    BLWI_TRY(check_targets(pool, targets, desc->targets != NULL, error));
    uint32_t curve = BLW_NONE;
    BLWI_TRY_IN(take_curve(pool, desc->easing, targets.count > 0, &curve, error), error, "desc.easing");

    const blw_sequence_desc options = shared_options(desc);
    const uint32_t slot = blwi_tween_take(pool, BLWI_KIND_TWEEN, &timing, &options);
    pool->tweens[slot].curve = curve;
    pool->tweens[slot].one_target = targets.count == 1;
    add_channels(pool, slot, targets);
    *tween = blwi_tween_handle(pool, slot);
    return BLW_OK;
}

void blwi_tween_give_back(blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    for (uint32_t item = tween->first_item; item != BLW_NONE; item = pool->tweens[item].next_item) {
        blwi_tween_give_back(pool, item);
    }
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        BLWI_ASSERT(!pool->channels[i].claimed);
        blwi_pool_give_back(&pool->channel_slots, i);
    }
    if (tween->curve != BLW_NONE) {
        BLWI_ASSERT(pool->curves.slots[tween->curve].users > 0);
        pool->curves.slots[tween->curve].users--;
    }
    blwi_tween_disturb(pool, slot);
    blwi_pool_give_back(&pool->handles, slot);
}
