/* Sampling fits in the small stacks of a job system's fibres. */
#include "simd/sanitizer.h"
#include "timeline/fixture.h"

#include <pthread.h>

enum {
    ENTITIES = 256,
    STACK_SIZE = 1 << 20,
    PAINT = 0xA5
};

/* Its tracks go through a lookup or not, by the backend. */
static blw_timeline* with_every_kernel(blw_backend backend) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&(blw_context){.backend = backend});
    const blw_clip clip = blw_add_clip(builder, NULL);
    blw_chain* positions = blw_key_track(builder, clip, blw_add_vec3_track(builder, "position", (blw_vec3){0, 0, 0}));
    blw_chain* rotations =
        blw_key_track(builder, clip, blw_add_quat_track(builder, "rotation", (blw_quat){0, 0, 0, 1}));
    for (int i = 0; i < 60; i++) {
        blw_key_vec3(positions, (blw_vec3){(float)i, 0, 0}, SECOND, &blw_ease_quad_in);
        blw_key_quat(rotations, (blw_quat){(float)(i % 2), 0, 0, 1}, SECOND, NULL);
    }
    blw_add_event(builder, clip, 0, 1);
    return bake(builder);
}

typedef struct job {
    const blw_timeline* timeline;
    uintptr_t top;
    bool passed;
} job;

static void* run_job(void* user) {
    static blw_time started[ENTITIES];
    static blw_quat values[2][ENTITIES];
    job* work = user;
    const blw_batch batch = {.now = 1, .count = ENTITIES, .started = started};
    const blw_output outputs[] = {{0, values[0], 0}, {1, values[1], 0}};
    blw_event_list list = {0};
    work->top = (uintptr_t)__builtin_frame_address(0);
    work->passed = blw_timeline_sample(work->timeline, &batch, outputs, 2, NULL) == BLW_OK &&
                   blw_timeline_events(work->timeline, &batch, 0, &list, NULL) == BLW_OK;
    return NULL;
}

TEST(a_call_takes_under_32_kib_of_stack) {
#if !defined(__OPTIMIZE__) || BLWI_SANITIZED
    skip();
#endif
    unsigned char* stack = aligned_alloc(4096, STACK_SIZE);
    assert_non_null(stack);
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        blw_timeline* timeline = with_every_kernel(test_backend(i));
        job work = {.timeline = timeline};
        pthread_attr_t attributes;
        pthread_t thread;
        assert_true(pthread_attr_init(&attributes) == 0 &&
                    pthread_attr_setstack(&attributes, memset(stack, PAINT, STACK_SIZE), STACK_SIZE) == 0);
        assert_true(pthread_create(&thread, &attributes, run_job, &work) == 0 && pthread_join(thread, NULL) == 0 &&
                    work.passed);
        pthread_attr_destroy(&attributes);
        const unsigned char* deepest = stack;
        while (*deepest == PAINT) {
            deepest++;
        }
        assert_in_range(work.top - (uintptr_t)deepest, 1024, 32 * 1024);
        blw_timeline_destroy(timeline);
    }
    free(stack);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_call_takes_under_32_kib_of_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
