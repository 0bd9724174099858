#include "import/load.h"

#include "core/utf8.h"

#include <stdarg.h>
#include <string.h>

enum {
    MEBIBYTE = 1 << 20,
    MAX_CLIPS = 1 << 16,
    MAX_DEPTH = 2048,
    DEFAULT_FRAME_RATE = 10,
    MAX_WARNINGS = 100,
    WARNING_BYTES = 512, /* Room for an error's message and its outcome. */
    SHOWN_BYTES = 48
};

blw_import_limits blw_import_limits_defaults(void) {
    return (blw_import_limits){
        .max_file_bytes = (size_t)256 * MEBIBYTE,
        .max_depth = 64,
        .max_json_values = 1 << 21,
        .max_nodes = 1 << 16,
        .max_clips = MAX_CLIPS,
        .max_frames = 1 << 16,
        .max_numbers = 1 << 24,
        .max_baked_bytes = (size_t)128 * MEBIBYTE,
        .max_mesh_numbers = 1 << 26,
        .max_joint_numbers = 1 << 27,
    };
}

static size_t choose_limit(size_t given, size_t standard, size_t most) {
    if (given == 0) {
        return standard;
    }
    return given < most ? given : most;
}

blwi_load blwi_load_begin(const blw_context* context, const blw_asset_desc* desc, blw_error* error) {
    BLWI_ASSERT(error != NULL);
    const blw_import_limits given = desc->limits;
    const blw_import_limits defaults = blw_import_limits_defaults();
    /* The ceilings keep every index within 32 bits and every size in bytes within a size_t. */
    const size_t most_bytes = SIZE_MAX / 4;
    const size_t most_items = INT32_MAX;
    const size_t max_file_bytes = choose_limit(given.max_file_bytes, defaults.max_file_bytes, most_bytes);
    return (blwi_load){
        .context = context,
        .desc = desc,
        .error = error,
        .frame_rate = desc->frame_rate != 0 ? desc->frame_rate : DEFAULT_FRAME_RATE,
        .max_depth = choose_limit(given.max_depth, defaults.max_depth, MAX_DEPTH),
        .max_baked_bytes = choose_limit(given.max_baked_bytes, defaults.max_baked_bytes, SIZE_MAX),
        .file_bytes = {max_file_bytes, 0, "bytes", "max_file_bytes"},
        .image_bytes = {max_file_bytes, 0, "bytes of images", "max_file_bytes"},
        .json_values = {choose_limit(given.max_json_values, defaults.max_json_values, most_items), 0, "JSON values",
                        "max_json_values"},
        .nodes = {choose_limit(given.max_nodes, defaults.max_nodes, most_items), 0, "nodes", "max_nodes"},
        .clips = {choose_limit(given.max_clips, defaults.max_clips, MAX_CLIPS), 0, "clips", "max_clips"},
        .frames = {choose_limit(given.max_frames, defaults.max_frames, most_items), 0, "frames", "max_frames"},
        .numbers = {choose_limit(given.max_numbers, defaults.max_numbers, most_items), 0, "numbers", "max_numbers"},
        .mesh_numbers = {choose_limit(given.max_mesh_numbers, defaults.max_mesh_numbers, most_items), 0,
                         "numbers in meshes", "max_mesh_numbers"},
        .joint_numbers = {choose_limit(given.max_joint_numbers, defaults.max_joint_numbers, SIZE_MAX), 0,
                          "numbers in joints' keys", "max_joint_numbers"},
    };
}

void blwi_load_end(blwi_load* load) {
    blwi_blocks_free(load->context, &load->scratch);
    blwi_blocks_free(load->context, &load->buffer_memory);
    BLWI_ARRAY_FREE(load->context, &load->fetched[0]);
    BLWI_ARRAY_FREE(load->context, &load->fetched[1]);
    BLWI_ARRAY_FREE(load->context, &load->floats);
    if (load->file != NULL) {
        (void)fclose(load->file);
    }
}

blw_result blwi_load_count(blwi_load* load, blwi_counter* counter, uint64_t amount) {
    BLWI_ASSERT(counter->used <= counter->limit);
    if (!blwi_counter_admits(counter, amount)) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "the asset is past the limit of %zu %s (limits.%s)",
                         counter->limit, counter->unit, counter->field);
    }
    counter->used += (size_t)amount;
    return BLW_OK;
}

blw_result blwi_load_builder_result(blwi_load* load, blw_result result) {
    if (result == BLW_ERROR_ARGUMENT) {
        load->error->code = BLW_ERROR_FORMAT;
        return BLW_ERROR_FORMAT;
    }
    return result;
}

/* Names come from the file, and a warning must stay one line that cannot command a terminal. */
static blw_result keep_warning(blwi_load* load, char* text) {
    for (char* letter = text; *letter != '\0'; letter++) {
        if ((unsigned char)*letter < ' ' || *letter == '\x7F') {
            *letter = '?';
        }
    }
    return blwi_names_add(load->context, load->warnings, text) ? BLW_OK : BLWI_FAIL_MEMORY(load->error, "a warning");
}

blw_result blwi_load_warn(blwi_load* load, const char* format, ...) {
    if (load->warning_count++ >= MAX_WARNINGS) {
        return BLW_OK;
    }
    char text[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    BLWI_ASSERT(strlen(text) < sizeof text - 1); /* Names are cut before they get here. */
    return keep_warning(load, text);
}

blw_result blwi_load_tolerate(blwi_load* load, blw_result result, const char* outcome) {
    if (result == BLW_OK || !blwi_load_can_tolerate(result)) {
        return result;
    }
    return blwi_load_warn(load, "%s; %s", load->error->message, outcome);
}

blw_result blwi_load_close_warnings(blwi_load* load) {
    if (load->warning_count <= MAX_WARNINGS) {
        return BLW_OK;
    }
    char text[WARNING_BYTES];
    (void)snprintf(text, sizeof text, "and %zu more warnings", load->warning_count - MAX_WARNINGS);
    return keep_warning(load, text);
}

void* blwi_load_allocate(blwi_load* load, blwi_blocks* blocks, size_t count, size_t size) {
    void* block = blwi_blocks_allocate(load->context, blocks, count, size);
    if (block == NULL) {
        blwi_error_set(load->error, BLW_ERROR_MEMORY, "out of memory for reading the file");
    }
    return block;
}

void* blwi_load_scratch(blwi_load* load, size_t count, size_t size) {
    return blwi_load_allocate(load, &load->scratch, count, size);
}

void* blwi_load_buffer_memory(blwi_load* load, size_t count, size_t size) {
    return blwi_load_allocate(load, &load->buffer_memory, count, size);
}

int blwi_shown_length(const char* name) {
    size_t length = 0;
    while (length <= SHOWN_BYTES && name[length] != '\0') { /* Not strlen: a data URI may be megabytes long. */
        length++;
    }
    return (int)blwi_utf8_cut(name, length, SHOWN_BYTES);
}
