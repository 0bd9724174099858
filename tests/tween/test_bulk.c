/* A driver advances tweens in bulk, with lanes that it fills once and reuses. Twins that are advanced one at a time,
 * and whose lanes are rebuilt by a restore or an import before each step, must show the very same values and callbacks.
 */
#include "support/harness.h"
#include "support/save.h"
#include "tween/fixture.h"

enum {
    ROUNDS = 30,
    ROW = 6
};

typedef struct side {
    blw_tween_pool* pool;
    blw_tween* tweens;
    float (*values)[ROW];
    size_t count;
    uint64_t journal;
} side;

static void note_call(blw_tween_pool* pool, blw_tween tween, void* user) {
    side* own = user;
    own->journal =
        blw_hash(own->journal + tween.id, own->values, (own->count < 40 ? own->count : 40) * sizeof *own->values);
    /* One that is further on in the step, and has been evaluated already. */
    const blw_tween other = own->tweens[((uint32_t)tween.id + 3) % own->count];
    own->journal += blw_tween_set_speed(pool, other, blw_tween_speed(pool, other) == 1 ? 1.25f : 1, NULL);
}

static void* find_row(void* values, uint64_t key) {
    return (float*)values + key * ROW;
}

static blw_time draw_time(random_source* random, blw_time unit) {
    return random_between(random, 1, 12) * unit + random_below(random, 2);
}

static blw_tween_desc draw_tween(side* own, size_t row, random_source* random, blw_time unit) {
    static const blw_value_type types[] = {BLW_TYPE_FLOAT, BLW_TYPE_VEC3, BLW_TYPE_FLOAT_ARRAY, BLW_TYPE_QUAT,
                                           BLW_TYPE_INT};
    static const blw_easing* const easings[] = {NULL, &blw_ease_in_out, &blw_ease_bounce_out};
    static const float ends[] = {0.5f, -7, 3, 1e-25f, 9, 100, -2, 1, 4};
    const size_t type = row % COUNT_OF(types);
    blw_tween_desc desc = {.target = {blw_address(own->values[row]), types[type], type == 2 ? sizeof own->values[0] : 0,
                                      .to = ends + random_below(random, 4)},
                           .user = own};
    desc.target.destination = row % 7 == 0 ? blw_resolved(find_row, own->values, row) : desc.target.destination;
    desc.target.mode = (blw_target_mode)random_below(random, type < 3 ? 3 : 2);
    desc.motion = random_below(random, 2) ? BLW_MOTION_EASE : (blw_tween_motion)random_below(random, type < 3 ? 4 : 2);
    desc.frequency = desc.motion != BLW_MOTION_EASE ? 3 : 0;
    if (desc.motion != BLW_MOTION_SPRING) {
        desc.duration = draw_time(random, unit);
        desc.easing = easings[random_below(random, COUNT_OF(easings))];
    }
    desc.delay = random_below(random, 3) == 0 ? draw_time(random, unit) : 0;
    desc.repeat_delay = random_below(random, 3) == 0 ? unit : 0;
    desc.plays = random_below(random, 4);
    desc.yoyo = random_below(random, 3) == 0;
    desc.speed = random_below(random, 3) == 0 ? random_float(random, 0.3f, 3) : 1;
    desc.claim_on_begin = random_below(random, 4) == 0;
    desc.on_complete = random_below(random, 6) == 0 ? note_call : NULL;
    desc.auto_release = random_below(random, 2) == 0;
    return desc;
}

static blw_tween draw_root(side* own, size_t row, random_source* random, blw_time unit, int depth) {
    blw_tween made;
    const blw_tween_desc desc = draw_tween(own, row, random, unit);
    if (depth == 2 || random_below(random, 4) != 0) {
        assert_ok(blw_tween_create(own->pool, &desc, &made, &fixture.error), fixture.error);
        return made;
    }
    const blw_sequence_desc options = {
        .plays = desc.plays, .yoyo = desc.yoyo, .speed = desc.speed, .repeat_delay = desc.repeat_delay};
    assert_ok(blw_sequence_create(own->pool, &options, &made, &fixture.error), fixture.error);
    for (uint32_t i = 0; i < 3; i++) {
        const blw_tween item = draw_root(own, row, random, unit, depth + 1);
        assert_ok(blw_sequence_add(own->pool, made, item, (blw_place){(blw_place_anchor)random_below(random, 2), 0},
                                   &fixture.error),
                  fixture.error);
    }
    return made;
}

static void open_side(side* own, const harness_run* run, blw_time unit) {
    *own = (side){.tweens = test_zeroed(run->count + 1, sizeof *own->tweens),
                  .values = test_zeroed(run->count + 1, sizeof *own->values),
                  .count = run->count};
    const blw_tween_pool_desc desc = {.capacity = 20 + 4 * (uint32_t)run->count,
                                      .easing_capacity = 3,
                                      .piece_capacity = 40,
                                      .additive_capacity = ROW * (uint32_t)run->count};
    assert_ok(blw_tween_pool_create(run->context, &desc, &own->pool, &fixture.error), fixture.error);
    random_source random = run->random;
    for (size_t i = 0; i < run->count; i++) {
        own->values[i][3] = 1;
        own->tweens[i] = draw_root(own, i, &random, unit, 0);
        assert_ok(blw_tween_play(own->pool, own->tweens[i], &fixture.error), fixture.error);
    }
}

static void interfere(const side* own, blw_driver* driver, size_t index, uint32_t how) {
    const blw_tween tween = own->tweens[index];
    if (how == 0) {
        blw_tween_set_reversed(own->pool, driver, tween, !blw_tween_is_reversed(own->pool, tween), NULL);
    } else if (how == 1) {
        blw_tween_retarget(own->pool, driver, tween, (float[ROW]){(float)index, 1}, NULL);
    } else if (!blw_tween_resume(own->pool, tween)) {
        blw_tween_pause(own->pool, tween);
    }
}

static void rebuild_lanes(blw_tween_pool* pool) {
    const size_t size = blw_tween_pool_snapshot_size(pool);
    void* snapshot = test_zeroed(size, 1);
    assert_ok(blw_tween_pool_save(pool, snapshot, size, &fixture.error), fixture.error);
    assert_ok(blw_tween_pool_restore(pool, snapshot, size, &fixture.error), fixture.error);
    free(snapshot);
}

static void rebuild_all(side* own) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_tween_pool(table, "pool", own->pool);
    blw_save_name_memory(table, "side", own, sizeof *own);
    blw_save_name_memory(table, "values", own->values, own->count * sizeof *own->values);
    blw_save_name_resolver(table, "rows", find_row, own->values, sizeof *own->values);
    blw_save_name_tween_callback(table, "note", note_call);
    const test_file file = test_export(table);
    assert_ok(blw_save_import(table, file.bytes, file.size, &fixture.error), fixture.error);
    free(file.bytes);
    blw_save_table_destroy(table);
}

static void run_sides(harness_run* run) {
    static const blw_time units[] = {SECOND / 10, 3, 40 * SECOND};
    const blw_time unit = units[run->count % COUNT_OF(units)];
    side sides[2];
    open_side(&sides[0], run, unit);
    open_side(&sides[1], run, unit);
    blw_driver* driver;
    assert_ok(blw_driver_create(run->context, NULL, &driver, &fixture.error), fixture.error);
    for (size_t i = 0; i < run->count; i++) {
        /* In every other run, not in the order of playing. */
        const size_t index = run->count % 2 == 0 ? i : run->count - 1 - i;
        blw_driver_track(driver, blw_tween_player(sides[0].pool, sides[0].tweens[index]), NULL);
    }
    blw_player* players = test_zeroed(run->count + 1, sizeof *players);
    for (int round = 0; round < ROUNDS && run->count > 0; round++) {
        for (size_t i = 0; i <= run->count / 16; i++) {
            const size_t index = random_below(&run->random, (uint32_t)run->count);
            const uint32_t how = random_below(&run->random, 3);
            interfere(&sides[0], driver, index, how);
            interfere(&sides[1], NULL, index, how);
        }
        const blw_time ticks = random_below(&run->random, 2) ? unit : random_between(&run->random, 0, unit);
        const size_t count = blw_driver_list(driver, players, run->count);
        assert_ok(blw_driver_step(driver, ticks, &fixture.error), fixture.error);
        round % 16 == 9 ? rebuild_all(&sides[1]) : rebuild_lanes(sides[1].pool);
        for (size_t i = 0; i < count; i++) {
            assert_ok(blw_tween_advance(sides[1].pool, (blw_tween){players[i].id}, ticks, &fixture.error),
                      fixture.error);
        }
        assert_int_equal(memcmp(sides[0].values, sides[1].values, run->count * sizeof *sides[0].values), 0);
        for (size_t i = 0; i < count; i++) {
            const blw_player_state state = blw_tween_state(sides[1].pool, (blw_tween){players[i].id});
            assert_int_equal(blw_driver_is_tracking(driver, players[i]),
                             state == BLW_PLAYER_RUNNING || state == BLW_PLAYER_PAUSED);
        }
        assert_int_equal(sides[0].journal, sides[1].journal);
        harness_record(run, blw_hash(sides[0].journal, sides[0].values, run->count * sizeof *sides[0].values));
    }
    assert_int_equal(blw_tween_pool_hash(sides[0].pool), blw_tween_pool_hash(sides[1].pool));
    free(players);
    blw_driver_destroy(driver);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        blw_tween_pool_destroy(sides[i].pool);
        free(sides[i].tweens);
        free(sides[i].values);
    }
}

TEST(bulk_and_single_advances_agree_with_every_option_on_every_backend) {
    harness_check((harness_case){.run = run_sides, .max_count = 300});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bulk_and_single_advances_agree_with_every_option_on_every_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
