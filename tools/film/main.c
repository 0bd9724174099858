/* Films the reference game from a camera that stands on the army's flank. */
#include "cli/gif.h"
#include "cli/progress.h"
#include "cli/raster.h"
#include "cli/text.h"
#include "film/picture.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    ACTORS = 2000,
    PICTURES = 75,
    LEAD_IN = 4 * GIF_RATE /* Pictures that are played and not drawn, while the ranks loosen and the capes settle. */
};

typedef struct film {
    character model;
    game army;
    picture view;
    raster* page;
    gif* output;
    uint32_t colours[RASTER_PIXELS];
} film;

/* Two uneven frames make up each picture's time. */
static status play(film* self) {
    const blw_time period = blw_frames(1, GIF_RATE);
    blw_error error;
    game_input input = world_usual_input(&self->army);
    input.viewer = self->view.eye;
    TRY(status_of(game_step(&self->army, input, &error), &error));
    input.elapsed = period - input.elapsed;
    return status_of(game_step(&self->army, input, &error), &error);
}

static status shoot(film* self, size_t pictures) {
    progress bar = progress_begin(isatty(STDERR_FILENO) ? stderr : NULL, "picture", pictures, clock_seconds());
    for (size_t i = 0; i < LEAD_IN; i++) {
        TRY(play(self));
    }
    for (size_t i = 0; i < pictures; i++) {
        TRY(play(self));
        TRY(picture_draw(&self->view, &self->army, raster_begin(self->page)));
        TRY(raster_read(self->page, self->colours) ? gif_add(self->output, self->colours) : OUT_OF_MEMORY());
        progress_update(&bar, i + 1, clock_seconds());
    }
    progress_erase(&bar);
    return STATUS_OK;
}

static status set_up_and_shoot(film* self, loaded_file* file, const options* given) {
    blw_error error;
    TRY(status_of(character_open(&given->context, given->subject, &self->model, &error), &error));
    if (file != NULL) {
        /* A file's props follow nodes that are in no skin. With no skin, the game gives every node's matrix. */
        blw_skin_destroy(self->model.skin);
        self->model.skin = NULL;
    }
    const game_desc desc = {&given->context, &self->model,
                            .count = given->entities > 0 ? (uint32_t)given->entities : ACTORS};
    TRY(status_of(game_create(&desc, &self->army, &error), &error));

    float flank = 0;
    for (uint32_t i = 0; i < desc.count; i++) {
        flank = fmaxf(flank, self->army.actors[i].post.x);
    }
    const blw_vec3 eye = blwi_vec3_add(world_ground(flank + 3.5F, 0).point, (blw_vec3){0, 4, 0});
    TRY(picture_open(&self->view, file, eye, blwi_vec3_add(eye, (blw_vec3){-10, -3, 4.5F})));
    self->page = raster_create();
    TRY(self->page != NULL ? gif_open(given->command, &self->output) : OUT_OF_MEMORY());
    return gif_close(self->output, shoot(self, given->frames > 0 ? given->frames : PICTURES));
}

static status make_film(loaded_file* file, const options* given) {
    if (file != NULL && !file_has_meshes(file)) {
        return BAD_INPUT("%s has no meshes to film", file->path);
    }
    film* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    const status result = set_up_and_shoot(self, file, given);
    raster_destroy(self->page);
    picture_close(&self->view);
    game_destroy(&self->army);
    character_destroy(&self->model);
    free(self);
    return result;
}

/* The command's parser takes the first word, which here is the film's path, as the name of a command. */
static status run(int count, char** arguments) {
    options given;
    TRY(options_parse(count, arguments, &given));
    if (given.command == NULL || !text_ends_with(given.command, ".gif")) {
        return BAD_USAGE("usage: billow_film OUT.gif [CHARACTER] [--frames N] [--entities N]");
    }
    TRY(options_check(&given, OPTION_FRAMES | OPTION_ENTITIES | OPTION_BACKEND, 0));
    return given.subject != NULL ? with_file(&given, FILE_MESHES_AND_IMAGES, make_film) : make_film(NULL, &given);
}

int main(int count, char** arguments) {
    return (int)run(count, arguments);
}
