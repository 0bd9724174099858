/* Finding a repeated key where the last must not win. Jansson forbids all or none. */
#include "import/json.h"

#include <string.h>

/* The string whose quotes are at these two places, with its escapes decoded. NULL if memory ran out. */
static json_t* decode_string(blwi_bytes text, size_t opening, size_t closing) {
    return json_loadb((const char*)text.data + opening, closing + 1 - opening, JSON_DECODE_ANY, NULL);
}

/* What a scan for repeated keys knows at one place in the text. */
typedef struct key_scan {
    const char* field;
    size_t field_depth;
    size_t depth;
    bool in_field;
    json_t* seen; /* The field's keys so far. */
} key_scan;

static blw_result visit_key(blwi_load* load, key_scan* scan, const char* key) {
    if (key == NULL) {
        return BLWI_FAIL_MEMORY(load->error, "parsing the JSON");
    }
    if (scan->depth == scan->field_depth) {
        scan->in_field = strcmp(key, scan->field) == 0;
        json_decref(scan->seen);
        scan->seen = scan->in_field ? json_object() : NULL;
        return BLW_OK;
    }
    if (json_object_get(scan->seen, key) != NULL) {
        return BLWI_MALFORMED(load, "%s has the duplicate key \"%.*s\", so one of the two would be lost", scan->field,
                              BLWI_SHOWN(key));
    }
    return json_object_set_new(scan->seen, key, json_null()) == 0 ? BLW_OK
                                                                  : BLWI_FAIL_MEMORY(load->error, "parsing the JSON");
}

/* The text has been parsed, so every colon outside a string follows a key. */
static blw_result scan_keys(blwi_load* load, blwi_bytes text, key_scan* scan) {
    size_t opening = 0;
    size_t closing = 0;
    for (size_t at = 0; at < text.size; at++) {
        const uint8_t letter = text.data[at];
        if (letter == '"') {
            opening = at;
            at = closing = blwi_json_closing_quote(text, at + 1);
        } else if (letter == '{' || letter == '[') {
            scan->depth++;
        } else if (letter == '}' || letter == ']') {
            scan->in_field = scan->in_field && scan->depth > scan->field_depth;
            scan->depth--;
        } else if (letter == ':' &&
                   (scan->depth == scan->field_depth || (scan->in_field && scan->depth == scan->field_depth + 1))) {
            json_t* key = decode_string(text, opening, closing);
            const blw_result result = visit_key(load, scan, json_string_value(key));
            json_decref(key);
            BLWI_TRY(result);
        }
    }
    return BLW_OK;
}

blw_result blwi_json_check_unique_keys(blwi_load* load, const blwi_json_document* document, const char* field,
                                       size_t depth) {
    if (!document->repeats_keys) {
        return BLW_OK;
    }
    key_scan scan = {.field = field, .field_depth = depth};
    const blw_result result = scan_keys(load, document->text, &scan);
    json_decref(scan.seen);
    return result;
}
