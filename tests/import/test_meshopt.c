/* Meshopt compression. The library's encoder makes the files, so some tests need a build that has it. */
#include "documents.h"
#include "support/heap.h"

#include <stdio.h>

static const blw_asset_desc plain = {0};

/* A view in a second buffer that has no data, whose compressed bytes are in the first. */
static void add_packed_view(gltf_parts* parts, const void* packed, size_t packed_size, size_t count, size_t stride,
                            const char* fields) {
    char extension[256];
    (void)snprintf(extension, sizeof extension,
                   ",'buffer':1,'byteOffset':0,'byteLength':%zu,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                   "'byteOffset':%zu,'byteLength':%zu,'count':%zu,'byteStride':%zu,%s}}",
                   count * stride, parts->binary.size, packed_size, count, stride, fields);
    add_view(parts, packed, packed_size, extension);
}

static document finish_packed(gltf_parts* parts, const char* body) {
    document text = finish_gltf(parts, body, NULL);
    text.size -= strlen("]}");
    put_json(&text, ",{'byteLength':4096}],'extensionsRequired':['EXT_meshopt_compression']}");
    return text;
}

TEST(a_compressed_view_that_nothing_needs_is_not_decoded) {
    gltf_parts parts = slide_parts();
    add_packed_view(&parts, "junk", 4, 1, 4, "'mode':'ATTRIBUTES'");
    assert_slides(finish_packed(&parts, slide_body), plain);
}

TEST(an_uncompressed_copy_goes_first) {
    document text = slide_gltf();
    replace(&text, "'byteOffset':8", "'byteOffset':8,'extensions':{'KHR_meshopt_compression':{'buffer':7}}");
    assert_slides(text, plain);
}

static document slide_packed_as(const void* packed, size_t size, const char* fields) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 2);
    add_packed_view(&parts, packed, size, 2, 12, fields);
    add_accessor(&parts, "'bufferView':1,'componentType':5126,'count':2,'type':'VEC3'");
    return finish_packed(&parts, slide_body);
}

#ifdef BLWI_HAS_MESHOPT

#include <meshoptimizer.h>

static document packed_slide(void) {
    static const uint32_t filtered[] = {0, 0, 0, 0xFF000002, 0x01000001, 3}; /* An exponent of 2, then a mantissa. */
    unsigned char packed[512];
    return slide_packed_as(packed, meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 2, 12),
                           "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
}

TEST(keys_are_decoded_and_filtered) {
    document newer_name = packed_slide();
    replace(&newer_name, "EXT_", "KHR_");
    assert_slides(packed_slide(), plain);
    assert_slides(newer_name, plain);
}

static void add_packed_vertices(gltf_parts* parts, const void* elements, size_t count, size_t stride,
                                const char* fields) {
    unsigned char packed[512];
    add_packed_view(parts, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, elements, count, stride), count,
                    stride, fields);
}

TEST(rotations_normals_and_indices_are_decoded) {
    static const unsigned indices[] = {0, 1, 2};
    gltf_parts parts = {0};
    int16_t rotation[4];
    int8_t normals[12];
    unsigned char packed[512];
    meshopt_encodeFilterQuat(rotation, 1, 8, 16, (const float[]){0, 0.6F, 0, 0.8F});
    meshopt_encodeFilterOct(normals, 3, 4, 8, (const float[]){1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0});
    ADD_FLOATS(&parts, "SCALAR", 1, 0);
    add_packed_vertices(&parts, rotation, 1, 8, "'mode':'ATTRIBUTES','filter':'QUATERNION'");
    add_packed_vertices(&parts, normals, 3, 4, "'mode':'ATTRIBUTES','filter':'OCTAHEDRAL'");
    add_packed_view(&parts, packed, meshopt_encodeIndexBuffer(packed, sizeof packed, indices, 3), 3, 2,
                    "'mode':'TRIANGLES'");
    add_packed_view(&parts, packed, meshopt_encodeIndexSequence(packed, sizeof packed, (const unsigned[]){2, 0}, 2), 2,
                    4, "'mode':'INDICES'");
    add_accessor(&parts, "'bufferView':1,'componentType':5122,'normalized':true,'count':1,'type':'VEC4'");
    add_accessor(&parts, "'bufferView':2,'componentType':5120,'normalized':true,'count':3,'type':'VEC3'");
    add_accessor(&parts, "'bufferView':3,'componentType':5123,'count':3,'type':'SCALAR'");
    add_accessor(&parts, "'bufferView':4,'componentType':5125,'count':2,'type':'SCALAR'");
    document text = finish_packed(&parts, slide_body);
    replace(&text, "'path':'translation'", "'path':'rotation'");
    replace(&text, "'byteLength':12,'extensions'", "'byteLength':12,'byteStride':4,'extensions'");
    replace(&text, "'nodes':[{",
            "'meshes':[{'primitives':[{'attributes':{'POSITION':2},'indices':3},"
            "{'attributes':{'POSITION':2},'indices':4,'mode':1}]}],'nodes':[{'mesh':0,");
    blw_asset* asset = import_with(text, (blw_asset_desc){.meshes = true});
    const blw_primitive triangle = blw_asset_primitive(asset, 0, 0);
    assert_memory_equal(triangle.indices, indices, sizeof indices);
    assert_memory_equal(blw_asset_primitive(asset, 0, 1).indices, ((const uint32_t[]){2, 0}), 8);
    assert_true(triangle.vertices.positions[1].y == -1 && triangle.vertices.positions[2].z == -1);
    blw_timeline* timeline = bake_and_destroy(asset);
    assert_track(timeline, 0, "/nodes/0/rotation", 0, 0, 0.6F, 0, 0.8F);
    blw_timeline_destroy(timeline);
}

TEST(what_the_library_would_assert_is_an_error) {
    static const char* const cases[][3] = {
        {"'byteStride':12", "'byteStride':13", "bufferViews[1]: meshopt compression|byteStride of 13"},
        {"'byteStride':12", "'byteStride':260", "byteStride of 260"},
        {"'count':2,'byteStride'", "'count':0,'byteStride'", "count of 0"},
        {"'count':2,'byteStride'", "'count':1,'byteStride'", "decodes to 12 bytes"},
        {"'count':2,'byteStride'", "'count':200,'byteStride'", "damaged"},
        {"'byteStride':12,'mode':'ATTRIBUTES'", "'byteStride':4,'mode':'TRIANGLES'", "TRIANGLES cannot have"},
        {"'byteStride':12,'mode':'ATTRIBUTES'", "'byteStride':4,'mode':'INDICES'", "filter EXPONENTIAL does not suit"},
        {"EXPONENTIAL", "QUATERNION", "does not suit"},
        {"EXPONENTIAL", "OCTAHEDRAL", "does not suit"},
        {"EXPONENTIAL", "BLUR", "filter is \"BLUR\""},
        {"ATTRIBUTES", "QUADS", "mode is \"QUADS\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        document text = packed_slide();
        replace(&text, cases[i][0], cases[i][1]);
        assert_refused(text, plain, BLW_ERROR_FORMAT, cases[i][2]);
    }
}

TEST(decoded_bytes_count_against_the_limit) {
    document text = packed_slide();
    replace(&text, "'count':2,'byteStride'", "'count':9e15,'byteStride'");
    assert_refused(text, plain, BLW_ERROR_LIMIT, "max_file_bytes");
}

TEST(a_codec_that_the_library_lacks_is_named) {
    if (MESHOPTIMIZER_VERSION >= 230) {
        skip();
    }
    static const uint8_t packed[64] = {0xA1};
    assert_refused(slide_packed_as(packed, sizeof packed, "'mode':'ATTRIBUTES'"), plain, BLW_ERROR_UNSUPPORTED,
                   "-cz|0.23|-cc");
}

TEST(decoding_survives_every_failed_allocation) {
    document text = packed_slide();
    assert_survives_every_failed_allocation(import_and_destroy, &text);
    free(text.data);
}

#else

TEST(a_build_without_the_library_says_so) {
    assert_refused(slide_packed_as("junk", 4, "'mode':'ATTRIBUTES'"), plain, BLW_ERROR_UNSUPPORTED,
                   "bufferViews[1]|no libmeshoptimizer");
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compressed_view_that_nothing_needs_is_not_decoded),
        cmocka_unit_test(an_uncompressed_copy_goes_first),
#ifdef BLWI_HAS_MESHOPT
        cmocka_unit_test(keys_are_decoded_and_filtered),
        cmocka_unit_test(rotations_normals_and_indices_are_decoded),
        cmocka_unit_test(what_the_library_would_assert_is_an_error),
        cmocka_unit_test(decoded_bytes_count_against_the_limit),
        cmocka_unit_test(a_codec_that_the_library_lacks_is_named),
        cmocka_unit_test(decoding_survives_every_failed_allocation),
#else
        cmocka_unit_test(a_build_without_the_library_says_so),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
