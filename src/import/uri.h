/* URIs: escapes and embedded data. */
#ifndef BLWI_IMPORT_URI_H
#define BLWI_IMPORT_URI_H

#include "import/load.h"

/* The bytes that a URI stands for: those embedded in it, or a neighbouring file's. */
blw_result blwi_uri_read(blwi_load* load, const char* uri, blwi_bytes* bytes);

#endif
