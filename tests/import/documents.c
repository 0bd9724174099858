#include "documents.h"

#include "support/heap.h"

#include <math.h>
#include <stdio.h>

static char* make_room(document* text, size_t size) {
    if (text->data == NULL || text->size + size >= text->capacity) {
        text->capacity = 2 * (text->size + size) + 1;
        char* grown = test_zeroed(text->capacity, 1);
        if (text->data != NULL) {
            memcpy(grown, text->data, text->size);
        }
        free(text->data);
        text->data = grown;
    }
    text->size += size;
    return text->data + text->size - size;
}

void put_bytes(document* text, const void* bytes, size_t size) {
    char* room = make_room(text, size);
    if (size > 0) {
        memcpy(room, bytes, size);
    }
}

void put_json(document* text, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char* room = make_room(text, size);
    va_start(arguments, format);
    (void)vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
    for (char* quote = strchr(room, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
}

void replace(document* text, const char* old_json, const char* new_json) {
    document old = {0};
    put_json(&old, "%s", old_json);
    const char* found = strstr(text->data, old.data);
    if (found == NULL) {
        fail_test("%s is not in %s", old.data, text->data);
    }
    document changed = {0};
    put_json(&changed, "%.*s%s%s", (int)(found - text->data), text->data, new_json, found + old.size);
    free(old.data);
    free(text->data);
    *text = changed;
}

static void pad_to_word(document* text, char filler) {
    while (text->size % 4 != 0) {
        put_bytes(text, &filler, 1);
    }
}

unsigned add_view(gltf_parts* parts, const void* bytes, size_t size, const char* fields) {
    put_json(&parts->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", parts->view_count > 0 ? "," : "",
             parts->binary.size, size, fields);
    put_bytes(&parts->binary, bytes, size);
    pad_to_word(&parts->binary, 0);
    return parts->view_count++;
}

unsigned add_accessor(gltf_parts* parts, const char* fields) {
    put_json(&parts->accessors, "%s{%s}", parts->accessor_count > 0 ? "," : "", fields);
    return parts->accessor_count++;
}

unsigned add_floats(gltf_parts* parts, const char* type, size_t width, const float* values, size_t value_count) {
    char fields[128];
    (void)snprintf(fields, sizeof fields, "'bufferView':%u,'componentType':%d,'count':%zu,'type':'%s'",
                   add_view(parts, values, value_count * sizeof *values, ""), GL_FLOAT, value_count / width, type);
    return add_accessor(parts, fields);
}

static void put_base64(document* text, const document* binary) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t* bytes = (const uint8_t*)binary->data;
    for (size_t bit = 0; bit < 8 * binary->size; bit += 6) {
        const unsigned pair = (unsigned)bytes[bit / 8] << 8U | bytes[bit / 8 + 1];
        put_bytes(text, &digits[pair >> (10 - bit % 8) & 63U], 1);
    }
    put_bytes(text, "==", (3 - binary->size % 3) % 3);
}

/* Leaves the buffer's object open, for its URI. */
static document begin_json(const gltf_parts* parts, const char* body) {
    document text = {0};
    put_json(&text, "{'asset':{'version':'2.0'},%s,'accessors':[%s],'bufferViews':[%s],'buffers':[{'byteLength':%zu",
             body, parts->accessor_count > 0 ? parts->accessors.data : "",
             parts->view_count > 0 ? parts->views.data : "", parts->binary.size);
    return text;
}

static void free_parts(gltf_parts* parts) {
    free(parts->binary.data);
    free(parts->views.data);
    free(parts->accessors.data);
}

document finish_gltf(gltf_parts* parts, const char* body, const char* uri) {
    document text = begin_json(parts, body);
    put_json(&text, ",'uri':'%s", uri != NULL ? uri : "data:application/octet-stream;base64,");
    if (uri == NULL) {
        put_base64(&text, &parts->binary);
    }
    put_json(&text, "'}]}");
    free_parts(parts);
    return text;
}

static void put_word(document* file, size_t value) {
    put_bytes(file, &(uint32_t){(uint32_t)value}, 4);
}

static void put_chunk(document* file, const char* type, const document* chunk) {
    put_word(file, chunk->size);
    put_bytes(file, type, 4);
    put_bytes(file, chunk->data, chunk->size);
}

document finish_glb(gltf_parts* parts, const char* body) {
    document json = begin_json(parts, body);
    put_json(&json, "}]}");
    pad_to_word(&json, ' ');
    document file = {0};
    put_bytes(&file, "glTF", 4);
    put_word(&file, 2);
    put_word(&file, 12 + 8 + json.size + 8 + parts->binary.size);
    put_chunk(&file, "JSON", &json);
    put_chunk(&file, "BIN", &parts->binary);
    free(json.data);
    free_parts(parts);
    return file;
}

gltf_parts slide_parts(void) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 2);
    ADD_FLOATS(&parts, "VEC3", 3, 0, 0, 0, 1, 2, 3);
    return parts;
}

const char slide_body[] = "'nodes':[{'name':'arm','translation':[0.5,0,0]},{'name':'root','children':[0]}],"
                          "'animations':[{'name':'slide','samplers':[{'input':0,'output':1}],"
                          "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]";

document slide_gltf(void) {
    gltf_parts parts = slide_parts();
    return finish_gltf(&parts, slide_body, NULL);
}

document aseprite_sheet(bool as_hash, const char* tags) {
    static const char* const names[] = {"d", "c", "b", "a"};
    static const int durations[] = {100, 50, 200, 25};
    document text = {0};
    put_json(&text, "{'frames':%s", as_hash ? "{" : "[");
    for (int i = 0; i < 4; i++) {
        put_json(&text, "%s%s%s%s", i > 0 ? "," : "", as_hash ? "'" : "{'filename':'", names[i],
                 as_hash ? "':{" : "',");
        put_json(&text,
                 "'frame':{'x':%d,'y':0,'w':8,'h':9},'rotated':false,'trimmed':false,"
                 "'spriteSourceSize':{'x':0,'y':0,'w':8,'h':9},'sourceSize':{'w':8,'h':9},'duration':%d}",
                 8 * i, durations[i]);
    }
    put_json(&text, "%s,'meta':{'image':'hero.png','frameTags':[%s]}}", as_hash ? "}" : "]", tags);
    return text;
}

document packer_sheet(void) {
    document text = {0};
    put_json(&text, "{'frames':{'one':{'frame':{'x':1,'y':2,'w':3,'h':4}},"
                    "'two':{'frame':{'x':10,'y':20,'w':30,'h':40},'rotated':true,'trimmed':true,"
                    "'spriteSourceSize':{'x':5,'y':-6,'w':30,'h':40},'sourceSize':{'w':70,'h':80},"
                    "'anchor':{'x':0.5,'y':0.25}},'three':{'frame':{'x':0,'y':0,'w':1,'h':1}}},"
                    "'animations':{'walk':['three','one','three'],'idle':['two']},'meta':{'image':'atlas.png'}}");
    return text;
}

/* From a block of the exact size, so that a sanitizer sees any read past the end. */
static blw_result import_in(const blw_context* context, document text, blw_asset_desc desc, blw_asset** asset,
                            blw_error* error) {
    char* exact = memcpy(test_zeroed(text.size > 0 ? text.size : 1, 1), text.data, text.size);
    free(text.data);
    desc.data = exact;
    desc.size = text.size;
    const blw_result result = blw_asset_create(context, &desc, asset, error);
    free(exact);
    return result;
}

blw_result try_import(document text, blw_asset_desc desc, blw_asset** asset, blw_error* error) {
    return import_in(NULL, text, desc, asset, error);
}

blw_asset* import_with(document text, blw_asset_desc desc) {
    blw_asset* asset = NULL;
    blw_error error;
    assert_ok(try_import(text, desc, &asset, &error), error);
    return asset;
}

blw_asset* import_asset(document text) {
    return import_with(text, (blw_asset_desc){0});
}

blw_result import_and_destroy(const blw_context* context, void* text, blw_error* error) {
    const document* file = text;
    blw_asset* asset = NULL;
    const blw_result result =
        blw_asset_create(context, &(blw_asset_desc){.data = file->data, .size = file->size}, &asset, error);
    blw_asset_destroy(asset);
    return result;
}

blw_timeline* bake_and_destroy(blw_asset* asset) {
    blw_timeline* timeline = NULL;
    blw_error error;
    assert_ok(blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error), error);
    blw_asset_destroy(asset);
    return timeline;
}

blw_timeline* import_timeline(document text) {
    return bake_and_destroy(import_asset(text));
}

static void assert_says(const char* message, const char* words) {
    while (words != NULL) {
        char word[128];
        const size_t length = strcspn(words, "|");
        (void)snprintf(word, sizeof word, "%.*s", (int)length, words);
        if (message == NULL || strstr(message, word) == NULL) {
            fail_test("\"%s\" should say \"%s\"", message != NULL ? message : "", word);
        }
        words = words[length] != '\0' ? words + length + 1 : NULL;
    }
}

void assert_warns(const blw_asset* asset, const char* words) {
    if (words == NULL && blw_asset_warning_count(asset) > 0) {
        fail_test("there should be no warning, but there is: %s", blw_asset_warning(asset, 0));
    }
    assert_says(blw_asset_warning(asset, 0), words);
}

void assert_refused(document text, blw_asset_desc desc, blw_result code, const char* words) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_asset* asset = (blw_asset*)&heap;
    blw_error error = {0};
    const blw_result result = import_in(&context, text, desc, &asset, &error);
    if (result == BLW_OK) {
        fail_test("the import passed, where it should have said: %s", words);
    }
    assert_fails(result, error, code, "");
    assert_says(error.message, words);
    assert_null(asset);
    assert_int_equal(heap.live_blocks, 0);
}

void check_track(const blw_timeline* timeline, blw_clip clip, const char* name, blw_time time, const float* expected,
                 size_t size, const char* file, int line) {
    const blw_track track = blw_timeline_find_track(timeline, name);
    const blw_track_info info = blw_timeline_track_info(timeline, track);
    float got[8] = {0};
    if (info.size != size || size > sizeof got) {
        test_fail_at(file, line, "%s has %zu bytes, not %zu", name, info.size, size);
    }
    blw_error error;
    const blw_sample sample = blw_timeline_locate(timeline, clip, time, BLW_CLAMP);
    test_result(blw_timeline_read(timeline, sample, track, got, &error), BLW_OK, &error, "", file, line);
    float agreement = 0;
    for (size_t i = 0; i < size / sizeof *got; i++) {
        agreement += got[i] * expected[i];
    }
    const bool rotation = info.type == BLW_TYPE_QUAT;
    for (size_t i = 0; i < size / sizeof *got; i++) {
        const double tolerance = rotation ? 1e-4 : 1e-5 * fmax(1, fabs((double)expected[i]));
        test_near(rotation && agreement < 0 ? -got[i] : got[i], expected[i], tolerance, file, line);
    }
}

void assert_slides(document text, blw_asset_desc desc) {
    blw_asset* asset = NULL;
    blw_error error;
    assert_ok(try_import(text, desc, &asset, &error), error);
    assert_int_equal(blw_asset_get_kind(asset), BLW_ASSET_GLTF);
    assert_true(blw_asset_node_info(asset, 0).rest.translation.x == 0.5F);
    blw_timeline* timeline = bake_and_destroy(asset);
    assert_int_equal(blw_timeline_clip_info(timeline, 0).length, blw_seconds(2));
    assert_track(timeline, 0, "/nodes/0/translation", blw_seconds(1), 0.5F, 1, 1.5F);
    blw_timeline_destroy(timeline);
}
