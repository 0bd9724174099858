#include "ease/copy.h"

#include "core/assert.h"
#include "ease/kinds.h"

#include <string.h>

static size_t point_bytes(const blw_easing* easing) {
    return blwi_easing_has_points(easing->kind) ? easing->count * sizeof *easing->points : 0;
}

size_t blwi_easing_copy_size(const blw_easing* easing) {
    size_t size = sizeof *easing + point_bytes(easing);
    for (int i = 0; i < blwi_easing_part_count(easing->kind); i++) {
        const blw_easing* part = i == 0 ? easing->first : easing->second;
        const size_t part_size = part != NULL ? blwi_easing_copy_size(part) : 0;
        size = part_size < SIZE_MAX - size ? size + part_size : SIZE_MAX;
    }
    return size;
}

static const blw_easing* copy_at(const blw_easing* easing, unsigned char** next) {
    if (easing == NULL) {
        return NULL;
    }
    blw_easing* copy = (blw_easing*)*next;
    *copy = *easing;
    *next += sizeof *copy + point_bytes(easing);
    copy->points = blwi_easing_has_points(easing->kind) ? memcpy(copy + 1, easing->points, point_bytes(easing)) : NULL;
    const int parts = blwi_easing_part_count(easing->kind);
    copy->first = parts > 0 ? copy_at(easing->first, next) : NULL;
    copy->second = parts > 1 ? copy_at(easing->second, next) : NULL;
    return copy;
}

const blw_easing* blwi_easing_copy(const blw_easing* easing, void* memory) {
    BLWI_ASSERT(easing != NULL && (uintptr_t)memory % _Alignof(blw_easing) == 0);
    unsigned char* next = memory;
    return copy_at(easing, &next);
}
