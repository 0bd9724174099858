#include "pose/ik.h"

#include "core/dvector.h"
#include "core/error.h"
#include "core/maths.h"
#include "pose/rest_space.h"
#include "pose/skeleton.h"

#include <string.h>

_Static_assert((int)BLW_IK_AIM == BLWI_IK_AIM && (int)BLW_IK_OFFSET == BLWI_IK_OFFSET &&
                   (int)BLW_IK_PELVIS == BLWI_IK_PELVIS,
               "the kernel's kinds");
_Static_assert(BLW_CROWD_MAX_IK == BLWI_IK_MAX_STEPS && BLW_IK_MAX_JOINTS == BLWI_IK_MAX_JOINTS, "the kernel's limits");

static const char* kind_name(blw_ik_kind kind) {
    return kind == BLW_IK_TWO_BONE ? "BLW_IK_TWO_BONE"
           : kind == BLW_IK_AIM    ? "BLW_IK_AIM"
           : kind == BLW_IK_OFFSET ? "BLW_IK_OFFSET"
                                   : "BLW_IK_PELVIS";
}

static bool hangs_from(const blw_skeleton* skeleton, blw_joint joint, blw_joint ancestor) {
    do {
        joint = skeleton->parents[joint];
    } while (joint != BLW_NONE && joint != ancestor);
    return joint == ancestor;
}

static blw_result check_chain(const blw_skeleton* skeleton, const blw_ik* ik, blw_error* error) {
    if (ik->kind == BLW_IK_AIM && ik->joint_count > BLW_IK_MAX_JOINTS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "joint_count is %zu, over the limit of %d", ik->joint_count,
                         BLW_IK_MAX_JOINTS);
    }
    const size_t needed = ik->kind == BLW_IK_TWO_BONE ? 3 : 1;
    BLWI_REQUIRE(ik->kind == BLW_IK_AIM ? ik->joint_count >= needed : ik->joint_count == needed, error,
                 "joint_count is %zu, and %s needs %zu", ik->joint_count, kind_name(ik->kind), needed);
    BLWI_TRY(blwi_joints_check(ik->joints, ik->joint_count, skeleton->joint_count, error));
    for (size_t i = 1; i < ik->joint_count; i++) {
        const blw_joint joint = ik->joints[i];
        const blw_joint above = ik->joints[i - 1];
        BLWI_REQUIRE(hangs_from(skeleton, joint, above), error,
                     "joints are no chain: joints[%zu], which is %u \"%s\", does not hang from %u \"%s\"", i, joint,
                     blw_skeleton_joint_info(skeleton, joint).name, above,
                     blw_skeleton_joint_info(skeleton, above).name);
    }
    return BLW_OK;
}

/* Denormals count, since a host may flush them. */
static bool is_zero(blw_vec3 vector) {
    return blwi_vec3_is_within(vector, BLWI_LEAST_VALUE);
}

/* The first field that is given and that the kind has no use for, or NULL. */
static const char* stray_field(const blw_ik* ik) {
    const bool is_limb = ik->kind == BLW_IK_TWO_BONE;
    const bool is_aim = ik->kind == BLW_IK_AIM;
    const struct {
        const char* name;
        bool is_stray;
    } fields[] = {{"targets", ik->targets != NULL && ik->kind == BLW_IK_PELVIS},
                  {"axis", !is_zero(ik->axis) && !is_limb && !is_aim},
                  {"poles", ik->poles != NULL && !is_limb && !is_aim},
                  {"soften", ik->soften != 0.0f && !is_limb},
                  {"rotations", ik->rotations != NULL && !is_limb},
                  {"grounds", ik->grounds != NULL && !is_limb},
                  {"origin", !is_zero(ik->origin) && !is_aim},
                  {"max_degrees", ik->max_degrees != NULL && !is_aim}};
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        if (fields[i].is_stray) {
            return fields[i].name;
        }
    }
    return NULL;
}

static blw_result check_fields(const blw_crowd* crowd, const blw_ik* ik, blw_error* error) {
    const char* stray = stray_field(ik);
    BLWI_REQUIRE(stray == NULL, error, "%s is given, but %s has no use for it", stray, kind_name(ik->kind));
    BLWI_REQUIRE(ik->grounds == NULL || (ik->targets == NULL && ik->rotations == NULL), error,
                 "grounds take the place of targets and rotations, which must be NULL");
    BLWI_REQUIRE(ik->targets != NULL || ik->grounds != NULL || ik->kind == BLW_IK_PELVIS || crowd->count == 0, error,
                 "targets is NULL");
    BLWI_REQUIRE(blwi_vec3_is_within(ik->axis, 1e30f), error, "axis is NaN or beyond +-1e30");
    BLWI_REQUIRE(blwi_vec3_is_within(ik->up, 1e30f), error, "up is NaN or beyond +-1e30");
    BLWI_REQUIRE(blwi_vec3_is_within(ik->origin, 1e30f), error, "origin is NaN or beyond +-1e30");
    BLWI_REQUIRE(ik->soften >= 0.0f && ik->soften <= 1.0f, error, "soften is %g, and must be from 0 to 1",
                 (double)ik->soften);
    for (size_t i = 0; ik->max_degrees != NULL && i < ik->joint_count; i++) {
        BLWI_REQUIRE(ik->max_degrees[i] >= 0.0f && ik->max_degrees[i] <= 180.0f, error,
                     "max_degrees[%zu] is %g, and must be from 0 to 180", i, (double)ik->max_degrees[i]);
    }
    return BLW_OK;
}

static blw_result take_array(const blw_crowd* crowd, blwi_strided given, blwi_character_array* array,
                             blw_error* error) {
    *array = (blwi_character_array){given.data, blwi_stride_bytes(given.stride, given.size)};
    return given.data != NULL ? blwi_crowd_check_array(crowd, given, error) : BLW_OK;
}

#define TAKE_ARRAY(field)                                                                                        \
    take_array(crowd,                                                                                            \
               (blwi_strided){#field, ik->field, ik->field##_stride, sizeof *ik->field, _Alignof(float), false}, \
               &step->field, error)

static blw_result take_arrays(const blw_crowd* crowd, const blw_ik* ik, blwi_ik_step* step, blw_error* error) {
    BLWI_TRY(TAKE_ARRAY(targets));
    BLWI_TRY(TAKE_ARRAY(weights));
    BLWI_TRY(TAKE_ARRAY(poles));
    BLWI_TRY(TAKE_ARRAY(rotations));
    return TAKE_ARRAY(grounds);
}

/* False if it has no direction. */
static bool store_unit(blwi_dvec3 direction, float unit[3]) {
    const double length = sqrt(blwi_dvec3_dot(direction, direction));
    const bool has_length = length > 1e-100 && length < 1e100;
    for (size_t c = 0; c < 3; c++) {
        unit[c] = has_length ? blwi_narrow(direction.at[c] / length) : 0.0f;
    }
    return has_length;
}

/* A direction in the space, of no particular length, that lies along `outer` outside it. */
static blwi_dvec3 direction_within(const blwi_rest_space* space, blwi_dvec3 outer) {
    blwi_dvec3 inner;
    for (size_t c = 0; c < 3; c++) {
        inner.at[c] = blwi_dvec3_dot(blwi_dvec3_cross(space->axes[(c + 1) % 3], space->axes[(c + 2) % 3]), outer);
    }
    return blwi_dvec3_scale(inner, blwi_rest_space_volume(space) < 0.0 ? -1.0 : 1.0);
}

/* Zero if the limb is within about half a degree of straight. */
static blwi_dvec3 hinge_at_rest(const blw_skeleton* skeleton, const blw_joint* joints) {
    const blwi_rest_space middle = blwi_rest_space_of(skeleton, joints[1], joints[0]);
    const blwi_dvec3 scale = blwi_dvec3_of(blw_pose_get(skeleton->rest, joints[1]).scale);
    const blwi_dvec3 upper = blwi_dvec3_multiply(direction_within(&middle, middle.origin), scale);
    const blwi_dvec3 lower = blwi_dvec3_multiply(blwi_rest_space_of(skeleton, joints[2], joints[1]).origin, scale);
    const blwi_dvec3 hinge = blwi_dvec3_cross(upper, lower);
    const bool is_bent =
        blwi_dvec3_dot(hinge, hinge) > 1e-4 * blwi_dvec3_dot(upper, upper) * blwi_dvec3_dot(lower, lower);
    return blwi_dvec3_scale(hinge, is_bent ? 1.0 : 0.0);
}

static blw_result plan_limb(const blw_skeleton* skeleton, const blw_ik* ik, blwi_ik_step* step, blw_error* error) {
    (void)store_unit(is_zero(ik->up) ? (blwi_dvec3){{0, 1, 0}} : blwi_dvec3_of(ik->up), step->up);
    const blwi_dvec3 hinge = is_zero(ik->axis) ? hinge_at_rest(skeleton, ik->joints) : blwi_dvec3_of(ik->axis);
    const blwi_dquat at_rest = blwi_dquat_of(blw_pose_get(skeleton->rest, ik->joints[1]).rotation);
    BLWI_REQUIRE(store_unit(blwi_dquat_apply(at_rest, hinge), step->axis), error,
                 "axis is zero, and the rest pose does not show how joint %u \"%s\" bends: give its hinge",
                 ik->joints[1], blw_skeleton_joint_info(skeleton, ik->joints[1]).name);
    step->soften = ik->soften;
    return BLW_OK;
}

/* See blwi_aim_joint. */
static double size_of_angle(double degrees) {
    const double quarter = degrees * (BLWI_PI / 720.0);
    return blwi_sin(quarter) / blwi_cos(quarter);
}

static void share_aim(const blw_ik* ik, blwi_ik_step* step) {
    const double least_to_fade = 150.0;
    double sum = 0.0;
    for (size_t i = ik->joint_count; i-- > 0;) {
        const double most = ik->max_degrees != NULL ? blwi_flush_below(ik->max_degrees[i], 1e-6f) : 180.0;
        sum += most;
        step->aims[i] =
            (blwi_aim_joint){sum > 0.0 ? (float)(most / sum) : 0.0f, most < 180.0 ? (float)size_of_angle(most) : 2.0f};
    }
    const double fading = sum < 180.0 ? 1.0 - size_of_angle(sum > least_to_fade ? sum : least_to_fade) : 0.0;
    step->fade_rate = fading > 1e-6 ? (float)(1.0 / fading) : 0.0f;
}

static blw_result plan_aim(const blw_skeleton* skeleton, const blw_ik* ik, blwi_ik_step* step, blw_error* error) {
    const blw_joint last = ik->joints[ik->joint_count - 1];
    blwi_dvec3 axis = blwi_dvec3_of(ik->axis);
    blwi_dvec3 up = blwi_dvec3_of(ik->up);
    if (is_zero(ik->axis) || (is_zero(ik->up) && ik->poles != NULL)) {
        const blwi_rest_space space = blwi_rest_space_of(skeleton, last, BLW_NONE);
        axis = is_zero(ik->axis) ? direction_within(&space, (blwi_dvec3){{0, 0, 1}}) : axis;
        up = is_zero(ik->up) ? direction_within(&space, (blwi_dvec3){{0, 1, 0}}) : up;
    }
    BLWI_REQUIRE(store_unit(axis, step->axis) && (store_unit(up, step->up) || ik->poles == NULL), error,
                 "axis or up is zero, and joint %u has no size in the rest pose to take it from", last);
    const blw_vec3 origin = blwi_dvec3_narrow(blwi_dvec3_of(ik->origin));
    memcpy(step->origin, &origin, sizeof step->origin);
    share_aim(ik, step);
    return BLW_OK;
}

static blw_result plan_step(const blw_crowd* crowd, const blw_ik* ik, blwi_ik_step* step, blw_error* error) {
    BLWI_REQUIRE((unsigned)ik->kind <= BLW_IK_PELVIS, error, "kind is %d, which is not a blw_ik_kind", (int)ik->kind);
    BLWI_TRY(check_chain(crowd->skeleton, ik, error));
    BLWI_TRY(check_fields(crowd, ik, error));
    *step = (blwi_ik_step){.kind = (blwi_ik_kind)ik->kind, .joints = ik->joints, .joint_count = ik->joint_count};
    BLWI_TRY(take_arrays(crowd, ik, step, error));
    if (ik->kind == BLW_IK_TWO_BONE) {
        return plan_limb(crowd->skeleton, ik, step, error);
    }
    return ik->kind == BLW_IK_AIM ? plan_aim(crowd->skeleton, ik, step, error) : BLW_OK;
}

static blw_result find_legs(const blw_crowd* crowd, size_t pelvis, blwi_ik_step* step, blw_error* error) {
    for (size_t i = pelvis + 1; i < crowd->ik_count; i++) {
        const blw_ik* leg = &crowd->ik[i];
        step->legs |= (uint32_t)(leg->grounds != NULL && hangs_from(crowd->skeleton, leg->joints[0], step->joints[0]))
                      << i;
    }
    BLWI_REQUIRE(step->legs != 0 || crowd->count == 0, error,
                 "BLW_IK_PELVIS needs a later step with grounds, for a limb that hangs from joint %u", step->joints[0]);
    return BLW_OK;
}

blw_result blwi_ik_prepare(const blw_crowd* crowd, blwi_ik_plan* plan, blw_error* error) {
    if (crowd->ik_count > BLW_CROWD_MAX_IK) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "ik_count is %zu, over the limit of %d", crowd->ik_count,
                         BLW_CROWD_MAX_IK);
    }
    BLWI_REQUIRE(crowd->ik != NULL || crowd->ik_count == 0, error, "ik is NULL");
    plan->parents = crowd->skeleton->parents;
    plan->placements =
        (blwi_character_array){crowd->placements, blwi_stride_bytes(crowd->placements_stride, sizeof(blw_transform))};
    plan->step_count = crowd->ik_count;
    plan->to_solve = (1U << crowd->ik_count) - 1;
    plan->to_ground = 0;
    for (size_t i = 0; i < crowd->ik_count; i++) {
        BLWI_TRY_IN(plan_step(crowd, &crowd->ik[i], &plan->steps[i], error), error, "ik[%zu]", i);
        plan->to_ground |= (uint32_t)(crowd->ik[i].grounds != NULL) << i;
    }
    for (size_t i = 0; i < crowd->ik_count; i++) {
        if (crowd->ik[i].kind == BLW_IK_PELVIS) {
            BLWI_TRY_IN(find_legs(crowd, i, &plan->steps[i], error), error, "ik[%zu]", i);
        }
    }
    return BLW_OK;
}

/* A step moves its first joint and what hangs from it, and reads its last joint and what that hangs from. */
void blwi_ik_choose_steps(blwi_ik_plan* plan, uint8_t* bits) {
    const blwi_joint_set needed = {.bits = bits};
    uint32_t read = 0;
    plan->to_solve = 0;
    for (size_t i = plan->step_count; i-- > 0;) {
        const blwi_ik_step* step = &plan->steps[i];
        if (blwi_joint_set_has(&needed, step->joints[0])) {
            plan->to_solve |= 1U << i;
            read |= 1U << i | step->legs;
            blwi_joint_bits_add_ancestry(bits, plan->parents, step->joints[step->joint_count - 1]);
        }
    }
    plan->to_ground &= read;
    for (size_t i = 0; i < plan->step_count; i++) {
        if ((plan->to_ground >> i & 1) != 0) {
            blwi_joint_bits_add_ancestry(bits, plan->parents, plan->steps[i].joints[2]);
        }
    }
}

void blwi_ik_solve(const blwi_ik_plan* plan, blwi_tier tier, blwi_lane_group group, float* pose) {
    size_t characters[BLWI_CROWD_LANES];
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        characters[lane] = blwi_lane_character(group, lane);
    }
    blwi_pose_ik_kernels_for(tier)->solve(plan, characters, pose);
}
