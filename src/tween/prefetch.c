/* Fetching the records of the events that lie a few blocks ahead in a step, one link for each block. */
#include "tween/prefetch.h"

#include "tween/pool.h"

enum {
    LANES_AHEAD = 3 * BLWI_TWEEN_BLOCK,
    SLOTS_AHEAD = 4,
    MOST_LINKS = BLWI_ROW_FLOATS
};

/* Gives the next channel to fetch: the one that takes over from this, or else the next of its tween. */
static uint32_t fetch_round_channel(const blw_tween_pool* pool, uint32_t index) {
    const blwi_tween_channel* channel = &pool->channels[index];
    if (channel->later == BLW_NONE && channel->earlier == BLW_NONE) {
        return channel->next;
    }
    BLWI_PREFETCH(pool->tweens[channel->tween]);
    BLWI_PREFETCH(pool->items[channel->tween].placed);
    return channel->later;
}

/* An end does not read it, but the start that reuses the slot soon will. */
static uint32_t shown_channel(const blwi_lanes* lanes, uint32_t lane) {
    return lanes->handles[lane] != BLWI_NO_HANDLE ? lanes->rows[lane].channel : BLW_NONE;
}

/* A lane or a channel may have been given back meanwhile, but what it names is still within the pool. */
static void follow_links(blw_tween_pool* pool) {
    blwi_fetches* fetches = &pool->fetches;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fetches->count; i++) {
        const blwi_fetch fetch = fetches->list[i];
        const uint32_t next =
            fetch.links == 0 ? shown_channel(&pool->lanes, fetch.index) : fetch_round_channel(pool, fetch.index);
        if (next != BLW_NONE && fetch.links < MOST_LINKS) {
            BLWI_PREFETCH(pool->channels[next]);
            fetches->list[kept++] = (blwi_fetch){next, fetch.links + 1};
        }
    }
    fetches->count = kept;
}

/* The nearer a slot is, the later the channel of it that is fetched. */
void blwi_prefetch_slots(const blw_tween_pool* pool, uint32_t slot) {
    if (slot + SLOTS_AHEAD * (MOST_LINKS + 1) >= pool->handles.touched) {
        return;
    }
    BLWI_PREFETCH(pool->tweens[slot + SLOTS_AHEAD * (MOST_LINKS + 1)]);
    for (uint32_t links = 0; links < MOST_LINKS - 1; links++) {
        uint32_t index = pool->tweens[slot + SLOTS_AHEAD * (MOST_LINKS - 1 - links)].first_channel;
        for (uint32_t k = 0; k < links && index != BLW_NONE; k++) {
            index = pool->channels[index].next;
        }
        if (index != BLW_NONE) {
            BLWI_PREFETCH(pool->channels[index]);
        }
    }
}

void blwi_prefetch_sites(const blw_tween_pool* pool, uint32_t first, uint32_t end) {
    blwi_lane_set resolved;
    pool->kernels->select(&pool->lanes.columns, first, end - first, BLWI_FORM_INDIRECT, INT32_MAX, &resolved);
    for (size_t word = 0; word < BLWI_TWEEN_BLOCK / 64; word++) {
        for (uint64_t bits = resolved.words[word]; bits != 0; bits &= bits - 1) {
            BLWI_PREFETCH(pool->lanes.sites[first + 64 * word + blwi_lowest_bit(bits)]);
        }
    }
}

static void fetch_root(blw_tween_pool* pool, uint32_t lane) {
    const blwi_lanes* lanes = &pool->lanes;
    const uint32_t root = (uint32_t)lanes->handles[lane];
    BLWI_ASSERT(root < pool->handles.capacity);
    BLWI_PREFETCH(pool->handles.slots[root]);
    BLWI_PREFETCH(pool->has_remains[root]);
    BLWI_PREFETCH(pool->tweens[root]);
    BLWI_PREFETCH(lanes->first_of[root]);
    BLWI_PREFETCH(lanes->columns.deadline[lane]);
    BLWI_PREFETCH(lanes->rows[lane].window);
    BLWI_PREFETCH(lanes->rows[lane].channel);
    if (pool->fetches.count < BLWI_FETCHES) {
        pool->fetches.list[pool->fetches.count++] = (blwi_fetch){.index = lane};
    }
}

void blwi_prefetch_events(blw_tween_pool* pool, uint32_t first, uint32_t end, int32_t step) {
    const size_t last = end + LANES_AHEAD < pool->lanes.used ? end + LANES_AHEAD : pool->lanes.used;
    blwi_fetches* fetches = &pool->fetches;
    if (fetches->blocks_left == 0) {
        return;
    }
    fetches->blocks_left--;
    follow_links(pool);
    if (first + LANES_AHEAD >= last) {
        return;
    }
    blwi_lane_set events;
    first += LANES_AHEAD;
    pool->kernels->select(&pool->lanes.columns, first, last - first, BLWI_FORM_RUNNING, step, &events);
    for (uint32_t i = blwi_lane_set_next(&events, 0); i < BLWI_TWEEN_BLOCK; i = blwi_lane_set_next(&events, i + 1)) {
        if (!pool->lanes.ends_quietly[first + i]) {
            fetch_root(pool, first + i);
        }
    }
}
