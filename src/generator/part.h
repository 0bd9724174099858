/* What one part of a generator does. A recipe holds these, and each generator has copies. */
#ifndef BLWI_GENERATOR_PART_H
#define BLWI_GENERATOR_PART_H

#include "billow/recipe.h"
#include "core/assert.h"

#include <string.h>

enum {
    BLWI_PART_ALIGNMENT = 16,
    BLWI_REPEAT_FOREVER = -1
};

/* Saves hold these values. */
typedef enum blwi_part_kind {
    BLWI_PART_COUNT,
    BLWI_PART_RAMP,
    BLWI_PART_BODY,
    BLWI_PART_SEQUENCE,
    BLWI_PART_REPEAT,
    BLWI_PART_MAP,
    BLWI_PART_PIPE,
    BLWI_PART_ZIP,
    BLWI_PART_TAP,
    BLWI_PART_STORE /* Also a discard, which has no address. */
} blwi_part_kind;

typedef struct blwi_part {
    blwi_part_kind kind;
    int32_t count; /* Of values or repeats. */
    uint32_t first_child;
    uint32_t child_count;
    size_t input_size;
    size_t output_size;
    size_t state_size;
    size_t hashed_size;
    size_t buffer_size; /* For a child's value that is not the part's own output, an easing, or a type's name. */
    void* user;         /* A store's address. */
    union {
        struct {
            const blw_easing* easing; /* A copy that the builder or the generator owns. */
            float from, to;
        } ramp;
        blw_generator_body* body;
        blw_map_function* map;
        blw_tap_function* tap;
        size_t right_offset; /* In a zip's pair. */
    } as;
} blwi_part;

/* The spelling by which types are matched. */
static inline const char* blwi_type_spelling(const char* name, size_t size) {
    return size == sizeof(int32_t) && strcmp(name, "int") == 0 ? "int32_t" : name;
}

static inline size_t blwi_round_up(size_t size, size_t multiple) {
    BLWI_ASSERT(multiple > 0);
    return (size + multiple - 1) / multiple * multiple;
}

#endif
