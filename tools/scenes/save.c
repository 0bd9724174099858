/* Saving a scene and going on from it. Beside its state, a save says which scene to make, and with how many entities.
 */
#include "billow/baked.h"
#include "scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LABEL "scene"

typedef struct label {
    char name[24];
    uint64_t entities;
} label;

static blw_save_table* make_table(const scene_type* type, void* scene, label* about) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_memory(table, LABEL, about, sizeof *about, NULL);
    type->add_to_save(scene, table);
    return table;
}

blw_result scene_export(const scene_type* type, void* scene, size_t entities, scene_save* save, blw_error* error) {
    label about = {.entities = entities};
    snprintf(about.name, sizeof about.name, "%s", type->name);
    blw_save_table* table = make_table(type, scene, &about);
    *save = (scene_save){0};
    blw_result result = blw_save_export(table, NULL, 0, &save->size, error);
    if (result == BLW_OK) {
        save->bytes = malloc(save->size);
        result = save->bytes != NULL ? blw_save_export(table, save->bytes, save->size, &save->size, error)
                                     : scene_out_of_memory(error);
    }
    blw_save_table_destroy(table);
    return result;
}

static blw_result refuse(const char* message, const char* name, blw_error* error) {
    if (error != NULL) {
        error->code = BLW_ERROR_FORMAT;
        snprintf(error->message, sizeof error->message, "%s%s", message, name);
    }
    return BLW_ERROR_FORMAT;
}

static blw_result read_label(const scene_type* type, scene_save save, size_t most, label* about, blw_error* error) {
    blw_baked file;
    const blw_result opened = blw_baked_open(save.bytes, save.size, &file, error);
    if (opened != BLW_OK) {
        return opened;
    }
    const void* bytes = NULL;
    size_t size = 0;
    if (blw_bytes_load(&file, LABEL, &bytes, &size, NULL) != BLW_OK || size != sizeof *about) {
        return refuse("this baked file is not a scene's save", "", error);
    }
    memcpy(about, bytes, sizeof *about);
    about->name[sizeof about->name - 1] = '\0';
    if (strcmp(about->name, type->name) != 0) {
        return refuse("this is a save of the scene ", about->name, error);
    }
    /* So a small file cannot ask for a large scene. */
    const bool fits =
        about->entities >= 1 && about->entities <= most && about->entities <= save.size / sizeof(uint64_t);
    return fits ? BLW_OK : refuse("the file is damaged: its count of entities is wrong", "", error);
}

blw_result scene_import(const scene_type* type, const blw_context* context, scene_save save, size_t* entities,
                        void** scene, blw_error* error) {
    label about = {0};
    blw_result result = read_label(type, save, *entities, &about, error);
    result = result == BLW_OK ? type->create(context, (size_t)about.entities, scene, error) : result;
    if (result != BLW_OK) {
        return result;
    }
    *entities = (size_t)about.entities;
    blw_save_table* table = make_table(type, *scene, &about);
    result = blw_save_import(table, save.bytes, save.size, error);
    blw_save_table_destroy(table);
    if (result == BLW_OK && !type->is_sound(*scene)) {
        result = refuse("the file is damaged: the scene's own state is wrong", "", error);
    }
    if (result != BLW_OK) {
        type->destroy(*scene);
    }
    return result;
}

bool scene_is_animator(const blw_animator* animator, size_t clip_count) {
    const unsigned char* playing = (const unsigned char*)&animator->playing;
    const unsigned char* finished = (const unsigned char*)&animator->finished;
    return animator->clip < clip_count && *playing <= 1 && *finished <= 1;
}
