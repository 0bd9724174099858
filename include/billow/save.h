/* Saves: a game's state in a form that another process, platform or build can go on from, to the same bits.
 *
 * A snapshot is quick, and is for the object that took it. A save is a baked file (baked.h), and holds no address. So
 * one table lists what a save has, and gives a name to all that this refers to:
 *
 *     blw_save_table* table = blw_save_table_create(NULL);
 *     blw_save_add_clock(table, "clock", clock);                         (an add call saves a thing, and names it)
 *     blw_save_add_memory(table, "actors", actors, sizeof actors, NULL);
 *     blw_save_add_scheduler(table, "script", scheduler);
 *     blw_save_name_body(table, "patrol", &patrol_info);                 (a name call only names it)
 *
 *     blw_save_export(table, buffer, capacity, &size, &error);
 *     blw_save_import(table, buffer, size, &error);                      (later, or elsewhere)
 *
 * Each object's header has its own add and name calls. Their order does not matter. A name is copied, is not empty, and
 * is unique in the table. What it names is kept, and must be there at each export and import. A second name for one
 * thing lets saves that have its old name load; exports use the first.
 *
 * No file can make Billow reach outside its own memory and what you have named. A forged one can still give your
 * functions any state, any key, and any named memory as their `user`. */
#ifndef BILLOW_SAVE_H
#define BILLOW_SAVE_H

#include "billow/destination.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It keeps the first error of an add or a name call, and every export and import then reports that. */
typedef struct blw_save_table blw_save_table;

/* NULL if the allocator fails. Every call accepts that, and an export or import reports it. */
BLW_API blw_save_table* blw_save_table_create(const blw_context* context);
BLW_API void blw_save_table_destroy(blw_save_table* table);

/* Writes all that was added, and sets `size` to the file's. With a NULL buffer it only measures. Fails with
 * BLW_ERROR_FULL, and still sets `size`, if the capacity is too small, and with BLW_ERROR_NOT_FOUND if the state refers
 * to something unnamed. A failure may have written over the buffer, so keep your only save elsewhere. Neither call is
 * allowed inside a step or a callback of an object that was added. */
BLW_API blw_result blw_save_export(blw_save_table* table, void* buffer, size_t capacity, size_t* size,
                                   blw_error* error);

/* Replaces the state of all that was added. If it fails, nothing has changed. The handles that the saved objects gave
 * out work in these. An object may have another capacity than the saved one.
 *
 * Fails with BLW_ERROR_FULL if what is live does not fit, and with BLW_ERROR_NOT_FOUND if the file lacks an object or
 * needs a name that the table lacks. Objects in the file that the table does not have are ignored. */
BLW_API blw_result blw_save_import(blw_save_table* table, const void* bytes, size_t size, blw_error* error);

/* Your own state */

/* Takes a state's fields out to a save, or brings them back. */
typedef struct blw_archive blw_archive;

/* For a state that holds a pointer, or is laid out differently on some platform. The hook passes each field to
 * blw_store or blw_store_pointer, in a fixed order, and so serves both ways. It changes nothing outside the state.
 * False refuses the export or import, as for an index that is out of range. `user` is the one that its body was named
 * with, or NULL: a pointer that is the same in every state is simplest set from that. */
typedef bool blw_store_hook(blw_archive* archive, void* state, void* user);

/* Bytes that have no pointer among them, and the same size on every platform: so no `long` or size_t either. */
BLW_API void blw_store(blw_archive* archive, void* bytes, size_t size);
#define BLW_STORE(archive, field) blw_store(archive, &(field), sizeof(field))

/* Takes the address of a pointer that is NULL, or to `size` bytes. Those lie in named memory, in this state, or in that
 * of a body which called this one. With a size of 0, it may point to any object that the table names. */
BLW_API void blw_store_pointer(blw_archive* archive, void* pointer_address, size_t size);
#define BLW_STORE_POINTER(archive, field) blw_store_pointer(archive, (void*)&(field), sizeof *(field))
#define BLW_STORE_OBJECT(archive, field) blw_store_pointer(archive, (void*)&(field), 0)

/* Saves memory of yours, through the hook if that is not NULL. Without one it is kept as plain bytes, which
 * blw_bytes_load can also read, as to learn which level to build before an import. Those must hold no pointer, and so
 * no future, binding or clip player. */
BLW_API void blw_save_add_memory(blw_save_table* table, const char* name, void* memory, size_t size,
                                 blw_store_hook* store);

/* Memory that destinations, `user` pointers or states point into, and that you do not save. A pointer is stored as its
 * offset, so an array needs one name. One range may lie within another, and then has the pointers into it, but two must
 * not cross. With a size of 0 it is just the address, as of an object whose inside is hidden. */
BLW_API void blw_save_name_memory(blw_save_table* table, const char* name, const void* memory, size_t size);

/* A resolver together with one column, which may be NULL. `value_size` is the bytes that may be written at its result.
 * A forged file can ask it for any key. */
BLW_API void blw_save_name_resolver(blw_save_table* table, const char* name, blw_resolver* resolver, void* column,
                                    size_t value_size);

#ifdef __cplusplus
}
#endif

#endif
