/* Among roots, the latest claimant writes a site. */
#include "tween/pool.h"
#include "tween/prefetch.h"

static uint32_t find_claim(const blw_tween_pool* pool, const blwi_channel_site* site, uint32_t hash) {
    uint32_t i = blwi_index_first(&pool->claims, hash);
    while (i != BLW_NONE &&
           (!blwi_site_equal(&pool->channels[i].site, site) || pool->has_remains[pool->channels[i].tween])) {
        i = blwi_index_next(&pool->claims, i);
    }
    return i;
}

uint32_t blwi_claims_find(const blw_tween_pool* pool, const blwi_channel_site* site) {
    return find_claim(pool, site, blwi_site_hash(site));
}

void blwi_claims_prefetch(const blw_tween_pool* pool, uint32_t index) {
    const uint32_t rival = blwi_index_first(&pool->claims, blwi_site_hash(&pool->channels[index].site));
    BLWI_PREFETCH(pool->channels[rival != BLW_NONE ? rival : index].site);
    BLWI_PREFETCH(pool->claims.links[rival != BLW_NONE ? rival : index]);
}

uint32_t blwi_claims_find_layer(const blw_tween_pool* pool, const blwi_channel_site* site) {
    uint32_t i = pool->layer_slots.live > 0 ? blwi_index_first(&pool->layer_index, blwi_site_hash(site)) : BLW_NONE;
    while (i != BLW_NONE && !blwi_site_equal(&pool->layers[i].site, site)) {
        i = blwi_index_next(&pool->layer_index, i);
    }
    return i;
}

static void free_claim(blw_tween_pool* pool, uint32_t root, uint32_t index) {
    blwi_tween_channel* head = &pool->channels[index];
    BLWI_ASSERT(head->claimed && pool->tweens[root].held > 0);
    blwi_index_remove(&pool->claims, blwi_site_hash(&head->site), index);
    head->claimed = false;
    head->layer = BLW_NONE;
    pool->tweens[root].held--;
}

static void note_loss(blw_tween_pool* pool, uint32_t root, uint32_t head, bool is_gone) {
    pool->tweens[root].last_was_gone = is_gone;
    blwi_root_follow_claim(pool, root, head);
    if (blwi_tween_is_lost(&pool->tweens[root])) {
        blwi_tween_set_clock(pool, root, blwi_tween_clock(pool, root));
    }
}

void blwi_claim_lose(blw_tween_pool* pool, uint32_t index) {
    blwi_tween_channel* head = &pool->channels[index];
    const uint32_t root = blwi_tween_root(pool, head->tween);
    BLWI_ASSERT(!head->gone && head->head == index);
    if (head->claimed) {
        free_claim(pool, root, index);
    }
    pool->tweens[root].held -= head->additive;
    head->gone = true;
    note_loss(pool, root, index, true);
}

void blwi_claim_take(blw_tween_pool* pool, uint32_t root, uint32_t index) {
    blwi_tween_channel* head = &pool->channels[index];
    if (head->claimed || head->gone || head->waiting || head->additive) {
        return;
    }
    const uint32_t hash = blwi_site_hash(&head->site);
    const uint32_t loser = find_claim(pool, &head->site, hash);
    if (loser != BLW_NONE) {
        const uint32_t losing_root = blwi_tween_root(pool, pool->channels[loser].tween);
        BLWI_ASSERT(losing_root != root);
        free_claim(pool, losing_root, loser);
        note_loss(pool, losing_root, loser, false);
    }
    blwi_index_insert(&pool->claims, hash, index);
    head->claimed = true;
    head->layer = blwi_claims_find_layer(pool, &head->site);
    pool->tweens[root].held++;
}

void blwi_claims_take(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        blwi_claim_take(pool, root, i);
    }
}

void blwi_claims_free(blw_tween_pool* pool, uint32_t root) {
    for (uint32_t i = pool->tweens[root].first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        if (pool->channels[i].claimed) {
            free_claim(pool, root, i);
        }
    }
}

blw_tween blw_tween_claimant(const blw_tween_pool* pool, blw_destination destination, blw_value_type type) {
    const blwi_channel_site site = blwi_target_site(&(blw_tween_target){.destination = destination, .type = type}, 0);
    const uint32_t found = blwi_claims_find(pool, &site);
    if (found == BLW_NONE) {
        return (blw_tween){0};
    }
    return blwi_tween_handle(pool, blwi_tween_root(pool, pool->channels[found].tween));
}
