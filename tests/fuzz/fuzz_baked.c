/* The container, and its timelines and curves: load, sample, and write again. */
#include "../support/seal.h"
#include "billow/curve.h"
#include "checks.h"

#include <math.h>
#include <stdlib.h>

enum {
    ENTITIES = 83,
    MOST_EVENTS = 8,
    MOST_CLIPS_ALONE = 3
};

static const blw_context scalar = {.backend = BLW_BACKEND_SCALAR};

/* In the first clips one by one, and then in all at once. */
static void use_timeline(const blw_timeline* timeline, const blw_timeline* twin) {
    const uint32_t clip_count = blw_timeline_clip_count(timeline);
    for (blw_clip round = 0; round <= MOST_CLIPS_ALONE; round++) {
        blw_clip clips[ENTITIES];
        blw_time elapsed[ENTITIES];
        for (uint32_t i = 0; i < ENTITIES; i++) {
            clips[i] = round < MOST_CLIPS_ALONE ? round : i % (clip_count + 1);
            elapsed[i] = blw_timeline_clip_info(timeline, clips[i]).length * i / (ENTITIES - 2);
        }
        const blw_batch batch = {.count = ENTITIES,
                                 .elapsed = elapsed,
                                 .clips = clips,
                                 .clips_stride = round < MOST_CLIPS_ALONE ? BLW_SAME : 0,
                                 .wrap = (blw_wrap)(round % 3)};
        check_sampling(timeline, twin, &batch);
        blw_event events[MOST_EVENTS];
        blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
        CHECK(blw_timeline_events(timeline, &batch, -BLW_TICKS_PER_SECOND, &list, NULL) == BLW_OK);
    }
}

static void check_timeline(const blw_baked* file) {
    blw_timeline* timeline = NULL;
    blw_timeline* twin = NULL;
    blw_error error = {0};
    if (passed(blw_timeline_load(NULL, file, NULL, &timeline, &error), &error)) {
        CHECK(blw_timeline_load(&scalar, file, NULL, &twin, NULL) == BLW_OK);
        use_timeline(timeline, twin);
        check_rewriting(blw_timeline_item(NULL, timeline), blw_baked_object_info(file, 0).size);
    }
    blw_timeline_destroy(twin);
    blw_timeline_destroy(timeline);
}

static void check_curve(const blw_baked* file) {
    blw_curve* curve = NULL;
    blw_error error = {0};
    if (passed(blw_curve_load(NULL, file, NULL, &curve, &error), &error)) {
        float values[ENTITIES];
        for (int i = 0; i < ENTITIES; i++) {
            values[i] = (float)i / (ENTITIES - 2);
        }
        CHECK(blw_curve_evaluate(curve, &(blw_curve_batch){.count = ENTITIES, .input = values, .output = values},
                                 NULL) == BLW_OK);
        for (int i = 0; i < ENTITIES; i++) {
            CHECK(isfinite(values[i]));
        }
        check_rewriting(blw_curve_item(NULL, curve), blw_baked_object_info(file, 0).size);
    }
    blw_curve_destroy(curve);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    blw_baked file;
    blw_error error = {0};
    passed(blw_baked_open(data, size, &file, &error), &error);
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    if (passed(blw_baked_open(sealed, size, &file, &error), &error)) {
        for (uint32_t i = 0; i < file.count; i++) {
            const blw_baked object = blw_baked_select(&file, i);
            check_timeline(&object);
            check_curve(&object);
        }
    }
    free(sealed);
    return 0;
}
