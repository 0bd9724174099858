/* A glTF's buffers and buffer views. Each is read at its first use, so a file that nothing needs is never opened. */
#include "import/gltf.h"
#include "import/meshopt.h"
#include "import/uri.h"

#include <inttypes.h>

static blw_result open_buffer(blwi_gltf* gltf, uint32_t index, blwi_buffer* opened) {
    BLWI_ASSERT(index < json_array_size(gltf->buffers) && !blwi_buffer_exists(*opened));
    blwi_load* load = gltf->load;
    const json_t* json = json_array_get(gltf->buffers, index);
    uint64_t length = 0;
    const char* uri = NULL;
    BLWI_TRY(blwi_json_count(load, json, "byteLength", BLWI_REQUIRED, &length));
    BLWI_TRY(blwi_json_string(load, json, "uri", BLWI_OPTIONAL, &uri));
    blwi_buffer buffer = index == 0 ? gltf->binary_chunk : (blwi_buffer){0};
    if (uri != NULL) {
        BLWI_TRY(blwi_uri_open(load, uri, &buffer));
    }
    if (!blwi_buffer_exists(buffer)) {
        return BLWI_MALFORMED(load, "it has no uri, and is not a GLB's binary chunk");
    }
    if (buffer.size < length) {
        return BLWI_MALFORMED(load, "it is truncated: byteLength is %" PRIu64 ", but there are %zu bytes", length,
                              buffer.size);
    }
    *opened = blwi_buffer_part(buffer, 0, (size_t)length);
    return BLW_OK;
}

/* A buffer that fails is not tried again, since thousands of images or pointers may go on to ask for it. */
static blw_result find_buffer(blwi_gltf* gltf, uint32_t index, blwi_buffer* buffer) {
    blwi_gltf_source* source = &gltf->opened_buffers[index];
    if (source->failure != BLW_OK) {
        return BLWI_FAIL(gltf->load->error, source->failure, "buffers[%" PRIu32 "] could not be read", index);
    }
    if (!blwi_buffer_exists(source->bytes)) {
        source->failure = open_buffer(gltf, index, &source->bytes);
    }
    *buffer = source->bytes;
    return blwi_json_in_item(gltf->load, source->failure, "buffers", index, NULL);
}

/* Follows an object's buffer, byteOffset and byteLength. */
static blw_result find_range(blwi_gltf* gltf, const json_t* json, blwi_buffer* range) {
    blwi_load* load = gltf->load;
    uint32_t index = 0;
    uint64_t offset = 0;
    uint64_t length = 0;
    blwi_buffer buffer = {0};
    BLWI_TRY(blwi_json_reference(load, json, "buffer", "buffers", gltf->buffers, &index));
    BLWI_TRY(blwi_json_count(load, json, "byteOffset", BLWI_OPTIONAL, &offset));
    BLWI_TRY(blwi_json_count(load, json, "byteLength", BLWI_REQUIRED, &length));
    BLWI_TRY(find_buffer(gltf, index, &buffer));
    if (offset + length > buffer.size) {
        return BLWI_MALFORMED(load, "it is out of range: it ends at byte %" PRIu64 ", but buffers[%" PRIu32 "] has %zu",
                              offset + length, index, buffer.size);
    }
    *range = blwi_buffer_part(buffer, (size_t)offset, (size_t)length);
    return BLW_OK;
}

static blw_result decompress(blwi_gltf* gltf, const json_t* view, const json_t* extension, blwi_buffer* bytes) {
    blwi_buffer packed = {0};
    uint64_t length = 0;
    BLWI_TRY(blwi_json_count(gltf->load, view, "byteLength", BLWI_REQUIRED, &length));
    BLWI_TRY(find_range(gltf, extension, &packed));
    return blwi_meshopt_decode(gltf->load, extension, packed, length, bytes);
}

/* A compressed view may have an uncompressed copy too. That is exact and needs no library, so it goes first. */
static blw_result open_view(blwi_gltf* gltf, const json_t* view, blwi_buffer* bytes) {
    const json_t* extension = blwi_meshopt_extension(view);
    const blw_result result = find_range(gltf, view, bytes);
    if (result == BLW_OK || result == BLW_ERROR_MEMORY || extension == NULL) {
        return result;
    }
    BLWI_TRY_IN(decompress(gltf, view, extension, bytes), gltf->load->error, "meshopt compression");
    return BLW_OK;
}

blw_result blwi_gltf_find_view(blwi_gltf* gltf, const json_t* object, blwi_gltf_view* view) {
    blwi_load* load = gltf->load;
    *view = (blwi_gltf_view){0};
    BLWI_TRY(blwi_json_reference(load, object, "bufferView", "bufferViews", gltf->views, &view->index));
    const json_t* json = json_array_get(gltf->views, view->index);
    blwi_buffer* opened = &gltf->opened_views[view->index];
    blw_result result = blwi_json_count(load, json, "byteStride", BLWI_OPTIONAL, &view->stride);
    if (result == BLW_OK && !blwi_buffer_exists(*opened)) {
        result = open_view(gltf, json, opened);
    }
    view->bytes = *opened;
    return blwi_json_in_item(load, result, "bufferViews", view->index, NULL);
}
