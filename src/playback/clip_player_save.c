/* Clip players as a part of a save. Any desc is safe, since an advance checks it, but for the room at its destinations.
 */
#include "billow/playback.h"
#include "playback/symbols.h"
#include "save/reference.h"
#include "tween/driver.h"

enum {
    REVERSE = 1,
    HAS_START = 2,
    SKIP_PAST_EVENTS = 4,
    PAUSED = 8,
    FINISHED = 16,
    ALL_FLAGS = 31
};

typedef struct stored_player {
    int64_t time;
    int64_t duration;
    int64_t start;
    uint64_t owner;
    uint64_t binding_count;
    uint32_t clip;
    uint32_t wrap;
    uint32_t flags;
    float speed;
} stored_player;

_Static_assert(sizeof(stored_player) == 56, "the stored size");

static const blwi_symbol_kind bindings_symbol = {"an array of bindings", "blw_save_name_bindings"};

static blw_clip_player* player_at(const blwi_symbol* part, size_t index) {
    return (void*)((char*)part->address + index * part->stride);
}

/* 0 for a track that the timeline lacks, which stops the player before it writes. */
static size_t value_size(const blw_playback_desc* desc, blw_track track) {
    return desc->timeline != NULL ? blw_timeline_track_info(desc->timeline, track).size : 0;
}

static size_t bindings_size(uint64_t count) {
    return count <= SIZE_MAX / sizeof(blw_binding) ? (size_t)count * sizeof(blw_binding) : SIZE_MAX;
}

/* The array is not in the file, but the timeline that sizes its values is. */
static blw_result check_bindings(const blw_save_table* table, const blw_playback_desc* desc, blw_error* error) {
    blwi_writer nowhere = {0};
    blwi_exporter finder = {.writer = &nowhere, .table = table};
    for (size_t i = 0; desc->bindings != NULL && i < desc->binding_count; i++) {
        const blw_binding* binding = &desc->bindings[i];
        BLWI_TRY_IN(blwi_export_destination(&finder, binding->destination, value_size(desc, binding->track), error),
                    error, "desc.bindings[%zu]", i);
    }
    return BLW_OK;
}

static blw_result write_player(blwi_exporter* exporter, const blw_clip_player* player, blw_error* error) {
    const blw_playback_desc* desc = &player->desc;
    const stored_player stored = {.time = player->time,
                                  .duration = desc->duration,
                                  .start = desc->start,
                                  .owner = desc->owner,
                                  .binding_count = desc->binding_count,
                                  .clip = desc->clip,
                                  .wrap = desc->wrap,
                                  .flags = (desc->reverse ? REVERSE : 0U) | (desc->has_start ? HAS_START : 0U) |
                                           (desc->skip_past_events ? SKIP_PAST_EVENTS : 0U) |
                                           (player->paused ? PAUSED : 0U) | (player->finished ? FINISHED : 0U),
                                  .speed = desc->speed};
    const blwi_reference timeline = {.kind = &blwi_timeline_symbol, .address = desc->timeline};
    const blwi_reference bindings = {
        .kind = &bindings_symbol, .address = desc->bindings, .size = bindings_size(desc->binding_count)};
    blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
    BLWI_TRY(blwi_export_address(exporter, timeline, NULL, error));
    BLWI_TRY(
        blwi_export_function(exporter, &blwi_playback_callback_symbol, (blwi_function*)desc->on_event, NULL, error));
    BLWI_TRY_IN(blwi_export_user(exporter, desc->user, error), error, "desc.user");
    blwi_write_u32(exporter->writer, desc->binding.track);
    BLWI_TRY_IN(
        blwi_export_destination(exporter, desc->binding.destination, value_size(desc, desc->binding.track), error),
        error, "desc.binding");
    BLWI_TRY(blwi_export_address(exporter, bindings, NULL, error));
    return check_bindings(exporter->table, desc, error);
}

static blw_result write_players(blwi_exporter* exporter, blw_error* error) {
    blwi_write_u64(exporter->writer, exporter->part->count);
    for (size_t i = 0; i < exporter->part->count; i++) {
        BLWI_TRY_IN(write_player(exporter, player_at(exporter->part, i), error), error, "player %zu", i);
    }
    return BLW_OK;
}

static blw_result read_player(blwi_importer* importer, blw_clip_player* player, blw_error* error) {
    stored_player stored;
    blwi_read_array(&importer->reader, &stored, 1, sizeof stored);
    BLWI_READ_REQUIRE(&importer->reader,
                      stored.flags <= ALL_FLAGS && stored.wrap <= UINT8_MAX &&
                          bindings_size(stored.binding_count) != SIZE_MAX,
                      error, "its options are wrong");
    *player = (blw_clip_player){.desc = {.clip = stored.clip,
                                         .binding_count = (size_t)stored.binding_count,
                                         .wrap = (blw_wrap)stored.wrap,
                                         .duration = stored.duration,
                                         .reverse = (stored.flags & REVERSE) != 0,
                                         .has_start = (stored.flags & HAS_START) != 0,
                                         .start = stored.start,
                                         .owner = stored.owner,
                                         .skip_past_events = (stored.flags & SKIP_PAST_EVENTS) != 0,
                                         .speed = stored.speed},
                                .time = stored.time,
                                .paused = (stored.flags & PAUSED) != 0,
                                .finished = (stored.flags & FINISHED) != 0};
    blw_playback_desc* desc = &player->desc;
    void* address = NULL;
    const blwi_saved_name* on_event = NULL;
    BLWI_TRY(blwi_import_address(importer, &blwi_timeline_symbol, 0, &address, NULL, error));
    desc->timeline = address;
    BLWI_TRY(blwi_import_function(importer, &blwi_playback_callback_symbol, &on_event, error));
    desc->on_event = (blw_playback_callback*)blwi_saved_function(on_event);
    BLWI_TRY(blwi_import_user(importer, &desc->user, error));
    desc->binding.track = blwi_read_u32(&importer->reader);
    BLWI_TRY(
        blwi_import_destination(importer, value_size(desc, desc->binding.track), &desc->binding.destination, error));
    BLWI_TRY(
        blwi_import_address(importer, &bindings_symbol, bindings_size(stored.binding_count), &address, NULL, error));
    desc->bindings = address;
    return BLW_OK;
}

/* Players past those that were saved are zeroed. */
static blw_result read_players(blwi_importer* importer, blw_error* error) {
    const blwi_symbol* part = importer->part;
    const uint64_t count = blwi_read_u64(&importer->reader);
    if (count > part->count) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it has %.0f players, and there is room for %zu", (double)count,
                         part->count);
    }
    for (size_t i = 0; i < part->count; i++) {
        *player_at(part, i) = (blw_clip_player){0};
        BLWI_TRY_IN(i < count ? read_player(importer, player_at(part, i), error) : BLW_OK, error, "player %zu", i);
    }
    return BLW_OK;
}

static blw_result check_players(blwi_importer* importer, blw_error* error) {
    for (size_t i = 0; i < importer->part->count; i++) {
        BLWI_TRY_IN(check_bindings(importer->table, &player_at(importer->part, i)->desc, error), error, "player %zu",
                    i);
    }
    return BLW_OK;
}

static void walk(blwi_snapshot* snapshot, void* object) {
    const blwi_symbol* part = object;
    for (size_t i = 0; i < part->count; i++) {
        BLWI_SNAPSHOT_VALUE(snapshot, *player_at(part, i));
    }
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return (blwi_snapshot_subject){"clip players", 0, walk, part};
}

void blw_save_add_clip_players(blw_save_table* table, const char* name, blw_clip_player* players, size_t count,
                               size_t stride) {
    static const blwi_part_type type = {.section = {.kind = "clip_players", .version = 1},
                                        .write = write_players,
                                        .snapshot = subject_of,
                                        .read = read_players,
                                        .check = check_players};
    if (stride != 0 && (stride < sizeof *players || stride % _Alignof(blw_clip_player) != 0)) {
        blwi_save_table_refuse(table, name, "its stride is too small for a player, or not aligned");
        return;
    }
    blwi_save_add_players(table, name, blw_clip_player_handle(players), count, stride != 0 ? stride : sizeof *players,
                          &type);
}

void blw_save_name_bindings(blw_save_table* table, const char* name, const blw_binding* bindings, size_t count) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &bindings_symbol,
                                      .address = (void*)bindings,
                                      .extent = bindings_size(count),
                                      .stride = sizeof *bindings});
}
