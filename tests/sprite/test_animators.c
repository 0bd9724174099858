#include "sprite/model.h"
#include "support/harness.h"
#include "support/heap.h"

#include <math.h>

/* Enough for both a kernel and its scalar tail. */
enum {
    GROUP = 9,
    CROWD = 603
};

/* Animators that are all set alike, and so must all do the same. */
typedef struct group {
    blw_sprites* sprites;
    blw_animator animators[GROUP];
    uint32_t frames[GROUP];
    size_t finishes;
    size_t unknowns;
} group;

static void count_finish(size_t entity, void* user) {
    assert_int_equal(entity, ((group*)user)->finishes++ % GROUP);
}

static void count_unknown(size_t entity, void* user) {
    assert_int_equal(entity, ((group*)user)->unknowns++ % GROUP);
}

/* Clip 0 loops over four frames of a second. Clip 1 has three at 5 fps, once. */
static group group_on(blw_clip clip) {
    const blw_sprite_clip_desc descs[] = {{.frame_count = 4, .rate = 1}, {.frame_count = 3, .rate = 5, .repeat = 1}};
    return (group){.sprites = sprites_of(descs, 2), .animators = {blw_animator_start(clip)}};
}

/* Ticks copies of the first animator, and gives their frame. */
static uint32_t tick(group* self, blw_time step) {
    for (size_t i = 0; i < GROUP; i++) {
        self->animators[i] = self->animators[0];
        self->frames[i] = UNTOUCHED;
    }
    const blw_sprite_tick_desc desc = {.step = step,
                                       .count = GROUP,
                                       .animators = self->animators,
                                       .frames = self->frames,
                                       .on_finished = count_finish,
                                       .on_unknown = count_unknown,
                                       .user = self};
    blw_error error;
    assert_ok(blw_sprites_tick(self->sprites, &desc, &error), error);
    assert_memory_equal(&self->animators[0], &self->animators[GROUP - 1], sizeof(blw_animator));
    assert_int_equal(self->frames[0], self->frames[GROUP - 1]);
    return self->frames[0];
}

TEST(doubling_the_speed_midway_brings_the_next_frame_sooner) {
    group all = group_on(0);
    assert_int_equal(tick(&all, MS(500)), 0);
    all.animators[0].speed = 2;
    assert_int_equal(tick(&all, MS(250) - 1), 0);
    assert_int_equal(tick(&all, 1), 1);
    assert_int_equal(tick(&all, MS(2000) * 1000000000 + MS(500)), 2);
    blw_sprites_destroy(all.sprites);
}

TEST(a_paused_animator_keeps_its_place_and_writes_its_frame) {
    group all = group_on(0);
    tick(&all, MS(2500));
    all.animators[0].playing = false;
    assert_int_equal(tick(&all, MS(1000)), 2);
    all.animators[0].playing = true;
    assert_int_equal(tick(&all, MS(500)), 3);
    blw_sprites_destroy(all.sprites);
}

TEST(a_clip_finishes_once_when_its_last_frame_has_had_its_time) {
    group all = group_on(1);
    assert_int_equal(tick(&all, MS(600) - 1), 2);
    assert_true(all.finishes == 0 && !all.animators[0].finished);
    assert_int_equal(tick(&all, 1), 2);
    assert_true(all.finishes == GROUP && all.animators[0].finished && !all.animators[0].playing);
    assert_int_equal(tick(&all, MS(1000)), 2);
    all.animators[0].playing = true;
    assert_int_equal(tick(&all, MS(1000)), 2);
    assert_int_equal(all.finishes, GROUP);

    all.animators[0].playing = true;
    all.animators[0].speed = -1;
    assert_int_equal(tick(&all, MS(300)), 1);
    assert_false(all.animators[0].finished);
    assert_int_equal(tick(&all, MS(300)), 0);
    assert_true(all.finishes == (size_t)2 * GROUP && all.animators[0].finished);
    blw_sprites_destroy(all.sprites);
}

TEST(playing_rewinds_unless_the_clip_is_playing) {
    const blw_animator midway = {.position = 5, .speed = 2, .clip = 1, .playing = true};
    const struct {
        bool playing, finished, restart;
        blw_clip clip;
        blw_time position;
    } cases[] = {{true, false, false, 1, 5},
                 {true, false, true, 1, 0},
                 {true, false, false, 0, 0},
                 {false, false, false, 1, 0},
                 {false, true, false, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_animator animator = midway;
        animator.playing = cases[i].playing;
        animator.finished = cases[i].finished;
        blw_animator_play(&animator, cases[i].clip, cases[i].restart);
        const blw_animator expected = {cases[i].position, 2, (uint16_t)cases[i].clip, true, false};
        assert_memory_equal(&animator, &expected, sizeof expected);
    }
}

TEST(an_unregistered_clip_is_skipped_and_reported) {
    const blw_clip unknown[] = {2, 65536, BLW_NONE};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        group all = group_on(unknown[i]);
        assert_int_equal(tick(&all, MS(100)), UNTOUCHED);
        assert_true(all.unknowns == GROUP && all.animators[0].position == 0);
        blw_sprites_destroy(all.sprites);
    }
}

TEST(a_bad_tick_changes_nothing) {
    group all = group_on(0);
    blw_error error;
    blw_event_list no_room = {.capacity = 1};
    blw_sprite_tick_desc desc = {.step = -1, .count = 1, .animators = all.animators, .events = &no_room};
    assert_fails(blw_sprites_tick(NULL, &desc, &error), error, BLW_ERROR_ARGUMENT, "sprites is NULL");
    assert_fails(blw_sprites_tick(all.sprites, NULL, &error), error, BLW_ERROR_ARGUMENT, "desc is NULL");
    assert_fails(blw_sprites_tick(all.sprites, &desc, &error), error, BLW_ERROR_ARGUMENT, "step");
    desc.step = 1;
    assert_fails(blw_sprites_tick(all.sprites, &desc, &error), error, BLW_ERROR_ARGUMENT, "frames is NULL");
    desc.frames = all.frames;
    assert_fails(blw_sprites_tick(all.sprites, &desc, &error), error, BLW_ERROR_ARGUMENT, "list.events");
    desc.indices = &(uint32_t){GROUP};
    desc.entity_count = GROUP;
    assert_fails(blw_sprites_tick(all.sprites, &desc, &error), error, BLW_ERROR_ARGUMENT, "desc.indices[0] is 9");
    desc.indices = NULL;
    desc.animators_stride = BLW_SAME;
    assert_fails(blw_sprites_tick(all.sprites, &desc, &error), error, BLW_ERROR_ARGUMENT, "animators");
    assert_int_equal(all.animators[0].position, 0);
    blw_sprites_destroy(all.sprites);
}

static blw_animator random_animator(const model* clips, random_source* random, bool has_speeds) {
    static const float speeds[] = {0, -1, 2, 0.5F, -0.37F, 3.3F, 1000, 1e30F, 1e-40F, NAN, INFINITY, -INFINITY};
    blw_animator animator = blw_animator_start(random_below(random, 50) == 0 ? clips->count + random_below(random, 3)
                                                                             : random_below(random, clips->count));
    animator.position = model_position(clips, random, animator.clip);
    animator.playing = random_below(random, 8) != 0;
    animator.finished = random_below(random, 40) == 0;
    animator.speed = has_speeds && random_below(random, 3) == 0 ? speeds[random_below(random, COUNT_OF(speeds))] : 1;
    return animator;
}

static blw_time normalised(const model_unrolled* unrolled, blw_time position) {
    if (unrolled->is_endless) {
        return (position % unrolled->length + unrolled->length) % unrolled->length;
    }
    return position < 0 ? 0 : (position > unrolled->length ? unrolled->length : position);
}

/* The position is left open where the move is too great to be exact. */
static void assert_ticked(const model* clips, blw_animator before, blw_time step, blw_animator after) {
    const double move = before.playing && !isnan((double)step * before.speed) ? rint((double)step * before.speed) : 0;
    if (before.clip < clips->count && fabs(move) < 0x1p60) {
        const model_unrolled unrolled = model_unroll(&clips->clips[before.clip], BLW_OWN_WRAP);
        before.position = normalised(&unrolled, normalised(&unrolled, before.position) + (blw_time)move);
        if (move != 0) {
            before.finished = !unrolled.is_endless && before.position == (move > 0 ? unrolled.length : 0);
            before.playing = !before.finished;
        }
    }
    if (before.clip >= clips->count || fabs(move) < 0x1p60) {
        assert_memory_equal(&after, &before, sizeof after);
    }
}

static const blw_time steps[] = {1, 0, MS(16), MS(1), MS(700), MS(29000), MS(31000), MS(16), INT64_C(1) << 40};

static void check_crowd(const model* clips, random_source* random, bool has_speeds) {
    blw_animator animators[CROWD];
    blw_animator before[CROWD];
    uint32_t frames[CROWD];
    for (size_t round = 0; round < COUNT_OF(steps); round++) {
        for (size_t i = 0; i < CROWD; i++) {
            before[i] = animators[i] = round % 2 == 0 ? random_animator(clips, random, has_speeds) : animators[i];
            frames[i] = UNTOUCHED;
        }
        const blw_sprite_tick_desc desc = {
            .step = steps[round], .count = CROWD, .animators = animators, .frames = frames};
        assert_int_equal(blw_sprites_tick(clips->sprites, &desc, NULL), BLW_OK);
        for (size_t i = 0; i < CROWD; i++) {
            assert_ticked(clips, before[i], desc.step, animators[i]);
            assert_int_equal(frames[i], model_id(clips, animators[i].clip, BLW_OWN_WRAP, animators[i].position));
        }
    }
}

TEST(random_crowds_tick_as_the_model_does_and_allocate_nothing) {
    static const uint32_t clip_counts[] = {0, 1, 7, 8, 9, MODEL_CLIPS};
    random_source random = {2};
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        for (size_t round = 0; round < 4 * COUNT_OF(clip_counts); round++) {
            test_heap heap = {0};
            blw_context context = test_heap_context(&heap);
            context.backend = test_backend(backend);
            const model clips = model_create(&context, &random, clip_counts[round / 4], MODEL_MIXED);
            const size_t calls = heap.calls;
            check_crowd(&clips, &random, round % 2 != 0);
            assert_int_equal(heap.calls, calls);
            blw_sprites_destroy(clips.sprites);
        }
    }
}

static void run_ticks(harness_run* run) {
    const model clips = model_create(run->context, &run->random, *(const uint32_t*)run->user, MODEL_MIXED);
    const harness_array animators = harness_output(run, sizeof(blw_animator), _Alignof(blw_animator));
    const harness_array frames = harness_output(run, sizeof(uint32_t), _Alignof(uint32_t));
    for (size_t i = 0; i < run->count; i++) {
        *(blw_animator*)harness_at(animators, i) = random_animator(&clips, &run->random, true);
        *(uint32_t*)harness_at(frames, i) = UNTOUCHED;
    }
    blw_sprite_tick_desc desc = {.step = MS(16),
                                 .animators = animators.data,
                                 .animators_stride = animators.stride,
                                 .frames = frames.data,
                                 .frames_stride = frames.stride};
    for (int round = 0; round < 2; round++) {
        while (harness_next_range(run, &desc.first, &desc.count)) {
            assert_int_equal(blw_sprites_tick(clips.sprites, &desc, NULL), BLW_OK);
        }
    }
    blw_sprites_destroy(clips.sprites);
}

TEST(ticks_give_the_same_bits_on_every_backend) {
    const uint32_t clip_counts[] = {8, 12};
    harness_check((harness_case){.run = run_ticks, .user = &clip_counts[0]});
    harness_check((harness_case){.run = run_ticks, .user = &clip_counts[1]});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doubling_the_speed_midway_brings_the_next_frame_sooner),
        cmocka_unit_test(a_paused_animator_keeps_its_place_and_writes_its_frame),
        cmocka_unit_test(a_clip_finishes_once_when_its_last_frame_has_had_its_time),
        cmocka_unit_test(playing_rewinds_unless_the_clip_is_playing),
        cmocka_unit_test(an_unregistered_clip_is_skipped_and_reported),
        cmocka_unit_test(a_bad_tick_changes_nothing),
        cmocka_unit_test(random_crowds_tick_as_the_model_does_and_allocate_nothing),
        cmocka_unit_test(ticks_give_the_same_bits_on_every_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
