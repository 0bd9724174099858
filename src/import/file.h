/* The file system, on POSIX and on Windows. Paths are UTF-8 on both. */
#ifndef BLWI_IMPORT_FILE_H
#define BLWI_IMPORT_FILE_H

#include "import/load.h"

/* Opens a regular file and gives its size. It stays open until another is, or the load ends. */
blw_result blwi_file_open(blwi_load* load, const char* path, uint64_t* size);

/* Reads a part of a file, which it opens if it is not the open one. */
blw_result blwi_file_read(blwi_load* load, const char* path, size_t start, size_t size, uint8_t* bytes);

/* How much of a path is its folder, the last separator included. */
size_t blwi_file_folder_length(const char* path);

/* Fails if a link leads the path out of the folder that its first `folder_length` bytes name. */
blw_result blwi_file_check_links(blwi_load* load, const char* path, size_t folder_length);

#endif
