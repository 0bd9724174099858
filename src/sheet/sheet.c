#include "sheet/sheet.h"

#include "core/assert.h"
#include "core/error.h"

#include <inttypes.h>
#include <math.h>

static blw_result check_frame(const blw_sheet_frame* frame, blw_error* error) {
    BLWI_REQUIRE(frame->width >= 0 && frame->height >= 0 && frame->source_width >= 0 && frame->source_height >= 0,
                 error, "a size is negative");
    BLWI_REQUIRE(frame->duration >= 0, error, "the duration is negative");
    BLWI_REQUIRE(isfinite(frame->pivot.x) && isfinite(frame->pivot.y), error, "the pivot is not finite");
    BLWI_REQUIRE(isfinite(frame->scale) && frame->scale >= 0, error, "the scale is negative or not finite");
    return BLW_OK;
}

static blw_result check_slice(const blw_sheet_slice_desc* slice, blw_error* error) {
    BLWI_REQUIRE(slice->keys != NULL || slice->key_count == 0, error, "keys is NULL");
    for (uint32_t i = 0; i < slice->key_count; i++) {
        const blw_sheet_slice* key = &slice->keys[i];
        BLWI_REQUIRE(key->width >= 0 && key->height >= 0 && key->centre_width >= 0 && key->centre_height >= 0, error,
                     "keys[%" PRIu32 "] has a negative size", i);
        BLWI_REQUIRE(i == 0 || key->first_number >= key[-1].first_number, error,
                     "keys[%" PRIu32 "] begins before the key before it", i);
    }
    return BLW_OK;
}

static blw_result check_desc(const blw_sheet_desc* desc, size_t* key_count, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->frames != NULL || desc->frame_count == 0, error, "desc.frames is NULL");
    BLWI_REQUIRE(desc->slices != NULL || desc->slice_count == 0, error, "desc.slices is NULL");
    for (uint32_t i = 0; i < desc->frame_count; i++) {
        BLWI_TRY_IN(check_frame(&desc->frames[i], error), error, "frames[%" PRIu32 "]", i);
    }
    for (uint32_t i = 0; i < desc->slice_count; i++) {
        BLWI_REQUIRE(desc->slices[i].key_count <= INT32_MAX - *key_count, error, "the slices have 2^31 keys or more");
        BLWI_TRY_IN(check_slice(&desc->slices[i], error), error, "slices[%" PRIu32 "]", i);
        *key_count += desc->slices[i].key_count;
    }
    return BLW_OK;
}

/* Frames in a row that point to one image name share its copy. */
static bool copy_frames(blw_sheet* sheet, const blw_sheet_frame* frames) {
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        const bool is_new_image = i == 0 || frames[i].image != frames[i - 1].image;
        if (!blwi_names_add(&sheet->context, &sheet->frame_names, frames[i].name) ||
            (is_new_image && !blwi_names_add(&sheet->context, &sheet->image_names, frames[i].image))) {
            return false;
        }
        blwi_stored_frame* frame = &sheet->frames[i];
        *frame = (blwi_stored_frame){frames[i], (uint32_t)sheet->image_names.offsets.count - 1};
        frame->info.name = frame->info.image = NULL;
        frame->info.scale = frames[i].scale != 0 ? frames[i].scale : 1;
    }
    return true;
}

static bool copy_slices(blw_sheet* sheet, const blw_sheet_slice_desc* slices) {
    uint32_t end = 0;
    for (uint32_t i = 0; i < sheet->slice_count; i++) {
        if (!blwi_names_add(&sheet->context, &sheet->slice_names, slices[i].name) ||
            !blwi_names_add(&sheet->context, &sheet->slice_texts, slices[i].text)) {
            return false;
        }
        for (uint32_t key = 0; key < slices[i].key_count; key++, end++) {
            sheet->keys[end] = slices[i].keys[key];
            sheet->keys[end].name = sheet->keys[end].text = NULL;
        }
        sheet->key_ends[i] = end;
    }
    return true;
}

blw_result blw_sheet_create(const blw_context* context, const blw_sheet_desc* desc, blw_sheet** sheet,
                            blw_error* error) {
    BLWI_REQUIRE(sheet != NULL, error, "sheet is NULL");
    *sheet = NULL;
    blw_context resolved;
    size_t key_count = 0;
    BLWI_TRY(check_desc(desc, &key_count, error));
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_sheet* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "the sheet");
    }
    *made = (blw_sheet){.context = resolved, .frame_count = desc->frame_count, .slice_count = desc->slice_count};
    made->frames = blwi_allocate(&resolved, desc->frame_count, sizeof *made->frames);
    made->keys = blwi_allocate(&resolved, key_count, sizeof *made->keys);
    made->key_ends = blwi_allocate(&resolved, desc->slice_count, sizeof *made->key_ends);
    if (made->frames == NULL || made->keys == NULL || made->key_ends == NULL || !copy_frames(made, desc->frames) ||
        !copy_slices(made, desc->slices)) {
        blw_sheet_destroy(made);
        return BLWI_FAIL_MEMORY(error, "the sheet");
    }
    *sheet = made;
    return BLW_OK;
}

void blw_sheet_destroy(blw_sheet* sheet) {
    if (sheet == NULL) {
        return;
    }
    const blw_context* context = &sheet->context;
    blwi_names_free(context, &sheet->frame_names);
    blwi_names_free(context, &sheet->image_names);
    blwi_names_free(context, &sheet->slice_names);
    blwi_names_free(context, &sheet->slice_texts);
    blwi_release(context, sheet->frames);
    blwi_release(context, sheet->keys);
    blwi_release(context, sheet->key_ends);
    blwi_release(context, sheet);
}

uint32_t blw_sheet_frame_count(const blw_sheet* sheet) {
    return sheet->frame_count;
}

blw_sheet_frame blw_sheet_get_frame(const blw_sheet* sheet, uint32_t frame) {
    if (frame >= sheet->frame_count) {
        return (blw_sheet_frame){0};
    }
    blw_sheet_frame found = sheet->frames[frame].info;
    found.name = blwi_names_get(&sheet->frame_names, frame);
    found.image = blwi_names_get(&sheet->image_names, sheet->frames[frame].image);
    BLWI_ASSERT(found.name != NULL && found.image != NULL);
    return found;
}

uint32_t blw_sheet_find_frame(const blw_sheet* sheet, const char* name) {
    return blwi_names_find(&sheet->frame_names, name);
}

uint32_t blw_sheet_slice_count(const blw_sheet* sheet) {
    return sheet->slice_count;
}

blw_sheet_slice blw_sheet_get_slice(const blw_sheet* sheet, uint32_t slice, uint32_t frame) {
    if (slice >= sheet->slice_count || frame >= sheet->frame_count) {
        return (blw_sheet_slice){0};
    }
    const uint32_t first = slice > 0 ? sheet->key_ends[slice - 1] : 0;
    uint32_t begun = first; /* The keys before this have begun by the frame. */
    for (uint32_t end = sheet->key_ends[slice]; begun < end;) {
        const uint32_t middle = begun + (end - begun) / 2;
        if (sheet->keys[middle].first_number <= sheet->frames[frame].info.number) {
            begun = middle + 1;
        } else {
            end = middle;
        }
    }
    blw_sheet_slice found = begun > first ? sheet->keys[begun - 1] : (blw_sheet_slice){0};
    found.name = blwi_names_get(&sheet->slice_names, slice);
    found.text = blwi_names_get(&sheet->slice_texts, slice);
    return found;
}

uint32_t blw_sheet_find_slice(const blw_sheet* sheet, const char* name) {
    return blwi_names_find(&sheet->slice_names, name);
}
