#include "cli/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool is_printable(uint32_t code) {
    static const uint32_t refused[][2] = {
        {0x00, 0x1F},     {0x7F, 0x9F},                                               /* Controls. */
        {0x61C, 0x61C},   {0x200E, 0x200F}, {0x2028, 0x202E},       {0x2066, 0x2069}, /* Directions and line breaks. */
        {0xD800, 0xDFFF}, {0xFFFE, 0xFFFF}, {0x110000, UINT32_MAX},                   /* Not characters. */
    };
    for (size_t i = 0; i < sizeof refused / sizeof refused[0]; i++) {
        if (code >= refused[i][0] && code <= refused[i][1]) {
            return false;
        }
    }
    return true;
}

/* The bytes of the first character, or 0 if it may not be shown. */
static size_t printable_prefix(const char* text) {
    static const uint32_t lowest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned lead = (unsigned char)text[0];
    if (is_continuation(text[0]) || lead >= 0xF8) {
        return 0;
    }
    const size_t bytes = 1U + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t code = bytes == 1 ? lead : lead & (0x7FU >> bytes);
    for (size_t i = 1; i < bytes; i++) {
        if (!is_continuation(text[i])) {
            return 0;
        }
        code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    return code >= lowest_code[bytes] && is_printable(code) ? bytes : 0;
}

char* text_printable(const char* text, char* buffer, size_t size) {
    static const char ellipsis[] = "...";
    size_t used = 0;
    size_t cut = 0; /* The last boundary at which the ellipsis fits. */
    while (*text != '\0') {
        char escape[sizeof "\\xFF"];
        const size_t plain = printable_prefix(text);
        const size_t bytes =
            plain > 0 ? plain : (size_t)snprintf(escape, sizeof escape, "\\x%02X", (unsigned char)*text);
        if (used + bytes >= size) {
            memcpy(buffer + cut, ellipsis, sizeof ellipsis);
            return buffer;
        }
        memcpy(buffer + used, plain > 0 ? text : escape, bytes);
        text += plain > 0 ? plain : 1;
        used += bytes;
        cut = used + sizeof ellipsis <= size ? used : cut;
    }
    buffer[used] = '\0';
    return buffer;
}

size_t text_length(const char* text) {
    size_t length = 0;
    for (; *text != '\0'; text++) {
        length += !is_continuation(*text);
    }
    return length;
}

bool text_ends_with(const char* text, const char* ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}
