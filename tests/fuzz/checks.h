/* What the fuzz targets hold true, beyond what the sanitizers see. */
#ifndef TESTS_FUZZ_CHECKS_H
#define TESTS_FUZZ_CHECKS_H

#include "billow/timeline.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))

__attribute__((noreturn)) void check_failed(const char* condition, const char* file, int line);

/* Whether a call passed. One that failed must have left its code and a message, and this clears them. */
bool passed(blw_result result, blw_error* error);

/* Zeroed, of exactly this size, and never NULL. */
__attribute__((returns_nonnull)) void* exact_block(size_t count, size_t size);

/* A batch gives finite values and unit rotations, with the bits that `twin` gives and that single reads give. */
void check_sampling(const blw_timeline* timeline, const blw_timeline* twin, const blw_batch* batch);

/* What loads from a baked file must be written as it was read. */
void check_rewriting(blw_baked_item item, size_t stored_size);

#endif
