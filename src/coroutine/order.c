#include "coroutine/order.h"

/* Holes may make up one part in this many, so closing them costs each a constant time. */
enum {
    HOLE_SHARE = 8
};

bool blwi_order_reserve(const blw_context* context, blwi_order* order, uint32_t coroutines) {
    order->capacity = coroutines + coroutines / (HOLE_SHARE - 1) + 1;
    order->entries = blwi_allocate(context, order->capacity, sizeof *order->entries);
    order->wake_times = blwi_allocate(context, order->capacity, sizeof *order->wake_times);
    order->groups = blwi_allocate(context, order->capacity / BLWI_GROUP + 1, sizeof *order->groups);
    return order->entries != NULL && order->wake_times != NULL && order->groups != NULL;
}

void blwi_order_free(const blw_context* context, blwi_order* order) {
    blwi_release(context, order->entries);
    blwi_release(context, order->wake_times);
    blwi_release(context, order->groups);
    *order = (blwi_order){0};
}

void blwi_order_compact(blwi_order* order, blwi_order_moved* moved, void* user) {
    if (order->holes <= order->count / HOLE_SHARE) {
        return;
    }
    const uint32_t count = order->count;
    uint64_t awake = 0;
    order->count = 0;
    order->holes = 0;
    for (uint32_t from = 0; from < count; from++) {
        awake = from % BLWI_GROUP == 0 ? order->groups[from / BLWI_GROUP].awake : awake >> 1;
        const uint32_t entry = order->entries[from];
        const blw_time wake_time = order->wake_times[from];
        if (entry == 0) {
            continue;
        }
        const uint32_t to = blwi_order_append(order);
        blwi_order_set(order, to, entry, (awake & 1U) != 0);
        blwi_order_set_wake_time(order, to, wake_time);
        if (to != from) {
            moved(user, entry, to);
        }
    }
}

uint32_t blwi_order_append(blwi_order* order) {
    BLWI_ASSERT(order->count < order->capacity);
    const uint32_t position = order->count++;
    if (position % BLWI_GROUP == 0) {
        order->groups[position / BLWI_GROUP] = (blwi_order_group){.earliest = BLWI_NEVER};
    }
    order->wake_times[position] = BLWI_NEVER;
    return position;
}

void blwi_order_remove(blwi_order* order, uint32_t position) {
    BLWI_ASSERT(order->entries[position] != 0 && order->holes < order->count);
    blwi_order_set(order, position, 0, false);
    order->wake_times[position] = BLWI_NEVER;
    order->holes++;
}

static void wake_group(blwi_order* order, uint32_t index, blw_time now) {
    const uint32_t first = index * BLWI_GROUP;
    const uint32_t count = order->count - first < BLWI_GROUP ? order->count - first : BLWI_GROUP;
    blw_time* wake_times = order->wake_times + first;
    blwi_order_group group = {order->groups[index].awake, BLWI_NEVER};
    for (uint32_t i = 0; i < count; i++) {
        if (wake_times[i] > now) {
            group.earliest = wake_times[i] < group.earliest ? wake_times[i] : group.earliest;
            continue;
        }
        group.awake |= UINT64_C(1) << i;
        if ((order->entries[first + i] & BLWI_SLOW_PATH) == 0) {
            wake_times[i] = BLWI_NEVER;
        }
    }
    order->groups[index] = group;
}

void blwi_order_wake(blwi_order* order, blw_time now) {
    const uint32_t group_count = blwi_order_group_count(order);
    for (uint32_t i = 0; i < group_count; i++) {
        if (order->groups[i].earliest <= now) {
            wake_group(order, i, now);
        }
    }
}

void blwi_order_walk(blwi_snapshot* snapshot, blwi_order* order) {
    BLWI_SNAPSHOT_VALUE(snapshot, order->count);
    BLWI_SNAPSHOT_VALUE(snapshot, order->holes);
    blwi_snapshot_field(snapshot, order->entries, order->count * sizeof *order->entries);
    blwi_snapshot_field(snapshot, order->wake_times, order->count * sizeof *order->wake_times);
    blwi_snapshot_field(snapshot, order->groups, blwi_order_group_count(order) * sizeof *order->groups);
}
