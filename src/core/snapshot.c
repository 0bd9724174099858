#include "core/snapshot.h"

#include "core/error.h"

#include <string.h>

typedef struct snapshot_header {
    uint64_t kind;
    uint64_t identity;
    uint64_t size; /* With this header. */
    uint64_t check;
} snapshot_header;

static snapshot_header header_for(blwi_snapshot_subject subject, uint64_t size) {
    snapshot_header header = {blw_hash(0, subject.kind, strlen(subject.kind)), subject.identity, size, 0};
    header.check = blw_hash(0, &header, sizeof header);
    return header;
}

static size_t walk(blwi_snapshot_subject subject, blwi_snapshot snapshot) {
    snapshot.used = sizeof(snapshot_header);
    subject.walk(&snapshot, (void*)subject.object);
    return snapshot.used;
}

void blwi_snapshot_field(blwi_snapshot* snapshot, void* data, size_t size) {
    if (size > 0 && snapshot->saving != NULL) {
        memcpy(snapshot->saving + snapshot->used, data, size);
    } else if (size > 0 && snapshot->restoring != NULL) {
        memcpy(data, snapshot->restoring + snapshot->used, size);
    }
    snapshot->used += size;
}

size_t blwi_snapshot_size(blwi_snapshot_subject subject) {
    return walk(subject, (blwi_snapshot){0});
}

blw_result blwi_snapshot_save(blwi_snapshot_subject subject, void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(buffer != NULL, error, "the snapshot buffer is NULL");
    const size_t needed = blwi_snapshot_size(subject);
    if (size < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the snapshot buffer has %zu bytes, and this %s needs %zu", size,
                         subject.kind, needed);
    }
    const snapshot_header header = header_for(subject, needed);
    memcpy(buffer, &header, sizeof header);
    walk(subject, (blwi_snapshot){.saving = buffer});
    return BLW_OK;
}

blw_result blwi_snapshot_restore(blwi_snapshot_subject subject, const void* buffer, size_t size, blw_error* error) {
    BLWI_REQUIRE(buffer != NULL, error, "the snapshot buffer is NULL");
    snapshot_header found;
    BLWI_REQUIRE(size >= sizeof found, error, "%zu bytes are too few to be a snapshot", size);
    memcpy(&found, buffer, sizeof found);
    const snapshot_header expected = header_for(subject, found.size);
    BLWI_REQUIRE(found.kind == expected.kind, error, "the buffer is not a snapshot of a %s", subject.kind);
    BLWI_REQUIRE(found.identity == expected.identity, error,
                 "the snapshot is of another %s, or of this one with another layout", subject.kind);
    BLWI_REQUIRE(found.check == expected.check, error, "the snapshot's header is damaged");
    BLWI_REQUIRE(found.size <= size, error, "the snapshot is cut short: it has %zu of its %zu bytes", size,
                 (size_t)found.size);
    walk(subject, (blwi_snapshot){.restoring = buffer});
    return BLW_OK;
}
