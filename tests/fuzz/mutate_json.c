/* Most byte mutations break a JSON text, and would test only the parser. This mutator changes one value instead. */
#include "scenes/random.h"

#include <jansson.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

/* libFuzzer looks it up by name, so it must be visible. */
__attribute__((visibility("default"))) size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                                                      unsigned seed);

enum {
    MOST_STRING_BYTES = 1024
};

/* An item of an array or an object. */
typedef struct place {
    json_t* parent;
    size_t index;
    const char* key;
    json_t* value;
} place;

/* Each of the places seen so far is equally likely to be the chosen one. */
/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth. */
static void choose_place(json_t* parent, random_source* random, uint32_t* seen, place* chosen) {
    void* entry = json_object_iter(parent);
    for (size_t i = 0; i < json_array_size(parent) || entry != NULL; i++) {
        json_t* value = entry != NULL ? json_object_iter_value(entry) : json_array_get(parent, i);
        if (random_below(random, ++*seen) == 0) {
            *chosen = (place){parent, i, json_object_iter_key(entry), value};
        }
        choose_place(value, random, seen, chosen);
        entry = json_object_iter_next(parent, entry);
    }
}

static place any_place(json_t* root, random_source* random) {
    place chosen = {0};
    uint32_t seen = 0;
    choose_place(root, random, &seen, &chosen);
    return chosen;
}

static json_t* changed_number(double number, random_source* random) {
    static const double edges[] = {0,    1,     2,      -1,     0.5,    255,  5120,  5121,  5122,  5123,  5125,
                                   5126, 65536, 0x1p31, 0x1p32, 0x1p53, 1e30, -1e30, 1e-30, 1e-42, 1e300, 4294967295};
    if (random_below(random, 2) == 0) {
        return json_real(edges[random_below(random, sizeof edges / sizeof edges[0])]);
    }
    return json_real(number + (double)random_between(random, -4, 4));
}

static json_t* changed_string(const json_t* string) {
    uint8_t text[MOST_STRING_BYTES] = {0};
    const size_t length = json_string_length(string) < sizeof text ? json_string_length(string) : sizeof text;
    memcpy(text, json_string_value(string), length);
    return json_stringn((const char*)text, LLVMFuzzerMutate(text, length, sizeof text));
}

static void change(json_t* root, random_source* random) {
    const place target = any_place(root, random);
    const place donor = any_place(root, random);
    const uint32_t choice = random_below(random, 8);
    if (choice == 0) {
        json_array_remove(target.parent, target.index);
        json_object_del(target.parent, target.key);
    } else if (choice == 1) {
        json_array_append_new(target.parent, json_deep_copy(target.value));
        json_object_set_new(target.parent, donor.key, json_deep_copy(donor.value));
    } else {
        json_t* value = NULL;
        if (choice > 2 && json_is_number(target.value)) {
            value = changed_number(json_number_value(target.value), random);
        } else if (choice > 2 && json_is_string(target.value)) {
            value = changed_string(target.value);
        } else {
            value = json_deep_copy(donor.value);
        }
        (void)(target.key != NULL ? json_object_set_new(target.parent, target.key, value)
                                  : json_array_set_new(target.parent, target.index, value));
    }
}

/* What follows the JSON is a neighbouring file, which is kept. */
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
    random_source random = {seed};
    json_error_t end = {0};
    json_t* root = random_below(&random, 3) > 0
                       ? json_loadb((const char*)data, size, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &end)
                       : NULL;
    if (root == NULL) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    change(root, &random);
    const size_t rest = size - (size_t)end.position;
    const size_t length = json_dumpb(root, NULL, 0, JSON_COMPACT);
    if (length > 0 && length + rest <= max_size) {
        memmove(data + length, data + end.position, rest);
        size = json_dumpb(root, (char*)data, length, JSON_COMPACT) + rest;
    }
    json_decref(root);
    return size;
}
