/* What all formats share: encodings, containers, neighbouring files and readers. */
#include "documents.h"
#include "support/heap.h"

#include <locale.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const blw_asset_desc plain = {0};

static document of_bytes(const char* bytes, size_t size) {
    document text = {0};
    put_bytes(&text, bytes, size);
    return text;
}

static document edited_slide(const char* old_json, const char* new_json) {
    document text = slide_gltf();
    replace(&text, old_json, new_json);
    return text;
}

TEST(spelling_changes_nothing) {
    static const char* const edits[][2] = {
        {"{", "\xEF\xBB\xBF{"},
        {"{", "\r\n\t {\r\n"},
        {"'input':0,'output':1", "'output':1.0,'input':0e0"},
        {"'count':2", "'count':2.0,'sparse':null,'extras':{'id':123456789012345678901234567890}"},
        {"{", "{'frames':[1],'meta':'[[[[\\\\','note':'\\'{{',"},
        {"'buffers':[{", "'buffers':[{'name':'\\u0062',"},
        {"'}]}", "'},{'byteLength':9,'uri':'only-meshes-need-this.bin'}]}"},
        {"data:application/octet-stream;base64,AAAA", "DATA:application/gltf-buffer;BASE64,%41AAA\\n"},
        {"='}", "'}"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_slides(edited_slide(edits[i][0], edits[i][1]), plain);
    }
}

TEST(utf16_reads_as_utf8_does) {
    static const uint16_t name[] = {0xE9, 0x8D70, 0xD83E, 0xDD8A};
    for (unsigned first_shift = 0; first_shift <= 8; first_shift += 8) {
        document narrow = edited_slide("'arm'", "'@@@@'");
        replace(&narrow, "{", "#{");
        document wide = {0};
        size_t letter = 0;
        for (const char* at = narrow.data; *at != '\0'; at++) {
            const unsigned ascii_or_mark = *at == '#' ? 0xFEFF : (unsigned char)*at;
            const unsigned unit = *at == '@' ? name[letter++ % COUNT_OF(name)] : ascii_or_mark;
            put_bytes(&wide, (const uint8_t[]){(uint8_t)(unit >> first_shift), (uint8_t)(unit >> (8 - first_shift))},
                      2);
        }
        free(narrow.data);
        blw_asset* asset = import_asset(wide);
        assert_string_equal(blw_asset_node_info(asset, 0).name, "\xC3\xA9\xE8\xB5\xB0\xF0\x9F\xA6\x8A");
        blw_asset_destroy(asset);
    }
}

TEST(the_locale_changes_nothing_and_is_left_alone) {
    static const char* const locales[][2] = {{"point_002C", ","}, {"point_066B", "\xD9\xAB"}};
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        if (setlocale(LC_NUMERIC, locales[i][0]) == NULL) {
            skip();
        }
        assert_slides(slide_gltf(), plain);
        assert_string_equal(localeconv()->decimal_point, locales[i][1]);
        assert_non_null(setlocale(LC_NUMERIC, "C"));
    }
}

TEST(a_file_of_another_kind_is_told_so) {
    static const char* const cases[][2] = {
        {"", "empty"},
        {"\xEF\xBB\xBF \r\n", "empty"},
        {"\x89PNG", "neither GLB nor a JSON object"},
        {"[1]", "neither GLB nor a JSON object"},
        {"{}", "neither \"asset\""},
        {"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"},
        {"{\"a\":1,\n\"a\"}", "line 2"},
        {"{\"a\":\"\xE9\"}", "UTF-8"},
        {"{\"a\":[1,", "truncated"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(of_bytes(cases[i][0], strlen(cases[i][0])), plain, BLW_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(a_file_cut_anywhere_is_refused) {
    gltf_parts parts = slide_parts();
    document files[] = {finish_glb(&parts, slide_body), slide_gltf(), aseprite_sheet(true, "")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 4; size < files[i].size; size++) {
            assert_refused(of_bytes(files[i].data, size), plain, BLW_ERROR_FORMAT, i == 0 ? "truncated" : "bad JSON");
        }
        free(files[i].data);
    }
}

TEST(a_bad_glb_header_is_named) {
    static const struct {
        size_t offset;
        uint32_t word;
        blw_result code;
        const char* words;
    } cases[] = {
        {4, 1, BLW_ERROR_UNSUPPORTED, "version is 1"},
        {8, 0, BLW_ERROR_FORMAT, "JSON chunk"},
        {12, UINT32_MAX, BLW_ERROR_FORMAT, "JSON chunk is truncated"},
        {16, 0, BLW_ERROR_FORMAT, "JSON chunk"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_parts parts = slide_parts();
        const document file = finish_glb(&parts, slide_body);
        memcpy(file.data + cases[i].offset, &cases[i].word, sizeof cases[i].word);
        assert_refused(file, plain, cases[i].code, cases[i].words);
    }
}

static const float slide_buffer[] = {0, 2, 0, 0, 0, 1, 2, 3};

static document slide_from(const char* uri) {
    gltf_parts parts = slide_parts();
    return finish_gltf(&parts, slide_body, uri);
}

/* The tests run inside a new folder that holds these. Every buffer is valid, so only its place can refuse it. */
static const char* const folders[] = {"model", "model/data", "model2"};
static const char* const buffers[] = {"outside.bin", "model2/keys.bin", "model/keys.bin", "model/100%.bin",
                                      "model/data/my k\xC3\xA9ys.bin"};
static const char* const links[][2] = {
    {"model/in.bin", "keys.bin"}, {"model/out.bin", "../outside.bin"}, {"model/door", "../model2"}};
static const char pipe_name[] = "model/pipe.bin";
static const char model_name[] = "model/slide.png";
static char top_folder[] = "/tmp/billow-import-XXXXXX";

static void write_file(const char* path, const void* data, size_t size) {
    FILE* file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(data, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static int make_files(void** state) {
    (void)state;
    assert_non_null(mkdtemp(top_folder));
    assert_int_equal(chdir(top_folder), 0);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        assert_int_equal(mkdir(folders[i], S_IRWXU), 0);
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        write_file(buffers[i], slide_buffer, sizeof slide_buffer);
    }
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        assert_int_equal(symlink(links[i][1], links[i][0]), 0);
    }
    const document model = slide_from("keys.bin");
    write_file(model_name, model.data, model.size);
    free(model.data);
    return mkfifo(pipe_name, S_IRWXU);
}

static int remove_files(void** state) {
    (void)state;
    int failed = remove(pipe_name) | remove(model_name);
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        failed |= remove(links[i][0]);
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        failed |= remove(buffers[i]);
    }
    for (size_t i = COUNT_OF(folders); i > 0; i--) {
        failed |= remove(folders[i - 1]);
    }
    return failed | chdir("/") | remove(top_folder);
}

static blw_result import_path(const blw_context* context, void* path, blw_error* error) {
    blw_asset* asset = NULL;
    const blw_result result = blw_asset_create(context, &(blw_asset_desc){.path = path}, &asset, error);
    assert_true(result != BLW_OK || blw_asset_find_node(asset, "root") == 1);
    blw_asset_destroy(asset);
    return result;
}

TEST(a_path_is_read_by_its_content_or_says_why_not) {
    blw_error error;
    assert_survives_every_failed_allocation(import_path, "model/slide.png");
    assert_fails(import_path(NULL, "model/absent.gltf", &error), error, BLW_ERROR_IO, "no such file");
    assert_fails(import_path(NULL, "model", &error), error, BLW_ERROR_IO, "not a regular file");
    assert_int_equal(import_path(NULL, "model/keys.bin", NULL), BLW_ERROR_FORMAT);
}

TEST(buffers_are_found_under_the_files_folder) {
    static const char* const uris[] = {"keys.bin",
                                       "./keys.bin",
                                       "data/../keys.bin",
                                       "data/my%20k%C3%a9ys.bin",
                                       "data\\\\my k\\u00e9ys.bin",
                                       "100%25.bin",
                                       "100%.bin",
                                       "in.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_slides(slide_from(uris[i]), (blw_asset_desc){.path = model_name});
    }
    assert_slides(slide_from("outside.bin"), (blw_asset_desc){.path = "here.gltf"});
}

TEST(buffers_outside_the_folder_are_refused) {
    char absolute[sizeof top_folder + 32];
    (void)snprintf(absolute, sizeof absolute, "%s/outside.bin", top_folder);
    const char* const uris[] = {"../outside.bin",    "%2e%2e%2foutside.bin", "data/../../outside.bin",
                                "..\\\\outside.bin", ".. /outside.bin",      absolute,
                                "file:outside.bin",  "C:keys.bin",           "",
                                "out.bin",           "door/keys.bin"};
    const blw_asset_desc desc = {.path = model_name};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_refused(slide_from(uris[i]), desc, BLW_ERROR_FORMAT, "buffers[0]|the file's folder");
    }
    assert_refused(slide_from("keys.bin%00.txt"), desc, BLW_ERROR_FORMAT, "zero byte");
    assert_refused(slide_from("pipe.bin"), desc, BLW_ERROR_IO, "\"pipe.bin\"|not a regular file");
    assert_refused(slide_from("absent.bin"), desc, BLW_ERROR_IO, "buffers[0]: \"absent.bin\"|no such file");
    assert_refused(slide_from("outside.bin"), plain, BLW_ERROR_IO, "desc.path or desc.reader");
}

static blw_result read_from_pack(const char* uri, const void** data, size_t* size, void* calls, blw_error* error) {
    ++*(int*)calls;
    if (strcmp(uri, "../shared keys.bin") != 0) {
        (void)snprintf(error->message, sizeof error->message, "not in the pack");
        return BLW_ERROR_NOT_FOUND;
    }
    *data = slide_buffer;
    *size = sizeof slide_buffer;
    return BLW_OK;
}

TEST(a_reader_is_asked_once_for_any_uri_but_embedded_data) {
    int calls = 0;
    const blw_asset_desc desc = {.reader = read_from_pack, .reader_user = &calls};
    assert_slides(slide_from("../shared%20keys.bin"), desc);
    assert_slides(slide_gltf(), desc);
    assert_int_equal(calls, 1);
    assert_refused(slide_from("keys.bin"), desc, BLW_ERROR_NOT_FOUND, "buffers[0]: \"keys.bin\"|not in the pack");
}

TEST(a_neighbour_counts_towards_the_limit_on_bytes) {
    const document text = slide_from("keys.bin");
    blw_asset_desc desc = {.path = model_name, .limits.max_file_bytes = text.size + sizeof slide_buffer};
    assert_slides(text, desc);
    desc.limits.max_file_bytes--;
    assert_refused(slide_from("keys.bin"), desc, BLW_ERROR_LIMIT, "\"keys.bin\"|max_file_bytes");
}

TEST(bad_arguments_are_named) {
    blw_asset* asset = NULL;
    blw_error error;
    const blw_result bad = BLW_ERROR_ARGUMENT;
    assert_fails(blw_asset_create(NULL, NULL, &asset, &error), error, bad, "desc is NULL");
    assert_fails(blw_asset_create(NULL, &plain, NULL, &error), error, bad, "asset is NULL");
    assert_fails(blw_asset_create(NULL, &plain, &asset, &error), error, bad, "desc.path and desc.data");
    assert_fails(blw_asset_create(NULL, &(blw_asset_desc){.size = 1}, &asset, &error), error, bad, "desc.data is NULL");
    assert_refused(packer_sheet(), (blw_asset_desc){.frame_rate = -1}, bad, "frame_rate");
    assert_refused(packer_sheet(), (blw_asset_desc){.frame_rate = strtod("nan", NULL)}, bad, "frame_rate");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spelling_changes_nothing),
        cmocka_unit_test(utf16_reads_as_utf8_does),
        cmocka_unit_test(the_locale_changes_nothing_and_is_left_alone),
        cmocka_unit_test(a_file_of_another_kind_is_told_so),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_bad_glb_header_is_named),
        cmocka_unit_test(a_path_is_read_by_its_content_or_says_why_not),
        cmocka_unit_test(buffers_are_found_under_the_files_folder),
        cmocka_unit_test(buffers_outside_the_folder_are_refused),
        cmocka_unit_test(a_reader_is_asked_once_for_any_uri_but_embedded_data),
        cmocka_unit_test(a_neighbour_counts_towards_the_limit_on_bytes),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, make_files, remove_files);
}
