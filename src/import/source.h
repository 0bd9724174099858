/* Where an asset's bytes come from: memory, the disk, or the caller's reader. */
#ifndef BLWI_IMPORT_SOURCE_H
#define BLWI_IMPORT_SOURCE_H

#include "import/buffer.h"

/* The file that the desc gives. */
blw_result blwi_source_main(blwi_load* load, blwi_buffer* file);

/* A file that the main one refers to, from the caller's reader or from under the main one's folder. */
blw_result blwi_source_neighbour(blwi_load* load, const char* name, blwi_buffer* file);

#endif
