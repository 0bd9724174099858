/* By edge functions, as in Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988). */
#include "cli/rasteriser.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

void framebuffer_clear(const framebuffer* target, uint32_t colour) {
    for (size_t i = 0; i < (size_t)target->width * (size_t)target->height; i++) {
        target->colours[i] = colour;
        target->depths[i] = -INFINITY;
    }
}

/* Twice the signed area of a, b and the point. In double it changes only its sign when a and b trade places, so no
 * pixel falls between two triangles. */
static double edge(blw_vec3 a, blw_vec3 b, double x, double y) {
    return (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
}

/* NaN gives `low`. */
static float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

static size_t texel_index(float coordinate, int size) {
    return (size_t)clamp((coordinate - floorf(coordinate)) * (float)size, 0, (float)(size - 1));
}

static uint32_t texel_at(cairo_surface_t* texture, float u, float v) {
    const unsigned char* row =
        cairo_image_surface_get_data(texture) +
        texel_index(v, cairo_image_surface_get_height(texture)) * (size_t)cairo_image_surface_get_stride(texture);
    return ((const uint32_t*)row)[texel_index(u, cairo_image_surface_get_width(texture))];
}

#define INTERPOLATE(corners, shares, field) \
    ((corners)[0].field * (shares)[0] + (corners)[1].field * (shares)[1] + (corners)[2].field * (shares)[2])

static void shade_pixel(const framebuffer* target, size_t pixel, const screen_vertex corners[3], const float shares[3],
                        cairo_surface_t* texture) {
    const float depth = INTERPOLATE(corners, shares, at.z);
    if (depth <= target->depths[pixel]) {
        return;
    }
    const uint32_t texel = texture != NULL ? texel_at(texture, INTERPOLATE(corners, shares, texcoord.x),
                                                      INTERPOLATE(corners, shares, texcoord.y))
                                           : UINT32_MAX;
    const uint32_t alpha = texel >> 24;
    if (alpha < 0x80) {
        return;
    }
    const float tint[3] = {INTERPOLATE(corners, shares, colour.x), INTERPOLATE(corners, shares, colour.y),
                           INTERPOLATE(corners, shares, colour.z)};
    uint32_t colour = 0;
    for (int i = 0; i < 3; i++) {
        const float level = (float)(texel >> (16 - 8 * i) & 0xFF) * 255 / (float)alpha; /* Cairo premultiplies. */
        colour = colour << 8 | (uint32_t)clamp(level * tint[i] + 0.5F, 0, 255);
    }
    target->colours[pixel] = colour;
    target->depths[pixel] = depth;
}

/* The pixels whose centres lie between the least and the greatest of three coordinates. */
static void span_of(float a, float b, float c, int size, int* first, int* end) {
    *first = (int)clamp(fminf(fminf(a, b), c) + 0.499F, 0, (float)size);
    *end = (int)clamp(fmaxf(fmaxf(a, b), c) + 0.501F, 0, (float)size);
}

void framebuffer_fill(const framebuffer* target, const screen_vertex corners[3], cairo_surface_t* texture) {
    const blw_vec3 a = corners[0].at;
    const blw_vec3 b = corners[1].at;
    const blw_vec3 c = corners[2].at;
    const double area = edge(a, b, c.x, c.y);
    if (!isnormal(area)) {
        return;
    }
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;
    span_of(a.x, b.x, c.x, target->width, &left, &right);
    span_of(a.y, b.y, c.y, target->height, &top, &bottom);
    const double inverse = 1 / area;
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const float shares[3] = {(float)(edge(b, c, x + 0.5, y + 0.5) * inverse),
                                     (float)(edge(c, a, x + 0.5, y + 0.5) * inverse),
                                     (float)(edge(a, b, x + 0.5, y + 0.5) * inverse)};
            if (shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0) {
                shade_pixel(target, (size_t)y * (size_t)target->width + (size_t)x, corners, shares, texture);
            }
        }
    }
}

static screen_vertex shifted(screen_vertex vertex, float x, float y) {
    vertex.at.x += x;
    vertex.at.y += y;
    return vertex;
}

void framebuffer_line(const framebuffer* target, screen_vertex from, screen_vertex to, float width) {
    const float angle = atan2f(to.at.y - from.at.y, to.at.x - from.at.x);
    const float x = cosf(angle) * width / 2;
    const float y = sinf(angle) * width / 2;
    const screen_vertex strip[] = {shifted(from, -x - y, x - y), shifted(from, y - x, -x - y),
                                   shifted(to, x - y, x + y), shifted(to, x + y, y - x)};
    framebuffer_fill(target, strip, NULL);
    framebuffer_fill(target, strip + 1, NULL);
}
