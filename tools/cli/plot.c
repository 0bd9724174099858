/* billow plot: an easing, or each track that a clip keys, as a chart. */
#include "cli/chart.h"
#include "cli/commands.h"
#include "cli/loaded_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static status plot_easing(const options* given) {
    blw_error error;
    blw_easing* easing = NULL;
    if (blw_easing_parse(&given->context, given->subject, &easing, &error) != BLW_OK) {
        return access(given->subject, F_OK) == 0 ? BAD_USAGE("plot needs --clip for a file")
                                                 : BAD_INPUT("%s", error.message);
    }
    chart_panel panel = {.y_label = "value", .line_count = 1};
    for (size_t i = 0; i < CHART_POINTS; i++) {
        panel.lines[0][i] = (float)blw_easing_evaluate(easing, (double)i / (CHART_POINTS - 1));
    }
    blw_easing_destroy(easing);
    chart picture = {.x_label = "x (progress)", .x_end = 1, .panels = &panel, .panel_count = 1};
    snprintf(picture.title, sizeof picture.title, "%s", given->subject);
    return chart_write(&picture, given->output);
}

/* A rotation may come back with either sign, which would draw as a jump. */
static void align_signs(chart_panel* panel) {
    for (size_t i = 1; i < CHART_POINTS; i++) {
        float agreement = 0;
        for (size_t line = 0; line < panel->line_count; line++) {
            agreement += panel->lines[line][i] * panel->lines[line][i - 1];
        }
        for (size_t line = 0; agreement < 0 && line < panel->line_count; line++) {
            panel->lines[line][i] = -panel->lines[line][i];
        }
    }
}

static void label_panel(file_track track, chart_panel* panel) {
    panel->line_count = track.width < CHART_MAX_LINES ? track.width : CHART_MAX_LINES;
    panel->whole_numbers = track.type == BLW_TYPE_DISCRETE;
    panel->y_label = panel->whole_numbers ? "index in the sheet" : "value";
    if (!panel->whole_numbers && track.type != BLW_TYPE_FLOAT) {
        panel->line_names = track.type == BLW_TYPE_FLOAT_ARRAY ? "01234567" : "xyzw";
    }
    char note[48] = "";
    if (panel->line_count < track.width) {
        snprintf(note, sizeof note, " (%zu of %zu)", panel->line_count, track.width);
    }
    snprintf(panel->title, sizeof panel->title, "%s%s  %s", track.name, note, track.node_name);
}

static status fill_panel(const loaded_file* file, const blw_batch* batch, blw_track track, chart_panel* panel) {
    const file_track info = file_track_at(file, track);
    label_panel(info, panel);
    float* values = calloc(CHART_POINTS * info.width, sizeof *values);
    if (values == NULL) {
        return OUT_OF_MEMORY();
    }
    const status result = file_sample(file, batch, track, values);
    for (size_t line = 0; line < panel->line_count; line++) {
        for (size_t i = 0; i < CHART_POINTS; i++) {
            panel->lines[line][i] = values[i * info.width + line];
        }
    }
    free(values);
    if (info.type == BLW_TYPE_QUAT) {
        align_signs(panel);
    }
    return result;
}

static status fill_chart(const loaded_file* file, blw_clip clip, chart* picture) {
    const file_clip info = file_clip_at(file, clip);
    picture->x_end = info.length > 0 ? blw_to_seconds(info.length) : 1;
    blw_time times[CHART_POINTS];
    for (blw_time i = 0; i < CHART_POINTS; i++) {
        times[i] = info.length * i / (CHART_POINTS - 1);
    }
    const blw_batch batch = {.count = CHART_POINTS, .elapsed = times, .clip = clip};
    size_t keyed = 0;
    for (blw_track track = 0; track < file_track_count(file); track++) {
        if (file_is_keyed(file, clip, track) && keyed++ < CHART_MAX_PANELS) {
            TRY(fill_panel(file, &batch, track, &picture->panels[picture->panel_count++]));
        }
    }
    char note[64] = "";
    if (keyed > picture->panel_count) {
        snprintf(note, sizeof note, " (%zu of %zu tracks)", picture->panel_count, keyed);
    }
    snprintf(picture->title, sizeof picture->title, "%s, clip #%u %s%s", file_name(file), clip, info.name, note);
    return keyed > 0 ? STATUS_OK
                     : BAD_INPUT("%s: clip #%u keys no track, so there is nothing to plot", file->path, clip);
}

static status plot_file(loaded_file* file, const options* given) {
    blw_clip clip = 0;
    TRY(file_find_clip(file, given->clip, &clip));
    chart picture = {.x_label = "time (s)", .panels = calloc(CHART_MAX_PANELS, sizeof(chart_panel))};
    status result = picture.panels != NULL ? fill_chart(file, clip, &picture) : OUT_OF_MEMORY();
    if (result == STATUS_OK) {
        result = chart_write(&picture, given->output);
    }
    free(picture.panels);
    return result;
}

status plot_command(const options* given) {
    if (!chart_can_write(given->output)) {
        return BAD_USAGE("plot writes SVG or PNG, so the name after -o must end in .svg or .png");
    }
    return given->clip != NULL ? with_file(given, FILE_ANIMATION, plot_file) : plot_easing(given);
}
