#include "cli/output_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static status cannot_write(const char* path) {
    return BAD_INPUT("cannot write %s: %s", path, strerror(errno));
}

status output_file_open(const char* path, output_file* file) {
    *file = (output_file){.path = path};
    struct stat existing;
    if (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode)) {
        const size_t size = strlen(path) + sizeof ".part";
        file->draft = malloc(size);
        if (file->draft == NULL) {
            return OUT_OF_MEMORY();
        }
        snprintf(file->draft, size, "%s.part", path);
        remove(file->draft); /* An interrupted run leaves one. */
    }
    file->stream = file->draft != NULL ? fopen(file->draft, "wbx") : fopen(path, "wb");
    if (file->stream == NULL) {
        cannot_write(path);
        free(file->draft);
        return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

status output_file_close(output_file* file, status so_far) {
    bool written = !ferror(file->stream);
    written = fclose(file->stream) == 0 && written;
    if (so_far == STATUS_OK && (!written || (file->draft != NULL && rename(file->draft, file->path) != 0))) {
        so_far = cannot_write(file->path);
    }
    if (so_far != STATUS_OK && file->draft != NULL) {
        remove(file->draft);
    }
    free(file->draft);
    return so_far;
}
