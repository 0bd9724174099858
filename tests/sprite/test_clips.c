/* Clips, the registry and flipbooks. */
#include "sprite/model.h"
#include "support/heap.h"

#include <math.h>

static const char* const names[] = {"a", "b", "c", "b"};

/* The frames at 0, 1, 2 and so on seconds, as digits, from a registry and from a flipbook. */
static void assert_order(uint32_t frame_count, blw_sprite_direction direction, uint32_t repeat, const char* order) {
    blw_flipbook book = {.clip = {.frame_count = frame_count, .rate = 1, .direction = direction, .repeat = repeat}};
    blw_sprites* sprites = sprites_of(&book.clip, 1);
    for (blw_time i = 0; order[i] != '\0'; i++) {
        assert_int_equal(blw_sprites_read(sprites, 0, MS(1000) * i).index, order[i] - '0');
        assert_int_equal(blw_flipbook_frame(&book).index, order[i] - '0');
        assert_int_equal(blw_flipbook_advance(&book, MS(1000), NULL, NULL), BLW_OK);
    }
    blw_sprites_destroy(sprites);
}

TEST(directions_and_repeats_give_their_orders) {
    assert_order(4, BLW_SPRITE_FORWARD, 0, "012301230");
    assert_order(4, BLW_SPRITE_FORWARD, 2, "0123012333");
    assert_order(4, BLW_SPRITE_REVERSE, 1, "321000");
    assert_order(4, BLW_SPRITE_PING_PONG, 0, "01232101232");
    assert_order(4, BLW_SPRITE_PING_PONG, 1, "012333");
    assert_order(4, BLW_SPRITE_PING_PONG, 2, "012321000");
    assert_order(4, BLW_SPRITE_PING_PONG, 3, "012321012333");
    assert_order(4, BLW_SPRITE_PING_PONG_REVERSE, 0, "32101232");
    assert_order(2, BLW_SPRITE_PING_PONG, 2, "01000");
    assert_order(1, BLW_SPRITE_PING_PONG, 0, "000");
}

TEST(frames_come_up_on_their_exact_tick) {
    const blw_time uneven[] = {MS(1), MS(9900), MS(100)};
    const blw_sprite_clip_desc descs[] = {{.frame_count = 3, .rate = 8}, {.frame_count = 3, .durations = uneven}};
    const blw_time cases[][3] = {{0, MS(124), 0},   {0, MS(125), 1}, {0, MS(400), 0},      {0, MS(1000), 2},
                                 {1, MS(1) - 1, 0}, {1, MS(1), 1},   {1, MS(9901) - 1, 1}, {1, MS(9901), 2}};
    blw_sprites* sprites = sprites_of(descs, 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_flipbook book = {.clip = descs[cases[i][0]]};
        assert_int_equal(blw_flipbook_advance(&book, cases[i][1], NULL, NULL), BLW_OK);
        assert_int_equal(blw_flipbook_frame(&book).index, cases[i][2]);
        assert_int_equal(blw_sprites_read(sprites, (blw_clip)cases[i][0], cases[i][1]).index, cases[i][2]);
    }
    blw_sprites_destroy(sprites);
}

TEST(a_rate_that_divides_no_tick_agrees_between_flipbook_and_registry) {
    blw_flipbook book = {.clip = {.frame_count = 500, .rate = 7, .direction = BLW_SPRITE_PING_PONG}};
    blw_sprites* sprites = sprites_of(&book.clip, 1);
    for (blw_time frame = 1; frame < 500; frame++) {
        const blw_time start = (frame * BLW_TICKS_PER_SECOND + 3) / 7;
        for (blw_time early = 0; early < 2; early++) {
            book.position = start - early;
            assert_int_equal(blw_flipbook_frame(&book).index, frame - early);
            assert_int_equal(blw_sprites_read(sprites, 0, book.position).index, frame - early);
        }
    }
    blw_sprites_destroy(sprites);
}

TEST(a_registry_finds_clips_and_reads_names) {
    const uint32_t ids[] = {7, 8, 9, 8};
    const blw_sprite_clip_desc descs[] = {
        {.name = "idle", .frame_count = 1, .rate = 1},
        {"walk", 4, names, ids, .rate = 10, .direction = BLW_SPRITE_PING_PONG, .repeat = 2},
        {.name = "walk", .frame_count = 2, .rate = 1, .repeat = UINT32_MAX}};
    blw_sprites* sprites = sprites_of(descs, 3);
    blw_error error;
    blw_clip clip = 99;
    assert_int_equal(blw_sprites_clip_count(sprites), 3);
    assert_int_equal(blw_sprites_find_clip(sprites, "walk"), 1);
    assert_int_equal(blw_sprites_find_clip(sprites, "fly"), BLW_NONE);
    assert_true(blw_sprites_has_clip(sprites, "idle") && !blw_sprites_has_clip(sprites, NULL));
    assert_fails(blw_sprites_require_clip(sprites, "fly", &clip, &error), error, BLW_ERROR_NOT_FOUND, "\"fly\"");
    assert_int_equal(clip, 99);
    assert_ok(blw_sprites_require_clip(sprites, "walk", &clip, &error), error);
    const blw_sprite_clip_info info = blw_sprites_clip_info(sprites, clip);
    assert_string_equal(info.name, "walk");
    assert_true(info.frame_count == 4 && info.repeat == 2 && info.length == MS(700));
    const blw_sprite_frame frame = blw_sprites_read(sprites, clip, MS(450));
    assert_true(frame.index == 2 && frame.id == 9);
    assert_string_equal(frame.name, "c");
    assert_string_equal(blw_sprites_frame(sprites, clip, 3).name, "b");
    assert_string_equal(blw_sprites_frame(sprites, 0, 0).name, "");
    assert_int_equal(blw_sprites_frame(sprites, clip, 4).index, BLW_NONE);
    assert_int_equal(blw_sprites_read(sprites, 3, 0).id, BLW_NONE);
    assert_null(blw_sprites_clip_info(sprites, 3).name);
    assert_int_equal(blw_sprites_clip_info(sprites, 2).repeat, 0);
    blw_sprites_destroy(sprites);
}

TEST(repeats_are_counted_and_not_unrolled) {
    blw_sprites* once = sprites_of(&(blw_sprite_clip_desc){.frame_count = 4, .rate = 10, .repeat = 1}, 1);
    blw_sprites* often = sprites_of(&(blw_sprite_clip_desc){.frame_count = 4, .rate = 10, .repeat = 10000000}, 1);
    assert_int_equal(blw_sprites_bytes(often), blw_sprites_bytes(once));
    assert_int_equal(blw_sprites_read(often, 0, MS(400) * 9999999).index, 0);
    assert_int_equal(blw_sprites_read(often, 0, MS(400) * 10000000).index, 3);
    blw_sprites_destroy(once);
    blw_sprites_destroy(often);
}

static void assert_bake_fails(blw_sprite_builder* builder, blw_result code, const char* words) {
    blw_error error;
    blw_sprites* sprites = (void*)&error;
    assert_int_equal(blw_add_sprite_clip(builder, NULL), BLW_NONE);
    assert_fails(blw_sprites_bake(builder, &sprites, &error), error, code, words);
    assert_null(sprites);
    blw_sprite_builder_destroy(builder);
}

static blw_sprite_builder* builder_with_a_clip(void) {
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){.name = "first", .frame_count = 2, .rate = 1});
    return builder;
}

TEST(bad_clips_are_named_by_the_bake) {
    const blw_time with_zero[] = {1, 0};
    const blw_time huge[] = {INT64_MAX, INT64_MAX};
    const struct {
        blw_sprite_clip_desc desc;
        const char* words;
        bool is_limit;
    } cases[] = {
        {{NULL, 1, .rate = 1}, "blank", false},
        {{" \t", 1, .rate = 1}, "blank", false},
        {{"first", 1, .rate = 1}, "\"first\": the name is a duplicate", false},
        {{"x", 0, .rate = 1}, "frame_count", false},
        {{"x", 1, .rate = 0}, "rate", false},
        {{"x", 1, .rate = -1}, "rate", false},
        {{"x", 1, .rate = NAN}, "rate", false},
        {{"x", 1, .rate = INFINITY}, "rate", false},
        {{"x", 1, .rate = 1, .durations = with_zero}, "not both", false},
        {{"x", 2, .durations = with_zero}, "durations[1]", false},
        {{"x", 1, .rate = 1, .direction = (blw_sprite_direction)4}, "direction", false},
        {{"x", 2, .durations = huge}, "2^48", true},
        {{"x", 2, .rate = 1e-320}, "2^48", true},
        {{"x", UINT32_MAX, .rate = 1e6}, "frame_count", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_sprite_builder* builder = builder_with_a_clip();
        assert_int_equal(blw_add_sprite_clip(builder, &cases[i].desc), BLW_NONE);
        assert_bake_fails(builder, cases[i].is_limit ? BLW_ERROR_LIMIT : BLW_ERROR_ARGUMENT, cases[i].words);
    }
    assert_bake_fails(NULL, BLW_ERROR_MEMORY, "NULL");
    assert_bake_fails(builder_with_a_clip(), BLW_ERROR_ARGUMENT, "desc is NULL");
}

TEST(bad_events_are_named_by_the_bake) {
    const blw_clip clips[] = {0, 1, BLW_NONE};
    const char* const words[] = {"\"first\" has 2 frames", "there are 1 clips", "not found"};
    for (size_t i = 0; i < COUNT_OF(clips); i++) {
        blw_sprite_builder* builder = builder_with_a_clip();
        blw_add_sprite_event(builder, clips[i], 2, 0);
        assert_bake_fails(builder, BLW_ERROR_ARGUMENT, words[i]);
    }
}

TEST(the_limits_on_clips_and_bytes_hold) {
    const blw_sprite_clip_desc desc = {.frame_count = 50, .rate = 10};
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.any_clip_names = true});
    blw_add_sprite_clip(builder, &desc);
    blw_error error;
    blw_sprites* sprites = NULL;
    assert_ok(blw_sprites_bake(builder, &sprites, &error), error);
    const size_t bytes = blw_sprites_bytes(sprites);
    blw_sprites_destroy(sprites);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.max_bytes = bytes});
    assert_ok(blw_sprites_bake(builder, &sprites, &error), error);
    blw_sprites_destroy(sprites);
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.max_bytes = bytes - 1});
    assert_fails(blw_sprites_bake(builder, &sprites, &error), error, BLW_ERROR_LIMIT, "max_bytes");
    blw_sprite_builder_configure(builder, &(blw_sprites_desc){.any_clip_names = true});
    for (blw_clip clip = 1; clip < BLW_SPRITE_MAX_CLIPS; clip++) {
        assert_int_equal(blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){.frame_count = 1, .rate = 1}), clip);
    }
    blw_add_sprite_clip(builder, &desc);
    assert_bake_fails(builder, BLW_ERROR_LIMIT, "65,535");
}

static blw_result build_with_events(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_sprite_builder* builder = blw_sprite_builder_create(context);
    for (size_t i = 0; i < 3; i++) {
        blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){names[i], 4, names, .rate = 10});
        blw_add_sprite_event(builder, blw_sprite_builder_find_clip(builder, names[i]), 1, 5);
    }
    blw_sprites* sprites = NULL;
    const blw_result result = blw_sprites_bake(builder, &sprites, error);
    blw_sprite_builder_destroy(builder);
    blw_sprites_destroy(sprites);
    return result;
}

TEST(every_failed_allocation_is_reported) {
    assert_survives_every_failed_allocation(build_with_events, NULL);
}

TEST(a_flipbook_carries_its_remainder_and_finishes_once) {
    blw_flipbook book = {.clip = {.frame_count = 3, .frame_names = names, .rate = 5, .repeat = 1}};
    for (int step = 1; step <= 10; step++) {
        bool just_finished = false;
        assert_int_equal(blw_flipbook_advance(&book, MS(150), &just_finished, NULL), BLW_OK);
        assert_int_equal(just_finished, step == 4);
        assert_int_equal(book.finished, step >= 4);
        assert_string_equal(blw_flipbook_frame(&book).name, names[step < 3 ? step - 1 : 2]);
    }
    book = (blw_flipbook){.clip = {.frame_count = 3, .rate = 8}, .position = MS(300)};
    assert_int_equal(blw_flipbook_advance(&book, INT64_MAX, NULL, NULL), BLW_OK);
    assert_int_equal(book.position, (INT64_MAX % MS(375) + MS(300)) % MS(375));
}

TEST(a_flipbook_may_be_still_or_empty_and_refuses_bad_input) {
    blw_error error;
    blw_flipbook book = {.clip = {.frame_count = 3, .frame_names = names, .repeat = 1}};
    assert_ok(blw_flipbook_advance(&book, MS(5000), NULL, &error), error);
    assert_string_equal(blw_flipbook_frame(&book).name, "a");
    assert_true(book.position == 0 && !book.finished);
    assert_fails(blw_flipbook_advance(&book, -1, NULL, &error), error, BLW_ERROR_ARGUMENT, "step");
    assert_fails(blw_flipbook_advance(NULL, 1, NULL, &error), error, BLW_ERROR_ARGUMENT, "NULL");
    const double rates[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        book.clip.rate = rates[i];
        assert_fails(blw_flipbook_advance(&book, 1, NULL, &error), error, BLW_ERROR_ARGUMENT, "rate");
        assert_int_equal(blw_flipbook_frame(&book).index, BLW_NONE);
    }
    book = (blw_flipbook){.clip = {.rate = 8}};
    assert_ok(blw_flipbook_advance(&book, MS(5000), NULL, &error), error);
    assert_string_equal(blw_flipbook_frame(&book).name, "");
}

TEST(random_clips_read_as_the_model_does) {
    random_source random = {1};
    for (int round = 0; round < 20; round++) {
        const model clips = model_create(NULL, &random, MODEL_CLIPS, MODEL_MIXED);
        for (uint32_t i = 0; i < 40 * MODEL_CLIPS; i++) {
            const blw_clip clip = i % MODEL_CLIPS;
            const blw_flipbook book = {model_desc(&clips.clips[clip]), model_position(&clips, &random, clip), false};
            const uint32_t expected = model_id(&clips, clip, BLW_OWN_WRAP, book.position);
            assert_int_equal(blw_sprites_read(clips.sprites, clip, book.position).id, expected);
            assert_int_equal(blw_flipbook_frame(&book).id, expected);
            assert_int_equal(blw_sprites_clip_info(clips.sprites, clip).length,
                             model_unroll(&clips.clips[clip], BLW_OWN_WRAP).length);
        }
        blw_sprites_destroy(clips.sprites);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(directions_and_repeats_give_their_orders),
        cmocka_unit_test(frames_come_up_on_their_exact_tick),
        cmocka_unit_test(a_rate_that_divides_no_tick_agrees_between_flipbook_and_registry),
        cmocka_unit_test(a_registry_finds_clips_and_reads_names),
        cmocka_unit_test(repeats_are_counted_and_not_unrolled),
        cmocka_unit_test(bad_clips_are_named_by_the_bake),
        cmocka_unit_test(bad_events_are_named_by_the_bake),
        cmocka_unit_test(the_limits_on_clips_and_bytes_hold),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(a_flipbook_carries_its_remainder_and_finishes_once),
        cmocka_unit_test(a_flipbook_may_be_still_or_empty_and_refuses_bad_input),
        cmocka_unit_test(random_clips_read_as_the_model_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
