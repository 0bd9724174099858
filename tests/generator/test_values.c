/* What sources, bodies and combinators yield. */
#include "billow/verlet_forces.h"
#include "fixture.h"

static blw_recipe ramp(float from, float to, int32_t count) {
    return blw_recipe_ramp(b, from, to, count, NULL);
}

static void add_to_total(const void* value, void* user) {
    *(int32_t*)user = *(int32_t*)user * 10 + *(const int32_t*)value + 1;
}

TEST(count_gives_its_indices_and_a_tap_sees_each_as_it_is_pulled) {
    int32_t digits = 0;
    const int32_t expected[] = {1, 12, 123};
    blw_generator* generator = make(blw_recipe_tap(b, blw_recipe_count(b, 3), add_to_total, &digits));
    for (int32_t i = 0; i < 3; i++) {
        int32_t value = -1;
        assert_int_equal(blw_generator_pull(generator, &value, &error), BLW_GENERATOR_VALUE);
        assert_int_equal(value, i);
        assert_int_equal(digits, expected[i]);
    }
    assert_int_equal(blw_generator_pull(generator, NULL, &error), BLW_GENERATOR_ENDED);
    assert_int_equal(digits, 123);
}

TEST(ease_and_ramp_include_both_ends) {
    assert_gives(blw_recipe_ease(b, 5, &blw_ease_quad_in), 0, 0.0625f, 0.25f, 0.5625f, 1);
    assert_gives(blw_recipe_ease(b, 1, &blw_ease_quad_in), 1);
    assert_gives(ramp(2, -1, 4), 2, 1, 0, -1);
    assert_gives(ramp(1e30f, 1, 2), 1e30f, 1);
    assert_gives(blw_recipe_ramp(b, 4, 8, 3, &blw_ease_quad_in), 4, 5, 8);
    const int32_t nothing[] = {0, -1, INT32_MIN};
    for (size_t i = 0; i < COUNT_OF(nothing); i++) {
        assert_empty(blw_recipe_count(b, nothing[i]));
        assert_empty(blw_recipe_ease(b, nothing[i], NULL));
        assert_empty(ramp(0, 1, nothing[i]));
        assert_empty(blw_recipe_repeat(b, ramp(0, 1, 2), nothing[i]));
    }
}

TEST(lengths_add_in_a_sequence_and_multiply_in_a_repeat) {
    const blw_recipe up = ramp(1, 2, 2);
    const blw_recipe none = ramp(0, 0, 0);
    assert_gives(SEQUENCE(none, up, none, none, ramp(9, 9, 1), up, none), 1, 2, 9, 1, 2);
    assert_gives(blw_recipe_repeat(b, SEQUENCE(blw_recipe_repeat(b, up, 2), ramp(9, 9, 1)), 2), 1, 2, 1, 2, 9, 1, 2, 1,
                 2, 9);
    assert_empty(blw_recipe_forever(b, none));
}

static blw_yield spend_stock(blw_turn* turn, void* state) {
    (void)state;
    int* stock = turn->user;
    BLW_BEGIN(turn);
    if (--*stock >= 0) {
        BLW_GIVE(turn, float, (float)*stock);
    }
    BLW_END(turn);
}

TEST(a_lap_that_yields_nothing_ends_a_repeat) {
    int stock = 3;
    assert_gives(blw_recipe_forever(b, BODY(.body = spend_stock, .output = FLOAT, .user = &stock)), 2, 1, 0);
    assert_int_equal(stock, -1);
}

static blw_yield run_children(blw_turn* turn, void* state) {
    (void)state;
    BLW_BEGIN(turn);
    BLW_RUN(turn, 1);
    BLW_GIVE(turn, float, 7);
    BLW_RUN(turn, 0);
    BLW_RUN(turn, 1);
    BLW_END(turn);
}

TEST(a_body_forwards_a_childs_values_and_goes_on) {
    const blw_recipe children[] = {ramp(0, 0, 0), ramp(1, 2, 2)};
    assert_gives(BODY(.body = run_children, .output = FLOAT, .children = children, .child_count = 2), 1, 2, 7, 1, 2);
}

TEST(inputs_reach_whichever_part_is_running) {
    const blw_recipe children[] = {smoother(0.5f), ramp(3, 3, 1)};
    const blw_recipe parent =
        BODY(.body = run_children, .input = FLOAT, .output = FLOAT, .children = children, .child_count = 2);
    blw_generator* generator = make(SEQUENCE(ramp(5, 5, 1), parent));
    assert_int_equal(blw_generator_start(generator, NULL, &error), BLW_GENERATOR_VALUE);
    const float expected[] = {3, 7, 0, 4, 6};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(feed(generator, 8), expected[i], 0);
    }
}

TEST(map_and_pipe_take_the_first_value_too_and_end_with_either_side) {
    assert_gives(blw_recipe_map(b, ramp(2, 4, 3), FLOAT, FLOAT, square, NULL), 4, 9, 16);
    assert_gives(blw_recipe_pipe(b, ramp(2, 4, 3), smoother(1)), 2, 3, 4);
    assert_empty(blw_recipe_pipe(b, ramp(0, 0, 0), smoother(1)));
    const blw_recipe children[] = {ramp(0, 0, 0), ramp(1, 1, 1)};
    const blw_recipe three_values =
        BODY(.body = run_children, .input = FLOAT, .output = FLOAT, .children = children, .child_count = 2);
    assert_gives(blw_recipe_pipe(b, ramp(0, 1, 100), three_values), 7, 1);
}

typedef struct padded_pair {
    int32_t index;
    double half;
} padded_pair;

static void halve(const void* value, void* mapped, void* user) {
    (void)user;
    *(double*)mapped = *(const int*)value / 2.0;
}

TEST(a_zip_lays_out_its_pair_as_a_struct_and_ends_with_either_side) {
    for (int32_t left = 2; left <= 4; left += 2) {
        const blw_recipe halves =
            blw_recipe_map(b, blw_recipe_count(b, 3), BLW_TYPE(int), BLW_TYPE(double), halve, NULL);
        blw_generator* generator = make(blw_recipe_zip(b, blw_recipe_count(b, left), halves, BLW_TYPE(padded_pair)));
        padded_pair pair = {0};
        int32_t count = 0;
        for (; blw_generator_pull(generator, &pair, &error) == BLW_GENERATOR_VALUE; count++) {
            assert_true(pair.index == count && pair.half == count / 2.0);
        }
        assert_int_equal(count, left == 2 ? 2 : 3);
        assert_int_equal(pair.index, count - 1);
    }
}

static blw_recipe shuttle(float* x) {
    const blw_recipe rest = blw_recipe_discard(b, blw_recipe_count(b, 30));
    const blw_recipe out = blw_recipe_store(b, ramp(320, 960, 60), FLOAT, x);
    const blw_recipe back = blw_recipe_store(b, ramp(960, 320, 60), FLOAT, x);
    return blw_recipe_forever(b, SEQUENCE(rest, out, rest, back));
}

TEST(the_shuttle_has_a_period_of_180_pulls) {
    float x = 320;
    float seen[1 + 540];
    blw_generator* generator = make(shuttle(&x));
    for (int i = 1; i <= 540; i++) {
        pull(generator);
        seen[i] = x;
        assert_true(i <= 180 || x == seen[i - 180]);
        assert_true(i > 31 || x == 320);
        assert_true(i > 180 || (x == 960) == (i >= 90 && i <= 121));
    }
    assert_near(seen[32], 330.847458, 3e-5);
    assert_near(seen[180], 320, 0);
}

typedef struct puller {
    blw_generator* generator;
} puller;

static blw_yield pull_each_step(blw_coroutine* co, void* state) {
    const puller* my = state;
    BLW_BEGIN(co);
    BLW_PULL_EACH_STEP(co, my->generator, NULL);
    BLW_END(co);
}

TEST(the_scheduler_pulls_once_a_step_and_an_extra_pull_hurries_it) {
    float x = 320;
    puller state = {make(shuttle(&x))};
    const blw_coroutine_desc desc = {.body = pull_each_step, .state = &state, .state_size = sizeof state};
    blw_scheduler* scheduler = NULL;
    blw_task task;
    assert_ok(blw_scheduler_create(NULL, NULL, &scheduler, &error), error);
    assert_ok(blw_coroutine_start(scheduler, &desc, &task, &error), error);
    for (int step = 0; step < 32; step++) {
        assert_ok(blw_scheduler_step(scheduler, 1, &error), error);
    }
    assert_near(x, 330.847458, 3e-5);
    pull(state.generator);
    assert_ok(blw_scheduler_step(scheduler, 1, &error), error);
    assert_near(x, 320 + 3 * 640 / 59.0, 3e-5);

    ((puller*)blw_task_state(scheduler, task))->generator = make(smoother(1));
    assert_ok(blw_scheduler_step(scheduler, 1, &error), error);
    assert_int_equal(blw_task_poll(scheduler, task), BLW_TASK_FAILED);
    blw_scheduler_destroy(scheduler);
}

static int pull_all(blw_recipe recipe, float values[301]) {
    blw_generator* generator = make(recipe);
    int count = 0;
    while (count < 301 && blw_generator_pull(generator, &values[count], &error) == BLW_GENERATOR_VALUE) {
        count++;
    }
    return count;
}

TEST(the_envelope_has_its_reference_values) {
    float values[301] = {0};
    const blw_recipe envelope = SEQUENCE(ramp(0, 1, 90), ramp(1, 0.15f, 210));
    assert_int_equal(pull_all(envelope, values), 300);
    assert_true(values[89] == 1 && values[90] == 1 && values[299] == 0.15f);

    const blw_recipe squared = blw_recipe_map(b, envelope, FLOAT, FLOAT, square, NULL);
    assert_int_equal(pull_all(blw_recipe_pipe(b, squared, smoother(0.06f)), values), 300);
    assert_near(values[89], 0.711631, 2e-6);
    assert_near(values[108], 0.851842, 2e-6);
    assert_near(values[299], 0.049992, 2e-6);
    for (int i = 0; i < 300; i++) {
        assert_true(i == 108 || values[i] < values[108]);
    }
}

static blw_yield running_mean(blw_turn* turn, void* state) {
    float_pair* sum_and_count = state;
    BLW_BEGIN(turn);
    BLW_GIVE(turn, float, 0);
    for (;;) {
        sum_and_count->first += *(const float*)turn->input;
        sum_and_count->second += 1;
        BLW_GIVE(turn, float, sum_and_count->first / sum_and_count->second);
    }
    BLW_END(turn);
}

static blw_yield running_peak(blw_turn* turn, void* state) {
    float* peak = state;
    const float* input = turn->input;
    BLW_BEGIN(turn);
    for (;;) {
        BLW_GIVE(turn, float, *peak);
        *peak = *input > *peak ? *input : *peak;
    }
    BLW_END(turn);
}

TEST(a_zip_gives_one_input_to_both_sides) {
    const blw_recipe mean =
        BODY(.body = running_mean, .input = FLOAT, .output = FLOAT, .state_size = sizeof(float_pair));
    const blw_recipe peak = BODY(.body = running_peak, .input = FLOAT, .output = FLOAT, .state_size = sizeof(float));
    blw_generator* generator = make(blw_recipe_zip(b, mean, peak, BLW_TYPE(float_pair)));
    const float inputs[] = {3, 1, 5};
    const float_pair expected[] = {{3, 3}, {2, 3}, {3, 5}};
    assert_int_equal(blw_generator_start(generator, NULL, &error), BLW_GENERATOR_VALUE);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        float_pair pair;
        assert_int_equal(blw_generator_next(generator, &inputs[i], &pair, &error), BLW_GENERATOR_VALUE);
        assert_memory_equal(&pair, &expected[i], sizeof pair);
    }
}

static blw_yield count_rises(blw_turn* turn, void* state) {
    const float* input = turn->input;
    BLW_BEGIN(turn);
    for (;;) {
        do {
            BLW_YIELD(turn);
        } while (*input <= 0);
        ++*(int*)state;
        do {
            BLW_YIELD(turn);
        } while (*input > 0);
    }
    BLW_END(turn);
}

TEST(a_gather_takes_inputs_and_keeps_its_result) {
    blw_generator* generator = make(BODY(.body = count_rises, .input = FLOAT, .state_size = sizeof(int)));
    const float inputs[] = {1, -1, 0, 2, 3};
    assert_int_equal(blw_generator_start(generator, NULL, &error), BLW_GENERATOR_VALUE);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        feed(generator, inputs[i]);
    }
    assert_int_equal(*(const int*)blw_generator_state(generator), 2);
}

static const float DT = 1.0f / 60;

static blw_yield pid(blw_turn* turn, void* state) {
    float_pair* integral_and_previous = state;
    const float* miss = turn->input;
    if (miss == NULL) {
        blw_turn_give(turn, NULL, &(float){0}, sizeof(float));
        return BLW_NEXT_;
    }
    integral_and_previous->first += *miss * DT;
    const float force =
        40 * *miss + 6 * integral_and_previous->first + 12 * (*miss - integral_and_previous->second) / DT;
    integral_and_previous->second = *miss;
    blw_turn_give(turn, "float", &force, sizeof force);
    return BLW_NEXT_;
}

static blw_generator* start_pid(void) {
    blw_generator* generator =
        make(BODY(.body = pid, .input = FLOAT, .output = FLOAT, .state_size = sizeof(float_pair)));
    assert_int_equal(blw_generator_start(generator, NULL, &error), BLW_GENERATOR_VALUE);
    return generator;
}

TEST(the_pid_controller_has_its_reference_values) {
    blw_generator* generator = start_pid();
    const float targets[] = {1, 0.35f, 1};
    float x[1 + 420] = {0};
    float velocity = 0;
    for (int step = 0; step < 420; step++) {
        velocity = 0.94f * (velocity + feed(generator, targets[step / 140] - x[step]) * DT);
        x[step + 1] = x[step] + velocity * DT;
    }
    assert_near(x[1], 0.198471, 2e-6);
    assert_near(x[140], 1.011389, 2e-6);
    assert_near(x[280], 0.350510, 2e-6);
    assert_near(x[420], 1.007710, 2e-6);
}

static bool push_to_one(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)state;
    const float miss = 1 - input->particle.position.x;
    return blw_generator_next(input->user, &miss, &force->x, NULL) == BLW_GENERATOR_VALUE;
}

/* With a damping of 0.94 and a mass of 1 / 0.94, a particle is that same plant, one step later. */
TEST(a_generator_serves_as_a_verlet_force) {
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.settings.damping = 0.94f;
    blw_verlet* verlet = NULL;
    const blw_verlet_force_desc force = {.name = "pid", .function = push_to_one, .user = start_pid()};
    assert_ok(blw_verlet_create(NULL, &desc, &verlet, &error), error);
    assert_ok(blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.mass = 1 / 0.94f}, NULL, &error), error);
    assert_ok(blw_verlet_set_force(verlet, &force, &error), error);
    for (int step = 0; step < 1 + 140; step++) {
        assert_ok(blw_verlet_step(verlet, &error), error);
    }
    assert_near(blw_verlet_get_particle(verlet, 0).position.x, 1.011389, 1e-3);
    blw_verlet_destroy(verlet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(count_gives_its_indices_and_a_tap_sees_each_as_it_is_pulled),
        FIXTURE_TEST(ease_and_ramp_include_both_ends),
        FIXTURE_TEST(lengths_add_in_a_sequence_and_multiply_in_a_repeat),
        FIXTURE_TEST(a_lap_that_yields_nothing_ends_a_repeat),
        FIXTURE_TEST(a_body_forwards_a_childs_values_and_goes_on),
        FIXTURE_TEST(inputs_reach_whichever_part_is_running),
        FIXTURE_TEST(map_and_pipe_take_the_first_value_too_and_end_with_either_side),
        FIXTURE_TEST(a_zip_lays_out_its_pair_as_a_struct_and_ends_with_either_side),
        FIXTURE_TEST(the_shuttle_has_a_period_of_180_pulls),
        FIXTURE_TEST(the_scheduler_pulls_once_a_step_and_an_extra_pull_hurries_it),
        FIXTURE_TEST(the_envelope_has_its_reference_values),
        FIXTURE_TEST(a_zip_gives_one_input_to_both_sides),
        FIXTURE_TEST(a_gather_takes_inputs_and_keeps_its_result),
        FIXTURE_TEST(the_pid_controller_has_its_reference_values),
        FIXTURE_TEST(a_generator_serves_as_a_verlet_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
