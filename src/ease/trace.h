/* What an evaluation saw on its way. From this the fit finds the kinks and jumps of any composite, with no second
 * description of the curves. */
#ifndef BLWI_EASE_TRACE_H
#define BLWI_EASE_TRACE_H

#include "billow/base.h"

typedef struct blwi_trace {
    /* A hash of the branches taken. The inputs that share one form an interval, over which the curve is smooth. */
    uint64_t branches;
    /* Set while a value feeds another curve. Its extrema then count as branches too: otherwise the value could
     * cross a kink of that curve and come back, and one hash would cover two intervals. */
    bool traces_extrema;
    bool called_custom; /* Then the interval may hide anything. */
    bool met_non_finite;
} blwi_trace;

static inline void blwi_trace_branch(blwi_trace* trace, uint64_t branch) {
    const uint64_t mixed = (trace->branches + branch + 1) * UINT64_C(0x9E3779B97F4A7C15);
    trace->branches = mixed ^ (mixed >> 29);
}

/* Records a condition, and is that condition. */
static inline bool blwi_trace_if(blwi_trace* trace, bool condition) {
    blwi_trace_branch(trace, condition ? 1 : 0);
    return condition;
}

/* `part` numbers the parts of the curve that only rise or only fall. */
static inline void blwi_trace_monotonic_part(blwi_trace* trace, uint64_t part) {
    if (trace->traces_extrema) {
        blwi_trace_branch(trace, part);
    }
}

#endif
