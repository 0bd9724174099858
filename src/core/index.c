#include "core/index.h"

#include "core/assert.h"

bool blwi_index_create(const blw_context* context, blwi_index* index, uint32_t slot_count, uint32_t key_count) {
    BLWI_ASSERT(key_count <= UINT32_C(1) << 31);
    uint32_t bucket_count = 1;
    while (bucket_count < key_count) {
        bucket_count *= 2;
    }
    index->mask = bucket_count - 1;
    index->buckets = blwi_allocate(context, bucket_count, sizeof *index->buckets);
    index->links = blwi_allocate(context, slot_count, sizeof *index->links);
    return index->buckets != NULL && index->links != NULL;
}

void blwi_index_free(const blw_context* context, blwi_index* index) {
    blwi_release(context, index->buckets);
    blwi_release(context, index->links);
}

void blwi_index_remove(blwi_index* index, uint32_t hash, uint32_t slot) {
    uint32_t* link = &index->buckets[hash & index->mask];
    while (*link != slot + 1) {
        BLWI_ASSERT(*link != 0);
        link = &index->links[*link - 1];
    }
    *link = index->links[slot];
}
