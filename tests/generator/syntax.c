#include "syntax_bodies.h"

blw_yield use_every_wait_in_c(blw_coroutine* co, void* state) {
    return use_every_wait(co, state);
}

blw_yield use_every_yield_in_c(blw_turn* turn, void* state) {
    return use_every_yield(turn, state);
}
