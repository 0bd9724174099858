/* The exact value of an easing. */
#ifndef BLWI_EASE_EVALUATE_H
#define BLWI_EASE_EVALUATE_H

#include "billow/ease.h"
#include "ease/trace.h"

/* The easing is NULL, or has passed blw_easing_check. */
double blwi_easing_value(const blw_easing* easing, double t, blwi_trace* trace);

#endif
