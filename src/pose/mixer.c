#include "pose/mixer.h"

#include "core/error.h"
#include "core/layout.h"
#include "core/ticks.h"
#include "pose/clips.h"
#include "pose/skeleton.h"
#include "pose/transition.h"

#include <string.h>

static blwi_scratch lay_out(const blw_skeleton* skeleton, uint64_t layer_count, blwi_layout* layout) {
    const uint64_t groups = skeleton->group_count;
    const size_t pose_floats = blwi_lane_pose_floats(skeleton->group_count);
    blwi_scratch scratch;
    for (size_t i = 0; i < BLWI_OFFSET_SAMPLES; i++) {
        scratch.offsets[i] = blwi_layout_take(layout, pose_floats, sizeof(float));
    }
    scratch.ik = blwi_layout_take(layout, 1, sizeof *scratch.ik);
    scratch.layers = blwi_layout_take(layout, layer_count, sizeof(blwi_layer_state));
    scratch.masks = blwi_layout_take(layout, layer_count * groups * BLWI_GROUP_JOINTS, sizeof(float));
    scratch.plans = blwi_layout_take(layout, layer_count * groups * BLWI_GROUP_CHANNELS, sizeof(uint32_t));
    scratch.lists.joints = blwi_layout_take(layout, (layer_count + 1) * skeleton->joint_count, sizeof(uint32_t));
    scratch.lists.bits = blwi_layout_take(layout, (layer_count + 1) * (groups + 1), 1);
    scratch.pose = blwi_layout_take(layout, pose_floats, sizeof(float));
    scratch.layer_pose = blwi_layout_take(layout, pose_floats, sizeof(float));
    return scratch;
}

size_t blw_crowd_scratch_size(const blw_skeleton* skeleton, size_t layer_count) {
    blwi_layout measure = {NULL, BLWI_ALIGNMENT - 1};
    lay_out(skeleton, layer_count < BLW_CROWD_MAX_LAYERS ? layer_count : BLW_CROWD_MAX_LAYERS, &measure);
    return blwi_layout_size(&measure);
}

void blwi_mixer_switch(blwi_mixer* mixer, const blw_crowd* crowd) {
    blwi_layout buffer = {(unsigned char*)crowd->scratch + (0 - (uintptr_t)crowd->scratch) % BLWI_ALIGNMENT, 0};
    mixer->crowd = crowd;
    mixer->scratch = lay_out(crowd->skeleton, crowd->layer_count, &buffer);
    mixer->has_plans = false;
    mixer->has_neutral = false;
    mixer->ahead = 0;
    mixer->last_loaded = SIZE_MAX;
    mixer->block_first = 0;
    mixer->block_count = 0;
}

blw_result blwi_mixer_begin(const blw_crowd* crowd, blwi_mixer* mixer, blw_error* error) {
    BLWI_TRY(blwi_crowd_check(crowd, error));
    const blw_skeleton* skeleton = crowd->skeleton;
    const size_t needed = blw_crowd_scratch_size(skeleton, crowd->layer_count);
    BLWI_REQUIRE(crowd->scratch != NULL, error, "scratch is NULL, and must have %zu bytes", needed);
    if (crowd->scratch_size < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "scratch_size is %zu, which is too small: this crowd needs %zu bytes",
                         crowd->scratch_size, needed);
    }
    const blwi_tier tier = blwi_context_tier(&skeleton->context);
    mixer->tier = tier;
    mixer->blending = blwi_pose_blend_kernels_for(tier);
    mixer->single = blwi_pose_single_kernels_for(tier);
    mixer->lanes = blwi_pose_matrix_kernels_for(tier)->lanes;
    mixer->transitions = blwi_transition_kernels_for(tier);
    blwi_mixer_switch(mixer, crowd);
    return crowd->root_axes != 0 ? blwi_root_prepare(crowd, &mixer->root, error) : BLW_OK;
}

static const float* bounded_mask(const blwi_mixer* mixer, size_t layer) {
    const blw_skeleton* skeleton = mixer->crowd->skeleton;
    const size_t padded = (size_t)skeleton->group_count * BLWI_GROUP_JOINTS;
    const float* given = mixer->crowd->layers[layer].mask;
    float* mask = mixer->scratch.masks + layer * padded;
    for (size_t joint = 0; joint < padded; joint++) {
        mask[joint] = joint < skeleton->joint_count ? blwi_weight_bound(given[joint]) : 0.0f;
    }
    return mask;
}

/* The mixer's joints, without those that a mask leaves alone. A layer in model space keeps the ancestors of the others.
 */
static blwi_joint_set unmasked_joints(const blwi_mixer* mixer, size_t layer, const float* mask) {
    const blwi_joint_set all = mixer->joints;
    uint32_t* joints = mixer->scratch.lists.joints + (layer + 1) * mixer->crowd->skeleton->joint_count;
    uint8_t* bits = memset(mixer->scratch.lists.bits + (layer + 1) * (all.group_count + 1), 0, all.group_count + 1);
    const blwi_joint_set ancestry = {.bits = bits};
    for (size_t i = 0; mixer->crowd->layers[layer].model_space && i < all.count; i++) {
        if (mask[all.joints[i]] > 0.0f) {
            blwi_joint_bits_add_ancestry(bits, mixer->crowd->skeleton->parents, all.joints[i]);
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (mask[all.joints[i]] > 0.0f || blwi_joint_set_has(&ancestry, all.joints[i])) {
            joints[count++] = all.joints[i];
            blwi_joint_bits_add(bits, all.joints[i]);
        }
    }
    return (blwi_joint_set){joints, count, bits, all.group_count};
}

void blwi_mixer_choose_joints(blwi_mixer* mixer, blwi_joint_set joints) {
    mixer->joints = joints;
    for (size_t i = 0; i < mixer->crowd->layer_count; i++) {
        const blw_layer* layer = &mixer->crowd->layers[i];
        blwi_layer_state* state = &mixer->scratch.layers[i];
        state->mask = layer->mask != NULL ? bounded_mask(mixer, i) : NULL;
        mixer->has_neutral |= layer->mode == BLW_LAYER_BLEND && layer->neutral != NULL;
        const bool skips_joints = state->mask != NULL && layer->mode != BLW_LAYER_BLEND;
        state->joints = skips_joints ? unmasked_joints(mixer, i, state->mask) : joints;
    }
}

static void plan_layers(blwi_mixer* mixer) {
    mixer->has_plans = true;
    for (size_t i = 0; i < mixer->crowd->layer_count; i++) {
        const blw_layer* layer = &mixer->crowd->layers[i];
        blwi_layer_state* state = &mixer->scratch.layers[i];
        if (layer->clips == NULL) {
            continue;
        }

        /* Layers mostly share their clips, and planning is a good part of a call for a few characters. */
        if (i > 0 && layer[-1].clips == layer->clips && state[-1].joints.joints == state->joints.joints) {
            state->plan = state[-1].plan;
        } else {
            uint32_t* targets = mixer->scratch.plans + i * mixer->joints.group_count * BLWI_GROUP_CHANNELS;
            state->plan = blwi_pose_clips_plan(layer->clips, mixer->tier, state->joints, targets);
        }
    }
}

static blw_time instant_of(const blwi_mixer* mixer) {
    return blwi_ticks_add(mixer->crowd->now, mixer->ahead);
}

/* `elapsed` does not move with `now`, so each character is moved on by itself. */
static void move_elapsed_ahead(const blwi_mixer* mixer, const blwi_clip_set* lengths, blw_batch batch,
                               blwi_playheads* playheads) {
    batch.before = NULL;
    for (size_t i = 0; i < mixer->block_count; i++) {
        const size_t character = blwi_batch_index(&batch, mixer->block_first + i);
        const blwi_entity_play play = blwi_batch_entity(lengths, &batch, character, instant_of(mixer));
        const blw_time time = blwi_wrap_position(play.rule, play.earlier).time;
        playheads->times[i] = (uint32_t)(time >> blwi_lane_shift(play.rule.length));
    }
}

static void resolve_block(blwi_mixer* mixer, size_t first) {
    const blw_crowd* crowd = mixer->crowd;
    const size_t left = crowd->first + crowd->count - first;
    BLWI_ASSERT(first >= crowd->first && left > 0);
    mixer->block_first = first;
    mixer->block_count = blwi_block_count(left);
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        if (layer->clips == NULL) {
            continue;
        }
        blwi_playheads* playheads = &mixer->scratch.layers[i].playheads;
        blw_batch batch = blwi_layer_batch(crowd, layer);
        batch.now = batch.elapsed == NULL ? instant_of(mixer) : batch.now;
        blwi_playheads_resolve(&layer->clips->lengths, &batch, first, mixer->block_count, playheads);
        if (batch.elapsed != NULL && mixer->ahead != 0) {
            move_elapsed_ahead(mixer, &layer->clips->lengths, batch, playheads);
        }
    }
}

static bool has_root_motion(const blwi_mixer* mixer, size_t index) {
    const blw_crowd* crowd = mixer->crowd;
    const blw_layer* layer = &crowd->layers[index];
    return crowd->root_axes != 0 && layer->mode != BLW_LAYER_ADD &&
           blwi_root_may_move(crowd->root, &layer->clips->tables) &&
           blwi_joint_set_has(&mixer->scratch.layers[index].joints, crowd->root);
}

static void remove_root_motion(blwi_mixer* mixer, const blwi_pose_tables* tables, const uint32_t* clips, float* pose) {
    blwi_root* root = &mixer->root;
    blwi_joint_keys keys[BLWI_CROWD_LANES];
    bool moves = false;
    for (size_t lane = 0; lane < mixer->lanes; lane++) {
        keys[lane] = *blwi_root_keys(root, tables, clips[lane]);
        moves |= blwi_joint_moves(&keys[lane]);
    }
    if (moves) {
        root->kernels->remove_motion(&root->space, keys, pose + (size_t)root->joint * BLWI_JOINT_PLANES * mixer->lanes);
    }
}

static void sample_clips(blwi_mixer* mixer, size_t index, blwi_lane_group group, float* pose) {
    const blw_crowd* crowd = mixer->crowd;
    const blw_layer* layer = &crowd->layers[index];
    const blwi_layer_state* state = &mixer->scratch.layers[index];
    const blwi_pose_tables* tables = &layer->clips->tables;
    const size_t first = group.first - mixer->block_first;
    BLWI_ASSERT(first + group.count <= mixer->block_count);
    uint32_t clips[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        const uint32_t clip = blwi_playheads_clip(&state->playheads, blwi_lane_place(group, lane) - mixer->block_first);
        clips[lane] = state->weights[lane] > 0.0f ? clip : layer->clips->lengths.count;
    }

    /* Mixing only reads a layer's pose, so the channels that rest are still there if no other layer has come between.
     */
    blwi_sampling_plan plan = state->plan;
    plan.resting_count = pose == mixer->scratch.layer_pose && mixer->last_loaded == index ? 0 : plan.resting_count;
    plan.kernels->sample_lanes(tables, clips, state->playheads.times + first, group.count, &plan, pose);
    if (has_root_motion(mixer, index)) {
        remove_root_motion(mixer, tables, clips, pose);
    }
}

static size_t pose_bytes(const blwi_mixer* mixer) {
    return mixer->joints.group_count * sizeof(blw_joint_group);
}

static void gather_poses(const blwi_mixer* mixer, size_t index, blwi_lane_group group, float* pose) {
    const blw_layer* layer = &mixer->crowd->layers[index];
    const size_t size = pose_bytes(mixer);
    const float* poses[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        poses[lane] = blwi_strided_at(layer->poses, layer->poses_stride, size, blwi_lane_character(group, lane));
    }
    mixer->blending->gather(poses, &mixer->scratch.layers[index].joints, pose);
}

/* Gives a layer's own poses where they lie, and samples its clips into `pose`. */
static const float* load_single(blwi_mixer* mixer, size_t index, size_t place, float* pose) {
    const blw_layer* layer = &mixer->crowd->layers[index];
    if (layer->clips == NULL) {
        return blwi_strided_at(layer->poses, layer->poses_stride, pose_bytes(mixer),
                               blwi_crowd_character(mixer->crowd, place));
    }
    const blwi_playheads* playheads = &mixer->scratch.layers[index].playheads;
    const blwi_pose_tables* tables = &layer->clips->tables;
    const size_t at = place - mixer->block_first;
    const uint32_t clip = blwi_playheads_clip(playheads, at);
    blwi_pose_clips_kernels(layer->clips, mixer->tier)->sample_poses(tables, &clip, playheads->times + at, &pose, 1);
    if (has_root_motion(mixer, index)) {
        blwi_root_remove_from_pose(&mixer->root, tables, clip, pose);
    }
    return pose;
}

/* Some characters, and where their blended pose goes. */
typedef struct mix_job {
    blwi_lane_group group;
    bool is_single; /* Whether the poses are in the API's layout. */
    const blwi_mix_kernels* kernels;
    float* pose;
} mix_job;

/* Gives the layer's own pose, which is `pose` unless the caller's can be read where it lies. */
static const float* load_layer(blwi_mixer* mixer, size_t index, const mix_job* job, float* pose) {
    const blwi_lane_group group = job->group;
    if (job->is_single) {
        return load_single(mixer, index, group.first, pose);
    }
    if (mixer->crowd->layers[index].clips != NULL) {
        sample_clips(mixer, index, group, pose);
    } else {
        gather_poses(mixer, index, group, pose);
    }
    mixer->last_loaded = pose == mixer->scratch.layer_pose ? index : mixer->last_loaded;
    return pose;
}

static void start_with_layer(blwi_mixer* mixer, size_t index, const mix_job* job) {
    const float* layer = load_layer(mixer, index, job, job->pose);
    if (layer != job->pose) {
        memcpy(job->pose, layer, pose_bytes(mixer));
    }
}

/* Sets of lanes are bits. */
enum {
    ALL_LANES = (1 << BLWI_CROWD_LANES) - 1
};

static unsigned lanes_from(const blwi_layer_state* state, float least_weight) {
    unsigned lanes = 0;
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        lanes |= (unsigned)(state->weights[lane] >= least_weight) << lane;
    }
    return lanes;
}

/* Gives the lanes that the layer weighs. */
static unsigned weigh(const blwi_mixer* mixer, size_t index, blwi_lane_group group, unsigned hidden) {
    blwi_layer_state* state = &mixer->scratch.layers[index];
    if (hidden == ALL_LANES) {
        return 0;
    }
    blwi_layer_weigh(&mixer->crowd->layers[index], group, instant_of(mixer), state->weights);
    for (size_t lane = 0; hidden != 0 && lane < BLWI_CROWD_LANES; lane++) {
        state->weights[lane] = (hidden >> lane & 1) != 0 ? 0.0f : state->weights[lane];
    }
    return lanes_from(state, BLWI_MIN_WEIGHT);
}

/* Averages the blend layers. Lanes that an override hides are left with any finite pose. */
static void average(blwi_mixer* mixer, const mix_job* job, unsigned hidden) {
    const blw_crowd* crowd = mixer->crowd;
    const blwi_scratch scratch = mixer->scratch;
    blwi_layer_weights weights[BLW_CROWD_MAX_LAYERS];
    const float* neutrals[BLW_CROWD_MAX_LAYERS];
    uint8_t layers[BLW_CROWD_MAX_LAYERS];
    size_t count = 0;
    unsigned covered = hidden;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const unsigned weighed = crowd->layers[i].mode == BLW_LAYER_BLEND ? weigh(mixer, i, job->group, hidden) : 0;
        if (weighed != 0) {
            weights[count] = (blwi_layer_weights){scratch.layers[i].weights, scratch.layers[i].mask};
            const blw_joint_group* neutral = crowd->layers[i].neutral;
            neutrals[count] = (const float*)(neutral != NULL ? neutral : crowd->skeleton->rest);
            layers[count++] = (uint8_t)i;
            covered |= scratch.layers[i].mask == NULL ? weighed : 0;
        }
    }
    if (count == 1) {
        start_with_layer(mixer, layers[0], job);
    }
    for (size_t i = 1; i < count; i++) {
        const float* base = i == 1 ? load_layer(mixer, layers[0], job, job->pose) : job->pose;
        const float* layer = load_layer(mixer, layers[i], job, scratch.layer_pose);
        if (mixer->has_neutral) {
            job->kernels->average_about(weights, neutrals, count, i, base, layer, &mixer->joints, job->pose);
        } else {
            job->kernels->average(weights, count, i, base, layer, &mixer->joints, scratch.pose, job->pose);
        }
    }
    if (covered != ALL_LANES || count == 0) {
        const float* rest = (const float*)crowd->skeleton->rest;
        job->kernels->rest_unweighed(weights, count, rest, &mixer->joints, job->pose);
    }
}

/* Gives a layer in model space as one that mixes locally. It lies in scratch.layer_pose. */
static const float* localise(blwi_mixer* mixer, size_t index, const mix_job* job, const float* layer) {
    const blwi_layer_state* state = &mixer->scratch.layers[index];
    float* local = mixer->scratch.layer_pose;
    if (layer != local) {
        memcpy(local, layer, pose_bytes(mixer));
    }
    blwi_pose_model_space_kernels_for(mixer->tier)
        ->localise((blwi_layer_weights){state->weights, state->mask}, job->pose, mixer->crowd->skeleton->parents,
                   &state->joints, job->is_single, local);
    mixer->last_loaded = SIZE_MAX;
    return local;
}

static void apply(blwi_mixer* mixer, size_t index, const mix_job* job) {
    const blw_layer* given = &mixer->crowd->layers[index];
    const blwi_layer_state* state = &mixer->scratch.layers[index];
    const blwi_layer_weights weights = {state->weights, state->mask};
    const float* layer = load_layer(mixer, index, job, mixer->scratch.layer_pose);
    if (given->mode == BLW_LAYER_OVERRIDE) {
        layer = given->model_space && state->mask != NULL ? localise(mixer, index, job, layer) : layer;
        job->kernels->override(weights, layer, &state->joints, job->pose);
    } else {
        const blw_joint_group* reference = given->reference != NULL ? given->reference : mixer->crowd->skeleton->rest;
        job->kernels->add(weights, layer, (const float*)reference, &state->joints, job->pose);
    }
}

static void apply_transitions(const blwi_mixer* mixer, const mix_job* job) {
    blwi_lane_transitions lanes;
    if (!blwi_transitions_read(mixer->crowd, job->group, instant_of(mixer), &lanes)) {
        return;
    }
    if (job->is_single) {
        mixer->transitions->apply_single(&lanes, mixer->joints.group_count, job->pose);
    } else {
        mixer->transitions->apply(&lanes, &mixer->joints, job->pose);
    }
}

static void mix(blwi_mixer* mixer, const mix_job* job) {
    const blwi_lane_group group = job->group;
    const blw_crowd* crowd = mixer->crowd;
    if (group.first - mixer->block_first >= mixer->block_count) {
        resolve_block(mixer, group.first);
    }

    /* An override of the whole pose hides the blend layers, and all others before it. */
    uint8_t to_apply[BLW_CROWD_MAX_LAYERS];
    size_t count = 0;
    unsigned hidden = 0;
    bool starts_with_override = false;
    for (size_t i = crowd->layer_count; i-- > 0;) {
        const blw_layer* layer = &crowd->layers[i];
        if (layer->mode == BLW_LAYER_BLEND || weigh(mixer, i, group, hidden) == 0) {
            continue;
        }
        to_apply[count++] = (uint8_t)i;
        if (layer->mode == BLW_LAYER_OVERRIDE && layer->mask == NULL) {
            hidden |= lanes_from(&mixer->scratch.layers[i], 1.0f);
            starts_with_override = hidden == ALL_LANES;
        }
    }

    /* Each lane that such a first layer does not replace is replaced by a later one. */
    if (starts_with_override) {
        start_with_layer(mixer, to_apply[--count], job);
    } else {
        average(mixer, job, hidden);
    }
    while (count > 0) {
        apply(mixer, to_apply[--count], job);
    }
    if (crowd->transitions != NULL) {
        apply_transitions(mixer, job);
    }
}

void blwi_mixer_mix(blwi_mixer* mixer, blwi_lane_group group) {
    if (!mixer->has_plans) {
        plan_layers(mixer);
    }
    mix(mixer, &(mix_job){group, false, &mixer->blending->mix, mixer->scratch.pose});
}

void blwi_mixer_mix_ahead(blwi_mixer* mixer, blwi_lane_group group, blw_time ahead, float* pose) {
    float* usual = mixer->scratch.pose;
    mixer->scratch.pose = pose;
    mixer->ahead = ahead;
    mixer->block_count = 0;
    blwi_mixer_mix(mixer, group);
    mixer->scratch.pose = usual;
}

void blwi_mixer_mix_single(blwi_mixer* mixer, size_t place, float* pose) {
    mixer->last_loaded = SIZE_MAX;
    mix(mixer, &(mix_job){{place, 1, mixer->crowd->indices}, true, mixer->single, pose});
}
