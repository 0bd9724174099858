/* The host's table. Each entry is a symbol: a function, an address, or the two as a pair. */
#ifndef BLWI_SAVE_TABLE_H
#define BLWI_SAVE_TABLE_H

#include "billow/save.h"
#include "core/error.h"
#include "core/names.h"

/* Any function, to be cast back to its kind's type. */
typedef void blwi_function(void);

/* An area defines one constant for each type that it names, so that no file can pass one type off as another. */
typedef struct blwi_symbol_kind {
    const char* noun; /* For messages, as "a resolver". */
    const char* call; /* The one that names it. */
} blwi_symbol_kind;

extern const blwi_symbol_kind blwi_memory_symbol;
extern const blwi_symbol_kind blwi_resolver_symbol;

typedef struct blwi_symbol {
    const blwi_symbol_kind* kind;

    /* What it is found by. It has at most one of the first two, and an address unless it has a function. */
    blwi_function* function;
    const void* type; /* A table of functions. */
    void* address;
    size_t extent; /* The bytes from there that a pointer may lie in. 0 for one of Billow's objects. */
    size_t stride; /* If not 0, a pointer is to an element, and is stored as its index. */

    const struct blwi_part_type* part; /* How it is saved. NULL if it is only named. */
    bool has_inner;                    /* The table's own: another symbol lies within it. */

    /* The rest is its area's to use. Only the version is in a save. */
    uint32_t version;
    size_t size; /* Of a function's state or value. */
    size_t first, count;
    blw_store_hook* store;
    blwi_function* restart;
    void* user;
} blwi_symbol;

/* What is looked up: `size` bytes at the address, in a symbol with this kind, function and type. A NULL kind is any. */
typedef struct blwi_reference {
    const blwi_symbol_kind* kind;
    blwi_function* function;
    const void* type;
    const void* address;
    size_t size;
} blwi_reference;

/* A symbol's place in the order of code, then address, then falling extent. */
typedef struct blwi_symbol_key {
    uintptr_t code;
    uintptr_t address;
    size_t extent;
    uint32_t symbol;
    uint32_t outer; /* The place of the nearest key before it that covers it, or BLW_NONE. */
} blwi_symbol_key;

struct blw_save_table {
    blw_context context;
    blw_error error;
    blwi_names names;
    BLWI_ARRAY(blwi_symbol) symbols;
    BLWI_ARRAY(blwi_symbol_key) keys;
    uint32_t part_count;
    bool is_sorted;
};

/* What a public add or name call does. A failure stays in the table. */
void blwi_save_table_add(blw_save_table* table, const char* name, blwi_symbol symbol);

/* Keeps a public call's own complaint about its arguments as the table's error. */
void blwi_save_table_refuse(blw_save_table* table, const char* name, const char* message);

/* Reports the table's error, and readies it for look-ups. */
blw_result blwi_save_table_prepare(blw_save_table* table, blw_error* error);

/* The innermost symbol that fits, or NULL. */
const blwi_symbol* blwi_save_table_find(const blw_save_table* table, const blwi_reference* reference);

static inline uint32_t blwi_symbol_index(const blw_save_table* table, const blwi_symbol* symbol) {
    return (uint32_t)(symbol - table->symbols.items);
}

static inline const char* blwi_symbol_name(const blw_save_table* table, const blwi_symbol* symbol) {
    return blwi_names_get(&table->names, blwi_symbol_index(table, symbol));
}

/* Whether `size` bytes at this offset lie within `extent`. */
static inline bool blwi_extent_holds(size_t extent, uint64_t offset, size_t size) {
    return size <= extent && offset <= extent - size;
}

static inline bool blwi_symbol_fits(const blwi_symbol* symbol, const blwi_reference* reference) {
    const uintptr_t offset = (uintptr_t)reference->address - (uintptr_t)symbol->address;
    return (reference->kind == NULL || symbol->kind == reference->kind) && symbol->function == reference->function &&
           symbol->type == reference->type && blwi_extent_holds(symbol->extent, offset, reference->size) &&
           (symbol->stride == 0 || (offset % symbol->stride == 0 && offset < symbol->extent));
}

#endif
