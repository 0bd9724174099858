/* Random tweens, sequences and playbacks, started and stopped from outside, from bodies and from callbacks. Going back
 * to any step, or on from a save of it, must give the same history again. */
#include "billow/geometry.h"
#include "billow/playback.h"
#include "billow/tween_await.h"
#include "playback/fixture.h"
#include "support/save.h"
#include "tween/fixture.h"

enum {
    VALUES = 12,
    HANDLES = 16,
    STEPS = 120,
    SEEDS = 60,
    DEEDS_PER_STEP = 40, /* Callbacks beget callbacks. */
    SNAPSHOT_BYTES = 1 << 16
};

/* The host's own state, which it saves by copying. */
typedef struct game {
    random_source random;
    uint64_t journal; /* A hash of every callback, handle and result. */
    uint64_t callbacks;
    uint64_t deeds_left;
    blw_tween tweens[HANDLES];
    blw_task tasks[HANDLES];
    float values[VALUES + 2];
    blw_quat rotation;
} game;

typedef struct world {
    game game;
    blw_timeline* timeline;
    blw_scheduler* scheduler;
    blw_playback_pool* playbacks;
} world;

typedef struct checkpoint {
    game game;
    char pool[SNAPSHOT_BYTES];
    char driver[SNAPSHOT_BYTES];
    char scheduler[SNAPSHOT_BYTES];
} checkpoint;

static uint32_t roll(world* w, uint32_t bound) {
    return random_below(&w->game.random, bound);
}

static void note(world* w, uint64_t value) {
    w->game.journal = blw_hash(w->game.journal, &value, sizeof value);
}

static void do_deed(world* w);

static void called_back(world* w, uint64_t id) {
    w->game.callbacks++;
    note(w, id);
    for (uint32_t deeds = roll(w, 3); deeds > 0; deeds--) {
        do_deed(w);
    }
}

static void on_tween(blw_tween_pool* pool, blw_tween tween, void* user) {
    if (roll(user, 6) == 0) {
        note(user, roll(user, 2) == 0 ? blw_tween_release(pool, tween) : blw_tween_restart(pool, tween, NULL));
    }
    called_back(user, tween.id);
}

static void on_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* user) {
    (void)pool;
    called_back(user, tween.id + why);
}

static void on_event(blw_task playback, const blw_event* event, void* user) {
    called_back(user, playback.id + event->id);
}

static void* find_value(void* user, uint64_t key) {
    world* w = user;
    return w->game.values[key] > 95 ? NULL : &w->game.values[key];
}

static blw_destination random_destination(world* w) {
    const uint32_t index = roll(w, VALUES);
    return roll(w, 4) == 0 ? blw_resolved(find_value, w, index) : blw_address(&w->game.values[index]);
}

static blw_time random_time(world* w) {
    return roll(w, 4) == 0 ? 0 : (blw_time)roll(w, SECOND / 2);
}

/* The desc points into `ends` and `easing`. */
static blw_tween_desc random_tween(world* w, float ends[4], blw_easing* easing) {
    for (int i = 0; i < 4; i++) {
        ends[i] = random_float(&w->game.random, 1, 100);
    }
    *easing = roll(w, 2) == 0 ? blw_ease_quad_out : blw_easing_steps(1 + roll(w, 12), BLW_JUMP_END);
    blw_tween_desc desc = {.target.to = ends, .easing = easing, .on_complete = on_tween, .user = w};
    desc.target.destination = random_destination(w);
    desc.target.type = (blw_value_type)roll(w, BLW_TYPE_VEC4);
    if (roll(w, 8) == 0) {
        desc.target = (blw_tween_target){blw_address(&w->game.rotation), BLW_TYPE_QUAT, .to = ends};
    }
    desc.duration = random_time(w);
    desc.delay = random_time(w) / 4;
    desc.plays = roll(w, 3);
    desc.yoyo = roll(w, 3) == 0;
    desc.speed = roll(w, 4) == 0 ? 1.7f : 1.0f;
    desc.auto_release = roll(w, 2) == 0;
    desc.repeat_delay = random_time(w) / 4;
    desc.claim_on_begin = roll(w, 3) == 0;
    desc.owner = roll(w, 4);
    desc.on_play_end = roll(w, 4) == 0 ? on_tween : NULL;
    if (roll(w, 3) == 0) {
        desc.on_end = on_end;
        desc.end_when_lost = roll(w, 2) == 0;
        desc.chained = roll(w, 2) == 0;
    }
    if (roll(w, 2) == 0) {
        desc.motion = (blw_tween_motion)roll(w, BLW_MOTION_SHAKE + 1);
        desc.target.mode = (blw_target_mode)roll(w, BLW_TARGET_ADDITIVE + 1);
        desc.frequency = desc.motion != BLW_MOTION_EASE ? 7 : 0;
        desc.seed = roll(w, 100);
        desc.duration = desc.motion != BLW_MOTION_SPRING ? desc.duration : 0;
        desc.easing = desc.motion != BLW_MOTION_SPRING ? desc.easing : NULL;
    }
    return desc;
}

static void add_random_tween(world* w, blw_sequence sequence) {
    float ends[4];
    blw_easing easing;
    const blw_tween_desc desc = random_tween(w, ends, &easing);
    const blw_place place = {(blw_place_anchor)roll(w, 4), 0};
    note(w, blw_sequence_add_tween(fixture.pool, sequence, &desc, place, NULL));
    note(w, blw_sequence_add_marker(fixture.pool, sequence, on_tween, w, blw_place_at(random_time(w)), NULL));
}

static void replace_tween(world* w, blw_tween* tween) {
    blw_tween_release(fixture.pool, *tween);
    if (roll(w, 3) != 0) {
        float ends[4];
        blw_easing easing;
        const blw_tween_desc desc = random_tween(w, ends, &easing);
        note(w, blw_tween_start(fixture.pool, fixture.driver, &desc, tween, NULL));
        return;
    }
    note(w, blw_sequence_create(fixture.pool, &(blw_sequence_desc){.plays = roll(w, 3)}, tween, NULL));
    add_random_tween(w, *tween);
    add_random_tween(w, *tween);
    note(w, blw_sequence_add(fixture.pool, *tween, w->game.tweens[roll(w, HANDLES)], blw_place_with(0), NULL));
    if (roll(w, 3) != 0) {
        note(w, blw_tween_play(fixture.pool, *tween, NULL));
        blw_driver_track(fixture.driver, blw_tween_player(fixture.pool, *tween), NULL);
    }
}

static void control_tween(world* w, blw_tween tween) {
    const blw_player player = blw_tween_player(fixture.pool, tween);
    switch (roll(w, 12)) {
    case 0:
        note(w, blw_tween_pause(fixture.pool, tween) || blw_tween_resume(fixture.pool, tween));
        break;
    case 1:
        note(w, blw_tween_stop(fixture.pool, tween));
        break;
    case 2:
        note(w, blw_tween_seek(fixture.pool, tween, random_time(w), NULL));
        break;
    case 3:
        note(w, blw_tween_set_speed(fixture.pool, tween, (float)roll(w, 4) / 2, NULL));
        break;
    case 4:
        note(w, blw_driver_untrack(fixture.driver, player));
        break;
    case 5:
        note(w, blw_tween_advance(fixture.pool, tween, random_time(w), NULL));
        break;
    case 6:
        note(w, blw_tween_set_reversed(fixture.pool, fixture.driver, tween, roll(w, 2) == 0, NULL));
        break;
    case 7:
    case 8:
        note(w, blw_tween_retarget(fixture.pool, fixture.driver, tween, (float[]){(float)roll(w, 3), 1, 2, 3}, NULL));
        break;
    case 9:
        note(w, blw_tween_complete(fixture.pool, tween, NULL));
        break;
    case 10:
        note(w, roll(w, 2) == 0 ? blw_tween_stop_owner(fixture.pool, roll(w, 12))
                                : blw_tween_release_owner(fixture.pool, roll(w, 12)));
        break;
    default:
        note(w, blw_tween_restart(fixture.pool, tween, NULL));
        note(w, blw_driver_track(fixture.driver, player, NULL).id);
    }
}

static blw_playback_desc random_playback(world* w) {
    blw_playback_desc desc = {.timeline = w->timeline, .on_event = on_event, .user = w};
    desc.binding.destination = random_destination(w);
    desc.binding.track = roll(w, 2) == 0 ? TRACK_X : TRACK_PLACE;
    desc.clip = roll(w, CLIP_COUNT);
    desc.wrap = (blw_wrap)roll(w, BLW_CLAMP + 1);
    desc.duration = roll(w, 2) == 0 ? 0 : SECOND / 4;
    desc.owner = roll(w, 4);
    return desc;
}

static blw_yield play_then_act(blw_coroutine* co, void* state) {
    world* w = *(world**)state;
    const blw_playback_desc desc = random_playback(w);
    BLW_BEGIN(co);
    BLW_PLAY(co, w->playbacks, &desc);
    called_back(w, (uint64_t)blw_coroutine_awaited(co).time);
    BLW_AWAIT_TWEEN(co, fixture.pool, w->game.tweens[roll(w, HANDLES)]);
    called_back(w, blw_coroutine_awaited(co).status);
    BLW_END(co);
}

static void replace_task(world* w, blw_task* task) {
    blw_task_stop(w->scheduler, *task);
    const uint32_t choice = roll(w, 12);
    if (choice == 0) {
        note(w, blw_playback_stop_owner(w->playbacks, roll(w, 4)));
    } else if (choice < 5) {
        const blw_coroutine_desc desc = {.body = play_then_act, .state = (void*)&w, .state_size = sizeof(world*)};
        note(w, blw_coroutine_start(w->scheduler, &desc, task, NULL));
    } else {
        const blw_playback_desc desc = random_playback(w);
        note(w, blw_playback_start(w->playbacks, &desc, task, NULL));
    }
}

static void do_deed(world* w) {
    if (w->game.deeds_left == 0) {
        return;
    }
    w->game.deeds_left--;
    const uint32_t index = roll(w, HANDLES);
    const uint32_t kind = roll(w, 3);
    if (kind == 0) {
        replace_tween(w, &w->game.tweens[index]);
    } else if (kind == 1) {
        control_tween(w, w->game.tweens[index]);
    } else {
        replace_task(w, &w->game.tasks[index]);
    }
}

static uint64_t world_hash(const world* w) {
    const uint64_t parts[] = {blw_tween_pool_hash(fixture.pool), blw_driver_hash(fixture.driver),
                              blw_scheduler_hash(w->scheduler), blw_hash(0, &w->game, sizeof w->game)};
    return blw_hash(0, parts, sizeof parts);
}

static uint64_t run_step(world* w) {
    w->game.deeds_left = DEEDS_PER_STEP;
    do_deed(w);
    do_deed(w);
    const blw_time ticks = random_time(w) / 4;
    assert_ok(blw_scheduler_step(w->scheduler, ticks, &fixture.error), fixture.error);
    assert_ok(blw_driver_step(fixture.driver, ticks, &fixture.error), fixture.error);
    return world_hash(w);
}

static world* open_world(uint64_t seed) {
    world* w = test_zeroed(1, sizeof *w);
    w->game.random.state = seed;
    w->timeline = fixture_timeline(NULL, 1);
    fixture_open(&(blw_tween_pool_desc){.capacity = 40, .channel_capacity = 50, .easing_capacity = 8}, 12);
    assert_ok(blw_scheduler_create(NULL, &(blw_scheduler_desc){.capacity = 20}, &w->scheduler, &fixture.error),
              fixture.error);
    const blw_playback_pool_desc playbacks = {.capacity = 10, .binding_capacity = 10};
    assert_ok(blw_playback_pool_create(w->scheduler, &playbacks, &w->playbacks, &fixture.error), fixture.error);
    assert_ok(blw_tween_pool_attach(fixture.pool, w->scheduler, &fixture.error), fixture.error);
    return w;
}

static void close_world(world* w) {
    w->game.deeds_left = 0;
    for (uint64_t owner = 0; owner < 4; owner++) {
        blw_tween_release_owner(fixture.pool, owner);
    }
    assert_int_equal(blw_tween_pool_count(fixture.pool), 0);
    for (size_t i = 0; i < VALUES; i++) {
        assert_int_equal(blw_tween_claimant(fixture.pool, blw_address(&w->game.values[i]), BLW_TYPE_FLOAT).id, 0);
    }
    fixture_close();
    blw_scheduler_destroy(w->scheduler);
    blw_playback_pool_destroy(w->playbacks);
    blw_timeline_destroy(w->timeline);
    free(w);
}

static void save(const world* w, checkpoint* saved) {
    saved->game = w->game;
    assert_ok(
        blw_tween_pool_save(fixture.pool, saved->pool, blw_tween_pool_snapshot_size(fixture.pool), &fixture.error),
        fixture.error);
    assert_ok(blw_driver_save(fixture.driver, saved->driver, SNAPSHOT_BYTES, &fixture.error), fixture.error);
    assert_ok(blw_scheduler_save(w->scheduler, saved->scheduler, SNAPSHOT_BYTES, &fixture.error), fixture.error);
}

static void restore(world* w, const checkpoint* saved) {
    const uint64_t untouched = blw_hash(0, &w->game, sizeof w->game);
    assert_ok(blw_tween_pool_restore(fixture.pool, saved->pool, SNAPSHOT_BYTES, &fixture.error), fixture.error);
    assert_ok(blw_driver_restore(fixture.driver, saved->driver, SNAPSHOT_BYTES, &fixture.error), fixture.error);
    assert_ok(blw_scheduler_restore(w->scheduler, saved->scheduler, SNAPSHOT_BYTES, &fixture.error), fixture.error);
    assert_int_equal(blw_hash(0, &w->game, sizeof w->game), untouched);
    w->game = saved->game;
}

/* Now and then saves, or strays into another future and comes back. */
static void replay_with_rewinds(world* w, const uint64_t history[STEPS], random_source* director) {
    checkpoint* saved = test_zeroed(1, sizeof *saved);
    size_t saved_at = 0;
    save(w, saved);
    for (size_t next = 0; next < STEPS;) {
        assert_int_equal(run_step(w), history[next]);
        next++;
        const uint32_t choice = random_below(director, 12);
        if (choice < 2) {
            save(w, saved);
            saved_at = next;
        } else if (choice == 2) {
            w->game.random.state++;
            run_step(w);
            restore(w, saved);
            next = saved_at;
            assert_true(next == 0 || world_hash(w) == history[next - 1]);
        }
    }
    free(saved);
}

TEST(a_rewind_gives_the_same_history_at_other_addresses) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t history[STEPS];
        world* first = open_world(seed);
        for (size_t i = 0; i < STEPS; i++) {
            history[i] = run_step(first);
        }
        assert_true(first->game.callbacks > STEPS / 4);
        close_world(first);

        /* Takes the memory that the first world had. */
        void* decoy = test_zeroed(1, sizeof(world));
        world* second = open_world(seed);
        replay_with_rewinds(second, history, &(random_source){seed});
        close_world(second);
        free(decoy);
    }
}

static bool store_world(blw_archive* archive, void* state, void* user) {
    (void)archive;
    *(world**)state = user;
    return true;
}

static blw_save_table* table_of(world* w) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_tween_pool(table, "tweens", fixture.pool);
    blw_save_add_driver(table, "driver", fixture.driver);
    blw_save_add_memory(table, "game", &w->game, sizeof w->game, NULL);
    blw_save_name_resolver(table, "values", find_value, w, sizeof(blw_vec3));
    blw_save_name_tween_callback(table, "on_tween", on_tween);
    blw_save_name_tween_end_callback(table, "on_end", on_end);
    blw_save_add_scheduler(table, "scheduler", w->scheduler);
    blw_save_name_body(
        table, "body",
        &(blw_body_info){.body = play_then_act, .state_size = sizeof(world*), .store = store_world, .user = w});
    blw_save_name_timeline(table, "timeline", w->timeline);
    blw_save_name_playback_callback(table, "on_event", on_event);
    return table;
}

static world* save_and_load(world* w) {
    blw_save_table* table = table_of(w);
    const test_file file = test_export(table);
    blw_save_table_destroy(table);
    close_world(w);

    w = open_world(0);
    table = table_of(w);
    assert_imports(table, file);
    blw_save_table_destroy(table);
    free(file.bytes);
    return w;
}

TEST(a_save_at_any_step_gives_the_same_history_in_new_objects) {
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        uint64_t history[STEPS];
        world* w = open_world(seed);
        for (size_t i = 0; i < STEPS; i++) {
            history[i] = run_step(w);
        }
        close_world(w);

        w = open_world(seed);
        random_source director = {seed};
        for (size_t i = 0; i < STEPS; i++) {
            assert_int_equal(run_step(w), history[i]);
            if (random_below(&director, 8) == 0) {
                w = save_and_load(w);
                assert_int_equal(world_hash(w), history[i]);
            }
        }
        close_world(w);
    }
}

FIXTURE_TEST(the_hash_tells_apart_tweens_that_differ_in_any_option) {
    float x = 0;
    blw_tween_desc descs[19];
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        descs[i] = float_tween(&x, i == 1 ? 2.0f : 1.0f, i == 2 ? 2 : 1);
    }
    descs[3].easing = &blw_ease_in;
    descs[4].delay = 1;
    descs[5].plays = 2;
    descs[6].yoyo = true;
    descs[7].speed = 2;
    descs[8].target.from = &(float){5};
    descs[9].target.mode = BLW_TARGET_RELATIVE;
    descs[10].target.mode = BLW_TARGET_ADDITIVE;
    descs[11].target.period = 360;
    descs[12].plays = 2;
    descs[12].repeat_delay = 1;
    descs[13].owner = 1;
    descs[14].claim_on_begin = true;
    descs[15].end_when_lost = true;
    for (size_t i = 16; i < COUNT_OF(descs); i++) {
        descs[i].motion = BLW_MOTION_SHAKE;
        descs[i].frequency = i == 17 ? 2 : 1;
        descs[i].seed = i == 18;
    }
    char empty[512];
    assert_ok(blw_tween_pool_save(fixture.pool, empty, sizeof empty, &fixture.error), fixture.error);
    uint64_t hashes[2 * COUNT_OF(descs)];
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        x = 0;
        assert_ok(blw_tween_pool_restore(fixture.pool, empty, sizeof empty, &fixture.error), fixture.error);
        start(descs[i / 2]);
        step(i % 2 == 0 ? 0.1 : 0.2);
        hashes[i] = blw_tween_pool_hash(fixture.pool);
        for (size_t earlier = 0; earlier < i; earlier++) {
            assert_int_not_equal(hashes[earlier], hashes[i]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rewind_gives_the_same_history_at_other_addresses),
        cmocka_unit_test(a_save_at_any_step_gives_the_same_history_in_new_objects),
        cmocka_unit_test(the_hash_tells_apart_tweens_that_differ_in_any_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
