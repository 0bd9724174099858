/* Advancing a driver's tweens in bulk, up to the next that has an event. A block of lanes is evaluated ahead, and then
 * advanced and written for as long as its roots are the driver's next players. What is left of it is kept for the next
 * call, so an event costs its neighbours nothing. */
#include "tween/pool.h"

#include <string.h>

enum {
    LANES_PER_HOLE = 4, /* The lanes are compacted when holes are denser than this. */
    HOLES_TO_SKIP = 32, /* In search of the next root, before it is looked up instead. */
    SHORTEST_BLOCK = 16,

    /* A jump between lanes costs about as much as this many of them. Once jumps have cost well more than the lanes
     * between them, the roots to come are put in the driver's order. */
    JUMP_COST = 32,
    DISORDER_LIMIT = 8 * JUMP_COST,
    ROOTS_TO_REORDER = 1024
};

static void reorder(blw_tween_pool* pool, const uint64_t* ids, size_t count) {
    for (size_t i = 0; i < count && i < ROOTS_TO_REORDER; i++) {
        const uint32_t lane = blwi_tween_first_lane(pool, ids[i]);
        if (lane != BLW_NONE) {
            blwi_lanes_move_to_end(&pool->lanes, lane);
        }
    }
    pool->disorder = 0;
}

static uint32_t find_next(blw_tween_pool* pool, const uint64_t* ids, size_t count) {
    const blwi_lanes* lanes = &pool->lanes;
    uint32_t lane = lanes->ahead.next;
    const uint32_t last = lane + HOLES_TO_SKIP < lanes->used ? lane + HOLES_TO_SKIP : lanes->used;
    while (lane < last && lanes->handles[lane] == BLWI_NO_HANDLE) {
        lane++;
    }
    if (lane < last && lanes->handles[lane] == ids[0]) {
        return lane;
    }
    lane = blwi_tween_first_lane(pool, ids[0]);
    if (lane == BLW_NONE || lane == last) {
        return lane;
    }
    pool->disorder = (pool->disorder > pool->streak ? pool->disorder - pool->streak : 0) + (count > 1 ? JUMP_COST : 0);
    pool->last_streak = pool->streak;
    pool->streak = 0;
    if (pool->disorder > DISORDER_LIMIT) {
        reorder(pool, ids, count);
        return blwi_tween_first_lane(pool, ids[0]);
    }
    return lane;
}

/* Whole roots from `first` on: about as many lanes as have lately been in order. False if the first is too long. */
static bool evaluate_ahead(blw_tween_pool* pool, uint32_t first, int32_t step) {
    blwi_lanes* lanes = &pool->lanes;
    const uint32_t* forms = lanes->columns.form;
    const uint32_t wanted = SHORTEST_BLOCK + (pool->streak > pool->last_streak ? pool->streak : pool->last_streak);
    const uint32_t limit = first + BLWI_TWEEN_BLOCK < lanes->used ? first + BLWI_TWEEN_BLOCK : lanes->used;
    uint32_t end = first + wanted < limit ? first + wanted : limit;
    while (end < limit && (forms[end] & BLWI_FORM_FOLLOWS) != 0) {
        end++;
    }
    while ((forms[end] & BLWI_FORM_FOLLOWS) != 0) {
        end--;
    }
    if (end == first) {
        return false;
    }
    blwi_lookahead* ahead = &lanes->ahead;
    /* The block before is the best guess. */
    if (((ahead->block.any_form ^ ahead->block.every_form) & BLWI_FORM_RESOLVED) != 0) {
        blwi_prefetch_sites(lanes, first, end);
    }
    pool->kernels->after_step(&lanes->columns, &pool->curves.easings, first, end - first, step, &ahead->block);
    blwi_prefetch_events(pool, first, end, step);
    ahead->first = first;
    ahead->end = end;
    ahead->step = step;
    return true;
}

/* How far a stretch of lanes goes, and how many of the ids it has. */
typedef struct stretch {
    uint32_t end;
    size_t count;
} stretch;

/* Up to a running root that is not the next id. Lanes that are not running are passed over. */
static stretch match_one_by_one(const blwi_lanes* lanes, uint32_t lane, uint32_t end, const uint64_t* ids,
                                size_t count) {
    const uint32_t* forms = lanes->columns.form;
    size_t done = 0;
    for (; lane < end && done < count; lane++) {
        const bool is_next = lanes->handles[lane] == ids[done];
        if (!is_next && (forms[lane] & BLWI_FORM_RUNNING) != 0) {
            break;
        }
        done += is_next;
    }
    while ((forms[lane] & BLWI_FORM_FOLLOWS) != 0) {
        lane++;
    }
    return (stretch){lane, done};
}

/* The same, at once if all the roots are the next ids. */
static stretch match_past_holes(const blwi_lanes* lanes, uint32_t first, uint32_t end, const uint64_t* ids,
                                size_t count) {
    uint64_t roots[BLWI_TWEEN_BLOCK];
    size_t found = 0;
    for (const uint64_t* handle = lanes->handles + first; handle < lanes->handles + end; handle++) {
        roots[found] = *handle;
        found += *handle != BLWI_NO_HANDLE;
    }
    const bool matches = found <= count && memcmp(roots, ids, found * sizeof *ids) == 0;
    return matches ? (stretch){end, found} : match_one_by_one(lanes, first, end, ids, count);
}

/* Whether the lanes from `first` to the lookahead's end are the very ids. A crowd that stays as it is is compared once.
 */
static bool match_lanes(blwi_lanes* lanes, uint32_t first, const uint64_t* ids, uint64_t revision) {
    blwi_lane_match* match = &lanes->match;
    const uint32_t end = lanes->ahead.end;
    const bool goes_on = match->revision == revision && match->first <= first && first <= match->end &&
                         (uintptr_t)ids - (uintptr_t)match->ids == (first - match->first) * sizeof *ids;
    if (goes_on && end <= match->end) {
        return true;
    }
    if (memcmp(lanes->handles + first, ids, (end - first) * sizeof *ids) != 0) {
        return false;
    }
    if (goes_on) {
        match->end = end;
    } else if (match->revision != revision || match->end <= match->first) {
        *match = (blwi_lane_match){ids, revision, first, end};
    }
    return true;
}

/* Advances the roots from `first` on for as long as they are the next ids and have no event. Gives their number. */
static size_t advance_stretch(blw_tween_pool* pool, uint32_t first, const uint64_t* ids, size_t count,
                              uint64_t revision) {
    blwi_lanes* lanes = &pool->lanes;
    blwi_lookahead* ahead = &lanes->ahead;
    const uint32_t end = ahead->block.any_event ? (uint32_t)pool->kernels->find_event(&lanes->columns, first,
                                                                                      ahead->end - first, ahead->step)
                                                : ahead->end;
    const bool is_dense = (ahead->block.every_form & BLWI_FORM_RUNNING) != 0 && count >= ahead->end - first;
    const stretch matched = is_dense && match_lanes(lanes, first, ids, revision)
                                ? (stretch){end, end - first}
                                : match_past_holes(lanes, first, end, ids, count);
    BLWI_ASSERT(matched.end > first && matched.end <= ahead->end);
    pool->kernels->count_down(&lanes->columns, first, matched.end - first, ahead->step, is_dense);
    ahead->next = matched.end;
    pool->streak += pool->streak < BLWI_TWEEN_BLOCK ? matched.end - first : 0;
    blwi_lanes_write(pool, &ahead->block, ahead->first, first, matched.end);
    return matched.count;
}

size_t blwi_tween_advance_many(const blw_player_run* run, blw_time step) {
    blw_tween_pool* pool = run->object;
    const uint64_t* ids = run->ids;
    const size_t count = run->count;
    blwi_lanes* lanes = &pool->lanes;
    blwi_lookahead* ahead = &lanes->ahead;
    if (step < 0 || step >= INT32_MAX || pool->doomed) {
        return 0;
    }
    size_t done = 0;
    while (done < count) {
        if (lanes->holes > SHORTEST_BLOCK + lanes->used / LANES_PER_HOLE && ahead->next >= ahead->end) {
            blwi_lanes_compact(lanes);
        }
        const uint32_t first = find_next(pool, ids + done, count - done);
        if (first == BLW_NONE) {
            break;
        }
        if (first < ahead->next || ahead->step != step) {
            ahead->end = 0;
        }
        ahead->next = first;
        const bool has_event =
            (lanes->columns.form[first] & BLWI_FORM_RUNNING) != 0 && lanes->columns.left[first] <= step;
        /* A quiet end takes its last values from the lookahead. */
        const bool needs_values = first >= ahead->end && (!has_event || lanes->ends_quietly[first]);
        if ((needs_values && !evaluate_ahead(pool, first, (int32_t)step)) || has_event) {
            break;
        }
        done += advance_stretch(pool, first, ids + done, count - done, run->revision);
    }
    return done;
}

bool blwi_tween_end_quietly(blw_tween_pool* pool, uint64_t id, blw_time step) {
    blwi_lanes* lanes = &pool->lanes;
    const blwi_lookahead* ahead = &lanes->ahead;
    const uint32_t first = ahead->next;
    const uint32_t* forms = lanes->columns.form;
    if (first >= ahead->end || step != ahead->step || step >= BLWI_LANE_PERIOD_LIMIT || lanes->handles[first] != id ||
        (forms[first] & BLWI_FORM_RUNNING) == 0 || !lanes->ends_quietly[first] || lanes->columns.left[first] > step ||
        pool->doomed) {
        return false;
    }
    uint32_t end = first + 1;
    while ((forms[end] & BLWI_FORM_FOLLOWS) != 0) {
        end++;
    }
    blwi_lanes_write(pool, &ahead->block, ahead->first, first, end);
    blwi_lanes_give_back(lanes, first, end - first);
    blwi_remains_leave(pool, (uint32_t)id);
    return true;
}
