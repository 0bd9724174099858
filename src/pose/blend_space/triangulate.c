/* A blend space's cells: the segments between neighbours on a line, or the Delaunay triangles of a plane. Points are
 * few, so each triple is tried against the definition. The tests are made on a grid, where integers are exact. */
#include "core/assert.h"
#include "core/dvector.h"
#include "core/error.h"
#include "pose/blend_space/space.h"

static const double least_distance = 0.001;

/* The test of a circle has products of four differences, which then fit in 64 bits. */
static const double grid_size = 0x1p14;

/* In the unit square. */
typedef struct vertex {
    double x, y;
    int64_t grid_x, grid_y;
} vertex;

typedef struct triangle {
    const vertex* corners[3];
    bool is_dropped;
} triangle;

typedef struct plane {
    vertex at[BLW_BLEND_SPACE_MAX_POINTS];
    size_t count;
    triangle triangles[BLWI_MAX_BLEND_CELLS];
    size_t triangle_count;
} plane;

static void scale_to_unit_square(const blwi_blend_points* points, blwi_blend_cells* cells, plane* scaled) {
    for (size_t axis = 0; axis < 2; axis++) {
        float low = FLT_MAX;
        float high = -FLT_MAX;
        for (size_t i = 0; i < points->count; i++) {
            const float value = axis == 0 ? points->at[i].x : points->at[i].y;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        cells->low[axis] = low;
        cells->high[axis] = high;
        cells->scale[axis] = high - low > 1e-20f ? 1.0f / (high - low) : 0.0f;
    }

    /* In floats, as the kernel scales a parameter, so that one at a point lands on it. */
    scaled->count = points->count;
    for (size_t i = 0; i < points->count; i++) {
        const double x = blwi_narrow((points->at[i].x - cells->low[0]) * cells->scale[0]);
        const double y = blwi_narrow((points->at[i].y - cells->low[1]) * cells->scale[1]);
        scaled->at[i] = (vertex){x, y, (int64_t)(x * grid_size + 0.5), (int64_t)(y * grid_size + 0.5)};
    }
}

static double distance(const vertex* a, const vertex* b) {
    return sqrt((a->x - b->x) * (a->x - b->x) + (a->y - b->y) * (a->y - b->y));
}

static blw_result check_distances(const blwi_blend_points* points, const plane* scaled, blw_error* error) {
    for (size_t j = 1; j < scaled->count; j++) {
        for (size_t i = 0; i < j; i++) {
            BLWI_REQUIRE(distance(&scaled->at[i], &scaled->at[j]) >= least_distance * 0.999, error,
                         "points[%zu] and points[%zu] are at the same place, or within %g of the space's size of it",
                         points->given[i], points->given[j], least_distance);
        }
    }
    return BLW_OK;
}

/* Positive if `point` is to the left of the way from `a` to `b`. */
static int64_t side_of(const vertex* a, const vertex* b, const vertex* point) {
    return (b->grid_x - a->grid_x) * (point->grid_y - a->grid_y) -
           (b->grid_y - a->grid_y) * (point->grid_x - a->grid_x);
}

/* Positive if `point` is inside the circle of an anticlockwise triangle, and 0 if it is on it. */
static int64_t depth_in_circle(const vertex* const corners[3], const vertex* point) {
    int64_t depth = 0;
    for (size_t i = 0; i < 3; i++) {
        const int64_t x = corners[i]->grid_x - point->grid_x;
        const int64_t y = corners[i]->grid_y - point->grid_y;
        depth += (x * x + y * y) * side_of(point, corners[(i + 1) % 3], corners[(i + 2) % 3]);
    }
    return depth;
}

/* The corners rise in order. Points on one empty circle, as a grid's are, make a fan from the first of them. */
static bool is_delaunay(const plane* scaled, const vertex* const corners[3]) {
    const int64_t area = side_of(corners[0], corners[1], corners[2]);
    const int64_t turn = area > 0 ? 1 : -1;
    for (const vertex* other = scaled->at; area != 0 && other < scaled->at + scaled->count; other++) {
        const int64_t depth = turn * depth_in_circle(corners, other);
        if (depth > 0 || (depth == 0 && (other < corners[0] || turn * side_of(corners[1], corners[2], other) < 0))) {
            return false;
        }
    }
    return area != 0;
}

static double twice_the_area(const vertex* const corners[3]) {
    return (corners[1]->x - corners[0]->x) * (corners[2]->y - corners[0]->y) -
           (corners[1]->y - corners[0]->y) * (corners[2]->x - corners[0]->x);
}

/* Three points along the rim that are a hair out of line make a triangle in which weights would leap. Its angle is
 * within a degree of straight, and its circle is far larger than the space. It is dropped, which leaves a dent. */
static bool is_sliver(const vertex* const corners[3]) {
    double product = 1.0;
    double longest = 0.0;
    for (size_t i = 0; i < 3; i++) {
        const double side = distance(corners[i], corners[(i + 1) % 3]);
        product *= side;
        longest = side > longest ? side : longest;
    }
    const double area = fabs(twice_the_area(corners));
    return 64.0 * area * longest < product && 4.0 * area < product;
}

static void add_triangle(blw_blend_space* space, const plane* scaled, const vertex* const corners[3]) {
    BLWI_ASSERT(space->cells.cell_count < BLWI_MAX_BLEND_CELLS);
    blwi_blend_cell* cell = &space->cell_memory[space->cells.cell_count++];
    const double area = twice_the_area(corners);
    cell->origin[0] = (float)corners[0]->x;
    cell->origin[1] = (float)corners[0]->y;
    cell->gradients[0][0] = blwi_narrow((corners[2]->y - corners[0]->y) / area);
    cell->gradients[0][1] = blwi_narrow((corners[0]->x - corners[2]->x) / area);
    cell->gradients[1][0] = blwi_narrow((corners[0]->y - corners[1]->y) / area);
    cell->gradients[1][1] = blwi_narrow((corners[1]->x - corners[0]->x) / area);
    for (size_t i = 0; i < 3; i++) {
        cell->points[i] = (uint8_t)(corners[i] - scaled->at);
    }
}

static blw_result find_triangles(const blwi_blend_points* points, plane* scaled, blw_error* error) {
    bool is_used[BLW_BLEND_SPACE_MAX_POINTS] = {false};
    for (size_t i = 0; i < scaled->count; i++) {
        for (size_t j = i + 1; j < scaled->count; j++) {
            for (size_t k = j + 1; k < scaled->count; k++) {
                const triangle found = {{&scaled->at[i], &scaled->at[j], &scaled->at[k]}, false};
                if (!is_delaunay(scaled, found.corners)) {
                    continue;
                }
                BLWI_ASSERT(scaled->triangle_count < BLWI_MAX_BLEND_CELLS);
                scaled->triangles[scaled->triangle_count++] = found;
                if (!is_sliver(found.corners)) {
                    is_used[i] = is_used[j] = is_used[k] = true;
                }
            }
        }
        BLWI_REQUIRE(is_used[i], error,
                     "points[%zu] makes no triangle with its neighbours: they lie on one line, or nearly",
                     points->given[i]);
    }
    return BLW_OK;
}

/* The triangle that is left on the left of the way from `from` to `to`, and its third corner. NULL if there is none. */
static triangle* triangle_beside(plane* scaled, const vertex* from, const vertex* to, const vertex** third) {
    for (triangle* one = scaled->triangles; one < scaled->triangles + scaled->triangle_count; one++) {
        for (size_t i = 0; !one->is_dropped && i < 3; i++) {
            const vertex* a = one->corners[(i + 1) % 3];
            const vertex* b = one->corners[(i + 2) % 3];
            if (((a == from && b == to) || (a == to && b == from)) && side_of(from, to, one->corners[i]) > 0) {
                *third = one->corners[i];
                return one;
            }
        }
    }
    return NULL;
}

/* Drops a sliver whose long side this is, if there are triangles behind it, and gives its third corner. Or NULL. */
static const vertex* drop_sliver(plane* scaled, const vertex* from, const vertex* to) {
    const vertex* middle = NULL;
    const vertex* behind = NULL;
    triangle* outer = triangle_beside(scaled, from, to, &middle);
    if (outer == NULL || !is_sliver(outer->corners) || distance(from, middle) > distance(from, to) ||
        distance(middle, to) > distance(from, to) || triangle_beside(scaled, from, middle, &behind) == NULL ||
        triangle_beside(scaled, middle, to, &behind) == NULL) {
        return NULL;
    }
    outer->is_dropped = true;
    return middle;
}

static void add_dent(blw_blend_space* space, const blwi_blend_edge* edge, const vertex* from, const vertex* to) {
    const double along = (to->x - from->x) * edge->direction[0] + (to->y - from->y) * edge->direction[1];
    const double inwards = (to->y - from->y) * edge->direction[0] - (to->x - from->x) * edge->direction[1];
    BLWI_ASSERT(space->cells.dent_count < BLWI_MAX_BLEND_CELLS && along > 0.0);
    space->dent_memory[space->cells.dent_count++] =
        (blwi_blend_dent){{{(float)from->x, (float)from->y}, {edge->direction[0], edge->direction[1]}, (float)along},
                          blwi_narrow(inwards / along)};
}

/* The next point on the way from `from` to `to`. */
static const vertex* next_towards(const plane* scaled, const vertex* from, const vertex* to) {
    const vertex* next = to;
    for (const vertex* other = scaled->at; other < scaled->at + scaled->count; other++) {
        const bool is_between = side_of(from, to, other) == 0 && distance(other, to) < distance(from, to);
        next = is_between && distance(from, other) < distance(from, next) ? other : next;
    }
    return next;
}

/* Peels the slivers off a triangle's side that lies on an edge of the hull. */
static void peel(blw_blend_space* space, plane* scaled, const blwi_blend_edge* edge, const vertex* from,
                 const vertex* to) {
    const vertex* ahead[BLW_BLEND_SPACE_MAX_POINTS] = {to};
    size_t count = 1;
    bool has_dent = false;
    while (count > 0) {
        const vertex* middle = drop_sliver(scaled, from, ahead[count - 1]);
        if (middle != NULL) {
            ahead[count++] = middle;
            has_dent = true;
            continue;
        }
        if (has_dent) {
            add_dent(space, edge, from, ahead[count - 1]);
        }
        from = ahead[--count];
    }
}

static void add_edge(blw_blend_space* space, plane* scaled, const vertex* from, const vertex* to) {
    const double length = distance(from, to);
    const blwi_blend_edge edge = {{(float)from->x, (float)from->y},
                                  {blwi_narrow((to->x - from->x) / length), blwi_narrow((to->y - from->y) / length)},
                                  (float)length};
    BLWI_ASSERT(space->cells.edge_count < scaled->count);
    space->edge_memory[space->cells.edge_count++] = edge;

    while (from != to) {
        const vertex* next = next_towards(scaled, from, to);
        peel(space, scaled, &edge, from, next);
        from = next;
    }
}

/* By gift wrapping (Jarvis, 1973), anticlockwise from the lowest of the leftmost points. */
static void add_hull(blw_blend_space* space, plane* scaled) {
    const vertex* first = scaled->at;
    for (const vertex* other = first; other < scaled->at + scaled->count; other++) {
        first = other->grid_x == first->grid_x && other->grid_y < first->grid_y ? other : first;
    }
    const vertex* from = first;
    do {
        const vertex* to = from;
        for (const vertex* other = scaled->at; other < scaled->at + scaled->count; other++) {
            const int64_t side = side_of(from, to, other);
            to = side < 0 || (side == 0 && distance(from, other) > distance(from, to)) ? other : to;
        }
        add_edge(space, scaled, from, to);
        from = to;
    } while (from != first);
}

static void add_segments(blw_blend_space* space, const plane* scaled) {
    for (size_t i = 0; i + 1 < scaled->count; i++) {
        space->cell_memory[space->cells.cell_count++] =
            (blwi_blend_cell){.origin = {(float)scaled->at[i].x},
                              .gradients = {{(float)(1.0 / (scaled->at[i + 1].x - scaled->at[i].x))}},
                              .points = {(uint8_t)i, (uint8_t)(i + 1), (uint8_t)(i + 1)}};
    }
}

blw_result blwi_blend_space_triangulate(blw_blend_space* space, const blwi_blend_points* points, blw_error* error) {
    space->cells =
        (blwi_blend_cells){.cells = space->cell_memory, .edges = space->edge_memory, .dents = space->dent_memory};
    plane scaled = {.count = 0};
    scale_to_unit_square(points, &space->cells, &scaled);
    BLWI_TRY(check_distances(points, &scaled, error));
    if (space->dimensions == 1) {
        add_segments(space, &scaled);
        return BLW_OK;
    }
    BLWI_TRY(find_triangles(points, &scaled, error));
    add_hull(space, &scaled);
    for (size_t i = 0; i < scaled.triangle_count; i++) {
        if (!scaled.triangles[i].is_dropped) {
            add_triangle(space, &scaled, scaled.triangles[i].corners);
        }
    }
    return BLW_OK;
}
