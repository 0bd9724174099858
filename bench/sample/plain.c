#include "sample/plain.h"

#include <math.h>

/* Newton's method from t = x, with the fewest steps that reach Billow's accuracy of 1e-5 on that curve. */
static inline float bezier(float x1, float y1, float x2, float y2, int steps, float x) {
    const float cx = 3 * x1;
    const float bx = 3 * (x2 - x1) - cx;
    const float ax = 1 - cx - bx;
    const float cy = 3 * y1;
    const float by = 3 * (y2 - y1) - cy;
    const float ay = 1 - cy - by;
    float t = x;
    for (int i = 0; i < steps; i++) {
        t -= (((ax * t + bx) * t + cx) * t - x) / ((3 * ax * t + 2 * bx) * t + cx);
    }
    return ((ay * t + by) * t + cy) * t;
}

static inline float bounce_out(float t) {
    static const float centres[] = {0, 1.5f / 2.75f, 2.25f / 2.75f, 2.625f / 2.75f};
    static const float heights[] = {0, 0.75f, 0.9375f, 0.984375f};
    const int arc = (t >= 1 / 2.75f) + (t >= 2 / 2.75f) + (t >= 2.5f / 2.75f);
    return 7.5625f * (t - centres[arc]) * (t - centres[arc]) + heights[arc];
}

static inline float ease(plain_easing easing, float t) {
    switch (easing) {
    case PLAIN_LINEAR:
        return t;
    case PLAIN_EASE_IN_OUT:
        return bezier(0.42f, 0, 0.58f, 1, 2, t);
    case PLAIN_QUAD_OUT:
        return t * (2 - t);
    case PLAIN_EASE:
        return bezier(0.25f, 0.1f, 0.25f, 1, 4, t);
    case PLAIN_BOUNCE_OUT:
        return bounce_out(t);
    case PLAIN_EASE_OUT_BACK:
        return bezier(0.175f, 0.885f, 0.32f, 1.275f, 4, t);
    case PLAIN_ELASTIC_OUT:
        return 1 - exp2f(-10 * t) * cosf(t * (6.2831853f / 0.3f));
    }
    return t;
}

static inline float value_at(const plain_track* track, int32_t time) {
    const int32_t* start = track->starts;
    for (uint32_t left = track->count; left > 1;) {
        const uint32_t half = left / 2;
        start = start[half] <= time ? start + half : start;
        left -= half;
    }
    const plain_segment* segment = &track->segments[start - track->starts];
    const float t = (float)(time - *start) * segment->inverse_duration;
    return segment->from + segment->change * (segment->easing == PLAIN_LINEAR ? t : ease(segment->easing, t));
}

static inline int32_t loop(int64_t elapsed, int64_t length) {
    const int64_t rest = elapsed % length;
    return (int32_t)(rest < 0 ? rest + length : rest);
}

void plain_sample(const plain_batch* batch) {
    const plain_batch in = *batch;
    if (in.clips == NULL && in.track_count == 1) {
        const plain_track track = in.tracks[0];
        float* output = in.outputs[0];
        for (size_t i = 0; i < in.count; i++) {
            output[i * in.step] = value_at(&track, loop(in.now - in.started[i], track.length));
        }
        return;
    }
    for (size_t i = 0; i < in.count; i++) {
        const plain_track* tracks = in.tracks + (in.clips != NULL ? in.clips[i] * in.track_count : 0);
        const int32_t time = loop(in.now - in.started[i], tracks->length);
        for (size_t track = 0; track < in.track_count; track++) {
            in.outputs[track][i * in.step] = value_at(&tracks[track], time);
        }
    }
}

void plain_floor(const plain_batch* batch) {
    enum {
        BLOCK = 256
    };
    const plain_batch in = *batch;
    for (size_t first = 0; first < in.count; first += BLOCK) {
        const size_t end = first + BLOCK < in.count ? first + BLOCK : in.count;
        for (size_t track = 0; track < in.track_count; track++) {
            float* output = in.outputs[track];
            for (size_t i = first; i < end; i++) {
                output[i * in.step] = (float)(int32_t)((in.now - in.started[i]) ^ (in.clips != NULL ? in.clips[i] : 0));
            }
        }
    }
}
