/* Reading a blw_playback_desc, for the pool and for a clip player. */
#ifndef BLWI_PLAYBACK_DESC_H
#define BLWI_PLAYBACK_DESC_H

#include "billow/playback.h"
#include "clip/wrap.h"

typedef struct blwi_binding_list {
    const blw_binding* items;
    size_t count;
} blwi_binding_list;

/* Checks all of a desc, which may be NULL, and gives its bindings. */
blw_result blwi_playback_desc_check(const blw_playback_desc* desc, blwi_binding_list* bindings, blw_error* error);

blw_result blwi_playback_binding_check(const blw_timeline* timeline, const blw_binding* binding, blw_error* error);

/* `name` is the field or the argument, for the message. */
blw_result blwi_playback_speed_check(float speed, const char* name, blw_error* error);

/* For a desc that has passed. */
blwi_wrap_rule blwi_playback_desc_rule(const blw_playback_desc* desc);

static inline float blwi_playback_desc_speed(const blw_playback_desc* desc) {
    return desc->speed != 0 ? desc->speed : 1.0f;
}

#endif
