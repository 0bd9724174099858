/* A crowd from a baked file, with no importer. Run it as:
 *
 *     billow bake Knight.glb -o knight.blw --tolerance 0.0001
 *     baked_crowd knight.blw */
#include <billow/billow.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    CHARACTERS = 1000
};

typedef struct character {
    blw_timeline* timeline; /* The clips' names and events. */
    blw_skeleton* skeleton;
    blw_skin* skin;
    blw_pose_clips* clips;
} character;

/* NULL if it cannot be read. A game would use its own file system. */
static void* read_file(const char* path, size_t* size) {
    FILE* stream = fopen(path, "rb");
    if (stream == NULL) {
        return NULL;
    }
    const long length = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    void* bytes = length > 0 && fseek(stream, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = bytes != NULL ? fread(bytes, 1, (size_t)length, stream) : 0;
    (void)fclose(stream);
    return bytes;
}

static bool load(const void* bytes, size_t size, character* hero, blw_error* error) {
    blw_baked file;
    return blw_baked_open(bytes, size, &file, error) == BLW_OK &&
           blw_timeline_load(NULL, &file, NULL, &hero->timeline, error) == BLW_OK &&
           blw_skeleton_load(NULL, &file, NULL, &hero->skeleton, error) == BLW_OK &&
           blw_skin_load(NULL, &file, NULL, hero->skeleton, &hero->skin, error) == BLW_OK &&
           blw_pose_clips_load(NULL, &file, NULL, hero->skeleton, &hero->clips, error) == BLW_OK;
}

/* The characters take the clips in turn, each from its own start. */
static bool play(const character* hero, blw_error* error) {
    const uint32_t clip_count = blw_timeline_clip_count(hero->timeline);
    blw_clip clips[CHARACTERS];
    blw_time started[CHARACTERS];
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        clips[i] = clip_count > 0 ? i % clip_count : 0;
        started[i] = -blw_frames(i, 144);
    }
    const size_t joints = blw_skin_joint_count(hero->skin);
    float(*matrices)[12] = calloc(CHARACTERS * joints, sizeof *matrices);
    const blw_matrix_output palettes = {.skin = hero->skin, .data = (float*)matrices};
    const blw_layer layer = {.clips = hero->clips, .batch = {.started = started, .clips = clips, .wrap = BLW_LOOP}};
    const size_t scratch_size = blw_crowd_scratch_size(hero->skeleton, 1);
    blw_crowd crowd = {.skeleton = hero->skeleton,
                       .count = CHARACTERS,
                       .layers = &layer,
                       .layer_count = 1,
                       .scratch = malloc(scratch_size),
                       .scratch_size = scratch_size};

    for (crowd.now = 0; crowd.now < blw_seconds(1); crowd.now += blw_seconds(0.25)) {
        if (blw_crowd_animate(&crowd, &palettes, 1, error) != BLW_OK) {
            break;
        }
        printf("%.2f s: the first character's last matrix moves by (%.2f, %.2f, %.2f)\n", blw_to_seconds(crowd.now),
               matrices[joints - 1][3], matrices[joints - 1][7], matrices[joints - 1][11]);
    }
    free(crowd.scratch);
    free(matrices);
    return crowd.now == blw_seconds(1);
}

int main(int argument_count, char** arguments) {
    if (argument_count != 2) {
        (void)fputs("usage: baked_crowd FILE, which `billow bake` made of a glTF with a skin\n", stderr);
        return 2;
    }
    size_t size = 0;
    void* bytes = read_file(arguments[1], &size);
    character hero = {0};
    blw_error error = {.message = "cannot read the file"};
    bool done = bytes != NULL && load(bytes, size, &hero, &error);
    free(bytes);
    done = done && play(&hero, &error);
    if (!done) {
        (void)fprintf(stderr, "%s: %s\n", arguments[1], error.message);
    }
    blw_pose_clips_destroy(hero.clips);
    blw_skin_destroy(hero.skin);
    blw_skeleton_destroy(hero.skeleton);
    blw_timeline_destroy(hero.timeline);
    return done ? 0 : 1;
}
