#include "cli/images.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_PIXELS = 1 << 26, /* Of all a file's images, as a small PNG can ask for gigabytes. */
    WIDTH_OFFSET = 16,    /* In a PNG, whose first chunk is always its header. */
    HEIGHT_OFFSET = 20
};

typedef struct png_stream {
    const unsigned char* next;
    size_t left;
} png_stream;

static cairo_status_t read_bytes(void* user, unsigned char* bytes, unsigned int count) {
    png_stream* stream = user;
    if (count > stream->left) {
        return CAIRO_STATUS_READ_ERROR;
    }
    memcpy(bytes, stream->next, count);
    *stream = (png_stream){stream->next + count, stream->left - count};
    return CAIRO_STATUS_SUCCESS;
}

static uint64_t big_endian_at(const unsigned char* bytes) {
    return (uint64_t)bytes[0] << 24 | (uint64_t)bytes[1] << 16 | (uint64_t)bytes[2] << 8 | bytes[3];
}

/* Cairo gives one of several formats, so the pixels are copied to one. NULL if the PNG is damaged. */
static cairo_surface_t* decode_png(png_stream stream) {
    cairo_surface_t* png = cairo_image_surface_create_from_png_stream(read_bytes, &stream);
    cairo_surface_t* copy = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, cairo_image_surface_get_width(png),
                                                       cairo_image_surface_get_height(png));
    cairo_t* cairo = cairo_create(copy);
    cairo_set_source_surface(cairo, png, 0, 0);
    cairo_paint(cairo);
    const bool decoded = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
    cairo_destroy(cairo);
    cairo_surface_destroy(png);
    if (!decoded) {
        cairo_surface_destroy(copy);
        return NULL;
    }
    cairo_surface_flush(copy);
    return copy;
}

/* Gives the reason if it fails, and otherwise NULL. */
static const char* decode(blw_image_info image, uint64_t* pixels_left, cairo_surface_t** surface) {
    static const char signature[] = "\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR";
    const unsigned char* bytes = image.data;
    if (image.size < HEIGHT_OFFSET + 4 || memcmp(bytes, signature, WIDTH_OFFSET) != 0) {
        return "it is not a PNG";
    }
    const uint64_t pixels = big_endian_at(bytes + WIDTH_OFFSET) * big_endian_at(bytes + HEIGHT_OFFSET);
    if (pixels > *pixels_left) {
        return "the images have more than 2^26 pixels in all";
    }
    *pixels_left -= pixels;
    *surface = decode_png((png_stream){bytes, image.size});
    return *surface == NULL ? "the PNG is damaged" : NULL;
}

status images_decode(const loaded_file* file, images* decoded) {
    const uint32_t count = file->asset != NULL ? blw_asset_image_count(file->asset) : 0;
    decoded->surfaces = calloc((size_t)count + 1, sizeof(cairo_surface_t*));
    if (decoded->surfaces == NULL) {
        return OUT_OF_MEMORY();
    }
    decoded->count = count;
    uint64_t pixels_left = MAX_PIXELS;
    for (uint32_t i = 0; i < count; i++) {
        const blw_image_info image = blw_asset_image_info(file->asset, i);
        const char* reason = image.data != NULL ? decode(image, &pixels_left, &decoded->surfaces[i]) : NULL;
        if (reason != NULL) {
            FILE_WARN(file, "image %u%s%s is not drawn, as %s", i, image.name[0] != '\0' ? " " : "", image.name,
                      reason);
        }
    }
    return STATUS_OK;
}

void images_free(images* decoded) {
    for (uint32_t i = 0; i < decoded->count; i++) {
        cairo_surface_destroy(decoded->surfaces[i]);
    }
    free(decoded->surfaces);
}
