#include "import/decompose.h"

#include <math.h>
#include <stddef.h>

typedef struct axis {
    double x, y, z;
} axis;

static double dot(axis a, axis b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static axis cross(axis a, axis b) {
    return (axis){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Zero stays zero. */
static axis unit(axis a) {
    const double length = sqrt(dot(a, a));
    return length > 0 ? (axis){a.x / length, a.y / length, a.z / length} : a;
}

/* An axis that is scaled to nothing has no direction, so any that completes a right-handed frame will do. */
static void complete_frame(axis axes[3]) {
    static const axis usual[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < 3; i++) {
        const axis next = axes[(i + 1) % 3];
        const axis last = axes[(i + 2) % 3];
        const axis known = dot(next, next) > 0 ? next : last;
        const axis across = fabs(known.x) < 0.5 ? usual[0] : usual[1];
        const axis choices[] = {axes[i], cross(next, last), cross(known, across), usual[i]};
        size_t choice = 0;
        while (dot(choices[choice], choices[choice]) == 0) {
            choice++;
        }
        axes[i] = unit(choices[choice]);
    }
}

/* Each row below is the quaternion times four times one of its components. The largest loses the least precision. */
static blw_quat rotation_of(axis x, axis y, axis z) {
    const double rows[4][4] = {
        {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    };
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    const double* q = rows[best];
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return (blw_quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length), (float)(q[3] / length)};
}

blw_transform blwi_decompose(const float* matrix) {
    axis axes[3];
    float scale[3];
    for (size_t i = 0; i < 3; i++) {
        axes[i] = (axis){matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
        scale[i] = (float)sqrt(dot(axes[i], axes[i]));
    }
    if (dot(axes[0], cross(axes[1], axes[2])) < 0) {
        scale[0] = -scale[0];
        axes[0] = (axis){-axes[0].x, -axes[0].y, -axes[0].z};
    }
    complete_frame(axes);
    return (blw_transform){
        .translation = {matrix[12], matrix[13], matrix[14]},
        .rotation = rotation_of(axes[0], axes[1], axes[2]),
        .scale = {scale[0], scale[1], scale[2]},
    };
}
