/* A generator is code that you step by hand, and that keeps its place between values. recipe.h describes one.
 *
 * It has one of three shapes: in and out, as a filter or a controller; output only; or input only, to collect values.
 * Stepping allocates nothing. The pointers that the calls take are to the recipe's input and output types.
 *
 * LOCALS DO NOT SURVIVE A YIELD. Keep whatever must last in the state struct. body.h has the other rules.
 *
 *     static blw_yield smooth(blw_turn* turn, void* state) {
 *         float* level = state;
 *         const float* input = turn->input;
 *         BLW_BEGIN(turn);
 *         for (;;) {
 *             BLW_GIVE(turn, float, *level);
 *             *level += 0.06f * (*input - *level);
 *         }
 *         BLW_END(turn);
 *     } */
#ifndef BILLOW_GENERATOR_H
#define BILLOW_GENERATOR_H

#include "billow/coroutine.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_generator blw_generator;

/* Stepping */

/* The stepping calls return this in place of a blw_result. As there, 0 means that the call did what was asked. */
typedef enum blw_generator_status {
    BLW_GENERATOR_VALUE = 0, /* It yielded. Only then is the output written. */
    BLW_GENERATOR_ENDED,     /* On the call after the last value, and on all later ones. */
    BLW_GENERATOR_ERROR      /* Misuse, which changes nothing, or a body's failure, which lasts until a reset. */
} blw_generator_status;

/* Runs to the first yield. A second start is an error. In all three calls, `output` may be NULL. */
BLW_API blw_generator_status blw_generator_start(blw_generator* generator, void* output, blw_error* error);

/* Hands a started generator an input, which may be NULL if it takes none, and runs to the next yield. */
BLW_API blw_generator_status blw_generator_next(blw_generator* generator, const void* input, void* output,
                                                blw_error* error);

/* For a generator with no input: start or next, whichever is due. */
BLW_API blw_generator_status blw_generator_pull(blw_generator* generator, void* output, blw_error* error);

/* Rewinds to before the start. Like stepping, saving and restoring, it is refused from inside the generator. */
BLW_API blw_result blw_generator_reset(blw_generator* generator, blw_error* error);

/* The state of the recipe's first body, as to read what it has collected. NULL if it has no body. A body's state is set
 * afresh each time that it starts. */
BLW_API const void* blw_generator_state(const blw_generator* generator);

/* From inside the generator, this takes effect when the stepping call returns. */
BLW_API void blw_generator_destroy(blw_generator* generator);

/* In a coroutine: pulls now, and then once a step until the generator ends. An error fails the coroutine. The generator
 * is not part of the scheduler's snapshot, so save the two together. */
#define BLW_PULL_EACH_STEP(co, generator, output)                                               \
    do {                                                                                        \
        BLW_WAIT_WHILE(co, blw_generator_pull(generator, output, NULL) == BLW_GENERATOR_VALUE); \
        if (blw_generator_pull(generator, NULL, NULL) == BLW_GENERATOR_ERROR) {                 \
            BLW_FAIL(co, "the generator failed, or cannot be pulled");                          \
        }                                                                                       \
    } while (0)

/* Bodies */

/* A body's view of one stepping call. It is read-only, and valid during that call of the body. */
typedef struct blw_turn {
    uint16_t* point_;

    /* What this call was handed: read it afresh after each yield. NULL from the body's start to its first yield, and
     * always if it takes no input. */
    const void* input;

    void* user;
} blw_turn;

/* `state` is aligned to 16 bytes. */
typedef blw_yield blw_generator_body(blw_turn* turn, void* state);

/* Yields a value of the body's output type, as BLW_GIVE(turn, float, a + b) or BLW_GIVE(turn, blw_vec2, {x, y}). A type
 * that is spelled otherwise than in the desc fails the generator. A body with no output uses BLW_YIELD. */
#define BLW_GIVE(turn, type, ...)                                       \
    do {                                                                \
        {                                                               \
            type const blw_given_ = __VA_ARGS__;                        \
            blw_turn_give(turn, #type, &blw_given_, sizeof blw_given_); \
        }                                                               \
        BLW_YIELD(turn);                                                \
    } while (0)

/* Starts the child with this index in the body's desc, and forwards its inputs and values. The body goes on within the
 * call in which the child ends. */
#define BLW_RUN(turn, child) BLW_SUSPEND(turn, blw_turn_run(turn, child))

/* Fails the generator. The message is kept, not copied: pass a literal. */
#define BLW_GIVE_UP(turn, message) return blw_turn_fail(turn, message)

/* What the macros call. With a NULL type only the size is checked, as suits a C++ template. */
BLW_API void blw_turn_give(blw_turn* turn, const char* type, const void* value, size_t size);
BLW_API blw_yield blw_turn_run(blw_turn* turn, size_t child);
BLW_API blw_yield blw_turn_fail(blw_turn* turn, const char* message);

/* Rollback. The size never changes. The hash covers each state's hashed_size bytes, and no resume point. */

BLW_API size_t blw_generator_snapshot_size(const blw_generator* generator);
BLW_API blw_result blw_generator_save(const blw_generator* generator, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_generator_restore(blw_generator* generator, const void* buffer, size_t size, blw_error* error);
BLW_API uint64_t blw_generator_hash(const blw_generator* generator);

/* Saves (save.h) */

typedef struct blw_generator_body_info {
    blw_generator_body* body;

    /* Raise it when the body's yields or its state change. An import refuses a generator that has another version, with
     * BLW_ERROR_UNSUPPORTED and the body's name, unless there is a `restart`. */
    uint32_t version;

    blw_store_hook* store; /* An import gives it the state that the recipe has. NULL saves the state's bytes. */

    /* Optional. The whole generator is reset, and this runs at the end of the import. It must not use the table. */
    void (*restart)(blw_generator* generator, void* user);

    void* user; /* For `store` and `restart`. */
} blw_generator_body_info;

/* A save has how far each part has come, and not the recipe. So make the generator again before an import, which is
 * BLW_ERROR_UNSUPPORTED if it has other parts or bodies. Only the bodies need names. */
BLW_API void blw_save_add_generator(blw_save_table* table, const char* name, blw_generator* generator);
BLW_API void blw_save_name_generator_body(blw_save_table* table, const char* name, const blw_generator_body_info* info);

#ifdef __cplusplus
}
#endif

#endif
