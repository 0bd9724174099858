/* A crowd through the whole pipeline: four kinds of layer, root motion, placement and skinning. */
#include "scenarios.h"

#include <string.h>

enum {
    JOINTS = 19,
    CLIPS = 3,
    LAYERS = 4,
    FRAMES = 12,
    FLOATS_3X4 = 12,
    FLOATS_4X4 = 16
};

static const uint32_t feet[] = {1, 2};

typedef struct rig {
    blw_skeleton* skeleton;
    blw_skin* skin;
    blw_timeline* timeline;
    blw_pose_clips* clips;
} rig;

static blw_transform draw_transform(trial* self) {
    float numbers[sizeof(blw_transform) / sizeof(float)];
    blw_transform transform;
    draw_floats(self, numbers, sizeof numbers / sizeof numbers[0], 0.7F, 1.3F);
    memcpy(&transform, numbers, sizeof transform);
    return transform;
}

static void create_skeleton(trial* self, rig* made) {
    blw_joint parents[JOINTS];
    blw_joint skinned[JOINTS];
    blw_transform rest[JOINTS];
    float inverse_binds[JOINTS * FLOATS_3X4];
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        parents[joint] = joint == 0 ? BLW_NONE : random_below(&self->random, joint);
        skinned[joint] = JOINTS - 1 - joint;
        rest[joint] = draw_transform(self);
    }
    draw_floats(self, inverse_binds, JOINTS * FLOATS_3X4, -1, 1);
    const blw_skeleton_desc skeleton = {.joint_count = JOINTS, .parents = parents, .rest = rest};
    must(self, blw_skeleton_create(&self->context, &skeleton, &made->skeleton, &self->error));
    const blw_skin_desc skin = {
        .skeleton = made->skeleton, .joint_count = JOINTS, .joints = skinned, .inverse_binds = inverse_binds};
    must(self, blw_skin_create(&self->context, &skin, &made->skin, &self->error));
}

/* Adds a track to every clip. */
static blw_track draw_track(trial* self, blw_timeline_builder* builder, blw_value_type type, float low) {
    char name[32];
    snprintf(name, sizeof name, "%u", (unsigned)random_below(&self->random, UINT32_MAX));
    const blw_track track = blw_add_track(builder, &(blw_track_desc){.name = name, .type = type});
    for (blw_clip clip = 0; clip < CLIPS; clip++) {
        draw_keys(self, blw_key_track(builder, clip, track), 3 + clip, low, 1.2F);
    }
    return track;
}

static void create_clips(trial* self, float tolerance, rig* made) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&self->context);
    for (int i = 0; i < CLIPS; i++) {
        const blw_clip clip = blw_add_clip(builder, NULL);
        blw_add_event(builder, clip, 1000 * (blw_time)i, feet[0]);
        blw_add_event(builder, clip, 3000 + 100000 * (blw_time)i, feet[1]);
    }
    blw_joint_tracks tracks[JOINTS];
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        tracks[joint].rotation = joint % 7 != 6 ? draw_track(self, builder, BLW_TYPE_QUAT, -0.4F) : BLW_NONE;
        tracks[joint].translation = joint % 6 == 0 ? draw_track(self, builder, BLW_TYPE_VEC3, -1) : BLW_NONE;
        tracks[joint].scale = joint == 4 ? draw_track(self, builder, BLW_TYPE_VEC3, 0.8F) : BLW_NONE;
    }
    must(self, blw_timeline_bake(builder, &made->timeline, &self->error));
    const blw_pose_clips_desc desc = {
        .skeleton = made->skeleton, .timeline = made->timeline, .tracks = tracks, .tolerance = tolerance};
    must(self, blw_pose_clips_create(&self->context, &desc, &made->clips, &self->error));
    blw_timeline_builder_destroy(builder);
}

static void destroy_rig(const rig* made) {
    blw_pose_clips_destroy(made->clips);
    blw_timeline_destroy(made->timeline);
    blw_skin_destroy(made->skin);
    blw_skeleton_destroy(made->skeleton);
}

static void record_frames(trial* self, const rig* made, const blw_layer* layers) {
    static float skinning[ENTITIES * JOINTS * FLOATS_3X4];
    static float joints[ENTITIES * JOINTS * FLOATS_4X4];
    static blw_transform placements[ENTITIES];
    static blw_transform motions[ENTITIES];
    for (size_t i = 0; i < ENTITIES; i++) {
        placements[i] = (blw_transform){{(float)i, 0, 0}, {0, 0.6F, 0, 0.8F}, {1, 1, 1}};
    }
    const blw_matrix_output outputs[] = {{.skin = made->skin, .data = skinning},
                                         {.layout = BLW_MATRIX_4X4, .data = joints}};
    blw_crowd crowd = {.skeleton = made->skeleton,
                       .count = ENTITIES,
                       .layers = layers,
                       .layer_count = LAYERS,
                       .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y,
                       .placements = placements,
                       .scratch_size = blw_crowd_scratch_size(made->skeleton, LAYERS)};
    crowd.scratch = malloc(crowd.scratch_size);
    for (int frame = 0; frame < FRAMES; frame++) {
        const blw_time since = crowd.now;
        crowd.now += blw_seconds(0.11);
        must(self, blw_crowd_root_motion(&crowd, since, motions, 0, &self->error));
        for (size_t i = 0; i < ENTITIES; i++) {
            placements[i] = blw_placement_advance(placements[i], motions[i]);
        }
        must(self, blw_crowd_animate(&crowd, outputs, 2, &self->error));
        record(self, skinning, sizeof skinning);
        record(self, joints, sizeof joints);
    }
    free(crowd.scratch);
}

static void run_crowd(trial* self, float tolerance) {
    rig made;
    create_skeleton(self, &made);
    create_clips(self, tolerance, &made);

    blw_time started[ENTITIES];
    blw_clip clips[ENTITIES];
    float weights[ENTITIES];
    float mask[JOINTS];
    draw_floats(self, weights, ENTITIES, 0, 1);
    draw_floats(self, mask, JOINTS, 0, 1);
    for (size_t i = 0; i < ENTITIES; i++) {
        started[i] = -random_between(&self->random, 0, blw_seconds(1e6));
        clips[i] = random_below(&self->random, CLIPS);
    }
    const blw_fade fade = {.duration = blw_seconds(1), .to = 1};
    const blw_batch own = {.started = started, .clips = clips, .wrap = BLW_LOOP};
    const blw_batch common = {.started = started, .clip = 1, .wrap = BLW_PING_PONG};
    const blw_layer layers[LAYERS] = {
        {.clips = made.clips, .batch = own},
        {.clips = made.clips, .batch = common, .weights = weights},
        {.clips = made.clips,
         .batch = common,
         .mode = BLW_LAYER_OVERRIDE,
         .fades = &fade,
         .fades_stride = BLW_SAME,
         .mask = mask},
        {.clips = made.clips, .batch = own, .mode = BLW_LAYER_ADD, .weights = weights},
    };
    record_frames(self, &made, layers);
    destroy_rig(&made);
}

void run_poses(trial* self) {
    run_crowd(self, 0);
}

void run_compressed_poses(trial* self) {
    run_crowd(self, 0.01F);
}

static void record_events(trial* self, const blw_crowd* crowd, blw_time since) {
    static blw_crowd_event events[4 * ENTITIES];
    blw_crowd_event_list list = {.events = events, .capacity = sizeof events / sizeof events[0]};
    must(self, blw_crowd_events(crowd, since, BLW_NONE, &list, &self->error));
    for (size_t i = 0; i < list.count; i++) {
        record_number(self, events[i].entity << 16 | events[i].layer << 8 | events[i].id);
        record(self, (const float[]){events[i].weight, events[i].merged_weight}, sizeof(float[2]));
    }
}

/* A third of the characters leap to other parameters in each frame, and so interrupt their transitions. */
static void steer(trial* self, const blw_blend_space* space, blw_crowd crowd, blw_blend_state* states) {
    static blw_blend_state old_states[ENTITIES];
    static float parameters[2 * ENTITIES];
    uint32_t changed[ENTITIES / 3];
    const uint32_t first = random_below(&self->random, 3);
    draw_floats(self, parameters, crowd.now == 0 ? 2 * ENTITIES : 0, -1, 1);
    for (uint32_t i = 0; i < ENTITIES / 3; i++) {
        changed[i] = ENTITIES - 1 - first - 3 * i;
        draw_floats(self, parameters + 2 * (size_t)changed[i], 2, -1.2F, 1.2F);
    }
    memcpy(old_states, states, sizeof old_states);
    const blw_blend_batch batch = {.now = crowd.now, .count = ENTITIES, .parameters = parameters, .states = states};
    must(self, blw_blend_space_update(space, &batch, &self->error));
    blw_layer from[BLW_BLEND_SPACE_LAYERS];
    const blw_transition_desc desc = {
        .from = from, .from_count = blw_blend_space_layers(space, old_states, 0, from), .duration = blw_seconds(0.3)};
    crowd.indices = changed;
    crowd.entity_count = ENTITIES;
    crowd.count = ENTITIES / 3;
    must(self, blw_crowd_start_transitions(&crowd, &desc, &self->error));
}

/* A blend space with markers, transitions, weighted events, and a heading. */
void run_steered_poses(trial* self) {
    static blw_blend_state states[ENTITIES];
    static float skinning[ENTITIES * JOINTS * FLOATS_3X4];
    static blw_transform motions[ENTITIES];
    memset(states, 0, sizeof states);
    rig made;
    create_skeleton(self, &made);
    create_clips(self, 0, &made);
    const blw_blend_point points[] = {{0, 0, 0}, {1, 1, 0}, {2, 0, 1}, {1, -1, 0.25F}, {2, 0.1F, -1}};
    const blw_blend_space_desc desc = {made.clips, made.timeline, 2, points, sizeof points / sizeof points[0], feet, 2};
    blw_blend_space* space = NULL;
    must(self, blw_blend_space_create(&self->context, &desc, &space, &self->error));
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    const size_t records_size = ENTITIES * blw_transition_size(made.skeleton);
    blw_crowd crowd = {.skeleton = made.skeleton,
                       .count = ENTITIES,
                       .layers = layers,
                       .layer_count = blw_blend_space_layers(space, states, 0, layers),
                       .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y,
                       .root_side = {1, 0, 0},
                       .transitions = calloc(1, records_size),
                       .scratch_size = blw_crowd_scratch_size(made.skeleton, LAYERS)};
    crowd.scratch = malloc(crowd.scratch_size);
    for (blw_time since = 0; crowd.now < blw_seconds(1.5);
         crowd.now += random_between(&self->random, 1, blw_seconds(0.2))) {
        must(self, blw_crowd_root_motion(&crowd, since, motions, 0, &self->error));
        steer(self, space, crowd, states);
        record_events(self, &crowd, since);
        must(self,
             blw_crowd_animate(&crowd, &(blw_matrix_output){.skin = made.skin, .data = skinning}, 1, &self->error));
        record(self, motions, sizeof motions);
        record(self, skinning, sizeof skinning);
        record(self, crowd.transitions, records_size);
        since = crowd.now;
    }
    free(crowd.scratch);
    free(crowd.transitions);
    blw_blend_space_destroy(space);
    destroy_rig(&made);
}
