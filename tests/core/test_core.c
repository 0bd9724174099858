#include "core/error.h"
#include "core/maths.h"
#include "core/names.h"
#include "core/pool.h"
#include "core/stride.h"
#include "core/ticks.h"
#include "support/heap.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>

TEST(common_rates_are_whole_ticks) {
    const int rates[] = {24, 25, 30, 50, 60, 90, 120, 128, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        assert_int_equal(blw_frames(1, rates[i]) * rates[i], blw_seconds(1));
    }
    assert_int_equal(blw_frames(1, 30000.0 / 1001.0) * 30000, blw_seconds(1001));
    assert_int_equal(blw_microseconds(1), 18);
    assert_int_equal(blw_milliseconds(1.5), 27000);
    assert_near(blw_to_seconds(9000000), 0.5, 0);
}

TEST(conversions_round_to_nearest_and_saturate) {
    assert_int_equal(blw_seconds(1.4 / 18e6), 1);
    assert_int_equal(blw_seconds(-1.6 / 18e6), -2);
    assert_int_equal(blw_seconds(NAN), 0);
    assert_int_equal(blw_seconds(1e300), INT64_MAX);
    assert_int_equal(blw_seconds(-INFINITY), INT64_MIN);
    assert_int_equal(blw_microseconds(INT64_MIN), INT64_MIN);
    assert_int_equal(blwi_ticks_add(INT64_MAX - 1, 5), INT64_MAX);
    assert_int_equal(blwi_ticks_subtract(0, INT64_MIN), INT64_MAX);
    assert_int_equal(blwi_ticks_subtract(-2, INT64_MAX), INT64_MIN);
    assert_int_equal(blwi_ticks_scale(INT64_MAX - 1, 1.0), INT64_MAX - 1);
}

TEST(portable_maths_agrees_with_the_c_runtime) {
    random_source random = {1};
    for (int i = 0; i < 20000; i++) {
        const double x = random_float(&random, -50, 50);
        const double y = random_float(&random, -50, 50);
        assert_near(blwi_sin(x), sin(x), 1e-15);
        assert_near(blwi_cos(x), cos(x), 1e-15);
        assert_near(blwi_atan2(y, x), atan2(y, x), 2e-15);
        assert_near(blwi_exp2(x) / exp2(x), 1, 1e-15);
        assert_near(blwi_exp(x) / exp(x), 1, 2e-14);
    }
    assert_near(blwi_exp2(-2000), 0, 0);
    assert_true(isinf(blwi_exp2(2000)) && isnan(blwi_exp2(NAN)) && isnan(blwi_sin(INFINITY)));
}

TEST(a_bad_context_is_refused) {
    blw_error error;
    blw_context resolved;
    test_heap heap = {0};
    blw_context half = test_heap_context(&heap);
    half.allocator.release = NULL;
    assert_fails(blwi_context_resolve(&half, &resolved, &error), error, BLW_ERROR_ARGUMENT, "allocator");
    const blw_context foreign = {.backend = BLW_BACKEND_WASM128};
    assert_fails(blwi_context_resolve(&foreign, &resolved, &error), error, BLW_ERROR_UNSUPPORTED, "wasm128");
    assert_ok(blwi_context_resolve(NULL, &resolved, &error), error);
    assert_int_equal(resolved.backend, blw_backend_best());
}

TEST(memory_is_aligned_and_overflow_is_refused) {
    const blw_context context = {0};
    void* memory = blwi_allocate(&context, 3, 5);
    assert_int_equal((uintptr_t)memory % 64, 0);
    blwi_release(&context, memory);
    assert_null(blwi_allocate(&context, SIZE_MAX / 2, 4));
}

static blw_result fill_names(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blwi_names names = {0};
    char name[16];
    bool added = true;
    for (unsigned i = 0; added && i < 200; i++) {
        snprintf(name, sizeof name, "name %u", i % 100);
        added = blwi_names_add(context, &names, name);
        assert_int_equal(blwi_names_find(&names, name), added || i >= 100 ? i % 100 : BLW_NONE);
    }
    assert_int_equal(blwi_names_find(&names, ""), BLW_NONE);
    blwi_names_free(context, &names);
    return added ? BLW_OK : BLWI_FAIL_MEMORY(error, "names");
}

TEST(a_repeated_name_finds_the_first_and_a_failed_add_changes_nothing) {
    assert_survives_every_failed_allocation(fill_names, NULL);
}

static void walk_pool(blwi_snapshot* snapshot, void* pool) {
    blwi_pool_walk(snapshot, pool);
}

TEST(a_restore_brings_back_handle_generations) {
    const blw_context context = {0};
    blwi_pool pool = {0};
    assert_true(blwi_pool_reserve(&context, &pool, 2));
    const uint64_t first = blwi_pool_handle(&pool, blwi_pool_take(&pool));
    blwi_snapshot_subject subject = {"pool", 7, walk_pool, &pool};
    char buffer[128];
    blw_error error;
    assert_fails(blwi_snapshot_save(subject, buffer, 40, &error), error, BLW_ERROR_FULL, "needs");
    assert_ok(blwi_snapshot_save(subject, buffer, sizeof buffer, &error), error);

    const uint64_t second = blwi_pool_handle(&pool, blwi_pool_take(&pool));
    assert_int_equal(blwi_pool_take(&pool), BLW_NONE);
    blwi_pool_give_back(&pool, 0);
    assert_int_equal(blwi_pool_take(&pool), 0);
    assert_int_equal(blwi_pool_find(&pool, first), BLW_NONE);

    assert_fails(blwi_snapshot_restore(subject, buffer, 48, &error), error, BLW_ERROR_ARGUMENT, "cut short");
    assert_ok(blwi_snapshot_restore(subject, buffer, sizeof buffer, &error), error);
    assert_int_equal(blwi_pool_find(&pool, first), 0);
    assert_int_equal(blwi_pool_find(&pool, second), BLW_NONE);
    assert_int_equal(blwi_pool_handle(&pool, blwi_pool_take(&pool)), second);
    subject.identity = 8;
    assert_fails(blwi_snapshot_restore(subject, buffer, sizeof buffer, &error), error, BLW_ERROR_ARGUMENT, "another");
    blwi_pool_free(&context, &pool);
}

TEST(a_bad_stride_is_named) {
    float values[4];
    blw_error error;
    blwi_strided array = {"values", values, 2, sizeof(float), sizeof(float), true};
    assert_fails(blwi_strided_check(array, 0, 2, &error), error, BLW_ERROR_ARGUMENT, "values has a stride of 2");
    array.stride = 6;
    assert_fails(blwi_strided_check(array, 0, 2, &error), error, BLW_ERROR_ARGUMENT, "aligned");
    array.stride = BLW_SAME;
    assert_fails(blwi_strided_check(array, 0, 2, &error), error, BLW_ERROR_ARGUMENT, "BLW_SAME");
    array.stride = 0;
    assert_fails(blwi_strided_check(array, SIZE_MAX, 2, &error), error, BLW_ERROR_ARGUMENT, "do not fit");
}

TEST(a_long_name_does_not_push_the_cause_out_of_a_message) {
    char name[401] = "";
    for (size_t i = 0; i < 400; i += 2) {
        memcpy(name + i, "\xC3\xA9", 3);
    }
    blw_error error;
    blwi_error_set(&error, BLW_ERROR_FORMAT, "the cause");
    blwi_error_prefix(&error, "%s", name);
    assert_non_null(strstr(error.message, "\xC3\xA9: the cause"));
}

enum {
    BURST = 3000
};

/* Gives slots back in stretches: upwards, downwards and at random. Some are taken again in between. */
static void end_burst(blwi_pool* pool, random_source* random) {
    while (pool->live > BURST / 10) {
        const uint32_t direction = random_below(random, 2) == 0 ? 1 : UINT32_MAX;
        uint32_t slot = random_below(random, BURST);
        for (uint32_t left = 1U << random_below(random, 8); left > 0 && blwi_pool_is_taken(pool, slot); left--) {
            blwi_pool_give_back(pool, slot);
            slot += direction;
        }
        if (slot % 16 == 0 && pool->free_count > BURST / 2) {
            blwi_pool_give_back(pool, blwi_pool_take(pool));
        }
    }
}

TEST(a_kept_free_list_comes_back_whole_from_a_snapshot) {
    static blwi_pool_slot saved[BURST];
    static char buffer[2 * sizeof saved];
    const blw_context context = {0};
    blwi_pool pool = {.keeps_free_list = true};
    assert_true(blwi_pool_reserve(&context, &pool, BURST));
    const blwi_snapshot_subject subject = {"pool", 7, walk_pool, &pool};
    random_source random = {3};
    blw_error error;
    for (int round = 0; round < 5; round++) {
        while (blwi_pool_take(&pool) != BLW_NONE) {
        }
        end_burst(&pool, &random);
        memcpy(saved, pool.slots, sizeof saved);
        const uint64_t hash = blwi_pool_hash(0, &pool);
        assert_true(blwi_snapshot_size(subject) < sizeof saved);
        assert_ok(blwi_snapshot_save(subject, buffer, sizeof buffer, &error), error);
        while (blwi_pool_take(&pool) != BLW_NONE) {
        }
        assert_ok(blwi_snapshot_restore(subject, buffer, sizeof buffer, &error), error);
        assert_memory_equal(pool.slots, saved, sizeof saved);
        assert_true(blwi_pool_hash(0, &pool) == hash);
        for (uint32_t slot = 0; slot < BURST; slot++) {
            assert_int_equal(blwi_pool_next(&pool, slot) == slot, blwi_pool_is_taken(&pool, slot));
        }
    }
    blwi_pool_free(&context, &pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(common_rates_are_whole_ticks),
        cmocka_unit_test(conversions_round_to_nearest_and_saturate),
        cmocka_unit_test(portable_maths_agrees_with_the_c_runtime),
        cmocka_unit_test(a_bad_context_is_refused),
        cmocka_unit_test(memory_is_aligned_and_overflow_is_refused),
        cmocka_unit_test(a_repeated_name_finds_the_first_and_a_failed_add_changes_nothing),
        cmocka_unit_test(a_restore_brings_back_handle_generations),
        cmocka_unit_test(a_kept_free_list_comes_back_whole_from_a_snapshot),
        cmocka_unit_test(a_bad_stride_is_named),
        cmocka_unit_test(a_long_name_does_not_push_the_cause_out_of_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
