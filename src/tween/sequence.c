/* Building a sequence. */
#include "core/error.h"
#include "tween/pool.h"

/* What placing an item will do, worked out before anything changes. */
typedef struct placing {
    uint32_t sequence;
    blw_time start;
    blwi_timing timing; /* The sequence's, with the item in it. */
} placing;

blw_place blw_place_after(blw_time offset) {
    return (blw_place){BLW_PLACE_AFTER, offset};
}

blw_place blw_place_with(blw_time offset) {
    return (blw_place){BLW_PLACE_WITH, offset};
}

blw_place blw_place_at(blw_time time) {
    return (blw_place){BLW_PLACE_AT, time};
}

blw_place blw_place_at_end(blw_time offset) {
    return (blw_place){BLW_PLACE_AT_END, offset};
}

blw_result blw_sequence_create(blw_tween_pool* pool, const blw_sequence_desc* desc, blw_sequence* sequence,
                               blw_error* error) {
    BLWI_REQUIRE(sequence != NULL, error, "sequence is NULL");
    *sequence = (blw_sequence){0};
    const blw_sequence_desc options = desc != NULL ? *desc : (blw_sequence_desc){0};
    blwi_timing timing;
    BLWI_TRY(blwi_timing_make(&options, 0, &timing, error));
    BLWI_TRY(blwi_tween_check_room(pool, error));
    *sequence = blwi_tween_handle(pool, blwi_tween_take(pool, BLWI_KIND_SEQUENCE, &timing, &options));
    return BLW_OK;
}

static blw_result find_untouched(const blw_tween_pool* pool, blw_tween tween, const char* name, uint32_t* slot,
                                 blw_error* error) {
    BLWI_TRY(blwi_tween_find_root(pool, tween, name, slot, error));
    if (pool->tweens[*slot].captured || pool->tweens[*slot].state != BLW_PLAYER_IDLE) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "%s has been played, sought or stopped, so it cannot change", name);
    }
    return BLW_OK;
}

static blw_time anchor_time(const blw_tween_pool* pool, uint32_t sequence, blw_place_anchor anchor) {
    const uint32_t previous = pool->items[sequence].last_item;
    if (anchor == BLW_PLACE_AT || previous == BLW_NONE) {
        return 0;
    }
    if (anchor == BLW_PLACE_AFTER) {
        const blwi_timing* timing = &pool->tweens[previous].timing;
        return pool->items[previous].placed + blwi_timing_outward(timing, timing->length);
    }
    return anchor == BLW_PLACE_WITH ? pool->items[previous].placed : pool->tweens[sequence].timing.duration;
}

static blw_result plan_placing(const blw_tween_pool* pool, blw_sequence handle, const blwi_timing* item,
                               blw_place place, placing* plan, blw_error* error) {
    BLWI_TRY(find_untouched(pool, handle, "sequence", &plan->sequence, error));
    const blwi_tween* sequence = &pool->tweens[plan->sequence];
    BLWI_REQUIRE(sequence->kind == BLWI_KIND_SEQUENCE, error, "sequence is a plain tween");
    BLWI_REQUIRE(item->plays != 0 && item->speed != 0.0f, error, "an item cannot be endless or have speed 0");
    BLWI_REQUIRE((unsigned)place.anchor <= BLW_PLACE_AT_END, error, "place.anchor is %d, which is no anchor",
                 (int)place.anchor);
    plan->start = blwi_ticks_add(anchor_time(pool, plan->sequence, place.anchor), place.offset);
    BLWI_REQUIRE(plan->start >= 0, error, "place lies before the start of the sequence");

    const blw_time end = blwi_ticks_add(plan->start, blwi_timing_outward(item, item->length));
    plan->timing = sequence->timing;
    return end > plan->timing.duration ? blwi_timing_set_duration(&plan->timing, end, error) : BLW_OK;
}

static blw_result check_not_for_roots(bool has_such_option, blw_error* error) {
    BLWI_REQUIRE(!has_such_option, error,
                 "an item cannot have on_end, end_when_lost or chained: give them to its sequence");
    return BLW_OK;
}

static void place_item(blw_tween_pool* pool, const placing* plan, uint32_t slot) {
    blwi_tween* sequence = &pool->tweens[plan->sequence];
    blwi_tween* node = &pool->tweens[slot];
    blwi_tween_item* list = &pool->items[plan->sequence];
    blwi_tween_item* item = blwi_tween_make_item(pool, slot);
    BLWI_ASSERT(sequence->kind == BLWI_KIND_SEQUENCE && !sequence->captured);
    BLWI_ASSERT(node->parent == BLW_NONE && !node->captured && node->depth < BLW_SEQUENCE_MAX_DEPTH);
    blwi_owner_remove(pool, slot);
    blwi_tween_wake(pool, slot);
    node->parent = plan->sequence;
    item->placed = plan->start;
    if (list->last_item == BLW_NONE) {
        list->first_item = slot;
    } else {
        pool->items[list->last_item].next_item = slot;
        item->number = pool->items[list->last_item].number + 1;
    }
    list->last_item = slot;

    const blw_time first_due = blwi_callbacks_next_of_item(pool, slot, -1);
    list->first_due = first_due < list->first_due ? first_due : list->first_due;
    sequence->timing = plan->timing;
    sequence->has_callbacks = list->first_due != BLWI_NEVER;
    sequence->has_additive = sequence->has_additive || node->has_additive;
    if (node->depth >= sequence->depth) {
        sequence->depth = (node->depth + 1U) & 31U;
    }
}

blw_result blw_sequence_add(blw_tween_pool* pool, blw_sequence sequence, blw_tween item, blw_place place,
                            blw_error* error) {
    uint32_t slot;
    placing plan;
    BLWI_TRY(find_untouched(pool, item, "item", &slot, error));
    BLWI_TRY(plan_placing(pool, sequence, &pool->tweens[slot].timing, place, &plan, error));
    const blwi_tween* node = &pool->tweens[slot];
    BLWI_TRY(check_not_for_roots(
        blwi_tween_extras_of(pool, slot)->on_end != NULL || node->end_when_lost || node->chained, error));
    BLWI_REQUIRE(slot != plan.sequence, error, "a sequence cannot be its own item");
    if (node->depth >= BLW_SEQUENCE_MAX_DEPTH) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "sequences nest at most %d deep", BLW_SEQUENCE_MAX_DEPTH);
    }
    place_item(pool, &plan, slot);
    return BLW_OK;
}

blw_result blw_sequence_add_tween(blw_tween_pool* pool, blw_sequence sequence, const blw_tween_desc* desc,
                                  blw_place place, blw_error* error) {
    blwi_timing timing;
    placing plan;
    blw_tween item;
    BLWI_TRY(blwi_tween_timing(desc, &timing, error));
    BLWI_TRY(plan_placing(pool, sequence, &timing, place, &plan, error));
    BLWI_TRY(check_not_for_roots(desc->on_end != NULL || desc->end_when_lost || desc->chained, error));
    BLWI_TRY(blw_tween_create(pool, desc, &item, error));
    place_item(pool, &plan, blwi_pool_find(&pool->handles, item.id));
    return BLW_OK;
}

blw_result blw_sequence_add_marker(blw_tween_pool* pool, blw_sequence sequence, blw_tween_callback* callback,
                                   void* user, blw_place place, blw_error* error) {
    BLWI_REQUIRE(callback != NULL, error, "callback is NULL");
    const blwi_timing instant = {.plays = 1, .speed = 1.0f};
    const blw_sequence_desc options = {.on_complete = callback, .user = user};
    placing plan;
    BLWI_TRY(plan_placing(pool, sequence, &instant, place, &plan, error));
    BLWI_TRY(blwi_tween_check_room(pool, error));
    place_item(pool, &plan, blwi_tween_take(pool, BLWI_KIND_MARKER, &instant, &options));
    return BLW_OK;
}
