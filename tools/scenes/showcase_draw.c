/* Drawing the showcase's characters and birds. Bodies are silhouettes against the sun, which shines through the cloaks.
 */
#include "core/maths.h"
#include "scenes/showcase.h"

#include <math.h>

enum {
    MAX_BIRDS_DRAWN = 4 * BIRD_KINDS,
    LIMB_CORNERS = 12,
    SHADOW_COLOUR = 0xE29A72
};

static const camera view = {.eye = {0, 4.2f, 0}, .focal_length = 500, .horizon = 178};

typedef struct cloak_colours {
    uint32_t dark, bright;
} cloak_colours;

static const cloak_colours captain_colours = {0x8E1238, 0xFF4F3E};
static const cloak_colours rank_colours[SQUAD_SIZE] = {
    {0x14587A, 0x1E9AA8}, {0xA01638, 0xE8383C}, {0x3B2A82, 0x6A55D0}};

/* Each runs from a point near one joint to a point near another, in metres. */
typedef struct limb {
    blw_joint from, to;
    float from_radius, to_radius;
    blw_vec3 to_offset, from_offset;
} limb;

static const limb limbs[] = {
    {WALKER_HIPS, WALKER_CHEST, 0.13f, 0.175f, .to_offset = {0, -0.1f, 0}},
    {WALKER_CHEST, WALKER_HEAD, 0.07f, 0.05f, .to_offset = {0}},
    {WALKER_LEFT_SHOULDER, WALKER_RIGHT_SHOULDER, 0.075f, 0.075f, .to_offset = {0}},
    {WALKER_LEFT_SHOULDER, WALKER_LEFT_ELBOW, 0.065f, 0.048f, .to_offset = {0}},
    {WALKER_RIGHT_SHOULDER, WALKER_RIGHT_ELBOW, 0.065f, 0.048f, .to_offset = {0}},
    {WALKER_LEFT_ELBOW, WALKER_LEFT_HAND, 0.05f, 0.036f, .to_offset = {0}},
    {WALKER_RIGHT_ELBOW, WALKER_RIGHT_HAND, 0.05f, 0.036f, .to_offset = {0}},
    {WALKER_LEFT_THIGH, WALKER_RIGHT_THIGH, 0.1f, 0.1f, .to_offset = {0}},
    {WALKER_LEFT_THIGH, WALKER_LEFT_KNEE, 0.09f, 0.06f, .to_offset = {0}},
    {WALKER_RIGHT_THIGH, WALKER_RIGHT_KNEE, 0.09f, 0.06f, .to_offset = {0}},
    {WALKER_LEFT_KNEE, WALKER_LEFT_FOOT, 0.064f, 0.04f, .to_offset = {0, 0.03f, 0}},
    {WALKER_RIGHT_KNEE, WALKER_RIGHT_FOOT, 0.064f, 0.04f, .to_offset = {0, 0.03f, 0}},
    {WALKER_LEFT_FOOT, WALKER_LEFT_FOOT, 0.045f, 0.03f, .to_offset = {0, 0, 0.14f}},
    {WALKER_RIGHT_FOOT, WALKER_RIGHT_FOOT, 0.045f, 0.03f, .to_offset = {0, 0, 0.14f}},
    {WALKER_HEAD, WALKER_HEAD, 0.105f, 0.105f, .to_offset = {0, 0.04f, 0}},
};

static const limb sword[] = {
    {WALKER_RIGHT_HAND, WALKER_RIGHT_HAND, 0.024f, 0.01f, {0, -0.74f, 0}, {0, 0, 0}},
    {WALKER_RIGHT_HAND, WALKER_RIGHT_HAND, 0.014f, 0.014f, {0.1f, -0.1f, 0}, {-0.1f, -0.1f, 0}}};

static blw_vec3 near_joint(const character* one, blw_joint joint, blw_vec3 offset) {
    float point[3];
    for (size_t i = 0; i < 3; i++) {
        const float* row = one->joints[joint] + 4 * i;
        point[i] = row[0] * offset.x + row[1] * offset.y + row[2] * offset.z + row[3];
    }
    return (blw_vec3){point[0], point[1], point[2]};
}

/* A half circle round each end. */
static void draw_limb(canvas* target, const character* one, limb part, uint32_t colour) {
    const blw_vec3 start = near_joint(one, part.from, part.from_offset);
    const blw_vec2 ends[] = {view_project(&view, start), view_project(&view, near_joint(one, part.to, part.to_offset))};
    const float scale = view_scale(&view, start);
    const double along = blwi_atan2(ends[1].y - ends[0].y, ends[1].x - ends[0].x);
    blw_vec2 outline[2 * LIMB_CORNERS];
    for (int i = 0; i < 2 * LIMB_CORNERS; i++) {
        const int end = i / LIMB_CORNERS;
        const double angle = along + BLWI_PI * (0.5 + end + (double)(i % LIMB_CORNERS) / (LIMB_CORNERS - 1));
        const float radius = scale * (end == 0 ? part.from_radius : part.to_radius);
        outline[i] =
            (blw_vec2){ends[end].x + radius * (float)blwi_cos(angle), ends[end].y + radius * (float)blwi_sin(angle)};
    }
    target->polygon(target, outline, COUNT_OF(outline), colour);
}

static uint32_t paint_cloak(const void* user, uint32_t column, uint32_t row, float brightness) {
    (void)column;
    (void)row;
    const cloak_colours* colours = user;
    return view_mix(colours->dark, colours->bright, brightness);
}

static uint32_t paint_hemmed_cloak(const void* user, uint32_t column, uint32_t row, float brightness) {
    static const cloak_colours gold = {0xD9822B, 0xFFE08A};
    return paint_cloak(row == CLOAK_ROWS - 2 ? &gold : user, column, row, brightness);
}

static void draw_character(canvas* target, const character* one, cloth_grid cloak, uint32_t body_colour) {
    for (size_t i = 0; i < COUNT_OF(limbs); i++) {
        draw_limb(target, one, limbs[i], body_colour);
    }
    cloak.vertices = one->cloak;
    cloak.columns = CLOAK_COLUMNS;
    cloak.rows = CLOAK_ROWS;
    cloak.light = (blw_vec3){-0.6f, 0.48f, 0.64f};
    view_draw_cloth(target, &view, &cloak);
}

/* The far end of the road has the citadel's colour, so that marchers vanish into it. */
static void draw_marcher(canvas* target, const character* one, cloak_colours colours) {
    const float haze = floorf(one->travelled / ROAD_LENGTH * 8) / 7;
    const cloak_colours hazy = {view_mix(colours.dark, SHOWCASE_CITADEL, haze),
                                view_mix(colours.bright, SHOWCASE_CITADEL, haze)};
    draw_character(target, one, (cloth_grid){.bands = 2, .paint = paint_cloak, .user = &hazy},
                   view_mix(SHOWCASE_INK, SHOWCASE_CITADEL, haze));
}

static void draw_shadow(canvas* target, blw_vec3 feet) {
    static const blw_vec2 shape[] = {{0.25f, -0.2f}, {0.3f, 0.3f}, {-0.2f, 1}, {-0.9f, 0.9f}, {-0.3f, -0.1f}};
    blw_vec2 outline[COUNT_OF(shape)];
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        outline[i] = view_project(&view, (blw_vec3){feet.x + shape[i].x, 0, feet.z + shape[i].y});
    }
    target->polygon(target, outline, COUNT_OF(outline), SHADOW_COLOUR);
}

static void draw_marchers(const showcase* self, size_t count, canvas* target) {
    view_item order[MAX_MARCHERS_DRAWN];
    for (uint32_t i = 0; i < count; i++) {
        const blw_vec3 feet = self->characters[i + 1].placement.translation;
        order[i] = (view_item){feet.z, i + 1};
        draw_shadow(target, feet);
    }
    view_sort(order, count);
    for (size_t i = 0; i < count; i++) {
        draw_marcher(target, &self->characters[order[i].index], rank_colours[showcase_rank(order[i].index)]);
    }
}

/* The skein flies in from the left, and dwindles towards the sun. */
static void draw_bird(canvas* target, const character* one, size_t index, blw_time now) {
    /* The sprite's frames: the heights of a wing's wrist and tip. */
    static const blw_vec2 wings[BIRD_FRAMES] = {
        {0.45f, 0.8f}, {0.38f, 0.4f}, {0.25f, 0}, {0.02f, -0.35f}, {-0.2f, -0.6f}};
    const double passes = (double)now / (PASS_FRAMES * SCENE_STEP);
    const float along = (float)(fmod((double)index + passes * BIRD_KINDS, MAX_BIRDS_DRAWN) / MAX_BIRDS_DRAWN);
    const float left = 1 - along;
    const float size = 11 * sqrtf(left);
    const blw_vec2 at = {290 - 305 * left * sqrtf(left),
                         122 - 62 * left + 17 * left * (float)((int)((index * 2) % BIRD_KINDS) - 1)};
    const blw_vec2 wing = wings[one->bird_frame];
    const blw_vec2 half[] = {{0, 0.06f}, {0.42f, wing.x}, {1, wing.y}, {0.42f, wing.x - 0.22f}, {0, -0.26f}};
    for (int side = -1; side <= 1; side += 2) {
        blw_vec2 outline[COUNT_OF(half)];
        for (size_t i = 0; i < COUNT_OF(half); i++) {
            outline[i] = (blw_vec2){at.x + (float)side * size * half[i].x, at.y - size * half[i].y};
        }
        target->polygon(target, outline, COUNT_OF(outline), SHOWCASE_INK);
    }
}

static void draw_beats(const showcase* self, canvas* target) {
    static const char* const names[BEAT_COUNT] = {"march", "signal", "run", "cheer"};
    static const float lefts[BEAT_COUNT] = {452, 502, 551, 586};
    for (int beat = 0; beat < BEAT_COUNT; beat++) {
        target->text(target, (blw_vec2){lefts[beat], CANVAS_HEIGHT - 10}, 11, names[beat],
                     beat == self->cutscene.beat ? 0xFFE08A : 0x7D8799);
    }
}

void showcase_draw(void* scene, canvas* target) {
    const showcase* self = scene;
    const size_t marchers = showcase_drawn_count(self) - 1;
    showcase_draw_landscape(self, &view, target);
    for (size_t i = 0; i < self->count && i < MAX_BIRDS_DRAWN; i++) {
        draw_bird(target, &self->characters[i], i, blw_scheduler_now(self->scheduler));
    }
    draw_marchers(self, marchers, target);
    showcase_draw_crag(&view, target);
    for (size_t i = 0; i < COUNT_OF(sword); i++) {
        draw_limb(target, self->characters, sword[i], SHOWCASE_INK);
    }
    draw_character(target, self->characters,
                   (cloth_grid){.bands = 4, .paint = paint_hemmed_cloak, .user = &captain_colours}, SHOWCASE_INK);
    scene_draw_caption(target, marchers + 1, self->count, "characters");
    draw_beats(self, target);
}
