/* Two small batches in one save, which random play changes in every way. The fuzzer has it too, so it needs no test
 * library. */
#ifndef TESTS_CLOTH_WARDROBE_H
#define TESTS_CLOTH_WARDROBE_H

#include "billow/cloth.h"
#include "scenes/random.h"

enum {
    WARDROBE_BATCHES = 2,
    WARDROBE_MOST_SLOTS = 32
};

/* "tags" are 2 x 2 in the MANY layout, with limits and fading. "bibs" are 3 x 3 in LARGE, with self-collision. Both
 * have cells of 10 cm, and hang from their first row, which starts at the origin and runs along x. */
typedef struct wardrobe {
    blw_cloth_shape* shapes[WARDROBE_BATCHES];
    blw_cloth_batch* batches[WARDROBE_BATCHES];
    blw_save_table* table;
} wardrobe;

/* It is empty. */
wardrobe wardrobe_create(const blw_context* context, size_t capacity);
void wardrobe_destroy(wardrobe* self);

/* Adds, removes, grabs, faults and so on among the first `slots`, and then steps and writes them. Gives a hash of the
 * output and the state. */
uint64_t wardrobe_play(const wardrobe* self, size_t slots, random_source* random);

#endif
