/* The values of a root's destinations, as a pure function of its time. */
#include "tween/pool.h"

/* The components of one value ask its resolver once between them. */
typedef struct lookup {
    const blw_destination* destination;
    char* found;
} lookup;

/* The components of one tween likewise share its progress. */
typedef struct reading {
    blw_time root_time;
    uint32_t tween;
    bool has_begun;
    blwi_progress progress;
} reading;

static void lose(blw_tween_pool* pool, uint32_t head) {
    blwi_claim_free(pool, head);
    pool->channels[head].gone = true;
}

void blwi_pose_lose_all(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        lose(pool, i);
    }
}

/* NULL, for good, once the value is gone. */
static void* head_address(blw_tween_pool* pool, uint32_t head, lookup* last) {
    const blwi_channel* channel = &pool->channels[head];
    if (channel->destination.resolve == NULL) {
        return channel->destination.data;
    }
    if (last->destination == NULL || !blwi_destination_equal(last->destination, &channel->destination)) {
        *last = (lookup){&channel->destination, blwi_destination_find(&channel->destination)};
    }
    if (last->found == NULL) {
        lose(pool, head);
        return NULL;
    }
    return last->found + channel->offset;
}

blw_time blwi_tween_begin(const blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    blw_time time = tween->timing.delay;
    while (tween->parent != BLW_NONE) {
        const blwi_tween* parent = &pool->tweens[tween->parent];
        time = parent->timing.delay + tween->placed + blwi_timing_outward(&tween->timing, time);
        tween = parent;
    }
    return time;
}

blw_time blwi_tween_own_time(const blw_tween_pool* pool, uint32_t slot, blw_time root_time) {
    const blwi_tween* tween = &pool->tweens[slot];
    if (tween->parent == BLW_NONE) {
        return root_time;
    }
    const blwi_tween* parent = &pool->tweens[tween->parent];
    const blw_time outer = blwi_tween_own_time(pool, tween->parent, root_time);
    if (outer < parent->timing.delay) {
        return -1;
    }
    return blwi_timing_inward(&tween->timing, blwi_timing_place(&parent->timing, outer).time - tween->placed);
}

static void read_tween(const blw_tween_pool* pool, uint32_t slot, reading* last) {
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    const blw_time time = blwi_tween_own_time(pool, slot, last->root_time);
    last->tween = slot;
    last->has_begun = time >= timing->delay;
    last->progress = (blwi_progress){.stage = BLWI_AT_START};
    if (!last->has_begun) {
        return;
    }
    const blw_time within = blwi_timing_place(timing, time).time;
    if (within == timing->duration) {
        last->progress.stage = BLWI_AT_END;
    } else if (within > 0) {
        last->progress.stage = BLWI_BETWEEN;
        last->progress.eased = blwi_tween_ease(&pool->curves.slots[tween->curve].table, within, timing->duration);
    }
}

/* Writes the latest of the chain to have begun, or else the start of its first. */
static void write_chain(const blw_tween_pool* pool, uint32_t head, reading* last, void* value) {
    const blwi_channel* channel = &pool->channels[head];
    for (;; channel = &pool->channels[channel->earlier]) {
        if (last->tween != channel->tween) {
            read_tween(pool, channel->tween, last);
        }
        if (last->has_begun || channel->earlier == BLW_NONE) {
            break;
        }
    }
    blwi_channel_write(channel, last->progress, value);
}

void blwi_pose_write(blw_tween_pool* pool, uint32_t root, blw_time time, bool seeking) {
    lookup last_lookup = {0};
    reading last_reading = {.root_time = time, .tween = BLW_NONE};
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        const blwi_channel* head = &pool->channels[i];
        const bool writes = head->claimed || (seeking && !head->gone && blwi_claims_find(pool, head) == BLW_NONE);
        void* value = writes ? head_address(pool, i, &last_lookup) : NULL;
        if (value != NULL) {
            write_chain(pool, i, &last_reading, value);
        }
    }
}

void blwi_pose_write_progress(blw_tween_pool* pool, uint32_t root, blwi_progress progress) {
    lookup last = {0};
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        void* value = pool->channels[i].claimed ? head_address(pool, i, &last) : NULL;
        if (value != NULL) {
            blwi_channel_write(&pool->channels[i], progress, value);
        }
    }
}

/* The start of a channel whose chain has its starts up to there. `present` is the destination's value, or NULL. */
static void capture_channel(const blw_tween_pool* pool, blwi_channel* channel, const void* present) {
    if (channel->earlier == BLW_NONE) {
        blwi_channel_set_from(channel, present);
        return;
    }
    reading handover = {.root_time = blwi_tween_begin(pool, channel->tween), .tween = BLW_NONE};
    blwi_channel_value value;
    write_chain(pool, channel->earlier, &handover, &value);
    blwi_channel_set_from(channel, &value);
}

/* Each start depends on the earlier ones, so the links are turned round, and turned back on the way up. */
static void capture_chain(blw_tween_pool* pool, uint32_t head, lookup* last) {
    uint32_t later = BLW_NONE;
    for (uint32_t i = head; i != BLW_NONE;) {
        const uint32_t earlier = pool->channels[i].earlier;
        pool->channels[i].earlier = later;
        later = i;
        i = earlier;
    }
    const void* present = pool->channels[later].has_from ? NULL : head_address(pool, head, last);
    for (uint32_t earlier = BLW_NONE; later != BLW_NONE;) {
        const uint32_t i = later;
        blwi_channel* channel = &pool->channels[i];
        later = channel->earlier;
        channel->earlier = earlier;
        earlier = i;
        if (!channel->has_from) {
            capture_channel(pool, channel, present);
        }
    }
}

void blwi_pose_capture(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    if (tween->captured) {
        return;
    }
    tween->captured = true;
    tween->next_cue = blwi_cues_next(pool, root, -1);
    blwi_chains_build(pool, root);
    lookup last = {0};
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        capture_chain(pool, i, &last);
    }
}
