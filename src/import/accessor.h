/* A glTF accessor that has been checked and found, but not yet decoded. It refers to no JSON. */
#ifndef BLWI_IMPORT_ACCESSOR_H
#define BLWI_IMPORT_ACCESSOR_H

#include "import/buffer.h"

typedef struct blwi_component_type {
    uint16_t code;
    uint8_t size;
    bool is_signed;
    bool is_float;
} blwi_component_type;

/* Evenly spaced elements. The bytes run from the first one's start to the last one's end. */
typedef struct blwi_elements {
    blwi_buffer bytes;
    size_t stride;
} blwi_elements;

/* Elements that replace some of an accessor's. */
typedef struct blwi_sparse {
    size_t count;
    size_t index_size;
    blwi_elements indices, values;
} blwi_sparse;

typedef struct blwi_accessor {
    uint64_t count;
    uint32_t index;
    uint32_t width; /* Components in an element. */
    blwi_component_type component;
    bool normalised;
    blwi_elements elements;    /* Absent bytes stand for zeros. */
    const blwi_sparse* sparse; /* Or NULL. */
} blwi_accessor;

static inline uint64_t blwi_accessor_numbers(const blwi_accessor* accessor) {
    return accessor->count * accessor->width;
}

/* Writes all its numbers, which are finite. Count them against a limit first. */
blw_result blwi_accessor_read(blwi_load* load, const blwi_accessor* accessor, float* values);

/* The same for indices. It is an error if the components are not unsigned integers. */
blw_result blwi_accessor_read_indices(blwi_load* load, const blwi_accessor* accessor, uint32_t* values);

#endif
