/* Giving a tween new end values. In flight it starts again from where it is, and its swing carries its velocity: the
 * swing is the value's rate of change over a play, or for a spring, over a radian of its cycle. */
#include "core/error.h"
#include "core/maths.h"
#include "tween/pool.h"

#include <math.h>
#include <string.h>

/* Far beyond any real turn, and small enough to be squared. */
#define ROTATION_SWING_LIMIT 1e6

/* A cubic whose swing is within this many times its way does not overshoot. */
#define MOST_SWING 3.0

/* How fast the progress and the sway change, in the swing's unit. */
typedef struct rates {
    double progress;
    double sway;
} rates;

static rates rates_at(const blw_tween_pool* pool, uint32_t root, const blwi_channel_sample* sample, blw_time time) {
    const blwi_tween* tween = &pool->tweens[root];
    if (tween->motion == BLWI_MOTION_SPRING) {
        const double drag = 2.0 * (double)pool->extras[root].damping * (double)sample->sway;
        return (rates){(double)sample->sway, 1.0 - (double)sample->progress - drag};
    }
    const double x = (double)(time - tween->timing.delay) / (double)tween->timing.duration;
    if (tween->motion == BLWI_MOTION_HERMITE) {
        return (rates){6.0 * x * (1.0 - x), (1.0 - x) * (1.0 - 3.0 * x)};
    }
    return (rates){blwi_curves_slope(&pool->curves, tween->curve, (float)x), 0.0};
}

/* The rotation is u / |u|, where u is the slerp plus the swing times the sway. */
static blwi_channel_value rotation_velocity(const blwi_tween_channel* channel, const blwi_channel_sample* sample,
                                            rates rate) {
    const double arc = 2.0 * BLWI_PI * fabs((double)channel->by_kind.arc);
    const double sign = channel->by_kind.arc < 0.0f ? -1.0 : 1.0;
    const double gone = (double)sample->progress * arc;
    const double scale = 1.0 / blwi_sin(arc);
    const double weights[] = {blwi_sin(arc - gone) * scale, sign * blwi_sin(gone) * scale};
    const double slopes[] = {-blwi_cos(arc - gone) * arc * scale, sign * blwi_cos(gone) * arc * scale};
    double change[BLWI_ROW_FLOATS];
    double length = 0.0;
    double outward = 0.0;
    for (int k = 0; k < BLWI_ROW_FLOATS; k++) {
        const double from = (double)channel->from.floats[k];
        const double to = (double)channel->to.floats[k];
        const double swing = channel->relative ? 0.0 : (double)channel->swing.floats[k];
        change[k] = (slopes[0] * from + slopes[1] * to) * rate.progress + swing * rate.sway;
        length +=
            (weights[0] * from + weights[1] * to + swing * (double)sample->sway) * (double)sample->value.floats[k];
        outward += change[k] * (double)sample->value.floats[k];
    }
    blwi_channel_value velocity = {{0}};
    for (int k = 0; k < BLWI_ROW_FLOATS && length > 0.0; k++) {
        const double along = (change[k] - outward * (double)sample->value.floats[k]) / length;
        velocity.floats[k] = fabs(along) < ROTATION_SWING_LIMIT ? blwi_channel_narrow(along) : 0.0f;
    }
    return velocity;
}

static blwi_channel_value velocity_of(const blwi_tween_channel* channel, const blwi_channel_sample* sample,
                                      rates rate) {
    if (channel->site.kind == BLWI_CHANNEL_ROTATION) {
        return rotation_velocity(channel, sample, rate);
    }
    const double way = channel->site.kind == BLWI_CHANNEL_INT
                           ? (double)channel->to.whole - (double)channel->from.whole
                           : (double)channel->to.floats[0] - (double)channel->from.floats[0];
    const double swing = channel->relative ? 0.0 : (double)channel->swing.floats[0];
    return (blwi_channel_value){{blwi_channel_narrow(way * rate.progress + swing * rate.sway)}};
}

/* Sets a channel's start and swing to where it is and how it moves. Gives whether it does move. */
static bool carry_on(blw_tween_pool* pool, uint32_t root, uint32_t index, blw_time time, blwi_resolution* last) {
    const blwi_tween* tween = &pool->tweens[root];
    blwi_tween_channel* channel = &pool->channels[index];
    const bool is_in_flight = blwi_tween_is_under_way(tween) && (channel->claimed || channel->additive);
    blwi_channel_sample sample = {.value = channel->to};
    if (is_in_flight || channel->additive) {
        sample = blwi_rows_sample(pool, index, time);
    } else {
        const void* present = blwi_channel_present(pool, index, last);
        blwi_channel_value value;
        if (present != NULL && blwi_channel_read(channel->site.kind, present, &value, NULL) == BLW_OK) {
            sample.value = value;
        }
    }
    blwi_channel_value swing = {{0}};
    if (is_in_flight && sample.moves) {
        const rates forward = rates_at(pool, root, &sample, time);
        swing = velocity_of(channel, &sample, tween->reversed ? (rates){-forward.progress, -forward.sway} : forward);
    }
    if (channel->site.kind == BLWI_CHANNEL_FLOAT) {
        sample.value.floats[0] = blwi_channel_narrow((double)sample.value.floats[0]);
    }
    channel->from = sample.value;
    channel->swing = swing;
    channel->relative = false;
    return is_in_flight && sample.moves;
}

static blw_result check_retargetable(const blwi_tween* tween, blw_error* error) {
    BLWI_REQUIRE(tween->kind == BLWI_KIND_TWEEN, error, "tween is a sequence, which has no end values of its own");
    BLWI_REQUIRE(tween->first_channel != BLW_NONE, error, "tween has no target");
    BLWI_REQUIRE(tween->motion != BLWI_MOTION_PUNCH && tween->motion != BLWI_MOTION_SHAKE, error,
                 "tween is a punch or a shake, which ends where it began");
    BLWI_REQUIRE(tween->timing.plays == 1, error, "tween has more than one play");
    return BLW_OK;
}

static blw_result compare_ends(const blw_tween_pool* pool, const blwi_tween* tween, const char* to, bool* differ,
                               blw_error* error) {
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        const blwi_tween_channel* channel = &pool->channels[i];
        blwi_channel_value end;
        BLWI_TRY_IN(blwi_channel_read(channel->site.kind, to, &end, error), error, "to");
        const bool has_end = !channel->relative || (tween->captured && !channel->pending);
        *differ = *differ || !has_end || memcmp(&end, &channel->to, sizeof end) != 0;
        to += blwi_channel_size(channel);
    }
    return BLW_OK;
}

static void set_ends(blw_tween_pool* pool, const blwi_tween* tween, const char* to) {
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        blwi_tween_channel* channel = &pool->channels[i];
        blwi_channel_read(channel->site.kind, to, &channel->to, NULL);
        to += blwi_channel_size(channel);
        if (channel->relative) {
            channel->relative = false;
            channel->swing = (blwi_channel_value){{0}};
        }
        blwi_channel_join_ends(channel);
    }
}

/* The largest of the tween's floats, each from its start to its end, or else its swing. */
static double largest(const blw_tween_pool* pool, const blwi_tween* tween, bool of_swing) {
    double most = 0.0;
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        const blwi_tween_channel* channel = &pool->channels[i];
        const double sign = channel->site.kind == BLWI_CHANNEL_ROTATION && channel->by_kind.arc < 0.0f ? -1.0 : 1.0;
        for (size_t k = 0; k < blwi_channel_size(channel) / sizeof(float); k++) {
            const double way = channel->site.kind == BLWI_CHANNEL_INT
                                   ? (double)channel->to.whole - (double)channel->from.whole
                                   : sign * (double)channel->to.floats[k] - (double)channel->from.floats[k];
            const double size = fabs(of_swing ? (double)channel->swing.floats[k] : way);
            most = size > most ? size : most;
        }
    }
    return most;
}

/* An eased tween takes its given duration, or less if its velocity would carry it far past its end in that time. It
 * then overshoots by under half of the longer of its new way and its last. */
static void fit_duration(blw_tween_pool* pool, uint32_t root, double last_way) {
    blwi_tween* tween = &pool->tweens[root];
    const blw_time last = tween->timing.duration;
    const blw_time stored = blwi_tween_extras_of(pool, root)->given_duration;
    const blw_time given = stored > 0 ? stored : last;
    const double new_way = largest(pool, tween, false);
    const double allowed = MOST_SWING * (new_way > last_way ? new_way : last_way) * (double)last;
    const double swing = largest(pool, tween, true);
    const blw_time duration = swing * (double)given > allowed ? 1 + (blw_time)(allowed / swing) : given;
    if (duration == last) {
        return;
    }
    blwi_tween_make_extras(pool, root)->given_duration = given;
    blwi_timing_set_duration(&tween->timing, duration < given ? duration : given, NULL);
    const double scale = (double)tween->timing.duration / (double)last;
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        for (int k = 0; k < BLWI_ROW_FLOATS; k++) {
            pool->channels[i].swing.floats[k] = blwi_channel_narrow((double)pool->channels[i].swing.floats[k] * scale);
        }
    }
}

static void start_again(blw_tween_pool* pool, uint32_t root, blw_time time, const void* to) {
    blwi_tween* tween = &pool->tweens[root];
    blwi_resolution last = {0};
    bool moves = false;
    blwi_tween_capture(pool, root);
    blwi_tween_begin_pending(pool, root, tween->timing.delay);
    const double last_way = largest(pool, tween, false);
    for (uint32_t i = tween->first_head; i != BLW_NONE; i = pool->channels[i].next_head) {
        moves = carry_on(pool, root, i, time, &last) || moves;
    }
    set_ends(pool, tween, to);
    if (tween->motion != BLWI_MOTION_SPRING) {
        tween->motion = moves ? BLWI_MOTION_HERMITE : BLWI_MOTION_EASED;
        fit_duration(pool, root, last_way);
    }
    blwi_tween_jump(pool, root, tween->timing.delay, tween->timing.delay - 1);
    tween->reversed = false;
}

blw_result blw_tween_retarget(blw_tween_pool* pool, blw_driver* driver, blw_tween tween, const void* to,
                              blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", &root, error));
    blwi_tween* record = &pool->tweens[root];
    BLWI_TRY(check_retargetable(record, error));
    BLWI_REQUIRE(to != NULL, error, "to is NULL");
    bool differ = record->reversed;
    BLWI_TRY(compare_ends(pool, record, to, &differ, error));
    if (!differ) {
        return BLW_OK;
    }
    const bool has_ended = record->state == BLW_PLAYER_FINISHED || record->state == BLW_PLAYER_STOPPED;
    if (has_ended) {
        BLWI_TRY(blwi_tween_check_driver(pool, driver, tween, error));
    }
    const blw_time time = blwi_tween_time(pool, root);
    const bool starts_again =
        has_ended || record->reversed || (blwi_tween_is_under_way(record) && time > record->timing.delay);
    if (starts_again) {
        start_again(pool, root, time, to);
    } else {
        set_ends(pool, record, to);
    }
    blwi_rows_invalidate(pool, root, 0, record->row_count);
    if (has_ended) {
        blwi_tween_run(pool, root);
        if (driver != NULL) {
            blw_driver_track(driver, blw_tween_player(pool, tween), error);
        }
    } else if (blwi_tween_is_under_way(record)) {
        blwi_claims_take(pool, root);
        blwi_root_follow_state(pool, root);
        blwi_tween_schedule(pool, root);
    }
    return BLW_OK;
}
