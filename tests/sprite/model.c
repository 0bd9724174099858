#include "sprite/model.h"

blw_sprites* bake_sprites(blw_sprite_builder* builder) {
    blw_error error;
    blw_sprites* sprites = NULL;
    assert_ok(blw_sprites_bake(builder, &sprites, &error), error);
    blw_sprite_builder_destroy(builder);
    return sprites;
}

static blw_sprite_builder* lenient_builder(const blw_context* context) {
    blw_sprite_builder* builder = blw_sprite_builder_create(context);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.any_clip_names = true});
    return builder;
}

blw_sprites* sprites_of(const blw_sprite_clip_desc* descs, size_t count) {
    blw_sprite_builder* builder = lenient_builder(NULL);
    for (size_t i = 0; i < count; i++) {
        blw_add_sprite_clip(builder, &descs[i]);
    }
    return bake_sprites(builder);
}

blw_sprite_clip_desc model_desc(const model_clip* clip) {
    return (blw_sprite_clip_desc){.frame_count = clip->frame_count,
                                  .frame_ids = clip->ids,
                                  .durations = clip->durations,
                                  .direction = clip->direction,
                                  .repeat = clip->repeat};
}

static model_clip random_clip(random_source* random, model_kind kind) {
    static const blw_time longest[] = {MS(200), MS(200), MS(200), MS(200), 600, MS(15000), MS(100000)};
    model_clip clip = {.frame_count = 1 + random_below(random, MODEL_FRAMES)};
    clip.direction = (blw_sprite_direction)random_below(random, 4);
    clip.repeat = kind == MODEL_ENDLESS || random_below(random, 3) == 0 ? 0 : 1 + random_below(random, MODEL_REPEATS);
    const blw_time most =
        kind == MODEL_TINY ? 4
                           : longest[random_below(
                                 random, kind == MODEL_SPARSE && random_below(random, 4) != 0 ? 5 : COUNT_OF(longest))];
    for (uint32_t i = 0; i < clip.frame_count; i++) {
        clip.ids[i] = (uint32_t)random_bits(random);
        clip.durations[i] = random_between(random, 1, random_below(random, 8) == 0 ? 3 : most);
    }
    return clip;
}

model model_create(const blw_context* context, random_source* random, uint32_t clip_count, model_kind kind) {
    model self = {.count = clip_count};
    blw_sprite_builder* builder = lenient_builder(context);
    for (blw_clip clip = 0; clip < clip_count; clip++) {
        self.clips[clip] = random_clip(random, kind);
        const blw_sprite_clip_desc desc = model_desc(&self.clips[clip]);
        blw_add_sprite_clip(builder, &desc);
        for (uint32_t i = desc.frame_count; i-- > 0;) {
            if (kind == MODEL_SPARSE && random_below(random, 3) != 0) {
                continue;
            }
            blw_add_sprite_event(builder, clip, i, 2 * i);
            blw_add_sprite_event(builder, clip, i, 2 * i + 1);
        }
    }
    self.sprites = bake_sprites(builder);
    return self;
}

model_unrolled model_unroll(const model_clip* clip, blw_wrap wrap) {
    const bool is_own = wrap != BLW_LOOP && wrap != BLW_PING_PONG && wrap != BLW_CLAMP;
    const bool bounces =
        clip->frame_count > 1 && (is_own ? clip->direction >= BLW_SPRITE_PING_PONG : wrap == BLW_PING_PONG);
    const uint32_t repeat = is_own ? clip->repeat : wrap == BLW_CLAMP;
    const uint32_t passes = repeat != 0 ? repeat : 1U + bounces;
    bool backwards = clip->direction == BLW_SPRITE_REVERSE || clip->direction == BLW_SPRITE_PING_PONG_REVERSE;
    model_unrolled unrolled = {.is_endless = repeat == 0};
    for (uint32_t pass = 0; pass < passes; pass++, backwards ^= bounces) {
        const bool is_way_back = bounces && pass > 0;
        for (uint32_t i = is_way_back; i < clip->frame_count - (is_way_back && unrolled.is_endless); i++) {
            const uint32_t index = backwards ? clip->frame_count - 1 - i : i;
            unrolled.indices[unrolled.count] = index;
            unrolled.starts[unrolled.count++] = unrolled.length;
            unrolled.length += clip->durations[index];
        }
    }
    return unrolled;
}

size_t model_step_at(const model_unrolled* unrolled, blw_time position) {
    if (unrolled->is_endless && unrolled->length > 0) {
        position = (position % unrolled->length + unrolled->length) % unrolled->length;
    }
    size_t place = 0;
    while (place + 1 < unrolled->count && unrolled->starts[place + 1] <= position) {
        place++;
    }
    return place;
}

uint32_t model_id(const model* self, blw_clip clip, blw_wrap wrap, blw_time position) {
    if (clip >= self->count) {
        return UNTOUCHED;
    }
    const model_unrolled unrolled = model_unroll(&self->clips[clip], wrap);
    return self->clips[clip].ids[unrolled.indices[model_step_at(&unrolled, position)]];
}

blw_time model_position(const model* self, random_source* random, blw_clip clip) {
    static const blw_time far[] = {INT64_MIN,        INT64_MAX,        INT64_C(1) << 51, -(INT64_C(1) << 51) - 1,
                                   INT64_C(1) << 30, INT64_C(1) << 31, INT64_C(1) << 32, (INT64_C(1) << 51) - 1};
    const uint32_t kind = random_below(random, 200);
    if (kind == 0 || clip >= self->count) {
        return far[random_below(random, COUNT_OF(far))];
    }
    const model_unrolled unrolled = model_unroll(&self->clips[clip], BLW_OWN_WRAP);
    const blw_time cycles = kind < 20 ? random_between(random, -100000, 100000) : 0;
    if (kind % 2 == 0) {
        return cycles * unrolled.length + random_between(random, 0, unrolled.length);
    }
    const size_t place = random_below(random, (uint32_t)unrolled.count + 1);
    return cycles * unrolled.length + (place < unrolled.count ? unrolled.starts[place] : unrolled.length) +
           random_between(random, -1, 1);
}

size_t model_list(random_source* random, bool is_partial, uint32_t count, uint32_t* indices, bool* is_listed) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < count; i++) {
        is_listed[i] = !is_partial || random_below(random, 4) != 0;
        if (is_listed[i]) {
            const uint32_t place = is_partial ? random_below(random, listed + 1) : listed;
            indices[listed] = i;
            indices[listed++] = indices[place];
            indices[place] = i;
        }
    }
    return listed;
}
