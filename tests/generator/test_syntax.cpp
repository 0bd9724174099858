// Every macro of coroutines and generators, as C++. The same bodies are built as C in syntax.c.
#include "support/test.h"

#include "syntax_bodies.h"

namespace {

struct Beat {
    blw_time length;
};

blw_yield wait_a_beat(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_WAIT(co, static_cast<Beat*>(state)->length);
    BLW_END(co);
}

blw_yield call_with_a_temporary(blw_coroutine* co, void* /*state*/) {
    BLW_BEGIN(co);
    BLW_CALL_WITH(co, wait_a_beat, Beat{5});
    BLW_END(co);
}

// The steps that the body takes to finish. Its generator gives two pairs.
uint64_t steps_taken(blw_body* body, blw_generator_body* pairs) {
    blw_error error{};
    blw_recipe_builder* builder = blw_recipe_builder_create(nullptr);
    blw_recipe_body_desc desc{};
    desc.body = pairs;
    desc.output = BLW_TYPE(syntax_pair);
    const blw_recipe child = blw_recipe_body(builder, &desc);
    desc.children = &child;
    desc.child_count = 1;
    desc.user = &desc;

    blw_future future{};
    blw_future_complete(&future);
    syntax_state state{};
    state.future = &future;
    assert_ok(blw_generator_create(builder, blw_recipe_body(builder, &desc), &state.generator, &error), error);
    blw_coroutine_desc start{};
    start.body = body;
    start.state = &state;
    start.state_size = sizeof state;
    blw_scheduler* scheduler = nullptr;
    blw_task task{};
    assert_ok(blw_scheduler_create(nullptr, nullptr, &scheduler, &error), error);
    assert_ok(blw_coroutine_start(scheduler, &start, &task, &error), error);
    while (blw_task_is_live(scheduler, task)) {
        assert_ok(blw_scheduler_step(scheduler, 1, &error), error);
    }
    assert_int_equal(blw_task_poll(scheduler, task), BLW_TASK_FINISHED);
    const uint64_t steps = blw_scheduler_step_count(scheduler);
    blw_scheduler_destroy(scheduler);
    blw_generator_destroy(state.generator);
    blw_recipe_builder_destroy(builder);
    return steps;
}

} // namespace

TEST(every_macro_works_alike_in_both_languages) {
    assert_int_equal(steps_taken(use_every_wait, use_every_yield), SYNTAX_STEPS);
    assert_int_equal(steps_taken(use_every_wait_in_c, use_every_yield_in_c), SYNTAX_STEPS);
}

TEST(a_nested_body_takes_a_temporary) {
    assert_int_equal(steps_taken(call_with_a_temporary, use_every_yield), 6);
}

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(every_macro_works_alike_in_both_languages),
                                cmocka_unit_test(a_nested_body_takes_a_temporary)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
