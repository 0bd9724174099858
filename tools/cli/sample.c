/* billow sample: a clip's values, as CSV. No field holds text from the file, so none needs quoting. */
#include "cli/commands.h"
#include "cli/loaded_file.h"

#include <stdio.h>
#include <stdlib.h>

static void print_row(typed_number time, const char* track, const float* values, size_t count) {
    printf("%.*s,%s,", time.length, time.text, track);
    for (size_t i = 0; i < count; i++) {
        printf("%.9g%c", values[i], i + 1 < count ? ' ' : '\n');
    }
}

static status print_tracks(const loaded_file* file, const blw_batch* batch, typed_number time, float* values) {
    for (blw_track track = 0; track < file_track_count(file); track++) {
        if (file_is_keyed(file, batch->clip, track)) {
            const file_track info = file_track_at(file, track);
            TRY(file_sample(file, batch, track, values));
            print_row(time, info.name, values, info.width);
        }
    }
    return STATUS_OK;
}

static status print_world(const loaded_file* file, const blw_batch* batch, typed_number time, float* values) {
    blw_error error;
    if (file->skeleton != NULL) {
        TRY(file_status(file, file_animate(file, batch, &(blw_matrix_output){.data = values}, 1, &error), &error));
    }
    for (uint32_t node = 0; node < blw_asset_node_count(file->asset); node++) {
        char name[32];
        snprintf(name, sizeof name, "/nodes/%u/world", node);
        print_row(time, name, values + (size_t)node * MATRIX_FLOATS, MATRIX_FLOATS);
    }
    return STATUS_OK;
}

/* Enough for any one track, and for every node's matrix. */
static size_t floats_needed(const loaded_file* file) {
    size_t floats = ((size_t)blw_asset_node_count(file->asset) + 1) * MATRIX_FLOATS;
    for (blw_track track = 0; track < file_track_count(file); track++) {
        const size_t width = file_track_at(file, track).width;
        floats = width > floats ? width : floats;
    }
    return floats;
}

static status sample_file(loaded_file* file, const options* given) {
    const bool world = (given->given & OPTION_WORLD) != 0;
    blw_time elapsed = 0;
    blw_batch batch = {.count = 1, .elapsed = &elapsed, .wrap = given->wrap};
    if (world && file->sprites != NULL) {
        return BAD_INPUT("%s is a sprite sheet, and --world needs the nodes of a glTF", file->path);
    }
    TRY(file_find_clip(file, given->clip, &batch.clip));
    if (world && blw_asset_node_count(file->asset) > 0) {
        TRY(file_bake_poses(file));
    }
    float* values = calloc(floats_needed(file), sizeof *values);
    if (values == NULL) {
        return OUT_OF_MEMORY();
    }

    puts("time,track,value");
    status result = STATUS_OK;
    typed_number time;
    for (const char* list = given->at; result == STATUS_OK && number_list_next(&list, &time);) {
        elapsed = blw_seconds(time.value);
        result = (world ? print_world : print_tracks)(file, &batch, time, values);
    }
    free(values);
    return result;
}

status sample_command(const options* given) {
    return with_file(given, sample_file);
}
