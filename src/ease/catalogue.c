/* The named curves. */
#include "billow/ease.h"

#include "core/error.h"
#include "ease/text.h"

#include <string.h>

/* clang-format off */
#define BEZIER(...) {.kind = BLW_EASING_BEZIER, .parameters = {__VA_ARGS__}}
#define THREE_POINT(...) {.kind = BLW_EASING_THREE_POINT, .parameters = {__VA_ARGS__}}
#define FAMILY(family, way) {.kind = BLW_EASING_##family, .direction = BLW_EASING_##way}
#define ELASTIC(way, period) {.kind = BLW_EASING_ELASTIC, .direction = BLW_EASING_##way, .parameters = {period}}
/* clang-format on */

const blw_easing blw_ease_linear = {.kind = BLW_EASING_LINEAR};
const blw_easing blw_ease_ease = BEZIER(0.25, 0.1, 0.25, 1);
const blw_easing blw_ease_in = BEZIER(0.42, 0, 1, 1);
const blw_easing blw_ease_out = BEZIER(0, 0, 0.58, 1);
const blw_easing blw_ease_in_out = BEZIER(0.42, 0, 0.58, 1);
const blw_easing blw_ease_step_start = {.kind = BLW_EASING_STEPS, .jump = BLW_JUMP_START, .count = 1};
const blw_easing blw_ease_step_end = {.kind = BLW_EASING_STEPS, .jump = BLW_JUMP_END, .count = 1};

const blw_easing blw_ease_quad_in = FAMILY(QUAD, IN);
const blw_easing blw_ease_quad_out = FAMILY(QUAD, OUT);
const blw_easing blw_ease_quad_in_out = FAMILY(QUAD, IN_OUT);
const blw_easing blw_ease_cubic_in = FAMILY(CUBIC, IN);
const blw_easing blw_ease_cubic_out = FAMILY(CUBIC, OUT);
const blw_easing blw_ease_cubic_in_out = FAMILY(CUBIC, IN_OUT);
const blw_easing blw_ease_quart_in = FAMILY(QUART, IN);
const blw_easing blw_ease_quart_out = FAMILY(QUART, OUT);
const blw_easing blw_ease_quart_in_out = FAMILY(QUART, IN_OUT);
const blw_easing blw_ease_quint_in = FAMILY(QUINT, IN);
const blw_easing blw_ease_quint_out = FAMILY(QUINT, OUT);
const blw_easing blw_ease_quint_in_out = FAMILY(QUINT, IN_OUT);
const blw_easing blw_ease_sine_in = FAMILY(SINE, IN);
const blw_easing blw_ease_sine_out = FAMILY(SINE, OUT);
const blw_easing blw_ease_sine_in_out = FAMILY(SINE, IN_OUT);
const blw_easing blw_ease_circ_in = FAMILY(CIRC, IN);
const blw_easing blw_ease_circ_out = FAMILY(CIRC, OUT);
const blw_easing blw_ease_circ_in_out = FAMILY(CIRC, IN_OUT);
const blw_easing blw_ease_expo_in = FAMILY(EXPO, IN);
const blw_easing blw_ease_expo_out = FAMILY(EXPO, OUT);
const blw_easing blw_ease_expo_in_out = FAMILY(EXPO, IN_OUT);
const blw_easing blw_ease_back_in = FAMILY(BACK, IN);
const blw_easing blw_ease_back_out = FAMILY(BACK, OUT);
const blw_easing blw_ease_back_in_out = FAMILY(BACK, IN_OUT);
const blw_easing blw_ease_elastic_in = ELASTIC(IN, 0.3);
const blw_easing blw_ease_elastic_out = ELASTIC(OUT, 0.3);
const blw_easing blw_ease_elastic_in_out = ELASTIC(IN_OUT, 0.45);
const blw_easing blw_ease_bounce_in = FAMILY(BOUNCE, IN);
const blw_easing blw_ease_bounce_out = FAMILY(BOUNCE, OUT);
const blw_easing blw_ease_bounce_in_out = FAMILY(BOUNCE, IN_OUT);
const blw_easing blw_ease_spring_in = FAMILY(SPRING, IN);
const blw_easing blw_ease_spring_out = FAMILY(SPRING, OUT);
const blw_easing blw_ease_spring_in_out = FAMILY(SPRING, IN_OUT);

static const struct {
    const char* name;
    const blw_easing* easing;
} CONSTANTS[] = {
    {"linear", &blw_ease_linear},
    {"ease", &blw_ease_ease},
    {"ease-in", &blw_ease_in},
    {"ease-out", &blw_ease_out},
    {"ease-in-out", &blw_ease_in_out},
    {"step-start", &blw_ease_step_start},
    {"step-end", &blw_ease_step_end},
    {"quad-in", &blw_ease_quad_in},
    {"quad-out", &blw_ease_quad_out},
    {"quad-in-out", &blw_ease_quad_in_out},
    {"cubic-in", &blw_ease_cubic_in},
    {"cubic-out", &blw_ease_cubic_out},
    {"cubic-in-out", &blw_ease_cubic_in_out},
    {"quart-in", &blw_ease_quart_in},
    {"quart-out", &blw_ease_quart_out},
    {"quart-in-out", &blw_ease_quart_in_out},
    {"quint-in", &blw_ease_quint_in},
    {"quint-out", &blw_ease_quint_out},
    {"quint-in-out", &blw_ease_quint_in_out},
    {"sine-in", &blw_ease_sine_in},
    {"sine-out", &blw_ease_sine_out},
    {"sine-in-out", &blw_ease_sine_in_out},
    {"circ-in", &blw_ease_circ_in},
    {"circ-out", &blw_ease_circ_out},
    {"circ-in-out", &blw_ease_circ_in_out},
    {"expo-in", &blw_ease_expo_in},
    {"expo-out", &blw_ease_expo_out},
    {"expo-in-out", &blw_ease_expo_in_out},
    {"back-in", &blw_ease_back_in},
    {"back-out", &blw_ease_back_out},
    {"back-in-out", &blw_ease_back_in_out},
    {"elastic-in", &blw_ease_elastic_in},
    {"elastic-out", &blw_ease_elastic_out},
    {"elastic-in-out", &blw_ease_elastic_in_out},
    {"bounce-in", &blw_ease_bounce_in},
    {"bounce-out", &blw_ease_bounce_out},
    {"bounce-in-out", &blw_ease_bounce_in_out},
    {"spring-in", &blw_ease_spring_in},
    {"spring-out", &blw_ease_spring_out},
    {"spring-in-out", &blw_ease_spring_in_out},
};

static const struct {
    const char* name;
    blw_easing easing;
} FLUTTER[] = {
    {"Curves.linear", {.kind = BLW_EASING_LINEAR}},
    {"Curves.decelerate", FAMILY(QUAD, OUT)},
    {"Curves.fastLinearToSlowEaseIn", BEZIER(0.18, 1, 0.04, 1)},
    {"Curves.ease", BEZIER(0.25, 0.1, 0.25, 1)},
    {"Curves.easeIn", BEZIER(0.42, 0, 1, 1)},
    {"Curves.easeInToLinear", BEZIER(0.67, 0.03, 0.65, 0.09)},
    {"Curves.easeInSine", BEZIER(0.47, 0, 0.745, 0.715)},
    {"Curves.easeInQuad", BEZIER(0.55, 0.085, 0.68, 0.53)},
    {"Curves.easeInCubic", BEZIER(0.55, 0.055, 0.675, 0.19)},
    {"Curves.easeInQuart", BEZIER(0.895, 0.03, 0.685, 0.22)},
    {"Curves.easeInQuint", BEZIER(0.755, 0.05, 0.855, 0.06)},
    {"Curves.easeInExpo", BEZIER(0.95, 0.05, 0.795, 0.035)},
    {"Curves.easeInCirc", BEZIER(0.6, 0.04, 0.98, 0.335)},
    {"Curves.easeInBack", BEZIER(0.6, -0.28, 0.735, 0.045)},
    {"Curves.easeOut", BEZIER(0, 0, 0.58, 1)},
    {"Curves.linearToEaseOut", BEZIER(0.35, 0.91, 0.33, 0.97)},
    {"Curves.easeOutSine", BEZIER(0.39, 0.575, 0.565, 1)},
    {"Curves.easeOutQuad", BEZIER(0.25, 0.46, 0.45, 0.94)},
    {"Curves.easeOutCubic", BEZIER(0.215, 0.61, 0.355, 1)},
    {"Curves.easeOutQuart", BEZIER(0.165, 0.84, 0.44, 1)},
    {"Curves.easeOutQuint", BEZIER(0.23, 1, 0.32, 1)},
    {"Curves.easeOutExpo", BEZIER(0.19, 1, 0.22, 1)},
    {"Curves.easeOutCirc", BEZIER(0.075, 0.82, 0.165, 1)},
    {"Curves.easeOutBack", BEZIER(0.175, 0.885, 0.32, 1.275)},
    {"Curves.easeInOut", BEZIER(0.42, 0, 0.58, 1)},
    {"Curves.easeInOutSine", BEZIER(0.445, 0.05, 0.55, 0.95)},
    {"Curves.easeInOutQuad", BEZIER(0.455, 0.03, 0.515, 0.955)},
    {"Curves.easeInOutCubic", BEZIER(0.645, 0.045, 0.355, 1)},
    {"Curves.easeInOutQuart", BEZIER(0.77, 0, 0.175, 1)},
    {"Curves.easeInOutQuint", BEZIER(0.86, 0, 0.07, 1)},
    {"Curves.easeInOutExpo", BEZIER(1, 0, 0, 1)},
    {"Curves.easeInOutCirc", BEZIER(0.785, 0.135, 0.15, 0.86)},
    {"Curves.easeInOutBack", BEZIER(0.68, -0.55, 0.265, 1.55)},
    {"Curves.fastOutSlowIn", BEZIER(0.4, 0, 0.2, 1)},
    {"Curves.slowMiddle", BEZIER(0.15, 0.85, 0.85, 0.15)},
    {"Curves.fastEaseInToSlowEaseOut",
     THREE_POINT(0.056, 0.024, 0.108, 0.3085, 0.198, 0.541, 0.3655, 1, 0.5465, 0.989)},
    {"Curves.easeInOutCubicEmphasized", THREE_POINT(0.05, 0, 0.133333, 0.06, 0.166666, 0.4, 0.208333, 0.82, 0.25, 1)},
    {"Curves.bounceIn", FAMILY(BOUNCE, IN)},
    {"Curves.bounceOut", FAMILY(BOUNCE, OUT)},
    {"Curves.bounceInOut", FAMILY(BOUNCE, IN_OUT)},
    {"Curves.elasticIn", ELASTIC(IN, 0.4)},
    {"Curves.elasticOut", ELASTIC(OUT, 0.4)},
    {"Curves.elasticInOut", ELASTIC(IN_OUT, 0.4)},
};

enum {
    CONSTANT_COUNT = sizeof CONSTANTS / sizeof CONSTANTS[0],
    NAME_COUNT = CONSTANT_COUNT + sizeof FLUTTER / sizeof FLUTTER[0],
    CANONICAL_SIZE = 48
};

const char* blw_easing_name(size_t index) {
    if (index < CONSTANT_COUNT) {
        return CONSTANTS[index].name;
    }
    return index < NAME_COUNT ? FLUTTER[index - CONSTANT_COUNT].name : NULL;
}

static bool drop_prefix(char* text, const char* prefix) {
    const size_t length = strlen(prefix);
    if (strncmp(text, prefix, length) != 0) {
        return false;
    }
    memmove(text, text + length, strlen(text + length) + 1);
    return true;
}

/* What the usual spellings of a name share: easeInQuad, Curves.easeInQuad, IN_QUAD and quad-in are all "quadin". */
static void canonical_name(blwi_word name, char canonical[CANONICAL_SIZE]) {
    static const char directions[][6] = {"inout", "in", "out"};
    size_t length = 0;
    for (size_t i = 0; i < name.length && length < CANONICAL_SIZE - 1; i++) {
        if (blwi_is_letter(name.begin[i])) {
            canonical[length++] = blwi_lower(name.begin[i]);
        }
    }
    canonical[length] = '\0';
    drop_prefix(canonical, "curves");
    if (strcmp(canonical, "ease") != 0) {
        drop_prefix(canonical, "ease");
    }
    for (size_t i = 0; i < sizeof directions / sizeof directions[0]; i++) {
        if (drop_prefix(canonical, directions[i])) {
            memcpy(canonical + strlen(canonical), directions[i], strlen(directions[i]) + 1);
            return;
        }
    }
}

static blw_result fail_with_suggestions(blwi_word name, blw_error* error) {
    char wanted[CANONICAL_SIZE];
    canonical_name(name, wanted);
    const char* offers[2] = {NULL, NULL};
    for (size_t i = 0; i < NAME_COUNT; i++) {
        const char* known = blw_easing_name(i);
        char canonical[CANONICAL_SIZE];
        canonical_name((blwi_word){known, strlen(known)}, canonical);
        if (strcmp(canonical, wanted) == 0) {
            offers[offers[0] != NULL ? 1 : 0] = known;
        }
    }
    const int quoted = blwi_word_quoted(name);
    if (offers[1] != NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the easing \"%.*s\" could mean %s or %s: write one of these",
                         quoted, name.begin, offers[0], offers[1]);
    }
    if (offers[0] != NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "no easing is named \"%.*s\": did you mean %s?", quoted,
                         name.begin, offers[0]);
    }
    return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND,
                     "no easing is named \"%.*s\": names look like ease-in, quad-out or Curves.easeOutBack", quoted,
                     name.begin);
}

blw_result blwi_easing_find_word(blwi_word name, blw_easing* easing, blw_error* error) {
    for (size_t i = 0; i < NAME_COUNT; i++) {
        if (blwi_word_is(name, blw_easing_name(i))) {
            *easing = i < CONSTANT_COUNT ? *CONSTANTS[i].easing : FLUTTER[i - CONSTANT_COUNT].easing;
            return BLW_OK;
        }
    }
    return fail_with_suggestions(name, error);
}

blw_result blw_easing_find(const char* name, blw_easing* easing, blw_error* error) {
    BLWI_REQUIRE(name != NULL, error, "name is NULL");
    BLWI_REQUIRE(easing != NULL, error, "easing is NULL");
    while (blwi_is_space(*name)) {
        name++;
    }
    size_t length = strlen(name);
    while (length > 0 && blwi_is_space(name[length - 1])) {
        length--;
    }
    if (strchr(name, '(') != NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "\"%.*s\" is not a name: blw_easing_parse reads functions",
                         blwi_word_quoted((blwi_word){name, length}), name);
    }
    return blwi_easing_find_word((blwi_word){name, length}, easing, error);
}
