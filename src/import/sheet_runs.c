/* Clips from numbered names, for a sheet that lists none: "boom 1.png", "boom 2.png" and "boom 10.png" make "boom". */
#include "import/sheet.h"

#include <stdlib.h>
#include <string.h>

typedef struct numbered_frame {
    const char* stem;   /* The name without its number, what sets that off, and its extension. */
    const char* digits; /* Without leading zeros, so that numbers of any length compare as text. */
    size_t digit_count;
    uint32_t frame;
} numbered_frame;

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Writes the stem into `stem`, which has room for the name. False if the name does not end in a number. */
static bool split_name(const char* name, char* stem, numbered_frame* found) {
    const char* dot = strrchr(name, '.');
    size_t end = dot != NULL && !is_digit(dot[1]) && strpbrk(dot, " _/") == NULL ? (size_t)(dot - name) : strlen(name);
    end -= end > 0 && name[end - 1] == ')' ? 1 : 0;
    size_t start = end;
    while (start > 0 && is_digit(name[start - 1])) {
        start--;
    }
    size_t length = start;
    while (length > 0 && strchr(" _-./\\:#(", name[length - 1]) != NULL) {
        length--;
    }
    memcpy(stem, name, length);
    stem[length] = '\0';
    const size_t zeros = strspn(name + start, "0");
    *found = (numbered_frame){.stem = stem, .digits = name + start + zeros, .digit_count = end - start - zeros};
    return start < end;
}

static int compare_numbers(const numbered_frame* a, const numbered_frame* b) {
    if (a->digit_count != b->digit_count) {
        return a->digit_count < b->digit_count ? -1 : 1;
    }
    return memcmp(a->digits, b->digits, a->digit_count);
}

static int compare_frames(const void* left, const void* right) {
    const numbered_frame* a = left;
    const numbered_frame* b = right;
    int order = strcmp(a->stem, b->stem);
    order = order != 0 ? order : compare_numbers(a, b);
    return order != 0 ? order : (a->frame > b->frame) - (a->frame < b->frame);
}

static blw_result add_run(blwi_sheet_reader* sheet, const numbered_frame* run, size_t count) {
    const char* name = run->stem[0] != '\0' ? run->stem : "numbered";
    bool repeats_a_number = false;
    for (size_t i = 0; i < count; i++) {
        BLWI_TRY(blwi_sheet_append_frame(sheet, run[i].frame));
        repeats_a_number = repeats_a_number || (i > 0 && compare_numbers(&run[i - 1], &run[i]) == 0);
    }
    if (repeats_a_number) {
        BLWI_TRY(blwi_load_warn(sheet->load, "clip \"%.*s\": frames with the same number play in the sheet's order",
                                BLWI_SHOWN(name)));
    }
    return blwi_sheet_finish_extra_clip(sheet, (blw_sprite_clip_desc){.name = name});
}

static blw_result add_runs(blwi_sheet_reader* sheet, const numbered_frame* frames, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(frames[end].stem, frames[first].stem) == 0) {
            end++;
        }
        BLWI_TRY(end - first > 1 ? add_run(sheet, frames + first, end - first) : BLW_OK);
    }
    return BLW_OK;
}

blw_result blwi_sheet_add_runs(blwi_sheet_reader* sheet) {
    const blwi_names* names = &sheet->frame_names;
    numbered_frame* frames = blwi_load_scratch(sheet->load, names->offsets.count, sizeof *frames);
    char* stems = blwi_load_scratch(sheet->load, names->text.count, 1);
    if (frames == NULL || stems == NULL) {
        return BLW_ERROR_MEMORY;
    }
    size_t count = 0;
    for (uint32_t frame = 0; frame < names->offsets.count; frame++) {
        if (split_name(blwi_names_get(names, frame), stems + names->offsets.items[frame], &frames[count])) {
            frames[count++].frame = frame;
        }
    }
    qsort(frames, count, sizeof *frames, compare_frames);
    return blwi_sheet_end_extra_clips(sheet, add_runs(sheet, frames, count));
}
