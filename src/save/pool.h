/* A handle pool in a save: all that keeps its handles good, its hash the same, and the next ones that it gives. */
#ifndef BLWI_SAVE_POOL_H
#define BLWI_SAVE_POOL_H

#include "core/pool.h"
#include "save/part.h"

void blwi_export_pool(blwi_exporter* exporter, const blwi_pool* pool);

/* The slots that the pool which is next in the section needs. Reads nothing, and is 0 if the section is too short for
 * so many. A pool that was larger may need more than its live ones, and the owner then reserves them. */
uint32_t blwi_import_pool_slots(const blwi_importer* importer);

/* Replaces the contents of a pool that has `keeps_free_list` as the saved one had. BLW_ERROR_FULL if it has too few
 * slots. After a failure it is fit only to be freed, cleared or restored. */
blw_result blwi_import_pool(blwi_importer* importer, blwi_pool* pool, blw_error* error);

/* The same, for an owner that has a snapshot and keeps its own capacity apart from the pool's. A pool with too few
 * slots grows, and its array of rows, whose address is `rows`, is replaced by a zeroed one. */
blw_result blwi_import_growing_pool(blwi_importer* importer, const blw_context* context, blwi_pool* pool, void* rows,
                                    size_t row_size, blw_error* error);

#endif
