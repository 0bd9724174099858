/* Sprite animation as a good C programmer would write it for these clips: all endless, with ping-pongs unfolded. */
#ifndef BENCH_SPRITE_PLAIN_H
#define BENCH_SPRITE_PLAIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct plain_sprite_clip {
    const int32_t* starts; /* One more than `count`, padded with the length. */
    const uint32_t* ids;
    uint32_t count; /* One power of two for all clips, so that no search mispredicts its end. */
    int32_t length;
} plain_sprite_clip;

typedef struct plain_animator {
    int32_t time;
    float speed;
    uint16_t clip;
    uint16_t cursor; /* The present frame, for plain_sprites_walk. */
    bool playing;
} plain_animator;

void plain_sprites_sample(const plain_sprite_clip* clips, int64_t now, const int64_t* started, const uint32_t* playing,
                          size_t count, uint32_t* frames);

/* Each advances the animators. The first finds the frame by binary search, and the second walks on from the last. */
void plain_sprites_tick(const plain_sprite_clip* clips, int32_t step, plain_animator* animators, size_t count,
                        uint32_t* frames);
void plain_sprites_walk(const plain_sprite_clip* clips, int32_t step, plain_animator* animators, size_t count,
                        uint32_t* frames);

#ifdef __cplusplus
}
#endif

#endif
