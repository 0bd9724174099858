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

typedef struct rig {
    blw_skeleton* skeleton;
    blw_skin* skin;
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
        blw_add_clip(builder, NULL);
    }
    blw_joint_tracks tracks[JOINTS];
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        tracks[joint].rotation = joint % 7 != 6 ? draw_track(self, builder, BLW_TYPE_QUAT, -0.4F) : BLW_NONE;
        tracks[joint].translation = joint % 6 == 0 ? draw_track(self, builder, BLW_TYPE_VEC3, -1) : BLW_NONE;
        tracks[joint].scale = joint == 4 ? draw_track(self, builder, BLW_TYPE_VEC3, 0.8F) : BLW_NONE;
    }
    blw_timeline* timeline = NULL;
    must(self, blw_timeline_bake(builder, &timeline, &self->error));
    const blw_pose_clips_desc desc = {
        .skeleton = made->skeleton, .timeline = timeline, .tracks = tracks, .tolerance = tolerance};
    must(self, blw_pose_clips_create(&self->context, &desc, &made->clips, &self->error));
    blw_timeline_destroy(timeline);
    blw_timeline_builder_destroy(builder);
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
    blw_pose_clips_destroy(made.clips);
    blw_skin_destroy(made.skin);
    blw_skeleton_destroy(made.skeleton);
}

void run_poses(trial* self) {
    run_crowd(self, 0);
}

void run_compressed_poses(trial* self) {
    run_crowd(self, 0.01F);
}
