/* Shortening text without ending inside a character. */
#ifndef BLWI_CORE_UTF8_H
#define BLWI_CORE_UTF8_H

#include <stddef.h>

/* How many bytes to keep of a text of `length`, to have at most `most`. Byte `most` is read if the text is longer. */
static inline size_t blwi_utf8_cut(const char* text, size_t length, size_t most) {
    if (length <= most) {
        return length;
    }
    while (most > 0 && ((unsigned char)text[most] & 0xC0U) == 0x80U) {
        most--;
    }
    return most;
}

#endif
