/* From a glTF character to skinning matrices for a crowd. Run it as: skin_crowd FILE */
#include <billow/crowd.h>
#include <billow/import.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    CHARACTERS = 1000,
    MATRIX_FLOATS = 12
};

typedef struct character_kind {
    blw_timeline* timeline; /* Has the clips' names and events, and any morph weights. */
    blw_skeleton* skeleton;
    blw_skin* skin;
    blw_pose_clips* clips;
} character_kind;

static bool load(const char* path, character_kind* kind, blw_error* error) {
    blw_asset* asset = NULL;
    const bool loaded =
        blw_asset_create(NULL, &(blw_asset_desc){.path = path, .clip_by_clip = true}, &asset, error) == BLW_OK &&
        blw_timeline_bake(blw_asset_timeline_builder(asset), &kind->timeline, error) == BLW_OK &&
        blw_asset_create_skeleton(asset, &kind->skeleton, error) == BLW_OK &&
        blw_asset_create_skin(asset, 0, kind->skeleton, &kind->skin, error) == BLW_OK &&
        blw_asset_create_pose_clips(asset, kind->skeleton, kind->timeline, &kind->clips, error) == BLW_OK;
    blw_asset_destroy(asset);
    return loaded;
}

static bool animate(const character_kind* kind, blw_error* error) {
    blw_time started[CHARACTERS];
    for (int i = 0; i < CHARACTERS; i++) {
        started[i] = blw_milliseconds(-7.0 * i);
    }
    const blw_layer layer = {.clips = kind->clips, .batch = {.started = started, .clip = 0, .wrap = BLW_LOOP}};
    blw_crowd crowd = {.skeleton = kind->skeleton, .count = CHARACTERS, .layers = &layer, .layer_count = 1};
    crowd.scratch_size = blw_crowd_scratch_size(kind->skeleton, crowd.layer_count);
    crowd.scratch = malloc(crowd.scratch_size);
    const size_t joints = blw_skin_joint_count(kind->skin);
    const blw_matrix_output out = {.skin = kind->skin,
                                   .data = calloc(CHARACTERS * joints, sizeof(float[MATRIX_FLOATS]))};

    bool running = true;
    for (int frame = 0; running && frame < 4; frame++) {
        crowd.now = blw_frames(frame, 4);
        running = blw_crowd_animate(&crowd, &out, 1, error) == BLW_OK;
        if (running) {
            const float* last = out.data + (joints - 1) * MATRIX_FLOATS;
            printf("%.2f s: the first character's last joint takes the origin to (%.3f, %.3f, %.3f)\n",
                   blw_to_seconds(crowd.now), last[3], last[7], last[11]);
        }
    }
    free(out.data);
    free(crowd.scratch);
    return running;
}

int main(int argument_count, char** arguments) {
    if (argument_count != 2) {
        (void)fputs("usage: skin_crowd FILE, a .gltf or .glb with a skin and an animation\n", stderr);
        return 2;
    }
    character_kind kind = {0};
    blw_error error;
    const bool done = load(arguments[1], &kind, &error) && animate(&kind, &error);
    if (!done) {
        (void)fprintf(stderr, "%s: %s\n", arguments[1], error.message);
    }
    blw_pose_clips_destroy(kind.clips);
    blw_skin_destroy(kind.skin);
    blw_skeleton_destroy(kind.skeleton);
    blw_timeline_destroy(kind.timeline);
    return done ? 0 : 1;
}
