/* A batch's checks, and its entities one at a time. */
#include "clip/playhead.h"
#include "core/assert.h"
#include "core/error.h"
#include "core/stride.h"
#include "core/ticks.h"

blw_sample blw_sample_make(blw_clip clip, blw_time time) {
    if (clip > UINT16_MAX) {
        return BLW_NO_SAMPLE;
    }
    time = time < BLWI_CLIP_LENGTH_LIMIT ? time : BLWI_CLIP_LENGTH_LIMIT - 1;
    return (uint64_t)clip << BLWI_SAMPLE_TIME_BITS | (uint64_t)(time > 0 ? time : 0);
}

blw_clip blw_sample_clip(blw_sample sample) {
    return sample == BLW_NO_SAMPLE ? BLW_NONE : (blw_clip)(sample >> BLWI_SAMPLE_TIME_BITS);
}

blw_time blw_sample_time(blw_sample sample) {
    return sample == BLW_NO_SAMPLE ? 0 : (blw_time)(sample & (uint64_t)BLWI_CLIP_LENGTH_LIMIT);
}

blw_playhead blw_playhead_start(blw_time now) {
    return (blw_playhead){.started = now, .speed = 1.0f};
}

blw_time blw_playhead_elapsed(blw_playhead playhead, blw_time now) {
    return blwi_ticks_add(playhead.offset,
                          blwi_ticks_scale(blwi_ticks_subtract(now, playhead.started), playhead.speed));
}

blw_playhead blw_playhead_rebase(blw_playhead playhead, blw_time now, float speed) {
    if (speed == playhead.speed) {
        return playhead;
    }
    return (blw_playhead){.started = now, .offset = blw_playhead_elapsed(playhead, now), .speed = speed};
}

#define CHECK_INPUT(batch, field, type, error)                                                             \
    ((batch)->field == NULL                                                                                \
         ? BLW_OK                                                                                          \
         : blwi_batch_check_array(batch,                                                                   \
                                  (blwi_strided){"batch." #field, (batch)->field, (batch)->field##_stride, \
                                                 sizeof(type), _Alignof(type), false},                     \
                                  error))

static blw_result check_arrays(const blw_batch* batch, blw_error* error) {
    BLWI_TRY(CHECK_INPUT(batch, started, blw_time, error));
    BLWI_TRY(CHECK_INPUT(batch, elapsed, blw_time, error));
    BLWI_TRY(CHECK_INPUT(batch, playheads, blw_playhead, error));
    BLWI_TRY(CHECK_INPUT(batch, samples, blw_sample, error));
    BLWI_TRY(CHECK_INPUT(batch, clips, blw_clip, error));
    BLWI_TRY(CHECK_INPUT(batch, wraps, blw_wrap, error));
    BLWI_TRY(CHECK_INPUT(batch, speeds, float, error));
    return CHECK_INPUT(batch, before, blw_time, error);
}

blw_result blwi_batch_check(const blw_batch* batch, uint32_t clip_count, blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(batch->count <= SIZE_MAX - batch->first, error, "batch.first + batch.count overflows");
    const int sources =
        (batch->started != NULL) + (batch->elapsed != NULL) + (batch->playheads != NULL) + (batch->samples != NULL);
    BLWI_REQUIRE(sources == 1 || (sources == 0 && batch->count == 0), error,
                 "a batch needs exactly one of started, elapsed, playheads and samples, and has %d", sources);
    if (batch->samples != NULL) {
        BLWI_REQUIRE(batch->clip == 0 && batch->clips == NULL && batch->wrap == BLW_OWN_WRAP && batch->wraps == NULL &&
                         batch->speeds == NULL && batch->duration == 0 && !batch->reverse,
                     error,
                     "batch.samples are already wrapped, so they take no clip, wrap, speed, duration or reverse");
    } else if (batch->clips == NULL && sources > 0) {
        BLWI_REQUIRE(batch->clip != BLW_NONE, error, "batch.clip is BLW_NONE: was its name not found?");
        BLWI_REQUIRE(batch->clip < clip_count, error, "batch.clip is %u, and there are %u clips", batch->clip,
                     clip_count);
    }
    BLWI_REQUIRE(batch->wrap <= BLW_CLAMP, error, "batch.wrap is %d, which is no wrap mode", batch->wrap);
    BLWI_REQUIRE(batch->playheads == NULL || batch->speeds == NULL, error,
                 "batch.playheads carry their own speeds, so batch.speeds must be NULL");
    BLWI_REQUIRE(batch->duration >= 0 && batch->duration < BLWI_CLIP_LENGTH_LIMIT, error,
                 "batch.duration must not be negative, and must be under 2^48 ticks");
    if (batch->indices != NULL) {
        BLWI_TRY(blwi_indices_check("batch", batch->indices, batch->first, batch->count, batch->entity_count, error));
    }
    return check_arrays(batch, error);
}

#define ELEMENT(batch, field, type, index) \
    (*(const type*)blwi_strided_at((batch)->field, (batch)->field##_stride, sizeof(type), index))

float blwi_batch_speed(const blw_batch* batch, size_t entity) {
    if (batch->playheads != NULL) {
        return ELEMENT(batch, playheads, blw_playhead, entity).speed;
    }
    return batch->speeds != NULL ? ELEMENT(batch, speeds, float, entity) : 1.0f;
}

static blw_time position_at(const blw_batch* batch, size_t entity, blw_time when) {
    if (batch->playheads != NULL) {
        const blw_playhead* playhead = &ELEMENT(batch, playheads, blw_playhead, entity);
        return when == playhead->started ? playhead->offset : blw_playhead_elapsed(*playhead, when);
    }
    const blw_time elapsed =
        batch->started != NULL
            ? blwi_ticks_subtract(when, ELEMENT(batch, started, blw_time, entity))
            : blwi_ticks_add(ELEMENT(batch, elapsed, blw_time, entity), blwi_ticks_subtract(when, batch->now));
    return blwi_ticks_scale(elapsed, blwi_batch_speed(batch, entity));
}

static inline blwi_entity_play play_of(const blwi_clip_set* set, const blw_batch* batch, size_t entity,
                                       blwi_travel travel) {
    BLWI_ASSERT(batch->samples == NULL);
    BLWI_ASSERT(batch->clips != NULL || batch->clip < set->count);
    const blw_clip given = batch->clips != NULL ? ELEMENT(batch, clips, blw_clip, entity) : batch->clip;
    const blw_clip clip = given < set->count ? given : set->count;
    const blwi_wrap_rule rule = {
        .length = (blw_time)set->lengths[clip].length,
        .duration = batch->duration,
        .wrap = batch->wraps != NULL ? ELEMENT(batch, wraps, blw_wrap, entity) : batch->wrap,
        .reverse = batch->reverse,
    };
    return (blwi_entity_play){clip, rule, travel.position, travel.earlier};
}

blwi_travel blwi_batch_travel(const blw_batch* batch, size_t entity, blw_time since) {
    return (blwi_travel){position_at(batch, entity, batch->now), batch->before != NULL
                                                                     ? ELEMENT(batch, before, blw_time, entity)
                                                                     : position_at(batch, entity, since)};
}

blwi_entity_play blwi_batch_entity(const blwi_clip_set* set, const blw_batch* batch, size_t entity, blw_time since) {
    return play_of(set, batch, entity, blwi_batch_travel(batch, entity, since));
}

/* Whether an entity that is at `position` at the instant `when` has yet to start. A playhead with an offset may have
 * been rebased, and so have run before its `started`: it is taken to have begun where it passed 0. */
static bool is_waiting(const blw_batch* batch, size_t entity, blw_time when, blw_time position) {
    if (batch->started != NULL) {
        return when < ELEMENT(batch, started, blw_time, entity);
    }
    if (batch->elapsed != NULL) {
        return batch->before == NULL &&
               blwi_ticks_add(ELEMENT(batch, elapsed, blw_time, entity), blwi_ticks_subtract(when, batch->now)) < 0;
    }
    const blw_playhead playhead = ELEMENT(batch, playheads, blw_playhead, entity);
    return when < playhead.started &&
           (playhead.offset == 0 || (batch->before == NULL && (position < 0) != (playhead.offset < 0)));
}

blwi_travel blwi_batch_event_travel(const blw_batch* batch, size_t entity, blw_time since) {
    const blwi_travel travel = blwi_batch_travel(batch, entity, since);
    return (blwi_travel){is_waiting(batch, entity, batch->now, travel.position) ? 0 : travel.position,
                         is_waiting(batch, entity, since, travel.earlier) ? 0 : travel.earlier};
}

blwi_entity_play blwi_batch_event_play(const blwi_clip_set* set, const blw_batch* batch, size_t entity,
                                       blw_time since) {
    return play_of(set, batch, entity, blwi_batch_event_travel(batch, entity, since));
}

blwi_clip_time blwi_batch_locate(const blwi_clip_set* set, const blw_batch* batch, size_t entity) {
    if (batch->samples == NULL) {
        const blwi_entity_play play =
            play_of(set, batch, entity, (blwi_travel){.position = position_at(batch, entity, batch->now)});
        return (blwi_clip_time){play.clip, blwi_wrap_position(play.rule, play.position).time};
    }
    const blw_sample sample = ELEMENT(batch, samples, blw_sample, entity);
    const blw_clip clip = blw_sample_clip(sample) < set->count ? blw_sample_clip(sample) : set->count;
    const blw_time length = (blw_time)set->lengths[clip].length;
    return (blwi_clip_time){clip, blw_sample_time(sample) < length ? blw_sample_time(sample) : length};
}
