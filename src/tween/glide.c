#include "tween/glide.h"

#include "tween/driver.h"
#include "tween/pool.h"

#include <string.h>

enum {
    STORES_AT_ONCE = 8,
    LANE_TIME_LIMIT = 1 << 30
};

bool blwi_glide_lanes_create(const blw_context* context, blwi_glide_lanes* lanes, uint32_t count) {
    const size_t padded = (size_t)count + BLWI_PADDED_LANES;
    blwi_tween_lanes* arrays = &lanes->arrays;
    lanes->kernels = blwi_tween_kernels_for(blwi_context_tier(context));
    lanes->addresses = (float**)blwi_allocate(context, padded, sizeof *lanes->addresses);
    lanes->indirect = blwi_allocate(context, padded, sizeof *lanes->indirect);
    arrays->left = blwi_allocate(context, padded, sizeof *arrays->left);
    arrays->phase = blwi_allocate(context, padded, sizeof *arrays->phase);
    arrays->period = blwi_allocate(context, padded, sizeof *arrays->period);
    arrays->duration = blwi_allocate(context, padded, sizeof *arrays->duration);
    arrays->from = blwi_allocate(context, padded, sizeof *arrays->from);
    arrays->to = blwi_allocate(context, padded, sizeof *arrays->to);
    arrays->tables = (const blwi_tween_table**)blwi_allocate(context, padded, sizeof(const blwi_tween_table*));
    if (arrays->duration != NULL) {
        /* The kernel divides by spare lanes too, and a host may trap a division by zero. */
        for (size_t i = 0; i < padded; i++) {
            arrays->duration[i] = 1;
        }
    }
    return lanes->addresses != NULL && lanes->indirect != NULL && arrays->left != NULL && arrays->phase != NULL &&
           arrays->period != NULL && arrays->duration != NULL && arrays->from != NULL && arrays->to != NULL &&
           arrays->tables != NULL;
}

void blwi_glide_lanes_free(const blw_context* context, blwi_glide_lanes* lanes) {
    const blwi_tween_lanes* arrays = &lanes->arrays;
    void* const blocks[] = {(void*)lanes->addresses, lanes->indirect,  arrays->left, arrays->phase,
                            arrays->period,          arrays->duration, arrays->from, arrays->to,
                            (void*)arrays->tables};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) {
        blwi_release(context, blocks[i]);
    }
}

/* The entry's player must be a live tween. */
static blwi_glide* glide_of(const blw_driver* driver, uint32_t lane) {
    const blw_player* player = &driver->entries[lane].player;
    return &((blw_tween_pool*)player->object)->glides[(uint32_t)player->id];
}

/* Whether the channel is a claimed float, `index` floats into the row. */
static bool is_in_row(const blwi_tween_channel* channel, const blw_destination* row, uint32_t index) {
    if (!channel->claimed || channel->kind != BLWI_CHANNEL_FLOAT) {
        return false;
    }
    if (row->resolve != NULL) {
        return blwi_destination_equal(&channel->destination, row) && channel->offset == index * sizeof(float);
    }
    return channel->destination.resolve == NULL && channel->destination.data == (float*)row->data + index;
}

/* Copies the tween's channels if they are a few floats in a row. */
static uint32_t copy_row(const blw_tween_pool* pool, const blwi_tween* tween, blwi_glide* glide) {
    uint32_t width = 0;
    glide->row = pool->channels[tween->first_channel].destination;
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        const blwi_tween_channel* channel = &pool->channels[i];
        if (width == BLWI_GLIDE_FLOATS || !is_in_row(channel, &glide->row, width)) {
            return 0;
        }
        glide->ends[width][0] = channel->from.floats[0];
        glide->ends[width][1] = channel->to.floats[0];
        width++;
    }
    return width;
}

static bool can_glide(const blwi_tween* tween) {
    const blwi_timing* timing = &tween->timing;
    return tween->first_channel != BLW_NONE && !tween->advancing && timing->speed == 1.0f && timing->duration > 0 &&
           timing->duration < LANE_TIME_LIMIT / (timing->yoyo ? 2 : 1);
}

static int32_t phase_at(const blwi_timing* timing, blw_time time) {
    if (time < timing->delay) {
        return (int32_t)(time - timing->delay);
    }
    const blwi_wrapped place = blwi_timing_place(timing, time);
    return (int32_t)(place.into + (place.backwards ? timing->duration : 0));
}

/* A long tween lands every minute or two. The lane varies when, so that a crowd does not land in one step. */
static int32_t longest_flight(uint32_t lane) {
    return INT32_MAX - (int32_t)(blwi_index_hash(lane, 0) % LANE_TIME_LIMIT);
}

void blwi_glide_take_off(blw_driver* driver, uint32_t lane) {
    const blw_player player = driver->entries[lane].player;
    if (player.type != &blwi_tween_player_type) {
        return;
    }
    blw_tween_pool* pool = player.object;
    const uint32_t slot = (uint32_t)player.id;
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    blwi_glide* glide = &pool->glides[slot];
    const blw_time time = blwi_tween_time(pool, slot);
    if (!can_glide(tween) || glide->lanes != NULL || time >= timing->length || timing->delay - time > LANE_TIME_LIMIT) {
        return;
    }
    const int32_t longest = longest_flight(lane);
    glide->lanes = &driver->lanes;
    glide->lane = lane;
    glide->granted = timing->length - time < longest ? (int32_t)(timing->length - time) : longest;
    glide->width = copy_row(pool, tween, glide);

    const blwi_tween_lanes* arrays = &driver->lanes.arrays;
    arrays->left[lane] = glide->granted;
    arrays->phase[lane] = phase_at(timing, time);
    arrays->period[lane] = (int32_t)(timing->yoyo ? 2 * timing->duration : timing->duration);
    arrays->duration[lane] = (int32_t)timing->duration;
    arrays->from[lane] = glide->ends[0][0];
    arrays->to[lane] = glide->ends[0][1];
    arrays->tables[lane] = &pool->curves.slots[tween->curve].table;
    driver->lanes.addresses[lane] = glide->row.data;
    driver->lanes.indirect[lane] = glide->width != 1 || glide->row.resolve != NULL;
}

void blwi_glide_leave(blw_driver* driver, uint32_t lane) {
    if (driver->lanes.arrays.left[lane] > 0) {
        blwi_glide_land(glide_of(driver, lane));
    }
}

void blwi_glide_move(blw_driver* driver, uint32_t from, uint32_t to) {
    const blwi_tween_lanes* arrays = &driver->lanes.arrays;
    if (arrays->left[from] == 0 || from == to) {
        return;
    }
    glide_of(driver, from)->lane = to;
    arrays->left[to] = arrays->left[from];
    arrays->left[from] = 0;
    arrays->phase[to] = arrays->phase[from];
    arrays->period[to] = arrays->period[from];
    arrays->duration[to] = arrays->duration[from];
    arrays->from[to] = arrays->from[from];
    arrays->to[to] = arrays->to[from];
    arrays->tables[to] = arrays->tables[from];
    driver->lanes.addresses[to] = driver->lanes.addresses[from];
    driver->lanes.indirect[to] = driver->lanes.indirect[from];
}

static void write_channels(const blw_driver* driver, uint32_t lane, float eased) {
    const int32_t phase = driver->lanes.arrays.phase[lane];
    blwi_progress progress = {phase > 0 ? BLWI_BETWEEN : BLWI_AT_START, eased};
    if (phase == driver->lanes.arrays.duration[lane]) {
        progress.stage = BLWI_AT_END;
    }
    const blwi_glide* glide = glide_of(driver, lane);
    const blw_player* player = &driver->entries[lane].player;
    if (glide->width == 0 || progress.stage != BLWI_BETWEEN) {
        blwi_tween_evaluate_progress(player->object, (uint32_t)player->id, progress);
        return;
    }
    float* row = blwi_destination_find(&glide->row);
    if (row == NULL) {
        blwi_tween_lose_destinations(player->object, (uint32_t)player->id);
        return;
    }
    for (uint32_t i = 0; i < glide->width; i++) {
        row[i] = blwi_tween_blend(glide->ends[i][0], glide->ends[i][1], eased);
    }
}

static void write_lanes(const blw_driver* driver, uint32_t first, uint32_t count, const float* eased,
                        const float* values) {
    float* const* addresses = driver->lanes.addresses + first;
    uint32_t i = 0;
    if (memchr(driver->lanes.indirect + first, true, count) == NULL) {
        for (; i + STORES_AT_ONCE <= count; i += STORES_AT_ONCE) {
            for (size_t k = 0; k < STORES_AT_ONCE; k++) {
                *addresses[i + k] = values[i + k];
            }
        }
    }
    for (; i < count; i++) {
        if (driver->lanes.indirect[first + i]) {
            write_channels(driver, first + i, eased[i]);
        } else {
            *addresses[i] = values[i];
        }
    }
}

uint32_t blwi_glide_run(blw_driver* driver, uint32_t first, uint32_t count, blw_time step) {
    const blwi_glide_lanes* lanes = &driver->lanes;
    _Alignas(BLWI_ALIGNMENT) float eased[BLWI_TWEEN_BLOCK];
    _Alignas(BLWI_ALIGNMENT) float values[BLWI_TWEEN_BLOCK];
    const uint32_t end = first + count;
    uint32_t next = first;
    while (next < end && step < lanes->arrays.left[next] && step < lanes->arrays.period[next]) {
        const uint32_t most = end - next < BLWI_TWEEN_BLOCK ? end - next : BLWI_TWEEN_BLOCK;
        const uint32_t advanced =
            (uint32_t)lanes->kernels->advance(&lanes->arrays, next, most, (int32_t)step, eased, values);
        write_lanes(driver, next, advanced, eased, values);
        next += advanced;
    }
    return next - first;
}
