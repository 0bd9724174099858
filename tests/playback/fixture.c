#include "playback/fixture.h"

#include "billow/ease.h"
#include "billow/timeline_builder.h"
#include "support/test.h"

static void key_one_second(blw_timeline_builder* builder, blw_track track, const void* from, const void* to,
                           const blw_easing* easing) {
    blw_chain* keys = blw_key_track(builder, CLIP_BLINK, track);
    blw_key_value(keys, from, 0, NULL);
    blw_key_value(keys, to, blw_seconds(1), easing);
}

static void add_plateau(blw_timeline_builder* builder, float scale) {
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "plateau"), TRACK_X);
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 100 * scale, blw_seconds(1), NULL);
    blw_hold(keys, blw_seconds(2));
    blw_key(keys, 0, blw_seconds(1), NULL);
    blw_add_event(builder, CLIP_PLATEAU, 0, 'a');
    blw_add_event(builder, CLIP_PLATEAU, blw_seconds(1), 'b');
    blw_add_event(builder, CLIP_PLATEAU, blw_seconds(4), 'c');
}

blw_timeline* fixture_timeline(const blw_context* context, float scale) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    blw_add_float_track(builder, "x", 0);
    blw_add_float_track(builder, "y", -1);
    blw_add_int_track(builder, "frame", 0);
    blw_add_vec3_track(builder, "place", (blw_vec3){0});
    blw_add_quat_track(builder, "rotation", (blw_quat){0, 0, 0, 1});
    blw_add_track(builder, &(blw_track_desc){"weights", BLW_TYPE_FLOAT_ARRAY, WEIGHT_COUNT * sizeof(float), NULL});
    blw_add_track(builder, &(blw_track_desc){"tag", BLW_TYPE_DISCRETE, 3, NULL});
    add_plateau(builder, scale);

    const float rising[WEIGHT_COUNT] = {1, 2, 3, 4, 5, 6};
    const float falling[WEIGHT_COUNT] = {9, 7, 5, 3, 1, -1};
    blw_add_clip(builder, "blink");
    key_one_second(builder, TRACK_Y, &(float){0}, &(float){10}, NULL);
    key_one_second(builder, TRACK_FRAME, &(int32_t){0}, &(int32_t){3}, NULL);
    key_one_second(builder, TRACK_PLACE, rising, falling, &blw_ease_bounce_out);
    key_one_second(builder, TRACK_ROTATION, rising, falling, NULL);
    key_one_second(builder, TRACK_WEIGHTS, rising, falling, &blw_ease_in);
    key_one_second(builder, TRACK_TAG, "on", "of", NULL);
    blw_add_event(builder, blw_add_clip(builder, "instant"), 0, 'i');

    blw_timeline* timeline;
    blw_error error;
    assert_ok(blw_timeline_bake(builder, &timeline, &error), error);
    blw_timeline_builder_destroy(builder);
    return timeline;
}
