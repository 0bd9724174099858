/* Bodies that use every macro, in code that is both C and C++. */
#ifndef TESTS_GENERATOR_SYNTAX_BODIES_H
#define TESTS_GENERATOR_SYNTAX_BODIES_H

#include "billow/recipe.h"

#pragma GCC diagnostic error "-Wimplicit-fallthrough"
#pragma GCC diagnostic error "-Wpedantic"

#ifdef __cplusplus
extern "C" {
#endif

blw_body use_every_wait_in_c;
blw_generator_body use_every_yield_in_c;

#ifdef __cplusplus
}
#endif

enum {
    SYNTAX_STEPS = 15
};

typedef struct syntax_pair {
    int first, second;
} syntax_pair;

typedef struct syntax_state {
    blw_future* future;
    blw_generator* generator;
    blw_task none;
    syntax_pair pair;
} syntax_state;

/* Both stand on the line where this is used. */
#define YIELD_TWICE(co) \
    BLW_YIELD(co);      \
    BLW_YIELD(co)

static inline blw_yield yield_twice(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    YIELD_TWICE(co);
    BLW_END(co);
}

static inline bool is_set(const void* instruction, blw_time step) {
    return instruction != NULL && step > 0;
}

static inline void forget_pair(void* state) {
    ((syntax_state*)state)->pair.first = 0;
}

static inline blw_yield use_every_wait(blw_coroutine* co, void* state) {
    syntax_state* my = (syntax_state*)state;
    BLW_BEGIN(co);
    BLW_FINALLY(co, forget_pair);
    BLW_ON_STOP(co, forget_pair);
    BLW_WAIT(co, 2);
    BLW_WAIT_UNTIL_TIME(co, 5);
    BLW_WAIT_UNTIL(co, co->now == 6);
    BLW_WAIT_WHILE(co, co->now < 7);
    BLW_WAIT_ON(co, is_set, my);
    BLW_AWAIT(co, my->none);
    BLW_AWAIT_CHILD(co, my->none);
    BLW_AWAIT_FUTURE(co, my->future);
    BLW_CALL(co, yield_twice);
    BLW_CALL_WITH(co, yield_twice, my->pair);
    BLW_PULL_EACH_STEP(co, my->generator, &my->pair);
    if (my->pair.second != 2) {
        BLW_FAIL(co, "the pair did not arrive");
    }
    BLW_END(co);
}

/* With a `user`, it has a child. */
static inline blw_yield use_every_yield(blw_turn* turn, void* state) {
    (void)state;
    BLW_BEGIN(turn);
    if (turn->user != NULL) {
        BLW_RUN(turn, 0);
    }
    BLW_GIVE(turn, syntax_pair, {1, 2});
    if (turn->input != NULL) {
        BLW_GIVE_UP(turn, "it takes no input");
    }
    BLW_END(turn);
}

#endif
