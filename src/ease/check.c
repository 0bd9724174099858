/* The two walks over an easing and its parts: the check, and the digest. */
#include "billow/ease.h"

#include "core/error.h"
#include "ease/cubic.h"
#include "ease/families.h"
#include "ease/fit.h"
#include "ease/kinds.h"

#include <math.h>

static const double LEAST_PERIOD = 1e-6;

/* Closer points would make a Catmull-Rom spline divide by nothing. */
static const double LEAST_KNOT_GAP = 1e-12;

static bool is_fraction(double value) {
    return value >= 0.0 && value <= 1.0;
}

static bool is_coordinate(double value) {
    return fabs(value) <= BLW_EASING_MAX_VALUE;
}

static blw_result check_family(const blw_easing* easing, blw_error* error) {
    const double period = easing->parameters[0];
    BLWI_REQUIRE(blwi_is_family(easing->kind), error, "easing: kind %d is unknown", (int)easing->kind);
    BLWI_REQUIRE((unsigned)easing->direction <= BLW_EASING_IN_OUT, error, "easing: direction %d is unknown",
                 (int)easing->direction);
    BLWI_REQUIRE(easing->kind != BLW_EASING_ELASTIC || (period >= LEAST_PERIOD && is_coordinate(period)), error,
                 "elastic easing: the period must lie in 1e-6..1e6");
    return BLW_OK;
}

static blw_result check_bezier(const blw_easing* easing, blw_error* error) {
    for (size_t i = 0; i < 2; i++) {
        BLWI_REQUIRE(is_fraction(easing->parameters[2 * i]), error, "cubic-bezier easing: x%zu must lie in 0..1",
                     i + 1);
        BLWI_REQUIRE(is_coordinate(easing->parameters[2 * i + 1]), error,
                     "cubic-bezier easing: y%zu must lie within +-1e6", i + 1);
    }
    return BLW_OK;
}

static blw_result check_three_point(const blw_easing* easing, blw_error* error) {
    static const char names[][4] = {"a1", "b1", "mid", "a2", "b2"};
    for (size_t i = 0; i < sizeof easing->parameters / sizeof easing->parameters[0]; i++) {
        BLWI_REQUIRE(is_coordinate(easing->parameters[i]), error, "three-point easing: %s must lie within +-1e6",
                     names[i / 2]);
    }
    const blwi_cubic before = blwi_cubic_of_three_point(easing, false);
    const blwi_cubic after = blwi_cubic_of_three_point(easing, true);
    BLWI_REQUIRE(blwi_cubic_is_function(&before), error, "three-point easing: x must rise from 0 to mid");
    BLWI_REQUIRE(blwi_cubic_is_function(&after), error, "three-point easing: x must rise from mid to 1");
    return BLW_OK;
}

static blw_result check_count(const blw_easing* easing, const char* name, size_t least, blw_error* error) {
    BLWI_REQUIRE(easing->count >= least, error, "%s easing: the count must be at least %zu", name, least);
    BLWI_REQUIRE(easing->count == (uint32_t)easing->count, error, "%s easing: the count must be under 2^32", name);
    return BLW_OK;
}

static blw_result check_steps(const blw_easing* easing, blw_error* error) {
    BLWI_REQUIRE((unsigned)easing->jump <= BLW_JUMP_BOTH, error, "steps easing: jump %d is unknown", (int)easing->jump);
    return check_count(easing, "steps", easing->jump == BLW_JUMP_NONE ? 2 : 1, error);
}

static blw_result check_points(const blw_easing* easing, const char* name, size_t least, blw_error* error) {
    BLWI_TRY(check_count(easing, name, least, error));
    BLWI_REQUIRE(easing->points != NULL, error, "%s easing: points is NULL", name);
    for (size_t i = 0; i < easing->count; i++) {
        const blw_easing_point point = easing->points[i];
        BLWI_REQUIRE(is_coordinate(point.x) && is_coordinate(point.y), error,
                     "%s easing: point %zu must lie within +-1e6", name, i);
        BLWI_REQUIRE(i == 0 || point.x >= easing->points[i - 1].x, error, "%s easing: x must not fall at point %zu",
                     name, i);
    }
    return BLW_OK;
}

static blw_result check_catmull_rom(const blw_easing* easing, blw_error* error) {
    BLWI_REQUIRE(is_fraction(easing->parameters[0]), error, "catmull-rom easing: the tension must lie in 0..1");
    BLWI_TRY(check_points(easing, "catmull-rom", 1, error));
    for (size_t i = 0; i < easing->count; i++) {
        const double x = easing->points[i].x;
        const double before = i > 0 ? easing->points[i - 1].x : 0.0;
        BLWI_REQUIRE(x - before >= LEAST_KNOT_GAP && 1.0 - x >= LEAST_KNOT_GAP, error,
                     "catmull-rom easing: x must rise at point %zu, and lie strictly between 0 and 1", i);
    }
    for (size_t segment = 0; segment <= easing->count; segment++) {
        const blwi_cubic cubic = blwi_cubic_of_catmull_rom(easing, segment);
        BLWI_REQUIRE(blwi_cubic_is_function(&cubic), error,
                     "catmull-rom easing: x must rise, but the spline turns back next to point %zu; spread the "
                     "points or raise the tension",
                     segment < easing->count ? segment : segment - 1);
    }
    return BLW_OK;
}

static blw_result check_own_fields(const blw_easing* easing, blw_error* error) {
    const double* numbers = easing->parameters;
    switch (easing->kind) {
    case BLW_EASING_LINEAR:
    case BLW_EASING_FLIPPED:
    case BLW_EASING_CHAIN:
        return BLW_OK;
    case BLW_EASING_BEZIER:
        return check_bezier(easing, error);
    case BLW_EASING_THREE_POINT:
        return check_three_point(easing, error);
    case BLW_EASING_STEPS:
        return check_steps(easing, error);
    case BLW_EASING_POLYLINE:
        return check_points(easing, "polyline", 2, error);
    case BLW_EASING_CATMULL_ROM:
        return check_catmull_rom(easing, error);
    case BLW_EASING_SAWTOOTH:
        return check_count(easing, "sawtooth", 1, error);
    case BLW_EASING_THRESHOLD:
        BLWI_REQUIRE(is_fraction(numbers[0]), error, "threshold easing: x must lie in 0..1");
        return BLW_OK;
    case BLW_EASING_INTERVAL:
        BLWI_REQUIRE(is_fraction(numbers[0]) && is_fraction(numbers[1]) && numbers[0] <= numbers[1], error,
                     "interval easing: begin and end must lie in 0..1, in that order");
        return BLW_OK;
    case BLW_EASING_SPLIT:
        BLWI_REQUIRE(is_fraction(numbers[0]), error, "split easing: at must lie in 0..1");
        return BLW_OK;
    case BLW_EASING_CUSTOM:
        BLWI_REQUIRE(easing->function != NULL, error, "custom easing: the function is NULL");
        return BLW_OK;
    default:
        return check_family(easing, error);
    }
}

static blw_result check_with_parts(const blw_easing* easing, int depth, int* seen, blw_error* error) {
    if (easing == NULL) {
        return BLW_OK;
    }
    if (depth > BLW_EASING_MAX_DEPTH) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "easing: it is more than %d deep, or contains itself",
                         BLW_EASING_MAX_DEPTH);
    }
    if (++*seen > BLW_EASING_MAX_PARTS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "easing: it has more than %d parts", BLW_EASING_MAX_PARTS);
    }
    BLWI_TRY(check_own_fields(easing, error));
    for (int part = 0; part < blwi_easing_part_count(easing->kind); part++) {
        BLWI_TRY(check_with_parts(part == 0 ? easing->first : easing->second, depth + 1, seen, error));
    }
    return BLW_OK;
}

blw_result blw_easing_check(const blw_easing* easing, blw_error* error) {
    int seen = 0;
    return check_with_parts(easing, 1, &seen, error);
}

static bool add_to_digest(const blw_easing* given, uint64_t* digest) {
    const blw_easing* easing = given != NULL ? given : &blw_ease_linear;
    const uint64_t form[] = {(uint64_t)easing->kind, (uint64_t)easing->direction, (uint64_t)easing->jump,
                             easing->count};
    *digest = blw_hash(*digest, form, sizeof form);
    *digest = blw_hash(*digest, easing->parameters, sizeof easing->parameters);
    if (blwi_easing_has_points(easing->kind)) {
        *digest = blw_hash(*digest, easing->points, easing->count * sizeof *easing->points);
    }
    for (int part = 0; part < blwi_easing_part_count(easing->kind); part++) {
        if (!add_to_digest(part == 0 ? easing->first : easing->second, digest)) {
            return false;
        }
    }
    return easing->kind != BLW_EASING_CUSTOM;
}

bool blwi_easing_digest(const blw_easing* easing, uint64_t* digest) {
    *digest = 0;
    return blw_easing_check(easing, NULL) == BLW_OK && add_to_digest(easing, digest);
}
