#include "cli/status.h"

#include "cli/text.h"

#include <stdarg.h>
#include <stdio.h>

void report_line(const char* format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char shown[sizeof message];
    fprintf(stderr, "billow: %s\n", text_printable(message, shown, sizeof shown));
}
