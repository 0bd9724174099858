/* billow sample: a clip's values, as CSV. */
#include "cli/commands.h"
#include "cli/model.h"
#include "cli/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The bounds of the node that is being visited. */
typedef struct bounds_row {
    typed_number time;
    uint32_t node; /* BLW_NONE before the first. */
    blw_bounds box;
} bounds_row;

static void print_field(const char* text) {
    const char* quote = strpbrk(text, ",\"") != NULL ? "\"" : "";
    fputs(quote, stdout);
    for (; *text != '\0'; text++) {
        printf(*text == '"' ? "\"%c" : "%c", *text);
    }
    fputs(quote, stdout);
}

/* `track` has been through text_printable, so it holds no line break. */
static void print_row(typed_number time, const char* track, const float* values, size_t count) {
    printf("%.*s,", time.length, time.text);
    print_field(track);
    putchar(',');
    for (size_t i = 0; i < count; i++) {
        printf("%.9g%c", values[i], i + 1 < count ? ' ' : '\n');
    }
}

static status print_tracks(const loaded_file* file, const blw_batch* batch, typed_number time, float* values) {
    for (blw_track track = 0; track < file_track_count(file); track++) {
        if (file_is_keyed(file, batch->clip, track)) {
            const file_track info = file_track_at(file, track);
            TRY(file_sample(file, batch, track, values));
            const size_t size = (strlen(info.name) + 1) * strlen("\\xFF");
            char* name = malloc(size);
            if (name == NULL) {
                return OUT_OF_MEMORY();
            }
            print_row(time, text_printable(info.name, name, size), values, info.width);
            free(name);
        }
    }
    return STATUS_OK;
}

static status print_world(const loaded_file* file, const blw_batch* batch, typed_number time, float* values) {
    blw_error error;
    if (file->skeleton != NULL) {
        TRY(file_status(file, file_animate(file, batch, &(blw_matrix_output){.data = values}, 1, &error), &error));
    }
    for (uint32_t node = 0; node < file_node_count(file); node++) {
        char name[32];
        snprintf(name, sizeof name, "/nodes/%u/world", node);
        print_row(time, name, values + (size_t)node * MATRIX_FLOATS, MATRIX_FLOATS);
    }
    return STATUS_OK;
}

static void print_bounds_row(const bounds_row* row) {
    if (row->node != BLW_NONE) {
        char name[32];
        snprintf(name, sizeof name, "/nodes/%u/bounds", row->node);
        const blw_bounds* box = &row->box;
        print_row(row->time, name, (float[]){box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z},
                  6);
    }
}

static void add_bounds(const model_part* part, void* user) {
    bounds_row* row = user;
    if (part->node != row->node) {
        print_bounds_row(row);
        *row = (bounds_row){row->time, part->node, part->bounds};
    }
    const blw_bounds a = row->box;
    const blw_bounds b = part->bounds;
    row->box.min = (blw_vec3){fminf(a.min.x, b.min.x), fminf(a.min.y, b.min.y), fminf(a.min.z, b.min.z)};
    row->box.max = (blw_vec3){fmaxf(a.max.x, b.max.x), fmaxf(a.max.y, b.max.y), fmaxf(a.max.z, b.max.z)};
}

static status print_bounds(model* meshes, const blw_batch* batch, typed_number time) {
    bounds_row row = {.time = time, .node = BLW_NONE};
    TRY(model_visit(meshes, batch, add_bounds, &row));
    print_bounds_row(&row);
    return STATUS_OK;
}

/* Enough for any one track, and for every node's matrix. */
static size_t floats_needed(const loaded_file* file) {
    size_t floats = ((size_t)file_node_count(file) + 1) * MATRIX_FLOATS;
    for (blw_track track = 0; track < file_track_count(file); track++) {
        const size_t width = file_track_at(file, track).width;
        floats = width > floats ? width : floats;
    }
    return floats;
}

/* `meshes` is NULL unless there are bounds to print. */
static status print_times(const loaded_file* file, const options* given, blw_clip clip, model* meshes, float* values) {
    puts("time,track,value");
    typed_number time;
    for (const char* list = given->at; number_list_next(&list, &time);) {
        const blw_time elapsed = blw_seconds(time.value);
        const blw_batch batch = {.count = 1, .elapsed = &elapsed, .clip = clip, .wrap = given->wrap};
        if ((given->given & (OPTION_WORLD | OPTION_BOUNDS)) == 0) {
            TRY(print_tracks(file, &batch, time, values));
        }
        if ((given->given & OPTION_WORLD) != 0) {
            TRY(print_world(file, &batch, time, values));
        }
        if (meshes != NULL) {
            TRY(print_bounds(meshes, &batch, time));
        }
    }
    return STATUS_OK;
}

static status sample_file(loaded_file* file, const options* given) {
    const bool world = (given->given & OPTION_WORLD) != 0;
    const bool needs_nodes = world || (given->given & OPTION_BOUNDS) != 0;
    if (needs_nodes && file->sprites != NULL) {
        return BAD_INPUT("%s is a sprite sheet, and %s needs the nodes of a glTF", file->path,
                         world ? "--world" : "--bounds");
    }
    if ((given->given & OPTION_BOUNDS) != 0 && file->asset == NULL) {
        return BAD_INPUT("%s is baked and so has no meshes, which --bounds needs", file->path);
    }
    if (world && file->asset == NULL && file->skeleton == NULL) {
        return BAD_INPUT("%s has no skeleton, which --world needs", file->path);
    }
    blw_clip clip = 0;
    TRY(file_find_clip(file, given->clip, &clip));
    if (needs_nodes && file_node_count(file) > 0) {
        TRY(file_bake_poses(file));
    }
    model* meshes = NULL;
    float* values = calloc(floats_needed(file), sizeof *values);
    status result = values != NULL ? STATUS_OK : OUT_OF_MEMORY();
    if (result == STATUS_OK && file_has_meshes(file)) {
        result = model_create(file, &meshes);
    }
    if (result == STATUS_OK) {
        result = print_times(file, given, clip, meshes, values);
    }
    model_destroy(meshes);
    free(values);
    return result;
}

status sample_command(const options* given) {
    const file_contents contents = (given->given & OPTION_WORLD) != 0 ? FILE_POSES : FILE_ANIMATION;
    return with_file(given, (given->given & OPTION_BOUNDS) != 0 ? FILE_MESHES : contents, sample_file);
}
