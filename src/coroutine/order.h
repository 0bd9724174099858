/* The coroutines in start order, and which of them are due. A step visits the set bits of a mask, and looks at wake
 * times only in those groups of 64 where one has come, so sleepers cost next to nothing. */
#ifndef BLWI_COROUTINE_ORDER_H
#define BLWI_COROUTINE_ORDER_H

#include "billow/time.h"
#include "core/assert.h"
#include "core/context.h"
#include "core/snapshot.h"

/* The wake time of what is not in a timed wait. */
#define BLWI_NEVER INT64_MAX

enum {
    BLWI_GROUP = 64
};

/* The low bits of an entry. With none, a resume begins with a call of the top body. */
enum {
    BLWI_SLOW_PATH = 1,    /* The task's record says how it begins. */
    BLWI_NEW_PASS = 2,     /* It begins a pass of a loop, and BLW_DONE is all that it takes to end it. */
    BLWI_TRUE_IS_DONE = 4, /* So is `true`. */
    BLWI_ENTRY_FLAGS = 7
};

typedef struct blwi_order_group {
    uint64_t awake;
    blw_time earliest; /* No wake time in the group is before this. */
} blwi_order_group;

typedef struct blwi_order {
    uint32_t* entries; /* The top frame's offset, with flags. 0 is a hole. */
    blw_time* wake_times;
    blwi_order_group* groups;
    uint32_t capacity;
    uint32_t count; /* With the holes. */
    uint32_t holes;
} blwi_order;

/* Told of each entry that gets another position. */
typedef void blwi_order_moved(void* user, uint32_t entry, uint32_t position);

/* False if memory ran out. Free it even then. */
bool blwi_order_reserve(const blw_context* context, blwi_order* order, uint32_t coroutines);
void blwi_order_free(const blw_context* context, blwi_order* order);

/* Closes the holes, if there are enough to pay for it. After this there is room for all the reserved coroutines. */
void blwi_order_compact(blwi_order* order, blwi_order_moved* moved, void* user);

/* The new last position, which must then be set. */
uint32_t blwi_order_append(blwi_order* order);
void blwi_order_remove(blwi_order* order, uint32_t position);

/* Wakes all whose time has come. A slow-path entry keeps its wake time, for its resume to see. */
void blwi_order_wake(blwi_order* order, blw_time now);

void blwi_order_walk(blwi_snapshot* snapshot, blwi_order* order);

static inline uint32_t blwi_order_group_count(const blwi_order* order) {
    return (order->count + BLWI_GROUP - 1) / BLWI_GROUP;
}

static inline void blwi_order_set(blwi_order* order, uint32_t position, uint32_t entry, bool awake) {
    BLWI_ASSERT(position < order->count);
    blwi_order_group* group = &order->groups[position / BLWI_GROUP];
    const uint64_t bit = UINT64_C(1) << position % BLWI_GROUP;
    order->entries[position] = entry;
    group->awake = awake ? group->awake | bit : group->awake & ~bit;
}

static inline void blwi_order_set_wake_time(blwi_order* order, uint32_t position, blw_time time) {
    BLWI_ASSERT(position < order->count);
    blwi_order_group* group = &order->groups[position / BLWI_GROUP];
    order->wake_times[position] = time;
    group->earliest = time < group->earliest ? time : group->earliest;
}

#endif
