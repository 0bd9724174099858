/* A sheet as it is kept. */
#ifndef BLWI_SHEET_SHEET_H
#define BLWI_SHEET_SHEET_H

#include "billow/sheet.h"
#include "core/names.h"

typedef struct blwi_stored_frame {
    blw_sheet_frame info; /* Without its strings. */
    uint32_t image;
} blwi_stored_frame;

struct blw_sheet {
    blw_context context;
    uint32_t frame_count, slice_count;
    blwi_stored_frame* frames;
    blw_sheet_slice* keys; /* Of all slices, without their strings. */
    uint32_t* key_ends;    /* By slice. */
    blwi_names frame_names, image_names, slice_names, slice_texts;
};

#endif
