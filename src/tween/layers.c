/* Additive channels. A layer keeps a float's value apart from the offsets over it, so that the value is exact again
 * once they are gone, in whatever order the claimant and the others write. */
#include "tween/pool.h"
#include "tween/prefetch.h"

#include <math.h>
#include <string.h>

enum {
    LANES_AHEAD = 16
};

static void tell_claimant(blw_tween_pool* pool, const blwi_channel_site* site, uint32_t layer) {
    const uint32_t claimant = blwi_claims_find(pool, site);
    if (claimant != BLW_NONE) {
        pool->channels[claimant].layer = layer;
        blwi_root_follow_claim(pool, blwi_tween_root(pool, pool->channels[claimant].tween), claimant);
    }
}

uint32_t blwi_layer_make(blw_tween_pool* pool, const blwi_channel_site* site) {
    blwi_layer* layers = pool->layers;
    const uint32_t made = blwi_pool_take(&pool->layer_slots);
    BLWI_ASSERT(made != BLW_NONE);
    pool->oldest_layer = pool->layer_slots.live > 1 ? pool->oldest_layer : made;
    layers[made] = (blwi_layer){.site = *site, .older = made, .newer = pool->oldest_layer};
    layers[made].older = layers[pool->oldest_layer].older;
    layers[layers[made].older].newer = made;
    layers[pool->oldest_layer].older = made;
    blwi_index_insert(&pool->layer_index, blwi_site_hash(site), made);
    tell_claimant(pool, site, made);
    return made;
}

void blwi_layer_join(blw_tween_pool* pool, uint32_t index) {
    blwi_tween_channel* channel = &pool->channels[index];
    const uint32_t found = blwi_claims_find_layer(pool, &channel->site);
    channel->layer = found != BLW_NONE ? found : blwi_layer_make(pool, &channel->site);
    pool->layers[channel->layer].users++;
}

void blwi_layer_leave(blw_tween_pool* pool, uint32_t index) {
    const blwi_tween_channel* channel = &pool->channels[index];
    blwi_layer* layer = &pool->layers[channel->layer];
    BLWI_ASSERT(channel->additive && !channel->in_layer && layer->users > 0);
    if (--layer->users == 0) {
        pool->layers[layer->older].newer = layer->newer;
        pool->layers[layer->newer].older = layer->older;
        pool->oldest_layer = pool->oldest_layer != channel->layer ? pool->oldest_layer : layer->newer;
        blwi_index_remove(&pool->layer_index, blwi_site_hash(&channel->site), channel->layer);
        blwi_tween_give_back_slot(&pool->layer_slots, channel->layer);
        tell_claimant(pool, &channel->site, BLW_NONE);
    }
}

static bool is_as_written(const blwi_layer* layer, const void* address) {
    return layer->has_written && memcmp(address, &layer->written, sizeof(float)) == 0;
}

static inline void write_layer(blw_tween_pool* pool, blwi_tween_channel* head, float value, float* address) {
    blwi_layer* layer = &pool->layers[head->layer];
    if (!head->additive) {
        layer->base = value;
    } else {
        if (!is_as_written(layer, address)) {
            layer->base = fabsf(*address) <= BLWI_CHANNEL_LIMIT ? blwi_flush_below(*address, BLWI_LEAST_VALUE) : 0.0f;
        }
        const float offset = value - head->by_kind.offset.settled;
        layer->summed += !head->in_layer;
        layer->sum = (layer->summed > 1 ? layer->sum - (double)head->by_kind.offset.applied : 0.0) + (double)offset;
        head->in_layer = true;
        head->by_kind.offset.applied = offset;
    }
    layer->written = layer->sum != 0.0 ? blwi_channel_narrow((double)layer->base + layer->sum) : layer->base;
    layer->has_written = true;
    *address = layer->written;
}

void blwi_layers_write_row(blw_tween_pool* pool, uint32_t lane, uint32_t writes, const float* row, float* address) {
    const blwi_lane_site* site = &pool->lanes.sites[lane];
    if (lane + LANES_AHEAD < pool->lanes.used && site[LANES_AHEAD].layered_head != BLW_NONE) {
        BLWI_PREFETCH(pool->channels[site[LANES_AHEAD].layered_head]);
    }
    for (uint32_t index = site->layered_head; writes != 0; writes >>= 1, row++, address++) {
        blwi_tween_channel* head = &pool->channels[index];
        if ((writes & 1U) != 0 && head->layer != BLW_NONE) {
            write_layer(pool, head, *row, address);
        } else if ((writes & 1U) != 0) {
            *address = *row;
        }
        index = head->next_head;
    }
}

const void* blwi_layer_base(const blw_tween_pool* pool, const blwi_channel_site* site, const void* address) {
    const uint32_t layer = blwi_claims_find_layer(pool, site);
    return layer != BLW_NONE && is_as_written(&pool->layers[layer], address) ? &pool->layers[layer].base : address;
}

/* Or else its next write would take the offset out again. */
static void shift_claimant(blw_tween_pool* pool, const blwi_channel_site* site, double by) {
    const uint32_t head = blwi_claims_find(pool, site);
    if (head == BLW_NONE) {
        return;
    }
    const uint32_t root = blwi_tween_root(pool, pool->channels[head].tween);
    if (!blwi_tween_is_under_way(&pool->tweens[root])) {
        return;
    }
    for (uint32_t i = head; i != BLW_NONE; i = pool->channels[i].earlier) {
        blwi_tween_channel* channel = &pool->channels[i];
        channel->from.floats[0] = blwi_channel_narrow((double)channel->from.floats[0] + by);
        channel->to.floats[0] = blwi_channel_narrow((double)channel->to.floats[0] + by);
    }
    blwi_rows_invalidate(pool, root, pool->channels[head].row, 1);
}

static bool swings_back(const blw_tween_pool* pool, const blwi_tween_channel* head) {
    const unsigned motion = pool->tweens[head->tween].motion;
    return motion == BLWI_MOTION_PUNCH || motion == BLWI_MOTION_SHAKE;
}

void blwi_layers_withdraw_swings(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; pool->tweens[root].has_additive && i != BLW_NONE;
         i = pool->channels[i].next_head) {
        blwi_tween_channel* head = &pool->channels[i];
        char* found = head->in_layer && !head->gone && swings_back(pool, head)
                          ? blwi_destination_find(&head->site.destination)
                          : NULL;
        if (found != NULL) {
            write_layer(pool, head, 0.0f, (float*)(found + head->site.offset));
        }
    }
}

static void settle(blw_tween_pool* pool, blwi_tween_channel* head) {
    blwi_layer* layer = &pool->layers[head->layer];
    const double applied = (double)head->by_kind.offset.applied;
    BLWI_ASSERT(layer->summed > 0);
    layer->sum = --layer->summed > 0 ? layer->sum - applied : 0.0;
    head->in_layer = false;
    head->by_kind.offset.applied = 0.0f;
    if (applied != 0.0 && !swings_back(pool, head)) {
        layer->base = blwi_channel_narrow((double)layer->base + applied);
        head->by_kind.offset.settled = blwi_channel_narrow((double)head->by_kind.offset.settled + applied);
        shift_claimant(pool, &head->site, applied);
    }
}

void blwi_layers_settle(blw_tween_pool* pool, uint32_t root) {
    if (!pool->tweens[root].has_additive) {
        return;
    }
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        if (pool->channels[i].in_layer) {
            settle(pool, &pool->channels[i]);
        }
    }
}
