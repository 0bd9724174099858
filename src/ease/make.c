#include "billow/ease.h"

blw_easing blw_easing_bezier(double x1, double y1, double x2, double y2) {
    return (blw_easing){.kind = BLW_EASING_BEZIER, .parameters = {x1, y1, x2, y2}};
}

blw_easing blw_easing_steps(uint32_t count, blw_easing_jump jump) {
    return (blw_easing){.kind = BLW_EASING_STEPS, .jump = jump, .count = count};
}

blw_easing blw_easing_polyline(const blw_easing_point* points, size_t count) {
    return (blw_easing){.kind = BLW_EASING_POLYLINE, .count = count, .points = points};
}

blw_easing blw_easing_three_point(blw_easing_point a1, blw_easing_point b1, blw_easing_point mid, blw_easing_point a2,
                                  blw_easing_point b2) {
    return (blw_easing){.kind = BLW_EASING_THREE_POINT,
                        .parameters = {a1.x, a1.y, b1.x, b1.y, mid.x, mid.y, a2.x, a2.y, b2.x, b2.y}};
}

blw_easing blw_easing_catmull_rom(const blw_easing_point* points, size_t count, double tension) {
    return (blw_easing){.kind = BLW_EASING_CATMULL_ROM, .count = count, .parameters = {tension}, .points = points};
}

blw_easing blw_easing_elastic(blw_easing_direction direction, double period) {
    return (blw_easing){.kind = BLW_EASING_ELASTIC, .direction = direction, .parameters = {period}};
}

blw_easing blw_easing_sawtooth(uint32_t count) {
    return (blw_easing){.kind = BLW_EASING_SAWTOOTH, .count = count};
}

blw_easing blw_easing_threshold(double x) {
    return (blw_easing){.kind = BLW_EASING_THRESHOLD, .parameters = {x}};
}

blw_easing blw_easing_interval(double begin, double end, const blw_easing* curve) {
    return (blw_easing){.kind = BLW_EASING_INTERVAL, .parameters = {begin, end}, .first = curve};
}

blw_easing blw_easing_split(double at, const blw_easing* first, const blw_easing* second) {
    return (blw_easing){.kind = BLW_EASING_SPLIT, .parameters = {at}, .first = first, .second = second};
}

blw_easing blw_easing_flipped(const blw_easing* curve) {
    return (blw_easing){.kind = BLW_EASING_FLIPPED, .first = curve};
}

blw_easing blw_easing_chain(const blw_easing* first, const blw_easing* second) {
    return (blw_easing){.kind = BLW_EASING_CHAIN, .first = first, .second = second};
}

blw_easing blw_easing_custom(blw_easing_function* function, void* user) {
    return (blw_easing){.kind = BLW_EASING_CUSTOM, .function = function, .user = user};
}
