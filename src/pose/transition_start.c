/* Starts transitions. Both sets of layers are mixed now and a moment ahead, since a new clip has no past, and the
 * differences give each joint's offset and its velocity. */
#include "core/dvector.h"
#include "core/error.h"
#include "core/ticks.h"
#include "pose/mixer.h"
#include "pose/root_motion.h"
#include "pose/transition.h"

/* A step is short beside the time between keys, and long enough to stand out from a float's rounding. */
enum {
    STEPS_A_SECOND = 2000,
    STEP = BLW_TICKS_PER_SECOND / STEPS_A_SECOND
};

/* Along each axis and about each, a second. */
typedef struct root_velocity {
    blwi_dvec3 parts[2];
} root_velocity;

/* From two motions back to the present, from one step ahead and from two. As with joints, a jump is no velocity. */
static blwi_dvec3 velocity_of(blw_vec3 one_step, blw_vec3 two_steps) {
    const blwi_dvec3 first = blwi_dvec3_of(one_step);
    const blwi_dvec3 second = blwi_dvec3_add(blwi_dvec3_of(two_steps), first, -1.0);
    const bool jumps = blwi_dvec3_dot(first, first) > 4.0 * blwi_dvec3_dot(second, second);
    return blwi_dvec3_scale(jumps ? second : first, -STEPS_A_SECOND);
}

/* For a small one, its axis times its angle. */
static blw_vec3 turn_of(blw_quat rotation) {
    const float twice = rotation.w < 0.0f ? -2.0f : 2.0f;
    return (blw_vec3){rotation.x * twice, rotation.y * twice, rotation.z * twice};
}

static void find_root_velocities(blwi_mixer* mixer, blwi_lane_group group, root_velocity* velocities) {
    const blw_crowd* crowd = mixer->crowd;
    blw_transform back[2][BLWI_CROWD_LANES];
    for (size_t i = 0; i < 2; i++) {
        const blwi_root_query query = {crowd, blwi_ticks_add(crowd->now, (blw_time)(i + 1) * STEP), true, &mixer->root};
        blwi_root_motions(&query, group, back[i]);
    }
    for (size_t lane = 0; lane < group.count; lane++) {
        velocities[lane].parts[0] = velocity_of(back[0][lane].translation, back[1][lane].translation);
        velocities[lane].parts[1] = velocity_of(turn_of(back[0][lane].rotation), turn_of(back[1][lane].rotation));
    }
}

/* The crowd is one lane group. The source's poses go to the scratch's offsets, and the target's are taken from them. */
static void look_ahead(blwi_mixer* mixer, const blw_crowd* crowd, bool is_source, root_velocity* velocities) {
    const blw_skeleton* skeleton = crowd->skeleton;
    blwi_mixer_switch(mixer, crowd);
    blwi_mixer_choose_joints(mixer,
                             (blwi_joint_set){skeleton->order, skeleton->joint_count, NULL, skeleton->group_count});
    const blwi_lane_group group = blwi_crowd_group(crowd, 0, mixer->lanes);
    for (size_t i = 0; i < BLWI_OFFSET_SAMPLES; i++) {
        blwi_mixer_mix_ahead(mixer, group, (blw_time)i * STEP,
                             is_source ? mixer->scratch.offsets[i] : mixer->scratch.pose);
        if (!is_source) {
            mixer->transitions->subtract(mixer->scratch.pose, skeleton->joint_count, mixer->scratch.offsets[i]);
        }
    }
    if (velocities != NULL) {
        find_root_velocities(mixer, group, velocities);
    }
}

static void start_group(blwi_mixer* mixer, const blw_crowd* source, const blw_crowd* target,
                        const blw_transition_desc* desc) {
    const bool has_root_motion =
        blwi_root_motion_check(source, NULL) == BLW_OK && blwi_root_motion_check(target, NULL) == BLW_OK;
    root_velocity velocities[2][BLWI_CROWD_LANES] = {0};
    look_ahead(mixer, source, true, has_root_motion ? velocities[0] : NULL);
    look_ahead(mixer, target, false, has_root_motion ? velocities[1] : NULL);

    const blwi_lane_group group = blwi_crowd_group(source, 0, mixer->lanes);
    blwi_transition_head* records[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        records[lane] = blwi_transition_of(source, blwi_lane_character(group, lane));
    }
    mixer->transitions->encode(mixer->scratch.offsets, STEPS_A_SECOND, source->skeleton->joint_count, records);
    for (size_t lane = 0; lane < group.count; lane++) {
        blwi_transition_head* record = records[lane];
        record->version = BLWI_TRANSITION_VERSION;
        record->started = source->now;
        record->duration = desc->durations == NULL
                               ? desc->duration
                               : *(const blw_time*)blwi_strided_at(desc->durations, desc->durations_stride,
                                                                   sizeof(blw_time), blwi_lane_character(group, lane));
        for (size_t i = 0; i < 6; i++) {
            record->drift[i / 3][i % 3] =
                blwi_narrow(velocities[0][lane].parts[i / 3].at[i % 3] - velocities[1][lane].parts[i / 3].at[i % 3]);
        }
    }
}

/* Marks the record of the range's character, or takes the mark off, and gives whether it had one. */
static bool swap_mark(const blw_crowd* crowd, size_t done, bool mark) {
    blwi_transition_head* record = blwi_transition_of(crowd, blwi_crowd_character(crowd, crowd->first + done));
    const bool had_mark = record->mark != 0;
    record->mark = mark;
    return had_mark;
}

static void clear_marks(const blw_crowd* crowd) {
    for (size_t done = 0; done < crowd->count; done++) {
        (void)swap_mark(crowd, done, false);
    }
}

/* A second start would add the same offset again, and the character would jump. */
static blw_result check_listed_once(const blw_crowd* crowd, blw_error* error) {
    clear_marks(crowd);
    size_t done = 0;
    while (done < crowd->count && !swap_mark(crowd, done, true)) {
        done++;
    }
    clear_marks(crowd);
    BLWI_REQUIRE(done == crowd->count, error,
                 "crowd.indices[%zu] lists character %zu again: copy and list it only at its first change",
                 crowd->first + done, blwi_crowd_character(crowd, crowd->first + done));
    return BLW_OK;
}

static blw_result check_desc(const blw_crowd* crowd, const blw_transition_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->from == NULL || desc->from_count > 0, error, "from is given, but from_count is 0");
    BLWI_TRY(blwi_transitions_check(crowd, true, error));
    const size_t most_layers = crowd->layer_count > desc->from_count ? crowd->layer_count : desc->from_count;
    const size_t needed = blw_crowd_scratch_size(crowd->skeleton, most_layers);
    if (crowd->scratch_size < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL,
                         "scratch_size is %zu, which is too small: blw_crowd_scratch_size is %zu for %zu layers",
                         crowd->scratch_size, needed, most_layers);
    }
    const blwi_strided durations = {"durations",      desc->durations,    desc->durations_stride,
                                    sizeof(blw_time), _Alignof(blw_time), false};
    return desc->durations != NULL ? blwi_crowd_check_array(crowd, durations, error) : BLW_OK;
}

blw_result blw_crowd_start_transitions(const blw_crowd* crowd, const blw_transition_desc* desc, blw_error* error) {
    blwi_mixer mixer;
    BLWI_TRY(blwi_mixer_begin(crowd, &mixer, error));
    BLWI_TRY(check_desc(crowd, desc, error));
    blw_crowd source = *crowd;
    source.layers = desc->from;
    source.layer_count = desc->from_count;
    BLWI_TRY_IN(blwi_crowd_check(&source, error), error, "from");
    BLWI_TRY(crowd->indices != NULL ? check_listed_once(crowd, error) : BLW_OK);
    blw_crowd target = *crowd;
    target.transitions = NULL;

    for (size_t done = 0; done < crowd->count; done += mixer.lanes) {
        const blwi_lane_group group = blwi_crowd_group(crowd, done, mixer.lanes);
        source.first = target.first = group.first;
        source.count = target.count = group.count;
        start_group(&mixer, &source, &target, desc);
    }
    return BLW_OK;
}
