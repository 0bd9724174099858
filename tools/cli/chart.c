#include "cli/chart.h"

#include "cli/figure.h"
#include "cli/output_file.h"
#include "cli/text.h"

#include <math.h>

enum {
    HEADER_HEIGHT = 36,
    MARGIN_LEFT = 66,
    MARGIN_RIGHT = 22,
    MARGIN_TOP = 44,
    MARGIN_BOTTOM = 42,
    PIXELS_PER_X_TICK = 70,
    PIXELS_PER_Y_TICK = 40,
    LEGEND_SPACING = 30
};

enum {
    INK = 0x1F2630,
    FAINT_INK = 0x5B6575,
    GRID = 0xE3E7ED
};

static const uint32_t line_colours[CHART_MAX_LINES] = {0x1F6FD0, 0xE07B12, 0x1A9B6C, 0xC2418F,
                                                       0x7A5AD6, 0x8C6239, 0x21A3C4, 0x6B7280};

typedef struct layout {
    int columns;
    int panel_width;
    int panel_height;
} layout;

/* Maps the values from `low` to `high` onto the pixels from `start` to `end`. */
typedef struct axis {
    double low, high;
    double step; /* Between ticks. */
    float start, end;
} axis;

static layout layout_for(size_t panels) {
    if (panels == 1) {
        return (layout){1, 640, 444};
    }
    return (layout){panels <= 4 ? 2 : panels <= 36 ? 3 : 5, 400, 240};
}

/* The least of 1, 2 and 5 times a power of ten that is not under `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least)));
    const double leading = least / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static axis make_axis(double low, double high, float start, float end, int pixels_per_tick) {
    return (axis){low, high, round_step((high - low) * pixels_per_tick / fabsf(end - start)), start, end};
}

static axis make_y_axis(const chart_panel* panel, float bottom, float top) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t line = 0; line < panel->line_count; line++) {
        for (size_t i = 0; i < CHART_POINTS; i++) {
            low = fmin(low, panel->lines[line][i]);
            high = fmax(high, panel->lines[line][i]);
        }
    }
    /* Rounding noise in a still track is not magnified to look like movement. */
    const double size = fmax(fabs(low), fabs(high));
    const double margin = high - low > 1e-3 * size ? (high - low) * 0.04 : size > 0 ? size / 2 : 1;
    axis y = make_axis(low - margin, high + margin, bottom, top, PIXELS_PER_Y_TICK);
    y.step = panel->whole_numbers ? fmax(y.step, 1) : y.step;
    return y;
}

static float place(const axis* along, double value) {
    return along->start + (along->end - along->start) * (float)((value - along->low) / (along->high - along->low));
}

/* Cuts the text to about the room that it has. */
static void draw_label(figure* target, blw_vec2 at, text_style style, float room, const char* text) {
    const float letter_width = 0.56F * style.size;
    char shown[CHART_TEXT_SIZE];
    size_t size = sizeof shown;
    while ((float)text_length(text_printable(text, shown, size)) * letter_width > room && size > sizeof "...") {
        size--;
    }
    if (shown[0] != '\0') {
        target->text(target, at, style, shown);
    }
}

static void draw_ticks(figure* target, const axis* along, const axis* across, bool along_x) {
    const double slack = 1e-9;
    for (long i = lround(ceil(along->low / along->step)); (double)i <= along->high / along->step + slack; i++) {
        char number[32];
        snprintf(number, sizeof number, "%.6g", (double)i * along->step);
        const float at = floorf(place(along, (double)i * along->step)) + 0.5F; /* On a pixel's centre, to be crisp. */
        if (along_x) {
            target->polyline(target, (blw_vec2[]){{at, across->start}, {at, across->end}}, 2, 1, GRID);
            target->text(target, (blw_vec2){at, across->start + 15}, (text_style){11, ANCHOR_MIDDLE, FAINT_INK},
                         number);
        } else {
            target->polyline(target, (blw_vec2[]){{across->start, at}, {across->end, at}}, 2, 1, GRID);
            target->text(target, (blw_vec2){across->start - 6, at + 4}, (text_style){11, ANCHOR_END, FAINT_INK},
                         number);
        }
    }
}

/* Leaves out the points that lie on a straight stretch, which are most of them. */
static void draw_line(figure* target, const float* values, const axis* x, const axis* y, uint32_t colour) {
    const float tolerance = 0.05F; /* Pixels. */
    blw_vec2 kept[CHART_POINTS] = {{x->start, place(y, values[0])}};
    size_t count = 1;
    float slope = 0;
    for (size_t i = 1; i < CHART_POINTS; i++) {
        const blw_vec2 point = {place(x, x->high * (double)i / (CHART_POINTS - 1)), place(y, values[i])};
        if (count < 2 || fabsf(kept[count - 2].y + slope * (point.x - kept[count - 2].x) - point.y) > tolerance) {
            slope = (point.y - kept[count - 1].y) / (point.x - kept[count - 1].x);
            count++;
        }
        kept[count - 1] = point;
    }
    target->polyline(target, kept, count, 1.6F, colour);
}

static void draw_legend(figure* target, const chart_panel* panel, blw_vec2 right_end) {
    for (size_t line = 0; panel->line_names != NULL && line < panel->line_count; line++) {
        const blw_vec2 at = {right_end.x - (float)((panel->line_count - line) * LEGEND_SPACING) + 8, right_end.y};
        const char name[] = {panel->line_names[line], '\0'};
        target->polyline(target, (blw_vec2[]){{at.x, at.y - 4}, {at.x + 11, at.y - 4}}, 2, 2, line_colours[line]);
        target->text(target, (blw_vec2){at.x + 14, at.y}, (text_style){11, ANCHOR_START, FAINT_INK}, name);
    }
}

static void draw_panel(figure* target, const chart* whole, size_t index, layout grid) {
    const chart_panel* panel = &whole->panels[index];
    const int column_start = (int)index % grid.columns * grid.panel_width;
    const int row_start = (int)index / grid.columns * grid.panel_height + HEADER_HEIGHT;
    const float left = (float)(column_start + MARGIN_LEFT) + 0.5F;
    const float right = (float)(column_start + grid.panel_width - MARGIN_RIGHT) + 0.5F;
    const float top = (float)(row_start + MARGIN_TOP) + 0.5F;
    const float bottom = (float)(row_start + grid.panel_height - MARGIN_BOTTOM) + 0.5F;
    const axis x = make_axis(0, whole->x_end, left, right, PIXELS_PER_X_TICK);
    const axis y = make_y_axis(panel, bottom, top);

    draw_ticks(target, &x, &y, true);
    draw_ticks(target, &y, &x, false);
    target->polyline(target, (blw_vec2[]){{left, top}, {left, bottom}, {right, bottom}}, 3, 1, FAINT_INK);
    draw_label(target, (blw_vec2){left, top - 24}, (text_style){12, ANCHOR_START, INK}, right - left, panel->title);
    target->text(target, (blw_vec2){left, top - 8}, (text_style){11, ANCHOR_START, FAINT_INK}, panel->y_label);
    target->text(target, (blw_vec2){(left + right) / 2, bottom + 31}, (text_style){11, ANCHOR_MIDDLE, FAINT_INK},
                 whole->x_label);
    draw_legend(target, panel, (blw_vec2){right, top - 8});
    for (size_t line = 0; line < panel->line_count; line++) {
        draw_line(target, panel->lines[line], &x, &y, line_colours[line]);
    }
}

bool chart_can_write(const char* path) {
    return text_ends_with(path, ".svg") || text_ends_with(path, ".png");
}

status chart_write(const chart* self, const char* path) {
    const layout grid = layout_for(self->panel_count);
    const int width = grid.columns * grid.panel_width;
    const int height = HEADER_HEIGHT + ((int)self->panel_count + grid.columns - 1) / grid.columns * grid.panel_height;
    output_file file;
    TRY(output_file_open(path, &file));
    figure* target = (text_ends_with(path, ".svg") ? svg_figure_create : png_figure_create)(file.stream, width, height);
    if (target == NULL) {
        return output_file_close(&file, OUT_OF_MEMORY());
    }
    draw_label(target, (blw_vec2){MARGIN_LEFT, HEADER_HEIGHT - 6}, (text_style){16, ANCHOR_START, INK},
               (float)(width - MARGIN_LEFT - MARGIN_RIGHT), self->title);
    for (size_t i = 0; i < self->panel_count; i++) {
        draw_panel(target, self, i, grid);
    }
    return output_file_close(&file, target->finish(target));
}
