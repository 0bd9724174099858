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
    return (blw_playhead){.started = now, .offset = blw_playhead_elapsed(playhead, now), .speed = speed};
}

#define INPUT(batch, field, type) \
    { "batch." #field, (batch)->field, (batch)->field##_stride, sizeof(type), _Alignof(type), false }

static blw_result check_arrays(const blw_batch* batch, blw_error* error) {
    const blwi_strided arrays[] = {
        INPUT(batch, started, blw_time),   INPUT(batch, elapsed, blw_time), INPUT(batch, playheads, blw_playhead),
        INPUT(batch, samples, blw_sample), INPUT(batch, clips, blw_clip),   INPUT(batch, wraps, blw_wrap),
        INPUT(batch, speeds, float),
    };
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++) {
        if (arrays[i].data != NULL) {
            BLWI_TRY(blwi_strided_check(arrays[i], batch->first, batch->count, error));
        }
    }
    return BLW_OK;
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
        return blw_playhead_elapsed(ELEMENT(batch, playheads, blw_playhead, entity), when);
    }
    const blw_time elapsed =
        batch->started != NULL
            ? blwi_ticks_subtract(when, ELEMENT(batch, started, blw_time, entity))
            : blwi_ticks_add(ELEMENT(batch, elapsed, blw_time, entity), blwi_ticks_subtract(when, batch->now));
    return blwi_ticks_scale(elapsed, blwi_batch_speed(batch, entity));
}

blwi_entity_play blwi_batch_entity(const blwi_clip_set* set, const blw_batch* batch, size_t entity, blw_time since) {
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
    return (blwi_entity_play){clip, rule, position_at(batch, entity, batch->now), position_at(batch, entity, since)};
}
