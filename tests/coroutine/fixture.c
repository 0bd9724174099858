#include "fixture.h"

test_rig rig;

int rig_set_up(void** unused) {
    (void)unused;
    rig = (test_rig){0};
    rig_reopen(NULL);
    return 0;
}

int rig_tear_down(void** unused) {
    (void)unused;
    blw_scheduler_destroy(rig.scheduler);
    return rig.heap.live_blocks == 0 ? 0 : 1;
}

void rig_reopen(const blw_scheduler_desc* desc) {
    blw_scheduler_destroy(rig.scheduler);
    const blw_context context = test_heap_context(&rig.heap);
    assert_ok(blw_scheduler_create(&context, desc, &rig.scheduler, &rig.error), rig.error);
    rig.log[0] = '\0';
    rig.flag = false;
}

blw_task rig_start(const blw_coroutine_desc* desc) {
    blw_task task;
    assert_ok(blw_coroutine_start(rig.scheduler, desc, &task, &rig.error), rig.error);
    return task;
}

void rig_step(int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(blw_scheduler_step(rig.scheduler, TENTH, &rig.error), rig.error);
        note('.');
    }
}

int rig_steps_to_end(blw_task task, blw_time step) {
    int count = 0;
    for (; blw_task_is_live(rig.scheduler, task); count++) {
        assert_true(count < 10000);
        assert_ok(blw_scheduler_step(rig.scheduler, step, &rig.error), rig.error);
    }
    return count;
}

void note(char letter) {
    const size_t length = strlen(rig.log);
    assert_true(length + 1 < sizeof rig.log);
    rig.log[length] = letter;
    rig.log[length + 1] = '\0';
}

const char* rig_take_log(void) {
    memcpy(rig.taken, rig.log, sizeof rig.log);
    rig.log[0] = '\0';
    return rig.taken;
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
