#include "support/test.h"

#include "simd/sanitizer.h"

#include <math.h>
#include <pthread.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

void test_fail_at(const char* file, int line, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void test_near(double got, double expected, double tolerance, const char* file, int line) {
    if (!(fabs(got - expected) <= tolerance)) {
        test_fail_at(file, line, "%.10g is not within %g of %.10g", got, tolerance, expected);
    }
}

void test_result(blw_result got, blw_result expected, const blw_error* error, const char* words, const char* file,
                 int line) {
    if (got != expected) {
        test_fail_at(file, line, "expected \"%s\", got \"%s\": %s", blw_result_name(expected), blw_result_name(got),
                     got != BLW_OK ? error->message : "");
    }
    if (got != BLW_OK && (error->code != got || strstr(error->message, words) == NULL)) {
        test_fail_at(file, line, "the error \"%s\" (code %d) should say \"%s\"", error->message, (int)error->code,
                     words);
    }
}

void* test_zeroed(size_t count, size_t size) {
    void* memory = calloc(count > 0 ? count : 1, size > 0 ? size : 1);
    if (memory == NULL) {
        fail_test("the test ran out of memory");
    }
    return memory;
}

blw_backend test_backend(size_t index) {
    for (blw_backend backend = BLW_BACKEND_SCALAR; blw_backend_name(backend) != NULL; backend++) {
        if (blw_backend_is_available(backend) && index-- == 0) {
            return backend;
        }
    }
    return BLW_BACKEND_BEST;
}

void test_flush_to_zero(bool on) {
#if defined(__x86_64__)
    const unsigned flags = 0x8040;
    _mm_setcsr(on ? _mm_getcsr() | flags : _mm_getcsr() & ~flags);
#elif defined(__aarch64__)
    const uint64_t flag = UINT64_C(1) << 24;
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(on ? control | flag : control & ~flag));
#else
    (void)on;
#endif
}

typedef struct stack_job {
    bool (*run)(const void* user);
    const void* user;
    uintptr_t top;
    bool passed;
} stack_job;

static void* run_stack_job(void* user) {
    stack_job* job = user;
    job->top = (uintptr_t)__builtin_frame_address(0);
    job->passed = job->run(job->user);
    return NULL;
}

void test_skip_unless_optimised(void) {
#if !defined(__OPTIMIZE__) || BLWI_SANITIZED
    skip();
#endif
}

size_t test_stack_depth(bool (*run)(const void* user), const void* user) {
    enum {
        STACK_SIZE = 1 << 20,
        PAINT = 0xA5
    };
    unsigned char* stack = aligned_alloc(4096, STACK_SIZE);
    assert_non_null(stack);
    stack_job job = {.run = run, .user = user};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_true(pthread_attr_init(&attributes) == 0 &&
                pthread_attr_setstack(&attributes, memset(stack, PAINT, STACK_SIZE), STACK_SIZE) == 0);
    assert_true(pthread_create(&thread, &attributes, run_stack_job, &job) == 0 && pthread_join(thread, NULL) == 0 &&
                job.passed);
    pthread_attr_destroy(&attributes);
    size_t unused = 0;
    while (stack[unused] == PAINT) {
        unused++;
    }
    const size_t depth = job.top - (uintptr_t)(stack + unused);
    free(stack);
    return depth;
}
