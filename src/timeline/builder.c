/* A builder's life, and its tracks, clips and events. */
#include "timeline/builder.h"

#include <string.h>

blw_timeline_builder* blw_timeline_builder_create(const blw_context* context) {
    blw_error error = {0};
    blw_context resolved = {0};
    if (blwi_context_resolve(context, &resolved, &error) != BLW_OK) {
        resolved.allocator = context->allocator;
    }
    blw_timeline_builder* builder = blwi_allocate(&resolved, 1, sizeof *builder);
    if (builder != NULL) {
        builder->context = resolved;
        builder->error = error;
    }
    return builder;
}

void blw_timeline_builder_destroy(blw_timeline_builder* builder) {
    if (builder == NULL) {
        return;
    }
    const blw_context* context = &builder->context;
    for (size_t i = 0; i < builder->chains.count; i++) {
        blw_chain* chain = builder->chains.items[i];
        blwi_release(context, chain->keys.items);
        blwi_release(context, chain->values.items);
        blwi_release(context, chain->tangents.items);
        blwi_release(context, chain);
    }
    blwi_names_free(context, &builder->track_names);
    blwi_names_free(context, &builder->clip_names);
    blwi_names_free(context, &builder->chain_names);
    blwi_names_free(context, &builder->fit_names);
    blwi_release(context, builder->tracks.items);
    blwi_release(context, builder->defaults.items);
    blwi_release(context, builder->clip_lengths.items);
    blwi_release(context, builder->events.items);
    blwi_release(context, builder->chains.items);
    blwi_release(context, builder->fits.items);
    blwi_release(context, builder->fit_pieces.items);
    blwi_release(context, builder);
}

void blw_timeline_builder_configure(blw_timeline_builder* builder, const blw_timeline_desc* desc) {
    if (builder != NULL) {
        builder->options = desc != NULL ? *desc : (blw_timeline_desc){0};
    }
}

blw_result blw_timeline_builder_check(const blw_timeline_builder* builder, blw_error* error) {
    return blwi_builder_check(builder != NULL ? &builder->error : NULL, error);
}

static blw_result add_named_track(blw_timeline_builder* builder, const blw_track_desc* desc, blw_error* error) {
    BLWI_REQUIRE(blwi_names_find(&builder->track_names, desc->name) == BLW_NONE, error, "the name is a duplicate");
    blwi_track_plan track = {.type = desc->type, .default_value = builder->defaults.count};
    BLWI_TRY(blwi_value_size(desc, &track.size, error));
    const size_t room = (track.size + sizeof(float) - 1) / sizeof(float) * sizeof(float);
    if (!BLWI_ARRAY_RESERVE(&builder->context, &builder->defaults, room)) {
        return BLWI_FAIL_MEMORY(error, "the track");
    }
    void* stored = memset(builder->defaults.items + track.default_value, 0, room);
    const blw_quat identity = {0.0f, 0.0f, 0.0f, 1.0f};
    if (desc->default_value != NULL || desc->type == BLW_TYPE_QUAT) {
        BLWI_TRY(
            blwi_store_value(&track, desc->default_value != NULL ? desc->default_value : &identity, stored, error));
    }
    builder->defaults.count += room;
    if (!BLWI_ARRAY_PUSH(&builder->context, &builder->tracks, track) ||
        !blwi_names_add(&builder->context, &builder->track_names, desc->name)) {
        return BLWI_FAIL_MEMORY(error, "the track");
    }
    return BLW_OK;
}

blw_track blw_add_track(blw_timeline_builder* builder, const blw_track_desc* desc) {
    if (!blwi_builder_is_ok(builder)) {
        return BLW_NONE;
    }
    if (desc == NULL || desc->name == NULL || desc->name[0] == '\0') {
        blwi_error_set(&builder->error, BLW_ERROR_ARGUMENT, "track %zu has no name", builder->tracks.count);
        return BLW_NONE;
    }
    if (add_named_track(builder, desc, &builder->error) != BLW_OK) {
        blwi_error_prefix(&builder->error, "track \"%s\"", desc->name);
        return BLW_NONE;
    }
    return (blw_track)builder->tracks.count - 1;
}

blw_track blw_add_float_track(blw_timeline_builder* builder, const char* name, float default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_FLOAT, 0, &default_value});
}

blw_track blw_add_vec2_track(blw_timeline_builder* builder, const char* name, blw_vec2 default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_VEC2, 0, &default_value});
}

blw_track blw_add_vec3_track(blw_timeline_builder* builder, const char* name, blw_vec3 default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_VEC3, 0, &default_value});
}

blw_track blw_add_vec4_track(blw_timeline_builder* builder, const char* name, blw_vec4 default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_VEC4, 0, &default_value});
}

blw_track blw_add_quat_track(blw_timeline_builder* builder, const char* name, blw_quat default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_QUAT, 0, &default_value});
}

blw_track blw_add_int_track(blw_timeline_builder* builder, const char* name, int32_t default_value) {
    return blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_INT, 0, &default_value});
}

static blw_result add_clip(blw_timeline_builder* builder, const char* name, blw_error* error) {
    if (builder->clip_lengths.count == BLWI_MOST_CLIPS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "a timeline has at most 65,536 clips");
    }
    BLWI_REQUIRE(builder->options.repeated_clip_names || blwi_names_find(&builder->clip_names, name) == BLW_NONE, error,
                 "the name is a duplicate");
    if (!BLWI_ARRAY_PUSH(&builder->context, &builder->clip_lengths, 0) ||
        !blwi_names_add(&builder->context, &builder->clip_names, name)) {
        return BLWI_FAIL_MEMORY(error, "the clip");
    }
    return BLW_OK;
}

blw_clip blw_add_clip(blw_timeline_builder* builder, const char* name) {
    if (!blwi_builder_is_ok(builder)) {
        return BLW_NONE;
    }
    if (add_clip(builder, name, &builder->error) != BLW_OK) {
        blwi_error_prefix(&builder->error, "clip \"%s\"", name != NULL ? name : "");
        return BLW_NONE;
    }
    return (blw_clip)builder->clip_lengths.count - 1;
}

static blw_result lengthen_clip(blw_timeline_builder* builder, blw_clip clip, blw_time length, blw_error* error) {
    BLWI_REQUIRE(clip < builder->clip_lengths.count, error, "blw_set_clip_length: there is no clip %u", clip);
    BLWI_REQUIRE(length >= 0, error, "clip %u: its length is negative", clip);
    if (length >= BLWI_CLIP_LENGTH_LIMIT) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "clip %u is too long: its times must fit in 48 bits (180 days)", clip);
    }
    blw_time* stored = &builder->clip_lengths.items[clip];
    *stored = length > *stored ? length : *stored;
    return BLW_OK;
}

void blw_set_clip_length(blw_timeline_builder* builder, blw_clip clip, blw_time length) {
    if (blwi_builder_is_ok(builder)) {
        lengthen_clip(builder, clip, length, &builder->error);
    }
}

static blw_result add_event(blw_timeline_builder* builder, blwi_planned_event planned, blw_error* error) {
    BLWI_REQUIRE(planned.clip < builder->clip_lengths.count, error, "event %u: there is no clip %u", planned.event.id,
                 planned.clip);
    BLWI_REQUIRE(planned.event.time >= 0, error, "event %u: its time is negative", planned.event.id);
    return BLWI_ARRAY_PUSH(&builder->context, &builder->events, planned) ? BLW_OK : BLWI_FAIL_MEMORY(error, "an event");
}

void blw_add_event(blw_timeline_builder* builder, blw_clip clip, blw_time time, uint32_t id) {
    if (blwi_builder_is_ok(builder)) {
        add_event(builder, (blwi_planned_event){clip, {time, id}, builder->events.count}, &builder->error);
    }
}

blw_track blw_timeline_builder_find_track(const blw_timeline_builder* builder, const char* name) {
    return builder != NULL ? blwi_names_find(&builder->track_names, name) : BLW_NONE;
}

blw_clip blw_timeline_builder_find_clip(const blw_timeline_builder* builder, const char* name) {
    return builder != NULL ? blwi_names_find(&builder->clip_names, name) : BLW_NONE;
}
