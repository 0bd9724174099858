/* Setting the showcase up, and the parts of its step. */
#include "core/maths.h"
#include "scenes/showcase.h"

#include <stdlib.h>

enum {
    LAYERS = 3,
    CAPTAIN_WARM_UP = 2 * PASS_FRAMES,
    MARCHER_WARM_UP = 40,
    CLOAK_TRIANGLES = 2 * (CLOAK_COLUMNS - 1) * (CLOAK_ROWS - 1)
};

/* Where each rank walks in its squad, in metres, and how far it is through its stride. */
static const struct {
    float along, aside;
    int frames;
} formation[SQUAD_SIZE] = {{0.0f, 0.9f, 0}, {1.8f, -0.9f, 22}, {3.8f, 0.1f, 41}};

static blw_result step_cutscene(void* scene, blw_error* error) {
    const showcase* self = scene;
    return blw_scheduler_step(self->scheduler, SCENE_STEP, error);
}

static blw_transform standing_at(road_point point) {
    const blw_quat rotation = {0, (float)blwi_sin(point.heading / 2), 0, (float)blwi_cos(point.heading / 2)};
    return (blw_transform){point.position, rotation, {1, 1, 1}};
}

/* Root motion says how far a marcher goes, and the road says where. */
static void follow_road(showcase* self, size_t index) {
    character* marcher = &self->characters[index];
    marcher->travelled += marcher->motion.translation.z;
    if (marcher->travelled >= ROAD_LENGTH) {
        marcher->travelled -= ROAD_LENGTH;
        blw_cloth_teleport(self->cloaks, index);
    }
    marcher->placement =
        standing_at(showcase_road_at(self->road, marcher->travelled, formation[showcase_rank(index)].aside));
}

static blw_layer looping(const showcase* self, blw_clip clip, const blw_fade* fades) {
    const blw_batch batch = {
        .started = &self->characters->started, .started_stride = sizeof(character), .clip = clip, .wrap = BLW_LOOP};
    return (blw_layer){.clips = self->model.clips,
                       .batch = batch,
                       .mode = fades != NULL ? BLW_LAYER_OVERRIDE : BLW_LAYER_BLEND,
                       .fades = fades,
                       .fades_stride = sizeof(character)};
}

static blw_result step_poses(void* scene, blw_error* error) {
    showcase* self = scene;
    character* characters = self->characters;
    blw_layer layers[LAYERS] = {looping(self, WALKER_WALK, NULL), looping(self, WALKER_RUN, &characters->run),
                                looping(self, WALKER_WAVE, &characters->wave)};
    layers[0].batch.clips = &characters->gait;
    layers[0].batch.clips_stride = sizeof(character);
    layers[2].mask = self->model.waving_arm;
    const blw_crowd crowd = {.skeleton = self->model.skeleton,
                             .now = blw_scheduler_now(self->scheduler),
                             .count = self->count,
                             .layers = layers,
                             .layer_count = LAYERS,
                             .root = WALKER_HIPS,
                             .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z,
                             .placements = &characters->placement,
                             .placements_stride = sizeof(character),
                             .scratch = self->scratch,
                             .scratch_size = blw_crowd_scratch_size(self->model.skeleton, LAYERS)};
    const blw_result result =
        blw_crowd_root_motion(&crowd, crowd.now - SCENE_STEP, &characters->motion, sizeof(character), error);
    if (result != BLW_OK) {
        return result;
    }
    for (size_t i = 1; i < self->count; i++) {
        follow_road(self, i);
    }
    const blw_matrix_output outputs[] = {{.data = characters->joints[0], .stride = sizeof(character)},
                                         {.joints = walker_cape_joints,
                                          .joint_count = CAPE_BONES,
                                          .data = characters->bones[0],
                                          .stride = sizeof(character)}};
    return blw_crowd_animate(&crowd, outputs, COUNT_OF(outputs), error);
}

/* Gusts roll across the plain, a whole number of times in a pass. */
static blw_vec3 wind_at(blw_vec3 place, blw_time now, float gale) {
    const double phase = 2 * BLWI_PI * (double)(now % (PASS_FRAMES * SCENE_STEP)) / (PASS_FRAMES * SCENE_STEP);
    const float gust = (float)blwi_sin(4 * phase + 0.7 * place.x);
    const float eddy = (float)blwi_sin(7 * phase + 0.9 * place.z);
    const float speed = 1.9f + 0.45f * place.y + (0.3f + 0.2f * place.y) * gale + 0.6f * gust;
    return (blw_vec3){-0.9f * speed, 0.6f * eddy, 0.5f * speed};
}

static blw_result step_cloth(void* scene, blw_error* error) {
    showcase* self = scene;
    character* characters = self->characters;
    const blw_time now = blw_scheduler_now(self->scheduler);
    const float gale = blw_fade_weight(self->cutscene.gale, now);
    for (size_t i = 0; i < self->count; i++) {
        characters[i].wind = wind_at(characters[i].placement.translation, now, gale);
    }
    const blw_cloth_output output = {.space = BLW_CLOTH_WORLD_SPACE,
                                     .positions = &characters->cloak->position,
                                     .normals = &characters->cloak->normal,
                                     .vertex_stride = sizeof(cloth_vertex),
                                     .instance_stride = sizeof(character)};
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.damping = 1;
    settings.bend_compliance = 0.05f;
    size_t faults = 0;
    const blw_cloth_step_desc desc = {.count = self->count,
                                      .step = SCENE_STEP,
                                      .settings = &settings,
                                      .positions = &characters->placement.translation,
                                      .positions_stride = sizeof(character),
                                      .rotations = &characters->placement.rotation,
                                      .rotations_stride = sizeof(character),
                                      .winds = &characters->wind,
                                      .winds_stride = sizeof(character),
                                      .space = BLW_CLOTH_WORLD_SPACE,
                                      .bones = characters->bones[0],
                                      .bones_stride = sizeof(character),
                                      .bone_count = CAPE_BONES,
                                      .colliders = self->model.body,
                                      .colliders_stride = BLW_SAME,
                                      .collider_count = CAPE_COLLIDERS,
                                      .output = &output,
                                      .fault_count = &faults};
    blw_result result = blw_cloth_batch_step(self->cloaks, &desc, error);
    for (size_t i = 0; result == BLW_OK && faults > 0 && i < self->count; i++) {
        result = blw_cloth_check(self->cloaks, i, error);
    }
    return result;
}

static blw_result step_sprites(void* scene, blw_error* error) {
    const showcase* self = scene;
    const blw_sprite_tick_desc desc = {.step = SCENE_STEP,
                                       .count = self->count,
                                       .animators = &self->characters->bird,
                                       .animators_stride = sizeof(character),
                                       .frames = &self->characters->bird_frame,
                                       .frames_stride = sizeof(character)};
    return blw_sprites_tick(self->birds, &desc, error);
}

static blw_result step(void* scene, blw_error* error) {
    return scene_type_step(&showcase_scene, scene, error);
}

/* Part of a cone, in the chest's space: it lies round the shoulders and flares to the hem. */
static blw_vec3 cloak_vertex(uint32_t column, uint32_t row) {
    const double angle = 2.3 * ((double)column / (CLOAK_COLUMNS - 1) - 0.5);
    const double drop = (double)row / (CLOAK_ROWS - 1);
    return (blw_vec3){(float)((0.2 + 0.5 * drop) * blwi_sin(angle)), (float)(0.09 - 1.3 * drop),
                      (float)(-(0.13 + 0.4 * drop) * blwi_cos(angle))};
}

static blw_result make_cloaks(const blw_context* context, showcase* self, blw_error* error) {
    blw_vec3 positions[CLOAK_VERTICES];
    uint32_t indices[3 * CLOAK_TRIANGLES];
    uint32_t pins[CLOAK_COLUMNS];
    size_t index_count = 0;
    for (uint32_t i = 0; i < CLOAK_VERTICES; i++) {
        positions[i] = cloak_vertex(i % CLOAK_COLUMNS, i / CLOAK_COLUMNS);
        if (i < CLOAK_COLUMNS) {
            pins[i] = i;
        } else if (i % CLOAK_COLUMNS > 0) {
            const uint32_t above = i - CLOAK_COLUMNS;
            const uint32_t quad[] = {above - 1, above, i - 1, above, i, i - 1};
            for (size_t k = 0; k < COUNT_OF(quad); k++) {
                indices[index_count++] = quad[k];
            }
        }
    }
    const blw_cloth_mesh mesh = {
        .positions = positions, .vertex_count = CLOAK_VERTICES, .indices = indices, .triangle_count = CLOAK_TRIANGLES};
    const uint32_t chest = CAPE_CHEST;
    const blw_cloth_shape_desc shape = {.mesh = &mesh,
                                        .density = 0.45f,
                                        .pins = pins,
                                        .pin_count = CLOAK_COLUMNS,
                                        .pin_joints = &chest,
                                        .pin_joints_stride = BLW_SAME};
    const blw_result result = blw_cloth_shape_create(context, &shape, &self->cloak, error);
    const blw_cloth_batch_desc batch = {.shape = self->cloak, .capacity = self->count, .max_colliders = CAPE_COLLIDERS};
    return result == BLW_OK ? blw_cloth_batch_create(context, &batch, &self->cloaks, error) : result;
}

static blw_result make_birds(const blw_context* context, showcase* self, blw_error* error) {
    blw_sprite_builder* builder = blw_sprite_builder_create(context);
    const blw_sprite_clip_desc flap = {
        .name = "flap", .frame_count = BIRD_FRAMES, .rate = 16, .direction = BLW_SPRITE_PING_PONG};
    blw_add_sprite_clip(builder, &flap);
    const blw_result result = blw_sprites_bake(builder, &self->birds, error);
    blw_sprite_builder_destroy(builder);
    return result;
}

static blw_result add_character(showcase* self, size_t index, blw_error* error) {
    character* one = &self->characters[index];
    if (index == 0) {
        one->gait = WALKER_STAND;
        one->placement = standing_at((road_point){showcase_crag, 2.4f});
    } else {
        const size_t squad = (index - 1) / SQUAD_SIZE % SQUADS;
        one->gait = WALKER_WALK;
        one->started = -formation[showcase_rank(index)].frames * SCENE_STEP;
        one->travelled = (float)squad * SQUAD_SPACING + formation[showcase_rank(index)].along;
    }
    return blw_cloth_add(self->cloaks, NULL, NULL, error);
}

/* Cloaks should begin a pass as they will end it. The captain's is the one that shows, so it plays whole passes unseen,
 * and the others that are drawn join in for the end. */
static blw_result warm_up(showcase* self, blw_error* error) {
    const size_t everyone = self->count;
    const size_t drawn = showcase_drawn_count(self);
    blw_result result = showcase_start_cutscene(self, error);
    for (int left = CAPTAIN_WARM_UP; result == BLW_OK && left > 0; left--) {
        self->count = left > MARCHER_WARM_UP ? 1 : drawn;
        result = step(self, error);
    }
    self->count = everyone;
    return result;
}

/* Each kind makes a whole number of wingbeats in a pass. */
static void start_birds(showcase* self) {
    for (size_t i = 0; i < self->count; i++) {
        self->characters[i].bird = blw_animator_start(0);
        self->characters[i].bird.speed = (float)(5 + i % BIRD_KINDS) / 6;
    }
}

static blw_result set_up(const blw_context* context, showcase* self, blw_error* error) {
    blw_result result = walker_create(context, &self->model, error);
    result = result == BLW_OK ? make_cloaks(context, self, error) : result;
    result = result == BLW_OK ? make_birds(context, self, error) : result;
    if (result == BLW_OK) {
        result = blw_scheduler_create(context, &(blw_scheduler_desc){.capacity = 4}, &self->scheduler, error);
    }
    if (result != BLW_OK) {
        return result;
    }
    self->scratch = malloc(blw_crowd_scratch_size(self->model.skeleton, LAYERS));
    self->characters = calloc(self->count, sizeof *self->characters);
    if (self->scratch == NULL || self->characters == NULL) {
        return scene_out_of_memory(error);
    }
    showcase_build_road(self->road);
    for (size_t i = 0; result == BLW_OK && i < self->count; i++) {
        result = add_character(self, i, error);
    }
    result = result == BLW_OK ? warm_up(self, error) : result;
    start_birds(self);
    return result;
}

static void destroy(void* scene) {
    showcase* self = scene;
    blw_scheduler_destroy(self->scheduler);
    blw_sprites_destroy(self->birds);
    blw_cloth_batch_destroy(self->cloaks);
    blw_cloth_shape_destroy(self->cloak);
    walker_destroy(&self->model);
    free(self->scratch);
    free(self->characters);
    free(self);
}

static blw_result create(const blw_context* context, size_t entities, void** scene, blw_error* error) {
    showcase* self = calloc(1, sizeof *self);
    if (self == NULL) {
        return scene_out_of_memory(error);
    }
    self->count = entities;
    const blw_result result = set_up(context, self, error);
    if (result != BLW_OK) {
        destroy(self);
        return result;
    }
    *scene = self;
    return BLW_OK;
}

static void add_to_save(void* scene, blw_save_table* table) {
    showcase* self = scene;
    blw_save_add_scheduler(table, "scheduler", self->scheduler);
    showcase_name_cutscene(self, table);
    blw_save_add_cloth_batch(table, "cloaks", self->cloaks);
    blw_save_name_cloth_shape(table, "cloak", self->cloak);
    blw_save_add_memory(table, "cutscene", &self->cutscene, sizeof self->cutscene, NULL);
    blw_save_add_memory(table, "characters", self->characters, self->count * sizeof *self->characters, NULL);
}

static bool is_fade(blw_fade fade) {
    return fade.from >= 0 && fade.from <= 1 && fade.to >= 0 && fade.to <= 1;
}

static bool is_sound(const void* scene) {
    const showcase* self = scene;
    bool is_valid = scene_is_frame(blw_scheduler_now(self->scheduler) / SCENE_STEP) && self->cutscene.beat >= 0 &&
                    self->cutscene.beat < BEAT_COUNT && is_fade(self->cutscene.gale);
    for (size_t i = 0; i < self->count; i++) {
        const character* one = &self->characters[i];
        is_valid = is_valid && is_fade(one->run) && is_fade(one->wave) && one->travelled >= 0 &&
                   one->travelled < ROAD_LENGTH && one->gait == (i == 0 ? WALKER_STAND : WALKER_WALK) &&
                   scene_is_animator(&one->bird, 1) && one->bird_frame < BIRD_FRAMES;
    }
    return is_valid;
}

static blw_result report(void* scene, char* line, size_t size, blw_error* error) {
    const blw_result result = showcase_check_rollback(scene, step, error);
    if (result == BLW_OK) {
        snprintf(line, size, "rollback ok: rewound %d steps, and replayed them to the same hashes", REWIND_STEPS);
    }
    return result;
}

const scene_type showcase_scene = {
    .name = "showcase",
    .summary = "A crowd in capes, sprites and a cutscene, with a rollback check",
    .default_entities = 1000,
    .default_frames = PASS_FRAMES,
    .create = create,
    .destroy = destroy,
    .parts = {{"cutscene", step_cutscene}, {"poses", step_poses}, {"cloth", step_cloth}, {"sprites", step_sprites}},
    .hash = showcase_hash,
    .draw = showcase_draw,
    .report = report,
    .add_to_save = add_to_save,
    .is_sound = is_sound,
};
