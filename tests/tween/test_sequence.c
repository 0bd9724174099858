#include "tween/fixture.h"

static void nest(blw_sequence sequence, blw_tween item, double seconds) {
    assert_ok(blw_sequence_add(fixture.pool, sequence, item, blw_place_at(blw_seconds(seconds)), &fixture.error),
              fixture.error);
}

static void call_at(blw_sequence sequence, double seconds, blw_tween_callback* callback, void* user) {
    assert_ok(blw_sequence_add_marker(fixture.pool, sequence, callback, user, blw_place_at(blw_seconds(seconds)),
                                      &fixture.error),
              fixture.error);
}

static void mark(blw_sequence sequence, double seconds, char* text) {
    call_at(sequence, seconds, log_callback, text);
}

/* One second long: "a" at its start, "b" in its middle and "c" at its end. */
static blw_sequence marked_second(blw_sequence_desc desc) {
    const blw_sequence sequence = sequence_of(desc);
    mark(sequence, 1, "c");
    mark(sequence, 0, "a");
    mark(sequence, 0.5, "b");
    return sequence;
}

FIXTURE_TEST(items_are_placed_at_after_and_with) {
    float values[5] = {0};
    const blw_sequence sequence = sequence_of((blw_sequence_desc){0});
    add(sequence, float_tween(&values[0], 8, 8), blw_place_at(SECOND));
    add(sequence, float_tween(&values[1], 1, 1), blw_place_with(SECOND));
    add(sequence, float_tween(&values[2], 2, 2), blw_place_after(-SECOND / 2));
    add(sequence, float_tween(&values[3], 1, 1), blw_place_at_end(0));
    assert_int_equal(blw_tween_length(fixture.pool, sequence), 10 * SECOND);
    play_and_track(sequence);
    step(2.75);
    assert_memory_equal(values, ((float[]){1.75f, 0.75f, 0.25f, 0}), 4 * sizeof(float));
    step(6.75);
    assert_memory_equal(values, ((float[]){8, 1, 2, 0.5f}), 4 * sizeof(float));
}

FIXTURE_TEST(ten_legs_chain_and_lose_no_time) {
    float x = 0;
    const blw_sequence sequence = sequence_of((blw_sequence_desc){0});
    for (int leg = 1; leg <= 10; leg++) {
        add(sequence, float_tween(&x, 100.0f * (float)leg, 0.1), blw_place_after(0));
    }
    play_and_track(sequence);
    for (int i = 1; i < 63; i++) {
        step(0.016);
        assert_near(x, 16 * i, 1e-4);
        assert_int_equal(state_of(sequence), BLW_PLAYER_RUNNING);
    }
    step(0.016);
    assert_int_equal(state_of(sequence), BLW_PLAYER_FINISHED);
    assert_value(x, 1000);
    seek(sequence, 0.25);
    assert_value(x, 250);
}

FIXTURE_TEST(a_later_tween_takes_over_from_where_the_earlier_has_got) {
    float x = 0;
    float y = 0;
    const blw_sequence inner = sequence_of((blw_sequence_desc){0});
    add(inner, float_tween(&y, 1, 2), blw_place_after(0));
    add(inner, float_tween(&x, 0, 2), blw_place_after(0));
    const blw_sequence outer = sequence_of((blw_sequence_desc){.delay = SECOND});
    nest(outer, inner, 0);
    add(outer, float_tween(&x, 8, 8), blw_place_at(0));
    play_and_track(outer);
    const float expected[] = {0, 1, 2, 1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        step(1);
        assert_value(x, expected[i]);
    }
}

FIXTURE_TEST(nested_sequences_keep_their_own_plays_and_speed) {
    float x = 0;
    const blw_sequence inner = sequence_of((blw_sequence_desc){.yoyo = true, .speed = 2});
    add(inner, float_tween(&x, 2, 1), blw_place_after(0));
    add(inner, float_tween(&x, 10, 1), blw_place_after(0));
    const blw_sequence outer = sequence_of((blw_sequence_desc){.plays = 2});
    nest(outer, inner, 0);
    add(outer, float_tween(&x, -4, 1), blw_place_after(0));
    play_and_track(outer);
    const float expected[] = {0, 1, 2, 6, 10, 6, 2, 1, 0, -1, -2, -3};
    for (size_t i = 1; i < 2 * COUNT_OF(expected); i++) {
        step(0.25);
        assert_value(x, expected[i % COUNT_OF(expected)]);
    }
    assert_int_equal(state_of(inner), BLW_PLAYER_RUNNING);
    assert_int_equal(blw_tween_time(fixture.pool, inner), 4 * SECOND);
    step(0.25);
    assert_value(x, -4);
}

FIXTURE_TEST(a_sequence_claims_for_all_its_items) {
    float x = 0;
    const blw_tween loser = start(float_tween(&x, -100, 1));
    const blw_sequence sequence = sequence_of((blw_sequence_desc){0});
    add(sequence, float_tween(&x, 1, 1), blw_place_at(SECOND));
    add(sequence, float_tween(&x, 5, 1), blw_place_after(0));
    play_and_track(sequence);
    step(0.5);
    assert_value(x, 0);
    assert_int_equal(blw_tween_claimant(fixture.pool, blw_address(&x), BLW_TYPE_FLOAT).id, sequence.id);
    assert_ok(blw_tween_restart(fixture.pool, loser, &fixture.error), fixture.error);
    step(1);
    step(1);
    assert_value(x, -100);
    assert_true(blw_tween_release(fixture.pool, sequence));
    assert_int_equal(blw_tween_pool_count(fixture.pool), 1);
}

FIXTURE_TEST(markers_fire_when_reached_once_for_each_loop) {
    play_and_track(marked_second((blw_sequence_desc){.plays = 4, .on_complete = log_callback, .user = "!"}));
    step(0.25);
    assert_log("a");
    step(0.25);
    assert_log("b");
    step(0);
    step(0.5);
    assert_log("ca");
    step(100);
    assert_log("bcabcabc!");
}

FIXTURE_TEST(markers_fire_going_forward_only) {
    play_and_track(marked_second((blw_sequence_desc){.plays = 4, .yoyo = true}));
    step(1);
    assert_log("abc");
    step(0.99);
    assert_log("");
    step(5);
    assert_log("abc");
}

FIXTURE_TEST(a_seek_fires_no_marker_and_rearms_the_later_ones) {
    const blw_sequence sequence = marked_second((blw_sequence_desc){.plays = BLW_TWEEN_ENDLESS});
    play_and_track(sequence);
    seek(sequence, 7.5);
    step(0.25);
    assert_log("");
    seek(sequence, 0.25);
    step(0.25);
    assert_log("b");
    seek(sequence, 0);
    step(0.25);
    assert_log("a");
}

FIXTURE_TEST(a_sequence_of_no_length_fires_once) {
    const blw_sequence sequence = sequence_of((blw_sequence_desc){.plays = 3, .delay = SECOND});
    mark(sequence, 0, "a");
    mark(sequence, 0, "b");
    play_and_track(sequence);
    step(0.5);
    assert_log("");
    step(0.5);
    assert_log("ab");
    assert_int_equal(state_of(sequence), BLW_PLAYER_FINISHED);
}

FIXTURE_TEST(nested_callbacks_come_in_time_order_however_time_is_sliced) {
    const blw_sequence outer = sequence_of((blw_sequence_desc){.plays = 2});
    nest(outer, marked_second((blw_sequence_desc){.plays = 2, .speed = 2, .on_complete = log_callback, .user = "."}),
         1);
    mark(outer, 1.3, "X");
    mark(outer, 1.5, "Y");
    add(outer, (blw_tween_desc){.duration = SECOND, .speed = 0.625f, .on_complete = log_callback, .user = "Z"},
        blw_place_at(0));
    random_source random = {2};
    for (int round = 0; round < 100; round++) {
        assert_ok(blw_tween_restart(fixture.pool, outer, &fixture.error), fixture.error);
        while (state_of(outer) == BLW_PLAYER_RUNNING) {
            const blw_time ticks = random_between(&random, 0, 1 + round) * SECOND / 20;
            assert_ok(blw_tween_advance(fixture.pool, outer, ticks, &fixture.error), fixture.error);
        }
        assert_log("abXcaYZbc.abXcaYZbc.");
    }
}

FIXTURE_TEST(an_item_so_fast_that_plays_share_a_tick_fires_them_all) {
    const blw_sequence inner = sequence_of((blw_sequence_desc){.plays = 3, .speed = 1e6f});
    mark(inner, 1e-6, "b");
    mark(inner, 0, "a");
    const blw_sequence outer = sequence_of((blw_sequence_desc){0});
    nest(outer, inner, 0);
    play_and_track(outer);
    step(1);
    assert_log("ababab");
}

FIXTURE_TEST(a_yoyo_undoes_instant_changes_at_both_ends) {
    for (int nested = 0; nested < 2; nested++) {
        float values[3] = {0, 3, 0};
        blw_sequence sequence = sequence_of((blw_sequence_desc){.yoyo = true});
        add(sequence, float_tween(&values[0], 1, 0), blw_place_at(0));
        add(sequence, float_tween(&values[1], 5, 0), blw_place_at(0));
        add(sequence, float_tween(&values[1], 9, 1), blw_place_at(0));
        add(sequence, float_tween(&values[2], 1, 0), blw_place_at_end(0));
        if (nested) {
            const blw_sequence outer = sequence_of((blw_sequence_desc){0});
            nest(outer, sequence, 0);
            add(outer, (blw_tween_desc){.duration = 9 * SECOND}, blw_place_at(0));
            sequence = outer;
        }
        play_and_track(sequence);
        const float expected[][3] = {{1, 7, 0}, {1, 9, 1}, {1, 7, 0}, {0, 3, 0}, {0, 3, 0}};
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            step(0.5);
            assert_memory_equal(values, expected[i], sizeof values);
        }
        seek(sequence, 0);
        assert_memory_equal(values, ((float[]){1, 5, 0}), sizeof values);
        blw_tween_release(fixture.pool, sequence);
    }
}

FIXTURE_TEST(a_yoyo_of_nothing_but_instant_changes_is_undone) {
    float x = 0;
    const blw_sequence sequence = sequence_of((blw_sequence_desc){.yoyo = true});
    add(sequence, float_tween(&x, 1, 0), blw_place_at(0));
    play_and_track(sequence);
    step(1);
    assert_value(x, 0);
}

FIXTURE_TEST(the_end_of_a_play_comes_between_its_markers_and_the_next_ones) {
    play_and_track(
        marked_second((blw_sequence_desc){.plays = 3, .yoyo = true, .on_play_end = log_callback, .user = "|"}));
    step(9);
    assert_log("abc||abc|");
    play_and_track(marked_second(
        (blw_sequence_desc){.plays = 2, .repeat_delay = SECOND, .on_play_end = log_callback, .user = "|"}));
    step(1.5);
    assert_log("abc|");
    step(0.5);
    assert_log("a");
    step(1);
    assert_log("bc|");
}

enum {
    FADES = 300,
    FADE_TICKS = 64
};

typedef struct staggered {
    blw_sequence sequence;
    blw_time starts[FADES];
    float values[FADES];
    blw_time last_call;
    int calls;
} staggered;

static void check_every_fade(blw_tween_pool* pool, blw_tween item, void* user) {
    staggered* fades = user;
    const blw_time now = blw_tween_time(pool, fades->sequence);
    assert_int_equal(blw_tween_time(pool, item), FADE_TICKS);
    assert_true(now >= fades->last_call);
    fades->last_call = now;
    fades->calls++;
    for (size_t i = 0; i < FADES; i++) {
        const blw_time into = now - fades->starts[i];
        assert_true(fades->values[i] == (float)(into < 0 ? 0 : into > FADE_TICKS ? FADE_TICKS : into));
    }
    /* Enough to make the pool move its lanes. */
    for (int i = 0; i < 30; i++) {
        const blw_tween first = start((blw_tween_desc){.duration = 1});
        start((blw_tween_desc){.duration = 1, .owner = 1});
        blw_tween_release(pool, first);
    }
    blw_tween_release_owner(pool, 1);
    blw_driver_clear(fixture.driver);
}

FIXTURE_TEST(each_callback_of_a_long_sequence_sees_all_its_values) {
    staggered fades = {.sequence = sequence_of((blw_sequence_desc){0})};
    random_source random = {3};
    for (size_t i = 0; i < FADES; i++) {
        blw_tween_desc desc = float_tween(&fades.values[i], FADE_TICKS, 0);
        desc.duration = FADE_TICKS;
        desc.claim_on_begin = i % 3 == 0;
        desc.on_complete = check_every_fade;
        desc.user = &fades;
        fades.starts[i] = random_between(&random, 0, 2000);
        add(fades.sequence, desc, blw_place_at(fades.starts[i]));
    }
    assert_ok(blw_tween_play(fixture.pool, fades.sequence, &fixture.error), fixture.error);
    for (int i = 0; i < 3; i++) {
        assert_ok(blw_tween_advance(fixture.pool, fades.sequence, 700, &fixture.error), fixture.error);
    }
    assert_int_equal(fades.calls, FADES);
}

typedef enum deed {
    PAUSE,
    STOP,
    RELEASE,
    SKIP,
    HURRY
} deed;

static void interfere(blw_tween_pool* pool, blw_tween sequence, void* user) {
    assert_fails(blw_tween_advance(pool, sequence, 1, &fixture.error), fixture.error, BLW_ERROR_STATE,
                 "its own advance");
    assert_fails(blw_tween_pool_restore(pool, "", 1, &fixture.error), fixture.error, BLW_ERROR_STATE, "callback");
    switch (*(deed*)user) {
    case PAUSE:
        blw_tween_pause(pool, sequence);
        break;
    case STOP:
        blw_tween_stop(pool, sequence);
        break;
    case RELEASE:
        blw_tween_release(pool, sequence);
        play_and_track(marked_second((blw_sequence_desc){.delay = 100 * SECOND}));
        break;
    case SKIP:
        seek(sequence, 5);
        break;
    case HURRY:
        assert_ok(blw_tween_set_speed(pool, sequence, 2, &fixture.error), fixture.error);
        break;
    }
}

FIXTURE_TEST(a_marker_may_do_anything_to_its_sequence) {
    static const struct {
        const char* log;
        float first;
        float second;
    } expected[] = {[PAUSE] = {"a", 1, 2},
                    [STOP] = {"", 1, 1},
                    [RELEASE] = {"", 1, 1},
                    [SKIP] = {"", 5, 6},
                    [HURRY] = {"ab", 4, 6}};
    for (deed what = PAUSE; what <= HURRY; what++) {
        float x = 0;
        const blw_sequence sequence = sequence_of((blw_sequence_desc){0});
        add(sequence, float_tween(&x, 8, 8), blw_place_at(0));
        call_at(sequence, 1, interfere, &what);
        mark(sequence, 1, "a");
        mark(sequence, 3, "b");
        play_and_track(sequence);
        step(4);
        assert_value(x, expected[what].first);
        blw_tween_resume(fixture.pool, sequence);
        step(1);
        assert_value(x, expected[what].second);
        assert_log(expected[what].log);
        blw_tween_release(fixture.pool, sequence);
    }
}

static void assert_not_added(blw_sequence sequence, blw_tween item, blw_place place, blw_result code,
                             const char* words) {
    const uint64_t before = blw_tween_pool_hash(fixture.pool);
    assert_fails(blw_sequence_add(fixture.pool, sequence, item, place, &fixture.error), fixture.error, code, words);
    assert_int_equal(blw_tween_pool_hash(fixture.pool), before);
}

FIXTURE_TEST(a_bad_placing_changes_nothing) {
    const blw_place next = blw_place_after(0);
    const blw_sequence sequence = sequence_of((blw_sequence_desc){.plays = BLW_TWEEN_ENDLESS});
    const blw_tween gap = create((blw_tween_desc){.duration = SECOND});
    assert_fails(blw_tween_play(fixture.pool, sequence, &fixture.error), fixture.error, BLW_ERROR_STATE, "endless");
    assert_not_added(sequence, gap, blw_place_after(-1), BLW_ERROR_ARGUMENT, "before the start");
    assert_not_added(sequence, gap, blw_place_at(INT64_MAX), BLW_ERROR_LIMIT, "2^48");
    assert_not_added(sequence, gap, (blw_place){(blw_place_anchor)9, 0}, BLW_ERROR_ARGUMENT, "anchor");
    assert_not_added(gap, create((blw_tween_desc){0}), next, BLW_ERROR_ARGUMENT, "plain tween");
    assert_not_added(sequence, start((blw_tween_desc){0}), next, BLW_ERROR_STATE, "item has been played");
    assert_not_added(sequence, (blw_tween){0}, next, BLW_ERROR_NOT_FOUND, "item");

    blw_sequence inner = sequence_of((blw_sequence_desc){0});
    assert_not_added(inner, sequence, next, BLW_ERROR_ARGUMENT, "endless");
    assert_not_added(inner, inner, next, BLW_ERROR_ARGUMENT, "its own item");
    nest(inner, gap, 0);
    assert_not_added(sequence, gap, next, BLW_ERROR_STATE, "item of a sequence");
    assert_false(blw_tween_release(fixture.pool, gap));
    for (int depth = 1; depth < BLW_SEQUENCE_MAX_DEPTH; depth++) {
        const blw_sequence outer = sequence_of((blw_sequence_desc){0});
        nest(outer, inner, 0);
        inner = outer;
    }
    assert_not_added(sequence, inner, next, BLW_ERROR_LIMIT, "deep");
    play_and_track(inner);
    assert_not_added(inner, create((blw_tween_desc){0}), next, BLW_ERROR_STATE, "sequence has been played");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(items_are_placed_at_after_and_with),
        cmocka_unit_test(ten_legs_chain_and_lose_no_time),
        cmocka_unit_test(a_later_tween_takes_over_from_where_the_earlier_has_got),
        cmocka_unit_test(nested_sequences_keep_their_own_plays_and_speed),
        cmocka_unit_test(a_sequence_claims_for_all_its_items),
        cmocka_unit_test(markers_fire_when_reached_once_for_each_loop),
        cmocka_unit_test(markers_fire_going_forward_only),
        cmocka_unit_test(a_seek_fires_no_marker_and_rearms_the_later_ones),
        cmocka_unit_test(a_sequence_of_no_length_fires_once),
        cmocka_unit_test(nested_callbacks_come_in_time_order_however_time_is_sliced),
        cmocka_unit_test(an_item_so_fast_that_plays_share_a_tick_fires_them_all),
        cmocka_unit_test(a_yoyo_undoes_instant_changes_at_both_ends),
        cmocka_unit_test(a_yoyo_of_nothing_but_instant_changes_is_undone),
        cmocka_unit_test(the_end_of_a_play_comes_between_its_markers_and_the_next_ones),
        cmocka_unit_test(each_callback_of_a_long_sequence_sees_all_its_values),
        cmocka_unit_test(a_marker_may_do_anything_to_its_sequence),
        cmocka_unit_test(a_bad_placing_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
