/* The driver's list. An untracked player leaves a hole, which remembers whether the present step has advanced it;
 * holes are compacted away once they are many. */
#ifndef BLWI_TWEEN_DRIVER_H
#define BLWI_TWEEN_DRIVER_H

#include "billow/driver.h"
#include "core/index.h"
#include "tween/glide.h"

typedef enum blwi_entry_state {
    BLWI_ENTRY_READY,
    BLWI_ENTRY_SPENT, /* Tracked again in the step that has advanced it. */
    BLWI_ENTRY_HOLE,
    BLWI_ENTRY_REPLACED /* A hole whose player has a newer entry. It is not in the index. */
} blwi_entry_state;

typedef struct blwi_driver_entry {
    blw_player player;
    blwi_entry_state state;
    uint32_t spent_in; /* For a hole: the number of the step that advanced and then lost it, or 0. */
} blwi_driver_entry;

struct blw_driver {
    blw_context context;
    blw_driver_desc desc;
    blwi_driver_entry* entries;
    blwi_glide_lanes lanes; /* One beside each entry. */
    blwi_index index;
    uint32_t room; /* Entries that fit. */
    uint32_t used; /* Entries, holes included. */
    uint32_t tracked;
    uint32_t cursor; /* The next entry to advance. 0 between steps. */
    uint32_t step_number;
    bool stepping;
    bool disposed;
};

/* Whether one more player can be tracked. `driver` may be NULL. */
blw_result blwi_driver_check_room(const blw_driver* driver, blw_error* error);

static inline bool blwi_entry_is_tracked(const blwi_driver_entry* entry) {
    return entry->state == BLWI_ENTRY_READY || entry->state == BLWI_ENTRY_SPENT;
}

#endif
