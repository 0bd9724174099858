/* A crowd's root motion over an interval: each layer's, with its whole loops, mixed by weight. */
#include "pose/root_motion.h"

#include "core/dvector.h"
#include "core/error.h"
#include "core/ticks.h"
#include "pose/clips.h"
#include "pose/transition.h"

#include <string.h>

static bool has_part(const blw_layer* layer) {
    return layer->clips != NULL && layer->mode != BLW_LAYER_ADD;
}

/* Gives the loops. */
static int64_t find_times(const blwi_entity_play* play, size_t lane, blwi_joint_sample* samples) {
    const blwi_wrapped to = blwi_wrap_position(play->rule, play->position);
    const blwi_wrapped from = blwi_wrap_position(play->rule, play->earlier);
    const unsigned shift = blwi_lane_shift(play->rule.length);
    samples[BLWI_INTERVAL_FROM].times[lane] = (uint32_t)(from.time >> shift);
    samples[BLWI_INTERVAL_TO].times[lane] = (uint32_t)(to.time >> shift);
    samples[BLWI_INTERVAL_CLIP_END].times[lane] = (uint32_t)(play->rule.length >> shift);
    if (play->rule.wrap != BLW_LOOP) {
        return 0;
    }
    return to.backwards ? blwi_ticks_subtract(from.pass, to.pass) : blwi_ticks_subtract(to.pass, from.pass);
}

/* A lane that the layer does not weigh gets the unknown clip. False if the root is still in every lane. */
static bool find_keys(const blwi_root_query* query, const blw_layer* layer, blwi_lane_group group,
                      const double* weights, blwi_joint_keys* keys) {
    const uint32_t unknown = layer->clips->lengths.count;
    bool moves = false;
    for (size_t lane = 0; lane < group.count; lane++) {
        const blw_clip clip = blwi_layer_clip(layer, blwi_lane_character(group, lane));
        keys[lane] =
            *blwi_root_keys(query->root, &layer->clips->tables, weights[lane] > 0.0 && clip < unknown ? clip : unknown);
        moves |= blwi_joint_moves(&keys[lane]);
    }
    for (size_t lane = group.count; lane < query->root->lanes; lane++) {
        keys[lane] = keys[0];
    }
    return moves;
}

/* Whether every character's clip time is its elapsed time, until its clip loops. */
static bool loops_plainly(const blw_layer* layer) {
    const blw_batch* batch = &layer->batch;
    return batch->wrap == BLW_LOOP && batch->wraps == NULL && batch->duration == 0 && !batch->reverse &&
           !layer->clips->lengths.has_long_clip;
}

/* Most intervals lie in one pass of a loop, and then the wrap kernels give both ends. The others are wrapped one by
 * one. */
static void find_all_times(const blwi_root_query* query, const blw_layer* layer, blwi_lane_group group,
                           blwi_root_interval* interval) {
    const blwi_clip_set* lengths = &layer->clips->lengths;
    blw_batch batch = blwi_layer_batch(query->crowd, layer);
    batch.before = query->ignores_before ? NULL : batch.before;
    const bool follows_the_clock = batch.playheads == NULL && batch.speeds == NULL && batch.before == NULL;
    const blw_time ticks = blwi_ticks_subtract(batch.now, query->since);
    const bool has_playheads = ticks >= 0 && loops_plainly(layer);
    blwi_playheads playheads;
    if (has_playheads) {
        blwi_playheads_resolve(lengths, &batch, group.first, group.count, &playheads);
    }
    for (size_t i = 0; i < BLWI_JOINT_SAMPLES; i++) {
        memset(interval->samples[i].times, 0, sizeof interval->samples[i].times);
    }
    memset(interval->loops, 0, sizeof interval->loops);
    interval->has_loops = false;
    for (size_t lane = 0; lane < group.count; lane++) {
        blw_time passed = ticks;
        if (has_playheads && !follows_the_clock) {
            const blwi_travel travel = blwi_batch_travel(&batch, blwi_lane_character(group, lane), query->since);
            passed = blwi_ticks_subtract(travel.position, travel.earlier);
        }
        if (has_playheads && (uint64_t)passed <= playheads.times[lane]) {
            interval->samples[BLWI_INTERVAL_FROM].times[lane] = playheads.times[lane] - (uint32_t)passed;
            interval->samples[BLWI_INTERVAL_TO].times[lane] = playheads.times[lane];
        } else if (blwi_joint_moves(&interval->keys[lane])) {
            const blwi_entity_play play =
                blwi_batch_entity(lengths, &batch, blwi_lane_character(group, lane), query->since);
            interval->loops[lane] = find_times(&play, lane, interval->samples);
            interval->has_loops |= interval->loops[lane] != 0;
        }
    }
}

/* Gives `interval` back, or NULL if the root is still in every lane. */
static const blwi_root_interval* sample_interval(const blwi_root_query* query, const blw_layer* layer,
                                                 blwi_lane_group group, const double* weights,
                                                 blwi_root_interval* interval) {
    if (!blwi_root_may_move(query->root->joint, &layer->clips->tables) ||
        !find_keys(query, layer, group, weights, interval->keys)) {
        return NULL;
    }
    find_all_times(query, layer, group, interval);
    query->root->sampling->sample_joint(interval->keys, group.count, interval->samples,
                                        interval->has_loops ? BLWI_JOINT_SAMPLES : BLWI_INTERVAL_CLIP_END);
    return interval;
}

/* The root joint's. False if all are 0. */
static bool weigh(const blwi_root_query* query, const blw_layer* layer, blwi_lane_group group, double* weights) {
    float given[BLWI_CROWD_LANES];
    blwi_layer_weigh(layer, group, query->crowd->now, given);
    const float mask = layer->mask != NULL ? blwi_weight_bound(layer->mask[query->root->joint]) : 1.0f;
    bool weighs = false;
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        weights[lane] = (double)given[lane] * mask;
        weighs |= weights[lane] > 0.0;
    }
    return weighs;
}

static void mix_layers(const blwi_root_query* query, blw_layer_mode mode, blwi_lane_group group,
                       blwi_lane_motions* motions) {
    const blwi_pose_root_kernels* kernels = query->root->kernels;
    for (size_t i = 0; i < query->crowd->layer_count; i++) {
        const blw_layer* layer = &query->crowd->layers[i];
        double weights[BLWI_CROWD_LANES];
        if (layer->mode == mode && has_part(layer) && weigh(query, layer, group, weights)) {
            blwi_root_interval interval;
            (mode == BLW_LAYER_BLEND ? kernels->add_to_sum : kernels->override)(
                &query->root->space, sample_interval(query, layer, group, weights, &interval), weights, motions);
        }
    }
}

static void find_motions(const blwi_root_query* query, blwi_lane_group group, blwi_joint_value* values) {
    blwi_lane_motions motions = {0};
    mix_layers(query, BLW_LAYER_BLEND, group, &motions);
    query->root->kernels->end_sum(&motions);
    mix_layers(query, BLW_LAYER_OVERRIDE, group, &motions);
    query->root->kernels->narrow(&motions, values);
}

static bool may_move(const blw_crowd* crowd) {
    bool may = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        may |= has_part(&crowd->layers[i]) && blwi_root_may_move(crowd->root, &crowd->layers[i].clips->tables);
    }
    return may;
}

static blw_transform transform_of(const blwi_joint_value* value) {
    const float* t = value->parts[BLWI_TRANSLATION];
    const float* r = value->parts[BLWI_ROTATION];
    return (blw_transform){{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {1.0f, 1.0f, 1.0f}};
}

void blwi_root_motions(const blwi_root_query* query, blwi_lane_group group, blw_transform* motions) {
    blwi_joint_value values[BLWI_CROWD_LANES];
    find_motions(query, group, values);
    for (size_t lane = 0; lane < group.count; lane++) {
        motions[lane] = transform_of(&values[lane]);
    }
    for (size_t lane = 0; query->crowd->transitions != NULL && lane < group.count; lane++) {
        blwi_transition_add_drift(query->crowd, blwi_lane_character(group, lane), query->since, &motions[lane]);
    }
}

blw_result blwi_root_motion_check(const blw_crowd* crowd, blw_error* error) {
    BLWI_REQUIRE(crowd->root_axes != 0, error, "root_axes is 0, so there is no root motion to give");
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        BLWI_REQUIRE(!has_part(layer) || layer->batch.samples == NULL, error,
                     "layers[%zu]: root motion needs unwrapped times, which samples are not", i);
    }
    return BLW_OK;
}

blw_result blw_crowd_root_motion(const blw_crowd* crowd, blw_time since, blw_transform* motions, size_t motions_stride,
                                 blw_error* error) {
    BLWI_TRY(blwi_crowd_check(crowd, error));
    BLWI_TRY(blwi_root_motion_check(crowd, error));
    const blwi_strided array = {"motions", motions, motions_stride, sizeof *motions, _Alignof(blw_transform), true};
    BLWI_TRY(blwi_crowd_check_array(crowd, array, error));
    blwi_root root;
    BLWI_TRY(blwi_root_prepare(crowd, &root, error));
    const blwi_root_query query = {crowd, since, false, &root};
    const bool is_still = !may_move(crowd) && crowd->transitions == NULL;
    blw_transform found[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        found[lane] = (blw_transform){.rotation.w = 1.0f, .scale = {1.0f, 1.0f, 1.0f}};
    }
    for (size_t done = 0; done < crowd->count; done += root.lanes) {
        const blwi_lane_group group = blwi_crowd_group(crowd, done, root.lanes);
        if (!is_still) {
            blwi_root_motions(&query, group, found);
        }
        for (size_t lane = 0; lane < group.count; lane++) {
            const size_t character = blwi_lane_character(group, lane);
            *(blw_transform*)blwi_strided_at(motions, motions_stride, sizeof *motions, character) = found[lane];
        }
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
