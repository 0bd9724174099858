/* A primitive's arrays, from accessors into the asset. */
#include "import/gltf_primitive.h"

#include <inttypes.h>
#include <math.h>

blw_result blwi_primitive_allocate(const blwi_primitive_reader* reader, uint64_t count, size_t size, void** memory) {
    blwi_load* load = reader->gltf->load;
    BLWI_TRY(blwi_load_count(load, &load->mesh_numbers, count));
    *memory = blwi_load_allocate(load, &reader->gltf->asset->blocks, (size_t)count, size);
    return *memory != NULL ? BLW_OK : BLW_ERROR_MEMORY;
}

blw_result blwi_primitive_find_attribute(const blwi_primitive_reader* reader, const json_t* object, const char* key,
                                         uint32_t width, blwi_accessor* accessor) {
    blwi_load* load = reader->gltf->load;
    const size_t vertex_count = reader->primitive->vertices.vertex_count;
    BLWI_TRY_IN(blwi_gltf_find_accessor(reader->gltf, object, key, width, accessor), load->error, "%s", key);
    if (accessor->count != vertex_count) {
        return BLWI_MALFORMED(load, "%s: accessors[%" PRIu32 "] has %" PRIu64 " elements, but there are %zu vertices",
                              key, accessor->index, accessor->count, vertex_count);
    }
    return BLW_OK;
}

blw_result blwi_primitive_read_attribute(const blwi_primitive_reader* reader, const json_t* object, const char* key,
                                         uint32_t width, float** values) {
    blwi_load* load = reader->gltf->load;
    if (blwi_json_get(object, key) == NULL) {
        return BLW_OK;
    }
    blwi_accessor accessor;
    void* memory = NULL;
    BLWI_TRY(blwi_primitive_find_attribute(reader, object, key, width, &accessor));
    BLWI_TRY(blwi_primitive_allocate(reader, blwi_accessor_numbers(&accessor), sizeof **values, &memory));
    float* numbers = memory;
    BLWI_TRY_IN(blwi_accessor_read(load, &accessor, numbers), load->error, "%s", key);
    for (size_t i = 0; i < blwi_accessor_numbers(&accessor); i++) {
        if (fabsf(numbers[i]) > BLWI_LARGEST_COORDINATE) {
            return BLWI_MALFORMED(load, "%s: vertex %zu is beyond +-1e15", key, i / accessor.width);
        }
    }
    *values = numbers;
    return BLW_OK;
}

blw_result blwi_primitive_warn(const blwi_primitive_reader* reader, const char* what) {
    return blwi_load_warn(reader->gltf->load, "meshes[%" PRIu32 "]: primitives[%zu]: %s", reader->mesh, reader->index,
                          what);
}
