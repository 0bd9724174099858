/* Errors add up along a chain of joints, but seldom at their worst. So compression starts from a guess at each joint's
 * share of the tolerance, measures the clip, and corrects the shares until it passes. Where measuring would cost far
 * more than the clip's keys do, the shares are made so small that even the worst sum passes. */
#include "pose/bake/clip.h"

#include "core/dvector.h"
#include "core/error.h"
#include "pose/bake/pack.h"
#include "pose/clips.h"

enum {
    FREE_ROUNDS = 3, /* In which shares also grow. */
    MAX_ROUNDS = 12,

    /* The joints that may be measured, at one time each: so many for any clip, and so many more for each key. */
    FREE_MEASURES = 4096,
    MEASURES_PER_KEY = 64
};

/* All in tolerances. Between keys the promise is 2, and only some times are measured. */
static const double first_share = 0.4;
static const double loose_fit_share = 0.1;
static const double aim = 0.97;
static const double limit_between_keys = 1.7;

/* Any tighter than this share of an exact clip's tolerance, and a fit would follow the timeline's rounding noise. */
static const float tightest_vector_fit = 0.25f;
static const float tightest_rotation_fit = 0.125f;

typedef struct clip_job {
    blwi_clip_baker* baker;
    const blw_context* context;
    const blwi_clip_source* source;
    size_t max_bytes;
    uint32_t depth;
    bool measures;
    blwi_pose_clip* clip; /* The latest that was packed. */
} clip_job;

static void drop_clip(clip_job* job) {
    blwi_release(job->context, job->clip);
    job->clip = NULL;
}

static blw_result pack(clip_job* job, blwi_quantiser* quantiser, size_t max_bytes) {
    drop_clip(job);
    return blwi_pose_draft_pack(job->context, &job->baker->draft, quantiser, job->source->skeleton->group_count,
                                max_bytes, &job->clip);
}

static blwi_measured_clip measured(const clip_job* job) {
    return (blwi_measured_clip){job->source, job->baker->reaches.items, job->baker->set, job->clip};
}

/* Lets each channel move a point by `share` of the tolerance. A loose fit is never tighter than an exact clip's. */
static blw_result fit_within(clip_job* job, double share, bool is_loose) {
    blwi_clip_baker* baker = job->baker;
    const blwi_clip_source* source = job->source;
    blwi_track_summary* summaries = baker->summaries.items + source->keyed_count;
    for (size_t i = 0; i < source->keyed_count; i++) {
        const float distance =
            blwi_narrow(share * baker->tolerance / blwi_channel_leverage(baker->reaches.items, source->keyed[i]));
        const bool is_rotation = source->keyed[i] % BLWI_JOINT_PARTS == BLWI_ROTATION;
        blwi_track_summary summary = baker->summaries.items[i];
        summary.tolerance *= is_loose ? 1.0f : is_rotation ? tightest_rotation_fit : tightest_vector_fit;
        summary.tolerance = distance > summary.tolerance ? distance : summary.tolerance;
        summary.is_constant = summary.furthest <= distance;
        summary.rest_tolerance = distance - summary.furthest;
        summaries[i] = summary;
    }
    BLWI_TRY(blwi_pose_draft_fit(job->context, source, summaries, BLWI_POSE_BYTE_LIMIT, &baker->draft));
    if (!blwi_error_meter_open(job->context, source, &baker->draft, &baker->meter)) {
        return BLW_ERROR_MEMORY;
    }
    const uint64_t keys = baker->meter.key_count + baker->draft.times.count;
    job->measures =
        (uint64_t)baker->meter.keys.count * source->skeleton->joint_count <= FREE_MEASURES + MEASURES_PER_KEY * keys;
    return BLW_OK;
}

static void set_shares(const clip_job* job, double share) {
    for (size_t joint = 0; joint < job->source->skeleton->joint_count; joint++) {
        job->baker->shares.items[joint] = share;
    }
}

/* False if some channel cannot keep to its share. */
static bool quantise(const clip_job* job) {
    blwi_clip_baker* baker = job->baker;
    bool keeps_shares = true;
    for (size_t i = 0; i < baker->draft.channels.count; i++) {
        const blwi_draft_channel* channel = &baker->draft.channels.items[i];
        if (!blwi_form_is_constant(channel->form)) {
            const double allowed = baker->shares.items[channel->channel / BLWI_JOINT_PARTS] * baker->tolerance;
            const double distance = allowed / blwi_channel_leverage(baker->reaches.items, channel->channel);
            keeps_shares &= blwi_quantise_channel(&baker->quantiser, &baker->draft, i, distance);
        }
    }
    return keeps_shares;
}

/* Scales each joint's share by the worst error in its branch. One that must shrink does so by a step at least. */
static void correct_shares(const clip_job* job, double limit, bool may_grow) {
    const blw_skeleton* skeleton = job->source->skeleton;
    double* errors = job->baker->meter.errors;
    for (size_t i = skeleton->joint_count; i-- > 0;) {
        const blw_joint joint = skeleton->order[i];
        const blw_joint parent = skeleton->parents[joint];
        if (parent != BLW_NONE && errors[joint] > errors[parent]) {
            errors[parent] = errors[joint];
        }
        const double most = may_grow ? 2.0 : 0.9;
        const double factor = errors[joint] * most > aim * limit ? aim * limit / errors[joint] : most;
        if (may_grow || errors[joint] > limit) {
            job->baker->shares.items[joint] *= factor > 0.25 ? factor : 0.25;
        }
    }
}

/* Gives the error at the keys, or a negative number if no round passes. */
static blw_result search_shares(clip_job* job, double* error) {
    blwi_clip_baker* baker = job->baker;
    set_shares(job, first_share);
    baker->quantiser.is_trial = true;
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        (void)quantise(job);
        BLWI_TRY(pack(job, &baker->quantiser, BLWI_POSE_BYTE_LIMIT));
        *error = blwi_error_at_keys(&baker->meter, measured(job));
        if (round < FREE_ROUNDS || *error > baker->tolerance) {
            correct_shares(job, baker->tolerance, round < FREE_ROUNDS);
        } else if (blwi_error_between_keys(&baker->meter, measured(job)) > limit_between_keys * baker->tolerance) {
            correct_shares(job, limit_between_keys * baker->tolerance, false);
        } else {
            return BLW_OK;
        }
    }
    *error = -1.0;
    return BLW_OK;
}

/* Quantises the draft. Leaves no clip if that cannot keep to the tolerance. */
static blw_result compress_draft(clip_job* job) {
    blwi_clip_baker* baker = job->baker;
    if (!blwi_quantiser_open(job->context, &baker->draft, &baker->quantiser)) {
        return BLW_ERROR_MEMORY;
    }
    double error = baker->tolerance;
    if (job->measures) {
        BLWI_TRY(search_shares(job, &error));
    } else {
        set_shares(job, 0.7 / job->depth);
        error = quantise(job) ? error : -1.0;
    }
    drop_clip(job);
    if (error >= 0.0) {
        baker->quantiser.is_trial = false;
        BLWI_TRY(pack(job, &baker->quantiser, job->max_bytes));
        job->clip->error = (float)error;
    }
    return BLW_OK;
}

static blw_result compress(clip_job* job) {
    blwi_clip_baker* baker = job->baker;
    const size_t joint_count = job->source->skeleton->joint_count;
    if (!BLWI_ARRAY_RESERVE(job->context, &baker->reaches, joint_count) ||
        !BLWI_ARRAY_RESERVE(job->context, &baker->shares, joint_count)) {
        return BLW_ERROR_MEMORY;
    }
    job->depth = blwi_reaches_find(job->source, baker->summaries.items, baker->shell, baker->reaches.items);
    BLWI_TRY(fit_within(job, loose_fit_share, true));
    BLWI_TRY(job->measures ? compress_draft(job) : BLW_OK);
    if (job->clip != NULL) {
        return BLW_OK;
    }
    const double tight_fit_share = 0.25 / job->depth;
    BLWI_TRY(fit_within(job, tight_fit_share, false));
    BLWI_TRY(compress_draft(job));
    if (job->clip != NULL) {
        return BLW_OK;
    }

    /* Floats come nearer than any steps. */
    BLWI_TRY(fit_within(job, tight_fit_share, false));
    BLWI_TRY(pack(job, NULL, job->max_bytes));
    job->clip->error = blwi_narrow(job->measures ? blwi_error_at_keys(&baker->meter, measured(job)) : baker->tolerance);
    return BLW_OK;
}

static blw_result bake(clip_job* job) {
    blwi_clip_baker* baker = job->baker;
    const blwi_clip_source* source = job->source;
    if (!BLWI_ARRAY_RESERVE(job->context, &baker->summaries, 2 * source->keyed_count)) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < source->keyed_count; i++) {
        const blwi_channels track = blwi_source_track(source, source->keyed[i]);
        baker->summaries.items[i] = blwi_channels_summarise(&track);
    }
    if (baker->tolerance > 0.0 && source->keyed_count > 0) {
        return compress(job);
    }
    BLWI_TRY(blwi_pose_draft_fit(job->context, source, baker->summaries.items, job->max_bytes, &baker->draft));
    return pack(job, NULL, job->max_bytes);
}

blw_result blwi_clip_bake(blwi_clip_baker* baker, const blwi_clip_source* source, size_t max_bytes,
                          blwi_pose_clip** clip) {
    clip_job job = {.baker = baker, .context = &baker->set->context, .source = source, .max_bytes = max_bytes};
    const blw_result result = bake(&job);
    if (result != BLW_OK) {
        drop_clip(&job);
    }
    *clip = job.clip;
    return result;
}

void blwi_clip_baker_free(const blw_context* context, blwi_clip_baker* baker) {
    BLWI_ARRAY_FREE(context, &baker->summaries);
    BLWI_ARRAY_FREE(context, &baker->reaches);
    BLWI_ARRAY_FREE(context, &baker->shares);
    blwi_pose_draft_free(context, &baker->draft);
    blwi_quantiser_free(context, &baker->quantiser);
    blwi_error_meter_free(context, &baker->meter);
}
