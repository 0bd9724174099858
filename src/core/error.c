#include "core/error.h"

#include "core/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = sizeof(((blw_error*)NULL)->message)
};

/* Formats at most `most` bytes into `text`, which is zeroed and has room for two more: one to see where the cut falls.
 */
static void format_cut(char* text, size_t most, const char* format, va_list arguments) {
    vsnprintf(text, most + 2, format, arguments);
    text[blwi_utf8_cut(text, strlen(text), most)] = '\0';
}

void blwi_error_set(blw_error* error, blw_result code, const char* format, ...) {
    if (error == NULL) {
        return;
    }
    char text[MESSAGE_BYTES + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    format_cut(text, MESSAGE_BYTES - 1, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, text, MESSAGE_BYTES);
}

void blwi_error_prefix(blw_error* error, const char* format, ...) {
    if (error == NULL) {
        return;
    }
    /* Half the message at most, so that a long name cannot push out the cause. */
    char prefix[MESSAGE_BYTES / 2 + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    format_cut(prefix, MESSAGE_BYTES / 2 - 1, format, arguments);
    va_end(arguments);
    blwi_error_set(error, error->code, "%s: %s", prefix, error->message);
}

blw_result blwi_builder_check(const blw_error* first, blw_error* error) {
    if (first == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_MEMORY, "the builder is NULL, as when there was no memory to create it");
    }
    if (first->code != BLW_OK && error != NULL) {
        *error = *first;
    }
    return first->code;
}
