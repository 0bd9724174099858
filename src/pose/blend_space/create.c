/* Checking a blend space's desc, and putting the space together. */
#include "core/dvector.h"
#include "core/error.h"
#include "core/layout.h"
#include "pose/blend_space/space.h"
#include "pose/clips.h"

static blw_result check_point(const blw_blend_space_desc* desc, blw_blend_point point, blw_error* error) {
    const uint32_t clip_count = blw_pose_clips_count(desc->clips);
    BLWI_REQUIRE(point.clip != BLW_NONE, error, "clip is BLW_NONE: was its name not found?");
    BLWI_REQUIRE(point.clip < clip_count, error, "clip is %u, and there are %u clips", point.clip, clip_count);
    BLWI_REQUIRE(blw_pose_clips_clip_info(desc->clips, point.clip).bytes > 0, error,
                 "clip %u was not in the subset that was baked", point.clip);
    BLWI_REQUIRE(blwi_are_in_range((const float[]){point.x, point.y}, 2), error, "x or y is NaN or beyond +-1e30");
    BLWI_REQUIRE(desc->dimensions == 2 || point.y == 0.0f, error, "y is %g, but dimensions is not 2", (double)point.y);
    BLWI_REQUIRE(desc->timeline == NULL || (point.clip < blw_timeline_clip_count(desc->timeline) &&
                                            blw_timeline_clip_info(desc->timeline, point.clip).length ==
                                                blw_pose_clips_length(desc->clips, point.clip)),
                 error, "the timeline has no clip %u of that length, so it is not the clips' own", point.clip);
    return BLW_OK;
}

static blw_result check_desc(const blw_blend_space_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->clips != NULL, error, "clips is NULL");
    BLWI_REQUIRE(desc->dimensions <= 2, error, "dimensions is %u, and must be 1 or 2", desc->dimensions);
    const size_t least = desc->dimensions == 2 ? 3 : 2;
    BLWI_REQUIRE(desc->point_count >= least, error, "point_count is %zu, and a space of %s needs at least %zu",
                 desc->point_count, desc->dimensions == 2 ? "two dimensions" : "one dimension", least);
    if (desc->point_count > BLW_BLEND_SPACE_MAX_POINTS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "point_count is %zu, over the limit of %d", desc->point_count,
                         BLW_BLEND_SPACE_MAX_POINTS);
    }
    BLWI_REQUIRE(desc->points != NULL, error, "points is NULL");
    for (size_t i = 0; i < desc->point_count; i++) {
        BLWI_TRY_IN(check_point(desc, desc->points[i], error), error, "points[%zu]", i);
    }
    return BLW_OK;
}

static bool comes_before(blw_blend_point a, blw_blend_point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static void sort_points(const blw_blend_space_desc* desc, blwi_blend_points* sorted) {
    sorted->count = desc->point_count;
    for (size_t i = 0; i < desc->point_count; i++) {
        const blw_blend_point given = desc->points[i];
        const blw_blend_point point = {given.clip, blwi_narrow(given.x), blwi_narrow(given.y)};
        size_t place = i;
        for (; place > 0 && comes_before(point, sorted->at[place - 1]); place--) {
            sorted->at[place] = sorted->at[place - 1];
            sorted->given[place] = sorted->given[place - 1];
        }
        sorted->at[place] = point;
        sorted->given[place] = i;
    }
}

static void lay_out(const blw_blend_space_desc* desc, blwi_blend_period period, blwi_layout* layout,
                    blw_blend_space* space) {
    (void)blwi_layout_take(layout, 1, sizeof *space);
    space->marker_rows = blwi_layout_take(layout, desc->point_count * blwi_marker_row_size(period), sizeof(double));
    space->neutral = blwi_layout_take(layout, desc->clips->tables.group_count, sizeof(blw_joint_group));
}

static blw_result fill(const blw_blend_space_desc* desc, blw_blend_space* space, blw_error* error) {
    blwi_blend_points points;
    sort_points(desc, &points);
    BLWI_TRY(blwi_blend_space_triangulate(space, &points, error));
    for (size_t i = 0; i < points.count; i++) {
        space->point_clips[i] = points.at[i].clip;
        blwi_blend_time_markers(desc, space->period, points.at[i].clip,
                                space->marker_rows + i * blwi_marker_row_size(space->period));
    }
    return blwi_blend_space_choose_neutral(space, points.count, error);
}

blw_result blw_blend_space_create(const blw_context* context, const blw_blend_space_desc* desc, blw_blend_space** space,
                                  blw_error* error) {
    BLWI_REQUIRE(space != NULL, error, "space is NULL");
    *space = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));
    blwi_blend_period period;
    BLWI_TRY(blwi_blend_period_find(desc, &period, error));
    blwi_layout layout = {0};
    lay_out(desc, period, &layout, &(blw_blend_space){.dimensions = 0});
    if (!blwi_layout_allocate(&layout, &resolved)) {
        return BLWI_FAIL_MEMORY(error, "a blend space");
    }
    blw_blend_space* made = (void*)layout.block;
    lay_out(desc, period, &layout, made);
    made->context = resolved;
    made->kernels = blwi_blend_space_kernels_for(blwi_context_tier(&resolved));
    made->clips = desc->clips;
    made->timeline = desc->timeline;
    made->dimensions = desc->dimensions == 2 ? 2 : 1;
    made->period = period;
    const blw_result result = fill(desc, made, error);
    if (result != BLW_OK) {
        blw_blend_space_destroy(made);
        return result;
    }
    *space = made;
    return BLW_OK;
}

void blw_blend_space_destroy(blw_blend_space* space) {
    if (space != NULL) {
        blwi_release(&space->context, space);
    }
}
