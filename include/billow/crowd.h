/* From layers of clips to matrices, for many characters that share a skeleton.
 *
 *     blw_layer walk = {.clips = clips, .batch = {.started = started, .clip = walking, .wrap = BLW_LOOP}};
 *     blw_crowd crowd = {.skeleton = skeleton, .now = now, .count = 1000, .layers = &walk, .layer_count = 1,
 *                        .scratch = scratch, .scratch_size = blw_crowd_scratch_size(skeleton, 1)};
 *     blw_matrix_output out = {.skin = skin, .data = palettes};
 *     blw_crowd_animate(&crowd, &out, 1, &error);
 *
 * A crowd is only a description: it has no state, and no call here allocates. blw_crowd_animate runs every stage while
 * a few characters are in cache. To step in between, as for a ragdoll, call the stages yourself:
 * blw_pose_clips_sample, blw_crowd_blend, blw_crowd_animate on a layer of poses, and blw_skin_apply. The bits are the
 * same either way. Eight characters are computed at a time, so give ranges of at least that many. */
#ifndef BILLOW_CROWD_H
#define BILLOW_CROWD_H

#include "billow/ik.h"
#include "billow/pose_clips.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_CROWD_MAX_LAYERS 64

typedef struct blw_transition blw_transition; /* See transition.h. */

/* The blend layers are averaged first. The others then apply to the result, in their order. Rotations are mixed as
 * a normalised sum, the short way. A joint whose weight in a layer is 0 keeps its bits. */
typedef enum blw_layer_mode {
    BLW_LAYER_BLEND = 0, /* Only the ratios of the weights count. Where they are all 0, a joint is at rest. */
    BLW_LAYER_OVERRIDE,  /* Moves towards this layer by its weight, and replaces the joint at 1 or more. */
    BLW_LAYER_ADD        /* Adds the layer's difference from its reference pose, times its weight. */
} blw_layer_mode;

/* A weight that goes evenly from one value to another. On an override layer, a fade from 0 to 1 is a crossfade. */
typedef struct blw_fade {
    blw_time started;
    blw_time duration; /* With 0 or less, it jumps. */
    float from;
    float to;
} blw_fade;

/* A joint's weight in a layer is the product of the character's weight, its fade and the joint's mask. Each is
 * optional, and must be finite and not negative. Weight times fade counts as 0 under 1e-6 and as 1e6 over that, and a
 * mask as 0 under 1e-6. A layer that has no effect on a character is not sampled for it. */
typedef struct blw_layer {
    /* Give clips and a batch, whose `now`, range and index list are the crowd's... */
    const blw_pose_clips* clips;
    blw_batch batch;

    /* ...or a pose for each character. Poses are not checked, and a NaN in one spoils that character alone. */
    const blw_joint_group* poses;
    size_t poses_stride;

    blw_layer_mode mode;
    const float* weights;
    size_t weights_stride;
    const blw_fade* fades;
    size_t fades_stride;
    const float* mask;                /* From 0 to 1 for each joint. See blw_skeleton_mask_branch. */
    const blw_joint_group* reference; /* One pose, for BLW_LAYER_ADD. NULL is the rest pose. */

    /* One pose, such as the rest pose, for BLW_LAYER_BLEND. Without it, each rotation joins the average the short way
     * from those before it, so rotations that lie far apart give a result that depends on their order, and that can
     * jump as a weight changes. With it, each is taken the short way from this pose, and neither happens. The result
     * then jumps only where a layer turns a joint through half a turn from this pose. Once one blend layer has it,
     * NULL in the others is the rest pose. */
    const blw_joint_group* neutral;

    const blw_timeline* timeline; /* The one that `clips` were baked from, if the layer is to give events. */

    /* For BLW_LAYER_OVERRIDE with a mask. The joints take the rotations that they have in this layer's model space,
     * however the layers before it turn their ancestors, so an upper body aims true over swaying hips. */
    bool model_space;
} blw_layer;

/* The parts of a root joint's movement, along and about the axes of model space. One turn alone is the twist about
 * that axis, and two are all but the twist about the third. */
enum {
    BLW_ROOT_MOVE_X = 1 << 0,
    BLW_ROOT_MOVE_Y = 1 << 1,
    BLW_ROOT_MOVE_Z = 1 << 2,
    BLW_ROOT_TURN_X = 1 << 3,
    BLW_ROOT_TURN_Y = 1 << 4,
    BLW_ROOT_TURN_Z = 1 << 5,
    BLW_ROOT_ALL = (1 << 6) - 1
};

typedef struct blw_crowd {
    const blw_skeleton* skeleton; /* Its context chooses the backend. */
    blw_time now;

    /* The range: characters first to first + count - 1 of every input and output array. */
    size_t first;
    size_t count;

    const blw_layer* layers;
    size_t layer_count; /* Up to BLW_CROWD_MAX_LAYERS. With none, every character is at rest. */

    /* These BLW_ROOT_* parts of the joint's movement are taken out of the blend and override layers' clips, and stay as
     * they are at each clip's start. blw_crowd_root_motion gives them instead. Its ancestors count as at rest. */
    blw_joint root;
    uint32_t root_axes;

    /* Where each character stands, with a unit rotation. It puts the matrices in world space; NULL is model space. */
    const blw_transform* placements;
    size_t placements_stride;

    void* scratch; /* At least blw_crowd_scratch_size bytes. */
    size_t scratch_size;

    /* Optional: an index list, as base.h describes. It has each character at most once. */
    const uint32_t* indices;
    size_t entity_count;

    /* Each character's transition, which applies to the result of all its layers. NULL is none. */
    blw_transition* transitions;
    size_t transitions_stride;

    /* With one BLW_ROOT_TURN_* axis: the character's sideways direction in model space, as {1, 0, 0} if it faces along
     * z. The turn is then how far that direction has gone round the axis. Such a heading stays put through a forward
     * roll, in which the twist swings by half a turn, and it is lost only while the character lies on its side. */
    blw_vec3 root_side;

    const blw_ik* ik; /* Steps that run in order on the result of the layers and transitions. See ik.h. */
    size_t ik_count;  /* Up to BLW_CROWD_MAX_IK. */
} blw_crowd;

/* Where matrices go: character i's matrix k is at data + i * stride + k * matrix_stride. Outputs overlap neither each
 * other nor the inputs. */
typedef struct blw_matrix_output {
    /* A skin gives its skinning matrices, and a list of joints their own matrices. Neither gives every joint's. */
    const blw_skin* skin;
    const blw_joint* joints;
    size_t joint_count;

    blw_matrix_layout layout;
    float* data;
    size_t size; /* The bytes at `data`, to have the range checked against them. 0 checks nothing. */
    size_t stride;
    size_t matrix_stride;
} blw_matrix_output;

/* Matrices of every joint, as a blw_matrix_output with neither skin nor joints wrote them. */
typedef struct blw_matrix_input {
    blw_matrix_layout layout;
    const float* data;
    size_t stride;
    size_t matrix_stride;

    const uint32_t* indices; /* Optional: an index list, as a crowd has. */
    size_t entity_count;
} blw_matrix_input;

/* One crossing of an event, in one layer of a character. It begins as blw_event does. */
typedef struct blw_crowd_event {
    size_t entity;
    blw_clip clip;
    uint32_t id;
    blw_time time;

    uint32_t layer;
    float weight; /* How much of the layer shows: its share of the average, less what overrides cover. */

    /* Clips that are blended in phase all cross a footstep together. Go by this weight to sound it once. Among the
     * blend layers whose clips have an event with this id, the heaviest has the sum of their weights, up to 1, and the
     * rest have 0. On a tie the first wins. In a layer of another mode, it is the same as `weight`. */
    float merged_weight;
} blw_crowd_event;

/* As blw_event_list. */
typedef struct blw_crowd_event_list {
    blw_crowd_event* events;
    size_t capacity;
    size_t count;
    uint64_t dropped;
} blw_crowd_event_list;

/* Enough for any call on a crowd with up to this many layers, however many characters it has. */
BLW_API size_t blw_crowd_scratch_size(const blw_skeleton* skeleton, size_t layer_count);

/* Samples and blends the layers, applies the transitions, solves the IK, and writes each output's matrices.
 *
 * Only the joints that the outputs name, and those that they depend on, are evaluated. So a socket query is this call
 * with a list of joints, at any `now`, and it gives the bits that the whole pose would. */
BLW_API blw_result blw_crowd_animate(const blw_crowd* crowd, const blw_matrix_output* outputs, size_t output_count,
                                     blw_error* error);

/* The same stages, but it writes each character's pose. `poses` may be the very array of a layer. */
BLW_API blw_result blw_crowd_blend(const blw_crowd* crowd, blw_joint_group* poses, size_t poses_stride,
                                   blw_error* error);

/* Writes how far each character moves and turns from `since` to crowd->now, in its own space at `since` and with a
 * scale of 1. Whole loops count, and slices of an interval add up to it.
 *
 * The blend and override layers' clips are mixed by the root joint's weights at crowd->now. Layers of poses have no
 * part in it. A batch cannot be made of samples. In a transition, the old layers' velocity dies away as the pose's
 * offset does, and slices of a turning path then add up only nearly.
 *
 * Where a character was at `since` is worked out from where it is now, at its present speed. That is wrong if you move
 * `elapsed` at a rate of your own, or if a speed or a playhead has changed since the last query. So change them only
 * straight after a query, or give the layer's batch.before. A blend space gives it for you. */
BLW_API blw_result blw_crowd_root_motion(const blw_crowd* crowd, blw_time since, blw_transform* motions,
                                         size_t motions_stride, blw_error* error);

/* Lists the events that the layers with a timeline cross from `since` to crowd->now, by the rules of
 * blw_timeline_events: character by character, and then layer by layer. As for root motion, give a layer's batch.before
 * if its present speed does not tell where a character was.
 *
 * Weights are those at crowd->now, and an event whose weight is under 1e-6 is left out. Masks give each joint weights
 * of its own, so name the joint that counts, or BLW_NONE for each layer's greatest weight in any joint. */
BLW_API blw_result blw_crowd_events(const blw_crowd* crowd, blw_time since, blw_joint joint, blw_crowd_event_list* list,
                                    blw_error* error);

/* Turns joints' matrices into those of output->skin, for a range as a crowd has one. */
BLW_API blw_result blw_skin_apply(const blw_matrix_input* joints, const blw_matrix_output* output, size_t first,
                                  size_t count, blw_error* error);

/* A placement after a root motion. */
BLW_API blw_transform blw_placement_advance(blw_transform placement, blw_transform motion);

/* `from` until the fade starts, and exactly `to` once it is over. */
BLW_API float blw_fade_weight(blw_fade fade, blw_time now);

/* The fade that has the same weight now, and reaches `to` after `duration`. */
BLW_API blw_fade blw_fade_towards(blw_fade fade, blw_time now, float to, blw_time duration);

#ifdef __cplusplus
}
#endif

#endif
