#include "import/json.h"

#include <math.h>

#define LARGEST_COUNT 0x1p53

json_t* blwi_json_get(const json_t* object, const char* key) {
    json_t* value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

json_t* blwi_json_extension(const json_t* object, const char* name) {
    return blwi_json_get(json_object_get(object, "extensions"), name);
}

static const char* type_name(json_type type) {
    switch (type) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_STRING:
        return "a string";
    default:
        BLWI_ASSERT(type == JSON_REAL);
        return "a number";
    }
}

blw_result blwi_json_field(blwi_load* load, const json_t* object, const char* key, json_type type,
                           blwi_presence presence, json_t** value) {
    json_t* found = blwi_json_get(object, key);
    if (found == NULL) {
        return presence == BLWI_REQUIRED ? BLWI_MALFORMED(load, "%s is missing", key) : BLW_OK;
    }
    if (json_typeof(found) != type) {
        return BLWI_MALFORMED(load, "%s must be %s", key, type_name(type));
    }
    *value = found;
    return BLW_OK;
}

blw_result blwi_json_list(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                          json_t** list) {
    BLWI_TRY(blwi_json_field(load, object, key, JSON_ARRAY, presence, list));
    for (size_t i = 0; i < json_array_size(*list); i++) {
        if (!json_is_object(json_array_get(*list, i))) {
            return BLWI_MALFORMED(load, "%s[%zu] must be an object", key, i);
        }
    }
    return BLW_OK;
}

blw_result blwi_json_string(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                            const char** value) {
    json_t* found = NULL;
    BLWI_TRY(blwi_json_field(load, object, key, JSON_STRING, presence, &found));
    if (found != NULL) {
        *value = json_string_value(found);
    }
    return BLW_OK;
}

blw_result blwi_json_flag(blwi_load* load, const json_t* object, const char* key, bool* value) {
    const json_t* found = blwi_json_get(object, key);
    if (found == NULL) {
        return BLW_OK;
    }
    if (!json_is_boolean(found)) {
        return BLWI_MALFORMED(load, "%s must be true or false", key);
    }
    *value = json_is_true(found);
    return BLW_OK;
}

bool blwi_json_is_whole(const json_t* value, double least, double most) {
    BLWI_ASSERT(least >= -LARGEST_COUNT && most <= LARGEST_COUNT); /* So the cast below is defined. */
    const double number = json_real_value(value);
    return json_is_real(value) && number >= least && number <= most && (double)(int64_t)number == number;
}

blw_result blwi_json_count(blwi_load* load, const json_t* object, const char* key, blwi_presence presence,
                           uint64_t* value) {
    json_t* found = NULL;
    BLWI_TRY(blwi_json_field(load, object, key, JSON_REAL, presence, &found));
    if (found == NULL) {
        return BLW_OK;
    }
    if (!blwi_json_is_whole(found, 0, LARGEST_COUNT)) {
        return BLWI_MALFORMED(load, "%s is %.16g, but must be a whole number from 0 to 2^53", key,
                              json_real_value(found));
    }
    *value = (uint64_t)json_real_value(found);
    return BLW_OK;
}

blw_result blwi_json_index(blwi_load* load, const json_t* value, const char* label, const char* list_name, size_t count,
                           uint32_t* index) {
    BLWI_ASSERT(count < BLW_NONE);
    if (!json_is_real(value)) {
        return BLWI_MALFORMED(load, "%s %s", label, value == NULL ? "is missing" : "must be a number");
    }
    if (!blwi_json_is_whole(value, 0, (double)count - 1)) {
        return BLWI_MALFORMED(load, "%s is %.16g, which is out of range: the number of %s is %zu", label,
                              json_real_value(value), list_name, count);
    }
    *index = (uint32_t)json_real_value(value);
    return BLW_OK;
}

blw_result blwi_json_reference(blwi_load* load, const json_t* object, const char* key, const char* list_name,
                               const json_t* list, uint32_t* index) {
    return blwi_json_index(load, blwi_json_get(object, key), key, list_name, json_array_size(list), index);
}

uint32_t blwi_json_find_index(const json_t* object, const char* key, const json_t* list) {
    const json_t* value = json_object_get(object, key);
    return blwi_json_is_whole(value, 0, (double)json_array_size(list) - 1) ? (uint32_t)json_real_value(value)
                                                                           : BLW_NONE;
}

blw_result blwi_json_float(blwi_load* load, const json_t* object, const char* key, float* value) {
    json_t* found = NULL;
    BLWI_TRY(blwi_json_field(load, object, key, JSON_REAL, BLWI_OPTIONAL, &found));
    if (fabs(json_real_value(found)) > BLWI_LARGEST_NUMBER) {
        return BLWI_MALFORMED(load, "%s must be within +-1e30", key);
    }
    *value = found != NULL ? (float)json_real_value(found) : *value;
    return BLW_OK;
}

blw_result blwi_json_floats(blwi_load* load, const json_t* object, const char* key, size_t count, float* values) {
    json_t* array = NULL;
    BLWI_TRY(blwi_json_field(load, object, key, JSON_ARRAY, BLWI_OPTIONAL, &array));
    if (array == NULL) {
        return BLW_OK;
    }
    if (json_array_size(array) != count) {
        return BLWI_MALFORMED(load, "%s must have %zu numbers, not %zu", key, count, json_array_size(array));
    }
    for (size_t i = 0; i < count; i++) {
        const json_t* item = json_array_get(array, i);
        if (!json_is_real(item) || fabs(json_real_value(item)) > BLWI_LARGEST_NUMBER) {
            return BLWI_MALFORMED(load, "%s[%zu] must be a number within +-1e30", key, i);
        }
        values[i] = (float)json_real_value(item);
    }
    return BLW_OK;
}

void blwi_json_prefix_item(blwi_load* load, const char* list_name, size_t index, const json_t* item) {
    const char* name = json_string_value(json_object_get(item, "name"));
    if (name != NULL && name[0] != '\0') {
        blwi_error_prefix(load->error, "%s[%zu] \"%.*s\"", list_name, index, BLWI_SHOWN(name));
    } else {
        blwi_error_prefix(load->error, "%s[%zu]", list_name, index);
    }
}
