/* Writing a looping GIF of the canvas's size. */
#ifndef CLI_GIF_H
#define CLI_GIF_H

#include "cli/status.h"

enum {
    GIF_RATE = 30,         /* Pictures a second. */
    GIF_RUN_PICTURES = 150 /* Pictures are held back in runs of this many, which share a palette. */
};

typedef struct gif gif;

status gif_open(const char* path, gif** opened);

/* Takes RASTER_PIXELS colours. */
status gif_add(gif* self, const uint32_t* colours);

/* Frees the writer, and keeps the file only if `so_far` is STATUS_OK. Returns the status to go on with. */
status gif_close(gif* self, status so_far);

#endif
