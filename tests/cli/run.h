/* Running the billow command as a user does. */
#ifndef TESTS_CLI_RUN_H
#define TESTS_CLI_RUN_H

#include "support/test.h"

#define DATA(name) DATA_FOLDER "/" name
#define WORK(name) WORK_FOLDER "/" name

/* The texts last until the next run. */
typedef struct outcome {
    int status;
    const char* out;
    const char* err;
} outcome;

#define BILLOW(...) run_program(BILLOW_COMMAND, NULL, (const char* const[]){"billow", __VA_ARGS__, NULL})

/* Standard output goes to `out_path` if that is not NULL. */
outcome run_program(const char* program, const char* out_path, const char* const* arguments);

/* The run succeeded and printed no message. Gives what it printed. */
const char* output_of(outcome run);

/* The run ended with this status, printed no result, and said these words. */
void assert_refused(outcome run, int status, const char* words);

void assert_holds(const char* text, const char* words);

/* Ended by a zero byte, and to be freed. `size` may be NULL. */
char* read_file(const char* path, size_t* size);

void write_file(const char* path, const char* text);

#endif
