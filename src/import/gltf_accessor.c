/* From buffers, through buffer views and accessors, to floats. */
#include "import/gltf.h"
#include "import/uri.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct buffer_view {
    blwi_bytes bytes;
    uint64_t stride; /* 0 is tightly packed. */
} buffer_view;

static blw_result read_buffer(blwi_gltf* gltf, uint32_t index, blwi_bytes* kept) {
    blwi_load* load = gltf->load;
    BLWI_ASSERT(index < json_array_size(gltf->buffers) && kept->data == NULL);
    const json_t* buffer = json_array_get(gltf->buffers, index);
    uint64_t length = 0;
    const char* uri = NULL;
    BLWI_TRY(blwi_json_count(load, buffer, "byteLength", BLWI_REQUIRED, &length));
    BLWI_TRY(blwi_json_string(load, buffer, "uri", BLWI_OPTIONAL, &uri));
    blwi_bytes bytes = index == 0 ? gltf->binary_chunk : (blwi_bytes){0};
    if (uri != NULL) {
        BLWI_TRY(blwi_uri_read(load, uri, &bytes));
    }
    if (bytes.data == NULL) {
        return BLWI_MALFORMED(load, "it has no uri, and is not a GLB's binary chunk");
    }
    if (bytes.size < length) {
        return BLWI_MALFORMED(load, "it is truncated: byteLength is %" PRIu64 ", but there are %zu bytes", length,
                              bytes.size);
    }
    *kept = (blwi_bytes){bytes.data, (size_t)length};
    return BLW_OK;
}

static blw_result read_view(blwi_gltf* gltf, const json_t* json, buffer_view* view) {
    blwi_load* load = gltf->load;
    uint32_t index = 0;
    uint64_t offset = 0;
    uint64_t length = 0;
    BLWI_TRY(blwi_json_index(load, blwi_json_get(json, "buffer"), "buffer", "buffers", json_array_size(gltf->buffers),
                             &index));
    BLWI_TRY(blwi_json_count(load, json, "byteOffset", BLWI_OPTIONAL, &offset));
    BLWI_TRY(blwi_json_count(load, json, "byteLength", BLWI_REQUIRED, &length));
    BLWI_TRY(blwi_json_count(load, json, "byteStride", BLWI_OPTIONAL, &view->stride));
    blwi_bytes* buffer = &gltf->buffer_bytes[index];
    if (buffer->data == NULL) {
        BLWI_TRY(blwi_json_in_item(load, read_buffer(gltf, index, buffer), "buffers", index, NULL));
    }
    if (offset + length > buffer->size) {
        return BLWI_MALFORMED(load, "it is out of range: it ends at byte %" PRIu64 ", but buffers[%" PRIu32 "] has %zu",
                              offset + length, index, buffer->size);
    }
    view->bytes = (blwi_bytes){buffer->data + (size_t)offset, (size_t)length};
    return BLW_OK;
}

/* Follows an object's bufferView and byteOffset to `count` elements, of which there is at least one. */
static blw_result find_elements(blwi_gltf* gltf, const json_t* object, uint64_t count, size_t element_size,
                                blwi_elements* elements) {
    blwi_load* load = gltf->load;
    uint32_t index = 0;
    uint64_t offset = 0;
    buffer_view view = {0};
    BLWI_ASSERT(count > 0 && element_size > 0);
    BLWI_TRY(blwi_json_index(load, blwi_json_get(object, "bufferView"), "bufferView", "bufferViews",
                             json_array_size(gltf->views), &index));
    BLWI_TRY(blwi_json_count(load, object, "byteOffset", BLWI_OPTIONAL, &offset));
    const blw_result result = read_view(gltf, json_array_get(gltf->views, index), &view);
    BLWI_TRY(blwi_json_in_item(load, result, "bufferViews", index, NULL));
    const uint64_t stride = view.stride != 0 ? view.stride : element_size;
    if (stride < element_size) {
        return BLWI_MALFORMED(load, "the byteStride of bufferViews[%" PRIu32 "] is less than an element's %zu bytes",
                              index, element_size);
    }
    const uint64_t first_end = offset + element_size;
    if (first_end > view.bytes.size || count - 1 > (view.bytes.size - first_end) / stride) {
        return BLWI_MALFORMED(load,
                              "it is out of range: %" PRIu64 " elements from byte %" PRIu64
                              " do not fit the %zu bytes of bufferViews[%" PRIu32 "]",
                              count, offset, view.bytes.size, index);
    }
    *elements = (blwi_elements){view.bytes.data + (size_t)offset, (size_t)stride};
    return BLW_OK;
}

static blw_result read_component_type(blwi_load* load, const json_t* object, blwi_component_type* type) {
    static const blwi_component_type types[] = {
        {.code = 5120, .size = 1, .is_signed = true},
        {.code = 5121, .size = 1},
        {.code = 5122, .size = 2, .is_signed = true},
        {.code = 5123, .size = 2},
        {.code = 5125, .size = 4},
        {.code = 5126, .size = 4, .is_signed = true, .is_float = true},
    };
    uint64_t code = 0;
    BLWI_TRY(blwi_json_count(load, object, "componentType", BLWI_REQUIRED, &code));
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        if (types[i].code == code) {
            *type = types[i];
            return BLW_OK;
        }
    }
    return BLWI_MALFORMED(load, "componentType is %" PRIu64 ", which glTF does not have", code);
}

static const char* element_type_name(size_t width) {
    switch (width) {
    case 1:
        return "SCALAR";
    case 3:
        return "VEC3";
    case 4:
        return "VEC4";
    default:
        BLWI_ASSERT(width == BLWI_MAT4_FLOATS);
        return "MAT4";
    }
}

static blw_result describe(blwi_gltf* gltf, const json_t* json, blwi_accessor* accessor) {
    blwi_load* load = gltf->load;
    const char* type = "";
    BLWI_TRY(blwi_json_string(load, json, "type", BLWI_REQUIRED, &type));
    if (strcmp(type, element_type_name(accessor->width)) != 0) {
        return BLWI_MALFORMED(load, "type is \"%.*s\" where %s is needed", BLWI_SHOWN(type),
                              element_type_name(accessor->width));
    }
    BLWI_TRY(read_component_type(load, json, &accessor->component));
    BLWI_TRY(blwi_json_flag(load, json, "normalized", &accessor->normalised));
    BLWI_TRY(blwi_json_count(load, json, "count", BLWI_REQUIRED, &accessor->count));
    if (accessor->count == 0) {
        return BLWI_MALFORMED(load, "count is 0, but must be at least 1");
    }
    if (blwi_json_get(json, "bufferView") == NULL) {
        return BLW_OK;
    }
    return find_elements(gltf, json, accessor->count, accessor->width * accessor->component.size, &accessor->elements);
}

blw_result blwi_accessor_find(blwi_gltf* gltf, const json_t* object, const char* key, size_t width,
                              blwi_accessor* accessor) {
    blwi_load* load = gltf->load;
    *accessor = (blwi_accessor){.width = width};
    BLWI_TRY(blwi_json_index(load, blwi_json_get(object, key), key, "accessors", json_array_size(gltf->accessors),
                             &accessor->index));
    const blw_result result = describe(gltf, json_array_get(gltf->accessors, accessor->index), accessor);
    return blwi_json_in_item(load, result, "accessors", accessor->index, NULL);
}

static float decode_integer(const blwi_accessor* accessor, uint32_t bits) {
    BLWI_ASSERT(!accessor->component.is_float);
    const int64_t span = INT64_C(1) << (8U * accessor->component.size);
    const int64_t largest = (accessor->component.is_signed ? span / 2 : span) - 1;
    const int64_t number = bits > largest ? bits - span : bits;
    if (!accessor->normalised) {
        return (float)number;
    }
    return number < -largest ? -1.0F : (float)number / (float)largest;
}

static void decode_element(const blwi_accessor* accessor, const uint8_t* bytes, float* values) {
    const size_t size = accessor->component.size;
    for (size_t i = 0; i < accessor->width; i++) {
        const uint32_t bits = blwi_little_endian(bytes + i * size, size);
        if (accessor->component.is_float) {
            memcpy(&values[i], &bits, sizeof bits);
        } else {
            values[i] = decode_integer(accessor, bits);
        }
    }
}

static blw_result find_sparse_part(blwi_gltf* gltf, const json_t* sparse, const char* key, uint64_t count,
                                   size_t element_size, blwi_elements* elements) {
    json_t* part = NULL;
    BLWI_TRY(blwi_json_field(gltf->load, sparse, key, JSON_OBJECT, BLWI_REQUIRED, &part));
    BLWI_TRY_IN(find_elements(gltf, part, count, element_size, elements), gltf->load->error, "%s", key);
    return BLW_OK;
}

static blw_result apply_sparse(blwi_gltf* gltf, const blwi_accessor* accessor, const json_t* sparse, float* values) {
    blwi_load* load = gltf->load;
    uint64_t count = 0;
    blwi_component_type index_type = {0};
    BLWI_TRY(blwi_json_count(load, sparse, "count", BLWI_REQUIRED, &count));
    if (count == 0 || count > accessor->count) {
        return BLWI_MALFORMED(load, "count is %" PRIu64 ", but must be from 1 to the accessor's %" PRIu64, count,
                              accessor->count);
    }
    BLWI_TRY_IN(read_component_type(load, blwi_json_get(sparse, "indices"), &index_type), load->error, "indices");
    if (index_type.is_signed) {
        return BLWI_MALFORMED(load, "indices must be unsigned integers");
    }
    blwi_elements indices = {0};
    blwi_elements elements = {0};
    BLWI_TRY(find_sparse_part(gltf, sparse, "indices", count, index_type.size, &indices));
    BLWI_TRY(find_sparse_part(gltf, sparse, "values", count, accessor->width * accessor->component.size, &elements));
    for (size_t i = 0; i < count; i++) {
        const uint32_t target = blwi_little_endian(indices.data + i * indices.stride, index_type.size);
        if (target >= accessor->count) {
            return BLWI_MALFORMED(load, "index %" PRIu32 " is out of range: the accessor has %" PRIu64 " elements",
                                  target, accessor->count);
        }
        decode_element(accessor, elements.data + i * elements.stride, values + target * accessor->width);
    }
    return BLW_OK;
}

static void decode_dense(const blwi_accessor* accessor, float* values) {
    if (accessor->elements.data == NULL) {
        memset(values, 0, (size_t)accessor->count * accessor->width * sizeof *values);
        return;
    }
    BLWI_ASSERT(accessor->elements.stride >= accessor->width * accessor->component.size);
    for (size_t i = 0; i < accessor->count; i++) {
        decode_element(accessor, accessor->elements.data + i * accessor->elements.stride, values + i * accessor->width);
    }
}

static blw_result read_values(blwi_gltf* gltf, const blwi_accessor* accessor, float* values) {
    blwi_load* load = gltf->load;
    const json_t* json = json_array_get(gltf->accessors, accessor->index);
    json_t* sparse = NULL;
    BLWI_ASSERT(accessor->count * accessor->width <= load->numbers.used); /* So it was checked against the limit. */
    decode_dense(accessor, values);
    BLWI_TRY(blwi_json_field(load, json, "sparse", JSON_OBJECT, BLWI_OPTIONAL, &sparse));
    if (sparse != NULL) {
        BLWI_TRY_IN(apply_sparse(gltf, accessor, sparse, values), load->error, "sparse");
    }
    for (size_t i = 0; i < accessor->count * accessor->width; i++) {
        if (!(fabsf(values[i]) <= (float)BLWI_LARGEST_NUMBER)) {
            return BLWI_MALFORMED(load, "element %zu is NaN, infinite or beyond +-1e30", i / accessor->width);
        }
    }
    return BLW_OK;
}

blw_result blwi_accessor_read(blwi_gltf* gltf, const blwi_accessor* accessor, float* values) {
    return blwi_json_in_item(gltf->load, read_values(gltf, accessor, values), "accessors", accessor->index, NULL);
}
