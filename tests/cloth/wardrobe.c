#include "wardrobe.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void must(blw_result result, const blw_error* error) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
}

wardrobe wardrobe_create(const blw_context* context, size_t capacity) {
    const char* const names[][2] = {{"tags", "tag"}, {"bibs", "bib"}};
    wardrobe made = {.table = blw_save_table_create(context)};
    blw_error error;
    for (uint32_t i = 0; i < WARDROBE_BATCHES; i++) {
        const blw_cloth_grid grid = {2 + i, 2 + i, {0, 0, 0}, {0.1f, 0, 0}, {0, -0.1f, 0}, BLW_CLOTH_FIRST_ROW};
        const blw_cloth_shape_desc shape = {.grid = &grid,
                                            .layout = i == 0 ? BLW_CLOTH_LAYOUT_MANY : BLW_CLOTH_LAYOUT_LARGE,
                                            .limits = i == 0 ? &(blw_cloth_limit){0.08f, 0.5f, 0.05f} : NULL,
                                            .limits_stride = BLW_SAME};
        must(blw_cloth_shape_create(context, &shape, &made.shapes[i], &error), &error);
        const blw_cloth_batch_desc batch = {made.shapes[i], capacity, 2, .self_collision = i == 1, .fading = i == 0};
        must(blw_cloth_batch_create(context, &batch, &made.batches[i], &error), &error);
        blw_save_add_cloth_batch(made.table, names[i][0], made.batches[i]);
        blw_save_name_cloth_shape(made.table, names[i][1], made.shapes[i]);
    }
    return made;
}

void wardrobe_destroy(wardrobe* self) {
    blw_save_table_destroy(self->table);
    for (size_t i = 0; i < WARDROBE_BATCHES; i++) {
        blw_cloth_batch_destroy(self->batches[i]);
        blw_cloth_shape_destroy(self->shapes[i]);
    }
}

static blw_vec3 random_point(random_source* random, float size) {
    blw_vec3 point;
    point.x = random_float(random, -size, size);
    point.y = random_float(random, -size, size);
    point.z = random_float(random, -size, size);
    return point;
}

/* A call may find its slot empty, or the batch full. */
static void edit(blw_cloth_batch* batch, size_t slots, random_source* random) {
    const size_t slot = random_below(random, (uint32_t)slots);
    switch (random_below(random, 12)) {
    case 0:
        blw_cloth_remove(batch, slot);
        break;
    case 1:
        blw_cloth_sleep(batch, slot);
        break;
    case 2:
    case 3:
        blw_cloth_wake(batch, slot);
        break;
    case 4:
        blw_cloth_teleport(batch, slot);
        break;
    case 5:
        (void)blw_cloth_grab(batch, slot, 3, random_point(random, 0.1f), NULL);
        break;
    case 6:
        (void)blw_cloth_copy(batch, slot, random_below(random, (uint32_t)slots), NULL);
        break;
    default:
        if (blw_cloth_get_status(batch, slot) != BLW_CLOTH_AWAKE) {
            (void)blw_cloth_reset(batch, slot, NULL, NULL);
        }
    }
}

static uint64_t play_batch(blw_cloth_batch* batch, bool is_tags, size_t slots, random_source* random) {
    blw_vec3 positions[WARDROBE_MOST_SLOTS];
    float weights[WARDROBE_MOST_SLOTS];
    blw_vec3 vertices[WARDROBE_MOST_SLOTS][9] = {0};
    edit(batch, slots, random);
    for (size_t slot = 0; slot < slots; slot++) {
        positions[slot] = random_point(random, 0.02f);
        positions[slot].x = random_below(random, 300) == 0 ? NAN : positions[slot].x;
        weights[slot] = fminf(random_float(random, 0, 2), 1);
    }
    const blw_vec3 wind = random_point(random, 4);
    const blw_vec3 elbow = random_point(random, 0.1f);
    const blw_cloth_collider colliders[] = {
        {BLW_CLOTH_CAPSULE, .a = elbow, .b = {0.3f, -0.1f, 0}, .radius = 0.03f, .friction = 0.2f},
        {BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, {0, -0.07f, 0}, {0, 1, 0}, .friction = 0.4f}};
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.substeps = 2;
    settings.collide_edges = true;
    settings.self_distance = is_tags ? 0 : 0.12f;
    const blw_cloth_step_desc step = {.count = slots,
                                      .step = blw_frames(5 + random_below(random, 20), 1000),
                                      .settings = &settings,
                                      .positions = positions,
                                      .winds = &wind,
                                      .winds_stride = BLW_SAME,
                                      .colliders = colliders,
                                      .colliders_stride = BLW_SAME,
                                      .collider_count = 2,
                                      .weights = is_tags ? weights : NULL};
    const blw_cloth_output output = {BLW_CLOTH_WORLD_SPACE, .positions = vertices[0]};
    blw_error error;
    must(blw_cloth_batch_step(batch, &step, &error), &error);
    must(blw_cloth_batch_write(batch, &output, 0.5f, 0, slots, &error), &error);
    return blw_hash(blw_cloth_batch_hash(batch), vertices, sizeof vertices);
}

uint64_t wardrobe_play(const wardrobe* self, size_t slots, random_source* random) {
    const uint64_t tags = play_batch(self->batches[0], true, slots, random);
    return tags + 3 * play_batch(self->batches[1], false, slots, random);
}
