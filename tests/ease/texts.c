#include "texts.h"

#include "support/test.h"

#include <math.h>

blw_easing* parsed(const char* text) {
    blw_easing* easing = NULL;
    blw_error error;
    if (blw_easing_parse(NULL, text, &easing, &error) != BLW_OK) {
        fail_test("%s: %s", text, error.message);
    }
    return easing;
}

void assert_values(const expected_value* values, size_t count, double tolerance) {
    for (size_t i = 0; i < count; i++) {
        blw_easing* easing = parsed(values[i].text);
        const double got = blw_easing_evaluate(easing, values[i].t);
        blw_easing_destroy(easing);
        if (!(fabs(got - values[i].value) <= tolerance)) {
            fail_test("%s at %.17g is %.17g, not %.17g", values[i].text, values[i].t, got, values[i].value);
        }
    }
}
