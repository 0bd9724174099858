/* The callbacks within a sequence: its markers, and its items' completions. Nested sequences loop and change speed each
 * in their own way, so the order of their callbacks is found by asking each for its next, in the time of its parent. */
#include "tween/pool.h"

typedef struct firing {
    blw_tween_pool* pool;
    blw_tween root;
    uint32_t revision;
} firing;

static bool has_no_callback(const blwi_tween* item) {
    return item->callback == NULL && !item->has_callbacks;
}

/* In the time of one play. */
static blw_time next_in_play(const blw_tween_pool* pool, const blwi_tween* sequence, blw_time after) {
    blw_time first = BLWI_NEVER;
    for (uint32_t slot = sequence->first_item; slot != BLW_NONE; slot = pool->tweens[slot].next_item) {
        const blwi_tween* item = &pool->tweens[slot];
        const blw_time reached = blwi_timing_inward(&item->timing, after - item->placed);
        if (has_no_callback(item) || reached == item->timing.length || item->placed >= first) {
            continue;
        }
        blw_time due = blwi_callbacks_next(pool, slot, reached);
        if (due == BLWI_NEVER && item->callback != NULL) {
            due = item->timing.length;
        }
        if (due != BLWI_NEVER) {
            const blw_time time = item->placed + blwi_timing_outward(&item->timing, due);
            first = time < first ? time : first;
        }
    }
    return first;
}

blw_time blwi_callbacks_next(const blw_tween_pool* pool, uint32_t slot, blw_time after) {
    const blwi_tween* sequence = &pool->tweens[slot];
    const blwi_timing* timing = &sequence->timing;
    if (!sequence->has_callbacks || after >= timing->length) {
        return BLWI_NEVER;
    }
    if (after < timing->delay) {
        return blwi_ticks_add(timing->delay, next_in_play(pool, sequence, -1));
    }
    const blwi_wrapped place = blwi_timing_place(timing, after);
    const blw_time play_start = after - place.into;
    const blw_time due = place.backwards ? BLWI_NEVER : next_in_play(pool, sequence, place.into);
    if (due != BLWI_NEVER) {
        return blwi_ticks_add(play_start, due);
    }
    const blw_time plays_ahead = timing->yoyo && !place.backwards ? 2 : 1;
    const blw_time next_start = blwi_ticks_add(play_start, plays_ahead * timing->duration);
    return next_start < timing->length ? blwi_ticks_add(next_start, next_in_play(pool, sequence, -1)) : BLWI_NEVER;
}

static bool fire_instant(const firing* run, const blwi_tween* sequence, blw_time time);

/* Fires what is due past `after` and up to `until`, in the item's own time. */
static bool fire_item(const firing* run, uint32_t slot, blw_time after, blw_time until) {
    blw_tween_pool* pool = run->pool;
    const blwi_tween* item = &pool->tweens[slot];
    for (blw_time due = blwi_callbacks_next(pool, slot, after); due <= until;
         due = blwi_callbacks_next(pool, slot, due)) {
        if (!fire_instant(run, item, due)) {
            return false;
        }
    }
    if (item->callback == NULL || until < item->timing.length) {
        return true;
    }
    blwi_tween_call(pool, item, blwi_tween_handle(pool, item->kind == BLWI_KIND_MARKER ? item->parent : slot));
    const uint32_t root = blwi_pool_find(&pool->handles, run->root.id);
    return root != BLW_NONE && pool->tweens[root].revision == run->revision;
}

static bool fire_in_play(const firing* run, const blwi_tween* sequence, blw_time time) {
    for (uint32_t slot = sequence->first_item; slot != BLW_NONE; slot = run->pool->tweens[slot].next_item) {
        const blwi_tween* item = &run->pool->tweens[slot];
        const blw_time after = blwi_timing_inward(&item->timing, time - 1 - item->placed);
        const blw_time until = blwi_timing_inward(&item->timing, time - item->placed);
        if (!has_no_callback(item) && after < until && !fire_item(run, slot, after, until)) {
            return false;
        }
    }
    return true;
}

/* At a seam, the end of one play comes before the start of the next. */
static bool fire_instant(const firing* run, const blwi_tween* sequence, blw_time time) {
    const blwi_timing* timing = &sequence->timing;
    BLWI_ASSERT(sequence->has_callbacks);
    const blwi_wrapped place = blwi_timing_place(timing, time);
    const bool ends_forward_play = place.pass > 0 && place.into == 0 && (!timing->yoyo || place.backwards);
    if (ends_forward_play && !fire_in_play(run, sequence, timing->duration)) {
        return false;
    }
    return place.backwards || fire_in_play(run, sequence, place.into);
}

bool blwi_callbacks_fire(blw_tween_pool* pool, uint32_t root, blw_time time) {
    const firing run = {pool, blwi_tween_handle(pool, root), pool->tweens[root].revision};
    return fire_instant(&run, &pool->tweens[root], time);
}
