#include "simd/tween/oscillator.h"
#include "simd/tween/spring_kernels.h"

#define SECONDS_PER_TICK (1.0f / 18e6f)
#define LARGEST_VALUE 1e30f

/* Smaller distances, velocities and dampings count as 0, so that a spring comes to rest and never sinks to denormals.
 */
#define LEAST_AMOUNT 1e-18f

/* 0 before the start. A difference that overflows counts as the largest. The low word has too many bits for one
 * conversion. */
WIDE_INLINE wf seconds_since(int64_t now, const int64_t* started) {
    const wd ticks = wd_sub_bits(wd_set_bits((uint64_t)now), wd_load(started));
    const wi low = wd_low(ticks);
    const wi high = wd_high(ticks);
    const wi start_sign = wd_high(wd_load(started));
    const wi is_early = wi_is_negative(now < 0 ? wi_or(high, wi_not(start_sign)) : wi_and_not(high, start_sign));
    const wf coarse = wf_mul_add(wf_from_int(wi_select(wi_is_negative(high), wi_set(INT32_MAX), high)), wf_set(0x1p24f),
                                 wf_from_int(wi_shift_right(low, 8)));
    const wf sum = wf_mul_add(coarse, wf_set(0x1p8f), wf_from_int(wi_and(low, wi_set(0xFF))));
    return wf_keep(wi_not(is_early), wf_mul(sum, wf_set(SECONDS_PER_TICK)));
}

WIDE_INLINE wf flush(wf amount) {
    return wf_keep(wf_greater(wf_abs(amount), wf_set(LEAST_AMOUNT)), amount);
}

/* `fallback` for NaN, and for anything beyond the largest value. */
WIDE_INLINE wf load_valid(const float* from, wf fallback) {
    const wf value = wf_load(from);
    return wf_select(wf_less_equal(wf_abs(value), wf_set(LARGEST_VALUE)), flush(value), fallback);
}

/* Each step is a pass of its own, since one long chain of dependent operations would stall. */
static void solve(int64_t now, const int64_t* started, const float* frequencies, const float* dampings, size_t count,
                  blwi_spring_transfer* transfer) {
    _Alignas(64) float cycles[BLWI_SPRING_BLOCK];
    _Alignas(64) float radians_per_second[BLWI_SPRING_BLOCK];
    _Alignas(64) float ratios[BLWI_SPRING_BLOCK];
    _Alignas(64) float roots[BLWI_SPRING_BLOCK];
    _Alignas(64) float envelopes[BLWI_SPRING_BLOCK];
    _Alignas(64) float evens[BLWI_SPRING_BLOCK];
    _Alignas(64) float odds[BLWI_SPRING_BLOCK];
    static const int64_t zeroes[BLWI_WIDEST_LANES] = {0};
    const wf step = seconds_since(now, zeroes);
    wi any_overdamped = wi_set(0);
    for (size_t i = 0; i < count; i += WIDE) {
        const wf frequency =
            wf_clamp(wf_load(frequencies + i), wf_set(BLWI_SPRING_MIN_FREQUENCY), wf_set(BLWI_SPRING_MAX_FREQUENCY));
        const wf ratio = flush(wf_clamp(wf_load(dampings + i), wf_zero(), wf_set(BLWI_SPRING_MAX_DAMPING)));
        wf_store(cycles + i, wf_mul(started != NULL ? seconds_since(now, started + i) : step, frequency));
        wf_store(radians_per_second + i, wf_mul(frequency, wf_set(TURN)));
        wf_store(ratios + i, ratio);
        wf_store(roots + i, spring_root(ratio));
        any_overdamped = wi_or(any_overdamped, is_overdamped(ratio));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const spring_waves waves = circular_waves(wf_load(cycles + i), wf_load(roots + i));
        wf_store(evens + i, waves.even);
        wf_store(odds + i, waves.odd);
        wf_store(envelopes + i, spring_octaves(wf_load(cycles + i), wf_load(ratios + i), wf_load(roots + i)));
    }
    for (size_t i = wi_any(any_overdamped) ? 0 : count; i < count; i += WIDE) {
        const spring_waves waves = with_hyperbolic_waves((spring_waves){wf_load(evens + i), wf_load(odds + i)},
                                                         wf_load(cycles + i), wf_load(ratios + i), wf_load(roots + i));
        wf_store(evens + i, waves.even);
        wf_store(odds + i, waves.odd);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        wf_store(envelopes + i, decay_by(wf_load(envelopes + i)).kept);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const wf rate = wf_load(radians_per_second + i);
        const wf ratio = wf_load(ratios + i);
        const spring_response response = damp_waves((spring_waves){wf_load(evens + i), wf_load(odds + i)},
                                                    wf_load(envelopes + i), ratio, wf_load(roots + i));
        const wf drag = wf_mul(wf_add(ratio, ratio), response.to_speed);
        wf_store(transfer->distance_by_distance + i, response.to_distance);
        wf_store(transfer->distance_by_velocity + i, wf_div(response.to_speed, rate));
        wf_store(transfer->velocity_by_distance + i, wf_negate(wf_mul(response.to_speed, rate)));
        wf_store(transfer->velocity_by_velocity + i, wf_sub(response.to_distance, drag));
    }
}

static void move(const blwi_spring_transfer* transfer, const blwi_spring_arrays* shared, size_t count) {
    const blwi_spring_arrays arrays = *shared; /* No store can change a copy. */
    for (size_t i = 0; i < count; i += WIDE) {
        const wf target = load_valid(arrays.targets + i, wf_zero());
        const wf value = load_valid(arrays.values + i, target);
        const wf velocity = load_valid(arrays.velocities + i, wf_zero());
        const wf distance = wf_sub(value, target);
        const wf by_velocity = wf_load(transfer->distance_by_velocity + i);
        const wf by_distance = wf_load(transfer->distance_by_distance + i);
        const wf moved = wf_add(target, flush(wf_mul_add(distance, by_distance, wf_mul(velocity, by_velocity))));
        const wi no_time = wi_and(wf_equal(by_distance, wf_set(1.0f)), wf_equal(by_velocity, wf_zero()));
        wf_store(arrays.new_values + i, wf_select(no_time, value, moved));
        wf_store(arrays.new_velocities + i,
                 flush(wf_mul_add(distance, wf_load(transfer->velocity_by_distance + i),
                                  wf_mul(velocity, wf_load(transfer->velocity_by_velocity + i)))));
    }
}

const blwi_spring_kernels WIDE_NAME(blwi_spring) = {.solve = solve, .move = move};
