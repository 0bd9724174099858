/* Names come from files, so they may hold anything. These keep them mere text. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Copies text as valid UTF-8 that cannot steer a terminal: the bytes of control characters, of marks that turn the
 * direction of writing, and of broken sequences become \xNN. What does not fit is cut, at a whole character, and
 * "..." ends it. `size` is at least 4. Returns the buffer. */
char* text_printable(const char* text, char* buffer, size_t size);

/* The characters in valid UTF-8. */
size_t text_length(const char* text);

/* Ignores the case of ASCII letters. */
bool text_ends_with(const char* text, const char* ending);

#endif
