/* Tweens as a good C programmer would write them: an array of structs, and Newton's method for the Bezier. */
#ifndef BENCH_CONTROL_PLAIN_TWEEN_H
#define BENCH_CONTROL_PLAIN_TWEEN_H

#include <stdbool.h>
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

typedef enum plain_easing {
    PLAIN_LINEAR,
    PLAIN_IN_OUT,
    PLAIN_QUAD_OUT,
    PLAIN_CUBIC_IN_OUT,
    PLAIN_BACK_OUT,
    PLAIN_SINE_IN_OUT
} plain_easing;

/* A tween of any type and easing. It has no handle and no claim, and its order in the array is not kept. */
typedef struct plain_mixed_tween {
    float from[4];
    float to[4];
    void* destination; /* With a resolver, the column. */
    void* (*resolve)(void* column, uint64_t key);
    uint32_t key;
    int32_t elapsed; /* Negative on the way back. */
    int32_t duration;
    float inverse_duration;
    float speed;
    float arc;
    float to_sign;
    uint8_t easing;
    uint8_t floats;
    bool is_rotation;
    bool endless; /* There and back for ever. */
} plain_mixed_tween;

typedef void plain_completion(uint32_t key, void* user);

/* Fills in the ends, from the destination and `to`, and what follows from them. */
void plain_mixed_start(plain_mixed_tween* tween, const float* to);

/* Drops those that finish, and gives how many are left. */
size_t plain_mixed_advance(plain_mixed_tween* tweens, size_t count, int32_t step, plain_completion* on_complete,
                           void* user);

typedef struct plain_damped_springs {
    float* values;
    float* velocities;
    const float* targets;
    const float* frequencies;
    const float* dampings;
} plain_damped_springs;

/* The closed form, with the C library's exponential and sine. */
void plain_damped_springs_step(const plain_damped_springs* springs, size_t count, float seconds);

#ifdef __cplusplus
}
#endif

#endif
