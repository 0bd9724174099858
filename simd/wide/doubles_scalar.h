/* The halves of a wd in plain C: the meaning of each operation. */
#ifndef BLWI_WIDE_DOUBLES_SCALAR_H
#define BLWI_WIDE_DOUBLES_SCALAR_H

enum {
    WIDE_HALVES = 1
};

typedef uint64_t wh;
typedef struct wd {
    wh half[WIDE_HALVES];
} wd;

WIDE_INLINE double wh_number(wh a) {
    double number;
    memcpy(&number, &a, sizeof a);
    return number;
}
WIDE_INLINE wh wh_load(const void* from) {
    wh a;
    memcpy(&a, from, sizeof a);
    return a;
}
WIDE_INLINE wh wh_of(double number) { return wh_load(&number); }
WIDE_INLINE void wh_store(void* to, wh a) { memcpy(to, &a, sizeof a); }
WIDE_INLINE wh wh_set_bits(uint64_t bits) { return bits; }
WIDE_INLINE wh wh_add(wh a, wh b) { return wh_of(wh_number(a) + wh_number(b)); }
WIDE_INLINE wh wh_sub(wh a, wh b) { return wh_of(wh_number(a) - wh_number(b)); }
WIDE_INLINE wh wh_mul(wh a, wh b) { return wh_of(wh_number(a) * wh_number(b)); }
WIDE_INLINE wh wh_div(wh a, wh b) { return wh_of(wh_number(a) / wh_number(b)); }
WIDE_INLINE wh wh_min(wh a, wh b) { return wh_number(a) < wh_number(b) ? a : b; }
WIDE_INLINE wh wh_max(wh a, wh b) { return wh_number(a) > wh_number(b) ? a : b; }
WIDE_INLINE wh wh_less(wh a, wh b) { return wh_number(a) < wh_number(b) ? UINT64_MAX : 0; }
WIDE_INLINE wh wh_and(wh a, wh b) { return a & b; }
WIDE_INLINE wh wh_and_not(wh a, wh b) { return a & ~b; }
WIDE_INLINE wh wh_or(wh a, wh b) { return a | b; }
WIDE_INLINE wh wh_add_bits(wh a, wh b) { return a + b; }
WIDE_INLINE wh wh_sub_bits(wh a, wh b) { return a - b; }
WIDE_INLINE wh wh_mul_low_bits(wh a, wh b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }

WIDE_INLINE void wh_load_pairs(const void* const* rows, wh* first, wh* second) {
    *first = wh_load(rows[0]);
    *second = wh_load((const char*)rows[0] + sizeof(wh));
}

/* Between 64-bit lanes and their low and high 32 bits. */
WIDE_INLINE wi wd_low(wd a) { return (uint32_t)a.half[0]; }
WIDE_INLINE wi wd_high(wd a) { return (uint32_t)(a.half[0] >> 32); }
WIDE_INLINE wd wd_join(wi low, wi high) { return (wd){{(uint64_t)high << 32 | low}}; }
WIDE_INLINE wd wd_from_float(wf a) { return (wd){{wh_of(a)}}; }

#endif
