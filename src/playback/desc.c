#include "playback/desc.h"

#include "core/destination.h"
#include "core/error.h"

blw_result blwi_playback_binding_check(const blw_timeline* timeline, const blw_binding* binding, blw_error* error) {
    const blw_track_info track = blw_timeline_track_info(timeline, binding->track);
    BLWI_REQUIRE(track.name != NULL, error, "track is %u, and the timeline has %u tracks", (unsigned)binding->track,
                 (unsigned)blw_timeline_track_count(timeline));
    return blwi_destination_check(binding->destination, track.type == BLW_TYPE_DISCRETE ? 1 : _Alignof(float), error);
}

static blw_result list_bindings(const blw_playback_desc* desc, blwi_binding_list* bindings, blw_error* error) {
    const blw_binding* single = &desc->binding;
    const bool has_single =
        single->destination.data != NULL || single->destination.resolve != NULL || single->track > 0;
    BLWI_REQUIRE(!has_single || desc->bindings == NULL, error, "desc has both binding and bindings");
    BLWI_REQUIRE(desc->bindings != NULL || desc->binding_count == 0, error, "desc.bindings is NULL");
    *bindings = has_single ? (blwi_binding_list){single, 1} : (blwi_binding_list){desc->bindings, desc->binding_count};
    for (size_t i = 0; i < bindings->count; i++) {
        BLWI_TRY_IN(blwi_playback_binding_check(desc->timeline, &bindings->items[i], error), error,
                    has_single ? "desc.binding" : "desc.bindings[%zu]", i);
    }
    return BLW_OK;
}

blw_result blwi_playback_speed_check(float speed, const char* name, blw_error* error) {
    BLWI_REQUIRE(speed == 0 || (speed >= 1e-6f && speed <= 1e6f), error, "%s is %g, and must be 0, or from 1e-6 to 1e6",
                 name, (double)speed);
    return BLW_OK;
}

blw_result blwi_playback_desc_check(const blw_playback_desc* desc, blwi_binding_list* bindings, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "desc.timeline is NULL");
    const uint32_t clip_count = blw_timeline_clip_count(desc->timeline);
    BLWI_REQUIRE(desc->clip < clip_count, error, "desc.clip is %u, and the timeline has %u clips", (unsigned)desc->clip,
                 (unsigned)clip_count);
    BLWI_REQUIRE(desc->wrap <= BLW_CLAMP, error, "desc.wrap is %d, which is no wrap mode", desc->wrap);
    BLWI_REQUIRE(desc->duration >= 0 && desc->duration < BLWI_CLIP_LENGTH_LIMIT, error,
                 "desc.duration must be from 0 to under 2^48 ticks");
    BLWI_REQUIRE(desc->has_start || desc->start == 0, error, "desc.start is set, and desc.has_start is not");
    BLWI_TRY(blwi_playback_speed_check(desc->speed, "desc.speed", error));
    return list_bindings(desc, bindings, error);
}

blwi_wrap_rule blwi_playback_desc_rule(const blw_playback_desc* desc) {
    return (blwi_wrap_rule){.length = blw_timeline_clip_info(desc->timeline, desc->clip).length,
                            .duration = desc->duration,
                            .wrap = desc->wrap,
                            .reverse = desc->reverse};
}
