#include "control/plain_tween.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* cubic-bezier(0.42, 0, 0.58, 1). Two steps of Newton's method are the fewest that reach Billow's accuracy. */
static inline float ease_in_out(float x) {
    float t = x;
    for (int i = 0; i < 2; i++) {
        t -= (((0.52f * t - 0.78f) * t + 1.26f) * t - x) / ((1.56f * t - 1.56f) * t + 1.26f);
    }
    return (3 - 2 * t) * t * t;
}

void plain_tweens_advance(plain_tween* tweens, size_t count, int32_t step) {
    for (plain_tween* tween = tweens; tween < tweens + count; tween++) {
        const int32_t elapsed = tween->elapsed + step;
        tween->elapsed = elapsed < tween->duration ? elapsed : elapsed - tween->duration;
        *tween->destination =
            tween->from + tween->change * ease_in_out((float)tween->elapsed * tween->inverse_duration);
    }
}

/* For a little over a quarter turn either way, and several times as fast as sinf. */
static inline float quarter_sine(float angle) {
    const float square = angle * angle;
    return angle * (1 + square * (-0.16666657f +
                                  square * (8.3330173e-3f + square * (-1.9806615e-4f + square * 2.6000548e-6f))));
}

static inline float ease(plain_easing easing, float x) {
    const float left = x - 1;
    switch (easing) {
    case PLAIN_LINEAR:
        return x;
    case PLAIN_IN_OUT:
        return ease_in_out(x);
    case PLAIN_QUAD_OUT:
        return 1 - left * left;
    case PLAIN_CUBIC_IN_OUT:
        return x < 0.5f ? 4 * x * x * x : 1 + 4 * left * left * left;
    case PLAIN_BACK_OUT:
        return 1 + left * left * (2.70158f * left + 1.70158f);
    default:
        return 0.5f - 0.5f * quarter_sine(-3.14159265f * (x - 0.5f));
    }
}

void plain_mixed_start(plain_mixed_tween* tween, const float* to) {
    const float* value = tween->resolve != NULL ? tween->resolve(tween->destination, tween->key) : tween->destination;
    tween->inverse_duration = 1.0f / (float)tween->duration;
    float dot = 0;
    for (int k = 0; k < tween->floats; k++) {
        tween->from[k] = value[k];
        tween->to[k] = to[k];
        dot += value[k] * to[k];
    }
    if (tween->is_rotation) {
        tween->arc = acosf(fminf(fabsf(dot), 0.9999999f));
        tween->to_sign = dot < 0 ? -1.0f : 1.0f;
    }
}

static inline void write_mixed(const plain_mixed_tween* tween, float eased, float* restrict value) {
    if (tween->is_rotation) {
        const float from_weight = quarter_sine((1 - eased) * tween->arc);
        const float to_weight = quarter_sine(eased * tween->arc) * tween->to_sign;
        float sum[4];
        for (int k = 0; k < 4; k++) {
            sum[k] = from_weight * tween->from[k] + to_weight * tween->to[k];
        }
        const float scale = 1 / sqrtf(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2] + sum[3] * sum[3]);
        for (int k = 0; k < 4; k++) {
            value[k] = sum[k] * scale;
        }
        return;
    }
    /* Four stores whatever the width, which beats a branch on it. */
    for (int k = 0; k < 4; k++) {
        const int at = k < tween->floats ? k : 0;
        value[at] = tween->from[at] + (tween->to[at] - tween->from[at]) * eased;
    }
}

size_t plain_mixed_advance(plain_mixed_tween* tweens, size_t count, int32_t step, plain_completion* on_complete,
                           void* user) {
    for (plain_mixed_tween* tween = tweens; tween < tweens + count;) {
        float* value = tween->resolve != NULL ? tween->resolve(tween->destination, tween->key) : tween->destination;
        tween->elapsed += (int32_t)((float)step * tween->speed);
        if (tween->elapsed >= tween->duration) {
            if (!tween->endless) {
                memcpy(value, tween->to, tween->floats * sizeof *value);
                on_complete(tween->key, user);
                *tween = tweens[--count];
                continue;
            }
            tween->elapsed -= 2 * tween->duration;
        }
        write_mixed(tween, ease(tween->easing, (float)abs(tween->elapsed) * tween->inverse_duration), value);
        tween++;
    }
    return count;
}

void plain_damped_springs_step(const plain_damped_springs* springs, size_t count, float seconds) {
    for (size_t i = 0; i < count; i++) {
        const float rate = 6.28318531f * springs->frequencies[i];
        const float drag = rate * springs->dampings[i];
        const float square = rate * rate - drag * drag;
        const float swing = sqrtf(fabsf(square));
        float even;
        float odd;
        if (swing < 1e-3f * rate) {
            even = expf(-drag * seconds);
            odd = even * seconds;
        } else if (square > 0) {
            const float envelope = expf(-drag * seconds);
            even = envelope * cosf(swing * seconds);
            odd = envelope * sinf(swing * seconds) / swing;
        } else {
            const float slow = expf((swing - drag) * seconds);
            const float fast = expf((-swing - drag) * seconds);
            even = 0.5f * (slow + fast);
            odd = 0.5f * (slow - fast) / swing;
        }
        const float distance = springs->values[i] - springs->targets[i];
        const float velocity = springs->velocities[i];
        springs->values[i] = springs->targets[i] + distance * even + (velocity + drag * distance) * odd;
        springs->velocities[i] = velocity * even - (rate * rate * distance + drag * velocity) * odd;
    }
}
