/* What other readers accept, and the warnings that say so. */
#include "documents.h"
#include "support/heap.h"

#include <stdio.h>

static const blw_asset_desc plain = {0};

static document edited(document text, const char* old_json, const char* new_json) {
    replace(&text, old_json, new_json);
    return text;
}

TEST(a_gltf_with_a_harmless_fault_plays_and_warns) {
    static const char* const cases[][3] = {
        {"'input':0", "'input':7,\n'input':0", "line 2|\"input\"|the last is used"},
        {"{", "{'extras':{'frames':{'a':1,'a':2}},", "the last is used"},
        {"{", "{'extras':'a\\u0000b',", "\\u0000"},
        {"{", "{'extras':{'a\\u0000':1},", "\\u0000"},
        {"{", "{'extras':'a\\\\u0000',", NULL},
        {"{", "{'extensionsUsed':['KHR_materials_unlit','ACME_\\u001b[2J'],", "ACME_?[2J is not supported"},
        {"}}]}]", "}}]},{'name':'none'}]", "animations[1] \"none\"|no channels"},
        {"'channels':[", "'channels':[{'sampler':0,'target':{'path':'scale'}},", "channels[0] has no node"},
        {"'children'", "'matrix':[1,0,0,0,1,1,0,0,0,0,1,0,0,0,0,1],'children'", "nodes[1]|shear"},
        {"'children'", "'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],'scale':[2,2,2],'children'", "nodes[1]|ignored"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_slides(edited(slide_gltf(), cases[i][0], cases[i][1]), plain);
        blw_asset* asset = import_asset(edited(slide_gltf(), cases[i][0], cases[i][1]));
        assert_warns(asset, cases[i][2]);
        blw_asset_destroy(asset);
    }
}

TEST(a_nul_in_a_name_does_not_cut_it_short) {
    blw_asset* asset = import_asset(edited(edited(slide_gltf(), "'arm'", "'a\\u0000m'"), "{", "{'x':1,'x':2,"));
    assert_string_equal(blw_asset_node_info(asset, 0).name, "a\xEF\xBF\xBDm");
    assert_int_equal(blw_asset_warning_count(asset), 2);
    blw_asset_destroy(asset);
}

TEST(a_channel_with_no_keys_is_left_out) {
    blw_asset* asset = import_asset(edited(edited(slide_gltf(), "'count':2", "'count':0"), "'count':2", "'count':0"));
    assert_warns(asset, "\"slide\": channels[0] has no keys");
    assert_int_equal(blw_asset_node_info(asset, 0).translation, BLW_NONE);
    blw_asset_destroy(asset);
}

static blw_asset* import_shifted(const char* path, const char* interpolation, const float* values, float shift) {
    const size_t width = strcmp(path, "rotation") == 0 ? 4 : 3;
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, shift, shift + 0.5F, shift + 1.5F, shift + 2);
    add_floats(&parts, width == 4 ? "VEC4" : "VEC3", width, values, 4 * width * (interpolation[0] == 'C' ? 3 : 1));
    char sampler[64];
    char target[64];
    (void)snprintf(sampler, sizeof sampler, "'output':1,'interpolation':'%s'", interpolation);
    (void)snprintf(target, sizeof target, "'path':'%s'", path);
    return import_asset(
        edited(edited(finish_gltf(&parts, slide_body, NULL), "'output':1", sampler), "'path':'translation'", target));
}

/* The same keys, once from time 0 and once from before it, must be the same curve from time 0 on. */
TEST(keys_before_time_zero_shape_the_curve_and_are_cut_off) {
    static const char* const kinds[][2] = {
        {"scale", "LINEAR"}, {"scale", "STEP"}, {"scale", "CUBICSPLINE"}, {"rotation", "LINEAR"}};
    static const float cuts[] = {0.125F, 0.5F, 1.25F, 2, 3};
    random_source random = {5};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(cuts); i++) {
        const char* const* kind = kinds[i % COUNT_OF(kinds)];
        const float cut = cuts[i / COUNT_OF(kinds)];
        float values[36];
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            values[j] = random_float(&random, -1, 1);
        }
        blw_asset* early = import_shifted(kind[0], kind[1], values, -cut);
        assert_warns(early, "\"slide\"|negative times");
        blw_timeline* got = bake_and_destroy(early);
        blw_timeline* whole = bake_and_destroy(import_shifted(kind[0], kind[1], values, 0));
        const blw_track_info track = blw_timeline_track_info(whole, 0);
        assert_int_equal(blw_timeline_clip_info(got, 0).length, blw_seconds(cut < 2 ? 2 - cut : 0));
        for (blw_time time = 0; time < blw_seconds(2); time += blw_seconds(0.11)) {
            float expected[4];
            assert_int_equal(blw_timeline_read(whole, blw_timeline_locate(whole, 0, time + blw_seconds(cut), BLW_CLAMP),
                                               0, expected, NULL),
                             BLW_OK);
            check_track(got, 0, track.name, time, expected, track.size, __FILE__, __LINE__);
        }
        blw_timeline_destroy(got);
        blw_timeline_destroy(whole);
    }
}

TEST(a_sheet_with_a_harmless_fault_plays_and_warns) {
    static const char* const cases[][3] = {
        {"'image':'atlas.png'", "'image':'old.png','image':'atlas.png'", "\"image\"|the last is used"},
        {"'x':1,", "'x':7,'x':1,", "the last is used"},
        {"'x':5,'y':-6", "'x':4.5,'y':-6.25", "frames[1] \"two\"|rounded"},
        {"'w':70", "'w':69.5", "frames[1] \"two\"|rounded"},
        {"'idle':", "'gone':[],'idle':", "\"gone\"|no frames"},
        {"'image'", "'scale':'big','image'", "scale"},
        {"'image'", "'slices':7,'image'", "slices must be an array"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_asset* asset = import_asset(edited(packer_sheet(), cases[i][0], cases[i][1]));
        const blw_sheet_frame frame = blw_asset_frame(asset, 1);
        assert_warns(asset, cases[i][2]);
        assert_true(blw_asset_frame(asset, 0).x == 1 && frame.trim_x == 5 && frame.trim_y == -6 &&
                    frame.source_width == 70);
        assert_string_equal(frame.image, "atlas.png");
        assert_int_equal(blw_sprite_builder_find_clip(blw_asset_sprite_builder(asset), "idle"), 0);
        blw_asset_destroy(asset);
    }
}

TEST(a_repeated_frame_name_is_refused_however_it_is_spelt) {
    const char* frame = "{'frame':{'x':0,'y':0,'w':1,'h':1}}";
    document pictures = {0};
    put_json(&pictures, "{'textures':[{'frames':{'a':%s}},{'frames':{'a':%s,'b':%s,'b':%s}}]}", frame, frame, frame,
             frame);
    assert_refused(pictures, plain, BLW_ERROR_FORMAT, "duplicate|\"b\"");
    assert_refused(edited(packer_sheet(), "'three':{", "'\\u006fne':{"), plain, BLW_ERROR_FORMAT, "duplicate|\"one\"");
    assert_refused(edited(edited(packer_sheet(), "'three':{", "'two' : {"), "{", "{'a':1,'a':':{',"), plain,
                   BLW_ERROR_FORMAT, "duplicate|\"two\"");
}

TEST(warnings_stop_at_a_hundred_and_say_how_many_more) {
    document text = {0};
    put_json(&text, "{'asset':{'version':'2.0'},'animations':[{}");
    for (int i = 1; i < 130; i++) {
        put_json(&text, ",{}");
    }
    put_json(&text, "]}");
    blw_asset* asset = import_asset(text);
    assert_int_equal(blw_asset_warning_count(asset), 101);
    assert_string_equal(blw_asset_warning(asset, 100), "and 30 more warnings");
    assert_null(blw_asset_warning(asset, 101));
    blw_asset_destroy(asset);
}

TEST(a_warning_leaves_the_callers_error_alone) {
    blw_asset* asset = NULL;
    blw_error error = {BLW_OK, "as it was"};
    assert_int_equal(try_import(edited(packer_sheet(), "'image'", "'slices':7,'image'"), plain, &asset, &error),
                     BLW_OK);
    assert_string_equal(error.message, "as it was");
    blw_asset_destroy(asset);
}

TEST(repairs_survive_every_failed_allocation) {
    document text = edited(packer_sheet(), "{", "{'a':1,'a':'\\u0000',");
    assert_survives_every_failed_allocation(import_and_destroy, &text);
    free(text.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gltf_with_a_harmless_fault_plays_and_warns),
        cmocka_unit_test(a_nul_in_a_name_does_not_cut_it_short),
        cmocka_unit_test(a_channel_with_no_keys_is_left_out),
        cmocka_unit_test(keys_before_time_zero_shape_the_curve_and_are_cut_off),
        cmocka_unit_test(a_sheet_with_a_harmless_fault_plays_and_warns),
        cmocka_unit_test(a_repeated_frame_name_is_refused_however_it_is_spelt),
        cmocka_unit_test(warnings_stop_at_a_hundred_and_say_how_many_more),
        cmocka_unit_test(a_warning_leaves_the_callers_error_alone),
        cmocka_unit_test(repairs_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
