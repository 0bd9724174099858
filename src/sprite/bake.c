/* From a builder to a registry: the table of pieces, a row for each way, and the events in order. */
#include "sprite/registry.h"

#include "core/error.h"
#include "ease/piece_table.h"

#include <stdlib.h>
#include <string.h>

/* So that a cell's index fits in a row's `grid`. */
#define TABLE_BYTES_LIMIT ((size_t)sizeof(uint32_t) << (32 - BLWI_GRID_SHIFT_BITS))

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
    const size_t ways = (size_t)BLWI_SPRITE_WRAPS * (sprites->clip_count + 1);
    const size_t marks = builder->events.count;
    const size_t bytes = ways * (sizeof(blwi_cycle) + sizeof(blwi_sprite_row) + sizeof(blwi_span)) + sizeof *sprites +
                         2 * marks * sizeof(blwi_mark);
    BLWI_TRY(
        blwi_sprites_check_bytes(&builder->options, (uint64_t)bytes + blwi_sprite_store_bytes(&builder->store), error));
    sprites->cycles = blwi_allocate(context, ways, sizeof(blwi_cycle));
    sprites->rows = blwi_allocate(context, ways, sizeof(blwi_sprite_row));
    sprites->spans = blwi_allocate(context, ways, sizeof(blwi_span));
    sprites->forward_marks = blwi_allocate(context, marks, sizeof(blwi_mark));
    sprites->backward_marks = blwi_allocate(context, marks, sizeof(blwi_mark));
    if (sprites->cycles == NULL || sprites->rows == NULL || sprites->spans == NULL || sprites->forward_marks == NULL ||
        sprites->backward_marks == NULL || !copy_store(context, &builder->store, &sprites->store)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    sprites->bytes = bytes + blwi_sprite_store_bytes(&sprites->store);
    return blwi_sprites_check_bytes(&builder->options, sprites->bytes, error);
}

static blwi_sprite_row row_of(blwi_cycle cycle, blwi_piece_run run) {
    blwi_sprite_row row = {.period = BLWI_SPRITE_SHORTEST, .last = BLWI_SPRITE_UNSERVED};
    if (cycle.period >= BLWI_SPRITE_SHORTEST && cycle.period <= BLWI_SPRITE_LONGEST) {
        const blw_time reach = cycle.end < BLWI_SPRITE_LONGEST ? cycle.end : BLWI_SPRITE_LONGEST;
        row.period = (uint32_t)cycle.period;
        row.last = cycle.end != 0 ? (int32_t)reach - 1 : BLWI_SPRITE_ENDLESS;
        row.grid = run.first_cell << BLWI_GRID_SHIFT_BITS | run.shift;
        row.before_first_piece = run.first_piece - 1;
        row.inverse = 1.0 / (double)cycle.period;
        row.latest = cycle.end != 0 ? (double)(cycle.end - 1) : BLWI_SPRITE_NO_LATEST;
    }
    return row;
}

static void set_way(blw_sprites* sprites, blw_clip clip, blw_wrap wrap, blwi_cycle cycle, blwi_piece_run run) {
    const uint32_t way = blwi_sprites_way(sprites, clip, wrap);
    sprites->cycles[way] = cycle;
    sprites->rows[way] = row_of(cycle, run);
    sprites->spans[way] = blwi_span_of(blwi_cycle_length(cycle));
}

/* The run leaves out what lies beyond the kernels' reach. */
static blw_result bake_clip(blw_sprites* sprites, blw_clip id, blwi_piece_draft* draft, blw_error* error) {
    const blwi_sprite_clip* clip = &sprites->store.clips.items[id];
    const blw_sprite_direction direction = (blw_sprite_direction)clip->direction;
    const blw_time* starts = sprites->store.starts.items + clip->first_start;
    const uint32_t steps = blwi_round_trip_steps(clip->frame_count);
    const blwi_cycle_lengths lengths = {starts[1], starts[clip->frame_count], starts[steps]};
    const blw_time reach = lengths.round_trip < BLWI_SPRITE_LONGEST ? lengths.round_trip : BLWI_SPRITE_LONGEST;
    for (uint32_t step = 0; starts[step] < reach; step++) {
        const uint32_t frame = blw_sprites_frame(sprites, id, blwi_step_frame(direction, clip->frame_count, step)).id;
        void* row = NULL;
        BLWI_TRY(blwi_draft_add_piece(draft, (uint32_t)starts[step], &row, error));
        memcpy(row, &frame, sizeof frame);
    }
    blwi_piece_run run;
    BLWI_TRY(blwi_draft_close_run(draft, (uint32_t)reach - 1, &run, error));
    set_way(sprites, id, BLW_OWN_WRAP, blwi_cycle_of(lengths, blwi_is_ping_pong(direction), clip->repeat), run);
    set_way(sprites, id, BLW_LOOP, blwi_cycle_of(lengths, false, 0), run);
    set_way(sprites, id, BLW_PING_PONG, blwi_cycle_of(lengths, true, 0), run);
    set_way(sprites, id, BLW_ONCE, blwi_cycle_of(lengths, false, 1), run);
    return BLW_OK;
}

/* The kernels look up cell 0 for an entity that they do not serve, so even an empty registry needs a run. */
static blw_result bake_unknown_clip(blw_sprites* sprites, blwi_piece_draft* draft, blw_error* error) {
    void* row = NULL;
    blwi_piece_run run;
    BLWI_TRY(blwi_draft_add_piece(draft, 0, &row, error));
    BLWI_TRY(blwi_draft_close_run(draft, 0, &run, error));
    for (blw_wrap wrap = 0; wrap < BLWI_SPRITE_WRAPS; wrap++) {
        set_way(sprites, sprites->clip_count, wrap, (blwi_cycle){0}, run);
    }
    return blwi_draft_list_run(draft, run, error);
}

static blw_result bake_table(blw_sprites* sprites, size_t max_bytes, blwi_piece_draft* draft, blw_error* error) {
    const size_t room = max_bytes != 0 ? max_bytes - sprites->bytes : SIZE_MAX;
    blwi_draft_begin(draft, sizeof(uint32_t), false, room < TABLE_BYTES_LIMIT ? room : TABLE_BYTES_LIMIT);
    BLWI_TRY(bake_unknown_clip(sprites, draft, error));
    for (blw_clip clip = 0; clip < sprites->clip_count; clip++) {
        BLWI_TRY(bake_clip(sprites, clip, draft, error));
    }
    sprites->bytes += blwi_draft_bytes(draft);
    return blwi_draft_pack(draft, &sprites->table, error);
}

static int compare_events(const void* a, const void* b) {
    const blwi_step_event* first = a;
    const blwi_step_event* second = b;
    if (first->start != second->start) {
        return first->start < second->start ? -1 : 1;
    }
    return (first->order > second->order) - (first->order < second->order);
}

/* A step's backward marks are stored last first, because they are read from the end. */
static void mark_step(blw_sprites* sprites, const blwi_step_event* events, size_t first, size_t end) {
    const blw_time* start = &sprites->store.starts.items[events[first].start];
    for (size_t i = first; i < end; i++) {
        sprites->forward_marks[i] = (blwi_mark){start[0], events[i].id};
        sprites->backward_marks[first + (end - 1 - i)] = (blwi_mark){start[1], events[i].id};
    }
    blwi_sprite_clip* clip = &sprites->store.clips.items[events[first].clip];
    clip->first_mark = clip->round_trip_marks == 0 ? (uint32_t)first : clip->first_mark;
    clip->round_trip_marks += (uint32_t)(end - first);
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
        mark_step(sprites, events, first, end);
    }
    blwi_release(&sprites->context, events);
    return BLW_OK;
}

static blw_result fill(const blw_sprite_builder* builder, blw_sprites* sprites, blw_error* error) {
    BLWI_TRY(allocate_arrays(builder, sprites, error));
    BLWI_TRY(bake_events(builder, sprites, error));
    blwi_piece_draft draft = {.context = &sprites->context};
    const blw_result result = bake_table(sprites, builder->options.max_bytes, &draft, error);
    blwi_draft_free(&draft);
    return result;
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
                           .sample_kernels = blwi_sample_kernels_for(tier),
                           .clip_count = (uint32_t)builder->store.clips.count};
    const blw_result result = fill(builder, baked, error);
    if (result != BLW_OK) {
        blw_sprites_destroy(baked);
        return result;
    }
    *sprites = baked;
    return BLW_OK;
}
