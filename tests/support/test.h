/* cmocka, and the assertions that Billow's tests add to it. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "billow/base.h"
#include "scenes/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <cmocka.h>

/* cmocka 2 deprecates the only name that cmocka 1 has for this. */
#ifdef assert_uint_in_range
#undef assert_in_range
#define assert_in_range(value, least, most) \
    _assert_uint_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most), __FILE__, __LINE__)
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Begins a test: TEST(a_hold_is_flat) { ... } */
#define TEST(name) static void name(void** cmocka_state __attribute__((unused)))

/* Fails the test with a message. Unlike cmocka's own, it is known not to return. */
#define fail_test(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define assert_near(got, expected, tolerance) \
    test_near((double)(got), (double)(expected), (double)(tolerance), __FILE__, __LINE__)

/* For a call that was given `&error`. A failure prints the message. */
#define assert_ok(call, error) test_result(call, BLW_OK, &(error), "", __FILE__, __LINE__)

/* The call fails with this code, and its message holds these words. */
#define assert_fails(call, error, code, words) test_result(call, code, &(error), words, __FILE__, __LINE__)

__attribute__((noreturn, format(printf, 3, 4))) void test_fail_at(const char* file, int line, const char* format, ...);
void test_near(double got, double expected, double tolerance, const char* file, int line);
void test_result(blw_result got, blw_result expected, const blw_error* error, const char* words, const char* file,
                 int line);

/* Zeroed memory for a test, to be freed with free(). Never NULL. */
__attribute__((returns_nonnull, malloc)) void* test_zeroed(size_t count, size_t size);

/* The backends that this CPU runs, scalar first. BLW_BACKEND_BEST past the last. */
blw_backend test_backend(size_t index);

/* Sets flush-to-zero and denormals-are-zero for this thread, as a host might. */
void test_flush_to_zero(bool on);

/* Skips the test in an unoptimised or sanitized build, whose frames are larger. */
void test_skip_unless_optimised(void);

/* The bytes of stack that a function takes. It runs on a thread of its own, and says whether its calls went well. */
size_t test_stack_depth(bool (*run)(const void* user), const void* user);

#ifdef __cplusplus
}
#endif

#endif
