/* The values of one root at a time, and how long it can then be left to the kernels. */
#include "tween/pool.h"

enum {
    /* So few lanes are done sooner one at a time. */
    SCALAR_LANES = 2,

    /* The summaries of a root's lanes are a binary tree, whose leaves have at most so many. */
    LEAF_LANES = 64
};

static void write_lanes(blw_tween_pool* pool, uint32_t first, uint32_t count, blw_time time) {
    const blwi_tween_kernels* kernels = count <= SCALAR_LANES ? &blwi_tween_scalar : pool->kernels;
    blwi_tween_block block;
    for (uint32_t end = first + count; first < end; first += BLWI_TWEEN_BLOCK) {
        const uint32_t size = end - first < BLWI_TWEEN_BLOCK ? end - first : BLWI_TWEEN_BLOCK;
        kernels->at_time(&pool->lanes.columns, &pool->curves.easings, first, size, (uint32_t)time, &block);
        blwi_lanes_write(pool, &block, first, first, first + size);
    }
}

blwi_window blwi_tween_evaluate(blw_tween_pool* pool, uint32_t root, blw_time time) {
    blwi_tween_begin_pending(pool, root, time);
    const uint32_t first = pool->lanes.first_of[root];
    const uint32_t count = pool->tweens[root].row_count;
    const blwi_window window = blwi_rows_prepare(pool, root, first, count, time);
    if (pool->tweens[root].first_head != BLW_NONE) {
        write_lanes(pool, first, count, time);
    }
    return window;
}

typedef struct change_search {
    blw_tween_pool* pool;
    uint32_t root;
    blw_time time;
    blwi_lane_summary* summaries;
    bool are_stale;
} change_search;

static blwi_lane_summary summarise(const change_search* search, uint32_t first, uint32_t count) {
    const blwi_tween_columns* columns = &search->pool->lanes.columns;
    const blwi_window window = blwi_rows_prepare(search->pool, search->root, first, count, search->time);
    uint32_t motion = 0;
    for (uint32_t lane = first; lane < first + count; lane++) {
        motion |= (uint32_t)(columns->duration[lane] - 1) | (columns->form[lane] & BLWI_FORM_LOOPS);
    }
    return (blwi_lane_summary){window.until, motion != 0};
}

static blwi_lane_summary write_changes(const change_search* search, uint32_t node, uint32_t first, uint32_t count) {
    blwi_lane_summary* summary = &search->summaries[node];
    const bool is_valid = !search->are_stale && search->time <= summary->valid_until;
    if (is_valid && !summary->moves) {
        return *summary;
    }
    if (count > LEAF_LANES) {
        /* Whole vectors on the left. */
        const uint32_t half = (count / 2 + BLWI_PADDED_LANES / 2) / BLWI_PADDED_LANES * BLWI_PADDED_LANES;
        const blwi_lane_summary left = write_changes(search, 2 * node + 1, first, half);
        const blwi_lane_summary right = write_changes(search, 2 * node + 2, first + half, count - half);
        summary->valid_until = left.valid_until < right.valid_until ? left.valid_until : right.valid_until;
        summary->moves = left.moves || right.moves;
        return *summary;
    }
    if (!is_valid) {
        *summary = summarise(search, first, count);
    }
    write_lanes(search->pool, first, count, search->time);
    return *summary;
}

void blwi_tween_evaluate_changes(blw_tween_pool* pool, uint32_t root, blw_time time, bool is_first, uint32_t* moves) {
    const uint32_t count = pool->tweens[root].row_count;
    if (count <= LEAF_LANES) {
        blwi_tween_evaluate(pool, root, time);
        return;
    }
    blwi_tween_begin_pending(pool, root, time);
    const uint32_t first = pool->lanes.first_of[root];
    const change_search search = {pool, root, time, pool->lanes.summaries + first / BLWI_LANES_PER_SUMMARY,
                                  is_first || *moves != pool->lanes.moves};
    write_changes(&search, 0, first, count);
    *moves = pool->lanes.moves;
}

/* For the length of the write, a head that nobody has claimed is told of its site's layer, as a claimed one is. */
static void offer_unclaimed(blw_tween_pool* pool, uint32_t lane) {
    uint32_t heads = 0;
    bool layered = false;
    uint32_t i = pool->lanes.rows[lane].head;
    const uint32_t width = i != BLW_NONE ? pool->channels[i].row_width : 0;
    for (uint32_t k = 0; k < width; k++, i = pool->channels[i].next_head) {
        blwi_tween_channel* head = &pool->channels[i];
        const bool is_free = !head->gone && !head->waiting;
        if (head->claimed || (is_free && (head->additive || blwi_claims_find(pool, &head->site) == BLW_NONE))) {
            heads |= 1U << k;
            head->layer = blwi_claims_find_layer(pool, &head->site);
            layered = layered || head->layer != BLW_NONE;
        }
    }
    blwi_root_set_writes(pool, lane, heads, layered);
}

void blwi_tween_evaluate_sought(blw_tween_pool* pool, uint32_t root, blw_time time) {
    const blwi_tween* tween = &pool->tweens[root];
    const bool borrows_lanes = !tween->has_lanes;
    blwi_tween_begin_pending(pool, root, time);
    if (borrows_lanes) {
        blwi_root_take_lanes(pool, root);
    }
    for (uint32_t row = 0; row < tween->row_count; row++) {
        offer_unclaimed(pool, pool->lanes.first_of[root] + row);
    }
    blwi_tween_evaluate(pool, root, time);
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        blwi_tween_channel* head = &pool->channels[i];
        head->layer = head->claimed || head->additive ? head->layer : BLW_NONE;
    }
    if (borrows_lanes) {
        blwi_root_give_back_lanes(pool, root);
    }
    blwi_root_follow_state(pool, root);
}

static blw_time earlier_of(blw_time a, blw_time b) {
    return a < b ? a : b;
}

/* How far the root's time may go with no event. Negative if even a step of 0 is one. */
static blw_time room_before_event(const blw_tween_pool* pool, uint32_t root, blwi_window window, blw_time time) {
    const blwi_tween* tween = &pool->tweens[root];
    if (blwi_tween_is_lost(tween) || blwi_tween_extras_of(pool, root)->step_bias != 0) {
        return -1;
    }
    if (tween->reversed) {
        return earlier_of(time - window.from, time - tween->timing.delay - 1);
    }
    blw_time event = earlier_of(tween->next_callback, tween->timing.length);
    if (tween->first_pending != BLW_NONE) {
        event = earlier_of(event, blwi_tween_begin(pool, pool->channels[tween->first_pending].tween));
    }
    return earlier_of(window.until, event - 1) - time;
}

/* The shortest step that may go past `room`, or a shorter one. Rounding can add a tick at each end. */
static int32_t steps_within(blw_time room, blw_time clock, float speed) {
    if (room < 0 || clock >= BLWI_LANE_CLOCK_LIMIT - INT32_MAX) {
        return 0;
    }
    if (speed == 1.0f) {
        return (int32_t)earlier_of(room, INT32_MAX - 1) + 1;
    }
    if (speed == 0.0f) {
        return INT32_MAX;
    }
    const double in_range = (double)BLWI_LANE_CLOCK_LIMIT / (double)speed - (double)clock;
    const double to_event = (double)(room - 2) / (double)speed;
    const double steps = in_range < to_event ? in_range : to_event;
    return steps < 0.0 ? 0 : (int32_t)(steps < INT32_MAX ? steps : INT32_MAX);
}

static bool is_unobserved_play(const blwi_tween* tween) {
    return tween->kind == BLWI_KIND_TWEEN && tween->auto_release && tween->on_complete == NULL && !tween->has_extras &&
           !tween->has_additive && tween->first_pending == BLW_NONE && tween->timing.plays == 1 &&
           blwi_tween_signed_speed(tween) == 1.0f;
}

void blwi_tween_schedule_within(blw_tween_pool* pool, uint32_t root, blwi_window window) {
    const blwi_tween* tween = &pool->tweens[root];
    const blwi_tween_columns* columns = &pool->lanes.columns;
    const uint32_t first = pool->lanes.first_of[root];
    const blw_time clock = blwi_lanes_clock(&pool->lanes, first);
    const blw_time time = blwi_tween_time(pool, root);
    const int32_t left = steps_within(room_before_event(pool, root, window, time), clock, tween->timing.speed);
    blwi_lanes_set_clock(&pool->lanes, first, tween->row_count, clock + left);
    columns->left[first] = left;
    pool->lanes.ends_quietly[first] = is_unobserved_play(tween) && left > 0 && left == tween->timing.length - time &&
                                      window.until >= tween->timing.length;
    columns->time_base[first] =
        (columns->form[first] & BLWI_FORM_SCALED) != 0 ? (uint32_t)tween->offset : (uint32_t)time + (uint32_t)left;
}

void blwi_tween_schedule(blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    if (tween->state == BLW_PLAYER_RUNNING && !tween->advancing) {
        const blw_time time = blwi_tween_time(pool, root);
        blwi_tween_schedule_within(pool, root,
                                   blwi_rows_prepare(pool, root, pool->lanes.first_of[root], tween->row_count, time));
    }
}
