#include "import/meshopt.h"

#include <inttypes.h>
#include <string.h>

#ifdef BLWI_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

const json_t* blwi_meshopt_extension(const json_t* view) {
    const json_t* found = blwi_json_extension(view, "EXT_meshopt_compression");
    return found != NULL ? found : blwi_json_extension(view, "KHR_meshopt_compression");
}

#ifdef BLWI_HAS_MESHOPT

enum {
    MAX_STRIDE = 256,
    VERTEX_CODEC_1 = 0xA1, /* The first byte of what it encodes. */

    /* The library's versions, as MESHOPTIMIZER_VERSION gives them. */
    FIRST_WITH_VERTEX_CODEC_1 = 230
};

typedef int stream_decoder(void* output, size_t count, size_t stride, const unsigned char* packed, size_t size);
typedef void stream_filter(void* elements, size_t count, size_t stride);

typedef struct stream {
    uint64_t count, stride;
    stream_decoder* decode;
    stream_filter* filter; /* Or NULL. */
} stream;

/* The library asserts what this and choose_filter check. */
static blw_result choose_decoder(blwi_load* load, const char* mode, stream* found) {
    bool fits = found->stride == 2 || found->stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0) {
        found->decode = meshopt_decodeVertexBuffer;
        fits = found->stride > 0 && found->stride <= MAX_STRIDE && found->stride % 4 == 0;
    } else if (strcmp(mode, "TRIANGLES") == 0) {
        found->decode = meshopt_decodeIndexBuffer;
        fits = fits && found->count % 3 == 0;
    } else if (strcmp(mode, "INDICES") == 0) {
        found->decode = meshopt_decodeIndexSequence;
    } else {
        return BLWI_MALFORMED(load, "mode is \"%.*s\", not ATTRIBUTES, TRIANGLES or INDICES", BLWI_SHOWN(mode));
    }
    return fits && found->count > 0
               ? BLW_OK
               : BLWI_MALFORMED(load, "mode %s cannot have a count of %" PRIu64 " and a byteStride of %" PRIu64, mode,
                                found->count, found->stride);
}

static blw_result choose_filter(blwi_load* load, const char* name, stream* found) {
    if (strcmp(name, "NONE") == 0) {
        return BLW_OK;
    }
    bool fits = found->stride == 4 || found->stride == 8;
    if (strcmp(name, "OCTAHEDRAL") == 0) {
        found->filter = meshopt_decodeFilterOct;
    } else if (strcmp(name, "QUATERNION") == 0) {
        found->filter = meshopt_decodeFilterQuat;
        fits = found->stride == 8;
    } else if (strcmp(name, "EXPONENTIAL") == 0) {
        found->filter = meshopt_decodeFilterExp;
        fits = true;
    } else if (strcmp(name, "COLOR") == 0) {
#if MESHOPTIMIZER_VERSION >= 250
        found->filter = meshopt_decodeFilterColor;
#else
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED, "the COLOR filter needs libmeshoptimizer 0.25 or later");
#endif
    } else {
        return BLWI_MALFORMED(load, "filter is \"%.*s\", which meshopt does not have", BLWI_SHOWN(name));
    }
    return fits && found->decode == meshopt_decodeVertexBuffer
               ? BLW_OK
               : BLWI_MALFORMED(load, "filter %s does not suit the mode or the byteStride", name);
}

static blw_result describe(blwi_load* load, const json_t* extension, uint64_t size, stream* found) {
    const char* mode = "";
    const char* filter = "NONE";
    BLWI_TRY(blwi_json_count(load, extension, "count", BLWI_REQUIRED, &found->count));
    BLWI_TRY(blwi_json_count(load, extension, "byteStride", BLWI_REQUIRED, &found->stride));
    BLWI_TRY(blwi_json_string(load, extension, "mode", BLWI_REQUIRED, &mode));
    BLWI_TRY(blwi_json_string(load, extension, "filter", BLWI_OPTIONAL, &filter));
    BLWI_TRY(choose_decoder(load, mode, found));
    BLWI_TRY(choose_filter(load, filter, found));
    if (found->count * found->stride < size) {
        return BLWI_MALFORMED(load, "it decodes to %" PRIu64 " bytes, but the view has %" PRIu64,
                              found->count * found->stride, size);
    }
    return BLW_OK;
}

static blw_result fail_to_decode(blwi_load* load, const stream* found, const uint8_t* packed, size_t size) {
    if (MESHOPTIMIZER_VERSION < FIRST_WITH_VERTEX_CODEC_1 && found->decode == meshopt_decodeVertexBuffer && size > 0 &&
        packed[0] == VERTEX_CODEC_1) {
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED,
                         "the newer codec of gltfpack -cz needs libmeshoptimizer 0.23, and this build has 0.%d; "
                         "export with -cc",
                         MESHOPTIMIZER_VERSION / 10);
    }
    return BLWI_MALFORMED(load, "the compressed data is damaged or truncated");
}

blw_result blwi_meshopt_decode(blwi_load* load, const json_t* extension, blwi_buffer packed, uint64_t size,
                               blwi_buffer* decoded) {
    stream found = {0};
    const uint8_t* bytes = NULL;
    BLWI_TRY(describe(load, extension, size, &found));
    /* Many views may decode the same bytes, so the larger of the two sizes is the work. */
    const uint64_t decoded_size = found.count * found.stride;
    BLWI_TRY(blwi_load_count(load, &load->file_bytes, decoded_size > packed.size ? decoded_size : packed.size));
    BLWI_TRY(blwi_buffer_fetch(load, packed, &load->fetched[0], &bytes));
    const size_t count = (size_t)found.count;
    const size_t stride = (size_t)found.stride;
    uint8_t* output = blwi_load_buffer_memory(load, count, stride);
    if (output == NULL) {
        return BLW_ERROR_MEMORY;
    }
    if (found.decode(output, count, stride, bytes, packed.size) != 0) {
        return fail_to_decode(load, &found, bytes, packed.size);
    }
    if (found.filter != NULL) {
        found.filter(output, count, stride);
    }
    *decoded = (blwi_buffer){.data = output, .size = (size_t)size};
    return BLW_OK;
}

#else

blw_result blwi_meshopt_decode(blwi_load* load, const json_t* extension, blwi_buffer packed, uint64_t size,
                               blwi_buffer* decoded) {
    (void)extension;
    (void)packed;
    (void)size;
    (void)decoded;
    return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED,
                     "this build of Billow has no libmeshoptimizer; build with it, or export without compression");
}

#endif
