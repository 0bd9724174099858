/* Sprite animators: one call ticks every entity, and slimes whose clips finish pick their next. The picture has the
 * first few, in pixel art. */
#include "billow/sprite.h"
#include "scenes/random.h"
#include "scenes/scene.h"

#include <stdlib.h>

enum {
    ART_SIZE = 10, /* A frame's side, in art pixels. */
    STRIP_FRAMES = 6,
    PIXEL = 4, /* An art pixel's side on the canvas. */
    DRAWN_OF_A_KIND = 9,
    SPACING = 70,
    GROUND = 304
};

/* Each kind has a strip of the sheet, and starts on the clip with its own number. */
enum {
    BIRD,
    COIN,
    TORCH,
    SLIME,
    KINDS,
    SLIME_HOP = KINDS,
    CLIPS
};

#define ID(kind, frame) ((kind)*STRIP_FRAMES + (frame))
#define MS(milliseconds) (BLW_TICKS_PER_SECOND / 1000 * (milliseconds))

/* clang-format off */
static const char* const sheet[KINDS][ART_SIZE] = {
    {"..bb...... .......... .......... .......... ..........",
     "..bbb..... .bb....... .......... .......... ..........",
     "...bbb.... ..bbb..... .......... .......... ..........",
     "...bbb.ww. ...bbb.ww. .......ww. .......ww. .......ww.",
     "w.wwbbwwky w.wbbbwwky wbbbbbwwky w.wwwwwwky w.wwwwwwky",
     "wwwwwwwww. wwwwwwwww. wwwbbbwww. wwwbbbwww. wwwwbbwww.",
     "...wwww... ...wwww... ...wwww... ..bbbww... ...bbbw...",
     ".......... .......... .......... .bb....... ...bbb....",
     ".......... .......... .......... .......... ..bb......",
     ".......... .......... .......... .......... .........."},
    {".......... .......... .......... .......... .......... ..........",
     "...yyyy... ....yy.... ....yo.... ....ww.... ....oy.... ....yy....",
     "..ywwyyo.. ...ywyo... ....yo.... ....yy.... ....oy.... ...oywy...",
     ".ywyyoyyo. ..ywyoyo.. ...ywyo... ....yy.... ...oywy... ..oywoyy..",
     ".ywyyoyyo. ..ywyoyo.. ...ywyo... ....yy.... ...oywy... ..oywoyy..",
     ".yyyyoyyo. ..yyyoyo.. ...yyyo... ....yy.... ...oyyy... ..oyyoyy..",
     ".yyyooyyo. ..yyyoyo.. ...yyyo... ....yy.... ...oyyy... ..oyyoyy..",
     "..yyyyyo.. ...yyyo... ....yo.... ....yy.... ....oy.... ...oyyy...",
     "...oooo... ....oo.... ....oo.... ....oo.... ....oo.... ....oo....",
     ".......... .......... .......... .......... .......... .........."},
    {"....r..... ......o... .......... ...o......",
     "....rr.... .....r.... ...r..o... .....r....",
     "...ror.... ....rrr... ...rr..... ....rr....",
     "...roor... ...roor... ...ror.... ...roor...",
     "..royyor.. ...royor.. ..royor... ..rooyor..",
     "..oywwyo.. ..oywwyo.. ..oywyyo.. ..oyywyo..",
     "...ssss... ...ssss... ...ssss... ...ssss...",
     "....nn.... ....nn.... ....nn.... ....nn....",
     "....nn.... ....nn.... ....nn.... ....nn....",
     "....nn.... ....nn.... ....nn.... ....nn...."},
    {".......... .......... .......... .......... ..........",
     ".......... .......... .......... ....gg.... ..........",
     ".......... .......... .......... ...gwgg... ...gggg...",
     ".......... .......... .......... ..gwgggg.. ..gwgggg..",
     "...gggg... .......... .......... ..gkggkg.. .gwkggkgg.",
     "..gwgggg.. ..gggggg.. .......... ..gkggkg.. .ggkggkgg.",
     ".gwkggkgg. .gwggggggg .......... ..gggggg.. .gggggggg.",
     ".ggkggkgg. gwgkggkggg .gwwggggg. ..gggggg.. .dggggggd.",
     ".gggggggg. gggkggkggg ggkkggkkgg ...gggg... ..dddddd..",
     ".dddddddd. dddddddddd dddddddddd ....dd.... .........."},
};
/* clang-format on */

static const uint32_t art_colours[128] = {
    ['w'] = 0xF4F4F4, ['b'] = 0x7FB2F0, ['k'] = 0x1A1C2C, ['y'] = 0xFFCD55, ['o'] = 0xEF8D37,
    ['r'] = 0xD0404A, ['s'] = 0x94A0B2, ['n'] = 0x8A5A3C, ['g'] = 0x7FE070, ['d'] = 0x38A764,
};

/* How far a slime's frame is off the ground, in art pixels. */
static const int lifts[STRIP_FRAMES] = {0, 0, 0, 3, 8};

static const uint32_t flap_ids[] = {ID(BIRD, 0), ID(BIRD, 1), ID(BIRD, 2), ID(BIRD, 3), ID(BIRD, 4)};
static const uint32_t spin_ids[] = {ID(COIN, 0), ID(COIN, 1), ID(COIN, 2), ID(COIN, 3), ID(COIN, 4), ID(COIN, 5)};
static const uint32_t burn_ids[] = {ID(TORCH, 0), ID(TORCH, 1), ID(TORCH, 2), ID(TORCH, 3)};
static const uint32_t idle_ids[] = {ID(SLIME, 0), ID(SLIME, 1)};
static const uint32_t hop_ids[] = {ID(SLIME, 2), ID(SLIME, 3), ID(SLIME, 4)};
static const blw_time spin_durations[] = {MS(280), MS(90), MS(70), MS(60), MS(70), MS(90)};
static const blw_time hop_durations[] = {MS(160), MS(80), MS(220)};

static const blw_sprite_clip_desc clips[CLIPS] = {
    {.name = "flap", .frame_count = 5, .frame_ids = flap_ids, .rate = 14, .direction = BLW_SPRITE_PING_PONG},
    {.name = "spin", .frame_count = 6, .frame_ids = spin_ids, .durations = spin_durations},
    {.name = "burn", .frame_count = 4, .frame_ids = burn_ids, .rate = 10},
    {.name = "idle", .frame_count = 2, .frame_ids = idle_ids, .rate = 5, .repeat = 2},
    {.name = "hop",
     .frame_count = 3,
     .frame_ids = hop_ids,
     .durations = hop_durations,
     .direction = BLW_SPRITE_PING_PONG,
     .repeat = 2},
};

typedef struct sprites_state {
    blw_sprites* sprites;
    size_t count;
    int64_t steps;
    blw_animator* animators;
    uint32_t* frames;
} sprites_state;

static blw_result bake(const blw_context* context, blw_sprites** sprites, blw_error* error) {
    blw_sprite_builder* builder = blw_sprite_builder_create(context);
    for (size_t i = 0; i < CLIPS; i++) {
        blw_add_sprite_clip(builder, &clips[i]);
    }
    const blw_result result = blw_sprites_bake(builder, sprites, error);
    blw_sprite_builder_destroy(builder);
    return result;
}

static void start_entities(sprites_state* self) {
    random_source random = {1};
    for (size_t i = 0; i < self->count; i++) {
        const blw_clip kind = (blw_clip)(i % KINDS);
        blw_animator* animator = &self->animators[i];
        *animator = blw_animator_start(kind == SLIME && i / KINDS % 2 != 0 ? SLIME_HOP : kind);
        animator->position =
            random_between(&random, 0, blw_sprites_clip_info(self->sprites, animator->clip).length - 1);
        animator->speed = kind == COIN ? 1 : random_float(&random, 0.8F, 1.25F);
        self->frames[i] = blw_sprites_read(self->sprites, animator->clip, animator->position).id;
    }
}

static void destroy(void* scene) {
    sprites_state* self = scene;
    free(self->frames);
    free(self->animators);
    blw_sprites_destroy(self->sprites);
    free(self);
}

static blw_result create(const blw_context* context, size_t entities, void** scene, blw_error* error) {
    sprites_state* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return scene_out_of_memory(error);
    }
    *self = (sprites_state){.count = entities,
                            .animators = calloc(entities, sizeof(blw_animator)),
                            .frames = calloc(entities, sizeof(uint32_t))};
    if (self->animators == NULL || self->frames == NULL) {
        destroy(self);
        return scene_out_of_memory(error);
    }
    const blw_result result = bake(context, &self->sprites, error);
    if (result == BLW_OK) {
        start_entities(self);
        *scene = self;
    } else {
        destroy(self);
    }
    return result;
}

static void play_next(size_t entity, void* user) {
    blw_animator* slime = &((sprites_state*)user)->animators[entity];
    blw_animator_play(slime, slime->clip == SLIME ? SLIME_HOP : SLIME, false);
}

static blw_result step(void* scene, blw_error* error) {
    sprites_state* self = scene;
    const blw_sprite_tick_desc tick = {.step = SCENE_STEP,
                                       .count = self->count,
                                       .animators = self->animators,
                                       .frames = self->frames,
                                       .on_finished = play_next,
                                       .user = self};
    self->steps++;
    return blw_sprites_tick(self->sprites, &tick, error);
}

static uint64_t hash(const void* scene) {
    const sprites_state* self = scene;
    const uint64_t frames = blw_hash(0, self->frames, self->count * sizeof *self->frames);
    return blw_hash(frames, self->animators, self->count * sizeof *self->animators);
}

static void add_to_save(void* scene, blw_save_table* table) {
    sprites_state* self = scene;
    blw_save_add_memory(table, "steps", &self->steps, sizeof self->steps, NULL);
    blw_save_add_memory(table, "animators", self->animators, self->count * sizeof *self->animators, NULL);
    blw_save_add_memory(table, "frames", self->frames, self->count * sizeof *self->frames, NULL);
}

static bool is_sound(const void* scene) {
    const sprites_state* self = scene;
    bool is_valid = scene_is_frame(self->steps);
    for (size_t i = 0; i < self->count; i++) {
        is_valid = is_valid && scene_is_animator(&self->animators[i], CLIPS) && self->frames[i] < ID(KINDS, 0);
    }
    return is_valid;
}

static void fill(canvas* target, int x, int y, int width, int height, uint32_t colour) {
    const float left = (float)x;
    const float top = (float)y;
    const float right = (float)(x + width);
    const float bottom = (float)(y + height);
    const blw_vec2 corners[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}};
    target->polygon(target, corners, 4, colour);
}

static void draw_hills(canvas* target, uint64_t seed, int lowest, int highest, uint32_t colour) {
    random_source random = {seed};
    int height = (lowest + highest) / 2;
    int slope = PIXEL;
    for (int x = 0; x < CANVAS_WIDTH; x += 2 * PIXEL) {
        slope = random_below(&random, 7) == 0 || height + slope < lowest || height + slope > highest ? -slope : slope;
        height += slope;
        fill(target, x, GROUND - height, 2 * PIXEL, height, colour);
    }
}

static void draw_landscape(canvas* target) {
    static const uint32_t dusk[] = {0x1A1C3C, 0x22224A, 0x2E2858, 0x402E64, 0x58366C, 0x784070, 0x9C4E70, 0xC0626C};
    const int bands = (int)(sizeof dusk / sizeof dusk[0]);
    for (int band = 0; band < bands; band++) {
        fill(target, 0, band * 32, CANVAS_WIDTH, GROUND, dusk[band]);
    }
    random_source random = {2};
    for (int x = 0; x < CANVAS_WIDTH; x += 4 * PIXEL) {
        fill(target, x, (int)random_below(&random, 130), 2, 2, 0x8888B8);
    }
    draw_hills(target, 3, 48, 104, 0x3A2C58);
    draw_hills(target, 5, 16, 56, 0x262444);
    fill(target, 0, GROUND, CANVAS_WIDTH, CANVAS_HEIGHT - GROUND, CANVAS_BACKGROUND);
    for (int x = 0; x < CANVAS_WIDTH; x += 2 * PIXEL) {
        fill(target, x, GROUND, 2 * PIXEL, PIXEL * (2 + (int)random_below(&random, 2)), 0x257159);
    }
}

static void draw_frame(canvas* target, int x, int y, uint32_t id) {
    for (int row = 0; row < ART_SIZE; row++) {
        const char* pixels = sheet[id / STRIP_FRAMES][row] + (size_t)(id % STRIP_FRAMES) * (ART_SIZE + 1);
        for (int column = 0; column < ART_SIZE; column++) {
            if (pixels[column] != '.') {
                fill(target, x + column * PIXEL, y + row * PIXEL, PIXEL, PIXEL, art_colours[(int)pixels[column]]);
            }
        }
    }
}

static void draw_entity(const sprites_state* self, canvas* target, size_t entity) {
    const int size = ART_SIZE * PIXEL;
    const int place = (int)(entity / KINDS);
    const int x = place * SPACING;
    const int from_middle = place - DRAWN_OF_A_KIND / 2;
    const int round_trip = CANVAS_WIDTH + size;
    const uint32_t id = self->frames[entity];
    switch (entity % KINDS) {
    case BIRD:
        draw_frame(target, (place * round_trip / DRAWN_OF_A_KIND + (int)(self->steps % round_trip)) % round_trip - size,
                   12 + place * 5 % 7 * 10, id);
        break;
    case COIN:
        draw_frame(target, x + 20, 128 + from_middle * from_middle * 3, id);
        break;
    case TORCH:
        draw_frame(target, x - 2, GROUND - size, id);
        break;
    default:
        draw_frame(target, x + 33, GROUND - size - lifts[id % STRIP_FRAMES] * PIXEL, id);
    }
}

static void draw(void* scene, canvas* target) {
    const sprites_state* self = scene;
    draw_landscape(target);
    size_t drawn = 0;
    for (; drawn < self->count && drawn < (size_t)KINDS * DRAWN_OF_A_KIND; drawn++) {
        draw_entity(self, target, drawn);
    }
    scene_draw_caption(target, drawn, self->count, "sprites");
}

const scene_type sprites_scene = {
    .name = "sprites",
    .summary = "Sprite animators that loop, ping-pong and finish, at their own speeds",
    .default_entities = 50000,
    .default_frames = 240,
    .create = create,
    .destroy = destroy,
    .step = step,
    .hash = hash,
    .draw = draw,
    .add_to_save = add_to_save,
    .is_sound = is_sound,
};
