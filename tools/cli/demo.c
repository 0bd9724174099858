/* billow demo: runs a scene, times its steps, and records it. */
#include "cli/commands.h"
#include "cli/demo_save.h"
#include "cli/file_scene.h"
#include "cli/gif.h"
#include "cli/output_file.h"
#include "cli/progress.h"
#include "cli/raster.h"
#include "cli/text.h"
#include "scenes/scene.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAMES_PER_PICTURE = BLW_TICKS_PER_SECOND / SCENE_STEP / GIF_RATE
};

typedef struct demo {
    const scene_type* type;
    const char* name;
    void* scene;
    size_t entities;
    size_t frames;
    size_t parts;
    double* costs; /* Seconds: a row of `frames` for each part, and one more for the whole step. */
    char report[256];

    /* NULL unless the demo is recorded. */
    gif* output;
    raster* picture;
    uint32_t* colours;
} demo;

static blw_result timed_step(const demo* run, size_t frame, blw_error* error) {
    blw_result result = BLW_OK;
    for (size_t i = 0; result == BLW_OK && i < run->parts; i++) {
        const scene_part part = scene_type_part(run->type, i);
        const double started = clock_seconds();
        result = part.step(run->scene, error);
        const double cost = clock_seconds() - started;
        run->costs[i * run->frames + frame] = cost;
        run->costs[run->parts * run->frames + frame] += cost;
    }
    return result;
}

static status record_frame(const demo* run) {
    run->type->draw(run->scene, raster_begin(run->picture));
    return raster_read(run->picture, run->colours) ? gif_add(run->output, run->colours) : OUT_OF_MEMORY();
}

static status run_frames(const demo* run) {
    progress bar = progress_begin(isatty(STDERR_FILENO) ? stderr : NULL, "frame", run->frames, clock_seconds());
    blw_error error;
    blw_result stepped = BLW_OK;
    status recorded = STATUS_OK;
    for (size_t frame = 0; frame < run->frames && stepped == BLW_OK && recorded == STATUS_OK; frame++) {
        stepped = timed_step(run, frame, &error);
        if (stepped == BLW_OK && run->output != NULL && frame % FRAMES_PER_PICTURE == 0) {
            recorded = record_frame(run);
        }
        progress_update(&bar, frame + 1, clock_seconds());
    }
    progress_erase(&bar);
    return recorded != STATUS_OK ? recorded : status_of(stepped, &error);
}

static status record_frames(demo* run, const char* path) {
    run->picture = raster_create();
    run->colours = malloc(RASTER_PIXELS * sizeof *run->colours);
    if (run->picture == NULL || run->colours == NULL) {
        return OUT_OF_MEMORY();
    }
    TRY(gif_open(path, &run->output));
    return gif_close(run->output, run_frames(run));
}

static int compare_costs(const void* left, const void* right) {
    const double a = *(const double*)left;
    const double b = *(const double*)right;
    return (a > b) - (a < b);
}

/* The median, since other programs' interruptions would swamp a mean. */
static double median_cost(const demo* run, size_t row) {
    double* costs = run->costs + row * run->frames;
    qsort(costs, run->frames, sizeof *costs, compare_costs);
    return costs[run->frames / 2];
}

static status run_and_report(demo* run, const options* given) {
    blw_error error;
    TRY(given->output != NULL ? record_frames(run, given->output) : run_frames(run));
    return run->type->report != NULL
               ? status_of(run->type->report(run->scene, run->report, sizeof run->report, &error), &error)
               : STATUS_OK;
}

/* The save is opened first, so that a bad path costs no run. It is kept only once the report has passed. */
static status run_and_save(demo* run, const options* given) {
    output_file file;
    TRY(output_file_open(given->save, &file));
    const status result = run_and_report(run, given);
    return output_file_close(&file, result == STATUS_OK ? demo_save(run->type, run->scene, run->entities, file.stream)
                                                        : result);
}

static void print_results(const demo* run, const options* given) {
    char shown[1024];
    const blw_backend backend =
        given->context.backend != BLW_BACKEND_BEST ? given->context.backend : blw_backend_best();
    const double cost = median_cost(run, run->parts);
    printf("scene %s\nbackend %s\nentities %zu\nframes %zu\n", text_printable(run->name, shown, sizeof shown),
           blw_backend_name(backend), run->entities, run->frames);
    printf("cost %.4f ms per frame (median), %.2f ns per entity\n", cost * 1e3, cost * 1e9 / (double)run->entities);
    for (size_t i = 0; run->parts > 1 && i < run->parts; i++) {
        printf("  %-12s %.4f ms\n", scene_type_part(run->type, i).name, median_cost(run, i) * 1e3);
    }
    if (run->report[0] != '\0') {
        puts(run->report);
    }
    if (given->output != NULL) {
        printf("wrote %s\n", text_printable(given->output, shown, sizeof shown));
    }
    if (given->save != NULL) {
        printf("saved %s\n", text_printable(given->save, shown, sizeof shown));
    }
    printf("hash %016" PRIx64 "\n", run->type->hash(run->scene));
}

/* Takes the scene, and destroys it. */
static status play(demo run, const options* given) {
    run.frames = given->frames > 0 ? given->frames : run.type->default_frames;
    run.parts = scene_type_part_count(run.type);
    run.costs = calloc((run.parts + 1) * run.frames, sizeof *run.costs);
    status result = STATUS_OK;
    if (run.costs == NULL) {
        result = OUT_OF_MEMORY();
    } else {
        result = given->save != NULL ? run_and_save(&run, given) : run_and_report(&run, given);
    }
    if (result == STATUS_OK) {
        print_results(&run, given);
    }
    run.type->destroy(run.scene);
    raster_destroy(run.picture);
    free(run.colours);
    free(run.costs);
    return result;
}

static status play_built_in(const scene_type* type, const options* given) {
    demo run = {.type = type, .name = type->name};
    if (given->load != NULL) {
        TRY(demo_load(type, given, &run.scene, &run.entities));
        return play(run, given);
    }
    run.entities = given->entities > 0 ? given->entities : type->default_entities;
    blw_error error;
    TRY(status_of(type->create(&given->context, run.entities, &run.scene, &error), &error));
    return play(run, given);
}

static status play_file(loaded_file* file, const options* given) {
    file_scene* scene = NULL;
    TRY(file_scene_create(file, given->entities, given->output != NULL, &scene));
    return play((demo){.type = &file_scene_type, .name = file->path, .scene = scene, .entities = scene->batch.count},
                given);
}

status demo_command(const options* given) {
    if (given->output != NULL && !text_ends_with(given->output, ".gif")) {
        return BAD_USAGE("demo writes a GIF, so the name after -o must end in .gif");
    }
    const char* name = given->subject != NULL ? given->subject : "timelines";
    if (scene_find(name) != NULL) {
        return play_built_in(scene_find(name), given);
    }
    if (strpbrk(name, "./") == NULL && access(name, F_OK) != 0) {
        return BAD_INPUT("no scene or file is named \"%s\"; billow --help lists the scenes", name);
    }
    if (given->save != NULL || given->load != NULL) {
        return BAD_USAGE("--save and --load are for the built-in scenes, and not for a file");
    }
    return with_file(given, given->output != NULL ? FILE_MESHES_AND_IMAGES : FILE_ANIMATION, play_file);
}
