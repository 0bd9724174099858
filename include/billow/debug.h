/* Debug geometry: what the spring and cloth solvers hand to an engine's line renderer.
 *
 * A solver's _debug call lists its links, then its velocity whiskers, then its particles, so drawing in order puts
 * the dots on top. It writes the shapes that fit and counts them all: call it with a capacity of 0 to size a buffer. */
#ifndef BILLOW_DEBUG_H
#define BILLOW_DEBUG_H

#include "billow/base.h"
#include "billow/geometry.h"

/* Later releases may add kinds, so skip those that you do not know. */
typedef enum blw_debug_kind {
    BLW_DEBUG_LINK = 0, /* A segment between two linked particles. */
    BLW_DEBUG_WHISKER,  /* A segment from a free particle along its velocity. */
    BLW_DEBUG_PARTICLE, /* A dot on a free particle. */
    BLW_DEBUG_PIN       /* A dot on a pinned particle. */
} blw_debug_kind;

typedef struct blw_debug_shape {
    blw_vec3 from;
    blw_vec3 to;  /* A dot has its centre in both ends. */
    float strain; /* Of a link: (length - rest) / rest. 0 for other kinds, and for a link of no rest length. */
    blw_debug_kind kind;
} blw_debug_shape;

typedef struct blw_debug_desc {
    blw_debug_shape* shapes; /* May be NULL if the capacity is 0. */
    size_t capacity;
    float whisker_seconds; /* A whisker is the velocity times this. Not negative; 0 leaves whiskers out. */
} blw_debug_desc;

#endif
