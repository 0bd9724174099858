/* The timeline builder, then sampling and events. The input is a script of calls, which runs once for the scalar
 * backend and once for the best one. Most bytes stand for sensible arguments, and a few for any bits at all. */
#include "billow/ease.h"
#include "billow/timeline_builder.h"
#include "checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CHAINS = 16,
    MOST_FLOATS = 12,
    MOST_ENTITIES = 19,
    MOST_EVENTS = 8,
    MOST_BAKED_BYTES = 1 << 20,
    EXTREME = 240, /* Bytes from here on choose an extreme value. */
    RAW = 255      /* This one is followed by the value's own bytes. */
};

typedef struct script {
    const uint8_t* data;
    size_t size;
} script;

typedef struct author {
    blw_timeline_builder* builder;
    uint32_t track_count;
    blw_clip clip;
    blw_value_type types[MOST_CHAINS];
    blw_track track;
    blw_chain* keys;
    blw_time time; /* Of the chain's last key. */
} author;

/* Zeros once the script has run out. */
static uint8_t take_byte(script* input) {
    if (input->size == 0) {
        return 0;
    }
    input->size--;
    return *input->data++;
}

static void take_raw(script* input, void* value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t*)value)[i] = take_byte(input);
    }
}

static float take_float(script* input) {
    static const float extremes[] = {0, -0.0F, 1, -1, 1e30F, -1e30F, 1e-30F, 1e-40F, 1e8F, 1e-6F, 16777216, 1e19F};
    const size_t choice = take_byte(input);
    float value = ((float)choice - 100) / 32;
    if (choice == RAW) {
        take_raw(input, &value, sizeof value);
    } else if (choice >= EXTREME) {
        value = extremes[(choice - EXTREME) % (sizeof extremes / sizeof extremes[0])];
    }
    return value;
}

static blw_time take_time(script* input) {
    const uint8_t choice = take_byte(input);
    blw_time time = blw_frames(choice, 60);
    if (choice == RAW) {
        take_raw(input, &time, sizeof time);
    } else if (choice >= EXTREME) {
        time = (INT64_C(1) << (take_byte(input) % 63U)) - choice % 2;
    }
    return time;
}

static const blw_easing* take_easing(script* input, blw_easing* storage) {
    double numbers[4];
    switch (take_byte(input) % 8) {
    case 0:
        CHECK(blw_easing_find(blw_easing_name(take_byte(input) % 64U), storage, NULL) == BLW_OK);
        return storage;
    case 1:
        for (size_t i = 0; i < 4; i++) {
            numbers[i] = i % 2 == 0 ? take_byte(input) / 255.0 : take_float(input);
        }
        *storage = blw_easing_bezier(numbers[0], numbers[1], numbers[2], numbers[3]);
        return storage;
    case 2:
        numbers[0] = take_byte(input);
        *storage = blw_easing_steps((uint32_t)numbers[0] + 2, (blw_easing_jump)(take_byte(input) % 4));
        return storage;
    default:
        return NULL;
    }
}

static void take_value(script* input, blw_value_type type, float value[MOST_FLOATS]) {
    for (size_t i = 0; i < MOST_FLOATS; i++) {
        value[i] = i < 4 ? take_float(input) : value[i - 4];
    }
    if (type == BLW_TYPE_INT && value[0] > -2e9F && value[0] < 2e9F) {
        memcpy(value, &(int32_t){(int32_t)value[0]}, sizeof(int32_t));
    }
}

static void start_track(script* input, author* at) {
    if (at->track_count == MOST_CHAINS) {
        return;
    }
    char name[16];
    float value[MOST_FLOATS];
    (void)snprintf(name, sizeof name, "%u", (unsigned)at->track_count);
    blw_track_desc desc = {.name = name, .type = (blw_value_type)(take_byte(input) % 8), .default_value = value};
    if (desc.type == BLW_TYPE_FLOAT_ARRAY || desc.type == BLW_TYPE_DISCRETE) {
        desc.size = (size_t)(1 + take_byte(input) % MOST_FLOATS) * (desc.type == BLW_TYPE_DISCRETE ? 3 : 4);
    }
    take_value(input, desc.type, value);
    at->track = at->track_count++;
    at->types[at->track] = desc.type;
    at->keys = blw_key_track(at->builder, at->clip, blw_add_track(at->builder, &desc));
    at->time = 0;
}

static void add_key(script* input, author* at, bool absolute) {
    float value[MOST_FLOATS];
    float tangents[2][MOST_FLOATS];
    blw_easing storage;
    const blw_value_type type = at->types[at->track];
    const blw_time duration = take_time(input);
    at->time = (blw_time)((uint64_t)at->time + (uint64_t)duration);
    take_value(input, type, value);
    if (!absolute) {
        blw_key_value(at->keys, value, duration, type == BLW_TYPE_DISCRETE ? NULL : take_easing(input, &storage));
        return;
    }
    blw_key_desc key = {.time = at->time, .value = value, .interpolation = (blw_interpolation)(take_byte(input) % 3)};
    if (key.interpolation == BLW_INTERPOLATE_HERMITE) {
        take_value(input, BLW_TYPE_FLOAT, tangents[0]);
        take_value(input, BLW_TYPE_FLOAT, tangents[1]);
        key.in_tangent = tangents[0];
        key.out_tangent = tangents[1];
    }
    blw_key_at(at->keys, &key);
}

static void make_call(script* input, author* at) {
    const uint8_t call = take_byte(input) % 16;
    if (call == 0) {
        start_track(input, at);
    } else if (call <= 2) {
        at->clip = call == 1 ? blw_add_clip(at->builder, NULL) : at->clip;
        at->track = take_byte(input) % at->track_count;
        at->keys = blw_key_track(at->builder, at->clip, at->track);
        at->time = 0;
    } else if (call == 3) {
        const blw_time duration = take_time(input);
        at->time = (blw_time)((uint64_t)at->time + (uint64_t)duration);
        blw_hold(at->keys, duration);
    } else if (call == 4) {
        const uint8_t quarters = take_byte(input) % 5;
        blw_add_event(at->builder, at->clip, at->time / 4 * quarters, quarters);
    } else {
        add_key(input, at, call <= 8);
    }
}

static blw_timeline* build(script input, blw_backend backend) {
    author at = {.builder = blw_timeline_builder_create(&(blw_context){.backend = backend})};
    blw_timeline_builder_configure(at.builder, &(blw_timeline_desc){.max_bytes = MOST_BAKED_BYTES});
    at.clip = blw_add_clip(at.builder, "first");
    start_track(&input, &at);
    while (input.size > 0) {
        make_call(&input, &at);
    }
    blw_timeline* timeline = NULL;
    blw_error error = {0};
    CHECK(passed(blw_timeline_bake(at.builder, &timeline, &error), &error) == (timeline != NULL));
    blw_timeline_builder_destroy(at.builder);
    return timeline;
}

static void check_events(const blw_timeline* timeline, const blw_batch* batch, blw_time since) {
    blw_event events[MOST_EVENTS];
    blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
    blw_error error = {0};
    if (!passed(blw_timeline_events(timeline, batch, since, &list, &error), &error)) {
        return;
    }
    CHECK(list.count == MOST_EVENTS || (list.count < MOST_EVENTS && list.dropped == 0));
    for (size_t i = 0; i < list.count; i++) {
        CHECK(events[i].entity < batch->count && (i == 0 || events[i - 1].entity <= events[i].entity));
        CHECK(events[i].time >= 0 && events[i].time <= blw_timeline_clip_info(timeline, events[i].clip).length);
    }
}

static void play(script input, const blw_timeline* timeline, const blw_timeline* twin) {
    blw_time times[MOST_ENTITIES];
    blw_clip clips[MOST_ENTITIES];
    blw_wrap wraps[MOST_ENTITIES];
    float speeds[MOST_ENTITIES];
    const uint8_t options = take_byte(&input);
    blw_batch batch = {
        .started = (options & 1U) != 0 ? times : NULL,
        .elapsed = (options & 1U) != 0 ? NULL : times,
        .clips = (options & 2U) != 0 ? clips : NULL,
        .wraps = (options & 4U) != 0 ? wraps : NULL,
        .speeds = (options & 8U) != 0 ? speeds : NULL,
        .reverse = (options & 16U) != 0,
        .duration = (options & 32U) != 0 ? take_time(&input) : 0,
        .wrap = (blw_wrap)(options / 64),
    };
    batch.count = 1 + take_byte(&input) % (size_t)MOST_ENTITIES;
    batch.now = take_time(&input);
    const blw_time since = take_time(&input);
    for (size_t i = 0; i < batch.count; i++) {
        const uint8_t choice = take_byte(&input);
        wraps[i] = choice % 5;
        clips[i] = choice == RAW ? BLW_NONE : choice / 4U % (blw_timeline_clip_count(timeline) + 1);
        times[i] = take_time(&input);
        speeds[i] = take_float(&input);
    }
    check_sampling(timeline, twin, &batch);
    check_events(timeline, &batch, since);
}

/* The first byte is the length of the part that describes the batch. The builder's calls follow that. */
/* Whatever bakes must pass the loader's checks. Destroys the timeline, and gives the loaded one. */
static blw_timeline* through_a_file(blw_timeline* timeline) {
    const blw_baked_item item = blw_timeline_item(NULL, timeline);
    size_t size = 0;
    CHECK(blw_baked_write(&item, 1, NULL, 0, &size, NULL) == BLW_OK);
    void* bytes = exact_block(size, 1);
    CHECK(blw_baked_write(&item, 1, bytes, size, &size, NULL) == BLW_OK);
    blw_timeline_destroy(timeline);
    blw_baked file;
    CHECK(blw_baked_open(bytes, size, &file, NULL) == BLW_OK);
    CHECK(blw_timeline_load(&(blw_context){.backend = BLW_BACKEND_SCALAR}, &file, NULL, &timeline, NULL) == BLW_OK);
    free(bytes);
    return timeline;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (size == 0 || data[0] >= size) {
        return 0;
    }
    const script batch = {data + 1, data[0]};
    const script calls = {batch.data + batch.size, size - 1 - batch.size};
    blw_timeline* timeline = build(calls, BLW_BACKEND_BEST);
    if (timeline != NULL) {
        blw_timeline* twin = build(calls, BLW_BACKEND_SCALAR);
        CHECK(twin != NULL);
        twin = through_a_file(twin);
        play(batch, timeline, twin);
        blw_timeline_destroy(twin);
    }
    blw_timeline_destroy(timeline);
    return 0;
}
