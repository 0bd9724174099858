/* The last step of every event filter, for timelines, poses and sprites alike. */
#ifndef BLWI_SIMD_EVENTS_STEPS_H
#define BLWI_SIMD_EVENTS_STEPS_H

#include "simd/events/kernels.h"
#include "simd/wide.h"

enum {
    EVENT_CELL_SHIFT = 4
};

_Static_assert(sizeof(blwi_event_cell) == 1 << EVENT_CELL_SHIFT, "the shift");

/* The stretch of its cycle that each entity has covered, with both ends included. */
typedef struct event_spans {
    _Alignas(64) float starts[BLWI_BLOCK];
    uint32_t cells[BLWI_BLOCK]; /* The offset in bytes of the cell that holds the end. */
    const int32_t* keys;        /* The end's low 31 bits. */
    const int32_t* high_keys;   /* Its others, if they are long. */
} event_spans;

/* The start of an empty span. Only a cell whose latest event is infinite marks it. */
#define NOWHERE 0x1p100f

/* Marks each span that may hold an event. */
WIDE_INLINE void mark_spans(const blwi_event_cell* cells, const event_spans* spans, bool are_long, size_t count,
                            blwi_marks* marks) {
    *marks = (blwi_marks){0};
    for (size_t first = 0; first < count; first += BLWI_MARKS_A_WORD) {
        const size_t end = count - first < BLWI_MARKS_A_WORD ? count : first + BLWI_MARKS_A_WORD;
        uint64_t word = 0;
        for (size_t i = first; i < end; i += WIDE) {
            const float* rows[WIDE];
            WIDE_UNROLL
            for (size_t lane = 0; lane < WIDE; lane++) {
                rows[lane] = (const void*)((const char*)cells + spans->cells[i + lane]);
            }
            wf cell[4];
            wf_load_rows(rows, cell);
            wi is_second = wi_greater(wi_load(spans->keys + i), wf_bits(cell[0]));
            if (are_long) {
                is_second = wi_greater(wi_load(spans->high_keys + i), wi_add(wf_bits(cell[3]), is_second));
            }
            const wf latest = wf_select(is_second, cell[2], cell[1]);
            word |= (uint64_t)wi_lane_bits(wf_less_equal(wf_load(spans->starts + i), latest)) << (i - first);
        }
        marks->words[first / BLWI_MARKS_A_WORD] = word;
    }
}

#endif
