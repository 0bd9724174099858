#include "import/gltf_pointer.h"

#include <math.h>
#include <string.h>

/* Returns what follows the index, or NULL if the text does not begin with one. An index has no leading zero. */
static const char* parse_index(const char* text, uint32_t* index) {
    enum {
        MAX_DIGITS = 9
    };
    const size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > MAX_DIGITS || (digits > 1 && text[0] == '0')) {
        return NULL;
    }
    *index = blwi_decimal(text, digits);
    return text + digits;
}

const char* blwi_pointer_item(const char* pointer, const char* list, uint32_t* index) {
    const char* rest = strncmp(pointer, list, strlen(list)) == 0 ? parse_index(pointer + strlen(list), index) : NULL;
    return rest != NULL && rest[0] == '/' ? rest + 1 : NULL;
}

static const json_t* child_of(const json_t* parent, const char* key) {
    uint32_t index = 0;
    const char* rest = parse_index(key, &index);
    return json_is_array(parent) && rest != NULL && rest[0] == '\0' ? json_array_get(parent, index)
                                                                    : json_object_get(parent, key);
}

/* Follows a pointer without its first slash. `key` has room for it. NULL if the file has nothing there. */
static const json_t* follow(const json_t* from, const char* steps, char* key) {
    for (;;) {
        size_t length = 0;
        for (; *steps != '\0' && *steps != '/'; steps++) {
            key[length] = *steps;
            if (steps[0] == '~' && (steps[1] == '0' || steps[1] == '1')) {
                key[length] = "~/"[*++steps - '0'];
            }
            length++;
        }
        key[length] = '\0';
        from = child_of(from, key);
        if (*steps++ == '\0') {
            return from;
        }
    }
}

/* Those of glTF and the Khronos extensions that are not 0. Each is the same in all its components. */
static float schema_default(const char* property) {
    static const struct {
        char name[32];
        float value;
    } defaults[] = {
        {"alphaCutoff", 0.5F},
        {"attenuationColor", 1},
        {"baseColorFactor", 1},
        {"color", 1},
        {"diffuseTransmissionColorFactor", 1},
        {"emissiveStrength", 1},
        {"hoverable", 1},
        {"intensity", 1},
        {"ior", 1.5F},
        {"iridescenceIor", 1.3F},
        {"iridescenceThicknessMaximum", 400},
        {"iridescenceThicknessMinimum", 100},
        {"metallicFactor", 1},
        {"outerConeAngle", 0.78539816F},
        {"roughnessFactor", 1},
        {"scale", 1},
        {"selectable", 1},
        {"specularColorFactor", 1},
        {"specularFactor", 1},
        {"strength", 1},
        {"visible", 1},
    };
    for (size_t i = 0; i < sizeof defaults / sizeof defaults[0]; i++) {
        if (strcmp(property, defaults[i].name) == 0) {
            return defaults[i].value;
        }
    }
    return 0;
}

blw_result blwi_pointer_default(blwi_gltf* gltf, const char* pointer, size_t width, float* values) {
    BLWI_ASSERT(pointer[0] == '/');
    char* key = blwi_load_scratch(gltf->load, strlen(pointer), 1);
    if (key == NULL) {
        return BLW_ERROR_MEMORY;
    }
    const json_t* found = follow(gltf->root, pointer + 1, key);
    const float fallback = schema_default(key);

    /* A node with no morph weights of its own has its mesh's. */
    uint32_t node = 0;
    const char* property = blwi_pointer_item(pointer, "/nodes/", &node);
    if (found == NULL && property != NULL && node < gltf->asset->nodes.count &&
        strncmp(property, "weights/", strlen("weights/")) == 0) {
        found = follow(json_array_get(gltf->meshes, gltf->asset->nodes.items[node].mesh), property, key);
    }
    for (size_t i = 0; i < width; i++) {
        const json_t* value = json_is_array(found) ? json_array_get(found, i) : found;
        if (json_is_boolean(value)) {
            values[i] = json_is_true(value) ? 1.0F : 0.0F;
        } else {
            const bool is_number = json_is_real(value) && fabs(json_real_value(value)) <= BLWI_LARGEST_NUMBER;
            values[i] = is_number ? (float)json_real_value(value) : fallback;
        }
    }
    return BLW_OK;
}
