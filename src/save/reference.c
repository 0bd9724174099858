#include "save/reference.h"

static blw_result fail_unnamed(const blwi_reference* reference, blw_error* error) {
    const blwi_symbol_kind* kind = reference->kind != NULL ? reference->kind : &blwi_memory_symbol;
    const uint64_t bits = reference->function != NULL ? (uintptr_t)reference->function : (uintptr_t)reference->address;
    return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "%s at 0x%lx%08lx has no name: give it one with %s", kind->noun,
                     (unsigned long)(bits >> 32), (unsigned long)(bits & UINT32_MAX), kind->call);
}

blw_result blwi_export_search(const blwi_exporter* exporter, const blwi_reference* reference,
                              const blwi_symbol** symbol, blw_error* error) {
    *symbol = blwi_save_table_find(exporter->table, reference);
    return *symbol != NULL ? BLW_OK : fail_unnamed(reference, error);
}

static void write_name(const blwi_exporter* exporter, const blwi_symbol* found, const blwi_symbol** symbol) {
    blwi_write_u32(exporter->writer, found != NULL ? blwi_symbol_index(exporter->table, found) : BLW_NONE);
    if (symbol != NULL) {
        *symbol = found;
    }
}

blw_result blwi_export_function(blwi_exporter* exporter, const blwi_symbol_kind* kind, blwi_function* function,
                                const blwi_symbol** symbol, blw_error* error) {
    const blwi_symbol* found = NULL;
    if (function != NULL) {
        BLWI_TRY(blwi_export_find(exporter, (blwi_reference){.kind = kind, .function = function}, &found, error));
    }
    write_name(exporter, found, symbol);
    return BLW_OK;
}

blw_result blwi_export_address(blwi_exporter* exporter, blwi_reference reference, const blwi_symbol** symbol,
                               blw_error* error) {
    BLWI_ASSERT(reference.function == NULL);
    if (reference.address == NULL) {
        write_name(exporter, NULL, symbol);
        return BLW_OK;
    }
    const blwi_symbol* found = NULL;
    BLWI_TRY(blwi_export_find(exporter, reference, &found, error));
    write_name(exporter, found, symbol);
    const uintptr_t offset = (uintptr_t)reference.address - (uintptr_t)found->address;
    blwi_write_u64(exporter->writer, found->stride != 0 ? offset / found->stride : offset);
    return BLW_OK;
}

static blw_result check_value_size(const blwi_symbol* resolver, const char* name, size_t size, blw_error* error) {
    BLWI_REQUIRE(size <= resolver->size, error, "it writes %zu bytes through \"%.64s\", whose value_size is %zu", size,
                 name, resolver->size);
    return BLW_OK;
}

/* A resolver's name and the key, or else an address. */
blw_result blwi_export_destination(blwi_exporter* exporter, blw_destination destination, size_t size,
                                   blw_error* error) {
    if (destination.resolve == NULL) {
        const blwi_reference value = {.kind = &blwi_memory_symbol, .address = destination.data, .size = size};
        return blwi_export_address(exporter, value, NULL, error);
    }
    const blwi_reference pair = {
        .kind = &blwi_resolver_symbol, .function = (blwi_function*)destination.resolve, .address = destination.data};
    const blwi_symbol* found = NULL;
    BLWI_TRY(blwi_export_find(exporter, pair, &found, error));
    write_name(exporter, found, NULL);
    blwi_write_u64(exporter->writer, destination.key);
    return size <= found->size ? BLW_OK
                               : check_value_size(found, blwi_symbol_name(exporter->table, found), size, error);
}

static bool is_of_kind(const blwi_symbol* symbol, const blwi_symbol_kind* kind) {
    return symbol != NULL && (kind != NULL ? symbol->kind == kind : symbol->function == NULL && symbol->type == NULL);
}

blw_result blwi_import_find(const blwi_importer* importer, uint32_t index, const blwi_symbol_kind* kind,
                            const blwi_saved_name** name, blw_error* error) {
    *name = NULL;
    BLWI_READ_REQUIRE(&importer->reader, index == BLW_NONE || index < importer->name_count, error,
                      "it refers to a name that it does not have");
    if (index == BLW_NONE) {
        return BLW_OK;
    }
    const blwi_saved_name* found = &importer->names[index];
    if (!is_of_kind(found->symbol, kind)) {
        kind = kind != NULL ? kind : &blwi_memory_symbol;
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "it needs %s named \"%.64s\": give that name with %s", kind->noun,
                         found->text, kind->call);
    }
    *name = found;
    return BLW_OK;
}

static blw_result read_offset(blwi_importer* importer, const blwi_saved_name* name, size_t size, void** address,
                              blw_error* error) {
    *address = NULL;
    if (name == NULL) {
        return BLW_OK;
    }
    const blwi_symbol* symbol = name->symbol;
    const uint64_t stored = blwi_read_u64(&importer->reader);
    BLWI_TRY(blwi_reader_check(&importer->reader, error));
    const uint64_t offset = symbol->stride != 0 ? stored * symbol->stride : stored;
    const bool is_element =
        symbol->stride == 0 || (stored <= symbol->extent / symbol->stride && offset < symbol->extent);
    if (!is_element || !blwi_extent_holds(symbol->extent, offset, size)) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "it points past the %zu bytes of \"%.64s\"", symbol->extent,
                         name->text);
    }
    *address = (char*)symbol->address + (size_t)offset;
    return BLW_OK;
}

blw_result blwi_import_address(blwi_importer* importer, const blwi_symbol_kind* kind, size_t size, void** address,
                               const blwi_saved_name** name, blw_error* error) {
    const blwi_saved_name* found = NULL;
    *address = NULL;
    BLWI_TRY(blwi_import_find(importer, blwi_read_u32(&importer->reader), kind, &found, error));
    if (name != NULL) {
        *name = found;
    }
    return read_offset(importer, found, size, address, error);
}

blw_result blwi_import_destination(blwi_importer* importer, size_t size, blw_destination* destination,
                                   blw_error* error) {
    *destination = (blw_destination){0};
    const uint32_t index = blwi_read_u32(&importer->reader);
    if (index >= importer->name_count || is_of_kind(importer->names[index].symbol, &blwi_memory_symbol)) {
        const blwi_saved_name* memory = NULL;
        BLWI_TRY(blwi_import_find(importer, index, &blwi_memory_symbol, &memory, error));
        return read_offset(importer, memory, size, &destination->data, error);
    }
    const blwi_saved_name* name = &importer->names[index];
    if (!is_of_kind(name->symbol, &blwi_resolver_symbol)) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "it needs memory or a resolver named \"%.64s\"", name->text);
    }
    *destination =
        blw_resolved((blw_resolver*)name->symbol->function, name->symbol->address, blwi_read_u64(&importer->reader));
    return check_value_size(name->symbol, name->text, size, error);
}
