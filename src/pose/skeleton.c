#include "pose/skeleton.h"

#include "core/assert.h"
#include "core/dvector.h"
#include "core/error.h"

#include <string.h>

_Static_assert((int)BLW_GROUP_JOINTS == BLWI_GROUP_JOINTS &&
                   sizeof(blw_joint_group) == BLWI_GROUP_FLOATS * sizeof(float) &&
                   sizeof(blw_transform) == BLWI_GROUP_PLANES * sizeof(float),
               "the kernels read poses and placements as plain floats");

static const blw_transform identity = {.rotation.w = 1.0f, .scale = {1.0f, 1.0f, 1.0f}};

bool blwi_are_in_range(const float* values, size_t count) {
    bool are_in_range = true;
    for (size_t i = 0; i < count; i++) {
        are_in_range &= fabsf(values[i]) <= 1e30f;
    }
    return are_in_range;
}

bool blwi_transform_is_in_range(const blw_transform* transform) {
    float values[BLWI_GROUP_PLANES];
    memcpy(values, transform, sizeof values);
    return blwi_are_in_range(values, BLWI_GROUP_PLANES);
}

static blw_result check_joint(const blw_skeleton_desc* desc, blw_joint joint, blw_error* error) {
    const blw_joint parent = desc->parents[joint];
    BLWI_REQUIRE(parent == BLW_NONE || parent < desc->joint_count, error,
                 "parents[%u] is %u, which is out of range: there are %u joints", joint, parent, desc->joint_count);
    if (desc->rest != NULL) {
        BLWI_REQUIRE(blwi_transform_is_in_range(&desc->rest[joint]), error, "rest[%u] is NaN or beyond +-1e30", joint);
        const blwi_dquat rotation = blwi_dquat_of(desc->rest[joint].rotation);
        BLWI_REQUIRE(blwi_dquat_dot(rotation, rotation) >= 1e-60, error, "rest[%u].rotation is zero", joint);
    }
    return BLW_OK;
}

static blw_result check_desc(const blw_skeleton_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->joint_count > 0, error, "joint_count is 0: a skeleton needs a joint");
    if (desc->joint_count > BLW_SKELETON_MAX_JOINTS) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "joint_count is %u, over the limit of %d", desc->joint_count,
                         BLW_SKELETON_MAX_JOINTS);
    }
    BLWI_REQUIRE(desc->parents != NULL, error, "parents is NULL");
    for (blw_joint joint = 0; joint < desc->joint_count; joint++) {
        BLWI_TRY(check_joint(desc, joint, error));
    }
    return BLW_OK;
}

typedef enum visit {
    UNSEEN,
    CLIMBED,
    ORDERED
} visit;

/* Climbs from each joint to one that is ordered already, and lists the path from the top down. */
static blw_result order_joints(blw_skeleton* skeleton, uint8_t* visits, blw_error* error) {
    const blw_joint* parents = skeleton->parents;
    size_t ordered = 0;
    for (blw_joint start = 0; start < skeleton->joint_count; start++) {
        for (blw_joint joint = start; joint != BLW_NONE && visits[joint] != ORDERED; joint = parents[joint]) {
            BLWI_REQUIRE(visits[joint] == UNSEEN, error, "parents has a cycle: joint %u is its own ancestor", joint);
            visits[joint] = CLIMBED;
            ordered++;
        }
        size_t at = ordered;
        for (blw_joint joint = start; joint != BLW_NONE && visits[joint] != ORDERED; joint = parents[joint]) {
            visits[joint] = ORDERED;
            skeleton->order[--at] = joint;
        }
    }
    BLWI_ASSERT(ordered == skeleton->joint_count);
    return BLW_OK;
}

static void link_children(blw_skeleton* skeleton) {
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        skeleton->child_links[joint] = (blwi_child_links){BLW_NONE, BLW_NONE};
    }
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        const blw_joint parent = skeleton->parents[joint];
        if (parent != BLW_NONE) {
            skeleton->child_links[joint].next_sibling = skeleton->child_links[parent].first_child;
            skeleton->child_links[parent].first_child = joint;
        }
    }
}

static blw_transform normalised(blw_transform given) {
    return (blw_transform){blwi_dvec3_narrow(blwi_dvec3_of(given.translation)),
                           blwi_dquat_narrow(blwi_dquat_normalise(blwi_dquat_of(given.rotation))),
                           blwi_dvec3_narrow(blwi_dvec3_of(given.scale))};
}

blwi_skeleton_identity blwi_skeleton_identify(const blw_skeleton* skeleton) {
    const uint64_t parents = blw_hash(0, skeleton->parents, skeleton->joint_count * sizeof(blw_joint));
    return (blwi_skeleton_identity){blw_hash(parents, skeleton->names.text.items, skeleton->names.text.count),
                                    blw_hash(0, skeleton->rest, blw_skeleton_pose_size(skeleton))};
}

static blw_result fill(blw_skeleton* skeleton, const blw_skeleton_desc* desc, blw_error* error) {
    const blw_context* context = &skeleton->context;
    skeleton->joint_count = desc->joint_count;
    skeleton->group_count = (desc->joint_count + BLW_GROUP_JOINTS - 1) / BLW_GROUP_JOINTS;
    skeleton->parents = blwi_allocate(context, desc->joint_count, sizeof(blw_joint));
    skeleton->child_links = blwi_allocate(context, desc->joint_count, sizeof(blwi_child_links));
    skeleton->order = blwi_allocate(context, skeleton->group_count, sizeof(blw_joint[BLW_GROUP_JOINTS]));
    skeleton->rest = blwi_allocate(context, skeleton->group_count, sizeof(blw_joint_group));
    if (skeleton->parents == NULL || skeleton->child_links == NULL || skeleton->order == NULL ||
        skeleton->rest == NULL) {
        return BLWI_FAIL_MEMORY(error, "a skeleton");
    }
    memcpy(skeleton->parents, desc->parents, desc->joint_count * sizeof(blw_joint));
    link_children(skeleton);
    for (blw_joint joint = 0; joint < skeleton->group_count * BLW_GROUP_JOINTS; joint++) {
        skeleton->order[joint] = joint;
        const bool is_given = joint < desc->joint_count && desc->rest != NULL;
        blw_pose_set(skeleton->rest, joint, is_given ? normalised(desc->rest[joint]) : identity);
    }
    for (blw_joint joint = 0; joint < desc->joint_count; joint++) {
        if (!blwi_names_add(context, &skeleton->names, desc->names != NULL ? desc->names[joint] : NULL)) {
            return BLWI_FAIL_MEMORY(error, "a skeleton's names");
        }
    }
    skeleton->identity = blwi_skeleton_identify(skeleton);

    uint8_t* visits = blwi_allocate(context, desc->joint_count, 1);
    if (visits == NULL) {
        return BLWI_FAIL_MEMORY(error, "a skeleton");
    }
    const blw_result result = order_joints(skeleton, visits, error);
    blwi_release(context, visits);
    return result;
}

blw_result blw_skeleton_create(const blw_context* context, const blw_skeleton_desc* desc, blw_skeleton** skeleton,
                               blw_error* error) {
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    *skeleton = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_TRY(check_desc(desc, error));
    blw_skeleton* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a skeleton");
    }
    made->context = resolved;
    const blw_result result = fill(made, desc, error);
    if (result != BLW_OK) {
        blw_skeleton_destroy(made);
        return result;
    }
    *skeleton = made;
    return BLW_OK;
}

void blw_skeleton_destroy(blw_skeleton* skeleton) {
    if (skeleton == NULL) {
        return;
    }
    blwi_names_free(&skeleton->context, &skeleton->names);
    blwi_release(&skeleton->context, skeleton->parents);
    blwi_release(&skeleton->context, skeleton->child_links);
    blwi_release(&skeleton->context, skeleton->order);
    blwi_release(&skeleton->context, skeleton->rest);
    blwi_release(&skeleton->context, skeleton);
}

uint32_t blw_skeleton_joint_count(const blw_skeleton* skeleton) {
    return skeleton->joint_count;
}

blw_joint_info blw_skeleton_joint_info(const blw_skeleton* skeleton, blw_joint joint) {
    if (joint >= skeleton->joint_count) {
        return (blw_joint_info){NULL, BLW_NONE, identity};
    }
    return (blw_joint_info){blwi_names_get(&skeleton->names, joint), skeleton->parents[joint],
                            blw_pose_get(skeleton->rest, joint)};
}

blw_joint blw_skeleton_find_joint(const blw_skeleton* skeleton, const char* name) {
    return blwi_names_find(&skeleton->names, name);
}

size_t blw_skeleton_pose_size(const blw_skeleton* skeleton) {
    return skeleton->group_count * sizeof(blw_joint_group);
}

const blw_joint_group* blw_skeleton_rest_pose(const blw_skeleton* skeleton) {
    return skeleton->rest;
}

/* Depth first. BLW_NONE after the branch's last joint. */
static blw_joint next_in_branch(const blw_skeleton* skeleton, blw_joint top, blw_joint joint) {
    if (skeleton->child_links[joint].first_child != BLW_NONE) {
        return skeleton->child_links[joint].first_child;
    }
    while (joint != top && skeleton->child_links[joint].next_sibling == BLW_NONE) {
        joint = skeleton->parents[joint];
    }
    return joint != top ? skeleton->child_links[joint].next_sibling : BLW_NONE;
}

blw_result blw_skeleton_mask_branch(const blw_skeleton* skeleton, blw_joint joint, float weight, float* mask,
                                    blw_error* error) {
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(mask != NULL, error, "mask is NULL");
    BLWI_TRY(blwi_joint_check("joint", joint, skeleton->joint_count, error));
    BLWI_REQUIRE(weight >= 0.0f && weight <= 1.0f, error, "weight is %g, and must be from 0 to 1", (double)weight);
    blw_joint at = joint;
    do {
        mask[at] = weight;
        at = next_in_branch(skeleton, joint, at);
    } while (at != BLW_NONE);
    return BLW_OK;
}

void blwi_pose_read_channel(const blw_joint_group* pose, size_t channel, float value[4]) {
    const size_t part = channel % BLWI_JOINT_PARTS;
    const float* x = (const float*)pose + blwi_pose_offset(channel / BLWI_JOINT_PARTS, part);
    for (size_t c = 0; c < 4; c++) {
        value[c] = c < blwi_part_components(part) ? x[c * BLWI_GROUP_JOINTS] : 0.0f;
    }
}

blw_transform blw_pose_get(const blw_joint_group* pose, blw_joint joint) {
    const blw_joint_group* group = &pose[joint / BLW_GROUP_JOINTS];
    const size_t lane = joint % BLW_GROUP_JOINTS;
    return (blw_transform){
        {group->translation[0][lane], group->translation[1][lane], group->translation[2][lane]},
        {group->rotation[0][lane], group->rotation[1][lane], group->rotation[2][lane], group->rotation[3][lane]},
        {group->scale[0][lane], group->scale[1][lane], group->scale[2][lane]}};
}

void blw_pose_set(blw_joint_group* pose, blw_joint joint, blw_transform local) {
    blw_joint_group* group = &pose[joint / BLW_GROUP_JOINTS];
    const size_t lane = joint % BLW_GROUP_JOINTS;
    const float translation[] = {local.translation.x, local.translation.y, local.translation.z};
    const float axis[] = {local.rotation.x, local.rotation.y, local.rotation.z};
    const float scale[] = {local.scale.x, local.scale.y, local.scale.z};
    for (size_t c = 0; c < 3; c++) {
        group->translation[c][lane] = translation[c];
        group->rotation[c][lane] = axis[c];
        group->scale[c][lane] = scale[c];
    }
    group->rotation[3][lane] = local.rotation.w;
}
