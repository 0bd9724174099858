#include "cli/options.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct option_rule {
    const char* name;
    option bit;
    bool takes_value;
} option_rule;

/* Messages use an option's first name. */
static const option_rule rules[] = {
    {"--help", OPTION_HELP, false},       {"-h", OPTION_HELP, false},
    {"--version", OPTION_VERSION, false}, {"--backend", OPTION_BACKEND, true},
    {"--clip", OPTION_CLIP, true},        {"--at", OPTION_AT, true},
    {"--wrap", OPTION_WRAP, true},        {"--world", OPTION_WORLD, false},
    {"-o", OPTION_OUTPUT, true},          {"--output", OPTION_OUTPUT, true},
    {"--frames", OPTION_FRAMES, true},    {"--entities", OPTION_ENTITIES, true},
    {"--bounds", OPTION_BOUNDS, false},   {"--tolerance", OPTION_TOLERANCE, true},
    {"--save", OPTION_SAVE, true},        {"--load", OPTION_LOAD, true},
    {"--shell", OPTION_SHELL, true},
};

enum {
    RULE_COUNT = sizeof rules / sizeof rules[0]
};

bool number_list_next(const char** list, typed_number* number) {
    if (*list == NULL) {
        return false;
    }
    const char* start = *list + strspn(*list, " ");
    const size_t length = strspn(start, "0123456789+-.eE");
    const char* next = start + length + strspn(start + length, " ");
    char* end = NULL;
    const double value = strtod(start, &end);
    if (length == 0 || end != start + length || !isfinite(value) || (*next != ',' && *next != '\0')) {
        return false;
    }
    *number = (typed_number){value, start, (int)length};
    *list = *next == ',' ? next + 1 : NULL;
    return true;
}

static status check_numbers(const char* list) {
    typed_number number;
    while (number_list_next(&list, &number)) {
    }
    if (list != NULL) {
        return BAD_USAGE("--at takes numbers with commas between, as 0,0.25,1, and \"%.*s\" is not a finite number",
                         (int)strcspn(list, ","), list);
    }
    return STATUS_OK;
}

static status parse_count(const char* name, const char* text, size_t* count) {
    const unsigned long long value = strtoull(text, NULL, 10);
    if (text[strspn(text, "0123456789")] != '\0' || value < 1 || value > MAX_COUNT) {
        return BAD_USAGE("%s takes a whole number from 1 to %d, not \"%s\"", name, MAX_COUNT, text);
    }
    *count = (size_t)value;
    return STATUS_OK;
}

static status parse_distance(const char* name, const char* text, float* distance) {
    const char* rest = text;
    typed_number number;
    if (!number_list_next(&rest, &number) || rest != NULL || number.value < 0 || number.value > FLT_MAX) {
        return BAD_USAGE("%s takes a distance in the file's units, as 0.0001, not \"%s\"", name, text);
    }
    *distance = (float)number.value;
    return STATUS_OK;
}

static status parse_wrap(const char* text, blw_wrap* wrap) {
    static const char* const names[] = {[BLW_LOOP] = "loop", [BLW_PING_PONG] = "pingpong", [BLW_CLAMP] = "clamp"};
    for (*wrap = BLW_LOOP; *wrap <= BLW_CLAMP; ++*wrap) {
        if (strcmp(names[*wrap], text) == 0) {
            return STATUS_OK;
        }
    }
    return BAD_USAGE("--wrap takes clamp, loop or pingpong, not \"%s\"", text);
}

const char* backend_names(char* buffer, size_t size) {
    size_t used = 0;
    for (blw_backend backend = BLW_BACKEND_BEST; blw_backend_name(backend) != NULL && used < size; backend++) {
        const char* joiner = blw_backend_name(backend + 1) != NULL ? ", " : " or ";
        used += (size_t)snprintf(buffer + used, size - used, "%s%s", used > 0 ? joiner : "", blw_backend_name(backend));
    }
    return buffer;
}

static status parse_backend(const char* text, blw_backend* backend) {
    for (*backend = BLW_BACKEND_BEST; blw_backend_name(*backend) != NULL; ++*backend) {
        if (strcmp(blw_backend_name(*backend), text) == 0) {
            return STATUS_OK;
        }
    }
    char names[128];
    return BAD_USAGE("--backend takes %s, not \"%s\"", backend_names(names, sizeof names), text);
}

static status set_value(const option_rule* rule, const char* value, options* parsed) {
    switch (rule->bit) {
    case OPTION_BACKEND:
        return parse_backend(value, &parsed->context.backend);
    case OPTION_WRAP:
        return parse_wrap(value, &parsed->wrap);
    case OPTION_ENTITIES:
        return parse_count(rule->name, value, &parsed->entities);
    case OPTION_FRAMES:
        return parse_count(rule->name, value, &parsed->frames);
    case OPTION_SHELL:
        return parse_distance(rule->name, value, &parsed->shell);
    case OPTION_TOLERANCE:
        return parse_distance(rule->name, value, &parsed->tolerance);
    case OPTION_AT:
        parsed->at = value;
        return check_numbers(value);
    case OPTION_CLIP:
        parsed->clip = value;
        return STATUS_OK;
    case OPTION_SAVE:
        parsed->save = value;
        return STATUS_OK;
    case OPTION_LOAD:
        parsed->load = value;
        return STATUS_OK;
    default:
        parsed->output = value;
        return STATUS_OK;
    }
}

static const option_rule* find_rule(const char* name, size_t length) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strlen(rules[i].name) == length && strncmp(rules[i].name, name, length) == 0) {
            return &rules[i];
        }
    }
    return NULL;
}

/* Reads the option at arguments[*index], and moves the index on if its value is the next argument. */
static status parse_option(int count, char** arguments, int* index, options* parsed) {
    const char* argument = arguments[*index];
    const size_t length = strcspn(argument, "=");
    const char* value = argument[length] == '=' ? argument + length + 1 : NULL;
    const option_rule* rule = find_rule(argument, length);
    if (rule == NULL) {
        return BAD_USAGE("there is no option %.*s", (int)length, argument);
    }
    if ((parsed->given & rule->bit) != 0) {
        return BAD_USAGE("%s is given twice", rule->name);
    }
    parsed->given |= rule->bit;
    if (!rule->takes_value) {
        return value == NULL ? STATUS_OK : BAD_USAGE("%s takes no value", rule->name);
    }
    if (value == NULL && *index + 1 < count) {
        value = arguments[++*index];
    }
    return value != NULL ? set_value(rule, value, parsed) : BAD_USAGE("%s needs a value", rule->name);
}

status options_parse(int count, char** arguments, options* parsed) {
    *parsed = (options){0};
    bool options_ended = false;
    for (int i = 1; i < count; i++) {
        if (!options_ended && strcmp(arguments[i], "--") == 0) {
            options_ended = true;
        } else if (!options_ended && arguments[i][0] == '-') {
            TRY(parse_option(count, arguments, &i, parsed));
        } else if (parsed->command == NULL) {
            parsed->command = arguments[i];
        } else if (parsed->subject == NULL) {
            parsed->subject = arguments[i];
        } else {
            return BAD_USAGE("\"%s\" is one argument too many; quote one that holds spaces", arguments[i]);
        }
    }
    return STATUS_OK;
}

status options_check(const options* parsed, unsigned allowed, unsigned required) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if ((parsed->given & ~allowed & rules[i].bit) != 0) {
            return BAD_USAGE("%s does not take %s", parsed->command, rules[i].name);
        }
        if ((required & ~parsed->given & rules[i].bit) != 0) {
            return BAD_USAGE("%s needs %s", parsed->command, rules[i].name);
        }
    }
    return STATUS_OK;
}
