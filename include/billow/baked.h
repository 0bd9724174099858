/* Baked files: objects written out as they are, to be loaded with no parsing or fitting.
 *
 * A file holds any number of named objects. Each kind has two calls in its own header: one that makes an item to
 * write, and one that loads it.
 *
 *     const blw_baked_item items[] = {blw_timeline_item("door", door), blw_curve_item("pop", pop)};
 *     size_t size;
 *     blw_baked_write(items, 2, NULL, 0, &size, &error);
 *     blw_baked_write(items, 2, buffer = malloc(size), size, &size, &error);
 *
 *     blw_baked file;
 *     blw_baked_open(buffer, size, &file, &error);
 *     blw_timeline_load(NULL, &file, "door", &door, &error);
 *
 * A load call takes the first object of its kind with the name, or with any name if that is NULL, and fails with
 * BLW_ERROR_NOT_FOUND if there is none. What it makes does not need the file, and is destroyed as usual.
 *
 * The bytes are the same from every platform, and every later release loads them. Nothing in them is trusted: a file
 * that is cut, damaged or not Billow's is BLW_ERROR_FORMAT, and one from a newer release is BLW_ERROR_UNSUPPORTED. */
#ifndef BILLOW_BAKED_H
#define BILLOW_BAKED_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An object to write. It points to its name and its object, which must last until then. */
typedef struct blw_baked_item {
    const char* name; /* NULL is the empty name. */

    /* The rest is private. */
    const struct blwi_baked_type* type;
    const void* object;
    const void* options;
    size_t size;
} blw_baked_item;

/* A file that has been checked. It points into the bytes, which must not change while it is used, and needs no
 * closing. Any number of threads may load from it. */
typedef struct blw_baked {
    uint32_t count; /* Its objects. */

    /* The rest is private. */
    uint32_t first;
    const unsigned char* bytes;
} blw_baked;

/* The texts lie in the file's bytes. */
typedef struct blw_baked_info {
    const char* kind; /* As "timeline". NULL if there is no such object. */
    const char* name;
    size_t size; /* The bytes that it takes in the file. */
} blw_baked_info;

/* Writes the items, in this order, and sets `size` to the file's. With a NULL buffer it only measures. Fails with
 * BLW_ERROR_FULL, and still sets `size`, if the capacity is too small. Allocates nothing. */
BLW_API blw_result blw_baked_write(const blw_baked_item* items, size_t item_count, void* buffer, size_t capacity,
                                   size_t* size, blw_error* error);

/* Whether the bytes begin as a baked file does, however few or damaged they are. */
BLW_API bool blw_is_baked(const void* bytes, size_t size);

/* Checks a whole file, at any alignment, in one pass. Allocates nothing. */
BLW_API blw_result blw_baked_open(const void* bytes, size_t size, blw_baked* file, blw_error* error);

BLW_API blw_baked_info blw_baked_object_info(const blw_baked* file, uint32_t index);

/* The file as if it held only one of its objects, to load that whatever its name. Empty if there is no such object. */
BLW_API blw_baked blw_baked_select(const blw_baked* file, uint32_t index);

/* Bytes of your own, kept beside Billow's objects under the same checksum. Their kind is "bytes". They are not copied
 * on loading: `bytes` points into the file, a multiple of 16 from its start. */
BLW_API blw_baked_item blw_bytes_item(const char* name, const void* bytes, size_t size);
BLW_API blw_result blw_bytes_load(const blw_baked* file, const char* name, const void** bytes, size_t* size,
                                  blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
