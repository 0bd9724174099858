/* URIs: escapes, embedded data, and paths that must stay in a folder. */
#ifndef BLWI_IMPORT_URI_H
#define BLWI_IMPORT_URI_H

#include "import/load.h"

/* The bytes that a URI stands for: those embedded in it, or a neighbouring file's. */
blw_result blwi_uri_read(blwi_load* load, const char* uri, blwi_bytes* bytes);

/* Writes `name` without "." and ".." steps, into room for as many bytes. Either slash separates, on every system.
 * False if it is absolute, has a scheme or a drive, or climbs above where it starts. */
bool blwi_uri_confine(const char* name, char* path);

#endif
