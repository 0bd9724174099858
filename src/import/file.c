#include "import/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <windows.h>
#endif

/* strerror is neither safe between threads nor the same in every locale. */
static blw_result fail_to_open(blwi_load* load) {
    switch (errno) {
    case ENOENT:
    case ENOTDIR:
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "cannot open the file: no such file");
    case EACCES:
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "cannot open the file: permission denied");
    case ENAMETOOLONG:
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "cannot open the file: its name is too long");
    default:
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "cannot open the file: system error %d", errno);
    }
}

/* Opening a pipe or a device could block for ever. */
static blw_result fail_as_irregular(blwi_load* load) {
    return BLWI_FAIL(load->error, BLW_ERROR_IO, "it is a directory, a pipe or a device, not a regular file");
}

#ifdef _WIN32

static const char separators[] = "/\\:";

static blw_result widen(blwi_load* load, const char* path, wchar_t** wide) {
    const int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    BLWI_REQUIRE(length > 0, load->error, "the path is not UTF-8");
    *wide = blwi_load_scratch(load, (size_t)length, sizeof **wide);
    if (*wide == NULL) {
        return BLW_ERROR_MEMORY;
    }
    MultiByteToWideChar(CP_UTF8, 0, path, -1, *wide, length);
    return BLW_OK;
}

static blw_result open_regular(blwi_load* load, const char* path, FILE** file, uint64_t* size) {
    wchar_t* wide = NULL;
    BLWI_TRY(widen(load, path, &wide));
    struct _stat64 status;
    if (_wstat64(wide, &status) != 0) {
        return fail_to_open(load);
    }
    if ((status.st_mode & _S_IFMT) != _S_IFREG) {
        return fail_as_irregular(load);
    }
    *size = (uint64_t)status.st_size;
    return _wfopen_s(file, wide, L"rb") == 0 ? BLW_OK : fail_to_open(load);
}

static bool seek(FILE* file, size_t position) {
    return _fseeki64(file, (int64_t)position, SEEK_SET) == 0;
}

/* Windows has no realpath, so here every link and junction below the folder is refused. */
static blw_result find_escape(blwi_load* load, char* path, size_t folder_length, bool* escapes) {
    for (char* end = path + strlen(path); end != NULL && !*escapes; end = strrchr(path + folder_length, '/')) {
        *end = '\0';
        wchar_t* wide = NULL;
        BLWI_TRY(widen(load, path, &wide));
        WIN32_FIND_DATAW found;
        HANDLE search = FindFirstFileW(wide, &found);
        if (search == INVALID_HANDLE_VALUE) {
            errno = ENOENT;
            return fail_to_open(load);
        }
        FindClose(search);
        *escapes = (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                   IsReparseTagNameSurrogate(found.dwReserved0) != 0;
    }
    return BLW_OK;
}

#else

static const char separators[] = "/";

static blw_result open_regular(blwi_load* load, const char* path, FILE** file, uint64_t* size) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return fail_to_open(load);
    }
    if (!S_ISREG(status.st_mode)) {
        return fail_as_irregular(load);
    }
    *size = (uint64_t)status.st_size;
    *file = fopen(path, "rb");
    return *file != NULL ? BLW_OK : fail_to_open(load);
}

static bool seek(FILE* file, size_t position) {
    return fseeko(file, (off_t)position, SEEK_SET) == 0;
}

static blw_result find_escape(blwi_load* load, char* path, size_t folder_length, bool* escapes) {
    char real_file[PATH_MAX];
    char real_folder[PATH_MAX];
    if (realpath(path, real_file) == NULL) {
        return fail_to_open(load);
    }
    path[folder_length] = '\0';
    if (realpath(folder_length > 0 ? path : ".", real_folder) == NULL) {
        return fail_to_open(load);
    }
    const size_t length = strcmp(real_folder, "/") == 0 ? 0 : strlen(real_folder);
    *escapes = strncmp(real_file, real_folder, length) != 0 || (real_file[length] != '/' && real_file[length] != '\0');
    return BLW_OK;
}

#endif

blw_result blwi_file_open(blwi_load* load, const char* path, uint64_t* size) {
    if (load->file != NULL) {
        (void)fclose(load->file);
    }
    load->file = NULL;
    load->file_path = path;
    return open_regular(load, path, &load->file, size);
}

blw_result blwi_file_read(blwi_load* load, const char* path, size_t start, size_t size, uint8_t* bytes) {
    if (load->file == NULL || load->file_path != path) {
        uint64_t file_size = 0;
        BLWI_TRY(blwi_file_open(load, path, &file_size));
    }
    if (!seek(load->file, start) || fread(bytes, 1, size, load->file) != size) {
        return BLWI_FAIL(load->error, BLW_ERROR_IO, "cannot read the file to its end");
    }
    return BLW_OK;
}

size_t blwi_file_folder_length(const char* path) {
    size_t length = strlen(path);
    while (length > 0 && strchr(separators, path[length - 1]) == NULL) {
        length--;
    }
    return length;
}

blw_result blwi_file_check_links(blwi_load* load, const char* path, size_t folder_length) {
    const size_t size = strlen(path) + 1;
    BLWI_ASSERT(folder_length < size);
    char* copy = blwi_load_scratch(load, size, 1);
    if (copy == NULL) {
        return BLW_ERROR_MEMORY;
    }
    bool escapes = false;
    BLWI_TRY(find_escape(load, memcpy(copy, path, size), folder_length, &escapes));
    return escapes ? BLWI_MALFORMED(load, "a link leads it out of the file's folder") : BLW_OK;
}
