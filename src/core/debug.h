/* The one writer of debug geometry. A solver begins it, lists links, whiskers and particles in that order, and then
 * reads `count`. */
#ifndef BLWI_CORE_DEBUG_H
#define BLWI_CORE_DEBUG_H

#include "billow/debug.h"

typedef struct blwi_debug {
    blw_debug_desc desc;
    size_t count; /* With the shapes that did not fit. */
} blwi_debug;

/* Checks the caller's desc, and that there is somewhere to put the count. */
blw_result blwi_debug_begin(blwi_debug* debug, const blw_debug_desc* desc, const size_t* count, blw_error* error);

void blwi_debug_link(blwi_debug* debug, blw_vec3 from, blw_vec3 to, float rest_length);

/* For a free particle. The velocity is per second. Does nothing if the caller wants no whiskers. */
void blwi_debug_whisker(blwi_debug* debug, blw_vec3 position, blw_vec3 velocity);

void blwi_debug_particle(blwi_debug* debug, blw_vec3 position, bool is_pinned);

#endif
