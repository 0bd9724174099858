#include "tween/curves.h"

#include "core/assert.h"
#include "core/error.h"

#include <math.h>
#include <string.h>

/* A term under this is dropped, so that none is denormal. */
#define SMALLEST_TERM 1e-20

_Static_assert((int)BLWI_FIT_TERMS == (int)BLWI_TWEEN_TERMS, "a piece has the fit's terms");

static uint32_t scratch_capacity(const blwi_curves* curves) {
    return curves->piece_capacity < BLWI_FIT_MAX_PIECES ? curves->piece_capacity : BLWI_FIT_MAX_PIECES;
}

bool blwi_curves_create(const blw_context* context, blwi_curves* curves, uint32_t capacity, uint32_t piece_capacity) {
    curves->capacity = capacity;
    curves->piece_capacity = piece_capacity;
    curves->slots = blwi_allocate(context, capacity, sizeof *curves->slots);
    curves->pieces = blwi_allocate(context, piece_capacity, sizeof *curves->pieces);
    curves->scratch = blwi_allocate(context, scratch_capacity(curves), sizeof *curves->scratch);
    return curves->slots != NULL && curves->pieces != NULL && curves->scratch != NULL;
}

void blwi_curves_free(const blw_context* context, blwi_curves* curves) {
    blwi_release(context, curves->slots);
    blwi_release(context, curves->pieces);
    blwi_release(context, curves->scratch);
}

static uint32_t find_digest(const blwi_curves* curves, uint64_t digest) {
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].digest == digest && curves->slots[slot].piece_count > 0) {
            return slot;
        }
    }
    return BLW_NONE;
}

static void fill_table(const blwi_curves* curves, blwi_tween_curve* curve) {
    const blwi_tween_piece* piece = curves->pieces + curve->first_piece;
    const blwi_tween_piece* last = piece + curve->piece_count - 1;
    for (int cell = 0; cell <= BLWI_TWEEN_CELLS; cell++) {
        while (piece != last && (float)cell / BLWI_TWEEN_CELLS >= piece[1].begin) {
            piece++;
        }
        curve->table.cells[cell] = piece;
    }
}

/* Frees the slot, and closes the gap that its pieces leave. */
static void evict(blwi_curves* curves, blwi_tween_curve* curve) {
    const uint32_t first = curve->first_piece;
    const uint32_t count = curve->piece_count;
    BLWI_ASSERT(curve->users == 0 && first + count <= curves->pieces_used);
    curves->pieces_used -= count;
    memmove(curves->pieces + first, curves->pieces + first + count,
            (curves->pieces_used - first) * sizeof *curves->pieces);
    *curve = (blwi_tween_curve){0};
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].first_piece > first) {
            curves->slots[slot].first_piece -= count;
            fill_table(curves, &curves->slots[slot]);
        }
    }
}

/* A free slot, if there is one and there is room for the pieces too. */
static uint32_t find_room(const blwi_curves* curves, size_t piece_count) {
    uint32_t slot = 0;
    while (slot < curves->touched && curves->slots[slot].piece_count > 0) {
        slot++;
    }
    return slot < curves->capacity && piece_count <= curves->piece_capacity - curves->pieces_used ? slot : BLW_NONE;
}

static uint32_t make_room(blwi_curves* curves, size_t piece_count) {
    uint32_t room = find_room(curves, piece_count);
    for (uint32_t slot = curves->touched; room == BLW_NONE && slot > 0; slot--) {
        blwi_tween_curve* curve = &curves->slots[slot - 1];
        if (curve->users == 0 && curve->piece_count > 0) {
            evict(curves, curve);
            room = find_room(curves, piece_count);
        }
    }
    return room;
}

static float narrow_term(double term) {
    return fabs(term) < SMALLEST_TERM ? 0.0f : (float)term;
}

static void store_scratch(blwi_curves* curves, blwi_tween_curve* curve) {
    BLWI_ASSERT(curve->piece_count > 0 && curve->piece_count <= curves->piece_capacity - curves->pieces_used);
    for (uint32_t i = 0; i < curve->piece_count; i++) {
        const blwi_fit_piece* fitted = &curves->scratch[i];
        blwi_tween_piece* piece = &curves->pieces[curves->pieces_used++];
        piece->begin = narrow_term(fitted->begin);
        const float width = (i + 1 < curve->piece_count ? narrow_term(fitted[1].begin) : 1.0f) - piece->begin;
        piece->scale = width > 0.0f ? 1.0f / width : 0.0f;
        for (int k = 0; k < BLWI_FIT_TERMS; k++) {
            piece->terms[k] = narrow_term(fitted->terms[k]);
        }
    }
    fill_table(curves, curve);
}

static blw_result fail_full(const blwi_curves* curves, bool of_pieces, blw_error* error) {
    return BLWI_FAIL(error, BLW_ERROR_FULL, "it does not fit in the pool's %s of %u",
                     of_pieces ? "piece_capacity" : "easing_capacity",
                     (unsigned)(of_pieces ? curves->piece_capacity : curves->capacity));
}

/* `digest` is NULL if the easing has none. */
static blw_result fit(blwi_curves* curves, const blw_easing* easing, const uint64_t* digest, uint32_t* slot,
                      blw_error* error) {
    size_t count = 0;
    const blw_result result = blwi_fit_easing(easing, curves->scratch, scratch_capacity(curves), &count, error);
    if (result == BLW_ERROR_LIMIT && curves->piece_capacity < BLWI_FIT_MAX_PIECES) {
        return fail_full(curves, true, error);
    }
    BLWI_TRY(result);

    const uint64_t content = blw_hash(0, curves->scratch, count * sizeof *curves->scratch);
    *slot = digest == NULL ? find_digest(curves, content) : BLW_NONE;
    if (*slot != BLW_NONE) {
        return BLW_OK;
    }
    *slot = make_room(curves, count);
    if (*slot == BLW_NONE) {
        return fail_full(curves, find_room(curves, 0) != BLW_NONE, error);
    }
    curves->touched += *slot == curves->touched;
    curves->slots[*slot] = (blwi_tween_curve){.digest = digest != NULL ? *digest : content,
                                              .content = content,
                                              .first_piece = curves->pieces_used,
                                              .piece_count = (uint32_t)count};
    store_scratch(curves, &curves->slots[*slot]);
    return BLW_OK;
}

blw_result blwi_curves_take(blwi_curves* curves, const blw_easing* easing, uint32_t* slot, blw_error* error) {
    uint64_t digest = 0;
    const bool has_digest = blwi_easing_digest(easing, &digest);
    *slot = has_digest ? find_digest(curves, digest) : BLW_NONE;
    if (*slot == BLW_NONE) {
        BLWI_TRY(fit(curves, easing, has_digest ? &digest : NULL, slot, error));
    }
    curves->slots[*slot].users++;
    return BLW_OK;
}

void blwi_curves_walk(blwi_snapshot* snapshot, blwi_curves* curves) {
    BLWI_SNAPSHOT_VALUE(snapshot, curves->touched);
    BLWI_SNAPSHOT_VALUE(snapshot, curves->pieces_used);
    blwi_snapshot_field(snapshot, curves->slots, curves->touched * sizeof *curves->slots);
    blwi_snapshot_field(snapshot, curves->pieces, curves->pieces_used * sizeof *curves->pieces);
}
