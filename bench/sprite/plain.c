#include "sprite/plain.h"

static inline uint32_t frame_at(const plain_sprite_clip* clip, int32_t time) {
    uint32_t frame = 0;
    for (uint32_t half = clip->count / 2; half > 0; half /= 2) {
        frame = clip->starts[frame + half] <= time ? frame + half : frame;
    }
    return clip->ids[frame];
}

void plain_sprites_sample(const plain_sprite_clip* clips, int64_t now, const int64_t* started, const uint32_t* playing,
                          size_t count, uint32_t* frames) {
    for (size_t i = 0; i < count; i++) {
        const plain_sprite_clip* clip = &clips[playing[i]];
        const int32_t rest = (int32_t)((now - started[i]) % clip->length);
        frames[i] = frame_at(clip, rest < 0 ? rest + clip->length : rest);
    }
}

static inline int32_t moved(const plain_animator* animator, int32_t step) {
    return animator->time + (animator->playing ? (int32_t)((float)step * animator->speed) : 0);
}

void plain_sprites_tick(const plain_sprite_clip* clips, int32_t step, plain_animator* animators, size_t count,
                        uint32_t* frames) {
    for (size_t i = 0; i < count; i++) {
        const plain_sprite_clip* clip = &clips[animators[i].clip];
        animators[i].time = (int32_t)((uint32_t)moved(&animators[i], step) % (uint32_t)clip->length);
        frames[i] = frame_at(clip, animators[i].time);
    }
}

void plain_sprites_walk(const plain_sprite_clip* clips, int32_t step, plain_animator* animators, size_t count,
                        uint32_t* frames) {
    for (size_t i = 0; i < count; i++) {
        const plain_sprite_clip* clip = &clips[animators[i].clip];
        int32_t time = moved(&animators[i], step);
        uint32_t cursor = animators[i].cursor;
        if (time >= clip->length) {
            time %= clip->length;
            cursor = 0;
        }
        /* Taking the first frame without a branch saves a misprediction at most changes of frame. */
        cursor += clip->starts[cursor + 1] <= time;
        while (clip->starts[cursor + 1] <= time) {
            cursor++;
        }
        animators[i].time = time;
        animators[i].cursor = (uint16_t)cursor;
        frames[i] = clip->ids[cursor];
    }
}
