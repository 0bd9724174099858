/* Baking what the kernels read: each clip's grid of cells, and each variant's rows. */
#include "sprite/registry.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CELLS = 1 << 26, /* So that an event cell's offset fits in 32 bits, and a cell's index in a row's `grid`. */
    MOST_CELLS_A_STEP = 16,
    MOST_CELLS_OF_A_LONG_CLIP = 1 << 20,
    WIDEST_ROW_SHIFT = 31, /* These two take every time to the grid's first cell. */
    WIDEST_SHIFT = 62
};

typedef struct clip_steps {
    const blwi_sprite_clip* clip;
    const blw_time* starts;
    uint32_t count;
    blw_time pass;
    blw_time round_trip;
} clip_steps;

static clip_steps steps_of(const blw_sprites* sprites, blw_clip id) {
    const blwi_sprite_clip* clip = &sprites->store.clips.items[id];
    const blw_time* starts = sprites->store.starts.items + clip->first_start;
    const uint32_t count = blwi_round_trip_steps(clip->frame_count);
    return (clip_steps){clip, starts, count, starts[clip->frame_count], starts[count]};
}

static uint64_t cell_count(clip_steps steps, uint32_t shift) {
    return (uint64_t)((steps.round_trip - 1) >> shift) + 1;
}

/* A cell that is no wider than the shortest step is never crowded. */
static uint32_t choose_shift(clip_steps steps) {
    blw_time shortest = steps.round_trip;
    for (uint32_t step = 0; step < steps.count; step++) {
        const blw_time duration = steps.starts[step + 1] - steps.starts[step];
        shortest = duration < shortest ? duration : shortest;
    }
    uint32_t shift = 0;
    while (shortest >> (shift + 1) > 0 || cell_count(steps, shift) > (uint64_t)steps.count * MOST_CELLS_A_STEP) {
        shift++;
    }
    return shift;
}

/* Gives the number of cells. A clip that would take too many gets cell 0, and its frames are then searched for. */
static uint32_t place_grids(blw_sprites* sprites) {
    uint32_t used = 1;
    for (blw_clip id = 0; id < sprites->clip_count; id++) {
        const clip_steps steps = steps_of(sprites, id);
        const uint32_t shift = choose_shift(steps);
        const uint64_t count = cell_count(steps, shift);
        const bool fits =
            count <= MOST_CELLS - used && (steps.pass <= BLWI_SPRITE_LONGEST || count <= MOST_CELLS_OF_A_LONG_CLIP);
        for (unsigned wrap = 0; wrap < BLWI_SPRITE_WRAPS; wrap++) {
            blwi_sprite_variant* variant = &sprites->variants[blwi_sprites_variant(sprites, id, (blw_wrap)wrap)];
            variant->first_cell = fits ? used : 0;
            variant->shift = fits ? shift : WIDEST_SHIFT;
        }
        used += fits ? (uint32_t)count : 0;
    }
    return used;
}

static uint32_t step_id(const blw_sprites* sprites, clip_steps steps, uint32_t step) {
    const blwi_sprite_clip* clip = steps.clip;
    const uint32_t index = blwi_step_frame((blw_sprite_direction)clip->direction, clip->frame_count, step);
    return sprites->store.frames.items[clip->first_frame + index].id;
}

static blw_time later(blw_time a, blw_time b) {
    return a > b ? a : b;
}

/* The grid serves both cycles of a clip, a pass and a round trip. So beyond an end, the nearer of their events counts.
 */
static void note_nearest(blw_sprites* sprites, clip_steps steps, uint32_t step, size_t cell, size_t side) {
    blwi_event_cell* pair = &sprites->event_cells[2 * cell];
    const blwi_sprite_clip* clip = steps.clip;
    if (clip->event_count == 0) {
        pair[0].latest[side] = pair[1].latest[side] = -INFINITY;
        return;
    }
    const blwi_clip_event* starts = sprites->forward_events + clip->first_event;
    const blwi_clip_event* ends = sprites->backward_events + clip->first_event;
    const uint32_t count = clip->round_trip_events;
    const uint32_t before = blwi_events_before(starts, count, steps.starts[step]);
    const uint32_t through = blwi_events_before(starts, count, steps.starts[step + 1]);
    const blw_time behind =
        through > 0 ? starts[through - 1].time
                    : later(starts[clip->event_count - 1].time - steps.pass, starts[count - 1].time - steps.round_trip);
    const blw_time next_cycle = ends[0].time + (step < clip->frame_count ? steps.pass : steps.round_trip);
    const blw_time ahead = before < count && ends[before].time < next_cycle ? ends[before].time : next_cycle;
    pair[0].latest[side] = (float)behind;
    sprites->passed_events[cell].counts[side] = (uint16_t)(through <= UINT16_MAX ? through : 0);
    pair[1].latest[side] = -(float)(ahead - 1);
}

static void mark_crowded(blw_sprites* sprites, size_t cell) {
    sprites->cells[cell] = (blwi_sprite_cell){.last = BLWI_SPRITE_UNSERVED};
    for (size_t i = 0; sprites->event_cells != NULL && i < 2; i++) {
        sprites->event_cells[2 * cell + i] = (blwi_event_cell){.latest = {INFINITY, INFINITY}};
    }
}

/* `step` shows at the cell's first time. */
static void fill_cell(blw_sprites* sprites, clip_steps steps, uint32_t step, size_t index) {
    const blw_time last = steps.starts[step + 1] - 1;
    blwi_sprite_cell* cell = &sprites->cells[index];
    *cell = (blwi_sprite_cell){.last = (int32_t)(last & INT32_MAX), .last_high = (uint32_t)(last >> 31)};
    for (size_t i = 0; sprites->event_cells != NULL && i < 2; i++) {
        sprites->event_cells[2 * index + i] =
            (blwi_event_cell){.last = cell->last, .last_high = (int32_t)cell->last_high};
    }
    for (uint32_t side = 0; side < 2 && step + side < steps.count; side++) {
        cell->ids[side] = step_id(sprites, steps, step + side);
        if (sprites->event_cells != NULL) {
            note_nearest(sprites, steps, step + side, index, side);
        }
    }
}

static void fill_grid(blw_sprites* sprites, blw_clip id) {
    const clip_steps steps = steps_of(sprites, id);
    const blwi_sprite_variant* variant = &sprites->variants[id];
    const blw_time width = INT64_C(1) << variant->shift;
    size_t cell = variant->first_cell;
    uint32_t step = 0;
    for (blw_time first = 0; variant->first_cell != 0 && first < steps.round_trip; first += width, cell++) {
        while (steps.starts[step + 1] <= first) {
            step++;
        }
        if (step + 2 < steps.count && steps.starts[step + 2] < first + width) {
            mark_crowded(sprites, cell);
        } else {
            fill_cell(sprites, steps, step, cell);
        }
    }
}

static blwi_long_row long_row_of(const blwi_sprite_variant* variant) {
    const blwi_cycle cycle = variant->cycle;
    const bool is_served = cycle.period >= BLWI_SPRITE_SHORTEST;
    const double scale = 1.0 / (double)(INT64_C(1) << (is_served ? variant->shift : WIDEST_SHIFT));
    const double period = cycle.period > 0 ? (double)cycle.period : 1;
    blwi_long_row row = {1.0 / period, period, cycle.end != 0 ? (double)(cycle.end - 1) : INFINITY, 0};
    memcpy(&row.grid, &scale, sizeof scale);
    row.grid |= is_served ? variant->first_cell : 0;
    return row;
}

static void fill_rows(blw_sprites* sprites, uint32_t index) {
    const blwi_sprite_variant* variant = &sprites->variants[index];
    const blwi_cycle cycle = variant->cycle;
    const blw_time reach = cycle.end < BLWI_SPRITE_LONGEST ? cycle.end : BLWI_SPRITE_LONGEST;
    blwi_advance_row row = {(uint32_t)cycle.period, cycle.end != 0 ? (int32_t)reach - 1 : BLWI_SPRITE_ENDLESS,
                            variant->first_cell, variant->shift < WIDEST_ROW_SHIFT ? variant->shift : WIDEST_ROW_SHIFT};
    if (cycle.period < BLWI_SPRITE_SHORTEST || cycle.period > BLWI_SPRITE_LONGEST) {
        row = (blwi_advance_row){BLWI_SPRITE_SHORTEST, BLWI_SPRITE_NO_POSITION, 0, WIDEST_ROW_SHIFT};
    }
    if (index <= sprites->clip_count) {
        sprites->advance_rows[index] = row;
    }
    sprites->long_rows[index] = long_row_of(variant);
    sprites->locate_rows[index] = (blwi_locate_row){
        .period = row.period,
        .grid = row.first_cell << BLWI_GRID_SHIFT_BITS | row.shift,
        .inverse = 1.0 / row.period,
        .earliest = cycle.end != 0 ? BLWI_SPRITE_ORIGIN : 0x1p52,
        .latest = cycle.end != 0 ? BLWI_SPRITE_ORIGIN + (double)(cycle.end - 1) : 0x1p53 - 1,
    };
}

static bool has_events(const blw_sprites* sprites) {
    for (blw_clip id = 0; id < sprites->clip_count; id++) {
        if (sprites->store.clips.items[id].event_count > 0) {
            return true;
        }
    }
    return false;
}

blw_result blwi_sprites_bake_grids(const blw_sprites_desc* options, blw_sprites* sprites, blw_error* error) {
    const size_t cells = place_grids(sprites);
    const size_t event_size = has_events(sprites) ? 2 * sizeof(blwi_event_cell) + sizeof(blwi_passed_events) : 0;
    const uint64_t bytes = (uint64_t)sprites->bytes + (uint64_t)cells * (sizeof(blwi_sprite_cell) + event_size);
    BLWI_TRY(blwi_sprites_check_bytes(options, bytes, error));
    sprites->cells = blwi_allocate(&sprites->context, cells, sizeof *sprites->cells);
    if (event_size > 0) {
        sprites->event_cells = blwi_allocate(&sprites->context, cells, event_size);
    }
    if (sprites->cells == NULL || (event_size > 0 && sprites->event_cells == NULL)) {
        return BLWI_FAIL_MEMORY(error, "the sprite clips");
    }
    sprites->passed_events = event_size > 0 ? (void*)(sprites->event_cells + 2 * cells) : NULL;
    sprites->bytes = (size_t)bytes;
    mark_crowded(sprites, 0);
    for (blw_clip id = 0; id < sprites->clip_count; id++) {
        fill_grid(sprites, id);
    }
    for (uint32_t i = 0; i < BLWI_SPRITE_WRAPS * (sprites->clip_count + 1); i++) {
        fill_rows(sprites, i);
    }
    return BLW_OK;
}
