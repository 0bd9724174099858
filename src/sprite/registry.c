/* Reading a registry, one clip or frame at a time. */
#include "sprite/registry.h"

#include "core/error.h"

static const blw_sprite_frame no_frame = {"", BLW_NONE, BLW_NONE};

size_t blwi_sprite_store_bytes(const blwi_sprite_store* store) {
    return store->clips.count * sizeof(blwi_sprite_clip) + store->frames.count * sizeof(blwi_stored_frame) +
           store->starts.count * sizeof(blw_time) + blwi_names_bytes(&store->clip_names) +
           blwi_names_bytes(&store->frame_names);
}

void blwi_sprite_store_free(const blw_context* context, blwi_sprite_store* store) {
    BLWI_ARRAY_FREE(context, &store->clips);
    BLWI_ARRAY_FREE(context, &store->frames);
    BLWI_ARRAY_FREE(context, &store->starts);
    blwi_names_free(context, &store->clip_names);
    blwi_names_free(context, &store->frame_names);
}

blw_result blwi_sprites_check_bytes(const blw_sprites_desc* options, uint64_t bytes, blw_error* error) {
    if (options->max_bytes != 0 && bytes > options->max_bytes) {
        return BLWI_FAIL(
            error, BLW_ERROR_LIMIT,
            "the sprite clips need more than %zu bytes (max_bytes, or limits.max_baked_bytes of an import)",
            options->max_bytes);
    }
    return BLW_OK;
}

void blw_sprites_destroy(blw_sprites* sprites) {
    if (sprites == NULL) {
        return;
    }
    const blw_context* context = &sprites->context;
    blwi_sprite_store_free(context, &sprites->store);
    blwi_release(context, sprites->cells);
    blwi_release(context, sprites->event_cells);
    blwi_release(context, sprites->advance_rows);
    blwi_release(context, sprites->variants);
    blwi_release(context, sprites->locate_rows);
    blwi_release(context, sprites->long_rows);
    blwi_release(context, sprites->lengths);
    blwi_release(context, sprites->forward_events);
    blwi_release(context, sprites->backward_events);
    blwi_release(context, sprites);
}

uint32_t blw_sprites_clip_count(const blw_sprites* sprites) {
    return sprites->clip_count;
}

size_t blw_sprites_bytes(const blw_sprites* sprites) {
    return sprites->bytes;
}

blw_clip blw_sprites_find_clip(const blw_sprites* sprites, const char* name) {
    return blwi_names_find(&sprites->store.clip_names, name);
}

bool blw_sprites_has_clip(const blw_sprites* sprites, const char* name) {
    return blw_sprites_find_clip(sprites, name) != BLW_NONE;
}

blw_result blw_sprites_require_clip(const blw_sprites* sprites, const char* name, blw_clip* clip, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "sprites is NULL");
    BLWI_REQUIRE(name != NULL, error, "name is NULL");
    BLWI_REQUIRE(clip != NULL, error, "there is nowhere to put the clip: clip is NULL");
    const blw_clip found = blw_sprites_find_clip(sprites, name);
    if (found == BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "no sprite clip is named \"%.200s\"", name);
    }
    *clip = found;
    return BLW_OK;
}

blw_sprite_clip_info blw_sprites_clip_info(const blw_sprites* sprites, blw_clip clip) {
    if (clip >= sprites->clip_count) {
        return (blw_sprite_clip_info){0};
    }
    const blwi_sprite_clip* stored = &sprites->store.clips.items[clip];
    return (blw_sprite_clip_info){.name = blwi_names_get(&sprites->store.clip_names, clip),
                                  .frame_count = stored->frame_count,
                                  .direction = (blw_sprite_direction)stored->direction,
                                  .repeat = sprites->variants[clip].cycle.end != 0 ? stored->repeat : 0,
                                  .length = blwi_cycle_length(sprites->variants[clip].cycle),
                                  .event_count = stored->event_count};
}

blw_sprite_frame blw_sprites_frame(const blw_sprites* sprites, blw_clip clip, uint32_t index) {
    const blwi_sprite_store* store = &sprites->store;
    if (clip >= sprites->clip_count || index >= store->clips.items[clip].frame_count) {
        return no_frame;
    }
    const blwi_stored_frame frame = store->frames.items[store->clips.items[clip].first_frame + index];
    return (blw_sprite_frame){frame.name != BLW_NONE ? blwi_names_get(&store->frame_names, frame.name) : "", index,
                              frame.id};
}

blw_sprite_frame blwi_sprites_frame_at(const blw_sprites* sprites, blw_clip clip, blw_time time) {
    BLWI_ASSERT(clip < sprites->clip_count);
    const blwi_sprite_clip* stored = &sprites->store.clips.items[clip];
    const blw_time* starts = sprites->store.starts.items + stored->first_start;
    BLWI_ASSERT(time >= 0 && time < starts[blwi_round_trip_steps(stored->frame_count)]);
    uint32_t step = 0;
    for (uint32_t left = blwi_round_trip_steps(stored->frame_count); left > 1; left -= left / 2) {
        step += starts[step + left / 2] <= time ? left / 2 : 0;
    }
    return blw_sprites_frame(sprites, clip,
                             blwi_step_frame((blw_sprite_direction)stored->direction, stored->frame_count, step));
}

blw_sprite_frame blw_sprites_read(const blw_sprites* sprites, blw_clip clip, blw_time position) {
    if (clip >= sprites->clip_count) {
        return no_frame;
    }
    return blwi_sprites_frame_at(sprites, clip, blwi_cycle_time(sprites->variants[clip].cycle, position));
}

static void miss_the_rest(blwi_sprite_block* block, size_t count) {
    BLWI_ASSERT(block->count % BLWI_PADDED_LANES == 0 && block->count <= count && count <= BLWI_BLOCK);
    for (size_t i = block->count; i < count; i++) {
        block->times[i] = BLWI_SPRITE_UNSERVED;
        block->misses[block->miss_count++] = (uint16_t)i;
    }
}

void blwi_sprites_show(const blw_sprites* sprites, blwi_sprite_block* block, size_t count, void* frames, size_t step) {
    block->miss_count = 0;
    if (block->count > 0) {
        sprites->kernels->show(sprites->cells, block, frames, step);
    }
    miss_the_rest(block, count);
}
