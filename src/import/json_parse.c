/* All that must happen before Jansson sees a text: it takes no byte-order mark, sets no bound on its memory, and
 * converts numbers through the locale. */
#include "import/json.h"

#include <locale.h>
#include <string.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_MASK = 0xFC00,
    FIRST_PAIRED_CODE = 0x10000
};

static bool has_prefix(blwi_bytes text, const char* prefix) {
    return text.size >= strlen(prefix) && memcmp(text.data, prefix, strlen(prefix)) == 0;
}

static size_t put_utf8(uint32_t code, uint8_t* out) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    BLWI_ASSERT(code <= 0x10FFFF);
    const size_t extra = (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code >= FIRST_PAIRED_CODE);
    for (size_t i = extra; i > 0; i--) {
        out[i] = (uint8_t)(0x80U | (code & 0x3FU));
        code >>= 6U;
    }
    out[0] = (uint8_t)(leads[extra] | code);
    return extra + 1;
}

static uint32_t utf16_unit(blwi_bytes text, size_t index) {
    BLWI_ASSERT(index < text.size / 2);
    const size_t high = text.data[0] == 0xFF ? 1 : 0;
    return (uint32_t)text.data[2 * index + high] << 8U | text.data[2 * index + 1 - high];
}

/* Windows tools save text this way. A lone surrogate comes out as bad UTF-8, which the parser then reports. */
static blw_result convert_utf16(blwi_load* load, blwi_bytes* text) {
    const size_t units = text->size / 2;
    uint8_t* utf8 = blwi_load_scratch(load, units, 3);
    if (utf8 == NULL) {
        return BLW_ERROR_MEMORY;
    }
    size_t size = 0;
    for (size_t i = 1; i < units; i++) {
        uint32_t code = utf16_unit(*text, i);
        const uint32_t next = i + 1 < units ? utf16_unit(*text, i + 1) : 0;
        if ((code & SURROGATE_MASK) == HIGH_SURROGATE && (next & SURROGATE_MASK) == LOW_SURROGATE) {
            code = FIRST_PAIRED_CODE + ((code - HIGH_SURROGATE) << 10U) + (next - LOW_SURROGATE);
            i++;
        }
        size += put_utf8(code, utf8 + size);
    }
    BLWI_ASSERT(size <= 3 * units);
    *text = (blwi_bytes){utf8, size};
    return BLW_OK;
}

static bool is_space(uint8_t letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

static blw_result make_plain_utf8(blwi_load* load, blwi_bytes* text) {
    if (has_prefix(*text, "\xFF\xFE") || has_prefix(*text, "\xFE\xFF")) {
        BLWI_TRY(convert_utf16(load, text));
    }
    if (has_prefix(*text, "\xEF\xBB\xBF")) {
        *text = (blwi_bytes){text->data + 3, text->size - 3};
    }
    /* Some GLB writers pad with zeros, and a caller may count a string's terminator. */
    while (text->size > 0 && (text->data[text->size - 1] == 0 || is_space(text->data[text->size - 1]))) {
        text->size--;
    }
    return BLW_OK;
}

static blw_result check_opening(blwi_load* load, blwi_bytes text) {
    size_t first = 0;
    while (first < text.size && is_space(text.data[first])) {
        first++;
    }
    if (first == text.size) {
        return BLWI_MALFORMED(load, "the file is empty");
    }
    if (has_prefix(text, "version https://git-lfs")) {
        return BLWI_MALFORMED(load, "the file is a Git LFS pointer; fetch the real one with `git lfs pull`");
    }
    if (blw_is_baked(text.data, text.size)) {
        return BLWI_MALFORMED(load, "the file is already baked, so there is nothing to import");
    }
    if (text.data[first] != '{') {
        return BLWI_MALFORMED(load, "the file is neither GLB nor a JSON object, so it is not glTF or a sprite sheet");
    }
    return BLW_OK;
}

/* Every value but the top one follows a comma, or is the first in its array or object. */
static blw_result check_size(blwi_load* load, blwi_bytes text) {
    static const bool is_structural[UINT8_MAX + 1] = {
        ['{'] = true, ['}'] = true, ['['] = true, [']'] = true, [','] = true, ['"'] = true};
    const size_t room = load->json_values.limit - load->json_values.used;
    size_t values = 1;
    size_t depth = 0;
    bool just_opened = false;
    for (size_t at = 0; at < text.size && values <= room; at++) {
        const uint8_t letter = text.data[at];
        if (just_opened ? is_space(letter) : !is_structural[letter]) {
            continue;
        }
        const bool closes = letter == '}' || letter == ']';
        values += letter == ',' || (just_opened && !closes) ? 1 : 0;
        just_opened = letter == '{' || letter == '[';
        if (just_opened && ++depth > load->max_depth) {
            return BLWI_FAIL(load->error, BLW_ERROR_LIMIT,
                             "the JSON is nested past the limit of %zu levels (limits.max_depth)", load->max_depth);
        }
        if (closes && depth > 0) {
            depth--;
        } else if (letter == '"') {
            at = blwi_json_closing_quote(text, at + 1);
        }
    }
    return blwi_load_count(load, &load->json_values, values);
}

static json_t* parse(const blwi_json_document* document, json_error_t* parse_error) {
    const size_t flags = JSON_DECODE_INT_AS_REAL | (document->repeats_keys ? 0 : JSON_REJECT_DUPLICATES);
    return json_loadb((const char*)document->text.data, document->text.size, flags, parse_error);
}

/* Only this thread's locale changes, and only meanwhile. False if that could not be done. */
static bool parse_in_c_locale(blwi_json_document* document, json_error_t* parse_error) {
#ifdef _WIN32
    char previous[256];
    const int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    (void)snprintf(previous, sizeof previous, "%s", setlocale(LC_NUMERIC, NULL));
    (void)setlocale(LC_NUMERIC, "C");
    document->root = parse(document, parse_error);
    (void)setlocale(LC_NUMERIC, previous);
    if (mode != -1) {
        (void)_configthreadlocale(mode);
    }
#else
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain == (locale_t)0) {
        return false;
    }
    locale_t previous = uselocale(plain);
    document->root = parse(document, parse_error);
    uselocale(previous);
    freelocale(plain);
#endif
    return true;
}

static blw_result report_parse_error(blwi_load* load, const json_error_t* parse_error) {
    /* Jansson leaves the text empty when most of its allocations fail. */
    if (parse_error->text[0] == '\0' || json_error_code(parse_error) == json_error_out_of_memory) {
        return BLWI_FAIL_MEMORY(load->error, "parsing the JSON");
    }
    const char* advice = "";
    if (json_error_code(parse_error) == json_error_invalid_utf8) {
        advice = "; save the file as UTF-8";
    } else if (json_error_code(parse_error) == json_error_premature_end_of_input) {
        advice = "; the file seems truncated";
    }
    return BLWI_MALFORMED(load, "bad JSON at line %d, column %d: %s%s", parse_error->line, parse_error->column,
                          parse_error->text, advice);
}

/* A C string would end at a NUL, so each becomes the replacement character, whose escape is as long. */
static blw_result replace_nuls(blwi_load* load, blwi_bytes* text) {
    static const uint8_t nul[] = {'\\', 'u', '0', '0', '0', '0'};
    static const uint8_t replacement[] = {'\\', 'u', 'F', 'F', 'F', 'D'};
    uint8_t* copy = blwi_load_scratch(load, text->size, 1);
    if (copy == NULL) {
        return BLW_ERROR_MEMORY;
    }
    text->data = memcpy(copy, text->data, text->size);
    for (size_t at = 0; at + sizeof nul <= text->size; at += copy[at] == '\\' ? 2 : 1) {
        if (memcmp(copy + at, nul, sizeof nul) == 0) {
            memcpy(copy + at, replacement, sizeof replacement);
        }
    }
    return BLW_OK;
}

/* Most files need one pass. Each of the two repairs costs another, and is made at most once. */
static blw_result parse_with_repairs(blwi_load* load, blwi_json_document* document) {
    bool has_replaced_nuls = false;
    for (;;) {
        json_error_t parse_error = {0};
        if (!parse_in_c_locale(document, &parse_error)) {
            return BLWI_FAIL_MEMORY(load->error, "the C locale");
        }
        if (document->root != NULL) {
            return BLW_OK;
        }
        const enum json_error_code code = json_error_code(&parse_error);
        if (code == json_error_duplicate_key && !document->repeats_keys) {
            document->repeats_keys = true;
            BLWI_TRY(blwi_load_warn(load, "line %d: %s; of each repeated key, the last is used", parse_error.line,
                                    parse_error.text));
        } else if ((code == json_error_null_character || code == json_error_null_byte_in_key) && !has_replaced_nuls) {
            has_replaced_nuls = true;
            BLWI_TRY(replace_nuls(load, &document->text));
            BLWI_TRY(blwi_load_warn(load, "line %d: a string holds \\u0000; each is read as U+FFFD", parse_error.line));
        } else {
            return report_parse_error(load, &parse_error);
        }
    }
}

blw_result blwi_json_parse(blwi_load* load, blwi_buffer file, blwi_json_document* document) {
    *document = (blwi_json_document){0};
    BLWI_TRY(blwi_buffer_load(load, file, &document->text));
    BLWI_TRY(make_plain_utf8(load, &document->text));
    BLWI_TRY(check_opening(load, document->text));
    BLWI_TRY(check_size(load, document->text));
    return parse_with_repairs(load, document);
}
