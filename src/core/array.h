/* The one growable array. A zeroed one is empty. The macros evaluate `array` more than once. */
#ifndef BLWI_CORE_ARRAY_H
#define BLWI_CORE_ARRAY_H

#include "core/context.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a type. */
#define BLWI_ARRAY(type) \
    struct {             \
        type* items;     \
        size_t count;    \
        size_t capacity; \
    }

/* Makes room for `extra` more items. False, with nothing changed, if memory ran out. */
#define BLWI_ARRAY_RESERVE(context, array, extra)     \
    ((extra) <= (array)->capacity - (array)->count || \
     blwi_array_grow(context, &(array)->items, &(array)->capacity, (array)->count, extra, sizeof *(array)->items))

/* Appends a value. False if memory ran out. */
#define BLWI_ARRAY_PUSH(context, array, ...) \
    (BLWI_ARRAY_RESERVE(context, array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define BLWI_ARRAY_FREE(context, array) \
    (blwi_release(context, (array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* `items` is the address of the array's pointer. */
bool blwi_array_grow(const blw_context* context, void* items, size_t* capacity, size_t count, size_t extra,
                     size_t item_size);

#endif
