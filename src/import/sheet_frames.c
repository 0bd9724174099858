/* A sheet's frames: an object keyed by name, an array, or one such array for each of several images. */
#include "import/sheet.h"

#include "import/image.h"

#include <math.h>
#include <string.h>

#define LONGEST_FRAME_MILLISECONDS 86400000.0

static blw_result read_pixels(blwi_load* load, const json_t* object, const char* key, int32_t least, int32_t* pixels) {
    json_t* value = NULL;
    BLWI_TRY(blwi_json_field(load, object, key, JSON_REAL, BLWI_REQUIRED, &value));
    if (!blwi_json_is_whole(value, least, INT32_MAX)) {
        return BLWI_MALFORMED(load, "%s is %.16g, but must be a whole number of pixels%s", key, json_real_value(value),
                              least == 0 ? ", 0 or more" : "");
    }
    *pixels = (int32_t)json_real_value(value);
    return BLW_OK;
}

blw_result blwi_sheet_read_size(blwi_load* load, const json_t* object, int32_t* width, int32_t* height) {
    BLWI_TRY(read_pixels(load, object, "w", 0, width));
    return read_pixels(load, object, "h", 0, height);
}

blw_result blwi_sheet_read_corner(blwi_load* load, const json_t* object, int32_t least, int32_t* x, int32_t* y) {
    BLWI_TRY(read_pixels(load, object, "x", least, x));
    return read_pixels(load, object, "y", least, y);
}

static blw_result read_rectangle(blwi_load* load, const json_t* json, blw_sheet_frame* frame) {
    json_t* rectangle = NULL;
    BLWI_TRY(blwi_json_field(load, json, "frame", JSON_OBJECT, BLWI_REQUIRED, &rectangle));
    BLWI_TRY_IN(blwi_sheet_read_corner(load, rectangle, 0, &frame->x, &frame->y), load->error, "frame");
    BLWI_TRY_IN(blwi_sheet_read_size(load, rectangle, &frame->width, &frame->height), load->error, "frame");
    return blwi_json_flag(load, json, "rotated", &frame->rotated);
}

/* A scaled sheet's trim may fall between pixels. Sets `is_rounded` if this does. */
static blw_result read_rounded_pixels(blwi_load* load, const json_t* object, const char* key, int32_t least,
                                      int32_t* pixels, bool* is_rounded) {
    const double given = json_real_value(json_object_get(object, key));
    if (given > least && given < INT32_MAX && given != floor(given)) {
        *pixels = (int32_t)floor(given + 0.5);
        *is_rounded = true;
        return BLW_OK;
    }
    return read_pixels(load, object, key, least, pixels);
}

/* Reads two numbers of an optional object. `keys` is their one-letter names. */
static blw_result read_trim_pair(blwi_load* load, const json_t* json, const char* field, const char* keys,
                                 int32_t least, int32_t* const pixels[2], bool* is_rounded) {
    json_t* object = NULL;
    BLWI_TRY(blwi_json_field(load, json, field, JSON_OBJECT, BLWI_OPTIONAL, &object));
    for (size_t i = 0; object != NULL && i < 2; i++) {
        const char key[] = {keys[i], '\0'};
        BLWI_TRY_IN(read_rounded_pixels(load, object, key, least, pixels[i], is_rounded), load->error, "%s", field);
    }
    return BLW_OK;
}

static blw_result read_trim(blwi_load* load, const json_t* json, blw_sheet_frame* frame, bool* is_rounded) {
    int32_t* const corner[] = {&frame->trim_x, &frame->trim_y};
    int32_t* const size[] = {&frame->source_width, &frame->source_height};
    frame->source_width = frame->width;
    frame->source_height = frame->height;
    BLWI_TRY(read_trim_pair(load, json, "spriteSourceSize", "xy", INT32_MIN, corner, is_rounded));
    BLWI_TRY(read_trim_pair(load, json, "sourceSize", "wh", 0, size, is_rounded));
    frame->trimmed = frame->source_width != frame->width || frame->source_height != frame->height;
    return blwi_json_flag(load, json, "trimmed", &frame->trimmed);
}

/* TexturePacker's exporters call it one or the other. */
static blw_result read_pivot(blwi_load* load, const json_t* json, blw_vec2* pivot) {
    const char* key = blwi_json_get(json, "pivot") != NULL ? "pivot" : "anchor";
    const json_t* point = blwi_json_get(json, key);
    if (point == NULL) {
        return BLW_OK;
    }
    const json_t* x = json_object_get(point, "x");
    const json_t* y = json_object_get(point, "y");
    if (!json_is_real(x) || !json_is_real(y) || fabs(json_real_value(x)) > BLWI_LARGEST_NUMBER ||
        fabs(json_real_value(y)) > BLWI_LARGEST_NUMBER) {
        return BLWI_MALFORMED(load, "%s must have the numbers x and y, within +-1e30", key);
    }
    *pivot = (blw_vec2){(float)json_real_value(x), (float)json_real_value(y)};
    return BLW_OK;
}

static blw_result read_duration(blwi_load* load, const json_t* json, blw_time* duration) {
    json_t* value = NULL;
    BLWI_TRY(blwi_json_field(load, json, "duration", JSON_REAL, BLWI_OPTIONAL, &value));
    if (value == NULL) {
        *duration = blw_frames(1, load->frame_rate);
        return BLW_OK;
    }
    const double milliseconds = json_real_value(value);
    *duration = blw_milliseconds(milliseconds);
    if (*duration <= 0 || milliseconds > LONGEST_FRAME_MILLISECONDS) {
        return BLWI_MALFORMED(load, "duration is %g ms, but must be above 0 and at most a day", milliseconds);
    }
    return BLW_OK;
}

static blw_result read_frame(blwi_load* load, const json_t* json, blw_sheet_frame* frame, bool* is_rounded) {
    if (!json_is_object(json)) {
        return BLWI_MALFORMED(load, "it must be an object");
    }
    BLWI_TRY(read_rectangle(load, json, frame));
    BLWI_TRY(read_trim(load, json, frame, is_rounded));
    BLWI_TRY(read_pivot(load, json, &frame->pivot));
    return read_duration(load, json, &frame->duration);
}

/* `name` is NULL in an array, where the frame gives its own. The frame is in the latest image. */
static blw_result add_frame(blwi_sheet_reader* sheet, size_t index, const char* name, const json_t* json) {
    blwi_load* load = sheet->load;
    const blw_asset* asset = sheet->asset;
    if (name == NULL) {
        name = "";
        const blw_result named = blwi_json_string(load, json, "filename", BLWI_OPTIONAL, &name);
        BLWI_TRY(blwi_json_in_item(load, named, "frames", index, NULL));
    }
    BLWI_ASSERT(asset->images.count > 0 && sheet->frame_names.offsets.count == sheet->frames.count);
    blwi_listed_frame frame = {.image = (uint32_t)asset->images.count - 1,
                               .info = {.scale = sheet->scale, .number = (uint32_t)sheet->frames.count},
                               .has_own_duration = blwi_json_get(json, "duration") != NULL};
    bool is_rounded = false;
    BLWI_TRY_IN(read_frame(load, json, &frame.info, &is_rounded), load->error, "frames[%zu] \"%.*s\"", index,
                BLWI_SHOWN(name));
    if (is_rounded) {
        BLWI_TRY(
            blwi_load_warn(load, "frames[%zu] \"%.*s\": its trim is rounded to whole pixels", index, BLWI_SHOWN(name)));
    }
    if (blwi_names_find(&sheet->frame_names, name) != BLW_NONE) {
        BLWI_TRY(blwi_load_warn(load, "frames[%zu] \"%.*s\": an earlier frame has its name, so only its index finds it",
                                index, BLWI_SHOWN(name)));
    }
    if (!BLWI_ARRAY_PUSH(load->context, &sheet->frames, frame) ||
        !blwi_names_add(load->context, &sheet->frame_names, name)) {
        return BLWI_FAIL_MEMORY(load->error, "the frames");
    }
    return BLW_OK;
}

/* Most tools write it as a string, as "0.5". strtod would read that by the locale. */
static double parse_scale(const json_t* value) {
    enum {
        MAX_DIGITS = 9
    };
    const char* text = json_string_value(value);
    if (text == NULL) {
        return json_real_value(value);
    }
    const size_t whole_digits = strspn(text, "0123456789");
    const char* fraction = text + whole_digits + (text[whole_digits] == '.' ? 1 : 0);
    size_t digits = strspn(fraction, "0123456789");
    if (whole_digits > MAX_DIGITS || fraction[digits] != '\0') {
        return 0;
    }
    double part = 0;
    for (; digits > 0; digits--) {
        part = (part + (fraction[digits - 1] - '0')) / 10;
    }
    return blwi_decimal(text, whole_digits) + part;
}

static blw_result read_scale(blwi_load* load, const json_t* meta, float* scale) {
    const json_t* value = blwi_json_get(meta, "scale");
    const double number = value != NULL ? parse_scale(value) : 1;
    const bool is_sound = number >= 1e-6 && number <= 1e6;
    *scale = is_sound ? (float)number : 1;
    return is_sound ? BLW_OK : blwi_load_warn(load, "scale is not a number from 1e-6 to 1e6, so it is read as 1");
}

static blw_result read_image(blwi_sheet_reader* sheet, json_t* frames, const json_t* meta) {
    blwi_load* load = sheet->load;
    const char* image = "";
    BLWI_TRY(blwi_json_string(load, meta, "image", BLWI_OPTIONAL, &image));
    if (!json_is_object(frames) && !json_is_array(frames)) {
        return BLWI_MALFORMED(load, "frames must be an object or an array");
    }
    BLWI_TRY(blwi_load_count(load, &load->frames, json_object_size(frames) + json_array_size(frames)));
    BLWI_TRY(read_scale(load, meta, &sheet->scale));
    BLWI_TRY(blwi_image_add(load, sheet->asset, image));
    for (size_t i = 0; i < json_array_size(frames); i++) {
        BLWI_TRY(add_frame(sheet, i, NULL, json_array_get(frames, i)));
    }
    /* Jansson keeps an object's keys in the file's order, which here is the frames' index. */
    size_t index = 0;
    for (void* entry = json_object_iter(frames); entry != NULL; entry = json_object_iter_next(frames, entry)) {
        BLWI_TRY(add_frame(sheet, index++, json_object_iter_key(entry), json_object_iter_value(entry)));
    }
    return BLW_OK;
}

bool blwi_sheet_has_frames(const json_t* root) {
    const json_t* first_image = json_array_get(json_object_get(root, "textures"), 0);
    return blwi_json_get(root, "frames") != NULL || blwi_json_get(first_image, "frames") != NULL;
}

blw_result blwi_sheet_read_frames(blwi_sheet_reader* sheet, const blwi_json_document* document) {
    blwi_load* load = sheet->load;
    const json_t* root = document->root;
    if (blwi_json_get(root, "frames") != NULL || !blwi_sheet_has_frames(root)) {
        BLWI_TRY(blwi_json_check_unique_keys(load, document, "frames", 1));
        return read_image(sheet, blwi_json_get(root, "frames"), blwi_json_get(root, "meta"));
    }
    BLWI_TRY(blwi_json_check_unique_keys(load, document, "frames", 3));
    const json_t* images = json_object_get(root, "textures");
    for (size_t i = 0; i < json_array_size(images); i++) {
        const json_t* image = json_array_get(images, i);
        const blw_result result = read_image(sheet, blwi_json_get(image, "frames"), image);
        BLWI_TRY(blwi_json_in_item(load, result, "textures", i, NULL));
    }
    return BLW_OK;
}
