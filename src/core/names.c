#include "core/names.h"

#include "core/assert.h"

#include <string.h>

/* The slot that holds the name, or the free one where it would go. */
static uint32_t* slot_for(const blwi_names* names, const char* name) {
    const size_t mask = names->slot_count - 1;
    BLWI_ASSERT(names->slot_count > 0 && (names->slot_count & mask) == 0);
    /* No result depends on the seed. A file cannot know it, so its names cannot be chosen to collide. */
    size_t slot = (size_t)blw_hash((uintptr_t)names->slots, name, strlen(name)) & mask;
    while (names->slots[slot] != 0 &&
           strcmp(names->text.items + names->offsets.items[names->slots[slot] - 1], name) != 0) {
        slot = (slot + 1) & mask;
    }
    return &names->slots[slot];
}

static void index_name(blwi_names* names, size_t index) {
    const char* name = names->text.items + names->offsets.items[index];
    if (name[0] != '\0') {
        uint32_t* slot = slot_for(names, name);
        *slot = *slot != 0 ? *slot : (uint32_t)index + 1;
    }
}

static bool keep_slots_half_free(const blw_context* context, blwi_names* names) {
    if (names->offsets.count < names->slot_count / 2) {
        return true;
    }
    const size_t slot_count = names->slot_count > 0 ? names->slot_count * 2 : 8;
    uint32_t* slots = blwi_allocate(context, slot_count, sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    blwi_release(context, names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (size_t i = 0; i < names->offsets.count; i++) {
        index_name(names, i);
    }
    return true;
}

bool blwi_names_add(const blw_context* context, blwi_names* names, const char* name) {
    name = name != NULL ? name : "";
    const size_t size = strlen(name) + 1;
    if (names->offsets.count >= BLW_NONE - 1 || !BLWI_ARRAY_RESERVE(context, &names->text, size) ||
        !keep_slots_half_free(context, names) || !BLWI_ARRAY_PUSH(context, &names->offsets, names->text.count)) {
        return false;
    }
    memcpy(names->text.items + names->text.count, name, size);
    names->text.count += size;
    index_name(names, names->offsets.count - 1);
    return true;
}

uint32_t blwi_names_find(const blwi_names* names, const char* name) {
    if (name == NULL || names->slot_count == 0) {
        return BLW_NONE;
    }
    const uint32_t entry = *slot_for(names, name);
    return entry != 0 ? entry - 1 : BLW_NONE;
}

const char* blwi_names_get(const blwi_names* names, size_t index) {
    return index < names->offsets.count ? names->text.items + names->offsets.items[index] : NULL;
}

bool blwi_names_copy(const blw_context* context, const blwi_names* names, blwi_names* copy) {
    BLWI_ASSERT(copy->offsets.count == 0);
    bool copied = BLWI_ARRAY_RESERVE(context, &copy->text, names->text.count) &&
                  BLWI_ARRAY_RESERVE(context, &copy->offsets, names->offsets.count);
    for (size_t i = 0; copied && i < names->offsets.count; i++) {
        copied = blwi_names_add(context, copy, blwi_names_get(names, i));
    }
    return copied;
}

size_t blwi_names_bytes(const blwi_names* names) {
    return names->text.capacity + names->offsets.capacity * sizeof(size_t) + names->slot_count * sizeof(uint32_t);
}

void blwi_names_free(const blw_context* context, blwi_names* names) {
    blwi_release(context, names->text.items);
    blwi_release(context, names->offsets.items);
    blwi_release(context, names->slots);
    *names = (blwi_names){0};
}
