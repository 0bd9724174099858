/* A timeline as it is authored. */
#ifndef BLWI_TIMELINE_BUILDER_H
#define BLWI_TIMELINE_BUILDER_H

#include "billow/timeline_builder.h"
#include "clip/crossing.h"
#include "core/error.h"
#include "core/names.h"
#include "ease/fit.h"

enum {
    BLWI_MOST_CLIPS = 65536
};

/* An easing, as a stretch of the builder's fitted pieces. A count of 0 is linear. */
typedef struct blwi_fit_ref {
    uint32_t first;
    uint32_t count;
    bool curved;
} blwi_fit_ref;

typedef struct blwi_key {
    blw_time time;
    blw_interpolation interpolation;
    blwi_fit_ref easing;
    size_t tangents; /* Where its in-tangent and then its out-tangent are in the chain's, or SIZE_MAX if it has none. */
} blwi_key;

struct blw_chain {
    blw_timeline_builder* builder;
    blw_clip clip;
    blw_track track;
    BLWI_ARRAY(blwi_key) keys;
    BLWI_ARRAY(unsigned char) values;
    BLWI_ARRAY(float) tangents;
};

typedef struct blwi_track_plan {
    blw_value_type type;
    size_t size;
    size_t default_value; /* Where it is in the builder's defaults. A multiple of 4. */
} blwi_track_plan;

typedef struct blwi_planned_event {
    blw_clip clip;
    blwi_clip_event event;
    size_t order;
} blwi_planned_event;

struct blw_timeline_builder {
    blw_context context;
    blw_error error;
    blw_timeline_desc options;

    blwi_names track_names;
    BLWI_ARRAY(blwi_track_plan) tracks;
    BLWI_ARRAY(unsigned char) defaults;

    blwi_names clip_names;
    BLWI_ARRAY(blw_time) clip_lengths;
    BLWI_ARRAY(blwi_planned_event) events;

    blwi_names chain_names; /* "clip/track", by number, to refuse a second chain. */
    BLWI_ARRAY(blw_chain*) chains;

    blwi_names fit_names; /* The digest of each easing in `fits`. */
    BLWI_ARRAY(blwi_fit_ref) fits;
    BLWI_ARRAY(blwi_fit_piece) fit_pieces;
};

static inline bool blwi_builder_is_ok(const blw_timeline_builder* builder) {
    return builder != NULL && builder->error.code == BLW_OK;
}

/* Checks a track's type and size, and gives the bytes in one value. */
blw_result blwi_value_size(const blw_track_desc* desc, size_t* size, blw_error* error);

/* Checks a value of the track's type, and writes the form in which it is stored. */
blw_result blwi_store_value(const blwi_track_plan* track, const void* value, void* stored, blw_error* error);
blw_result blwi_store_floats(const void* values, size_t count, float* stored, blw_error* error);

/* Puts the chain's clip and track before the error's message. */
void blwi_chain_prefix_error(const blw_chain* chain, blw_error* error);

#endif
