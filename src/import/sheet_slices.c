/* Aseprite's slices. A sheet plays without them, so a fault in one costs only its keys. */
#include "import/sheet.h"

static blw_result read_rectangle(blwi_load* load, const json_t* key, const char* field, blwi_presence presence,
                                 int32_t* x, int32_t* y, int32_t* width, int32_t* height) {
    json_t* rectangle = NULL;
    BLWI_TRY(blwi_json_field(load, key, field, JSON_OBJECT, presence, &rectangle));
    if (rectangle != NULL) {
        BLWI_TRY_IN(blwi_sheet_read_corner(load, rectangle, INT32_MIN, x, y), load->error, "%s", field);
        BLWI_TRY_IN(blwi_sheet_read_size(load, rectangle, width, height), load->error, "%s", field);
    }
    return BLW_OK;
}

static blw_result read_key(blwi_load* load, const json_t* json, const blw_sheet_slice* before, blw_sheet_slice* key) {
    json_t* pivot = NULL;
    BLWI_TRY(
        blwi_json_index(load, blwi_json_get(json, "frame"), "frame", "possible frames", INT32_MAX, &key->first_number));
    if (before != NULL && key->first_number < before->first_number) {
        return BLWI_MALFORMED(load, "its frame is earlier than that of the key before");
    }
    BLWI_TRY(read_rectangle(load, json, "bounds", BLWI_REQUIRED, &key->x, &key->y, &key->width, &key->height));
    BLWI_TRY(read_rectangle(load, json, "center", BLWI_OPTIONAL, &key->centre_x, &key->centre_y, &key->centre_width,
                            &key->centre_height));
    BLWI_TRY(blwi_json_field(load, json, "pivot", JSON_OBJECT, BLWI_OPTIONAL, &pivot));
    key->has_pivot = pivot != NULL;
    if (key->has_pivot) {
        BLWI_TRY_IN(blwi_sheet_read_corner(load, pivot, INT32_MIN, &key->pivot_x, &key->pivot_y), load->error, "pivot");
    }
    return BLW_OK;
}

static blw_result read_keys(blwi_load* load, const json_t* json, blw_sheet_slice_desc* slice) {
    json_t* list = NULL;
    BLWI_TRY(blwi_json_list(load, json, "keys", BLWI_OPTIONAL, &list));
    blw_sheet_slice* keys = blwi_load_scratch(load, json_array_size(list), sizeof *keys);
    if (keys == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        const blw_result result = read_key(load, json_array_get(list, i), i > 0 ? &keys[i - 1] : NULL, &keys[i]);
        BLWI_TRY(blwi_json_in_item(load, result, "keys", i, NULL));
    }
    slice->keys = keys;
    slice->key_count = (uint32_t)json_array_size(list);
    return BLW_OK;
}

blw_result blwi_sheet_read_slices(blwi_sheet_reader* sheet, blw_sheet_desc* desc) {
    blwi_load* load = sheet->load;
    json_t* list = NULL;
    const blw_result listed = blwi_json_list(load, sheet->meta, "slices", BLWI_OPTIONAL, &list);
    if (listed != BLW_OK) {
        return blwi_load_tolerate(load, listed, "the slices are left out");
    }
    blw_sheet_slice_desc* slices = blwi_load_scratch(load, json_array_size(list), sizeof *slices);
    if (slices == NULL) {
        return BLW_ERROR_MEMORY;
    }
    desc->slices = slices;
    desc->slice_count = (uint32_t)json_array_size(list);
    for (size_t i = 0; i < desc->slice_count; i++) {
        const json_t* json = json_array_get(list, i);
        slices[i].name = json_string_value(json_object_get(json, "name"));
        slices[i].text = json_string_value(json_object_get(json, "data"));
        const blw_result result = blwi_json_in_item(load, read_keys(load, json, &slices[i]), "slices", i, json);
        BLWI_TRY(blwi_load_tolerate(load, result, "the slice is in no frame"));
    }
    if (desc->slice_count > 0 && sheet->has_several_sprites) {
        return blwi_load_warn(
            load, "the sheet has several sprites and does not say whose each slice is, so every sprite has all");
    }
    return BLW_OK;
}
