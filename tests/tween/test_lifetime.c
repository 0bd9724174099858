/* When tweens begin and end: waiting, chaining, owners, lost destinations, and coroutines that await them. */
#include "billow/tween_await.h"
#include "tween/fixture.h"

static blw_tween_desc waiting(float* value, float to, double seconds, double delay) {
    blw_tween_desc desc = float_tween(value, to, seconds);
    desc.delay = blw_seconds(delay);
    desc.claim_on_begin = true;
    return desc;
}

FIXTURE_TEST(a_waiting_tween_lets_the_one_before_it_show) {
    float opacity = 0;
    start(float_tween(&opacity, 1, 1));
    const blw_tween out = start(waiting(&opacity, 0, 1, 2));
    const float expected[] = {0.5f, 1, 1, 1, 0.5f, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        step(0.5);
        assert_value(opacity, expected[i]);
    }
    assert_ok(blw_tween_restart(fixture.pool, out, &fixture.error), fixture.error);
    play_and_track(out);
    opacity = 8;
    step(1);
    assert_value(opacity, 8);
    step(1.25);
    assert_value(opacity, 6);
}

FIXTURE_TEST(late_items_read_and_claim_as_they_begin_however_time_is_sliced) {
    for (int slices = 1; slices <= 5; slices += 4) {
        float values[2] = {0};
        const blw_sequence sequence = sequence_of((blw_sequence_desc){.claim_on_begin = true});
        add(sequence, float_tween(&values[0], 4, 1), blw_place_at(0));
        add(sequence, float_tween(&values[0], 0, 1), blw_place_at(2 * SECOND));
        add(sequence, float_tween(&values[1], 0, 1), blw_place_at(SECOND));
        add(sequence, float_tween(&values[1], 10, 1), blw_place_after(0));
        play_and_track(sequence);
        step(0.5);
        start(float_tween(&values[0], 100, 0));
        values[1] = 20;
        step(0);
        assert_memory_equal(values, ((float[]){100, 20}), sizeof values);
        for (int i = 0; i < slices; i++) {
            step(2.0 / slices);
        }
        assert_memory_equal(values, ((float[]){50, 5}), sizeof values);
        seek(sequence, 1.5);
        assert_memory_equal(values, ((float[]){4, 10}), sizeof values);
        blw_tween_release_owner(fixture.pool, 0);
    }
}

typedef struct chain {
    float x;
    float speed;
    int legs;
} chain;

static void start_leg(blw_tween_pool* pool, blw_tween before, void* user) {
    (void)pool;
    (void)before;
    chain* legs = user;
    if (legs->legs++ < 10) {
        blw_tween_desc desc = float_tween(&legs->x, (float)legs->legs, 0.1 * legs->speed);
        desc.speed = legs->speed;
        desc.chained = true;
        desc.auto_release = true;
        desc.on_complete = start_leg;
        desc.user = legs;
        start(desc);
    }
}

FIXTURE_TEST(chained_tweens_take_the_sum_of_their_lengths) {
    static const int rates[] = {60, 144, 25, 3};
    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const int rate = rates[i / 2];
        chain legs = {.speed = i % 2 ? 2.0f : 1.0f};
        start_leg(fixture.pool, (blw_tween){0}, &legs);
        for (int frame = 1; frame <= rate; frame++) {
            assert_true(legs.legs <= 10);
            step(1.0 / rate);
            assert_near(legs.x, 10.0 * frame / rate, 1e-5);
        }
        assert_int_equal(legs.legs, 11);
    }
}

static void restart_other(blw_tween_pool* pool, blw_tween tween, void* other) {
    (void)tween;
    log_text(".");
    assert_ok(blw_tween_restart(pool, *(blw_tween*)other, &fixture.error), fixture.error);
    play_and_track(*(blw_tween*)other);
}

FIXTURE_TEST(chained_tweens_that_restart_each_other_do_not_drift) {
    blw_tween pair[2];
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        pair[i] = create((blw_tween_desc){
            .duration = SECOND / 10, .chained = true, .on_complete = restart_other, .user = &pair[1 - i]});
    }
    play_and_track(pair[0]);
    step_frames(59);
    assert_log(".........");
    step_frames(1);
    assert_log(".");
}

static void replace_on_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* sibling) {
    log_end(pool, tween, why, NULL);
    blw_tween_release(pool, *(blw_tween*)sibling);
    start((blw_tween_desc){.duration = SECOND, .owner = 7});
}

FIXTURE_TEST(an_owner_stops_or_releases_what_it_has_at_the_call) {
    blw_tween sibling;
    const blw_tween first =
        start((blw_tween_desc){.duration = SECOND, .owner = 7, .on_end = replace_on_end, .user = &sibling});
    sibling = start((blw_tween_desc){.duration = SECOND, .owner = 7});
    const blw_tween other = start((blw_tween_desc){.duration = SECOND, .owner = 8});
    const blw_sequence sequence = sequence_of((blw_sequence_desc){.owner = 7, .auto_release = true});
    add(sequence, (blw_tween_desc){.duration = SECOND, .owner = 8}, blw_place_at(0));
    assert_int_equal(blw_tween_stop_owner(fixture.pool, 7), 2);
    assert_log("S");
    assert_int_equal(state_of(first), BLW_PLAYER_STOPPED);
    assert_int_equal(state_of(sequence), BLW_PLAYER_NONE);
    assert_int_equal(state_of(other), BLW_PLAYER_RUNNING);
    assert_int_equal(blw_tween_release_owner(fixture.pool, 7), 2);
    assert_int_equal(blw_tween_release_owner(fixture.pool, 0), 0);
    assert_int_equal(blw_tween_release_owner(fixture.pool, 8), 1);
    assert_int_equal(blw_tween_pool_count(fixture.pool), 0);
    assert_log("");
}

static blw_tween_desc mortal(blw_tween_desc desc) {
    desc.end_when_lost = true;
    desc.auto_release = true;
    desc.on_complete = log_callback;
    desc.on_end = log_end;
    desc.user = "hide";
    return desc;
}

FIXTURE_TEST(a_tween_that_has_lost_every_claim_ends_without_completing) {
    float xy[2] = {0};
    start(mortal(
        (blw_tween_desc){.target = {blw_address(xy), BLW_TYPE_VEC2, .to = (float[]){4, 4}}, .duration = SECOND}));
    start(float_tween(&xy[0], 1, 9));
    step(0.5);
    assert_log("");
    start(float_tween(&xy[1], 1, 9));
    step(1);
    assert_log("R");
    assert_int_equal(blw_tween_pool_count(fixture.pool), 2);
    start(mortal(waiting(&xy[0], 5, 1, 1)));
    step(0.5);
    step(2);
    assert_log("hideC");
    blw_tween_release(fixture.pool, start(mortal(float_tween(&xy[0], 5, 1))));
    assert_log("S");
}

static void* find_if_alive(void* rows, uint64_t key) {
    return ((float**)rows)[key];
}

FIXTURE_TEST(tweens_of_dead_entities_leave_the_driver) {
    float values[2] = {0};
    float* rows[] = {&values[0], &values[1]};
    for (uint64_t i = 0; i < 2; i++) {
        blw_tween_desc desc = mortal(float_tween(NULL, 1, 1));
        desc.target.destination = blw_resolved(find_if_alive, (void*)rows, i);
        desc.plays = i == 0 ? 1 : BLW_TWEEN_ENDLESS;
        start(desc);
    }
    step(0.5);
    rows[0] = rows[1] = NULL;
    step(0.5);
    step(0);
    assert_log("GG");
    assert_int_equal(blw_driver_count(fixture.driver), 0);
    const blw_tween_desc item = mortal((blw_tween_desc){0});
    assert_fails(blw_sequence_add_tween(fixture.pool, sequence_of((blw_sequence_desc){0}), &item, blw_place_at(0),
                                        &fixture.error),
                 fixture.error, BLW_ERROR_ARGUMENT, "give them to its sequence");
}

static void destroy_pool(blw_tween_pool* pool, blw_tween tween, void* driver) {
    (void)tween;
    blw_tween_pool_destroy(pool);
    blw_driver_destroy(driver);
    log_text("X");
}

static void destroy_pool_on_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* driver) {
    (void)why;
    destroy_pool(pool, tween, driver);
}

FIXTURE_TEST(a_callback_may_destroy_its_pool_and_its_driver) {
    enum {
        BY_DRIVER,
        WITH_DRIVER,
        BY_ADVANCE,
        BY_STOP,
        BY_MARKER,
        WAYS
    };
    for (int way = 0; way < WAYS; way++) {
        test_heap heap = {0};
        const blw_context context = test_heap_context(&heap);
        blw_tween_pool* pool;
        blw_driver* driver;
        assert_ok(blw_tween_pool_create(&context, NULL, &pool, &fixture.error), fixture.error);
        assert_ok(blw_driver_create(&context, NULL, &driver, &fixture.error), fixture.error);
        blw_tween tweens[3];
        const blw_sequence_desc options = {.on_end = destroy_pool_on_end, .user = way == WITH_DRIVER ? driver : NULL};
        for (size_t i = 0; i < COUNT_OF(tweens); i++) {
            assert_ok(blw_sequence_create(pool, &options, &tweens[i], &fixture.error), fixture.error);
            for (int marker = 0; way == BY_MARKER && marker < 2; marker++) {
                assert_ok(blw_sequence_add_marker(pool, tweens[i], destroy_pool, NULL, blw_place_at(0), &fixture.error),
                          fixture.error);
            }
            assert_ok(blw_tween_set_reversed(pool, driver, tweens[i], false, &fixture.error), fixture.error);
        }
        if (way == BY_ADVANCE) {
            assert_ok(blw_tween_advance(pool, tweens[0], 1, &fixture.error), fixture.error);
        } else if (way == BY_STOP) {
            assert_int_equal(blw_tween_release_owner(pool, 0), 1);
        } else {
            assert_ok(blw_driver_step(driver, 1, &fixture.error), fixture.error);
            assert_true(way == WITH_DRIVER || blw_driver_count(driver) == 0);
        }
        blw_driver_destroy(way != WITH_DRIVER ? driver : NULL);
        assert_log("X");
        assert_int_equal(heap.live_blocks, 0);
    }
}

static blw_yield await_tween(blw_coroutine* co, void* state) {
    log_text(".");
    BLW_BEGIN(co);
    BLW_AWAIT_TWEEN(co, fixture.pool, *(blw_tween*)state);
    log_text(blw_coroutine_awaited(co).status == BLW_TASK_FINISHED  ? "F"
             : blw_coroutine_awaited(co).status == BLW_TASK_STOPPED ? "S"
                                                                    : "?");
    BLW_END(co);
}

static blw_task start_waiter(blw_scheduler* scheduler, blw_tween tween) {
    blw_task task;
    const blw_coroutine_desc desc = {.body = await_tween, .state = &tween, .state_size = sizeof tween};
    assert_ok(blw_coroutine_start(scheduler, &desc, &task, &fixture.error), fixture.error);
    return task;
}

static void step_both(blw_scheduler* scheduler, int seconds) {
    for (int i = 0; i < seconds; i++) {
        step(1);
        assert_ok(blw_scheduler_step(scheduler, SECOND, &fixture.error), fixture.error);
    }
}

FIXTURE_TEST(a_coroutine_is_not_resumed_until_its_tween_has_ended) {
    blw_scheduler* scheduler;
    assert_ok(blw_scheduler_create(NULL, NULL, &scheduler, &fixture.error), fixture.error);
    const blw_tween tween = start((blw_tween_desc){.duration = 5 * SECOND});
    const blw_task early = start_waiter(scheduler, tween);
    step_both(scheduler, 1);
    assert_non_null(strstr(blw_task_outcome(scheduler, early).message, "not attached"));
    assert_log(".");

    assert_ok(blw_tween_pool_attach(fixture.pool, scheduler, &fixture.error), fixture.error);
    start_waiter(scheduler, tween);
    start_waiter(scheduler, tween);
    step_both(scheduler, 1);
    blw_tween_pause(fixture.pool, tween);
    step_both(scheduler, 9);
    blw_tween_resume(fixture.pool, tween);
    step_both(scheduler, 2);
    assert_log("..");
    step_both(scheduler, 1);
    assert_log(".F.F");

    const blw_tween released = create((blw_tween_desc){0});
    start_waiter(scheduler, tween);
    start_waiter(scheduler, released);
    step_both(scheduler, 1);
    assert_log("..F.");
    blw_tween_release(fixture.pool, released);
    start_waiter(scheduler, released);
    step_both(scheduler, 1);
    assert_log(".S..?");
    assert_int_equal(blw_scheduler_task_count(scheduler), 0);

    start((blw_tween_desc){.duration = 9 * SECOND});
    start_waiter(scheduler, start((blw_tween_desc){.duration = 3 * SECOND, .auto_release = true}));
    step_both(scheduler, 3);
    assert_log("..F");

    start_waiter(scheduler, start((blw_tween_desc){.duration = 2 * SECOND}));
    step_both(scheduler, 1);
    blw_scheduler_destroy(scheduler);
    step(1);
}

FIXTURE_TEST(a_tween_ends_no_task_but_its_own) {
    blw_scheduler* scheduler;
    assert_ok(blw_scheduler_create(NULL, NULL, &scheduler, &fixture.error), fixture.error);
    assert_ok(blw_tween_pool_attach(fixture.pool, scheduler, &fixture.error), fixture.error);
    char before[1024];
    assert_ok(blw_scheduler_save(scheduler, before, sizeof before, &fixture.error), fixture.error);
    start_waiter(scheduler, start((blw_tween_desc){.duration = 3 * SECOND}));
    step_both(scheduler, 1);

    /* The second of these gets the handle that the first tween remembers. */
    assert_ok(blw_scheduler_restore(scheduler, before, sizeof before, &fixture.error), fixture.error);
    const blw_tween long_one = start((blw_tween_desc){.duration = 9 * SECOND});
    start_waiter(scheduler, long_one);
    const blw_task second = start_waiter(scheduler, long_one);
    step_both(scheduler, 4);
    assert_true(blw_task_is_live(scheduler, second));
    assert_log("...");
    blw_scheduler_destroy(scheduler);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_waiting_tween_lets_the_one_before_it_show),
        cmocka_unit_test(late_items_read_and_claim_as_they_begin_however_time_is_sliced),
        cmocka_unit_test(chained_tweens_take_the_sum_of_their_lengths),
        cmocka_unit_test(chained_tweens_that_restart_each_other_do_not_drift),
        cmocka_unit_test(an_owner_stops_or_releases_what_it_has_at_the_call),
        cmocka_unit_test(a_tween_that_has_lost_every_claim_ends_without_completing),
        cmocka_unit_test(tweens_of_dead_entities_leave_the_driver),
        cmocka_unit_test(a_callback_may_destroy_its_pool_and_its_driver),
        cmocka_unit_test(a_coroutine_is_not_resumed_until_its_tween_has_ended),
        cmocka_unit_test(a_tween_ends_no_task_but_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
