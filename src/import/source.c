#include "import/source.h"

#include "import/file.h"

#include <string.h>

static blw_result leave_on_disk(blwi_load* load, const char* path, size_t size, blwi_buffer* file) {
    char* copy = blwi_load_buffer_memory(load, strlen(path) + 1, 1);
    if (copy == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *file = (blwi_buffer){.path = memcpy(copy, path, strlen(path) + 1), .size = size};
    return BLW_OK;
}

static blw_result open_on_disk(blwi_load* load, const char* path, blwi_buffer* file) {
    uint64_t size = 0;
    BLWI_TRY(blwi_file_open(load, path, &size));
    BLWI_TRY(blwi_load_count(load, &load->file_bytes, size));
    if (load->desc->clip_by_clip) {
        return leave_on_disk(load, path, (size_t)size, file);
    }
    uint8_t* data = blwi_load_buffer_memory(load, (size_t)size, 1);
    if (data == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *file = (blwi_buffer){.data = data, .size = (size_t)size};
    return blwi_file_read(load, path, 0, (size_t)size, data);
}

blw_result blwi_source_main(blwi_load* load, blwi_buffer* file) {
    if (load->desc->data == NULL) {
        return open_on_disk(load, load->desc->path, file);
    }
    *file = (blwi_buffer){.data = load->desc->data, .size = load->desc->size};
    return blwi_load_count(load, &load->file_bytes, file->size);
}

static blw_result ask_reader(blwi_load* load, const char* name, blwi_buffer* file) {
    BLWI_ASSERT(load->desc->reader != NULL);
    const void* data = NULL;
    size_t size = 0;
    blw_error reported = {0};
    const blw_result result = load->desc->reader(name, &data, &size, load->desc->reader_user, &reported);
    if (result != BLW_OK) {
        reported.message[sizeof reported.message - 1] = '\0';
        return BLWI_FAIL(load->error, result, "the reader failed: %s",
                         reported.message[0] != '\0' ? reported.message : blw_result_name(result));
    }
    BLWI_REQUIRE(data != NULL, load->error, "desc.reader succeeded but gave NULL data");
    *file = (blwi_buffer){.data = data, .size = size};
    return blwi_load_count(load, &load->file_bytes, size);
}

static size_t without_last_step(const char* path, size_t length) {
    while (length > 0 && path[length - 1] != '/') {
        length--;
    }
    return length > 0 ? length - 1 : 0;
}

/* Writes `name` without "." and ".." steps, into room for as many bytes. Either slash separates, on every system.
 * False if it is absolute, has a scheme or a drive, or goes above where it starts. */
static bool confine(const char* name, char* path) {
    if (name[0] == '/' || name[0] == '\\' || strchr(name, ':') != NULL) {
        return false;
    }
    size_t length = 0;
    while (*name != '\0') {
        const size_t step = strcspn(name, "/\\");
        const size_t dots = strspn(name, ".");
        if (step == 2 && dots == 2) {
            if (length == 0) {
                return false;
            }
            length = without_last_step(path, length);
        } else if (step > 1 && strspn(name, ". ") == step) {
            return false; /* Windows drops trailing dots and spaces, which could turn this into "..". */
        } else if (step != dots) {
            if (length > 0) {
                path[length++] = '/';
            }
            memcpy(path + length, name, step);
            length += step;
        }
        name += step + (name[step] != '\0' ? 1 : 0);
    }
    path[length] = '\0';
    return length > 0;
}

static blw_result open_under_folder(blwi_load* load, const char* name, blwi_buffer* file) {
    const char* main_path = load->desc->path != NULL ? load->desc->path : "";
    const size_t folder_length = blwi_file_folder_length(main_path);
    char* path = blwi_load_scratch(load, folder_length + strlen(name) + 1, 1);
    if (path == NULL) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(path, main_path, folder_length);
    if (!confine(name, path + folder_length)) {
        return BLWI_MALFORMED(load, "it is not a relative path that stays under the file's folder");
    }
    if (load->desc->path == NULL) {
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "an asset in memory needs desc.path or desc.reader to read it");
    }
    BLWI_TRY(blwi_file_check_links(load, path, folder_length));
    return open_on_disk(load, path, file);
}

blw_result blwi_source_neighbour(blwi_load* load, const char* name, blwi_buffer* file) {
    BLWI_TRY_IN(load->desc->reader != NULL ? ask_reader(load, name, file) : open_under_folder(load, name, file),
                load->error, "\"%.*s\"", BLWI_SHOWN(name));
    return BLW_OK;
}
