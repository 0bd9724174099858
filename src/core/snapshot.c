#include "core/snapshot.h"

#include "core/error.h"

#include <string.h>

typedef struct snapshot_header {
    uint64_t kind;
    uint64_t identity;
    uint64_t size;       /* With this header. */
    uint64_t fields_end; /* Where the values begin. */
    uint64_t check;      /* Of the above, and of the fields. */
} snapshot_header;

static uint64_t hash_kind(const char* kind) {
    return blw_hash(0, kind, strlen(kind));
}

static uint64_t check_of(const snapshot_header* header, const unsigned char* buffer) {
    return blw_hash(0, header, offsetof(snapshot_header, check)) +
           blw_hash(0, buffer + sizeof *header, (size_t)header->fields_end - sizeof *header);
}

static blwi_snapshot walk(blwi_snapshot_subject subject, blwi_snapshot snapshot) {
    snapshot.used = sizeof(snapshot_header);
    subject.walk(&snapshot, (void*)subject.object);
    return snapshot;
}

static void copy(const blwi_snapshot* snapshot, size_t at, void* data, size_t size) {
    if (size > 0 && snapshot->saving != NULL) {
        memcpy(snapshot->saving + at, data, size);
    } else if (size > 0 && snapshot->restoring != NULL) {
        memcpy(data, snapshot->restoring + at, size);
    }
}

void blwi_snapshot_field(blwi_snapshot* snapshot, void* data, size_t size) {
    snapshot->used += size;
    copy(snapshot, snapshot->used - size, data, size);
}

void blwi_snapshot_values(blwi_snapshot* snapshot, void* data, size_t size) {
    snapshot->values_used += size;
    copy(snapshot, snapshot->values_used - size, data, size);
}

size_t blwi_snapshot_size(blwi_snapshot_subject subject) {
    const blwi_snapshot measured = walk(subject, (blwi_snapshot){0});
    return measured.used + measured.values_used;
}

blw_result blwi_snapshot_save(blwi_snapshot_subject subject, void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(buffer != NULL, error, "the snapshot buffer is NULL");
    const blwi_snapshot measured = walk(subject, (blwi_snapshot){0});
    const size_t needed = measured.used + measured.values_used;
    if (size < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the snapshot buffer has %zu bytes, and this %s needs %zu", size,
                         subject.kind, needed);
    }
    walk(subject, (blwi_snapshot){.saving = buffer, .values_used = measured.used});
    snapshot_header header = {hash_kind(subject.kind), subject.identity, needed, measured.used, 0};
    header.check = check_of(&header, buffer);
    memcpy(buffer, &header, sizeof header);
    return BLW_OK;
}

blw_result blwi_snapshot_restore(blwi_snapshot_subject subject, const void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(buffer != NULL, error, "the snapshot buffer is NULL");
    snapshot_header found;
    BLWI_REQUIRE(size >= sizeof found, error, "%zu bytes are too few to be a snapshot", size);
    memcpy(&found, buffer, sizeof found);
    BLWI_REQUIRE(found.kind == hash_kind(subject.kind), error, "the buffer is not a snapshot of a %s", subject.kind);
    BLWI_REQUIRE(found.identity == subject.identity, error,
                 "the snapshot is of another %s, or of this one with another layout", subject.kind);
    BLWI_REQUIRE(found.size <= size, error, "the snapshot is cut short or damaged: it has %zu of its %.0f bytes", size,
                 (double)found.size);
    BLWI_REQUIRE(found.fields_end >= sizeof found && found.fields_end <= found.size &&
                     found.check == check_of(&found, buffer),
                 error, "the snapshot is damaged");
    walk(subject, (blwi_snapshot){.restoring = buffer, .values_used = (size_t)found.fields_end});
    return BLW_OK;
}
