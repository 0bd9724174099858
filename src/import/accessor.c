#include "import/accessor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    WORD = 4 /* The size of a decoded number, be it a float or an index. */
};

/* One accessor on its way into an array of floats or of indices. */
typedef struct decoder {
    blwi_load* load;
    const blwi_accessor* accessor;
    bool keeps_bits; /* Floats are already floats, and indices stay integers. */
    unsigned char* output;
} decoder;

static float integer_to_float(const blwi_accessor* accessor, uint32_t bits) {
    BLWI_ASSERT(!accessor->component.is_float);
    const int64_t span = INT64_C(1) << (8U * accessor->component.size);
    const int64_t largest = (accessor->component.is_signed ? span / 2 : span) - 1;
    const int64_t number = bits > largest ? bits - span : bits;
    if (!accessor->normalised) {
        return (float)number;
    }
    return number < -largest ? -1.0F : (float)number / (float)largest;
}

static void decode_element(const decoder* job, const uint8_t* bytes, size_t element) {
    const size_t size = job->accessor->component.size;
    const size_t width = job->accessor->width;
    unsigned char* output = job->output + element * width * WORD;
    for (size_t i = 0; i < width; i++) {
        const uint32_t bits = blwi_little_endian(bytes + i * size, size);
        if (job->keeps_bits) {
            memcpy(output + i * WORD, &bits, WORD);
        } else {
            const float value = integer_to_float(job->accessor, bits);
            memcpy(output + i * WORD, &value, WORD);
        }
    }
}

/* Packed floats are most of what is read. */
static void copy_words(const uint8_t* bytes, size_t count, unsigned char* output) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = blwi_little_endian(bytes + i * WORD, WORD);
        memcpy(output + i * WORD, &bits, WORD);
    }
}

static blw_result decode_dense(const decoder* job) {
    const blwi_accessor* accessor = job->accessor;
    if (!blwi_buffer_exists(accessor->elements.bytes)) {
        memset(job->output, 0, (size_t)blwi_accessor_numbers(accessor) * WORD);
        return BLW_OK;
    }
    BLWI_ASSERT(accessor->elements.stride >= (size_t)accessor->width * accessor->component.size);
    const uint8_t* bytes = NULL;
    BLWI_TRY(blwi_buffer_fetch(job->load, accessor->elements.bytes, &job->load->fetched[0], &bytes));
    if (job->keeps_bits && accessor->elements.stride == (size_t)accessor->width * WORD &&
        accessor->component.size == WORD) {
        copy_words(bytes, (size_t)blwi_accessor_numbers(accessor), job->output);
        return BLW_OK;
    }
    for (size_t i = 0; i < accessor->count; i++) {
        decode_element(job, bytes + i * accessor->elements.stride, i);
    }
    return BLW_OK;
}

static blw_result decode_sparse(const decoder* job, const blwi_sparse* sparse) {
    blwi_load* load = job->load;
    const uint8_t* indices = NULL;
    const uint8_t* values = NULL;
    BLWI_TRY(blwi_buffer_fetch(load, sparse->indices.bytes, &load->fetched[0], &indices));
    BLWI_TRY(blwi_buffer_fetch(load, sparse->values.bytes, &load->fetched[1], &values));
    for (size_t i = 0; i < sparse->count; i++) {
        const uint32_t element = blwi_little_endian(indices + i * sparse->indices.stride, sparse->index_size);
        if (element >= job->accessor->count) {
            return BLWI_MALFORMED(load,
                                  "sparse: index %" PRIu32 " is out of range: the accessor has %" PRIu64 " elements",
                                  element, job->accessor->count);
        }
        decode_element(job, values + i * sparse->values.stride, element);
    }
    return BLW_OK;
}

static blw_result decode(decoder job) {
    BLWI_ASSERT(blwi_accessor_numbers(job.accessor) <= INT32_MAX); /* No limit can be raised past this. */
    BLWI_TRY(decode_dense(&job));
    return job.accessor->sparse != NULL ? decode_sparse(&job, job.accessor->sparse) : BLW_OK;
}

static blw_result read_floats(blwi_load* load, const blwi_accessor* accessor, float* values) {
    BLWI_TRY(decode((decoder){load, accessor, accessor->component.is_float, (unsigned char*)values}));
    for (size_t i = 0; i < blwi_accessor_numbers(accessor); i++) {
        if (!(fabsf(values[i]) <= (float)BLWI_LARGEST_NUMBER)) {
            return BLWI_MALFORMED(load, "element %zu is NaN, infinite or beyond +-1e30", i / accessor->width);
        }
    }
    return BLW_OK;
}

blw_result blwi_accessor_read(blwi_load* load, const blwi_accessor* accessor, float* values) {
    BLWI_TRY_IN(read_floats(load, accessor, values), load->error, "accessors[%" PRIu32 "]", accessor->index);
    return BLW_OK;
}

blw_result blwi_accessor_read_indices(blwi_load* load, const blwi_accessor* accessor, uint32_t* values) {
    if (accessor->component.is_signed) {
        return BLWI_MALFORMED(load, "accessors[%" PRIu32 "] must hold unsigned integers", accessor->index);
    }
    BLWI_TRY_IN(decode((decoder){load, accessor, true, (unsigned char*)values}), load->error, "accessors[%" PRIu32 "]",
                accessor->index);
    return BLW_OK;
}
