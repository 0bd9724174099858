/* Making tweens and giving them back. Everything is checked before anything is taken. */
#include "billow/ease.h"
#include "core/error.h"
#include "tween/pool.h"
#include "tween/prefetch.h"
#include "tween/spring.h"

_Static_assert((int)BLW_MOTION_SPRING == (int)BLWI_MOTION_SPRING && (int)BLW_MOTION_PUNCH == (int)BLWI_MOTION_PUNCH &&
                   (int)BLW_MOTION_SHAKE == (int)BLWI_MOTION_SHAKE,
               "the kernels number the motions as the API does");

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
                               .user = desc->user,
                               .repeat_delay = desc->repeat_delay,
                               .claim_on_begin = desc->claim_on_begin,
                               .chained = desc->chained,
                               .end_when_lost = desc->end_when_lost,
                               .owner = desc->owner,
                               .on_play_end = desc->on_play_end,
                               .on_end = desc->on_end};
}

static blw_result find_duration(const blw_tween_desc* desc, blw_time* duration, blw_error* error) {
    *duration = desc->duration;
    BLWI_REQUIRE(desc->damping == 0.0f || desc->motion == BLW_MOTION_SPRING, error,
                 "desc.damping is given, and desc.motion is not a spring");
    if (desc->motion == BLW_MOTION_EASE) {
        BLWI_REQUIRE(desc->frequency == 0.0f, error, "desc.frequency is given, and desc.motion is not");
        return BLW_OK;
    }
    BLWI_REQUIRE((unsigned)desc->motion <= BLW_MOTION_SHAKE, error, "desc.motion is %d, which is no motion",
                 (int)desc->motion);
    blw_spring_desc spring = {desc->frequency, desc->damping};
    BLWI_TRY(blwi_spring_resolve(&spring, error));
    if (desc->motion == BLW_MOTION_SPRING) {
        BLWI_REQUIRE(desc->duration == 0, error, "desc.duration is given, and a spring lasts until it settles");
        BLWI_REQUIRE(desc->easing == NULL && desc->curve == NULL, error, "desc has an easing, and a spring has none");
        *duration = blwi_spring_settling_time(spring);
    }
    return BLW_OK;
}

static blw_result make_timing(const blw_tween_desc* desc, const blw_sequence_desc* options, blwi_timing* timing,
                              blw_error* error) {
    blw_time duration;
    BLWI_TRY(find_duration(desc, &duration, error));
    BLWI_REQUIRE(duration != 0 || desc->plays != BLW_TWEEN_ENDLESS, error,
                 "desc.duration is 0, so the plays cannot be endless");
    return blwi_timing_make(options, duration, timing, error);
}

blw_result blwi_tween_timing(const blw_tween_desc* desc, blwi_timing* timing, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    const blw_sequence_desc options = shared_options(desc);
    return make_timing(desc, &options, timing, error);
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

static uint32_t count_new_layers(const blw_tween_pool* pool, const blw_tween_target* target) {
    uint32_t count = 0;
    for (uint32_t component = 0; component < blwi_target_channel_count(target); component++) {
        const blwi_channel_site site = blwi_target_site(target, component);
        count += blwi_claims_find_layer(pool, &site) == BLW_NONE;
    }
    return count;
}

static blw_result check_left(const blwi_pool* slots, uint64_t needed, const char* name, blw_error* error) {
    if (needed > slots->capacity - slots->live) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the targets need more than the %u left of the pool's %s",
                         (unsigned)(slots->capacity - slots->live), name);
    }
    return BLW_OK;
}

static blw_result check_targets(const blw_tween_pool* pool, const blw_tween_desc* desc, target_list targets,
                                blw_error* error) {
    uint64_t channels = 0;
    uint64_t layers = 0;
    for (size_t i = 0; i < targets.count; i++) {
        const blw_tween_target* target = &targets.items[i];
        const blw_result result = blwi_target_check(target, desc->motion, error);
        if (result != BLW_OK) {
            desc->targets != NULL ? blwi_error_prefix(error, "desc.targets[%zu]", i)
                                  : blwi_error_prefix(error, "desc.target");
            return result;
        }
        const blwi_channel_site site = blwi_target_site(target, 0);
        blwi_prefetch_bucket(&pool->claims, blwi_site_hash(&site));
        blwi_prefetch(site.destination.data, sizeof(float));
        channels += blwi_target_channel_count(target);
        layers += blwi_target_is_additive(target, desc->motion) ? count_new_layers(pool, target) : 0;
    }
    BLWI_TRY(check_left(&pool->channel_slots, channels, "channel_capacity", error));
    return check_left(&pool->layer_slots, layers, "additive_capacity", error);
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

void blwi_tween_make(blw_tween_pool* pool, uint32_t slot, blwi_tween_kind kind, const blwi_timing* timing,
                     const blw_sequence_desc* options) {
    blwi_tween* tween = &pool->tweens[slot];
    blwi_record_clear(tween, sizeof *tween);
    tween->next_callback = BLWI_NEVER;
    tween->parent = BLW_NONE;
    tween->first_channel = BLW_NONE;
    tween->curve = BLW_NONE;
    tween->first_head = BLW_NONE;
    tween->first_deferred = BLW_NONE;
    tween->first_pending = BLW_NONE;
    tween->state = BLW_PLAYER_IDLE;
    tween->timing = *timing;
    tween->on_complete = options->on_complete;
    tween->user = options->user;
    tween->kind = (unsigned)kind & 3U;
    tween->auto_release = options->auto_release;
    tween->claim_on_begin = options->claim_on_begin;
    tween->chained = options->chained;
    tween->end_when_lost = options->end_when_lost;
    if (options->owner != 0 || options->on_play_end != NULL || options->on_end != NULL) {
        blwi_tween_extras* extras = blwi_tween_make_extras(pool, slot);
        extras->on_play_end = options->on_play_end;
        extras->on_end = options->on_end;
        extras->owner = options->owner;
        blwi_owner_add(pool, slot);
    }
    if (kind == BLWI_KIND_SEQUENCE) {
        tween->depth = 1;
        blwi_tween_make_item(pool, slot);
    }
}

uint32_t blwi_tween_take(blw_tween_pool* pool, blwi_tween_kind kind, const blwi_timing* timing,
                         const blw_sequence_desc* options) {
    const uint32_t slot = blwi_pool_take(&pool->handles);
    BLWI_ASSERT(slot != BLW_NONE);
    blwi_remains_clear(pool, slot);
    blwi_tween_make(pool, slot, kind, timing, options);
    return slot;
}

void blwi_tween_adopt(blw_tween_pool* pool, uint32_t slot, uint32_t channel, uint32_t number) {
    pool->channels[channel].tween = slot;
    pool->channels[channel].component = (uint16_t)number;
    if (pool->channels[channel].additive) {
        pool->tweens[slot].has_additive = true;
        blwi_layer_join(pool, channel);
    }
}

static void add_channels(blw_tween_pool* pool, uint32_t slot, target_list targets, blw_tween_motion motion) {
    uint32_t* link = &pool->tweens[slot].first_channel;
    uint32_t added = 0;
    for (size_t i = 0; i < targets.count; i++) {
        const uint32_t count = blwi_target_channel_count(&targets.items[i]);
        for (uint32_t component = 0; component < count; component++) {
            *link = blwi_pool_take(&pool->channel_slots);
            BLWI_ASSERT(*link != BLW_NONE);
            blwi_tween_channel* channel = &pool->channels[*link];
            blwi_target_channel(&targets.items[i], motion, component, channel);
            blwi_tween_adopt(pool, slot, *link, added++);
            blwi_claims_prefetch(pool, *link);
            link = &channel->next;
        }
    }
}

static blw_result take_curve(blw_tween_pool* pool, const blw_tween_desc* desc, bool needed, uint32_t* curve,
                             blw_error* error) {
    BLWI_REQUIRE(desc->easing == NULL || desc->curve == NULL, error, "desc has both easing and curve");
    if (!needed) {
        BLWI_TRY_IN(blw_easing_check(desc->easing, error), error, "desc.easing");
    } else if (desc->curve != NULL) {
        BLWI_TRY_IN(blwi_curves_take_fitted(&pool->curves, desc->curve, curve, error), error, "desc.curve");
    } else {
        const blw_easing* easing = desc->easing != NULL ? desc->easing : &blw_ease_linear;
        BLWI_TRY_IN(blwi_curves_take(&pool->curves, easing, curve, error), error, "desc.easing");
    }
    return BLW_OK;
}

static void set_motion(blw_tween_pool* pool, uint32_t slot, const blw_tween_desc* desc) {
    blw_spring_desc spring = {desc->frequency, desc->damping};
    blwi_spring_resolve(&spring, NULL);
    blwi_tween_extras* extras = blwi_tween_make_extras(pool, slot);
    pool->tweens[slot].motion = (unsigned)desc->motion & 7U;
    extras->frequency = spring.frequency;
    extras->damping = spring.damping;
    extras->seed = desc->seed;
}

/* The easing is taken last, so a failure has taken nothing. */
static blw_result check_and_take_curve(blw_tween_pool* pool, const blw_tween_desc* desc, target_list targets,
                                       uint32_t* curve, blw_error* error) {
    BLWI_TRY(check_targets(pool, desc, targets, error));
    return take_curve(pool, desc, targets.count > 0 && desc->motion != BLW_MOTION_SPRING, curve, error);
}

blw_result blw_tween_create(blw_tween_pool* pool, const blw_tween_desc* desc, blw_tween* tween, blw_error* error) {
    BLWI_REQUIRE(tween != NULL, error, "tween is NULL");
    *tween = (blw_tween){0};
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    const blw_sequence_desc options = shared_options(desc);
    blwi_timing timing;
    target_list targets;
    uint32_t curve = BLW_NONE;
    BLWI_TRY(make_timing(desc, &options, &timing, error));
    BLWI_TRY(list_targets(desc, &targets, error));
    BLWI_TRY(blwi_tween_check_room(pool, error));
    if (pool->handles.free_count > 0) {
        blwi_remains_clear(pool, pool->handles.first_free);
    }
    if (pool->remains_count == 0 || check_and_take_curve(pool, desc, targets, &curve, NULL) != BLW_OK) {
        blwi_remains_clear_all(pool);
        BLWI_TRY(check_and_take_curve(pool, desc, targets, &curve, error));
    }

    const uint32_t slot = blwi_tween_take(pool, BLWI_KIND_TWEEN, &timing, &options);
    pool->tweens[slot].curve = curve;
    pool->tweens[slot].one_target = targets.count == 1;
    if (desc->motion != BLW_MOTION_EASE) {
        set_motion(pool, slot, desc);
    }
    add_channels(pool, slot, targets, desc->motion);
    blwi_remains_prefetch(pool);
    *tween = blwi_tween_handle(pool, slot);
    return BLW_OK;
}

void blwi_tween_give_back(blw_tween_pool* pool, uint32_t slot) {
    BLWI_ASSERT(!pool->tweens[slot].has_lanes && blwi_tween_extras_of(pool, slot)->owner == 0);
    for (uint32_t item = blwi_tween_first_item(pool, slot); item != BLW_NONE; item = pool->items[item].next_item) {
        blwi_tween_give_back(pool, item);
    }
    blwi_tween_give_back_parts(pool, slot);
    blwi_tween_give_back_slot(&pool->handles, slot);
}
