/* Baked files in tests. */
#ifndef TESTS_SUPPORT_BAKED_H
#define TESTS_SUPPORT_BAKED_H

#include "support/seal.h"
#include "support/test.h"

typedef struct test_file {
    unsigned char* bytes; /* Of exactly `size`, to be freed with free(). */
    size_t size;
    blw_baked opened;
} test_file;

test_file test_file_write(const blw_baked_item* items, size_t count);

/* A committed file, as "v1/timeline.blw", from tests/baked. */
test_file test_file_read(const char* path);

/* Loads from the file, uses what it loaded, and destroys that. */
typedef blw_result test_load(const blw_baked* file, void* user, blw_error* error);

/* Changes each byte after the header in a few ways, with a right checksum. Each load must pass or fail cleanly, and
 * some must do each. */
void assert_survives_changed_bytes(test_file file, test_load* load, void* user);

#endif
