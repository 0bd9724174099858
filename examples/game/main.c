/* Plays the reference game with no picture, and prints what happened. Now and then a horn call arrives eight frames
 * late, as over a network, and the game rolls back to take it in. */
#include "files.h"
#include "game.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: game [CHARACTER] [--actors N] [--frames N] [--load SAVE] [--save SAVE] [--no-lag]\n"
                            "CHARACTER is a glTF, a GLB or a baked file. Without one, a mannequin plays.\n";

enum {
    HORN_PERIOD = 150 /* In frames. */
};

typedef struct options {
    const char* character;
    const char* load;
    const char* save;
    uint32_t actors, frames;
    bool has_lag;
} options;

static bool read_count(const char* text, uint32_t* count) {
    char* end = NULL;
    const long long value = strtoll(text, &end, 10);
    *count = (uint32_t)value;
    return end != text && *end == '\0' && value > 0 && value <= UINT32_MAX;
}

static bool read_option(const char* name, const char* value, options* given) {
    if (strcmp(name, "--actors") == 0) {
        return read_count(value, &given->actors);
    }
    if (strcmp(name, "--frames") == 0) {
        return read_count(value, &given->frames);
    }
    const char** path = strcmp(name, "--load") == 0 ? &given->load : strcmp(name, "--save") == 0 ? &given->save : NULL;
    if (path != NULL) {
        *path = value;
    }
    return path != NULL;
}

static bool read_options(char** arguments, options* given) {
    for (; *arguments != NULL; arguments++) {
        if (strcmp(*arguments, "--no-lag") == 0) {
            given->has_lag = false;
        } else if (**arguments != '-' && given->character == NULL) {
            given->character = *arguments;
        } else if (arguments[1] != NULL && read_option(arguments[0], arguments[1], given)) {
            arguments++;
        } else {
            return false;
        }
    }
    return true;
}

static void print_joint(const character* model, const char* role, blw_joint joint) {
    printf("%-7s joint #%" PRIu32 " %s\n", role, joint, blw_skeleton_joint_info(model->skeleton, joint).name);
}

static void print_cast(const character* model) {
    static const char* const roles[CLIP_ROLES] = {"idle", "walk", "run", "chop", "slice", "lunge", "cheer"};
    for (size_t i = 0; i < CLIP_ROLES; i++) {
        const blw_clip clip = model->roles[i];
        printf("%-7s clip #%" PRIu32 " %s\n", roles[i], clip, blw_timeline_clip_info(model->names, clip).name);
    }
    print_joint(model, "head", model->head);
    print_joint(model, "weapon", model->sockets[SOCKET_WEAPON]);
    if (model->has_legs) {
        print_joint(model, "foot", model->legs[0][2]);
        print_joint(model, "foot", model->legs[1][2]);
    } else {
        puts("feet    not found");
    }
    printf("speeds  %.2f and %.2f m/s\n", model->speeds[CLIP_WALK] * model->unit,
           model->speeds[CLIP_RUN] * model->unit);
}

static bool horn_sounds(const game* army) {
    return army->state->frame % HORN_PERIOD == HORN_PERIOD / 2;
}

static blw_result step(game* army, bool knows_of_horn, blw_error* error) {
    game_input input = world_usual_input(army);
    input.horn = knows_of_horn && horn_sounds(army);
    return game_step(army, input, error);
}

/* With lag, the game guesses that there is no horn until it hears of one, or must stop. */
static blw_result play(game* army, const options* given, blw_error* error) {
    uint32_t unheard = 0; /* The frames since a horn that the game has not heard of. */
    uint32_t rollbacks = 0;
    for (uint32_t left = given->frames; left > 0; left--) {
        unheard += given->has_lag && (unheard > 0 || horn_sounds(army));
        GAME_TRY(step(army, !given->has_lag, error));
        if (unheard == GAME_HISTORY || (unheard > 0 && left == 1)) {
            GAME_TRY(game_rewind(army, unheard, error));
            for (rollbacks++; unheard > 0; unheard--) {
                GAME_TRY(step(army, true, error));
            }
        }
    }
    const game_state* state = army->state;
    printf("%" PRIu32 " actors, %zu of them near, after %" PRIu64 " frames in %.2f s and %" PRIu32 " rollbacks\n",
           state->count, army->near_count, state->frame, blw_to_seconds(state->now), rollbacks);
    printf("%" PRIu32 " attacks, and footsteps that weigh %.1f\n", state->attacks, state->noise);
    printf("hash %016" PRIx64 "\n", game_hash(army));
    return BLW_OK;
}

static blw_result load(game* army, const char* path, blw_error* error) {
    void* bytes = NULL;
    size_t size = 0;
    blw_result result = read_file(path, &bytes, &size, error);
    result = result == BLW_OK ? game_load(army, bytes, size, error) : result;
    free(bytes);
    return result;
}

static blw_result save(game* army, const char* path, blw_error* error) {
    void* bytes = NULL;
    size_t size = 0;
    blw_result result = game_save(army, &bytes, &size, error);
    result = result == BLW_OK ? write_file(path, bytes, size, error) : result;
    free(bytes);
    return result;
}

/* Prints the error after the path that it is about, if there is one. */
static bool report(blw_result result, const char* path, const blw_error* error) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s: %s\n", path != NULL ? path : "game", error->message);
    }
    return result == BLW_OK;
}

int main(int argument_count, char** arguments) {
    options given = {.actors = 2000, .frames = 300, .has_lag = true};
    if (argument_count < 1 || !read_options(arguments + 1, &given)) {
        fputs(usage, stderr);
        return 2;
    }
    blw_error error;
    character model;
    game army = {0};
    bool is_well = report(character_open(NULL, given.character, &model, &error), given.character, &error);
    if (is_well) {
        print_cast(&model);
    }
    const game_desc desc = {.model = &model, .count = given.actors};
    is_well = is_well && report(game_create(&desc, &army, &error), NULL, &error) &&
              (given.load == NULL || report(load(&army, given.load, &error), given.load, &error)) &&
              report(play(&army, &given, &error), NULL, &error) &&
              (given.save == NULL || report(save(&army, given.save, &error), given.save, &error));
    game_destroy(&army);
    character_destroy(&model);
    return is_well ? 0 : 1;
}
