/* Checking and storing clips and their events. */
#include "sprite/registry.h"

#include "core/error.h"

#include <inttypes.h>
#include <string.h>

blw_sprite_builder* blw_sprite_builder_create(const blw_context* context) {
    blw_sprite_builder blank = {0};
    if (blwi_context_resolve(context, &blank.context, &blank.error) != BLW_OK) {
        blank.context.allocator = context->allocator;
    }
    blw_sprite_builder* builder = blwi_allocate(&blank.context, 1, sizeof blank);
    return builder != NULL ? memcpy(builder, &blank, sizeof blank) : NULL;
}

void blw_sprite_builder_destroy(blw_sprite_builder* builder) {
    if (builder != NULL) {
        blwi_sprite_store_free(&builder->context, &builder->store);
        blwi_release(&builder->context, builder->events.items);
        blwi_release(&builder->context, builder);
    }
}

void blw_sprite_builder_configure(blw_sprite_builder* builder, const blw_sprites_desc* desc) {
    if (builder != NULL) {
        builder->options = desc != NULL ? *desc : (blw_sprites_desc){0};
    }
}

blw_result blw_sprite_builder_check(const blw_sprite_builder* builder, blw_error* error) {
    return blwi_builder_check(builder != NULL ? &builder->error : NULL, error);
}

blw_clip blw_sprite_builder_find_clip(const blw_sprite_builder* builder, const char* name) {
    return builder != NULL ? blwi_names_find(&builder->store.clip_names, name) : BLW_NONE;
}

static blw_result check_name(const blw_sprite_builder* builder, const char* name, blw_error* error) {
    if (!builder->options.any_clip_names) {
        BLWI_REQUIRE(name != NULL && name[strspn(name, " \t\n\v\f\r")] != '\0', error, "the name is blank");
        BLWI_REQUIRE(blw_sprite_builder_find_clip(builder, name) == BLW_NONE, error, "the name is a duplicate");
    }
    return BLW_OK;
}

static blw_result check_clip(const blw_sprite_builder* builder, const blw_sprite_clip_desc* desc, blw_error* error) {
    blwi_cycle_lengths lengths;
    BLWI_TRY(check_name(builder, desc->name, error));
    BLWI_REQUIRE(desc->frame_count > 0, error, "frame_count must be at least 1");
    BLWI_REQUIRE(desc->durations != NULL || desc->rate > 0, error, "rate must be more than 0, or give durations");
    BLWI_TRY(blwi_cycle_measure(desc, &lengths, error));
    const blwi_sprite_store* store = &builder->store;
    if (store->clips.count == BLW_SPRITE_MAX_CLIPS || store->starts.count > BLWI_SPRITE_MAX_ITEMS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "a registry holds at most 65,535 clips, with 2^29 frames in all");
    }
    const uint64_t more = (uint64_t)desc->frame_count * sizeof(blwi_stored_frame) +
                          (uint64_t)blwi_round_trip_steps(desc->frame_count) * sizeof(blw_time);
    return blwi_sprites_check_bytes(&builder->options, blwi_sprite_store_bytes(store) + more, error);
}

static bool store_frame(blw_sprite_builder* builder, const char* name, uint32_t id) {
    blwi_names* names = &builder->store.frame_names;
    blwi_stored_frame frame = {id, blwi_names_find(names, name)};
    if (frame.name == BLW_NONE && name != NULL && name[0] != '\0') {
        frame.name = (uint32_t)names->offsets.count;
        if (!blwi_names_add(&builder->context, names, name)) {
            return false;
        }
    }
    return BLWI_ARRAY_PUSH(&builder->context, &builder->store.frames, frame);
}

static bool store_clip(blw_sprite_builder* builder, const blw_sprite_clip_desc* desc) {
    blwi_sprite_store* store = &builder->store;
    const uint32_t steps = blwi_round_trip_steps(desc->frame_count);
    const blwi_sprite_clip clip = {.first_frame = (uint32_t)store->frames.count,
                                   .frame_count = desc->frame_count,
                                   .first_start = (uint32_t)store->starts.count,
                                   .repeat = desc->repeat,
                                   .direction = (uint32_t)desc->direction};
    if (!BLWI_ARRAY_RESERVE(&builder->context, &store->starts, steps + 1)) {
        return false;
    }
    blw_time* starts = store->starts.items + clip.first_start;
    starts[0] = 0;
    for (uint32_t step = 0; step < steps; step++) {
        starts[step + 1] = blwi_cycle_next_start(desc, step, starts[step]);
        BLWI_ASSERT(starts[step + 1] > starts[step]);
    }
    store->starts.count += steps + 1;
    for (uint32_t i = 0; i < desc->frame_count; i++) {
        if (!store_frame(builder, desc->frame_names != NULL ? desc->frame_names[i] : NULL,
                         desc->frame_ids != NULL ? desc->frame_ids[i] : i)) {
            return false;
        }
    }
    return BLWI_ARRAY_PUSH(&builder->context, &store->clips, clip) &&
           blwi_names_add(&builder->context, &store->clip_names, desc->name);
}

static blw_result add_clip(blw_sprite_builder* builder, const blw_sprite_clip_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_TRY(check_clip(builder, desc, error));
    return store_clip(builder, desc) ? BLW_OK : BLWI_FAIL_MEMORY(error, "the frames");
}

blw_clip blw_add_sprite_clip(blw_sprite_builder* builder, const blw_sprite_clip_desc* desc) {
    if (blw_sprite_builder_check(builder, NULL) != BLW_OK) {
        return BLW_NONE;
    }
    const blw_clip clip = (blw_clip)builder->store.clips.count;
    if (add_clip(builder, desc, &builder->error) != BLW_OK) {
        blwi_error_prefix(&builder->error, "sprite clip %" PRIu32 " \"%.64s\"", clip,
                          desc != NULL && desc->name != NULL ? desc->name : "");
        return BLW_NONE;
    }
    return clip;
}

static blw_result add_step_event(blw_sprite_builder* builder, blw_clip clip, uint32_t step, uint32_t id) {
    if (builder->events.count >= BLWI_SPRITE_MAX_ITEMS) {
        return BLWI_FAIL(&builder->error, BLW_ERROR_LIMIT, "a registry holds at most 2^29 events");
    }
    const blwi_step_event event = {builder->store.clips.items[clip].first_start + step, (uint32_t)builder->events.count,
                                   id, clip};
    return BLWI_ARRAY_PUSH(&builder->context, &builder->events, event) ? BLW_OK
                                                                       : BLWI_FAIL_MEMORY(&builder->error, "the event");
}

static blw_result add_event(blw_sprite_builder* builder, blw_clip clip, uint32_t index, uint32_t id) {
    blw_error* error = &builder->error;
    BLWI_REQUIRE(clip != BLW_NONE, error, "the clip is BLW_NONE: was its name not found?");
    BLWI_REQUIRE(clip < builder->store.clips.count, error, "the clip is %" PRIu32 ", and there are %zu clips", clip,
                 builder->store.clips.count);
    blwi_sprite_clip* stored = &builder->store.clips.items[clip];
    BLWI_REQUIRE(index < stored->frame_count, error, "the index is %" PRIu32 ", and \"%.64s\" has %" PRIu32 " frames",
                 index, blwi_names_get(&builder->store.clip_names, clip), stored->frame_count);
    stored->event_count++;
    const uint32_t step = blwi_step_frame((blw_sprite_direction)stored->direction, stored->frame_count, index);
    BLWI_TRY(add_step_event(builder, clip, step, id));
    const bool is_inner = step > 0 && step < stored->frame_count - 1;
    return is_inner ? add_step_event(builder, clip, blwi_round_trip_steps(stored->frame_count) - step, id) : BLW_OK;
}

void blw_add_sprite_event(blw_sprite_builder* builder, blw_clip clip, uint32_t index, uint32_t id) {
    if (blw_sprite_builder_check(builder, NULL) == BLW_OK && add_event(builder, clip, index, id) != BLW_OK) {
        blwi_error_prefix(&builder->error, "sprite event %" PRIu32, id);
    }
}
