#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message that is cut short must not end inside a UTF-8 character of a name. */
static void drop_cut_character(char* text, size_t length) {
    while (length > 0 && ((unsigned char)text[length - 1] & 0xC0U) == 0x80U) {
        length--;
    }
    if (length > 0 && (unsigned char)text[length - 1] >= 0xC0U) {
        length--;
    }
    text[length] = '\0';
}

void blwi_error_set(blw_error* error, blw_result code, const char* format, ...) {
    if (error == NULL) {
        return;
    }
    char text[sizeof error->message] = "";
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof text) {
        drop_cut_character(text, sizeof text - 1);
    }
    error->code = code;
    memcpy(error->message, text, sizeof text);
}

void blwi_error_prefix(blw_error* error, const char* format, ...) {
    if (error == NULL) {
        return;
    }
    /* Half the message at most, so that a long name cannot push out the cause. */
    char prefix[sizeof error->message / 2] = "";
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof prefix) {
        drop_cut_character(prefix, sizeof prefix - 1);
    }
    blwi_error_set(error, error->code, "%s: %s", prefix, error->message);
}
