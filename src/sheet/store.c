/* A sheet in a baked file: its desc, which is checked again on loading. */
#include "baked/section.h"
#include "sheet/sheet.h"

enum {
    ROTATED = 1,
    TRIMMED = 2,
    NEW_IMAGE = 4, /* The image's name follows. Otherwise it is that of the frame before. */

    RECTANGLE_WORDS = 8,
    KEY_WORDS = 10,

    /* The least that each takes in a file. */
    TEXT_BYTES = 5,
    FRAME_BYTES = TEXT_BYTES + 4 * (RECTANGLE_WORDS + 7),
    SLICE_BYTES = 2 * TEXT_BYTES + 4,
    KEY_BYTES = 4 * (KEY_WORDS + 2)
};

/* The stored order of the whole numbers. Writing and reading share it. */
typedef struct words {
    int32_t* at[KEY_WORDS];
    size_t count;
} words;

static words words_of_frame(blw_sheet_frame* frame) {
    return (words){{&frame->x, &frame->y, &frame->width, &frame->height, &frame->trim_x, &frame->trim_y,
                    &frame->source_width, &frame->source_height},
                   RECTANGLE_WORDS};
}

static words words_of_key(blw_sheet_slice* key) {
    return (words){{&key->x, &key->y, &key->width, &key->height, &key->centre_x, &key->centre_y, &key->centre_width,
                    &key->centre_height, &key->pivot_x, &key->pivot_y},
                   KEY_WORDS};
}

static void write_words(blwi_writer* writer, words fields) {
    for (size_t i = 0; i < fields.count; i++) {
        blwi_write_array(writer, fields.at[i], 1, sizeof(int32_t));
    }
}

static void read_words(blwi_reader* reader, words fields) {
    for (size_t i = 0; i < fields.count; i++) {
        blwi_read_array(reader, fields.at[i], 1, sizeof(int32_t));
    }
}

static void write_frame(const blw_sheet* sheet, uint32_t index, blwi_writer* writer) {
    blw_sheet_frame frame = blw_sheet_get_frame(sheet, index);
    const bool is_new_image = index == 0 || sheet->frames[index].image != sheet->frames[index - 1].image;
    blwi_write_text(writer, frame.name);
    blwi_write_u32(writer,
                   (frame.rotated ? ROTATED : 0U) | (frame.trimmed ? TRIMMED : 0U) | (is_new_image ? NEW_IMAGE : 0U));
    if (is_new_image) {
        blwi_write_text(writer, frame.image);
    }
    write_words(writer, words_of_frame(&frame));
    blwi_write_f32(writer, frame.pivot.x);
    blwi_write_f32(writer, frame.pivot.y);
    blwi_write_f32(writer, frame.scale);
    blwi_write_u32(writer, frame.number);
    blwi_write_i64(writer, frame.duration);
}

static blw_result write_sheet(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_sheet* sheet = item->object;
    blwi_write_u32(writer, sheet->frame_count);
    blwi_write_u32(writer, sheet->slice_count);
    blwi_write_u32(writer, sheet->slice_count > 0 ? sheet->key_ends[sheet->slice_count - 1] : 0);
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        write_frame(sheet, i, writer);
    }
    for (uint32_t slice = 0, next = 0; slice < sheet->slice_count; slice++) {
        blwi_write_text(writer, blwi_names_get(&sheet->slice_names, slice));
        blwi_write_text(writer, blwi_names_get(&sheet->slice_texts, slice));
        blwi_write_u32(writer, sheet->key_ends[slice] - next);
        for (; next < sheet->key_ends[slice]; next++) {
            blw_sheet_slice key = sheet->keys[next];
            blwi_write_u32(writer, key.first_number);
            write_words(writer, words_of_key(&key));
            blwi_write_u32(writer, key.has_pivot ? 1 : 0);
        }
    }
    return BLW_OK;
}

static const blwi_section_type sheet_type = {.kind = "sheet", .version = 1, .write = write_sheet};

blw_baked_item blw_sheet_item(const char* name, const blw_sheet* sheet) {
    return (blw_baked_item){.name = name, .type = &sheet_type, .object = sheet};
}

/* A desc, with its texts in the file. */
typedef struct stored_sheet {
    uint32_t frame_count, slice_count, key_count;
    blw_sheet_frame* frames;
    blw_sheet_slice_desc* slices;
    blw_sheet_slice* keys;
} stored_sheet;

static blw_result read_frames(blwi_reader* reader, const stored_sheet* stored, blw_error* error) {
    const char* image = NULL;
    for (uint32_t i = 0; i < stored->frame_count; i++) {
        blw_sheet_frame* frame = &stored->frames[i];
        frame->name = blwi_read_text(reader);
        const uint32_t flags = blwi_read_u32(reader);
        frame->image = image = (flags & NEW_IMAGE) != 0 ? blwi_read_text(reader) : image;
        BLWI_READ_REQUIRE(reader, flags < 2 * NEW_IMAGE && image != NULL, error, "frame %u has the flags %u", i, flags);
        frame->rotated = (flags & ROTATED) != 0;
        frame->trimmed = (flags & TRIMMED) != 0;
        read_words(reader, words_of_frame(frame));
        frame->pivot.x = blwi_read_f32(reader);
        frame->pivot.y = blwi_read_f32(reader);
        frame->scale = blwi_read_f32(reader);
        frame->number = blwi_read_u32(reader);
        frame->duration = blwi_read_i64(reader);
    }
    return BLW_OK;
}

static blw_result read_slices(blwi_reader* reader, const stored_sheet* stored, blw_error* error) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < stored->slice_count; i++) {
        blw_sheet_slice_desc* slice = &stored->slices[i];
        slice->name = blwi_read_text(reader);
        slice->text = blwi_read_text(reader);
        slice->key_count = blwi_read_u32(reader);
        slice->keys = stored->keys + next;
        BLWI_READ_REQUIRE(reader, slice->key_count <= stored->key_count - next, error, "slice %u has too many keys", i);
        for (const uint32_t end = next + slice->key_count; next < end; next++) {
            blw_sheet_slice* key = &stored->keys[next];
            key->first_number = blwi_read_u32(reader);
            read_words(reader, words_of_key(key));
            key->has_pivot = blwi_read_u32(reader) != 0;
        }
    }
    BLWI_READ_REQUIRE(reader, next == stored->key_count, error, "the slices have too few keys");
    return BLW_OK;
}

static void lay_out(blwi_layout* layout, stored_sheet* stored) {
    stored->frames = blwi_layout_take(layout, stored->frame_count, sizeof *stored->frames);
    stored->slices = blwi_layout_take(layout, stored->slice_count, sizeof *stored->slices);
    stored->keys = blwi_layout_take(layout, stored->key_count, sizeof *stored->keys);
}

static blw_result read_sheet(blwi_reader* reader, const blw_context* context, blw_sheet** sheet, blw_error* error) {
    stored_sheet stored = {0};
    stored.frame_count = blwi_read_count(reader, FRAME_BYTES);
    stored.slice_count = blwi_read_count(reader, SLICE_BYTES);
    stored.key_count = blwi_read_count(reader, KEY_BYTES);
    blwi_layout layout = {0};
    lay_out(&layout, &stored);
    if (!blwi_layout_allocate(&layout, context)) {
        return BLWI_FAIL_MEMORY(error, "the sheet");
    }
    lay_out(&layout, &stored);
    const blw_sheet_desc desc = {stored.frames, stored.frame_count, stored.slices, stored.slice_count};
    blw_result result = read_frames(reader, &stored, error);
    result = result != BLW_OK ? result : read_slices(reader, &stored, error);
    result = result != BLW_OK ? result : blw_sheet_create(context, &desc, sheet, error);
    blwi_release(context, layout.block);
    return result;
}

blw_result blw_sheet_load(const blw_context* context, const blw_baked* file, const char* name, blw_sheet** sheet,
                          blw_error* error) {
    BLWI_REQUIRE(sheet != NULL, error, "sheet is NULL");
    *sheet = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &sheet_type, name, &reader, error));
    const blw_result result =
        blwi_section_close(&reader, &sheet_type, read_sheet(&reader, &resolved, sheet, error), error);
    if (result != BLW_OK) {
        blw_sheet_destroy(*sheet);
        *sheet = NULL;
    }
    return result;
}
