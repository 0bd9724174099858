/* Saves hold the numbers of waits. A macro that gained or lost one would send an old save to the wrong place. */
#include "billow/billow.h"
#include "support/test.h"

static bool is_ready(void* instruction, blw_time step) {
    return instruction != NULL && step > 0;
}

/* With a state, these two pass over one use of every macro, and stop at the wait after those. */
static blw_yield coroutine(blw_coroutine* co, void* state) {
    const blw_task task = {0};
    const blw_tween tween = {0};
    BLW_BEGIN(co);
    if (state == NULL) {
        BLW_SUSPEND(co, blw_yield_for(co, 1));
        BLW_YIELD(co);
        BLW_WAIT(co, 1);
        BLW_WAIT_UNTIL_TIME(co, 1);
        BLW_WAIT_UNTIL(co, co->now > 0);
        BLW_WAIT_WHILE(co, co->now > 0);
        BLW_WAIT_ON(co, is_ready, state);
        BLW_AWAIT(co, task);
        BLW_AWAIT_CHILD(co, task);
        BLW_AWAIT_FUTURE(co, NULL);
        BLW_AWAIT_TWEEN(co, NULL, tween);
        BLW_PLAY(co, NULL, NULL);
        BLW_CALL(co, NULL);
        BLW_CALL_WITH(co, NULL, task);
        BLW_FINALLY(co, NULL);
        BLW_ON_STOP(co, NULL);
        BLW_PULL_EACH_STEP(co, NULL, NULL);
        BLW_FAIL(co, "this is no wait");
    }
    BLW_YIELD(co);
    BLW_END(co);
}

static blw_yield generator(blw_turn* turn, void* state) {
    BLW_BEGIN(turn);
    if (state == NULL) {
        BLW_GIVE(turn, int, 1);
        BLW_RUN(turn, 0);
        BLW_GIVE_UP(turn, "this is no wait");
    }
    BLW_YIELD(turn);
    BLW_END(turn);
}

TEST(each_macro_that_waits_takes_one_number_and_the_first_is_2) {
    uint16_t point = 0;
    (void)coroutine(&(blw_coroutine){.point_ = &point}, &point);
    assert_int_equal(point, 2 + 17);
    point = 0;
    (void)generator(&(blw_turn){.point_ = &point}, &point);
    assert_int_equal(point, 2 + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_macro_that_waits_takes_one_number_and_the_first_is_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
