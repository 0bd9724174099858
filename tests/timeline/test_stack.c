/* Sampling fits in the small stacks of a job system's fibres. */
#include "timeline/fixture.h"

enum {
    ENTITIES = 256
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

static bool sample_and_list_events(const void* timeline) {
    static blw_time started[ENTITIES];
    static blw_quat values[2][ENTITIES];
    const blw_batch batch = {.now = 1, .count = ENTITIES, .started = started};
    const blw_output outputs[] = {{0, values[0], 0}, {1, values[1], 0}};
    blw_event_list list = {0};
    return blw_timeline_sample(timeline, &batch, outputs, 2, NULL) == BLW_OK &&
           blw_timeline_events(timeline, &batch, 0, &list, NULL) == BLW_OK;
}

TEST(a_call_takes_under_32_kib_of_stack) {
    test_skip_unless_optimised();
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        blw_timeline* timeline = with_every_kernel(test_backend(i));
        assert_in_range(test_stack_depth(sample_and_list_events, timeline), 1024, 32 * 1024);
        blw_timeline_destroy(timeline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_call_takes_under_32_kib_of_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
