/* The sprites' event filter. Part of frames.c.
 *
 * A span's start is a float, as the events' times are, so that one table serves cycles of any length. */
#ifndef BLWI_SIMD_SPRITE_CROSSINGS_H
#define BLWI_SIMD_SPRITE_CROSSINGS_H

#include "simd/events/steps.h"
#include "simd/sprite/lanes.h"

_Static_assert((int)CELL_SHIFT == EVENT_CELL_SHIFT, "a cell's offset, doubled, is that of its event cells");

/* More than a few roundings can take from a float. */
#define ROUNDING_SHARE 0x1p-21f

/* Where each sprite was before its move, or earlier. Playing backwards, that is negated. */
WIDE_INLINE wf load_start(const blwi_sprite_block* block, size_t i, wi move, bool is_long) {
    const wi time = wi_load(block->times + i);
    const wi sign = wi_and(move, wi_set(INT32_MIN));
    if (!is_long) {
        /* It is rounded once, as an event's time is, and that keeps their order. */
        return wf_flip_sign(wf_from_int(wi_sub(time, move)), sign);
    }
    const wf end = wf_mul_add(wf_from_int(wi_load(block->high_times + i)), wf_set(0x1p31f), wf_from_int(time));
    const wf distance = wf_abs(wf_from_int(move));
    const wf reach = wf_mul_add(wf_add(end, distance), wf_set(ROUNDING_SHARE), distance);
    const wi is_bounded = wf_less(distance, wf_set((float)BLWI_SPRITE_LONGEST));
    return wf_select(is_bounded, wf_sub(wf_flip_sign(end, sign), reach), wf_set(-NOWHERE));
}

WIDE_INLINE void mark_moves(const blwi_event_cell* cells, const blwi_sprite_block* block, bool is_long,
                            blwi_marks* marks) {
    const size_t count = block->count;
    event_spans spans;
    spans.keys = block->times;
    spans.high_keys = block->high_times;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi move = wi_load(block->moves + i);
        const wi second = wi_and(wi_is_negative(move), wi_set(1 << EVENT_CELL_SHIFT));
        wf_store(spans.starts + i,
                 wf_select(wi_equal(move, wi_set(0)), wf_set(NOWHERE), load_start(block, i, move, is_long)));
        wi_store(spans.cells + i, wi_or(wi_shift_left(wi_load(block->cells + i), 1), second));
    }
    mark_spans(cells, &spans, is_long, count, marks);
}

static void find_crossings(const blwi_event_cell* cells, const blwi_sprite_block* block, blwi_marks* marks) {
    if (block->is_long) {
        mark_moves(cells, block, true, marks);
    } else {
        mark_moves(cells, block, false, marks);
    }
}

#endif
