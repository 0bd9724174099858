#include "files.h"

#include "character.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static blw_result fail_with_errno(blw_error* error) {
    return game_fail(error, BLW_ERROR_IO, strerror(errno));
}

static blw_result read_stream(FILE* stream, void** bytes, size_t* size, blw_error* error) {
    /* A folder opens as a file does, and fails only when it is read. */
    const bool is_readable = fgetc(stream) != EOF || !ferror(stream);
    const long length = is_readable && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    if (length < 0 || fseek(stream, 0, SEEK_SET) != 0) {
        return fail_with_errno(error);
    }
    *bytes = malloc((size_t)length + 1);
    *size = *bytes != NULL ? fread(*bytes, 1, (size_t)length, stream) : 0;
    return *bytes != NULL && !ferror(stream) ? BLW_OK : fail_with_errno(error);
}

blw_result read_file(const char* path, void** bytes, size_t* size, blw_error* error) {
    *bytes = NULL;
    FILE* stream = fopen(path, "rb");
    if (stream == NULL) {
        return fail_with_errno(error);
    }
    const blw_result result = read_stream(stream, bytes, size, error);
    fclose(stream);
    return result;
}

blw_result write_file(const char* path, const void* bytes, size_t size, blw_error* error) {
    char draft[FILENAME_MAX];
    if (snprintf(draft, sizeof draft, "%s.part", path) >= (int)sizeof draft) {
        return game_fail(error, BLW_ERROR_IO, "the path is too long");
    }
    FILE* stream = fopen(draft, "wb");
    if (stream == NULL) {
        return fail_with_errno(error);
    }
    const bool is_written = fwrite(bytes, 1, size, stream) == size;
    if (fclose(stream) == 0 && is_written && rename(draft, path) == 0) {
        return BLW_OK;
    }
    const blw_result result = fail_with_errno(error);
    remove(draft);
    return result;
}
