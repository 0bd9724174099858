/* A timeline in a baked file. Its pieces are stored as they are. The grids and groups that find them are built again,
 * which takes no longer than checking stored ones would, and leaves nothing to trust. */
#include "baked/section.h"
#include "timeline/bake.h"

#include <math.h>
#include <string.h>

enum {
    STORED_EVENT_SIZE = sizeof(int64_t) + sizeof(uint32_t)
};

static void write_clips(const blw_timeline* timeline, blwi_writer* writer) {
    blwi_write_names(writer, &timeline->clip_names);
    blwi_write_u32(writer, (uint32_t)timeline->first_events[timeline->clips.count]);
    for (blw_clip clip = 0; clip < timeline->clips.count; clip++) {
        size_t count = 0;
        const blwi_clip_event* events = blwi_timeline_clip_events(timeline, clip, &count);
        blwi_write_i64(writer, (blw_time)timeline->clips.lengths[clip].length);
        blwi_write_u32(writer, (uint32_t)count);
        for (size_t i = 0; i < count; i++) {
            blwi_write_i64(writer, events[i].time);
            blwi_write_u32(writer, events[i].id);
        }
    }
}

static void write_track(const blw_timeline* timeline, blw_track id, blwi_writer* writer) {
    const blwi_track* track = &timeline->tracks[id];
    const blwi_piece_table* table = &track->table;
    blwi_write_u32(writer, (uint32_t)track->type);
    blwi_write_u32(writer, (uint32_t)track->size);
    blwi_write_u32(writer, table->curved ? BLWI_CURVED_TERMS : BLWI_STRAIGHT_TERMS);
    blwi_write_u32(writer, track->keying_clip_count);
    blwi_write_array(writer, table->rows, 1, table->row_size);
    const blwi_clip_list candidates = blwi_timeline_candidate_clips(timeline, id);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const blwi_piece_run run = table->runs[i];
        if (run.first_piece != 0) {
            blwi_write_u32(writer, candidates.clips != NULL ? candidates.clips[i] : i);
            blwi_write_u32(writer, run.piece_count);
            blwi_write_array(writer, table->starts + run.first_piece, run.piece_count, sizeof(uint32_t));
            blwi_write_array(writer, table->rows + run.first_piece * table->row_size, run.piece_count, table->row_size);
        }
    }
}

static blw_result write_timeline(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    const blw_timeline* timeline = item->object;
    if (timeline->first_events[timeline->clips.count] >= UINT32_MAX) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "a stored timeline has under 2^32 events");
    }
    write_clips(timeline, writer);
    blwi_write_names(writer, &timeline->track_names);
    for (blw_track track = 0; track < timeline->track_count; track++) {
        write_track(timeline, track, writer);
    }
    return BLW_OK;
}

static const blwi_section_type timeline_type = {.kind = "timeline", .version = 1, .write = write_timeline};

blw_baked_item blw_timeline_item(const char* name, const blw_timeline* timeline) {
    return (blw_baked_item){.name = name, .type = &timeline_type, .object = timeline};
}

static blw_result read_clip(blwi_reader* reader, blwi_assembly* assembly, blw_clip clip, size_t all_events,
                            blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    const blw_time length = blwi_read_i64(reader);
    BLWI_READ_REQUIRE(reader, length >= 0 && length < BLWI_CLIP_LENGTH_LIMIT, error, "its length is out of range");
    blwi_assembly_set_length(assembly, clip, length);
    const size_t first = timeline->first_events[clip];
    const uint32_t count = blwi_read_u32(reader);
    BLWI_READ_REQUIRE(reader, count <= all_events - first, error, "it has more events than the timeline");
    blw_time earliest = 0;
    for (size_t i = first; i < first + count; i++) {
        blwi_clip_event* event = &timeline->events[i];
        event->time = blwi_read_i64(reader);
        event->id = blwi_read_u32(reader);
        BLWI_READ_REQUIRE(reader, event->time >= earliest && event->time <= length, error,
                          "an event is out of order, or outside the clip");
        earliest = event->time;
    }
    timeline->first_events[clip + 1] = first + count;
    return BLW_OK;
}

static blw_result read_clips(blwi_reader* reader, blwi_assembly* assembly, blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    BLWI_TRY(blwi_read_names(reader, &timeline->context, &timeline->clip_names, error));
    const size_t clip_count = timeline->clip_names.offsets.count;
    const uint32_t event_count = blwi_read_count(reader, STORED_EVENT_SIZE);
    BLWI_READ_REQUIRE(reader, clip_count <= BLWI_MOST_CLIPS, error, "it has %zu clips", clip_count);
    BLWI_TRY(blwi_assembly_add_clips(assembly, event_count, error));
    for (blw_clip clip = 0; clip < clip_count; clip++) {
        BLWI_TRY_IN(read_clip(reader, assembly, clip, event_count, error), error, "clip %u", clip);
    }
    BLWI_READ_REQUIRE(reader, timeline->first_events[clip_count] == event_count, error, "some events are in no clip");
    return blwi_assembly_close_clips(assembly, error);
}

static float word_at(const unsigned char* row, size_t word) {
    float value;
    memcpy(&value, row + word * sizeof value, sizeof value);
    return value;
}

/* Whether a row's polynomials stay finite over `width` lane times from `start`, as the bake makes them. */
static bool row_is_bounded(const blwi_assembly* assembly, const unsigned char* row, uint32_t start, uint32_t width) {
    const double scale = (double)word_at(row, 1);
    if (scale != 0.0 &&
        !(scale > 0.0 && scale * (width - 1.0) < 1.001 && scale < 2.0 && memcmp(row, &start, sizeof start) == 0)) {
        return false;
    }
    const size_t terms = assembly->draft.curved ? BLWI_CURVED_TERMS : BLWI_STRAIGHT_TERMS;
    const bool is_single = assembly->track->type == BLW_TYPE_FLOAT || assembly->track->type == BLW_TYPE_INT;
    const size_t side_by_side = is_single ? 1 : BLWI_QUAD;
    const size_t words = assembly->draft.row_size / sizeof(float);
    bool is_bounded = true;
    for (size_t first = is_single ? BLWI_ROW_HEADER : BLWI_QUAD; first + terms * side_by_side <= words;
         first += terms * side_by_side) {
        for (size_t component = 0; component < side_by_side; component++) {
            double size = 0.0;
            for (size_t k = 0; k < terms; k++) {
                size += fabs((double)word_at(row, first + k * side_by_side + component));
            }
            is_bounded &= size < 2e38;
        }
    }
    return is_bounded;
}

/* Adds the rows that come next to the open run, which must then cover the lane times from 0 to `length`. */
static blw_result read_pieces(blwi_reader* reader, blwi_assembly* assembly, const void* stored_starts, uint32_t count,
                              uint32_t length, blw_error* error) {
    blwi_piece_draft* draft = &assembly->draft;
    const unsigned char* rows = blwi_read_view(reader, count, draft->row_size);
    BLWI_READ_REQUIRE(reader, count > 0, error, "a clip has no pieces");
    BLWI_TRY(blwi_draft_add_pieces(draft, stored_starts, rows, count, error));
    const uint32_t* starts = draft->starts.items + draft->run_begin;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t end = i + 1 < count ? starts[i + 1] : length + 1;
        BLWI_READ_REQUIRE(reader, starts[0] == 0 && starts[i] < end, error,
                          "piece %u is out of order, or outside its clip", i);
        /* The last piece is flat, which is to say that it could go on for ever. */
        const uint32_t width = i + 1 < count ? end - starts[i] : UINT32_MAX;
        BLWI_READ_REQUIRE(reader,
                          assembly->track->type == BLW_TYPE_DISCRETE ||
                              row_is_bounded(assembly, rows + i * draft->row_size, starts[i], width),
                          error, "piece %u is not finite", i);
    }
    return BLW_OK;
}

/* `least_clip` is the first that the run may be for, and moves past it. */
static blw_result read_run(blwi_reader* reader, blwi_assembly* assembly, blw_clip* least_clip, blw_error* error) {
    const blwi_clip_set* clips = &assembly->timeline->clips;
    const blwi_piece_draft* draft = &assembly->draft;
    const blw_clip clip = blwi_read_u32(reader);
    const uint32_t count = blwi_read_count(reader, sizeof(uint32_t) + draft->row_size);
    BLWI_READ_REQUIRE(reader, clip >= *least_clip && clip < clips->count, error, "clip %u is unknown, or out of order",
                      clip);
    const void* starts = blwi_read_view(reader, count, sizeof(uint32_t));
    BLWI_TRY_IN(read_pieces(reader, assembly, starts, count, clips->lengths[clip].lane_length, error), error, "clip %u",
                clip);
    *least_clip = clip + 1;
    return blwi_assembly_close_run(assembly, clip, error);
}

static blw_result read_track(blwi_reader* reader, blwi_assembly* assembly, blw_track track, blw_error* error) {
    const uint32_t type = blwi_read_u32(reader);
    const uint32_t size = blwi_read_u32(reader);
    const uint32_t terms = blwi_read_u32(reader);
    const uint32_t run_count = blwi_read_count(reader, 3 * sizeof(uint32_t));
    BLWI_READ_REQUIRE(reader, type <= BLW_TYPE_DISCRETE, error, "%u is no type", type);
    BLWI_READ_REQUIRE(reader, terms == BLWI_STRAIGHT_TERMS || terms == BLWI_CURVED_TERMS, error,
                      "its pieces have %u terms", terms);
    blwi_track_plan plan = {.type = (blw_value_type)type};
    BLWI_TRY(blwi_value_size(&(blw_track_desc){.type = plan.type, .size = size}, &plan.size, error));
    BLWI_TRY(blwi_assembly_open_track(assembly, track, &plan, terms == BLWI_CURVED_TERMS, run_count, error));
    BLWI_TRY(read_pieces(reader, assembly, &(uint32_t){0}, 1, 0, error));
    BLWI_TRY(blwi_assembly_close_default(assembly, error));
    blw_clip least_clip = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        BLWI_TRY(read_run(reader, assembly, &least_clip, error));
    }
    return blwi_assembly_close_track(assembly, error);
}

static blw_result read_timeline(blwi_reader* reader, blwi_assembly* assembly, blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    BLWI_TRY(read_clips(reader, assembly, error));
    BLWI_TRY(blwi_read_names(reader, &timeline->context, &timeline->track_names, error));
    BLWI_TRY(blwi_assembly_add_tracks(assembly, error));
    for (blw_track track = 0; track < timeline->track_count; track++) {
        BLWI_TRY_IN(read_track(reader, assembly, track, error), error, "track %u", track);
    }
    return blwi_bake_groups(timeline, &assembly->draft, assembly->max_bytes, error);
}

blw_result blw_timeline_load(const blw_context* context, const blw_baked* file, const char* name,
                             blw_timeline** timeline, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    *timeline = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &timeline_type, name, &reader, error));
    blwi_assembly assembly;
    BLWI_TRY(blwi_assembly_begin(&assembly, &resolved, SIZE_MAX, error));
    const blw_result result = read_timeline(&reader, &assembly, error);
    return blwi_assembly_end(&assembly, blwi_section_close(&reader, &timeline_type, result, error), timeline);
}
