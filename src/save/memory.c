/* The host's own memory as a part of a save. */
#include "save/state.h"

#include <string.h>

static blw_result write_bytes(blwi_exporter* exporter, blw_error* error) {
    (void)error;
    blwi_write_array(exporter->writer, exporter->part->address, exporter->part->extent, 1);
    return BLW_OK;
}

static blw_result read_bytes(blwi_importer* importer, blw_error* error) {
    if (importer->reader.left != importer->part->extent) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "it was saved with %zu bytes, and has %zu now", importer->reader.left,
                         importer->part->extent);
    }
    importer->job = (void*)blwi_read_view(&importer->reader, importer->part->extent, 1);
    return BLW_OK;
}

static void commit_bytes(blwi_importer* importer) {
    memmove(importer->part->address, importer->job, importer->part->extent);
}

static blwi_state state_of(const blwi_symbol* part) {
    return (blwi_state){.bytes = part->address, .size = part->extent, .store = part->store};
}

static blw_result write_fields(blwi_exporter* exporter, blw_error* error) {
    const blwi_state state = state_of(exporter->part);
    return blwi_export_state(exporter, &state, error);
}

static void walk(blwi_snapshot* snapshot, void* object) {
    const blwi_symbol* part = object;
    blwi_snapshot_values(snapshot, part->address, part->extent);
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return (blwi_snapshot_subject){"memory", 0, walk, part};
}

static blw_result read_fields(blwi_importer* importer, blw_error* error) {
    const blwi_state state = state_of(importer->part);
    return blwi_import_state(importer, &state, error);
}

/* The same section as blw_bytes_item's. */
static const blwi_part_type bytes_part = {
    .section = {.kind = "bytes", .version = 1}, .write = write_bytes, .read = read_bytes, .commit = commit_bytes};

static const blwi_part_type fields_part = {
    .section = {.kind = "fields", .version = 1}, .write = write_fields, .snapshot = subject_of, .read = read_fields};

void blw_save_add_memory(blw_save_table* table, const char* name, void* memory, size_t size, blw_store_hook* store) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_memory_symbol,
                                      .address = memory,
                                      .extent = size,
                                      .part = store != NULL ? &fields_part : &bytes_part,
                                      .store = store});
}
