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
        file->temporary = malloc(size);
        if (file->temporary == NULL) {
            return OUT_OF_MEMORY();
        }
        snprintf(file->temporary, size, "%s.part", path);
        remove(file->temporary); /* An interrupted run leaves one. */
    }
    file->stream = file->temporary != NULL ? fopen(file->temporary, "wbx") : fopen(path, "wb");
    if (file->stream == NULL) {
        cannot_write(path);
        free(file->temporary);
        return STATUS_BAD_INPUT;
    }
    return STATUS_OK;
}

status output_file_close(output_file* file, status so_far) {
    bool written = !ferror(file->stream);
    written = fclose(file->stream) == 0 && written;
    if (so_far == STATUS_OK && (!written || (file->temporary != NULL && rename(file->temporary, file->path) != 0))) {
        so_far = cannot_write(file->path);
    }
    if (so_far != STATUS_OK && file->temporary != NULL) {
        remove(file->temporary);
    }
    free(file->temporary);
    return so_far;
}
