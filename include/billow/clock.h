/* A fixed-step clock. It turns the uneven time between frames into a number of equal steps:
 *
 *     blw_clock_frame frame;
 *     blw_clock_advance(clock, real_elapsed, &frame, NULL);
 *     for (uint32_t i = 0; i < frame.steps; i++) {
 *         simulate(frame.step);
 *     }
 *     draw(frame.alpha);
 *
 * The time scale changes how many steps run, never their length, so nothing downstream scales again. */
#ifndef BILLOW_CLOCK_H
#define BILLOW_CLOCK_H

#include "billow/save.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_clock blw_clock;

typedef struct blw_clock_desc {
    blw_time step;      /* Default 1/60 s. */
    uint32_t max_steps; /* In one frame. Default 5. */
} blw_clock_desc;

typedef struct blw_clock_frame {
    uint32_t steps;   /* To run now. */
    float alpha;      /* How far into the next step the frame is: at least 0, and under 1. */
    blw_time step;    /* The length of each. */
    blw_time dropped; /* The whole steps past max_steps, as scaled time. They never run. */
} blw_clock_frame;

/* The clock starts at time 0 and scale 1. `desc` may be NULL. */
BLW_API blw_result blw_clock_create(const blw_context* context, const blw_clock_desc* desc, blw_clock** clock,
                                    blw_error* error);
BLW_API void blw_clock_destroy(blw_clock* clock);

/* Takes the real time since the last frame, which is not negative. */
BLW_API blw_result blw_clock_advance(blw_clock* clock, blw_time elapsed, blw_clock_frame* frame, blw_error* error);

/* All the steps handed out so far, and the simulated time at their end. */
BLW_API uint64_t blw_clock_step_count(const blw_clock* clock);
BLW_API blw_time blw_clock_now(const blw_clock* clock);

BLW_API float blw_clock_alpha(const blw_clock* clock);

/* The scale is finite and not negative. */
BLW_API blw_result blw_clock_set_scale(blw_clock* clock, double scale, blw_error* error);
BLW_API double blw_clock_scale(const blw_clock* clock);

/* A paused clock takes no time. It keeps its scale and its alpha. */
BLW_API void blw_clock_set_paused(blw_clock* clock, bool paused);
BLW_API bool blw_clock_is_paused(const blw_clock* clock);

/* For capturing video: each frame then counts as exactly 1/fps s, whatever time passed, and no step is dropped.
 * Scale and pause still apply. An fps of 0 returns to real time. */
BLW_API blw_result blw_clock_set_recording(blw_clock* clock, double fps, blw_error* error);

BLW_API size_t blw_clock_snapshot_size(const blw_clock* clock);
BLW_API blw_result blw_clock_save(const blw_clock* clock, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_clock_restore(blw_clock* clock, const void* buffer, size_t size, blw_error* error);

/* Covers the step and the step count. The rest follows each machine's own frame rate. */
BLW_API uint64_t blw_clock_hash(const blw_clock* clock);

/* Saves (save.h) */

/* A save has all that a snapshot has. A clock with another step refuses it with BLW_ERROR_UNSUPPORTED. */
BLW_API void blw_save_add_clock(blw_save_table* table, const char* name, blw_clock* clock);

#ifdef __cplusplus
}
#endif

#endif
