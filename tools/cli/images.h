/* A file's images, decoded. */
#ifndef CLI_IMAGES_H
#define CLI_IMAGES_H

#include "cli/loaded_file.h"

#include <cairo.h>

/* A zeroed one is empty. */
typedef struct images {
    uint32_t count;
    cairo_surface_t** surfaces; /* CAIRO_FORMAT_ARGB32. */
} images;

/* Warns of each image that the importer read and that is no PNG, is damaged or is too large. */
status images_decode(const loaded_file* file, images* decoded);
void images_free(images* decoded);

/* NULL if there is no such image, or if it was not decoded. */
static inline cairo_surface_t* images_at(const images* decoded, uint32_t index) {
    return index < decoded->count ? decoded->surfaces[index] : NULL;
}

#endif
