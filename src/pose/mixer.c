#include "pose/mixer.h"

#include "core/error.h"
#include "core/layout.h"
#include "pose/clips.h"
#include "pose/layers.h"
#include "pose/skeleton.h"

static blwi_scratch lay_out(const blw_skeleton* skeleton, uint64_t layer_count, blwi_layout* layout) {
    const uint64_t groups = skeleton->group_count;
    blwi_scratch scratch;
    scratch.playheads = blwi_layout_take(layout, layer_count, sizeof(blwi_playheads));
    scratch.masks = blwi_layout_take(layout, layer_count * groups * BLWI_GROUP_JOINTS, sizeof(float));
    scratch.layer_poses = blwi_layout_take(layout, layer_count * groups, sizeof(blw_joint_group));
    scratch.poses = blwi_layout_take(layout, BLWI_CROWD_LANES * groups, sizeof(blw_joint_group));
    scratch.nodes =
        blwi_layout_take(layout, BLWI_CROWD_LANES * groups * BLWI_GROUP_JOINTS * BLWI_3X4_FLOATS, sizeof(float));
    scratch.links = blwi_layout_take(layout, skeleton->joint_count, sizeof(blwi_joint_parent));
    scratch.wanted = blwi_layout_take(layout, groups, 1);
    return scratch;
}

size_t blw_crowd_scratch_size(const blw_skeleton* skeleton, size_t layer_count) {
    blwi_layout measure = {NULL, BLWI_ALIGNMENT - 1};
    lay_out(skeleton, layer_count < BLW_CROWD_MAX_LAYERS ? layer_count : BLW_CROWD_MAX_LAYERS, &measure);
    return blwi_layout_size(&measure);
}

static float* mask_of(const blwi_mixer* mixer, size_t layer) {
    return mixer->scratch.masks + layer * mixer->groups.count * BLWI_GROUP_JOINTS;
}

static void copy_masks(const blwi_mixer* mixer) {
    const blw_crowd* crowd = mixer->crowd;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const float* given = crowd->layers[i].mask;
        float* mask = mask_of(mixer, i);
        for (size_t joint = 0; given != NULL && joint < mixer->groups.count * BLWI_GROUP_JOINTS; joint++) {
            mask[joint] = joint < crowd->skeleton->joint_count ? blwi_weight_bound(given[joint]) : 0.0f;
        }
    }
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
    blwi_layout buffer = {(unsigned char*)crowd->scratch + (0 - (uintptr_t)crowd->scratch) % BLWI_ALIGNMENT, 0};
    *mixer = (blwi_mixer){.crowd = crowd,
                          .sampling = blwi_pose_sample_kernels_for(tier),
                          .blending = blwi_pose_blend_kernels_for(tier),
                          .scratch = lay_out(skeleton, crowd->layer_count, &buffer),
                          .groups = {NULL, skeleton->group_count},
                          .pose_floats = (size_t)skeleton->group_count * BLWI_GROUP_FLOATS};
    copy_masks(mixer);
    return crowd->root_axes != 0 ? blwi_root_prepare(crowd, &mixer->root, error) : BLW_OK;
}

static void resolve_block(blwi_mixer* mixer, size_t first) {
    const blw_crowd* crowd = mixer->crowd;
    const size_t left = crowd->first + crowd->count - first;
    BLWI_ASSERT(first >= crowd->first && left > 0);
    mixer->block_first = first;
    mixer->block_count = blwi_block_count(left);
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        if (layer->clips != NULL) {
            const blw_batch batch = blwi_layer_batch(crowd, layer);
            blwi_playheads_resolve(&layer->clips->lengths, &batch, first, mixer->block_count,
                                   &mixer->scratch.playheads[i]);
        }
    }
}

static void take_out_root_motion(const blwi_root* root, const blwi_pose_tables* tables, uint32_t clip, float* pose) {
    blw_joint_group* groups = (blw_joint_group*)pose;
    const blw_transform start = blwi_root_sample(root, tables, clip, 0);
    blw_pose_set(groups, root->joint, blwi_root_in_place(root, start, blw_pose_get(groups, root->joint)));
}

/* Sampled into `buffer`, unless the layer has poses of its own. */
static const float* layer_pose(const blwi_mixer* mixer, size_t index, size_t character, float* buffer) {
    const blw_crowd* crowd = mixer->crowd;
    const blw_layer* layer = &crowd->layers[index];
    if (layer->clips == NULL) {
        return blwi_strided_at(layer->poses, layer->poses_stride, mixer->pose_floats * sizeof(float), character);
    }
    const blwi_playheads* playheads = &mixer->scratch.playheads[index];
    const size_t at = character - mixer->block_first;
    BLWI_ASSERT(at < mixer->block_count);
    const uint32_t clip = blwi_playheads_clip(playheads, at);
    BLWI_ASSERT(clip <= layer->clips->lengths.count);
    mixer->sampling->sample(&layer->clips->tables, clip, playheads->times[at], mixer->groups, buffer);
    if (crowd->root_axes != 0 && layer->mode != BLW_LAYER_ADD &&
        blwi_group_is_wanted(mixer->groups, crowd->root / BLWI_GROUP_JOINTS)) {
        take_out_root_motion(&mixer->root, &layer->clips->tables, clip, buffer);
    }
    return buffer;
}

static blwi_pose_layer weighted_layer(const blwi_mixer* mixer, size_t index, size_t character, float weight,
                                      float* buffer) {
    BLWI_ASSERT(weight >= BLWI_MIN_WEIGHT && weight <= BLWI_MAX_WEIGHT);
    const float* mask = mixer->crowd->layers[index].mask != NULL ? mask_of(mixer, index) : NULL;
    return (blwi_pose_layer){layer_pose(mixer, index, character, buffer), mask, weight};
}

/* The first layer is sampled straight into `buffer`, and blended in place. */
static const float* average(const blwi_mixer* mixer, size_t character, const float* weights, float* buffer) {
    const blw_crowd* crowd = mixer->crowd;
    const float* rest = (const float*)crowd->skeleton->rest;
    blwi_pose_layer layers[BLW_CROWD_MAX_LAYERS];
    size_t count = 0;
    bool is_masked = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the caller weighs every layer. */
        if (crowd->layers[i].mode == BLW_LAYER_BLEND && weights[i] > 0.0f) {
            float* own = count == 0 ? buffer : mixer->scratch.layer_poses + (count - 1) * mixer->pose_floats;
            layers[count] = weighted_layer(mixer, i, character, weights[i], own);
            is_masked |= layers[count++].mask != NULL;
        }
    }
    if (is_masked) {
        mixer->blending->average_masked(layers, count, rest, mixer->groups, buffer);
    } else if (count > 1) {
        mixer->blending->average(layers, count, mixer->groups, buffer);
    } else {
        return count == 1 ? layers[0].pose : rest;
    }
    return buffer;
}

static void apply(const blwi_mixer* mixer, size_t index, size_t character, float weight, const float* base,
                  float* buffer) {
    const blw_layer* given = &mixer->crowd->layers[index];
    const blwi_pose_layer layer = weighted_layer(mixer, index, character, weight, mixer->scratch.layer_poses);
    if (given->mode == BLW_LAYER_OVERRIDE) {
        mixer->blending->override(&layer, base, mixer->groups, buffer);
    } else {
        const blw_joint_group* reference = given->reference != NULL ? given->reference : mixer->crowd->skeleton->rest;
        mixer->blending->add(&layer, (const float*)reference, base, mixer->groups, buffer);
    }
}

const float* blwi_mixer_pose(blwi_mixer* mixer, size_t character, float* buffer) {
    const blw_crowd* crowd = mixer->crowd;
    if (character - mixer->block_first >= mixer->block_count) {
        resolve_block(mixer, character);
    }

    /* An override of the whole pose hides the blend layers, and all others before it. */
    float weights[BLW_CROWD_MAX_LAYERS];
    size_t hidden_until = 0;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        const blw_layer* layer = &crowd->layers[i];
        weights[i] = blwi_layer_weight(layer, character, crowd->now);
        if (layer->mode == BLW_LAYER_OVERRIDE && layer->mask == NULL && weights[i] >= 1.0f) {
            hidden_until = i + 1;
        }
    }
    const float* pose = hidden_until > 0 ? layer_pose(mixer, hidden_until - 1, character, buffer)
                                         : average(mixer, character, weights, buffer);
    for (size_t i = hidden_until; i < crowd->layer_count; i++) {
        if (crowd->layers[i].mode != BLW_LAYER_BLEND && weights[i] > 0.0f) {
            apply(mixer, i, character, weights[i], pose, buffer);
            pose = buffer;
        }
    }
    return pose;
}
