#include "cli/demo_save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

status demo_save(const scene_type* type, void* scene, size_t entities, FILE* stream) {
    scene_save save;
    blw_error error;
    const status result = status_of(scene_export(type, scene, entities, &save, &error), &error);
    if (result == STATUS_OK) {
        fwrite(save.bytes, 1, save.size, stream);
    }
    free(save.bytes);
    return result;
}

/* The caller frees the bytes, also after a failure. */
static status read_save(const char* path, scene_save* save) {
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode)) {
        return BAD_INPUT("cannot read %s: it is not a regular file", path);
    }
    FILE* stream = fopen(path, "rb");
    if (stream == NULL) {
        return BAD_INPUT("cannot read %s: %s", path, strerror(errno));
    }
    save->size = fstat(fileno(stream), &about) == 0 ? (size_t)about.st_size : 0;
    save->bytes = malloc(save->size + 1);
    const bool is_read = save->bytes != NULL && fread(save->bytes, 1, save->size, stream) == save->size;
    fclose(stream);
    if (!is_read) {
        return save->bytes == NULL ? OUT_OF_MEMORY() : BAD_INPUT("cannot read %s to its end", path);
    }
    return STATUS_OK;
}

status demo_load(const scene_type* type, const options* given, void** scene, size_t* entities) {
    scene_save save = {0};
    blw_error error;
    *entities = MAX_COUNT;
    status result = read_save(given->load, &save);
    if (result == STATUS_OK && scene_import(type, &given->context, save, entities, scene, &error) != BLW_OK) {
        result = BAD_INPUT("%s: %s", given->load, error.message);
    }
    free(save.bytes);
    if (result == STATUS_OK && given->entities > 0 && given->entities != *entities) {
        type->destroy(*scene);
        return BAD_INPUT("%s has %zu entities, and --entities is %zu", given->load, *entities, given->entities);
    }
    return result;
}
