/* Cloth with much going on at once, on wearers that move at random. */
#ifndef TESTS_CLOTH_BUSY_H
#define TESTS_CLOTH_BUSY_H

#include "fixture.h"

typedef struct wearer {
    blw_vec3 position, wind;
    blw_quat rotation;
    float scale, weight;
    blw_cloth_collider colliders[2];
} wearer;

enum {
    ROWS = 3,
    VERTICES = ROWS * STRIP_COLUMNS
};

/* The second variant hangs from a hinge, and has every option on. */
typedef struct variant {
    sheet_kind kind;
    bool has_options;
} variant;

fixture* make_busy(variant which, const blw_context* context, size_t count);
wearer random_wearer(random_source* random);

/* Points a step's inputs at the wearers. */
void follow(blw_cloth_step_desc* step, const wearer* wearers, size_t stride);

#endif
