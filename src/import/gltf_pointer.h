/* The JSON pointers (RFC 6901) of KHR_animation_pointer. */
#ifndef BLWI_IMPORT_GLTF_POINTER_H
#define BLWI_IMPORT_GLTF_POINTER_H

#include "import/gltf.h"

/* For a pointer that begins as "/nodes/3/" does, where `list` is "/nodes/": gives the index, and returns the rest.
 * NULL for any other. */
const char* blwi_pointer_item(const char* pointer, const char* list, uint32_t* index);

/* Writes the `width` floats that the file has at the pointer, or else the value that glTF gives such a property. */
blw_result blwi_pointer_default(blwi_gltf* gltf, const char* pointer, size_t width, float* values);

#endif
