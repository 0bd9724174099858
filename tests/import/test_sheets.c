#include "documents.h"
#include "support/heap.h"

static const blw_asset_desc plain = {0};

static blw_sprites* import_sprites(document text, blw_asset_desc desc) {
    blw_asset* asset = NULL;
    blw_sprites* sprites = NULL;
    blw_error error;
    assert_ok(try_import(text, desc, &asset, &error), error);
    assert_ok(blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, &error), error);
    blw_asset_destroy(asset);
    return sprites;
}

/* Each digit is a frame of aseprite_sheet, which shows from its first tick to its last. */
static void assert_plays(const blw_sprites* sprites, blw_clip clip, const char* order) {
    static const double milliseconds[] = {100, 50, 200, 25};
    blw_time time = 0;
    for (; *order != '\0'; order++) {
        const int frame = *order - '0';
        assert_int_equal(blw_sprites_read(sprites, clip, time).id, frame);
        time += blw_milliseconds(milliseconds[frame]);
        assert_int_equal(blw_sprites_read(sprites, clip, time - 1).id, frame);
    }
}

TEST(tags_play_in_their_direction_for_their_repeats) {
    static const char* const cases[][2] = {
        {"{'from':1,'to':3}", "123123123"},
        {"{'from':1.0,'to':3.0,'direction':'forward','repeat':'0'}", "123123123"},
        {"{'from':0,'to':2,'direction':'reverse'}", "210210"},
        {"{'from':0,'to':3,'direction':'pingpong'}", "01232101232"},
        {"{'from':1,'to':3,'direction':'pingpong_reverse'}", "32123212"},
        {"{'from':1,'to':2,'repeat':'2'}", "12122222"},
        {"{'from':0,'to':1,'repeat':3}", "01010111"},
        {"{'from':0,'to':3,'direction':'pingpong','repeat':'1'}", "0123333"},
        {"{'from':0,'to':3,'direction':'pingpong','repeat':'2'}", "012321000000"},
        {"{'from':2,'to':2,'direction':'pingpong_reverse','repeat':'2'}", "2222"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        blw_sprites* sprites = import_sprites(aseprite_sheet(i % 2 == 1, cases[i / 2][0]), plain);
        assert_int_equal(blw_sprites_clip_count(sprites), 1);
        assert_plays(sprites, 0, cases[i / 2][1]);
        blw_sprites_destroy(sprites);
    }
}

TEST(a_sheet_without_tags_has_one_clip_of_all_frames) {
    document unlisted = aseprite_sheet(true, "");
    replace(&unlisted, ",'frameTags':[]", "");
    const document sheets[] = {aseprite_sheet(false, ""), unlisted};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        blw_sprites* sprites = import_sprites(sheets[i], plain);
        assert_int_equal(blw_sprites_clip_count(sprites), 1);
        assert_plays(sprites, blw_sprites_find_clip(sprites, "all"), "01230123");
        assert_string_equal(blw_sprites_read(sprites, 0, 0).name, "d");
        blw_sprites_destroy(sprites);
    }
}

TEST(tags_keep_their_index_and_a_repeated_name_finds_the_first) {
    document text = aseprite_sheet(true, "{'name':'','from':0,'to':0},\r\n{'name':'\xE8\xB5\xB0','from':1,'to':1},\r\n"
                                         "{'to':3,'from':2,'name':'\\u8d70','color':'#000000ff'}");
    replace(&text, "{", "\xEF\xBB\xBF{'asset':'unknown field',");
    blw_sprites* sprites = import_sprites(text, plain);
    assert_int_equal(blw_sprites_find_clip(sprites, "\xE8\xB5\xB0"), 1);
    assert_plays(sprites, 2, "2323");
    blw_sprites_destroy(sprites);
}

TEST(a_hash_and_an_array_give_frames_in_the_files_order) {
    for (int as_hash = 0; as_hash < 2; as_hash++) {
        blw_asset* asset = import_asset(aseprite_sheet(as_hash == 1, ""));
        const blw_sheet_frame frame = blw_asset_frame(asset, 1);
        assert_int_equal(blw_asset_get_kind(asset), BLW_ASSET_ASEPRITE);
        assert_int_equal(blw_asset_frame_count(asset), 4);
        assert_int_equal(blw_asset_find_frame(asset, "a"), 3);
        assert_string_equal(frame.name, "c");
        assert_string_equal(frame.image, "hero.png");
        assert_int_equal(frame.x, 8);
        assert_int_equal(frame.duration, blw_milliseconds(50));
        assert_null(blw_asset_frame(asset, 4).name);
        assert_null(blw_asset_timeline_builder(asset));
        blw_asset_destroy(asset);
    }
}

TEST(a_frame_gives_its_rectangle_trim_rotation_and_pivot) {
    blw_asset* asset = import_asset(packer_sheet());
    const blw_sheet_frame bare = blw_asset_frame(asset, 0);
    const blw_sheet_frame full = blw_asset_frame(asset, 1);
    assert_int_equal(blw_asset_get_kind(asset), BLW_ASSET_TEXTURE_PACKER);
    assert_true(full.x == 10 && full.y == 20 && full.width == 30 && full.height == 40 && full.rotated);
    assert_true(full.trimmed && full.trim_x == 5 && full.trim_y == -6);
    assert_true(full.source_width == 70 && full.source_height == 80);
    assert_true(full.pivot.x == 0.5F && full.pivot.y == 0.25F);
    assert_true(!bare.rotated && !bare.trimmed && bare.source_width == 3 && bare.source_height == 4);
    assert_int_equal(bare.duration, blw_milliseconds(100));
    blw_asset_destroy(asset);
}

/* A seventh of a second is no whole number of ticks, so rounded durations would miss the loop's end. */
TEST(packer_animations_loop_at_the_given_rate_in_order_of_name) {
    blw_sprites* sprites = import_sprites(packer_sheet(), (blw_asset_desc){.frame_rate = 7});
    assert_int_equal(blw_sprites_find_clip(sprites, "idle"), 0);
    assert_int_equal(blw_sprites_find_clip(sprites, "walk"), 1);
    assert_near(blw_sprites_clip_info(sprites, 1).length, 3 * 18e6 / 7, 0.99);
    for (int step = 0; step < 7; step++) {
        const blw_sprite_frame frame = blw_sprites_read(sprites, 1, blw_seconds((step + 0.5) / 7));
        assert_int_equal(frame.id, step % 3 == 1 ? 0 : 2);
        assert_string_equal(frame.name, step % 3 == 1 ? "one" : "three");
    }
    blw_sprites_destroy(sprites);
}

TEST(one_file_may_list_several_pictures) {
    document text = {0};
    const char* frames = "'frames':[{'frame':{'x':0,'y':0,'w':1,'h':1}}]";
    put_json(&text, "{'textures':[{'image':'a.png',%s},{'image':'b.png',%s}]}", frames, frames);
    blw_asset* asset = import_asset(text);
    assert_string_equal(blw_asset_frame(asset, 0).image, "a.png");
    assert_string_equal(blw_asset_frame(asset, 1).image, "b.png");
    blw_asset_destroy(asset);
}

static blw_result read_second_sheet(const char* uri, const void** data, size_t* size, void* user, blw_error* error) {
    static const char sheet[] = "{\"frames\":{\"four\":{\"frame\":{\"x\":44,\"y\":0,\"w\":1,\"h\":1}}},"
                                "\"meta\":{\"image\":\"second.png\",\"related_multi_packs\":[\"first.json\"]}}";
    (void)user;
    (void)error;
    *data = sheet;
    *size = sizeof sheet;
    return strcmp(uri, "second.json") == 0 ? BLW_OK : BLW_ERROR_IO;
}

static document multi_pack(const char* idle_frames) {
    document text = packer_sheet();
    replace(&text, "['two']", idle_frames);
    replace(&text, "'image'", "'related_multi_packs':['second.json'],'image'");
    return text;
}

TEST(a_multi_pack_reads_its_other_sheets_when_it_needs_them) {
    const blw_asset_desc desc = {.reader = read_second_sheet};
    blw_asset* asset = import_asset(multi_pack("['two']"));
    assert_int_equal(blw_asset_frame_count(asset), 3);
    blw_asset_destroy(asset);

    blw_error error;
    assert_ok(try_import(multi_pack("['two','four']"), desc, &asset, &error), error);
    assert_string_equal(blw_asset_frame(asset, 2).image, "atlas.png");
    assert_string_equal(blw_asset_frame(asset, 3).image, "second.png");
    assert_int_equal(blw_asset_frame(asset, 3).x, 44);
    blw_asset_destroy(asset);
    blw_sprites* sprites = import_sprites(multi_pack("['two','four']"), desc);
    assert_int_equal(blw_sprites_read(sprites, 0, blw_milliseconds(100)).id, 3);
    blw_sprites_destroy(sprites);

    assert_refused(multi_pack("['four']"), plain, BLW_ERROR_IO, "\"idle\"|\"four\" needs another sheet|second.json");
    assert_refused(multi_pack("['five']"), desc, BLW_ERROR_FORMAT, "\"idle\"|\"five\"|multi-pack");
    assert_refused(multi_pack("7"), desc, BLW_ERROR_FORMAT, "\"idle\"|an array of frame names");
}

TEST(events_can_be_added_to_a_tag_before_baking) {
    blw_asset* asset = import_asset(aseprite_sheet(false, "{'name':'run','from':1,'to':3}"));
    blw_sprite_builder* builder = blw_asset_sprite_builder(asset);
    blw_add_sprite_event(builder, blw_sprite_builder_find_clip(builder, "run"), 1, 7);
    blw_sprites* sprites = NULL;
    blw_error error;
    assert_ok(blw_sprites_bake(builder, &sprites, &error), error);
    assert_int_equal(blw_sprites_clip_info(sprites, 0).event_count, 1);
    blw_sprites_destroy(sprites);
    blw_asset_destroy(asset);
}

TEST(a_bad_tag_or_frame_is_named) {
    static const char* const cases[][3] = {
        {"'to':3", "'to':4", "frameTags[0] \"run\": to is 4|out of range|frames is 4"},
        {"'from':1", "'from':-1", "\"run\": from is -1"},
        {"'to':3", "'to':0", "\"run\": from is 1, which is after"},
        {"'to':3", "'to':3,'direction':'sideways'", "\"run\"|sideways"},
        {"'to':3", "'to':3,'repeat':'twice'", "\"run\": repeat"},
        {"'to':3", "'to':3,'repeat':'-1'", "\"run\": repeat"},
        {"'to':3", "'to':3,'repeat':'99999999999999999999'", "\"run\": repeat"},
        {"'to':3", "'to':3,'repeat':1.5", "\"run\": repeat"},
        {"'duration':50", "'duration':0", "frames[1] \"c\": duration is 0"},
        {"'duration':50", "'duration':1e300", "frames[1] \"c\": duration"},
        {"'duration':50", "'duration':'50'", "frames[1] \"c\": duration must be a number"},
        {"'x':16", "'x':1.5", "frames[2] \"b\": frame: x is 1.5"},
        {"'sourceSize':{'w':8", "'sourceSize':{'w':-8", "frames[0] \"d\": sourceSize: w is -8"},
        {"'frame':", "'box':", "frames[0] \"d\": frame is missing"},
        {"'rotated':false", "'rotated':90", "rotated must be true or false"},
        {"'c':", "'d':", "duplicate|\"d\""},
        {"'frames':", "'frames':[],'old':", "no frames"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        document text = aseprite_sheet(true, "{'name':'run','from':1,'to':3}");
        replace(&text, cases[i][0], cases[i][1]);
        assert_refused(text, plain, BLW_ERROR_FORMAT, cases[i][2]);
    }
}

static blw_result make_sprites(const blw_context* context, void* user, blw_error* error) {
    const document* text = user;
    const blw_asset_desc desc = {.data = text->data, .size = text->size, .reader = read_second_sheet};
    blw_asset* asset = NULL;
    blw_sprites* sprites = NULL;
    blw_result result = blw_asset_create(context, &desc, &asset, error);
    result = result != BLW_OK ? result : blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, error);
    blw_asset_destroy(asset);
    blw_sprites_destroy(sprites);
    return result;
}

TEST(sheets_survive_every_failed_allocation) {
    document sheets[] = {aseprite_sheet(true, ""), aseprite_sheet(false, "{'from':0,'to':3}"), multi_pack("['four']")};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        assert_survives_every_failed_allocation(make_sprites, &sheets[i]);
        free(sheets[i].data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_play_in_their_direction_for_their_repeats),
        cmocka_unit_test(a_sheet_without_tags_has_one_clip_of_all_frames),
        cmocka_unit_test(tags_keep_their_index_and_a_repeated_name_finds_the_first),
        cmocka_unit_test(a_hash_and_an_array_give_frames_in_the_files_order),
        cmocka_unit_test(a_frame_gives_its_rectangle_trim_rotation_and_pivot),
        cmocka_unit_test(packer_animations_loop_at_the_given_rate_in_order_of_name),
        cmocka_unit_test(one_file_may_list_several_pictures),
        cmocka_unit_test(a_multi_pack_reads_its_other_sheets_when_it_needs_them),
        cmocka_unit_test(events_can_be_added_to_a_tag_before_baking),
        cmocka_unit_test(a_bad_tag_or_frame_is_named),
        cmocka_unit_test(sheets_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
