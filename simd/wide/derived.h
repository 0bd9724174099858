/* Operations that are the same in every tier, made of the tiers' own. */
#ifndef BLWI_WIDE_DERIVED_H
#define BLWI_WIDE_DERIVED_H

WIDE_INLINE wi wi_not(wi a) { return wi_xor(a, wi_set(-1)); }
WIDE_INLINE bool wi_all(wi mask) { return !wi_any(wi_not(mask)); }

WIDE_INLINE wf wf_zero(void) { return wf_set(0.0f); }
WIDE_INLINE wi wf_greater(wf a, wf b) { return wf_less(b, a); }
WIDE_INLINE wi wf_sign_bit(wf a) { return wi_and(wf_bits(a), wi_set(INT32_MIN)); }
WIDE_INLINE wf wf_flip_sign(wf a, wi sign_bit) { return wf_from_bits(wi_xor(wf_bits(a), sign_bit)); }
WIDE_INLINE wf wf_negate(wf a) { return wf_flip_sign(a, wi_set(INT32_MIN)); }
WIDE_INLINE wf wf_abs(wf a) { return wf_from_bits(wi_and(wf_bits(a), wi_set(INT32_MAX))); }

/* `a` where the mask is set, and 0 elsewhere. */
WIDE_INLINE wf wf_keep(wi mask, wf a) { return wf_from_bits(wi_and(mask, wf_bits(a))); }

/* a * b + c, rounded twice. */
WIDE_INLINE wf wf_mul_add(wf a, wf b, wf c) { return wf_add(wf_mul(a, b), c); }
WIDE_INLINE wq wq_mul_add(wq a, wq b, wq c) { return wq_add(wq_mul(a, b), c); }

/* NaN gives `low`. */
WIDE_INLINE wf wf_clamp(wf a, wf low, wf high) { return wf_min(wf_max(a, low), high); }
WIDE_INLINE wi wf_is_finite(wf a) { return wf_less_equal(wf_abs(a), wf_set(0x1.fffffep127f)); }

/* Towards zero, within +-2^30. */
WIDE_INLINE wi wf_to_int(wf a) { return wf_truncate(wf_clamp(a, wf_set(-0x1p30f), wf_set(0x1p30f))); }

typedef struct wf3 {
    wf x, y, z;
} wf3;

WIDE_INLINE wf3 wf3_set(float x, float y, float z) { return (wf3){wf_set(x), wf_set(y), wf_set(z)}; }
WIDE_INLINE wf3 wf3_add(wf3 a, wf3 b) { return (wf3){wf_add(a.x, b.x), wf_add(a.y, b.y), wf_add(a.z, b.z)}; }
WIDE_INLINE wf3 wf3_sub(wf3 a, wf3 b) { return (wf3){wf_sub(a.x, b.x), wf_sub(a.y, b.y), wf_sub(a.z, b.z)}; }
WIDE_INLINE wf3 wf3_scale(wf3 a, wf by) { return (wf3){wf_mul(a.x, by), wf_mul(a.y, by), wf_mul(a.z, by)}; }
WIDE_INLINE wf wf3_dot(wf3 a, wf3 b) { return wf_mul_add(a.z, b.z, wf_mul_add(a.y, b.y, wf_mul(a.x, b.x))); }

WIDE_INLINE wf3 wf3_cross(wf3 a, wf3 b) {
    return (wf3){wf_sub(wf_mul(a.y, b.z), wf_mul(a.z, b.y)), wf_sub(wf_mul(a.z, b.x), wf_mul(a.x, b.z)),
                 wf_sub(wf_mul(a.x, b.y), wf_mul(a.y, b.x))};
}

WIDE_INLINE wf3 wf3_select(wi mask, wf3 yes, wf3 no) {
    return (wf3){wf_select(mask, yes.x, no.x), wf_select(mask, yes.y, no.y), wf_select(mask, yes.z, no.z)};
}

/* The three axes lie `spacing` floats apart. */
WIDE_INLINE wf3 wf3_load(const float* from, size_t spacing) {
    return (wf3){wf_load(from), wf_load(from + spacing), wf_load(from + 2 * spacing)};
}

WIDE_INLINE void wf3_store(float* to, size_t spacing, wf3 a) {
    wf_store(to, a.x);
    wf_store(to + spacing, a.y);
    wf_store(to + 2 * spacing, a.z);
}

WIDE_INLINE wf3 wf3_from_rows(const wq rows[WIDE_ROWS]) {
    wf columns[4];
    wq_to_columns(rows, columns);
    return (wf3){columns[0], columns[1], columns[2]};
}

/* blwi_round_off in each lane. */
WIDE_INLINE wf wf_round_off(wf a, float grain) { return wf_sub(wf_add(a, wf_set(grain)), wf_set(grain)); }
WIDE_INLINE wf wf_snap(wf a) { return wf_round_off(a, BLWI_POSITION_GRAIN); }
WIDE_INLINE wf3 wf3_snap(wf3 a) { return (wf3){wf_snap(a.x), wf_snap(a.y), wf_snap(a.z)}; }

#endif
