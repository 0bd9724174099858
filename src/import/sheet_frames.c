/* A sheet's frames: an object keyed by name, an array, or one such array for each of several images. */
#include "import/sheet.h"

#include <math.h>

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

static blw_result read_size(blwi_load* load, const json_t* object, int32_t* width, int32_t* height) {
    BLWI_TRY(read_pixels(load, object, "w", 0, width));
    return read_pixels(load, object, "h", 0, height);
}

static blw_result read_corner(blwi_load* load, const json_t* object, int32_t least, int32_t* x, int32_t* y) {
    BLWI_TRY(read_pixels(load, object, "x", least, x));
    return read_pixels(load, object, "y", least, y);
}

static blw_result read_rectangle(blwi_load* load, const json_t* json, blw_sheet_frame* frame) {
    json_t* rectangle = NULL;
    BLWI_TRY(blwi_json_field(load, json, "frame", JSON_OBJECT, BLWI_REQUIRED, &rectangle));
    BLWI_TRY_IN(read_corner(load, rectangle, 0, &frame->x, &frame->y), load->error, "frame");
    BLWI_TRY_IN(read_size(load, rectangle, &frame->width, &frame->height), load->error, "frame");
    return blwi_json_flag(load, json, "rotated", &frame->rotated);
}

static blw_result read_trim(blwi_load* load, const json_t* json, blw_sheet_frame* frame) {
    json_t* trimmed = NULL;
    json_t* source = NULL;
    frame->source_width = frame->width;
    frame->source_height = frame->height;
    BLWI_TRY(blwi_json_field(load, json, "spriteSourceSize", JSON_OBJECT, BLWI_OPTIONAL, &trimmed));
    BLWI_TRY(blwi_json_field(load, json, "sourceSize", JSON_OBJECT, BLWI_OPTIONAL, &source));
    if (trimmed != NULL) {
        BLWI_TRY_IN(read_corner(load, trimmed, INT32_MIN, &frame->trim_x, &frame->trim_y), load->error,
                    "spriteSourceSize");
    }
    if (source != NULL) {
        BLWI_TRY_IN(read_size(load, source, &frame->source_width, &frame->source_height), load->error, "sourceSize");
    }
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

static blw_result read_frame(blwi_load* load, const json_t* json, blw_sheet_frame* frame) {
    if (!json_is_object(json)) {
        return BLWI_MALFORMED(load, "it must be an object");
    }
    BLWI_TRY(read_rectangle(load, json, frame));
    BLWI_TRY(read_trim(load, json, frame));
    BLWI_TRY(read_pivot(load, json, &frame->pivot));
    return read_duration(load, json, &frame->duration);
}

/* `name` is NULL in an array, where the frame gives its own. The frame is in the latest image. */
static blw_result add_frame(blwi_load* load, size_t index, const char* name, const json_t* json, blw_asset* asset) {
    if (name == NULL) {
        name = "";
        const blw_result named = blwi_json_string(load, json, "filename", BLWI_OPTIONAL, &name);
        BLWI_TRY(blwi_json_in_item(load, named, "frames", index, NULL));
    }
    BLWI_ASSERT(asset->images.offsets.count > 0 && asset->frame_names.offsets.count == asset->frames.count);
    blwi_asset_frame frame = {.image = (uint32_t)asset->images.offsets.count - 1,
                              .has_own_duration = blwi_json_get(json, "duration") != NULL};
    BLWI_TRY_IN(read_frame(load, json, &frame.info), load->error, "frames[%zu] \"%.*s\"", index, BLWI_SHOWN(name));
    if (!BLWI_ARRAY_PUSH(load->context, &asset->frames, frame) ||
        !blwi_names_add(load->context, &asset->frame_names, name)) {
        return BLWI_FAIL_MEMORY(load->error, "the frames");
    }
    return BLW_OK;
}

static blw_result read_image(blwi_load* load, json_t* frames, const json_t* meta, blw_asset* asset) {
    const char* image = "";
    BLWI_TRY(blwi_json_string(load, meta, "image", BLWI_OPTIONAL, &image));
    if (!json_is_object(frames) && !json_is_array(frames)) {
        return BLWI_MALFORMED(load, "frames must be an object or an array");
    }
    BLWI_TRY(blwi_load_count(load, &load->frames, json_object_size(frames) + json_array_size(frames)));
    if (!blwi_names_add(load->context, &asset->images, image)) {
        return BLWI_FAIL_MEMORY(load->error, "the image's name");
    }
    for (size_t i = 0; i < json_array_size(frames); i++) {
        BLWI_TRY(add_frame(load, i, NULL, json_array_get(frames, i), asset));
    }
    /* Jansson keeps an object's keys in the file's order, which here is the frames' index. */
    size_t index = 0;
    for (void* entry = json_object_iter(frames); entry != NULL; entry = json_object_iter_next(frames, entry)) {
        BLWI_TRY(add_frame(load, index++, json_object_iter_key(entry), json_object_iter_value(entry), asset));
    }
    return BLW_OK;
}

bool blwi_sheet_has_frames(const json_t* root) {
    const json_t* first_image = json_array_get(json_object_get(root, "textures"), 0);
    return blwi_json_get(root, "frames") != NULL || blwi_json_get(first_image, "frames") != NULL;
}

blw_result blwi_sheet_read_frames(blwi_load* load, const json_t* root, blw_asset* asset) {
    if (blwi_json_get(root, "frames") != NULL || !blwi_sheet_has_frames(root)) {
        return read_image(load, blwi_json_get(root, "frames"), blwi_json_get(root, "meta"), asset);
    }
    const json_t* images = json_object_get(root, "textures");
    for (size_t i = 0; i < json_array_size(images); i++) {
        const json_t* image = json_array_get(images, i);
        const blw_result result = read_image(load, blwi_json_get(image, "frames"), image, asset);
        BLWI_TRY(blwi_json_in_item(load, result, "textures", i, NULL));
    }
    return BLW_OK;
}
