/* A clip as a player on the driver. */
#include "core/destination.h"
#include "core/error.h"
#include "core/ticks.h"
#include "playback/desc.h"
#include "timeline/inspect.h"

#include <string.h>

enum {
    OUTPUTS_A_CALL = 32
};

static void write_bindings(const blw_playback_desc* desc, blwi_binding_list bindings, blw_time time) {
    const blw_batch batch = {.count = 1, .elapsed = &time, .clip = desc->clip};
    for (size_t next = 0; next < bindings.count;) {
        blw_output outputs[OUTPUTS_A_CALL];
        size_t count = 0;
        for (; next < bindings.count && count < OUTPUTS_A_CALL; next++) {
            const blw_binding* binding = &bindings.items[next];
            outputs[count] =
                (blw_output){.track = binding->track, .data = blwi_destination_find(&binding->destination)};
            count += outputs[count].data != NULL;
        }
        blw_timeline_sample(desc->timeline, &batch, outputs, count, NULL);
    }
}

static bool is_moved(const blw_clip_player* player, const blw_clip_player* before) {
    return player->time != before->time || player->desc.clip != before->desc.clip ||
           player->desc.timeline != before->desc.timeline;
}

/* A callback that moves the player, or gives it another clip, ends the delivery. That, or a pause, puts off its end. */
static void deliver_events(blw_clip_player* player, blwi_wrap_rule rule, blw_time from, blw_time to) {
    const blw_clip_player before = *player;
    const blw_playback_desc* desc = &before.desc;
    size_t count = 0;
    const blwi_clip_event* events = blwi_timeline_clip_events(desc->timeline, desc->clip, &count);
    blwi_crossings crossings = blwi_crossings_between(rule, events, count, from, to);
    while (!is_moved(player, &before)) {
        const blwi_clip_event* event = blwi_crossings_next(&crossings);
        if (event == NULL) {
            break;
        }
        desc->on_event((blw_task){0}, &(blw_event){.clip = desc->clip, .id = event->id, .time = event->time},
                       desc->user);
    }
    if (before.finished && (player->paused || is_moved(player, &before))) {
        player->finished = false;
    }
}

static blw_player_state advance(blw_player handle, blw_time step) {
    blw_clip_player* player = handle.object;
    const blw_playback_desc* desc = &player->desc;
    blwi_binding_list bindings;
    if (blwi_playback_desc_check(desc, &bindings, NULL) != BLW_OK) {
        return BLW_PLAYER_STOPPED;
    }
    const blwi_wrap_rule rule = blwi_playback_desc_rule(desc);
    const blw_time end = blwi_wrap_end(rule);
    const blw_time from = player->time > 0 ? player->time : 0;
    const blw_time move = player->paused ? 0 : blwi_ticks_scale(step, blwi_playback_desc_speed(desc));
    const blw_time to = blwi_ticks_add(from, move);
    player->time = to < end ? to : end;
    player->finished = !player->paused && to >= end && end != INT64_MAX;
    write_bindings(desc, bindings, blwi_wrap_position(rule, to).time);
    if (desc->on_event != NULL) {
        /* Going past the end takes in the events of a clip of no length. */
        deliver_events(player, rule, from, player->finished ? INT64_MAX : to);
    }
    if (player->finished) {
        return BLW_PLAYER_FINISHED;
    }
    return player->paused ? BLW_PLAYER_PAUSED : BLW_PLAYER_RUNNING;
}

static size_t snapshot_size(blw_player handle) {
    (void)handle;
    return sizeof(blw_clip_player);
}

static void save(blw_player handle, void* buffer, size_t size) {
    memcpy(buffer, handle.object, size);
}

static void restore(blw_player handle, const void* buffer, size_t size) {
    memcpy(handle.object, buffer, size);
}

static uint64_t hash(blw_player handle) {
    const blw_clip_player* player = handle.object;
    const blw_playback_desc* desc = &player->desc;
    const uint64_t words[] = {(uint64_t)player->time,   player->paused, player->finished, desc->clip, desc->wrap,
                              (uint64_t)desc->duration, desc->reverse};
    const float speed = blwi_playback_desc_speed(desc);
    return blw_hash(blw_hash(0, words, sizeof words), &speed, sizeof speed);
}

static const blw_player_type clip_player_type = {
    .advance = advance, .snapshot_size = snapshot_size, .save = save, .restore = restore, .hash = hash};

blw_player blw_clip_player_handle(blw_clip_player* player) {
    return player != NULL ? (blw_player){.type = &clip_player_type, .object = player} : (blw_player){0};
}

blw_result blw_clip_player_start(blw_clip_player* player, blw_driver* driver, blw_error* error) {
    BLWI_REQUIRE(player != NULL, error, "player is NULL");
    BLWI_REQUIRE(driver != NULL, error, "driver is NULL");
    blwi_binding_list bindings;
    BLWI_TRY(blwi_playback_desc_check(&player->desc, &bindings, error));
    BLWI_REQUIRE(!player->desc.has_start, error, "desc.has_start is for a scheduler's time: set the player's time");
    blw_error refusal;
    if (blw_driver_track(driver, blw_clip_player_handle(player), &refusal).type == NULL) {
        return BLWI_FAIL(error, refusal.code, "%s", refusal.message);
    }
    player->time = 0;
    player->paused = player->finished = false;
    return BLW_OK;
}
