/* A clock as a part of a save. */
#include "core/clock.h"

#include "save/part.h"

#include <float.h>

static blw_result write_clock(blwi_exporter* exporter, blw_error* error) {
    (void)error;
    const blw_clock* clock = exporter->part->address;
    blwi_writer* writer = exporter->writer;
    blwi_write_i64(writer, clock->step);
    blwi_write_i64(writer, clock->now);
    blwi_write_i64(writer, clock->remainder);
    blwi_write_f64(writer, clock->scale);
    blwi_write_f64(writer, clock->recording_fps);
    blwi_write_i64(writer, clock->recorded_frames);
    blwi_write_u32(writer, clock->is_paused);
    return BLW_OK;
}

static bool is_rate(double value) {
    return value >= 0 && value <= DBL_MAX;
}

static blw_result read_clock(blwi_importer* importer, blw_error* error) {
    blw_clock* clock = importer->part->address;
    blwi_reader* reader = &importer->reader;
    const blw_time step = blwi_read_i64(reader);
    clock->now = blwi_read_i64(reader);
    clock->remainder = blwi_read_i64(reader);
    clock->scale = blwi_read_f64(reader);
    clock->recording_fps = blwi_read_f64(reader);
    clock->recorded_frames = blwi_read_i64(reader);
    const uint32_t is_paused = blwi_read_u32(reader);
    clock->is_paused = is_paused != 0;
    BLWI_READ_REQUIRE(reader, step > 0 && clock->now >= 0 && clock->now % step == 0, error, "its time is wrong");
    BLWI_READ_REQUIRE(reader, clock->remainder >= 0 && clock->remainder < step, error, "its remainder is wrong");
    BLWI_READ_REQUIRE(reader, is_rate(clock->scale) && is_paused <= 1, error, "its scale or its pause is wrong");
    BLWI_READ_REQUIRE(
        reader, is_rate(clock->recording_fps) && clock->recorded_frames >= 0 && clock->recorded_frames < INT64_MAX / 2,
        error, "its recording is wrong");
    if (step != clock->step) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED, "its step is %.0f ticks, and this clock's desc.step is %.0f",
                         (double)step, (double)clock->step);
    }
    return BLW_OK;
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return blwi_clock_subject(part->address);
}

static const blwi_symbol_kind clock_symbol = {"a clock", "blw_save_add_clock"};
static const blwi_part_type clock_part = {
    .section = {.kind = "clock", .version = 1}, .write = write_clock, .snapshot = subject_of, .read = read_clock};

void blw_save_add_clock(blw_save_table* table, const char* name, blw_clock* clock) {
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &clock_symbol, .address = clock, .part = &clock_part});
}
