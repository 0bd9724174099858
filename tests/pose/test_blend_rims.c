/* The rim of a blend space whose points are nearly in line, as clips' measured velocities are. */
#include "billow/blend_space.h"
#include "pose/fixture.h"

#include <math.h>

enum {
    POINTS = 16,
    SLICES = 32
};

/* Follows the largest change in a weight along a line down to a stretch of about 1e-6, and gives that change. The
 * second space is the first on the scalar backend. */
static double sharpest_change(blw_blend_space* const spaces[2], const double from[2], const double to[2]) {
    double start = 0;
    double slice = 1;
    double largest = 0;
    for (int level = 0; level < 4; level++) {
        slice /= SLICES;
        float parameters[SLICES + 1][2];
        for (int i = 0; i <= SLICES; i++) {
            for (size_t axis = 0; axis < 2; axis++) {
                parameters[i][axis] = (float)(from[axis] + (to[axis] - from[axis]) * (start + slice * i));
            }
        }
        blw_blend_state both[2][SLICES + 1];
        memset(both, 0, sizeof both);
        for (size_t i = 0; i < 2; i++) {
            const blw_blend_batch batch = {.count = SLICES + 1, .parameters = parameters[0], .states = both[i]};
            blw_error error;
            assert_ok(blw_blend_space_update(spaces[i], &batch, &error), error);
        }
        assert_memory_equal(both[0], both[1], sizeof both[0]);
        const blw_blend_state* states = both[0];
        int sharpest = 0;
        largest = 0;
        for (int i = 0; i < SLICES; i++) {
            double changes[POINTS] = {0};
            for (size_t k = 0; k < BLW_BLEND_SPACE_LAYERS; k++) {
                changes[states[i].clips[k]] -= states[i].weights[k];
                changes[states[i + 1].clips[k]] += states[i + 1].weights[k];
            }
            for (size_t clip = 0; clip < POINTS; clip++) {
                sharpest = changes[clip] > largest ? i : sharpest;
                largest = fmax(largest, changes[clip]);
            }
        }
        start += slice * sharpest;
    }
    return largest;
}

/* Each line runs along the rim of a grid whose points are moved by up to 2%, 0.2% or 0.02% of their spacing. */
TEST(no_weight_jumps_along_a_rim_that_is_nearly_straight) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    for (size_t i = 0; i < POINTS; i++) {
        blw_add_clip(character.builder, NULL);
    }
    rig_bake(&character, NULL);
    random_source random = {1};
    for (int trial = 0; trial < 150; trial++) {
        const float most = 0.02f / powf(10, (float)(trial % 3));
        blw_blend_point points[POINTS];
        for (blw_clip i = 0; i < POINTS; i++) {
            points[i].clip = i;
            points[i].x = (float)(i % 4) + random_float(&random, -most, most);
            points[i].y = (float)(i >> 2) + random_float(&random, -most, most);
        }
        const blw_blend_space_desc desc = {character.clips, .dimensions = 2, .points = points, .point_count = POINTS};
        blw_blend_space* spaces[2];
        blw_error error;
        assert_ok(blw_blend_space_create(NULL, &desc, &spaces[0], &error), error);
        assert_ok(blw_blend_space_create(&(blw_context){.backend = BLW_BACKEND_SCALAR}, &desc, &spaces[1], &error),
                  error);
        for (size_t line = 0; line < 8; line++) {
            double ends[2][2];
            for (size_t end = 0; end < 2; end++) {
                ends[end][line % 2] = end == 0 ? -0.1 : 3.1;
                ends[end][1 - line % 2] = (line % 4 < 2 ? 0.0 : 3.0) + random_float(&random, -2 * most, 2 * most);
            }
            assert_near(sharpest_change(spaces, ends[0], ends[1]), 0, 1e-3);
        }
        blw_blend_space_destroy(spaces[0]);
        blw_blend_space_destroy(spaces[1]);
    }
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_weight_jumps_along_a_rim_that_is_nearly_straight)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
