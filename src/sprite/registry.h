/* What a sprite builder and a baked registry hold. */
#ifndef BLWI_SPRITE_REGISTRY_H
#define BLWI_SPRITE_REGISTRY_H

#include "clip/events.h"
#include "core/names.h"
#include "simd/curve/kernels.h"
#include "simd/sprite/kernels.h"
#include "sprite/cycle.h"

/* So that frames, steps and events can be counted in 32 bits. */
#define BLWI_SPRITE_MAX_ITEMS (UINT32_C(1) << 30)

/* Each clip can be played in this many wraps, from BLW_OWN_WRAP to BLW_CLAMP. */
enum {
    BLWI_SPRITE_WRAPS = BLW_CLAMP + 1
};

/* Of a block, one entity in this many is looked at to choose between the kernels for short and for long cycles. Either
 * choice gives the same frames. */
enum {
    BLWI_PROBE_SPACING = 37
};

/* Every clip is laid out as a round trip, whatever its direction: one pass is the beginning of that. */
typedef struct blwi_sprite_clip {
    uint32_t first_frame;
    uint32_t frame_count;
    uint32_t first_start; /* One for each step, and one for the round trip's end. */
    uint32_t repeat;
    uint32_t direction;
    uint32_t event_count; /* Also the step events in the first pass. */
    uint32_t first_event; /* These two are set by baking. */
    uint32_t round_trip_events;
} blwi_sprite_clip;

typedef struct blwi_stored_frame {
    uint32_t id;
    uint32_t name; /* In frame_names, or BLW_NONE for the empty one. */
} blwi_stored_frame;

typedef struct blwi_sprite_store {
    BLWI_ARRAY(blwi_sprite_clip) clips;
    BLWI_ARRAY(blwi_stored_frame) frames;
    BLWI_ARRAY(blw_time) starts;
    blwi_names clip_names;
    blwi_names frame_names;
} blwi_sprite_store;

/* An event at one step. That of an inner frame has two: one going there, and one coming back. */
typedef struct blwi_step_event {
    uint32_t start; /* The step's, in the store. */
    uint32_t order;
    uint32_t id;
    blw_clip clip;
} blwi_step_event;

struct blw_sprite_builder {
    blw_context context;
    blw_sprites_desc options;
    blw_error error;
    blwi_sprite_store store;
    BLWI_ARRAY(blwi_step_event) events;
};

/* For each of a cell's two frames: how many of the clip's events lie up to and on it. 0 if that is not noted. */
typedef struct blwi_passed_events {
    uint16_t counts[2];
} blwi_passed_events;

/* A clip in one wrap. */
typedef struct blwi_sprite_variant {
    blwi_cycle cycle;
    uint32_t first_cell; /* Of the clip's grid. */
    uint32_t shift;
} blwi_sprite_variant;

/* Each wrap has one more variant than there are clips: the last, whose period is 0, stands for every unknown clip. */
struct blw_sprites {
    blw_context context;
    const blwi_sprite_kernels* kernels;
    const blwi_curve_kernels* curve_kernels;
    const blwi_wrap_kernels* wrap_kernels;
    const blwi_events_kernels* events_kernels;
    uint32_t clip_count;
    bool has_counted_clip;
    bool has_long_variant; /* One lasts longer than 32-bit lanes serve. */
    blwi_sprite_store store;
    blwi_sprite_cell* cells;
    blwi_event_cell* event_cells;      /* NULL if no clip has an event. */
    blwi_passed_events* passed_events; /* By cell. It shares their allocation. */
    blwi_advance_row* advance_rows;    /* For the variants of BLW_OWN_WRAP. */
    blwi_sprite_variant* variants;     /* The next three are by variant too. */
    blwi_locate_row* locate_rows;
    blwi_long_row* long_rows;
    blwi_clip_length* lengths;
    blwi_clip_event* forward_events;  /* At the starts of their steps. */
    blwi_clip_event* backward_events; /* At their ends. */
    size_t bytes;
};

size_t blwi_sprite_store_bytes(const blwi_sprite_store* store);
void blwi_sprite_store_free(const blw_context* context, blwi_sprite_store* store);

/* Fails if `bytes` is past the options' limit. */
blw_result blwi_sprites_check_bytes(const blw_sprites_desc* options, uint64_t bytes, blw_error* error);

/* Gives the variants their grids, and fills the kernels' rows. The events are in place. */
blw_result blwi_sprites_bake_grids(const blw_sprites_desc* options, blw_sprites* sprites, blw_error* error);

/* The frame at a time within a registered clip's round trip. */
blw_sprite_frame blwi_sprites_frame_at(const blw_sprites* sprites, blw_clip clip, blw_time time);

/* Writes the frames of a block. Those after it, up to `count`, are too few for the kernels, and join its misses. */
void blwi_sprites_show(const blw_sprites* sprites, blwi_sprite_block* block, size_t count, void* frames, size_t step);

/* The rows that stand in for a job's on cycles of any length. */
static inline const blwi_long_row* blwi_sprites_long_rows(const blw_sprites* sprites, const blwi_locate_job* job) {
    return sprites->long_rows + (job->rows - sprites->locate_rows);
}

static inline uint32_t blwi_sprites_variant(const blw_sprites* sprites, blw_clip clip, blw_wrap wrap) {
    const uint32_t first = wrap < BLWI_SPRITE_WRAPS ? wrap * (sprites->clip_count + 1) : 0;
    return first + (clip < sprites->clip_count ? clip : sprites->clip_count);
}

/* How many of these sorted events, of which there is at least one, lie before a time. */
static inline uint32_t blwi_events_before(const blwi_clip_event* events, uint32_t count, blw_time time) {
    BLWI_ASSERT(count > 0);
    uint32_t last = 0;
    for (uint32_t left = count; left > 1; left -= left / 2) {
        last += events[last + left / 2].time < time ? left / 2 : 0;
    }
    return last + (events[last].time < time);
}

/* Which of a cell's two frames shows at a time. */
static inline size_t blwi_cell_side(const blwi_sprite_cell* cell, blw_time time) {
    return time > ((blw_time)cell->last_high << 31 | cell->last);
}

/* The id of the frame at a time within a registered variant's cycle. */
static inline uint32_t blwi_sprites_id_at(const blw_sprites* sprites, const blwi_sprite_variant* variant,
                                          blw_time time) {
    BLWI_ASSERT(time >= 0 && time < variant->cycle.period);
    const blwi_sprite_cell* cell = &sprites->cells[variant->first_cell + (size_t)(time >> variant->shift)];
    if (cell->last == BLWI_SPRITE_UNSERVED) {
        const blw_clip clip = (uint32_t)(variant - sprites->variants) % (sprites->clip_count + 1);
        return blwi_sprites_frame_at(sprites, clip, time).id;
    }
    return cell->ids[blwi_cell_side(cell, time)];
}

#endif
