/* Checking a whole file, and finding its sections. */
#include "baked/format.h"
#include "baked/section.h"

#define FAIL_DAMAGED(error, ...) BLWI_FAIL(error, BLW_ERROR_FORMAT, "the file is damaged: " __VA_ARGS__)

bool blw_is_baked(const void* bytes, size_t size) {
    /* The rest of the magic number is what a transfer as text would change. */
    const size_t telling = 4;
    return bytes != NULL && size > 0 && memcmp(bytes, BLWI_BAKED_MAGIC, size < telling ? size : telling) == 0;
}

static bool is_whole_but_for_its_size(const unsigned char* bytes, size_t size, blwi_baked_header header) {
    header.size = size;
    return header.checksum == blwi_baked_checksum(&header, bytes);
}

static blw_result read_header(const unsigned char* bytes, size_t size, blwi_baked_header* header, blw_error* error) {
    if (size > 0 && !blw_is_baked(bytes, size)) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "this is not a baked Billow file");
    }
    if (size < sizeof *header) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "the file is cut short: it has %zu bytes, less than a header", size);
    }
    memcpy(header, bytes, sizeof *header);
    if (memcmp(header->magic, BLWI_BAKED_MAGIC, sizeof header->magic) != 0) {
        return FAIL_DAMAGED(error, "its first bytes have changed, as when a file is copied as text");
    }
    if (header->version > BLWI_BAKED_VERSION) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED,
                         "the file is from a newer Billow: it has version %u, and this release reads up to %d",
                         header->version, BLWI_BAKED_VERSION);
    }
    if (size != header->size && is_whole_but_for_its_size(bytes, size, *header)) {
        return FAIL_DAMAGED(error, "its stated size is wrong");
    }
    if (size < header->size) {
        return BLWI_FAIL(error, BLW_ERROR_FORMAT, "the file is cut short: it has %zu of its %.0f bytes", size,
                         (double)header->size);
    }
    if (size > header->size) {
        return FAIL_DAMAGED(error, "it has %zu bytes after its end", size - (size_t)header->size);
    }
    if (header->version == 0 || header->checksum != blwi_baked_checksum(header, bytes)) {
        return FAIL_DAMAGED(error, "its %s is wrong", header->version == 0 ? "version" : "checksum");
    }
    if (header->count > (size - sizeof *header) / sizeof(blwi_baked_entry)) {
        return FAIL_DAMAGED(error, "it is too short for %u objects", header->count);
    }
    return BLW_OK;
}

static size_t entry_offset(uint32_t index) {
    return sizeof(blwi_baked_header) + index * sizeof(blwi_baked_entry);
}

static blwi_baked_entry entry_at(const unsigned char* bytes, uint32_t index) {
    blwi_baked_entry entry;
    memcpy(&entry, bytes + entry_offset(index), sizeof entry);
    return entry;
}

/* Objects lie in order and do not overlap, so loading all of them costs no more than the file's size. */
static bool entry_is_valid(const unsigned char* bytes, size_t size, uint64_t begin, const blwi_baked_entry* entry) {
    return entry->kind[sizeof entry->kind - 1] == '\0' && entry->version > 0 && entry->name_offset >= begin &&
           entry->name_offset <= entry->offset && entry->offset <= size && entry->size <= size - entry->offset &&
           entry->offset % BLWI_SECTION_ALIGNMENT == 0 && entry->name_size > 0 &&
           entry->name_size <= entry->offset - entry->name_offset &&
           bytes[entry->name_offset + entry->name_size - 1] == '\0';
}

blw_result blw_baked_open(const void* bytes, size_t size, blw_baked* file, blw_error* error) {
    BLWI_REQUIRE(file != NULL, error, "file is NULL");
    *file = (blw_baked){0};
    BLWI_REQUIRE(bytes != NULL || size == 0, error, "bytes is NULL");
    BLWI_TRY(blwi_check_byte_order(error));
    blwi_baked_header header;
    BLWI_TRY(read_header(bytes, size, &header, error));
    uint64_t end = entry_offset(header.count);
    for (uint32_t i = 0; i < header.count; i++) {
        const blwi_baked_entry entry = entry_at(bytes, i);
        if (!entry_is_valid(bytes, size, end, &entry)) {
            return FAIL_DAMAGED(error, "the entry of object %u is wrong", i);
        }
        end = entry.offset + entry.size;
    }
    *file = (blw_baked){.count = header.count, .bytes = bytes};
    return BLW_OK;
}

blw_baked_info blw_baked_object_info(const blw_baked* file, uint32_t index) {
    if (file == NULL || index >= file->count) {
        return (blw_baked_info){0};
    }
    const blwi_baked_entry entry = entry_at(file->bytes, file->first + index);
    const char* text = (const char*)file->bytes;
    return (blw_baked_info){text + entry_offset(file->first + index), text + entry.name_offset, (size_t)entry.size};
}

blw_baked blw_baked_select(const blw_baked* file, uint32_t index) {
    if (file == NULL) {
        return (blw_baked){0};
    }
    return (blw_baked){.count = index < file->count, .first = file->first + index, .bytes = file->bytes};
}

blw_result blwi_section_open(const blw_baked* file, const blwi_section_type* type, const char* name,
                             blwi_reader* reader, blw_error* error) {
    BLWI_REQUIRE(file != NULL && file->bytes != NULL, error, "file is NULL, or blw_baked_open has not accepted it");
    for (uint32_t i = 0; i < file->count; i++) {
        const blw_baked_info info = blw_baked_object_info(file, i);
        if (strcmp(info.kind, type->kind) != 0 || (name != NULL && strcmp(info.name, name) != 0)) {
            continue;
        }
        const blwi_baked_entry entry = entry_at(file->bytes, file->first + i);
        if (entry.version > type->version) {
            return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED,
                             "the file's %s is from a newer Billow: it has version %u, and this release reads up to %u",
                             type->kind, entry.version, type->version);
        }
        *reader = (blwi_reader){
            .next = file->bytes + entry.offset, .left = info.size, .version = entry.version, .name = info.name};
        return BLW_OK;
    }
    if (name == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the file has no %s", type->kind);
    }
    return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the file has no %s named \"%s\"", type->kind, name);
}

blw_result blwi_section_close(const blwi_reader* reader, const blwi_section_type* type, blw_result result,
                              blw_error* error) {
    if (reader->failed) {
        result = blwi_reader_check(reader, error);
    } else if (result == BLW_OK && reader->left > 0) {
        result = FAIL_DAMAGED(error, "%zu bytes are left over", reader->left);
    } else if (result == BLW_ERROR_ARGUMENT) {
        result = FAIL_DAMAGED(error, "%s", error != NULL ? error->message : "");
    }
    if (result != BLW_OK) {
        blwi_error_prefix(error, "%s \"%s\"", type->kind, reader->name);
    }
    return result;
}
