/* A primitive's base colour: the material's factor and texture, and the vertex colours. */
#include "core/dvector.h"
#include "import/gltf_primitive.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const json_t* item_of(const blwi_gltf* gltf, const char* list_name, uint32_t index) {
    return json_array_get(json_object_get(gltf->root, list_name), index);
}

static blw_result follow(const blwi_gltf* gltf, const json_t* object, const char* key, const char* list_name,
                         uint32_t* index) {
    return blwi_json_reference(gltf->load, object, key, list_name, json_object_get(gltf->root, list_name), index);
}

/* An image in a newer format is named by an extension, such as EXT_texture_webp, often with no plain one beside it. */
static blw_result find_image(const blwi_gltf* gltf, const json_t* texture_info, uint32_t* image) {
    uint32_t index = 0;
    BLWI_TRY(follow(gltf, texture_info, "index", "textures", &index));
    const json_t* holder = item_of(gltf, "textures", index);
    json_t* extensions = json_object_get(holder, "extensions");
    for (void* entry = json_object_iter(extensions); entry != NULL && blwi_json_get(holder, "source") == NULL;
         entry = json_object_iter_next(extensions, entry)) {
        holder = json_object_iter_value(entry);
    }
    return blwi_json_in_item(gltf->load, follow(gltf, holder, "source", "images", image), "textures", index, NULL);
}

/* As KHR_texture_transform says: scale, then rotate, then move. gltfpack undoes its quantisation this way. */
static blw_result transform_texcoords(blwi_load* load, const json_t* transform, float* texcoords, size_t count) {
    float offset[] = {0, 0};
    float scale[] = {1, 1};
    float angle = 0;
    BLWI_TRY(blwi_json_floats(load, transform, "offset", 2, offset));
    BLWI_TRY(blwi_json_floats(load, transform, "scale", 2, scale));
    BLWI_TRY(blwi_json_float(load, transform, "rotation", &angle));
    const double sine = sin((double)angle);
    const double cosine = cos((double)angle);
    for (size_t i = 0; i < count; i++) {
        const double u = (double)texcoords[2 * i] * scale[0];
        const double v = (double)texcoords[2 * i + 1] * scale[1];
        texcoords[2 * i] = blwi_narrow(offset[0] + cosine * u + sine * v);
        texcoords[2 * i + 1] = blwi_narrow(offset[1] - sine * u + cosine * v);
    }
    return BLW_OK;
}

/* `texture_info` may be NULL, and then the first set is read as it is. */
static blw_result read_texcoords(const blwi_primitive_reader* reader, const json_t* texture_info) {
    blwi_load* load = reader->gltf->load;
    const json_t* transform = blwi_json_extension(texture_info, "KHR_texture_transform");
    uint64_t set = 0;
    BLWI_TRY(blwi_json_count(load, texture_info, "texCoord", BLWI_OPTIONAL, &set));
    BLWI_TRY(blwi_json_count(load, transform, "texCoord", BLWI_OPTIONAL, &set));
    char key[32];
    (void)snprintf(key, sizeof key, "TEXCOORD_%" PRIu64, set);
    float* texcoords = NULL;
    BLWI_TRY(blwi_primitive_read_attribute(reader, reader->attributes, key, 2, &texcoords));
    if (texcoords == NULL) {
        return texture_info != NULL ? BLWI_MALFORMED(load, "the base colour texture needs %s", key) : BLW_OK;
    }
    if (transform != NULL) {
        BLWI_TRY_IN(transform_texcoords(load, transform, texcoords, reader->primitive->vertices.vertex_count),
                    load->error, "KHR_texture_transform");
    }
    reader->primitive->texcoords = (const blw_vec2*)texcoords;
    return BLW_OK;
}

static blw_result read_colours(const blwi_primitive_reader* reader) {
    blwi_load* load = reader->gltf->load;
    const size_t count = reader->primitive->vertices.vertex_count;
    if (blwi_json_get(reader->attributes, "COLOR_0") == NULL) {
        return BLW_OK;
    }
    blwi_accessor accessor;
    void* memory = NULL;
    BLWI_TRY(blwi_primitive_find_attribute(reader, reader->attributes, "COLOR_0", BLWI_ANY_VECTOR, &accessor));
    if (accessor.width < 3) {
        return BLWI_MALFORMED(load, "COLOR_0 must be VEC3 or VEC4");
    }
    BLWI_TRY(blwi_primitive_allocate(reader, (uint64_t)count * 4, sizeof(float), &memory));
    float* colours = memory;
    BLWI_TRY_IN(blwi_accessor_read(load, &accessor, colours), load->error, "COLOR_0");
    /* Widening in place must go from the end. */
    for (size_t i = accessor.width == 3 ? count : 0; i > 0; i--) {
        memmove(colours + 4 * (i - 1), colours + 3 * (i - 1), 3 * sizeof *colours);
        colours[4 * i - 1] = 1;
    }
    reader->primitive->colours = memory;
    return BLW_OK;
}

static blw_result read_factor_and_image(const blwi_primitive_reader* reader, const json_t* material,
                                        const json_t** texture_info) {
    blwi_load* load = reader->gltf->load;
    blw_primitive* primitive = reader->primitive;
    const json_t* metallic = blwi_json_get(material, "pbrMetallicRoughness");
    const json_t* specular = blwi_json_extension(material, "KHR_materials_pbrSpecularGlossiness");
    const json_t* model = specular != NULL ? specular : metallic;
    float factor[] = {1, 1, 1, 1};
    BLWI_TRY(blwi_json_flag(load, material, "doubleSided", &primitive->double_sided));
    BLWI_TRY(blwi_json_floats(load, model, specular != NULL ? "diffuseFactor" : "baseColorFactor", 4, factor));
    primitive->base_colour = (blw_vec4){factor[0], factor[1], factor[2], factor[3]};
    *texture_info = blwi_json_get(model, specular != NULL ? "diffuseTexture" : "baseColorTexture");
    return *texture_info != NULL ? find_image(reader->gltf, *texture_info, &primitive->image) : BLW_OK;
}

static blw_result read_named_material(const blwi_primitive_reader* reader, const json_t** texture_info) {
    uint32_t index = 0;
    if (blwi_json_get(reader->json, "material") == NULL) {
        return BLW_OK;
    }
    BLWI_TRY(follow(reader->gltf, reader->json, "material", "materials", &index));
    const json_t* material = item_of(reader->gltf, "materials", index);
    return blwi_json_in_item(reader->gltf->load, read_factor_and_image(reader, material, texture_info), "materials",
                             index, material);
}

static blw_result tolerate(const blwi_primitive_reader* reader, blw_result result, const char* outcome) {
    blwi_load* load = reader->gltf->load;
    if (result == BLW_OK || !blwi_load_can_tolerate(result)) {
        return result;
    }
    blwi_error_prefix(load->error, "meshes[%" PRIu32 "]: primitives[%zu]", reader->mesh, reader->index);
    return blwi_load_tolerate(load, result, outcome);
}

/* A mesh is of use without its colour, so a fault here is a warning. */
blw_result blwi_primitive_read_material(const blwi_primitive_reader* reader) {
    blw_primitive* primitive = reader->primitive;
    const json_t* texture_info = NULL;
    primitive->base_colour = (blw_vec4){1, 1, 1, 1};
    primitive->image = BLW_NONE;
    BLWI_TRY(tolerate(reader, read_named_material(reader, &texture_info), "it has no image"));
    BLWI_TRY(tolerate(reader, read_texcoords(reader, texture_info), "it has no texture coordinates or image"));
    primitive->image = primitive->texcoords != NULL ? primitive->image : BLW_NONE;
    return tolerate(reader, read_colours(reader), "it has no vertex colours");
}
