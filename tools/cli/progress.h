/* A bar for a long run. It shows only on a terminal, and leaves no trace. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Times are seconds, on any one clock. */
typedef struct progress {
    FILE* terminal;   /* NULL shows nothing. */
    const char* unit; /* As "frame". */
    size_t total;
    double started;
    double next_update;
    bool visible;
} progress;

/* The one clock that the command reads. */
double clock_seconds(void);

progress progress_begin(FILE* terminal, const char* unit, size_t total, double now);

/* `done` is at least 1. */
void progress_update(progress* bar, size_t done, double now);

void progress_erase(progress* bar);

#endif
