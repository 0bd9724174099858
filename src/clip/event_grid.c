#include "clip/event_grid.h"

#include "core/assert.h"

#include <math.h>
#include <string.h>

enum {
    CELLS_A_GAP = 4, /* Entities between two events that share a cell are marked in vain. */
    MOST_GAPS = 1 << 16,
    MOST_CELLS = 1 << 26 /* Past this a clip gets one, so that offsets fit in 32 bits. */
};

/* Clips with no events share the first cell. Others take theirs from `used` on. */
static blwi_event_row place_row(const blwi_clip_set* clips, blwi_event_table table, blw_clip clip, uint32_t* used) {
    const size_t events = clip < clips->count ? table.firsts[clip + 1] - table.firsts[clip] : 0;
    if (events == 0) {
        return (blwi_event_row){.inverse = clips->lengths[clip].inverse};
    }
    const size_t gaps = events <= MOST_GAPS ? events - 1 : MOST_GAPS;
    const uint32_t count = 1 + (*used < MOST_CELLS ? CELLS_A_GAP * (uint32_t)gaps : 0);
    const blwi_event_row row = {clips->lengths[clip].inverse, *used, (float)count - 0.5f};
    *used += count;
    return row;
}

size_t blwi_event_grid_bytes(const blwi_clip_set* clips, blwi_event_table table) {
    uint32_t used = 1;
    for (blw_clip clip = 0; clip < clips->count; clip++) {
        place_row(clips, table, clip, &used);
    }
    return used > 1 ? (clips->count + 1) * sizeof(blwi_event_row) + used * sizeof(blwi_event_cell) : 0;
}

static float phase_of(blwi_event_row row, blwi_clip_event event) {
    return (float)((double)event.time * row.inverse);
}

/* A cell's second side begins at its first event, and there its last one counts. */
static void fill_cells(blwi_event_row row, const blwi_clip_event* events, size_t count, blwi_event_cell* cells) {
    float latest = phase_of(row, events[count - 1]) - 1;
    size_t next = 0;
    for (uint32_t i = 0; i <= (uint32_t)row.scale; i++) {
        const float before = latest;
        const float boundary = next < count ? phase_of(row, events[next]) : INFINITY;
        int32_t key = 0;
        memcpy(&key, &boundary, sizeof key);
        while (next < count && phase_of(row, events[next]) * row.scale < (float)(i + 1)) {
            latest = phase_of(row, events[next++]);
        }
        cells[i] = (blwi_event_cell){.last = key - 1, .latest = {before, latest}};
    }
    BLWI_ASSERT(next == count);
}

blwi_event_grid blwi_event_grid_make(const blwi_clip_set* clips, blwi_event_table table, blwi_tier tier, void* memory) {
    blwi_event_row* rows = memory;
    blwi_event_cell* cells = (void*)(rows + clips->count + 1);
    cells[0] = (blwi_event_cell){.latest = {-INFINITY, -INFINITY}};
    uint32_t used = 1;
    for (blw_clip clip = 0; clip <= clips->count; clip++) {
        rows[clip] = place_row(clips, table, clip, &used);
        if (rows[clip].first_cell != 0) {
            const size_t* first = table.firsts + clip;
            fill_cells(rows[clip], table.events + first[0], first[1] - first[0], cells + rows[clip].first_cell);
        }
    }
    return (blwi_event_grid){blwi_events_kernels_for(tier), rows, cells};
}
