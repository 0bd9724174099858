#include "cli/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static status cannot_write(const char* path) {
    return BAD_INPUT("cannot write %s: %s", path, strerror(errno));
}

/* /dev/stdout may lead to a file too, which the shell holds open, so that one must not be replaced. */
static char* follow_link(const char* path) {
    struct stat target;
    struct stat out;
    const bool is_link_to_file =
        lstat(path, &target) == 0 && S_ISLNK(target.st_mode) && stat(path, &target) == 0 && S_ISREG(target.st_mode);
    const bool is_standard_output = is_link_to_file && fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == target.st_dev &&
                                    out.st_ino == target.st_ino;
    return is_link_to_file && !is_standard_output ? realpath(path, NULL) : NULL;
}

static const char* place_of(const output_file* file) {
    return file->linked != NULL ? file->linked : file->path;
}

status output_file_open(const char* path, output_file* file) {
    *file = (output_file){.path = path, .linked = follow_link(path)};
    struct stat existing;
    if (lstat(place_of(file), &existing) != 0 || S_ISREG(existing.st_mode)) {
        const size_t size = strlen(place_of(file)) + sizeof ".part";
        file->temporary = malloc(size);
        if (file->temporary == NULL) {
            free(file->linked);
            return OUT_OF_MEMORY();
        }
        snprintf(file->temporary, size, "%s.part", place_of(file));
        remove(file->temporary); /* An interrupted run leaves one. */
    }
    file->stream = file->temporary != NULL ? fopen(file->temporary, "wbx") : fopen(path, "wb");
    if (file->stream == NULL) {
        cannot_write(path);
        free(file->temporary);
        free(file->linked);
        return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

status output_file_close(output_file* file, status so_far) {
    /* The bytes reach the disk before the name does, or a power cut could leave neither file. */
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) &&
                   (so_far != STATUS_OK || file->temporary == NULL || fsync(fileno(file->stream)) == 0);
    written = fclose(file->stream) == 0 && written;
    if (so_far == STATUS_OK &&
        (!written || (file->temporary != NULL && rename(file->temporary, place_of(file)) != 0))) {
        so_far = cannot_write(file->path);
    }
    if (so_far != STATUS_OK && file->temporary != NULL) {
        remove(file->temporary);
    }
    free(file->temporary);
    free(file->linked);
    return so_far;
}
