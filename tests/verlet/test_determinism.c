/* The same bits on every backend and in every lane; rollback; and memory. */
#include "support/harness.h"
#include "support/heap.h"
#include "verlet/fixture.h"

#include <math.h>

static const blw_verlet_settings falling = {BLW_TICKS_PER_SECOND / 60, {0.1f, -3, 1e-39f}, 0.98f, 3};

static void add_sheets_and_loose_particles(harness_run* run, blw_verlet* verlet) {
    for (uint32_t left = (uint32_t)run->count; left > 0;
         left = (uint32_t)run->count - blw_verlet_particle_count(verlet)) {
        const uint32_t columns = 2 + random_below(&run->random, 18);
        const uint32_t rows = 2 + random_below(&run->random, 7);
        const blw_vec3 at = fixture_random_vector(&run->random, left % 2 == 0 ? 2 : 1e-20f);
        if (columns * rows <= left) {
            fixture_sheet(verlet,
                          (blw_verlet_sheet_desc){columns, rows, at, 0.3f, 1, 90, (float)(rows % 3) * 40, NULL, NULL});
        } else {
            fixture_particle(verlet, at, random_float(&run->random, 0.5f, 2));
        }
    }
}

/* Links that do not fit and cuts of nothing are refused, which is part of the record. */
static void meddle(harness_run* run, blw_verlet* verlet) {
    const uint32_t count = (uint32_t)run->count;
    const uint32_t a = random_below(&run->random, count);
    const uint32_t b = random_below(&run->random, count);
    const blw_vec3 vector = fixture_random_vector(&run->random, 3);
    const blw_verlet_spring_desc spring = {a, b, 0.5f, 20, .one_way = a % 2 == 0};
    harness_record(run, blw_verlet_link(verlet, &spring, NULL));
    harness_record(run, blw_verlet_unlink(verlet, b, b + 1, NULL));
    harness_record(run, blw_verlet_teleport(verlet, (b + 2) % count, fixture_at(verlet, (b + 3) % count), NULL));
    harness_record(run, blw_verlet_pin(verlet, (a + b) % count, NULL));
    fixture_set_push(verlet, a, "push", (fixture_push){b % 11 == 0 ? (blw_vec3){NAN, INFINITY, 1e-40f} : vector, 2});
    if (isfinite(fixture_at(verlet, b).x + fixture_at(verlet, b).y + fixture_at(verlet, b).z)) {
        fixture_grab(verlet, b, NULL, vector);
    }
}

static void step_and_read_a_random_rig(harness_run* run) {
    blw_verlet* verlet = fixture_create(run->context, falling);
    add_sheets_and_loose_particles(run, verlet);
    size_t first = 0;
    size_t count = 0;
    for (int i = 0; i < 6; i++) {
        meddle(run, verlet);
        assert_ok(blw_verlet_begin_step(verlet, &error), error);
        while (harness_next_range(run, &first, &count)) {
            assert_ok(blw_verlet_step_range(verlet, first, count, &error), error);
        }
        assert_ok(blw_verlet_end_step(verlet, &error), error);
        const float strain = blw_verlet_peak_strain(verlet);
        harness_record(run, blw_hash(blw_verlet_hash(verlet), &strain, sizeof strain));
        harness_record(run, blw_verlet_find_non_finite(verlet));
    }
    const harness_array out = harness_output(run, sizeof(blw_vec3), _Alignof(blw_vec3));
    while (harness_next_range(run, &first, &count)) {
        const blw_verlet_output output = {out.data, out.stride};
        assert_ok(blw_verlet_write(verlet, &output, 1 - (float)(run->count % 3) * 0.3f, first, count, &error), error);
    }
    blw_verlet_destroy(verlet);
}

TEST(every_backend_and_split_gives_the_same_bits) {
    harness_check((harness_case){.run = step_and_read_a_random_rig, .granule = BLW_VERLET_BLOCK});
}

/* The sheet is flicked out of its plane, and that motion dies away towards where denormals would be. */
static uint64_t hash_after_settling(blw_backend backend, bool flushes) {
    test_flush_to_zero(flushes);
    blw_verlet* verlet = fixture_scene(&(blw_context){.backend = backend}, 60, 16);
    assert_ok(blw_verlet_push(verlet, SCENE_CORNER, (blw_vec3){0, 0, 1e-3f}, &error), error);
    fixture_particle(verlet, (blw_vec3){1e-30f, 0, 0}, 1);
    fixture_link(verlet, SCENE_CORNER + 1, fixture_pin(verlet, (blw_vec3){0, 0, 0}), 0, 10);
    fixture_step(verlet, 10000);
    const uint64_t hash = blw_verlet_hash(verlet);
    blw_verlet_destroy(verlet);
    test_flush_to_zero(false);
    return hash;
}

TEST(ten_thousand_steps_agree_with_flush_to_zero_on_or_off) {
    const uint64_t expected = hash_after_settling(BLW_BACKEND_SCALAR, false);
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        assert_int_equal(hash_after_settling(test_backend(i), true), expected);
        assert_int_equal(hash_after_settling(test_backend(i), false), expected);
    }
}

TEST(no_coordinate_comes_near_a_denormal) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){.step = blw_seconds(1), .iterations = 1});
    fixture_pin(verlet, (blw_vec3){0, 0, 0});
    fixture_link(verlet, 0, fixture_particle(verlet, (blw_vec3){1, 0, 0}, 1), 0, 0.75f);
    assert_vector(fixture_at(verlet, fixture_pin(verlet, (blw_vec3){1e-20f, -1e-20f, 0})), 0, 0, 0, 0);
    fixture_step(verlet, 30);
    assert_vector(fixture_at(verlet, 1), 0, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

static uint64_t hash_when_lost_to(float force) {
    blw_verlet* verlet = fixture_unit();
    fixture_set_push(verlet, fixture_particle(verlet, (blw_vec3){0, 0, 0}, 1), "wild",
                     (fixture_push){{force, 0, 0}, 1});
    fixture_step(verlet, 3);
    blw_vec3 shown[2] = {fixture_at(verlet, 0)};
    assert_ok(blw_verlet_write(verlet, &(blw_verlet_output){.positions = &shown[1]}, 1, 0, 1, &error), error);
    const uint64_t hash = blw_hash(blw_verlet_hash(verlet), shown, sizeof shown);
    blw_verlet_destroy(verlet);
    return hash;
}

TEST(the_bits_of_a_nan_reach_no_hash_or_position) {
    assert_int_equal(hash_when_lost_to(NAN), hash_when_lost_to(-NAN));
}

static blw_verlet_sheet add_creased_sheet(blw_verlet* verlet) {
    const blw_verlet_sheet sheet =
        fixture_sheet(verlet, (blw_verlet_sheet_desc){5, 6, {0, 0, 0}, 1, 1, 90, 40, NULL, NULL});
    assert_ok(blw_verlet_pin(verlet, sheet.first, &error), error);
    assert_ok(blw_verlet_teleport(verlet, sheet.first + 12, fixture_at(verlet, sheet.first + 13), &error), error);
    return sheet;
}

static void add_lost_particles(blw_verlet* verlet, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        fixture_set_push(verlet, fixture_particle(verlet, (blw_vec3){0, 0, 0}, 1), "wild",
                         (fixture_push){{0, INFINITY, 0}, 1});
    }
}

TEST(a_sheet_keeps_its_bits_in_any_lane_and_beside_lost_particles) {
    blw_verlet* alone = fixture_create(NULL, falling);
    add_creased_sheet(alone);
    fixture_step(alone, 40);
    assert_int_equal(blw_verlet_find_non_finite(alone), BLW_NONE);
    for (uint32_t before = 0; before <= BLW_VERLET_BLOCK; before++) {
        blw_verlet* crowded = fixture_create(NULL, falling);
        add_lost_particles(crowded, before);
        const blw_verlet_sheet sheet = add_creased_sheet(crowded);
        add_lost_particles(crowded, BLW_VERLET_BLOCK);
        fixture_step(crowded, 40);
        assert_int_equal(blw_verlet_find_non_finite(crowded), before > 0 ? 0 : 30);
        for (uint32_t i = 0; i < 30; i++) {
            assert_vector(fixture_at(crowded, sheet.first + i), fixture_at(alone, i).x, fixture_at(alone, i).y,
                          fixture_at(alone, i).z, 0);
        }
        blw_verlet_destroy(crowded);
    }
    blw_verlet_destroy(alone);
}

typedef struct saved {
    void* bytes;
    size_t size;
} saved;

static saved save(const blw_verlet* verlet) {
    saved snapshot = {.size = blw_verlet_snapshot_size(verlet)};
    snapshot.bytes = test_zeroed(snapshot.size, 1);
    assert_ok(blw_verlet_save(verlet, snapshot.bytes, snapshot.size, &error), error);
    return snapshot;
}

static uint64_t play_on(blw_verlet* verlet, blw_verlet_grab grab, uint32_t columns) {
    fixture_step(verlet, 5);
    assert_ok(blw_verlet_release_grab(verlet, grab, &error), error);
    assert_ok(blw_verlet_unlink(verlet, 50, 51, &error), error);
    assert_ok(blw_verlet_set_settings(verlet, &falling, &error), error);
    fixture_sheet(verlet, (blw_verlet_sheet_desc){columns, 9, {0, 0, 1}, 1, 1, 30, 5, NULL, NULL});
    for (uint32_t i = 0; i < columns; i++) {
        fixture_grab(verlet, 200 + i, NULL, (blw_vec3){0, 0, 5});
        fixture_set_push(verlet, 201 + i, "later", (fixture_push){{1, 2, 3}, 3});
    }
    fixture_step(verlet, 10);
    return blw_verlet_hash(verlet);
}

TEST(a_restore_undoes_steps_growth_cuts_forces_and_grabs_without_allocating) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_verlet* verlet = fixture_scene(&context, 60, 16);
    const blw_verlet_grab grab = fixture_grab(verlet, SCENE_CORNER, NULL, (blw_vec3){9, 9, 9});
    fixture_set_push(verlet, fixture_particle(verlet, (blw_vec3){1, 1, 1}, 1), "gust", (fixture_push){{9, 0, 0}, 6});
    fixture_step(verlet, 3);
    assert_ok(blw_verlet_push(verlet, 77, (blw_vec3){0, 0, 50}, &error), error);
    const saved snapshot = save(verlet);
    const uint64_t then = blw_verlet_hash(verlet);
    const uint64_t later = play_on(verlet, grab, 5);
    for (uint32_t columns = 40; columns >= 5; columns /= 2) {
        const size_t calls = heap.calls;
        assert_ok(blw_verlet_restore(verlet, snapshot.bytes, snapshot.size, &error), error);
        assert_int_equal(heap.calls, calls);
        assert_int_equal(blw_verlet_hash(verlet), then);
        assert_int_equal(play_on(verlet, grab, columns) == later, columns == 5);
    }
    free(snapshot.bytes);
    blw_verlet_destroy(verlet);
    assert_int_equal(heap.live_blocks, 0);
}

TEST(a_short_or_foreign_snapshot_is_refused) {
    blw_verlet* verlet = fixture_scene(NULL, 60, 16);
    blw_verlet* other = fixture_scene(NULL, 60, 16);
    const saved snapshot = save(verlet);
    fixture_step(verlet, 1);
    const uint64_t before = blw_verlet_hash(verlet);
    assert_refused(blw_verlet_restore(verlet, snapshot.bytes, snapshot.size - 1, &error), "cut short");
    assert_refused(blw_verlet_restore(other, snapshot.bytes, snapshot.size, &error), "another");
    assert_fails(blw_verlet_save(verlet, snapshot.bytes, snapshot.size - 1, &error), error, BLW_ERROR_FULL, "needs");
    assert_int_equal(blw_verlet_hash(verlet), before);
    free(snapshot.bytes);
    blw_verlet_destroy(verlet);
    blw_verlet_destroy(other);
}

typedef struct arena {
    _Alignas(64) unsigned char bytes[1 << 16];
    size_t used;
} arena;

static void* take_from_arena(size_t size, size_t alignment, void* user) {
    arena* memory = user;
    const size_t start = (memory->used + alignment - 1) / alignment * alignment;
    memory->used = start + size;
    return memory->used <= sizeof memory->bytes ? memory->bytes + start : NULL;
}

static void leave_in_arena(void* memory, void* user) {
    assert_true((unsigned char*)memory >= ((arena*)user)->bytes);
}

TEST(a_smaller_system_at_the_same_address_refuses_the_snapshot) {
    static arena memory;
    const blw_context context = {.allocator = {take_from_arena, leave_in_arena, &memory}};
    const blw_verlet* larger = fixture_scene(&context, 60, 16);
    const saved snapshot = save(larger);
    memory.used = 0;
    blw_verlet* smaller = fixture_create(&context, falling);
    assert_ptr_equal(smaller, larger);
    assert_refused(blw_verlet_restore(smaller, snapshot.bytes, snapshot.size, &error), "larger");
    free(snapshot.bytes);
}

static bool does_nothing(void* state, const blw_verlet_bulk_input* input) {
    return state != input->user;
}

static uint64_t hash_with(float stiffness, float target, int32_t hashed, int32_t unhashed) {
    blw_verlet* verlet = fixture_scene(NULL, stiffness, 16);
    fixture_grab(verlet, 0, NULL, (blw_vec3){target, 0, 0});
    int32_t state[] = {hashed, unhashed};
    const blw_verlet_force_desc desc = {"idle", .bulk_function = does_nothing, state, sizeof state, sizeof *state,
                                        verlet};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    const uint64_t hash = blw_verlet_hash(verlet);
    blw_verlet_destroy(verlet);
    return hash;
}

TEST(the_hash_covers_springs_targets_and_the_declared_part_of_a_state) {
    const uint64_t hash = hash_with(60, 0, 0, 0);
    assert_int_not_equal(hash_with(61, 0, 0, 0), hash);
    assert_int_not_equal(hash_with(60, 1, 0, 0), hash);
    assert_int_not_equal(hash_with(60, 0, 1, 0), hash);
    assert_int_equal(hash_with(60, 0, 0, 1), hash);
}

TEST(nothing_allocates_within_the_reserved_capacity) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_verlet* verlet = NULL;
    assert_ok(blw_verlet_create(&context, &(blw_verlet_desc){falling, sizeof(fixture_push), 30, 1, 1}, &verlet, &error),
              error);
    const size_t calls = heap.calls;
    add_creased_sheet(verlet);
    fixture_grab(verlet, 9, NULL, (blw_vec3){1, 1, 1});
    fixture_set_push(verlet, 8, "gust", (fixture_push){{1, 0, 0}, 2});
    fixture_step(verlet, 10);
    fixture_set_push(verlet, 7, "another", (fixture_push){{1, 0, 0}, 2});
    assert_int_equal(heap.calls, calls);
    blw_verlet_destroy(verlet);
}

static blw_result add_something(blw_verlet* verlet, int turn, blw_error* failure) {
    const char name[] = {(char)('a' + turn), '\0'};
    blw_verlet_grab grab = {0};
    switch (turn % 4) {
    case 0:
        return blw_verlet_add_sheet(verlet, &(blw_verlet_sheet_desc){4, 4, .spacing = 1, .mass = 1}, NULL, failure);
    case 1:
        return blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.mass = 1}, NULL, failure);
    case 2:
        return blw_verlet_set_force(verlet, &(blw_verlet_force_desc){name, .bulk_function = does_nothing}, failure);
    default:
        return blw_verlet_grab_particle(verlet, 0, NULL, &grab, failure);
    }
}

static blw_result build_in_turns(const blw_context* context, void* user, blw_error* failure) {
    (void)user;
    blw_verlet* verlet = NULL;
    blw_result result = blw_verlet_create(context, &(blw_verlet_desc){falling, 8, 1, 1, 1}, &verlet, failure);
    for (int turn = 0; result == BLW_OK && turn < 24; turn++) {
        const uint64_t before = blw_verlet_hash(verlet);
        result = add_something(verlet, turn, failure);
        assert_int_equal(blw_verlet_hash(verlet) == before, result != BLW_OK);
        fixture_step(verlet, 1);
    }
    blw_verlet_destroy(verlet);
    return result;
}

TEST(a_failed_allocation_changes_nothing) {
    assert_survives_every_failed_allocation(build_in_turns, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_and_split_gives_the_same_bits),
        cmocka_unit_test(ten_thousand_steps_agree_with_flush_to_zero_on_or_off),
        cmocka_unit_test(no_coordinate_comes_near_a_denormal),
        cmocka_unit_test(the_bits_of_a_nan_reach_no_hash_or_position),
        cmocka_unit_test(a_sheet_keeps_its_bits_in_any_lane_and_beside_lost_particles),
        cmocka_unit_test(a_restore_undoes_steps_growth_cuts_forces_and_grabs_without_allocating),
        cmocka_unit_test(a_short_or_foreign_snapshot_is_refused),
        cmocka_unit_test(a_smaller_system_at_the_same_address_refuses_the_snapshot),
        cmocka_unit_test(the_hash_covers_springs_targets_and_the_declared_part_of_a_state),
        cmocka_unit_test(nothing_allocates_within_the_reserved_capacity),
        cmocka_unit_test(a_failed_allocation_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
