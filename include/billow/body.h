/* The syntax that coroutines (coroutine.h) and generators (generator.h) share.
 *
 * LOCALS DO NOT SURVIVE A WAIT OR A YIELD. Keep whatever must last in the body's state struct.
 *
 * A body is an ordinary function that returns at each wait, and jumps back there when it is next called. The jump is
 * a switch, from BLW_BEGIN to BLW_END. So code above BLW_BEGIN runs at every resume, a helper function cannot wait on
 * the body's behalf, and a wait cannot stand in a switch of your own: that fails the body, with a message, when it
 * resumes. In C++ no wait may jump past a local with an initialiser: put braces around it, or declare it above
 * BLW_BEGIN if a wait needs it, as BLW_PLAY does a desc.
 *
 * Names that end in an underscore serve the macros. Do not use them. */
#ifndef BILLOW_BODY_H
#define BILLOW_BODY_H

#include "billow/base.h"

/* What a body returns: BLW_DONE, or whatever a macro returns for it. Any other value fails the body. */
typedef int32_t blw_yield;

enum {
    BLW_DONE = 0x424C5701, /* `return BLW_DONE;` leaves a body early. */
    BLW_NEXT_,
    BLW_REQUEST_,
    BLW_LOST_
};

#define BLW_BEGIN(self)                    \
    switch (BLW_LABEL_(*(self)->point_)) { \
        BLW_FIRST_POINT_                   \
    default:                               \
        return BLW_LOST_;                  \
    case BLW_LABEL_(0):

#define BLW_END(self) \
    return BLW_DONE;  \
    }                 \
    return BLW_LOST_

/* A coroutine waits for the next step. A generator with no output waits for its next input. */
#define BLW_YIELD(self) BLW_SUSPEND(self, BLW_NEXT_)

/* Returns the blw_yield, and goes on from here at the next resume. Every wait is built on this, and so can yours be. */
/* clang-format off */
#define BLW_SUSPEND(self, ...) \
    BLW_COUNTER_ON_ BLW_SUSPEND_AT_(self, BLW_COUNTER_ - blw_first_point_ + 1, __VA_ARGS__) BLW_COUNTER_OFF_
/* clang-format on */

/* A body's waits are numbered from its own BLW_BEGIN, so that a save outlives a change to any other function.
 * Saves hold these numbers, so no macro may ever gain or lose a wait. */
#ifdef __has_warning
#if __has_warning("-Wc2y-extensions")
#define BLW_COUNTER_ON_ _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#define BLW_COUNTER_OFF_ _Pragma("clang diagnostic pop")
#define BLW_COUNTER_ __COUNTER__
#endif
#endif
#ifndef BLW_COUNTER_
#define BLW_COUNTER_ON_
#define BLW_COUNTER_OFF_
#ifdef __COUNTER__
#define BLW_COUNTER_ __COUNTER__
#else
#define BLW_COUNTER_ __LINE__
#endif
#endif

/* clang-format off */
#define BLW_FIRST_POINT_ BLW_COUNTER_ON_ enum { blw_first_point_ = BLW_COUNTER_ }; BLW_COUNTER_OFF_
/* clang-format on */

#define BLW_SUSPEND_AT_(self, point, ...)   \
    do {                                    \
        *(self)->point_ = 0xFFFF & (point); \
        return __VA_ARGS__;                 \
    case BLW_LABEL_(0xFFFF & (point)):;     \
    } while (0)

/* Far from the values in a user's own switch, which must not jump to a wait that stands in it. */
#define BLW_LABEL_(point) (0x62770000 + (point))

/* The address of a variable, a compound literal or a C++ temporary. */
#ifdef __cplusplus
extern "C++" {
template <typename Value> const void* blw_address_(const Value& value) {
    static_assert(__is_trivially_copyable(Value), "Billow copies states and values as bytes");
    return &value;
}
}
#define BLW_ADDRESS_(...) blw_address_(__VA_ARGS__)
#else
#define BLW_ADDRESS_(...) (&(__VA_ARGS__))
#endif

#endif
