#include "support/harness.h"

enum {
    MAX_ARRAYS = 64,
    GUARD = 64,
    GUARD_BYTE = 0xA5
};

typedef struct guarded_array {
    unsigned char* block;
    size_t block_size;
    harness_array view;
    size_t size;
    bool is_output;
} guarded_array;

typedef struct variant {
    blw_backend backend;
    bool padded, split, flushed;
} variant;

typedef struct harness_state {
    variant how;
    size_t granule;
    size_t next_first;
    random_source random;
    guarded_array arrays[MAX_ARRAYS];
    size_t array_count;
    uint64_t recorded;
} harness_state;

static harness_array add_array(harness_run* run, size_t size, size_t alignment, bool is_output) {
    harness_state* state = run->state;
    assert_true(state->array_count < MAX_ARRAYS);
    const size_t stride = size + (state->how.padded ? alignment * (1 + random_below(&state->random, 5)) : 0);
    const size_t lead = GUARD + alignment;
    const size_t block_size = lead + (run->count - 1) * stride + size + (is_output ? GUARD : 0);
    unsigned char* block = memset(test_zeroed(block_size, 1), GUARD_BYTE, block_size);
    const harness_array view = {block + lead, stride};
    state->arrays[state->array_count++] = (guarded_array){block, block_size, view, size, is_output};
    return view;
}

harness_array harness_input(harness_run* run, size_t size, size_t alignment) {
    return add_array(run, size, alignment, false);
}

harness_array harness_output(harness_run* run, size_t size, size_t alignment) {
    return add_array(run, size, alignment, true);
}

void harness_record(harness_run* run, uint64_t value) {
    run->state->recorded = blw_hash(run->state->recorded, &value, sizeof value);
}

bool harness_next_range(harness_run* run, size_t* first, size_t* count) {
    harness_state* state = run->state;
    const size_t left = run->count - state->next_first;
    if (left == 0) {
        state->next_first = 0;
        return false;
    }
    const size_t granules = 1 + random_below(&state->random, (uint32_t)(run->count / state->granule / 2 + 1));
    *first = state->next_first;
    *count = state->how.split && granules * state->granule < left ? granules * state->granule : left;
    state->next_first += *count;
    return true;
}

static void run_variant(harness_case test, size_t count, variant how, harness_state* state) {
    const blw_context context = {.backend = how.backend};
    *state = (harness_state){.how = how, .granule = test.granule > 0 ? test.granule : 1, .random = {~count}};
    harness_run run = {&context, count, {count}, test.user, state};
    test_flush_to_zero(how.flushed);
    test.run(&run);
    test_flush_to_zero(false);
}

static bool guards_are_whole(const guarded_array* array, size_t count) {
    const unsigned char* gap = array->block;
    for (size_t i = 0; i <= count; i++) {
        const unsigned char* end = i < count ? harness_at(array->view, i) : array->block + array->block_size;
        for (; gap < end; gap++) {
            if (*gap != GUARD_BYTE) {
                return false;
            }
        }
        gap += i < count ? array->size : 0;
    }
    return true;
}

static void differ(const harness_state* state, size_t count, const char* what, size_t array, size_t entity) {
    fail_test("%s (array %zu, entity %zu of %zu) on %s%s%s%s", what, array, entity, count,
              blw_backend_name(state->how.backend), state->how.padded ? ", padded" : "",
              state->how.split ? ", split" : "", state->how.flushed ? ", flush-to-zero" : "");
}

static void compare(const harness_state* reference, const harness_state* state, size_t count) {
    assert_int_equal(state->array_count, reference->array_count);
    bool compared = reference->recorded != 0;
    for (size_t a = 0; a < state->array_count; a++) {
        const guarded_array* array = &state->arrays[a];
        if (!guards_are_whole(array, count)) {
            differ(state, count, "a byte outside the elements was written", a, 0);
        }
        for (size_t i = 0; array->is_output && i < count; i++) {
            compared = true;
            if (memcmp(harness_at(array->view, i), harness_at(reference->arrays[a].view, i), array->size) != 0) {
                differ(state, count, "an output differs from scalar", a, i);
            }
        }
    }
    if (state->recorded != reference->recorded) {
        differ(state, count, "a recorded value differs from scalar", 0, 0);
    }
    assert_true(compared);
}

static void free_arrays(harness_state* state) {
    for (size_t a = 0; a < state->array_count; a++) {
        free(state->arrays[a].block);
    }
}

static void check_count(harness_case test, size_t count) {
    harness_state reference;
    run_variant(test, count, (variant){.backend = BLW_BACKEND_SCALAR}, &reference);
    for (size_t b = 0; test_backend(b) != BLW_BACKEND_BEST; b++) {
        const variant variants[] = {{test_backend(b), false, false, false},
                                    {test_backend(b), true, false, true},
                                    {test_backend(b), count % 2 == 0, true, false}};
        for (size_t v = 0; v < COUNT_OF(variants); v++) {
            harness_state state;
            run_variant(test, count, variants[v], &state);
            compare(&reference, &state, count);
            free_arrays(&state);
        }
    }
    free_arrays(&reference);
}

void harness_check(harness_case test) {
    static const size_t counts[] = {1, 3, 4, 7, 8, 9, 17, 33, 70, 255, 256, 257, 531};
    for (size_t i = 0; i < COUNT_OF(counts) && counts[i] <= (test.max_count > 0 ? test.max_count : 600); i++) {
        check_count(test, counts[i]);
    }
}
