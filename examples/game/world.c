/* The game's own rules: the hills, the march, and what each actor chooses to do. It uses only arithmetic that IEEE 754
 * fixes, so that the whole game has the same bits everywhere. */
#include "game.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float spacing = 2.6f;    /* Between posts, in metres. */
static const float fade_depth = 2.5f; /* Of the band in which a near actor's detail comes and goes. */

static float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/* From 0 to 1. `draw` tells apart the numbers that one seed gives. */
static float chance(uint64_t seed, uint64_t draw) {
    return (float)(blw_hash(seed, &draw, sizeof draw) >> 40) * 0x1p-24f;
}

/* Two parabolas that make a wave from -1 to 1, with a period of 1. Gives its height and its slope. */
static blw_vec2 wave(float at) {
    const float u = 2 * (at - floorf(at)) - 1;
    return (blw_vec2){4 * u * (1 - fabsf(u)), 8 * (1 - 2 * fabsf(u))};
}

blw_ground world_ground(float x, float z) {
    const blw_vec2 across = wave((x + 0.3f * z) / 31);
    const blw_vec2 along = wave(z / 23);
    const blw_vec3 normal = {-1.0f * across.y / 31, 1, -0.3f * across.y / 31 - 0.6f * along.y / 23};
    return (blw_ground){{x, across.x + 0.6f * along.x, z}, normal};
}

/* How far the army has come: slower than a walk, and far slower than a run, so that those who stop to fight can catch
 * up. */
static float march_of(const game* self) {
    const float* speeds = self->model->speeds;
    return fminf(0.8f * speeds[CLIP_WALK], 0.4f * speeds[CLIP_RUN]) * self->model->unit *
           (float)blw_to_seconds(self->state->now);
}

static int compare_posts(const void* left, const void* right) {
    const blw_vec2 a = ((const actor*)left)->post;
    const blw_vec2 b = ((const actor*)right)->post;
    const float further = (a.x * a.x + a.y * a.y) - (b.x * b.x + b.y * b.y);
    const float order = further != 0 ? further : a.x != b.x ? a.x - b.x : a.y - b.y;
    return (order > 0) - (order < 0);
}

/* Field by field, so that the padding in its blend state stays zero. */
static void enlist(const character* model, uint32_t index, uint32_t files, actor* one) {
    const uint32_t rank = index / files;
    const float middle = (float)(files - 1) / 2;
    const float size = model->unit * (0.75f + 0.5f * chance(index, 0));
    memset(one, 0, sizeof *one);
    one->post.x = spacing * ((float)(index % files) - middle + 0.5f * (chance(index, 1) - 0.5f));
    one->post.y = spacing * ((float)rank - middle + 0.5f * (chance(index, 2) - 0.5f));
    one->placement = (blw_transform){world_ground(one->post.x, one->post.y).point, {0, 0, 0, 1}, {size, size, size}};
    one->enlisted = -blw_seconds(chance(index, 3));
    one->decides = blw_seconds(4 * chance(index, 4));
    one->pace = CLIP_WALK;
    one->gait.phase = chance(index, 5);
    one->attack = BLW_NONE;
}

void world_deploy(game* self, const game_desc* desc) {
    const uint32_t files = (uint32_t)ceilf(sqrtf((float)desc->count));
    for (uint32_t i = 0; i < desc->count; i++) {
        const uint32_t other = (uint32_t)((double)chance(i, 6) * (i + 1));
        memmove(&self->actors[i], &self->actors[other], sizeof(actor));
        enlist(self->model, i, files, &self->actors[other]);
    }
    if (desc->sorted) {
        qsort(self->actors, desc->count, sizeof(actor), compare_posts);
    }
    const float shares[LEVEL_FAR] = {0.1f, 0.3f};
    for (size_t level = 0; level < LEVEL_FAR; level++) {
        const float area = shares[level] * (float)desc->count * spacing * spacing;
        self->ranges[level] = desc->full_detail ? INFINITY : sqrtf(area / 3.14159265f);
    }
}

/* An attack is often followed by another before it has ended. */
static void choose(const game* self, actor* one, bool horn) {
    const blw_time now = self->state->now;
    const uint64_t seed = blw_hash((uint64_t)now, &one->post, sizeof one->post);
    const bool attacks = horn || chance(seed, 0) < (one->attacking > 0 ? 0.7f : 0.4f);
    const bool cheers = !attacks && chance(seed, 1) < 0.4f;
    one->order = attacks ? self->model->roles[CLIP_CHOP + (int)(3 * chance(seed, 2))] : BLW_NONE;
    one->cheer = blw_fade_towards(one->cheer, now, cheers ? 1 : 0, blw_seconds(0.25));
    one->decides = now + blw_seconds(attacks ? 0.3 + chance(seed, 3) : 1.5 + 4 * chance(seed, 3));
}

/* Heads for a point ahead of its post, and hurries if it is behind. Root motion takes it there, except as far as its
 * gait runs on the spot. */
static void steer(const character* model, actor* one, float march, float seconds) {
    blw_vec3* at = &one->placement.translation;
    blw_quat* turn = &one->placement.rotation;
    const float behind = one->post.y + march - at->z;
    const blw_vec2 facing = {2 * turn->w * turn->y, 1 - 2 * turn->y * turn->y};
    one->pace += clamp(clamp(0.8f + 0.7f * behind, CLIP_IDLE, CLIP_RUN) - one->pace, -2 * seconds, 2 * seconds);

    const float walking = 1 - fabsf(one->pace - CLIP_WALK);
    const float running = clamp(one->pace - CLIP_WALK, 0, 1);
    const float slide = walking * model->slides[CLIP_WALK] + running * model->slides[CLIP_RUN];
    const float step = (1 - one->attacking) * slide * one->placement.scale.x * seconds;
    *at = world_ground(at->x + facing.x * step, at->z + facing.y * step).point;

    const float aside = one->post.x + 0.5f * wave(one->post.x + march / 9).x - at->x;
    const float half_angle = clamp(facing.y * aside / 2 - facing.x, -1, 1) * seconds;
    const blw_vec2 turned = {turn->y + half_angle * turn->w, turn->w - half_angle * turn->y};
    const float length = sqrtf(turned.x * turned.x + turned.y * turned.y);
    *turn = (blw_quat){0, turned.x / length, 0, turned.y / length};
}

static void set_detail(const game* self, actor* one, blw_vec3 viewer) {
    const float x = one->placement.translation.x - viewer.x;
    const float z = one->placement.translation.z - viewer.z;
    const float distance = sqrtf(x * x + z * z);
    if (one->level != LEVEL_NEAR) {
        one->left.normal = one->right.normal = (blw_vec3){0, 0, 0}; /* Its last rays were cast long ago. */
    }
    one->level = (uint32_t)((distance >= self->ranges[LEVEL_NEAR]) + (distance >= self->ranges[LEVEL_MIDDLE]));
    one->detail = clamp((self->ranges[LEVEL_NEAR] - distance) / fade_depth, 0, 1);
}

void world_decide(game* self, game_input input) {
    const float march = march_of(self);
    const float seconds = (float)blw_to_seconds(input.elapsed);
    for (actor* one = self->actors; one < self->actors + self->state->count; one++) {
        one->order = BLW_NONE;
        if (input.horn || self->state->now >= one->decides) {
            choose(self, one, input.horn);
            self->state->attacks += one->order != BLW_NONE;
        }
        steer(self->model, one, march, seconds);
        set_detail(self, one, input.viewer);
    }
}

/* The rays under the feet serve the next frame. */
void world_react(game* self) {
    for (size_t i = 0; i < self->near_count; i++) {
        const matrix* feet = &self->sockets[self->nearby[i]][SOCKET_FEET];
        actor* one = &self->actors[self->nearby[i]];
        one->left = world_ground(position_of(&feet[0]).x, position_of(&feet[0]).z);
        one->right = world_ground(position_of(&feet[1]).x, position_of(&feet[1]).z);
    }
    for (size_t i = 0; i < self->footsteps.count; i++) {
        self->state->noise += self->footsteps.events[i].merged_weight;
    }
}

game_input world_usual_input(const game* self) {
    const float gust = wave((float)blw_to_seconds(self->state->now) / 3).x;
    blw_vec3 eye = world_ground(0, march_of(self)).point;
    eye.y += 1.7f;
    return (game_input){.elapsed = blw_seconds((1 + 2 * chance(self->state->frame, 7)) / 120),
                        .viewer = eye,
                        .wind = {0.8f + 0.8f * gust, 0.2f, -2.5f - gust}};
}
