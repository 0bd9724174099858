#include "coroutine/list.h"

static blwi_links* links_of(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t slot) {
    BLWI_ASSERT(blwi_pool_is_taken(&scheduler->pool, slot));
    blwi_task* task = &scheduler->tasks[slot];
    if (kind == BLWI_LIST_NAME) {
        return &blwi_extras_of(scheduler, task)->name_links;
    }
    return kind == BLWI_LIST_OWNER ? &task->owner_links : &task->queue_links;
}

void blwi_list_append(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot) {
    if (*list == BLW_NONE) {
        blwi_list_prepend(scheduler, kind, list, slot);
        return;
    }
    blwi_links* first = links_of(scheduler, kind, *list);
    *links_of(scheduler, kind, slot) = (blwi_links){BLW_NONE, first->previous};
    links_of(scheduler, kind, first->previous)->next = slot;
    first->previous = slot;
}

void blwi_list_prepend(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot) {
    blwi_links links = {*list, slot};
    if (*list != BLW_NONE) {
        blwi_links* first = links_of(scheduler, kind, *list);
        links.previous = first->previous;
        first->previous = slot;
    }
    *links_of(scheduler, kind, slot) = links;
    *list = slot;
}

void blwi_list_remove(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot) {
    const blwi_links links = *links_of(scheduler, kind, slot);
    BLWI_ASSERT(*list == slot || links_of(scheduler, kind, links.previous)->next == slot);
    links_of(scheduler, kind, links.next != BLW_NONE ? links.next : *list)->previous = links.previous;
    if (*list == slot) {
        *list = links.next;
    } else {
        links_of(scheduler, kind, links.previous)->next = links.next;
    }
    for (blwi_cursor* cursor = scheduler->cursors; cursor != NULL; cursor = cursor->outer) {
        if (cursor->kind == kind && cursor->next == slot) {
            cursor->next = links.next;
        }
    }
}

void blwi_cursor_open(blw_scheduler* scheduler, blwi_cursor* cursor, blwi_list_kind kind, uint32_t first) {
    *cursor = (blwi_cursor){first, kind, scheduler->cursors};
    scheduler->cursors = cursor;
}

uint32_t blwi_cursor_next(blw_scheduler* scheduler, blwi_cursor* cursor) {
    const uint32_t slot = cursor->next;
    if (slot != BLW_NONE) {
        cursor->next = links_of(scheduler, cursor->kind, slot)->next;
    }
    return slot;
}

void blwi_cursor_close(blw_scheduler* scheduler, const blwi_cursor* cursor) {
    BLWI_ASSERT(scheduler->cursors == cursor);
    scheduler->cursors = cursor->outer;
}

void blwi_buckets_empty(const blwi_buckets* buckets) {
    for (uint32_t i = 0; i < buckets->count; i++) {
        buckets->lists[i] = BLW_NONE;
    }
}

bool blwi_buckets_reserve(const blw_context* context, blwi_buckets* buckets, uint32_t count) {
    *buckets = (blwi_buckets){blwi_allocate(context, count, sizeof *buckets->lists), count};
    if (buckets->lists != NULL) {
        blwi_buckets_empty(buckets);
    }
    return buckets->lists != NULL;
}

uint32_t* blwi_buckets_find(const blwi_buckets* buckets, uint64_t key) {
    const uint64_t hash = blw_hash(0, &key, sizeof key) >> 32;
    return &buckets->lists[hash * buckets->count >> 32];
}

static void relink(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot, bool clears) {
    if (clears) {
        *list = BLW_NONE;
    } else if (links_of(scheduler, kind, links_of(scheduler, kind, slot)->previous)->next == BLW_NONE) {
        *list = slot;
    }
}

static void relink_all(blw_scheduler* scheduler, bool clears) {
    const blwi_pool* pool = &scheduler->pool;
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        const blwi_task* task = &scheduler->tasks[slot];
        if (task->phase == BLWI_RETIRED) {
            continue;
        }
        relink(scheduler, BLWI_LIST_OWNER, blwi_buckets_find(&scheduler->owners, task->owner), slot, clears);
        const uint64_t name = blwi_name_of(scheduler, task);
        if (name != 0) {
            relink(scheduler, BLWI_LIST_NAME, blwi_buckets_find(&scheduler->names, name), slot, clears);
        }
    }
}

void blwi_buckets_clear_all(blw_scheduler* scheduler) {
    relink_all(scheduler, true);
}

void blwi_buckets_relink_all(blw_scheduler* scheduler) {
    relink_all(scheduler, false);
}
