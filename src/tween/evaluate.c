/* The values of a root's destinations, as a pure function of its time. */
#include "tween/pool.h"

/* The components of one value ask its resolver once between them. */
typedef struct resolution {
    const blw_destination* destination;
    char* found;
} resolution;

/* The components of one tween likewise share its progress. */
typedef struct tween_sample {
    blw_time root_time;
    uint32_t tween;
    bool has_begun;
    blwi_progress progress;
} tween_sample;

static void lose(blw_tween_pool* pool, uint32_t head) {
    blwi_claim_free(pool, head);
    pool->channels[head].gone = true;
}

void blwi_tween_lose_destinations(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        lose(pool, i);
    }
}

/* NULL, for good, once the value is gone. */
static void* head_address(blw_tween_pool* pool, uint32_t head, resolution* last) {
    const blwi_tween_channel* channel = &pool->channels[head];
    BLWI_ASSERT(!channel->gone);
    if (channel->destination.resolve == NULL) {
        return channel->destination.data;
    }
    if (last->destination == NULL || !blwi_destination_equal(last->destination, &channel->destination)) {
        *last = (resolution){&channel->destination, blwi_destination_find(&channel->destination)};
    }
    if (last->found == NULL) {
        lose(pool, head);
        return NULL;
    }
    return last->found + channel->offset;
}

static void sample_tween(const blw_tween_pool* pool, uint32_t slot, tween_sample* last) {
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
static void write_chain(const blw_tween_pool* pool, uint32_t head, tween_sample* last, void* value) {
    const blwi_tween_channel* channel = &pool->channels[head];
    for (;; channel = &pool->channels[channel->earlier]) {
        if (last->tween != channel->tween) {
            sample_tween(pool, channel->tween, last);
        }
        if (last->has_begun || channel->earlier == BLW_NONE) {
            break;
        }
    }
    blwi_channel_write(channel, last->progress, value);
}

void blwi_tween_evaluate(blw_tween_pool* pool, uint32_t root, blw_time time, bool seeking) {
    BLWI_ASSERT(pool->tweens[root].captured && time >= 0 && time <= pool->tweens[root].timing.length);
    resolution last_resolution = {0};
    tween_sample last_sample = {.root_time = time, .tween = BLW_NONE};
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        const blwi_tween_channel* head = &pool->channels[i];
        const bool writes = head->claimed || (seeking && !head->gone && blwi_claims_find(pool, head) == BLW_NONE);
        void* value = writes ? head_address(pool, i, &last_resolution) : NULL;
        if (value != NULL) {
            write_chain(pool, i, &last_sample, value);
        }
    }
}

void blwi_tween_evaluate_progress(blw_tween_pool* pool, uint32_t root, blwi_progress progress) {
    resolution last = {0};
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        void* value = pool->channels[i].claimed ? head_address(pool, i, &last) : NULL;
        if (value != NULL) {
            blwi_channel_write(&pool->channels[i], progress, value);
        }
    }
}

/* The start of a channel whose chain has its starts up to there. `present` is the destination's value, or NULL. */
static void capture_channel(const blw_tween_pool* pool, blwi_tween_channel* channel, const void* present) {
    if (channel->earlier == BLW_NONE) {
        blwi_channel_set_from(channel, present);
        return;
    }
    tween_sample handover = {.root_time = blwi_tween_begin(pool, channel->tween), .tween = BLW_NONE};
    blwi_channel_value value;
    write_chain(pool, channel->earlier, &handover, &value);
    blwi_channel_set_from(channel, &value);
}

/* Each start depends on the earlier ones, so the links are turned round, and turned back on the way up. */
static void capture_chain(blw_tween_pool* pool, uint32_t head, resolution* last) {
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
        blwi_tween_channel* channel = &pool->channels[i];
        later = channel->earlier;
        channel->earlier = earlier;
        earlier = i;
        if (!channel->has_from) {
            capture_channel(pool, channel, present);
        }
    }
}

void blwi_tween_capture(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    if (tween->captured) {
        return;
    }
    tween->captured = true;
    tween->next_callback = blwi_callbacks_next(pool, root, -1);
    blwi_chains_build(pool, root);
    resolution last = {0};
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        capture_chain(pool, i, &last);
    }
}
