/* The timeline that the playback tests play. */
#ifndef TESTS_PLAYBACK_FIXTURE_H
#define TESTS_PLAYBACK_FIXTURE_H

#include "billow/timeline.h"

enum {
    TRACK_X,        /* A float. */
    TRACK_Y,        /* A float whose default is -1. */
    TRACK_FRAME,    /* An int. */
    TRACK_PLACE,    /* A vec3. */
    TRACK_ROTATION, /* A rotation. */
    TRACK_WEIGHTS,  /* WEIGHT_COUNT floats. */
    TRACK_TAG,      /* Three discrete bytes. */
    TRACK_COUNT,
    WEIGHT_COUNT = 6
};

enum {
    CLIP_PLATEAU, /* x: 0; 100 after 1 s; hold 2 s; 0 after 1 s. The events 'a', 'b' and 'c' at 0, 1 and 4 s. */
    CLIP_BLINK,   /* 1 s, in which every other track moves. */
    CLIP_INSTANT, /* No length, and the event 'i'. */
    CLIP_COUNT
};

/* `scale` multiplies x. */
blw_timeline* fixture_timeline(const blw_context* context, float scale);

#endif
