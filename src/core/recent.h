/* The places of a small cache whose keys are addresses. Keys that share a home take the places after it. Were they to
 * evict each other, the speed of a call would depend on where the program was loaded. */
#ifndef BLWI_CORE_RECENT_H
#define BLWI_CORE_RECENT_H

#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_RECENT_HOMES = 32,
    BLWI_RECENT_PROBES = 4,
    BLWI_RECENT_PLACES = BLWI_RECENT_HOMES + BLWI_RECENT_PROBES - 1
};

/* Zeroed, it is empty. */
typedef struct blwi_recent {
    uint32_t tags[BLWI_RECENT_PLACES];
} blwi_recent;

/* What the caller keeps at the place may be another key's, so it must check that. */
static inline size_t blwi_recent_place(blwi_recent* recent, uint32_t hash) {
    const uint32_t tag = hash | UINT32_C(0x80000000);
    const size_t home = hash % BLWI_RECENT_HOMES;
    size_t place = home;
    while (recent->tags[place] != tag) {
        if (recent->tags[place] == 0 || place - home == BLWI_RECENT_PROBES - 1) {
            recent->tags[place] = tag;
            break;
        }
        place++;
    }
    return place;
}

#endif
