/* The closed forms, quad to spring. */
#ifndef BLWI_EASE_FAMILIES_H
#define BLWI_EASE_FAMILIES_H

#include "billow/ease.h"
#include "ease/trace.h"

static inline bool blwi_is_family(blw_easing_kind kind) {
    return kind >= BLW_EASING_QUAD && kind <= BLW_EASING_SPRING;
}

/* The bare formula, for t in 0..1. It may miss 0 and 1 at the ends. */
double blwi_family_value(const blw_easing* easing, double t, blwi_trace* trace);

#endif
