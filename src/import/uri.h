/* URIs: escapes and embedded data. */
#ifndef BLWI_IMPORT_URI_H
#define BLWI_IMPORT_URI_H

#include "import/buffer.h"

bool blwi_uri_is_embedded(const char* uri);

/* The file name in a URI that is not embedded, with its %-escapes decoded. It lasts until the load ends. */
blw_result blwi_uri_file_name(blwi_load* load, const char* uri, const char** name);

/* What a URI stands for: the bytes embedded in it, or a neighbouring file. */
blw_result blwi_uri_open(blwi_load* load, const char* uri, blwi_buffer* buffer);

#endif
