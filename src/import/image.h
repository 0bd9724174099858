/* An asset's images: their names, and the bytes of their files. */
#ifndef BLWI_IMPORT_IMAGE_H
#define BLWI_IMPORT_IMAGE_H

#include "import/asset.h"
#include "import/buffer.h"

blw_result blwi_image_add(blwi_load* load, blw_asset* asset, const char* name);

/* Copies a file into the asset, as an image's. */
blw_result blwi_image_keep(blwi_load* load, blw_asset* asset, uint32_t image, blwi_buffer file);

#endif
