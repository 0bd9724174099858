/* What a sprite builder and a baked registry hold. */
#ifndef BLWI_SPRITE_REGISTRY_H
#define BLWI_SPRITE_REGISTRY_H

#include "clip/events.h"
#include "core/names.h"
#include "simd/curve/kernels.h"
#include "simd/sprite/kernels.h"
#include "sprite/cycle.h"

/* Each clip can be played in this many wraps, from BLW_OWN_WRAP to BLW_CLAMP. */
enum {
    BLWI_SPRITE_WRAPS = BLW_CLAMP + 1
};

/* Every clip is laid out as a round trip, whatever its direction: one pass is the beginning of that. */
typedef struct blwi_sprite_clip {
    uint32_t first_frame;
    uint32_t frame_count;
    uint32_t first_start; /* One for each step, and one for the round trip's end. */
    uint32_t repeat;
    uint32_t direction;
    uint32_t event_count; /* Also the marks in the first pass. */
    uint32_t first_mark;  /* These two are set by baking. */
    uint32_t round_trip_marks;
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

/* A variant is a clip in one wrap. Each wrap has one more variant than there are clips: the last, whose period is 0,
 * stands for every unknown clip. */
struct blw_sprites {
    blw_context context;
    const blwi_sprite_kernels* kernels;
    const blwi_curve_kernels* curve_kernels;
    uint32_t clip_count;
    bool has_counted_clip;
    blwi_sprite_store store;
    BLWI_ARRAY(blwi_sprite_cell) cells;
    blwi_advance_row* advance_rows; /* For the variants of BLW_OWN_WRAP. */
    blwi_cycle* cycles;             /* These three are by variant. */
    blwi_locate_row* locate_rows;
    blwi_clip_length* lengths;
    blwi_clip_event* forward_marks;  /* At the starts of their steps. */
    blwi_clip_event* backward_marks; /* At their ends. */
    size_t bytes;
};

size_t blwi_sprite_store_bytes(const blwi_sprite_store* store);
void blwi_sprite_store_free(const blw_context* context, blwi_sprite_store* store);

/* Fails if `bytes` is past the options' limit. */
blw_result blwi_sprites_check_bytes(const blw_sprites_desc* options, uint64_t bytes, blw_error* error);

/* The frame at a time within a registered clip's round trip. */
blw_sprite_frame blwi_sprites_frame_at(const blw_sprites* sprites, blw_clip clip, blw_time time);

/* Lists a registered clip's events from one position up to another, which may be the earlier. */
void blwi_sprites_list_events(const blw_sprites* sprites, blw_clip clip, blwi_cycle cycle, blw_time from, blw_time to,
                              size_t entity, blw_event_list* list);

/* Writes the frames of a block. Those after it, up to `count`, are too few for the kernels, and join its misses. */
void blwi_sprites_show(const blw_sprites* sprites, blwi_sprite_block* block, size_t count, void* frames, size_t step);

static inline uint32_t blwi_sprites_variant(const blw_sprites* sprites, blw_clip clip, blw_wrap wrap) {
    const uint32_t first = wrap < BLWI_SPRITE_WRAPS ? wrap * (sprites->clip_count + 1) : 0;
    return first + (clip < sprites->clip_count ? clip : sprites->clip_count);
}

#endif
