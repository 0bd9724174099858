/* Where one instance's pins, limits and colliders go in a step. */
#include "cloth/step.h"

static blw_vec3 from_space(const blwi_cloth_instance_step* move, bool is_world, blw_vec3 point) {
    return is_world ? blwi_vec3_scale(blwi_vec3_sub(point, move->transform.position), move->inverse_scale)
                    : blwi_mat3_apply(&move->rotation, point);
}

static blw_vec3 direction_from_space(const blwi_cloth_instance_step* move, bool is_world, blw_vec3 direction) {
    return is_world ? direction : blwi_mat3_apply(&move->rotation, direction);
}

static bool inputs_are_in_world(const blwi_cloth_instance_step* move) {
    return move->step->desc.space == BLW_CLOTH_WORLD_SPACE;
}

static inline blwi_affine bone_of(const blwi_cloth_instance_step* move, size_t joint) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    BLWI_ASSERT(joint < desc->bone_count);
    const void* bones = blwi_cloth_input(desc->bones, desc->bones_stride, move->element);
    return blwi_affine_read(blwi_cloth_input(bones, desc->bone_matrix_stride, joint), desc->bone_layout);
}

/* Far out in the world, the origin is taken off first, while that is still exact. */
static blw_vec3 point_on_bone(const blwi_cloth_instance_step* move, size_t joint, blw_vec3 point) {
    blwi_affine bone = bone_of(move, joint);
    if (!inputs_are_in_world(move)) {
        return blwi_mat3_apply(&move->rotation, blwi_affine_apply(&bone, point));
    }
    bone.translation = blwi_vec3_sub(bone.translation, move->transform.position);
    return blwi_vec3_scale(blwi_affine_apply(&bone, point), move->inverse_scale);
}

static blw_vec3 direction_on_bone(const blwi_cloth_instance_step* move, size_t joint, blw_vec3 direction) {
    const blwi_affine bone = bone_of(move, joint);
    return direction_from_space(move, inputs_are_in_world(move), blwi_mat3_apply(&bone.linear, direction));
}

static bool is_skinned(const blwi_cloth_instance_step* move) {
    return move->step->desc.bones != NULL && move->step->batch->shape->influence_count > 0;
}

/* The normal is optional, and of any length. Limits need this for every particle, so it reads each bone once. */
static inline blw_vec3 skin(blwi_cloth_instance_step* move, size_t particle, blw_vec3* normal) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blwi_cloth_influence* influences = shape->influences + particle * shape->influence_count;
    const bool is_world = inputs_are_in_world(move);
    const blw_vec3 origin = is_world ? move->transform.position : (blw_vec3){0, 0, 0};
    blw_vec3 point = {0, 0, 0};
    blw_vec3 direction = {0, 0, 0};
    for (const blwi_cloth_influence* share = influences; share < influences + shape->influence_count; share++) {
        if (share->weight > 0) {
            blwi_affine bone = bone_of(move, share->joint);
            bone.translation = blwi_vec3_sub(bone.translation, origin);
            point = blwi_vec3_add(point, blwi_vec3_scale(blwi_affine_apply(&bone, share->point), share->weight));
            if (normal != NULL) {
                direction = blwi_vec3_add(direction,
                                          blwi_vec3_scale(blwi_mat3_apply(&bone.linear, share->normal), share->weight));
            }
        }
    }
    if (normal != NULL) {
        *normal = blwi_cloth_checked(move, direction_from_space(move, is_world, direction), BLWI_CLOTH_BAD_BONE);
    }
    point = is_world ? blwi_vec3_scale(point, move->inverse_scale) : blwi_mat3_apply(&move->rotation, point);
    return blwi_cloth_checked(move, point, BLWI_CLOTH_BAD_BONE);
}

static blw_vec3 animated_vertex(const blwi_cloth_instance_step* move, const blw_vec3* array, size_t vertex) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const void* vertices = blwi_cloth_input(array, desc->animated_stride, move->element);
    return *(const blw_vec3*)blwi_cloth_input(vertices, desc->animated_vertex_stride, vertex);
}

static inline blw_vec3 posed_position(blwi_cloth_instance_step* move, size_t particle) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blwi_cloth_particle* baked = &move->step->batch->shape->particles[particle];
    if (desc->animated_positions != NULL) {
        const blw_vec3 given = animated_vertex(move, desc->animated_positions, baked->vertex);
        return blwi_cloth_checked(move, from_space(move, inputs_are_in_world(move), given),
                                  BLWI_CLOTH_BAD_ANIMATED_POSITION);
    }
    return is_skinned(move) ? skin(move, particle, NULL)
                            : blwi_vec3_snap(blwi_mat3_apply(&move->rotation, baked->rest));
}

static inline blw_vec3 animated_position(blwi_cloth_instance_step* move, size_t particle) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const uint32_t pin = move->step->batch->shape->particles[particle].pin;
    if (desc->pin_targets == NULL || pin == BLW_NONE) {
        return posed_position(move, particle);
    }
    const blw_vec3* targets = blwi_cloth_input(desc->pin_targets, desc->pin_targets_stride, move->element);
    return blwi_cloth_checked(move, from_space(move, inputs_are_in_world(move), targets[pin]),
                              BLWI_CLOTH_BAD_PIN_TARGET);
}

blw_vec3 blwi_cloth_posed_position(blwi_cloth_instance_step* move, size_t particle) {
    return posed_position(move, particle);
}

blw_vec3 blwi_cloth_animated_position(blwi_cloth_instance_step* move, size_t particle) {
    return animated_position(move, particle);
}

/* Of a particle that is no pin. The kernel gives the normal its length. */
static blw_vec3 posed_with_normal(blwi_cloth_instance_step* move, size_t particle, blw_vec3* normal) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blwi_cloth_particle* baked = &move->step->batch->shape->particles[particle];
    if (desc->animated_positions == NULL && is_skinned(move)) {
        return skin(move, particle, normal);
    }
    const blw_vec3 position = posed_position(move, particle);
    if (desc->animated_normals != NULL) {
        const blw_vec3 given = animated_vertex(move, desc->animated_normals, baked->vertex);
        *normal = blwi_cloth_checked(move, direction_from_space(move, inputs_are_in_world(move), given),
                                     BLWI_CLOTH_BAD_ANIMATED_NORMAL);
    } else {
        *normal = blwi_vec3_snap(blwi_mat3_apply(&move->rotation, baked->normal));
    }
    return position;
}

static void start_path(blwi_cloth_path* path, blwi_cloth_lane_range own, blw_vec3 goal, blw_vec3 travel) {
    lanes_store(own, path->from, blwi_vec3_snap(blwi_vec3_sub(goal, travel)));
    lanes_store(own, path->to, goal);
}

/* Through a jump, a path keeps its velocity. This gives how far the jump has left it from its new start. */
static blw_vec3 restart_path(blwi_cloth_instance_step* move, blwi_cloth_path* path, blwi_cloth_lane_range own,
                             blw_vec3 goal) {
    blwi_cloth_jump* jump = &move->jump;
    const blw_vec3 end = point_load(path->to + own.lane);
    const blw_vec3 travel = blwi_vec3_scale(blwi_vec3_sub(end, point_load(path->from + own.lane)), jump->step_ratio);
    start_path(path, own, goal, blwi_mat3_apply(&jump->rotation, travel));
    const blw_vec3 misfit = blwi_vec3_sub(point_load(path->from + own.lane), blwi_cloth_jumped(jump, end));
    const float distance = blwi_vec3_length(misfit);
    jump->misfit = distance > jump->misfit ? distance : jump->misfit;
    return misfit;
}

static inline void extend_path(const blwi_cloth_instance_step* move, blwi_cloth_path* path, blwi_cloth_lane_range own,
                               blw_vec3 goal) {
    const blw_vec3 from = point_load(path->to + own.lane);
    lanes_store(own, path->from, move->is_carried ? blwi_vec3_snap(blwi_mat3_apply(&move->carry, from)) : from);
    lanes_store(own, path->to, goal);
}

/* Pins in a line do not show how their wearer has turned about it, so a jump needs the bone's own axes. */
static void read_bone_axes(blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const size_t particle = shape->pinned_count > 0 ? shape->pinned[0].particle : 0;
    const blwi_cloth_influence* influences = shape->influences + particle * shape->influence_count;
    const blwi_cloth_influence* heaviest = influences;
    for (size_t i = 1; i < shape->influence_count; i++) {
        heaviest = influences[i].weight > heaviest->weight ? &influences[i] : heaviest;
    }
    const blw_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}};
    for (size_t i = 0; i < 2; i++) {
        const blw_vec3 axis = direction_on_bone(move, heaviest->joint, axes[i]);
        move->bone_axes[i] =
            blwi_vec3_is_within(axis, BLWI_CLOTH_MAX_INPUT) ? blwi_vec3_snap(axis) : (blw_vec3){0, 0, 0};
    }
}

/* The kernel starts each pin's path from where the pin is. */
void blwi_cloth_read_pins_and_bone(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blw_cloth_shape* shape = move->step->batch->shape;
    blwi_cloth_instance* instance = move->instance;
    const bool is_rigid = desc->pin_targets == NULL && desc->animated_positions == NULL && !is_skinned(move);
    if (!is_rigid || !instance->was_rigid || !blwi_quat_equal(move->transform.rotation, instance->now.rotation)) {
        for (size_t i = 0; i < shape->pinned_count; i++) {
            float* target = blwi_cloth_pin_target(move, i);
            const blw_vec3 goal = animated_position(move, shape->pinned[i].particle);
            move->is_disturbed = move->is_disturbed || points_differ(goal, point_load(target));
            point_store(target, goal);
        }
    }
    instance->was_rigid = is_rigid;
    if (is_skinned(move)) {
        read_bone_axes(move);
    }
}

/* Through a teleport, a limited particle keeps its offset from its animated position. */
void blwi_cloth_read_limits(blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t p = 0; shape->model.limits != NULL && p < shape->info.particle_count; p++) {
        const blwi_cloth_particle* particle = &shape->particles[p];
        if (!particle->is_limited) {
            continue;
        }
        blwi_cloth_animated* target = &move->block->animated[particle->address / BLWI_CLOTH_CELL];
        const blwi_cloth_lane_range own = {blwi_cloth_lane_of(move, p), 1};
        blw_vec3 normal = {0, 0, 0};
        const blw_vec3 goal = shape->has_backstops ? posed_with_normal(move, p, &normal) : posed_position(move, p);
        point_store(target->normal + own.lane, normal);
        if (!blwi_cloth_is_jumping(move)) {
            extend_path(move, &target->position, own, goal);
        } else if (move->arrival == BLWI_CLOTH_APPEARS) {
            start_path(&target->position, own, goal, (blw_vec3){0, 0, 0});
        } else {
            blwi_cloth_shift_particle(move, p, restart_path(move, &target->position, own, goal));
        }
    }
}

static bool is_size(float value) {
    return value >= 0 && value <= BLWI_CLOTH_MAX_INPUT;
}

static blwi_cloth_fault check_collider(const blw_cloth_collider* collider, size_t bone_count) {
    if ((unsigned)collider->kind > BLW_CLOTH_TAPERED_CAPSULE || (unsigned)collider->mount > BLW_CLOTH_ON_BONES) {
        return BLWI_CLOTH_BAD_COLLIDER_KIND;
    }
    const bool is_tapered = collider->kind == BLW_CLOTH_TAPERED_CAPSULE;
    const bool has_b = collider->kind == BLW_CLOTH_CAPSULE || is_tapered;
    if (collider->mount == BLW_CLOTH_ON_BONES &&
        (collider->joint_a >= bone_count || (has_b && collider->joint_b >= bone_count))) {
        return BLWI_CLOTH_BAD_COLLIDER_JOINT;
    }
    if (!blwi_vec3_is_within(collider->a, BLWI_CLOTH_MAX_INPUT) ||
        !blwi_vec3_is_within(collider->b, BLWI_CLOTH_MAX_INPUT)) {
        return BLWI_CLOTH_BAD_COLLIDER_POINT;
    }
    const bool is_sized =
        is_size(collider->radius) && is_size(collider->friction) && (!is_tapered || is_size(collider->radius_b));
    return is_sized ? BLWI_CLOTH_NO_FAULT : BLWI_CLOTH_BAD_COLLIDER_SIZE;
}

static blw_vec3 collider_point(blwi_cloth_instance_step* move, blw_cloth_mount mount, size_t joint, blw_vec3 point) {
    if (mount == BLW_CLOTH_ON_BONES) {
        return blwi_cloth_checked(move, point_on_bone(move, joint, point), BLWI_CLOTH_BAD_BONE);
    }
    return blwi_vec3_snap(from_space(move, mount == BLW_CLOTH_ON_WORLD, point));
}

static blw_vec3 plane_normal(blwi_cloth_instance_step* move, const blw_cloth_collider* plane) {
    const blw_vec3 normal =
        plane->mount == BLW_CLOTH_ON_BONES
            ? blwi_cloth_checked(move, direction_on_bone(move, plane->joint_a, plane->b), BLWI_CLOTH_BAD_BONE)
            : blwi_vec3_snap(direction_from_space(move, plane->mount == BLW_CLOTH_ON_WORLD, plane->b));
    if (blwi_vec3_length(normal) == 0) {
        blwi_cloth_set_fault(move, BLWI_CLOTH_BAD_COLLIDER_NORMAL);
    }
    return blwi_vec3_snap(blwi_vec3_unit(normal));
}

static void describe_collider(const blwi_cloth_instance_step* move, const blw_cloth_collider* collider, int32_t kind,
                              blwi_cloth_collider* to) {
    const float size = collider->mount == BLW_CLOTH_ON_WORLD ? move->inverse_scale : 1.0f;
    const float radius = kind == BLWI_CLOTH_CAPSULE ? collider->radius * size : 0.0f;
    const float taper = collider->kind == BLW_CLOTH_TAPERED_CAPSULE ? collider->radius_b * size - radius : 0.0f;
    const float thickness =
        kind != BLWI_CLOTH_NO_COLLIDER ? move->step->settings.thickness * move->inverse_scale : 0.0f;
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        to->kind[lane] = kind;
        to->radius[lane] = blwi_snap(radius + thickness);
        to->taper[lane] = blwi_snap(taper);
        to->friction[lane] = blwi_snap(collider->friction);
    }
}

/* After a jump, a collider on the world is taken to stand still in it. */
static blw_vec3 travel_of_world(const blwi_cloth_instance_step* move) {
    return blwi_vec3_scale(blwi_mat3_apply(&move->carry, move->instance->velocity),
                           -move->step->seconds * move->inverse_scale);
}

static void read_collider(blwi_cloth_instance_step* move, const blw_cloth_collider* collider, blwi_cloth_collider* to) {
    BLWI_ASSERT(collider->kind != BLW_CLOTH_NO_COLLIDER);
    const bool is_plane = collider->kind == BLW_CLOTH_PLANE;
    const int32_t kind = is_plane ? BLWI_CLOTH_PLANE : BLWI_CLOTH_CAPSULE;
    const blw_vec3 still = {0, 0, 0};
    const blw_vec3 a = collider_point(move, collider->mount, collider->joint_a, collider->a);
    blw_vec3 b = a;
    if (collider->kind != BLW_CLOTH_SPHERE) {
        b = is_plane ? plane_normal(move, collider)
                     : collider_point(move, collider->mount, collider->joint_b, collider->b);
    }
    const size_t lane = move->own.lane;
    const bool is_new = to->kind[lane] != kind;
    move->is_disturbed = move->is_disturbed || is_new || points_differ(a, point_load(to->a.to + lane)) ||
                         points_differ(b, point_load(to->b.to + lane));
    if (!is_new && !blwi_cloth_is_jumping(move)) {
        extend_path(move, &to->a, move->own, a);
        extend_path(move, &to->b, move->own, b);
    } else if (is_new || collider->mount == BLW_CLOTH_ON_WORLD) {
        const blw_vec3 travel = is_new ? still : travel_of_world(move);
        start_path(&to->a, move->own, a, travel);
        start_path(&to->b, move->own, b, is_plane ? still : travel);
    } else {
        restart_path(move, &to->a, move->own, a);
        if (is_plane) {
            start_path(&to->b, move->own, b, still);
        } else {
            restart_path(move, &to->b, move->own, b);
        }
    }
    describe_collider(move, collider, kind, to);
}

void blwi_cloth_read_colliders(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blw_cloth_collider* colliders =
        desc->collider_count > 0 ? blwi_cloth_input(desc->colliders, desc->colliders_stride, move->element) : NULL;
    for (size_t i = 0; i < move->step->batch->max_colliders && move->fault == BLWI_CLOTH_NO_FAULT; i++) {
        blwi_cloth_collider* to = &move->block->colliders[i];
        if (i >= desc->collider_count || colliders[i].kind == BLW_CLOTH_NO_COLLIDER) {
            if (to->kind[move->own.lane] != BLWI_CLOTH_NO_COLLIDER) {
                describe_collider(move, &(blw_cloth_collider){0}, BLWI_CLOTH_NO_COLLIDER, to);
            }
            continue;
        }
        move->fault = check_collider(&colliders[i], desc->bone_count);
        if (move->fault == BLWI_CLOTH_NO_FAULT) {
            read_collider(move, &colliders[i], to);
        }
    }
}
