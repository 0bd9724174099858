#include "tween/curves.h"

#include "core/assert.h"
#include "core/error.h"

#include <math.h>
#include <string.h>

/* A term under this is dropped, so that none is denormal. */
#define SMALLEST_TERM 1e-20

#define NO_NEXT_PIECE 2.0f

_Static_assert((int)BLWI_FIT_TERMS == (int)BLWI_TWEEN_TERMS, "a piece has the fit's terms");

static uint32_t scratch_capacity(const blwi_curves* curves) {
    return curves->piece_capacity < BLWI_FIT_MAX_PIECES ? curves->piece_capacity : BLWI_FIT_MAX_PIECES;
}

/* A free slot's cells lead to the first piece of all, since lanes that are not in use still name an easing. */
static void fill_cells(const blwi_curves* curves, uint32_t slot) {
    const blwi_tween_curve* curve = &curves->slots[slot];
    const blwi_tween_piece* pieces = curves->easings.pieces;
    blwi_tween_cell* cells = curves->easings.cells + (size_t)slot * (BLWI_TWEEN_CELLS + 1);
    const uint32_t end = curve->first_piece + curve->piece_count;
    uint32_t piece = curve->first_piece;
    for (int cell = 0; cell <= BLWI_TWEEN_CELLS; cell++) {
        while (piece + 1 < end && (float)cell / BLWI_TWEEN_CELLS >= pieces[piece + 1].begin) {
            piece++;
        }
        /* The kernel notices that it has run off a piece only if the piece has a width. */
        const bool has_next = piece + 1 < end && pieces[piece + 1].scale > 0.0f;
        cells[cell] = (blwi_tween_cell){piece, has_next ? pieces[piece + 1].begin : NO_NEXT_PIECE};
    }
}

bool blwi_curves_create(const blw_context* context, blwi_curves* curves, uint32_t capacity, uint32_t piece_capacity) {
    blwi_tween_easings* easings = &curves->easings;
    curves->capacity = capacity;
    curves->piece_capacity = piece_capacity;
    curves->slots = blwi_allocate(context, capacity, sizeof *curves->slots);
    easings->cells = blwi_allocate(context, capacity, (BLWI_TWEEN_CELLS + 1) * sizeof *easings->cells);
    easings->pieces = blwi_allocate(context, piece_capacity, sizeof *easings->pieces);
    curves->scratch = blwi_allocate(context, scratch_capacity(curves), sizeof *curves->scratch);
    if (curves->slots == NULL || easings->cells == NULL || easings->pieces == NULL || curves->scratch == NULL) {
        return false;
    }
    fill_cells(curves, 0);
    return blwi_index_create(context, &curves->by_digest, capacity, capacity);
}

void blwi_curves_free(const blw_context* context, blwi_curves* curves) {
    blwi_index_free(context, &curves->by_digest);
    blwi_release(context, curves->slots);
    blwi_release(context, curves->easings.cells);
    blwi_release(context, curves->easings.pieces);
    blwi_release(context, curves->scratch);
}

uint32_t blwi_curves_find(const blwi_curves* curves, uint64_t digest) {
    uint32_t slot = blwi_index_first(&curves->by_digest, (uint32_t)digest);
    while (slot != BLW_NONE && curves->slots[slot].digest != digest) {
        slot = blwi_index_next(&curves->by_digest, slot);
    }
    return slot;
}

/* Frees the slot, and closes the gap that its pieces leave. */
static void evict(blwi_curves* curves, uint32_t evicted) {
    const blwi_tween_curve curve = curves->slots[evicted];
    blwi_tween_piece* gap = curves->easings.pieces + curve.first_piece;
    BLWI_ASSERT(curve.users == 0 && curve.first_piece + curve.piece_count <= curves->pieces_used);
    curves->pieces_used -= curve.piece_count;
    curves->stored--;
    memmove(gap, gap + curve.piece_count, (curves->pieces_used - curve.first_piece) * sizeof *gap);
    blwi_index_remove(&curves->by_digest, (uint32_t)curve.digest, evicted);
    curves->slots[evicted] = (blwi_tween_curve){0};
    fill_cells(curves, evicted);
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        if (curves->slots[slot].first_piece > curve.first_piece) {
            curves->slots[slot].first_piece -= curve.piece_count;
            fill_cells(curves, slot);
        }
    }
}

static bool has_room(const blwi_curves* curves, size_t piece_count) {
    return curves->stored < curves->capacity && piece_count <= curves->piece_capacity - curves->pieces_used;
}

/* A free slot, or BLW_NONE. */
static uint32_t make_room(blwi_curves* curves, size_t piece_count) {
    for (uint32_t slot = curves->touched; slot > 0 && !has_room(curves, piece_count); slot--) {
        if (curves->slots[slot - 1].users == 0 && curves->slots[slot - 1].piece_count > 0) {
            evict(curves, slot - 1);
        }
    }
    if (!has_room(curves, piece_count)) {
        return BLW_NONE;
    }
    if (curves->stored == curves->touched) {
        return curves->touched++;
    }
    uint32_t slot = 0;
    while (curves->slots[slot].piece_count > 0) {
        slot++;
    }
    return slot;
}

static float narrow_term(double term) {
    return fabs(term) < SMALLEST_TERM ? 0.0f : (float)term;
}

blw_result blwi_curves_fail_full(const blwi_curves* curves, bool of_pieces, blw_error* error) {
    return BLWI_FAIL(error, BLW_ERROR_FULL, "it does not fit in the pool's %s of %u",
                     of_pieces ? "piece_capacity" : "easing_capacity",
                     (unsigned)(of_pieces ? curves->piece_capacity : curves->capacity));
}

blw_result blwi_curves_store(blwi_curves* curves, blwi_curve_fit fit, uint64_t digest, uint32_t* slot,
                             blw_error* error) {
    *slot = blwi_curves_find(curves, digest);
    if (*slot != BLW_NONE) {
        return BLW_OK;
    }
    *slot = make_room(curves, fit.count);
    if (*slot == BLW_NONE) {
        return blwi_curves_fail_full(curves, has_room(curves, 0), error);
    }
    BLWI_ASSERT(fit.count > 0);
    curves->stored++;
    curves->slots[*slot] = (blwi_tween_curve){
        .digest = digest, .content = fit.hash, .first_piece = curves->pieces_used, .piece_count = (uint32_t)fit.count};
    for (size_t i = 0; i < fit.count; i++) {
        const blwi_fit_piece* fitted = &fit.pieces[i];
        blwi_tween_piece* piece = &curves->easings.pieces[curves->pieces_used++];
        piece->begin = narrow_term(fitted->begin);
        const float width = (i + 1 < fit.count ? narrow_term(fitted[1].begin) : 1.0f) - piece->begin;
        piece->scale = width > 0.0f ? 1.0f / width : 0.0f;
        for (int k = 0; k < BLWI_FIT_TERMS; k++) {
            piece->terms[k] = narrow_term(fitted->terms[k]);
        }
    }
    fill_cells(curves, *slot);
    blwi_index_insert(&curves->by_digest, (uint32_t)digest, *slot);
    return BLW_OK;
}

/* `digest` is NULL if the easing has none. */
static blw_result fit(blwi_curves* curves, const blw_easing* easing, const uint64_t* digest, uint32_t* slot,
                      blw_error* error) {
    blwi_curve_fit fitted = {.pieces = curves->scratch};
    const blw_result result = blwi_fit_easing(easing, curves->scratch, scratch_capacity(curves), &fitted.count, error);
    if (result == BLW_ERROR_LIMIT && curves->piece_capacity < BLWI_FIT_MAX_PIECES) {
        return blwi_curves_fail_full(curves, true, error);
    }
    BLWI_TRY(result);
    fitted.hash = blw_hash(0, fitted.pieces, fitted.count * sizeof *fitted.pieces);
    return blwi_curves_store(curves, fitted, digest != NULL ? *digest : fitted.hash, slot, error);
}

/* False for a bad easing, and for one with a user's function. */
static bool digest_of(blwi_curves* curves, const blw_easing* easing, uint64_t* digest) {
    const size_t place = blwi_recent_place(&curves->places, blwi_index_hash((uintptr_t)easing, 0));
    blwi_recent_easing* recent = &curves->recent[place];
    if (recent->is_set && memcmp(&recent->easing, easing, sizeof *easing) == 0) {
        *digest = recent->digest;
        return true;
    }
    if (!blwi_easing_digest(easing, digest)) {
        return false;
    }
    if (easing->points == NULL && easing->first == NULL && easing->second == NULL) {
        memcpy(&recent->easing, easing, sizeof *easing);
        recent->digest = *digest;
        recent->is_set = true;
    }
    return true;
}

blw_result blwi_curves_take(blwi_curves* curves, const blw_easing* easing, uint32_t* slot, blw_error* error) {
    uint64_t digest = 0;
    const bool has_digest = digest_of(curves, easing, &digest);
    *slot = has_digest ? blwi_curves_find(curves, digest) : BLW_NONE;
    if (*slot == BLW_NONE) {
        BLWI_TRY(blw_easing_check(easing, error));
        BLWI_TRY(fit(curves, easing, has_digest ? &digest : NULL, slot, error));
    }
    curves->slots[*slot].users++;
    return BLW_OK;
}

blw_result blwi_curves_take_fitted(blwi_curves* curves, const blw_curve* fitted, uint32_t* slot, blw_error* error) {
    const blwi_curve_fit pieces = blwi_curve_fit_of(fitted);
    BLWI_TRY(blwi_curves_store(curves, pieces, pieces.hash, slot, error));
    curves->slots[*slot].users++;
    return BLW_OK;
}

double blwi_curves_slope(const blwi_curves* curves, uint32_t slot, float x) {
    const blwi_tween_piece* piece = blwi_tween_find_piece(&curves->easings, slot, x);
    const double u = (double)((x - piece->begin) * piece->scale);
    double slope = 0.0;
    for (int k = BLWI_TWEEN_TERMS - 1; k > 0; k--) {
        slope = slope * u + k * (double)piece->terms[k];
    }
    return slope * (double)piece->scale;
}

void blwi_curves_clear(blwi_curves* curves) {
    for (uint32_t slot = 0; slot < curves->touched; slot++) {
        blwi_index_forget(&curves->by_digest, (uint32_t)curves->slots[slot].digest);
    }
    curves->touched = 0;
    curves->stored = 0;
    curves->pieces_used = 0;
}

void blwi_curves_walk(blwi_snapshot* snapshot, blwi_curves* curves) {
    const bool restoring = snapshot->restoring != NULL;
    BLWI_SNAPSHOT_VALUE(snapshot, curves->touched);
    BLWI_SNAPSHOT_VALUE(snapshot, curves->stored);
    BLWI_SNAPSHOT_VALUE(snapshot, curves->pieces_used);
    blwi_snapshot_field(snapshot, curves->slots, curves->touched * sizeof *curves->slots);
    blwi_snapshot_field(snapshot, curves->easings.pieces, curves->pieces_used * sizeof *curves->easings.pieces);
    for (uint32_t slot = 0; restoring && slot < curves->touched; slot++) {
        curves->slots[slot].users = 0;
        fill_cells(curves, slot);
        if (curves->slots[slot].piece_count > 0) {
            blwi_index_insert(&curves->by_digest, (uint32_t)curves->slots[slot].digest, slot);
        }
    }
}
