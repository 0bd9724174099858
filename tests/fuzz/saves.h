/* What the fuzz targets of saves share. */
#ifndef TESTS_FUZZ_SAVES_H
#define TESTS_FUZZ_SAVES_H

#include "billow/save.h"
#include "checks.h"

/* Gives the bytes a right checksum, and imports them. A failure must leave the table's objects as they were. A success
 * must leave them fit to export, and to import that again to the same bytes. Step them after either. */
bool check_import(blw_save_table* table, const uint8_t* data, size_t size);

/* An export, once imported, exports as the same bytes. */
void check_round_trip(blw_save_table* table);

#endif
