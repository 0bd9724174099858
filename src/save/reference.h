/* Functions and addresses in a save. Each is the u32 index of a name, or BLW_NONE for NULL. An address that is not NULL
 * has a u64 after that: its offset from the named one, in bytes or in the symbol's strides. */
#ifndef BLWI_SAVE_REFERENCE_H
#define BLWI_SAVE_REFERENCE_H

#include "core/index.h"
#include "save/part.h"

/* The slow path of blwi_export_find. */
blw_result blwi_export_search(const blwi_exporter* exporter, const blwi_reference* reference,
                              const blwi_symbol** symbol, blw_error* error);

/* Writes nothing. Fails if the reference has no name. */
static inline blw_result blwi_export_find(blwi_exporter* exporter, blwi_reference reference, const blwi_symbol** symbol,
                                          blw_error* error) {
    const uint32_t hash = blwi_index_hash((uintptr_t)reference.kind, (uintptr_t)reference.function);
    const blwi_symbol** recent = &exporter->recent[blwi_recent_place(&exporter->places, hash)];
    const blwi_symbol* last = *recent;
    /* A search would prefer a symbol that lies within this one, or that begins where it ends. */
    if (last != NULL && blwi_symbol_fits(last, &reference) && !last->has_inner &&
        (last->extent == 0 || reference.address != (char*)last->address + last->extent)) {
        *symbol = last;
        return BLW_OK;
    }
    const blwi_reference copy = reference; /* So that the fast path's can stay in registers. */
    const blw_result result = blwi_export_search(exporter, &copy, recent, error);
    *symbol = *recent;
    return result;
}

/* The function may be NULL. `symbol`, which may be NULL too, gets its entry. */
blw_result blwi_export_function(blwi_exporter* exporter, const blwi_symbol_kind* kind, blwi_function* function,
                                const blwi_symbol** symbol, blw_error* error);

/* The reference has no function. Its address may be NULL, and `symbol` too. */
blw_result blwi_export_address(blwi_exporter* exporter, blwi_reference reference, const blwi_symbol** symbol,
                               blw_error* error);

/* `size` is the bytes that are written at the address, or at the resolver's result. */
blw_result blwi_export_destination(blwi_exporter* exporter, blw_destination destination, size_t size, blw_error* error);

/* The name with an index that was read: NULL for BLW_NONE, or else one whose symbol is of this kind. A NULL kind is any
 * that has only an address. */
blw_result blwi_import_find(const blwi_importer* importer, uint32_t index, const blwi_symbol_kind* kind,
                            const blwi_saved_name** name, blw_error* error);

/* Gives NULL, or the address of `size` bytes within a symbol of this kind. Its alignment is the caller's to check.
 * `name` may be NULL. */
blw_result blwi_import_address(blwi_importer* importer, const blwi_symbol_kind* kind, size_t size, void** address,
                               const blwi_saved_name** name, blw_error* error);

/* It may be the zeroed one, so it still needs blwi_destination_check. */
blw_result blwi_import_destination(blwi_importer* importer, size_t size, blw_destination* destination,
                                   blw_error* error);

static inline blw_result blwi_import_function(blwi_importer* importer, const blwi_symbol_kind* kind,
                                              const blwi_saved_name** name, blw_error* error) {
    return blwi_import_find(importer, blwi_read_u32(&importer->reader), kind, name, error);
}

static inline blwi_function* blwi_saved_function(const blwi_saved_name* name) {
    return name != NULL ? name->symbol->function : NULL;
}

/* A callback's `user`: NULL, or anything that has a name. */
static inline blw_result blwi_export_user(blwi_exporter* exporter, const void* user, blw_error* error) {
    return blwi_export_address(exporter, (blwi_reference){.address = user}, NULL, error);
}

static inline blw_result blwi_import_user(blwi_importer* importer, void** user, blw_error* error) {
    return blwi_import_address(importer, NULL, 0, user, NULL, error);
}

#endif
