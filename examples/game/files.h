/* Whole files. A game would use its engine's own file system. */
#ifndef GAME_FILES_H
#define GAME_FILES_H

#include <billow/base.h>

/* The caller frees the bytes, also after a failure. */
blw_result read_file(const char* path, void** bytes, size_t* size, blw_error* error);

/* An older file is replaced only once the new one is complete. */
blw_result write_file(const char* path, const void* bytes, size_t size, blw_error* error);

#endif
