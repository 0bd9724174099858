/* Plain vectors, rotations and matrices. They are packed floats, so they alias an engine's own types. */
#ifndef BILLOW_GEOMETRY_H
#define BILLOW_GEOMETRY_H

typedef struct blw_vec2 {
    float x, y;
} blw_vec2;

typedef struct blw_vec3 {
    float x, y, z;
} blw_vec3;

typedef struct blw_vec4 {
    float x, y, z, w;
} blw_vec4;

/* A rotation. The identity is {0, 0, 0, 1}. */
typedef struct blw_quat {
    float x, y, z, w;
} blw_quat;

/* A box along the axes. The tag is that of its other name, in cloth.h. */
typedef struct blw_cloth_bounds {
    blw_vec3 min, max;
} blw_bounds;

/* Applied to a point as scale, then rotation, then translation. A zeroed one is not the identity: it shrinks
 * everything to a point. Start from BLW_TRANSFORM_IDENTITY. */
typedef struct blw_transform {
    blw_vec3 translation;
    blw_quat rotation;
    blw_vec3 scale;
} blw_transform;

/* An initialiser: blw_transform placement = BLW_TRANSFORM_IDENTITY; */
/* clang-format off */
#define BLW_TRANSFORM_IDENTITY {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 1.0f}, {1.0f, 1.0f, 1.0f}}
/* clang-format on */

/* How a matrix lies in memory. Both kinds multiply column vectors. */
typedef enum blw_matrix_layout {
    BLW_MATRIX_3X4 = 0, /* 12 floats, row by row, with the translation in elements 3, 7 and 11. */
    BLW_MATRIX_4X4      /* 16 floats, column by column, with the translation in elements 12, 13 and 14. */
} blw_matrix_layout;

#endif
