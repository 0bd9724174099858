/* A batch, or a range of one, as a part of a save. A group holds one block's instances, with their lanes closed up, so
 * a full block is copied whole. An import checks every group where it lies in the file, and its commit copies them. */
#include "cloth/batch.h"
#include "save/reference.h"

#include <float.h>
#include <string.h>

#define WHOLE_BATCH SIZE_MAX

/* The bits of 2^60. No position, path or size that a step leaves is as large. */
#define LARGEST_BITS 0x5D800000U

enum {
    LANES = BLWI_CLOTH_LANES,
    PLAIN_ARRAYS = 3,
    FADING_ARRAYS = 5,
    PATH_ROWS = sizeof(blwi_cloth_path) / sizeof(float[LANES]),
    ANIMATED_ROWS = sizeof(blwi_cloth_animated) / sizeof(float[LANES]),
    COLLIDER_ROWS = sizeof(blwi_cloth_collider) / sizeof(float[LANES]),
    KIND_ROW = offsetof(blwi_cloth_collider, kind) / sizeof(float[LANES])
};

/* What the meaning of a block's numbers depends on. */
typedef struct stored_shape {
    uint32_t layout, particle_count, cell_count, pinned_cell_count, has_limits;
    uint32_t places; /* A sum over where each particle is, and whether it is a pin. */
} stored_shape;

typedef struct stored_batch {
    uint32_t max_colliders, is_fading;
} stored_batch;

typedef struct stored_instance {
    uint32_t slot; /* From the range's first. */
    uint32_t status;
    blwi_cloth_instance state;
} stored_instance;

_Static_assert(sizeof(stored_instance) == 212 && PATH_ROWS == 6 && ANIMATED_ROWS == 9 && COLLIDER_ROWS == 16,
               "version 1 of the section has these sizes");
_Static_assert(BLWI_CLOTH_SCATTERED == 2 && BLWI_CLOTH_PLANE == 2 && BLWI_CLOTH_APPEARS == 3 &&
                   BLWI_CLOTH_ESCAPED == 15,
               "a save has these numbers");

/* Where the parts of a block's state begin, in rows of lanes. Memory has gaps between them, and a file has none. */
typedef struct block_rows {
    size_t arrays[FADING_ARRAYS]; /* Position, previous, start, shown and shown_start. Without fading, two repeat. */
    size_t array_count, array_length;
    size_t pins; /* The animated positions follow. */
    size_t colliders;
    size_t end;
} block_rows;

typedef struct group {
    size_t count;
    stored_instance instances[LANES];
    const unsigned char* rows;
    size_t width; /* Of a row, in numbers. */
} group;

/* From an import's read to its commit. */
typedef struct import_job {
    block_rows rows;
    blwi_reader groups;
} import_job;

static const blwi_symbol_kind shape_symbol = {"a cloth shape", "blw_save_name_cloth_shape"};
static const blwi_symbol_kind batch_symbol = {"a cloth batch", "blw_save_add_cloth_batch"};

static stored_shape describe_shape(const blw_cloth_shape* shape) {
    const blwi_cloth_model* model = &shape->model;
    uint32_t places = 0;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        places = places * 31 + 2 * shape->particles[p].address + (shape->particles[p].pin != BLW_NONE);
    }
    return (stored_shape){(uint32_t)model->layout,     (uint32_t)shape->info.particle_count,
                          (uint32_t)model->cell_count, (uint32_t)model->pinned_cell_count,
                          model->limits != NULL,       places};
}

static stored_batch describe_batch(const blw_cloth_batch* batch) {
    return (stored_batch){(uint32_t)batch->max_colliders, batch->is_fading};
}

static block_rows rows_in_file(const blwi_cloth_model* model, stored_batch batch) {
    const size_t length = 3 * (model->cell_count + 1);
    const size_t count = batch.is_fading ? FADING_ARRAYS : PLAIN_ARRAYS;
    block_rows rows = {{0, length, 2 * length, batch.is_fading ? 3 * length : 0, (count - 1) * length},
                       count,
                       length,
                       .pins = count * length};
    rows.colliders = rows.pins + model->pinned_cell_count * PATH_ROWS +
                     (model->limits != NULL ? model->cell_count * ANIMATED_ROWS : 0);
    rows.end = rows.colliders + (size_t)batch.max_colliders * COLLIDER_ROWS;
    return rows;
}

static block_rows rows_in_memory(const blw_cloth_batch* batch, const blwi_cloth_block* block) {
    const float* const arrays[] = {block->position, block->previous, block->start, block->shown, block->shown_start};
    block_rows rows = rows_in_file(&batch->shape->model, describe_batch(batch));
    for (size_t i = 0; i < FADING_ARRAYS; i++) {
        rows.arrays[i] = (size_t)(arrays[i] - block->position) / LANES;
    }
    const size_t gaps = (size_t)((const float*)block->pins - block->position) / LANES - rows.pins;
    rows.pins += gaps;
    rows.colliders += gaps;
    rows.end += gaps;
    BLWI_ASSERT((const float*)block->colliders == block->position + rows.colliders * LANES);
    return rows;
}

static blwi_cloth_span range_of(const blwi_symbol* part) {
    const blw_cloth_batch* batch = part->address;
    return (blwi_cloth_span){part->first, part->count == WHOLE_BATCH ? batch->capacity : part->first + part->count};
}

static size_t width_of(const blw_cloth_batch* batch, size_t instances) {
    return instances * blwi_cloth_lanes_of(batch, 0).width;
}

/* Some lanes of a block, in memory or in a file. */
typedef struct columns {
    unsigned char* first;
    size_t width; /* Of a row, in numbers. */
    block_rows rows;
} columns;

/* `lanes` is one, or else a whole block's. */
static void copy_rows(const columns* to, size_t to_row, const columns* from, size_t from_row, size_t count,
                      size_t lanes) {
    const size_t to_step = to->width * sizeof(float);
    const size_t from_step = from->width * sizeof(float);
    unsigned char* into = to->first + to_row * to_step;
    const unsigned char* out_of = from->first + from_row * from_step;
    if (lanes == LANES) {
        memcpy(into, out_of, count * to_step);
        return;
    }
    for (size_t row = 0; row < count; row++) {
        memcpy(into + row * to_step, out_of + row * from_step, sizeof(float));
    }
}

/* The two may differ in their fading and their room for colliders. */
static void copy_state(const columns* to, const columns* from, size_t lanes) {
    for (size_t i = 0; i < to->rows.array_count; i++) {
        copy_rows(to, to->rows.arrays[i], from, from->rows.arrays[i], to->rows.array_length, lanes);
    }
    const size_t room = to->rows.end - to->rows.pins;
    const size_t given = from->rows.end - from->rows.pins;
    copy_rows(to, to->rows.pins, from, from->rows.pins, room < given ? room : given, lanes);
    for (size_t row = to->rows.pins + given; row < to->rows.end; row++) {
        memset(to->first + row * to->width * sizeof(float), 0, lanes * sizeof(float));
    }
}

static columns columns_of_slot(const blw_cloth_batch* batch, size_t slot) {
    const blwi_cloth_block block = blwi_cloth_block_of(batch, slot);
    return (columns){(unsigned char*)(block.position + blwi_cloth_lanes_of(batch, slot).lane), LANES,
                     rows_in_memory(batch, &block)};
}

static blw_result check_range(const blwi_symbol* part, blw_error* error) {
    return part->count == WHOLE_BATCH ? BLW_OK : blwi_cloth_check_range(part->address, part->first, part->count, error);
}

static void write_group(blwi_writer* writer, const blw_cloth_batch* batch, size_t origin, blwi_cloth_span span) {
    size_t slots[LANES];
    size_t count = 0;
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] != BLW_CLOTH_EMPTY) {
            slots[count++] = slot;
        }
    }
    blwi_write_u32(writer, (uint32_t)count);
    unsigned char* records = blwi_write_room(writer, count, sizeof(stored_instance));
    columns stored = {NULL, width_of(batch, count), rows_in_file(&batch->shape->model, describe_batch(batch))};
    stored.first = blwi_write_room(writer, stored.rows.end * stored.width, sizeof(float));
    const bool is_block = stored.width == LANES;
    for (size_t i = 0; stored.first != NULL && i < count; i++, stored.first += sizeof(float)) {
        const stored_instance record = {(uint32_t)(slots[i] - origin), batch->statuses[slots[i]],
                                        batch->instances[slots[i]]};
        memcpy(records + i * sizeof record, &record, sizeof record);
        if (!is_block || i == 0) {
            const columns own = columns_of_slot(batch, slots[i]);
            copy_state(&stored, &own, is_block ? LANES : 1);
        }
    }
}

static blw_result write_cloth(blwi_exporter* exporter, blw_error* error) {
    const blw_cloth_batch* batch = exporter->part->address;
    const blwi_cloth_span range = range_of(exporter->part);
    if (range.end - range.first > UINT32_MAX) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "it has more than 2^32 slots: add it as ranges");
    }
    BLWI_TRY(
        blwi_export_address(exporter, (blwi_reference){.kind = &shape_symbol, .address = batch->shape}, NULL, error));
    const stored_shape shape = describe_shape(batch->shape);
    const stored_batch desc = describe_batch(batch);
    blwi_write_array(exporter->writer, &shape, 1, sizeof shape);
    blwi_write_array(exporter->writer, &desc, 1, sizeof desc);
    for (blwi_cloth_span span = blwi_cloth_next_occupied(batch, range.first, range.end); span.first < range.end;
         span = blwi_cloth_next_occupied(batch, span.end, range.end)) {
        write_group(exporter->writer, batch, range.first, span);
    }
    blwi_write_u32(exporter->writer, 0);
    return BLW_OK;
}

/* False at the end, and where the section is too short. */
static bool read_group(blwi_reader* reader, const blw_cloth_batch* batch, size_t row_count, group* next) {
    next->count = blwi_read_u32(reader);
    if (next->count == 0 || next->count > (size_t)1 << batch->block_shift) {
        return false;
    }
    blwi_read_array(reader, next->instances, next->count, sizeof *next->instances);
    next->width = width_of(batch, next->count);
    next->rows = blwi_read_view(reader, row_count * next->width, sizeof(float));
    return !reader->failed;
}

static bool is_within(float value, float low, float high) {
    return value >= low && value <= high;
}

static bool is_transform(blwi_cloth_transform transform) {
    const blw_quat q = transform.rotation;
    return blwi_vec3_is_within(transform.position, BLWI_CLOTH_MAX_INPUT) &&
           is_within(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 0.99f, 1.01f) &&
           is_within(transform.scale, BLWI_CLOTH_MIN_SCALE, BLWI_CLOTH_MAX_SCALE);
}

static blw_result check_instance(const blwi_reader* reader, const blw_cloth_shape* shape, const stored_instance* record,
                                 blw_error* error) {
    const blwi_cloth_instance* state = &record->state;
    const blwi_cloth_calm* calm = &state->calm;
    const unsigned long slot = record->slot;
    const bool is_live = record->status == BLW_CLOTH_AWAKE || record->status == BLW_CLOTH_ASLEEP;
    BLWI_READ_REQUIRE(reader,
                      (is_live ? state->fault == BLWI_CLOTH_NO_FAULT
                               : record->status == BLW_CLOTH_FAULTED && state->fault != BLWI_CLOTH_NO_FAULT) &&
                          state->fault <= BLWI_CLOTH_ESCAPED && state->arrival <= BLWI_CLOTH_APPEARS &&
                          state->was_rigid <= 1,
                      error, "slot %lu has a wrong status", slot);
    BLWI_READ_REQUIRE(reader, is_transform(state->now) && is_transform(state->before) && is_within(state->weight, 0, 1),
                      error, "slot %lu has a wrong placement, scale or weight", slot);
    BLWI_READ_REQUIRE(reader,
                      blwi_vec3_is_within(state->velocity, FLT_MAX) && blwi_vec3_is_within(state->flow, FLT_MAX) &&
                          blwi_vec3_is_within(state->bone_axes[0], BLWI_CLOTH_MAX_INPUT) &&
                          blwi_vec3_is_within(state->bone_axes[1], BLWI_CLOTH_MAX_INPUT),
                      error, "slot %lu has a wrong motion", slot);
    BLWI_READ_REQUIRE(reader,
                      blwi_cloth_pace_is_valid(&state->pace) && is_within(state->seconds, 0, FLT_MAX) &&
                          is_within(calm->seconds, 0, FLT_MAX) && is_within(calm->kinetic, 0, FLT_MAX) &&
                          is_within(calm->potential, -FLT_MAX, FLT_MAX) && is_within(calm->stopped, 0, 1),
                      error, "slot %lu has wrong times", slot);
    const bool is_free =
        state->grabbed < shape->info.particle_count && shape->particles[state->grabbed].pin == BLW_NONE;
    BLWI_READ_REQUIRE(reader,
                      (state->grabbed == BLW_NONE || is_free) &&
                          blwi_vec3_is_within(state->grab_target, BLWI_CLOTH_MAX_INPUT),
                      error, "slot %lu has a wrong grab", slot);
    return BLW_OK;
}

static uint32_t bits_at(const unsigned char* numbers, size_t index) {
    uint32_t bits = 0;
    memcpy(&bits, numbers + index * sizeof bits, sizeof bits);
    return bits;
}

/* A magnitude that is too large, or no number, carries into the sign. So the loop has no branch. */
static bool has_safe_numbers(const group* found, block_rows rows) {
    uint32_t excess = 0;
    for (size_t i = 0; i < rows.end * found->width; i++) {
        excess |= (bits_at(found->rows, i) & INT32_MAX) + (INT32_MAX - LARGEST_BITS);
    }
    bool has_kinds = true;
    for (size_t row = rows.colliders + KIND_ROW; row < rows.end; row += COLLIDER_ROWS) {
        for (size_t i = row * found->width; i < (row + 1) * found->width; i++) {
            has_kinds = has_kinds && bits_at(found->rows, i) <= BLWI_CLOTH_PLANE;
        }
    }
    return excess <= INT32_MAX && has_kinds;
}

static blw_result read_shape(blwi_importer* importer, blw_error* error) {
    const blw_cloth_batch* batch = importer->part->address;
    void* named = NULL;
    const blwi_saved_name* name = NULL;
    BLWI_TRY(blwi_import_address(importer, &shape_symbol, 0, &named, &name, error));
    stored_shape saved;
    blwi_read_array(&importer->reader, &saved, 1, sizeof saved);
    BLWI_READ_REQUIRE(&importer->reader, named != NULL, error, "it has no shape");
    const stored_shape present = describe_shape(batch->shape);
    if (named != batch->shape) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED, "it was saved with the shape \"%s\", and this batch has another",
                         name->text);
    }
    if (memcmp(&saved, &present, sizeof saved) != 0) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED,
                         "the shape \"%s\" had other particles, pins, limits or another layout when it was saved",
                         name->text);
    }
    return BLW_OK;
}

static blw_result read_cloth(blwi_importer* importer, blw_error* error) {
    const blw_cloth_batch* batch = importer->part->address;
    blwi_reader* reader = &importer->reader;
    BLWI_TRY(read_shape(importer, error));
    stored_batch desc;
    blwi_read_array(reader, &desc, 1, sizeof desc);
    BLWI_READ_REQUIRE(reader, desc.max_colliders <= BLW_CLOTH_MAX_COLLIDERS && desc.is_fading <= 1, error,
                      "its batch's desc is wrong");
    import_job* job = importer->job = blwi_import_allocate(importer, 1, sizeof *job);
    if (job == NULL) {
        return BLWI_FAIL_MEMORY(error, "a cloth's import");
    }
    *job = (import_job){rows_in_file(&batch->shape->model, desc), *reader};
    uint64_t slots = 0;
    group found;
    while (read_group(reader, batch, job->rows.end, &found)) {
        for (size_t i = 0; i < found.count; i++) {
            BLWI_READ_REQUIRE(reader, found.instances[i].slot >= slots, error, "its slots are out of order");
            BLWI_TRY(check_instance(reader, batch->shape, &found.instances[i], error));
            slots = (uint64_t)found.instances[i].slot + 1;
        }
        BLWI_READ_REQUIRE(reader, has_safe_numbers(&found, job->rows), error,
                          "a particle or a collider near slot %lu is wrong", (unsigned long)found.instances[0].slot);
    }
    BLWI_READ_REQUIRE(reader, found.count == 0, error, "a block has too many instances");
    const blwi_cloth_span range = range_of(importer->part);
    if (slots > range.end - range.first) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "its instances need %.0f slots, and there are %zu", (double)slots,
                         range.end - range.first);
    }
    return BLW_OK;
}

static void commit_cloth(blwi_importer* importer) {
    blw_cloth_batch* batch = importer->part->address;
    import_job* job = importer->job;
    const blwi_cloth_span range = range_of(importer->part);
    size_t done = range.first;
    for (group found; read_group(&job->groups, batch, job->rows.end, &found);) {
        const size_t first = range.first + found.instances[0].slot;
        const size_t last = range.first + found.instances[found.count - 1].slot;
        const bool is_block = found.width == LANES && first >> batch->block_shift == last >> batch->block_shift;
        for (size_t i = 0; i < found.count; i++) {
            const size_t slot = range.first + found.instances[i].slot;
            blwi_cloth_remove_range(batch, done, slot);
            if (!is_block || i == 0) {
                const columns own = columns_of_slot(batch, slot);
                const columns stored = {(unsigned char*)found.rows + i * sizeof(float), found.width, job->rows};
                copy_state(&own, &stored, is_block ? LANES : 1);
            }
            batch->instances[slot] = found.instances[i].state;
            blwi_cloth_occupy(batch, slot, (uint8_t)found.instances[i].status);
            done = slot + 1;
        }
    }
    blwi_cloth_remove_range(batch, done, range.end);
}

static const blwi_part_type cloth_part = {.section = {.kind = "cloth", .version = 1},
                                          .has_ranges = true,
                                          .check_idle = check_range,
                                          .write = write_cloth,
                                          .read = read_cloth,
                                          .commit = commit_cloth};

static void add_slots(blw_save_table* table, const char* name, blw_cloth_batch* batch, size_t first, size_t count) {
    blwi_save_table_add(
        table, name,
        (blwi_symbol){.kind = &batch_symbol, .address = batch, .part = &cloth_part, .first = first, .count = count});
}

void blw_save_add_cloth_batch(blw_save_table* table, const char* name, blw_cloth_batch* batch) {
    add_slots(table, name, batch, 0, WHOLE_BATCH);
}

void blw_save_add_cloth_range(blw_save_table* table, const char* name, blw_cloth_batch* batch, size_t first,
                              size_t count) {
    if (count == WHOLE_BATCH) {
        blwi_save_table_refuse(table, name, "count passes any capacity");
    }
    add_slots(table, name, batch, first, count);
}

void blw_save_name_cloth_shape(blw_save_table* table, const char* name, const blw_cloth_shape* shape) {
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &shape_symbol, .address = (void*)shape});
}
