/* From a builder to a registry: a grid of cells for each clip, rows for each variant, and the events in order. */
#include "sprite/registry.h"

#include "core/error.h"
#include "curve/piece_table.h"

#include <stdlib.h>
#include <string.h>

/* So that a cell's offset fits in 31 bits, and its index in a row's `grid`. */
#define MOST_CELLS ((size_t)1 << 26)

enum {
    WIDEST_SHIFT = 31 /* Takes every time to a run's first cell. */
};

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
    const size_t marks = builder->events.count;
    const size_t bytes = variants * (sizeof(blwi_cycle) + sizeof(blwi_locate_row) + sizeof(blwi_clip_length)) +
                         (sprites->clip_count + 1) * sizeof(blwi_advance_row) + sizeof *sprites +
                         2 * marks * sizeof(blwi_clip_event);
    BLWI_TRY(
        blwi_sprites_check_bytes(&builder->options, (uint64_t)bytes + blwi_sprite_store_bytes(&builder->store), error));
    sprites->cycles = blwi_allocate(context, variants, sizeof(blwi_cycle));
    sprites->locate_rows = blwi_allocate(context, variants, sizeof(blwi_locate_row));
    sprites->advance_rows = blwi_allocate(context, sprites->clip_count + 1, sizeof(blwi_advance_row));
    sprites->lengths = blwi_allocate(context, variants, sizeof(blwi_clip_length));
    sprites->forward_marks = blwi_allocate(context, marks, sizeof(blwi_clip_event));
    sprites->backward_marks = blwi_allocate(context, marks, sizeof(blwi_clip_event));
    if (sprites->cycles == NULL || sprites->locate_rows == NULL || sprites->advance_rows == NULL ||
        sprites->lengths == NULL || sprites->forward_marks == NULL || sprites->backward_marks == NULL ||
        !copy_store(context, &builder->store, &sprites->store)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    sprites->bytes = bytes + blwi_sprite_store_bytes(&sprites->store);
    return BLW_OK;
}

static void set_variant(blw_sprites* sprites, blw_clip clip, blw_wrap wrap, blwi_cycle cycle, blwi_piece_run run) {
    BLWI_ASSERT(run.first_cell < MOST_CELLS && run.shift < 1U << BLWI_GRID_SHIFT_BITS);
    const uint32_t variant = blwi_sprites_variant(sprites, clip, wrap);
    sprites->cycles[variant] = cycle;
    sprites->lengths[variant] = blwi_clip_length_of(blwi_cycle_length(cycle));
    const blw_time reach = cycle.end < BLWI_SPRITE_LONGEST ? cycle.end : BLWI_SPRITE_LONGEST;
    blwi_advance_row row = {(uint32_t)cycle.period, cycle.end != 0 ? (int32_t)reach - 1 : BLWI_SPRITE_ENDLESS,
                            run.first_cell, run.shift};
    if (cycle.period < BLWI_SPRITE_SHORTEST || cycle.period > BLWI_SPRITE_LONGEST) {
        row = (blwi_advance_row){BLWI_SPRITE_SHORTEST, BLWI_SPRITE_NO_POSITION, 0, WIDEST_SHIFT};
    }
    if (wrap == BLW_OWN_WRAP) {
        sprites->advance_rows[variant] = row;
        sprites->has_counted_clip |= cycle.end != 0;
    }
    sprites->locate_rows[variant] = (blwi_locate_row){
        .period = row.period,
        .grid = row.first_cell << BLWI_GRID_SHIFT_BITS | row.shift,
        .inverse = 1.0 / row.period,
        .earliest = cycle.end != 0 ? BLWI_SPRITE_ORIGIN : 0x1p52,
        .latest = cycle.end != 0 ? BLWI_SPRITE_ORIGIN + (double)(cycle.end - 1) : 0x1p53 - 1,
    };
}

static blwi_sprite_cell cell_of(const blwi_piece_draft* draft, uint32_t shift, uint32_t index) {
    blwi_sprite_cell cell = {.last = BLWI_SPRITE_UNSERVED};
    const uint32_t next = (draft->cells.items[index] + (index << shift)) >> shift;
    if (next > 0) {
        const bool is_final = next == draft->starts.count;
        cell.last = is_final ? INT32_MAX : (int32_t)draft->starts.items[next] - 1;
        memcpy(cell.ids, draft->rows.items + (next - 1) * sizeof(uint32_t), (is_final ? 1 : 2) * sizeof(uint32_t));
    }
    return cell;
}

static blw_result add_cells(const blw_sprites_desc* options, blw_sprites* sprites, size_t count, blw_error* error) {
    if (count > MOST_CELLS - sprites->cells.count) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the sprite clips' look-up table would take more than 1 GiB");
    }
    BLWI_TRY(blwi_sprites_check_bytes(
        options, sprites->bytes + (uint64_t)(sprites->cells.count + count) * sizeof(blwi_sprite_cell), error));
    if (!BLWI_ARRAY_RESERVE(&sprites->context, &sprites->cells, count)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    sprites->cells.count += count;
    return BLW_OK;
}

/* Makes the draft one run of frame ids, which leaves out what lies beyond the kernels' reach. */
static blw_result draft_clip(const blw_sprites* sprites, blw_clip id, blwi_piece_draft* draft, blwi_piece_run* run,
                             blw_error* error) {
    const blwi_sprite_clip* clip = &sprites->store.clips.items[id];
    const blw_time* starts = sprites->store.starts.items + clip->first_start;
    const blw_time round_trip = starts[blwi_round_trip_steps(clip->frame_count)];
    const blw_time reach = round_trip < BLWI_SPRITE_LONGEST ? round_trip : BLWI_SPRITE_LONGEST;
    blwi_draft_begin(draft, sizeof(uint32_t), false, SIZE_MAX);
    for (uint32_t step = 0; starts[step] < reach; step++) {
        const uint32_t index = blwi_step_frame((blw_sprite_direction)clip->direction, clip->frame_count, step);
        void* row = NULL;
        BLWI_TRY(blwi_draft_add_piece(draft, (uint32_t)starts[step], &row, error));
        memcpy(row, &sprites->store.frames.items[clip->first_frame + index].id, sizeof(uint32_t));
    }
    return blwi_draft_close_run(draft, (uint32_t)reach - 1, run, error);
}

static void set_variants(blw_sprites* sprites, blw_clip id, blwi_piece_run run) {
    const blwi_sprite_clip* clip = &sprites->store.clips.items[id];
    const blw_time* starts = sprites->store.starts.items + clip->first_start;
    const blwi_cycle_lengths lengths = {starts[1], starts[clip->frame_count],
                                        starts[blwi_round_trip_steps(clip->frame_count)]};
    const bool ping_pong = blwi_is_ping_pong((blw_sprite_direction)clip->direction);
    set_variant(sprites, id, BLW_OWN_WRAP, blwi_cycle_of(lengths, ping_pong, clip->repeat), run);
    set_variant(sprites, id, BLW_LOOP, blwi_cycle_of(lengths, false, 0), run);
    set_variant(sprites, id, BLW_PING_PONG, blwi_cycle_of(lengths, true, 0), run);
    set_variant(sprites, id, BLW_CLAMP, blwi_cycle_of(lengths, false, 1), run);
}

/* Gives back the room that growing left over. */
static blw_result trim_cells(blw_sprites* sprites, blw_error* error) {
    blwi_sprite_cell* cells = copy_of(&sprites->context, sprites->cells.items, sprites->cells.count, sizeof *cells);
    if (cells == NULL) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    blwi_release(&sprites->context, sprites->cells.items);
    sprites->cells.items = cells;
    sprites->cells.capacity = sprites->cells.count;
    sprites->bytes += sprites->cells.count * sizeof *cells;
    return BLW_OK;
}

static blw_result bake_variants(const blw_sprites_desc* options, blw_sprites* sprites, blwi_piece_draft* draft,
                                blw_error* error) {
    BLWI_TRY(add_cells(options, sprites, 1, error));
    sprites->cells.items[0] = (blwi_sprite_cell){.last = BLWI_SPRITE_UNSERVED};
    for (unsigned wrap = 0; wrap < BLWI_SPRITE_WRAPS; wrap++) {
        set_variant(sprites, sprites->clip_count, (blw_wrap)wrap, (blwi_cycle){0}, (blwi_piece_run){0});
    }
    for (blw_clip clip = 0; clip < sprites->clip_count; clip++) {
        blwi_piece_run run;
        BLWI_TRY(draft_clip(sprites, clip, draft, &run, error));
        run.first_cell = (uint32_t)sprites->cells.count;
        BLWI_TRY(add_cells(options, sprites, draft->cells.count, error));
        for (uint32_t i = 0; i < draft->cells.count; i++) {
            sprites->cells.items[run.first_cell + i] = cell_of(draft, run.shift, i);
        }
        set_variants(sprites, clip, run);
    }
    return trim_cells(sprites, error);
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
    BLWI_ASSERT(first < end && events[first].start == events[end - 1].start);
    const blw_time* start = &sprites->store.starts.items[events[first].start];
    for (size_t i = first; i < end; i++) {
        sprites->forward_marks[i] = (blwi_clip_event){start[0], events[i].id};
        sprites->backward_marks[first + (end - 1 - i)] = (blwi_clip_event){start[1], events[i].id};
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
    const blw_result result = bake_variants(&builder->options, sprites, &draft, error);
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
                           .curve_kernels = blwi_curve_kernels_for(tier),
                           .clip_count = (uint32_t)builder->store.clips.count};
    const blw_result result = fill(builder, baked, error);
    if (result != BLW_OK) {
        blw_sprites_destroy(baked);
        return result;
    }
    *sprites = baked;
    return BLW_OK;
}
