/* The roots of each owner, in a ring from the oldest to the newest. */
#include "tween/pool.h"

enum {
    BEFORE,
    AFTER
};

uint32_t blwi_owner_first(const blw_tween_pool* pool, uint64_t owner) {
    uint32_t slot = blwi_index_first(&pool->owners, blwi_owner_hash(owner));
    while (slot != BLW_NONE && pool->extras[slot].owner != owner) {
        slot = blwi_index_next(&pool->owners, slot);
    }
    return slot;
}

static void set_first(blw_tween_pool* pool, uint32_t slot, bool is_first) {
    blwi_tween_extras* extras = &pool->extras[slot];
    BLWI_ASSERT(extras->heads_owner != is_first);
    extras->heads_owner = is_first;
    if (is_first) {
        blwi_index_insert(&pool->owners, blwi_owner_hash(extras->owner), slot);
    } else {
        blwi_index_remove(&pool->owners, blwi_owner_hash(extras->owner), slot);
    }
}

void blwi_owner_add(blw_tween_pool* pool, uint32_t root) {
    if (blwi_tween_extras_of(pool, root)->owner == 0) {
        return;
    }
    blwi_tween_extras* extras = pool->extras;
    const uint32_t first = blwi_owner_first(pool, extras[root].owner);
    if (first == BLW_NONE) {
        set_first(pool, root, true);
    }
    extras[root].owned[AFTER] = first != BLW_NONE ? first : root;
    extras[root].owned[BEFORE] = first != BLW_NONE ? extras[first].owned[BEFORE] : root;
    extras[extras[root].owned[BEFORE]].owned[AFTER] = root;
    extras[extras[root].owned[AFTER]].owned[BEFORE] = root;
}

void blwi_owner_rotate(blw_tween_pool* pool, uint32_t first) {
    set_first(pool, first, false);
    set_first(pool, pool->extras[first].owned[AFTER], true);
}

void blwi_owner_remove(blw_tween_pool* pool, uint32_t root) {
    if (blwi_tween_extras_of(pool, root)->owner == 0) {
        return;
    }
    blwi_tween_extras* extras = pool->extras;
    if (extras[root].owned[AFTER] == root) {
        set_first(pool, root, false);
    } else if (extras[root].heads_owner) {
        blwi_owner_rotate(pool, root);
    }
    extras[extras[root].owned[BEFORE]].owned[AFTER] = extras[root].owned[AFTER];
    extras[extras[root].owned[AFTER]].owned[BEFORE] = extras[root].owned[BEFORE];
    extras[root].owner = 0;
}
