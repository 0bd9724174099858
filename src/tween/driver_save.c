/* A driver as a part of a save: its players in order, in runs that share an object. Their states are their objects'. */
#include "tween/driver.h"
#include "tween/stored.h"

static const blwi_symbol_kind players_symbol = {"a player", "blw_save_name_players or blw_save_add_clip_players"};

typedef struct player_list {
    size_t count;
    blw_player players[];
} player_list;

/* A symbol needs an address, so the type's own stands for an object that is NULL. */
static void* address_of(const blw_player_type* type, void* object) {
    return object != NULL ? object : (void*)type;
}

static blw_result write_object(blwi_exporter* exporter, blw_player player, blw_error* error) {
    const blwi_reference pool = {.kind = &blwi_tween_pool_symbol, .address = player.object};
    const blwi_reference other = {
        .kind = &players_symbol, .type = player.type, .address = address_of(player.type, player.object)};
    return blwi_export_address(exporter, player.type == blwi_tween_player_type() ? pool : other, NULL, error);
}

/* Writes the run that begins at a tracked position, and moves that on to the next. */
static uint32_t write_ids(blwi_writer* writer, const blw_driver* driver, uint32_t* position) {
    const blw_player first = blwi_driver_player_at(driver, *position);
    void* count_field = blwi_write_room(writer, 1, sizeof(uint32_t));
    uint32_t count = 0;
    for (uint8_t passed_marks = 0; *position < driver->used; ++*position) {
        passed_marks |= driver->marks[*position];
        if (!blwi_driver_is_tracked_at(driver, *position)) {
            continue;
        }
        if (passed_marks != 0 && !blwi_players_share_a_run(blwi_driver_player_at(driver, *position), first)) {
            break;
        }
        blwi_write_array(writer, &driver->ids[*position], 1, sizeof *driver->ids);
        passed_marks = 0;
        count++;
    }
    if (count_field != NULL) {
        memcpy(count_field, &count, sizeof count);
    }
    return count;
}

static blw_result write_driver(blwi_exporter* exporter, blw_error* error) {
    const blw_driver* driver = exporter->part->address;
    blwi_write_u32(exporter->writer, driver->tracked);
    for (uint32_t position = 0, written = 0; written < driver->tracked;) {
        while (!blwi_driver_is_tracked_at(driver, position)) {
            position++;
        }
        BLWI_TRY_IN(write_object(exporter, blwi_driver_player_at(driver, position), error), error, "player %u",
                    (unsigned)written);
        written += write_ids(exporter->writer, driver, &position);
    }
    return BLW_OK;
}

static blw_result read_object(blwi_importer* importer, blw_player* player, blw_error* error) {
    blwi_reader ahead = importer->reader;
    const uint32_t index = blwi_read_u32(&ahead);
    BLWI_READ_REQUIRE(&ahead, index < importer->name_count, error, "a player has no name");
    const blwi_symbol* symbol = importer->names[index].symbol;
    if (symbol == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "it needs a tween pool or players named \"%.64s\"",
                         importer->names[index].text);
    }
    const bool is_pool = symbol->kind == &blwi_tween_pool_symbol;
    BLWI_TRY(blwi_import_address(importer, is_pool ? &blwi_tween_pool_symbol : &players_symbol, 0, &player->object,
                                 NULL, error));
    player->type = is_pool ? blwi_tween_player_type() : symbol->type;
    player->object = player->object != symbol->type ? player->object : NULL;
    return BLW_OK;
}

static blw_result read_driver(blwi_importer* importer, blw_error* error) {
    const blw_driver* driver = importer->part->address;
    blwi_reader* reader = &importer->reader;
    const uint32_t count = blwi_read_count(reader, sizeof(uint64_t));
    if (count > driver->desc.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it has %u players, and the driver's capacity is %u", (unsigned)count,
                         (unsigned)driver->desc.capacity);
    }
    player_list* list = blwi_import_allocate(importer, 1, sizeof *list + count * sizeof(blw_player));
    if (list == NULL) {
        return BLWI_FAIL_MEMORY(error, "the import");
    }
    importer->job = list;
    while (list->count < count) {
        blw_player player = {0};
        BLWI_TRY(read_object(importer, &player, error));
        uint32_t left = blwi_read_count(reader, sizeof player.id);
        BLWI_READ_REQUIRE(reader, left >= 1 && left <= count - list->count, error, "its players do not add up");
        for (; left > 0; left--) {
            player.id = blwi_read_u64(reader);
            list->players[list->count++] = player;
        }
    }
    return BLW_OK;
}

/* By now their pools are read, and not yet committed. */
static blw_result line_up_tweens(blwi_importer* importer, blw_error* error) {
    (void)error;
    const player_list* list = importer->job;
    const blw_player_type* type = blwi_tween_player_type();
    for (const blw_player* player = list->players; player < list->players + list->count; player++) {
        if (player->type == type) {
            blwi_tween_pool_line_up(player->object, player->id);
        }
    }
    return BLW_OK;
}

static void commit_driver(blwi_importer* importer) {
    blw_driver* driver = importer->part->address;
    const player_list* list = importer->job;
    blw_driver_clear(driver);
    for (size_t i = 0; i < list->count; i++) {
        blwi_driver_prefetch(driver, list->players[i + 8 < list->count ? i + 8 : i]);
        blw_driver_track(driver, list->players[i], NULL);
    }
}

static blw_result check_idle(const blwi_symbol* part, blw_error* error) {
    return blwi_driver_check_idle(part->address, error);
}

void blw_save_add_driver(blw_save_table* table, const char* name, blw_driver* driver) {
    static const blwi_symbol_kind kind = {"a driver", "blw_save_add_driver"};
    static const blwi_part_type type = {.section = {.kind = "driver", .version = 1},
                                        .check_idle = check_idle,
                                        .write = write_driver,
                                        .read = read_driver,
                                        .check = line_up_tweens,
                                        .commit = commit_driver};
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &kind, .address = driver, .part = &type});
}

void blwi_save_add_players(blw_save_table* table, const char* name, blw_player first, size_t count, size_t stride,
                           const blwi_part_type* part) {
    if (first.type == NULL || first.type->advance == NULL) {
        blwi_save_table_refuse(table, name, "its type, or that one's advance, is NULL");
    } else if (count == 0 || (count > 1 && (first.object == NULL || stride == 0 || stride > SIZE_MAX / count))) {
        blwi_save_table_refuse(table, name, "it needs a count, and for more than one an address and a stride");
    } else {
        blwi_save_table_add(table, name,
                            (blwi_symbol){.kind = &players_symbol,
                                          .type = first.type,
                                          .address = address_of(first.type, first.object),
                                          .extent = (count - 1) * stride + 1,
                                          .stride = count > 1 ? stride : 1,
                                          .part = part,
                                          .count = count});
    }
}

void blw_save_name_players(blw_save_table* table, const char* name, const blw_player_type* type, void* objects,
                           size_t count, size_t stride) {
    blwi_save_add_players(table, name, (blw_player){.type = type, .object = objects}, count, stride, NULL);
}
