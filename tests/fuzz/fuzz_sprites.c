/* A baked sprite registry: load it, and hold the kernels' frames against a search of the clips. */
#include "../support/seal.h"
#include "billow/sprite.h"
#include "checks.h"

#include <stdlib.h>

enum {
    ENTITIES = 83,
    MOST_EVENTS = 8
};

static void use_sprites(const blw_sprites* sprites) {
    const uint32_t clip_count = blw_sprites_clip_count(sprites);
    blw_clip clips[ENTITIES];
    blw_time elapsed[ENTITIES];
    blw_animator animators[ENTITIES];
    uint32_t frames[ENTITIES];
    for (uint32_t i = 0; i < ENTITIES; i++) {
        clips[i] = i % (clip_count + 1);
        elapsed[i] = blw_sprites_clip_info(sprites, clips[i]).length * i / (ENTITIES - 2);
        animators[i] = blw_animator_start(clips[i]);
        animators[i].position = elapsed[i];
        animators[i].speed = i % 3 == 0 ? -1.5F : 1;
        frames[i] = BLW_NONE;
    }
    blw_event events[MOST_EVENTS];
    blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
    const blw_batch batch = {.count = ENTITIES, .elapsed = elapsed, .clips = clips};
    CHECK(blw_sprites_sample(sprites, &batch, frames, 0, NULL) == BLW_OK);
    CHECK(blw_sprites_events(sprites, &batch, -BLW_TICKS_PER_SECOND, &list, NULL) == BLW_OK);
    for (uint32_t i = 0; i < ENTITIES; i++) {
        const blw_sprite_frame frame = blw_sprites_read(sprites, clips[i], elapsed[i]);
        CHECK(frames[i] == frame.id && frame.name != NULL);
    }
    for (int round = 0; round < 2; round++) {
        const blw_sprite_tick_desc tick = {.step = BLW_TICKS_PER_SECOND / 60,
                                           .count = ENTITIES,
                                           .animators = animators,
                                           .frames = frames,
                                           .events = round == 0 ? &list : NULL};
        CHECK(blw_sprites_tick(sprites, &tick, NULL) == BLW_OK);
        for (uint32_t i = 0; i < ENTITIES; i++) {
            CHECK(frames[i] == blw_sprites_read(sprites, clips[i], animators[i].position).id);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    blw_baked file;
    blw_sprites* sprites = NULL;
    blw_error error = {0};
    if (passed(blw_baked_open(sealed, size, &file, &error), &error) &&
        passed(blw_sprites_load(NULL, &file, NULL, &sprites, &error), &error)) {
        use_sprites(sprites);
    }
    blw_sprites_destroy(sprites);
    free(sealed);
    return 0;
}
