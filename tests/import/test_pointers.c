/* KHR_animation_pointer. */
#include "documents.h"
#include "support/heap.h"

/* The slide, with more channels before its own. Sampler 1 is 4 s of scalars; 2 of VEC2; 3 of VEC4; 4 goes backwards. */
static document slide_with_pointers(const char* const* pointers, const int* samplers, size_t count) {
    gltf_parts parts = slide_parts();
    ADD_FLOATS(&parts, "SCALAR", 1, 0, 4);
    ADD_FLOATS(&parts, "SCALAR", 1, 8, 0);
    ADD_FLOATS(&parts, "VEC2", 2, 0, 0, 2, 4);
    ADD_FLOATS(&parts, "VEC4", 4, 0, 0, 0, 1, 0, 1, 0, 0);
    document text = finish_gltf(&parts, slide_body, NULL);
    document channels = {0};
    put_json(&channels, "'channels':[");
    for (size_t i = 0; i < count; i++) {
        put_json(&channels,
                 "{'sampler':%d,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}},",
                 samplers[i], pointers[i]);
    }
    replace(&text, "'channels':[", channels.data);
    free(channels.data);
    replace(&text, "'output':1}",
            "'output':1},{'input':2,'output':3},{'input':2,'output':4},{'input':2,'output':5},{'input':3,'output':3}");
    replace(&text, "}}]}]",
            "}}]},{'name':'still','samplers':[{'input':0,'output':1}],"
            "'channels':[{'sampler':0,'target':{'node':1,'path':'scale'}}]}]");
    replace(&text, "'nodes':[{",
            "'materials':[{'alphaCutoff':0.125,'extras':{'a/b~':[3,5],'on':true}}],"
            "'meshes':[{'weights':[0.5,0.75]}],'nodes':[{'mesh':0,");
    return text;
}

static document slide_with_pointer(const char* pointer, int sampler) {
    return slide_with_pointers(&pointer, &sampler, 1);
}

TEST(a_pointer_to_a_nodes_property_is_its_track_after_the_ordinary_ones) {
    static const char* const pointers[] = {"/materials/0/alphaCutoff", "/nodes/0/rotation", "/nodes/1/scale"};
    blw_asset* asset = import_asset(slide_with_pointers(pointers, (const int[]){1, 3, 0}, 3));
    assert_warns(asset, NULL);
    assert_int_equal(blw_asset_node_info(asset, 0).translation, 0);
    assert_int_equal(blw_asset_node_info(asset, 1).scale, 1);
    assert_int_equal(blw_asset_node_info(asset, 0).rotation, 3);
    blw_timeline* timeline = bake_and_destroy(asset);
    assert_int_equal(blw_timeline_track_count(timeline), 4);
    assert_int_equal(blw_timeline_find_track(timeline, pointers[0]), 2);
    assert_int_equal(blw_timeline_track_info(timeline, 3).type, BLW_TYPE_QUAT);
    assert_track(timeline, 0, "/nodes/0/rotation", blw_seconds(1), 0, 0.382683F, 0, 0.92388F);
    assert_track(timeline, 0, "/nodes/1/scale", blw_seconds(1), 0.5F, 1, 1.5F);
    blw_timeline_destroy(timeline);
}

TEST(any_other_pointer_is_a_track_that_counts_in_the_length) {
    static const struct {
        const char* pointer;
        int sampler;
        blw_value_type type;
        float unkeyed[4];
    } cases[] = {
        {"/materials/0/alphaCutoff", 1, BLW_TYPE_FLOAT, {0.125F}},
        {"/materials/0/pbrMetallicRoughness/roughnessFactor", 1, BLW_TYPE_FLOAT, {1}},
        {"/materials/0/pbrMetallicRoughness/baseColorFactor", 3, BLW_TYPE_VEC4, {1, 1, 1, 1}},
        {"/materials/0/normalTexture/extensions/KHR_texture_transform/offset", 2, BLW_TYPE_VEC2, {0, 0}},
        {"/materials/0/extras/a~1b~0", 2, BLW_TYPE_VEC2, {3, 5}},
        {"/materials/0/extras/on", 1, BLW_TYPE_FLOAT, {1}},
        {"/nodes/0/weights/1", 1, BLW_TYPE_FLOAT, {0.75F}},
    };
    static const float half_way[][4] = {{0}, {4}, {1, 2}, {0, 0.5F, 0, 0.5F}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_timeline* timeline = import_timeline(slide_with_pointer(cases[i].pointer, cases[i].sampler));
        const blw_track_info track = blw_timeline_track_info(timeline, 2);
        assert_string_equal(track.name, cases[i].pointer);
        assert_int_equal(track.type, cases[i].type);
        assert_int_equal(blw_timeline_clip_info(timeline, 0).length, blw_seconds(4));
        check_track(timeline, 0, track.name, blw_seconds(2), half_way[cases[i].sampler], track.size, __FILE__,
                    __LINE__);
        check_track(timeline, 1, track.name, 0, cases[i].unkeyed, track.size, __FILE__, __LINE__);
        blw_timeline_destroy(timeline);
    }
}

TEST(a_pointer_to_a_matrix_is_a_track_of_its_floats) {
    static const char* const types[] = {"MAT2", "MAT3", "MAT4"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        const size_t width = (i + 2) * (i + 2);
        float keys[32] = {0};
        for (size_t k = 0; k < width; k++) {
            keys[width + k] = 2 * (float)k;
        }
        gltf_parts parts = slide_parts();
        add_floats(&parts, types[i], width, keys, 2 * width);
        blw_timeline* timeline = import_timeline(
            finish_gltf(&parts,
                        "'animations':[{'samplers':[{'input':0,'output':2}],'channels':[{'sampler':0,'target':"
                        "{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'/extras/m'}}}}]}]",
                        NULL));
        assert_int_equal(blw_timeline_track_info(timeline, 0).size, width * sizeof(float));
        const blw_batch batch = {.count = 1, .elapsed = &(blw_time){blw_seconds(1)}};
        float sampled[16];
        blw_error error;
        assert_ok(blw_timeline_sample(timeline, &batch, &(blw_output){.data = sampled}, 1, &error), error);
        for (size_t k = 0; k < width; k++) {
            assert_near(sampled[k], (double)k, 1e-5);
        }
        blw_timeline_destroy(timeline);
    }
}

TEST(a_bad_pointer_channel_is_a_warning_and_changes_nothing) {
    static const struct {
        const char* pointer;
        int sampler;
        const char* words;
    } cases[] = {
        {"/nodes/0/translation", 0, "animations[0] \"slide\": channels[0]|animated twice|ignored"},
        {"/nodes/2/scale", 0, "out of range"},
        {"/nodes/0/rotation", 0, "where VEC4 is needed"},
        {"/nodes/0/weights", 1, "weights must have 1 numbers"},
        {"materials", 1, "does not begin with /"},
        {"/cameras/0/perspective/yfov", 4, "times go backwards"},
        {"/cameras/0/perspective/yfov", 5, "sampler is 5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_asset* asset = import_asset(slide_with_pointer(cases[i].pointer, cases[i].sampler));
        assert_warns(asset, cases[i].words);
        blw_timeline* timeline = bake_and_destroy(asset);
        assert_int_equal(blw_timeline_track_count(timeline), 2);
        assert_int_equal(blw_timeline_clip_info(timeline, 0).length, blw_seconds(2));
        blw_timeline_destroy(timeline);
    }
}

TEST(a_pointers_keys_count_against_the_limit) {
    const blw_asset_desc desc = {.limits.max_numbers = 2 * 8 + 3};
    assert_refused(slide_with_pointer("/x", 1), desc, BLW_ERROR_LIMIT, "max_numbers");
}

TEST(pointers_survive_every_failed_allocation) {
    static const char* const pointers[] = {"/materials/0/alphaCutoff", "/nodes/0/rotation", "/nodes/9/scale"};
    document text = slide_with_pointers(pointers, (const int[]){1, 3, 0}, 3);
    assert_survives_every_failed_allocation(import_and_destroy, &text);
    free(text.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pointer_to_a_nodes_property_is_its_track_after_the_ordinary_ones),
        cmocka_unit_test(any_other_pointer_is_a_track_that_counts_in_the_length),
        cmocka_unit_test(a_pointer_to_a_matrix_is_a_track_of_its_floats),
        cmocka_unit_test(a_bad_pointer_channel_is_a_warning_and_changes_nothing),
        cmocka_unit_test(a_pointers_keys_count_against_the_limit),
        cmocka_unit_test(pointers_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
