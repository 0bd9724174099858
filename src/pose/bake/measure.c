#include "pose/bake/measure.h"

#include "core/dvector.h"
#include "core/layout.h"
#include "pose/clips.h"

#include <stdlib.h>
#include <string.h>

enum {
    TIMES_AT_ONCE = 16
};

/* The columns of a 3x4 matrix. */
typedef struct model_matrix {
    blwi_dvec3 columns[4];
} model_matrix;

typedef struct blwi_model_pair {
    model_matrix expected;
    model_matrix sampled;
} blwi_model_pair;

static void lay_out(const blw_skeleton* skeleton, blwi_layout* layout, blwi_error_meter* meter) {
    meter->expected = blwi_layout_take(layout, skeleton->joint_count, sizeof(blw_transform[TIMES_AT_ONCE]));
    meter->sampled = blwi_layout_take(layout, skeleton->group_count, sizeof(blw_joint_group));
    meter->models = blwi_layout_take(layout, skeleton->joint_count, sizeof(blwi_model_pair));
    meter->errors = blwi_layout_take(layout, skeleton->joint_count, sizeof(double));
}

/* Neighbouring channels mostly have the same times, which need not be sorted again. */
static bool add_times(const blw_context* context, const uint32_t* times, size_t count, blwi_times* keys) {
    if (keys->count >= count && memcmp(keys->items + keys->count - count, times, count * sizeof *times) == 0) {
        return true;
    }
    if (!BLWI_ARRAY_RESERVE(context, keys, count)) {
        return false;
    }
    memcpy(keys->items + keys->count, times, count * sizeof *times);
    keys->count += count;
    return true;
}

static bool list_times(const blw_context* context, const blwi_clip_source* source, const blwi_pose_draft* draft,
                       blwi_error_meter* meter) {
    meter->keys.count = 0;
    meter->key_count = 0;
    if (!BLWI_ARRAY_PUSH(context, &meter->keys, 0) ||
        (draft->times.count > 0 && !add_times(context, draft->times.items, draft->times.count, &meter->keys))) {
        return false;
    }
    for (size_t i = 0; i < source->keyed_count; i++) {
        const blwi_channels track = blwi_source_track(source, source->keyed[i]);
        if (!blwi_channels_find_corners(context, &track, &meter->corners) ||
            (meter->corners.count > 1 &&
             !add_times(context, meter->corners.items, meter->corners.count, &meter->keys))) {
            return false;
        }
        meter->key_count += meter->corners.count;
    }
    return true;
}

bool blwi_error_meter_open(const blw_context* context, const blwi_clip_source* source, const blwi_pose_draft* draft,
                           blwi_error_meter* meter) {
    if (meter->block == NULL) {
        blwi_layout layout = {0};
        lay_out(source->skeleton, &layout, meter);
        if (!blwi_layout_allocate(&layout, context)) {
            return false;
        }
        meter->block = layout.block;
        lay_out(source->skeleton, &layout, meter);
    }
    if (!list_times(context, source, draft, meter)) {
        return false;
    }
    uint32_t* times = meter->keys.items;
    qsort(times, meter->keys.count, sizeof *times, blwi_compare_u32);
    size_t count = 1;
    for (size_t i = 1; i < meter->keys.count; i++) {
        times[count] = times[i];
        count += times[count] != times[count - 1];
    }
    meter->keys.count = count;
    return true;
}

static blwi_dvec3 apply(const model_matrix* matrix, blwi_dvec3 v) {
    const blwi_dvec3 x = blwi_dvec3_scale(matrix->columns[0], v.at[0]);
    return blwi_dvec3_add(blwi_dvec3_add(x, matrix->columns[1], v.at[1]), matrix->columns[2], v.at[2]);
}

/* As the matrix kernels do it, with no normalising. `parent` may be NULL. */
static model_matrix model_of(const model_matrix* parent, blw_transform local) {
    const double x = local.rotation.x;
    const double y = local.rotation.y;
    const double z = local.rotation.z;
    const double w = local.rotation.w;
    const blwi_dvec3 x_axis = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)}};
    const blwi_dvec3 y_axis = {{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)}};
    const blwi_dvec3 z_axis = {{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    model_matrix model = {{blwi_dvec3_scale(x_axis, local.scale.x), blwi_dvec3_scale(y_axis, local.scale.y),
                           blwi_dvec3_scale(z_axis, local.scale.z), blwi_dvec3_of(local.translation)}};
    if (parent != NULL) {
        for (size_t i = 0; i < 4; i++) {
            model.columns[i] = apply(parent, model.columns[i]);
        }
        model.columns[3] = blwi_dvec3_add(model.columns[3], parent->columns[3], 1.0);
    }
    return model;
}

/* A point v of the shell moves by t + Mv, where t and M are the differences of the matrices' parts. Its square is
 * t.t + 2 (M't).v + v.(M'M)v, and this bounds each term. The Frobenius norm bounds the last. */
static double squared_error(const blwi_model_pair* pair, double radius) {
    blwi_dvec3 difference[4];
    for (size_t i = 0; i < 4; i++) {
        difference[i] = blwi_dvec3_add(pair->sampled.columns[i], pair->expected.columns[i], -1.0);
    }
    double cross_term = 0.0;
    double last_term = 0.0;
    for (size_t i = 0; i < 3; i++) {
        const double with_translation = blwi_dvec3_dot(difference[i], difference[3]);
        const double with_itself = blwi_dvec3_dot(difference[i], difference[i]);
        const double with_next = blwi_dvec3_dot(difference[i], difference[(i + 1) % 3]);
        cross_term += with_translation * with_translation;
        last_term += with_itself * with_itself + 2.0 * with_next * with_next;
    }
    return blwi_dvec3_dot(difference[3], difference[3]) + radius * (2.0 * sqrt(cross_term) + radius * sqrt(last_term));
}

/* `expected` is by joint, and then by time. */
static void read_source(const blwi_clip_source* source, const uint32_t* times, size_t count, blw_transform* expected) {
    const unsigned shift = blwi_lane_shift(blw_timeline_clip_info(source->timeline, source->clip).length);
    blw_sample samples[TIMES_AT_ONCE] = {0};
    for (size_t k = 0; k < count; k++) {
        samples[k] = blw_sample_make(source->clip, (blw_time)times[k] << shift);
    }
    const blw_batch batch = {.count = count, .samples = samples};
    for (size_t i = 0; i < source->keyed_count; i++) {
        const uint32_t channel = source->keyed[i];
        float* joint = (float*)&expected[(size_t)(channel / BLWI_JOINT_PARTS) * TIMES_AT_ONCE];
        const blw_output output = {source->tracks[channel], joint + blwi_part_plane(channel % BLWI_JOINT_PARTS),
                                   sizeof *expected};
        (void)blw_timeline_sample(source->timeline, &batch, &output, 1, NULL);
    }
}

static void measure_at(blwi_error_meter* meter, blwi_measured_clip measured, const uint32_t* times, size_t count) {
    const blw_skeleton* skeleton = measured.source->skeleton;
    const blwi_pose_sample_kernels* kernels = blwi_pose_sample_kernels_for(blwi_context_tier(&measured.set->context));
    blwi_pose_tables tables = measured.set->tables;
    tables.clips = &measured.clip;
    tables.forms = UINT32_MAX;
    read_source(measured.source, times, count, meter->expected);
    for (size_t k = 0; k < count; k++) {
        kernels->sample_poses(&tables, &(uint32_t){0}, &times[k], &(float*){(float*)meter->sampled}, 1);
        for (size_t i = 0; i < skeleton->joint_count; i++) {
            const blw_joint joint = skeleton->order[i];
            const bool is_root = skeleton->parents[joint] == BLW_NONE;
            const blwi_model_pair* parent = is_root ? NULL : &meter->models[skeleton->parents[joint]];
            blwi_model_pair* pair = &meter->models[joint];
            pair->expected =
                model_of(is_root ? NULL : &parent->expected, meter->expected[(size_t)joint * TIMES_AT_ONCE + k]);
            pair->sampled = model_of(is_root ? NULL : &parent->sampled, blw_pose_get(meter->sampled, joint));

            /* Matrices that overflow give NaN, which counts as the largest error. */
            const double squared = squared_error(pair, measured.reaches[joint].shell);
            const double finite = squared < DBL_MAX ? squared : DBL_MAX;
            meter->errors[joint] = finite > meter->errors[joint] ? finite : meter->errors[joint];
        }
    }
}

/* At these fractions of the way from each key to the next. The last key has only the fraction 0. */
static double measure(blwi_error_meter* meter, blwi_measured_clip measured, const double* fractions, size_t count) {
    const blw_skeleton* skeleton = measured.source->skeleton;
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        const blw_transform rest = blw_pose_get(skeleton->rest, joint);
        meter->errors[joint] = 0.0;
        for (size_t k = 0; k < TIMES_AT_ONCE; k++) {
            meter->expected[(size_t)joint * TIMES_AT_ONCE + k] = rest;
        }
    }
    const uint32_t* keys = meter->keys.items;
    const size_t total = (meter->keys.count - 1) * count + 1;
    uint32_t times[TIMES_AT_ONCE];
    for (size_t i = 0; i < total; i++) {
        const size_t key = i / count;
        const bool is_last = i == total - 1;
        times[i % TIMES_AT_ONCE] =
            keys[key] + (is_last ? 0 : (uint32_t)((keys[key + 1] - keys[key]) * fractions[i % count]));
        if (is_last || i % TIMES_AT_ONCE == TIMES_AT_ONCE - 1) {
            measure_at(meter, measured, times, i % TIMES_AT_ONCE + 1);
        }
    }
    double largest = 0.0;
    for (size_t joint = 0; joint < skeleton->joint_count; joint++) {
        meter->errors[joint] = sqrt(meter->errors[joint]);
        largest = meter->errors[joint] > largest ? meter->errors[joint] : largest;
    }
    return largest;
}

double blwi_error_at_keys(blwi_error_meter* meter, blwi_measured_clip measured) {
    return measure(meter, measured, (const double[]){0.0}, 1);
}

/* A chord is furthest from its arc in the middle, and the series for slerp is at its worst at the other two. */
double blwi_error_between_keys(blwi_error_meter* meter, blwi_measured_clip measured) {
    return measure(meter, measured, (const double[]){0.21, 0.5, 0.79}, 3);
}

void blwi_error_meter_free(const blw_context* context, blwi_error_meter* meter) {
    BLWI_ARRAY_FREE(context, &meter->keys);
    BLWI_ARRAY_FREE(context, &meter->corners);
    blwi_release(context, meter->block);
}
