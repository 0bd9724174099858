/* Frame-by-frame animation. A clip is a list of frames, and there are three ways to play one:
 *
 *   - blw_sprites_sample needs no state but each sprite's start time, as timelines do;
 *   - blw_sprites_tick advances an array of blw_animator, which can pause, change speed and finish;
 *   - a blw_flipbook carries its own clip, for one-off use with no registry.
 *
 *     blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
 *     blw_sprite_clip_desc desc = {.name = "run", .frame_count = 6, .rate = 12};
 *     blw_clip run = blw_add_sprite_clip(builder, &desc);
 *     if (blw_sprites_bake(builder, &sprites, &error) != BLW_OK) puts(error.message);
 *     blw_sprite_builder_destroy(builder);
 *
 * A position is the time since a clip began. Every frame comes up on its exact tick, and nothing allocates after
 * baking. */
#ifndef BILLOW_SPRITE_H
#define BILLOW_SPRITE_H

#include "billow/baked.h"
#include "billow/batch.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A registry of shared clips. It never changes, and holds nothing per sprite. */
typedef struct blw_sprites blw_sprites;

/* It keeps its first error and ignores every later call, so the check at the bake is enough. After an error, clips
 * come back as BLW_NONE. Every call accepts a NULL builder. */
typedef struct blw_sprite_builder blw_sprite_builder;

#define BLW_SPRITE_MAX_CLIPS 65535

/* A ping-pong does not show an end frame twice: 0 1 2 3 2 1 0 1. */
typedef enum blw_sprite_direction {
    BLW_SPRITE_FORWARD = 0,
    BLW_SPRITE_REVERSE,
    BLW_SPRITE_PING_PONG,
    BLW_SPRITE_PING_PONG_REVERSE /* Starts from the last frame. */
} blw_sprite_direction;

typedef struct blw_sprite_clip_desc {
    const char* name; /* Not blank, and unique in the registry. */

    uint32_t frame_count;           /* At least 1. The arrays below are packed, and have this many. */
    const char* const* frame_names; /* They may repeat. NULL, for the array or in it, is the empty name. */
    const uint32_t* frame_ids;      /* What batches write, as indices into an atlas. NULL is 0, 1, 2 and so on. */

    /* Give one of these. There and back, the frames must last under 2^48 ticks (180 days). */
    double rate;               /* Frames a second: more than 0, and at most one a tick. */
    const blw_time* durations; /* Each more than 0. */

    blw_sprite_direction direction;

    /* One-way passes, after which the clip rests on its last frame: a ping-pong of 2 goes there and back. 0 is
     * endless, and so is a count that would last 2^48 ticks or more. */
    uint32_t repeat;
} blw_sprite_clip_desc;

typedef struct blw_sprites_desc {
    size_t max_bytes;    /* Baking fails if the registry would take more than this. 0 is no limit. */
    bool any_clip_names; /* Lets names be blank or repeated, as they may be in a file. */
} blw_sprites_desc;

typedef struct blw_sprite_clip_info {
    const char* name; /* Lives as long as the registry. NULL if there is no such clip. */
    uint32_t frame_count;
    blw_sprite_direction direction;
    uint32_t repeat;
    blw_time length; /* Until it finishes. If it is endless, of one cycle: there and back, for a ping-pong. */
    size_t event_count;
} blw_sprite_clip_info;

typedef struct blw_sprite_frame {
    const char* name; /* Never NULL. Lives as long as the registry, or is the flipbook's own. */
    uint32_t index;   /* In the clip's list. BLW_NONE, as is the id, if there is no such frame. */
    uint32_t id;
} blw_sprite_frame;

/* One sprite's state: 16 bytes with no pointer and no padding, so copy, move or hash it as plain memory. Start from
 * blw_animator_start. Any field may be set between ticks, and no value is unsafe. */
typedef struct blw_animator {
    blw_time position; /* A tick keeps it from 0 to the clip's length. */
    float speed;       /* Negative plays backwards, and NaN is 0. Each step is scaled to the nearest tick. */
    uint16_t clip;     /* BLW_SPRITE_MAX_CLIPS stands for BLW_NONE. */
    bool playing;      /* Clear it to pause. Finishing clears it. */
    bool finished;     /* Its last frame has had its time or, going backwards, it is back at 0. */
} blw_animator;

/* `entity` is the index in the tick's arrays. A callback may change that animator, and no other. */
typedef void blw_animator_callback(size_t entity, void* user);

typedef struct blw_sprite_tick_desc {
    blw_time step; /* Not negative. */

    size_t first;
    size_t count;
    blw_animator* animators;
    size_t animators_stride;
    uint32_t* frames; /* Gets each animator's frame id, paused ones too. May be a field of the same structs. */
    size_t frames_stride;

    /* Each of these is optional. Callbacks come in the order of the entities. */
    blw_event_list* events;             /* Gets the events crossed in this step, as in blw_sprites_events. */
    blw_animator_callback* on_finished; /* Once, in the tick that finishes a clip, after the frame is written. */
    blw_animator_callback* on_unknown;  /* For each animator that was skipped because its clip is not registered. */
    void* user;

    /* A clip that on_finished starts gets the rest of the step, at its own speed, and its frame and events come in
     * this tick. So a chain of clips does not drift. After 16 clips in one tick, the rest is dropped. */
    bool carry_overshoot;

    /* An event comes in the tick that first shows its frame. Without this, that of a frame which comes up exactly as
     * the step ends comes a tick later. The first frame's come when the animator first moves from position 0, so an
     * endless one that comes round exactly to its start has the position of its length. Set it in every tick or none.
     */
    bool events_on_show;

    /* Optional: an index list, as base.h describes. It has each animator at most once. Events and callbacks come in its
     * order. */
    const uint32_t* indices;
    size_t entity_count;
} blw_sprite_tick_desc;

/* An animation with its own frames. Set `clip` and zero the rest. The clip's arrays are kept, not copied. It needs no
 * name, and it may have no frames, or a rate of 0 and no durations: then it never advances. */
typedef struct blw_flipbook {
    blw_sprite_clip_desc clip;
    blw_time position;
    bool finished;
} blw_flipbook;

/* NULL if the allocator fails, which blw_sprites_bake then reports. */
BLW_API blw_sprite_builder* blw_sprite_builder_create(const blw_context* context);
BLW_API void blw_sprite_builder_destroy(blw_sprite_builder* builder);

/* Sets the options, for the calls that follow. */
BLW_API void blw_sprite_builder_configure(blw_sprite_builder* builder, const blw_sprites_desc* desc);

/* The builder's first error, for a caller who wants it before baking. */
BLW_API blw_result blw_sprite_builder_check(const blw_sprite_builder* builder, blw_error* error);

/* Finds what an importer added. BLW_NONE if nothing has the name, which is not an error of the builder. */
BLW_API blw_clip blw_sprite_builder_find_clip(const blw_sprite_builder* builder, const char* name);

BLW_API blw_clip blw_add_sprite_clip(blw_sprite_builder* builder, const blw_sprite_clip_desc* desc);

/* The event fires each time that the frame at this index in the clip's list comes up, from either side. A frame's
 * events keep the order in which they were added. */
BLW_API void blw_add_sprite_event(blw_sprite_builder* builder, blw_clip clip, uint32_t index, uint32_t id);

/* Makes a registry in the builder's context. The builder is unchanged, and the registry does not need it. */
BLW_API blw_result blw_sprites_bake(const blw_sprite_builder* builder, blw_sprites** sprites, blw_error* error);
BLW_API void blw_sprites_destroy(blw_sprites* sprites);

/* To and from a baked file (baked.h), where its kind is "sprites". It has its names and events. Where the frames lie in
 * an image is stored beside it, in a blw_sheet. */
BLW_API blw_baked_item blw_sprites_item(const char* name, const blw_sprites* sprites);
BLW_API blw_result blw_sprites_load(const blw_context* context, const blw_baked* file, const char* name,
                                    blw_sprites** sprites, blw_error* error);

BLW_API uint32_t blw_sprites_clip_count(const blw_sprites* sprites);

/* The first clip with the name. If there is none, these give BLW_NONE, false and BLW_ERROR_NOT_FOUND. */
BLW_API blw_clip blw_sprites_find_clip(const blw_sprites* sprites, const char* name);
BLW_API bool blw_sprites_has_clip(const blw_sprites* sprites, const char* name);
BLW_API blw_result blw_sprites_require_clip(const blw_sprites* sprites, const char* name, blw_clip* clip,
                                            blw_error* error);

BLW_API blw_sprite_clip_info blw_sprites_clip_info(const blw_sprites* sprites, blw_clip clip);

/* The frame at an index in the clip's list. */
BLW_API blw_sprite_frame blw_sprites_frame(const blw_sprites* sprites, blw_clip clip, uint32_t index);

/* The frame that shows at a position, as an animator's. */
BLW_API blw_sprite_frame blw_sprites_read(const blw_sprites* sprites, blw_clip clip, blw_time position);

/* The memory that the registry holds. */
BLW_API size_t blw_sprites_bytes(const blw_sprites* sprites);

/* Writes each entity's frame id. One whose clip is unknown is skipped, and its output is left alone.
 *
 * A wrap other than BLW_OWN_WRAP takes the place of a clip's repeat count and ping-pong, and keeps only the end that
 * it starts from: BLW_CLAMP is one pass, and the others are endless. An unknown wrap in an array is the clip's own.
 * The batch's duration and reverse apply to a clip's whole length. A sample's time is taken as a position. */
BLW_API blw_result blw_sprites_sample(const blw_sprites* sprites, const blw_batch* batch, uint32_t* frames,
                                      size_t frames_stride, blw_error* error);

/* Lists the events crossed from `since` up to, but not including, batch->now, as blw_timeline_events does. An
 * event's time is where its frame was entered, within the clip's cycle. */
BLW_API blw_result blw_sprites_events(const blw_sprites* sprites, const blw_batch* batch, blw_time since,
                                      blw_event_list* list, blw_error* error);

/* Advances the playing animators, and writes every animator's frame. The cost does not grow with the step. */
BLW_API blw_result blw_sprites_tick(const blw_sprites* sprites, const blw_sprite_tick_desc* desc, blw_error* error);

/* An animator that plays the clip from its start, at speed 1. */
BLW_API blw_animator blw_animator_start(blw_clip clip);

/* Rewinds to the clip and unpauses, keeping the speed. If that clip is playing already, and so neither paused nor
 * finished, it does nothing unless `restart` is set. So calling it every frame makes a counted clip loop. */
BLW_API void blw_animator_play(blw_animator* animator, blw_clip clip, bool restart);

/* Plays the clip unless the animator is on it already, even paused or finished: the call to make every frame. True if
 * it changed the clip. */
BLW_API bool blw_animator_switch(blw_animator* animator, blw_clip clip);

/* `just_finished` may be NULL. It is true for the one step that finishes the clip. With a rate the cost is constant,
 * and with durations it grows with the frames; it never grows with the step, which must not be negative. */
BLW_API blw_result blw_flipbook_advance(blw_flipbook* flipbook, blw_time step, bool* just_finished, blw_error* error);

/* No frame, with the empty name, if the clip has none or is one that blw_flipbook_advance refuses. */
BLW_API blw_sprite_frame blw_flipbook_frame(const blw_flipbook* flipbook);

#ifdef __cplusplus
}
#endif

#endif
