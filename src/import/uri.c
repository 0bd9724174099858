#include "import/uri.h"

#include "import/source.h"

#include <string.h>

/* These avoid <ctype.h>, which follows the locale. */
static int lower_case(int letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool starts_with(const char* text, const char* lower_case_prefix) {
    for (size_t i = 0; lower_case_prefix[i] != '\0'; i++) {
        if (lower_case(text[i]) != lower_case_prefix[i]) {
            return false;
        }
    }
    return true;
}

static int hex_digit(int letter) {
    const int lower = lower_case(letter);
    if (lower >= 'a' && lower <= 'f') {
        return lower - 'a' + 10;
    }
    return lower >= '0' && lower <= '9' ? lower - '0' : -1;
}

/* Decodes %-escapes into terminated memory. A lone % stays, since some exporters escape nothing. */
static uint8_t* unescape(blwi_load* load, const char* text, size_t* size) {
    uint8_t* plain = blwi_load_buffer_memory(load, strlen(text) + 1, 1);
    if (plain == NULL) {
        return NULL;
    }
    size_t length = 0;
    while (*text != '\0') {
        if (text[0] == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0) {
            plain[length++] = (uint8_t)(hex_digit(text[1]) * 16 + hex_digit(text[2]));
            text += 3;
        } else {
            plain[length++] = (uint8_t)*text++;
        }
    }
    *size = length;
    return plain;
}

/* Decodes in place. Padding is optional, and line breaks are skipped. */
static blw_result decode_base64(blwi_load* load, uint8_t* text, size_t* size) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t digit_plus_one[UINT8_MAX + 1] = {0};
    for (size_t i = 0; alphabet[i] != '\0'; i++) {
        digit_plus_one[(uint8_t)alphabet[i]] = (uint8_t)(i + 1);
    }
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    size_t length = 0;
    bool padded = false;
    for (size_t i = 0; i < *size; i++) {
        const uint8_t letter = text[i];
        if (digit_plus_one[letter] != 0 && !padded) {
            bits = (bits & UINT8_MAX) << 6U | (digit_plus_one[letter] - 1U);
            bit_count += 6;
            if (bit_count >= 8) {
                bit_count -= 8;
                text[length++] = (uint8_t)(bits >> bit_count);
            }
        } else if (letter == '=') {
            padded = true;
        } else if (letter != '\r' && letter != '\n') {
            return BLWI_MALFORMED(load, "the data URI is not base64 at character %zu", i);
        }
    }
    BLWI_ASSERT(length <= *size);
    *size = length;
    return BLW_OK;
}

static blw_result read_embedded(blwi_load* load, const char* uri, blwi_buffer* buffer) {
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1;
    const char* comma = strchr(uri, ',');
    if (comma == NULL) {
        return BLWI_MALFORMED(load, "the data URI has no comma before its data");
    }
    uint8_t* data = unescape(load, comma + 1, &buffer->size);
    if (data == NULL) {
        return BLW_ERROR_MEMORY;
    }
    buffer->data = data;
    const bool is_base64 = (size_t)(comma - uri) >= marker_length && starts_with(comma - marker_length, marker);
    return is_base64 ? decode_base64(load, data, &buffer->size) : BLW_OK;
}

bool blwi_uri_is_embedded(const char* uri) {
    return starts_with(uri, "data:");
}

blw_result blwi_uri_file_name(blwi_load* load, const char* uri, const char** name) {
    size_t length = 0;
    *name = (const char*)unescape(load, uri, &length);
    if (*name == NULL) {
        return BLW_ERROR_MEMORY;
    }
    if (strlen(*name) != length) {
        return BLWI_MALFORMED(load, "the URI \"%.*s\" holds a zero byte", BLWI_SHOWN(uri));
    }
    return BLW_OK;
}

blw_result blwi_uri_open(blwi_load* load, const char* uri, blwi_buffer* buffer) {
    if (blwi_uri_is_embedded(uri)) {
        return read_embedded(load, uri, buffer);
    }
    const char* name = NULL;
    BLWI_TRY(blwi_uri_file_name(load, uri, &name));
    return blwi_source_neighbour(load, name, buffer);
}
