/* Results, errors, memory and backends: what every other header builds on.
 *
 * These conventions hold everywhere, and the other headers do not repeat them.
 *
 * Errors. A call that can fail returns a blw_result and takes a blw_error* last, which may be NULL. A call that
 * fails changes nothing, except that a create, bake or load call sets its result to NULL. The error is written on
 * failure only.
 *
 * Ownership. What a create, bake or load call makes, its destroy call frees; destroying NULL does nothing. Descs and
 * what they point to are read during the call and not kept, unless a field says so. A call that cannot fail needs
 * a live object, and answers a bad index or a stale handle with 0, NULL, false or BLW_NONE.
 *
 * Descs. Zero a desc and set the fields that you need. A zero field means its default, except in a struct that has a
 * blw_*_defaults() function; start from that one. Later releases may append fields, so source keeps working, but
 * compile against the headers of the library that you link.
 *
 * Handles. A handle is a struct with one id, and zero is none. It means something only to the object that gave it.
 *
 * Arrays. A per-entity array is a pointer and a stride in bytes, so it can be a field of your own structs. A
 * stride of 0 means tightly packed, and an input's stride may be BLW_SAME. Elements need only their own
 * alignment, and no byte between them is touched.
 *
 * Ranges. A batch call works on entities `first` to first + count - 1 of every input and output array.
 *
 * Index lists. To work on entities that do not lie side by side, list them in `indices`, in any order, and give the
 * length of the arrays as `entity_count`. The range is then a part of that list: the call works on entities
 * indices[first] to indices[first + count - 1]. An index that is not below entity_count is an error.
 *
 * Scratch. Some calls work in a buffer of yours, which may have any alignment. Calls that run at once each need their
 * own.
 *
 * Threads. Any number of threads may use an object through a const pointer. Other calls need the object to
 * themselves, except that batch calls may run at once on disjoint ranges.
 *
 * Rollback. An object with state has _snapshot_size, _save, _restore and _hash. A snapshot is for the object that
 * saved it, in the running process; for a file, see save.h. Restoring allocates nothing. It runs no callback, except
 * that a driver calls its custom players' restore functions. It refuses a snapshot in which a count, a link or an
 * address has changed. A hash covers no address, so two machines can compare theirs. */
#ifndef BILLOW_BASE_H
#define BILLOW_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLW_VERSION_MAJOR 1
#define BLW_VERSION_MINOR 1
#define BLW_VERSION_PATCH 0

#if defined(_WIN32) && defined(BLW_SHARED) && defined(BLW_BUILDING_CORE)
#define BLW_API __declspec(dllexport)
#elif defined(_WIN32) && defined(BLW_SHARED)
#define BLW_API __declspec(dllimport)
#elif defined(BLW_SHARED)
#define BLW_API __attribute__((visibility("default")))
#else
#define BLW_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The id or index of nothing, as when a name is not found. */
#define BLW_NONE UINT32_MAX

/* As an input's stride: the pointer is to one value, which serves every entity. */
#define BLW_SAME SIZE_MAX

typedef enum blw_result {
    BLW_OK = 0,
    BLW_ERROR_ARGUMENT,   /* An argument or a field breaks its contract. */
    BLW_ERROR_STATE,      /* The call is not allowed at this moment, as a step inside a step. */
    BLW_ERROR_MEMORY,     /* The allocator failed. */
    BLW_ERROR_FULL,       /* A pool's reserved capacity or a caller's buffer is too small. */
    BLW_ERROR_NOT_FOUND,  /* Nothing has that name, or the handle is stale. */
    BLW_ERROR_FORMAT,     /* A file or a text is malformed. */
    BLW_ERROR_LIMIT,      /* The input is past a stated limit. */
    BLW_ERROR_IO,         /* A file could not be read. */
    BLW_ERROR_UNSUPPORTED /* The CPU lacks the backend, or a file needs a feature that Billow lacks. */
} blw_result;

typedef struct blw_error {
    blw_result code;
    char message[252]; /* Names the field and the rule that it breaks. For people: the wording may change. */
} blw_error;

/* Give both functions, or neither for malloc and free. */
typedef struct blw_allocator {
    void* (*allocate)(size_t size, size_t alignment, void* user); /* Size is never 0. May return NULL. */
    void (*release)(void* memory, void* user);                    /* Memory is never NULL. */
    void* user;
} blw_allocator;

/* Every backend gives the same bits, so the choice changes speed alone. */
typedef enum blw_backend {
    BLW_BACKEND_BEST = 0,
    BLW_BACKEND_SCALAR,
    BLW_BACKEND_SSE2,
    BLW_BACKEND_AVX2,
    BLW_BACKEND_NEON,
    BLW_BACKEND_WASM128,
    BLW_BACKEND_AVX512 /* Sixteen lanes where they pay, and AVX2 elsewhere. */
} blw_backend;

/* Where an object gets its memory and which kernels it runs. Each object keeps a copy, so a context may be a
 * temporary; the allocator's user data must outlive the object. A NULL context is the same as a zeroed one. */
typedef struct blw_context {
    blw_allocator allocator;
    blw_backend backend;
} blw_context;

/* The version of the linked library, as "1.1.0". */
BLW_API const char* blw_version(void);

/* A few words for a result, as "out of memory". */
BLW_API const char* blw_result_name(blw_result result);

/* The fastest backend that this build has and this CPU runs. */
BLW_API blw_backend blw_backend_best(void);

BLW_API bool blw_backend_is_available(blw_backend backend);

/* "best", "scalar", "sse2", "avx2", "neon", "wasm128" or "avx512". NULL past the last backend. */
BLW_API const char* blw_backend_name(blw_backend backend);

/* Hashes bytes as the state hashes do (XXH3). Pass one hash as the next one's seed to chain them. */
BLW_API uint64_t blw_hash(uint64_t seed, const void* data, size_t size);

#ifdef __cplusplus
}
#endif

#endif
