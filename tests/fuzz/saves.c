#include "saves.h"

#include "../support/seal.h"

#include <stdlib.h>

typedef struct save {
    unsigned char* bytes;
    size_t size;
} save;

static save exported(blw_save_table* table) {
    save made = {0};
    CHECK(blw_save_export(table, NULL, 0, &made.size, NULL) == BLW_OK);
    made.bytes = exact_block(made.size, 1);
    CHECK(blw_save_export(table, made.bytes, made.size, &made.size, NULL) == BLW_OK);
    return made;
}

/* Frees the save. */
static void check_exports(blw_save_table* table, save expected) {
    const save found = exported(table);
    CHECK(found.size == expected.size && memcmp(found.bytes, expected.bytes, found.size) == 0);
    free(found.bytes);
    free(expected.bytes);
}

void check_round_trip(blw_save_table* table) {
    const save first = exported(table);
    CHECK(blw_save_import(table, first.bytes, first.size, NULL) == BLW_OK);
    check_exports(table, first);
}

bool check_import(blw_save_table* table, const uint8_t* data, size_t size) {
    const save before = exported(table);
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    blw_error error = {0};
    const bool is_imported = passed(blw_save_import(table, sealed, size, &error), &error);
    free(sealed);
    if (is_imported) {
        free(before.bytes);
        check_round_trip(table);
    } else {
        check_exports(table, before);
    }
    return is_imported;
}
