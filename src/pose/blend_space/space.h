/* A blend space, and the steps that make one. */
#ifndef BLWI_POSE_BLEND_SPACE_SPACE_H
#define BLWI_POSE_BLEND_SPACE_SPACE_H

#include "billow/blend_space.h"
#include "simd/pose/blend_space.h"

enum {
    /* A triangulation of n points has fewer than 2n triangles and sides of its hull together. That bounds the dents
     * too. */
    BLWI_MAX_BLEND_CELLS = 2 * BLW_BLEND_SPACE_MAX_POINTS,
    BLWI_MAX_BLEND_STEPS = 256
};

/* A desc's points, sorted by where they are. All that follows is then the same whatever their order in the desc. */
typedef struct blwi_blend_points {
    blw_blend_point at[BLW_BLEND_SPACE_MAX_POINTS];
    size_t given[BLW_BLEND_SPACE_MAX_POINTS]; /* Each one's index in the desc, for messages. */
    size_t count;
} blwi_blend_points;

/* It and its tables are one block of memory. */
struct blw_blend_space {
    blw_context context;
    const blwi_blend_space_kernels* kernels;
    const blw_pose_clips* clips;
    const blw_timeline* timeline;
    uint32_t dimensions;
    blw_clip point_clips[BLW_BLEND_SPACE_MAX_POINTS];

    blwi_blend_cells cells;
    blwi_blend_cell cell_memory[BLWI_MAX_BLEND_CELLS];
    blwi_blend_edge edge_memory[BLW_BLEND_SPACE_MAX_POINTS];
    blwi_blend_dent dent_memory[BLWI_MAX_BLEND_CELLS];

    blwi_blend_period period;
    double* marker_rows;

    blw_joint_group* neutral;
};

/* Joins the points into space->cells. Fails if they are too near each other, or on one line. */
blw_result blwi_blend_space_triangulate(blw_blend_space* space, const blwi_blend_points* points, blw_error* error);

/* Checks the markers in the clips of a desc whose points have been checked. */
blw_result blwi_blend_period_find(const blw_blend_space_desc* desc, blwi_blend_period* period, blw_error* error);

/* Writes one clip's row of markers. */
void blwi_blend_time_markers(const blw_blend_space_desc* desc, blwi_blend_period period, blw_clip clip, double* row);

/* Fills in space->neutral. It fails only for want of memory. */
blw_result blwi_blend_space_choose_neutral(blw_blend_space* space, size_t point_count, blw_error* error);

#endif
