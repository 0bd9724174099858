#include "billow/transition.h"
#include "core/dvector.h"
#include "pose/fixture.h"
#include "simd/pose/transition.h"
#include "support/baked.h"

#include <math.h>

/* In each clip of make_spinner, each joint turns about an axis and slides along a line, at even rates. */
enum {
    JOINTS = 10,
    CLIPS = 4,
    CLIP_SECONDS = 4,
    RECORD_WORDS = 128
};

static const double degrees_per_radian = 180.0 / 3.14159265358979323846;

typedef struct movement {
    blw_transform start;
    blw_vec3 axis;
    double degrees_a_second;
    blw_vec3 velocity;
} movement;

typedef struct spinner {
    rig character;
    movement movements[CLIPS][JOINTS];
} spinner;

/* All that a host holds. */
typedef struct actor {
    blw_time started;
    blw_clip clip;
    uint64_t record[RECORD_WORDS];
} actor;

static blw_quat rotation_at(const movement* moving, double seconds) {
    return quat_product(axis_angle(moving->axis, moving->degrees_a_second * seconds), moving->start.rotation);
}

static blw_vec3 translation_at(const movement* moving, double seconds) {
    return blwi_dvec3_narrow(
        blwi_dvec3_add(blwi_dvec3_of(moving->start.translation), blwi_dvec3_of(moving->velocity), seconds));
}

static void key_movement(rig* character, blw_clip clip, blw_joint joint, const movement* moving) {
    blw_chain* rotations = rig_keys(character, clip, joint, ROTATION);
    blw_chain* translations = rig_keys(character, clip, joint, TRANSLATION);
    for (int key = 0; key <= 30 * CLIP_SECONDS; key++) {
        blw_key_quat(rotations, rotation_at(moving, key / 30.0), key > 0 ? SECOND / 30 : 0, NULL);
        blw_key_vec3(translations, translation_at(moving, key / 30.0), key > 0 ? SECOND / 30 : 0, NULL);
    }
    blw_key_vec3(rig_keys(character, clip, joint, SCALE), moving->start.scale, 0, NULL);
}

static void bake_spinner(spinner* made) {
    made->character = rig_begin(NULL, JOINTS, NULL, NULL);
    for (blw_clip clip = 0; clip < CLIPS; clip++) {
        blw_add_clip(made->character.builder, NULL);
        for (blw_joint joint = 0; joint < JOINTS; joint++) {
            key_movement(&made->character, clip, joint, &made->movements[clip][joint]);
        }
    }
    rig_bake(&made->character, NULL);
    assert_true(blw_transition_size(made->character.skeleton) <= sizeof(uint64_t[RECORD_WORDS]));
}

static spinner make_spinner(void) {
    spinner made;
    random_source random = {3};
    for (size_t i = 0; i < (size_t)CLIPS * JOINTS; i++) {
        movement* moving = &made.movements[i / JOINTS][i % JOINTS];
        moving->start = random_transform(&random);
        moving->axis = random_transform(&random).translation;
        moving->degrees_a_second = random_float(&random, 50, 300);
        moving->velocity = random_transform(&random).translation;
    }
    bake_spinner(&made);
    return made;
}

static blw_layer layer_of(const rig* character, const actor* self) {
    return (blw_layer){.clips = character->clips, .batch = {.started = &self->started, .clips = &self->clip}};
}

static blw_crowd crowd_of(const rig* character, const blw_layer* layer, actor* self, blw_time now) {
    blw_crowd crowd = rig_crowd(character, layer, 1, now);
    crowd.transitions = (blw_transition*)self->record;
    return crowd;
}

static pose pose_of(const rig* character, actor* self, blw_time now) {
    const blw_layer layer = layer_of(character, self);
    return crowd_pose(crowd_of(character, &layer, self, now));
}

static void start(blw_crowd crowd, const blw_layer* from, blw_time duration) {
    blw_error error;
    const blw_transition_desc desc = {.from = from, .from_count = 1, .duration = duration};
    assert_ok(blw_crowd_start_transitions(&crowd, &desc, &error), error);
}

static void play(const rig* character, actor* self, blw_clip clip, blw_time now, blw_time duration) {
    const actor was = *self;
    self->clip = clip;
    self->started = now;
    const blw_layer from = layer_of(character, &was);
    const blw_layer to = layer_of(character, self);
    start(crowd_of(character, &to, self, now), &from, duration);
}

static blwi_dquat difference(blw_quat a, blw_quat b) {
    const blwi_dquat between = blwi_dquat_multiply(blwi_dquat_of(a), blwi_dquat_invert(blwi_dquat_of(b)));
    return between.w < 0 ? (blwi_dquat){blwi_dvec3_scale(between.axis, -1), -between.w} : between;
}

static double distance(blwi_dvec3 a, blwi_dvec3 b) {
    const blwi_dvec3 between = blwi_dvec3_add(a, b, -1);
    return sqrt(blwi_dvec3_dot(between, between));
}

/* A second, from the parabola through three poses at even steps. */
static blwi_dvec3 velocity_of(const pose* poses, double step, blw_joint joint, rig_part part) {
    const blw_transform first = blw_pose_get(poses[0].groups, joint);
    blwi_dvec3 changes[2];
    for (size_t i = 0; i < 2; i++) {
        const blw_transform later = blw_pose_get(poses[i + 1].groups, joint);
        const blwi_dvec3 moved = blwi_dvec3_add(blwi_dvec3_of(later.translation), blwi_dvec3_of(first.translation), -1);
        changes[i] = part == ROTATION ? blwi_dvec3_scale(difference(later.rotation, first.rotation).axis, 2) : moved;
    }
    return blwi_dvec3_add(blwi_dvec3_scale(changes[0], 2 / step), changes[1], -0.5 / step);
}

static void assert_poses_near(const pose* got, const pose* expected, double degrees, double length) {
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        const blw_transform a = blw_pose_get(got->groups, joint);
        const blw_transform b = blw_pose_get(expected->groups, joint);
        assert_near(degrees_between(a.rotation, b.rotation), 0, degrees);
        assert_vec3_near(a.translation, b.translation, length);
        assert_vec3_near(a.scale, b.scale, length);
    }
}

/* Joints here turn at up to 5 radians a second. */
static void assert_same_velocities(const pose* a, const pose* b, double step) {
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        assert_near(distance(velocity_of(a, step, joint, ROTATION), velocity_of(b, step, joint, ROTATION)), 0, 0.08);
        assert_near(distance(velocity_of(a, step, joint, TRANSLATION), velocity_of(b, step, joint, TRANSLATION)), 0,
                    0.04);
    }
}

TEST(no_interruption_makes_a_jump_in_pose_or_velocity) {
    spinner made = make_spinner();
    random_source random = {5};
    actor self = {0};
    blw_time now = SECOND;
    const blw_time step = SECOND / 500;
    for (int i = 0; i < 300; i++) {
        now += i % 7 == 0 ? 0 : random_between(&random, 1, i % 3 == 0 ? step : SECOND / 2);
        pose poses[2][3];
        for (size_t side = 0; side < 2; side++) {
            if (side == 1) {
                play(&made.character, &self, random_below(&random, CLIPS), now,
                     random_between(&random, SECOND * 3 / 4, SECOND));
            }
            for (blw_time k = 0; k < 3; k++) {
                poses[side][k] = pose_of(&made.character, &self, now + k * step);
            }
        }
        assert_poses_near(&poses[1][0], &poses[0][0], 0.001, 1e-5);
        assert_same_velocities(poses[0], poses[1], blw_to_seconds(step));
    }
    rig_free(&made.character);
}

static blwi_dvec3 rodrigues_between(const movement* from, const movement* to, double seconds) {
    const blwi_dquat offset = difference(rotation_at(from, 1 + seconds), rotation_at(to, seconds));
    return blwi_dvec3_scale(offset.axis, 1 / (1 + offset.w));
}

TEST(it_follows_a_model_in_double_and_ends_on_the_new_clips_bits) {
    spinner made = make_spinner();
    actor self = {0};
    const double duration = 0.4;
    play(&made.character, &self, 1, SECOND, blw_seconds(duration));
    for (int frame = 0; frame < 24; frame++) {
        const double seconds = frame / 60.0;
        const double u = seconds / duration;
        const double kept = 1 - 6 * u * u + 8 * pow(u, 3) - 3 * pow(u, 4);
        const double carried = seconds * pow(1 - u, 3);
        const pose got = pose_of(&made.character, &self, SECOND + blw_frames(frame, 60));
        for (blw_joint joint = 0; joint < JOINTS; joint++) {
            const movement* from = &made.movements[0][joint];
            const movement* to = &made.movements[1][joint];
            const blwi_dvec3 change =
                blwi_dvec3_add(rodrigues_between(from, to, 0.001), rodrigues_between(from, to, -0.001), -1);
            const blwi_dvec3 p =
                blwi_dvec3_add(blwi_dvec3_scale(rodrigues_between(from, to, 0), kept), change, carried / 0.002);
            const double degrees = 4 * atan(sqrt(blwi_dvec3_dot(p, p))) * degrees_per_radian;
            const blw_quat expected = quat_product(axis_angle(blwi_dvec3_narrow(p), degrees), rotation_at(to, seconds));
            const blw_transform local = blw_pose_get(got.groups, joint);
            assert_near(degrees_between(local.rotation, expected), 0, 0.05);
            assert_near(local.translation.y,
                        translation_at(to, seconds).y + kept * (translation_at(from, 1).y - to->start.translation.y) +
                            carried * (from->velocity.y - to->velocity.y),
                        1e-4);
            assert_near(local.scale.z, to->start.scale.z + kept * (from->start.scale.z - to->start.scale.z), 1e-5);
        }
    }
    const pose ended = pose_of(&made.character, &self, SECOND + blw_seconds(duration));
    const pose plain = rig_sample(&made.character, 1, blw_seconds(duration));
    assert_memory_equal(&ended, &plain, sizeof plain);
    rig_free(&made.character);
}

/* The new clip passes half a turn from the old one twice in the transition, and starts at every angle from it. */
TEST(a_spin_does_not_flip) {
    spinner made;
    for (size_t i = 0; i < (size_t)CLIPS * JOINTS; i++) {
        made.movements[i / JOINTS][i % JOINTS] = (movement){no_transform, {0, 1, 0}, i < JOINTS ? 0 : 1440, {0, 0, 0}};
    }
    bake_spinner(&made);
    for (int eighth = 0; eighth < 8; eighth++) {
        actor self = {.clip = 1, .started = -eighth * SECOND / 32};
        const blw_layer from = rig_layer(&made.character, 0);
        const blw_layer to = layer_of(&made.character, &self);
        start(crowd_of(&made.character, &to, &self, 0), &from, SECOND / 2);
        blw_quat last = no_transform.rotation;
        for (blw_time now = 0; now < SECOND; now += SECOND / 1000) {
            const pose got = pose_of(&made.character, &self, now);
            const blw_quat rotation = blw_pose_get(got.groups, 0).rotation;
            assert_near(degrees_between(rotation, last), 0, 2.6);
            last = rotation;
        }
    }
    rig_free(&made.character);
}

TEST(elapsed_times_playheads_and_fades_have_their_velocities) {
    spinner made = make_spinner();
    const blw_time step = SECOND / 500;
    const float speed = 0.5f;
    const blw_playhead playhead = {.offset = SECOND, .speed = -0.5f};
    const blw_fade fade = {.started = SECOND / 2, .duration = 2 * SECOND, .to = 1};
    blw_time elapsed = SECOND;
    const blw_layer from[] = {{.clips = made.character.clips, .batch = {.elapsed = &elapsed, .speeds = &speed}},
                              {.clips = made.character.clips,
                               .batch = {.playheads = &playhead, .clip = 2},
                               .mode = BLW_LAYER_OVERRIDE,
                               .fades = &fade}};
    actor self = {.clip = 1, .started = SECOND};
    const blw_layer to = layer_of(&made.character, &self);
    const blw_crowd crowd = crowd_of(&made.character, &to, &self, SECOND);
    blw_error error;
    assert_ok(blw_crowd_start_transitions(&crowd, &(blw_transition_desc){from, 2, SECOND, NULL, 0}, &error), error);
    pose poses[2][3];
    for (blw_time k = 0; k < 3; k++) {
        elapsed = SECOND + k * step;
        poses[0][k] = crowd_pose(rig_crowd(&made.character, from, 2, elapsed));
        poses[1][k] = pose_of(&made.character, &self, elapsed);
    }
    assert_poses_near(&poses[1][0], &poses[0][0], 0.001, 1e-5);
    assert_same_velocities(poses[0], poses[1], blw_to_seconds(step));
    rig_free(&made.character);
}

TEST(a_jump_at_the_end_of_a_loop_is_no_velocity) {
    spinner made = make_spinner();
    blw_layer from = rig_layer(&made.character, 0);
    from.batch.wrap = BLW_LOOP;
    pose halfway[2];
    for (size_t i = 0; i < 2; i++) {
        const blw_time now = CLIP_SECONDS * SECOND - (i == 0 ? SECOND / 500 : 100);
        actor self = {.clip = 1, .started = now};
        const blw_layer to = layer_of(&made.character, &self);
        start(crowd_of(&made.character, &to, &self, now), &from, SECOND / 5);
        halfway[i] = pose_of(&made.character, &self, now + SECOND / 10);
    }
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        assert_vec3_near(blw_pose_get(halfway[1].groups, joint).translation,
                         blw_pose_get(halfway[0].groups, joint).translation, 0.002);
    }
    rig_free(&made.character);
}

static blw_transform root_motion(const rig* character, actor* self, blw_time since, blw_time now) {
    const blw_layer layer = layer_of(character, self);
    blw_crowd crowd = crowd_of(character, &layer, self, now);
    crowd.root_axes = BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
    blw_transform motion;
    blw_error error;
    assert_ok(blw_crowd_root_motion(&crowd, since, &motion, 0, &error), error);
    return motion;
}

TEST(root_motion_keeps_its_velocity_and_comes_to_the_new_clips) {
    spinner made;
    for (size_t i = 0; i < (size_t)CLIPS * JOINTS; i++) {
        made.movements[i / JOINTS][i % JOINTS] =
            (movement){no_transform, {0, 1, 0}, i / JOINTS == 2 ? 90 : 0, {0, 0, i / JOINTS == 1 ? 3.0f : 0}};
    }
    bake_spinner(&made);
    const rig* character = &made.character;
    for (blw_clip moving = 1; moving <= 2; moving++) {
        const double metres = moving == 1 ? 3 : 0;
        const double degrees = moving == 2 ? 90 : 0;
        actor self = {.started = SECOND};
        const blw_layer from = rig_layer(character, moving);
        const blw_layer to = layer_of(character, &self);
        blw_crowd crowd = crowd_of(character, &to, &self, SECOND);
        crowd.root_axes = BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
        start(crowd, &from, SECOND / 2);
        const blw_transform first = root_motion(character, &self, SECOND, SECOND + SECOND / 1000);
        assert_near(first.translation.z * 1000, metres, 0.005);
        assert_near(degrees_between(first.rotation, axis_angle((blw_vec3){0, 1, 0}, degrees / 1000)) * 1000, 0, 0.1);

        /* The mean of (1 - u)^3 (1 + 3u) is 0.4. */
        blw_transform placement = no_transform;
        for (blw_time now = SECOND; now < 2 * SECOND; now += SECOND / 7) {
            placement = blw_placement_advance(placement, root_motion(character, &self, now, now + SECOND / 7));
        }
        assert_near(placement.translation.z, metres * 0.2, 0.001);
        assert_near(degrees_between(placement.rotation, axis_angle((blw_vec3){0, 1, 0}, degrees * 0.2)), 0, 0.02);

        /* An interruption takes over what is left, which is 5/16 half way. */
        crowd.now = SECOND + SECOND / 4;
        start(crowd, &to, SECOND);
        assert_near(root_motion(character, &self, crowd.now, crowd.now + SECOND / 1000).translation.z * 1000,
                    metres * 5 / 16, 0.01);
    }
    rig_free(&made.character);
}

TEST(zeros_and_no_duration_are_a_cut) {
    spinner made = make_spinner();
    actor self = {.clip = 1};
    const pose plain = rig_sample(&made.character, 1, 0);
    pose got = pose_of(&made.character, &self, 0);
    assert_memory_equal(&got, &plain, sizeof plain);
    play(&made.character, &self, 2, SECOND, SECOND);
    play(&made.character, &self, 1, SECOND + 5, 0);
    got = pose_of(&made.character, &self, SECOND + 5);
    assert_memory_equal(&got, &plain, sizeof plain);
    rig_free(&made.character);
}

enum {
    CROWD = 11
};

typedef struct company {
    actor actors[CROWD];
    pose from[CROWD];
    pose shown[CROWD];
    float matrices[CROWD][JOINTS][12];
} company;

static blw_crowd start_company(const rig* character, const blw_layer* to, company* all, const uint32_t* indices,
                               size_t count) {
    const blw_layer from = {.poses = all->from[0].groups, .poses_stride = sizeof(pose)};
    blw_crowd crowd = crowd_of(character, to, all->actors, 0);
    crowd.transitions_stride = sizeof(actor);
    crowd.indices = indices;
    crowd.entity_count = CROWD;
    crowd.count = count;
    start(crowd, &from, SECOND);
    crowd.indices = NULL;
    crowd.count = CROWD;
    crowd.now = SECOND / 3;
    blw_error error;
    assert_ok(blw_crowd_blend(&crowd, all->shown[0].groups, sizeof(pose), &error), error);
    assert_ok(blw_crowd_animate(&crowd, &(blw_matrix_output){.data = all->matrices[0][0]}, 1, &error), error);
    return crowd;
}

static company* make_company(const rig* character) {
    company* all = test_zeroed(1, sizeof *all);
    for (size_t i = 0; i < CROWD; i++) {
        all->from[i] = rig_sample(character, 0, (blw_time)i * SECOND / 4);
    }
    return all;
}

TEST(a_nan_spoils_no_other_character_and_does_not_last) {
    spinner made = make_spinner();
    const blw_layer to = rig_layer(&made.character, 1);
    company* clean = make_company(&made.character);
    company* spoilt = make_company(&made.character);
    spoilt->from[3].groups[0].rotation[1][2] = NAN;
    spoilt->from[3].groups[0].translation[0][4] = INFINITY;
    start_company(&made.character, &to, clean, NULL, CROWD);
    start_company(&made.character, &to, spoilt, NULL, CROWD);
    for (size_t i = 0; i < CROWD; i++) {
        assert_true(i == 3 ||
                    memcmp(&clean->actors[i].record, &spoilt->actors[i].record, sizeof(uint64_t[RECORD_WORDS])) == 0);
        for (size_t k = 0; k < (size_t)JOINTS * 12; k++) {
            const float got = spoilt->matrices[i][k / 12][k % 12];
            assert_true(i == 3 ? isfinite(got) : got == clean->matrices[i][k / 12][k % 12]);
        }
    }
    free(clean);
    free(spoilt);
    rig_free(&made.character);
}

TEST(a_list_starts_only_its_characters_and_a_socket_has_the_whole_poses_bits) {
    spinner made = make_spinner();
    const blw_layer to = rig_layer(&made.character, 1);
    company* every = make_company(&made.character);
    company* some = make_company(&made.character);
    const uint32_t listed[] = {9, 2, 6};
    start_company(&made.character, &to, every, NULL, CROWD);
    const blw_crowd crowd = start_company(&made.character, &to, some, listed, COUNT_OF(listed));
    const pose plain = rig_sample(&made.character, 1, crowd.now);
    float sockets[CROWD][12];
    const blw_joint joint = 5;
    blw_error error;
    const blw_matrix_output output = {.joints = &joint, .joint_count = 1, .data = sockets[0]};
    assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
    for (size_t i = 0; i < CROWD; i++) {
        assert_memory_equal(&some->shown[i], i == 9 || i == 2 || i == 6 ? &every->shown[i] : &plain, sizeof plain);
        assert_memory_equal(sockets[i], some->matrices[i][joint], sizeof sockets[i]);
    }
    free(every);
    free(some);
    rig_free(&made.character);
}

/* The record is of the spinner's change from clip 0 to clip 1, which starts at one second and lasts 0.3. */
TEST(a_saved_record_of_version_1_goes_on_and_a_newer_one_is_a_cut) {
    blw_error error;
    spinner made = make_spinner();
    actor fresh = {0};
    play(&made.character, &fresh, 1, SECOND, blw_seconds(0.3));
    actor loaded = {.started = SECOND, .clip = 1};
    const blw_time now = blw_seconds(1.1);
    const pose cut = pose_of(&made.character, &loaded, now);

    const test_file file = test_file_read("v1/transition.blw");
    const void* bytes = NULL;
    size_t size = 0;
    assert_ok(blw_bytes_load(&file.opened, "record", &bytes, &size, &error), error);
    assert_int_equal(size, blw_transition_size(made.character.skeleton));
    memcpy(loaded.record, bytes, size);
    const pose expected = pose_of(&made.character, &fresh, now);
    pose got = pose_of(&made.character, &loaded, now);
    assert_poses_near(&got, &expected, 0.01, 1e-4);
    assert_memory_not_equal(got.groups, cut.groups, sizeof *cut.groups);

    ((blwi_transition_head*)loaded.record)->version++;
    got = pose_of(&made.character, &loaded, now);
    assert_memory_equal(got.groups, cut.groups, sizeof *cut.groups);
    free(file.bytes);
    rig_free(&made.character);
}

TEST(mistakes_are_named_and_change_nothing) {
    spinner made = make_spinner();
    actor self = {0};
    const blw_layer layer = layer_of(&made.character, &self);
    const blw_layer bad = rig_layer(&made.character, 99);
    const blw_layer many[RIG_MAX_LAYERS + 1] = {layer, layer, layer, layer, layer};
    const blw_crowd good = crowd_of(&made.character, &layer, &self, 1);
    const blw_transition_desc desc = {.from = &layer, .from_count = 1, .duration = SECOND};
    blw_error error;
    assert_fails(blw_crowd_start_transitions(NULL, &desc, &error), error, BLW_ERROR_ARGUMENT, "crowd is NULL");
    assert_fails(blw_crowd_start_transitions(&good, NULL, &error), error, BLW_ERROR_ARGUMENT, "desc is NULL");
    assert_fails(blw_crowd_start_transitions(&good, &(blw_transition_desc){.from = &bad, .from_count = 1}, &error),
                 error, BLW_ERROR_ARGUMENT, "from: layers[0]: batch.clip is 99");
    assert_fails(blw_crowd_start_transitions(&good, &(blw_transition_desc){.from = many, .from_count = 5}, &error),
                 error, BLW_ERROR_FULL, "blw_crowd_scratch_size is");
    blw_crowd crowd = good;
    crowd.transitions = NULL;
    assert_fails(blw_crowd_start_transitions(&crowd, &desc, &error), error, BLW_ERROR_ARGUMENT, "transitions is NULL");
    crowd = good;
    crowd.transitions_stride = sizeof(blw_transition);
    assert_fails(blw_crowd_animate(&crowd, NULL, 0, &error), error, BLW_ERROR_ARGUMENT, "transitions has a stride");
    crowd.transitions_stride = BLW_SAME;
    assert_fails(blw_crowd_start_transitions(&crowd, &desc, &error), error, BLW_ERROR_ARGUMENT, "BLW_SAME");
    crowd = good;
    crowd.indices = &(const uint32_t){1};
    crowd.entity_count = 1;
    assert_fails(blw_crowd_start_transitions(&crowd, &desc, &error), error, BLW_ERROR_ARGUMENT, "indices[0] is 1");
    crowd.indices = (const uint32_t[]){0, 0};
    crowd.count = 2;
    assert_fails(blw_crowd_start_transitions(&crowd, &desc, &error), error, BLW_ERROR_ARGUMENT,
                 "indices[1] lists character 0 again");
    assert_fails(blw_crowd_start_transitions(&good, &(blw_transition_desc){.from = &layer}, &error), error,
                 BLW_ERROR_ARGUMENT, "from_count is 0");
    assert_memory_equal(self.record, (uint64_t[RECORD_WORDS]){0}, sizeof self.record);
    rig_free(&made.character);
}

static void run_transitions(harness_run* run) {
    const rig* character = (const rig*)run->user + run->context->backend;
    const size_t size = blw_transition_size(character->skeleton);
    const harness_array records = harness_output(run, size, _Alignof(blw_transition));
    const harness_array started = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    const harness_array durations = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    const harness_array clips = harness_input(run, sizeof(blw_clip), _Alignof(blw_clip));
    const harness_array poses = harness_output(run, sizeof(pose), _Alignof(float));
    const harness_array matrices = harness_output(run, sizeof(float[VARIED_JOINTS][12]), _Alignof(float));
    const harness_array motions = harness_output(run, sizeof(blw_transform), _Alignof(float));
    for (size_t i = 0; i < run->count; i++) {
        memset(harness_at(records, i), 0, size);
        *(blw_time*)harness_at(started, i) = random_between(&run->random, -SECOND, 0);
        *(blw_time*)harness_at(durations, i) = random_between(&run->random, -SECOND / 10, SECOND / 2);
        *(blw_clip*)harness_at(clips, i) = random_below(&run->random, VARIED_CLIPS);
    }
    const blw_layer layers[] = {{.clips = character->clips,
                                 .batch = {.started = started.data,
                                           .started_stride = started.stride,
                                           .clips = clips.data,
                                           .clips_stride = clips.stride,
                                           .wrap = BLW_LOOP}},
                                rig_layer(character, CLIP_SPARSE)};
    blw_crowd crowd = rig_crowd(character, layers, 1, 0);
    crowd.transitions = records.data;
    crowd.transitions_stride = records.stride;
    crowd.root = 5;
    crowd.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_TURN_Y;
    crowd.root_side = (blw_vec3){1, 0, 0.5f};
    blw_error error;
    for (size_t turn = 0; turn < 2; turn++) {
        crowd.layers = &layers[1 - turn];
        const blw_transition_desc desc = {&layers[turn], 1, 0, durations.data, durations.stride};
        while (harness_next_range(run, &crowd.first, &crowd.count)) {
            assert_ok(blw_crowd_start_transitions(&crowd, &desc, &error), error);
        }
        crowd.now += SECOND / 10;
    }
    const blw_matrix_output output = {.data = matrices.data, .stride = matrices.stride};
    while (harness_next_range(run, &crowd.first, &crowd.count)) {
        assert_ok(blw_crowd_blend(&crowd, poses.data, poses.stride, &error), error);
        assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
        assert_ok(blw_crowd_root_motion(&crowd, crowd.now - SECOND / 20, motions.data, motions.stride, &error), error);
    }
}

TEST(every_backend_and_range_gives_the_same_bits) {
    check_on_varied_rigs(run_transitions);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_interruption_makes_a_jump_in_pose_or_velocity),
        cmocka_unit_test(it_follows_a_model_in_double_and_ends_on_the_new_clips_bits),
        cmocka_unit_test(a_spin_does_not_flip),
        cmocka_unit_test(elapsed_times_playheads_and_fades_have_their_velocities),
        cmocka_unit_test(a_jump_at_the_end_of_a_loop_is_no_velocity),
        cmocka_unit_test(root_motion_keeps_its_velocity_and_comes_to_the_new_clips),
        cmocka_unit_test(zeros_and_no_duration_are_a_cut),
        cmocka_unit_test(a_nan_spoils_no_other_character_and_does_not_last),
        cmocka_unit_test(a_list_starts_only_its_characters_and_a_socket_has_the_whole_poses_bits),
        cmocka_unit_test(a_saved_record_of_version_1_goes_on_and_a_newer_one_is_a_cut),
        cmocka_unit_test(mistakes_are_named_and_change_nothing),
        cmocka_unit_test(every_backend_and_range_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
