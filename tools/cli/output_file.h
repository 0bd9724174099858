/* A file that the command writes. It is written beside its place and moved there when whole, so a failure spoils
 * nothing. */
#ifndef CLI_OUTPUT_FILE_H
#define CLI_OUTPUT_FILE_H

#include "cli/status.h"

#include <stdio.h>

typedef struct output_file {
    FILE* stream;
    const char* path;
    char* linked;    /* The file that `path` is a link to, or NULL. That file is replaced, and the link stays. */
    char* temporary; /* The path that is being written. NULL if that is `path` itself, as for a pipe. */
} output_file;

status output_file_open(const char* path, output_file* file);

/* Keeps the file if `so_far` is STATUS_OK and every write worked. Returns the status to go on with. */
status output_file_close(output_file* file, status so_far);

#endif
