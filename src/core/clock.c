#include "core/clock.h"

#include "core/context.h"
#include "core/error.h"
#include "core/ticks.h"

#include <float.h>

enum {
    DEFAULT_RATE = 60,
    DEFAULT_MAX_STEPS = 5
};

static const float LARGEST_ALPHA = 1.0f - FLT_EPSILON / 2;

blw_result blw_clock_create(const blw_context* context, const blw_clock_desc* desc, blw_clock** clock,
                            blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    *clock = NULL;
    const blw_clock_desc given = desc != NULL ? *desc : (blw_clock_desc){0};
    BLWI_REQUIRE(given.step >= 0, error, "desc.step is negative");
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_clock* created = blwi_allocate(&resolved, 1, sizeof *created);
    if (created == NULL) {
        return BLWI_FAIL_MEMORY(error, "a clock");
    }
    created->context = resolved;
    created->step = given.step != 0 ? given.step : BLW_TICKS_PER_SECOND / DEFAULT_RATE;
    created->max_steps = given.max_steps != 0 ? given.max_steps : DEFAULT_MAX_STEPS;
    created->scale = 1.0;
    *clock = created;
    return BLW_OK;
}

void blw_clock_destroy(blw_clock* clock) {
    if (clock != NULL) {
        blwi_release(&clock->context, clock);
    }
}

/* Taken from the running total, so that a rate that does not divide a second does not drift. */
static blw_time next_recorded_frame(blw_clock* clock) {
    const blw_time begin = blw_frames(clock->recorded_frames, clock->recording_fps);
    clock->recorded_frames++;
    return blw_frames(clock->recorded_frames, clock->recording_fps) - begin;
}

blw_result blw_clock_advance(blw_clock* clock, blw_time elapsed, blw_clock_frame* frame, blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    BLWI_REQUIRE(frame != NULL, error, "frame is NULL");
    BLWI_REQUIRE(elapsed >= 0, error, "elapsed is negative");
    const bool is_recording = clock->recording_fps > 0;
    blw_time available = clock->remainder;
    if (!clock->is_paused) {
        const blw_time passed = is_recording ? next_recorded_frame(clock) : elapsed;
        available = blwi_ticks_add(available, blwi_ticks_scale(passed, clock->scale));
    }
    const int64_t due = available / clock->step;
    const int64_t cap = is_recording ? UINT32_MAX : clock->max_steps;
    const int64_t steps_left_in_time = (INT64_MAX - clock->now) / clock->step;
    const int64_t allowed = cap < steps_left_in_time ? cap : steps_left_in_time;
    const int64_t steps = due < allowed ? due : allowed;
    clock->remainder = available % clock->step;
    clock->now += steps * clock->step;
    *frame = (blw_clock_frame){(uint32_t)steps, blw_clock_alpha(clock), clock->step, (due - steps) * clock->step};
    return BLW_OK;
}

uint64_t blw_clock_step_count(const blw_clock* clock) {
    return (uint64_t)(clock->now / clock->step);
}

blw_time blw_clock_now(const blw_clock* clock) {
    return clock->now;
}

float blw_clock_alpha(const blw_clock* clock) {
    const float alpha = (float)((double)clock->remainder / (double)clock->step);
    return alpha < LARGEST_ALPHA ? alpha : LARGEST_ALPHA;
}

blw_result blw_clock_set_scale(blw_clock* clock, double scale, blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    BLWI_REQUIRE(scale >= 0 && scale <= DBL_MAX, error, "scale is %g, and must be finite and not negative", scale);
    clock->scale = scale;
    return BLW_OK;
}

double blw_clock_scale(const blw_clock* clock) {
    return clock->scale;
}

void blw_clock_set_paused(blw_clock* clock, bool paused) {
    clock->is_paused = paused;
}

bool blw_clock_is_paused(const blw_clock* clock) {
    return clock->is_paused;
}

blw_result blw_clock_set_recording(blw_clock* clock, double fps, blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    BLWI_REQUIRE(fps >= 0 && fps <= DBL_MAX, error, "fps is %g, and must be finite and not negative", fps);
    if (fps != clock->recording_fps) {
        clock->recording_fps = fps;
        clock->recorded_frames = 0;
    }
    return BLW_OK;
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_clock* clock = object;
    BLWI_SNAPSHOT_VALUE(snapshot, clock->now);
    BLWI_SNAPSHOT_VALUE(snapshot, clock->remainder);
    BLWI_SNAPSHOT_VALUE(snapshot, clock->scale);
    BLWI_SNAPSHOT_VALUE(snapshot, clock->recording_fps);
    BLWI_SNAPSHOT_VALUE(snapshot, clock->recorded_frames);
    BLWI_SNAPSHOT_VALUE(snapshot, clock->is_paused);
}

blwi_snapshot_subject blwi_clock_subject(const blw_clock* clock) {
    return (blwi_snapshot_subject){"clock", blw_hash((uintptr_t)clock, &clock->step, sizeof clock->step), walk, clock};
}

size_t blw_clock_snapshot_size(const blw_clock* clock) {
    return blwi_snapshot_size(blwi_clock_subject(clock));
}

blw_result blw_clock_save(const blw_clock* clock, void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    return blwi_snapshot_save(blwi_clock_subject(clock), buffer, size, error);
}

blw_result blw_clock_restore(blw_clock* clock, const void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(clock != NULL, error, "clock is NULL");
    return blwi_snapshot_restore(blwi_clock_subject(clock), buffer, size, error);
}

uint64_t blw_clock_hash(const blw_clock* clock) {
    const blw_time fields[] = {clock->step, clock->now};
    return blw_hash(0, fields, sizeof fields);
}
