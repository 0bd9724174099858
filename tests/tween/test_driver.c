#include "tween/fixture.h"

/* A player of the user's own. It logs its name, and can act in its advance. */
typedef struct actor {
    const char* name;
    blw_player_state state;
    blw_time elapsed;
    void (*act)(struct actor* self);
    struct actor* other;
} actor;

static blw_player_state advance_actor(blw_player player, blw_time ticks) {
    actor* self = player.object;
    log_text(self->name);
    self->elapsed += ticks;
    if (self->act != NULL) {
        self->act(self);
    }
    return self->state;
}

static size_t actor_size(blw_player player) {
    return sizeof((actor*)player.object)->elapsed;
}

static void save_actor(blw_player player, void* buffer, size_t size) {
    memcpy(buffer, &((actor*)player.object)->elapsed, size);
}

static void restore_actor(blw_player player, const void* buffer, size_t size) {
    memcpy(&((actor*)player.object)->elapsed, buffer, size);
}

static uint64_t hash_actor(blw_player player) {
    return (uint64_t)((actor*)player.object)->elapsed;
}

static const blw_player_type actor_type = {.advance = advance_actor,
                                           .snapshot_size = actor_size,
                                           .save = save_actor,
                                           .restore = restore_actor,
                                           .hash = hash_actor};

static actor running(const char* name) {
    return (actor){.name = name, .state = BLW_PLAYER_RUNNING};
}

static blw_player player_of(actor* self) {
    return (blw_player){.type = &actor_type, .object = self};
}

static void track(actor* self) {
    const blw_player returned = blw_driver_track(fixture.driver, player_of(self), &fixture.error);
    assert_ptr_equal(returned.type, &actor_type);
    assert_ptr_equal(returned.object, self);
}

FIXTURE_TEST(players_advance_once_in_insertion_order_by_the_step_given) {
    actor a = running("A");
    actor b = running("B");
    track(&a);
    track(&b);
    track(&a);
    step(0.25);
    assert_log("AB");
    assert_int_equal(a.elapsed, SECOND / 4);
    assert_fails(blw_driver_step(fixture.driver, -1, &fixture.error), fixture.error, BLW_ERROR_ARGUMENT, "negative");
}

FIXTURE_TEST(players_can_be_untracked_listed_counted_and_cleared) {
    actor a = running("A");
    actor b = running("B");
    track(&a);
    track(&b);
    assert_true(blw_driver_untrack(fixture.driver, player_of(&a)));
    assert_false(blw_driver_untrack(fixture.driver, player_of(&a)) ||
                 blw_driver_is_tracking(fixture.driver, player_of(&a)));
    track(&a);
    blw_player listed[3];
    assert_int_equal(blw_driver_list(fixture.driver, listed, 1), 1);
    assert_int_equal(blw_driver_list(fixture.driver, listed, 3), 2);
    assert_int_equal(blw_driver_count(fixture.driver), 2);
    assert_true(listed[0].object == &b && listed[1].object == &a);
    blw_driver_clear(fixture.driver);
    step(1);
    assert_log("");
    assert_null(blw_driver_track(fixture.driver, (blw_player){0}, &fixture.error).type);
    assert_int_equal(fixture.error.code, BLW_ERROR_ARGUMENT);
}

FIXTURE_TEST(finished_and_stopped_players_are_dropped_after_their_advance) {
    actor actors[] = {{"I", BLW_PLAYER_IDLE, .act = NULL},
                      {"F", BLW_PLAYER_FINISHED, .act = NULL},
                      {"P", BLW_PLAYER_PAUSED, .act = NULL},
                      {"S", BLW_PLAYER_STOPPED, .act = NULL}};
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        track(&actors[i]);
    }
    step(1);
    step(1);
    assert_log("IFPSIP");
}

static void untrack_other(actor* self) {
    blw_driver_untrack(fixture.driver, player_of(self->other));
}

static void track_other(actor* self) {
    track(self->other);
}

static void move_other_to_the_end(actor* self) {
    untrack_other(self);
    track_other(self);
}

static void assert_two_steps(void (*act)(actor*), size_t who, size_t whom, const char* expected) {
    actor actors[] = {running("A"), running("B"), running("C"), running("D")};
    actors[who].act = act;
    actors[who].other = &actors[whom];
    for (size_t i = 0; i < 3; i++) {
        track(&actors[i]);
    }
    step(1);
    log_text(" ");
    actors[who].act = NULL;
    step(1);
    assert_log(expected);
    blw_driver_clear(fixture.driver);
}

FIXTURE_TEST(changes_during_a_step_advance_nobody_twice) {
    assert_two_steps(untrack_other, 0, 1, "AC AC");
    assert_two_steps(untrack_other, 1, 1, "ABC AC");
    assert_two_steps(track_other, 0, 3, "ABCD ABCD");
    assert_two_steps(move_other_to_the_end, 1, 0, "ABC BCA");
    assert_two_steps(move_other_to_the_end, 1, 1, "ABC ACB");
    assert_two_steps(move_other_to_the_end, 0, 1, "ACB ACB");
}

/* Advances those with even ids in bulk. */
static size_t advance_even(const blw_player_run* run, blw_time ticks) {
    (void)ticks;
    size_t done = 0;
    log_text("[");
    for (; done < run->count && run->ids[done] % 2 == 0; done++) {
        log_text(run->object);
        run->ended[done] = run->ids[done] == 2;
    }
    log_text("]");
    return done;
}

static blw_player_state finish_odd(blw_player player, blw_time ticks) {
    (void)ticks;
    log_text(player.object);
    return player.id == 5 ? BLW_PLAYER_DESTROYED : BLW_PLAYER_FINISHED;
}

FIXTURE_TEST(runs_of_one_object_are_offered_in_bulk) {
    static const blw_player_type type = {.advance = finish_odd, .advance_many = advance_even};
    char a[] = "a";
    char b[] = "b";
    const blw_player players[] = {{&type, a, 0}, {&type, a, 2}, {&type, a, 1},
                                  {&type, a, 4}, {&type, b, 3}, {&type, a, 6}};
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        blw_driver_track(fixture.driver, players[i], NULL);
    }
    step(1);
    assert_log("[aa]a[a][]b[a]");
    blw_driver_track(fixture.driver, (blw_player){&type, a, 5}, NULL);
    blw_driver_track(fixture.driver, (blw_player){&type, a, 8}, NULL);
    blw_driver_track(fixture.driver, (blw_player){&type, b, 8}, NULL);
    step(1);
    assert_log("[aaa]a[b]");
    assert_int_equal(blw_driver_count(fixture.driver), 1);
}

static void churn(actor* self) {
    for (int i = 0; i < 2000; i++) {
        move_other_to_the_end(self);
    }
    blw_driver_clear(fixture.driver);
    track(self->other->other);
    track(self->other);
}

TEST(a_step_survives_more_changes_than_the_list_has_room_for) {
    fixture_open(NULL, 3);
    actor actors[] = {running("A"), running("B"), running("C")};
    actors[0].other = &actors[2];
    actors[1].other = &actors[0];
    actors[1].act = churn;
    for (size_t i = 0; i < COUNT_OF(actors); i++) {
        track(&actors[i]);
    }
    step(1);
    step(1);
    assert_log("ABCCA");
    fixture_close();
}

typedef struct cast {
    blw_tween b;
    blw_tween c;
    int completions;
} cast;

static void stop_two_and_start_one(blw_tween_pool* pool, blw_tween a, void* user) {
    cast* others = user;
    others->completions++;
    blw_tween_stop(pool, a);
    blw_tween_stop(pool, others->b);
    play_and_track(others->c);
}

FIXTURE_TEST(a_completion_may_stop_and_start_others) {
    float values[3] = {0};
    cast others = {.c = create(float_tween(&values[1], 4, 4))};
    start((blw_tween_desc){.duration = SECOND, .on_complete = stop_two_and_start_one, .user = &others});
    others.b = start(float_tween(&values[0], 4, 4));
    start(float_tween(&values[2], 4, 4));
    step(0.5);
    step(0.5);
    assert_int_equal(others.completions, 1);
    assert_memory_equal(values, ((float[]){0.5f, 0.5f, 1}), sizeof values);
    assert_int_equal(blw_driver_count(fixture.driver), 2);
}

/* Those before a finishing tween have been written when it calls back, and those after it have not. */
static void check_neighbours(blw_tween_pool* pool, blw_tween tween, void* user) {
    (void)pool;
    (void)tween;
    const float* own = user;
    assert_true(own[-1] > own[0] - 0.5f && own[2] < own[0] - 0.5f);
}

FIXTURE_TEST(a_crowd_keeps_its_order_and_its_times_as_tweens_drop_out) {
    enum {
        COUNT = 900
    };
    float values[COUNT + 2] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        const float seconds = i % 3 == 0 ? 32.0f : (float)(1 + i % 20);
        blw_tween_desc desc = float_tween(&values[i], seconds, seconds);
        desc.on_complete = i % 3 == 1 ? check_neighbours : NULL;
        desc.user = &values[i];
        start(desc);
    }
    for (int now = 1; now <= 24; now++) {
        step(1);
        for (size_t i = 0; i < COUNT; i++) {
            assert_near(values[i], i % 3 == 0 || now < 1 + (int)(i % 20) ? now : 1 + (int)(i % 20), 1e-5);
        }
    }
    assert_int_equal(blw_driver_count(fixture.driver), COUNT / 3);
}

static void count_and_restart(blw_tween_pool* pool, blw_tween tween, void* count) {
    ++*(int*)count;
    assert_ok(blw_tween_restart(pool, tween, &fixture.error), fixture.error);
}

FIXTURE_TEST(a_tween_restarted_from_its_callback_does_not_drift) {
    static const int step_counts[] = {3, 10, 12, 125, 180};
    for (size_t i = 0; i < COUNT_OF(step_counts); i++) {
        int count = 0;
        const blw_tween tween = start((blw_tween_desc){
            .duration = SECOND, .auto_release = true, .on_complete = count_and_restart, .user = &count});
        for (int n = 0; n < step_counts[i]; n++) {
            assert_true(count < 3);
            step(3.0 / step_counts[i]);
        }
        assert_int_equal(count, 3);
        assert_true(blw_tween_release(fixture.pool, tween));
    }
}

static void count_and_start_another(blw_tween_pool* pool, blw_tween tween, void* count) {
    (void)pool;
    (void)tween;
    ++*(int*)count;
    start((blw_tween_desc){.auto_release = true, .on_complete = count_and_start_another, .user = count});
}

TEST(a_chain_of_instant_tweens_cannot_hang_a_step) {
    fixture_open(&(blw_tween_pool_desc){.capacity = 3}, 3);
    int chained = 0;
    int restarted = 0;
    start((blw_tween_desc){.auto_release = true, .on_complete = count_and_start_another, .user = &chained});
    start((blw_tween_desc){.on_complete = count_and_restart, .user = &restarted});
    for (int i = 1; i <= 5; i++) {
        step(1);
        assert_int_equal(chained, 257 * i);
        assert_int_equal(restarted, i);
    }
    fixture_close();
}

static void misuse_then_dispose(actor* self) {
    char buffer[256];
    assert_fails(blw_driver_step(fixture.driver, 1, &fixture.error), fixture.error, BLW_ERROR_STATE,
                 "inside its own step");
    assert_fails(blw_driver_save(fixture.driver, buffer, sizeof buffer, &fixture.error), fixture.error, BLW_ERROR_STATE,
                 "step");
    blw_driver_dispose(fixture.driver);
    assert_null(blw_driver_track(fixture.driver, player_of(self), &fixture.error).type);
    assert_int_equal(fixture.error.code, BLW_ERROR_STATE);
}

FIXTURE_TEST(dispose_is_final_and_stops_nobody) {
    char snapshot[256];
    assert_ok(blw_driver_save(fixture.driver, snapshot, sizeof snapshot, &fixture.error), fixture.error);
    actor a = running("A");
    a.act = misuse_then_dispose;
    track(&a);
    const blw_tween tween = start((blw_tween_desc){.duration = SECOND});
    assert_false(blw_driver_is_disposed(fixture.driver));
    step(2);
    assert_true(blw_driver_is_disposed(fixture.driver));
    assert_int_equal(blw_driver_count(fixture.driver), 0);
    assert_int_equal(state_of(tween), BLW_PLAYER_RUNNING);
    assert_fails(blw_driver_step(fixture.driver, 1, &fixture.error), fixture.error, BLW_ERROR_STATE, "disposed");
    assert_fails(blw_driver_restore(fixture.driver, snapshot, sizeof snapshot, &fixture.error), fixture.error,
                 BLW_ERROR_STATE, "disposed");
}

FIXTURE_TEST(a_driver_carries_an_order_and_serves_several_pools) {
    assert_int_equal(blw_driver_order(fixture.driver), 300);
    blw_driver* menu_driver;
    blw_tween_pool* menu_pool;
    assert_ok(blw_driver_create(NULL, &(blw_driver_desc){.order = 0}, &menu_driver, &fixture.error), fixture.error);
    assert_ok(blw_tween_pool_create(NULL, NULL, &menu_pool, &fixture.error), fixture.error);
    assert_int_equal(blw_driver_order(menu_driver), 0);

    float game = 0;
    float menu = 0;
    start(float_tween(&game, 8, 8));
    const blw_tween_desc slide = float_tween(&menu, 8, 8);
    blw_tween tween;
    assert_ok(blw_tween_start(menu_pool, menu_driver, &slide, &tween, &fixture.error), fixture.error);
    assert_ok(blw_driver_step(menu_driver, SECOND, &fixture.error), fixture.error);
    assert_true(game == 0 && menu == 1);
    blw_driver_track(fixture.driver, blw_tween_player(menu_pool, tween), NULL);
    step(1);
    step(1);
    assert_true(game == 2 && menu == 3);
    blw_driver_destroy(menu_driver);
    blw_tween_pool_destroy(menu_pool);
}

FIXTURE_TEST(a_users_player_saves_itself_or_saving_is_refused) {
    actor a = running("A");
    actor b = running("B");
    track(&a);
    track(&b);
    step(1);
    char snapshot[256];
    const size_t size = blw_driver_snapshot_size(fixture.driver);
    const uint64_t hash = blw_driver_hash(fixture.driver);
    assert_fails(blw_driver_save(fixture.driver, snapshot, size - 1, &fixture.error), fixture.error, BLW_ERROR_FULL,
                 "needs");
    assert_ok(blw_driver_save(fixture.driver, snapshot, size, &fixture.error), fixture.error);
    step(1);
    assert_int_not_equal(blw_driver_hash(fixture.driver), hash);
    blw_driver_untrack(fixture.driver, player_of(&a));
    assert_fails(blw_tween_pool_restore(fixture.pool, snapshot, size, &fixture.error), fixture.error,
                 BLW_ERROR_ARGUMENT, "not a snapshot of a tween pool");
    assert_ok(blw_driver_restore(fixture.driver, snapshot, size, &fixture.error), fixture.error);
    assert_int_equal(blw_driver_hash(fixture.driver), hash);
    step(1);
    assert_log("ABABAB");
    assert_int_equal(b.elapsed, 2 * SECOND);

    static const blw_player_type forgetful = {.advance = advance_actor};
    blw_driver_track(fixture.driver, (blw_player){.type = &forgetful, .object = &a}, NULL);
    assert_fails(blw_driver_save(fixture.driver, snapshot, sizeof snapshot, &fixture.error), fixture.error,
                 BLW_ERROR_STATE, "player 2 cannot be saved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(players_advance_once_in_insertion_order_by_the_step_given),
        cmocka_unit_test(players_can_be_untracked_listed_counted_and_cleared),
        cmocka_unit_test(finished_and_stopped_players_are_dropped_after_their_advance),
        cmocka_unit_test(changes_during_a_step_advance_nobody_twice),
        cmocka_unit_test(runs_of_one_object_are_offered_in_bulk),
        cmocka_unit_test(a_step_survives_more_changes_than_the_list_has_room_for),
        cmocka_unit_test(a_completion_may_stop_and_start_others),
        cmocka_unit_test(a_crowd_keeps_its_order_and_its_times_as_tweens_drop_out),
        cmocka_unit_test(a_tween_restarted_from_its_callback_does_not_drift),
        cmocka_unit_test(a_chain_of_instant_tweens_cannot_hang_a_step),
        cmocka_unit_test(dispose_is_final_and_stops_nobody),
        cmocka_unit_test(a_driver_carries_an_order_and_serves_several_pools),
        cmocka_unit_test(a_users_player_saves_itself_or_saving_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
