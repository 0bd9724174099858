/* What the spring tween shares with the batch call. */
#ifndef BLWI_TWEEN_SPRING_H
#define BLWI_TWEEN_SPRING_H

#include "billow/spring.h"

/* Checks a desc's two fields, and gives a zero damping its default. */
blw_result blwi_spring_resolve(blw_spring_desc* desc, blw_error* error);

/* How long a resolved spring takes to come within 1e-4 of its first swing, and stay there. */
blw_time blwi_spring_settling_time(blw_spring_desc desc);

#endif
