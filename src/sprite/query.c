/* A batch's events. In a frame most entities cross none, and the kernels tell which can have come from one. */
#include "core/error.h"
#include "core/ticks.h"
#include "sprite/staging.h"

#include <math.h>

/* More than a time of any size can lose in a double. */
enum {
    ROUNDING_TICKS = 4096
};

typedef struct query {
    const blw_sprites* sprites;
    blwi_clip_set clips;
    const blw_batch* batch;
    blw_time since;
} query;

/* A batch's position after its duration and reverse, as sampling has it, but with the cycles still counted. */
static blw_time unwrapped(const blw_batch* batch, blw_time length, blw_time position) {
    if (batch->duration != 0) {
        const blwi_wrap_rule rule = {.length = length, .duration = batch->duration, .wrap = BLW_LOOP};
        const blwi_wrapped place = blwi_wrap_position(rule, position);
        const int64_t most = INT64_MAX / length - 1;
        const int64_t pass = place.pass < most ? place.pass : most;
        position = (pass > -most ? pass : -most) * length + place.time;
    }
    return batch->reverse ? blwi_ticks_subtract(length - 1, position) : position;
}

/* The speeds of a staged block, with the bytes between them. */
static const char* speeds_of(const blwi_staged_block* staged, size_t* step) {
    static const float unit_speed = 1;
    const blw_batch* batch = staged->batch;
    if (batch->playheads != NULL) {
        *step = blwi_stride_bytes(batch->playheads_stride, sizeof(blw_playhead));
        return (const char*)&batch->playheads->speed + staged->first * *step;
    }
    *step = batch->speeds != NULL ? blwi_stride_bytes(batch->speeds_stride, sizeof(float)) : 0;
    return (const char*)(batch->speeds != NULL ? batch->speeds : &unit_speed) + staged->first * *step;
}

/* Bounds how far each entity has moved along its clip, and gives that its direction. */
static void bound_moves(const query* asked, const blwi_staged_block* staged, size_t place, blwi_sprite_block* block) {
    const blw_batch* batch = asked->batch;
    const blw_time interval = blwi_ticks_subtract(batch->now, asked->since);
    if (blwi_has_plain_times(batch) && batch->before == NULL) {
        const int32_t move = (int32_t)(interval < BLWI_SPRITE_LONGEST ? interval : BLWI_SPRITE_LONGEST);
        for (size_t i = 0; i < BLWI_BLOCK; i++) {
            block->moves[i] = move;
        }
        return;
    }
    const double stretch = batch->duration != 0 ? 1.0 / (double)batch->duration : 0;
    const int32_t direction = batch->reverse ? -1 : 1;
    size_t step = 0;
    const char* speeds = speeds_of(staged, &step);
    for (size_t i = 0; i < block->count; i++) {
        double moved = ((double)interval + ROUNDING_TICKS) * *(const float*)(speeds + i * step);
        if (batch->before != NULL) {
            const blwi_entity_play play =
                blwi_batch_event_play(&asked->clips, batch, blwi_batch_index(batch, place + i), asked->since);
            moved = (double)blwi_ticks_subtract(play.position, play.earlier);
        }
        const double scale =
            stretch != 0 ? asked->sprites->lengths[blwi_staged_variant(staged, i)].length * stretch : 1;
        const double reach = (fabs(moved) + 2) * scale + 2;
        const int32_t move = reach < BLWI_SPRITE_LONGEST ? (int32_t)reach : BLWI_SPRITE_LONGEST;
        block->moves[i] = move * direction * (1 - 2 * (moved < 0));
    }
}

static void list_one(const query* asked, size_t entity, blw_event_list* list) {
    const blw_sprites* sprites = asked->sprites;
    const blwi_entity_play play = blwi_batch_event_play(&asked->clips, asked->batch, entity, asked->since);
    if (play.clip < sprites->clip_count) {
        const blwi_cycle* cycle = &sprites->variants[blwi_sprites_variant(sprites, play.clip, play.rule.wrap)].cycle;
        const blw_time length = blwi_cycle_length(*cycle);
        blwi_sprites_list_events(sprites, play.clip, cycle, unwrapped(asked->batch, length, play.earlier),
                                 unwrapped(asked->batch, length, play.position), entity, list);
    }
}

blw_result blw_sprites_events(const blw_sprites* sprites, const blw_batch* batch, blw_time since, blw_event_list* list,
                              blw_error* error) {
    BLWI_TRY(blwi_sprites_check_batch(sprites, batch, error));
    BLWI_TRY(blwi_event_query_open(batch, since, list, error));
    const query asked = {sprites, blwi_sprites_clip_set(sprites, 0, sprites->clip_count), batch, since};
    blwi_staged_block staged;
    blwi_sprite_block block;
    uint16_t found[BLWI_BLOCK];
    for (size_t done = 0; sprites->event_cells != NULL && done < batch->count; done += staged.count) {
        const size_t place = batch->first + done;
        blwi_sprites_stage(&staged, sprites, batch, place);
        block.count = blwi_whole_lanes(staged.count);
        if (block.count > 0) {
            bound_moves(&asked, &staged, place, &block);
            sprites->kernels->locate(&staged.job, &block);
        }
        const size_t found_count = blwi_sprites_find_crossings(sprites, &block, staged.count, found);
        for (size_t i = 0; i < found_count; i++) {
            list_one(&asked, blwi_batch_index(batch, place + found[i]), list);
        }
    }
    return BLW_OK;
}
