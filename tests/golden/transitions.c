/* Sprites with events, long cycles and following clips, and playback that pauses, seeks and changes speed. */
#include "scenarios.h"

enum {
    STEPS = 90,
    CLIPS = 6,
    FRAMES = 5
};

static blw_time draw_time(trial* self, double most_seconds) {
    return random_between(&self->random, 1, blw_seconds(most_seconds));
}

/* The first half of the clips have short cycles, and the others long ones. */
static blw_sprites* draw_sprites(trial* self) {
    blw_sprite_builder* builder = blw_sprite_builder_create(&self->context);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.any_clip_names = true});
    for (uint32_t i = 0; i < CLIPS; i++) {
        blw_time durations[FRAMES];
        for (size_t frame = 0; frame < FRAMES; frame++) {
            durations[frame] = draw_time(self, i < CLIPS / 2 ? 0.2 : 90);
        }
        const blw_sprite_clip_desc desc = {
            .frame_count = FRAMES, .durations = durations, .direction = (blw_sprite_direction)(i % 4), .repeat = i % 3};
        blw_add_sprite_event(builder, blw_add_sprite_clip(builder, &desc), i % FRAMES, i);
    }
    blw_sprites* sprites = NULL;
    must(self, blw_sprites_bake(builder, &sprites, &self->error));
    blw_sprite_builder_destroy(builder);
    return sprites;
}

static void play_again(size_t entity, void* animators) {
    blw_animator* animator = (blw_animator*)animators + entity;
    blw_animator_play(animator, animator->clip, true);
}

void run_sprite_events(trial* self) {
    blw_sprites* sprites = draw_sprites(self);
    blw_animator animators[ENTITIES];
    uint32_t frames[ENTITIES];
    blw_event events[ENTITIES];
    blw_event_list list = {.events = events, .capacity = ENTITIES};
    for (uint32_t round = 0; round < 4; round++) {
        const bool is_long = round >= 2;
        for (uint32_t i = 0; i < ENTITIES; i++) {
            animators[i] = blw_animator_start(i % (CLIPS / 2) + (is_long ? CLIPS / 2 : 0));
            animators[i].speed = random_float(&self->random, -1, 3);
        }
        for (int step = 0; step < STEPS; step++) {
            const blw_sprite_tick_desc tick = {.step = draw_time(self, is_long ? 20 : 0.05),
                                               .count = ENTITIES,
                                               .animators = animators,
                                               .frames = frames,
                                               .events = round != 2 ? &list : NULL,
                                               .on_finished = play_again,
                                               .user = animators,
                                               .carry_overshoot = true,
                                               .events_on_show = round % 2 != 0};
            must(self, blw_sprites_tick(sprites, &tick, &self->error));
            record(self, animators, sizeof animators);
            record(self, frames, sizeof frames);
            for (size_t i = 0; i < list.count; i++) {
                record_number(self, events[i].entity * CLIPS + events[i].id);
            }
        }
    }
    blw_sprites_destroy(sprites);
}

static void record_event(blw_task playback, const blw_event* event, void* self) {
    record_number(self, playback.id + event->id);
}

static void change_playback(trial* self, blw_playback_pool* pool, blw_task task) {
    const uint32_t choice = random_below(&self->random, 4);
    if (choice == 0) {
        must(self, blw_playback_seek(pool, task, draw_time(self, 3), &self->error));
    } else if (choice == 1) {
        must(self, blw_playback_set_speed(pool, task, random_float(&self->random, 0.1F, 4), &self->error));
    } else if (!blw_playback_resume(pool, task)) {
        blw_playback_pause(pool, task);
    }
}

void run_playback_control(trial* self) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&self->context);
    const blw_clip clip = blw_add_clip(builder, NULL);
    draw_keys(self, blw_key_track(builder, clip, blw_add_float_track(builder, "x", 0)), 9, -5, 5);
    blw_add_event(builder, clip, blw_seconds(0.25), 1);
    blw_timeline* timeline = NULL;
    blw_scheduler* scheduler = NULL;
    blw_playback_pool* pool = NULL;
    must(self, blw_timeline_bake(builder, &timeline, &self->error));
    must(self, blw_scheduler_create(&self->context, NULL, &scheduler, &self->error));
    must(self, blw_playback_pool_create(scheduler, NULL, &pool, &self->error));
    float values[ENTITIES] = {0};
    blw_task tasks[ENTITIES] = {{0}};
    for (int step = 0; step < STEPS; step++) {
        for (uint32_t i = 0; i < ENTITIES; i++) {
            const blw_playback_desc desc = {.timeline = timeline,
                                            .binding = {0, blw_address(&values[i])},
                                            .wrap = (blw_wrap)(i % 3),
                                            .on_event = record_event,
                                            .user = self};
            if (!blw_task_is_live(scheduler, tasks[i])) {
                must(self, blw_playback_start(pool, &desc, &tasks[i], &self->error));
            } else if (random_below(&self->random, 10) == 0) {
                change_playback(self, pool, tasks[i]);
            }
        }
        must(self, blw_scheduler_step(scheduler, draw_time(self, 0.1), &self->error));
        record(self, values, sizeof values);
        record_number(self, blw_scheduler_hash(scheduler));
    }
    blw_playback_pool_destroy(pool);
    blw_scheduler_destroy(scheduler);
    blw_timeline_destroy(timeline);
    blw_timeline_builder_destroy(builder);
}
