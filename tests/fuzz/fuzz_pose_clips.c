/* Pose clips from a baked file: load, sample, play in a crowd, and write again. */
#include "../support/seal.h"
#include "billow/crowd.h"
#include "checks.h"

#include <stdlib.h>

enum {
    CHARACTERS = 19,
    JOINTS = 3
};

static const blw_backend backends[] = {BLW_BACKEND_BEST, BLW_BACKEND_SSE2, BLW_BACKEND_SCALAR};

/* The crowd refuses clips whose hash of the rest pose has been changed. */
static void play(const blw_skeleton* skeleton, const blw_pose_clips* clips, blw_batch batch) {
    const blw_layer layer = {.clips = clips, .batch = batch};
    blw_crowd crowd = {
        skeleton,         .count = CHARACTERS,       .layers = &layer,
        .layer_count = 1, .root_axes = BLW_ROOT_ALL, .scratch_size = blw_crowd_scratch_size(skeleton, 1)};
    crowd.scratch = exact_block(crowd.scratch_size, 1);
    for (crowd.root = 0; crowd.root < JOINTS; crowd.root++) {
        float matrices[CHARACTERS][JOINTS][12];
        blw_transform motions[CHARACTERS];
        const blw_result result = blw_crowd_animate(&crowd, &(blw_matrix_output){.data = matrices[0][0]}, 1, NULL);
        CHECK(blw_crowd_root_motion(&crowd, -BLW_TICKS_PER_SECOND, motions, 0, NULL) == result);
    }
    free(crowd.scratch);
}

static void use(const blw_skeleton* skeleton, const blw_pose_clips* clips) {
    blw_clip ids[CHARACTERS];
    blw_time elapsed[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        ids[i] = i % 3;
        elapsed[i] = blw_pose_clips_length(clips, ids[i]) * i / (CHARACTERS - 2);
    }
    const blw_batch batch = {.count = CHARACTERS, .elapsed = elapsed, .clips = ids};
    blw_joint_group* poses = exact_block(CHARACTERS, blw_skeleton_pose_size(skeleton));
    CHECK(blw_pose_clips_sample(clips, &batch, poses, 0, NULL) == BLW_OK);
    free(poses);
    play(skeleton, clips, batch);
}

static void check_clips(const blw_baked* file, blw_backend backend) {
    const blw_context context = {.backend = blw_backend_is_available(backend) ? backend : BLW_BACKEND_BEST};
    const blw_skeleton_desc desc = {JOINTS, (const blw_joint[]){BLW_NONE, 0, 1},
                                    .names = (const char*[]){"j0", "j1", "j2"}};
    blw_skeleton* skeleton = NULL;
    CHECK(blw_skeleton_create(&context, &desc, &skeleton, NULL) == BLW_OK);
    blw_pose_clips* clips = NULL;
    blw_error error = {0};
    if (passed(blw_pose_clips_load(&context, file, NULL, skeleton, &clips, &error), &error)) {
        use(skeleton, clips);
        check_rewriting(blw_pose_clips_item(NULL, clips), blw_baked_object_info(file, 0).size);
    }
    blw_pose_clips_destroy(clips);
    blw_skeleton_destroy(skeleton);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    blw_baked file;
    blw_error error = {0};
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    if (passed(blw_baked_open(sealed, size, &file, &error), &error)) {
        for (uint32_t i = 0; i < file.count; i++) {
            const blw_baked object = blw_baked_select(&file, i);
            for (size_t k = 0; k < sizeof backends / sizeof backends[0]; k++) {
                check_clips(&object, backends[k]);
            }
        }
    }
    free(sealed);
    return 0;
}
