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

static blw_result read_key(blwi_load* load, const json_t* json, const blwi_slice_key* before, blwi_slice_key* key) {
    blw_sheet_slice* info = &key->info;
    json_t* pivot = NULL;
    BLWI_TRY(blwi_json_index(load, blwi_json_get(json, "frame"), "frame", "possible frames", INT32_MAX, &key->number));
    if (before != NULL && key->number < before->number) {
        return BLWI_MALFORMED(load, "its frame is earlier than that of the key before");
    }
    BLWI_TRY(read_rectangle(load, json, "bounds", BLWI_REQUIRED, &info->x, &info->y, &info->width, &info->height));
    BLWI_TRY(read_rectangle(load, json, "center", BLWI_OPTIONAL, &info->centre_x, &info->centre_y, &info->centre_width,
                            &info->centre_height));
    BLWI_TRY(blwi_json_field(load, json, "pivot", JSON_OBJECT, BLWI_OPTIONAL, &pivot));
    info->has_pivot = pivot != NULL;
    if (info->has_pivot) {
        BLWI_TRY_IN(blwi_sheet_read_corner(load, pivot, INT32_MIN, &info->pivot_x, &info->pivot_y), load->error,
                    "pivot");
    }
    return BLW_OK;
}

static blw_result read_keys(blwi_sheet* sheet, const json_t* json, blwi_asset_slice* slice) {
    blwi_load* load = sheet->load;
    json_t* keys = NULL;
    BLWI_TRY(blwi_json_list(load, json, "keys", BLWI_OPTIONAL, &keys));
    slice->keys = blwi_load_allocate(load, &sheet->asset->blocks, json_array_size(keys), sizeof *slice->keys);
    if (slice->keys == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const blw_result result =
            read_key(load, json_array_get(keys, i), i > 0 ? &slice->keys[i - 1] : NULL, &slice->keys[i]);
        BLWI_TRY(blwi_json_in_item(load, result, "keys", i, NULL));
    }
    slice->key_count = json_array_size(keys);
    return BLW_OK;
}

blw_result blwi_sheet_read_slices(blwi_sheet* sheet) {
    blwi_load* load = sheet->load;
    blw_asset* asset = sheet->asset;
    json_t* slices = NULL;
    const blw_result listed = blwi_json_list(load, sheet->meta, "slices", BLWI_OPTIONAL, &slices);
    if (listed != BLW_OK) {
        return blwi_load_tolerate(load, listed, "the slices are left out");
    }
    for (size_t i = 0; i < json_array_size(slices); i++) {
        const json_t* json = json_array_get(slices, i);
        if (!BLWI_ARRAY_PUSH(load->context, &asset->slices, (blwi_asset_slice){0}) ||
            !blwi_names_add(load->context, &asset->slice_names, json_string_value(json_object_get(json, "name"))) ||
            !blwi_names_add(load->context, &asset->slice_texts, json_string_value(json_object_get(json, "data")))) {
            return BLWI_FAIL_MEMORY(load->error, "the slices");
        }
        const blw_result result =
            blwi_json_in_item(load, read_keys(sheet, json, &asset->slices.items[i]), "slices", i, json);
        BLWI_TRY(blwi_load_tolerate(load, result, "the slice is in no frame"));
    }
    if (asset->slices.count > 0 && sheet->has_several_sprites) {
        return blwi_load_warn(
            load, "the sheet has several sprites and does not say whose each slice is, so every sprite has all");
    }
    return BLW_OK;
}
