/* The bytes of every scene's save, and a save that one platform writes and another goes on from. */
#include "scenarios.h"
#include "scenes/scene.h"

#include <inttypes.h>
#include <string.h>

enum {
    FEW = 3,
    COMPANY = 19,
    SAVED_FRAME = 75, /* The marchers are running, and the script is in a wait. */
    LAST_FRAME = 190, /* It has resumed twice, ended, and begun again. */
    LONGEST_SAVE = 1 << 20
};

static void play(trial* self, const scene_type* type, void* scene, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        must(self, scene_type_step(type, scene, &self->error));
    }
}

static scene_save save_after(trial* self, const scene_type* type, size_t entities, int frames) {
    void* scene = NULL;
    scene_save save;
    must(self, type->create(&self->context, entities, &scene, &self->error));
    play(self, type, scene, frames);
    must(self, scene_export(type, scene, entities, &save, &self->error));
    type->destroy(scene);
    return save;
}

/* Frees the save. */
static uint64_t hash_after_load(trial* self, const scene_type* type, scene_save save, int frames) {
    void* scene = NULL;
    must(self, scene_import(type, &self->context, save, &(size_t){COMPANY}, &scene, &self->error));
    free(save.bytes);
    play(self, type, scene, frames);
    const uint64_t hash = type->hash(scene);
    type->destroy(scene);
    return hash;
}

void run_saved_scenes(trial* self) {
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        const scene_save save = save_after(self, scene_at(i), FEW, 2);
        record(self, save.bytes, save.size);
        record_number(self, hash_after_load(self, scene_at(i), save, 2));
    }
}

bool hand_over_showcase(const char* option) {
    const scene_type* type = scene_find("showcase");
    trial self = {0};
    if (strcmp(option, "--save") == 0) {
        const scene_save save = save_after(&self, type, COMPANY, SAVED_FRAME);
        const bool is_written = fwrite(save.bytes, 1, save.size, stdout) == save.size;
        free(save.bytes);
        return is_written && fflush(stdout) == 0;
    }
    if (strcmp(option, "--load") == 0) {
        scene_save save = {malloc(LONGEST_SAVE), 0};
        save.size = save.bytes != NULL ? fread(save.bytes, 1, LONGEST_SAVE, stdin) : 0;
        return printf("%016" PRIx64 "\n", hash_after_load(&self, type, save, LAST_FRAME - SAVED_FRAME)) > 0;
    }
    if (strcmp(option, "--unbroken") == 0) {
        void* scene = NULL;
        must(&self, type->create(&self.context, COMPANY, &scene, &self.error));
        play(&self, type, scene, LAST_FRAME);
        printf("%016" PRIx64 "\n", type->hash(scene));
        type->destroy(scene);
        return true;
    }
    fprintf(stderr, "there is no option %s\n", option);
    return false;
}
