#include "control/plain_tween.h"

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
