/* Reading sprite sheets. Aseprite and TexturePacker lay out their frames alike, and differ in their clips. */
#ifndef BLWI_IMPORT_SHEET_H
#define BLWI_IMPORT_SHEET_H

#include "import/asset.h"
#include "import/json.h"

bool blwi_sheet_has_frames(const json_t* root);

blw_result blwi_sheet_read(blwi_load* load, const json_t* root, blw_asset* asset);

/* Appends a sheet's frames to the asset's. */
blw_result blwi_sheet_read_frames(blwi_load* load, const json_t* root, blw_asset* asset);

#endif
