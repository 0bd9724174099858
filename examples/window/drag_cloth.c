/* A window on SDL2: drag a cloth with the mouse, among thousands of animated sprites. Escape quits.
 * With DRAG_CLOTH_FRAMES set in the environment, it quits after that many frames. */
#include <billow/billow.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>

enum {
    WIDTH = 960,
    HEIGHT = 540,
    SPRITES = 5000,
    CELL = 16,
    SPIN_FRAMES = 8,
    COLUMNS = 33,
    ROWS = 22,
    VERTICES = COLUMNS * ROWS
};

static const float pixels_a_metre = 200.0f;

typedef struct coin {
    blw_time started;
    SDL_FPoint home;
    float lift;
    uint32_t frame;
} coin;

typedef struct game {
    blw_clock* clock;
    blw_sprites* spin;
    blw_timeline* bounce;
    blw_cloth_shape* shape;
    blw_cloth_batch* cloth;
    uint32_t held; /* The vertex under the mouse, or BLW_NONE. */
    coin coins[SPRITES];
    blw_vec3 positions[VERTICES];
    blw_vec3 normals[VERTICES];
} game;

static blw_error error;

static void require(bool succeeded, const char* message) {
    if (!succeeded) {
        SDL_Log("%s", message);
        exit(1);
    }
}

static void check(blw_result result) {
    require(result == BLW_OK, error.message);
}

static void make_coins(game* self) {
    blw_sprite_builder* sheet = blw_sprite_builder_create(NULL);
    blw_add_sprite_clip(sheet, &(blw_sprite_clip_desc){.name = "spin", .frame_count = SPIN_FRAMES, .rate = 12});
    check(blw_sprites_bake(sheet, &self->spin, &error));
    blw_sprite_builder_destroy(sheet);

    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "hop"), blw_add_float_track(builder, "lift", 0));
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 18, blw_seconds(0.3), &blw_ease_quad_out);
    blw_key(keys, 0, blw_seconds(0.9), &blw_ease_bounce_out);
    blw_hold(keys, blw_seconds(1));
    check(blw_timeline_bake(builder, &self->bounce, &error));
    blw_timeline_builder_destroy(builder);

    for (int i = 0; i < SPRITES; i++) {
        const int column = i % 100;
        const int row = i / 100;
        self->coins[i].home = (SDL_FPoint){(float)column * WIDTH / 100, (float)row * 11.0f};
        self->coins[i].started = blw_milliseconds(25.0 * column + 40.0 * row);
    }
}

/* The cloth hangs from every eighth vertex of its top row. */
static void make_cloth(game* self) {
    const blw_cloth_grid grid = {COLUMNS, ROWS, .origin = {-1.28f, 1.1f, 0}, .across = {0.08f, 0, 0},
                                 .down = {0, -0.08f, 0}};
    const uint32_t pins[] = {0, 8, 16, 24, 32};
    check(blw_cloth_shape_create(
        NULL, &(blw_cloth_shape_desc){.grid = &grid, .pins = pins, .pin_count = 5, .layout = BLW_CLOTH_LAYOUT_LARGE},
        &self->shape, &error));
    check(blw_cloth_batch_create(NULL, &(blw_cloth_batch_desc){.shape = self->shape, .capacity = 1}, &self->cloth,
                                 &error));
    check(blw_cloth_add(self->cloth, NULL, NULL, &error));
    self->held = BLW_NONE;
}

static blw_vec3 to_world(int x, int y) {
    return (blw_vec3){((float)x - WIDTH / 2.0f) / pixels_a_metre, (HEIGHT / 2.0f - (float)y) / pixels_a_metre, 0};
}

/* False when it is time to quit. */
static bool handle_input(game* self) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
            return false;
        }
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            self->held = blw_cloth_pick(self->cloth, 0, to_world(event.button.x, event.button.y), 0.8f);
        } else if (event.type == SDL_MOUSEBUTTONUP) {
            self->held = BLW_NONE;
            blw_cloth_release_grab(self->cloth, 0);
        }
    }
    if (self->held != BLW_NONE) {
        int x = 0;
        int y = 0;
        SDL_GetMouseState(&x, &y);
        blw_vec3 target = to_world(x, y);
        target.z = 0.3f;
        check(blw_cloth_grab(self->cloth, 0, self->held, target, &error));
    }
    return true;
}

/* The cloth takes fixed steps and is drawn between the last two. The coins have no state, so any time will do. */
static void update(game* self, blw_time elapsed, blw_time now) {
    blw_clock_frame frame;
    check(blw_clock_advance(self->clock, elapsed, &frame, &error));
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.substeps = 12;
    for (uint32_t i = 0; i < frame.steps; i++) {
        const blw_cloth_step_desc step = {
            .step = frame.step, .count = 1, .settings = &settings, .winds = &(blw_vec3){0.6f, 0, 0.5f}};
        check(blw_cloth_batch_step(self->cloth, &step, &error));
    }
    const blw_cloth_output vertices = {.positions = self->positions, .normals = self->normals};
    check(blw_cloth_batch_write(self->cloth, &vertices, frame.alpha, 0, 1, &error));

    coin* coins = self->coins;
    const blw_batch batch = {
        .now = now, .count = SPRITES, .started = &coins->started, .started_stride = sizeof(coin), .wrap = BLW_LOOP};
    check(blw_sprites_sample(self->spin, &batch, &coins->frame, sizeof(coin), &error));
    check(blw_timeline_sample(self->bounce, &batch, &(blw_output){.data = &coins->lift, .stride = sizeof(coin)}, 1,
                              &error));
}

/* A row of frames of a coin that turns. */
static SDL_Texture* make_atlas(SDL_Renderer* renderer) {
    static Uint32 pixels[CELL][SPIN_FRAMES * CELL];
    for (int y = 0; y < CELL; y++) {
        for (int x = 0; x < SPIN_FRAMES * CELL; x++) {
            const int frame = x / CELL;
            const double turn = SDL_cos(frame * 3.14159 / SPIN_FRAMES);
            const double across = (x % CELL - 7.5) / (1 + 6 * SDL_fabs(turn));
            const double down = (y - 7.5) / 7;
            const Uint32 face = turn > 0 ? 0xFF8A7330 : 0xFF5C4D26;
            pixels[y][x] = across * across + down * down < 1 ? face : 0;
        }
    }
    SDL_Texture* atlas =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, SPIN_FRAMES * CELL, CELL);
    require(atlas != NULL, SDL_GetError());
    SDL_UpdateTexture(atlas, NULL, pixels, sizeof pixels[0]);
    SDL_SetTextureBlendMode(atlas, SDL_BLENDMODE_BLEND);
    return atlas;
}

static void draw(const game* self, SDL_Renderer* renderer, SDL_Texture* atlas) {
    SDL_SetRenderDrawColor(renderer, 20, 24, 31, 255);
    SDL_RenderClear(renderer);
    for (const coin* one = self->coins; one < self->coins + SPRITES; one++) {
        SDL_RenderCopyF(renderer, atlas, &(SDL_Rect){(int)one->frame * CELL, 0, CELL, CELL},
                        &(SDL_FRect){one->home.x, one->home.y - one->lift, 8, 8});
    }
    static SDL_Vertex vertices[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        const blw_vec3 at = self->positions[i];
        const blw_vec3 normal = self->normals[i];
        const float light = 0.3f + 0.7f * SDL_fabsf(0.6f * normal.x + 0.3f * normal.y + 0.74f * normal.z);
        const float pale = i % COLUMNS / 3 % 2 == 0 ? 60.0f : 200.0f;
        vertices[i].position =
            (SDL_FPoint){WIDTH / 2.0f + at.x * pixels_a_metre, HEIGHT / 2.0f - at.y * pixels_a_metre};
        vertices[i].color = (SDL_Color){(Uint8)(240 * light), (Uint8)(pale * light), (Uint8)(pale * light), 255};
    }
    const blw_cloth_shape_info* mesh = blw_cloth_shape_get_info(self->shape);
    SDL_RenderGeometry(renderer, NULL, vertices, VERTICES, (const int*)mesh->indices, (int)mesh->triangle_count * 3);
    SDL_RenderPresent(renderer);
}

int main(void) {
    static game self;
    check(blw_clock_create(NULL, NULL, &self.clock, &error));
    make_coins(&self);
    make_cloth(&self);

    SDL_Window* window = NULL;
    SDL_Renderer* renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    require(SDL_Init(SDL_INIT_VIDEO) == 0 && SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) == 0,
            "SDL cannot open a window");
    SDL_SetWindowTitle(window, "Billow: drag the cloth");
    SDL_Texture* atlas = make_atlas(renderer);

    const char* limit = SDL_getenv("DRAG_CLOTH_FRAMES");
    blw_time last = blw_milliseconds((double)SDL_GetTicks64());
    for (int frame = 0; handle_input(&self) && (limit == NULL || frame < SDL_atoi(limit)); frame++) {
        const blw_time now = blw_milliseconds((double)SDL_GetTicks64());
        update(&self, now - last, now);
        draw(&self, renderer, atlas);
        last = now;
    }

    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    blw_cloth_batch_destroy(self.cloth);
    blw_cloth_shape_destroy(self.shape);
    blw_timeline_destroy(self.bounce);
    blw_sprites_destroy(self.spin);
    blw_clock_destroy(self.clock);
    return 0;
}
