#include "cli/progress.h"

#include <time.h>

static const double QUIET_SECONDS = 0.5;
static const double SECONDS_BETWEEN_UPDATES = 0.1;

#define ERASE_LINE "\r\033[K"

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

progress progress_begin(FILE* terminal, const char* unit, size_t total, double now) {
    return (progress){
        .terminal = terminal, .unit = unit, .total = total, .started = now, .next_update = now + QUIET_SECONDS};
}

void progress_update(progress* bar, size_t done, double now) {
    static const char full[] = "########################";
    if (bar->terminal == NULL || now < bar->next_update) {
        return;
    }
    const size_t width = sizeof full - 1;
    const double left = (now - bar->started) * (double)(bar->total - done) / (double)done;
    fprintf(bar->terminal, ERASE_LINE "[%-*.*s] %s %zu of %zu, %.0f s left", (int)width,
            (int)(width * done / bar->total), full, bar->unit, done, bar->total, left);
    fflush(bar->terminal);
    bar->next_update = now + SECONDS_BETWEEN_UPDATES;
    bar->visible = true;
}

void progress_erase(progress* bar) {
    if (bar->visible) {
        fputs(ERASE_LINE, bar->terminal);
        fflush(bar->terminal);
        bar->visible = false;
    }
}
