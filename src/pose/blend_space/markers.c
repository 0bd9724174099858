/* Where each clip of a blend space passes the markers. */
#include "core/error.h"
#include "pose/blend_space/space.h"
#include "timeline/timeline.h"

/* A clip's markers in the order of a cycle: from the first that starts one, and on round the clip's end. */
typedef struct clip_markers {
    uint32_t ids[BLWI_MAX_BLEND_STEPS];
    blw_time times[BLWI_MAX_BLEND_STEPS];
    size_t count; /* More than the arrays hold if there are too many. */
} clip_markers;

static bool is_marker(const blw_blend_space_desc* desc, uint32_t id) {
    bool is = false;
    for (size_t i = 0; i < desc->marker_count; i++) {
        is |= desc->markers[i] == id;
    }
    return is;
}

static void find_markers(const blw_blend_space_desc* desc, blw_clip clip, clip_markers* found) {
    const blw_time length = blw_pose_clips_length(desc->clips, clip);
    found->count = 0;
    if (desc->marker_count == 0 || length == 0) {
        return;
    }
    const size_t first = desc->timeline->first_events[clip];
    const size_t count = desc->timeline->first_events[clip + 1] - first;
    size_t start = 0;
    while (start < count && desc->timeline->events[first + start].id != desc->markers[0]) {
        start++;
    }
    for (size_t i = start; i < start + count && found->count <= BLWI_MAX_BLEND_STEPS; i++) {
        const blwi_clip_event event = desc->timeline->events[first + i % count];
        if (is_marker(desc, event.id) && found->count++ < BLWI_MAX_BLEND_STEPS) {
            found->ids[found->count - 1] = event.id;
            found->times[found->count - 1] = event.time + (i < count ? 0 : length);
        }
    }
}

static blw_result check_markers(const blw_blend_space_desc* desc, blw_clip clip, const clip_markers* found,
                                blw_error* error) {
    const blw_time length = blw_pose_clips_length(desc->clips, clip);
    for (size_t i = 0; i < found->count; i++) {
        const uint32_t due = desc->markers[i % desc->marker_count];
        const double seconds = blw_to_seconds(found->times[i] % length);
        BLWI_REQUIRE(found->ids[i] == due, error, "clip %u has marker %u at %g s, where %u is due", clip, found->ids[i],
                     seconds, due);
        BLWI_REQUIRE(found->times[i] < (i + 1 < found->count ? found->times[i + 1] : found->times[0] + length), error,
                     "clip %u has two markers at %g s", clip, seconds);
    }
    BLWI_REQUIRE(found->count % desc->marker_count == 0, error, "clip %u has %zu markers, and a cycle has %zu", clip,
                 found->count, desc->marker_count);
    return BLW_OK;
}

static blw_result check_list(const blw_blend_space_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc->markers != NULL, error, "markers is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "markers are events, so they need the timeline");
    if (desc->marker_count > BLWI_MAX_BLEND_STEPS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "marker_count is %zu, over the limit of %d", desc->marker_count,
                         BLWI_MAX_BLEND_STEPS);
    }
    for (size_t j = 1; j < desc->marker_count; j++) {
        for (size_t i = 0; i < j; i++) {
            BLWI_REQUIRE(desc->markers[i] != desc->markers[j], error, "markers[%zu] and markers[%zu] are both %u", i, j,
                         desc->markers[i]);
        }
    }
    return BLW_OK;
}

static size_t least_common_multiple(size_t a, size_t b) {
    size_t multiple = a;
    while (multiple % b != 0) {
        multiple += a;
    }
    return multiple;
}

blw_result blwi_blend_period_find(const blw_blend_space_desc* desc, blwi_blend_period* period, blw_error* error) {
    *period = (blwi_blend_period){1, 1};
    if (desc->marker_count == 0) {
        return BLW_OK;
    }
    BLWI_TRY(check_list(desc, error));
    size_t steps = 0;
    for (size_t i = 0; i < desc->point_count; i++) {
        const blw_clip clip = desc->points[i].clip;
        clip_markers found;
        find_markers(desc, clip, &found);
        if (found.count == 0) {
            continue;
        }
        steps = least_common_multiple(steps > 0 ? steps : 1, found.count);
        if (steps > BLWI_MAX_BLEND_STEPS) {
            return BLWI_FAIL(error, BLW_ERROR_LIMIT,
                             "points[%zu]: with clip %u, the clips do not start again together within %d markers", i,
                             clip, BLWI_MAX_BLEND_STEPS);
        }
        BLWI_TRY_IN(check_markers(desc, clip, &found, error), error, "points[%zu]", i);
    }
    BLWI_REQUIRE(steps > 0, error, "no clip of the space has an event that is one of the markers");
    *period = (blwi_blend_period){(uint32_t)desc->marker_count, (uint32_t)steps};
    return BLW_OK;
}

void blwi_blend_time_markers(const blw_blend_space_desc* desc, blwi_blend_period period, blw_clip clip, double* row) {
    const blw_time length = blw_pose_clips_length(desc->clips, clip);
    clip_markers found;
    find_markers(desc, clip, &found);
    const blw_time first = found.count > 0 ? found.times[0] : 0;
    for (size_t step = 0; step <= period.steps; step++) {
        const blw_time time = found.count > 0
                                  ? found.times[step % found.count] + (blw_time)(step / found.count) * length
                                  : (blw_time)step * length / period.cycle_steps;
        row[BLWI_MARKER_OFFSETS + step] = (double)(time - first);
    }
    row[BLWI_FIRST_MARKER] = (double)first;
    row[BLWI_PERIOD_LENGTH] = row[BLWI_MARKER_OFFSETS + period.steps];
}
