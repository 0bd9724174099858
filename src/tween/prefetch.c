/* Fetching the records of the events that lie a few blocks ahead in a step, one link for each block. */
#include "tween/prefetch.h"

#include "tween/pool.h"

enum {
    LANES_AHEAD = 3 * BLWI_TWEEN_BLOCK,
    MOST_LINKS = BLWI_ROW_FLOATS
};

/* Gives the next channel to fetch: the one that takes over from this, or else the next of its tween. */
static uint32_t fetch_round_channel(const blw_tween_pool* pool, uint32_t index) {
    const blwi_tween_channel* channel = &pool->channels[index];
    if (channel->later != BLW_NONE || channel->earlier != BLW_NONE) {
        BLWI_PREFETCH(pool->tweens[channel->tween]);
        BLWI_PREFETCH(pool->items[channel->tween].placed);
        return channel->later;
    }
    blwi_prefetch_bucket(&pool->claims, blwi_site_hash(&channel->site));
    BLWI_PREFETCH(pool->claims.links[index]);
    BLWI_PREFETCH(pool->channel_slots.slots[index]);
    return channel->next;
}

/* A lane or a channel may have been given back meanwhile, but what it names is still within the pool. */
static void follow_links(blw_tween_pool* pool) {
    blwi_fetches* fetches = &pool->fetches;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fetches->count; i++) {
        const blwi_fetch fetch = fetches->list[i];
        const uint32_t next =
            fetch.links == 0 ? pool->lanes.rows[fetch.index].channel : fetch_round_channel(pool, fetch.index);
        if (next != BLW_NONE && fetch.links < MOST_LINKS) {
            BLWI_PREFETCH(pool->channels[next]);
            fetches->list[kept++] = (blwi_fetch){next, fetch.links + 1};
        }
    }
    fetches->count = kept;
}

static void fetch_root(blw_tween_pool* pool, uint32_t lane) {
    const blwi_lanes* lanes = &pool->lanes;
    const uint32_t root = (uint32_t)lanes->handles[lane];
    BLWI_ASSERT(root < pool->handles.capacity);
    BLWI_PREFETCH(pool->tweens[root]);
    BLWI_PREFETCH(pool->handles.slots[root]);
    BLWI_PREFETCH(lanes->first_of[root]);
    BLWI_PREFETCH(lanes->columns.deadline[lane]);
    BLWI_PREFETCH(lanes->rows[lane].window);
    BLWI_PREFETCH(lanes->rows[lane].channel);
    if (pool->fetches.count < BLWI_FETCHES) {
        pool->fetches.list[pool->fetches.count++] = (blwi_fetch){lane, 0};
    }
}

void blwi_prefetch_events(blw_tween_pool* pool, uint32_t first, uint32_t end, int32_t step) {
    const size_t last = end + LANES_AHEAD < pool->lanes.used ? end + LANES_AHEAD : pool->lanes.used;
    follow_links(pool);
    for (size_t lane = first + LANES_AHEAD; lane < last; lane++) {
        lane = pool->kernels->find_event(&pool->lanes.columns, lane, last - lane, step);
        if (lane < last) {
            fetch_root(pool, (uint32_t)lane);
        }
    }
}
