/* What a mesh's calls refuse, and what a mesh holds. */
#include "skin/fixture.h"
#include "support/heap.h"

#include <math.h>

static random_mesh source;

/* The change is made to a good mesh of 20 vertices with 4 influences. */
#define assert_mesh_refused(change, code, words)                                                 \
    do {                                                                                         \
        draw_mesh(&(random_source){1}, 20, 4, &source);                                          \
        change;                                                                                  \
        blw_mesh* refused = NULL;                                                                \
        assert_fails(blw_mesh_create(NULL, &source.desc, &refused, &error), error, code, words); \
        assert_null(refused);                                                                    \
    } while (0)

TEST(a_bad_field_is_named) {
    assert_mesh_refused(source.desc.vertex_count = 0, BLW_ERROR_ARGUMENT, "vertex_count is 0");
    assert_mesh_refused(source.desc.vertex_count = BLW_MESH_MAX_VERTICES + 1, BLW_ERROR_LIMIT, "vertex_count");
    assert_mesh_refused(source.desc.influence_count = 9, BLW_ERROR_LIMIT, "influence_count is 9");
    assert_mesh_refused(source.desc.influence_count = 0, BLW_ERROR_ARGUMENT, "need an influence_count");
    assert_mesh_refused(source.desc.target_count = SIZE_MAX, BLW_ERROR_LIMIT, "target_count");
    assert_mesh_refused(source.desc.targets = NULL, BLW_ERROR_ARGUMENT, "targets is NULL");
    assert_mesh_refused(source.desc.positions = NULL, BLW_ERROR_ARGUMENT, "positions is NULL");
    assert_mesh_refused(source.desc.weights = NULL, BLW_ERROR_ARGUMENT, "weights is NULL");
    assert_mesh_refused(source.desc.joints_stride = 6, BLW_ERROR_ARGUMENT, "joints has a stride of 6");
}

TEST(a_bad_number_is_named_with_its_vertex) {
    assert_mesh_refused(source.vertices[19].position.y = NAN, BLW_ERROR_ARGUMENT, "positions[19]");
    assert_mesh_refused(source.vertices[3].normal.z = 2e15f, BLW_ERROR_ARGUMENT, "normals[3]");
    assert_mesh_refused(source.vertices[7].offsets[1][1].x = INFINITY, BLW_ERROR_ARGUMENT, "target 1: normals[7]");
    assert_mesh_refused(source.vertices[5].weights[3] = -1, BLW_ERROR_ARGUMENT, "vertex 5 has a weight of -1");
    assert_mesh_refused(source.vertices[5].weights[0] = NAN, BLW_ERROR_ARGUMENT, "vertex 5 has a weight of");
    assert_mesh_refused(memset(source.vertices[6].weights, 0, sizeof(float[4])), BLW_ERROR_ARGUMENT,
                        "vertex 6 are all 0");
}

#define assert_call_refused(words, ...) \
    assert_fails(deform(mesh, (blw_mesh_deform_desc){.count = 2, __VA_ARGS__}), error, BLW_ERROR_ARGUMENT, words)

TEST(a_bad_call_is_refused_and_writes_nothing) {
    const blw_vec3 points[2] = {{1, 1, 1}, {2, 2, 2}};
    blw_mesh* mesh = create_mesh(NULL, &(blw_mesh_desc){.vertex_count = 2,
                                                        .positions = points,
                                                        .influence_count = 1,
                                                        .joints = (uint16_t[]){0, 2},
                                                        .weights = (float[]){1, 1}});
    const float matrices[2 * 3 * 12] = {1};
    blw_vec3 out[4] = {0};
    assert_call_refused("are all NULL", .first = 0);
    assert_call_refused("the mesh has none", .positions = out, .normals = out);
    assert_call_refused("matrix_count is 2, and the mesh follows joint 2", .positions = out, .matrices = matrices,
                        .matrix_count = 2);
    assert_call_refused("matrices is NULL", .positions = out, .matrix_count = 3);
    assert_call_refused("layout is 7", .positions = out, .matrices = matrices, .matrix_count = 3, .layout = 7);
    assert_call_refused("matrices has a stride of 48", .positions = out, .matrices = matrices, .matrix_count = 3,
                        .matrices_stride = 48);
    assert_call_refused("positions has a stride of 8", .positions = out, .vertex_stride = 8);
    assert_call_refused("positions has a stride of 12", .positions = out, .character_stride = 12);
    assert_call_refused("cannot be BLW_SAME", .positions = out, .character_stride = BLW_SAME);
    assert_call_refused("do not fit in memory", .positions = out, .first = SIZE_MAX / 8);

    blw_mesh_deform_desc desc = {.count = 2, .positions = out};
    assert_fails(blw_mesh_deform(mesh, &desc, &error), error, BLW_ERROR_ARGUMENT, "scratch is NULL");
    desc.scratch = &(char){0};
    desc.scratch_size = 1;
    assert_fails(blw_mesh_deform(mesh, &desc, &error), error, BLW_ERROR_FULL, "scratch_size is 1");
    assert_memory_equal(out, (blw_vec3[4]){0}, sizeof out);
    assert_ok(blw_mesh_deform(mesh, &(blw_mesh_deform_desc){0}, &error), error);
    blw_mesh_destroy(mesh);
}

TEST(joints_and_offsets_that_are_not_used_take_no_room) {
    const blw_vec3 zero = {0};
    blw_mesh_desc desc = {.vertex_count = 1000, .positions = &zero, .positions_stride = BLW_SAME};
    blw_mesh* plain = create_mesh(NULL, &desc);
    desc.influence_count = 2;
    desc.joints = (uint16_t[]){9000, 500};
    desc.weights = (float[]){0, 1};
    desc.joints_stride = desc.weights_stride = BLW_SAME;
    desc.targets = &(blw_morph_target){.positions = &zero, .positions_stride = BLW_SAME};
    desc.target_count = 1;
    blw_mesh* rigged = create_mesh(NULL, &desc);
    const blw_mesh_info info = blw_mesh_get_info(rigged);
    assert_true(info.vertex_count == 1000 && info.matrix_count == 501 && info.target_count == 1 && !info.has_normals);
    assert_int_equal(info.bytes, blw_mesh_get_info(plain).bytes);
    assert_int_equal(blw_mesh_scratch_size(rigged), blw_mesh_scratch_size(plain));
    blw_mesh_destroy(rigged);
    blw_mesh_destroy(plain);
}

static blw_result build(const blw_context* context, void* desc, blw_error* failure) {
    blw_mesh* mesh = NULL;
    const blw_result result = blw_mesh_create(context, desc, &mesh, failure);
    blw_mesh_destroy(mesh);
    return result;
}

TEST(running_out_of_memory_leaks_nothing) {
    draw_mesh(&(random_source){1}, 20, 4, &source);
    assert_survives_every_failed_allocation(build, &source.desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_field_is_named),
        cmocka_unit_test(a_bad_number_is_named_with_its_vertex),
        cmocka_unit_test(a_bad_call_is_refused_and_writes_nothing),
        cmocka_unit_test(joints_and_offsets_that_are_not_used_take_no_room),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
