/* Who writes a destination: the latest claimant among roots, and within a root the latest tween to begin. */
#include "tween/pool.h"

static uint32_t destination_hash(const blwi_tween_channel* channel) {
    const blw_destination* destination = &channel->destination;
    return blwi_index_hash(destination->key, (uint64_t)(uintptr_t)destination->data + channel->offset);
}

static uint32_t find(const blw_tween_pool* pool, const blwi_index* index, const blwi_tween_channel* channel) {
    uint32_t i = blwi_index_first(index, destination_hash(channel));
    for (; i != BLW_NONE; i = blwi_index_next(index, i)) {
        const blwi_tween_channel* other = &pool->channels[i];
        if (blwi_destination_equal(&other->destination, &channel->destination) && other->offset == channel->offset &&
            other->kind == channel->kind) {
            break;
        }
    }
    return i;
}

static blw_time channel_begin(const blw_tween_pool* pool, uint32_t channel) {
    return blwi_tween_begin(pool, pool->channels[channel].tween);
}

/* Of two that begin together, the one chained later counts as the later. */
static void chain_channel(blw_tween_pool* pool, uint32_t added) {
    blwi_tween_channel* channel = &pool->channels[added];
    const uint32_t head = find(pool, &pool->chaining, channel);
    uint32_t new_head = head;
    uint32_t* link = &new_head;
    while (*link != BLW_NONE && channel_begin(pool, *link) > channel_begin(pool, added)) {
        link = &pool->channels[*link].earlier;
    }
    channel->earlier = *link;
    *link = added;
    if (new_head == added) {
        if (head != BLW_NONE) {
            blwi_index_remove(&pool->chaining, destination_hash(channel), head);
        }
        blwi_index_insert(&pool->chaining, destination_hash(channel), added);
    }
}

static void chain_within(blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        chain_channel(pool, i);
    }
    for (uint32_t item = tween->first_item; item != BLW_NONE; item = pool->tweens[item].next_item) {
        chain_within(pool, item);
    }
}

/* Moves the heads out of the index and onto a list. Gives the list's new last link. */
static uint32_t* list_heads(blw_tween_pool* pool, uint32_t slot, uint32_t* link) {
    const blwi_tween* tween = &pool->tweens[slot];
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        blwi_tween_channel* channel = &pool->channels[i];
        if (find(pool, &pool->chaining, channel) == i) {
            blwi_index_remove(&pool->chaining, destination_hash(channel), i);
            *link = i;
            link = &channel->next_head;
        }
    }
    for (uint32_t item = tween->first_item; item != BLW_NONE; item = pool->tweens[item].next_item) {
        link = list_heads(pool, item, link);
    }
    return link;
}

void blwi_chains_build(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    BLWI_ASSERT(tween->parent == BLW_NONE && tween->first_head == BLW_NONE);
    if (tween->one_target) {
        tween->first_head = tween->first_channel;
        for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
            pool->channels[i].next_head = pool->channels[i].next;
        }
        return;
    }
    chain_within(pool, root);
    list_heads(pool, root, &tween->first_head);
}

uint32_t blwi_claims_find(const blw_tween_pool* pool, const blwi_tween_channel* channel) {
    return find(pool, &pool->claims, channel);
}

void blwi_claim_free(blw_tween_pool* pool, uint32_t channel) {
    blwi_tween_channel* holder = &pool->channels[channel];
    if (holder->claimed) {
        holder->claimed = false;
        blwi_index_remove(&pool->claims, destination_hash(holder), channel);
        blwi_tween_disturb(pool, holder->tween);
    }
}

void blwi_claims_take(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        blwi_tween_channel* channel = &pool->channels[i];
        if (channel->claimed || channel->gone) {
            continue;
        }
        const uint32_t loser = blwi_claims_find(pool, channel);
        if (loser != BLW_NONE) {
            blwi_claim_free(pool, loser);
        }
        BLWI_ASSERT(blwi_claims_find(pool, channel) == BLW_NONE);
        channel->claimed = true;
        blwi_index_insert(&pool->claims, destination_hash(channel), i);
    }
}

void blwi_claims_free(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        blwi_claim_free(pool, i);
    }
}

void blwi_claims_forget(blw_tween_pool* pool) {
    for (uint32_t i = 0; i < pool->channel_slots.touched; i++) {
        if (pool->channels[i].claimed) {
            blwi_index_forget(&pool->claims, destination_hash(&pool->channels[i]));
        }
    }
}

void blwi_claims_reindex(blw_tween_pool* pool) {
    for (uint32_t i = 0; i < pool->channel_slots.touched; i++) {
        if (pool->channels[i].claimed) {
            blwi_index_insert(&pool->claims, destination_hash(&pool->channels[i]), i);
        }
    }
}

blw_tween blw_tween_claimant(const blw_tween_pool* pool, blw_destination destination, blw_value_type type) {
    const blwi_tween_channel sought = {.destination = blwi_destination_tidy(destination),
                                       .kind = (uint8_t)blwi_channel_kind_of(type)};
    const uint32_t found = blwi_claims_find(pool, &sought);
    if (found == BLW_NONE) {
        return (blw_tween){0};
    }
    return blwi_tween_handle(pool, blwi_tween_root(pool, pool->channels[found].tween));
}
