/* The same bits everywhere: every scene and scenario, on every backend that the CPU has, against hashes.inc.
 *
 *     billow_golden [BACKEND]   checks the hashes, and that BACKEND is the one that Billow chooses
 *     billow_golden --print     prints a new hashes.inc, from the scalar backend
 *     billow_golden --save      writes a save of the showcase, in mid-cutscene, to standard output
 *     billow_golden --load      goes on from the one on standard input, and prints the last hash
 *     billow_golden --unbroken  prints that hash from a run with no save in it */
#include "scenarios.h"
#include "scenes/scene.h"

#include <inttypes.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    SCENE_FRAMES = 40
};

typedef struct named_hash {
    const char* name;
    uint64_t hash;
} named_hash;

static const named_hash expected[] = {
#include "hashes.inc"
};

static const struct {
    const char* name;
    void (*run)(trial* self);
} scenarios[] = {
    {"easings", run_easings},
    {"tracks", run_tracks},
    {"stored_tracks", run_stored_tracks},
    {"poses", run_poses},
    {"compressed_poses", run_compressed_poses},
    {"steered_poses", run_steered_poses},
    {"ik", run_ik},
    {"cloth", run_cloth},
    {"cloth_options", run_cloth_options},
    {"scheduler", run_scheduler},
    {"tweens", run_tweens},
    {"tween_motions", run_tween_motions},
    {"playback", run_playback},
    {"skinning", run_skinning},
    {"sprite_events", run_sprite_events},
    {"playback_control", run_playback_control},
    {"baked", run_baked},
    {"saved_scenes", run_saved_scenes},
};

void draw_floats(trial* self, float* values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = random_float(&self->random, low, high);
    }
}

static void run_scene(trial* self, const scene_type* type) {
    void* scene = NULL;
    must(self, type->create(&self->context, ENTITIES, &scene, &self->error));
    for (int frame = 0; frame < SCENE_FRAMES; frame++) {
        must(self, scene_type_step(type, scene, &self->error));
        record_number(self, type->hash(scene));
    }
    type->destroy(scene);
}

/* The scenarios come first, and then the scenes. False past the last. */
static bool measure(size_t index, blw_backend backend, named_hash* found) {
    trial self = {.context = {.backend = backend}, .random = {1}};
    if (index < COUNT_OF(scenarios)) {
        scenarios[index].run(&self);
        *found = (named_hash){scenarios[index].name, self.hash};
        return true;
    }
    const scene_type* type = scene_at(index - COUNT_OF(scenarios));
    if (type != NULL) {
        run_scene(&self, type);
        *found = (named_hash){type->name, self.hash};
    }
    return type != NULL;
}

static bool is_expected(named_hash found) {
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        if (strcmp(expected[i].name, found.name) == 0) {
            return expected[i].hash == found.hash;
        }
    }
    return false;
}

static bool check_backend(blw_backend backend) {
    size_t count = 0;
    size_t matched = 0;
    for (named_hash found; measure(count, backend, &found); count++) {
        if (is_expected(found)) {
            matched++;
        } else {
            printf("%s gives %016" PRIx64 ", which is not its golden hash\n", found.name, found.hash);
        }
    }
    printf("backend %s: %zu of %zu golden hashes match\n", blw_backend_name(backend), matched, COUNT_OF(expected));
    return matched == count && count == COUNT_OF(expected);
}

int main(int count, char** arguments) {
    if (count > 1 && strcmp(arguments[1], "--print") == 0) {
        puts("/* Written by the build target rewrite_golden_hashes. */");
        named_hash found;
        for (size_t i = 0; measure(i, BLW_BACKEND_SCALAR, &found); i++) {
            printf("{\"%s\", UINT64_C(0x%016" PRIx64 ")},\n", found.name, found.hash);
        }
        return EXIT_SUCCESS;
    }
    if (count > 1 && strncmp(arguments[1], "--", 2) == 0) {
        return hand_over_showcase(arguments[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    const char* best = blw_backend_name(blw_backend_best());
    if (count > 1 && strcmp(arguments[1], best) != 0) {
        printf("Billow chose %s, not %s\n", best, arguments[1]);
        return EXIT_FAILURE;
    }
    bool passed = true;
    for (blw_backend backend = BLW_BACKEND_SCALAR; blw_backend_name(backend) != NULL; backend++) {
        passed = (!blw_backend_is_available(backend) || check_backend(backend)) && passed;
    }
    if (!passed) {
        puts("If the bits were meant to change, build the target rewrite_golden_hashes.");
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
