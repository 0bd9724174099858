/* Line charts with labelled axes: one panel, or a grid of small ones that share an x range. */
#ifndef CLI_CHART_H
#define CLI_CHART_H

#include "cli/status.h"

enum {
    CHART_POINTS = 961, /* Evenly spaced, with one at each end. */
    CHART_MAX_LINES = 8,
    CHART_MAX_PANELS = 256,
    CHART_TEXT_SIZE = 256
};

typedef struct chart_panel {
    char title[CHART_TEXT_SIZE];
    const char* y_label;
    const char* line_names; /* One character for each line, or NULL for no legend. */
    bool whole_numbers;
    size_t line_count;
    float lines[CHART_MAX_LINES][CHART_POINTS]; /* Finite. */
} chart_panel;

/* Titles may hold any bytes. */
typedef struct chart {
    char title[CHART_TEXT_SIZE];
    const char* x_label;
    double x_end; /* x runs from 0 to this, which is above 0. */
    chart_panel* panels;
    size_t panel_count; /* At least 1. */
} chart;

/* Whether the path ends in .svg or .png. */
bool chart_can_write(const char* path);

status chart_write(const chart* self, const char* path);

#endif
