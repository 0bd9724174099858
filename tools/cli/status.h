/* How the command ends, and how it says why. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include "billow/base.h"

/* The exit status. A function that returns a failure has already printed its message. */
typedef enum status {
    STATUS_OK = 0,
    STATUS_BAD_INPUT = 1,
    STATUS_BAD_USAGE = 2
} status;

/* Prints a line on standard error. The arguments may hold any bytes. */
__attribute__((format(printf, 1, 2))) void report_line(const char* format, ...);

#define BAD_INPUT(...) (report_line(__VA_ARGS__), (status)STATUS_BAD_INPUT)
#define BAD_USAGE(...) (report_line(__VA_ARGS__), (status)STATUS_BAD_USAGE)
#define OUT_OF_MEMORY() BAD_INPUT("out of memory")

/* Returns from the caller if the call fails. */
#define TRY(call)                    \
    do {                             \
        const status tried = (call); \
        if (tried != STATUS_OK) {    \
            return tried;            \
        }                            \
    } while (0)

/* For a library call that was given `error`. */
static inline status status_of(blw_result result, const blw_error* error) {
    return result == BLW_OK ? STATUS_OK : BAD_INPUT("%s", error->message);
}

#endif
