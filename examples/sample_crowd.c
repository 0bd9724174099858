/* The main job: declare a clip once, store one start time an entity, and sample them all in one call. */
#include <billow/billow.h>

#include <stdio.h>

enum {
    COUNT = 10000
};

typedef struct enemy {
    float x;
    int health;
} enemy;

static enemy enemies[COUNT];
static blw_time started[COUNT];

int main(void) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    blw_track x = blw_add_float_track(builder, "x", 0.0f);
    blw_clip patrol = blw_add_clip(builder, "patrol");
    blw_chain* keys = blw_key_track(builder, patrol, x);
    blw_key(keys, 0.0f, 0, NULL);
    blw_key(keys, 100.0f, blw_seconds(1), NULL);
    blw_hold(keys, blw_seconds(2));
    blw_key(keys, 0.0f, blw_seconds(1), &blw_ease_in_out);

    blw_error error;
    blw_timeline* timeline;
    blw_result result = blw_timeline_bake(builder, &timeline, &error);
    blw_timeline_builder_destroy(builder);

    for (int i = 0; i < COUNT; i++) {
        started[i] = blw_milliseconds(-i);
    }
    for (int frame = 0; frame <= 240 && result == BLW_OK; frame++) {
        blw_batch batch = {
            .now = blw_frames(frame, 60), .count = COUNT, .started = started, .clip = patrol, .wrap = BLW_LOOP};
        blw_output output = {.track = x, .data = &enemies[0].x, .stride = sizeof enemies[0]};
        result = blw_timeline_sample(timeline, &batch, &output, 1, &error);
        if (frame % 30 == 0) {
            printf("%.1f s: the first is at %5.1f, the last at %5.1f\n", frame / 60.0, enemies[0].x,
                   enemies[COUNT - 1].x);
        }
    }
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    blw_timeline_destroy(timeline);
    return result == BLW_OK ? 0 : 1;
}
