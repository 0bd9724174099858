/* A grid, a mesh and a rope, each in both layouts, on a moving bone among colliders, with wind and limits. */
#include "scenarios.h"

enum {
    COLUMNS = 17,
    ROWS = 9,
    VERTICES = COLUMNS * ROWS,
    INSTANCES = 3,
    STEPS = 12
};

static const blw_cloth_collider colliders[] = {
    {.kind = BLW_CLOTH_SPHERE, .a = {0.2F, -0.14F, 0.2F}, .radius = 0.12F, .friction = 0.4F},
    {.kind = BLW_CLOTH_CAPSULE,
     .mount = BLW_CLOTH_ON_BONES,
     .a = {0.6F, -0.1F, 0},
     .b = {0.5F, -0.1F, 0.4F},
     .radius = 0.08F},
    {.kind = BLW_CLOTH_PLANE, .mount = BLW_CLOTH_ON_WORLD, .a = {0, -0.1F, 0}, .b = {0, 1, 0}, .friction = 0.2F},
};

static void record_steps(trial* self, blw_cloth_batch* batch) {
    static blw_vec3 vertices[2][INSTANCES * VERTICES];
    const blw_cloth_output output = {.space = BLW_CLOTH_WORLD_SPACE, .positions = vertices[0], .normals = vertices[1]};
    const blw_vec3 winds[INSTANCES] = {{3, 0, 1}, {0, 0, 0}, {-2, 1, -4}};
    for (int step = 0; step < STEPS; step++) {
        const float moved = 0.01F * (float)step;
        const float bone[12] = {1, 0, 0, moved, 0, 1, 0, 0, 0, 0, 1, 0};
        size_t faults = 0;
        const blw_cloth_step_desc desc = {.count = INSTANCES,
                                          .step = blw_frames(1, 50),
                                          .positions = &(blw_vec3){0, 0, -moved},
                                          .positions_stride = BLW_SAME,
                                          .rotations = &(blw_quat){0, moved, 0, 1},
                                          .rotations_stride = BLW_SAME,
                                          .winds = winds,
                                          .bones = bone,
                                          .bones_stride = BLW_SAME,
                                          .bone_count = 1,
                                          .colliders = colliders,
                                          .colliders_stride = BLW_SAME,
                                          .collider_count = sizeof colliders / sizeof colliders[0],
                                          .output = &output,
                                          .fault_count = &faults};
        must(self, blw_cloth_batch_step(batch, &desc, &self->error));
        must(self, faults == 0 ? BLW_OK : blw_cloth_check(batch, 0, &self->error));
        record(self, vertices, sizeof vertices);
        record_number(self, blw_cloth_batch_hash(batch));
    }
}

static void record_shape(trial* self, blw_cloth_shape_desc desc) {
    const uint32_t pins[] = {0, COLUMNS / 2};
    const uint32_t pin_joints[] = {0, 0};
    desc.pins = pins;
    desc.pin_count = 2;
    desc.pin_joints = pin_joints;
    for (desc.layout = BLW_CLOTH_LAYOUT_MANY; desc.layout <= BLW_CLOTH_LAYOUT_LARGE; desc.layout++) {
        blw_cloth_shape* shape = NULL;
        blw_cloth_batch* batch = NULL;
        must(self, blw_cloth_shape_create(&self->context, &desc, &shape, &self->error));
        const blw_cloth_batch_desc size = {
            .shape = shape, .capacity = INSTANCES, .max_colliders = sizeof colliders / sizeof colliders[0]};
        must(self, blw_cloth_batch_create(&self->context, &size, &batch, &self->error));
        for (int i = 0; i < INSTANCES; i++) {
            must(self, blw_cloth_add(batch, NULL, NULL, &self->error));
        }
        record_steps(self, batch);
        blw_cloth_batch_destroy(batch);
        blw_cloth_shape_destroy(shape);
    }
}

void run_cloth(trial* self) {
    const float spacing = 0.05F;
    const blw_cloth_grid grid = {.columns = COLUMNS, .rows = ROWS, .across = {spacing, 0, 0}, .down = {0, 0, spacing}};
    record_shape(self, (blw_cloth_shape_desc){.grid = &grid});
    record_shape(self,
                 (blw_cloth_shape_desc){.rope = &(blw_cloth_rope){.vertex_count = VERTICES, .along = {0.01F, 0, 0}}});

    /* The mesh is the grid's triangles, over uneven vertices. */
    blw_vec3 positions[VERTICES];
    for (int i = 0; i < VERTICES; i++) {
        const int row = i / COLUMNS;
        positions[i] =
            (blw_vec3){spacing * (float)(i % COLUMNS), random_float(&self->random, 0, 0.01F), spacing * (float)row};
    }
    blw_cloth_shape* even = NULL;
    must(self, blw_cloth_shape_create(&self->context, &(blw_cloth_shape_desc){.grid = &grid}, &even, &self->error));
    const blw_cloth_mesh mesh = {.positions = positions,
                                 .vertex_count = VERTICES,
                                 .indices = blw_cloth_shape_get_info(even)->indices,
                                 .triangle_count = blw_cloth_shape_get_info(even)->triangle_count};
    const blw_cloth_limit limit = {.max_distance = 0.08F, .backstop_radius = 0.2F, .backstop_distance = 0.03F};
    record_shape(self, (blw_cloth_shape_desc){.mesh = &mesh, .limits = &limit, .limits_stride = BLW_SAME});
    blw_cloth_shape_destroy(even);
}

/* Flags on poles, of several sizes and weights, that collide in every way, through uneven steps and a jump. */
static void record_options(trial* self, blw_cloth_batch* batch) {
    static blw_vec3 vertices[INSTANCES * VERTICES];
    const int milliseconds[] = {16, 16, 1, 70, 9, 25};
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.collide_edges = true;
    settings.self_distance = 0.06F;
    for (int step = 0; step < STEPS; step++) {
        const float swing = 0.05F * (float)step - 0.25F;
        const float bone[12] = {0.6F, 0, 0.8F, step < STEPS / 2 ? 0 : 3, 0, 1, 0, 0, -0.8F, 0, 0.6F, 0};
        const blw_cloth_collider arm = {BLW_CLOTH_TAPERED_CAPSULE, BLW_CLOTH_ON_BONES, {0.3F, -0.5F, swing},
                                        {0.4F, 0, swing},          .radius = 0.08F,    .friction = 0.3F,
                                        .radius_b = 0.04F};
        const blw_cloth_step_desc desc = {.count = INSTANCES,
                                          .step = blw_frames(milliseconds[step % 6], 1000),
                                          .settings = &settings,
                                          .bones = bone,
                                          .bones_stride = BLW_SAME,
                                          .bone_count = 1,
                                          .colliders = &arm,
                                          .colliders_stride = BLW_SAME,
                                          .collider_count = 1,
                                          .output = &(blw_cloth_output){BLW_CLOTH_WORLD_SPACE, .positions = vertices},
                                          .scales = (const float[]){0.7F, 1, 2.5F},
                                          .weights = (const float[]){1, 0.4F, 1},
                                          .indices = (const uint32_t[]){2, 0, 1},
                                          .entity_count = INSTANCES};
        for (size_t slot = 0; step == STEPS / 2 && slot < INSTANCES; slot++) {
            blw_cloth_teleport(batch, slot);
        }
        must(self, blw_cloth_batch_step(batch, &desc, &self->error));
        record(self, vertices, sizeof vertices);
        record_number(self, blw_cloth_batch_hash(batch));
    }
}

void run_cloth_options(trial* self) {
    const blw_cloth_grid grid = {COLUMNS, ROWS, {0, 0, 0}, {0.05F, 0, 0}, {0, -0.05F, 0}, BLW_CLOTH_FIRST_COLUMN};
    blw_cloth_shape_desc desc = {.grid = &grid, .pin_joints = &(uint32_t){0}, .pin_joints_stride = BLW_SAME};
    for (desc.layout = BLW_CLOTH_LAYOUT_MANY; desc.layout <= BLW_CLOTH_LAYOUT_LARGE; desc.layout++) {
        blw_cloth_shape* shape = NULL;
        blw_cloth_batch* batch = NULL;
        must(self, blw_cloth_shape_create(&self->context, &desc, &shape, &self->error));
        const blw_cloth_batch_desc size = {shape, INSTANCES, .max_colliders = 1, .self_collision = true,
                                           .fading = true};
        must(self, blw_cloth_batch_create(&self->context, &size, &batch, &self->error));
        for (int i = 0; i < INSTANCES; i++) {
            must(self, blw_cloth_add(batch, NULL, NULL, &self->error));
        }
        record_options(self, batch);
        blw_cloth_batch_destroy(batch);
        blw_cloth_shape_destroy(shape);
    }
}
