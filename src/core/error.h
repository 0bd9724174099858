/* The one error formatter. */
#ifndef BLWI_ERROR_H
#define BLWI_ERROR_H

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

/* Returns an argument error from the caller unless the condition holds. */
#define BLWI_REQUIRE(condition, error, ...)                           \
    do {                                                              \
        if (!(condition)) {                                           \
            return BLWI_FAIL(error, BLW_ERROR_ARGUMENT, __VA_ARGS__); \
        }                                                             \
    } while (0)

#endif
