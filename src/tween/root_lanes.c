/* Which lanes a root has, and which of their floats are written. */
#include "tween/pool.h"

void blwi_root_take_lanes(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    blwi_lanes* lanes = &pool->lanes;
    BLWI_ASSERT(tween->captured && !tween->has_lanes);
    const uint32_t first = blwi_lanes_take(lanes, root, tween->row_count);
    lanes->columns.form[first] &= BLWI_FORM_EASING;
    lanes->rows[first] = (blwi_lane_row){BLWI_EMPTY_WINDOW, BLW_NONE, BLW_NONE};
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        const blwi_tween_channel* head = &pool->channels[i];
        if (head->row_width == 0) {
            continue;
        }
        const uint32_t lane = first + head->row;
        lanes->columns.form[lane] = blwi_site_form(&head->site) | (lane > first ? BLWI_FORM_FOLLOWS : 0U);
        lanes->rows[lane] = (blwi_lane_row){BLWI_EMPTY_WINDOW, i, i};
        lanes->has_wide_rows |= head->row_width > 1 || head->site.kind != BLWI_CHANNEL_FLOAT;
    }
    tween->has_lanes = true;
    blwi_tween_set_clock(pool, root, 0);
    blwi_root_follow_state(pool, root);
}

void blwi_root_give_back_lanes(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    if (tween->has_lanes) {
        tween->offset = blwi_tween_time(pool, root);
        tween->has_lanes = false;
        blwi_lanes_give_back(&pool->lanes, pool->lanes.first_of[root], tween->row_count);
    }
}

void blwi_root_set_writes(blw_tween_pool* pool, uint32_t lane, uint32_t heads, bool layered) {
    blwi_lanes* lanes = &pool->lanes;
    uint32_t* form = &lanes->columns.form[lane];
    *form &= ~(BLWI_FORM_WRITES | BLWI_FORM_INDIRECT);
    if (heads == 0) {
        lanes->addresses[lane] = lanes->sink;
        return;
    }
    const uint32_t head = lanes->rows[lane].head;
    const blwi_channel_site* site = &pool->channels[head].site;
    const uint32_t floats = site->kind == BLWI_CHANNEL_ROTATION ? (1U << BLWI_ROW_FLOATS) - 1 : heads;
    *form |= floats << BLWI_FORM_WRITES_SHIFT;
    lanes->addresses[lane] = site->destination.data;
    if (site->destination.resolve != NULL || layered || blwi_has_gap(floats)) {
        *form |= BLWI_FORM_INDIRECT;
        lanes->sites[lane] = (blwi_lane_site){site->destination, site->offset, layered ? head : BLW_NONE};
    }
}

static void follow_claims(blw_tween_pool* pool, uint32_t lane, bool is_running) {
    uint32_t heads = 0;
    bool layered = false;
    uint32_t i = pool->lanes.rows[lane].head;
    const uint32_t width = i != BLW_NONE && is_running ? pool->channels[i].row_width : 0;
    for (uint32_t k = 0; k < width; k++, i = pool->channels[i].next_head) {
        const blwi_tween_channel* head = &pool->channels[i];
        heads |= (uint32_t)(head->claimed || (head->additive && !head->gone && !head->waiting)) << k;
        layered = layered || head->layer != BLW_NONE;
    }
    blwi_root_set_writes(pool, lane, heads, layered);
}

void blwi_root_follow_speed(blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    if (!tween->has_lanes) {
        return;
    }
    blwi_lanes* lanes = &pool->lanes;
    const uint32_t first = lanes->first_of[root];
    const float speed = blwi_tween_signed_speed(tween);
    blwi_lanes_touch(lanes, first, tween->row_count);
    lanes->columns.form[first] &= ~(uint32_t)BLWI_FORM_SCALED;
    if (speed != 1.0f) {
        lanes->columns.form[first] |= BLWI_FORM_SCALED;
        lanes->columns.speed[first] = speed;
    }
}

void blwi_root_follow_state(blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    if (!tween->has_lanes) {
        return;
    }
    blwi_lanes* lanes = &pool->lanes;
    const uint32_t first = lanes->first_of[root];
    const bool is_running = tween->state == BLW_PLAYER_RUNNING;
    blwi_root_follow_speed(pool, root);
    lanes->columns.form[first] &= ~(uint32_t)BLWI_FORM_RUNNING;
    lanes->columns.form[first] |= is_running ? BLWI_FORM_RUNNING : 0U;
    /* A driver must not find one that has ended, or it would keep it. The next generation is no live handle's. */
    lanes->handles[first] = blwi_tween_handle(pool, root).id + (blwi_tween_is_under_way(tween) ? 0 : UINT64_C(1) << 32);
    for (uint32_t lane = first; lane < first + tween->row_count; lane++) {
        follow_claims(pool, lane, is_running);
    }
}

void blwi_root_follow_claim(blw_tween_pool* pool, uint32_t root, uint32_t head) {
    const blwi_tween* tween = &pool->tweens[root];
    if (tween->has_lanes) {
        const uint32_t first = pool->lanes.first_of[root];
        blwi_lanes_touch(&pool->lanes, first, tween->row_count);
        follow_claims(pool, first + pool->channels[head].row, tween->state == BLW_PLAYER_RUNNING);
    }
}
