#include "fixture.h"

test_fixture fixture;

int fixture_set_up(void** unused) {
    (void)unused;
    fixture = (test_fixture){0};
    fixture_reopen(NULL);
    return 0;
}

int fixture_tear_down(void** unused) {
    (void)unused;
    blw_scheduler_destroy(fixture.scheduler);
    return fixture.heap.live_blocks == 0 ? 0 : 1;
}

void fixture_reopen(const blw_scheduler_desc* desc) {
    blw_scheduler_destroy(fixture.scheduler);
    const blw_context context = test_heap_context(&fixture.heap);
    assert_ok(blw_scheduler_create(&context, desc, &fixture.scheduler, &fixture.error), fixture.error);
    fixture.log[0] = '\0';
    fixture.flag = false;
}

blw_task fixture_start(const blw_coroutine_desc* desc) {
    blw_task task;
    assert_ok(blw_coroutine_start(fixture.scheduler, desc, &task, &fixture.error), fixture.error);
    return task;
}

void fixture_step(int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(blw_scheduler_step(fixture.scheduler, TENTH, &fixture.error), fixture.error);
        note('.');
    }
}

int fixture_steps_to_end(blw_task task, blw_time step) {
    int count = 0;
    for (; blw_task_is_live(fixture.scheduler, task); count++) {
        assert_true(count < 10000);
        assert_ok(blw_scheduler_step(fixture.scheduler, step, &fixture.error), fixture.error);
    }
    return count;
}

void note(char letter) {
    const size_t length = strlen(fixture.log);
    assert_true(length + 1 < sizeof fixture.log);
    fixture.log[length] = letter;
    fixture.log[length + 1] = '\0';
}

const char* fixture_take_log(void) {
    memcpy(fixture.taken, fixture.log, sizeof fixture.log);
    fixture.log[0] = '\0';
    return fixture.taken;
}

blw_yield note_each_step(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    for (;;) {
        note(*(char*)state);
        BLW_YIELD(co);
    }
    BLW_END(co);
}

blw_yield note_once(blw_coroutine* co, void* state) {
    (void)co;
    note(*(char*)state);
    return BLW_DONE;
}

blw_yield sleep_for(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_WAIT(co, *(blw_time*)state);
    BLW_END(co);
}

blw_yield end_in_two_steps(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('E');
    BLW_YIELD(co);
    note('e');
    BLW_END(co);
}

void note_finaliser(void* state) {
    (void)state;
    note('F');
}

void note_hook(void* state) {
    (void)state;
    note('H');
}
