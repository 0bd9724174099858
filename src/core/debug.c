#include "core/debug.h"

#include "core/error.h"
#include "core/vector.h"

#include <math.h>

static void append(blwi_debug* debug, blw_debug_shape shape) {
    if (debug->count < debug->desc.capacity) {
        debug->desc.shapes[debug->count] = shape;
    }
    debug->count++;
}

blw_result blwi_debug_begin(blwi_debug* debug, const blw_debug_desc* desc, const size_t* count, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "the debug desc is NULL");
    BLWI_REQUIRE(count != NULL, error, "count is NULL");
    BLWI_REQUIRE(desc->shapes != NULL || desc->capacity == 0, error, "shapes is NULL, but capacity is %zu",
                 desc->capacity);
    BLWI_REQUIRE(isfinite(desc->whisker_seconds) && desc->whisker_seconds >= 0, error,
                 "whisker_seconds must be finite and not negative");
    *debug = (blwi_debug){.desc = *desc};
    return BLW_OK;
}

void blwi_debug_link(blwi_debug* debug, blw_vec3 from, blw_vec3 to, float rest_length) {
    const blw_vec3 span = blwi_vec3_sub(to, from);
    const float length = sqrtf(blwi_vec3_dot(span, span));
    const float strain = rest_length > 0 ? (length - rest_length) / rest_length : 0;
    append(debug, (blw_debug_shape){from, to, strain, BLW_DEBUG_LINK});
}

void blwi_debug_whisker(blwi_debug* debug, blw_vec3 position, blw_vec3 velocity) {
    const float seconds = debug->desc.whisker_seconds;
    if (seconds > 0) {
        const blw_vec3 tip = blwi_vec3_add(position, blwi_vec3_scale(velocity, seconds));
        append(debug, (blw_debug_shape){position, tip, 0, BLW_DEBUG_WHISKER});
    }
}

void blwi_debug_particle(blwi_debug* debug, blw_vec3 position, bool is_pinned) {
    append(debug, (blw_debug_shape){position, position, 0, is_pinned ? BLW_DEBUG_PIN : BLW_DEBUG_PARTICLE});
}
