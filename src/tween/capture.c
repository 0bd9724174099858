/* Finding the start values of a root's channels. */
#include "tween/pool.h"

const void* blwi_channel_present(blw_tween_pool* pool, uint32_t index, blwi_resolution* last) {
    const blwi_tween_channel* channel = &pool->channels[index];
    const blwi_channel_site* site = &channel->site;
    if (site->destination.resolve == NULL) {
        return blwi_layer_base(pool, site, site->destination.data);
    }
    if (pool->channels[channel->head].gone) {
        return NULL;
    }
    if (last->destination == NULL || !blwi_destination_equal(last->destination, &site->destination)) {
        *last = (blwi_resolution){&site->destination, blwi_destination_find(&site->destination)};
    }
    if (last->found == NULL) {
        blwi_claim_lose(pool, channel->head);
        return NULL;
    }
    return blwi_layer_base(pool, site, last->found + site->offset);
}

/* All those that are earlier in its chain have their starts. */
static void find_start(blw_tween_pool* pool, uint32_t index, bool from_site, blwi_resolution* last) {
    blwi_tween_channel* channel = &pool->channels[index];
    if (channel->has_from) {
        return;
    }
    if (from_site || channel->earlier == BLW_NONE) {
        blwi_channel_set_from(channel, blwi_channel_present(pool, index, last));
        return;
    }
    const blwi_channel_sample handover =
        blwi_rows_sample(pool, channel->earlier, blwi_tween_begin(pool, channel->tween));
    blwi_channel_set_from(channel, &handover.value);
}

void blwi_tween_link(blw_tween_pool* pool, uint32_t root, bool finds_starts) {
    blwi_tween* tween = &pool->tweens[root];
    tween->captured = true;
    blwi_resolution last = {0};
    uint32_t* link = &tween->first_deferred;
    for (uint32_t i = blwi_chains_build(pool, root); i != BLW_NONE; i = pool->channels[i].next_deferred) {
        blwi_tween_channel* channel = &pool->channels[i];
        if (channel->claim_on_begin || (channel->earlier != BLW_NONE && pool->channels[channel->earlier].deferred)) {
            channel->deferred = true;
            *link = i;
            link = &channel->next_deferred;
        } else if (finds_starts) {
            find_start(pool, i, false, &last);
        }
    }
    *link = BLW_NONE;
}

void blwi_tween_capture(blw_tween_pool* pool, uint32_t root) {
    if (!pool->tweens[root].captured) {
        blwi_tween_link(pool, root, true);
        blwi_tween_defer(pool, root);
    }
}

void blwi_tween_defer(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    tween->first_pending = tween->first_deferred;
    for (uint32_t i = tween->first_deferred; i != BLW_NONE; i = pool->channels[i].next_deferred) {
        blwi_tween_channel* channel = &pool->channels[i];
        BLWI_ASSERT(!pool->channels[channel->head].claimed);
        channel->pending = true;
        if (channel->earlier == BLW_NONE) {
            pool->channels[channel->head].waiting = true;
        }
    }
}

void blwi_tween_begin_pending(blw_tween_pool* pool, uint32_t root, blw_time time) {
    blwi_tween* tween = &pool->tweens[root];
    blwi_resolution last = {0};
    while (tween->first_pending != BLW_NONE &&
           blwi_tween_begin(pool, pool->channels[tween->first_pending].tween) <= time) {
        const uint32_t index = tween->first_pending;
        blwi_tween_channel* channel = &pool->channels[index];
        blwi_tween_channel* head = &pool->channels[channel->head];
        const bool claims = channel->claim_on_begin && blwi_tween_is_under_way(tween);
        find_start(pool, index, claims && !head->claimed, &last);
        tween->first_pending = channel->next_deferred;
        channel->pending = false;
        head->waiting = false;
        if (claims) {
            blwi_claim_take(pool, root, channel->head);
        }
        blwi_root_follow_claim(pool, root, channel->head);
        blwi_rows_invalidate(pool, root, head->row, 1);
    }
}
