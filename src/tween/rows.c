/* Filling a root's lanes from its records: how each one's value follows the time for now. */
#include "tween/span.h"

#include <string.h>

enum {
    LOW_BITS_OF_INT = 0xFFFF,
    FILLED_FORM = BLWI_FORM_EASING | BLWI_FORM_LOOPS | BLWI_FORM_YOYO | BLWI_FORM_RESTS | BLWI_FORM_BACKWARDS |
                  BLWI_FORM_RAMP | BLWI_FORM_MOTION
};

/* The channel of a chain that shows at one time. */
typedef struct showing {
    uint32_t channel;
    blwi_span span;     /* Of its tween's own time. */
    blwi_window window; /* Over which no later one takes over. */
    bool is_at_start;   /* Whatever its time is. */
} showing;

static const blwi_timing* timing_of(const blw_tween_pool* pool, uint32_t channel) {
    return &pool->tweens[pool->channels[channel].tween].timing;
}

static bool has_begun(const blw_tween_pool* pool, uint32_t channel, blw_time time, blwi_span* span) {
    blwi_span_find(pool, pool->channels[channel].tween, time, span);
    return span->time >= timing_of(pool, channel)->delay && !pool->channels[channel].pending;
}

/* Those of the chain that begin at the very start, where it rests. The earliest instant one among them is undone. */
static void undo_instants(const blw_tween_pool* pool, blw_time time, showing* shown) {
    blwi_span span;
    for (uint32_t i = shown->channel; i != BLW_NONE && has_begun(pool, i, time, &span) && span.undone;
         i = pool->channels[i].earlier) {
        shown->window = blwi_window_overlap(shown->window, blwi_span_window(&span, time));
        if (timing_of(pool, i)->duration == 0) {
            shown->channel = i;
            shown->is_at_start = true;
        }
    }
}

/* The latest to have begun from `latest` on, or else the first. */
static void find_showing(const blw_tween_pool* pool, uint32_t latest, blw_time time, showing* shown) {
    shown->channel = latest;
    shown->window = BLWI_ENDLESS_WINDOW;
    shown->is_at_start = false;
    while (!has_begun(pool, shown->channel, time, &shown->span)) {
        const blw_time delay = timing_of(pool, shown->channel)->delay;
        blwi_span_narrow(&shown->span, INT64_MIN, shown->span.time < delay ? delay - 1 : shown->span.time);
        shown->window = blwi_window_overlap(shown->window, blwi_span_window(&shown->span, time));
        if (pool->channels[shown->channel].earlier == BLW_NONE) {
            shown->is_at_start = true;
            return;
        }
        shown->channel = pool->channels[shown->channel].earlier;
    }
    if (shown->span.undone) {
        undo_instants(pool, time, shown);
    }
}

/* How a lane's position follows the root's time. */
typedef struct line {
    uint32_t form;
    int32_t position;
    int32_t duration;
    int direction; /* 0 if it stands at the start, or with a position of 1 at the end. */
    int32_t reach; /* How far the position may rise. */
} line;

/* With a duration of 1 every position is at an end, and the lane gets the one value for both. */
static line standing(bool at_end) {
    return (line){.position = at_end, .duration = 1};
}

static bool is_standing(line way) {
    return way.direction == 0;
}

/* For all the plays at once, from the present one on. */
static line looping(blwi_span* span, const blwi_timing* timing, const blwi_tween_columns* columns, uint32_t lane) {
    const blwi_wrapped place = blwi_timing_place(timing, span->time);
    const blw_time period = blwi_timing_period(timing) * (timing->yoyo ? 2 : 1);
    const blw_time position = span->time - blwi_timing_play_start(timing, place.pass - place.backwards);
    const blw_time limit = period * BLWI_LANE_PERIODS < INT32_MAX ? period * BLWI_LANE_PERIODS : INT32_MAX;
    blwi_span_narrow(span, span->time - position, timing->length != BLWI_NEVER ? timing->length - 1 : INT64_MAX);
    const uint32_t form =
        BLWI_FORM_LOOPS | (timing->yoyo ? BLWI_FORM_YOYO : 0U) | (timing->repeat_delay > 0 ? BLWI_FORM_RESTS : 0U);
    columns->rest[lane] = (int32_t)timing->repeat_delay;
    return (line){form, (int32_t)position, (int32_t)timing->duration, span->direction, (int32_t)(limit - 1 - position)};
}

static line ramping(blwi_span* span, blw_time duration, const blwi_tween_columns* columns, uint32_t lane) {
    blwi_span_narrow(span, 1, duration - 1);
    const bool has_speed = span->speed != 1.0f;
    const int direction = has_speed ? span->elapsed_direction : span->direction;
    const double elapsed = has_speed ? (double)span->elapsed : 0.0;
    const float scale = direction == span->direction ? span->speed : -span->speed;
    columns->ramp_base[lane] = (double)(span->time - (int64_t)(elapsed * (double)scale));
    columns->ramp_elapsed[lane] = elapsed;
    columns->ramp_scale[lane] = scale;
    columns->ramp_duration[lane] = (float)duration;
    return (line){BLWI_FORM_RAMP, 0, 2, direction, INT32_MAX};
}

/* Narrows the span, which is of a tween that has begun, to where the line holds. */
static line line_of(blwi_span* span, const blwi_timing* timing, const blwi_tween_columns* columns, uint32_t lane) {
    const bool is_plain = span->speed == 1.0f && span->direction != 0 && timing->duration > 0;
    if (is_plain && timing->plays == 1 && timing->duration < BLWI_LANE_PERIOD_LIMIT) {
        blwi_span_narrow(span, timing->delay, timing->length);
        return (line){0, (int32_t)(span->time - timing->delay), (int32_t)timing->duration, span->direction, INT32_MAX};
    }
    if (is_plain && span->time < timing->length &&
        blwi_timing_period(timing) < BLWI_LANE_PERIOD_LIMIT / (timing->yoyo ? 2 : 1)) {
        return looping(span, timing, columns, lane);
    }
    blwi_span_enter_play(span, timing);
    if (span->direction != 0 && span->speed == 1.0f && timing->duration < BLWI_LANE_PERIOD_LIMIT) {
        return (line){0, (int32_t)span->time, (int32_t)timing->duration, span->direction, INT32_MAX};
    }
    if (span->time > 0 && span->time < timing->duration) {
        BLWI_ASSERT(span->direction != 0);
        return ramping(span, timing->duration, columns, lane);
    }
    blwi_span_narrow(span, span->time, span->time);
    return standing(span->time == timing->duration);
}

/* An int's two parts are each exact in a float. */
static void set_int(float* const columns[BLWI_ROW_FLOATS], uint32_t lane, int32_t whole) {
    const int32_t low = (int32_t)((uint32_t)whole & LOW_BITS_OF_INT);
    columns[0][lane] = (float)(whole - low);
    columns[1][lane] = (float)low;
}

static void set_ends(blw_tween_pool* pool, uint32_t lane, const blwi_tween_channel* channel, uint32_t width) {
    const blwi_tween_columns* columns = &pool->lanes.columns;
    if (channel->site.kind == BLWI_CHANNEL_INT) {
        set_int(columns->from, lane, channel->from.whole);
        set_int(columns->to, lane, channel->to.whole);
    } else if (channel->site.kind == BLWI_CHANNEL_ROTATION) {
        for (int k = 0; k < BLWI_ROW_FLOATS; k++) {
            columns->from[k][lane] = channel->from.floats[k];
            columns->to[k][lane] = channel->to.floats[k];
        }
        columns->arc[lane] = channel->by_kind.arc;
    } else {
        for (uint32_t k = 0; k < width; k++) {
            channel = k > 0 ? &pool->channels[channel->next] : channel;
            columns->from[k][lane] = channel->from.floats[0];
            columns->to[k][lane] = channel->to.floats[0];
        }
    }
}

static void stand_still(const blwi_tween_columns* columns, uint32_t lane, bool at_end, uint32_t floats) {
    for (uint32_t k = 0; k < floats; k++) {
        const float value = at_end ? columns->to[k][lane] : columns->from[k][lane];
        columns->from[k][lane] = value;
        columns->to[k][lane] = value;
    }
}

static void set_motion(blw_tween_pool* pool, uint32_t lane, const blwi_tween_channel* channel, uint32_t width) {
    const blwi_tween_columns* columns = &pool->lanes.columns;
    const blwi_tween* tween = &pool->tweens[channel->tween];
    const blwi_tween_extras* extras = blwi_tween_extras_of(pool, channel->tween);
    columns->motion[lane] = tween->motion;
    columns->cycles[lane] =
        (float)((double)extras->frequency * (double)tween->timing.duration / (double)BLW_TICKS_PER_SECOND);
    columns->damping[lane] = extras->damping;
    columns->seed[lane] = blwi_index_hash(extras->seed, 0) + channel->component;
    const bool is_rotation = channel->site.kind == BLWI_CHANNEL_ROTATION;
    for (uint32_t k = 0; k < (is_rotation ? BLWI_ROW_FLOATS : width); k++) {
        channel = k > 0 && !is_rotation ? &pool->channels[channel->next] : channel;
        columns->swing[k][lane] = channel->relative ? 0.0f : channel->swing.floats[is_rotation ? k : 0];
    }
}

/* Gives the line's window. A long one is cut by a share that depends on the tween, so that a crowd that began together
 * does not run out in one step. */
static blwi_window set_line(blw_tween_pool* pool, uint32_t lane, const showing* shown, line way, blw_time time,
                            uint32_t width) {
    const blwi_tween_columns* columns = &pool->lanes.columns;
    const blwi_tween_channel* channel = &pool->channels[shown->channel];
    const blwi_tween* tween = &pool->tweens[channel->tween];
    uint32_t form =
        way.form | (way.direction < 0 ? BLWI_FORM_BACKWARDS : 0U) | (tween->curve != BLW_NONE ? tween->curve : 0);
    columns->origin[lane] = (uint32_t)way.position - (way.direction < 0 ? ~(uint32_t)time : (uint32_t)time);
    columns->duration[lane] = way.duration;
    set_ends(pool, lane, channel, width);
    if (tween->motion != BLWI_MOTION_EASED) {
        form |= BLWI_FORM_MOTION;
        set_motion(pool, lane, channel, width);
    }
    columns->form[lane] = (columns->form[lane] & ~(uint32_t)FILLED_FORM) | form;

    const blwi_window window = blwi_window_overlap(shown->window, blwi_span_window(&shown->span, time));
    if (is_standing(way)) {
        stand_still(columns, lane, way.position > 0,
                    channel->site.kind == BLWI_CHANNEL_FLOAT ? width : BLWI_ROW_FLOATS);
        return window;
    }
    const blw_time reach = way.reach - (blw_time)((uint64_t)way.reach * blwi_index_hash(channel->tween, 0) >> 33);
    return blwi_window_overlap(window, (blwi_window){time - reach, blwi_ticks_add(time, reach)});
}

static line line_for(blw_tween_pool* pool, uint32_t lane, showing* shown) {
    return shown->is_at_start ? standing(false)
                              : line_of(&shown->span, timing_of(pool, shown->channel), &pool->lanes.columns, lane);
}

static void fill_lane(blw_tween_pool* pool, uint32_t lane, blw_time time) {
    blwi_lane_row* row = &pool->lanes.rows[lane];
    if (row->head == BLW_NONE) {
        row->window = BLWI_ENDLESS_WINDOW;
        return;
    }
    const blwi_tween_channel* head = &pool->channels[row->head];
    showing shown;
    uint32_t latest = head->ordered ? row->channel : row->head;
    while (latest != row->head && has_begun(pool, latest, time, &shown.span)) {
        latest = pool->channels[latest].later;
    }
    find_showing(pool, latest, time, &shown);
    row->channel = shown.channel;
    const line way = line_for(pool, lane, &shown);
    row->window = set_line(pool, lane, &shown, way, time, head->row_width);
    BLWI_ASSERT(row->window.from <= time && time <= row->window.until);
}

blwi_window blwi_rows_prepare(blw_tween_pool* pool, uint32_t root, uint32_t first, uint32_t count, blw_time time) {
    const blwi_tween* tween = &pool->tweens[root];
    const blwi_lane_row* rows = pool->lanes.rows;
    const bool is_undone = tween->reversed && time <= tween->timing.delay;
    BLWI_ASSERT(tween->has_lanes && time >= 0 && time <= tween->timing.length);
    blwi_window common = BLWI_ENDLESS_WINDOW;
    for (uint32_t lane = first; lane < first + count; lane++) {
        if (time > rows[lane].window.until || time < rows[lane].window.from || is_undone) {
            fill_lane(pool, lane, time);
        }
        common = blwi_window_overlap(common, rows[lane].window);
    }
    return common;
}

blwi_channel_sample blwi_rows_sample(blw_tween_pool* pool, uint32_t channel, blw_time time) {
    const blwi_tween_columns* columns = &pool->lanes.columns;
    const uint32_t lane = pool->lanes.capacity;
    showing shown;
    find_showing(pool, channel, time, &shown);
    const blwi_tween_channel* found = &pool->channels[shown.channel];
    const line way = line_for(pool, lane, &shown);
    if (is_standing(way)) {
        return (blwi_channel_sample){.value = way.position > 0 ? found->to : found->from};
    }
    columns->form[lane] = blwi_site_form(&found->site) | BLWI_FORM_WRITES;
    set_line(pool, lane, &shown, way, time, 1);
    blwi_tween_block block;
    blwi_tween_scalar.at_time(columns, &pool->curves.easings, lane, 1, (uint32_t)time, &block);
    blwi_channel_sample sample = {.moves = true,
                                  .progress = block.progress[0],
                                  .sway = (block.any_form & BLWI_FORM_MOTION) != 0 ? block.sway[0] : 0.0f};
    memcpy(&sample.value, block.values, blwi_channel_size(found));
    columns->form[lane] = 0;
    columns->duration[lane] = 1;
    return sample;
}

void blwi_rows_invalidate(blw_tween_pool* pool, uint32_t root, uint32_t first_row, uint32_t count) {
    if (pool->tweens[root].has_lanes) {
        blwi_tween_set_clock(pool, root, blwi_tween_clock(pool, root));
        for (uint32_t row = first_row; row < first_row + count; row++) {
            pool->lanes.rows[pool->lanes.first_of[root] + row].window = BLWI_EMPTY_WINDOW;
        }
    }
}
