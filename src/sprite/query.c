/* A batch's events. In a frame most entities cross none, and the kernels tell which can have come from one. */
#include "core/error.h"
#include "core/ticks.h"
#include "sprite/events.h"
#include "sprite/staging.h"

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

/* Bounds how far each entity has moved along its clip, and gives that its direction. */
static void bound_moves(const query* asked, blwi_staged_block* staged, blwi_sprite_block* block) {
    const blw_batch* batch = asked->batch;
    const blw_time interval = blwi_ticks_subtract(batch->now, asked->since);
    const bool is_plain = blwi_has_plain_times(batch) && batch->before == NULL;
    if (is_plain || !blwi_now_is_in_range(batch->now) || !blwi_now_is_in_range(asked->since)) {
        const int32_t move = (int32_t)(is_plain && interval < BLWI_SPRITE_LONGEST ? interval : BLWI_SPRITE_LONGEST);
        for (size_t i = 0; i < BLWI_BLOCK; i++) {
            block->moves[i] = move;
        }
        return;
    }
    if (blwi_has_plain_times(batch)) {
        blwi_sprites_stage_travel(staged);
    }
    const blwi_filter_job job = {.play = &staged->travel.job, .interval = interval, .before = staged->travel.before};
    asked->sprites->events_kernels->bound_moves(&job, BLWI_SPRITE_LONGEST, block->moves);
}

static void list_one(const query* asked, size_t entity, blw_event_list* list) {
    const blw_sprites* sprites = asked->sprites;
    const blwi_entity_play play = blwi_batch_event_play(&asked->clips, asked->batch, entity, asked->since);
    if (play.clip < sprites->clip_count) {
        const blwi_cycle* cycle = &sprites->variants[blwi_sprites_variant(sprites, play.clip, play.rule.wrap)].cycle;
        const blw_time length = blwi_cycle_length(*cycle);
        /* An endless clip is the same whole passes earlier, where scaling a late position up cannot saturate. */
        const blw_time duration = asked->batch->duration;
        const blw_time passed = duration != 0 && cycle->end == 0 ? play.earlier / duration * duration : 0;
        blwi_sprites_list_events(sprites, play.clip, cycle, unwrapped(asked->batch, length, play.earlier - passed),
                                 unwrapped(asked->batch, length, blwi_ticks_subtract(play.position, passed)), entity,
                                 list);
    }
}

/* As blwi_batch_event_travel, and quicker for plain start times. */
static blwi_travel travel_of(const query* asked, size_t entity) {
    const blw_batch* batch = asked->batch;
    if (batch->started == NULL || batch->speeds != NULL || batch->before != NULL) {
        return blwi_batch_event_travel(batch, entity, asked->since);
    }
    const blw_time started =
        *(const blw_time*)blwi_strided_at(batch->started, batch->started_stride, sizeof(blw_time), entity);
    return (blwi_travel){batch->now > started ? blwi_ticks_subtract(batch->now, started) : 0,
                         asked->since > started ? blwi_ticks_subtract(asked->since, started) : 0};
}

/* False, with nothing listed, unless the entity has stood still or come forwards in the usual way. */
static bool list_usual(const query* asked, const blwi_staged_block* staged, const blwi_sprite_block* block,
                       size_t index, size_t entity, blw_event_list* list) {
    const blw_sprites* sprites = asked->sprites;
    if (index >= block->count || block->cells[index] == 0 || asked->batch->duration != 0 || asked->batch->reverse) {
        return false;
    }
    const uint32_t variant = blwi_staged_variant(staged, index);
    const blwi_cycle* cycle = &sprites->variants[variant].cycle;
    const blwi_travel travel = travel_of(asked, entity);
    if (travel.position == travel.earlier) {
        return true;
    }
    if (travel.earlier < 0 || travel.position < travel.earlier || (cycle->end != 0 && travel.position >= cycle->end)) {
        return false;
    }
    const blwi_sprite_move move = {entity, variant % (sprites->clip_count + 1), cycle, travel.position - travel.earlier,
                                   false};
    return blwi_sprites_list_latest(sprites, block, index, move, list);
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
        blwi_sprites_locate(&staged, &block);
        if (block.count > 0) {
            bound_moves(&asked, &staged, &block);
        }
        const size_t found_count = blwi_sprites_find_crossings(sprites, &block, staged.count, found);
        for (size_t i = 0; i < found_count; i++) {
            const size_t entity = blwi_batch_index(batch, place + found[i]);
            if (!list_usual(&asked, &staged, &block, found[i], entity, list)) {
                list_one(&asked, entity, list);
            }
        }
    }
    return BLW_OK;
}
