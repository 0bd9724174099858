/* A crowd's root motion over an interval: each layer's, with its whole loops, mixed by weight. */
#include "core/error.h"
#include "core/ticks.h"
#include "pose/clips.h"
#include "pose/layers.h"
#include "pose/root.h"

typedef struct query {
    const blw_crowd* crowd;
    blwi_root root;
    blw_time since;
} query;

static blwi_rigid repeat(blwi_rigid motion, int64_t times) {
    blwi_rigid doubled = times < 0 ? blwi_rigid_invert(motion) : motion;
    blwi_rigid total = BLWI_RIGID_IDENTITY;
    for (uint64_t left = times < 0 ? 0 - (uint64_t)times : (uint64_t)times; left > 0; left /= 2) {
        total = left % 2 != 0 ? blwi_rigid_multiply(total, doubled) : total;
        doubled = blwi_rigid_multiply(doubled, doubled);
    }
    return total;
}

/* From the clip's start to a time in it. */
static blwi_rigid motion_until(const query* asked, const blw_pose_clips* clips, const blwi_entity_play* play,
                               blw_transform start, blw_time time) {
    const uint32_t lane_time = (uint32_t)(time >> blwi_lane_shift(play->rule.length));
    return blwi_root_motion(&asked->root, start, blwi_root_sample(&asked->root, &clips->tables, play->clip, lane_time));
}

/* Back to the start of the earlier pass, on by the whole loops, and then into the present pass. */
static blwi_rigid layer_motion(const query* asked, const blw_layer* layer, size_t character) {
    const blw_pose_clips* clips = layer->clips;
    const blw_batch batch = blwi_layer_batch(asked->crowd, layer);
    const blwi_entity_play play = blwi_batch_entity(&clips->lengths, &batch, character, asked->since);
    const blwi_wrapped from = blwi_wrap_position(play.rule, play.earlier);
    const blwi_wrapped to = blwi_wrap_position(play.rule, play.position);
    const blw_transform start = blwi_root_sample(&asked->root, &clips->tables, play.clip, 0);

    blwi_rigid motion = blwi_rigid_invert(motion_until(asked, clips, &play, start, from.time));
    if (play.rule.wrap == BLW_LOOP && from.pass != to.pass) {
        const int64_t loops =
            to.backwards ? blwi_ticks_subtract(from.pass, to.pass) : blwi_ticks_subtract(to.pass, from.pass);
        const blwi_rigid loop = motion_until(asked, clips, &play, start, play.rule.length);
        motion = blwi_rigid_multiply(motion, repeat(loop, loops));
    }
    return blwi_rigid_multiply(motion, motion_until(asked, clips, &play, start, to.time));
}

/* sum + motion * weight, with the rotation taken the short way. It is not normalised. */
static blwi_rigid add_weighted(blwi_rigid sum, blwi_rigid motion, double weight) {
    const double signed_weight = blwi_dquat_dot(sum.rotation, motion.rotation) < 0.0 ? -weight : weight;
    return (blwi_rigid){blwi_dvec3_add(sum.translation, motion.translation, weight),
                        {blwi_dvec3_add(sum.rotation.axis, motion.rotation.axis, signed_weight),
                         sum.rotation.w + motion.rotation.w * signed_weight}};
}

/* 0 for a layer of another mode, or of poses. */
static double root_weight(const query* asked, const blw_layer* layer, blw_layer_mode mode, size_t character) {
    if (layer->mode != mode || layer->clips == NULL) {
        return 0.0;
    }
    const float mask = layer->mask != NULL ? blwi_weight_bound(layer->mask[asked->root.joint]) : 1.0f;
    return (double)blwi_layer_weight(layer, character, asked->crowd->now) * mask;
}

static blwi_rigid character_motion(const query* asked, size_t character) {
    const blw_crowd* crowd = asked->crowd;
    const blwi_rigid zero = {.rotation.w = 0.0};
    blwi_rigid sum = zero;
    double total = 0.0;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const double weight = root_weight(asked, &crowd->layers[i], BLW_LAYER_BLEND, character);
        if (weight > 0.0) {
            sum = add_weighted(sum, layer_motion(asked, &crowd->layers[i], character), weight);
            total += weight;
        }
    }
    blwi_rigid motion = {blwi_dvec3_scale(sum.translation, total > 0.0 ? 1.0 / total : 0.0),
                         blwi_dquat_normalise(sum.rotation)};
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const double share = fmin(root_weight(asked, &crowd->layers[i], BLW_LAYER_OVERRIDE, character), 1.0);
        if (share > 0.0) {
            const blwi_rigid over = layer_motion(asked, &crowd->layers[i], character);
            motion = add_weighted(add_weighted(zero, motion, 1.0 - share), over, share);
            motion.rotation = blwi_dquat_normalise(motion.rotation);
        }
    }
    return motion;
}

static blw_result check_query(const blw_crowd* crowd, blw_error* error) {
    BLWI_TRY(blwi_crowd_check(crowd, error));
    BLWI_REQUIRE(crowd->root_axes != 0, error, "root_axes is 0, so there is no root motion to give");
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        const bool has_part = layer->clips != NULL && layer->mode != BLW_LAYER_ADD;
        BLWI_REQUIRE(!has_part || layer->batch.samples == NULL, error,
                     "layers[%zu]: root motion needs unwrapped times, which samples are not", i);
    }
    return BLW_OK;
}

blw_result blw_crowd_root_motion(const blw_crowd* crowd, blw_time since, blw_transform* motions, size_t motions_stride,
                                 blw_error* error) {
    BLWI_TRY(check_query(crowd, error));
    const blwi_strided array = {"motions", motions, motions_stride, sizeof *motions, _Alignof(blw_transform), true};
    BLWI_TRY(blwi_strided_check(array, crowd->first, crowd->count, error));
    query asked = {.crowd = crowd, .since = since};
    BLWI_TRY(blwi_root_prepare(crowd, &asked.root, error));
    for (size_t i = crowd->first; i - crowd->first < crowd->count; i++) {
        const blwi_rigid motion = character_motion(&asked, i);
        *(blw_transform*)blwi_strided_at(motions, motions_stride, sizeof *motions, i) = (blw_transform){
            blwi_dvec3_narrow(motion.translation), blwi_dquat_narrow(motion.rotation), {1.0f, 1.0f, 1.0f}};
    }
    return BLW_OK;
}

blw_transform blw_placement_advance(blw_transform placement, blw_transform motion) {
    const blwi_dvec3 scale = blwi_dvec3_of(placement.scale);
    const blwi_rigid from = {blwi_dvec3_of(placement.translation), blwi_dquat_of(placement.rotation)};
    blwi_rigid by = {blwi_dvec3_multiply(blwi_dvec3_of(motion.translation), scale), blwi_dquat_of(motion.rotation)};

    /* A mirrored character rotates the other way. */
    for (size_t axis = 0; axis < 3; axis++) {
        by.rotation.axis.at[axis] *= scale.at[(axis + 1) % 3] * scale.at[(axis + 2) % 3] < 0.0 ? -1.0 : 1.0;
    }
    const blwi_rigid to = blwi_rigid_multiply(from, by);
    return (blw_transform){blwi_dvec3_narrow(to.translation), blwi_dquat_narrow(to.rotation), placement.scale};
}
