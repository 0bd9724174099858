#include "cloth/shape.h"

void blw_cloth_shape_destroy(blw_cloth_shape* shape) {
    if (shape != NULL) {
        blwi_blocks_free(&shape->context, &shape->arrays);
        blwi_release(&shape->context, shape);
    }
}

const blw_cloth_shape_info* blw_cloth_shape_get_info(const blw_cloth_shape* shape) {
    return &shape->info;
}
