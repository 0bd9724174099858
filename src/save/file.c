/* A whole save: the section of names, and a section for each part. */
#include "save/part.h"

enum {
    LEAST_NAME_BYTES = 2 * sizeof(uint32_t) + 1
};

static const blwi_section_type names_type = {.kind = "save names", .version = 1};

static blw_result in_part(blw_result result, const blw_save_table* table, const blwi_symbol* part, blw_error* error) {
    if (result != BLW_OK) {
        blwi_error_prefix(error, "%s \"%s\"", part->part->section.kind, blwi_symbol_name(table, part));
    }
    return result;
}

static blw_result check_ready(blw_save_table* table, blw_error* error) {
    BLWI_TRY(blwi_save_table_prepare(table, error));
    for (size_t i = 0; i < table->symbols.count; i++) {
        const blwi_symbol* symbol = &table->symbols.items[i];
        if (symbol->part != NULL && symbol->part->check_idle != NULL) {
            BLWI_TRY(in_part(symbol->part->check_idle(symbol, error), table, symbol, error));
        }
    }
    return BLW_OK;
}

static blw_result write_sections(const void* source, blwi_file_writer* file, blw_error* error) {
    const blw_save_table* table = source;
    blwi_section_begin(file, &names_type, "");
    blwi_write_u32(&file->writer, (uint32_t)table->symbols.count);
    for (size_t i = 0; i < table->symbols.count; i++) {
        blwi_write_text(&file->writer, blwi_names_get(&table->names, i));
        blwi_write_u32(&file->writer, table->symbols.items[i].version);
    }
    blwi_section_end(file);
    blwi_exporter exporter = {.writer = &file->writer, .table = table};
    for (size_t i = 0; i < table->symbols.count; i++) {
        const blwi_symbol* symbol = exporter.part = &table->symbols.items[i];
        if (symbol->part != NULL) {
            blwi_section_begin(file, &symbol->part->section, blwi_names_get(&table->names, i));
            BLWI_TRY(in_part(symbol->part->write(&exporter, error), table, symbol, error));
            blwi_section_end(file);
        }
    }
    return BLW_OK;
}

blw_result blw_save_export(blw_save_table* table, void* buffer, size_t capacity, size_t* size, blw_error* error) {
    BLWI_TRY(check_ready(table, error));
    return blwi_file_write(write_sections, table, table->part_count + 1, buffer, capacity, size, error);
}

typedef struct imported_part {
    blwi_importer importer;
    void* snapshot;
    size_t snapshot_size;
} imported_part;

typedef struct whole_import {
    const blw_save_table* table;
    blw_baked file;
    blwi_blocks blocks;
    imported_part* parts;
    uint32_t begun_count; /* Those whose read was called. */
} whole_import;

static blw_result read_names(const blw_baked* file, blwi_importer* importer, blw_error* error) {
    blwi_reader* reader = &importer->reader;
    const blw_result opened = blwi_section_open(file, &names_type, NULL, reader, error);
    if (opened != BLW_OK) {
        return opened == BLW_ERROR_NOT_FOUND ? BLWI_FAIL(error, BLW_ERROR_FORMAT, "this baked file is not a save")
                                             : opened;
    }
    importer->name_count = blwi_read_count(reader, LEAST_NAME_BYTES);
    blwi_saved_name* names = blwi_import_allocate(importer, importer->name_count, sizeof *names);
    if (names == NULL) {
        return BLWI_FAIL_MEMORY(error, "the save's names");
    }
    for (uint32_t i = 0; i < importer->name_count; i++) {
        const char* text = blwi_read_text(reader);
        const uint32_t index = blwi_names_find(&importer->table->names, text);
        names[i] = (blwi_saved_name){text, blwi_read_u32(reader),
                                     index != BLW_NONE ? &importer->table->symbols.items[index] : NULL};
    }
    importer->names = names;
    return blwi_section_close(reader, &names_type, BLW_OK, error);
}

/* Gives each part its section, with one pass over the file. */
static blw_result open_parts(whole_import* whole, blw_error* error) {
    const blw_save_table* table = whole->table;
    blwi_importer common = {.table = table, .blocks = &whole->blocks};
    BLWI_TRY(read_names(&whole->file, &common, error));
    blw_baked* sections = blwi_import_allocate(&common, table->symbols.count, sizeof *sections);
    whole->parts = blwi_import_allocate(&common, table->part_count, sizeof *whole->parts);
    if (sections == NULL || whole->parts == NULL) {
        return BLWI_FAIL_MEMORY(error, "the save's objects");
    }
    for (uint32_t i = 0; i < whole->file.count; i++) {
        const uint32_t index = blwi_names_find(&table->names, blw_baked_object_info(&whole->file, i).name);
        if (index != BLW_NONE) {
            sections[index] = blw_baked_select(&whole->file, i);
        }
    }
    imported_part* next = whole->parts;
    for (size_t i = 0; i < table->symbols.count; i++) {
        common.part = &table->symbols.items[i];
        if (common.part->part != NULL) {
            BLWI_TRY(blwi_section_open(sections[i].count > 0 ? &sections[i] : &whole->file, &common.part->part->section,
                                       blwi_names_get(&table->names, i), &common.reader, error));
            next++->importer = common;
        }
    }
    return BLW_OK;
}

static const blwi_part_type* type_of(const imported_part* part) {
    return part->importer.part->part;
}

static blw_result take_snapshot(imported_part* part, blw_error* error) {
    const blwi_snapshot_subject subject = type_of(part)->snapshot(part->importer.part);
    part->snapshot_size = blwi_snapshot_size(subject);
    part->snapshot = blwi_import_allocate(&part->importer, part->snapshot_size, 1);
    if (part->snapshot == NULL) {
        return BLWI_FAIL_MEMORY(error, "a copy of the present state");
    }
    return blwi_snapshot_save(subject, part->snapshot, part->snapshot_size, error);
}

static blw_result read_parts(whole_import* whole, blw_error* error) {
    BLWI_TRY(open_parts(whole, error));
    const uint32_t count = whole->table->part_count;
    for (uint32_t i = 0; i < count; i++) {
        imported_part* part = &whole->parts[i];
        BLWI_TRY(type_of(part)->snapshot != NULL ? take_snapshot(part, error) : BLW_OK);
        whole->begun_count++;
        const blw_result result = type_of(part)->read(&part->importer, error);
        BLWI_TRY(blwi_section_close(&part->importer.reader, &type_of(part)->section, result, error));
    }
    for (uint32_t i = 0; i < count; i++) {
        imported_part* part = &whole->parts[i];
        const blw_result result = type_of(part)->check != NULL ? type_of(part)->check(&part->importer, error) : BLW_OK;
        BLWI_TRY(blwi_section_close(&part->importer.reader, &type_of(part)->section, result, error));
    }
    return BLW_OK;
}

/* Backwards, since parts may lie within each other. */
static void undo_parts(const whole_import* whole) {
    for (uint32_t i = whole->begun_count; i-- > 0;) {
        imported_part* part = &whole->parts[i];
        if (type_of(part)->discard != NULL) {
            type_of(part)->discard(&part->importer);
        }
        if (part->snapshot != NULL) {
            const blw_result restored = blwi_snapshot_restore(type_of(part)->snapshot(part->importer.part),
                                                              part->snapshot, part->snapshot_size, NULL);
            BLWI_ASSERT(restored == BLW_OK);
            (void)restored;
        }
    }
}

static void commit_parts(const whole_import* whole) {
    for (uint32_t i = 0; i < whole->begun_count; i++) {
        if (type_of(&whole->parts[i])->commit != NULL) {
            type_of(&whole->parts[i])->commit(&whole->parts[i].importer);
        }
    }
    for (uint32_t i = 0; i < whole->begun_count; i++) {
        if (type_of(&whole->parts[i])->notify != NULL) {
            type_of(&whole->parts[i])->notify(&whole->parts[i].importer);
        }
    }
}

blw_result blw_save_import(blw_save_table* table, const void* bytes, size_t size, blw_error* error) {
    BLWI_TRY(check_ready(table, error));
    whole_import whole = {.table = table};
    BLWI_TRY(blw_baked_open(bytes, size, &whole.file, error));
    const blw_result result = read_parts(&whole, error);
    if (result == BLW_OK) {
        commit_parts(&whole);
    } else {
        undo_parts(&whole);
    }
    blwi_blocks_free(&table->context, &whole.blocks);
    return result;
}
