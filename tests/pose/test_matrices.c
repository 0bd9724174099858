#include "pose/fixture.h"
#include "support/heap.h"

#include <math.h>

enum {
    CHARACTERS = 11,
    SKIN_JOINTS = 5
};

static const blw_joint skin_joints[SKIN_JOINTS] = {20, 3, 11, 3, 0};

typedef struct palette {
    float at[VARIED_JOINTS][12];
} palette;

/* A few characters, each at its own time in two blended clips. */
typedef struct troupe {
    rig character;
    blw_skin* skin;
    blw_time started[CHARACTERS];
    blw_transform placements[CHARACTERS];
    blw_layer layers[2];
    blw_crowd crowd;
    pose poses[CHARACTERS];
} troupe;

static blw_skin* make_skin(const blw_context* context, const blw_skeleton* skeleton) {
    random_source random = {3};
    float binds[SKIN_JOINTS * 12];
    for (size_t i = 0; i < COUNT_OF(binds); i++) {
        binds[i] = random_float(&random, -1, 1);
    }
    blw_skin* skin = NULL;
    blw_error error;
    const blw_skin_desc desc = {skeleton, SKIN_JOINTS, skin_joints, binds, BLW_MATRIX_3X4};
    assert_ok(blw_skin_create(context, &desc, &skin, &error), error);
    return skin;
}

static troupe* troupe_create(const blw_context* context) {
    troupe* made = test_zeroed(1, sizeof *made);
    made->character = rig_varied(context, 6);
    made->skin = make_skin(context, made->character.skeleton);
    random_source random = {6};
    for (size_t i = 0; i < CHARACTERS; i++) {
        made->started[i] = random_between(&random, 0, SECOND);
        made->placements[i] = random_transform(&random);
    }
    for (blw_clip i = 0; i < 2; i++) {
        made->layers[i] = (blw_layer){made->character.clips, .batch = {.started = made->started, .clip = i}};
    }
    made->crowd = rig_crowd(&made->character, made->layers, 2, SECOND);
    made->crowd.count = CHARACTERS;
    blw_error error;
    assert_ok(blw_crowd_blend(&made->crowd, made->poses[0].groups, 0, &error), error);
    return made;
}

static void troupe_destroy(troupe* all) {
    blw_skin_destroy(all->skin);
    rig_free(&all->character);
    free(all);
}

static void animate(const blw_crowd* crowd, blw_matrix_output output) {
    blw_error error;
    assert_ok(blw_crowd_animate(crowd, &output, 1, &error), error);
}

TEST(a_childs_matrix_is_its_parents_times_scale_then_rotation_then_translation) {
    const blw_transform rest[] = {{{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}},
                                  {{0, 0, 5}, axis_angle((blw_vec3){0, 0, 1}, 90), {2, 3, 4}}};
    rig character = rig_begin(NULL, 2, (blw_joint[]){1, BLW_NONE}, rest);
    const blw_crowd crowd = rig_crowd(&character, NULL, 0, 0);
    float matrices[2][16];
    animate(&crowd, (blw_matrix_output){.layout = BLW_MATRIX_4X4, .data = matrices[0]});
    const float expected[] = {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 0, 2, 5, 1};
    for (size_t i = 0; i < 16; i++) {
        assert_near(matrices[0][i], expected[i], 1e-6);
    }
    rig_free(&character);
}

TEST(model_world_and_skinning_matrices_match_the_model_in_both_layouts) {
    troupe* all = troupe_create(NULL);
    for (size_t variant = 0; variant < 4; variant++) {
        const blw_matrix_layout layout = variant % 2 == 0 ? BLW_MATRIX_3X4 : BLW_MATRIX_4X4;
        all->crowd.placements = variant < 2 ? NULL : all->placements;
        float models[CHARACTERS][VARIED_JOINTS][17];
        float skinned[CHARACTERS][SKIN_JOINTS][16];
        const blw_matrix_output outputs[] = {
            {.layout = layout, .data = models[0][0], .size = sizeof models, .matrix_stride = sizeof models[0][0]},
            {all->skin, .layout = layout, .data = skinned[0][0], .matrix_stride = sizeof skinned[0][0]}};
        blw_error error;
        assert_ok(blw_crowd_animate(&all->crowd, outputs, 2, &error), error);
        for (size_t i = 0; i < CHARACTERS; i++) {
            const matrix place = matrix_of(variant < 2 ? no_transform : all->placements[i]);
            matrix expected[VARIED_JOINTS];
            for (blw_joint joint = 0; joint < VARIED_JOINTS; joint++) {
                expected[joint] = matrix_product(place, model_matrix(all->character.skeleton, &all->poses[i], joint));
                assert_matrices_near(matrix_read(models[i][joint], layout), expected[joint], 1e-5);
            }
            for (size_t k = 0; k < SKIN_JOINTS; k++) {
                const matrix bind = matrix_read(blw_skin_inverse_binds(all->skin) + 12 * k, BLW_MATRIX_3X4);
                assert_matrices_near(matrix_read(skinned[i][k], layout), matrix_product(expected[skin_joints[k]], bind),
                                     1e-5);
            }
        }
    }
    troupe_destroy(all);
}

TEST(no_byte_between_matrices_or_outside_the_range_is_touched) {
    troupe* all = troupe_create(NULL);
    float buffer[CHARACTERS][SKIN_JOINTS + 1][13];
    float packed[CHARACTERS][SKIN_JOINTS][12];
    float expected[CHARACTERS][SKIN_JOINTS + 1][13];
    memset(buffer, 0x5A, sizeof buffer);
    memset(expected, 0x5A, sizeof expected);
    animate(&all->crowd, (blw_matrix_output){all->skin, .data = packed[0][0]});
    all->crowd.first = 1;
    all->crowd.count = CHARACTERS - 2;
    animate(&all->crowd, (blw_matrix_output){all->skin, .data = buffer[0][0], .stride = sizeof buffer[0],
                                             .matrix_stride = sizeof buffer[0][0]});
    for (size_t i = 1; i < CHARACTERS - 1; i++) {
        for (size_t k = 0; k < SKIN_JOINTS; k++) {
            memcpy(expected[i][k], packed[i][k], sizeof packed[i][k]);
        }
    }
    assert_memory_equal(buffer, expected, sizeof buffer);
    troupe_destroy(all);
}

TEST(a_socket_has_the_full_poses_bits_at_any_time) {
    troupe* all = troupe_create(NULL);
    all->crowd.root = 5;
    all->crowd.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_TURN_Y;
    for (blw_joint joint = 0; joint < VARIED_JOINTS; joint++) {
        all->crowd.now = (blw_time)(joint * 7 % 10) * SECOND / 5;
        float sockets[CHARACTERS][12];
        memset(all->crowd.scratch, 0xFF, all->crowd.scratch_size);
        animate(&all->crowd, (blw_matrix_output){.joints = &joint, .joint_count = 1, .data = sockets[0]});
        palette whole[CHARACTERS];
        animate(&all->crowd, (blw_matrix_output){.data = whole[0].at[0]});
        for (size_t i = 0; i < CHARACTERS; i++) {
            assert_memory_equal(sockets[i], whole[i].at[joint], sizeof sockets[i]);
        }
    }
    troupe_destroy(all);
}

static size_t scratch_written(const blw_crowd* crowd, blw_matrix_output output) {
    memset(crowd->scratch, 0xA5, crowd->scratch_size);
    animate(crowd, output);
    size_t written = 0;
    for (size_t i = 0; i < crowd->scratch_size; i++) {
        written += ((const uint8_t*)crowd->scratch)[i] != 0xA5;
    }
    return written;
}

TEST(a_socket_evaluates_only_its_chain) {
    troupe* all = troupe_create(NULL);
    palette whole[CHARACTERS];
    const blw_joint root = 5;
    assert_int_equal(blw_skeleton_joint_info(all->character.skeleton, root).parent, BLW_NONE);
    const size_t for_all = scratch_written(&all->crowd, (blw_matrix_output){.data = whole[0].at[0]});
    const blw_matrix_output socket = {.joints = &root, .joint_count = 1, .data = whole[0].at[0]};
    assert_in_range(scratch_written(&all->crowd, socket), 1, for_all * 2 / 5);
    troupe_destroy(all);
}

TEST(the_stages_one_by_one_give_the_bits_of_the_one_call) {
    troupe* all = troupe_create(NULL);
    float at_once[CHARACTERS][SKIN_JOINTS][12];
    animate(&all->crowd, (blw_matrix_output){all->skin, .data = at_once[0][0]});

    pose sampled[2][CHARACTERS];
    blw_error error;
    for (size_t i = 0; i < 2; i++) {
        const blw_batch batch = {SECOND, .count = CHARACTERS, .started = all->started, .clip = (blw_clip)i};
        assert_ok(blw_pose_clips_sample(all->character.clips, &batch, sampled[i][0].groups, 0, &error), error);
        all->layers[i] = (blw_layer){.poses = sampled[i][0].groups};
    }
    assert_ok(blw_crowd_blend(&all->crowd, sampled[0][0].groups, 0, &error), error);
    all->crowd.layer_count = 1;
    for (blw_matrix_layout layout = BLW_MATRIX_3X4; layout <= BLW_MATRIX_4X4; layout++) {
        float models[CHARACTERS * VARIED_JOINTS * 16];
        float in_stages[CHARACTERS][SKIN_JOINTS][12];
        animate(&all->crowd, (blw_matrix_output){.layout = layout, .data = models});
        const blw_matrix_output output = {all->skin, .data = in_stages[0][0]};
        assert_ok(blw_skin_apply(&(blw_matrix_input){layout, .data = models}, &output, 0, CHARACTERS, &error), error);
        assert_memory_equal(in_stages, at_once, sizeof at_once);
    }
    troupe_destroy(all);
}

TEST(a_joint_written_between_stages_carries_its_children) {
    rig character = rig_begin(NULL, 3, NULL, NULL);
    pose local = crowd_pose(rig_crowd(&character, NULL, 0, 0));
    local.groups[0].translation[1][1] = 7;
    const blw_crowd crowd = rig_crowd(&character, &(blw_layer){.poses = local.groups}, 1, 0);
    float models[3][12];
    animate(&crowd, (blw_matrix_output){.data = models[0]});
    assert_near(models[0][7], 0, 0);
    assert_near(models[2][7], 7, 0);
    rig_free(&character);
}

TEST(no_call_on_a_crowd_allocates_and_the_stated_scratch_is_enough_at_any_alignment) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    troupe* all = troupe_create(&context);
    const size_t calls = heap.calls;
    all->crowd.scratch_size = blw_crowd_scratch_size(all->character.skeleton, 2);
    char* scratch = test_zeroed(all->crowd.scratch_size + 1, 1);
    all->crowd.scratch = scratch + 1;
    all->crowd.root_axes = BLW_ROOT_ALL;
    palette models[CHARACTERS];
    float skinned[CHARACTERS][SKIN_JOINTS][12];
    const blw_matrix_output output = {all->skin, .data = skinned[0][0]};
    const blw_batch batch = {.count = CHARACTERS, .started = all->started};
    blw_error error;
    animate(&all->crowd, output);
    animate(&all->crowd, (blw_matrix_output){.data = models[0].at[0]});
    assert_ok(blw_skin_apply(&(blw_matrix_input){.data = models[0].at[0]}, &output, 0, CHARACTERS, &error), error);
    assert_ok(blw_pose_clips_sample(all->character.clips, &batch, all->poses[0].groups, 0, &error), error);
    assert_ok(blw_crowd_blend(&all->crowd, all->poses[0].groups, 0, &error), error);
    assert_ok(blw_crowd_root_motion(&all->crowd, 0, all->placements, 0, &error), error);
    assert_int_equal(heap.calls, calls);
    free(scratch);
    troupe_destroy(all);
    assert_int_equal(heap.live_blocks, 0);
}

TEST(a_bad_output_is_refused_by_name) {
    troupe* all = troupe_create(NULL);
    rig other = rig_begin(NULL, VARIED_JOINTS, NULL, NULL);
    blw_skin* other_skin = make_skin(NULL, other.skeleton);
    palette out[CHARACTERS];
    float* data = out[0].at[0];
    const struct {
        blw_matrix_output output;
        blw_result code;
        const char* words;
    } cases[] = {
        {{.data = data, .size = sizeof out - 1}, BLW_ERROR_FULL, "outputs[0]: size is 11087, which is too small"},
        {{.data = NULL}, BLW_ERROR_ARGUMENT, "data is NULL"},
        {{.data = data, .stride = sizeof out[0] - 4}, BLW_ERROR_ARGUMENT, "stride of 1004"},
        {{.data = data, .stride = BLW_SAME}, BLW_ERROR_ARGUMENT, "BLW_SAME"},
        {{.data = data, .layout = BLW_MATRIX_4X4, .matrix_stride = 48}, BLW_ERROR_ARGUMENT, "matrix_stride is 48"},
        {{.data = data, .matrix_stride = 50}, BLW_ERROR_ARGUMENT, "matrix_stride is 50"},
        {{.data = data, .matrix_stride = SIZE_MAX - 3}, BLW_ERROR_ARGUMENT, "matrix_stride"},
        {{.data = data, .layout = (blw_matrix_layout)7}, BLW_ERROR_ARGUMENT, "layout is 7"},
        {{.data = data, .joints = (blw_joint[]){0, 21}, .joint_count = 2}, BLW_ERROR_ARGUMENT, "joints[1] is 21"},
        {{.data = data, .joints = skin_joints}, BLW_ERROR_ARGUMENT, "joint_count is 0"},
        {{.data = data, .joint_count = 1}, BLW_ERROR_ARGUMENT, "joints is NULL"},
        {{all->skin, skin_joints, 1, .data = data}, BLW_ERROR_ARGUMENT, "not both"},
        {{other_skin, .data = data}, BLW_ERROR_ARGUMENT, "skin was made for another skeleton"}};
    blw_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_fails(blw_crowd_animate(&all->crowd, &cases[i].output, 1, &error), error, cases[i].code, cases[i].words);
    }
    const blw_matrix_input none = {0};
    const blw_matrix_output skinned = {all->skin, .data = data};
    assert_fails(blw_skin_apply(&none, &skinned, 0, 1, &error), error, BLW_ERROR_ARGUMENT, "joints: data is NULL");
    assert_fails(blw_skin_apply(&none, &cases[0].output, 0, 1, &error), error, BLW_ERROR_ARGUMENT, "skin is NULL");
    blw_skin_destroy(other_skin);
    rig_free(&other);
    troupe_destroy(all);
}

TEST(a_bad_crowd_is_refused_by_name) {
    troupe* all = troupe_create(NULL);
    blw_crowd crowds[] = {all->crowd, all->crowd, all->crowd, all->crowd, all->crowd, all->crowd};
    crowds[0].scratch_size = blw_crowd_scratch_size(all->character.skeleton, 2) - 1;
    crowds[1].layer_count = BLW_CROWD_MAX_LAYERS + 1;
    crowds[2].scratch = NULL;
    crowds[3].skeleton = NULL;
    crowds[4].layers = NULL;
    crowds[5].placements = all->placements;
    all->placements[10].scale.y = NAN;
    const char* const words[] = {"scratch_size",     "layer_count",    "scratch is NULL",
                                 "skeleton is NULL", "layers is NULL", "placements[10]"};
    for (size_t i = 0; i < COUNT_OF(crowds); i++) {
        const blw_result code = i == 0 ? BLW_ERROR_FULL : i == 1 ? BLW_ERROR_LIMIT : BLW_ERROR_ARGUMENT;
        blw_error error;
        assert_fails(blw_crowd_animate(&crowds[i], NULL, 0, &error), error, code, words[i]);
    }
    troupe_destroy(all);
}

/* What the harness varies for each character. */
typedef struct actor {
    blw_time started[RIG_MAX_LAYERS];
    blw_clip clips[RIG_MAX_LAYERS];
    float weights[RIG_MAX_LAYERS];
    blw_fade fade;
    blw_transform placement;
} actor;

static void cast_at_random(random_source* random, actor* one) {
    const float weights[] = {0, 1e-39f, 2e-6f, 0.3f, 0.7f, 1, 1, 3};
    for (size_t layer = 0; layer < RIG_MAX_LAYERS; layer++) {
        one->started[layer] = random_between(random, -100 * SECOND, 100 * SECOND);
        one->clips[layer] = random_below(random, VARIED_CLIPS + 1);
        one->weights[layer] = weights[random_below(random, COUNT_OF(weights))];
    }
    one->fade = (blw_fade){random_between(random, -2 * SECOND, SECOND), SECOND, 0, 1};
    one->placement = random_transform(random);
}

static void lay_layers(const rig* character, harness_array actors, const float* mask, blw_layer* layers) {
    const blw_layer_mode modes[RIG_MAX_LAYERS] = {BLW_LAYER_BLEND, BLW_LAYER_BLEND, BLW_LAYER_OVERRIDE, BLW_LAYER_ADD};
    const actor* first = actors.data;
    for (size_t i = 0; i < RIG_MAX_LAYERS; i++) {
        layers[i] = (blw_layer){character->clips,
                                {.started = &first->started[i],
                                 .started_stride = actors.stride,
                                 .clips = &first->clips[i],
                                 .clips_stride = actors.stride,
                                 .wrap = BLW_LOOP},
                                .mode = modes[i],
                                .weights = &first->weights[i],
                                .weights_stride = actors.stride,
                                .fades = i == 2 ? &first->fade : NULL,
                                .fades_stride = actors.stride,
                                .mask = i > 0 ? mask : NULL};
    }
}

/* Every index below `count`, in any order. Free it. */
static uint32_t* shuffled(random_source* random, size_t count) {
    uint32_t* indices = test_zeroed(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = random_below(random, i + 1);
        indices[i] = indices[other];
        indices[other] = i;
    }
    return indices;
}

/* What every call on a crowd writes for one character. */
typedef struct results {
    pose blended;
    palette models;
    float skinned[SKIN_JOINTS][12];
    blw_transform motion;
} results;

static void run_every_call(const blw_crowd* crowd, const blw_skin* skin, results* all) {
    const blw_matrix_output models = {.data = all->models.at[0], .stride = sizeof *all};
    const blw_matrix_output skinned = {skin, .data = all->skinned[0], .stride = sizeof *all};
    const blw_matrix_input input = {
        .data = models.data, .stride = sizeof *all, .indices = crowd->indices, .entity_count = crowd->entity_count};
    blw_error error;
    assert_ok(blw_crowd_blend(crowd, all->blended.groups, sizeof *all, &error), error);
    assert_ok(blw_crowd_animate(crowd, &models, 1, &error), error);
    assert_ok(blw_skin_apply(&input, &skinned, crowd->first, crowd->count, &error), error);
    assert_ok(blw_crowd_root_motion(crowd, -SECOND / 8, &all->motion, sizeof *all, &error), error);
}

TEST(listed_characters_get_the_bits_of_a_range_and_no_other_is_read_or_written) {
    enum {
        ALL = 400,
        FIRST = 7,
        LISTED = 265 /* Past a block, and with a lone character at the end. */
    };
    rig character = rig_varied(NULL, 9);
    blw_skin* skin = make_skin(NULL, character.skeleton);
    random_source random = {4};
    actor* actors = test_zeroed(ALL, sizeof *actors);
    pose* poses = test_zeroed(ALL, sizeof *poses);
    for (size_t i = 0; i < ALL; i++) {
        cast_at_random(&random, &actors[i]);
        poses[i] = rig_sample(&character, CLIP_DENSE, random_between(&random, 0, SECOND));
    }
    blw_layer layers[RIG_MAX_LAYERS];
    lay_layers(&character, (harness_array){actors, sizeof *actors}, NULL, layers);
    layers[3].clips = NULL;
    layers[3].poses = poses->groups;
    blw_crowd crowd = rig_crowd(&character, layers, RIG_MAX_LAYERS, 0);
    crowd.placements = &actors->placement;
    crowd.placements_stride = sizeof *actors;
    crowd.root = 5;
    crowd.root_axes = BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
    crowd.count = ALL;
    results* expected = test_zeroed(ALL, sizeof *expected);
    run_every_call(&crowd, skin, expected);

    uint32_t* indices = shuffled(&random, ALL);
    for (size_t place = 0; place < ALL; place++) {
        if (place < FIRST || place >= FIRST + LISTED) {
            memset(&expected[indices[place]], 0, sizeof *expected);
            memset(&actors[indices[place]], 0xFF, sizeof *actors);
            indices[place] = UINT32_MAX;
        }
    }
    crowd.indices = indices;
    crowd.entity_count = ALL;
    crowd.first = FIRST;
    crowd.count = LISTED;
    results* got = test_zeroed(ALL, sizeof *got);
    run_every_call(&crowd, skin, got);
    assert_memory_equal(got, expected, ALL * sizeof *got);
    free(got);
    free(indices);
    free(expected);
    free(poses);
    free(actors);
    blw_skin_destroy(skin);
    rig_free(&character);
}

TEST(a_bad_index_list_is_refused_by_name) {
    rig character = rig_varied(NULL, 9);
    blw_skin* skin = make_skin(NULL, character.skeleton);
    const float weights[] = {1, 1, -1};
    const uint32_t indices[] = {1, 2, 3};
    blw_layer layer = rig_layer(&character, CLIP_DENSE);
    blw_crowd crowd = rig_crowd(&character, &layer, 1, 0);
    palette models[3];
    blw_matrix_output output = {.data = models[0].at[0], .stride = sizeof *models};
    blw_error error;
    crowd.indices = indices;
    crowd.count = 3;
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "needs crowd.entity_count");
    crowd.entity_count = 3;
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "crowd.indices[2] is 3");
    crowd.count = 2;
    output.size = 2 * sizeof *models;
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_FULL, "size is");
    output.size = 0;
    layer.weights = weights;
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "weights[2] is -1");
    layer.weights = NULL;
    layer.batch.indices = indices + 1;
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "layers[0]: batch.indices");
    const blw_matrix_input input = {.data = output.data, .indices = indices, .entity_count = 2};
    output.skin = skin;
    assert_fails(blw_skin_apply(&input, &output, 0, 2, &error), error, BLW_ERROR_ARGUMENT, "joints.indices[1] is 2");
    blw_skin_destroy(skin);
    rig_free(&character);
}

static void animate_in_harness(harness_run* run) {
    if (run->count == 0) {
        return;
    }
    const rig* character = &((const rig*)run->user)[run->context->backend];
    blw_skin* skin = make_skin(run->context, character->skeleton);
    const harness_array actors = harness_input(run, sizeof(actor), _Alignof(actor));
    const harness_array poses = harness_output(run, sizeof(pose), _Alignof(float));
    const harness_array models = harness_output(run, sizeof(palette), _Alignof(float));
    const harness_array skinned = harness_output(run, sizeof(float[SKIN_JOINTS][16]), _Alignof(float));
    const harness_array reskinned = harness_output(run, sizeof(float[SKIN_JOINTS][12]), _Alignof(float));
    const harness_array motions = harness_output(run, sizeof(blw_transform), _Alignof(float));
    for (size_t i = 0; i < run->count; i++) {
        cast_at_random(&run->random, harness_at(actors, i));
    }
    const float mask[VARIED_JOINTS] = {1, 0.5f, 0, 1e-40f, 1, 0.3f, [12] = 1, [20] = 0.1f};
    blw_layer layers[RIG_MAX_LAYERS];
    lay_layers(character, actors, run->count % 2 == 0 ? mask : NULL, layers);
    blw_crowd crowd = rig_crowd(character, layers, RIG_MAX_LAYERS, 0);
    crowd.placements = run->count % 3 == 0 ? &((const actor*)actors.data)->placement : NULL;
    crowd.placements_stride = actors.stride;
    crowd.root = 5;
    crowd.root_axes = BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
    const blw_matrix_output outputs[] = {
        {.data = models.data, .stride = models.stride},
        {skin, .layout = BLW_MATRIX_4X4, .data = skinned.data, .stride = skinned.stride},
        {skin, .data = reskinned.data, .stride = reskinned.stride}};
    uint32_t* indices = run->count % 4 == 1 ? shuffled(&run->random, run->count) : NULL;
    crowd.indices = indices;
    crowd.entity_count = run->count;
    const blw_matrix_input input = {
        .data = models.data, .stride = models.stride, .indices = indices, .entity_count = run->count};
    while (harness_next_range(run, &crowd.first, &crowd.count)) {
        blw_error error;
        assert_ok(blw_crowd_blend(&crowd, poses.data, poses.stride, &error), error);
        assert_ok(blw_crowd_animate(&crowd, outputs, 2, &error), error);
        assert_ok(blw_skin_apply(&input, &outputs[2], crowd.first, crowd.count, &error), error);
        assert_ok(blw_crowd_root_motion(&crowd, -3 * SECOND, motions.data, motions.stride, &error), error);
    }
    free(indices);
    blw_skin_destroy(skin);
}

TEST(every_backend_gives_the_same_bits_at_every_stage) {
    check_on_varied_rigs(animate_in_harness);
}

TEST(rounding_residue_gives_the_same_bits_with_flush_to_zero) {
    const blw_transform rest[] = {{{0, 0, 0}, {1e-20f, 1e-20f, 0, 1}, {1, 1, 1}},
                                  {{1e-25f, 0, 0}, {0, 0, 1e-19f, 1}, {1, 1, 1}}};
    rig character = rig_begin(NULL, 2, NULL, rest);
    const blw_crowd crowd = rig_crowd(&character, NULL, 0, 0);
    float models[2][2 * 12];
    for (size_t flush = 0; flush < 2; flush++) {
        test_flush_to_zero(flush == 0);
        animate(&crowd, (blw_matrix_output){.data = models[flush]});
    }
    assert_memory_equal(models[0], models[1], sizeof models[0]);
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_childs_matrix_is_its_parents_times_scale_then_rotation_then_translation),
        cmocka_unit_test(model_world_and_skinning_matrices_match_the_model_in_both_layouts),
        cmocka_unit_test(no_byte_between_matrices_or_outside_the_range_is_touched),
        cmocka_unit_test(a_socket_has_the_full_poses_bits_at_any_time),
        cmocka_unit_test(a_socket_evaluates_only_its_chain),
        cmocka_unit_test(the_stages_one_by_one_give_the_bits_of_the_one_call),
        cmocka_unit_test(a_joint_written_between_stages_carries_its_children),
        cmocka_unit_test(no_call_on_a_crowd_allocates_and_the_stated_scratch_is_enough_at_any_alignment),
        cmocka_unit_test(a_bad_output_is_refused_by_name),
        cmocka_unit_test(a_bad_crowd_is_refused_by_name),
        cmocka_unit_test(listed_characters_get_the_bits_of_a_range_and_no_other_is_read_or_written),
        cmocka_unit_test(a_bad_index_list_is_refused_by_name),
        cmocka_unit_test(every_backend_gives_the_same_bits_at_every_stage),
        cmocka_unit_test(rounding_residue_gives_the_same_bits_with_flush_to_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
