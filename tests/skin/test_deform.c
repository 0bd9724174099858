/* What morphing and skinning give: against the model, and on every backend against scalar. */
#include "skin/fixture.h"
#include "support/harness.h"
#include "support/heap.h"

#include <math.h>

enum {
    CHARACTERS = 11 /* A set of lanes and some over, on every backend. */
};

typedef struct output_vertex {
    blw_vec3 position;
    float untouched;
    blw_vec3 normal;
} output_vertex;

typedef struct crowd {
    float matrices[CHARACTERS][JOINTS * 16];
    float morph_weights[CHARACTERS][TARGETS];
    output_vertex vertices[CHARACTERS][MAX_VERTICES];
    blw_bounds bounds[CHARACTERS];
} crowd;

static blw_mesh_deform_desc draw_crowd(random_source* random, crowd* self) {
    memset(self, 0, sizeof *self);
    for (size_t i = 0; i < CHARACTERS; i++) {
        draw_numbers(random, self->matrices[i], COUNT_OF(self->matrices[i]));
        draw_numbers(random, self->morph_weights[i], TARGETS);
    }
    return (blw_mesh_deform_desc){.count = CHARACTERS,
                                  .matrices = self->matrices[0],
                                  .matrices_stride = sizeof self->matrices[0],
                                  .matrix_count = JOINTS,
                                  .morph_weights = self->morph_weights[0],
                                  .positions = &self->vertices[0]->position,
                                  .normals = &self->vertices[0]->normal,
                                  .vertex_stride = sizeof(output_vertex),
                                  .character_stride = sizeof self->vertices[0],
                                  .bounds = self->bounds};
}

static void assert_vector(blw_vec3 got, const double* expected, double scale, double tolerance) {
    assert_near(got.x, expected[0] * scale, tolerance);
    assert_near(got.y, expected[1] * scale, tolerance);
    assert_near(got.z, expected[2] * scale, tolerance);
}

static void assert_as_modelled(const random_mesh* source, const crowd* self, const blw_mesh_deform_desc* desc,
                               size_t i) {
    blw_bounds box = {self->vertices[i]->position, self->vertices[i]->position};
    for (size_t v = 0; v < source->desc.vertex_count; v++) {
        const model_vertex expected =
            model_deform(source, v, desc->matrices != NULL ? self->matrices[i] : NULL, desc->layout,
                         desc->morph_weights != NULL ? self->morph_weights[i] : NULL);
        const double length = hypot(hypot(expected.normal[0], expected.normal[1]), expected.normal[2]);
        const double scale = desc->unit_normals && length > 0 ? 1 / length : 1;
        const blw_vec3 at = self->vertices[i][v].position;
        assert_vector(at, expected.position, 1, 2e-6);
        assert_vector(self->vertices[i][v].normal, expected.normal, scale, 2e-6 * scale);
        assert_true(self->vertices[i][v].untouched == 0);
        box.min = (blw_vec3){fminf(box.min.x, at.x), fminf(box.min.y, at.y), fminf(box.min.z, at.z)};
        box.max = (blw_vec3){fmaxf(box.max.x, at.x), fmaxf(box.max.y, at.y), fmaxf(box.max.z, at.z)};
    }
    assert_memory_equal(&self->bounds[i], &box, sizeof box);
}

TEST(every_option_agrees_with_the_model) {
    static random_mesh source;
    static crowd self;
    random_source random = {1};
    for (uint32_t trial = 0; trial < 16 * (BLW_MESH_MAX_INFLUENCES + 1); trial++) {
        draw_mesh(&random, 1 + random_below(&random, MAX_VERTICES), trial / 16, &source);
        blw_mesh* mesh = create_mesh(NULL, &source.desc);
        blw_mesh_deform_desc desc = draw_crowd(&random, &self);
        desc.layout = trial & 1 ? BLW_MATRIX_4X4 : BLW_MATRIX_3X4;
        desc.unit_normals = (trial & 2) != 0;
        desc.morph_weights = trial & 4 ? NULL : desc.morph_weights;
        if (trial & 8) {
            desc.matrices = NULL;
            desc.matrix_count = 0;
        }
        assert_ok(deform(mesh, desc), error);
        for (size_t i = 0; i < CHARACTERS; i++) {
            assert_as_modelled(&source, &self, &desc, i);
        }
        blw_mesh_destroy(mesh);
    }
}

TEST(an_index_list_deforms_its_characters_alone_with_the_same_bits) {
    static random_mesh source;
    static crowd all;
    static crowd listed;
    const uint32_t list[] = {CHARACTERS, 7, 2, 10, 0, 5, 9, 3, 1, 8, 6};
    draw_mesh(&(random_source){4}, MAX_VERTICES, 4, &source);
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        blw_mesh* mesh = create_mesh(&(blw_context){.backend = test_backend(i)}, &source.desc);
        assert_ok(deform(mesh, draw_crowd(&(random_source){5}, &all)), error);
        blw_mesh_deform_desc desc = draw_crowd(&(random_source){5}, &listed);
        desc.indices = list;
        desc.entity_count = CHARACTERS;
        assert_fails(deform(mesh, desc), error, BLW_ERROR_ARGUMENT, "indices[0] is 11");
        desc.first = 1;
        desc.count = COUNT_OF(list) - 1;
        assert_ok(deform(mesh, desc), error);

        /* Character 4 is not listed. */
        memset(all.vertices[4], 0, sizeof all.vertices[4]);
        memset(&all.bounds[4], 0, sizeof all.bounds[4]);
        assert_memory_equal(&listed, &all, sizeof all);
        blw_mesh_destroy(mesh);
    }
}

TEST(with_no_matrices_or_weights_the_mesh_comes_back_exactly) {
    static random_mesh source;
    draw_mesh(&(random_source){2}, MAX_VERTICES, BLW_MESH_MAX_INFLUENCES, &source);
    blw_mesh* mesh = create_mesh(NULL, &source.desc);
    blw_vec3 positions[2][MAX_VERTICES];
    assert_ok(deform(mesh, (blw_mesh_deform_desc){.count = 2, .positions = positions[0]}), error);
    for (size_t v = 0; v < MAX_VERTICES; v++) {
        assert_memory_equal(&positions[1][v], &source.vertices[v].position, sizeof(blw_vec3));
    }
    blw_mesh_destroy(mesh);
}

TEST(a_rigid_mesh_follows_one_joint_of_a_palette_and_inputs_may_be_shared) {
    const blw_vec3 corners[] = {{0, 0, 0}, {1, 2, 3}};
    const blw_vec3 lift[] = {{0, 0, 0}, {0, 4, 0}};
    blw_mesh* mesh = create_mesh(NULL, &(blw_mesh_desc){.vertex_count = 2,
                                                        .positions = corners,
                                                        .targets = &(blw_morph_target){.positions = lift},
                                                        .target_count = 1});
    /* Joint 1 of character 1 turns a quarter about z, and moves 10 along x. */
    const float palettes[2][2][12] = {[1][1] = {0, -1, 0, 10, 1, 0, 0, 0, 0, 0, 1, 0}};
    blw_bounds bounds[2] = {0};
    assert_ok(deform(mesh, (blw_mesh_deform_desc){.first = 1,
                                                  .count = 1,
                                                  .matrices = palettes[0][1],
                                                  .matrices_stride = sizeof palettes[0],
                                                  .matrix_count = 1,
                                                  .morph_weights = &(float){0.5f},
                                                  .morph_weights_stride = BLW_SAME,
                                                  .bounds = bounds}),
              error);
    const blw_bounds expected[2] = {[1] = {{6, 0, 0}, {10, 1, 3}}};
    assert_memory_equal(bounds, expected, sizeof bounds);
    blw_mesh_destroy(mesh);
}

TEST(a_bad_number_spoils_one_character_and_leaves_it_finite) {
    static random_mesh source;
    static crowd clean;
    static crowd spoiled;
    draw_mesh(&(random_source){3}, MAX_VERTICES, 4, &source);
    blw_mesh* mesh = create_mesh(NULL, &source.desc);
    assert_ok(deform(mesh, draw_crowd(&(random_source){4}, &clean)), error);
    const blw_mesh_deform_desc desc = draw_crowd(&(random_source){4}, &spoiled);
    spoiled.matrices[2][5] = spoiled.morph_weights[2][0] = NAN;
    spoiled.matrices[2][3] = spoiled.morph_weights[2][2] = INFINITY;
    assert_ok(deform(mesh, desc), error);
    for (size_t i = 0; i < CHARACTERS; i++) {
        assert_int_equal(blw_hash(0, clean.vertices[i], sizeof clean.vertices[i]) ==
                             blw_hash(0, spoiled.vertices[i], sizeof spoiled.vertices[i]),
                         i != 2);
    }
    for (size_t v = 0; v < MAX_VERTICES; v++) {
        const output_vertex vertex = spoiled.vertices[2][v];
        assert_true(isfinite(vertex.position.x + vertex.position.y + vertex.position.z));
        assert_true(isfinite(vertex.normal.x + vertex.normal.y + vertex.normal.z));
    }
    blw_mesh_destroy(mesh);
}

TEST(deforming_allocates_nothing) {
    static random_mesh source;
    static crowd self;
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    draw_mesh(&(random_source){5}, MAX_VERTICES, 4, &source);
    blw_mesh* mesh = create_mesh(&context, &source.desc);
    assert_int_equal(heap.live_bytes, blw_mesh_get_info(mesh).bytes);
    const size_t calls = heap.calls;
    assert_ok(deform(mesh, draw_crowd(&(random_source){6}, &self)), error);
    assert_int_equal(heap.calls, calls);
    blw_mesh_destroy(mesh);
}

typedef struct backend_case {
    size_t vertex_count;
    uint32_t influence_count;
    blw_matrix_layout layout;
    bool interleaved; /* With unit normals. */
    bool extreme;     /* Some inputs are denormal, huge or not finite. */
} backend_case;

static void draw_inputs(random_source* random, float* numbers, size_t count, bool extreme) {
    static const float extremes[] = {1e-42f, -1e-39f, 1e-30f, -1e-20f, 1e-11f, -0.0f, 1e30f, INFINITY, NAN};
    draw_numbers(random, numbers, count);
    for (size_t i = 0; extreme && i < count; i++) {
        const uint32_t pick = random_below(random, random_below(random, 30) > 0 ? 6 : COUNT_OF(extremes));
        numbers[i] = random_below(random, 3) > 0 ? extremes[pick] : numbers[i];
    }
}

static void run_backend_case(harness_run* run) {
    static random_mesh source;
    const backend_case* test = run->user;
    draw_mesh(&run->random, test->vertex_count, test->influence_count, &source);
    for (size_t v = 0; test->extreme && v < test->vertex_count; v += 2) {
        source.vertices[v].position = source.vertices[v].offsets[0][1] = (blw_vec3){1e-40f, -1e-11f, 1e-25f};
        source.vertices[v].normal = (blw_vec3){-1e-12f, 0, 1e-40f};
    }
    blw_mesh* mesh = create_mesh(run->context, &source.desc);
    const size_t points = test->vertex_count * sizeof(blw_vec3);
    const harness_array matrices = harness_input(run, sizeof(float[JOINTS][16]), sizeof(float));
    const harness_array weights = harness_input(run, sizeof(float[TARGETS]), sizeof(float));
    const harness_array vertices = harness_output(run, 2 * points, sizeof(float));
    const harness_array bounds = harness_output(run, sizeof(blw_bounds), sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        draw_inputs(&run->random, harness_at(matrices, i), (size_t)JOINTS * 16, test->extreme);
        draw_inputs(&run->random, harness_at(weights, i), TARGETS, test->extreme);
    }
    blw_mesh_deform_desc desc = {.matrices = matrices.data,
                                 .matrices_stride = matrices.stride,
                                 .matrix_stride = sizeof(float[16]),
                                 .matrix_count = JOINTS,
                                 .layout = test->layout,
                                 .morph_weights = weights.data,
                                 .morph_weights_stride = weights.stride,
                                 .positions = vertices.data,
                                 .normals = (blw_vec3*)vertices.data + (test->interleaved ? 1 : test->vertex_count),
                                 .vertex_stride = test->interleaved ? 2 * sizeof(blw_vec3) : 0,
                                 .character_stride = vertices.stride,
                                 .unit_normals = test->interleaved,
                                 .bounds = bounds.data,
                                 .bounds_stride = bounds.stride};
    while (harness_next_range(run, &desc.first, &desc.count)) {
        assert_ok(deform(mesh, desc), error);
    }
    blw_mesh_destroy(mesh);
}

TEST(every_backend_and_range_gives_the_same_bits) {
    const backend_case cases[] = {{1, 0, BLW_MATRIX_3X4, false, false}, {32, 1, BLW_MATRIX_4X4, false, false},
                                  {37, 4, BLW_MATRIX_3X4, true, false}, {MAX_VERTICES, 8, BLW_MATRIX_4X4, false, false},
                                  {37, 3, BLW_MATRIX_3X4, false, true}, {37, 2, BLW_MATRIX_4X4, true, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        harness_check((harness_case){.run = run_backend_case, .user = &cases[i], .max_count = 33});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_agrees_with_the_model),
        cmocka_unit_test(an_index_list_deforms_its_characters_alone_with_the_same_bits),
        cmocka_unit_test(with_no_matrices_or_weights_the_mesh_comes_back_exactly),
        cmocka_unit_test(a_rigid_mesh_follows_one_joint_of_a_palette_and_inputs_may_be_shared),
        cmocka_unit_test(a_bad_number_spoils_one_character_and_leaves_it_finite),
        cmocka_unit_test(deforming_allocates_nothing),
        cmocka_unit_test(every_backend_and_range_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
