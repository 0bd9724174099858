/* Random timelines, and what they should give, worked out plainly in double precision. */
#ifndef TESTS_TIMELINE_MODEL_H
#define TESTS_TIMELINE_MODEL_H

#include "timeline/fixture.h"

enum {
    MODEL_TRACKS = 17,
    MODEL_CLIPS = 3,
    MODEL_KEYS = 14,
    MODEL_WIDTH = 7
};

typedef struct model_key {
    blw_time time;
    blw_interpolation interpolation;
    blw_easing easing;
    float value[MODEL_WIDTH]; /* An int or a discrete value is a whole number here. */
    float in_tangent[MODEL_WIDTH];
    float out_tangent[MODEL_WIDTH];
} model_key;

typedef struct model_chain {
    model_key keys[MODEL_KEYS];
    size_t count;
} model_chain;

typedef struct model {
    model_chain chains[MODEL_CLIPS][MODEL_TRACKS];
    blw_time lengths[MODEL_CLIPS];
} model;

/* One track of each type, and enough floats for more than one group. */
blw_value_type model_type(blw_track track);
size_t model_width(blw_track track);

void model_make(random_source* random, model* made);
blw_result model_bake(const model* source, const blw_context* context, blw_timeline** timeline, blw_error* error);

/* Fails the test unless `got` is what the track should give at that clip time. */
void model_check(const model* source, blw_clip clip, blw_track track, blw_time time, const void* got);

#endif
