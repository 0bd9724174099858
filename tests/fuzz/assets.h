#ifndef TESTS_FUZZ_ASSETS_H
#define TESTS_FUZZ_ASSETS_H

#include "billow/import.h"

/* Imports an input under small limits, and never touches the file system. What follows the input's first form feed
 * serves as every neighbouring file. NULL if it is refused. */
blw_asset* import_input(const uint8_t* data, size_t size);

#endif
