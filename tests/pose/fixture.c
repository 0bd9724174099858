#include "pose/fixture.h"

#include "billow/ease.h"
#include "billow/transition.h"

#include <math.h>
#include <stdio.h>

static const double radians_per_degree = 3.14159265358979323846 / 180.0;

const blw_transform no_transform = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

typedef struct name {
    char text[32];
} name;

static name track_name(blw_joint joint, rig_part part) {
    const char* const parts[] = {"translation", "rotation", "scale"};
    name made;
    (void)snprintf(made.text, sizeof made.text, "j%u/%s", joint, parts[part]);
    return made;
}

rig rig_begin(const blw_context* context, uint32_t joint_count, const blw_joint* parents, const blw_transform* rest) {
    name texts[RIG_MAX_JOINTS];
    const char* names[RIG_MAX_JOINTS];
    blw_joint chain[RIG_MAX_JOINTS];
    for (blw_joint joint = 0; joint < joint_count; joint++) {
        (void)snprintf(texts[joint].text, sizeof texts[joint].text, "j%u", joint);
        names[joint] = texts[joint].text;
        chain[joint] = joint > 0 ? joint - 1 : BLW_NONE;
    }
    rig character = {.joint_count = joint_count, .builder = blw_timeline_builder_create(NULL)};
    const blw_skeleton_desc desc = {joint_count, parents != NULL ? parents : chain, names, rest};
    blw_error error;
    assert_ok(blw_skeleton_create(context, &desc, &character.skeleton, &error), error);
    character.scratch_size = blw_crowd_scratch_size(character.skeleton, RIG_MAX_LAYERS);
    character.scratch = test_zeroed(character.scratch_size, 1);
    memset(character.scratch, 0xFF, character.scratch_size);
    return character;
}

blw_track rig_track(const rig* character, blw_joint joint, rig_part part) {
    return blw_timeline_builder_find_track(character->builder, track_name(joint, part).text);
}

blw_chain* rig_keys(rig* character, blw_clip clip, blw_joint joint, rig_part part) {
    if (rig_track(character, joint, part) == BLW_NONE) {
        const name track = track_name(joint, part);
        const blw_value_type type = part == ROTATION ? BLW_TYPE_QUAT : BLW_TYPE_VEC3;
        blw_add_track(character->builder, &(blw_track_desc){.name = track.text, .type = type});
    }
    return blw_key_track(character->builder, clip, rig_track(character, joint, part));
}

void rig_bake(rig* character, const blw_context* context) {
    blw_error error;
    assert_ok(blw_timeline_bake(character->builder, &character->timeline, &error), error);
    const blw_pose_clips_desc desc = {.skeleton = character->skeleton, .timeline = character->timeline};
    assert_ok(blw_pose_clips_create(context, &desc, &character->clips, &error), error);
}

void rig_free(rig* character) {
    blw_pose_clips_destroy(character->clips);
    blw_timeline_destroy(character->timeline);
    blw_timeline_builder_destroy(character->builder);
    blw_skeleton_destroy(character->skeleton);
    free(character->scratch);
}

static blw_vec3 random_vec3(random_source* random, float low, float high) {
    const float x = random_float(random, low, high);
    const float y = random_float(random, low, high);
    return (blw_vec3){x, y, random_float(random, low, high)};
}

blw_transform random_transform(random_source* random) {
    const blw_vec3 translation = random_vec3(random, -1.0f, 1.0f);
    const blw_vec3 axis = random_vec3(random, -1.0f, 1.0f);
    const blw_quat rotation = axis_angle(axis, random_float(random, -90.0f, 90.0f));
    const float sign = random_below(random, 2) == 0 ? 1.0f : -1.0f;
    return (blw_transform){translation,
                           {rotation.x * sign, rotation.y * sign, rotation.z * sign, rotation.w * sign},
                           random_vec3(random, 0.8f, 1.25f)};
}

static void key_at_random(blw_chain* keys, blw_clip clip, rig_part part, random_source* random) {
    const blw_easing* const easings[] = {NULL, &blw_ease_in_out, &blw_ease_out};
    blw_time time = clip == CLIP_SPARSE ? random_between(random, 0, SECOND / 4) : 0;
    const size_t key_count = clip == CLIP_STILL ? 1 : clip == CLIP_CURVED ? 3 : 5;
    for (size_t i = 0; i < key_count; i++) {
        const blw_transform value = random_transform(random);
        const blw_transform tangent = random_transform(random);
        const void* const values[] = {&value.translation, &value.rotation, &value.scale};
        const uint32_t kind = random_below(random, 4);
        blw_key_desc key = {.time = time, .value = values[part]};
        if (clip == CLIP_SPARSE && kind == 0) {
            key.interpolation = BLW_INTERPOLATE_STEP;
        } else if (clip == CLIP_CURVED && kind == 3) {
            key.interpolation = BLW_INTERPOLATE_HERMITE;
            key.in_tangent = &tangent.rotation.x;
        } else if (clip == CLIP_CURVED) {
            key.easing = easings[kind];
        }
        blw_key_at(keys, &key);
        time += clip != CLIP_SPARSE ? SECOND / 4 : kind == 1 ? 0 : random_between(random, 1, SECOND / 2);
    }
}

rig rig_varied(const blw_context* context, uint64_t seed) {
    random_source random = {seed};
    blw_joint parents[VARIED_JOINTS];
    blw_transform rest[VARIED_JOINTS];
    for (uint32_t rank = 0; rank < VARIED_JOINTS; rank++) {
        /* 8 and 21 share no factor, so this scatters the ranks over all joints. */
        const blw_joint joint = (rank * 8 + 5) % VARIED_JOINTS;
        parents[joint] = rank < 2 ? BLW_NONE : (random_below(&random, rank) * 8 + 5) % VARIED_JOINTS;
        rest[joint] = random_transform(&random);
    }
    rig character = rig_begin(context, VARIED_JOINTS, parents, rest);
    for (blw_clip clip = 0; clip < VARIED_CLIPS; clip++) {
        blw_add_clip(character.builder, NULL);
        for (uint32_t i = 0; i < 3 * VARIED_JOINTS; i++) {
            if (clip == CLIP_DENSE || random_below(&random, 3) == 0) {
                key_at_random(rig_keys(&character, clip, i / 3, (rig_part)(i % 3)), clip, (rig_part)(i % 3), &random);
            }
        }
    }
    rig_bake(&character, context);
    return character;
}

void check_on_varied_rigs(void (*run)(harness_run* run)) {
    rig rigs[BLW_BACKEND_AVX512 + 1] = {0};
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        rigs[test_backend(i)] = rig_varied(&(blw_context){.backend = test_backend(i)}, 9);
    }
    harness_check((harness_case){.run = run, .user = rigs, .max_count = 300});
    for (size_t i = 0; i < COUNT_OF(rigs); i++) {
        rig_free(&rigs[i]);
    }
}

blw_crowd rig_crowd(const rig* character, const blw_layer* layers, size_t layer_count, blw_time now) {
    return (blw_crowd){.skeleton = character->skeleton,
                       .now = now,
                       .count = 1,
                       .layers = layers,
                       .layer_count = layer_count,
                       .scratch = character->scratch,
                       .scratch_size = character->scratch_size};
}

blw_layer rig_layer(const rig* character, blw_clip clip) {
    static const blw_time zero = 0;
    return (blw_layer){.clips = character->clips,
                       .batch = {.started = &zero, .started_stride = BLW_SAME, .clip = clip}};
}

pose rig_sample(const rig* character, blw_clip clip, blw_time time) {
    pose sampled = {0};
    blw_error error;
    const blw_batch batch = {.count = 1, .elapsed = &time, .clips = &clip};
    assert_ok(blw_pose_clips_sample(character->clips, &batch, sampled.groups, 0, &error), error);
    return sampled;
}

pose crowd_pose(blw_crowd crowd) {
    pose blended = {0};
    blw_error error;
    assert_ok(blw_crowd_blend(&crowd, blended.groups, 0, &error), error);
    return blended;
}

blw_quat axis_angle(blw_vec3 axis, double degrees) {
    const double half = degrees * radians_per_degree / 2;
    const double by = sin(half) / sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
    return (blw_quat){(float)(axis.x * by), (float)(axis.y * by), (float)(axis.z * by), (float)cos(half)};
}

blw_quat quat_product(blw_quat second, blw_quat first) {
    const blw_quat a = second;
    const blw_quat b = first;
    return (blw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

double degrees_between(blw_quat a, blw_quat b) {
    const blw_quat d = quat_product(a, (blw_quat){-b.x, -b.y, -b.z, b.w});
    return 2 * atan2(sqrt((double)d.x * d.x + (double)d.y * d.y + (double)d.z * d.z), fabs((double)d.w)) /
           radians_per_degree;
}

/* Rotates each scaled axis with the sandwich product. */
matrix matrix_of(blw_transform transform) {
    const blw_quat q = transform.rotation;
    const blw_quat axes[] = {{transform.scale.x, 0, 0, 0}, {0, transform.scale.y, 0, 0}, {0, 0, transform.scale.z, 0}};
    matrix made = {
        {{0, 0, 0, transform.translation.x}, {0, 0, 0, transform.translation.y}, {0, 0, 0, transform.translation.z}}};
    for (size_t column = 0; column < 3; column++) {
        const blw_quat rotated = quat_product(quat_product(q, axes[column]), (blw_quat){-q.x, -q.y, -q.z, q.w});
        made.at[0][column] = rotated.x;
        made.at[1][column] = rotated.y;
        made.at[2][column] = rotated.z;
    }
    return made;
}

matrix matrix_product(matrix a, matrix b) {
    matrix product = {{{0, 0, 0, a.at[0][3]}, {0, 0, 0, a.at[1][3]}, {0, 0, 0, a.at[2][3]}}};
    for (size_t i = 0; i < 12; i++) {
        for (size_t k = 0; k < 3; k++) {
            product.at[i / 4][i % 4] += a.at[i / 4][k] * b.at[k][i % 4];
        }
    }
    return product;
}

matrix model_matrix(const blw_skeleton* skeleton, const pose* local, blw_joint joint) {
    matrix model = matrix_of(no_transform);
    for (blw_joint up = joint; up != BLW_NONE; up = blw_skeleton_joint_info(skeleton, up).parent) {
        model = matrix_product(matrix_of(blw_pose_get(local->groups, up)), model);
    }
    return model;
}

matrix matrix_read(const float* elements, blw_matrix_layout layout) {
    matrix read;
    for (size_t i = 0; i < 12; i++) {
        read.at[i / 4][i % 4] = layout == BLW_MATRIX_4X4 ? elements[i % 4 * 4 + i / 4] : elements[i];
    }
    for (size_t column = 0; layout == BLW_MATRIX_4X4 && column < 4; column++) {
        assert_near(elements[column * 4 + 3], column == 3, 0);
    }
    return read;
}

void assert_matrices_near(matrix got, matrix expected, double tolerance) {
    for (size_t i = 0; i < 12; i++) {
        assert_near(got.at[i / 4][i % 4], expected.at[i / 4][i % 4], tolerance);
    }
}

void assert_vec3_near(blw_vec3 got, blw_vec3 expected, double tolerance) {
    assert_near(got.x, expected.x, tolerance);
    assert_near(got.y, expected.y, tolerance);
    assert_near(got.z, expected.z, tolerance);
}

void assert_joint_bits(const pose* got, const blw_joint_group* expected, blw_joint joint) {
    const blw_transform got_joint = blw_pose_get(got->groups, joint);
    const blw_transform expected_joint = blw_pose_get(expected, joint);
    assert_memory_equal(&got_joint, &expected_joint, sizeof got_joint);
}
