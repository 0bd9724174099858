#include "tween/lanes.h"

#include "core/layout.h"

#include <string.h>

enum {
    SPARE_SHARE = 8, /* One more lane for every so many, so that even a full pool is seldom compacted. */
    LANES_AT_ONCE = 512,
    COPIES_AT_ONCE = 8,
    PAGE_BYTES = 4096
};

/* Each column starts a little further into a page than the last, so that they do not all share one cache set. */
static void* take_column(blwi_lanes* lanes, blwi_layout* layout, size_t size, uint32_t forms, bool is_wide) {
    BLWI_ASSERT(lanes->column_count < BLWI_LANE_COLUMNS && (size <= sizeof(uint32_t) || size % sizeof(uint64_t) == 0));
    void* data = blwi_layout_take_aligned(layout, (uint64_t)lanes->capacity + 1 + BLWI_PADDED_LANES, size, PAGE_BYTES);
    lanes->all_columns[lanes->column_count++] = (blwi_lane_column){data, size, forms, is_wide};
    blwi_layout_take(layout, lanes->column_count, 2 * BLWI_ALIGNMENT);
    return data;
}

#define TAKE_COLUMN(column, forms, is_wide) ((column) = take_column(lanes, layout, sizeof *(column), forms, is_wide))

static void lay_out(blwi_lanes* lanes, blwi_layout* layout, uint32_t slot_count) {
    blwi_tween_columns* columns = &lanes->columns;
    lanes->column_count = 0;
    TAKE_COLUMN(columns->form, 0, false);
    TAKE_COLUMN(columns->deadline, 0, false);
    TAKE_COLUMN(columns->left, 0, false);
    TAKE_COLUMN(columns->speed, BLWI_FORM_SCALED, false);
    TAKE_COLUMN(columns->time_base, 0, false);
    TAKE_COLUMN(columns->origin, 0, false);
    TAKE_COLUMN(columns->duration, 0, false);
    TAKE_COLUMN(columns->rest, BLWI_FORM_RESTS, false);
    TAKE_COLUMN(columns->ramp_base, BLWI_FORM_RAMP, false);
    TAKE_COLUMN(columns->ramp_elapsed, BLWI_FORM_RAMP, false);
    TAKE_COLUMN(columns->ramp_scale, BLWI_FORM_RAMP, false);
    TAKE_COLUMN(columns->ramp_duration, BLWI_FORM_RAMP, false);
    for (int k = 0; k < BLWI_ROW_FLOATS; k++) {
        TAKE_COLUMN(columns->from[k], 0, k > 0);
        TAKE_COLUMN(columns->to[k], 0, k > 0);
        TAKE_COLUMN(columns->swing[k], BLWI_FORM_MOTION, k > 0);
    }
    TAKE_COLUMN(columns->arc, BLWI_FORM_ROTATION, false);
    TAKE_COLUMN(columns->motion, BLWI_FORM_MOTION, false);
    TAKE_COLUMN(columns->cycles, BLWI_FORM_MOTION, false);
    TAKE_COLUMN(columns->damping, BLWI_FORM_MOTION, false);
    TAKE_COLUMN(columns->seed, BLWI_FORM_MOTION, false);
    TAKE_COLUMN(lanes->handles, 0, false);
    TAKE_COLUMN(lanes->addresses, 0, false);
    TAKE_COLUMN(lanes->sites, BLWI_FORM_INDIRECT, false);
    TAKE_COLUMN(lanes->ends_quietly, 0, false);
    TAKE_COLUMN(lanes->rows, 0, false);
    lanes->first_of = blwi_layout_take(layout, slot_count, sizeof *lanes->first_of);
    lanes->summaries = blwi_layout_take(layout, lanes->capacity / BLWI_LANES_PER_SUMMARY + 1, sizeof *lanes->summaries);
}

/* A hole keeps its easing, so that it does not make its neighbours' look mixed. */
static void make_holes(blwi_lanes* lanes, uint32_t first, uint32_t end, uint32_t kept_form) {
    for (uint32_t lane = first; lane < end; lane++) {
        lanes->columns.form[lane] &= kept_form;
        lanes->columns.left[lane] = INT32_MAX;
        lanes->columns.duration[lane] = 1;
        lanes->handles[lane] = BLWI_NO_HANDLE;
        lanes->addresses[lane] = lanes->sink;
    }
}

bool blwi_lanes_create(const blw_context* context, blwi_lanes* lanes, uint32_t slot_count, uint32_t channel_count) {
    lanes->capacity = slot_count + channel_count + (slot_count + channel_count) / SPARE_SHARE;
    blwi_layout layout = {0};
    lay_out(lanes, &layout, slot_count);
    if (!blwi_layout_allocate(&layout, context)) {
        return false;
    }
    lanes->memory = layout.block;
    lay_out(lanes, &layout, slot_count);
    make_holes(lanes, 0, lanes->capacity + 1 + BLWI_PADDED_LANES, 0);
    return true;
}

void blwi_lanes_free(const blw_context* context, blwi_lanes* lanes) {
    blwi_release(context, lanes->memory);
}

/* Whether lanes that have these bits between them may use a column. */
static bool are_using(const blwi_lanes* lanes, const blwi_lane_column* column, uint32_t any_form) {
    return (column->forms == 0 || (column->forms & any_form) != 0) && (!column->is_wide || lanes->has_wide_rows);
}

/* `size` is a constant. */
static inline void gather_column(char* data, size_t size, const uint32_t* sources, uint32_t count, uint32_t to) {
    char* into = data + to * size;
    size_t i = 0;
    for (; i + COPIES_AT_ONCE <= count; i += COPIES_AT_ONCE) {
        for (size_t k = 0; k < COPIES_AT_ONCE; k++) {
            memmove(into + (i + k) * size, data + sources[i + k] * size, size);
        }
    }
    for (; i < count; i++) {
        memmove(into + i * size, data + sources[i] * size, size);
    }
}

/* Copies one or more listed lanes, which ascend, to `to` and on. That overwrites none before it is copied. */
static void gather(blwi_lanes* lanes, const uint32_t* sources, uint32_t count, uint32_t to) {
    uint32_t any_form = 0;
    for (uint32_t i = 0; i < count; i++) {
        any_form |= lanes->columns.form[sources[i]];
        if (lanes->handles[sources[i]] != BLWI_NO_HANDLE) {
            lanes->first_of[(uint32_t)lanes->handles[sources[i]]] = to + i;
        }
    }
    for (const blwi_lane_column* column = lanes->all_columns; column < lanes->all_columns + lanes->column_count;
         column++) {
        if (!are_using(lanes, column, any_form)) {
            continue;
        }
        if (sources[count - 1] - sources[0] == count - 1) {
            memmove((char*)column->data + to * column->size, (char*)column->data + sources[0] * column->size,
                    count * column->size);
        } else if (column->size == sizeof(uint32_t)) {
            gather_column(column->data, sizeof(uint32_t), sources, count, to);
        } else if (column->size == sizeof(bool)) {
            gather_column(column->data, sizeof(bool), sources, count, to);
        } else if (column->size == sizeof(uint64_t)) {
            gather_column(column->data, sizeof(uint64_t), sources, count, to);
        } else if (column->size == sizeof(blwi_lane_row)) {
            gather_column(column->data, sizeof(blwi_lane_row), sources, count, to);
        } else {
            BLWI_ASSERT(column->size == sizeof(blwi_lane_site));
            gather_column(column->data, sizeof(blwi_lane_site), sources, count, to);
        }
    }
}

static void forget_positions(blwi_lanes* lanes) {
    lanes->ahead.next = 0;
    lanes->ahead.end = 0;
    lanes->match.end = 0;
    lanes->moves++;
}

static bool is_in_use(const blwi_lanes* lanes, uint32_t lane) {
    return (lanes->handles[lane] != BLWI_NO_HANDLE) | ((lanes->columns.form[lane] & BLWI_FORM_FOLLOWS) != 0);
}

void blwi_lanes_compact(blwi_lanes* lanes) {
    uint32_t kept = 0;
    while (kept < lanes->used && is_in_use(lanes, kept)) {
        kept++;
    }
    for (uint32_t first = kept; first < lanes->used; first += LANES_AT_ONCE) {
        const uint32_t end = lanes->used - first < LANES_AT_ONCE ? lanes->used : first + LANES_AT_ONCE;
        uint32_t sources[LANES_AT_ONCE];
        uint32_t count = 0;
        for (uint32_t lane = first; lane < end; lane++) {
            sources[count] = lane;
            count += is_in_use(lanes, lane);
        }
        if (count > 0) {
            gather(lanes, sources, count, kept);
        }
        kept += count;
    }
    BLWI_ASSERT(kept == lanes->used - lanes->holes);
    make_holes(lanes, kept, lanes->used, BLWI_FORM_EASING);
    lanes->used = kept;
    lanes->hole_cost = 0;
    lanes->holes = 0;
    forget_positions(lanes);
}

void blwi_lanes_list(blwi_lanes* lanes, uint32_t first, blwi_lane_order* order) {
    lanes->first_of[(uint32_t)lanes->handles[first]] = lanes->capacity;
    do {
        order->lanes[order->count++] = first++;
    } while ((lanes->columns.form[first] & BLWI_FORM_FOLLOWS) != 0);
}

/* `width` of the `size` bytes of each element. It is a constant. */
static inline void sort_part(char* data, size_t size, size_t width, const blwi_lane_order* order) {
    char* room = (char*)order->room;
    const uint32_t* sources = order->lanes;
    const size_t count = order->count;
    for (size_t i = 0; i < count; i++) {
        memcpy(room + i * width, data + sources[i] * size, width);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(data + i * size, room + i * width, width);
    }
}

/* A column at a time, since one fits in the cache where a few whole lanes would not. */
void blwi_lanes_sort(blwi_lanes* lanes, blwi_lane_order* order) {
    uint32_t any_form = 0;
    for (uint32_t lane = 0; lane < lanes->used; lane++) {
        any_form |= lanes->columns.form[lane];
        if (lanes->handles[lane] != BLWI_NO_HANDLE && lanes->first_of[(uint32_t)lanes->handles[lane]] == lane) {
            blwi_lanes_list(lanes, lane, order);
        }
    }
    BLWI_ASSERT(lanes->holes == 0 && order->count == lanes->used);
    for (const blwi_lane_column* column = lanes->all_columns; column < lanes->all_columns + lanes->column_count;
         column++) {
        if (!are_using(lanes, column, any_form)) {
            continue;
        }
        if (column->size == sizeof(bool)) {
            sort_part(column->data, sizeof(bool), sizeof(bool), order);
        } else if (column->size == sizeof(uint32_t)) {
            sort_part(column->data, sizeof(uint32_t), sizeof(uint32_t), order);
        }
        for (size_t done = 0; done + sizeof(uint64_t) <= column->size; done += sizeof(uint64_t)) {
            sort_part((char*)column->data + done, column->size, sizeof(uint64_t), order);
        }
    }
    for (uint32_t lane = 0; lane < lanes->used; lane++) {
        if (lanes->handles[lane] != BLWI_NO_HANDLE) {
            lanes->first_of[(uint32_t)lanes->handles[lane]] = lane;
        }
    }
    forget_positions(lanes);
}

void blwi_lanes_clear(blwi_lanes* lanes) {
    make_holes(lanes, 0, lanes->used, 0);
    lanes->used = 0;
    lanes->hole_cost = 0;
    lanes->holes = 0;
    forget_positions(lanes);
}

uint32_t blwi_lanes_take(blwi_lanes* lanes, uint32_t slot, uint32_t count) {
    if (count > lanes->capacity - lanes->used) {
        blwi_lanes_compact(lanes);
    }
    BLWI_ASSERT(count > 0 && count <= lanes->capacity - lanes->used);
    const uint32_t first = lanes->used;
    if (lanes->ahead.end > first) {
        lanes->ahead.end = first;
    }
    lanes->used += count;
    lanes->first_of[slot] = first;
    return first;
}

void blwi_lanes_give_back(blwi_lanes* lanes, uint32_t first, uint32_t count) {
    blwi_lanes_touch(lanes, first, count);
    lanes->match.end = first < lanes->match.end ? first : lanes->match.end;
    make_holes(lanes, first, first + count, BLWI_FORM_EASING);
    if (first + count == lanes->used) {
        lanes->used = first;
    } else {
        lanes->holes += count;
    }
}

void blwi_lanes_move_to_end(blwi_lanes* lanes, uint32_t first) {
    uint32_t sources[BLWI_TWEEN_BLOCK];
    uint32_t count = 0;
    do {
        sources[count] = first + count;
        count++;
    } while (count < BLWI_TWEEN_BLOCK && (lanes->columns.form[first + count] & BLWI_FORM_FOLLOWS) != 0);
    /* A root as long as a block is evaluated alone wherever it lies. */
    if (count == BLWI_TWEEN_BLOCK || count > lanes->capacity - lanes->used) {
        return;
    }
    gather(lanes, sources, count, lanes->used);
    make_holes(lanes, first, first + count, BLWI_FORM_EASING);
    lanes->used += count;
    lanes->holes += count;
    forget_positions(lanes);
}
