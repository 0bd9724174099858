#include "ease/scanner.h"

#include "core/error.h"

#include <string.h>

enum {
    /* The largest power of ten that a double holds exactly. */
    EXACT_POWER = 22,
    /* Past this an exponent means zero or far too large, and the number still stays clear of denormals. */
    MAX_EXPONENT = 280
};

/* digits * 10^exponent. strtod would read it by the locale, and round it as the C runtime pleases. */
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool is_negative;
    bool is_integer;
    const char* end;
} decimal;

static void skip_spaces(blwi_scanner* scanner) {
    for (;;) {
        if (blwi_is_space(*scanner->next)) {
            scanner->next++;
        } else if (strncmp(scanner->next, "/*", 2) == 0) {
            const char* close = strstr(scanner->next + 2, "*/");
            scanner->next = close != NULL ? close + 2 : scanner->next + strlen(scanner->next);
        } else {
            return;
        }
    }
}

bool blwi_scan_character(blwi_scanner* scanner, char character) {
    skip_spaces(scanner);
    if (*scanner->next != character) {
        return false;
    }
    scanner->next++;
    return true;
}

bool blwi_scan_end(blwi_scanner* scanner) {
    skip_spaces(scanner);
    return *scanner->next == '\0';
}

static bool begins_word(char c) {
    return blwi_is_letter(c) || c == '_' || (unsigned char)c >= 0x80U;
}

blwi_word blwi_scan_word(blwi_scanner* scanner) {
    skip_spaces(scanner);
    const char* begin = scanner->next;
    if (begins_word(*begin)) {
        while (begins_word(*scanner->next) || blwi_is_digit(*scanner->next) || *scanner->next == '-' ||
               *scanner->next == '.') {
            scanner->next++;
        }
    }
    return (blwi_word){begin, (size_t)(scanner->next - begin)};
}

static const char* past_sign(const char* text) {
    return *text == '+' || *text == '-' ? text + 1 : text;
}

static void read_digits(decimal* number, bool is_fraction) {
    for (; blwi_is_digit(*number->end); number->end++) {
        if (number->digits < UINT64_MAX / 10) {
            number->digits = 10 * number->digits + (uint64_t)(*number->end - '0');
        } else {
            number->exponent++;
        }
        number->exponent -= is_fraction ? 1 : 0;
    }
}

static void read_exponent(decimal* number) {
    if (blwi_lower(*number->end) != 'e' || !blwi_is_digit(*past_sign(number->end + 1))) {
        return;
    }
    const bool is_negative = number->end[1] == '-';
    int64_t size = 0;
    for (number->end = past_sign(number->end + 1); blwi_is_digit(*number->end); number->end++) {
        size = size < INT32_MAX ? 10 * size + (*number->end - '0') : size;
    }
    number->exponent += is_negative ? -size : size;
    number->is_integer = false;
}

static bool peek_decimal(blwi_scanner* scanner, decimal* number) {
    skip_spaces(scanner);
    const char* first = past_sign(scanner->next);
    *number = (decimal){.is_negative = *scanner->next == '-', .is_integer = true, .end = first};
    read_digits(number, false);
    if (number->end[0] == '.' && blwi_is_digit(number->end[1])) {
        number->end++;
        number->is_integer = false;
        read_digits(number, true);
    }
    if (number->end == first) {
        return false;
    }
    read_exponent(number);
    return true;
}

/* Correctly rounded for up to 15 digits and 22 places, and within a few units of the last place otherwise. */
static double value_of(decimal number) {
    if (number.digits == 0 || number.exponent < -MAX_EXPONENT) {
        return 0.0;
    }
    for (; number.digits % 10 == 0; number.digits /= 10) {
        number.exponent++;
    }
    const int64_t places = number.exponent < 0 ? -number.exponent : number.exponent;
    double value = (double)number.digits;
    for (int64_t left = places < MAX_EXPONENT ? places : MAX_EXPONENT; left > 0; left -= EXACT_POWER) {
        double power = 1.0;
        for (int i = 0; i < left && i < EXACT_POWER; i++) {
            power *= 10.0;
        }
        value = number.exponent < 0 ? value / power : value * power;
    }
    return number.is_negative ? -value : value;
}

static bool scan_plain(blwi_scanner* scanner, bool needs_integer, double* value) {
    decimal number;
    if (!peek_decimal(scanner, &number) || *number.end == '%' || (needs_integer && !number.is_integer)) {
        return false;
    }
    scanner->next = number.end;
    *value = value_of(number);
    return true;
}

bool blwi_scan_number(blwi_scanner* scanner, double* number) {
    return scan_plain(scanner, false, number);
}

bool blwi_scan_integer(blwi_scanner* scanner, double* number) {
    return scan_plain(scanner, true, number);
}

bool blwi_scan_percentage(blwi_scanner* scanner, double* fraction) {
    decimal number;
    if (!peek_decimal(scanner, &number) || *number.end != '%') {
        return false;
    }
    scanner->next = number.end + 1;
    number.exponent -= 2;
    *fraction = value_of(number);
    return true;
}

blw_result blwi_scan_fail(blwi_scanner* scanner, const char* expected, blw_error* error) {
    if (blwi_scan_end(scanner)) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "easing: expected %s, but the text ends", expected);
    }
    const blwi_word rest = {scanner->next, strlen(scanner->next)};
    return BLWI_FAIL(error, BLW_ERROR_FORMAT, "easing: expected %s at column %zu, but found \"%.*s\"", expected,
                     (size_t)(scanner->next - scanner->text) + 1, blwi_word_quoted(rest), rest.begin);
}
