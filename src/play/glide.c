#include "play/glide.h"

#include "play/tween_pool.h"

/* Copies the tween's channels if they are a few claimed floats in a row. */
static uint16_t copy_row(const blw_tween_pool* pool, const blwi_tween* tween, blwi_glide* glide) {
    uint16_t width = 0;
    glide->address = pool->channels[tween->first_channel].destination.data;
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        const blwi_channel* channel = &pool->channels[i];
        if (width == BLWI_GLIDE_FLOATS || !channel->claimed || channel->kind != BLWI_CHANNEL_FLOAT ||
            channel->destination.resolve != NULL || channel->destination.data != glide->address + width) {
            return 0;
        }
        glide->ends[width][0] = channel->from.floats[0];
        glide->ends[width][1] = channel->to.floats[0];
        width++;
    }
    return width;
}

void blwi_glide_prepare(blw_tween_pool* pool, uint32_t slot, blw_time time) {
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    if (tween->first_channel == BLW_NONE || timing->speed != 1.0f || time < timing->delay) {
        return;
    }
    blwi_glide* glide = &pool->glides[slot];
    const blwi_place place = blwi_timing_place(timing, time);
    const blw_time play_start = glide->clock - place.into;
    const blw_time play_end = blwi_ticks_add(play_start, timing->duration);
    if (play_end == BLWI_NEVER || blwi_ticks_add(time, timing->duration) == BLWI_NEVER) {
        return;
    }
    glide->calm_until = play_end;
    glide->origin = place.backwards ? play_end : play_start;
    glide->span = (double)(place.backwards ? -timing->duration : timing->duration);
    glide->generation = pool->handles.slots[slot].generation;
    glide->curve = (uint16_t)tween->curve;
    glide->width = copy_row(pool, tween, glide);
}

uint32_t blwi_glide_run(const blwi_driver_entry* entries, uint32_t count, blw_time step) {
    /* A step of 0 could rest on the start of a play, whose values are not the curve's. */
    if (entries->player.type != &blwi_tween_player_type || step == 0) {
        return 0;
    }
    blw_tween_pool* pool = entries->player.object;
    blwi_glide* const glides = pool->glides;
    const blwi_curves curves = pool->curves;
    const uint32_t touched = pool->handles.touched;
    const blwi_driver_entry* entry = entries;
    for (; entry < entries + count; entry++) {
        const uint32_t slot = (uint32_t)entry->player.id;
        if (entry->state != BLWI_ENTRY_READY || entry->player.type != &blwi_tween_player_type ||
            entry->player.object != pool || slot >= touched) {
            break;
        }
        blwi_glide* glide = &glides[slot];
        if (glide->generation != entry->player.id >> 32 || step >= glide->calm_until - glide->clock) {
            break;
        }
        glide->clock += step;
        const double eased =
            blwi_curves_evaluate(&curves, glide->curve, (double)(glide->clock - glide->origin) / glide->span);
        if (glide->width == 0) {
            blwi_pose_write_eased(pool, slot, eased);
        }
        for (unsigned i = 0; i < glide->width; i++) {
            glide->address[i] = blwi_blend(glide->ends[i][0], glide->ends[i][1], eased);
        }
    }
    return (uint32_t)(entry - entries);
}
