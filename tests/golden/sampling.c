/* Every named easing, and every type of track under every kind of batch. */
#include "scenarios.h"

enum {
    MAX_FLOATS = 8,
    CLIPS = 4,
    FRAMES = 24,
    EVENT_CAPACITY = 256
};

blw_easing draw_easing(trial* self) {
    uint32_t count = 0;
    while (blw_easing_name(count) != NULL) {
        count++;
    }
    blw_easing easing;
    must(self, blw_easing_find(blw_easing_name(random_below(&self->random, count)), &easing, &self->error));
    return easing;
}

void draw_keys(trial* self, blw_chain* keys, size_t count, float low, float high) {
    blw_time time = 0;
    for (size_t i = 0; i < count; i++) {
        float value[MAX_FLOATS];
        float tangent[MAX_FLOATS];
        draw_floats(self, value, MAX_FLOATS, low, high);
        draw_floats(self, tangent, MAX_FLOATS, -0.5F, 0.5F);
        const blw_easing easing = draw_easing(self);
        blw_key_desc key = {.time = time, .value = value, .in_tangent = tangent, .out_tangent = tangent};
        switch (random_below(&self->random, 6)) {
        case 0:
            key.interpolation = BLW_INTERPOLATE_STEP;
            break;
        case 1:
            key.interpolation = BLW_INTERPOLATE_HERMITE;
            break;
        case 2:
            key.easing = &easing;
            break;
        default:
            break;
        }
        blw_key_at(keys, &key);
        time += random_between(&self->random, blw_seconds(1), blw_seconds(3)) / (blw_time)count;
    }
}

void run_easings(trial* self) {
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) {
        blw_easing easing;
        blw_curve* curve = NULL;
        must(self, blw_easing_find(blw_easing_name(i), &easing, &self->error));
        must(self, blw_curve_create(&self->context, &(blw_curve_desc){.easing = &easing}, &curve, &self->error));
        float values[ENTITIES];
        draw_floats(self, values, ENTITIES, -0.05F, 1.05F);
        for (size_t k = 0; k < ENTITIES; k++) {
            const double exact = blw_easing_evaluate(&easing, values[k]);
            record(self, &exact, sizeof exact);
        }
        const blw_curve_batch batch = {.count = ENTITIES, .input = values, .output = values};
        must(self, blw_curve_evaluate(curve, &batch, &self->error));
        record(self, values, sizeof values);
        blw_curve_destroy(curve);
    }
}

static const blw_track_desc tracks[] = {
    {.name = "float", .type = BLW_TYPE_FLOAT},
    {.name = "vec2", .type = BLW_TYPE_VEC2},
    {.name = "vec3", .type = BLW_TYPE_VEC3},
    {.name = "vec4", .type = BLW_TYPE_VEC4},
    {.name = "array", .type = BLW_TYPE_FLOAT_ARRAY, .size = 7 * sizeof(float)},
    {.name = "quat", .type = BLW_TYPE_QUAT},
    {.name = "int", .type = BLW_TYPE_INT},
    {.name = "discrete", .type = BLW_TYPE_DISCRETE, .size = sizeof(int32_t)},
};

enum {
    TRACKS = sizeof tracks / sizeof tracks[0]
};

static void draw_whole_keys(trial* self, blw_chain* keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int32_t value = (int32_t)random_between(&self->random, -1000, 1000);
        blw_key_value(keys, &value, random_between(&self->random, 0, blw_seconds(4)) / (blw_time)count, NULL);
    }
}

/* The clips have from few keys to many, since the kernels find a key in more than one way. */
static blw_timeline* bake_tracks(trial* self) {
    static const size_t key_counts[CLIPS] = {2, 4, 12, 60};
    blw_timeline_builder* builder = blw_timeline_builder_create(&self->context);
    for (size_t i = 0; i < TRACKS; i++) {
        blw_add_track(builder, &tracks[i]);
    }
    for (size_t i = 0; i < CLIPS; i++) {
        const blw_clip clip = blw_add_clip(builder, NULL);
        for (blw_track track = 0; track < TRACKS; track++) {
            blw_chain* keys = blw_key_track(builder, clip, track);
            if (tracks[track].type == BLW_TYPE_INT || tracks[track].type == BLW_TYPE_DISCRETE) {
                draw_whole_keys(self, keys, key_counts[i]);
            } else {
                draw_keys(self, keys, key_counts[i], -3, 3);
            }
        }
        blw_add_event(builder, clip, random_between(&self->random, 0, blw_seconds(0.5)), clip);
    }
    blw_timeline* timeline = NULL;
    must(self, blw_timeline_bake(builder, &timeline, &self->error));
    blw_timeline_builder_destroy(builder);
    return timeline;
}

static void record_batch(trial* self, const blw_timeline* timeline, const blw_batch* batch) {
    static float values[TRACKS][ENTITIES * MAX_FLOATS];
    blw_output outputs[TRACKS];
    for (blw_track track = 0; track < TRACKS; track++) {
        outputs[track] = (blw_output){.track = track, .data = values[track]};
    }
    must(self, blw_timeline_sample(timeline, batch, outputs, TRACKS, &self->error));
    record(self, values, sizeof values);
    must(self, blw_timeline_sample(timeline, batch, outputs, 1, &self->error));
    record(self, values[0], sizeof values[0]);

    blw_event events[EVENT_CAPACITY];
    blw_event_list list = {.events = events, .capacity = EVENT_CAPACITY};
    must(self, blw_timeline_events(timeline, batch, batch->now - blw_seconds(0.5), &list, &self->error));
    for (size_t i = 0; i < list.count; i++) {
        record_number(self, (uint64_t)events[i].entity * CLIPS + events[i].id);
    }
}

void run_tracks(trial* self) {
    blw_timeline* timeline = bake_tracks(self);
    blw_time started[ENTITIES];
    blw_clip clips[ENTITIES];
    blw_wrap wraps[ENTITIES];
    float speeds[ENTITIES];
    draw_floats(self, speeds, ENTITIES, -2, 2);
    for (size_t i = 0; i < ENTITIES; i++) {
        started[i] = -random_between(&self->random, 0, INT64_C(1) << (20 + i % 41));
        clips[i] = random_below(&self->random, CLIPS);
        wraps[i] = (blw_wrap)random_below(&self->random, 3);
    }
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        blw_batch batch = {.now = blw_frames(frame, 24), .count = ENTITIES, .started = started, .wrap = BLW_LOOP};
        batch.clip = frame % CLIPS;
        record_batch(self, timeline, &batch);

        batch = (blw_batch){.now = batch.now, .count = ENTITIES, .started = started, .clips = clips, .wraps = wraps};
        batch.speeds = frame % 2 == 0 ? speeds : NULL;
        batch.duration = frame % 3 == 0 ? blw_seconds(1.7) : 0;
        batch.reverse = frame % 5 == 0;
        record_batch(self, timeline, &batch);
    }
    blw_timeline_destroy(timeline);
}

/* The file's own bytes, and then what is loaded from it, sampled at Unix time through an index list. */
void run_stored_tracks(trial* self) {
    blw_timeline* timeline = bake_tracks(self);
    const blw_easing easing = draw_easing(self);
    blw_curve* curve = NULL;
    must(self, blw_curve_create(&self->context, &(blw_curve_desc){.easing = &easing}, &curve, &self->error));
    const blw_baked_item items[] = {blw_timeline_item("tracks", timeline), blw_curve_item("curve", curve)};
    size_t size = 0;
    must(self, blw_baked_write(items, 2, NULL, 0, &size, &self->error));
    void* bytes = malloc(size);
    must(self, blw_baked_write(items, 2, bytes, size, &size, &self->error));
    record(self, bytes, size);
    blw_curve_destroy(curve);
    blw_timeline_destroy(timeline);

    blw_baked file;
    must(self, blw_baked_open(bytes, size, &file, &self->error));
    must(self, blw_timeline_load(&self->context, &file, "tracks", &timeline, &self->error));
    free(bytes);
    blw_time started[ENTITIES];
    uint32_t indices[ENTITIES];
    for (uint32_t i = 0; i < ENTITIES; i++) {
        started[i] = random_between(&self->random, 0, blw_seconds(1000));
        indices[i] = i * 5 % ENTITIES;
    }
    blw_batch batch = {.now = blw_seconds(1.8e9),
                       .count = ENTITIES,
                       .started = started,
                       .wrap = BLW_PING_PONG,
                       .indices = indices,
                       .entity_count = ENTITIES};
    for (; batch.clip < CLIPS; batch.clip++) {
        record_batch(self, timeline, &batch);
    }
    blw_timeline_destroy(timeline);
}
