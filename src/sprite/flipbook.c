/* Playing a clip straight from its desc. */
#include "core/error.h"
#include "sprite/cycle.h"

static blwi_cycle cycle_of(const blw_sprite_clip_desc* clip, blwi_cycle_lengths lengths) {
    return blwi_cycle_of(lengths, blwi_is_ping_pong(clip->direction), clip->repeat);
}

blw_result blw_flipbook_advance(blw_flipbook* flipbook, blw_time step, bool* just_finished, blw_error* error) {
    BLWI_REQUIRE(flipbook != NULL, error, "flipbook is NULL");
    BLWI_REQUIRE(step >= 0, error, "step must not be negative");
    blwi_cycle_lengths lengths;
    BLWI_TRY(blwi_cycle_measure(&flipbook->clip, &lengths, error));
    const bool had_finished = flipbook->finished;
    if (lengths.pass > 0) {
        const blwi_cycle cycle = cycle_of(&flipbook->clip, lengths);
        const blw_time from = blwi_cycle_normalise(cycle, flipbook->position);
        flipbook->position = blwi_cycle_normalise(cycle, from + blwi_cycle_normalise(cycle, step));
        flipbook->finished = cycle.end != 0 && flipbook->position == cycle.end;
    }
    if (just_finished != NULL) {
        *just_finished = flipbook->finished && !had_finished;
    }
    return BLW_OK;
}

static uint32_t step_at(const blw_sprite_clip_desc* clip, blw_time time) {
    /* A rate gives the step to within one, so the walk can begin just before it. */
    const uint32_t estimate = (uint32_t)(blw_to_seconds(time) * clip->rate);
    uint32_t step = estimate > 0 ? estimate - 1 : 0;
    for (blw_time end = blwi_cycle_next_start(clip, step, 0); end <= time;) {
        end = blwi_cycle_next_start(clip, ++step, end);
    }
    return step;
}

blw_sprite_frame blw_flipbook_frame(const blw_flipbook* flipbook) {
    blwi_cycle_lengths lengths;
    if (flipbook == NULL || flipbook->clip.frame_count == 0 ||
        blwi_cycle_measure(&flipbook->clip, &lengths, NULL) != BLW_OK) {
        return (blw_sprite_frame){"", BLW_NONE, BLW_NONE};
    }
    const blw_sprite_clip_desc* clip = &flipbook->clip;
    const uint32_t step =
        lengths.pass > 0 ? step_at(clip, blwi_cycle_time(cycle_of(clip, lengths), flipbook->position)) : 0;
    const uint32_t index = blwi_step_frame(clip->direction, clip->frame_count, step);
    const char* name = clip->frame_names != NULL ? clip->frame_names[index] : NULL;
    return (blw_sprite_frame){name != NULL ? name : "", index,
                              clip->frame_ids != NULL ? clip->frame_ids[index] : index};
}
