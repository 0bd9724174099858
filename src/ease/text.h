/* Characters as CSS sees them, whatever the locale. */
#ifndef BLWI_EASE_TEXT_H
#define BLWI_EASE_TEXT_H

#include "billow/ease.h"
#include "core/utf8.h"

/* A part of a longer text. */
typedef struct blwi_word {
    const char* begin;
    size_t length;
} blwi_word;

static inline bool blwi_is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}

static inline bool blwi_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char blwi_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool blwi_is_letter(char c) {
    return blwi_lower(c) >= 'a' && blwi_lower(c) <= 'z';
}

/* Ignores case. */
static inline bool blwi_word_is(blwi_word word, const char* name) {
    for (size_t i = 0; i < word.length; i++) {
        if (blwi_lower(word.begin[i]) != blwi_lower(name[i])) {
            return false;
        }
    }
    return name[word.length] == '\0';
}

/* How much of a word a message quotes, for "%.*s". It stops between UTF-8 characters. */
static inline int blwi_word_quoted(blwi_word word) {
    const size_t most = 40;
    return (int)blwi_utf8_cut(word.begin, word.length, most);
}

/* blw_easing_find, for a name inside a text. */
blw_result blwi_easing_find_word(blwi_word name, blw_easing* easing, blw_error* error);

#endif
