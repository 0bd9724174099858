/* A registry in a baked file. */
#include "sprite/model.h"
#include "support/baked.h"
#include "support/heap.h"

enum {
    CROWD = 99,
    MOST_EVENTS = 512
};

/* The clips of tests/baked/v1/sprites.blw. */
static blw_sprites* two_clips(void) {
    const char* const names[] = {"raise", NULL, "strike"};
    const uint32_t ids[] = {7, 8, 9};
    const blw_time durations[] = {MS(100), MS(50), MS(90000)};
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){.name = "run", .frame_count = 4, .rate = 7});
    blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){"attack", 3, names, ids, .durations = durations,
                                                         .direction = BLW_SPRITE_PING_PONG_REVERSE, .repeat = 2});
    blw_add_sprite_event(builder, 1, 1, 'x');
    blw_add_sprite_event(builder, 1, 0, 'z');
    blw_add_sprite_event(builder, 1, 1, 'y');
    return bake_sprites(builder);
}

static blw_sprites* load(const blw_baked* file) {
    blw_error error;
    blw_sprites* sprites = NULL;
    assert_ok(blw_sprites_load(NULL, file, NULL, &sprites, &error), error);
    return sprites;
}

/* A hash of the frames and events of every clip, in every wrap, at times across its length. */
static uint64_t play(const blw_sprites* sprites) {
    blw_clip clips[CROWD];
    blw_time elapsed[CROWD];
    uint32_t frames[CROWD] = {0};
    blw_event events[MOST_EVENTS];
    for (uint32_t i = 0; i < CROWD; i++) {
        clips[i] = i % (blw_sprites_clip_count(sprites) + 1);
        elapsed[i] = blw_sprites_clip_info(sprites, clips[i]).length * i / 40;
    }
    uint64_t hash = 0;
    for (unsigned wrap = 0; wrap <= BLW_CLAMP; wrap++) {
        const blw_batch batch = {.count = CROWD, .elapsed = elapsed, .clips = clips, .wrap = (blw_wrap)wrap};
        blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
        assert_int_equal(blw_sprites_sample(sprites, &batch, frames, 0, NULL), BLW_OK);
        assert_int_equal(blw_sprites_events(sprites, &batch, -MS(40), &list, NULL), BLW_OK);
        hash = blw_hash(blw_hash(hash + list.dropped, frames, sizeof frames), events, list.count * sizeof *events);
    }
    return hash;
}

TEST(random_registries_come_back_the_same) {
    random_source random = {13};
    for (uint32_t count = 0; count <= MODEL_CLIPS; count++) {
        const model clips = model_create(NULL, &random, count, count % 2 != 0 ? MODEL_SPARSE : MODEL_MIXED);
        const blw_baked_item item = blw_sprites_item("clips", clips.sprites);
        const test_file file = test_file_write(&item, 1);
        blw_sprites* loaded = load(&file.opened);
        free(file.bytes);
        assert_true(play(loaded) == play(clips.sprites));
        assert_int_equal(blw_sprites_bytes(loaded), blw_sprites_bytes(clips.sprites));
        blw_sprites_destroy(loaded);
        blw_sprites_destroy(clips.sprites);
    }
}

TEST(a_file_of_version_1_loads_whole) {
    const test_file file = test_file_read("v1/sprites.blw");
    blw_sprites* loaded = load(&file.opened);
    blw_sprites* built = two_clips();
    assert_true(play(loaded) == play(built));
    assert_int_equal(blw_sprites_find_clip(loaded, "attack"), 1);
    assert_int_equal(blw_sprites_clip_info(loaded, 1).length, MS(2 * 90000 + 2 * 50 + 100));
    assert_string_equal(blw_sprites_read(loaded, 1, MS(90050)).name, "raise");
    assert_int_equal(blw_sprites_read(loaded, 0, MS(1000) * 3 / 7 + 1).id, 3);
    blw_sprites_destroy(built);
    blw_sprites_destroy(loaded);
    free(file.bytes);
}

static blw_result load_and_play(const blw_context* context, void* file, blw_error* error) {
    blw_sprites* sprites = NULL;
    const blw_result result = blw_sprites_load(context, file, NULL, &sprites, error);
    if (result == BLW_OK) {
        play(sprites);
    }
    blw_sprites_destroy(sprites);
    return result;
}

static blw_result load_changed(const blw_baked* file, void* user, blw_error* error) {
    (void)user;
    blw_baked copy = *file;
    return load_and_play(NULL, &copy, error);
}

TEST(loading_survives_changed_bytes_and_failed_allocations) {
    test_file file = test_file_read("v1/sprites.blw");
    assert_survives_changed_bytes(file, load_changed, NULL);
    assert_survives_every_failed_allocation(load_and_play, &file.opened);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_registries_come_back_the_same),
        cmocka_unit_test(a_file_of_version_1_loads_whole),
        cmocka_unit_test(loading_survives_changed_bytes_and_failed_allocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
