/* Bakes a ramp from 0 to 100 over a second, and samples two entities. */
#include <billow/billow.h>

#include <stdio.h>

int main(void) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_track track = blw_add_float_track(builder, "x", 0);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "ramp"), track);
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 100, blw_seconds(1), &blw_ease_linear);

    const blw_time started[2] = {blw_seconds(0.75), 0};
    float x[2] = {0};
    const blw_batch batch = {.now = blw_seconds(1), .started = started, .count = 2};
    blw_timeline* timeline = NULL;
    blw_error error;
    if (blw_timeline_bake(builder, &timeline, &error) != BLW_OK ||
        blw_timeline_sample(timeline, &batch, &(blw_output){.track = track, .data = x}, 1, &error) != BLW_OK) {
        puts(error.message);
    }
    blw_timeline_destroy(timeline);
    blw_timeline_builder_destroy(builder);
    return x[0] > 24.99F && x[0] < 25.01F && x[1] == 100 ? 0 : 1;
}
