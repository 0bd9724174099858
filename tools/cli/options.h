/* The command line, parsed. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "billow/batch.h"
#include "cli/status.h"

enum {
    MAX_COUNT = 10000000 /* Of entities, and of frames. */
};

/* Each is a bit, so that a command can list those it takes. */
typedef enum option {
    OPTION_HELP = 1 << 0,
    OPTION_VERSION = 1 << 1,
    OPTION_BACKEND = 1 << 2,
    OPTION_CLIP = 1 << 3,
    OPTION_AT = 1 << 4,
    OPTION_WRAP = 1 << 5,
    OPTION_WORLD = 1 << 6,
    OPTION_OUTPUT = 1 << 7,
    OPTION_ENTITIES = 1 << 8,
    OPTION_FRAMES = 1 << 9,
    OPTION_BOUNDS = 1 << 10,
    OPTION_TOLERANCE = 1 << 11,
    OPTION_SAVE = 1 << 12,
    OPTION_LOAD = 1 << 13,
    OPTION_SHELL = 1 << 14
} option;

/* What was not given is zero. */
typedef struct options {
    unsigned given;
    const char* command;
    const char* subject; /* The file, easing or scene. */
    blw_context context;
    const char* clip;
    const char* at; /* A checked list, for number_list_next. */
    blw_wrap wrap;
    const char* output;
    size_t entities;
    size_t frames;
    float tolerance, shell;
    const char* save;
    const char* load;
} options;

/* One number of a list, and how it was typed. */
typedef struct typed_number {
    double value;
    const char* text;
    int length;
} typed_number;

status options_parse(int count, char** arguments, options* parsed);

/* Fails unless the options are among `allowed` and include all of `required`. */
status options_check(const options* parsed, unsigned allowed, unsigned required);

/* Writes "best, scalar, ... or" and the last backend's name. Returns the buffer. */
const char* backend_names(char* buffer, size_t size);

/* Takes the first number off a list with commas. False at the list's end, where `*list` is NULL, and at anything
 * but a finite decimal number. */
bool number_list_next(const char** list, typed_number* number);

#endif
