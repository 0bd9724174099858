#include "save/table.h"

#include "save/part.h"

#include <stdlib.h>
#include <string.h>

const blwi_symbol_kind blwi_memory_symbol = {"memory", "blw_save_name_memory"};
const blwi_symbol_kind blwi_resolver_symbol = {"a resolver with its column", "blw_save_name_resolver"};

blw_save_table* blw_save_table_create(const blw_context* context) {
    blw_save_table blank = {0};
    if (blwi_context_resolve(context, &blank.context, &blank.error) != BLW_OK) {
        blank.context = (blw_context){0};
    }
    blw_save_table* table = blwi_allocate(&blank.context, 1, sizeof blank);
    return table != NULL ? memcpy(table, &blank, sizeof blank) : NULL;
}

void blw_save_table_destroy(blw_save_table* table) {
    if (table != NULL) {
        blwi_names_free(&table->context, &table->names);
        BLWI_ARRAY_FREE(&table->context, &table->symbols);
        BLWI_ARRAY_FREE(&table->context, &table->keys);
        blwi_release(&table->context, table);
    }
}

static uintptr_t code_of(blwi_function* function, const void* type) {
    return function != NULL ? (uintptr_t)function : (uintptr_t)type;
}

static blw_result add(blw_save_table* table, const char* name, const blwi_symbol* symbol, blw_error* error) {
    BLWI_REQUIRE(name != NULL && name[0] != '\0', error, "the name is empty");
    BLWI_REQUIRE(blwi_names_find(&table->names, name) == BLW_NONE, error, "the table has that name already");
    BLWI_REQUIRE(symbol->function != NULL || symbol->address != NULL, error, "what it names is NULL");
    BLWI_REQUIRE(symbol->extent <= UINTPTR_MAX - (uintptr_t)symbol->address, error, "its size is too large");
    if (!BLWI_ARRAY_RESERVE(&table->context, &table->symbols, 1) ||
        !BLWI_ARRAY_RESERVE(&table->context, &table->keys, 1) ||
        !blwi_names_add(&table->context, &table->names, name)) {
        return BLWI_FAIL_MEMORY(error, "the table");
    }
    table->keys.items[table->keys.count++] = (blwi_symbol_key){.code = code_of(symbol->function, symbol->type),
                                                               .address = (uintptr_t)symbol->address,
                                                               .extent = symbol->extent,
                                                               .symbol = (uint32_t)table->symbols.count};
    table->symbols.items[table->symbols.count++] = *symbol;
    table->part_count += symbol->part != NULL;
    table->is_sorted = false;
    return BLW_OK;
}

static void say_where(blw_save_table* table, const char* name) {
    blwi_error_prefix(&table->error, "the table's \"%s\"", name != NULL ? name : "");
}

void blwi_save_table_add(blw_save_table* table, const char* name, blwi_symbol symbol) {
    BLWI_ASSERT(symbol.kind != NULL && (symbol.function == NULL || symbol.type == NULL));
    if (table != NULL && table->error.code == BLW_OK && add(table, name, &symbol, &table->error) != BLW_OK) {
        say_where(table, name);
    }
}

void blwi_save_table_refuse(blw_save_table* table, const char* name, const char* message) {
    if (table != NULL && table->error.code == BLW_OK) {
        blwi_error_set(&table->error, BLW_ERROR_ARGUMENT, "%s", message);
        say_where(table, name);
    }
}

void blw_save_name_memory(blw_save_table* table, const char* name, const void* memory, size_t size) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_memory_symbol, .address = (void*)memory, .extent = size});
}

void blw_save_name_resolver(blw_save_table* table, const char* name, blw_resolver* resolver, void* column,
                            size_t value_size) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_resolver_symbol,
                                      .function = (blwi_function*)resolver,
                                      .address = resolver != NULL ? column : NULL,
                                      .size = value_size});
}

/* Look-ups go backwards, so of two names for one thing the first comes last. */
static int compare_keys(const void* left, const void* right) {
    const blwi_symbol_key* a = left;
    const blwi_symbol_key* b = right;
    if (a->code != b->code) {
        return a->code < b->code ? -1 : 1;
    }
    if (a->address != b->address) {
        return a->address < b->address ? -1 : 1;
    }
    if (a->extent != b->extent) {
        return a->extent > b->extent ? -1 : 1;
    }
    return (a->symbol < b->symbol) - (a->symbol > b->symbol);
}

/* `low` comes first in the order. */
static bool reaches(const blwi_symbol_key* low, const blwi_symbol_key* high) {
    return low->code == high->code && (high->address - low->address < low->extent || high->address == low->address);
}

/* The name of another symbol that adds this one's object, or NULL. An import of one would undo the other's. */
static const char* twin_of(const blw_save_table* table, const blwi_symbol_key* key) {
    const blwi_symbol* symbol = &table->symbols.items[key->symbol];
    if (symbol->part == NULL || symbol->part->has_ranges || key->extent > 0) {
        return NULL;
    }
    for (; key->outer != BLW_NONE; key = &table->keys.items[key->outer]) {
        const blwi_symbol* other = &table->symbols.items[table->keys.items[key->outer].symbol];
        if (other->part == symbol->part && other->address == symbol->address && other->extent == 0) {
            return blwi_symbol_name(table, other);
        }
    }
    return NULL;
}

static blw_result link_to_outer(blw_save_table* table, uint32_t place, blw_error* error) {
    blwi_symbol_key* keys = table->keys.items;
    blwi_symbol_key* key = &keys[place];
    table->symbols.items[key->symbol].has_inner = false;
    key->outer = place - 1;
    while (key->outer != BLW_NONE && !reaches(&keys[key->outer], key)) {
        key->outer = keys[key->outer].outer;
    }
    if (key->outer == BLW_NONE) {
        return BLW_OK;
    }
    const blwi_symbol_key* outer = &keys[key->outer];
    table->symbols.items[outer->symbol].has_inner = true;
    const char* first = blwi_names_get(&table->names, key->symbol);
    const char* second = blwi_names_get(&table->names, outer->symbol);
    BLWI_REQUIRE(blwi_extent_holds(outer->extent, key->address - outer->address, key->extent), error,
                 "the table's \"%.64s\" and \"%.64s\" overlap, and neither lies within the other", second, first);
    const char* twin = twin_of(table, key);
    BLWI_REQUIRE(twin == NULL, error, "the table's \"%.64s\" and \"%.64s\" add the same object", first, twin);
    return BLW_OK;
}

static bool begins_by(const blwi_symbol_key* key, uintptr_t code, uintptr_t address) {
    return key->code != code ? key->code < code : key->address <= address;
}

/* The last place whose key begins at or before this code and address, or BLW_NONE. */
static uint32_t last_place_by(const blw_save_table* table, uintptr_t code, uintptr_t address) {
    const blwi_symbol_key* keys = table->keys.items;
    uint32_t high = (uint32_t)table->keys.count;
    uint32_t low = 0;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (begins_by(&keys[middle], code, address)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low - 1;
}

/* Plain bytes would put the saving process's addresses over those that the import has mended. */
static blw_result check_outside_bytes(const blw_save_table* table, const blwi_symbol* symbol, blw_error* error) {
    const bool is_named_player = symbol->type != NULL && symbol->part == NULL; /* The host's, and maybe plain data. */
    if (symbol->extent == 0 || is_named_player || (symbol->kind == &blwi_memory_symbol && symbol->store == NULL)) {
        return BLW_OK;
    }
    const blwi_reference within = {.kind = &blwi_memory_symbol, .address = symbol->address, .size = 1};
    for (uint32_t place = last_place_by(table, 0, (uintptr_t)symbol->address); place != BLW_NONE;
         place = table->keys.items[place].outer) {
        const blwi_symbol* outer = &table->symbols.items[table->keys.items[place].symbol];
        BLWI_REQUIRE(outer->part == NULL || outer->store != NULL || !blwi_symbol_fits(outer, &within), error,
                     "the table's \"%.64s\" holds pointers, and lies in \"%.64s\", which is saved with no store hook",
                     blwi_symbol_name(table, symbol), blwi_symbol_name(table, outer));
    }
    return BLW_OK;
}

blw_result blwi_save_table_prepare(blw_save_table* table, blw_error* error) {
    if (table == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_MEMORY, "the table is NULL, as when there was no memory to create it");
    }
    if (!table->is_sorted && table->keys.count > 0) {
        qsort(table->keys.items, table->keys.count, sizeof *table->keys.items, compare_keys);
        for (uint32_t place = 0; place < table->keys.count && table->error.code == BLW_OK; place++) {
            (void)link_to_outer(table, place, &table->error);
        }
        for (size_t i = 0; i < table->symbols.count && table->error.code == BLW_OK; i++) {
            (void)check_outside_bytes(table, &table->symbols.items[i], &table->error);
        }
        table->is_sorted = true;
    }
    return blwi_builder_check(&table->error, error);
}

const blwi_symbol* blwi_save_table_find(const blw_save_table* table, const blwi_reference* reference) {
    BLWI_ASSERT(table->is_sorted || table->keys.count == 0);
    uint32_t place = last_place_by(table, code_of(reference->function, reference->type), (uintptr_t)reference->address);
    for (; place != BLW_NONE; place = table->keys.items[place].outer) {
        const blwi_symbol* symbol = &table->symbols.items[table->keys.items[place].symbol];
        if (blwi_symbol_fits(symbol, reference)) {
            return symbol;
        }
    }
    return NULL;
}
