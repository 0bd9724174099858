/* Sequences: tweens, markers and other sequences, placed in time and played as one.
 *
 *     blw_sequence_create(pool, NULL, &open, &error);
 *     blw_sequence_add_tween(pool, open, &slide, blw_place_after(0), &error);
 *     blw_sequence_add_tween(pool, open, &fade, blw_place_with(0), &error);
 *     blw_sequence_add_marker(pool, open, play_chime, &audio, blw_place_at_end(0), &error);
 *     blw_tween_play(pool, open, &error);
 *
 * A sequence is a tween: tween.h plays, seeks, tracks and releases it. Playing claims the destinations of all its
 * items. Of the tweens that share a destination, the one that began last writes it, and one with no start value goes
 * on from where the one before has brought it. Until the first begins, the destination holds that one's start.
 * A play that runs backwards undoes all that, instant changes at its ends included.
 *
 * Markers, and the completion callbacks of items, fire when an advance reaches them going forward: once a play, in
 * time order, and at one instant in the order of placing. They see the destinations as they are at that instant. One
 * that pauses the sequence leaves it there, once that instant's others have fired; one that stops, seeks, restarts or
 * releases it ends the advance at once. The backward plays of a yoyo fire nothing, and neither does a seek. */
#ifndef BILLOW_SEQUENCE_H
#define BILLOW_SEQUENCE_H

#include "billow/tween.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How deep sequences may lie within each other, the outermost included. */
#define BLW_SEQUENCE_MAX_DEPTH 16

typedef blw_tween blw_sequence;

/* The fields mean what they do in blw_tween_desc. One play lasts until the last item ends, and an endless sequence
 * cannot be played while that is no time at all. */
typedef struct blw_sequence_desc {
    blw_time delay;
    uint32_t plays;
    bool yoyo;
    float speed;
    bool auto_release;
    blw_tween_callback* on_complete;
    void* user;

    blw_time repeat_delay;
    bool claim_on_begin; /* For every tween within it. */
    bool chained;
    bool end_when_lost;
    uint64_t owner;
    blw_tween_callback* on_play_end;
    blw_tween_end_callback* on_end;
} blw_sequence_desc;

typedef enum blw_place_anchor {
    BLW_PLACE_AFTER = 0, /* The end of the item placed before. */
    BLW_PLACE_WITH,      /* The start of the item placed before. */
    BLW_PLACE_AT,        /* The start of the sequence, after its delay. */
    BLW_PLACE_AT_END     /* The end of all that is placed so far. */
} blw_place_anchor;

/* Where an item starts. The offset may be negative, for an overlap, but the sum may not. */
typedef struct blw_place {
    blw_place_anchor anchor;
    blw_time offset;
} blw_place;

BLW_API blw_place blw_place_after(blw_time offset);
BLW_API blw_place blw_place_with(blw_time offset);
BLW_API blw_place blw_place_at(blw_time time);
BLW_API blw_place blw_place_at_end(blw_time offset);

/* Makes an idle, empty sequence. A NULL desc is the defaults. */
BLW_API blw_result blw_sequence_create(blw_tween_pool* pool, const blw_sequence_desc* desc, blw_sequence* sequence,
                                       blw_error* error);

/* Places a tween or a sequence that is not endless. The sequence then owns it, and releases it with itself. Neither
 * of the two may have been played, sought, stopped or placed. The item may not have on_end, end_when_lost or chained,
 * and its owner is forgotten. */
BLW_API blw_result blw_sequence_add(blw_tween_pool* pool, blw_sequence sequence, blw_tween item, blw_place place,
                                    blw_error* error);

/* Creates a tween and places it. One with no target is a gap. */
BLW_API blw_result blw_sequence_add_tween(blw_tween_pool* pool, blw_sequence sequence, const blw_tween_desc* desc,
                                          blw_place place, blw_error* error);

/* Places a callback, which is given this sequence's handle. */
BLW_API blw_result blw_sequence_add_marker(blw_tween_pool* pool, blw_sequence sequence, blw_tween_callback* callback,
                                           void* user, blw_place place, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
