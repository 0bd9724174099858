/* With u the fraction of the duration T that has passed, an offset x with the velocity v has become
 *
 *     x (1 - u)^3 (1 + 3u) + v T u (1 - u)^3
 *
 * which is the lowest polynomial that ends with no velocity or acceleration. A velocity alone carries a joint at most
 * 0.105 v T away. */
#include "pose/transition.h"

#include "core/dvector.h"
#include "core/error.h"
#include "core/maths.h"
#include "core/ticks.h"

_Static_assert(offsetof(blwi_transition_head, duration) == offsetof(blw_transition, duration), "one head");

size_t blw_transition_size(const blw_skeleton* skeleton) {
    return blwi_transition_bytes(skeleton->group_count);
}

blw_result blwi_transitions_check(const blw_crowd* crowd, bool is_output, blw_error* error) {
    const blwi_strided array = {"transitions",
                                crowd->transitions,
                                crowd->transitions_stride,
                                blw_transition_size(crowd->skeleton),
                                _Alignof(blw_transition),
                                is_output};
    return blwi_crowd_check_array(crowd, array, error);
}

static bool is_over(const blwi_transition_head* record, blw_time now) {
    return record->duration <= 0 || blwi_ticks_subtract(now, record->started) >= record->duration ||
           record->version != BLWI_TRANSITION_VERSION;
}

/* From 0 to 1. */
static double progress_at(const blwi_transition_head* record, blw_time now) {
    if (is_over(record, now)) {
        return 1.0;
    }
    return now > record->started ? (double)(now - record->started) / (double)record->duration : 0.0;
}

static double seconds_of(const blwi_transition_head* record) {
    return (double)record->duration * (1.0 / BLW_TICKS_PER_SECOND);
}

bool blwi_transitions_read(const blw_crowd* crowd, blwi_lane_group group, blw_time now, blwi_lane_transitions* lanes) {
    const blwi_transition_head* running = NULL;
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        const blwi_transition_head* record = blwi_transition_of(crowd, blwi_lane_character(group, lane));
        const double u = progress_at(record, now);
        const double left = (1.0 - u) * (1.0 - u) * (1.0 - u);
        const bool runs = left > 1e-12;
        lanes->offset_shares[lane] = runs ? (float)(left * (1.0 + 3.0 * u)) : 0.0f;
        lanes->velocity_shares[lane] = runs ? (float)(left * u * seconds_of(record)) : 0.0f;
        lanes->records[lane] = runs ? record : NULL;
        running = runs ? record : running;
    }

    if (running == NULL) {
        return false;
    }

    /* An idle lane reads a neighbour's record, which is in the cache, and takes none of it. */
    const size_t next = group.first + group.count;
    for (size_t lane = 0; lane < BLWI_CROWD_LANES; lane++) {
        lanes->records[lane] = lanes->records[lane] != NULL ? lanes->records[lane] : running;
        const bool has_next = lane < crowd->first + crowd->count - next;
        const blwi_transition_head* record =
            has_next ? blwi_transition_of(crowd, blwi_crowd_character(crowd, next + lane)) : running;
        lanes->upcoming[lane] = is_over(record, now) ? running : record;
    }
    return true;
}

/* The root's velocity dies away as an offset does. This is the integral of that, in durations. */
static double drift_until(double u) {
    return u * (1.0 + u * u * (-2.0 + u * (2.0 - 0.6 * u)));
}

void blwi_transition_add_drift(const blw_crowd* crowd, size_t character, blw_time since, blw_transform* motion) {
    const blwi_transition_head* record = blwi_transition_of(crowd, character);
    const double from = progress_at(record, since);
    const double to = progress_at(record, crowd->now);
    if (from == to || !blwi_are_in_range(record->drift[0], 3) || !blwi_are_in_range(record->drift[1], 3)) {
        return;
    }
    const double seconds = (drift_until(to) - drift_until(from)) * seconds_of(record);
    const blwi_dvec3 velocity = {{record->drift[0][0], record->drift[0][1], record->drift[0][2]}};
    motion->translation = blwi_dvec3_narrow(blwi_dvec3_add(blwi_dvec3_of(motion->translation), velocity, seconds));
    const blwi_dvec3 spin = {{record->drift[1][0], record->drift[1][1], record->drift[1][2]}};
    const double rate = sqrt(blwi_dvec3_dot(spin, spin));
    const double half_angle = 0.5 * rate * seconds;
    if (rate > 0.0 && fabs(half_angle) < 1e6) {
        const blwi_dquat turn = {blwi_dvec3_scale(spin, blwi_sin(half_angle) / rate), blwi_cos(half_angle)};
        motion->rotation = blwi_dquat_narrow(blwi_dquat_multiply(turn, blwi_dquat_of(motion->rotation)));
    }
}
