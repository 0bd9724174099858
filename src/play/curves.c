#include "play/curves.h"

#include "core/error.h"

#include <string.h>

_Static_assert(BLWI_FIT_TERMS == 6, "blwi_curves_evaluate sums six terms");
_Static_assert(BLWI_FIT_MAX_PIECES <= UINT16_MAX, "a cell holds a piece's number in 16 bits");

bool blwi_curves_create(const blw_context* context, blwi_curves* curves, uint32_t capacity, uint32_t piece_capacity) {
    curves->capacity = capacity;
    curves->piece_capacity = piece_capacity;
    curves->slots = blwi_allocate(context, capacity, sizeof *curves->slots);
    curves->pieces = blwi_allocate(context, piece_capacity, sizeof *curves->pieces);
    curves->reaches = blwi_allocate(context, piece_capacity, sizeof *curves->reaches);
    return curves->slots != NULL && curves->pieces != NULL && curves->reaches != NULL;
}

void blwi_curves_free(const blw_context* context, blwi_curves* curves) {
    blwi_release(context, curves->slots);
    blwi_release(context, curves->pieces);
    blwi_release(context, curves->reaches);
}

static uint32_t find_digest(const blwi_curves* curves, uint64_t digest) {
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].digest == digest && curves->slots[slot].piece_count > 0) {
            return slot;
        }
    }
    return BLW_NONE;
}

/* Frees the slot, and closes the gap that its pieces leave. */
static void evict(blwi_curves* curves, blwi_tween_curve* curve) {
    const uint32_t first = curve->first_piece;
    const uint32_t count = curve->piece_count;
    const size_t later = curves->pieces_used - first - count;
    memmove(curves->pieces + first, curves->pieces + first + count, later * sizeof *curves->pieces);
    memmove(curves->reaches + first, curves->reaches + first + count, later * sizeof *curves->reaches);
    curves->pieces_used -= count;
    *curve = (blwi_tween_curve){0};
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].first_piece > first) {
            curves->slots[slot].first_piece -= count;
        }
    }
}

/* Whether there was any. */
static bool evict_unused(blwi_curves* curves) {
    const uint32_t before = curves->pieces_used;
    for (uint32_t slot = curves->touched; slot-- > 0;) {
        if (curves->slots[slot].users == 0 && curves->slots[slot].piece_count > 0) {
            evict(curves, &curves->slots[slot]);
        }
    }
    return curves->pieces_used < before;
}

static uint32_t free_slot(const blwi_curves* curves) {
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].piece_count == 0) {
            return slot;
        }
    }
    return curves->touched < curves->capacity ? curves->touched : BLW_NONE;
}

/* Takes in the pieces that lie just past the used ones. */
static void adopt_pieces(blwi_curves* curves, blwi_tween_curve* curve) {
    const blwi_fit_piece* pieces = curves->pieces + curve->first_piece;
    blwi_piece_reach* reaches = curves->reaches + curve->first_piece;
    for (uint32_t i = 0; i < curve->piece_count; i++) {
        const bool last = i + 1 == curve->piece_count;
        const double end = last ? 1.0 : pieces[i + 1].begin;
        reaches[i] = (blwi_piece_reach){last ? 2.0 : end, end > pieces[i].begin ? 1.0 / (end - pieces[i].begin) : 0.0};
    }
    uint16_t piece = 0;
    for (int cell = 0; cell <= BLWI_CURVE_CELLS; cell++) {
        while ((double)cell / BLWI_CURVE_CELLS >= reaches[piece].end) {
            piece++;
        }
        curve->cells[cell] = piece;
    }
    curves->pieces_used += curve->piece_count;
}

/* `digest` is NULL if the easing has none. Gives BLW_ERROR_FULL where evicting might help. */
static blw_result fit(blwi_curves* curves, const blw_easing* easing, const uint64_t* digest, uint32_t* slot,
                      blw_error* error) {
    blwi_fit_piece* pieces = curves->pieces + curves->pieces_used;
    const uint32_t spare = curves->piece_capacity - curves->pieces_used;
    const bool cramped = spare < BLWI_FIT_MAX_PIECES;
    size_t count = 0;
    const blw_result result = blwi_fit_easing(easing, pieces, cramped ? spare : BLWI_FIT_MAX_PIECES, &count, error);
    if (result == BLW_ERROR_LIMIT && cramped) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it needs more than the %u pieces left of the pool's piece_capacity",
                         (unsigned)spare);
    }
    BLWI_TRY(result);

    const uint64_t content = blw_hash(0, pieces, count * sizeof *pieces);
    *slot = digest == NULL ? find_digest(curves, content) : BLW_NONE;
    if (*slot != BLW_NONE) {
        return BLW_OK;
    }
    *slot = free_slot(curves);
    if (*slot == BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the pool's easing_capacity of %u is used up",
                         (unsigned)curves->capacity);
    }
    curves->touched += *slot == curves->touched;
    curves->slots[*slot] = (blwi_tween_curve){.digest = digest != NULL ? *digest : content,
                                              .content = content,
                                              .first_piece = curves->pieces_used,
                                              .piece_count = (uint32_t)count};
    adopt_pieces(curves, &curves->slots[*slot]);
    return BLW_OK;
}

blw_result blwi_curves_take(blwi_curves* curves, const blw_easing* easing, uint32_t* slot, blw_error* error) {
    uint64_t digest = 0;
    const uint64_t* known = blwi_easing_digest(easing, &digest) ? &digest : NULL;
    *slot = known != NULL ? find_digest(curves, digest) : BLW_NONE;
    if (*slot == BLW_NONE) {
        blw_error failure;
        blw_result result = fit(curves, easing, known, slot, &failure);
        if (result == BLW_ERROR_FULL && evict_unused(curves)) {
            result = fit(curves, easing, known, slot, &failure);
        }
        if (result != BLW_OK) {
            return BLWI_FAIL(error, result, "desc.easing: %s", failure.message);
        }
    }
    curves->slots[*slot].users++;
    return BLW_OK;
}

void blwi_curves_walk(blwi_snapshot* snapshot, blwi_curves* curves) {
    BLWI_SNAPSHOT_VALUE(snapshot, curves->touched);
    BLWI_SNAPSHOT_VALUE(snapshot, curves->pieces_used);
    blwi_snapshot_field(snapshot, curves->slots, curves->touched * sizeof *curves->slots);
    blwi_snapshot_field(snapshot, curves->pieces, curves->pieces_used * sizeof *curves->pieces);
    blwi_snapshot_field(snapshot, curves->reaches, curves->pieces_used * sizeof *curves->reaches);
}
