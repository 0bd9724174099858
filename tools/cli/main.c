/* The billow command: finds the command that the arguments name, and runs it. */
#include "cli/commands.h"
#include "scenes/scene.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct command {
    const char* name;
    const char* subject; /* What it cannot do without, or NULL. */
    unsigned required;
    unsigned optional;
    status (*run)(const options* given);
} command;

static const command commands[] = {
    {"inspect", "a file", 0, 0, inspect_command},
    {"sample", "a file", OPTION_CLIP | OPTION_AT, OPTION_WRAP | OPTION_WORLD | OPTION_BOUNDS, sample_command},
    {"ease", "an easing", OPTION_AT, 0, ease_command},
    {"plot", "an easing or a file", OPTION_OUTPUT, OPTION_CLIP, plot_command},
    {"demo", NULL, 0, OPTION_ENTITIES | OPTION_FRAMES | OPTION_OUTPUT | OPTION_SAVE | OPTION_LOAD, demo_command},
    {"bake", "a file", OPTION_OUTPUT, OPTION_TOLERANCE | OPTION_SHELL, bake_command},
};

static void print_help(void) {
    char names[128];
    printf("Usage: billow COMMAND [OPTIONS]\n"
           "\n"
           "  billow inspect FILE\n"
           "      Lists a file's clips, tracks, joints and meshes, and its baked size.\n"
           "  billow sample FILE --clip C --at T,T,... [--wrap clamp|loop|pingpong] [--world] [--bounds]\n"
           "      Prints a clip's values at those seconds, as CSV. --world gives each node's world matrix,\n"
           "      and --bounds the box round each node's mesh.\n"
           "  billow ease EASING --at X,X,...\n"
           "      Prints an easing's values, as CSV.\n"
           "  billow plot EASING -o OUT\n"
           "  billow plot FILE --clip C -o OUT\n"
           "      Draws an easing or a clip. OUT ends in .svg or .png.\n"
           "  billow demo [SCENE|FILE] [--entities N] [--frames N] [-o OUT.gif] [--save SAVE] [--load SAVE]\n"
           "      Animates a batch, and prints the backend, the cost per frame and a hash.\n"
           "      A scene can save its state after the last frame, and go on from a save.\n"
           "  billow bake FILE -o OUT.blw [--tolerance DISTANCE] [--shell DISTANCE]\n"
           "      Writes what a game needs as a baked file, and prints each clip's bytes and largest error.\n"
           "      A tolerance, in the file's units, compresses the pose clips. It holds within the shell\n"
           "      round each joint, which is 0.03 unless it is given.\n"
           "\n"
           "FILE is glTF, GLB, an Aseprite or TexturePacker sheet, or a baked file.\n"
           "C is a clip's name, or '#N' for its index.\n"
           "EASING is a name or CSS, as bounce-out or 'cubic-bezier(0.3, 0, 0.2, 1)'.\n"
           "\n"
           "Options for every command:\n"
           "  --backend NAME   %s; all give the same bits\n"
           "  --help           prints this\n"
           "  --version        prints the version\n"
           "\n"
           "Scenes (the default is timelines):\n",
           backend_names(names, sizeof names));
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        printf("  %-12s%s\n", scene_at(i)->name, scene_at(i)->summary);
    }
    puts("\nThe exit status is 0 on success, 1 on bad input and 2 on bad usage.");
}

static status run_command(const command* chosen, const options* given) {
    if (chosen->subject != NULL && given->subject == NULL) {
        return BAD_USAGE("%s needs %s", chosen->name, chosen->subject);
    }
    TRY(options_check(given, chosen->required | chosen->optional | OPTION_BACKEND, chosen->required));
    if (!blw_backend_is_available(given->context.backend)) {
        return BAD_INPUT("the %s backend does not run on this CPU; its best is %s",
                         blw_backend_name(given->context.backend), blw_backend_name(blw_backend_best()));
    }
    return chosen->run(given);
}

static status run(int count, char** arguments) {
    options given;
    TRY(options_parse(count, arguments, &given));
    if ((given.given & OPTION_HELP) != 0) {
        print_help();
        return STATUS_OK;
    }
    if ((given.given & OPTION_VERSION) != 0) {
        printf("billow %s\n", blw_version());
        return STATUS_OK;
    }
    if (given.command == NULL) {
        return BAD_USAGE("name a command: inspect, sample, ease, plot, demo or bake");
    }
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        if (strcmp(commands[i].name, given.command) == 0) {
            return run_command(&commands[i], &given);
        }
    }
    return BAD_USAGE("there is no command \"%s\"", given.command);
}

int main(int count, char** arguments) {
    status result = run(count, arguments);
    if (result == STATUS_BAD_USAGE) {
        fputs("Try billow --help.\n", stderr);
    }
    if (result == STATUS_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        result = BAD_INPUT("cannot write to standard output: %s", strerror(errno));
    }
    return (int)result;
}
