/* Within a root, the latest tween to begin writes a site. This sorts a root's channels into chains and rows. */
#include "tween/pool.h"

enum {
    /* With callbacks and more channels than this, rows go in the order of beginning, so that those in motion at any one
     * instant lie together. */
    FEW_CHANNELS = 64
};

typedef struct listing {
    uint32_t first;
    uint32_t* link;
    uint32_t count;
} listing;

static blw_time find_begin(const blw_tween_pool* pool, uint32_t slot) {
    blw_time time = pool->tweens[slot].timing.delay;
    for (; pool->tweens[slot].parent != BLW_NONE; slot = pool->tweens[slot].parent) {
        time = pool->tweens[pool->tweens[slot].parent].timing.delay + pool->items[slot].placed +
               blwi_timing_outward(&pool->tweens[slot].timing, time);
    }
    return time;
}

/* In the order of placing, by `next_deferred`. */
static void list_channels(blw_tween_pool* pool, uint32_t slot, bool claim_on_begin, listing* list) {
    const blwi_tween* tween = &pool->tweens[slot];
    claim_on_begin = claim_on_begin || tween->claim_on_begin;
    if (tween->parent != BLW_NONE) {
        pool->items[slot].begin = find_begin(pool, slot);
    }
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        blwi_tween_channel* channel = &pool->channels[i];
        channel->claim_on_begin = claim_on_begin;
        channel->head = i;
        *list->link = i;
        list->link = &channel->next_deferred;
        list->count++;
    }
    for (uint32_t item = blwi_tween_first_item(pool, slot); item != BLW_NONE; item = pool->items[item].next_item) {
        list_channels(pool, item, claim_on_begin, list);
    }
}

static blw_time begin_of(const blw_tween_pool* pool, uint32_t channel) {
    return blwi_tween_begin(pool, pool->channels[channel].tween);
}

/* A stable merge sort of the first `count` of a list, which is left with the rest. */
static uint32_t sort_by_begin(blw_tween_pool* pool, uint32_t* list, uint32_t count) {
    if (count == 1) {
        const uint32_t only = *list;
        *list = pool->channels[only].next_deferred;
        pool->channels[only].next_deferred = BLW_NONE;
        return only;
    }
    uint32_t halves[2];
    halves[0] = sort_by_begin(pool, list, count / 2);
    halves[1] = sort_by_begin(pool, list, count - count / 2);
    uint32_t merged = BLW_NONE;
    uint32_t* link = &merged;
    while (halves[0] != BLW_NONE && halves[1] != BLW_NONE) {
        uint32_t* half = &halves[begin_of(pool, halves[1]) < begin_of(pool, halves[0])];
        *link = *half;
        link = &pool->channels[*half].next_deferred;
        *half = *link;
    }
    *link = halves[halves[0] == BLW_NONE];
    return merged;
}

/* Makes the channel the head of its site's chain. */
static void chain(blw_tween_pool* pool, uint32_t added) {
    blwi_tween_channel* channel = &pool->channels[added];
    const uint32_t hash = blwi_site_hash(&channel->site);
    uint32_t head = blwi_index_first(&pool->chaining, hash);
    while (head != BLW_NONE && !blwi_site_equal(&pool->channels[head].site, &channel->site)) {
        head = blwi_index_next(&pool->chaining, head);
    }
    if (head != BLW_NONE) {
        blwi_index_remove(&pool->chaining, hash, head);
        pool->channels[head].later = added;
        channel->earlier = head;
    }
    blwi_index_insert(&pool->chaining, hash, added);
}

/* The innermost sequence round a tween, but for the root, that plays more than once. The tween itself if a speed from
 * there outward could make it seem to begin together with others that do not. */
static uint32_t innermost_loop(const blw_tween_pool* pool, uint32_t tween) {
    uint32_t loop = BLW_NONE;
    for (uint32_t slot = pool->tweens[tween].parent; slot != BLW_NONE && pool->tweens[slot].parent != BLW_NONE;
         slot = pool->tweens[slot].parent) {
        loop = loop == BLW_NONE && pool->tweens[slot].timing.plays != 1 ? slot : loop;
        if (loop != BLW_NONE && pool->tweens[slot].timing.speed != 1.0f) {
            return tween;
        }
    }
    return loop;
}

static void close_chain(blw_tween_pool* pool, uint32_t index) {
    blwi_tween_channel* head = &pool->channels[index];
    const uint32_t loop = innermost_loop(pool, head->tween);
    blwi_index_forget(&pool->chaining, blwi_site_hash(&head->site));
    head->ordered = true;
    for (uint32_t i = head->earlier; i != BLW_NONE; i = pool->channels[i].earlier) {
        pool->channels[i].head = index;
        head->ordered = head->ordered && innermost_loop(pool, pool->channels[i].tween) == loop;
    }
}

static void build_chains(blw_tween_pool* pool, uint32_t sorted) {
    for (uint32_t i = sorted; i != BLW_NONE; i = pool->channels[i].next_deferred) {
        if (!pool->channels[i].additive) {
            chain(pool, i);
        }
    }
    for (uint32_t i = sorted; i != BLW_NONE; i = pool->channels[i].next_deferred) {
        if (pool->channels[i].later == BLW_NONE) {
            close_chain(pool, i);
        }
    }
}

/* From the list of all the channels by `next_head`, or else from the sorted one. */
static void list_heads(blw_tween_pool* pool, blwi_tween* root, uint32_t sorted, bool by_begin) {
    uint32_t* link = &root->first_head;
    for (uint32_t i = by_begin ? sorted : root->first_head; i != BLW_NONE;) {
        const blwi_tween_channel* channel = &pool->channels[i];
        i = by_begin ? channel->next_deferred : channel->next_head;
        if ((by_begin ? channel->earlier : channel->later) == BLW_NONE) {
            *link = channel->head;
            link = &pool->channels[channel->head].next_head;
        }
    }
    *link = BLW_NONE;
}

/* Whether the second head is the float after the first, and each of its chain follows one of the first's in a tween. */
static bool continues_row(const blw_tween_pool* pool, uint32_t first, uint32_t second) {
    const blwi_channel_site beside = blwi_site_beside(pool->channels[first].site);
    if (beside.kind != BLWI_CHANNEL_FLOAT || !blwi_site_equal(&beside, &pool->channels[second].site)) {
        return false;
    }
    while (first != BLW_NONE && second != BLW_NONE && pool->channels[first].next == second) {
        first = pool->channels[first].earlier;
        second = pool->channels[second].earlier;
    }
    return first == BLW_NONE && second == BLW_NONE;
}

static void number_rows(blw_tween_pool* pool, blwi_tween* root) {
    blwi_tween_channel* leader = NULL;
    uint32_t count = 0;
    for (uint32_t i = root->first_head, before = BLW_NONE; i != BLW_NONE; before = i, i = pool->channels[i].next_head) {
        if (leader == NULL || leader->row_width == BLWI_ROW_FLOATS || !continues_row(pool, before, i)) {
            leader = &pool->channels[i];
            count++;
        }
        leader->row_width = (leader->row_width + 1U) & 7U;
        pool->channels[i].row = count - 1;
        root->held += pool->channels[i].additive;
    }
    root->row_count = count > 0 ? count : 1;
}

/* One target's channels lie side by side, so each is a head, and all rows but the last are full. */
static uint32_t build_for_one_target(blw_tween_pool* pool, blwi_tween* root) {
    blwi_tween_channel* leader = &pool->channels[root->first_channel];
    uint32_t count = 0;
    for (uint32_t i = root->first_channel; i != BLW_NONE; i = pool->channels[i].next, count++) {
        blwi_tween_channel* channel = &pool->channels[i];
        channel->claim_on_begin = root->claim_on_begin;
        channel->head = i;
        channel->next_head = channel->next;
        channel->next_deferred = channel->next;
        channel->row = count / BLWI_ROW_FLOATS;
        root->held += channel->additive;
        leader = count % BLWI_ROW_FLOATS == 0 ? channel : leader;
        leader->row_width = (count % BLWI_ROW_FLOATS + 1U) & 7U;
    }
    root->first_head = root->first_channel;
    root->row_count = (count + BLWI_ROW_FLOATS - 1) / BLWI_ROW_FLOATS;
    return root->first_channel;
}

uint32_t blwi_chains_build(blw_tween_pool* pool, uint32_t slot) {
    blwi_tween* root = &pool->tweens[slot];
    BLWI_ASSERT(root->parent == BLW_NONE && root->first_head == BLW_NONE);
    if (root->one_target) {
        return build_for_one_target(pool, root);
    }
    listing list = {.first = BLW_NONE};
    list.link = &list.first;
    list_channels(pool, slot, false, &list);
    root->first_head = list.first;
    for (uint32_t i = list.first; i != BLW_NONE; i = pool->channels[i].next_deferred) {
        pool->channels[i].next_head = pool->channels[i].next_deferred;
    }
    uint32_t sorted = list.first;
    if (list.count > 1) {
        sorted = root->kind == BLWI_KIND_SEQUENCE ? sort_by_begin(pool, &list.first, list.count) : sorted;
        build_chains(pool, sorted);
        list_heads(pool, root, sorted, list.count > FEW_CHANNELS && root->has_callbacks);
    }
    number_rows(pool, root);
    return sorted;
}
