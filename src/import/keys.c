#include "import/keys.h"

#include "core/dvector.h"
#include "core/ticks.h"

#include <inttypes.h>
#include <string.h>

enum {
    SNAP_RATE = 600,    /* A multiple of 24, 25, 30, 50, 60 and 120. */
    SLERP_HALVINGS = 32 /* They leave an arc of under 1e-9 radians. */
};

/* The distance from a float to the next one away from zero. */
static double float_ulp(float value) {
    uint32_t bits = 0;
    float next = 0;
    memcpy(&bits, &value, sizeof bits);
    bits++;
    memcpy(&next, &bits, sizeof next);
    return fabs((double)next - (double)value);
}

/* A float cannot hold 1/30. Without the snap, a step key would come a tick late and a loop would drift. The products
 * here are exact in double, so the choice is too. */
static blw_time key_time(float seconds) {
    const double steps = (double)seconds * SNAP_RATE;
    const double nearest = (double)blwi_ticks_round(steps);
    if (fabs(steps - nearest) <= float_ulp(seconds) * SNAP_RATE) {
        return blwi_ticks_round(nearest * ((double)BLW_TICKS_PER_SECOND / SNAP_RATE));
    }
    return blw_seconds(seconds);
}

/* Leaves the times at the start of load->floats, with room for the values after them. */
static blw_result read_times(blwi_load* load, const blwi_sampler* sampler) {
    BLWI_ASSERT(sampler->times.count > 0 && load->floats.count == 0);
    if (!BLWI_ARRAY_RESERVE(load->context, &load->floats, (size_t)blwi_sampler_numbers(sampler))) {
        return BLWI_FAIL_MEMORY(load->error, "the keys");
    }
    float* times = load->floats.items;
    BLWI_TRY(blwi_accessor_read(load, &sampler->times, times));
    for (size_t i = 1; i < sampler->times.count; i++) {
        if (times[i] < times[i - 1]) {
            return BLWI_MALFORMED(load,
                                  "accessors[%" PRIu32 "]: the times go backwards, from %.9g s to %.9g s at key %zu",
                                  sampler->times.index, (double)times[i - 1], (double)times[i], i);
        }
    }
    return BLW_OK;
}

blw_result blwi_sampler_span(blwi_load* load, const blwi_sampler* sampler, blw_time* first, blw_time* last) {
    BLWI_TRY(read_times(load, sampler));
    *first = key_time(load->floats.items[0]);
    *last = key_time(load->floats.items[sampler->times.count - 1]);
    return BLW_OK;
}

static blwi_dquat unit_rotation(const float* value) {
    return blwi_dquat_normalise(blwi_dquat_of((blw_quat){value[0], value[1], value[2], value[3]}));
}

/* Halves the arc again and again. That needs only square roots, which give the same bits on every platform. */
static void slerp_in_place(float* first, const float* second, double fraction) {
    blwi_dquat ends[2] = {unit_rotation(first), unit_rotation(second)};
    if (blwi_dquat_dot(ends[0], ends[1]) < 0) {
        ends[1] = (blwi_dquat){blwi_dvec3_scale(ends[1].axis, -1), -ends[1].w};
    }
    for (int i = 0; i < SLERP_HALVINGS; i++) {
        const blwi_dquat sum = {blwi_dvec3_add(ends[0].axis, ends[1].axis, 1), ends[0].w + ends[1].w};
        const bool in_first_half = fraction < 0.5;
        ends[in_first_half ? 1 : 0] = blwi_dquat_normalise(sum);
        fraction = 2 * fraction - (in_first_half ? 0 : 1);
    }
    const blw_quat rotation = blwi_dquat_narrow(ends[0]);
    memcpy(first, &rotation, sizeof rotation);
}

/* Moves a cubic key's value and out-tangent along its segment, which lasts `seconds`. The rest of the curve stays. */
static void advance_cubic_key(float* key, size_t width, double seconds, double t) {
    const float* next = key + BLWI_CUBIC_PARTS * width;
    for (size_t i = 0; i < width; i++) {
        const double start = key[width + i];
        const double change = next[width + i] - start;
        const double linear = key[2 * width + i] * seconds;
        const double cubic = linear + next[i] * seconds - 2 * change;
        const double quadratic = change - linear - cubic;
        key[width + i] = blwi_narrow(start + t * (linear + t * (quadratic + t * cubic)));
        key[2 * width + i] = blwi_narrow((linear + t * (2 * quadratic + 3 * t * cubic)) / seconds);
    }
}

/* Gives a key from before time 0 the value that its segment has at time 0. */
static void advance_key_to_zero(const blwi_sampler* sampler, const float times[2], float* key) {
    BLWI_ASSERT(times[0] < 0 && times[1] > 0);
    const double seconds = (double)times[1] - times[0];
    const double fraction = -times[0] / seconds;
    const size_t width = sampler->width;
    if (sampler->interpolation == BLW_INTERPOLATE_HERMITE) {
        advance_cubic_key(key, width, seconds, fraction);
    } else if (sampler->interpolation == BLW_INTERPOLATE_BLEND && sampler->type == BLW_TYPE_QUAT) {
        slerp_in_place(key, key + width, fraction);
    } else if (sampler->interpolation == BLW_INTERPOLATE_BLEND) {
        for (size_t i = 0; i < width; i++) {
            key[i] = blwi_narrow(key[i] + fraction * ((double)key[width + i] - key[i]));
        }
    }
}

/* Returns the first key to keep, which is then not before time 0. */
static size_t cut_at_zero(const blwi_sampler* sampler, float* times, float* values, size_t key_floats) {
    const size_t count = (size_t)sampler->times.count;
    size_t first = 0;
    while (first + 1 < count && key_time(times[first]) < 0 && key_time(times[first + 1]) <= 0) {
        first++;
    }
    if (key_time(times[first]) < 0) {
        if (first + 1 < count) {
            advance_key_to_zero(sampler, times + first, values + first * key_floats);
        }
        times[first] = 0;
    }
    return first;
}

blw_result blwi_sampler_key(blwi_load* load, const blwi_sampler* sampler, blw_timeline_builder* builder, blw_clip clip,
                            blw_track track, bool* is_cut) {
    const bool cubic = sampler->interpolation == BLW_INTERPOLATE_HERMITE;
    const size_t count = (size_t)sampler->times.count;
    const size_t width = sampler->width;
    const size_t key_floats = cubic ? BLWI_CUBIC_PARTS * width : width;
    BLWI_ASSERT(count * key_floats == blwi_accessor_numbers(&sampler->values));
    BLWI_TRY(read_times(load, sampler));
    float* times = load->floats.items;
    float* values = times + count;
    BLWI_TRY(blwi_accessor_read(load, &sampler->values, values));
    *is_cut = *is_cut || key_time(times[0]) < 0;
    blw_chain* keys = blw_key_track(builder, clip, track);
    for (size_t i = cut_at_zero(sampler, times, values, key_floats); i < count; i++) {
        const float* floats = values + i * key_floats;
        blw_key_desc key = {.time = key_time(times[i]), .value = floats, .interpolation = sampler->interpolation};
        if (cubic) {
            key.in_tangent = floats;
            key.value = floats + width;
            key.out_tangent = floats + 2 * width;
        }
        blw_key_at(keys, &key);
    }
    return blwi_load_builder_result(load, blw_timeline_builder_check(builder, load->error));
}
