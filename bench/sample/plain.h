/* Keyframe sampling as a good C programmer would write it, without vectors. */
#ifndef BENCH_SAMPLE_PLAIN_H
#define BENCH_SAMPLE_PLAIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum plain_easing {
    PLAIN_LINEAR,
    PLAIN_EASE_IN_OUT,
    PLAIN_QUAD_OUT,
    PLAIN_EASE,
    PLAIN_BOUNCE_OUT,
    PLAIN_EASE_OUT_BACK,
    PLAIN_ELASTIC_OUT
} plain_easing;

typedef struct plain_segment {
    float inverse_duration;
    float from;
    float change;
    plain_easing easing;
} plain_segment;

typedef struct plain_track {
    const int32_t* starts;
    const plain_segment* segments;
    uint32_t count;
    int64_t length;
} plain_track;

typedef struct plain_batch {
    int64_t now;
    size_t count;
    const int64_t* started;
    const uint32_t* clips;     /* NULL if there is one. */
    const plain_track* tracks; /* Clip by clip. */
    size_t track_count;
    float* const* outputs;
    size_t step; /* In floats. */
} plain_batch;

void plain_sample(const plain_batch* batch);

/* Only reads the inputs and writes the outputs. */
void plain_floor(const plain_batch* batch);

#ifdef __cplusplus
}
#endif

#endif
