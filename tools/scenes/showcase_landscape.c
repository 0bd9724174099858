/* The showcase's scenery. It stands still and is flat in colour, so that a GIF pays for it only once. */
#include "core/maths.h"
#include "scenes/random.h"
#include "scenes/showcase.h"

#include <math.h>

enum {
    SKY_BANDS = 32,
    RIDGE_POINTS = 41,
    STARS = 46,
    DUNES = 60,
    CAPTION_TOP = CANVAS_HEIGHT - 27
};

static void fill_box(canvas* target, float left, float top, float right, float bottom, uint32_t colour) {
    target->polygon(target, (blw_vec2[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, colour);
}

/* From the zenith at 0 to the horizon at 1. */
static uint32_t sky_colour(float share) {
    static const uint32_t stops[] = {0x231C4E, 0x4B2C73, 0x9A4585, 0xE86F78, 0xFFB076, 0xFFD994};
    const size_t last = COUNT_OF(stops) - 1;
    const float place = fminf(share, 0.999f) * (float)last;
    return view_mix(stops[(size_t)place], stops[(size_t)place + 1], place - floorf(place));
}

static void draw_sky(canvas* target, float horizon, float sun_x) {
    for (int band = 0; band < SKY_BANDS; band++) {
        const float share = (float)band / SKY_BANDS;
        fill_box(target, 0, roundf(share * horizon), CANVAS_WIDTH, horizon + 20, sky_colour(share));
    }
    random_source random = {11};
    for (int i = 0; i < STARS; i++) {
        const float x = random_float(&random, 0, CANVAS_WIDTH);
        const float height = random_float(&random, 0.02f, 0.4f);
        const float radius = random_float(&random, 0.5f, 1.0f);
        target->dot(target, (blw_vec2){x, height * horizon}, radius,
                    view_mix(0xFFF0E0, sky_colour(height), 2 * height));
    }
    target->dot(target, (blw_vec2){sun_x, horizon - 42}, 66, 0xFFF1C4);
}

/* The peaks part around the sun. */
static void draw_ridge(canvas* target, float foot, float height, float sun_x, uint32_t colour) {
    random_source random = {colour};
    blw_vec2 outline[RIDGE_POINTS + 2] = {{CANVAS_WIDTH, foot}, {0, foot}};
    for (int i = 0; i < RIDGE_POINTS; i++) {
        const float x = (float)i * CANVAS_WIDTH / (RIDGE_POINTS - 1);
        const float swell = 1 - fabsf((float)blwi_sin(0.016 * x + height));
        const float peak = 0.35f + 0.55f * swell + random_float(&random, 0, 0.14f);
        outline[i + 2] = (blw_vec2){x, foot - height * peak * fminf(0.25f + fabsf(x - sun_x) / 240, 1)};
    }
    target->polygon(target, outline, COUNT_OF(outline), colour);
}

static void draw_citadel(canvas* target, blw_vec2 gate) {
    static const struct {
        float x, half_width, height, roof;
    } towers[] = {{0, 36, 15, 0},   {0, 17, 30, 0},  {1, 5, 58, 20},  {-12, 3.5f, 42, 13}, {14, 4, 37, 13},
                  {-25, 4, 25, 10}, {27, 3, 23, 10}, {-37, 3, 18, 7}, {38, 3, 17, 7}};
    for (size_t i = 0; i < COUNT_OF(towers); i++) {
        const float x = gate.x + towers[i].x;
        const float top = gate.y - towers[i].height;
        const float eaves = towers[i].half_width + 1.2f;
        fill_box(target, x - towers[i].half_width, top, x + towers[i].half_width, gate.y, SHOWCASE_CITADEL);
        target->polygon(target, (blw_vec2[]){{x - eaves, top}, {x, top - towers[i].roof}, {x + eaves, top}}, 3,
                        SHOWCASE_CITADEL);
        if (towers[i].roof > 0) {
            fill_box(target, x - 0.7f, top + 3, x + 0.7f, top + 6.5f, 0xFFE2A0);
        }
    }
}

static void draw_road(const showcase* self, const camera* view, canvas* target) {
    const float half_width = 1.9f;
    for (int metres = 0; metres + 1 < (int)ROAD_LENGTH; metres++) {
        blw_vec2 outline[4];
        for (int i = 0; i < 4; i++) {
            const float along = (float)(metres + (i >= 2));
            const float aside = i % 3 == 0 ? half_width : -half_width;
            outline[i] = view_project(view, showcase_road_at(self->road, along, aside).position);
        }
        target->polygon(target, outline, 4, SHOWCASE_ROAD);
    }
}

/* Low dunes, as slivers of shadow. */
static void draw_dunes(const camera* view, canvas* target) {
    random_source random = {5};
    for (int i = 0; i < DUNES; i++) {
        const float x = random_float(&random, 0, CANVAS_WIDTH);
        const float drop = random_float(&random, 24, 170);
        const float width = drop * random_float(&random, 0.15f, 0.6f);
        const float y = view->horizon + drop;
        const blw_vec2 outline[] = {{x - width, y}, {x + width / 4, y - width / 22}, {x + width, y}, {x, y + 1}};
        target->polygon(target, outline, 4, 0xE58F68);
    }
}

void showcase_draw_landscape(const showcase* self, const camera* view, canvas* target) {
    const blw_vec2 gate = view_project(view, showcase_road_at(self->road, ROAD_LENGTH - 1, 0).position);
    const float foot = roundf(gate.y) - 2;
    draw_sky(target, view->horizon, gate.x);
    draw_ridge(target, foot, 88, gate.x, 0xE58A80);
    draw_ridge(target, foot, 58, gate.x, 0xC96C7E);
    draw_ridge(target, foot, 30, gate.x, 0xA65479);
    fill_box(target, 0, foot, CANVAS_WIDTH, CANVAS_HEIGHT, SHOWCASE_SAND);
    draw_dunes(view, target);
    draw_road(self, view, target);
    draw_citadel(target, gate);
}

/* It runs on along the foot of the picture, as a ground for the captions. */
void showcase_draw_crag(const camera* view, canvas* target) {
    const blw_vec2 feet = view_project(view, showcase_crag);
    const float x = feet.x;
    const float y = feet.y;
    const blw_vec2 outline[] = {{x - 62, y + 3},    {x - 30, y - 2},       {x + 40, y - 4},
                                {x + 70, y + 4},    {CANVAS_WIDTH, y - 2}, {CANVAS_WIDTH, CANVAS_HEIGHT},
                                {0, CANVAS_HEIGHT}, {0, CAPTION_TOP},      {x - 150, CAPTION_TOP},
                                {x - 84, y + 46},   {x - 58, y + 36},      {x - 46, y + 18}};
    target->polygon(target, outline, COUNT_OF(outline), SHOWCASE_INK);
}
