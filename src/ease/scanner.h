/* The tokens of CSS that easings use. Each call first skips spaces and comments, and takes nothing else if its token
 * is not next. */
#ifndef BLWI_EASE_SCANNER_H
#define BLWI_EASE_SCANNER_H

#include "ease/text.h"

typedef struct blwi_scanner {
    const char* text;
    const char* next;
} blwi_scanner;

bool blwi_scan_character(blwi_scanner* scanner, char character);
bool blwi_scan_end(blwi_scanner* scanner);

/* Empty if there is none. Besides CSS's characters it may hold dots, for Flutter's names. */
blwi_word blwi_scan_word(blwi_scanner* scanner);

bool blwi_scan_number(blwi_scanner* scanner, double* number);

/* A number without a point or an exponent. */
bool blwi_scan_integer(blwi_scanner* scanner, double* number);

/* 50% gives 0.5. */
bool blwi_scan_percentage(blwi_scanner* scanner, double* fraction);

/* A format error that says what was expected, where, and what stands there. */
blw_result blwi_scan_fail(blwi_scanner* scanner, const char* expected, blw_error* error);

#endif
