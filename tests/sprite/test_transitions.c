/* Changing clips, following one with another, and the tick in which an event comes. */
#include "sprite/model.h"

enum {
    GROUP = 17, /* Enough for both a kernel and its scalar tail. */
    MOST_EVENTS = 64 * GROUP
};

/* Animators that are all set alike, and so must all do the same. */
typedef struct group {
    blw_sprites* sprites;
    blw_sprite_tick_desc options;
    blw_animator animators[GROUP];
    uint32_t frame;
    size_t finishes;
    char heard[64];
} group;

/* Every clip has three frames of 100 ms, and frame i of clip c has the id 3c + i and that letter as its event. Clips 0
 * and 1 play once, and clip 2 loops. */
static group group_on(blw_clip first, blw_sprite_tick_desc options) {
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.any_clip_names = true});
    for (uint32_t clip = 0; clip < 3; clip++) {
        const uint32_t ids[] = {3 * clip, 3 * clip + 1, 3 * clip + 2};
        blw_add_sprite_clip(
            builder, &(blw_sprite_clip_desc){.frame_count = 3, .frame_ids = ids, .rate = 10, .repeat = clip < 2});
        for (uint32_t i = 0; i < 3; i++) {
            blw_add_sprite_event(builder, clip, i, 'a' + ids[i]);
        }
    }
    return (group){.sprites = bake_sprites(builder), .options = options, .animators = {blw_animator_start(first)}};
}

/* Ticks copies of the first animator, and gives the events of each. */
static const char* tick(group* self, blw_time step) {
    static blw_event events[MOST_EVENTS];
    blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
    uint32_t frames[GROUP];
    for (size_t i = 0; i < GROUP; i++) {
        self->animators[i] = self->animators[0];
    }
    blw_sprite_tick_desc desc = self->options;
    desc.step = step;
    desc.count = GROUP;
    desc.animators = self->animators;
    desc.frames = frames;
    desc.events = &list;
    desc.user = self;
    assert_int_equal(blw_sprites_tick(self->sprites, &desc, NULL), BLW_OK);
    const size_t each = list.count / GROUP;
    assert_true(list.count == each * GROUP && each < sizeof self->heard);
    for (size_t i = 0; i < list.count; i++) {
        assert_true(events[i].entity == i / each && events[i].id == events[i % each].id);
        self->heard[i % each] = (char)events[i].id;
    }
    self->heard[each] = '\0';
    assert_memory_equal(&self->animators[0], &self->animators[GROUP - 1], sizeof(blw_animator));
    assert_int_equal(frames[0], frames[GROUP - 1]);
    self->frame = frames[0];
    return self->heard;
}

TEST(switching_every_frame_plays_a_clip_once) {
    group all = group_on(2, (blw_sprite_tick_desc){0});
    all.animators[0].speed = 2;
    int switches = 0;
    for (int i = 0; i < 60; i++) {
        switches += blw_animator_switch(&all.animators[0], 0);
        tick(&all, MS(25));
        assert_int_equal(all.frame, i < 3 ? (i + 1) / 2 : 2);
    }
    assert_true(switches == 1 && all.animators[0].finished);
    assert_true(blw_animator_switch(&all.animators[0], 1) && all.animators[0].playing && !all.animators[0].finished);
    all.animators[0].playing = false;
    assert_false(blw_animator_switch(&all.animators[0], 1) || all.animators[0].playing);
    blw_sprites_destroy(all.sprites);
}

static void play_the_other(size_t entity, void* user) {
    group* all = user;
    all->finishes += entity == 0;
    blw_animator_switch(&all->animators[entity], 1U - all->animators[entity].clip);
}

static void play_the_loop_twice_as_fast(size_t entity, void* user) {
    blw_animator* animator = &((group*)user)->animators[entity];
    blw_animator_switch(animator, 2);
    animator->speed = 2;
}

TEST(a_following_clip_gets_the_rest_of_the_step_only_if_asked) {
    group all = group_on(0, (blw_sprite_tick_desc){.on_finished = play_the_other});
    assert_string_equal(tick(&all, MS(450)), "abc");
    assert_true(all.frame == 2 && all.animators[0].clip == 1 && all.animators[0].position == 0);
    all.options.carry_overshoot = true;
    assert_string_equal(tick(&all, MS(750)), "defabcde");
    assert_true(all.frame == 4 && all.animators[0].position == MS(150));
    all.options.on_finished = play_the_loop_twice_as_fast;
    assert_string_equal(tick(&all, MS(210)), "fgh");
    assert_true(all.frame == 7 && all.animators[0].position == MS(120));
    blw_sprites_destroy(all.sprites);
}

TEST(a_chain_of_clips_does_not_drift_and_cannot_hang_a_tick) {
    group all = group_on(0, (blw_sprite_tick_desc){.on_finished = play_the_other, .carry_overshoot = true});
    random_source random = {8};
    blw_time now = 0;
    for (int i = 0; i < 500; i++) {
        const blw_time step = random_between(&random, 0, 14) * MS(50) + random_below(&random, 8) / 7;
        now += step;
        tick(&all, step);
        assert_int_equal(all.frame, now / MS(100) % 6);
        assert_int_equal(all.animators[0].position, now % MS(300));
    }
    all.finishes = 0;
    tick(&all, INT64_MAX);
    assert_int_equal(all.finishes, 16);
    blw_sprites_destroy(all.sprites);
}

TEST(an_event_can_come_in_the_tick_that_first_shows_its_frame) {
    group all = group_on(2, (blw_sprite_tick_desc){.events_on_show = true});
    assert_string_equal(tick(&all, 0), "");
    assert_string_equal(tick(&all, MS(100)), "gh");
    assert_string_equal(tick(&all, MS(100)), "i");
    assert_string_equal(tick(&all, MS(100)), "g");
    all.animators[0].playing = false;
    assert_string_equal(tick(&all, MS(100)), "");
    assert_int_equal(all.frame, 6);
    all.animators[0].playing = true;
    assert_string_equal(tick(&all, MS(100) - 1), "");
    all.animators[0] = blw_animator_start(0);
    assert_string_equal(tick(&all, MS(900)), "abc");
    all.animators[0].playing = true;
    all.animators[0].speed = -1;
    assert_string_equal(tick(&all, MS(100)), "c");
    assert_string_equal(tick(&all, 1), "b");
    assert_string_equal(tick(&all, MS(900)), "a");
    blw_sprites_destroy(all.sprites);
}

TEST(such_an_event_comes_exactly_when_the_frame_changes) {
    group all = group_on(2, (blw_sprite_tick_desc){.events_on_show = true});
    random_source random = {9};
    tick(&all, MS(50));
    for (int i = 0; i < 2000; i++) {
        const uint32_t before = all.frame;
        all.animators[0].speed = random_below(&random, 3) == 0 ? -1 : 1;
        const char* heard = tick(&all, random_between(&random, 0, 2) * MS(50));
        const char expected[] = {(char)(all.frame != before ? 'a' + all.frame : 0), 0};
        assert_string_equal(heard, expected);
    }
    blw_sprites_destroy(all.sprites);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(switching_every_frame_plays_a_clip_once),
        cmocka_unit_test(a_following_clip_gets_the_rest_of_the_step_only_if_asked),
        cmocka_unit_test(a_chain_of_clips_does_not_drift_and_cannot_hang_a_tick),
        cmocka_unit_test(an_event_can_come_in_the_tick_that_first_shows_its_frame),
        cmocka_unit_test(such_an_event_comes_exactly_when_the_frame_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
