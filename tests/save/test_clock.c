/* A clock in a save. */
#include "billow/clock.h"
#include "support/save.h"

enum {
    STEP = 1000
};

typedef struct world {
    blw_clock* clock;
    blw_save_table* table;
} world;

static world create_world(blw_time step) {
    world made = {.table = blw_save_table_create(NULL)};
    blw_error error;
    assert_ok(blw_clock_create(NULL, &(blw_clock_desc){.step = step}, &made.clock, &error), error);
    blw_save_add_clock(made.table, "clock", made.clock);
    return made;
}

static void destroy_world(world old) {
    blw_save_table_destroy(old.table);
    blw_clock_destroy(old.clock);
}

static uint32_t advance(blw_clock* clock, blw_time elapsed) {
    blw_clock_frame frame;
    assert_int_equal(blw_clock_advance(clock, elapsed, &frame, NULL), BLW_OK);
    return frame.steps;
}

TEST(a_new_clock_goes_on_with_the_time_the_remainder_the_scale_and_the_pause) {
    const world old = create_world(STEP);
    const world fresh = create_world(STEP);
    assert_int_equal(blw_clock_set_scale(old.clock, 0.5, NULL), BLW_OK);
    assert_int_equal(advance(old.clock, 6500), 3);
    blw_clock_set_paused(old.clock, true);
    const test_file file = test_export(old.table);
    assert_imports(fresh.table, file);
    assert_true(blw_clock_hash(fresh.clock) == blw_clock_hash(old.clock) && blw_clock_is_paused(fresh.clock));
    blw_clock_set_paused(fresh.clock, false);
    assert_int_equal(advance(fresh.clock, 1498), 0);
    assert_int_equal(advance(fresh.clock, 2), 1);
    assert_int_equal(blw_clock_now(fresh.clock), 4 * STEP);
    free(file.bytes);
    destroy_world(fresh);
    destroy_world(old);
}

TEST(a_recording_keeps_its_place_between_ticks) {
    const world old = create_world(1);
    const world fresh = create_world(1);
    assert_int_equal(blw_clock_set_recording(old.clock, 11, NULL), BLW_OK);
    for (int frame = 0; frame < 4; frame++) {
        advance(old.clock, 0);
    }
    const test_file file = test_export(old.table);
    assert_imports(fresh.table, file);
    for (int frame = 4; frame < 11; frame++) {
        advance(fresh.clock, 0);
    }
    assert_int_equal(blw_clock_now(fresh.clock), BLW_TICKS_PER_SECOND);
    free(file.bytes);
    destroy_world(fresh);
    destroy_world(old);
}

static void run(void* clock) {
    advance(clock, BLW_TICKS_PER_SECOND);
    assert_true(blw_clock_alpha(clock) >= 0 && blw_clock_alpha(clock) < 1);
}

TEST(another_step_and_changed_bytes_are_refused) {
    const world old = create_world(STEP);
    const world other = create_world(STEP + 1);
    advance(old.clock, 2500);
    const test_file file = test_export(old.table);
    assert_import_fails(other.table, file, BLW_ERROR_UNSUPPORTED, "clock \"clock\": its step is 1000 ticks");
    assert_import_survives_changed_bytes(old.table, file, run, old.clock);
    free(file.bytes);
    destroy_world(other);
    destroy_world(old);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_clock_goes_on_with_the_time_the_remainder_the_scale_and_the_pause),
        cmocka_unit_test(a_recording_keeps_its_place_between_ticks),
        cmocka_unit_test(another_step_and_changed_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
