/* billow ease: an easing's values, as CSV. */
#include "billow/ease.h"
#include "cli/commands.h"

#include <stdio.h>

status ease_command(const options* given) {
    blw_error error;
    blw_easing* easing = NULL;
    TRY(status_of(blw_easing_parse(&given->context, given->subject, &easing, &error), &error));
    puts("x,value");
    typed_number x;
    for (const char* list = given->at; number_list_next(&list, &x);) {
        printf("%.*s,%.9g\n", x.length, x.text, blw_easing_evaluate(easing, x.value));
    }
    blw_easing_destroy(easing);
    return STATUS_OK;
}
