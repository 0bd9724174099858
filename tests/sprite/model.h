/* Random clips, and a slow model of them that unrolls every pass and shares no code with the library. */
#ifndef TESTS_SPRITE_MODEL_H
#define TESTS_SPRITE_MODEL_H

#include "billow/sprite.h"
#include "support/test.h"

#define MS(milliseconds) (BLW_TICKS_PER_SECOND / 1000 * (milliseconds))

enum {
    MODEL_FRAMES = 7,
    MODEL_REPEATS = 6,
    MODEL_CLIPS = 24,
    UNTOUCHED = 0x5A5A5A5A
};

/* Every frame has two events, whose ids are 2 * index and one more. */
typedef struct model_clip {
    uint32_t frame_count;
    uint32_t ids[MODEL_FRAMES];
    blw_time durations[MODEL_FRAMES];
    blw_sprite_direction direction;
    uint32_t repeat;
} model_clip;

/* The frames in the order shown: all of them, or one cycle of an endless clip. */
typedef struct model_unrolled {
    uint32_t indices[MODEL_FRAMES * MODEL_REPEATS];
    blw_time starts[MODEL_FRAMES * MODEL_REPEATS];
    size_t count;
    blw_time length;
    bool is_endless;
} model_unrolled;

typedef struct model {
    model_clip clips[MODEL_CLIPS];
    uint32_t count;
    blw_sprites* sprites;
} model;

typedef enum model_kind {
    MODEL_MIXED,   /* Durations from a tick to minutes, side by side. */
    MODEL_ENDLESS, /* The same, with no repeat counts. */
    MODEL_SPARSE,  /* Like MODEL_MIXED, with events on only some frames, and few cycles of over a minute. */
    MODEL_TINY     /* A few ticks a frame, so that a test can visit every tick. */
} model_kind;

model model_create(const blw_context* context, random_source* random, uint32_t clip_count, model_kind kind);
blw_sprite_clip_desc model_desc(const model_clip* clip);
model_unrolled model_unroll(const model_clip* clip, blw_wrap wrap);

/* Which of the unrolled frames shows at a position. */
size_t model_step_at(const model_unrolled* unrolled, blw_time position);

/* UNTOUCHED for an unknown clip. */
uint32_t model_id(const model* self, blw_clip clip, blw_wrap wrap, blw_time position);

/* Often on or beside a change of frame, and sometimes very far off. */
blw_time model_position(const model* self, random_source* random, blw_clip clip);

/* Lists all of `count` entities in order, or else most of them, shuffled. Gives how many. */
size_t model_list(random_source* random, bool is_partial, uint32_t count, uint32_t* indices, bool* is_listed);

/* Bakes the builder, which must succeed, and destroys it. */
blw_sprites* bake_sprites(blw_sprite_builder* builder);

/* A registry of these clips, which need no names. */
blw_sprites* sprites_of(const blw_sprite_clip_desc* descs, size_t count);

#endif
