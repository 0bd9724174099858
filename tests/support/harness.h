/* The one harness that holds every backend against scalar.
 *
 * A case makes its objects in run->context, takes its arrays from harness_input and harness_output, fills the inputs
 * from run->random, and makes its batch calls over the ranges that harness_next_range gives. The harness runs it at
 * many counts: first on scalar, packed and in one range, and then on every backend, with padded strides, split ranges
 * and flush-to-zero. Every output must have the first run's bits, and no byte around an element may change. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include "support/test.h"

typedef struct harness_array {
    void* data;
    size_t stride;
} harness_array;

typedef struct harness_run {
    const blw_context* context;
    size_t count;         /* Entities. */
    random_source random; /* The same in every run with this count. */
    const void* user;
    struct harness_state* state;
} harness_run;

typedef struct harness_case {
    void (*run)(harness_run* run);
    const void* user;
    size_t max_count; /* 0 is 600, which is past two blocks of every kernel. */
    size_t granule;   /* Ranges begin at multiples of this. 0 is 1. */
} harness_case;

/* Arrays of run->count elements, aligned as asked and no better. An input ends at its last element, so that a
 * sanitizer sees a read past it. The harness frees them. */
harness_array harness_input(harness_run* run, size_t size, size_t alignment);
harness_array harness_output(harness_run* run, size_t size, size_t alignment);

/* Adds a value, as a state hash, to what is compared. */
void harness_record(harness_run* run, uint64_t value);

/* Gives ranges that cover the entities. After it returns false, it starts over. */
bool harness_next_range(harness_run* run, size_t* first, size_t* count);

void harness_check(harness_case test);

static inline void* harness_at(harness_array array, size_t index) {
    return (char*)array.data + index * array.stride;
}

#endif
