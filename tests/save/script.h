/* A seeded game that does all that a scheduler, its playbacks and a generator can. The fuzzer uses it too.
 *
 * baked/v1/save_script.blw holds it in mid-run. So its bodies, names and random draws must stay as they are. */
#ifndef TESTS_SAVE_SCRIPT_H
#define TESTS_SAVE_SCRIPT_H

#include "billow/billow.h"
#include "scenes/random.h"

enum {
    SCRIPT_VALUES = 8,
    SCRIPT_TASKS = 12,
    SCRIPT_FUTURES = 4
};

/* What the game saves of its own. */
typedef struct script_data {
    random_source random;
    uint64_t history; /* A hash of all that its functions have seen. */
    blw_task tasks[SCRIPT_TASKS];
    float values[SCRIPT_VALUES];
    blw_vec3 places[SCRIPT_VALUES];
    uint32_t completed; /* A bit for each future. */
    uint32_t gone;      /* A bit for each place that its resolver no longer finds. */
} script_data;

typedef struct script_desc {
    const blw_context* context;
    uint64_t seed;
    uint32_t capacity; /* Of the scheduler and the pool. The game never has more than 48 tasks. */
} script_desc;

typedef struct script {
    script_data data;
    blw_future futures[SCRIPT_FUTURES];
    blw_clock* clock;
    blw_scheduler* scheduler;
    blw_playback_pool* playbacks;
    blw_timeline* timeline;
    blw_generator* generator;
    blw_save_table* table;
} script;

/* These abort if a call fails. */
script* script_create(script_desc desc);
void script_destroy(script* self);

/* Does a few things at random, and runs a frame of some length. */
void script_frame(script* self);

/* Does the work behind the futures that have these bits, as a host does before an import. */
void script_complete(script* self, uint32_t futures);

uint64_t script_hash(const script* self);

#endif
