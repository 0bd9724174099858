#include "run.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_OUTPUT = 1 << 16
};

static const char* read_back(FILE* stream, char* text) {
    rewind(stream);
    text[fread(text, 1, MAX_OUTPUT - 1, stream)] = '\0';
    fclose(stream);
    return text;
}

outcome run_program(const char* program, const char* out_path, const char* const* arguments) {
    /* A sanitizer's own status would pass for bad input. Fontconfig keeps its tables until the process ends. */
    static char* const environment[] = {"ASAN_OPTIONS=exitcode=99", "UBSAN_OPTIONS=exitcode=99",
                                        "LSAN_OPTIONS=print_suppressions=0:suppressions='" DATA("leaks.supp") "'",
                                        NULL};
    static char out_text[MAX_OUTPUT];
    static char err_text[MAX_OUTPUT];
    FILE* out = out_path != NULL ? fopen(out_path, "wb") : tmpfile();
    FILE* err = tmpfile();
    if (out == NULL || err == NULL) {
        fail_test("cannot make a file for the command's output");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(err), STDERR_FILENO);
    pid_t child = 0;
    int ending = 0;
    assert_int_equal(posix_spawn(&child, program, &actions, NULL, (char* const*)arguments, environment), 0);
    assert_int_equal(waitpid(child, &ending, 0), child);
    posix_spawn_file_actions_destroy(&actions);
    return (outcome){WIFEXITED(ending) ? WEXITSTATUS(ending) : -1, read_back(out, out_text), read_back(err, err_text)};
}

const char* output_of(outcome run) {
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
    return run.out;
}

void assert_refused(outcome run, int status, const char* words) {
    assert_holds(run.err, words);
    assert_int_equal(run.status, status);
    assert_string_equal(run.out, "");
}

void assert_holds(const char* text, const char* words) {
    if (strstr(text, words) == NULL) {
        fail_test("\"%s\" is not in: %.900s", words, text);
    }
}

char* read_file(const char* path, size_t* size) {
    FILE* stream = fopen(path, "rb");
    if (stream == NULL) {
        fail_test("cannot read %s", path);
    }
    fseek(stream, 0, SEEK_END);
    const size_t bytes = (size_t)ftell(stream);
    char* text = test_zeroed(bytes + 1, 1);
    rewind(stream);
    assert_int_equal(fread(text, 1, bytes, stream), bytes);
    fclose(stream);
    if (size != NULL) {
        *size = bytes;
    }
    return text;
}

void write_file(const char* path, const char* text) {
    FILE* stream = fopen(path, "wb");
    if (stream == NULL) {
        fail_test("cannot write %s", path);
    }
    fputs(text, stream);
    fclose(stream);
}
