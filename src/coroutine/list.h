/* Lists of tasks, linked through their records. */
#ifndef BLWI_COROUTINE_LIST_H
#define BLWI_COROUTINE_LIST_H

#include "coroutine/records.h"

void blwi_list_append(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot);
void blwi_list_prepend(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot);
void blwi_list_remove(blw_scheduler* scheduler, blwi_list_kind kind, uint32_t* list, uint32_t slot);

/* Cursors close in the reverse order of opening. `next` gives BLW_NONE at the end. */
void blwi_cursor_open(blw_scheduler* scheduler, blwi_cursor* cursor, blwi_list_kind kind, uint32_t first);
uint32_t blwi_cursor_next(blw_scheduler* scheduler, blwi_cursor* cursor);
void blwi_cursor_close(blw_scheduler* scheduler, const blwi_cursor* cursor);

/* False if memory ran out. */
bool blwi_buckets_reserve(const blw_context* context, blwi_buckets* buckets, uint32_t count);

void blwi_buckets_empty(const blwi_buckets* buckets);

/* The list that holds the key's tasks, among others. */
uint32_t* blwi_buckets_find(const blwi_buckets* buckets, uint64_t key);

/* Empties the owners' and the names' buckets, or points them at their lists again, by visiting the tasks. */
void blwi_buckets_clear_all(blw_scheduler* scheduler);
void blwi_buckets_relink_all(blw_scheduler* scheduler);

#endif
