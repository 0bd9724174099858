/* From a builder to a registry: a cycle for each variant, and the events in order. */
#include "sprite/registry.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

static void* copy_of(const blw_context* context, const void* items, size_t count, size_t size) {
    void* copy = blwi_allocate(context, count, size);
    return copy != NULL && count > 0 ? memcpy(copy, items, count * size) : copy;
}

#define COPY_ARRAY(context, from, to)              \
    ((to)->count = (to)->capacity = (from)->count, \
     (to)->items = copy_of(context, (from)->items, (from)->count, sizeof *(from)->items), (to)->items != NULL)

static bool copy_store(const blw_context* context, const blwi_sprite_store* from, blwi_sprite_store* to) {
    return COPY_ARRAY(context, &from->clips, &to->clips) && COPY_ARRAY(context, &from->frames, &to->frames) &&
           COPY_ARRAY(context, &from->starts, &to->starts) &&
           blwi_names_copy(context, &from->clip_names, &to->clip_names) &&
           blwi_names_copy(context, &from->frame_names, &to->frame_names);
}

static blw_result allocate_arrays(const blw_sprite_builder* builder, blw_sprites* sprites, blw_error* error) {
    const blw_context* context = &sprites->context;
    const size_t variants = (size_t)BLWI_SPRITE_WRAPS * (sprites->clip_count + 1);
    const size_t events = builder->events.count;
    const size_t bytes =
        variants *
            (sizeof(blwi_sprite_variant) + sizeof(blwi_locate_row) + sizeof(blwi_long_row) + sizeof(blwi_clip_length)) +
        (sprites->clip_count + 1) * sizeof(blwi_advance_row) + sizeof *sprites + 2 * events * sizeof(blwi_clip_event);
    BLWI_TRY(
        blwi_sprites_check_bytes(&builder->options, (uint64_t)bytes + blwi_sprite_store_bytes(&builder->store), error));
    sprites->variants = blwi_allocate(context, variants, sizeof(blwi_sprite_variant));
    sprites->locate_rows = blwi_allocate(context, variants, sizeof(blwi_locate_row));
    sprites->long_rows = blwi_allocate(context, variants, sizeof(blwi_long_row));
    sprites->advance_rows = blwi_allocate(context, sprites->clip_count + 1, sizeof(blwi_advance_row));
    sprites->lengths = blwi_allocate(context, variants, sizeof(blwi_clip_length));
    sprites->forward_events = blwi_allocate(context, events, sizeof(blwi_clip_event));
    sprites->backward_events = blwi_allocate(context, events, sizeof(blwi_clip_event));
    if (sprites->variants == NULL || sprites->locate_rows == NULL || sprites->long_rows == NULL ||
        sprites->advance_rows == NULL || sprites->lengths == NULL || sprites->forward_events == NULL ||
        sprites->backward_events == NULL || !copy_store(context, &builder->store, &sprites->store)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    sprites->bytes = bytes + blwi_sprite_store_bytes(&sprites->store);
    return BLW_OK;
}

static void set_variant(blw_sprites* sprites, blw_clip clip, blw_wrap wrap, blwi_cycle cycle) {
    const uint32_t variant = blwi_sprites_variant(sprites, clip, wrap);
    sprites->variants[variant].cycle = cycle;
    sprites->has_long_variant |= (cycle.period | cycle.end) > BLWI_SPRITE_LONGEST;
    sprites->lengths[variant] = blwi_clip_length_of(blwi_cycle_length(cycle));
}

static void bake_variants(blw_sprites* sprites) {
    for (unsigned wrap = 0; wrap < BLWI_SPRITE_WRAPS; wrap++) {
        set_variant(sprites, sprites->clip_count, (blw_wrap)wrap, (blwi_cycle){0});
    }
    for (blw_clip id = 0; id < sprites->clip_count; id++) {
        const blwi_sprite_clip* clip = &sprites->store.clips.items[id];
        const blw_time* starts = sprites->store.starts.items + clip->first_start;
        const blwi_cycle_lengths lengths = {starts[1], starts[clip->frame_count],
                                            starts[blwi_round_trip_steps(clip->frame_count)]};
        const bool ping_pong = blwi_is_ping_pong((blw_sprite_direction)clip->direction);
        set_variant(sprites, id, BLW_OWN_WRAP, blwi_cycle_of(lengths, ping_pong, clip->repeat));
        set_variant(sprites, id, BLW_LOOP, blwi_cycle_of(lengths, false, 0));
        set_variant(sprites, id, BLW_PING_PONG, blwi_cycle_of(lengths, true, 0));
        set_variant(sprites, id, BLW_CLAMP, blwi_cycle_of(lengths, false, 1));
        sprites->has_counted_clip |= sprites->variants[id].cycle.end != 0;
    }
}

static int compare_events(const void* a, const void* b) {
    const blwi_step_event* first = a;
    const blwi_step_event* second = b;
    if (first->start != second->start) {
        return first->start < second->start ? -1 : 1;
    }
    return (first->order > second->order) - (first->order < second->order);
}

/* A step's backward events are stored last first, because they are read from the end. */
static void add_step_events(blw_sprites* sprites, const blwi_step_event* events, size_t first, size_t end) {
    BLWI_ASSERT(first < end && events[first].start == events[end - 1].start);
    const blw_time* start = &sprites->store.starts.items[events[first].start];
    for (size_t i = first; i < end; i++) {
        sprites->forward_events[i] = (blwi_clip_event){start[0], events[i].id};
        sprites->backward_events[first + (end - 1 - i)] = (blwi_clip_event){start[1], events[i].id};
    }
    blwi_sprite_clip* clip = &sprites->store.clips.items[events[first].clip];
    clip->first_event = clip->round_trip_events == 0 ? (uint32_t)first : clip->first_event;
    clip->round_trip_events += (uint32_t)(end - first);
}

static blw_result bake_events(const blw_sprite_builder* builder, blw_sprites* sprites, blw_error* error) {
    const size_t count = builder->events.count;
    blwi_step_event* events = copy_of(&sprites->context, builder->events.items, count, sizeof *events);
    if (events == NULL) {
        return BLWI_FAIL_MEMORY(error, "the sprite events");
    }
    qsort(events, count, sizeof *events, compare_events);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && events[end].start == events[first].start) {
            end++;
        }
        add_step_events(sprites, events, first, end);
    }
    blwi_release(&sprites->context, events);
    return BLW_OK;
}

static blw_result fill(const blw_sprite_builder* builder, blw_sprites* sprites, blw_error* error) {
    BLWI_TRY(allocate_arrays(builder, sprites, error));
    BLWI_TRY(bake_events(builder, sprites, error));
    bake_variants(sprites);
    return blwi_sprites_bake_grids(&builder->options, sprites, error);
}

blw_result blw_sprites_bake(const blw_sprite_builder* builder, blw_sprites** sprites, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "there is nowhere to put the registry: sprites is NULL");
    *sprites = NULL;
    BLWI_TRY(blw_sprite_builder_check(builder, error));
    blw_sprites* baked = blwi_allocate(&builder->context, 1, sizeof *baked);
    if (baked == NULL) {
        return BLWI_FAIL_MEMORY(error, "the sprite registry");
    }
    const blwi_tier tier = blwi_context_tier(&builder->context);
    *baked = (blw_sprites){.context = builder->context,
                           .kernels = blwi_sprite_kernels_for(tier),
                           .curve_kernels = blwi_curve_kernels_for(tier),
                           .wrap_kernels = blwi_wrap_kernels_for(tier),
                           .events_kernels = blwi_events_kernels_for(tier),
                           .clip_count = (uint32_t)builder->store.clips.count};
    const blw_result result = fill(builder, baked, error);
    if (result != BLW_OK) {
        blw_sprites_destroy(baked);
        return result;
    }
    *sprites = baked;
    return BLW_OK;
}
