/* A copy of an easing that owns its points and parts. The easing has passed blw_easing_check, and is not NULL. */
#ifndef BLWI_EASE_COPY_H
#define BLWI_EASE_COPY_H

#include "billow/ease.h"

/* It saturates. */
size_t blwi_easing_copy_size(const blw_easing* easing);

/* `memory` has that size, and is aligned as an easing. The copy is at its start, and cannot be moved. */
const blw_easing* blwi_easing_copy(const blw_easing* easing, void* memory);

#endif
