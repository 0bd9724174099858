/* The animation controller: all that a frame of the game asks of Billow. */
#include "game.h"

/* A desc's array, taken from a field of every actor. */
#define EACH(array, field) .array = &actors->field, .array##_stride = sizeof(actor)

/* Two gaits in phase, an attack over the whole body, and a cheer over the upper body. */
static void make_layers(const character* model, const actor* actors, blw_layer layers[GAME_LAYERS]) {
    blw_blend_space_layers(model->gaits, &actors->gait, sizeof(actor), layers);
    layers[2] = (blw_layer){model->clips, .mode = BLW_LAYER_OVERRIDE, EACH(weights, attacking)};
    layers[2].batch = (blw_batch){EACH(clips, attack), EACH(started, attack_started)};
    layers[3] = (blw_layer){model->clips, .mode = BLW_LAYER_OVERRIDE, EACH(fades, cheer), .mask = model->upper_body};
    layers[3].batch = (blw_batch){.clip = model->roles[CLIP_CHEER], .wrap = BLW_LOOP, EACH(started, enlisted)};
}

/* The time since the last frame belongs to the old clips, so this comes before any is changed. */
static blw_result move(game* self, actor* actors, blw_crowd all, blw_time since, blw_error* error) {
    const blw_blend_batch gaits = {.now = all.now, .count = all.count, EACH(parameters, pace), EACH(states, gait)};
    GAME_TRY(blw_blend_space_update(self->model->gaits, &gaits, error));
    GAME_TRY(blw_crowd_events(&all, since, self->model->sockets[SOCKET_FEET], &self->footsteps, error));
    GAME_TRY(blw_crowd_root_motion(&all, since, self->motions, 0, error));
    for (size_t i = 0; i < all.count; i++) {
        actors[i].placement = blw_placement_advance(actors[i].placement, self->motions[i]);
    }
    return BLW_OK;
}

/* An attack may begin at any moment, also in another attack or in a transition. */
static blw_result attack(game* self, actor* actors, blw_crowd changed, blw_error* error) {
    for (uint32_t i = 0; i < changed.entity_count; i++) {
        actor* one = &actors[i];
        if (one->order != BLW_NONE || (one->attacking > 0 && changed.now >= one->attack_ends)) {
            self->were[i] = *one;
            self->list[changed.count++] = i;
            one->attack = one->order;
            one->attacking = one->order != BLW_NONE ? 1 : 0;
            one->attack_started = changed.now;
            one->attack_ends = changed.now + blw_pose_clips_length(self->model->clips, one->order);
        }
    }
    blw_layer from[GAME_LAYERS];
    make_layers(self->model, self->were, from);
    const blw_transition_desc desc = {from, GAME_LAYERS, .duration = blw_seconds(0.2)};
    return blw_crowd_start_transitions(&changed, &desc, error);
}

/* Near actors get IK, and far ones take turns. */
static blw_result pose(game* self, actor* actors, blw_crowd others, const blw_vec3* viewer, blw_error* error) {
    const character* model = self->model;
    const blw_ik steps[] = {
        {BLW_IK_PELVIS, &model->sockets[SOCKET_HIPS], .joint_count = 1},
        {BLW_IK_TWO_BONE, model->legs[0], 3, EACH(weights, detail), .axis = model->hinges[0], EACH(grounds, left)},
        {BLW_IK_TWO_BONE, model->legs[1], 3, EACH(weights, detail), .axis = model->hinges[1], EACH(grounds, right)},
        {BLW_IK_AIM, &model->head, 1, viewer, BLW_SAME, EACH(weights, detail), .max_degrees = &(float){60}}};
    blw_crowd nearby = others;
    nearby.indices = self->nearby;
    nearby.ik = model->has_legs ? steps : steps + 3;
    nearby.ik_count = model->has_legs ? 4 : 1;
    for (uint32_t i = 0; i < others.entity_count; i++) {
        if (actors[i].level == LEVEL_NEAR) {
            self->nearby[nearby.count++] = i;
        } else if (actors[i].level == LEVEL_MIDDLE || (i + self->state->frame) % FAR_PERIOD == 0 || !self->is_posed) {
            self->list[others.count++] = i;
        }
    }
    self->near_count = nearby.count;
    const blw_matrix_output sockets = {.joints = model->sockets, .joint_count = SOCKETS, .data = (float*)self->sockets};
    GAME_TRY(blw_crowd_animate(&others, (blw_matrix_output[]){self->palettes, sockets}, 2, error));
    return blw_crowd_animate(&nearby, (blw_matrix_output[]){self->palettes, sockets}, 2, error);
}

static blw_result step_capes(game* self, actor* actors, game_input input, blw_error* error) {
    const blw_cloth_step_desc desc = {
        EACH(positions, placement.translation), EACH(rotations, placement.rotation), EACH(scales, placement.scale.x),
        EACH(weights, detail), .winds = &input.wind, .winds_stride = BLW_SAME, .step = input.elapsed,
        .count = self->near_count, .indices = self->wearers, .entity_count = self->state->count,
        /* The sockets are the bones, and the limbs hang between them. */
        .space = BLW_CLOTH_WORLD_SPACE, .bones = (float*)self->sockets, .bone_count = SOCKETS,
        .colliders = self->model->limbs, .colliders_stride = BLW_SAME, .collider_count = LIMB_COLLIDERS,
        .output = &(blw_cloth_output){BLW_CLOTH_WORLD_SPACE, .positions = self->cape_points[0]}};
    GAME_TRY(blw_cloth_batch_assign(self->capes, self->nearby, self->near_count, self->wearers, error));
    return blw_cloth_batch_step(self->capes, &desc, error);
}

blw_result controller_update(game* self, actor* actors, game_input input, blw_error* error) {
    blw_layer layers[GAME_LAYERS];
    make_layers(self->model, actors, layers);
    blw_crowd crowd = {self->model->skeleton, self->state->now, .count = self->state->count, .layers = layers,
                       .layer_count = GAME_LAYERS, .root = self->model->root, .root_axes = ROOT_AXES,
                       EACH(placements, placement), .scratch = self->scratch, .scratch_size = self->scratch_size,
                       .transitions = self->transitions,
                       /* For the later stages, which each list their own actors. */
                       .entity_count = self->state->count};
    GAME_TRY(move(self, actors, crowd, crowd.now - input.elapsed, error));
    crowd.indices = self->list;
    crowd.count = 0;
    GAME_TRY(attack(self, actors, crowd, error));
    GAME_TRY(pose(self, actors, crowd, &input.viewer, error));
    return step_capes(self, actors, input, error);
}
