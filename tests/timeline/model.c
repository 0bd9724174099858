#include "timeline/model.h"

#include <math.h>
#include <stdio.h>

blw_value_type model_type(blw_track track) {
    return track <= BLW_TYPE_DISCRETE ? (blw_value_type)track : BLW_TYPE_FLOAT;
}

size_t model_width(blw_track track) {
    static const size_t widths[] = {1, 2, 3, 4, MODEL_WIDTH, 4, 1, 1};
    return widths[model_type(track)];
}

static bool is_whole(blw_track track) {
    return model_type(track) == BLW_TYPE_INT || model_type(track) == BLW_TYPE_DISCRETE;
}

static void make_value(random_source* random, blw_track track, float size, model_key* key) {
    double length = 0;
    for (size_t i = 0; i < model_width(track); i++) {
        key->value[i] = random_float(random, -size, size);
        key->value[i] = is_whole(track) ? roundf(key->value[i]) : key->value[i];
        length = hypot(length, key->value[i]);
    }
    for (size_t i = 0; model_type(track) == BLW_TYPE_QUAT && i < 4; i++) {
        key->value[i] = (float)(key->value[i] / length);
    }
}

static void make_chain(random_source* random, blw_track track, blw_time longest_gap, bool curves, model_chain* chain) {
    uint32_t names = 0;
    while (blw_easing_name(names) != NULL) {
        names++;
    }
    const float size =
        model_type(track) == BLW_TYPE_QUAT ? 1 : powf(10, random_float(random, is_whole(track) ? 0 : -6, 7));
    chain->count = random_below(random, MODEL_KEYS + 1);
    blw_time time = 0;
    for (size_t k = 0; k < chain->count; k++) {
        const blw_time gaps[] = {0, 3, longest_gap / 500, longest_gap, longest_gap, longest_gap};
        time += random_between(random, 0, gaps[random_below(random, COUNT_OF(gaps))]);
        model_key* key = &chain->keys[k];
        *key = (model_key){.time = time};
        make_value(random, track, size, key);
        const uint32_t kind = model_type(track) == BLW_TYPE_DISCRETE ? 0 : random_below(random, curves ? 8 : 3);
        key->interpolation = kind == 0 ? BLW_INTERPOLATE_STEP : BLW_INTERPOLATE_BLEND;
        key->interpolation = kind == 3 ? BLW_INTERPOLATE_HERMITE : key->interpolation;
        if (kind > 3) {
            assert_int_equal(blw_easing_find(blw_easing_name(random_below(random, names)), &key->easing, NULL), BLW_OK);
        }
        for (size_t i = 0; i < model_width(track); i++) {
            key->in_tangent[i] = random_float(random, -size, size) / (float)blw_to_seconds(longest_gap) / 2;
            key->out_tangent[i] = random_float(random, -size, size) / (float)blw_to_seconds(longest_gap) / 2;
        }
    }
}

void model_make(random_source* random, model* made) {
    const uint64_t curved_tracks = random_below(random, 4) > 0 ? random_bits(random) : 0;
    for (blw_clip clip = 0; clip < MODEL_CLIPS; clip++) {
        const blw_time longest_gap = random_below(random, 8) > 0 ? 4 * SECOND : 4000 * SECOND;
        made->lengths[clip] = 0;
        for (blw_track track = 0; track < MODEL_TRACKS; track++) {
            model_chain* chain = &made->chains[clip][track];
            make_chain(random, track, longest_gap, (curved_tracks >> track & 1U) != 0, chain);
            const blw_time end = chain->count > 0 ? chain->keys[chain->count - 1].time : 0;
            made->lengths[clip] = end > made->lengths[clip] ? end : made->lengths[clip];
        }
    }
}

static void add_keys(blw_chain* keys, blw_track track, const model_chain* chain) {
    for (const model_key* key = chain->keys; key < chain->keys + chain->count; key++) {
        const int32_t whole = (int32_t)key->value[0];
        const bool blends = model_type(track) != BLW_TYPE_DISCRETE;
        blw_key_at(keys, &(blw_key_desc){.time = key->time,
                                         .value = is_whole(track) ? (const void*)&whole : key->value,
                                         .interpolation = key->interpolation,
                                         .easing = key->easing.kind != BLW_EASING_LINEAR ? &key->easing : NULL,
                                         .in_tangent = blends ? key->in_tangent : NULL,
                                         .out_tangent = blends ? key->out_tangent : NULL});
    }
}

blw_result model_bake(const model* source, const blw_context* context, blw_timeline** timeline, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    for (blw_track track = 0; track < MODEL_TRACKS; track++) {
        char name[16];
        snprintf(name, sizeof name, "%u", track);
        blw_add_track(builder, &(blw_track_desc){name, model_type(track), model_width(track) * sizeof(float), NULL});
    }
    for (blw_clip clip = 0; clip < MODEL_CLIPS; clip++) {
        blw_add_event(builder, blw_add_clip(builder, NULL), 0, clip);
        for (blw_track track = MODEL_TRACKS; track-- > 0;) {
            add_keys(blw_key_track(builder, clip, track), track, &source->chains[clip][track]);
        }
    }
    const blw_result result = blw_timeline_bake(builder, timeline, error);
    blw_timeline_builder_destroy(builder);
    return result;
}

/* The exact value at a time in ticks, and the size that an error in each component is relative to. */
typedef struct exact {
    double value[MODEL_WIDTH];
    double size[MODEL_WIDTH];
} exact;

static exact between(blw_track track, const model_key* from, const model_key* to, double time) {
    const double ticks = (double)(to->time - from->time);
    const double x = (time - (double)from->time) / ticks;
    const double eased = to->interpolation == BLW_INTERPOLATE_STEP || x == 0 ? 0 : blw_easing_evaluate(&to->easing, x);
    exact result = {0};
    for (size_t i = 0; i < model_width(track); i++) {
        const double a = from->value[i];
        const double b = to->value[i];
        result.value[i] = a + (b - a) * eased;
        result.size[i] = fmax(fabs(b - a), fmax(fabs(a), fabs(b)));
        if (to->interpolation == BLW_INTERPOLATE_HERMITE) {
            const double leaving = from->out_tangent[i] * ticks / SECOND;
            const double arriving = to->in_tangent[i] * ticks / SECOND;
            result.value[i] =
                (1 - x) * (1 - x) * ((1 + 2 * x) * a + x * leaving) + x * x * ((3 - 2 * x) * b - (1 - x) * arriving);
            result.size[i] = fmax(result.size[i], fmax(fabs(leaving), fabs(arriving)) / 8);
        }
    }
    if (model_type(track) == BLW_TYPE_QUAT && to->interpolation == BLW_INTERPOLATE_BLEND) {
        slerp(from->value, to->value, eased, result.value);
    }
    return result;
}

static size_t keys_passed(const model_chain* chain, double time) {
    size_t passed = 0;
    while (passed < chain->count && (double)chain->keys[passed].time <= time) {
        passed++;
    }
    return passed;
}

static exact exact_at(const model_chain* chain, blw_track track, double time) {
    const size_t passed = keys_passed(chain, time);
    if (passed > 0 && passed < chain->count) {
        return between(track, &chain->keys[passed - 1], &chain->keys[passed], time);
    }
    exact result = {.value = {0, 0, 0, chain->count == 0 && model_type(track) == BLW_TYPE_QUAT}};
    for (size_t i = 0; i < model_width(track) && chain->count > 0; i++) {
        result.value[i] = chain->keys[passed > 0 ? passed - 1 : 0].value[i];
    }
    return result;
}

/* Whether the value lies, within the tolerance, among those that the curve takes within `slack` ticks of the time. */
static bool is_near(const model_chain* chain, blw_track track, double time, double slack, const float* got) {
    enum {
        PROBES = 16
    };
    const size_t passed = keys_passed(chain, time);
    const double earliest = passed > 0 ? (double)chain->keys[passed - 1].time : 0;
    exact probes[PROBES + 1];
    for (int p = 0; p <= PROBES; p++) {
        probes[p] = exact_at(chain, track, fmax(time + slack * (2.0 * p / PROBES - 1), earliest));
    }
    if (model_type(track) == BLW_TYPE_QUAT) {
        const float first[4] = {(float)probes[0].value[0], (float)probes[0].value[1], (float)probes[0].value[2],
                                (float)probes[0].value[3]};
        const double moved = degrees_between(probes[PROBES].value, first);
        return degrees_between(probes[PROBES / 2].value, got) <= 0.01 + moved;
    }
    for (size_t i = 0; i < model_width(track); i++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int p = 0; p <= PROBES; p++) {
            const double tolerance = 1e-5 * probes[p].size[i] + (model_type(track) == BLW_TYPE_INT ? 0.5 : 0);
            low = fmin(low, probes[p].value[i] - tolerance);
            high = fmax(high, probes[p].value[i] + tolerance);
        }
        if (!(got[i] >= low && got[i] <= high)) {
            return false;
        }
    }
    return true;
}

void model_check(const model* source, blw_clip clip, blw_track track, blw_time time, const void* got) {
    const model_chain* chain = &source->chains[clip][track];
    float value[MODEL_WIDTH] = {0};
    memcpy(value, got, model_width(track) * sizeof(float));
    if (is_whole(track)) {
        value[0] = (float)*(const int32_t*)got;
    }
    if (model_type(track) == BLW_TYPE_QUAT) {
        assert_near(hypotf(hypotf(value[0], value[1]), hypotf(value[2], value[3])), 1, 1e-6);
    }
    const double blur = source->lengths[clip] > 60 * SECOND ? ldexp((double)source->lengths[clip], -29) : 0;
    const size_t passed = keys_passed(chain, (double)time);
    if (keys_passed(chain, (double)time + blur) != passed) {
        return; /* In a long clip the next key may come this much early. */
    }
    const bool is_within = passed > 0 && passed < chain->count;
    const double segment = is_within ? (double)(chain->keys[passed].time - chain->keys[passed - 1].time) : 0;
    const bool on_key = passed > 0 && chain->keys[passed - 1].time == time;
    if (on_key && !is_whole(track)) {
        assert_memory_equal(value, chain->keys[passed - 1].value, sizeof value);
    } else if (!is_near(chain, track, (double)time, on_key ? 0 : blur + segment * 1e-6, value)) {
        fail_test("clip %u, track %u, tick %lld, after %zu keys: got %.9g, expected %.9g", clip, track, (long long)time,
                  passed, (double)value[0], exact_at(chain, track, (double)time).value[0]);
    }
}
