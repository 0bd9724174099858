/* JSON, through Jansson: parsing within limits, and reading fields with messages that name them.
 *
 * A field that is null counts as absent. An absent optional field leaves the result as it was. */
#ifndef BLWI_IMPORT_JSON_H
#define BLWI_IMPORT_JSON_H

#include "import/buffer.h"

#include <jansson.h>

typedef enum blwi_presence {
    BLWI_OPTIONAL = 0,
    BLWI_REQUIRED
} blwi_presence;

typedef struct blwi_json_document {
    json_t* root;
    blwi_bytes text; /* As UTF-8. */
    bool repeats_keys;
} blwi_json_document;

/* Parses a text whose top value is an object. The caller frees the root with json_decref, after a failure too. Of a
 * key that is repeated, the last value wins. */
blw_result blwi_json_parse(blwi_load* load, blwi_buffer file, blwi_json_document* document);

/* Fails if a key is repeated in an object that is the value of a field with this name, `depth` levels down. */
blw_result blwi_json_check_unique_keys(blwi_load* load, const blwi_json_document* document, const char* field,
                                       size_t depth);

/* Where a string ends, from the byte after its opening quote. At or past the text's end if it does not. */
static inline size_t blwi_json_closing_quote(blwi_bytes text, size_t at) {
    while (at < text.size && text.data[at] != '"') {
        at += text.data[at] == '\\' ? 2 : 1;
    }
    return at;
}

/* NULL if the field is absent, or `object` is no object. */
json_t* blwi_json_get(const json_t* object, const char* key);

/* The object that a glTF object has for an extension, or NULL. */
json_t* blwi_json_extension(const json_t* object, const char* name);

/* An object, an array, a string or a number (JSON_REAL). */
blw_result blwi_json_field(blwi_load* load, const json_t* object, const char* key, json_type type,
                           blwi_presence presence, json_t** value);

/* An array of objects. */
blw_result blwi_json_list(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                          json_t** list);

blw_result blwi_json_string(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                            const char** value);
blw_result blwi_json_flag(blwi_load* load, const json_t* object, const char* key, bool* value);

/* A whole number from 0 to 2^53. */
blw_result blwi_json_count(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                           uint64_t* value);

/* An index into one of the file's lists, which has `count` items. `value` may be NULL, which is an error. */
blw_result blwi_json_index(blwi_load* load, const json_t* value, const char* label, const char* list_name, size_t count,
                           uint32_t* index);

/* The same for a required field, and one of the file's arrays. */
blw_result blwi_json_reference(blwi_load* load, const json_t* object, const char* key, const char* list_name,
                               const json_t* list, uint32_t* index);

/* The same where it does not matter what is wrong: BLW_NONE if the field is no index into the array. */
uint32_t blwi_json_find_index(const json_t* object, const char* key, const json_t* list);

/* An optional number within the range of a track. */
blw_result blwi_json_float(blwi_load* load, const json_t* object, const char* key, float* value);

/* An optional array of exactly `count` numbers, each within the range of a track. */
blw_result blwi_json_floats(blwi_load* load, const json_t* object, const char* key, size_t count, float* values);

/* Whether the value is a whole number in the range. */
bool blwi_json_is_whole(const json_t* value, double least, double most);

/* Puts an item before the error's message, as `animations[2] "Walk"`. `item` may be NULL. */
void blwi_json_prefix_item(blwi_load* load, const char* list_name, size_t index, const json_t* item);

/* Passes a result on. A failure's message gains the item that it concerns. */
static inline blw_result blwi_json_in_item(blwi_load* load, blw_result result, const char* list_name, size_t index,
                                           const json_t* item) {
    if (result != BLW_OK) {
        blwi_json_prefix_item(load, list_name, index, item);
    }
    return result;
}

#endif
