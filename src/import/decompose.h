#ifndef BLWI_IMPORT_DECOMPOSE_H
#define BLWI_IMPORT_DECOMPOSE_H

#include "billow/geometry.h"

#include <stdbool.h>

/* Takes apart a column-major 4x4 matrix of finite numbers. A mirror becomes a negative x scale, and an axis may be
 * scaled to zero. Shear, which glTF forbids, is lost. */
blw_transform blwi_decompose(const float* matrix);

/* Whether its axes are further from right angles than rounding explains. */
bool blwi_has_shear(const float* matrix);

#endif
