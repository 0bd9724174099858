#include "billow/ease.h"

#include "core/context.h"
#include "core/error.h"
#include "ease/scanner.h"

#include <math.h>

/* One block, with the points after the parts. The caller's pointer is to the first part. */
typedef struct parsed_easing {
    blw_context context;
    blw_easing parts[];
} parsed_easing;

typedef struct parser {
    blwi_scanner scanner;
    blw_easing* parts;
    size_t part_count;
    blw_easing_point* free_points;
    int depth;
    blw_error* error;
} parser;

/* Reads what stands between a function's parentheses into an easing that has its kind already. */
typedef blw_result argument_reader(parser* parse, blw_easing* easing);

static blw_result read_easing(parser* parse, const blw_easing** result);

static blw_result expect(parser* parse, char character) {
    const char quoted[] = {'"', character, '"', '\0'};
    return blwi_scan_character(&parse->scanner, character) ? BLW_OK
                                                           : blwi_scan_fail(&parse->scanner, quoted, parse->error);
}

static blw_result read_number(parser* parse, double* number) {
    return blwi_scan_number(&parse->scanner, number) ? BLW_OK
                                                     : blwi_scan_fail(&parse->scanner, "a number", parse->error);
}

static blw_result read_numbers(parser* parse, double* numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        BLWI_TRY(i > 0 ? expect(parse, ',') : BLW_OK);
        BLWI_TRY(read_number(parse, &numbers[i]));
    }
    return BLW_OK;
}

static blw_result read_parameter(parser* parse, blw_easing* easing) {
    return read_number(parse, &easing->parameters[0]);
}

static blw_result read_bezier(parser* parse, blw_easing* easing) {
    return read_numbers(parse, easing->parameters, 4);
}

static blw_result read_three_point(parser* parse, blw_easing* easing) {
    for (size_t i = 0; i < sizeof easing->parameters / sizeof easing->parameters[0]; i++) {
        BLWI_TRY(i > 0 && i % 2 == 0 ? expect(parse, ',') : BLW_OK);
        BLWI_TRY(read_number(parse, &easing->parameters[i]));
    }
    return BLW_OK;
}

static blw_result read_count(parser* parse, blw_easing* easing) {
    blwi_scanner ahead = parse->scanner;
    double count;
    if (!blwi_scan_integer(&ahead, &count) || count < 1.0 || count > UINT32_MAX) {
        return blwi_scan_fail(&parse->scanner, "a whole number from 1 to 4294967295", parse->error);
    }
    parse->scanner = ahead;
    easing->count = (size_t)count;
    return BLW_OK;
}

static blw_result read_steps(parser* parse, blw_easing* easing) {
    static const struct {
        const char* name;
        blw_easing_jump jump;
    } terms[] = {{"jump-start", BLW_JUMP_START}, {"jump-end", BLW_JUMP_END}, {"jump-none", BLW_JUMP_NONE},
                 {"jump-both", BLW_JUMP_BOTH},   {"start", BLW_JUMP_START},  {"end", BLW_JUMP_END}};
    BLWI_TRY(read_count(parse, easing));
    if (!blwi_scan_character(&parse->scanner, ',')) {
        return BLW_OK;
    }
    const blwi_word term = blwi_scan_word(&parse->scanner);
    for (size_t i = 0; i < sizeof terms / sizeof terms[0]; i++) {
        if (blwi_word_is(term, terms[i].name)) {
            easing->jump = terms[i].jump;
            return BLW_OK;
        }
    }
    parse->scanner.next = term.begin;
    return blwi_scan_fail(&parse->scanner, "jump-start, jump-end, jump-none, jump-both, start or end", parse->error);
}

/* Takes up to two percentages. Where there is none, x stays NaN. */
static size_t scan_positions(parser* parse, double x[2]) {
    size_t count = 0;
    while (count < 2 && blwi_scan_percentage(&parse->scanner, &x[count])) {
        count++;
    }
    return count;
}

/* A stop of linear() is a value, with its positions all before it or all after it. */
static blw_result read_stop(parser* parse) {
    double x[2] = {NAN, NAN};
    double y = 0.0;
    size_t positions = scan_positions(parse, x);
    BLWI_TRY(read_number(parse, &y));
    if (positions == 0) {
        positions = scan_positions(parse, x);
    }
    *parse->free_points++ = (blw_easing_point){x[0], y};
    if (positions == 2) {
        *parse->free_points++ = (blw_easing_point){x[1], y};
    }
    return BLW_OK;
}

/* As in CSS: the ends default to 0 and 1, x is raised so as never to fall, and points without one spread evenly. */
static void resolve_positions(blw_easing_point* points, size_t count) {
    points[0].x = isnan(points[0].x) ? 0.0 : points[0].x;
    points[count - 1].x = isnan(points[count - 1].x) ? 1.0 : points[count - 1].x;
    size_t settled = 0;
    for (size_t i = 1; i < count; i++) {
        if (isnan(points[i].x)) {
            continue;
        }
        const double from = points[settled].x;
        points[i].x = points[i].x > from ? points[i].x : from;
        for (size_t k = settled + 1; k < i; k++) {
            points[k].x = from + (points[i].x - from) * ((double)(k - settled) / (double)(i - settled));
        }
        settled = i;
    }
}

static blw_result read_polyline(parser* parse, blw_easing* easing) {
    blw_easing_point* points = parse->free_points;
    BLWI_TRY(read_stop(parse));
    if (!blwi_scan_character(&parse->scanner, ',')) {
        return blwi_scan_fail(&parse->scanner, "\",\" and a second stop", parse->error);
    }
    do {
        BLWI_TRY(read_stop(parse));
    } while (blwi_scan_character(&parse->scanner, ','));
    easing->points = points;
    easing->count = (size_t)(parse->free_points - points);
    resolve_positions(points, easing->count);
    return BLW_OK;
}

/* Points are "x y". A number that stands alone is the tension, and comes last. */
static blw_result read_catmull_rom(parser* parse, blw_easing* easing) {
    easing->points = parse->free_points;
    do {
        blw_easing_point point = {0.0, 0.0};
        BLWI_TRY(read_number(parse, &point.x));
        if (!blwi_scan_number(&parse->scanner, &point.y)) {
            easing->parameters[0] = point.x;
            return easing->count > 0 ? BLW_OK : blwi_scan_fail(&parse->scanner, "a space and a y", parse->error);
        }
        *parse->free_points++ = point;
        easing->count++;
    } while (blwi_scan_character(&parse->scanner, ','));
    return BLW_OK;
}

static blw_result read_one_part(parser* parse, blw_easing* easing) {
    return read_easing(parse, &easing->first);
}

static blw_result read_two_parts(parser* parse, blw_easing* easing) {
    BLWI_TRY(read_easing(parse, &easing->first));
    BLWI_TRY(expect(parse, ','));
    return read_easing(parse, &easing->second);
}

static blw_result read_interval(parser* parse, blw_easing* easing) {
    BLWI_TRY(read_numbers(parse, easing->parameters, 2));
    return blwi_scan_character(&parse->scanner, ',') ? read_one_part(parse, easing) : BLW_OK;
}

static blw_result read_split(parser* parse, blw_easing* easing) {
    BLWI_TRY(read_parameter(parse, easing));
    BLWI_TRY(expect(parse, ','));
    return read_two_parts(parse, easing);
}

static const struct {
    const char* name;
    argument_reader* read;
    blw_easing_kind kind;
    blw_easing_direction direction;
} FUNCTIONS[] = {
    {"cubic-bezier", read_bezier, .kind = BLW_EASING_BEZIER},
    {"steps", read_steps, .kind = BLW_EASING_STEPS},
    {"linear", read_polyline, .kind = BLW_EASING_POLYLINE},
    {"three-point", read_three_point, .kind = BLW_EASING_THREE_POINT},
    {"catmull-rom", read_catmull_rom, .kind = BLW_EASING_CATMULL_ROM},
    {"elastic-in", read_parameter, .kind = BLW_EASING_ELASTIC, .direction = BLW_EASING_IN},
    {"elastic-out", read_parameter, .kind = BLW_EASING_ELASTIC, .direction = BLW_EASING_OUT},
    {"elastic-in-out", read_parameter, .kind = BLW_EASING_ELASTIC, .direction = BLW_EASING_IN_OUT},
    {"sawtooth", read_count, .kind = BLW_EASING_SAWTOOTH},
    {"threshold", read_parameter, .kind = BLW_EASING_THRESHOLD},
    {"interval", read_interval, .kind = BLW_EASING_INTERVAL},
    {"split", read_split, .kind = BLW_EASING_SPLIT},
    {"flipped", read_one_part, .kind = BLW_EASING_FLIPPED},
    {"chain", read_two_parts, .kind = BLW_EASING_CHAIN},
};

static blw_result read_function(parser* parse, blwi_word name, blw_easing* easing) {
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof FUNCTIONS[0]; i++) {
        if (blwi_word_is(name, FUNCTIONS[i].name)) {
            *easing = (blw_easing){.kind = FUNCTIONS[i].kind, .direction = FUNCTIONS[i].direction};
            parse->depth++;
            BLWI_TRY(FUNCTIONS[i].read(parse, easing));
            parse->depth--;
            return expect(parse, ')');
        }
    }
    return BLWI_FAIL(
        parse->error, BLW_ERROR_NOT_FOUND,
        "no easing function is named \"%.*s\": there are cubic-bezier, steps, linear, three-point, "
        "catmull-rom, elastic-in, -out and -in-out, sawtooth, threshold, interval, split, flipped and chain",
        blwi_word_quoted(name), name.begin);
}

static blw_result read_easing(parser* parse, const blw_easing** result) {
    if (parse->depth == BLW_EASING_MAX_DEPTH || parse->part_count == BLW_EASING_MAX_PARTS) {
        return BLWI_FAIL(parse->error, BLW_ERROR_LIMIT, "easing: it is more than %d deep, or has more than %d parts",
                         BLW_EASING_MAX_DEPTH, BLW_EASING_MAX_PARTS);
    }
    const blwi_word name = blwi_scan_word(&parse->scanner);
    if (name.length == 0) {
        return blwi_scan_fail(&parse->scanner, "the name of an easing", parse->error);
    }
    blw_easing* easing = &parse->parts[parse->part_count++];
    *result = easing;
    const bool touches_parenthesis = *parse->scanner.next == '(';
    if (!blwi_scan_character(&parse->scanner, '(')) {
        return blwi_easing_find_word(name, easing, parse->error);
    }
    if (!touches_parenthesis) {
        return BLWI_FAIL(parse->error, BLW_ERROR_FORMAT, "easing: no space may stand between \"%.*s\" and \"(\"",
                         blwi_word_quoted(name), name.begin);
    }
    return read_function(parse, name, easing);
}

static blw_result read_text(parser* parse) {
    const blw_easing* whole = NULL;
    BLWI_TRY(read_easing(parse, &whole));
    if (!blwi_scan_end(&parse->scanner)) {
        return blwi_scan_fail(&parse->scanner, "the end of the text", parse->error);
    }
    if (blw_easing_check(whole, parse->error) != BLW_OK) {
        return BLWI_FAIL(parse->error, BLW_ERROR_FORMAT, "%s", parse->error != NULL ? parse->error->message : "");
    }
    return BLW_OK;
}

/* An argument follows a parenthesis or a comma, and is at most one part or two points. */
static size_t most_arguments(const char* text) {
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == '(' || *text == ',' ? 1 : 0;
    }
    return count;
}

blw_result blw_easing_parse(const blw_context* context, const char* text, blw_easing** easing, blw_error* error) {
    BLWI_REQUIRE(easing != NULL, error, "easing is NULL");
    *easing = NULL;
    BLWI_REQUIRE(text != NULL, error, "text is NULL");
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));

    const size_t arguments = most_arguments(text);
    const size_t parts = arguments < BLW_EASING_MAX_PARTS ? arguments + 1 : BLW_EASING_MAX_PARTS;
    const size_t head_size = sizeof(parsed_easing) + parts * sizeof(blw_easing);
    const size_t pair_size = 2 * sizeof(blw_easing_point);
    parsed_easing* block = blwi_allocate(&resolved, head_size / pair_size + 1 + arguments, pair_size);
    if (block == NULL) {
        return BLWI_FAIL_MEMORY(error, "an easing");
    }
    block->context = resolved;
    parser parse = {.scanner = {text, text},
                    .parts = block->parts,
                    .free_points = (blw_easing_point*)(block->parts + parts),
                    .error = error};
    const blw_result result = read_text(&parse);
    if (result != BLW_OK) {
        blwi_release(&resolved, block);
        return result;
    }
    *easing = block->parts;
    return BLW_OK;
}

void blw_easing_destroy(blw_easing* easing) {
    if (easing != NULL) {
        parsed_easing* block = (parsed_easing*)((unsigned char*)easing - offsetof(parsed_easing, parts));
        blwi_release(&block->context, block);
    }
}
