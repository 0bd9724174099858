/* Every kind of object in one save, from the public headers alone. A cutscene awaits tweens and clips that move a
 * hero, whose cape and lantern follow, and a generator blows the wind. */
#include "billow/billow.h"
#include "support/save.h"

#define STEP (BLW_TICKS_PER_SECOND / 60)

enum {
    CAPES = 3
};

typedef struct actors {
    float hero_x, door, torch, wind;
    blw_tween walk;
    blw_task cutscene;
} actors;

typedef struct game {
    actors actors;
    blw_clip_player flicker;
    blw_clock* clock;
    blw_timeline* timeline;
    blw_scheduler* scheduler;
    blw_playback_pool* playbacks;
    blw_tween_pool* tweens;
    blw_driver* driver;
    blw_generator* wind;
    blw_cloth_shape* shape;
    blw_cloth_batch* capes;
    blw_verlet* lantern;
    blw_save_table* table;
} game;

static blw_error error;

#define OK(call) assert_ok(call, error)

typedef struct scene {
    int32_t act;
    game* game;
} scene;

static bool store_scene(blw_archive* archive, void* state, void* user) {
    scene* my = state;
    my->game = user;
    BLW_STORE(archive, my->act);
    return true;
}

static blw_yield cutscene(blw_coroutine* co, void* state) {
    scene* my = state;
    game* g = my->game;
    const blw_tween_desc walk = {.target = {.destination = blw_address(&g->actors.hero_x),
                                            .type = BLW_TYPE_FLOAT,
                                            .to = &(float){(float)my->act}},
                                 .easing = &blw_ease_in_out,
                                 .duration = 11 * STEP,
                                 .auto_release = true};
    const blw_playback_desc open = {.timeline = g->timeline, .binding = {0, blw_address(&g->actors.door)}};
    BLW_BEGIN(co);
    for (; my->act < 4; my->act++) {
        BLW_YIELD(co);
        OK(blw_tween_start(g->tweens, g->driver, &walk, &g->actors.walk, &error));
        BLW_AWAIT_TWEEN(co, g->tweens, g->actors.walk);
        BLW_PLAY(co, g->playbacks, &open);
    }
    BLW_END(co);
}

static void load_assets(game* g, const blw_context* context) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "rise"), blw_add_float_track(builder, "x", 0));
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 1, 7 * STEP, &blw_ease_out);
    OK(blw_timeline_bake(builder, &g->timeline, &error));
    blw_timeline_builder_destroy(builder);
    blw_recipe_builder* recipes = blw_recipe_builder_create(context);
    OK(blw_generator_create(recipes, blw_recipe_forever(recipes, blw_recipe_ramp(recipes, 0, 5, 13, NULL)), &g->wind,
                            &error));
    blw_recipe_builder_destroy(recipes);
    const blw_cloth_grid grid = {
        .columns = 4, .rows = 4, .across = {0.1f, 0, 0}, .down = {0, -0.1f, 0}, .pinned_edges = BLW_CLOTH_FIRST_ROW};
    OK(blw_cloth_shape_create(context, &(blw_cloth_shape_desc){.grid = &grid}, &g->shape, &error));
}

/* The parts are added in the order that starts at `first`. */
static blw_save_table* create_table(game* g, const blw_context* context, int first, int count) {
    blw_save_table* table = blw_save_table_create(context);
    for (int i = first; i < first + count; i++) {
        switch (i % 9) {
        case 0:
            blw_save_add_memory(table, "actors", &g->actors, sizeof g->actors, NULL);
            break;
        case 1:
            blw_save_add_clock(table, "clock", g->clock);
            break;
        case 2:
            blw_save_add_scheduler(table, "script", g->scheduler);
            break;
        case 3:
            blw_save_add_driver(table, "driver", g->driver);
            break;
        case 4:
            blw_save_add_clip_players(table, "flicker", &g->flicker, 1, 0);
            break;
        case 5:
            blw_save_add_generator(table, "wind", g->wind);
            break;
        case 6:
            blw_save_add_cloth_batch(table, "capes", g->capes);
            break;
        case 7:
            blw_save_add_verlet(table, "lantern", g->lantern);
            break;
        default:
            blw_save_add_tween_pool(table, "tweens", g->tweens);
        }
    }
    blw_save_name_body(
        table, "cutscene",
        &(blw_body_info){.body = cutscene, .state_size = sizeof(scene), .store = store_scene, .user = g});
    blw_save_name_timeline(table, "timeline", g->timeline);
    blw_save_name_cloth_shape(table, "cape", g->shape);
    return table;
}

/* With nothing in it yet. */
static game* create_game(const blw_context* context, int order) {
    game* g = test_zeroed(1, sizeof *g);
    load_assets(g, context);
    OK(blw_clock_create(context, NULL, &g->clock, &error));
    OK(blw_scheduler_create(context, &(blw_scheduler_desc){.capacity = 8}, &g->scheduler, &error));
    OK(blw_playback_pool_create(g->scheduler, &(blw_playback_pool_desc){.capacity = 8}, &g->playbacks, &error));
    OK(blw_tween_pool_create(context, &(blw_tween_pool_desc){.capacity = 8}, &g->tweens, &error));
    OK(blw_tween_pool_attach(g->tweens, g->scheduler, &error));
    OK(blw_driver_create(context, NULL, &g->driver, &error));
    OK(blw_cloth_batch_create(context, &(blw_cloth_batch_desc){.shape = g->shape, .capacity = CAPES}, &g->capes,
                              &error));
    const blw_verlet_desc springs = blw_verlet_defaults();
    OK(blw_verlet_create(context, &springs, &g->lantern, &error));
    g->table = create_table(g, context, order, 9);
    return g;
}

static void destroy_game(game* g) {
    blw_save_table_destroy(g->table);
    blw_verlet_destroy(g->lantern);
    blw_cloth_batch_destroy(g->capes);
    blw_cloth_shape_destroy(g->shape);
    blw_generator_destroy(g->wind);
    blw_driver_destroy(g->driver);
    blw_tween_pool_destroy(g->tweens);
    blw_playback_pool_destroy(g->playbacks);
    blw_scheduler_destroy(g->scheduler);
    blw_timeline_destroy(g->timeline);
    blw_clock_destroy(g->clock);
    free(g);
}

static void play(game* g, int frames) {
    for (int i = 0; i < frames; i++) {
        blw_clock_frame frame;
        OK(blw_clock_advance(g->clock, STEP + STEP / 3, &frame, &error));
        for (uint32_t step = 0; step < frame.steps; step++) {
            OK(blw_scheduler_step(g->scheduler, frame.step, &error));
            OK(blw_driver_step(g->driver, frame.step, &error));
            assert_int_equal(blw_generator_pull(g->wind, &g->actors.wind, NULL), BLW_GENERATOR_VALUE);
            const blw_vec3 winds[CAPES] = {{0, 0, g->actors.wind}, {g->actors.door, 0, 1}, {0, 0, g->actors.torch}};
            OK(blw_cloth_batch_step(
                g->capes, &(blw_cloth_step_desc){.count = CAPES, .step = frame.step, .winds = winds}, &error));
            OK(blw_verlet_teleport(g->lantern, 0, (blw_vec3){g->actors.hero_x, 0, 0}, &error));
            OK(blw_verlet_step(g->lantern, &error));
        }
    }
}

static game* new_game(const blw_context* context, int frames) {
    game* g = create_game(context, 0);
    const blw_coroutine_desc desc = {
        .body = cutscene, .state = &(scene){1, g}, .state_size = sizeof(scene), .hashed_size = sizeof(int32_t)};
    OK(blw_coroutine_start(g->scheduler, &desc, &g->actors.cutscene, &error));
    g->flicker.desc =
        (blw_playback_desc){.timeline = g->timeline, .binding = {0, blw_address(&g->actors.torch)}, .wrap = BLW_LOOP};
    OK(blw_clip_player_start(&g->flicker, g->driver, &error));
    for (int i = 0; i < CAPES; i++) {
        OK(blw_cloth_add(g->capes, &(blw_cloth_placement){.position = {(float)i, 2, 0}}, NULL, &error));
    }
    OK(blw_verlet_add_particle(g->lantern, &(blw_verlet_particle_desc){.mass = 1, .pinned = true}, NULL, &error));
    OK(blw_verlet_add_particle(g->lantern, &(blw_verlet_particle_desc){.position.y = -1, .mass = 1}, NULL, &error));
    OK(blw_verlet_link(g->lantern, &(blw_verlet_spring_desc){.owner = 1, .rest_length = 1, .stiffness = 90}, &error));
    play(g, frames);
    return g;
}

static uint64_t hash_of(const game* g) {
    const uint64_t hashes[] = {blw_clock_hash(g->clock),       blw_scheduler_hash(g->scheduler),
                               blw_tween_pool_hash(g->tweens), blw_driver_hash(g->driver),
                               blw_generator_hash(g->wind),    blw_cloth_batch_hash(g->capes),
                               blw_verlet_hash(g->lantern)};
    return blw_hash(blw_hash(0, hashes, sizeof hashes), &g->actors, sizeof g->actors);
}

TEST(a_player_who_joins_at_any_frame_on_any_backend_comes_to_the_hosts_hash) {
    enum {
        FRAMES = 54
    };
    game* unbroken = new_game(NULL, FRAMES);
    assert_int_equal(blw_task_poll(unbroken->scheduler, unbroken->actors.cutscene), BLW_TASK_FINISHED);
    assert_true(unbroken->actors.hero_x == 3);
    game* host = new_game(NULL, 0);
    for (int frame = 0; frame < FRAMES; frame++, play(host, 1)) {
        const test_file file = test_export(host->table);
        game* guest = create_game(&(blw_context){.backend = test_backend((size_t)frame % 4)}, frame);
        OK(blw_save_import(guest->table, file.bytes, file.size, &error));
        assert_int_equal(hash_of(guest), hash_of(host));
        play(guest, FRAMES - frame);
        assert_int_equal(hash_of(guest), hash_of(unbroken));
        destroy_game(guest);
        free(file.bytes);
    }
    destroy_game(host);
    destroy_game(unbroken);
}

TEST(a_load_that_fails_at_its_last_object_leaves_the_whole_game_to_play_on) {
    game* saved = new_game(NULL, 5);
    int32_t extra[2] = {0};
    blw_save_add_memory(saved->table, "extra", extra, sizeof extra, NULL);
    const test_file file = test_export(saved->table);
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    game* g = new_game(&context, 20);
    play(saved, 15);
    for (int order = 0; order < 9; order++) {
        blw_save_table* table = create_table(g, NULL, order, 9);
        blw_save_add_memory(table, "extra", extra, sizeof extra[0], NULL);
        assert_import_fails(table, file, BLW_ERROR_FORMAT, "\"extra\"");
        blw_save_table_destroy(table);
        play(g, 2);
        play(saved, 2);
        assert_int_equal(hash_of(g), hash_of(saved));
    }
    assert_import_survives_failed_allocations(g->table, file, &heap);
    play(g, 33);
    assert_int_equal(hash_of(g), hash_of(saved));
    destroy_game(g);
    assert_int_equal(heap.live_blocks, 0);
    destroy_game(saved);
    free(file.bytes);
}

TEST(an_export_stays_within_a_buffer_of_any_capacity_and_tells_the_size) {
    game* g = new_game(NULL, 5);
    const test_file file = test_export(g->table);
    unsigned char* buffer = test_zeroed(file.size, 1);
    unsigned char* zeros = test_zeroed(file.size, 1);
    for (size_t capacity = 0; capacity < file.size; capacity++) {
        size_t size = 0;
        assert_fails(blw_save_export(g->table, buffer, capacity, &size, &error), error, BLW_ERROR_FULL, "capacity is");
        assert_int_equal(size, file.size);
        assert_int_equal(memcmp(buffer + capacity, zeros, size - capacity), 0);
    }
    assert_import_fails(g->table, (test_file){.bytes = buffer, .size = file.size}, BLW_ERROR_FORMAT, "not a baked");
    free(zeros);
    free(buffer);
    destroy_game(g);
    free(file.bytes);
}

TEST(an_awaited_tween_is_never_saved_or_loaded_without_its_pool) {
    game* g = new_game(NULL, 5);
    const test_file file = test_export(g->table);
    blw_save_table* table = create_table(g, NULL, 0, 3);
    size_t size = 0;
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, BLW_ERROR_NOT_FOUND, "a tween is awaited");
    assert_fails(blw_save_import(table, file.bytes, file.size, &error), error, BLW_ERROR_NOT_FOUND,
                 "it needs the tween pool \"tweens\"");
    blw_save_table_destroy(table);
    destroy_game(g);
    free(file.bytes);
}

TEST(memory_with_a_clip_player_in_it_needs_a_hook) {
    game* g = new_game(NULL, 0);
    blw_save_table* table = create_table(g, NULL, 1, 8);
    size_t size = 0;
    blw_save_add_memory(table, "game", g, sizeof *g, NULL);
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, BLW_ERROR_ARGUMENT,
                 "\"flicker\" holds pointers, and lies in \"game\"");
    blw_save_table_destroy(table);
    destroy_game(g);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_who_joins_at_any_frame_on_any_backend_comes_to_the_hosts_hash),
        cmocka_unit_test(a_load_that_fails_at_its_last_object_leaves_the_whole_game_to_play_on),
        cmocka_unit_test(an_export_stays_within_a_buffer_of_any_capacity_and_tells_the_size),
        cmocka_unit_test(an_awaited_tween_is_never_saved_or_loaded_without_its_pool),
        cmocka_unit_test(memory_with_a_clip_player_in_it_needs_a_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
