/* Saves in tests. */
#ifndef TESTS_SUPPORT_SAVE_H
#define TESTS_SUPPORT_SAVE_H

#include "billow/save.h"
#include "support/baked.h"
#include "support/heap.h"

test_file test_export(blw_save_table* table);

/* The import passes, and an export then gives the same bytes. So the table must have the saving one's order. */
void assert_imports(blw_save_table* table, test_file file);

/* The import fails in this way, and the table's objects export as they did before it. */
void assert_import_fails(blw_save_table* table, test_file file, blw_result code, const char* words);

/* Changes each byte after the header in a few ways, with a right checksum. Each import must leave the objects as they
 * were, or else pass, and then `run` steps them. Some must do each. */
void assert_import_survives_changed_bytes(blw_save_table* table, test_file file, void (*run)(void* user), void* user);

/* The table and its objects allocate from `heap`. Refuses each of an import's allocations in turn: it must report that
 * and change nothing. Ends with the file imported. */
void assert_import_survives_failed_allocations(blw_save_table* table, test_file file, test_heap* heap);

#endif
