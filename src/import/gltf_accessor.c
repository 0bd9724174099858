/* From an accessor's JSON to the place and the form of its numbers. */
#include "import/gltf.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_STRIDE = 252 /* As glTF says. */
};

/* Follows an object's bufferView and byteOffset to `count` elements. */
static blw_result find_elements(blwi_gltf* gltf, const json_t* object, uint64_t count, size_t element_size,
                                blwi_elements* elements) {
    BLWI_ASSERT(count > 0 && element_size > 0);
    blwi_load* load = gltf->load;
    uint64_t offset = 0;
    blwi_gltf_view view;
    BLWI_TRY(blwi_gltf_find_view(gltf, object, &view));
    BLWI_TRY(blwi_json_count(load, object, "byteOffset", BLWI_OPTIONAL, &offset));
    const uint64_t stride = view.stride != 0 ? view.stride : element_size;
    if (stride < element_size) {
        return BLWI_MALFORMED(load, "the byteStride of bufferViews[%" PRIu32 "] is less than an element's %zu bytes",
                              view.index, element_size);
    }
    /* From disk, the gaps between elements are read too, and no limit counts them. */
    if (stride > MAX_STRIDE && view.bytes.data == NULL) {
        return BLWI_MALFORMED(load, "the byteStride of bufferViews[%" PRIu32 "] is over %d", view.index, MAX_STRIDE);
    }
    const uint64_t first_end = offset + element_size;
    if (first_end > view.bytes.size || count - 1 > (view.bytes.size - first_end) / stride) {
        return BLWI_MALFORMED(load,
                              "it is out of range: %" PRIu64 " elements from byte %" PRIu64
                              " do not fit the %zu bytes of bufferViews[%" PRIu32 "]",
                              count, offset, view.bytes.size, view.index);
    }
    const size_t size = (size_t)((count - 1) * stride) + element_size;
    *elements = (blwi_elements){blwi_buffer_part(view.bytes, (size_t)offset, size), (size_t)stride};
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

static blw_result read_width(blwi_load* load, const json_t* json, uint32_t needed, blwi_accessor* accessor) {
    static const struct {
        char name[8];
        uint32_t width;
        bool pads_integers; /* To four bytes a column. */
    } types[] = {{"SCALAR", 1, false},
                 {"VEC2", 2, false},
                 {"VEC3", 3, false},
                 {"VEC4", 4, false},
                 {"MAT4", BLWI_MAT4_FLOATS, false},
                 {"MAT2", 4, true},
                 {"MAT3", 9, true}};
    const char* name = "";
    const char* needed_name = needed == BLWI_ANY_TYPE ? "SCALAR, a vector or a matrix of floats" : "SCALAR or a vector";
    BLWI_TRY(blwi_json_string(load, json, "type", BLWI_REQUIRED, &name));
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        const bool is_needed = !types[i].pads_integers && types[i].width == needed;
        const bool is_vector = !types[i].pads_integers && types[i].width <= 4;
        const bool suits = is_needed || (needed == BLWI_ANY_VECTOR && is_vector) ||
                           (needed == BLWI_ANY_TYPE && (is_vector || accessor->component.is_float));
        if (suits && strcmp(name, types[i].name) == 0) {
            accessor->width = types[i].width;
            return BLW_OK;
        }
        needed_name = is_needed ? types[i].name : needed_name;
    }
    return BLWI_MALFORMED(load, "type is \"%.*s\" where %s is needed", BLWI_SHOWN(name), needed_name);
}

static size_t element_size_of(const blwi_accessor* accessor) {
    return (size_t)accessor->width * accessor->component.size;
}

static blw_result find_sparse(blwi_gltf* gltf, const json_t* json, blwi_accessor* accessor) {
    blwi_load* load = gltf->load;
    uint64_t count = 0;
    json_t* indices = NULL;
    json_t* values = NULL;
    blwi_component_type index_type = {0};
    BLWI_TRY(blwi_json_count(load, json, "count", BLWI_REQUIRED, &count));
    if (count == 0 || count > accessor->count) {
        return BLWI_MALFORMED(load, "count is %" PRIu64 ", but must be from 1 to the accessor's %" PRIu64, count,
                              accessor->count);
    }
    BLWI_TRY(blwi_json_field(load, json, "indices", JSON_OBJECT, BLWI_REQUIRED, &indices));
    BLWI_TRY(blwi_json_field(load, json, "values", JSON_OBJECT, BLWI_REQUIRED, &values));
    BLWI_TRY_IN(read_component_type(load, indices, &index_type), load->error, "indices");
    if (index_type.is_signed) {
        return BLWI_MALFORMED(load, "indices must be unsigned integers");
    }
    blwi_sparse* sparse = blwi_load_buffer_memory(load, 1, sizeof *sparse);
    if (sparse == NULL) {
        return BLW_ERROR_MEMORY;
    }
    BLWI_TRY_IN(find_elements(gltf, indices, count, index_type.size, &sparse->indices), load->error, "indices");
    BLWI_TRY_IN(find_elements(gltf, values, count, element_size_of(accessor), &sparse->values), load->error, "values");
    sparse->count = (size_t)count;
    sparse->index_size = index_type.size;
    accessor->sparse = sparse;
    return BLW_OK;
}

static blw_result describe(blwi_gltf* gltf, const json_t* json, uint32_t width, blwi_accessor* accessor) {
    blwi_load* load = gltf->load;
    json_t* sparse = NULL;
    BLWI_TRY(read_component_type(load, json, &accessor->component));
    BLWI_TRY(read_width(load, json, width, accessor));
    BLWI_TRY(blwi_json_flag(load, json, "normalized", &accessor->normalised));
    BLWI_TRY(blwi_json_count(load, json, "count", BLWI_REQUIRED, &accessor->count));
    if (accessor->count == 0) {
        return BLWI_MALFORMED(load, "count is 0, but must be at least 1");
    }
    if (blwi_json_get(json, "bufferView") != NULL) {
        BLWI_TRY(find_elements(gltf, json, accessor->count, element_size_of(accessor), &accessor->elements));
    }
    BLWI_TRY(blwi_json_field(load, json, "sparse", JSON_OBJECT, BLWI_OPTIONAL, &sparse));
    if (sparse != NULL) {
        BLWI_TRY_IN(find_sparse(gltf, sparse, accessor), load->error, "sparse");
    }
    return BLW_OK;
}

blw_result blwi_gltf_find_accessor(blwi_gltf* gltf, const json_t* object, const char* key, uint32_t width,
                                   blwi_accessor* accessor) {
    blwi_load* load = gltf->load;
    *accessor = (blwi_accessor){0};
    BLWI_TRY(blwi_json_reference(load, object, key, "accessors", gltf->accessors, &accessor->index));
    const blw_result result = describe(gltf, json_array_get(gltf->accessors, accessor->index), width, accessor);
    return blwi_json_in_item(load, result, "accessors", accessor->index, NULL);
}

bool blwi_gltf_accessor_is_empty(const blwi_gltf* gltf, const json_t* object, const char* key) {
    const json_t* accessor = json_array_get(gltf->accessors, blwi_json_find_index(object, key, gltf->accessors));
    return blwi_json_is_whole(json_object_get(accessor, "count"), 0, 0);
}
