#include "pose/mixer.h"

#include "core/error.h"
#include "pose/clips.h"
#include "pose/layers.h"
#include "pose/skeleton.h"

/* Hands out aligned parts of a buffer, or only adds up their sizes if it is NULL. */
typedef struct carver {
    char* base;
    uint64_t used;
} carver;

static void* carve(carver* from, uint64_t count, size_t size) {
    void* part = from->base != NULL ? from->base + (size_t)from->used : NULL;
    from->used += (count * size + BLWI_ALIGNMENT - 1) / BLWI_ALIGNMENT * BLWI_ALIGNMENT;
    return part;
}

static blwi_scratch lay_out(const blw_skeleton* skeleton, uint64_t layer_count, carver* from) {
    const uint64_t groups = skeleton->group_count;
    blwi_scratch scratch;
    scratch.playheads = carve(from, layer_count, sizeof(blwi_playheads));
    scratch.masks = carve(from, layer_count * groups * BLWI_GROUP_JOINTS, sizeof(float));
    scratch.layer_poses = carve(from, layer_count * groups, sizeof(blw_joint_group));
    scratch.poses = carve(from, BLWI_CROWD_LANES * groups, sizeof(blw_joint_group));
    scratch.nodes = carve(from, BLWI_CROWD_LANES * groups * BLWI_GROUP_JOINTS * BLWI_MATRIX_FLOATS, sizeof(float));
    scratch.links = carve(from, skeleton->joint_count, sizeof(blwi_link));
    scratch.wanted = carve(from, groups, 1);
    return scratch;
}

size_t blw_crowd_scratch_size(const blw_skeleton* skeleton, size_t layer_count) {
    carver measure = {NULL, BLWI_ALIGNMENT - 1};
    lay_out(skeleton, layer_count < BLW_CROWD_MAX_LAYERS ? layer_count : BLW_CROWD_MAX_LAYERS, &measure);
    return measure.used < SIZE_MAX ? (size_t)measure.used : SIZE_MAX;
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
    carver buffer = {(char*)crowd->scratch + (0 - (uintptr_t)crowd->scratch) % BLWI_ALIGNMENT, 0};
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

/* Sampled into `room`, unless the layer has poses of its own. */
static const float* layer_pose(const blwi_mixer* mixer, size_t index, size_t character, float* room) {
    const blw_crowd* crowd = mixer->crowd;
    const blw_layer* layer = &crowd->layers[index];
    if (layer->clips == NULL) {
        return blwi_element(layer->poses, layer->poses_stride, mixer->pose_floats * sizeof(float), character);
    }
    const blwi_playheads* playheads = &mixer->scratch.playheads[index];
    const size_t at = character - mixer->block_first;
    const uint32_t clip = blwi_playheads_clip(playheads, at);
    mixer->sampling->sample(&layer->clips->tables, clip, playheads->times[at], mixer->groups, room);
    if (crowd->root_axes != 0 && layer->mode != BLW_LAYER_ADD &&
        blwi_group_is_wanted(mixer->groups, crowd->root / BLWI_GROUP_JOINTS)) {
        take_out_root_motion(&mixer->root, &layer->clips->tables, clip, room);
    }
    return room;
}

static blwi_pose_layer weighted_layer(const blwi_mixer* mixer, size_t index, size_t character, float weight,
                                      float* room) {
    const float* mask = mixer->crowd->layers[index].mask != NULL ? mask_of(mixer, index) : NULL;
    return (blwi_pose_layer){layer_pose(mixer, index, character, room), mask, weight};
}

/* The first layer is sampled straight into `room`, and blended in place. */
static const float* average(const blwi_mixer* mixer, size_t character, const float* weights, float* room) {
    const blw_crowd* crowd = mixer->crowd;
    const float* rest = (const float*)crowd->skeleton->rest;
    blwi_pose_layer layers[BLW_CROWD_MAX_LAYERS];
    size_t count = 0;
    bool is_masked = false;
    for (size_t i = 0; i < crowd->layer_count; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the caller weighs every layer. */
        if (crowd->layers[i].mode == BLW_LAYER_BLEND && weights[i] > 0.0f) {
            float* own = count == 0 ? room : mixer->scratch.layer_poses + (count - 1) * mixer->pose_floats;
            layers[count] = weighted_layer(mixer, i, character, weights[i], own);
            is_masked |= layers[count++].mask != NULL;
        }
    }
    if (is_masked) {
        mixer->blending->average_masked(layers, count, rest, mixer->groups, room);
    } else if (count > 1) {
        mixer->blending->average(layers, count, mixer->groups, room);
    } else {
        return count == 1 ? layers[0].pose : rest;
    }
    return room;
}

static void apply(const blwi_mixer* mixer, size_t index, size_t character, float weight, const float* base,
                  float* room) {
    const blw_layer* given = &mixer->crowd->layers[index];
    const blwi_pose_layer layer = weighted_layer(mixer, index, character, weight, mixer->scratch.layer_poses);
    if (given->mode == BLW_LAYER_OVERRIDE) {
        mixer->blending->override(&layer, base, mixer->groups, room);
    } else {
        const blw_joint_group* reference = given->reference != NULL ? given->reference : mixer->crowd->skeleton->rest;
        mixer->blending->add(&layer, (const float*)reference, base, mixer->groups, room);
    }
}

const float* blwi_mixer_pose(blwi_mixer* mixer, size_t character, float* room) {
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
    const float* pose = hidden_until > 0 ? layer_pose(mixer, hidden_until - 1, character, room)
                                         : average(mixer, character, weights, room);
    for (size_t i = hidden_until; i < crowd->layer_count; i++) {
        if (crowd->layers[i].mode != BLW_LAYER_BLEND && weights[i] > 0.0f) {
            apply(mixer, i, character, weights[i], pose, room);
            pose = room;
        }
    }
    return pose;
}
