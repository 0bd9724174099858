/* Invariants. A user's mistake is an error, and never an assertion.
 *
 * They are checked where BLWI_ASSERTIONS is defined, as in a Debug build, and under a sanitizer. Elsewhere the
 * condition is compiled but not evaluated, so no other build can abort, with NDEBUG or without it. */
#ifndef BLWI_CORE_ASSERT_H
#define BLWI_CORE_ASSERT_H

#include "simd/sanitizer.h"

#if defined(BLWI_ASSERTIONS) || BLWI_SANITIZED
#undef NDEBUG
#include <assert.h>
#define BLWI_ASSERT(condition) assert(condition)
#else
#define BLWI_ASSERT(condition) ((void)sizeof((condition) ? 1 : 0))
#endif

#endif
