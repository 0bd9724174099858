#include "import/load.h"

#include "import/file.h"
#include "import/uri.h"

#include <string.h>

enum {
    MEBIBYTE = 1 << 20,
    MOST_CLIPS = 1 << 16,
    MOST_DEPTH = 2048,
    USUAL_FRAME_RATE = 10,
    SHOWN_BYTES = 48
};

blw_import_limits blw_import_limits_defaults(void) {
    return (blw_import_limits){
        .max_file_bytes = (size_t)256 * MEBIBYTE,
        .max_depth = 64,
        .max_json_values = 1 << 21,
        .max_nodes = 1 << 16,
        .max_clips = MOST_CLIPS,
        .max_frames = 1 << 16,
        .max_numbers = 1 << 24,
        .max_baked_bytes = (size_t)128 * MEBIBYTE,
    };
}

static size_t choose_limit(size_t given, size_t usual, size_t most) {
    if (given == 0) {
        return usual;
    }
    return given < most ? given : most;
}

blwi_load blwi_load_begin(const blw_context* context, const blw_asset_desc* desc, blw_error* error) {
    const blw_import_limits given = desc->limits;
    const blw_import_limits usual = blw_import_limits_defaults();
    /* The ceilings keep every index within 32 bits and every size in bytes within a size_t. */
    const size_t most_bytes = SIZE_MAX / 4;
    const size_t most_items = INT32_MAX;
    return (blwi_load){
        .context = context,
        .desc = desc,
        .error = error,
        .frame_rate = desc->frame_rate != 0 ? desc->frame_rate : USUAL_FRAME_RATE,
        .max_depth = choose_limit(given.max_depth, usual.max_depth, MOST_DEPTH),
        .max_baked_bytes = choose_limit(given.max_baked_bytes, usual.max_baked_bytes, SIZE_MAX),
        .file_bytes = {choose_limit(given.max_file_bytes, usual.max_file_bytes, most_bytes), 0, "bytes",
                       "max_file_bytes"},
        .json_values = {choose_limit(given.max_json_values, usual.max_json_values, most_items), 0, "JSON values",
                        "max_json_values"},
        .nodes = {choose_limit(given.max_nodes, usual.max_nodes, most_items), 0, "nodes", "max_nodes"},
        .clips = {choose_limit(given.max_clips, usual.max_clips, MOST_CLIPS), 0, "clips", "max_clips"},
        .frames = {choose_limit(given.max_frames, usual.max_frames, most_items), 0, "frames", "max_frames"},
        .numbers = {choose_limit(given.max_numbers, usual.max_numbers, most_items), 0, "numbers", "max_numbers"},
    };
}

void blwi_load_end(blwi_load* load) {
    for (size_t i = 0; i < load->blocks.count; i++) {
        blwi_release(load->context, load->blocks.items[i]);
    }
    BLWI_ARRAY_FREE(load->context, &load->blocks);
}

blw_result blwi_load_spend(blwi_load* load, blwi_budget* budget, uint64_t amount) {
    if (amount > budget->limit - budget->used) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "the asset is past the limit of %zu %s (limits.%s)",
                         budget->limit, budget->unit, budget->field);
    }
    budget->used += (size_t)amount;
    return BLW_OK;
}

blw_result blwi_load_builder_result(blwi_load* load, blw_result result) {
    if (result == BLW_ERROR_ARGUMENT) {
        load->error->code = BLW_ERROR_FORMAT;
        return BLW_ERROR_FORMAT;
    }
    return result;
}

void* blwi_load_borrow(blwi_load* load, size_t count, size_t size) {
    void* block = blwi_allocate(load->context, count, size);
    if (block == NULL || !BLWI_ARRAY_PUSH(load->context, &load->blocks, block)) {
        blwi_release(load->context, block);
        blwi_error_set(load->error, BLW_ERROR_MEMORY, "out of memory for reading the file");
        return NULL;
    }
    return block;
}

blw_result blwi_load_main_file(blwi_load* load, blwi_bytes* bytes) {
    if (load->desc->data == NULL) {
        return blwi_file_read(load, load->desc->path, bytes);
    }
    *bytes = (blwi_bytes){load->desc->data, load->desc->size};
    return blwi_load_spend(load, &load->file_bytes, bytes->size);
}

static blw_result ask_reader(blwi_load* load, const char* name, blwi_bytes* bytes) {
    const void* data = NULL;
    size_t size = 0;
    blw_error said = {0};
    const blw_result result = load->desc->reader(name, &data, &size, load->desc->reader_user, &said);
    if (result != BLW_OK) {
        said.message[sizeof said.message - 1] = '\0';
        return BLWI_FAIL(load->error, result, "the reader failed: %s",
                         said.message[0] != '\0' ? said.message : blw_result_name(result));
    }
    BLWI_REQUIRE(data != NULL, load->error, "desc.reader succeeded but gave NULL data");
    *bytes = (blwi_bytes){data, size};
    return blwi_load_spend(load, &load->file_bytes, size);
}

static blw_result read_under_folder(blwi_load* load, const char* name, blwi_bytes* bytes) {
    const char* main_path = load->desc->path != NULL ? load->desc->path : "";
    const size_t folder_length = blwi_file_folder_length(main_path);
    char* path = blwi_load_borrow(load, folder_length + strlen(name) + 1, 1);
    if (path == NULL) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(path, main_path, folder_length);
    if (!blwi_uri_confine(name, path + folder_length)) {
        return BLWI_MALFORMED(load, "it is not a relative path that stays under the file's folder");
    }
    if (load->desc->path == NULL) {
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "an asset in memory needs desc.path or desc.reader to read it");
    }
    BLWI_TRY(blwi_file_check_links(load, path, folder_length));
    return blwi_file_read(load, path, bytes);
}

blw_result blwi_load_neighbour(blwi_load* load, const char* name, blwi_bytes* bytes) {
    const blw_result result =
        load->desc->reader != NULL ? ask_reader(load, name, bytes) : read_under_folder(load, name, bytes);
    if (result != BLW_OK) {
        blwi_error_prefix(load->error, "\"%.*s\"", BLWI_SHOWN(name));
    }
    return result;
}

int blwi_shown_length(const char* name) {
    int length = 0;
    while (length < SHOWN_BYTES && name[length] != '\0') {
        length++;
    }
    while (length > 0 && ((unsigned char)name[length] & 0xC0U) == 0x80U) {
        length--;
    }
    return length;
}
