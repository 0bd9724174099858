/* A clock's record. */
#ifndef BLWI_CORE_CLOCK_H
#define BLWI_CORE_CLOCK_H

#include "billow/clock.h"
#include "core/snapshot.h"

struct blw_clock {
    blw_context context;
    blw_time step;
    uint32_t max_steps;

    blw_time now;
    blw_time remainder; /* Scaled time that is short of a step. */
    double scale;
    double recording_fps;
    int64_t recorded_frames;
    bool is_paused;
};

blwi_snapshot_subject blwi_clock_subject(const blw_clock* clock);

#endif
