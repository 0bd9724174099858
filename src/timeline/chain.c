/* Adding keys. An easing is fitted as its key is added, so the builder keeps no pointer of the caller's. */
#include "core/ticks.h"
#include "curve/piece_walk.h"
#include "timeline/builder.h"

#include <stdio.h>
#include <string.h>

void blwi_chain_prefix_error(const blw_chain* chain, blw_error* error) {
    const char* clip = blwi_names_get(&chain->builder->clip_names, chain->clip);
    const char* track = blwi_names_get(&chain->builder->track_names, chain->track);
    if (clip[0] != '\0') {
        blwi_error_prefix(error, "clip \"%s\", track \"%s\"", clip, track);
    } else {
        blwi_error_prefix(error, "clip %u, track \"%s\"", chain->clip, track);
    }
}

static blw_result add_chain(blw_chain blank, blw_error* error) {
    blw_timeline_builder* builder = blank.builder;
    char name[24];
    snprintf(name, sizeof name, "%x/%x", blank.clip, blank.track);
    BLWI_REQUIRE(blwi_names_find(&builder->chain_names, name) == BLW_NONE, error, "the clip keys this track twice");
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
    const bool has_room = BLWI_ARRAY_RESERVE(&builder->context, &builder->chains, 1);
    if (!has_room || !blwi_names_add(&builder->context, &builder->chain_names, name)) {
        return BLWI_FAIL_MEMORY(error, "the keys");
    }
    blw_chain* chain = blwi_allocate(&builder->context, 1, sizeof *chain);
    if (chain == NULL) {
        return BLWI_FAIL_MEMORY(error, "the keys");
    }
    *chain = blank;
    builder->chains.items[builder->chains.count++] = chain;
    return BLW_OK;
}

blw_chain* blw_key_track(blw_timeline_builder* builder, blw_clip clip, blw_track track) {
    if (!blwi_builder_is_ok(builder)) {
        return NULL;
    }
    if (clip >= builder->clip_lengths.count || track >= builder->tracks.count) {
        const bool has_clip = clip < builder->clip_lengths.count;
        blwi_error_set(&builder->error, BLW_ERROR_ARGUMENT, "blw_key_track: there is no %s %u",
                       has_clip ? "track" : "clip", has_clip ? track : clip);
        return NULL;
    }
    const blw_chain blank = {.builder = builder, .clip = clip, .track = track};
    if (add_chain(blank, &builder->error) != BLW_OK) {
        blwi_chain_prefix_error(&blank, &builder->error);
        return NULL;
    }
    return builder->chains.items[builder->chains.count - 1];
}

/* Most curves need few pieces, so room for the roughest is made only when it is needed. */
static blw_result fit_new(blw_timeline_builder* builder, const blw_easing* easing, blwi_fit_ref* fit,
                          blw_error* error) {
    const size_t rooms[] = {64, BLWI_FIT_MAX_PIECES};
    blw_error failure = {BLW_ERROR_LIMIT, ""};
    size_t count = 0;
    for (size_t i = 0; i < 2 && failure.code == BLW_ERROR_LIMIT; i++) {
        if (builder->fit_pieces.count > INT32_MAX ||
            !BLWI_ARRAY_RESERVE(&builder->context, &builder->fit_pieces, rooms[i])) {
            return BLWI_FAIL_MEMORY(error, "the easing");
        }
        failure.code =
            blwi_fit_easing(easing, builder->fit_pieces.items + builder->fit_pieces.count, rooms[i], &count, &failure);
    }
    if (failure.code != BLW_OK) {
        *error = failure;
        return failure.code;
    }
    *fit = (blwi_fit_ref){(uint32_t)builder->fit_pieces.count, (uint32_t)count, false};
    for (size_t i = 0; i < count; i++) {
        fit->curved = fit->curved || blwi_polynomial_degree(builder->fit_pieces.items[fit->first + i].terms) > 1;
    }
    builder->fit_pieces.count += count;
    return BLW_OK;
}

static blw_result fit_once(blw_timeline_builder* builder, const blw_easing* easing, blwi_fit_ref* fit,
                           blw_error* error) {
    uint64_t digest = 0;
    if (!blwi_easing_digest(easing, &digest)) {
        return fit_new(builder, easing, fit, error);
    }
    char name[24];
    snprintf(name, sizeof name, "%x/%x", (unsigned)(digest >> 32), (unsigned)digest);
    const uint32_t known = blwi_names_find(&builder->fit_names, name);
    if (known != BLW_NONE) {
        *fit = builder->fits.items[known];
        return BLW_OK;
    }
    BLWI_TRY(fit_new(builder, easing, fit, error));
    if (!BLWI_ARRAY_PUSH(&builder->context, &builder->fits, *fit) ||
        !blwi_names_add(&builder->context, &builder->fit_names, name)) {
        return BLWI_FAIL_MEMORY(error, "the easing");
    }
    return BLW_OK;
}

static const blwi_track_plan* track_of(const blw_chain* chain) {
    return &chain->builder->tracks.items[chain->track];
}

static blw_time last_time(const blw_chain* chain) {
    return chain->keys.count > 0 ? chain->keys.items[chain->keys.count - 1].time : 0;
}

static blw_result check_key(const blw_chain* chain, const blw_key_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL && desc->value != NULL, error, "the value is NULL");
    BLWI_REQUIRE(desc->time >= 0, error, "the time is negative");
    BLWI_REQUIRE(desc->time >= last_time(chain), error, "the time goes backwards, from %.9g s to %.9g s",
                 blw_to_seconds(last_time(chain)), blw_to_seconds(desc->time));
    if (desc->time >= BLWI_CLIP_LENGTH_LIMIT) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the clip is too long: its times must fit in 48 bits (180 days)");
    }
    BLWI_REQUIRE((size_t)desc->interpolation <= BLW_INTERPOLATE_HERMITE, error, "%d is no interpolation",
                 (int)desc->interpolation);
    BLWI_REQUIRE(desc->easing == NULL || desc->interpolation == BLW_INTERPOLATE_BLEND, error,
                 "a step or Hermite key takes no easing");
    BLWI_REQUIRE(track_of(chain)->type != BLW_TYPE_DISCRETE ||
                     (desc->easing == NULL && desc->interpolation != BLW_INTERPOLATE_HERMITE &&
                      desc->in_tangent == NULL && desc->out_tangent == NULL),
                 error, "a discrete track holds its values, so it takes no easing or tangent");
    return BLW_OK;
}

static blw_result add_tangents(blw_chain* chain, const blw_key_desc* desc, blwi_key* key, blw_error* error) {
    const size_t components = track_of(chain)->size / sizeof(float);
    if (!BLWI_ARRAY_RESERVE(&chain->builder->context, &chain->tangents, 2 * components)) {
        return BLWI_FAIL_MEMORY(error, "the tangents");
    }
    key->tangents = chain->tangents.count;
    const float* const given[] = {desc->in_tangent, desc->out_tangent};
    for (size_t side = 0; side < 2; side++) {
        float* stored = memset(chain->tangents.items + chain->tangents.count, 0, components * sizeof(float));
        if (given[side] != NULL) {
            BLWI_TRY_IN(blwi_store_floats(given[side], components, stored, error), error,
                        side == 0 ? "in_tangent" : "out_tangent");
        }
        chain->tangents.count += components;
    }
    return BLW_OK;
}

static blw_result reserve_value(blw_chain* chain, blw_error* error) {
    return BLWI_ARRAY_RESERVE(&chain->builder->context, &chain->values, track_of(chain)->size)
               ? BLW_OK
               : BLWI_FAIL_MEMORY(error, "the keys");
}

static blw_result add_key(blw_chain* chain, const blw_key_desc* desc, blw_error* error) {
    blw_timeline_builder* builder = chain->builder;
    BLWI_TRY(check_key(chain, desc, error));
    BLWI_TRY(reserve_value(chain, error));
    BLWI_TRY(blwi_store_value(track_of(chain), desc->value, chain->values.items + chain->values.count, error));
    blwi_key key = {.time = desc->time, .interpolation = desc->interpolation, .tangents = SIZE_MAX};
    if (desc->easing != NULL) {
        BLWI_TRY(fit_once(builder, desc->easing, &key.easing, error));
    }
    if (desc->in_tangent != NULL || desc->out_tangent != NULL) {
        BLWI_TRY(add_tangents(chain, desc, &key, error));
    }
    if (!BLWI_ARRAY_PUSH(&builder->context, &chain->keys, key)) {
        return BLWI_FAIL_MEMORY(error, "the keys");
    }
    chain->values.count += track_of(chain)->size;
    blw_time* length = &builder->clip_lengths.items[chain->clip];
    *length = key.time > *length ? key.time : *length;
    return BLW_OK;
}

static blw_result add_key_after(blw_chain* chain, blw_key_desc desc, blw_time duration, blw_error* error) {
    BLWI_REQUIRE(duration >= 0, error, "the duration is negative");
    desc.time = blwi_ticks_add(last_time(chain), duration);
    return add_key(chain, &desc, error);
}

static blw_result add_hold(blw_chain* chain, blw_time duration, blw_error* error) {
    BLWI_REQUIRE(chain->keys.count > 0, error, "a hold needs a key before it");
    /* First, since growing would move the value that is repeated. */
    BLWI_TRY(reserve_value(chain, error));
    const void* last = chain->values.items + chain->values.count - track_of(chain)->size;
    return add_key_after(chain, (blw_key_desc){.value = last, .interpolation = BLW_INTERPOLATE_STEP}, duration, error);
}

static bool is_open(const blw_chain* chain) {
    return chain != NULL && blwi_builder_is_ok(chain->builder);
}

static void prefix_key_error(blw_chain* chain, blw_result result) {
    if (result != BLW_OK) {
        blwi_error_prefix(&chain->builder->error, "key %zu", chain->keys.count);
        blwi_chain_prefix_error(chain, &chain->builder->error);
    }
}

void blw_key_at(blw_chain* keys, const blw_key_desc* desc) {
    if (is_open(keys)) {
        prefix_key_error(keys, add_key(keys, desc, &keys->builder->error));
    }
}

void blw_hold(blw_chain* keys, blw_time duration) {
    if (is_open(keys)) {
        prefix_key_error(keys, add_hold(keys, duration, &keys->builder->error));
    }
}

void blw_key_value(blw_chain* keys, const void* value, blw_time duration, const blw_easing* easing) {
    if (is_open(keys)) {
        const blw_key_desc desc = {.value = value, .easing = easing};
        prefix_key_error(keys, add_key_after(keys, desc, duration, &keys->builder->error));
    }
}

static void key_typed(blw_chain* keys, blw_value_type type, const void* value, blw_time duration,
                      const blw_easing* easing) {
    static const char names[][12] = {"float", "vec2", "vec3", "vec4", "float array", "quat", "int", "discrete"};
    if (is_open(keys) && track_of(keys)->type != type) {
        prefix_key_error(keys, BLWI_FAIL(&keys->builder->error, BLW_ERROR_ARGUMENT,
                                         "the key's type is %s, and the track's is %s", names[type],
                                         names[track_of(keys)->type]));
    }
    blw_key_value(keys, value, duration, easing);
}

void blw_key(blw_chain* keys, float value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_FLOAT, &value, duration, easing);
}

void blw_key_vec2(blw_chain* keys, blw_vec2 value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_VEC2, &value, duration, easing);
}

void blw_key_vec3(blw_chain* keys, blw_vec3 value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_VEC3, &value, duration, easing);
}

void blw_key_vec4(blw_chain* keys, blw_vec4 value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_VEC4, &value, duration, easing);
}

void blw_key_quat(blw_chain* keys, blw_quat value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_QUAT, &value, duration, easing);
}

void blw_key_int(blw_chain* keys, int32_t value, blw_time duration, const blw_easing* easing) {
    key_typed(keys, BLW_TYPE_INT, &value, duration, easing);
}
