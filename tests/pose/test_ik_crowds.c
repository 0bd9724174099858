/* IK as a stage of a crowd: weights, wild values, sockets, errors and backends. */
#include "pose/figure.h"

enum {
    STEPS = 6,
    CHARACTERS = 9
};

/* All that one character gives to the steps of lay_steps. */
typedef struct actor {
    pose animated;
    blw_transform placement;
    blw_ground grounds[2];
    blw_vec3 offset;
    blw_vec3 reach;
    blw_vec3 sight;
    blw_vec3 pole;
    blw_quat rotation;
    float weights[STEPS];
} actor;

typedef struct palette {
    float at[JOINTS][12];
} palette;

static void cast(random_source* random, figure* one, actor* cast_as) {
    contort(random, one);
    *cast_as = (actor){one->animated, .placement = one->placement};
    for (size_t side = 0; side < 2; side++) {
        cast_as->grounds[side].point = draw_vector(random);
        cast_as->grounds[side].normal =
            blwi_dvec3_narrow(transformed(matrix_of(one->placement), (blw_vec3){random_float(random, -1, 1), 2, 0}, 0));
    }
    cast_as->offset = draw_vector(random);
    cast_as->reach = draw_vector(random);
    cast_as->sight = draw_vector(random);
    cast_as->pole = draw_vector(random);
    cast_as->rotation = random_transform(random).rotation;
    for (size_t i = 0; i < STEPS; i++) {
        cast_as->weights[i] = random_float(random, 0.1f, 1.5f);
    }
}

/* Every kind and option. The last step reaches with joints that the aim has turned. */
static blw_crowd lay_steps(const figure* one, const actor* first, size_t stride, blw_layer* layer,
                           blw_ik steps[STEPS]) {
    static const float limits[] = {20, 30, 60};
    static const blw_joint arm[] = {SPINE, CHEST, HAND};
    steps[0] = (blw_ik){BLW_IK_OFFSET, &hips, 1, .targets = &first->offset};
    steps[1] = (blw_ik){BLW_IK_PELVIS, &hips, .joint_count = 1};
    steps[2] = (blw_ik){BLW_IK_TWO_BONE, leg, 3, .axis = x_axis, .soften = 0.1f, .grounds = &first->grounds[0]};
    steps[3] =
        (blw_ik){BLW_IK_TWO_BONE, other_leg, 3, .axis = x_axis, .poles = &first->pole, .grounds = &first->grounds[1]};
    steps[4] = (blw_ik){BLW_IK_AIM,           spine, 3, &first->sight, .poles = &first->pole, .origin = {0, 0.1f, 0.1f},
                        .max_degrees = limits};
    steps[5] = (blw_ik){BLW_IK_TWO_BONE, arm, 3, &first->reach, .axis = z_axis, .rotations = &first->rotation};
    for (size_t i = 0; i < STEPS; i++) {
        steps[i].weights = &first->weights[i];
        steps[i].targets_stride = steps[i].weights_stride = steps[i].poles_stride = stride;
        steps[i].rotations_stride = steps[i].grounds_stride = stride;
    }
    blw_crowd crowd = crowd_of(one, layer, steps, STEPS);
    layer->poses = first->animated.groups;
    crowd.placements = &first->placement;
    layer->poses_stride = crowd.placements_stride = stride;
    return crowd;
}

static pose pose_of(const figure* one, const actor* alone) {
    blw_layer layer;
    blw_ik steps[STEPS];
    return crowd_pose(lay_steps(one, alone, sizeof *alone, &layer, steps));
}

static void animate(const blw_crowd* crowd, blw_matrix_output output) {
    blw_error error;
    assert_ok(blw_crowd_animate(crowd, &output, 1, &error), error);
}

TEST(a_weight_of_zero_keeps_the_bits_and_others_turn_each_joint_part_of_the_way) {
    random_source random = {1};
    figure one = standing();
    for (int trial = 0; trial < 50; trial++) {
        actor alone;
        cast(&random, &one, &alone);
        const float nothing[STEPS] = {0, -1, NAN, 1e-40f, -INFINITY, -0.0f};
        memcpy(alone.weights, nothing, sizeof nothing);
        const pose unweighed = pose_of(&one, &alone);
        assert_memory_equal(&unweighed, &alone.animated, sizeof unweighed);

        float* weight = &alone.weights[4 + trial % 2];
        *weight = trial % 3 == 0 ? INFINITY : 1;
        const pose whole = pose_of(&one, &alone);
        *weight = 0.5f;
        const pose half = pose_of(&one, &alone);
        assert_true(most_turned(&alone.animated, &whole) > 0.1);
        for (blw_joint joint = SPINE; joint <= HEAD; joint++) {
            const double degrees = degrees_turned(&alone.animated, &whole, joint);

            /* An aim that is fading out has a weight of its own as well, and sums of rotations are not quite even. */
            assert_near(degrees_turned(&alone.animated, &half, joint), degrees / 2,
                        trial % 2 == 0 ? 0.1 * degrees + 0.01 : 0.01);
        }
        *weight = 1e-5f;
        const pose hardly = pose_of(&one, &alone);
        assert_near(most_turned(&alone.animated, &hardly), 0, 0.01);
    }
    rig_free(&one.body);
}

static void assert_sound(const pose* solved) {
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        const blw_transform local = blw_pose_get(solved->groups, joint);
        assert_near(blwi_dquat_dot(blwi_dquat_of(local.rotation), blwi_dquat_of(local.rotation)), 1, 1e-5);
        assert_true(isfinite(length_of(blwi_dvec3_of(local.translation))));
    }
}

TEST(no_wild_value_spoils_another_character_or_makes_a_finite_pose_otherwise) {
    random_source random = {2};
    figure one = standing();
    actor actors[CHARACTERS];
    for (size_t i = 0; i < CHARACTERS; i++) {
        cast(&random, &one, &actors[i]);
    }
    blw_layer layer;
    blw_ik steps[STEPS];
    blw_crowd crowd = lay_steps(&one, actors, sizeof *actors, &layer, steps);
    crowd.count = CHARACTERS;
    pose clean[CHARACTERS] = {0};
    pose got[CHARACTERS] = {0};
    blw_error error;
    assert_ok(blw_crowd_blend(&crowd, clean->groups, sizeof *clean, &error), error);

    const float wild[] = {NAN, INFINITY, -3e38f, 1e19f, 1e-40f, 0};
    const actor sound = actors[3];
    for (size_t at = 0; at < sizeof sound; at += sizeof(float)) {
        const bool is_placement = at >= offsetof(actor, placement) && at < offsetof(actor, grounds);
        for (size_t i = 0; !is_placement && i < COUNT_OF(wild); i++) {
            actors[3] = sound;
            memcpy((char*)&actors[3] + at, &wild[i], sizeof(float));
            assert_ok(blw_crowd_blend(&crowd, got->groups, sizeof *got, &error), error);
            if (at >= sizeof(pose)) {
                assert_sound(&got[3]);
            }
            got[3] = clean[3];
            assert_true(memcmp((const void*)got, (const void*)clean, sizeof got) == 0);
        }
    }
    rig_free(&one.body);
}

TEST(bones_and_scales_of_no_size_and_targets_on_a_joint_stay_finite) {
    random_source random = {3};
    figure one = standing();
    for (size_t trial = 0; trial < 4 * (JOINTS + 1); trial++) {
        actor alone;
        cast(&random, &one, &alone);
        const blw_joint joint = (blw_joint)(trial / 4);
        blw_transform changed = joint < JOINTS ? blw_pose_get(alone.animated.groups, joint) : alone.placement;
        changed.scale = trial % 4 == 0 ? (blw_vec3){0, 0, 0} : trial % 4 == 1 ? (blw_vec3){1, 0, 1} : changed.scale;
        changed.translation = trial % 4 == 2 ? (blw_vec3){0, 0, 0} : changed.translation;
        if (joint == JOINTS) {
            alone.placement = changed;
        } else {
            blw_pose_set(alone.animated.groups, joint, changed);
            alone.weights[0] = alone.weights[1] = 0;
            alone.reach = alone.sight = blwi_dvec3_narrow(position(&one, &alone.animated, joint));
        }
        const pose solved = pose_of(&one, &alone);
        assert_sound(&solved);
    }
    rig_free(&one.body);
}

TEST(a_socket_a_lone_character_and_the_stages_all_give_the_bits_of_the_whole_crowd) {
    random_source random = {4};
    figure one = standing();
    actor actors[CHARACTERS];
    for (size_t i = 0; i < CHARACTERS; i++) {
        cast(&random, &one, &actors[i]);
    }
    blw_layer layer;
    blw_ik steps[STEPS];
    blw_crowd crowd = lay_steps(&one, actors, sizeof *actors, &layer, steps);
    crowd.count = CHARACTERS;
    palette whole[CHARACTERS];
    animate(&crowd, (blw_matrix_output){.data = whole[0].at[0]});

    palette got[CHARACTERS];
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        memset(crowd.scratch, 0xFF, crowd.scratch_size);
        animate(&crowd, (blw_matrix_output){.joints = &joint, 1, .data = got[0].at[joint], .stride = sizeof *got});
    }
    assert_memory_equal(got, whole, sizeof got);

    memset(got, 0, sizeof got);
    blw_crowd lone = crowd;
    for (lone.count = 1; lone.first < CHARACTERS; lone.first++) {
        animate(&lone, (blw_matrix_output){.data = got[0].at[0]});
    }
    assert_memory_equal(got, whole, sizeof got);

    blw_error error;
    assert_ok(blw_crowd_blend(&crowd, actors->animated.groups, sizeof *actors, &error), error);
    crowd.ik_count = 0;
    memset(got, 0, sizeof got);
    animate(&crowd, (blw_matrix_output){.data = got[0].at[0]});
    assert_memory_equal(got, whole, sizeof got);
    rig_free(&one.body);
}

TEST(a_bad_step_is_refused_by_name_and_nothing_is_written) {
    figure one = standing();
    const blw_vec3* at = &y_axis;
    const blw_ground ground = {{0, 0, 0}, {0, 1, 0}};
    const blw_joint many[BLW_IK_MAX_JOINTS + 1] = {0};
    const struct {
        blw_ik step;
        const char* words;
    } cases[] = {
        {{(blw_ik_kind)4, leg, 3, .targets = at}, "ik[1]: kind is 4"},
        {{BLW_IK_TWO_BONE, leg, 2, .targets = at}, "joint_count is 2, and BLW_IK_TWO_BONE needs 3"},
        {{BLW_IK_AIM, leg, 0, .targets = at}, "joint_count is 0, and BLW_IK_AIM needs 1"},
        {{BLW_IK_OFFSET, NULL, 1, .targets = at}, "joints is NULL"},
        {{BLW_IK_AIM, (blw_joint[]){HIPS, BLW_NONE}, 2, .targets = at}, "joints[1] is BLW_NONE"},
        {{BLW_IK_TWO_BONE, (blw_joint[]){THIGH, KNEE, OTHER_FOOT}, 3, .targets = at},
         "no chain: joints[2], which is 10 \"j10\", does not hang from 4 \"j4\""},
        {{BLW_IK_AIM, (blw_joint[]){HEAD, CHEST}, 2, .targets = at}, "no chain: joints[1]"},
        {{BLW_IK_AIM, (blw_joint[]){HEAD, HEAD}, 2, .targets = at}, "no chain: joints[1]"},
        {{BLW_IK_TWO_BONE, leg, 3, .targets = at}, "does not show how joint 4 \"j4\" bends"},
        {{BLW_IK_TWO_BONE, leg, 3, .axis = x_axis}, "targets is NULL"},
        {{BLW_IK_TWO_BONE, leg, 3, at, .axis = x_axis, .grounds = &ground}, "grounds take the place of targets"},
        {{BLW_IK_TWO_BONE, leg, 3, at, .axis = x_axis, .soften = 2}, "soften is 2"},
        {{BLW_IK_TWO_BONE, leg, 3, at, .axis = {NAN, 0, 0}}, "axis is NaN"},
        {{BLW_IK_TWO_BONE, leg, 3, at, .axis = x_axis, .poles = at, .poles_stride = 8}, "poles has a stride of 8"},
        {{BLW_IK_AIM, spine, 3, at, .max_degrees = (float[]){1, -1, 1}}, "max_degrees[1] is -1"},
        {{BLW_IK_AIM, spine, 3, at, .soften = 0.1f}, "soften is given, but BLW_IK_AIM has no use for it"},
        {{BLW_IK_PELVIS, &hips, .joint_count = 1}, "ik[1]: BLW_IK_PELVIS needs a later step with grounds"}};
    blw_layer layer;
    blw_ik steps[BLW_CROWD_MAX_IK + 1] = {{BLW_IK_TWO_BONE, leg, 3, .axis = x_axis, .grounds = &ground}};
    blw_crowd crowd = crowd_of(&one, &layer, steps, 2);
    pose written = {0};
    const blw_matrix_output output = {.data = written.groups->translation[0]};
    blw_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        steps[1] = cases[i].step;
        assert_fails(blw_crowd_blend(&crowd, written.groups, 0, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
        assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
    }
    steps[1] = (blw_ik){BLW_IK_AIM, many, COUNT_OF(many), .targets = at};
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_LIMIT, "joint_count is 17");
    crowd.ik_count = COUNT_OF(steps);
    assert_fails(blw_crowd_animate(&crowd, &output, 1, &error), error, BLW_ERROR_LIMIT, "ik_count is 17");
    crowd.ik_count = 1;
    one.placement.scale.x = NAN;
    assert_fails(blw_crowd_blend(&crowd, written.groups, 0, &error), error, BLW_ERROR_ARGUMENT, "placements[0]");
    crowd.ik = NULL;
    assert_fails(blw_crowd_blend(&crowd, written.groups, 0, &error), error, BLW_ERROR_ARGUMENT, "ik is NULL");
    assert_memory_equal(&written, &(pose){0}, sizeof written);
    rig_free(&one.body);
}

static bool animate_with_everything(const void* user) {
    const rig* character = user;
    static const blw_time started[CHARACTERS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    static const blw_clip clips[CHARACTERS] = {0, 1, 2, 3, 0, 1, 2, 3, 0};
    static const float mask[VARIED_JOINTS] = {1, 1, 1};
    static float matrices[CHARACTERS][VARIED_JOINTS][12];
    static pose poses[CHARACTERS];
    const blw_batch batch = {.started = started, .clips = clips, .wrap = BLW_PING_PONG};
    const blw_layer layers[] = {
        {character->clips, .batch = batch},
        {character->clips, .batch = batch},
        {character->clips, batch, .mode = BLW_LAYER_OVERRIDE, .mask = mask, .model_space = true}};
    const blw_ik look = {BLW_IK_AIM, &hips, 1, .targets = &z_axis, .targets_stride = BLW_SAME};
    blw_crowd crowd = rig_crowd(character, layers, COUNT_OF(layers), SECOND / 3);
    crowd.count = CHARACTERS;
    crowd.root_axes = BLW_ROOT_ALL;
    crowd.ik = &look;
    crowd.ik_count = 1;
    return blw_crowd_animate(&crowd, &(blw_matrix_output){.data = matrices[0][0]}, 1, NULL) == BLW_OK &&
           blw_crowd_blend(&crowd, poses->groups, sizeof *poses, NULL) == BLW_OK;
}

TEST(a_crowd_with_ik_takes_under_32_kib_of_stack) {
    test_skip_unless_optimised();
    rig character = rig_varied(NULL, 9);
    assert_in_range(test_stack_depth(animate_with_everything, &character), 1024, 32 * 1024);
    blw_pose_clips_destroy(character.clips);
    const blw_pose_clips_desc desc = {
        .skeleton = character.skeleton, .timeline = character.timeline, .tolerance = 0.05f};
    blw_error error;
    assert_ok(blw_pose_clips_create(NULL, &desc, &character.clips, &error), error);
    assert_in_range(test_stack_depth(animate_with_everything, &character), 1024, 32 * 1024);
    rig_free(&character);
}

/* Some characters stand straight, with residue for numbers, and some have no weight or no finite target. */
static void solve_in_harness(harness_run* run) {
    if (run->count == 0) {
        return;
    }
    blw_transform rest[JOINTS];
    stand(rest);
    figure one = figure_at_rest(run->context, rest);
    const pose straight = one.animated;
    const harness_array actors = harness_input(run, sizeof(actor), _Alignof(actor));
    const harness_array poses = harness_output(run, blw_skeleton_pose_size(one.body.skeleton), _Alignof(float));
    const harness_array matrices = harness_output(run, sizeof(palette), _Alignof(float));
    uint32_t* backwards = test_zeroed(run->count, sizeof *backwards);
    for (size_t i = 0; i < run->count; i++) {
        actor* next = harness_at(actors, i);
        cast(&run->random, &one, next);
        next->weights[i % STEPS] = i % 5 < 3 ? 0 : next->weights[i % STEPS];
        next->reach.x = i % 7 == 6 ? NAN : next->reach.x;
        if (i % 4 == 1) {
            const float residue[] = {1e-10f, 1e-20f, 1e-30f, 1e-39f, 0};
            const float tiny = residue[i % COUNT_OF(residue)];
            next->animated = straight;
            next->placement = no_transform;
            set_rotation(&next->animated, HIPS, (blw_quat){1e-20f, 1e-19f, 0, 1});
            next->grounds[0] = next->grounds[1] = (blw_ground){{0, tiny, 0}, {tiny, 1, tiny}};
            next->offset = (blw_vec3){tiny, tiny, 0};
            next->pole = next->sight = (blw_vec3){tiny, 1.65f, 1};
        }
        backwards[i] = (uint32_t)(run->count - 1 - i);
    }
    blw_layer layer;
    blw_ik steps[STEPS];
    blw_crowd crowd = lay_steps(&one, actors.data, actors.stride, &layer, steps);
    crowd.placements = run->count % 3 == 0 ? NULL : crowd.placements;
    crowd.indices = run->count % 2 == 0 ? NULL : backwards;
    crowd.entity_count = run->count;
    while (harness_next_range(run, &crowd.first, &crowd.count)) {
        blw_error error;
        assert_ok(blw_crowd_blend(&crowd, poses.data, poses.stride, &error), error);
        animate(&crowd, (blw_matrix_output){.data = matrices.data, .stride = matrices.stride});
    }
    free(backwards);
    rig_free(&one.body);
}

TEST(every_backend_gives_the_same_bits) {
    harness_check((harness_case){.run = solve_in_harness, .max_count = 70});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weight_of_zero_keeps_the_bits_and_others_turn_each_joint_part_of_the_way),
        cmocka_unit_test(no_wild_value_spoils_another_character_or_makes_a_finite_pose_otherwise),
        cmocka_unit_test(bones_and_scales_of_no_size_and_targets_on_a_joint_stay_finite),
        cmocka_unit_test(a_socket_a_lone_character_and_the_stages_all_give_the_bits_of_the_whole_crowd),
        cmocka_unit_test(a_bad_step_is_refused_by_name_and_nothing_is_written),
        cmocka_unit_test(a_crowd_with_ik_takes_under_32_kib_of_stack),
        cmocka_unit_test(every_backend_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
