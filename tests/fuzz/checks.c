#include "checks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_TRACKS_CHECKED = 32
};

void check_failed(const char* condition, const char* file, int line) {
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

bool passed(blw_result result, blw_error* error) {
    CHECK(error->code == result);
    CHECK((error->message[0] != '\0') == (result != BLW_OK));
    CHECK(memchr(error->message, '\0', sizeof error->message) != NULL);
    *error = (blw_error){0};
    return result == BLW_OK;
}

void* exact_block(size_t count, size_t size) {
    void* block = calloc(count > 0 ? count : 1, size > 0 ? size : 1);
    CHECK(block != NULL);
    return block;
}

static void check_value(blw_track_info track, const float* value) {
    if (track.type == BLW_TYPE_INT || track.type == BLW_TYPE_DISCRETE) {
        return;
    }
    double squares = 0;
    for (size_t i = 0; i < track.size / sizeof *value; i++) {
        CHECK(isfinite(value[i]));
        squares += (double)value[i] * value[i];
    }
    CHECK(track.type != BLW_TYPE_QUAT || fabs(squares - 1) < 1e-4);
}

static void check_track(const blw_timeline* twin, const blw_batch* batch, const blw_sample* samples,
                        blw_output output) {
    const blw_track_info track = blw_timeline_track_info(twin, output.track);
    const blw_output alone = {.track = output.track, .data = exact_block(batch->count, track.size)};
    void* value = exact_block(1, track.size);
    CHECK(blw_timeline_sample(twin, batch, &alone, 1, NULL) == BLW_OK);
    CHECK(memcmp(output.data, alone.data, batch->count * track.size) == 0);
    for (size_t i = 0; i < batch->count; i++) {
        CHECK(blw_timeline_read(twin, samples[i], output.track, value, NULL) == BLW_OK);
        CHECK(memcmp(value, (const char*)output.data + i * track.size, track.size) == 0);
        check_value(track, value);
    }
    free(value);
    free(alone.data);
}

void check_sampling(const blw_timeline* timeline, const blw_timeline* twin, const blw_batch* batch) {
    blw_output outputs[MOST_TRACKS_CHECKED];
    uint32_t count = 0;
    for (; count < blw_timeline_track_count(timeline) && count < MOST_TRACKS_CHECKED; count++) {
        const size_t size = blw_timeline_track_info(timeline, count).size;
        outputs[count] = (blw_output){.track = count, .data = exact_block(batch->count, size)};
    }
    blw_sample* samples = exact_block(batch->count, sizeof *samples);
    blw_error error = {0};
    if (passed(blw_timeline_sample(timeline, batch, outputs, count, &error), &error)) {
        CHECK(blw_timeline_pack(timeline, batch, samples, 0, NULL) == BLW_OK);
        for (uint32_t i = 0; i < count; i++) {
            check_track(twin, batch, samples, outputs[i]);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        free(outputs[i].data);
    }
    free(samples);
}

void check_rewriting(blw_baked_item item, size_t stored_size) {
    size_t size = 0;
    CHECK(blw_baked_write(&item, 1, NULL, 0, &size, NULL) == BLW_OK);
    void* bytes = exact_block(size, 1);
    blw_baked file;
    CHECK(blw_baked_write(&item, 1, bytes, size, &size, NULL) == BLW_OK);
    CHECK(blw_baked_open(bytes, size, &file, NULL) == BLW_OK);
    CHECK(blw_baked_object_info(&file, 0).size == stored_size);
    free(bytes);
}
