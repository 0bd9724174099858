/* The callbacks within a root: markers, its items' completions, and the ends of plays. Nested sequences loop and change
 * speed each in their own way, so the order is found by asking each item for its next, in the time of its parent. */
#include "tween/pool.h"

typedef struct firing {
    blw_tween_pool* pool;
    blw_tween root;
    uint32_t revision;
} firing;

bool blwi_callbacks_within(const blw_tween_pool* pool, uint32_t slot) {
    return pool->tweens[slot].has_callbacks || blwi_tween_extras_of(pool, slot)->on_play_end != NULL;
}

blw_time blwi_callbacks_next_of_item(blw_tween_pool* pool, uint32_t slot, blw_time after) {
    const blwi_tween* item = &pool->tweens[slot];
    const blw_time placed = pool->items[slot].placed;
    const blw_time reached = blwi_timing_inward(&item->timing, after - placed);
    if (reached == item->timing.length) {
        return BLWI_NEVER;
    }
    blw_time due = blwi_callbacks_next(pool, slot, reached);
    if (due == BLWI_NEVER && item->on_complete != NULL) {
        due = item->timing.length;
    }
    return due != BLWI_NEVER ? placed + blwi_timing_outward(&item->timing, due) : BLWI_NEVER;
}

static uint32_t merge_heaps(blwi_tween_item* items, uint32_t a, uint32_t b) {
    uint32_t merged = BLW_NONE;
    uint32_t* link = &merged;
    while (a != BLW_NONE && b != BLW_NONE) {
        const bool a_first =
            items[a].due != items[b].due ? items[a].due < items[b].due : items[a].number < items[b].number;
        *link = a_first ? a : b;
        b = a_first ? b : a;
        uint32_t* children = items[*link].heap_children;
        a = children[1];
        children[1] = children[0];
        link = &children[0];
    }
    *link = a != BLW_NONE ? a : b;
    return merged;
}

static void push_item(blw_tween_pool* pool, blwi_tween_item* sequence, uint32_t slot, blw_time after) {
    blwi_tween_item* item = &pool->items[slot];
    item->due = blwi_callbacks_next_of_item(pool, slot, after);
    if (item->due != BLWI_NEVER) {
        BLWI_ASSERT(item->due > after);
        item->heap_children[0] = BLW_NONE;
        item->heap_children[1] = BLW_NONE;
        sequence->heap = merge_heaps(pool->items, sequence->heap, slot);
    }
}

static void requeue_first(blw_tween_pool* pool, blwi_tween_item* sequence, blw_time after) {
    const uint32_t slot = sequence->heap;
    sequence->heap = merge_heaps(pool->items, pool->items[slot].heap_children[0], pool->items[slot].heap_children[1]);
    push_item(pool, sequence, slot, after);
}

static blw_time first_in_heap(const blw_tween_pool* pool, const blwi_tween_item* sequence) {
    return sequence->heap != BLW_NONE ? pool->items[sequence->heap].due : BLWI_NEVER;
}

/* In the time of one play. Going back costs a look at every item, and going on only at those that are passed. */
static blw_time next_in_play(blw_tween_pool* pool, uint32_t slot, blw_time after) {
    blwi_tween_item* sequence = &pool->items[slot];
    if (after < sequence->heap_after) {
        sequence->heap = BLW_NONE;
        for (uint32_t item = sequence->first_item; item != BLW_NONE; item = pool->items[item].next_item) {
            push_item(pool, sequence, item, after);
        }
    }
    while (first_in_heap(pool, sequence) <= after) {
        requeue_first(pool, sequence, after);
    }
    sequence->heap_after = after;
    return first_in_heap(pool, sequence);
}

/* Backward plays fire none of these. */
static blw_time next_among_items(blw_tween_pool* pool, uint32_t slot, blw_time after) {
    const blwi_timing* timing = &pool->tweens[slot].timing;
    const blw_time first_due = pool->items[slot].first_due;
    if (after < timing->delay) {
        return timing->delay + first_due;
    }
    const blwi_wrapped place = blwi_timing_place(timing, after);
    const blw_time play_start = blwi_timing_play_start(timing, place.pass);
    const blw_time due = place.backwards ? BLWI_NEVER : next_in_play(pool, slot, place.into);
    if (due != BLWI_NEVER) {
        return blwi_ticks_add(play_start, due);
    }
    const int64_t plays_ahead = timing->yoyo && !place.backwards ? 2 : 1;
    if (timing->plays != 0 && place.pass + plays_ahead >= timing->plays) {
        return BLWI_NEVER;
    }
    return blwi_ticks_add(play_start, plays_ahead * blwi_timing_period(timing) + first_due);
}

static blw_time next_play_end(const blwi_timing* timing, blw_time after) {
    const int64_t play = after < timing->delay ? 0 : blwi_timing_place(timing, after).pass;
    const blw_time end = blwi_ticks_add(blwi_timing_play_start(timing, play), timing->duration);
    return end > after ? end : blwi_ticks_add(end, blwi_timing_period(timing));
}

blw_time blwi_callbacks_next(blw_tween_pool* pool, uint32_t slot, blw_time after) {
    const blwi_tween* node = &pool->tweens[slot];
    if (!blwi_callbacks_within(pool, slot) || after >= node->timing.length) {
        return BLWI_NEVER;
    }
    const blw_time among_items = node->has_callbacks ? next_among_items(pool, slot, after) : BLWI_NEVER;
    const blw_time play_end =
        blwi_tween_extras_of(pool, slot)->on_play_end != NULL ? next_play_end(&node->timing, after) : BLWI_NEVER;
    return among_items < play_end ? among_items : play_end;
}

/* `callback` may be NULL. False if the advance is to end. */
static bool call(const firing* run, blw_tween_callback* callback, uint32_t slot) {
    blw_tween_pool* pool = run->pool;
    const blwi_tween* node = &pool->tweens[slot];
    if (callback == NULL) {
        return true;
    }
    blwi_tween_call(pool, callback, blwi_tween_handle(pool, node->kind == BLWI_KIND_MARKER ? node->parent : slot),
                    node->user);
    return blwi_tween_exists(pool, run->root) && pool->tweens[(uint32_t)run->root.id].revision == run->revision;
}

static bool fire_instant(const firing* run, uint32_t slot, blw_time time);

/* Fires what is due in the one tick of its sequence that ends at `time`, which may be many of its own. */
static bool fire_item(const firing* run, uint32_t slot, blw_time time) {
    blw_tween_pool* pool = run->pool;
    const blwi_tween* item = &pool->tweens[slot];
    const blw_time after = blwi_timing_inward(&item->timing, time - 1 - pool->items[slot].placed);
    const blw_time until = blwi_timing_inward(&item->timing, time - pool->items[slot].placed);
    for (blw_time due = blwi_callbacks_next(pool, slot, after); due <= until;
         due = blwi_callbacks_next(pool, slot, due)) {
        if (!fire_instant(run, slot, due)) {
            return false;
        }
    }
    return until < item->timing.length || call(run, item->on_complete, slot);
}

static bool fire_in_play(const firing* run, uint32_t slot, blw_time time) {
    blw_tween_pool* pool = run->pool;
    if (!pool->tweens[slot].has_callbacks) {
        return true;
    }
    blwi_tween_item* sequence = &pool->items[slot];
    next_in_play(pool, slot, time - 1);
    sequence->heap_after = time;
    while (first_in_heap(pool, sequence) == time) {
        if (!fire_item(run, sequence->heap, time)) {
            return false;
        }
        requeue_first(pool, sequence, time);
    }
    return true;
}

/* At a seam, the end of one play comes before the start of the next. */
static bool fire_instant(const firing* run, uint32_t slot, blw_time time) {
    const blwi_timing* timing = &run->pool->tweens[slot].timing;
    blw_tween_callback* on_play_end = blwi_tween_extras_of(run->pool, slot)->on_play_end;
    const blwi_wrapped place = blwi_timing_place(timing, time);
    if (place.pass > 0 && place.into == 0 && timing->repeat_delay == 0) {
        const bool ran_forward = !timing->yoyo || place.backwards;
        if ((ran_forward && !fire_in_play(run, slot, timing->duration)) || !call(run, on_play_end, slot)) {
            return false;
        }
    }
    if (!place.backwards && !fire_in_play(run, slot, place.into)) {
        return false;
    }
    return place.into < timing->duration || call(run, on_play_end, slot);
}

bool blwi_callbacks_fire(blw_tween_pool* pool, uint32_t root, blw_time time) {
    const firing run = {pool, blwi_tween_handle(pool, root), pool->tweens[root].revision};
    return fire_instant(&run, root, time);
}
