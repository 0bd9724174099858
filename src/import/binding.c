#include "import/binding.h"

#include "core/assert.h"
#include "core/error.h"
#include "import/sorted.h"

#include <stdlib.h>
#include <string.h>

/* Nodes may share a name, as a mesh often does with its bone. These say which goes first, the highest bit first. */
enum {
    HAS_NO_MESH = 1,
    IS_ANIMATED = 2,
    IS_IN_A_SKIN = 4
};

/* Names are given as the first node that has them, or BLW_NONE. */
typedef struct candidate {
    uint32_t name;
    uint32_t rank;
    uint32_t parent_name;
    uint32_t node;
} candidate;

typedef struct joint_choice {
    uint32_t node; /* Or BLW_NONE. */
    bool has_same_parent;
} joint_choice;

bool blwi_is_own_skeleton(const blw_asset* asset, const blw_skeleton* skeleton) {
    if (blw_skeleton_joint_count(skeleton) != asset->nodes.count) {
        return false;
    }
    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        const blw_joint_info joint = blw_skeleton_joint_info(skeleton, i);
        if (joint.parent != asset->nodes.items[i].parent ||
            strcmp(joint.name, blwi_names_get(&asset->node_names, i)) != 0) {
            return false;
        }
    }
    return true;
}

static bool is_animated(const blwi_asset_node* node) {
    return node->tracks[BLWI_TRANSLATION] != BLW_NONE || node->tracks[BLWI_ROTATION] != BLW_NONE ||
           node->tracks[BLWI_SCALE] != BLW_NONE;
}

static uint32_t first_with_name_of(const blw_asset* asset, uint32_t node) {
    return blwi_names_find(&asset->node_names, blwi_names_get(&asset->node_names, node));
}

/* By name, the highest rank first, then by parent's name, then in the file's order. */
static int compare_candidates(const void* left, const void* right) {
    const candidate* a = left;
    const candidate* b = right;
    const uint32_t keys[][2] = {
        {a->name, b->name}, {b->rank, a->rank}, {a->parent_name, b->parent_name}, {a->node, b->node}};
    return blwi_compare_keys(keys, sizeof keys / sizeof keys[0]);
}

static void list_candidates(const blw_asset* asset, candidate* candidates) {
    const uint32_t count = (uint32_t)asset->nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        const blwi_asset_node* node = &asset->nodes.items[i];
        const uint32_t rank = (node->mesh == BLW_NONE ? HAS_NO_MESH : 0U) | (is_animated(node) ? IS_ANIMATED : 0U);
        candidates[i] = (candidate){.name = first_with_name_of(asset, i), .rank = rank, .node = i};
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t parent = asset->nodes.items[i].parent;
        candidates[i].parent_name = parent != BLW_NONE ? candidates[parent].name : BLW_NONE;
    }
    for (size_t skin = 0; skin < asset->skins.count; skin++) {
        for (size_t i = 0; i < asset->skins.items[skin].joint_count; i++) {
            candidates[asset->skins.items[skin].joints[i]].rank |= IS_IN_A_SKIN;
        }
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
}

/* Of the nodes with the joint's name and the highest rank, the first whose parent has the right name, if any has. */
static joint_choice choose_node(const blw_asset* asset, const candidate* candidates, const blw_skeleton* skeleton,
                                blw_joint joint) {
    const size_t count = asset->nodes.count;
    const blw_joint_info info = blw_skeleton_joint_info(skeleton, joint);
    candidate wanted = {.name = blwi_names_find(&asset->node_names, info.name), .rank = UINT32_MAX};
    if (wanted.name == BLW_NONE) {
        return (joint_choice){.node = BLW_NONE};
    }
    const size_t best = blwi_lower_bound(&wanted, candidates, count, sizeof wanted, compare_candidates);
    BLWI_ASSERT(best < count && candidates[best].name == wanted.name);
    wanted.rank = candidates[best].rank;
    wanted.parent_name = blwi_names_find(&asset->node_names, blw_skeleton_joint_info(skeleton, info.parent).name);
    const size_t exact = blwi_lower_bound(&wanted, candidates, count, sizeof wanted, compare_candidates);
    const bool is_exact = exact < count && candidates[exact].name == wanted.name &&
                          candidates[exact].rank == wanted.rank && candidates[exact].parent_name == wanted.parent_name;
    return (joint_choice){candidates[is_exact ? exact : best].node, is_exact};
}

/* The skeleton may repeat a name too. A node that one joint matches in its parent as well moves no other. */
static blw_result choose_by_name(const blw_asset* asset, const blw_skeleton* skeleton, joint_choice* choices,
                                 blw_error* error) {
    const uint32_t joint_count = blw_skeleton_joint_count(skeleton);
    candidate* candidates = blwi_allocate(&asset->context, asset->nodes.count, sizeof *candidates);
    bool* is_taken = blwi_allocate(&asset->context, asset->nodes.count, sizeof *is_taken);
    const bool has_room = candidates != NULL && is_taken != NULL;
    if (has_room) {
        list_candidates(asset, candidates);
        for (blw_joint joint = 0; joint < joint_count; joint++) {
            choices[joint] = choose_node(asset, candidates, skeleton, joint);
            if (choices[joint].has_same_parent) {
                is_taken[choices[joint].node] = true;
            }
        }
        for (joint_choice* choice = choices; choice < choices + joint_count; choice++) {
            const bool yields = choice->node != BLW_NONE && !choice->has_same_parent && is_taken[choice->node];
            choice->node = yields ? BLW_NONE : choice->node;
        }
    }
    blwi_release(&asset->context, candidates);
    blwi_release(&asset->context, is_taken);
    return has_room ? BLW_OK : BLWI_FAIL_MEMORY(error, "the joints' tracks");
}

/* With NULL choices, joint i is node i. */
static blw_result write_tracks(const blw_asset* asset, const joint_choice* choices, uint32_t joint_count,
                               blw_joint_tracks* tracks, blw_error* error) {
    const blwi_asset_node none = BLWI_BARE_NODE;
    bool any_bound = false;
    for (blw_joint joint = 0; joint < joint_count; joint++) {
        const uint32_t index = choices != NULL ? choices[joint].node : joint;
        const blwi_asset_node* node = index != BLW_NONE ? &asset->nodes.items[index] : &none;
        tracks[joint] =
            (blw_joint_tracks){node->tracks[BLWI_TRANSLATION], node->tracks[BLWI_ROTATION], node->tracks[BLWI_SCALE]};
        any_bound = any_bound || is_animated(node);
    }
    for (size_t node = 0; !any_bound && node < asset->nodes.count; node++) {
        BLWI_REQUIRE(!is_animated(&asset->nodes.items[node]), error,
                     "the clips are for another skeleton: no joint has the name of a node that they move");
    }
    return BLW_OK;
}

blw_result blwi_bind_joints(const blw_asset* asset, const blw_skeleton* skeleton, blw_joint_tracks* tracks,
                            blw_error* error) {
    const uint32_t joint_count = blw_skeleton_joint_count(skeleton);
    if (blwi_is_own_skeleton(asset, skeleton)) {
        return write_tracks(asset, NULL, joint_count, tracks, error);
    }
    joint_choice* choices = blwi_allocate(&asset->context, joint_count, sizeof *choices);
    if (choices == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    blw_result result = choose_by_name(asset, skeleton, choices, error);
    result = result != BLW_OK ? result : write_tracks(asset, choices, joint_count, tracks, error);
    blwi_release(&asset->context, choices);
    return result;
}
