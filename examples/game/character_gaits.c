/* Finding the footsteps and the speeds of a character's gaits, which a glTF does not give.
 *
 * A foot lands when it is furthest ahead of the other. While the body passes over it, it goes back as fast as the
 * ground does. */
#include "character.h"

enum {
    SAMPLES = 64 /* In a cycle. */
};

typedef struct stride {
    blw_time length;
    matrix feet[SAMPLES][2];
} stride;

static float left_lead(const stride* cycle, int sample) {
    return position_of(&cycle->feet[sample % SAMPLES][0]).z - position_of(&cycle->feet[sample % SAMPLES][1]).z;
}

static blw_result sample_stride(const character* self, blw_clip clip, stride* cycle, blw_error* error) {
    cycle->length = blw_pose_clips_length(self->clips, clip);
    blw_matrix_output feet = {.joints = &self->sockets[SOCKET_FEET], .joint_count = 2};
    for (int i = 0; i < SAMPLES; i++) {
        const blw_time elapsed = cycle->length * i / SAMPLES;
        const blw_layer layer = {.clips = self->clips, .batch = {.elapsed = &elapsed, .clip = clip}};
        const blw_crowd one = character_alone(self, &layer);
        feet.data = (float*)cycle->feet[i];
        GAME_TRY(blw_crowd_animate(&one, &feet, 1, error));
    }
    return BLW_OK;
}

/* The sample at which a foot lands. `sign` is 1 for the left and -1 for the right. */
static int landing_of(const stride* cycle, float sign) {
    int landing = 0;
    for (int i = 0; i < SAMPLES; i++) {
        landing = sign * left_lead(cycle, i) > sign * left_lead(cycle, landing) ? i : landing;
    }
    return landing;
}

/* From the left foot, which lands at this sample. */
static float ground_speed(const stride* cycle, int landing) {
    int passing = landing + 1;
    while (passing < landing + SAMPLES && left_lead(cycle, passing) > 0) {
        passing++;
    }
    const float before = position_of(&cycle->feet[(passing - 1) % SAMPLES][0]).z;
    const float after = position_of(&cycle->feet[passing % SAMPLES][0]).z;
    return before > after ? (before - after) * SAMPLES / (float)blw_to_seconds(cycle->length) : 0;
}

static blw_result measure_gait(character* self, size_t gait, blw_timeline_builder* footsteps, blw_error* error) {
    const blw_clip clip = self->roles[gait];
    stride cycle;
    GAME_TRY(sample_stride(self, clip, &cycle, error));
    const int left = landing_of(&cycle, 1);
    const int right = landing_of(&cycle, -1);
    if (left != right && clip != self->roles[gait - 1]) {
        blw_add_event(footsteps, clip, cycle.length * left / SAMPLES, 0);
        blw_add_event(footsteps, clip, cycle.length * right / SAMPLES, 1);
    }

    const blw_time start = 0;
    const blw_layer layer = {.clips = self->clips, .batch = {.started = &start, .clip = clip, .wrap = BLW_LOOP}};
    blw_crowd one = character_alone(self, &layer);
    blw_transform motion;
    one.now = cycle.length;
    GAME_TRY(blw_crowd_root_motion(&one, start, &motion, 0, error));
    const float carried = cycle.length > 0 ? motion.translation.z / (float)blw_to_seconds(cycle.length) : 0;
    const float stepped = ground_speed(&cycle, left);
    self->slides[gait] = carried > stepped / 10 ? 0 : stepped;
    self->speeds[gait] = carried + self->slides[gait];
    return BLW_OK;
}

blw_result character_measure_gaits(const blw_context* context, character* self, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    for (blw_clip clip = 0; clip < blw_pose_clips_count(self->clips); clip++) {
        blw_set_clip_length(builder, blw_add_clip(builder, NULL), blw_pose_clips_length(self->clips, clip));
    }
    blw_result result = BLW_OK;
    for (size_t gait = CLIP_WALK; gait < GAITS && result == BLW_OK; gait++) {
        result = measure_gait(self, gait, builder, error);
    }
    result = result == BLW_OK ? blw_timeline_bake(builder, &self->footsteps, error) : result;
    blw_timeline_builder_destroy(builder);
    GAME_TRY(result);

    const blw_blend_point points[GAITS] = {{self->roles[CLIP_IDLE], CLIP_IDLE, 0},
                                           {self->roles[CLIP_WALK], CLIP_WALK, 0},
                                           {self->roles[CLIP_RUN], CLIP_RUN, 0}};
    const uint32_t markers[] = {0, 1};
    const bool has_steps = blw_timeline_clip_info(self->footsteps, self->roles[CLIP_WALK]).event_count > 0;
    const blw_blend_space_desc desc = {self->clips, self->footsteps, 1, points, GAITS, markers, has_steps ? 2 : 0};
    return blw_blend_space_create(context, &desc, &self->gaits, error);
}
