#include "cli/progress.h"
#include "cli/text.h"
#include "support/test.h"

static void assert_shown_as(const char* text, size_t size, const char* expected) {
    char* buffer = test_zeroed(size, 1);
    assert_string_equal(text_printable(text, buffer, size), expected);
    free(buffer);
}

TEST(other_scripts_pass_through) {
    const char* text = "Lauf \xC3\xBC \xE8\xB5\xB0 \xF0\x9F\x8F\x83";
    assert_shown_as(text, 64, text);
    assert_int_equal(text_length(text), 10);
}

TEST(controls_and_broken_sequences_are_escaped) {
    assert_shown_as("a\n\x7F", 64, "a\\x0A\\x7F");
    assert_shown_as("\xC2\x9B", 64, "\\xC2\\x9B");
    assert_shown_as("\xC0\xAF", 64, "\\xC0\\xAF");
    assert_shown_as("\xED\xA0\x80", 64, "\\xED\\xA0\\x80");
    assert_shown_as("\xF4\x90\x80\x80", 64, "\\xF4\\x90\\x80\\x80");
    assert_shown_as("\xE8\xB5", 64, "\\xE8\\xB5");
}

TEST(long_text_is_cut_at_a_whole_character) {
    assert_shown_as("abcdefg", 8, "abcdefg");
    assert_shown_as("abcdefgh", 8, "abcd...");
    assert_shown_as("ab\xE8\xB5\xB0\xE8\xB5\xB0", 8, "ab...");
    assert_shown_as("\n", 4, "...");
}

TEST(progress_shows_only_in_a_long_run_and_is_erased) {
    char screen[256] = "";
    FILE* terminal = fmemopen(screen, sizeof screen, "w");
    progress bar = progress_begin(terminal, "frame", 100, 50);
    progress_update(&bar, 1, 50.1);
    progress_erase(&bar);
    assert_string_equal(screen, "");
    progress_update(&bar, 25, 52);
    progress_update(&bar, 26, 52.01);
    progress_erase(&bar);
    assert_string_equal(screen, "\r\033[K[######                  ] frame 25 of 100, 6 s left\r\033[K");
    fclose(terminal);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_scripts_pass_through),
        cmocka_unit_test(controls_and_broken_sequences_are_escaped),
        cmocka_unit_test(long_text_is_cut_at_a_whole_character),
        cmocka_unit_test(progress_shows_only_in_a_long_run_and_is_erased),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
