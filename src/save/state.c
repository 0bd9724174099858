#include "save/state.h"

#include <string.h>

/* One of `exporter` and `importer` is set. */
struct blw_archive {
    blwi_exporter* exporter;
    blwi_importer* importer;
    const blwi_state* state;
    blw_result result;
    blw_error* error;
};

/* The state itself at level 1, and then each caller's. */
typedef struct level {
    uint32_t number;
    uint32_t cursor;
    void* bytes;
    size_t size;
} level;

static level first_level(const blwi_state* state) {
    return (level){1, state->cursor, state->bytes, state->size};
}

static bool next_level(const blwi_state* state, level* at) {
    at->number++;
    return state->next_outer != NULL && state->next_outer(state->owner, &at->cursor, &at->bytes, &at->size);
}

static inline void store_bytes(const blw_archive* archive, void* bytes, size_t size) {
    if (archive->exporter != NULL) {
        blwi_write_array(archive->exporter->writer, bytes, size, 1);
    } else {
        blwi_read_array(&archive->importer->reader, bytes, size, 1);
    }
}

/* The commonest size is spelled out, so that it needs no call. */
void blw_store(blw_archive* archive, void* bytes, size_t size) {
    if (size == sizeof(uint32_t)) {
        store_bytes(archive, bytes, sizeof(uint32_t));
    } else if (size > 0) {
        store_bytes(archive, bytes, size);
    }
}

/* A level and an offset. At level 0, a named address follows instead. */
static blw_result write_pointer(const blw_archive* archive, const void* pointer, size_t size) {
    blwi_writer* writer = archive->exporter->writer;
    level at = first_level(archive->state);
    for (bool is_there = pointer != NULL; is_there; is_there = next_level(archive->state, &at)) {
        const uintptr_t offset = (uintptr_t)pointer - (uintptr_t)at.bytes;
        /* An object of its own may begin where a state ends. */
        if (blwi_extent_holds(at.size, offset, size > 0 ? size : 1)) {
            blwi_write_u32(writer, at.number);
            blwi_write_u64(writer, offset);
            return BLW_OK;
        }
    }
    blwi_write_u32(writer, 0);
    const blwi_reference named = {.kind = size > 0 ? &blwi_memory_symbol : NULL, .address = pointer, .size = size};
    return blwi_export_address(archive->exporter, named, NULL, archive->error);
}

static blw_result read_pointer(const blw_archive* archive, void** pointer, size_t size) {
    blwi_reader* reader = &archive->importer->reader;
    const uint32_t number = blwi_read_u32(reader);
    if (number == 0) {
        return blwi_import_address(archive->importer, size > 0 ? &blwi_memory_symbol : NULL, size, pointer, NULL,
                                   archive->error);
    }
    const uint64_t offset = blwi_read_u64(reader);
    level at = first_level(archive->state);
    bool is_there = true;
    while (is_there && at.number < number) {
        is_there = next_level(archive->state, &at);
    }
    BLWI_READ_REQUIRE(reader, is_there && blwi_extent_holds(at.size, offset, size > 0 ? size : 1), archive->error,
                      "a pointer lies outside its state");
    *pointer = (char*)at.bytes + (size_t)offset;
    return BLW_OK;
}

void blw_store_pointer(blw_archive* archive, void* pointer_address, size_t size) {
    void* pointer = NULL;
    if (archive->exporter != NULL) {
        memcpy((void*)&pointer, pointer_address, sizeof pointer);
        archive->result = archive->result == BLW_OK ? write_pointer(archive, pointer, size) : archive->result;
    } else {
        archive->result = archive->result == BLW_OK ? read_pointer(archive, &pointer, size) : archive->result;
        memcpy(pointer_address, (void*)&pointer, sizeof pointer);
    }
}

static blw_result store(blw_archive* archive) {
    const blwi_state* state = archive->state;
    if (state->store == NULL) {
        blw_store(archive, state->bytes, state->size);
    } else if (!state->store(archive, state->bytes, state->user) && archive->result == BLW_OK) {
        return BLWI_FAIL(archive->error, archive->exporter != NULL ? BLW_ERROR_STATE : BLW_ERROR_FORMAT,
                         "its store hook refuses the state");
    }
    return archive->result;
}

blw_result blwi_export_state(blwi_exporter* exporter, const blwi_state* state, blw_error* error) {
    void* size_field = blwi_write_room(exporter->writer, 1, sizeof(uint32_t));
    const uint64_t begin = exporter->writer->layout.used;
    BLWI_TRY(store(&(blw_archive){.exporter = exporter, .state = state, .error = error}));
    const uint64_t size = exporter->writer->layout.used - begin;
    if (size > UINT32_MAX) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "a state takes 4 GiB or more");
    }
    blwi_fill_u32(size_field, (uint32_t)size);
    return BLW_OK;
}

blw_result blwi_fail_outdated(const blwi_saved_name* body, blw_error* error) {
    return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED,
                     "body \"%.64s\" was saved at version %lu and is at version %lu now, and there is no restart",
                     body->text, (unsigned long)body->version, (unsigned long)body->symbol->version);
}

const void* blwi_import_skip_state(blwi_importer* importer, size_t* size) {
    *size = blwi_read_count(&importer->reader, 1);
    return blwi_read_view(&importer->reader, *size, 1);
}

blw_result blwi_import_state(blwi_importer* importer, const blwi_state* state, blw_error* error) {
    size_t size = 0;
    const void* stored = blwi_import_skip_state(importer, &size);
    BLWI_TRY(blwi_reader_check(&importer->reader, error));
    const blwi_reader rest = importer->reader;
    importer->reader.next = stored;
    importer->reader.left = size;
    const blw_result result = store(&(blw_archive){.importer = importer, .state = state, .error = error});
    const bool has_other_size = importer->reader.failed || (result == BLW_OK && importer->reader.left > 0);
    importer->reader = rest;
    if (has_other_size) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "its state was saved in %zu bytes, and has another size now", size);
    }
    return result;
}
