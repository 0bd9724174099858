#include "cli/gif.h"

#include "cli/output_file.h"
#include "cli/palette.h"
#include "cli/raster.h"

#include <cgif.h>
#include <stdlib.h>
#include <string.h>

struct gif {
    output_file file;
    CGIF* encoder; /* Made when the first run is written, whose palette is the file's own. */
    size_t written;
    size_t held;
    palette colours;
    uint8_t indices[RASTER_PIXELS];
    palette_key run[GIF_RUN_PICTURES][RASTER_PIXELS];
};

status gif_open(const char* path, gif** opened) {
    gif* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    if (output_file_open(path, &self->file) != STATUS_OK) {
        free(self);
        return STATUS_BAD_INPUT;
    }
    *opened = self;
    return STATUS_OK;
}

/* The stream remembers a failure, and closing it reports the cause. */
static int write_bytes(void* stream, const uint8_t* bytes, size_t count) {
    fwrite(bytes, 1, count, stream);
    return 0;
}

/* A GIF counts in hundredths of a second, so the delays are uneven in order to add up. */
static uint16_t delay_after(size_t picture) {
    return (uint16_t)((picture + 1) * 100 / GIF_RATE - picture * 100 / GIF_RATE);
}

/* The encoder marks unchanged pixels with a spare index. In a table that is exactly full, that index would lie outside
 * it, which some decoders refuse. So such a table is declared one colour longer, which doubles it. */
static uint16_t entries_for(const palette* colours) {
    const uint16_t count = colours->colour_count > 2 ? colours->colour_count : 2;
    return (count & (count - 1)) == 0 ? (uint16_t)(count + 1) : count;
}

static status write_run(gif* self) {
    palette_choose(&self->colours);
    CGIF_FrameConfig frame = {.pImageData = self->indices,
                              .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW};
    if (self->encoder == NULL) {
        self->encoder = cgif_newgif(&(CGIF_Config){.pGlobalPalette = self->colours.colours[0],
                                                   .numGlobalPaletteEntries = entries_for(&self->colours),
                                                   .attrFlags = CGIF_ATTR_IS_ANIMATED,
                                                   .width = CANVAS_WIDTH,
                                                   .height = CANVAS_HEIGHT,
                                                   .pWriteFn = write_bytes,
                                                   .pContext = self->file.stream});
    } else {
        frame.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
        frame.pLocalPalette = self->colours.colours[0];
        frame.numLocalPaletteEntries = entries_for(&self->colours);
    }
    for (size_t picture = 0; picture < self->held; picture++) {
        for (size_t i = 0; i < RASTER_PIXELS; i++) {
            self->indices[i] = self->colours.index_of[self->run[picture][i]];
        }
        frame.delay = delay_after(self->written++);
        if (self->encoder == NULL || cgif_addframe(self->encoder, &frame) != CGIF_OK) {
            return BAD_INPUT("cannot encode %s", self->file.path);
        }
    }
    self->held = 0;
    memset(&self->colours, 0, sizeof self->colours);
    return STATUS_OK;
}

status gif_add(gif* self, const uint32_t* colours) {
    for (size_t i = 0; i < RASTER_PIXELS; i++) {
        self->run[self->held][i] = palette_count(&self->colours, colours[i]);
    }
    return ++self->held == GIF_RUN_PICTURES ? write_run(self) : STATUS_OK;
}

status gif_close(gif* self, status so_far) {
    if (so_far == STATUS_OK && self->held > 0) {
        so_far = write_run(self);
    }
    if (self->encoder != NULL && cgif_close(self->encoder) != CGIF_OK && so_far == STATUS_OK) {
        so_far = BAD_INPUT("cannot encode %s", self->file.path);
    }
    so_far = output_file_close(&self->file, so_far);
    free(self);
    return so_far;
}
