/* Bakes a timeline's clips, one at a time. */
#include "core/error.h"
#include "pose/bake/clip.h"
#include "pose/clips.h"
#include "pose/skeleton.h"

static const double default_shell = 0.03;

typedef struct baker {
    const blw_context* context;
    const blw_pose_clips_desc* desc;
    size_t max_bytes;
    bool* is_chosen; /* For each clip. */
    blwi_bindings bindings;
    blwi_clip_baker clip_baker;
    blw_pose_clips* made;
} baker;

static blw_result check_desc(const blw_pose_clips_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "timeline is NULL");
    BLWI_REQUIRE(desc->tolerance >= 0.0f && desc->tolerance <= 1e30f, error,
                 "tolerance is %g, and must be from 0 to 1e30", (double)desc->tolerance);
    BLWI_REQUIRE(desc->shell >= 0.0f && desc->shell <= 1e30f, error, "shell is %g, and must be from 0 to 1e30",
                 (double)desc->shell);
    BLWI_REQUIRE(desc->subset != NULL || desc->subset_count == 0, error, "subset is NULL, but subset_count is not 0");
    const uint32_t clip_count = blw_timeline_clip_count(desc->timeline);
    for (size_t i = 0; i < desc->subset_count; i++) {
        BLWI_REQUIRE(desc->subset[i] < clip_count, error,
                     "subset[%zu] is %u, which is out of range: the timeline has %u clips", i, desc->subset[i],
                     clip_count);
    }
    return BLW_OK;
}

/* Gives a message to a failure that has none. */
static blw_result explain(const baker* bake, blw_result result, blw_error* error) {
    if (result == BLW_ERROR_LIMIT && bake->max_bytes == BLWI_POSE_BYTE_LIMIT) {
        return BLWI_FAIL(error, result,
                         "the pose clips need more than the limit, %zu bytes: bake them in parts with subset, or set a "
                         "tolerance",
                         BLWI_POSE_BYTE_LIMIT);
    }
    if (result == BLW_ERROR_LIMIT) {
        return BLWI_FAIL(error, result, "the pose clips need more than max_bytes, %zu bytes", bake->max_bytes);
    }
    return result == BLW_OK ? BLW_OK : BLWI_FAIL_MEMORY(error, "pose clips");
}

static blw_result bake_clip(baker* bake, blw_clip id, blw_error* error) {
    blwi_clip_source source;
    BLWI_TRY(blwi_bindings_open_clip(&bake->bindings, bake->desc, id, &source, error));
    blwi_pose_clip* clip = NULL;
    BLWI_TRY(
        explain(bake, blwi_clip_bake(&bake->clip_baker, &source, bake->max_bytes - bake->made->bytes, &clip), error));
    blwi_pose_clips_adopt(bake->made, id, clip);
    return BLW_OK;
}

static blw_result bake_clips(baker* bake, blw_error* error) {
    const blw_pose_clips_desc* desc = bake->desc;
    const blwi_clip_set* lengths = blwi_timeline_clips(desc->timeline);
    BLWI_TRY(blwi_bindings_make(bake->context, desc, &bake->bindings, error));
    BLWI_TRY(explain(
        bake,
        blwi_pose_clips_begin(bake->context, desc->skeleton->group_count, lengths->count, bake->max_bytes, &bake->made),
        error));
    blwi_pose_clips_set_skeleton(bake->made, desc->skeleton->identity, desc->skeleton->rest);
    bake->clip_baker = (blwi_clip_baker){
        .set = bake->made, .tolerance = desc->tolerance, .shell = desc->shell > 0.0f ? desc->shell : default_shell};
    bake->is_chosen = blwi_allocate(bake->context, lengths->count, sizeof(bool));
    if (bake->is_chosen == NULL) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    for (size_t i = 0; i < desc->subset_count; i++) {
        bake->is_chosen[desc->subset[i]] = true;
    }
    for (blw_clip clip = 0; clip < lengths->count; clip++) {
        blwi_pose_clips_set_length(bake->made, clip, (blw_time)lengths->lengths[clip].length);
        if (desc->subset == NULL || bake->is_chosen[clip]) {
            BLWI_TRY(bake_clip(bake, clip, error));
        }
    }
    return BLW_OK;
}

blw_result blw_pose_clips_create(const blw_context* context, const blw_pose_clips_desc* desc, blw_pose_clips** clips,
                                 blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    *clips = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));

    const size_t max_bytes =
        desc->max_bytes > 0 && desc->max_bytes < BLWI_POSE_BYTE_LIMIT ? desc->max_bytes : BLWI_POSE_BYTE_LIMIT;
    baker bake = {.context = &resolved, .desc = desc, .max_bytes = max_bytes};
    const blw_result result = bake_clips(&bake, error);
    blwi_release(&resolved, bake.is_chosen);
    blwi_bindings_free(&resolved, &bake.bindings);
    blwi_clip_baker_free(&resolved, &bake.clip_baker);
    if (result != BLW_OK) {
        blw_pose_clips_destroy(bake.made);
        return result;
    }
    *clips = bake.made;
    return BLW_OK;
}
