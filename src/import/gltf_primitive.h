/* One primitive of a glTF mesh, and the steps that read it. */
#ifndef BLWI_IMPORT_GLTF_PRIMITIVE_H
#define BLWI_IMPORT_GLTF_PRIMITIVE_H

#include "import/gltf.h"

typedef struct blwi_primitive_reader {
    blwi_gltf* gltf;
    const json_t* json;
    const json_t* attributes;
    uint32_t mesh;
    size_t index;
    blw_primitive* primitive;
    uint32_t joint_count; /* One more than the highest joint that has a weight, or 0. */
} blwi_primitive_reader;

/* What a mesh can hold. */
#define BLWI_LARGEST_COORDINATE 1e15F

/* Memory for `count` numbers that lasts as long as the asset, counted against limits.max_mesh_numbers. */
blw_result blwi_primitive_allocate(const blwi_primitive_reader* reader, uint64_t count, size_t size, void** memory);

/* Finds an accessor in the attributes or in a morph target. It must have an element for each vertex. */
blw_result blwi_primitive_find_attribute(const blwi_primitive_reader* reader, const json_t* object, const char* key,
                                         uint32_t width, blwi_accessor* accessor);

/* Reads such an accessor into the asset. `values` stays as it was if the object has no such key. */
blw_result blwi_primitive_read_attribute(const blwi_primitive_reader* reader, const json_t* object, const char* key,
                                         uint32_t width, float** values);

/* Says which primitive a warning is about. */
blw_result blwi_primitive_warn(const blwi_primitive_reader* reader, const char* what);

/* Each needs the vertex count. */
blw_result blwi_primitive_read_indices(const blwi_primitive_reader* reader);
blw_result blwi_primitive_read_influences(blwi_primitive_reader* reader);
blw_result blwi_primitive_read_material(const blwi_primitive_reader* reader);

#endif
