#include "timeline/fixture.h"

#include <math.h>

blw_timeline_builder* example_builder(const blw_context* context) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    const blw_track x = blw_add_float_track(builder, "x", 0);
    const blw_track y = blw_add_float_track(builder, "y", -1);
    const blw_track frame = blw_add_int_track(builder, "frame", 0);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "entrance"), x);
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 100, SECOND, NULL);
    blw_hold(keys, 2 * SECOND);
    blw_key(keys, 0, SECOND, NULL);
    const blw_clip blink = blw_add_clip(builder, "blink");
    blw_chain* ys = blw_key_track(builder, blink, y);
    blw_chain* frames = blw_key_track(builder, blink, frame);
    blw_key(ys, 0, 0, NULL);
    blw_key_int(frames, 0, 0, NULL);
    blw_key(ys, 10, SECOND, NULL);
    blw_key_int(frames, 3, SECOND, NULL);
    return builder;
}

blw_timeline_builder* one_track(blw_value_type type, size_t size, blw_chain** keys) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_track track = blw_add_track(builder, &(blw_track_desc){.name = "value", .type = type, .size = size});
    *keys = blw_key_track(builder, blw_add_clip(builder, "clip"), track);
    return builder;
}

blw_timeline* bake(blw_timeline_builder* builder) {
    blw_timeline* timeline = NULL;
    blw_error error;
    assert_ok(blw_timeline_bake(builder, &timeline, &error), error);
    blw_timeline_builder_destroy(builder);
    return timeline;
}

void value_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time, void* value) {
    const blw_batch batch = {.count = 1, .elapsed = &time, .clip = clip};
    blw_error error;
    assert_ok(blw_timeline_sample(timeline, &batch, &(blw_output){track, value, 0}, 1, &error), error);
}

float float_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time) {
    float value = NAN;
    value_at(timeline, clip, track, time, &value);
    return value;
}

int32_t int_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time) {
    int32_t value = INT32_MIN;
    value_at(timeline, clip, track, time, &value);
    return value;
}

double degrees_between(const double a[4], const float b[4]) {
    double lengths[2] = {0};
    for (int i = 0; i < 4; i++) {
        lengths[0] = hypot(lengths[0], a[i]);
        lengths[1] = hypot(lengths[1], b[i]);
    }
    double apart = 0;
    double together = 0;
    for (int i = 0; i < 4; i++) {
        apart = hypot(apart, a[i] / lengths[0] - b[i] / lengths[1]);
        together = hypot(together, a[i] / lengths[0] + b[i] / lengths[1]);
    }
    return 4 * atan2(fmin(apart, together), fmax(apart, together)) * 180 / acos(-1);
}

void slerp(const float a[4], const float b[4], double fraction, double result[4]) {
    const double from[4] = {a[0], a[1], a[2], a[3]};
    const double sign = from[0] * b[0] + from[1] * b[1] + from[2] * b[2] + from[3] * b[3] < 0 ? -1 : 1;
    const double angle = fmax(degrees_between(from, b) * acos(-1) / 360, 1e-9);
    for (int i = 0; i < 4; i++) {
        result[i] = (sin((1 - fraction) * angle) * a[i] + sign * sin(fraction * angle) * b[i]) / sin(angle);
    }
}
