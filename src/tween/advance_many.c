/* Advancing a driver's tweens in bulk, up to the next that has an event. A block of lanes is evaluated ahead, and then
 * advanced and written for as long as its roots are the driver's next players. What is left of it is kept for the next
 * call, so an event costs its neighbours nothing. An end that nobody observes is no event: the root's last values are
 * in the block too, and it is released on the way. */
#include "tween/pool.h"
#include "tween/prefetch.h"

#include <string.h>

enum {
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
    if (((ahead->block.any_form ^ ahead->block.every_form) & BLWI_FORM_INDIRECT) != 0) {
        blwi_prefetch_sites(pool, first, end);
    }
    pool->kernels->after_step(&lanes->columns, &pool->curves.easings, first, end - first, step, &ahead->block);
    if (ahead->block.any_event) {
        pool->kernels->select(&lanes->columns, first, end - first, BLWI_FORM_RUNNING, step, &ahead->events);
    }
    blwi_prefetch_events(pool, first, end, step);
    lanes->hole_cost += (uint64_t)lanes->holes * (end - first);
    ahead->first = first;
    ahead->end = end;
    ahead->step = step;
    return true;
}

/* Lanes from `first` to `end` - 1, and the ids that they have. */
typedef struct stretch {
    uint32_t first;
    uint32_t end;
    size_t count;
    uint16_t places[BLWI_TWEEN_BLOCK]; /* For each lane, how many of those come before it. */
    uint32_t ending[BLWI_TWEEN_BLOCK]; /* The first lanes of the roots that end quietly. */
    size_t ending_count;
} stretch;

static bool is_quiet(const blwi_lanes* lanes, uint32_t lane, blw_time step) {
    return lanes->ends_quietly[lane] && step < BLWI_LANE_PERIOD_LIMIT;
}

/* Up to the lookahead's end, or the first event. */
static void find_end(blw_tween_pool* pool, stretch* part) {
    const blwi_lanes* lanes = &pool->lanes;
    const blwi_lookahead* ahead = &lanes->ahead;
    part->end = ahead->end;
    part->ending_count = 0;
    for (uint32_t lane = part->first; ahead->block.any_event; lane++) {
        lane = ahead->first + blwi_lane_set_next(&ahead->events, lane - ahead->first);
        if (lane >= ahead->end || !is_quiet(lanes, lane, ahead->step)) {
            part->end = lane < ahead->end ? lane : ahead->end;
            return;
        }
        part->ending[part->ending_count++] = lane;
        BLWI_PREFETCH(pool->handles.slots[(uint32_t)lanes->handles[lane]]);
        BLWI_PREFETCH(pool->has_remains[(uint32_t)lanes->handles[lane]]);
    }
}

/* Cuts it short at a running root that is not the next id. Lanes that are not running are passed over. */
static void match_one_by_one(const blwi_lanes* lanes, const uint64_t* ids, size_t count, stretch* part) {
    const uint32_t* forms = lanes->columns.form;
    uint32_t lane = part->first;
    size_t done = 0;
    for (; lane < part->end && done < count; lane++) {
        const bool is_next = lanes->handles[lane] == ids[done];
        if (!is_next && (forms[lane] & BLWI_FORM_RUNNING) != 0) {
            break;
        }
        part->places[lane - part->first] = (uint16_t)done;
        done += is_next;
    }
    while ((forms[lane] & BLWI_FORM_FOLLOWS) != 0) {
        lane++;
    }
    part->end = lane;
    part->count = done;
}

/* The same, at once if all the roots are the next ids. */
static void match_past_holes(const blwi_lanes* lanes, const uint64_t* ids, size_t count, stretch* part) {
    uint64_t roots[BLWI_TWEEN_BLOCK];
    const uint64_t* handles = lanes->handles + part->first;
    const size_t size = part->end - part->first;
    size_t found = 0;
    blwi_prefetch(ids + (2 * size < count ? size : 0), size < count ? size * sizeof *ids : 0);
    for (size_t i = 0; i < size; i++) {
        roots[found] = handles[i];
        part->places[i] = (uint16_t)found;
        found += handles[i] != BLWI_NO_HANDLE;
    }
    part->count = found;
    if (found > count || memcmp(roots, ids, found * sizeof *ids) != 0) {
        match_one_by_one(lanes, ids, count, part);
    }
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

static void release_quietly(blw_tween_pool* pool, uint32_t first) {
    blwi_lanes* lanes = &pool->lanes;
    const uint32_t slot = (uint32_t)lanes->handles[first];
    uint32_t count = 1;
    while ((lanes->columns.form[first + count] & BLWI_FORM_FOLLOWS) != 0) {
        count++;
    }
    blwi_lanes_give_back(lanes, first, count);
    blwi_remains_leave(pool, slot);
}

/* Advances the roots from `first` on for as long as they are the run's next and have no event. Gives their number. */
static size_t advance_stretch(blw_tween_pool* pool, uint32_t first, const blw_player_run* run, size_t done) {
    blwi_lanes* lanes = &pool->lanes;
    blwi_lookahead* ahead = &lanes->ahead;
    const size_t count = run->count - done;
    stretch part;
    part.first = first;
    find_end(pool, &part);
    const bool all_run = (ahead->block.every_form & BLWI_FORM_RUNNING) != 0;
    if (all_run && part.ending_count == 0 && count >= ahead->end - first &&
        match_lanes(lanes, first, run->ids + done, run->revision)) {
        part.count = part.end - first;
    } else {
        match_past_holes(lanes, run->ids + done, count, &part);
    }
    BLWI_ASSERT(part.end > first && part.end <= ahead->end);
    size_t ended = 0;
    for (; ended < part.ending_count && part.ending[ended] < part.end; ended++) {
        lanes->columns.left[part.ending[ended]] = ahead->step; /* A write may ask for its clock. */
    }
    pool->kernels->count_down(&lanes->columns, first, part.end - first, ahead->step, all_run);
    ahead->next = part.end;
    pool->streak += pool->streak < BLWI_TWEEN_BLOCK ? part.end - first : 0;
    blwi_lanes_write(pool, &ahead->block, ahead->first, first, part.end);
    for (size_t i = 0; i < ended; i++) {
        run->ended[done + part.places[part.ending[i] - first]] = true;
        release_quietly(pool, part.ending[i]);
    }
    return part.count;
}

/* Compacting costs about as much as a step does, so it is due once the holes have cost that. */
static bool is_due_to_compact(const blwi_lanes* lanes) {
    return lanes->holes > SHORTEST_BLOCK && lanes->hole_cost > (uint64_t)lanes->used * lanes->used;
}

size_t blwi_tween_advance_many(const blw_player_run* run, blw_time step) {
    blw_tween_pool* pool = run->object;
    blwi_lanes* lanes = &pool->lanes;
    blwi_lookahead* ahead = &lanes->ahead;
    if (step < 0 || step >= INT32_MAX || pool->doomed) {
        return 0;
    }
    size_t done = 0;
    while (done < run->count) {
        if (is_due_to_compact(lanes) && ahead->next >= ahead->end) {
            blwi_lanes_compact(lanes);
        }
        const uint32_t first = find_next(pool, run->ids + done, run->count - done);
        if (first == BLW_NONE) {
            break;
        }
        if (first < ahead->next || ahead->step != step) {
            ahead->end = 0;
        }
        ahead->next = first;
        if ((lanes->columns.form[first] & BLWI_FORM_RUNNING) != 0 && lanes->columns.left[first] <= step &&
            !is_quiet(lanes, first, step)) {
            pool->fetches.blocks_left = BLWI_BLOCKS_AFTER_EVENT;
            break;
        }
        if (first >= ahead->end && !evaluate_ahead(pool, first, (int32_t)step)) {
            break;
        }
        done += advance_stretch(pool, first, run, done);
    }
    return done;
}
