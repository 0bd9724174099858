/* Sprites in your own structs: shared clips, one tick for all, a footstep event, and a clip that leads to another. */
#include <billow/billow.h>

#include <stdio.h>

enum {
    COUNT = 50000,
    FOOTSTEP = 1
};

typedef struct goblin {
    blw_animator animator;
    uint32_t frame; /* Its picture in the atlas. */
} goblin;

static goblin goblins[COUNT];

static void run_again(size_t entity, void* run) {
    printf("goblin %zu has finished its attack\n", entity);
    blw_animator_switch(&goblins[entity].animator, *(const blw_clip*)run);
}

int main(void) {
    const uint32_t swing_frames[] = {4, 5, 6};
    const blw_time swing_times[] = {blw_milliseconds(200), blw_milliseconds(50), blw_milliseconds(150)};
    const blw_sprite_clip_desc swing = {
        .name = "attack", .frame_count = 3, .frame_ids = swing_frames, .durations = swing_times, .repeat = 1};

    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_clip run = blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){.name = "run", .frame_count = 4, .rate = 10});
    blw_clip attack = blw_add_sprite_clip(builder, &swing);
    blw_add_sprite_event(builder, run, 2, FOOTSTEP);

    blw_error error;
    blw_sprites* sprites;
    blw_result result = blw_sprites_bake(builder, &sprites, &error);
    blw_sprite_builder_destroy(builder);

    for (int i = 0; i < COUNT; i++) {
        goblins[i].animator = blw_animator_start(i == 0 ? attack : run);
        goblins[i].animator.position = blw_milliseconds(i);
    }
    blw_event heard[16];
    blw_event_list footsteps = {.events = heard, .capacity = 16};
    const blw_sprite_tick_desc tick = {.step = blw_frames(1, 60),
                                       .count = COUNT,
                                       .animators = &goblins[0].animator,
                                       .animators_stride = sizeof goblins[0],
                                       .frames = &goblins[0].frame,
                                       .frames_stride = sizeof goblins[0],
                                       .events = &footsteps,
                                       .on_finished = run_again,
                                       .user = &run,
                                       .carry_overshoot = true,
                                       .events_on_show = true};
    for (int step = 1; step <= 36 && result == BLW_OK; step++) {
        result = blw_sprites_tick(sprites, &tick, &error);
        if (step % 6 == 0) {
            printf("step %2d: goblin 0 shows frame %u; %zu footsteps heard, and %u more\n", step,
                   (unsigned)goblins[0].frame, footsteps.count, (unsigned)footsteps.dropped);
        }
    }
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    blw_sprites_destroy(sprites);
    return result == BLW_OK ? 0 : 1;
}
