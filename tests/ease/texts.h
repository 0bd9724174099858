/* Easings written as text, for the tests' tables. */
#ifndef TESTS_EASE_TEXTS_H
#define TESTS_EASE_TEXTS_H

#include "billow/ease.h"

typedef struct expected_value {
    const char* text;
    double t;
    double value;
} expected_value;

/* Fails the test if the text does not parse. The caller destroys the result. */
blw_easing* parsed(const char* text);

void assert_values(const expected_value* values, size_t count, double tolerance);

#endif
