#include "documents.h"

#include <math.h>
#include <stdio.h>

#define HALF_ROOT_TWO 0.70710678F

/* Animates one property of node 0, from accessor 0 to accessor 1. */
static document one_channel(gltf_parts* parts, const char* nodes, const char* path, const char* interpolation) {
    char body[512];
    (void)snprintf(body, sizeof body,
                   "%s,'animations':[{'samplers':[{'input':0,'output':1,'interpolation':'%s'}],"
                   "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}]}]",
                   nodes != NULL ? nodes : "'nodes':[{}]", interpolation, path);
    return finish_gltf(parts, body, NULL);
}

TEST(gltf_and_glb_give_the_same_clip) {
    gltf_parts parts = slide_parts();
    assert_slides(slide_gltf(), (blw_asset_desc){0});
    assert_slides(finish_glb(&parts, slide_body), (blw_asset_desc){0});
}

TEST(step_keys_hold_until_the_next) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 1, 2, 3);
    ADD_FLOATS(&parts, "VEC3", 3, 1, 1, 1, 2, 2, 2, 5, 5, 5);
    blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "scale", "STEP"));
    assert_track(timeline, 0, "/nodes/0/scale", 0, 1, 1, 1);
    assert_track(timeline, 0, "/nodes/0/scale", blw_seconds(2) - 1, 1, 1, 1);
    assert_track(timeline, 0, "/nodes/0/scale", blw_seconds(2), 2, 2, 2);
    assert_track(timeline, 0, "/nodes/0/scale", blw_seconds(3), 5, 5, 5);
    blw_timeline_destroy(timeline);
}

/* Half way through 2 s, a cubic is the mean of its values plus a quarter of (out-tangent - in-tangent). */
TEST(cubic_keys_are_in_tangent_value_and_out_tangent) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 2);
    ADD_FLOATS(&parts, "VEC3", 3, 99, 99, 99, 0, 0, 2, 1, 0, 0, 0, 1, 0, 0, 0, 4, 99, 99, 99);
    blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "translation", "CUBICSPLINE"));
    assert_track(timeline, 0, "/nodes/0/translation", blw_seconds(1), 0.25F, -0.25F, 3);
    blw_timeline_destroy(timeline);
}

TEST(rotations_slerp_the_short_way) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 3);
    ADD_FLOATS(&parts, "VEC4", 4, 0, 0, 0, 1, 0, -HALF_ROOT_TWO, 0, -HALF_ROOT_TWO);
    blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "rotation", "LINEAR"));
    assert_track(timeline, 0, "/nodes/0/rotation", blw_seconds(1), 0, 0.258819F, 0, 0.965926F);
    blw_timeline_destroy(timeline);
}

TEST(morph_weights_default_to_the_nodes_then_the_meshes_then_zero) {
    static const struct {
        const char* json;
        float first, second;
    } cases[] = {
        {"'nodes':[{'mesh':0,'weights':[0.75,1]}],'meshes':[{'weights':[0.5,0.25]}]", 0.75F, 1},
        {"'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'targets':[{},{}]}],'weights':[0.5,0.25]}]", 0.5F, 0.25F},
        {"'nodes':[{}]", 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_parts parts = {0};
        ADD_FLOATS(&parts, "SCALAR", 1, 0, 2);
        ADD_FLOATS(&parts, "SCALAR", 1, 9, 9, 0, 1, 1, 0, 0, 1, 1, 0, 9, 9);
        document text = one_channel(&parts, cases[i].json, "weights", "CUBICSPLINE");
        replace(&text, "}}]}]", "}}]},{'channels':[],'samplers':[]}]");
        blw_timeline* timeline = import_timeline(text);
        assert_track(timeline, 0, "/nodes/0/weights", blw_seconds(1), 0.75F, 0.25F);
        assert_track(timeline, 1, "/nodes/0/weights", 0, cases[i].first, cases[i].second);
        blw_timeline_destroy(timeline);
    }
}

TEST(normalised_integers_span_their_range) {
    const struct {
        int type;
        float expected[3];
        const void* data;
        size_t size;
    } cases[] = {
        {GL_BYTE, {-1, -64.0F / 127, 1}, (const int8_t[]){-128, -64, 127}, 3},
        {GL_UNSIGNED_BYTE, {0, 128.0F / 255, 1}, (const uint8_t[]){0, 128, 255}, 3},
        {GL_SHORT, {-1, -16384.0F / 32767, 1}, (const int16_t[]){-32768, -16384, 32767}, 6},
        {GL_UNSIGNED_SHORT, {0, 40000.0F / 65535, 1}, (const uint16_t[]){0, 40000, 65535}, 6},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_parts parts = {0};
        char fields[128];
        ADD_FLOATS(&parts, "SCALAR", 1, 0);
        (void)snprintf(fields, sizeof fields,
                       "'bufferView':%u,'componentType':%d,'normalized':true,'count':3,'type':'SCALAR'",
                       add_view(&parts, cases[i].data, cases[i].size, ""), cases[i].type);
        add_accessor(&parts, fields);
        blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "weights", "LINEAR"));
        const float* expected = cases[i].expected;
        assert_track(timeline, 0, "/nodes/0/weights", 0, expected[0], expected[1], expected[2]);
        blw_timeline_destroy(timeline);
    }
}

TEST(times_and_values_may_be_interleaved) {
    static const float rows[] = {0, 0, 0, 0, NAN, 2, 1, 2, 3};
    gltf_parts parts = {0};
    add_view(&parts, rows, sizeof rows, ",'byteStride':20");
    add_accessor(&parts, "'bufferView':0,'componentType':5126,'count':2,'type':'SCALAR'");
    add_accessor(&parts, "'bufferView':0,'byteOffset':4,'componentType':5126,'count':2,'type':'VEC3'");
    assert_slides(finish_gltf(&parts, slide_body, NULL), (blw_asset_desc){0});
}

static document sparse_slide(const char* base, uint16_t index) {
    gltf_parts parts = {0};
    char fields[256];
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 2);
    add_view(&parts, (const uint16_t[]){7, index}, 4, "");
    add_view(&parts, (const float[]){1, 2, 3}, 12, "");
    add_view(&parts, (const float[]){0, 0, 0, NAN, 8, 8}, 24, "");
    (void)snprintf(fields, sizeof fields,
                   "%s'componentType':5126,'count':2,'type':'VEC3','sparse':{'count':1,"
                   "'indices':{'bufferView':1,'byteOffset':2,'componentType':5123},'values':{'bufferView':2}}",
                   base);
    add_accessor(&parts, fields);
    return finish_gltf(&parts, slide_body, NULL);
}

TEST(sparse_values_replace_a_view_or_zeros) {
    assert_slides(sparse_slide("'bufferView':3,", 1), (blw_asset_desc){0});
    assert_slides(sparse_slide("", 1), (blw_asset_desc){0});
    assert_refused(sparse_slide("", 2), (blw_asset_desc){0}, BLW_ERROR_FORMAT, "accessors[1]: sparse|index 2 is out");
}

TEST(clips_keep_their_index_whatever_their_names_and_channels) {
    document text = slide_gltf();
    replace(&text, "'animations':[",
            "'animations':[{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'path':'scale'}},"
            "{'sampler':0,'target':{'node':0,'path':'glow','extensions':{'ACME_glow':{}}}}]},"
            "{'name':'slide','samplers':[],'channels':[]},");
    blw_timeline* timeline = import_timeline(text);
    assert_int_equal(blw_timeline_clip_count(timeline), 3);
    assert_int_equal(blw_timeline_track_count(timeline), 1);
    assert_string_equal(blw_timeline_clip_info(timeline, 0).name, "");
    assert_int_equal(blw_timeline_clip_info(timeline, 0).length, 0);
    assert_int_equal(blw_timeline_find_clip(timeline, "slide"), 1);
    assert_false(blw_timeline_is_keyed(timeline, 0, 0));
    assert_track(timeline, 0, "/nodes/0/translation", 0, 0.5F, 0, 0);
    assert_track(timeline, 2, "/nodes/0/translation", blw_seconds(2), 1, 2, 3);
    blw_timeline_destroy(timeline);
}

static blw_time length_with_last_key_at(float seconds) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, seconds);
    ADD_FLOATS(&parts, "VEC3", 3, 0, 0, 0, 1, 1, 1);
    blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "scale", "LINEAR"));
    const blw_time length = blw_timeline_clip_info(timeline, 0).length;
    blw_timeline_destroy(timeline);
    return length;
}

TEST(a_time_within_an_ulp_of_a_600th_snaps_to_it) {
    random_source random = {1};
    for (int i = 0; i < 100; i++) {
        const uint32_t step = 1 + random_below(&random, 600 * 600);
        assert_int_equal(length_with_last_key_at((float)step / 600), blw_frames(step, 600));
    }
    /* At 10 s, an ulp is 17.2 ticks. */
    const float one_above = nextafterf(10, 11);
    assert_int_equal(length_with_last_key_at(one_above), blw_seconds(10));
    assert_int_equal(length_with_last_key_at(nextafterf(10, 9)), blw_seconds(10));
    assert_int_equal(length_with_last_key_at(nextafterf(one_above, 11)), blw_seconds(10) + 34);
}

TEST(keys_at_one_time_are_a_jump) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 1, 1, 2);
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 1, 5, 7);
    blw_timeline* timeline = import_timeline(one_channel(&parts, NULL, "weights", "LINEAR"));
    assert_track(timeline, 0, "/nodes/0/weights", blw_seconds(0.5), 0.5F);
    assert_track(timeline, 0, "/nodes/0/weights", blw_seconds(1), 5);
    blw_timeline_destroy(timeline);
}

TEST(events_can_be_added_before_baking) {
    blw_asset* asset = import_asset(slide_gltf());
    blw_timeline_builder* builder = blw_asset_timeline_builder(asset);
    blw_add_event(builder, blw_timeline_builder_find_clip(builder, "slide"), blw_seconds(0.5), 7);
    blw_timeline* timeline = NULL;
    blw_error error;
    assert_ok(blw_timeline_bake(builder, &timeline, &error), error);
    blw_asset_destroy(asset);

    blw_event event = {0};
    blw_event_list list = {.events = &event, .capacity = 1};
    const blw_batch batch = {.now = blw_seconds(1), .count = 1, .started = &(blw_time){0}};
    assert_ok(blw_timeline_events(timeline, &batch, 0, &list, &error), error);
    assert_int_equal(list.count, 1);
    assert_int_equal(event.id, 7);
    blw_timeline_destroy(timeline);
}

TEST(a_bad_field_is_named_with_its_item) {
    static const char* const cases[][3] = {
        {"'input':0", "'input':9", "animations[0] \"slide\": channels[0]: samplers[0]: input is 9|out of range"},
        {"'input':0", "'input':-1", "input is -1"},
        {"'input':0", "'input':0.5", "input is 0.5"},
        {"'input':0", "'input':'0'", "input must be a number"},
        {"'input':0,", "", "input is missing"},
        {"'output':1", "'output':0", "accessors[0]: type is \"SCALAR\" where VEC3"},
        {"'output':1", "'output':1,'interpolation':'CUBICSPLINE'", "accessors[1]|need 6 for CUBICSPLINE"},
        {"'output':1", "'output':1,'interpolation':'SMOOTH'", "interpolation is \"SMOOTH\""},
        {"'sampler':0", "'sampler':1", "sampler is 1|out of range"},
        {"'node':0", "'node':2", "node is 2|out of range"},
        {"'path':'translation'", "'path':'position'", "path is \"position\""},
        {"'channels':[", "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}},", "channels[1]|twice"},
        {"'channels':[", "'channels':[7,", "channels[0] must be an object"},
        {"'count':2", "'count':3", "accessors[0]: it is out of range|bufferViews[0]"},
        {"'count':2", "'count':9007199254740992", "accessors[0]: it is out of range"},
        {"'count':2", "'count':1e30", "accessors[0]: count is 1e+30"},
        {"'count':2", "'count':0", "accessors[0]: count is 0"},
        {"'count':2", "'count':2,'byteOffset':4294967296", "accessors[0]: it is out of range"},
        {"5126", "5124", "componentType is 5124"},
        {"5126", "5123", "must hold floats"},
        {"'bufferView':1", "'bufferView':2", "accessors[1]: bufferView is 2"},
        {"'byteOffset':8", "'byteOffset':12", "bufferViews[1]: it is out of range|buffers[0]"},
        {"'byteOffset':8", "'byteOffset':8,'byteStride':8", "byteStride"},
        {"'byteLength':32", "'byteLength':33", "buffers[0]: it is truncated"},
        {"base64,", "base64,?", "buffers[0]|not base64"},
        {"'uri'", "'url'", "buffers[0]: it has no uri"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        document text = slide_gltf();
        replace(&text, cases[i][0], cases[i][1]);
        assert_refused(text, (blw_asset_desc){0}, BLW_ERROR_FORMAT, cases[i][2]);
    }
}

TEST(a_bad_key_is_named_with_its_channel) {
    static const struct {
        float first_time, second_time, w;
        const char* words;
    } cases[] = {
        {2, 1, 1, "channels[0]: accessors[0]|times go backwards, from 2 s to 1 s at key 1"},
        {0, NAN, 1, "accessors[0]: element 1 is NaN"},
        {0, 1, INFINITY, "accessors[1]: element 1"},
        {0, 1, 0, "animations[0]: channels[0]|zero"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gltf_parts parts = {0};
        ADD_FLOATS(&parts, "SCALAR", 1, cases[i].first_time, cases[i].second_time);
        ADD_FLOATS(&parts, "VEC4", 4, 0, 0, 0, 1, 0, 0, 0, cases[i].w);
        assert_refused(one_channel(&parts, NULL, "rotation", "LINEAR"), (blw_asset_desc){0}, BLW_ERROR_FORMAT,
                       cases[i].words);
    }
}

TEST(weights_must_match_the_morph_targets) {
    gltf_parts parts = {0};
    ADD_FLOATS(&parts, "SCALAR", 1, 0);
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 1);
    const char* nodes = "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'targets':[{},{},{}]}]}]";
    assert_refused(one_channel(&parts, nodes, "weights", "STEP"), (blw_asset_desc){0}, BLW_ERROR_FORMAT,
                   "nodes[0]|2 weights|3 morph targets");
}

static document slide_with(const char* fields) {
    document text = slide_gltf();
    document field_list = {0};
    put_json(&field_list, "%s,'nodes'", fields);
    replace(&text, "'nodes'", field_list.data);
    free(field_list.data);
    return text;
}

TEST(only_extensions_that_may_touch_animation_are_refused) {
    const blw_asset_desc plain = {0};
    assert_slides(slide_with("'extensionsRequired':['KHR_draco_mesh_compression','KHR_mesh_quantization',"
                             "'KHR_texture_basisu','KHR_materials_unlit'],'extensionsUsed':['ACME_anything'],"
                             "'images':[{'uri':'../missing.png'}]"),
                  plain);
    assert_slides(slide_with("'extensionsRequired':['EXT_meshopt_compression','KHR_animation_pointer']"), plain);
    assert_refused(slide_with("'extensionsRequired':['KHR_texture_transform','ACME_splines']"), plain,
                   BLW_ERROR_UNSUPPORTED, "ACME_splines");
    assert_refused(slide_with("'extensionsRequired':['unheard']"), plain, BLW_ERROR_UNSUPPORTED, "unheard");
}

TEST(later_minor_versions_load_and_other_versions_do_not) {
    static const char* const refused[] = {"'1.0'", "'20.0'", "'2.1','minVersion':'2.1'"};
    document text = slide_gltf();
    replace(&text, "'2.0'", "'2.1'");
    assert_slides(text, (blw_asset_desc){0});
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        text = slide_gltf();
        replace(&text, "'2.0'", refused[i]);
        assert_refused(text, (blw_asset_desc){0}, BLW_ERROR_UNSUPPORTED, "only glTF 2.0");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gltf_and_glb_give_the_same_clip),
        cmocka_unit_test(step_keys_hold_until_the_next),
        cmocka_unit_test(cubic_keys_are_in_tangent_value_and_out_tangent),
        cmocka_unit_test(rotations_slerp_the_short_way),
        cmocka_unit_test(morph_weights_default_to_the_nodes_then_the_meshes_then_zero),
        cmocka_unit_test(normalised_integers_span_their_range),
        cmocka_unit_test(times_and_values_may_be_interleaved),
        cmocka_unit_test(sparse_values_replace_a_view_or_zeros),
        cmocka_unit_test(clips_keep_their_index_whatever_their_names_and_channels),
        cmocka_unit_test(a_time_within_an_ulp_of_a_600th_snaps_to_it),
        cmocka_unit_test(keys_at_one_time_are_a_jump),
        cmocka_unit_test(events_can_be_added_before_baking),
        cmocka_unit_test(a_bad_field_is_named_with_its_item),
        cmocka_unit_test(a_bad_key_is_named_with_its_channel),
        cmocka_unit_test(weights_must_match_the_morph_targets),
        cmocka_unit_test(only_extensions_that_may_touch_animation_are_refused),
        cmocka_unit_test(later_minor_versions_load_and_other_versions_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
