/* Tweens as a good C programmer would write them: an array of structs, and Newton's method for the Bezier. */
#ifndef BENCH_CONTROL_PLAIN_TWEEN_H
#define BENCH_CONTROL_PLAIN_TWEEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct plain_tween {
    float* destination;
    int32_t elapsed;
    int32_t duration;
    float inverse_duration;
    float from;
    float change;
} plain_tween;

/* Each loops, with ease-in-out. The step is shorter than any duration. */
void plain_tweens_advance(plain_tween* tweens, size_t count, int32_t step);

#ifdef __cplusplus
}
#endif

#endif
