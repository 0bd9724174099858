/* Where packed values go among eight slots, said both ways round, since tiers differ in which they need. */
#ifndef BLWI_SIMD_EXPANSION_H
#define BLWI_SIMD_EXPANSION_H

#include <stdint.h>

enum {
    BLWI_EXPANSION_SLOTS = 8
};

typedef struct blwi_expansion {
    int8_t source_of_slot[BLWI_EXPANSION_SLOTS]; /* -1 for none. */
    uint8_t slot_of_source[BLWI_EXPANSION_SLOTS];
} blwi_expansion;

#endif
