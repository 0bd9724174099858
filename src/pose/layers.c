#include "pose/layers.h"

#include "core/error.h"
#include "core/ticks.h"
#include "pose/clips.h"
#include "pose/skeleton.h"
#include "pose/transition.h"

#include <float.h>

float blw_fade_weight(blw_fade fade, blw_time now) {
    const blw_time elapsed = blwi_ticks_subtract(now, fade.started);
    if (elapsed < 0) {
        return fade.from;
    }
    if (elapsed >= fade.duration) {
        return fade.to;
    }
    return (float)(fade.from + ((double)fade.to - fade.from) * ((double)elapsed / (double)fade.duration));
}

blw_fade blw_fade_towards(blw_fade fade, blw_time now, float to, blw_time duration) {
    return (blw_fade){now, duration, blw_fade_weight(fade, now), to};
}

void blwi_layer_weigh(const blw_layer* layer, blwi_lane_group group, blw_time now, float weights[BLWI_CROWD_LANES]) {
    for (size_t lane = 0; lane < group.count; lane++) {
        const size_t character = blwi_lane_character(group, lane);
        float weight = 1.0f;
        if (layer->weights != NULL) {
            weight = *(const float*)blwi_strided_at(layer->weights, layer->weights_stride, sizeof(float), character);
        }
        if (layer->fades != NULL) {
            const blw_fade* fade = blwi_strided_at(layer->fades, layer->fades_stride, sizeof *fade, character);
            weight *= blw_fade_weight(*fade, now);
        }
        weights[lane] = blwi_weight_bound(weight);
    }
    for (size_t lane = group.count; lane < BLWI_CROWD_LANES; lane++) {
        weights[lane] = weights[lane - 1];
    }
}

blw_batch blwi_layer_batch(const blw_crowd* crowd, const blw_layer* layer) {
    blw_batch batch = layer->batch;
    batch.now = crowd->now;
    batch.first = crowd->first;
    batch.count = crowd->count;
    batch.indices = crowd->indices;
    batch.entity_count = crowd->entity_count;
    return batch;
}

static bool is_weight(float weight) {
    return weight >= 0.0f && weight <= FLT_MAX;
}

static blw_result check_weights(const blw_crowd* crowd, const blw_layer* layer, blw_error* error) {
    const blwi_strided array = {"weights",     layer->weights,  layer->weights_stride,
                                sizeof(float), _Alignof(float), false};
    BLWI_TRY(blwi_crowd_check_array(crowd, array, error));
    for (size_t done = 0; done < crowd->count; done++) {
        const size_t i = blwi_crowd_character(crowd, crowd->first + done);
        const float weight = *(const float*)blwi_strided_at(array.data, array.stride, array.size, i);
        BLWI_REQUIRE(is_weight(weight), error, "weights[%zu] is %g, and must be finite and not negative", i,
                     (double)weight);
    }
    return BLW_OK;
}

static blw_result check_fades(const blw_crowd* crowd, const blw_layer* layer, blw_error* error) {
    const blwi_strided array = {"fades",          layer->fades,       layer->fades_stride,
                                sizeof(blw_fade), _Alignof(blw_fade), false};
    BLWI_TRY(blwi_crowd_check_array(crowd, array, error));
    for (size_t done = 0; done < crowd->count; done++) {
        const size_t i = blwi_crowd_character(crowd, crowd->first + done);
        const blw_fade* fade = blwi_strided_at(array.data, array.stride, array.size, i);
        BLWI_REQUIRE(is_weight(fade->from) && is_weight(fade->to), error,
                     "fades[%zu] goes from %g to %g, and a weight must be finite and not negative", i,
                     (double)fade->from, (double)fade->to);
    }
    return BLW_OK;
}

static blw_result check_mask(const blw_skeleton* skeleton, const float* mask, blw_error* error) {
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        BLWI_REQUIRE(mask[joint] >= 0.0f && mask[joint] <= 1.0f, error, "mask[%u] is %g, and must be from 0 to 1",
                     joint, (double)mask[joint]);
    }
    return BLW_OK;
}

static blw_result check_source(const blw_crowd* crowd, const blw_layer* layer, blw_error* error) {
    const blw_skeleton* skeleton = crowd->skeleton;
    BLWI_REQUIRE(layer->clips == NULL || layer->poses == NULL, error, "give clips or poses, not both");
    if (layer->clips == NULL) {
        BLWI_REQUIRE(layer->poses != NULL || crowd->count == 0, error, "clips and poses are both NULL");
        const blwi_reach reach = blwi_crowd_reach(crowd);
        return blwi_poses_check(layer->poses, layer->poses_stride, skeleton->group_count, false, reach.first,
                                reach.count, error);
    }
    const blwi_skeleton_identity baked_for = layer->clips->skeleton;
    BLWI_REQUIRE(baked_for.joints == skeleton->identity.joints &&
                     layer->clips->tables.group_count == skeleton->group_count,
                 error, "clips were baked for another skeleton");
    BLWI_REQUIRE(
        baked_for.rest == skeleton->identity.rest, error,
        "clips were baked for another skeleton, which differs only in its rest pose: see blw_pose_clips_rebind");
    BLWI_REQUIRE(layer->batch.indices == NULL || layer->batch.indices == crowd->indices, error,
                 "batch.indices is given, but a layer works on the crowd's own range and indices");
    const blw_batch batch = blwi_layer_batch(crowd, layer);
    return blwi_batch_check(&batch, layer->clips->lengths.count, error);
}

static blw_result check_layer(const blw_crowd* crowd, const blw_layer* layer, blw_error* error) {
    BLWI_REQUIRE((unsigned)layer->mode <= BLW_LAYER_ADD, error, "mode is %d, which is not a blw_layer_mode",
                 (int)layer->mode);
    BLWI_REQUIRE(layer->reference == NULL || layer->mode == BLW_LAYER_ADD, error,
                 "reference is given, but mode is not BLW_LAYER_ADD");
    BLWI_REQUIRE(!layer->model_space || layer->mode == BLW_LAYER_OVERRIDE, error,
                 "model_space is set, but mode is not BLW_LAYER_OVERRIDE");
    BLWI_TRY(check_source(crowd, layer, error));
    BLWI_TRY(layer->weights != NULL ? check_weights(crowd, layer, error) : BLW_OK);
    BLWI_TRY(layer->fades != NULL ? check_fades(crowd, layer, error) : BLW_OK);
    return layer->mask != NULL ? check_mask(crowd->skeleton, layer->mask, error) : BLW_OK;
}

blw_result blwi_crowd_check(const blw_crowd* crowd, blw_error* error) {
    BLWI_REQUIRE(crowd != NULL, error, "crowd is NULL");
    BLWI_REQUIRE(crowd->skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(crowd->count <= SIZE_MAX - crowd->first, error, "first + count overflows");
    BLWI_TRY(blwi_indices_check("crowd", crowd->indices, crowd->first, crowd->count, crowd->entity_count, error));
    if (crowd->layer_count > BLW_CROWD_MAX_LAYERS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "layer_count is %zu, over the limit of %d", crowd->layer_count,
                         BLW_CROWD_MAX_LAYERS);
    }
    BLWI_REQUIRE(crowd->layers != NULL || crowd->layer_count == 0, error, "layers is NULL");
    BLWI_REQUIRE(crowd->root_axes <= BLW_ROOT_ALL, error, "root_axes is %#x, which has bits that are not BLW_ROOT_*",
                 crowd->root_axes);
    if (crowd->root_axes != 0) {
        BLWI_TRY(blwi_joint_check("root", crowd->root, crowd->skeleton->joint_count, error));
    }
    for (size_t i = 0; i < crowd->layer_count; i++) {
        BLWI_TRY_IN(check_layer(crowd, &crowd->layers[i], error), error, "layers[%zu]", i);
    }
    return crowd->transitions != NULL ? blwi_transitions_check(crowd, false, error) : BLW_OK;
}
