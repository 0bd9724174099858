#include "billow/cloth.h"
#include "documents.h"
#include "support/heap.h"

#include <stdio.h>

static const blw_asset_desc with_meshes = {.meshes = true, .images = true};

#define ADD_INTEGERS(parts, c_type, component, fields, ...) \
    add_integers(parts, (const c_type[]){__VA_ARGS__}, sizeof((const c_type[]){__VA_ARGS__}), component, fields)

#define assert_floats(got, ...) \
    check_floats(got, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})), __LINE__)

static void add_integers(gltf_parts* parts, const void* values, size_t size, int component, const char* fields) {
    char all[160];
    (void)snprintf(all, sizeof all, "'bufferView':%u,'componentType':%d,%s", add_view(parts, values, size, ""),
                   component, fields);
    add_accessor(parts, all);
}

static void check_floats(const void* got, const float* expected, size_t count, int line) {
    assert_non_null(got);
    for (size_t i = 0; i < count; i++) {
        test_near(((const float*)got)[i], expected[i], 1e-6, __FILE__, line);
    }
}

/* A skinned, morphed and textured square of 2 m, quantised to 100 units, with the scale in its inverse binds. */
static document banner(void) {
    gltf_parts parts = {0};
    ADD_INTEGERS(&parts, int16_t, GL_SHORT, "'count':4,'type':'VEC3'", 0, 0, 0, 100, 0, 0, 0, -100, 0, 100, -100, 0);
    ADD_INTEGERS(&parts, int8_t, GL_BYTE, "'count':4,'type':'VEC3','normalized':true", 0, 0, 127, 0, 0, 127, 0, 0, 127,
                 0, -127, 0);
    ADD_INTEGERS(&parts, uint8_t, GL_UNSIGNED_BYTE, "'count':6,'type':'SCALAR'", 0, 2, 1, 1, 2, 3);
    ADD_INTEGERS(&parts, uint8_t, GL_UNSIGNED_BYTE, "'count':4,'type':'VEC4'", 0, 255, 255, 255, 1, 0, 0, 0, 0, 1, 0, 0,
                 1, 0, 0, 0);
    ADD_INTEGERS(&parts, uint8_t, GL_UNSIGNED_BYTE, "'count':4,'type':'VEC4','normalized':true", 255, 0, 0, 0, 255, 0,
                 0, 0, 51, 204, 0, 0, 255, 0, 0, 0);
    ADD_FLOATS(&parts, "VEC2", 2, 0, 0, 1, 0, 0, 1, 1, 1);
    ADD_FLOATS(&parts, "VEC3", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5F, 0.5F, 0.5F);
    ADD_FLOATS(&parts, "MAT4", 16, 0.02F, 0, 0, 0, 0, 0.02F, 0, 0, 0, 0, 0.02F, 0, 0, 0, 0, 1, 0.02F, 0, 0, 0, 0, 0.02F,
               0, 0, 0, 0, 0.02F, 0, -2, 0, 0, 1);
    add_view(&parts, (const uint8_t[]){3}, 1, "");
    add_view(&parts, (const float[]){0, 0, 7}, 12, "");
    add_view(&parts, "picture", 7, "");
    add_accessor(&parts, "'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,"
                         "'indices':{'bufferView':8,'componentType':5121},'values':{'bufferView':9}}");
    return finish_gltf(
        &parts,
        "'nodes':[{'mesh':0,'skin':0},{'name':'left','children':[2]},{'name':'right','translation':[2,0,0]}],"
        "'skins':[{'joints':[1,2],'inverseBindMatrices':7}],"
        "'meshes':[{'weights':[0.25,0.5],'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'JOINTS_0':3,"
        "'WEIGHTS_0':4,'TEXCOORD_1':5,'COLOR_0':6},'indices':2,'material':0,'targets':[{'POSITION':8},{'NORMAL':6}]}]}]"
        ","
        "'materials':[{'doubleSided':true,'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.25,1,0.75],"
        "'baseColorTexture':{'index':0,'texCoord':1}}}],'textures':[{'source':1}],"
        "'images':[{'uri':'rough%20map.png'},{'bufferView':10}]",
        NULL);
}

static document edited_banner(const char* old_json, const char* new_json) {
    document text = banner();
    replace(&text, old_json, new_json);
    return text;
}

TEST(a_primitive_gives_all_its_arrays_decoded) {
    blw_asset* asset = import_with(banner(), with_meshes);
    const blw_node_info node = blw_asset_node_info(asset, 0);
    const blw_primitive primitive = blw_asset_primitive(asset, 0, 0);
    const blw_mesh_desc vertices = primitive.vertices;
    assert_warns(asset, NULL);
    assert_true(node.mesh == 0 && node.skin == 0 && node.primitive_count == 1 && node.morph_weight_count == 2);
    assert_floats(node.morph_weights, 0.25F, 0.5F);
    assert_true(vertices.vertex_count == 4 && vertices.influence_count == 4 && vertices.target_count == 2);
    assert_floats(vertices.positions + 3, 100, -100, 0);
    assert_floats(vertices.normals + 2, 0, 0, 1, 0, -1, 0);
    assert_memory_equal(vertices.joints, ((const uint16_t[]){0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}), 24);
    assert_floats(vertices.weights + 8, 0.2F, 0.8F, 0, 0);
    assert_floats(vertices.targets[0].positions + 2, 0, 0, 0, 0, 0, 7);
    assert_floats(vertices.targets[1].normals, 1, 0, 0);
    assert_true(vertices.targets[0].normals == NULL && vertices.targets[1].positions == NULL);
    assert_true(primitive.skin == 0 && primitive.mode == BLW_PRIMITIVE_TRIANGLES && primitive.index_count == 6);
    assert_memory_equal(primitive.indices, ((const uint32_t[]){0, 2, 1, 1, 2, 3}), 24);
    assert_floats(&primitive.base_colour, 0.5F, 0.25F, 1, 0.75F);
    assert_floats(primitive.colours, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0.5F, 0.5F, 0.5F, 1);
    assert_floats(primitive.texcoords, 0, 0, 1, 0, 0, 1, 1, 1);
    assert_true(primitive.double_sided && primitive.image == 1);
    assert_int_equal(blw_asset_image_info(asset, 1).size, 7);
    assert_memory_equal(blw_asset_image_info(asset, 1).data, "picture", 7);
    assert_int_equal(blw_asset_find_image(asset, "rough map.png"), 0);
    assert_null(blw_asset_image_info(asset, 0).data);
    assert_null(blw_asset_image_info(asset, 2).name);
    assert_int_equal(blw_asset_primitive(asset, 0, 1).vertices.vertex_count, 0);
    assert_int_equal(blw_asset_primitive(asset, 1, 0).vertices.vertex_count, 0);
    assert_int_equal(blw_asset_primitive(asset, 9, 0).vertices.vertex_count, 0);
    blw_asset_destroy(asset);
}

TEST(meshes_are_not_looked_at_unless_asked_for) {
    blw_asset* asset = import_asset(edited_banner("'POSITION':0", "'POSITION':99"));
    const blw_node_info node = blw_asset_node_info(asset, 0);
    assert_true(node.mesh == 0 && node.skin == 0 && node.primitive_count == 0 && node.morph_weights == NULL);
    assert_int_equal(blw_asset_image_count(asset), 0);
    assert_warns(asset, NULL);
    blw_asset_destroy(asset);
}

TEST(nodes_share_a_mesh_and_keep_their_own_skin_and_weights) {
    blw_asset* asset = import_with(edited_banner("'name':'left'", "'mesh':0,'weights':[1,0]"), with_meshes);
    const blw_primitive rigid = blw_asset_primitive(asset, 1, 0);
    assert_ptr_equal(rigid.vertices.positions, blw_asset_primitive(asset, 0, 0).vertices.positions);
    assert_true(rigid.skin == BLW_NONE && rigid.vertices.influence_count == 0);
    assert_floats(blw_asset_node_info(asset, 1).morph_weights, 1, 0);
    assert_warns(asset, "nodes[1]|no skin");
    blw_asset_destroy(asset);
}

TEST(every_topology_becomes_a_list) {
    static const struct {
        const char* fields;
        blw_primitive_mode mode;
        const char* indices;
    } cases[] = {
        {"'mode':0", BLW_PRIMITIVE_POINTS, "0123"},      {"'mode':1", BLW_PRIMITIVE_LINES, "0123"},
        {"'mode':2", BLW_PRIMITIVE_LINES, "01122330"},   {"'mode':3", BLW_PRIMITIVE_LINES, "011223"},
        {"'mode':4", BLW_PRIMITIVE_TRIANGLES, "012"},    {"'mode':5", BLW_PRIMITIVE_TRIANGLES, "012132"},
        {"'mode':6", BLW_PRIMITIVE_TRIANGLES, "120230"}, {"'indices':2,'mode':3", BLW_PRIMITIVE_LINES, "0221111223"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_asset* asset = import_with(edited_banner("'indices':2", cases[i].fields), with_meshes);
        const blw_primitive primitive = blw_asset_primitive(asset, 0, 0);
        assert_int_equal(primitive.mode, cases[i].mode);
        assert_int_equal(primitive.index_count, strlen(cases[i].indices));
        for (size_t j = 0; j < primitive.index_count; j++) {
            assert_int_equal(primitive.indices[j], cases[i].indices[j] - '0');
        }
        assert_warns(asset, primitive.index_count == 3 ? "no whole triangle" : NULL);
        blw_asset_destroy(asset);
    }
}

/* A quarter turn takes u to -v, as in the extension's own example. */
TEST(the_texture_transform_is_applied) {
    blw_asset* asset =
        import_with(edited_banner("'texCoord':1", "'extensions':{'KHR_texture_transform':{'texCoord':1,"
                                                  "'offset':[0,1],'rotation':1.57079632679,'scale':[0.5,0.25]}}"),
                    with_meshes);
    assert_floats(blw_asset_primitive(asset, 0, 0).texcoords, 0, 1, 0, 0.5F, 0.25F, 1, 0.25F, 0.5F);
    blw_asset_destroy(asset);
}

/* One vertex, whose influence i is on joint i. */
static blw_asset* import_weights(const float* weights, unsigned set_count) {
    gltf_parts parts = {0};
    document body = {0};
    ADD_FLOATS(&parts, "VEC3", 3, 0, 0, 0);
    put_json(&body, "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0,0,0,0,0,0,0,0,0,0,0,0,0]}],"
                    "'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0");
    for (size_t set = 0; set < set_count; set++) {
        const uint16_t joints[] = {(uint16_t)(4 * set + 1), (uint16_t)(4 * set + 2), (uint16_t)(4 * set + 3),
                                   (uint16_t)(4 * set + 4)};
        add_integers(&parts, joints, sizeof joints, GL_UNSIGNED_SHORT, "'count':1,'type':'VEC4'");
        add_floats(&parts, "VEC4", 4, weights + 4 * set, 4);
        put_json(&body, ",'JOINTS_%zu':%zu,'WEIGHTS_%zu':%zu", set, 2 * set + 1, set, 2 * set + 2);
    }
    put_json(&body, "}}]}]");
    blw_asset* asset = import_with(finish_gltf(&parts, body.data, NULL), with_meshes);
    free(body.data);
    return asset;
}

TEST(weights_are_repaired_with_a_warning) {
    static const struct {
        unsigned set_count;
        float given[12];
        float by_influence[12];
        const char* words;
    } cases[] = {
        {2, {0.25F, 0, 0, 0, 0, 0.25F, 0, 0.5F}, {0.25F, 0, 0, 0, 0, 0.25F, 0, 0.5F}, NULL},
        {3, {0.5F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5F}, {0.5F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5F}, NULL},
        {3,
         {2, 2, 1, 2, 2, 2, 2, 2, 0.5F, 6},
         {0.1F, 0.1F, 0, 0.1F, 0.1F, 0.1F, 0.1F, 0.1F, 0, 0.3F},
         "more than eight"},
        {1, {1, 3}, {0.25F, 0.75F}, "do not add up to 1"},
        {1, {-1, 1}, {0, 1}, "negative"},
        {1, {0}, {1}, "no weight"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_asset* asset = import_weights(cases[i].given, cases[i].set_count);
        const blw_mesh_desc vertices = blw_asset_primitive(asset, 0, 0).vertices;
        float by_joint[13] = {0};
        for (size_t j = 0; j < vertices.influence_count; j++) {
            by_joint[vertices.joints[j]] += vertices.weights[j];
        }
        check_floats(by_joint + 1, cases[i].by_influence, 12, __LINE__);
        assert_warns(asset, cases[i].words);
        blw_asset_destroy(asset);
    }
}

TEST(a_bad_mesh_is_named) {
    static const char* const cases[][3] = {
        {"'indices':2", "'indices':0", "meshes[0]: primitives[0]: indices: accessors[0]|SCALAR"},
        {"'bufferView':2,", "'bufferView':3,", "primitives[0]: indices: index 1 is 255|out of range|4 vertices"},
        {"5121,'count':6", "5120,'count':6", "indices|unsigned integers"},
        {"'joints':[1,2]", "'joints':[1]", "nodes[0]|vertex 1 has the joint 1|out of range|skins[0] has 1 joints"},
        {"'count':4,'type':'VEC3','normalized'", "'count':3,'type':'VEC3','normalized'",
         "NORMAL|3 elements|4 vertices"},
        {"'WEIGHTS_0':4,", "", "WEIGHTS_0 is missing"},
        {"{'POSITION':8}", "{'POSITION':5}", "targets[0]: POSITION|VEC2"},
        {"'indices':2", "'mode':7", "mode is 7"},
        {"'mesh':0", "'mesh':1", "nodes[0]: mesh is 1|out of range"},
        {"'skin':0", "'skin':1", "nodes[0]: skin is 1|out of range"},
        {"[0.25,0.5]", "[0.25]", "meshes[0]: weights must have 2"},
        {"'primitives':[", "'primitives':[{'attributes':{'POSITION':0},'targets':[{}]},",
         "primitives[1]|2 morph targets"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(edited_banner(cases[i][0], cases[i][1]), with_meshes, BLW_ERROR_FORMAT, cases[i][2]);
    }
    document text = edited_banner("'joints':[1,2]", "'joints':[1]");
    replace(&text, "'primitives':[", "'primitives':[{'attributes':{}},");
    assert_refused(text, with_meshes, BLW_ERROR_FORMAT, "primitives[1]: vertex 1 has the joint 1");
}

TEST(what_a_mesh_can_do_without_is_a_warning) {
    static const char* const cases[][3] = {
        {"'source':1", "'source':0", "images[0]|rough map.png|left out"},
        {"'source':1", "'source':2", "primitives[0]: materials[0]: textures[0]: source is 2"},
        {"'material':0", "'material':1", "material is 1"},
        {"'texCoord':1", "'texCoord':0", "needs TEXCOORD_0"},
        {"'COLOR_0':6", "'COLOR_0':5", "COLOR_0|no vertex colours"},
        {"'primitives':[", "'primitives':[{'attributes':{'NORMAL':1}},", "primitives[0]: it has no positions"},
        {"'primitives':[",
         "'primitives':[{'attributes':{'POSITION':8},'extensions':{'KHR_draco_mesh_compression':{}}},", "Draco"},
        {"'skin':0", "'skin':0,'extensions':{'EXT_mesh_gpu_instancing':{}}", "instancing"},
        {"'source':1", "'extensions':{'EXT_texture_webp':{'source':1}}", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_asset* asset = import_with(edited_banner(cases[i][0], cases[i][1]), with_meshes);
        assert_int_equal(blw_asset_node_info(asset, 0).primitive_count, 1);
        assert_floats(blw_asset_primitive(asset, 0, 0).vertices.positions + 1, 100, 0, 0);
        assert_warns(asset, cases[i][2]);
        blw_asset_destroy(asset);
    }
}

TEST(the_limit_on_meshes_admits_its_own_value_and_no_more) {
    /* Positions, normals, joints, weights, texture coordinates, colours and two targets; indices; morph weights. */
    blw_asset_desc desc = {.meshes = true, .limits.max_mesh_numbers = 4 * (3 + 3 + 4 + 4 + 2 + 4 + 3 + 3) + 6 + 2};
    blw_asset_destroy(import_with(banner(), desc));
    desc.limits.max_mesh_numbers--;
    assert_refused(banner(), desc, BLW_ERROR_LIMIT, "max_mesh_numbers");
    document huge = edited_banner("'bufferView':0,'componentType':5122,'count':4", "'componentType':5122,'count':1e15");
    assert_refused(huge, with_meshes, BLW_ERROR_LIMIT, "BLW_MESH_MAX_VERTICES");
}

/* The first two vertices are pinned, each to its own bone. The matrices are those of a skin whose right joint is 1 m
 * up. */
TEST(cloth_has_true_lengths_and_follows_the_skins_matrices) {
    static const float bones[] = {0.02F, 0, 0, 0, 0, 0.02F, 0, 0, 0, 0, 0.02F, 0,
                                  0.02F, 0, 0, 0, 0, 0.02F, 0, 1, 0, 0, 0.02F, 0};
    blw_asset* asset = import_with(banner(), with_meshes);
    blw_cloth_shape* shape = NULL;
    blw_error error;
    const blw_cloth_shape_desc pins = {.pins = (const uint32_t[]){0, 1}, .pin_count = 2};
    assert_ok(blw_asset_create_cloth_shape(asset, 0, 0, &pins, &shape, &error), error);
    blw_asset_destroy(asset);
    blw_cloth_batch* batch = NULL;
    assert_ok(blw_cloth_batch_create(NULL, &(blw_cloth_batch_desc){.shape = shape, .capacity = 1}, &batch, &error),
              error);
    assert_ok(blw_cloth_add(batch, NULL, NULL, &error), error);
    blw_vec3 positions[4];
    const blw_cloth_output output = {.positions = positions};
    assert_ok(blw_cloth_batch_write(batch, &output, 1, 0, 1, &error), error);
    assert_floats(positions, 0, 0, 0, 2, 0, 0, 0, -2, 0, 2, -2, 0);
    const blw_cloth_step_desc step = {
        .count = 1, .step = blw_frames(1, 60), .bones = bones, .bone_count = 2, .output = &output};
    assert_ok(blw_cloth_batch_step(batch, &step, &error), error);
    assert_floats(positions, 0, 0, 0, 2, 1, 0);
    blw_cloth_batch_destroy(batch);
    blw_cloth_shape_destroy(shape);
}

TEST(cloth_needs_a_primitive_of_triangles) {
    blw_asset* asset = import_with(edited_banner("'indices':2", "'mode':0"), with_meshes);
    blw_asset* bare = import_asset(banner());
    blw_cloth_shape* shape = NULL;
    blw_error error;
    const blw_cloth_shape_desc rope = {.rope = &(blw_cloth_rope){0}};
    assert_fails(blw_asset_create_cloth_shape(asset, 0, 0, NULL, &shape, &error), error, BLW_ERROR_ARGUMENT,
                 "not triangles");
    assert_fails(blw_asset_create_cloth_shape(asset, 0, 1, NULL, &shape, &error), error, BLW_ERROR_NOT_FOUND,
                 "no primitive 1");
    assert_fails(blw_asset_create_cloth_shape(asset, 0, 0, &rope, &shape, &error), error, BLW_ERROR_ARGUMENT,
                 "geometry");
    assert_fails(blw_asset_create_cloth_shape(bare, 0, 0, NULL, &shape, &error), error, BLW_ERROR_ARGUMENT,
                 "desc.meshes");
    blw_asset_destroy(asset);
    blw_asset_destroy(bare);
}

static blw_result make_cloth(const blw_context* context, void* user, blw_error* error) {
    const document* text = user;
    const blw_asset_desc desc = {.data = text->data, .size = text->size, .meshes = true, .images = true};
    blw_asset* asset = NULL;
    blw_cloth_shape* shape = NULL;
    blw_result result = blw_asset_create(context, &desc, &asset, error);
    result = result != BLW_OK ? result : blw_asset_create_cloth_shape(asset, 0, 0, NULL, &shape, error);
    blw_cloth_shape_destroy(shape);
    blw_asset_destroy(asset);
    return result;
}

TEST(meshes_survive_every_failed_allocation) {
    document texts[] = {banner(), edited_banner("'source':1", "'source':0")};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_survives_every_failed_allocation(make_cloth, &texts[i]);
        free(texts[i].data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_primitive_gives_all_its_arrays_decoded),
        cmocka_unit_test(meshes_are_not_looked_at_unless_asked_for),
        cmocka_unit_test(nodes_share_a_mesh_and_keep_their_own_skin_and_weights),
        cmocka_unit_test(every_topology_becomes_a_list),
        cmocka_unit_test(the_texture_transform_is_applied),
        cmocka_unit_test(weights_are_repaired_with_a_warning),
        cmocka_unit_test(a_bad_mesh_is_named),
        cmocka_unit_test(what_a_mesh_can_do_without_is_a_warning),
        cmocka_unit_test(the_limit_on_meshes_admits_its_own_value_and_no_more),
        cmocka_unit_test(cloth_has_true_lengths_and_follows_the_skins_matrices),
        cmocka_unit_test(cloth_needs_a_primitive_of_triangles),
        cmocka_unit_test(meshes_survive_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
