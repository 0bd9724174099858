/* A sprite registry in a baked file: its clips, from which the grids are filled again. */
#include "baked/section.h"
#include "sprite/registry.h"

enum {
    EVENT_BYTES = 2 * sizeof(uint32_t)
};

_Static_assert(sizeof(blwi_stored_frame) == 2 * sizeof(uint32_t), "a stored frame");

static void write_clip(const blw_sprites* sprites, const blwi_sprite_clip* clip, blwi_writer* writer) {
    const blw_time* starts = sprites->store.starts.items + clip->first_start;
    blwi_write_u32(writer, clip->direction);
    blwi_write_u32(writer, clip->repeat);
    blwi_write_u32(writer, clip->frame_count);
    blwi_write_array(writer, sprites->store.frames.items + clip->first_frame, clip->frame_count,
                     sizeof(blwi_stored_frame));
    blwi_write_array(writer, starts + 1, blwi_round_trip_steps(clip->frame_count), sizeof *starts);
    blwi_write_u32(writer, clip->event_count);
    uint32_t step = 0;
    for (uint32_t i = 0; i < clip->event_count; i++) {
        const blwi_clip_event* event = &sprites->forward_events[clip->first_event + i];
        while (starts[step] < event->time) {
            step++;
        }
        blwi_write_u32(writer, blwi_step_frame((blw_sprite_direction)clip->direction, clip->frame_count, step));
        blwi_write_u32(writer, event->id);
    }
}

static blw_result write_sprites(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_sprites* sprites = item->object;
    blwi_write_names(writer, &sprites->store.frame_names);
    blwi_write_names(writer, &sprites->store.clip_names);
    for (blw_clip clip = 0; clip < sprites->clip_count; clip++) {
        write_clip(sprites, &sprites->store.clips.items[clip], writer);
    }
    return BLW_OK;
}

static const blwi_section_type sprites_type = {.kind = "sprites", .version = 1, .write = write_sprites};

blw_baked_item blw_sprites_item(const char* name, const blw_sprites* sprites) {
    return (blw_baked_item){.name = name, .type = &sprites_type, .object = sprites};
}

static blw_result read_frames(blwi_reader* reader, blw_sprite_builder* builder, uint32_t count, blw_error* error) {
    blwi_sprite_store* store = &builder->store;
    const uint32_t steps = blwi_round_trip_steps(count);
    if (!BLWI_ARRAY_RESERVE(&builder->context, &store->frames, count) ||
        !BLWI_ARRAY_RESERVE(&builder->context, &store->starts, steps + 1)) {
        return BLWI_FAIL_MEMORY(error, "the frames");
    }
    blwi_stored_frame* frames = store->frames.items + store->frames.count;
    blw_time* starts = store->starts.items + store->starts.count;
    store->frames.count += count;
    store->starts.count += steps + 1;
    blwi_read_array(reader, frames, count, sizeof *frames);
    for (uint32_t i = 0; i < count; i++) {
        BLWI_READ_REQUIRE(reader, frames[i].name == BLW_NONE || frames[i].name < store->frame_names.offsets.count,
                          error, "frame %u has an unknown name", (unsigned)i);
    }
    starts[0] = 0;
    blwi_read_array(reader, starts + 1, steps, sizeof *starts);
    for (uint32_t step = 0; step < steps; step++) {
        BLWI_READ_REQUIRE(reader, starts[step] < starts[step + 1] && starts[step + 1] < BLWI_CLIP_LENGTH_LIMIT, error,
                          "step %u ends before it starts, or too late", (unsigned)step);
    }
    return BLW_OK;
}

static blw_result read_clip(blwi_reader* reader, blw_sprite_builder* builder, blw_error* error) {
    blwi_sprite_store* store = &builder->store;
    blwi_sprite_clip clip = {.first_frame = (uint32_t)store->frames.count,
                             .first_start = (uint32_t)store->starts.count};
    clip.direction = blwi_read_u32(reader);
    clip.repeat = blwi_read_u32(reader);
    clip.frame_count = blwi_read_count(reader, sizeof(blwi_stored_frame) + sizeof(blw_time));
    BLWI_READ_REQUIRE(reader, clip.direction <= BLW_SPRITE_PING_PONG_REVERSE, error, "its direction is %u",
                      (unsigned)clip.direction);
    BLWI_READ_REQUIRE(reader,
                      clip.frame_count > 0 && clip.frame_count <= BLWI_SPRITE_MAX_FRAMES &&
                          store->starts.count <= BLWI_SPRITE_MAX_ITEMS,
                      error, "it has %u frames", (unsigned)clip.frame_count);
    BLWI_TRY(read_frames(reader, builder, clip.frame_count, error));
    if (!BLWI_ARRAY_PUSH(&builder->context, &store->clips, clip)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    for (uint32_t left = blwi_read_count(reader, EVENT_BYTES); left > 0; left--) {
        const uint32_t index = blwi_read_u32(reader);
        blw_add_sprite_event(builder, (blw_clip)store->clips.count - 1, index, blwi_read_u32(reader));
    }
    return blw_sprite_builder_check(builder, error);
}

static blw_result read_clips(blwi_reader* reader, blw_sprite_builder* builder, blw_error* error) {
    blwi_sprite_store* store = &builder->store;
    BLWI_TRY(blwi_read_names(reader, &builder->context, &store->frame_names, error));
    BLWI_TRY(blwi_read_names(reader, &builder->context, &store->clip_names, error));
    const size_t count = store->clip_names.offsets.count;
    BLWI_READ_REQUIRE(reader, count <= BLW_SPRITE_MAX_CLIPS, error, "it has %zu clips", count);
    for (size_t clip = 0; clip < count; clip++) {
        BLWI_TRY_IN(read_clip(reader, builder, error), error, "clip %zu", clip);
    }
    return BLW_OK;
}

blw_result blw_sprites_load(const blw_context* context, const blw_baked* file, const char* name, blw_sprites** sprites,
                            blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "there is nowhere to put the registry: sprites is NULL");
    *sprites = NULL;
    blw_sprite_builder builder = {0};
    BLWI_TRY(blwi_context_resolve(context, &builder.context, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &sprites_type, name, &reader, error));
    blw_result result = blwi_section_close(&reader, &sprites_type, read_clips(&reader, &builder, error), error);
    result = result == BLW_OK ? blw_sprites_bake(&builder, sprites, error) : result;
    blwi_sprite_store_free(&builder.context, &builder.store);
    blwi_release(&builder.context, builder.events.items);
    return result;
}
