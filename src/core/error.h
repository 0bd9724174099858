/* The one error formatter. */
#ifndef BLWI_CORE_ERROR_H
#define BLWI_CORE_ERROR_H

#include "billow/base.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define BLWI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define BLWI_PRINTF(format_index)
#endif

/* `error` may be NULL. The arguments may point into its present message. */
void blwi_error_set(blw_error* error, blw_result code, const char* format, ...) BLWI_PRINTF(3);

/* Puts "<context>: " before the message that a failed callee left. */
void blwi_error_prefix(blw_error* error, const char* format, ...) BLWI_PRINTF(2);

/* Reports a builder's first error, which it keeps so that its calls need no checking. NULL is a builder that is NULL.
 */
blw_result blwi_builder_check(const blw_error* first, blw_error* error);

/* Fills the error and is the code. A macro, so that static analysis sees which code is returned. */
#define BLWI_FAIL(error, code, ...) (blwi_error_set(error, code, __VA_ARGS__), (blw_result)(code))

#define BLWI_FAIL_MEMORY(error, what) BLWI_FAIL(error, BLW_ERROR_MEMORY, "out of memory for %s", what)

/* Returns from the caller if the call fails. */
#define BLWI_TRY(call)                        \
    do {                                      \
        const blw_result blwi_tried = (call); \
        if (blwi_tried != BLW_OK) {           \
            return blwi_tried;                \
        }                                     \
    } while (0)

/* The same, and says where the fault is: the other arguments are blwi_error_prefix's. */
#define BLWI_TRY_IN(call, error, ...)              \
    do {                                           \
        const blw_result blwi_tried = (call);      \
        if (blwi_tried != BLW_OK) {                \
            blwi_error_prefix(error, __VA_ARGS__); \
            return blwi_tried;                     \
        }                                          \
    } while (0)

/* Returns an argument error from the caller unless the condition holds. */
#define BLWI_REQUIRE(condition, error, ...)                           \
    do {                                                              \
        if (!(condition)) {                                           \
            return BLWI_FAIL(error, BLW_ERROR_ARGUMENT, __VA_ARGS__); \
        }                                                             \
    } while (0)

#endif
