/* JSON, through Jansson: parsing within limits, and reading fields with messages that name them.
 *
 * A field that is null counts as absent. An absent optional field leaves the result as it was. */
#ifndef BLWI_IMPORT_JSON_H
#define BLWI_IMPORT_JSON_H

#include "import/load.h"

#include <jansson.h>

/* What a track or a skeleton can hold. */
#define BLWI_LARGEST_NUMBER 1e30

typedef enum blwi_presence {
    BLWI_OPTIONAL = 0,
    BLWI_REQUIRED
} blwi_presence;

/* Parses a text whose top value is an object. The caller frees the document with json_decref. */
blw_result blwi_json_parse(blwi_load* load, blwi_bytes text, json_t** document);

/* NULL if the field is absent, or `object` is no object. */
json_t* blwi_json_get(const json_t* object, const char* key);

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
