/* Where one instance's pins, limits and colliders go in a step. */
#include "cloth/step.h"

static blw_vec3 from_space(const blwi_cloth_instance_step* move, bool is_world, blw_vec3 point) {
    return is_world ? blwi_vec3_sub(point, move->placement.position) : blwi_mat3_apply(&move->rotation, point);
}

static blw_vec3 direction_from_space(const blwi_cloth_instance_step* move, bool is_world, blw_vec3 direction) {
    return is_world ? direction : blwi_mat3_apply(&move->rotation, direction);
}

static bool inputs_are_in_world(const blwi_cloth_instance_step* move) {
    return move->step->desc.space == BLW_CLOTH_WORLD_SPACE;
}

static blwi_affine bone_of(const blwi_cloth_instance_step* move, size_t joint) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    BLWI_ASSERT(joint < desc->bone_count);
    const void* bones = blwi_cloth_input(desc->bones, desc->bones_stride, move->slot);
    return blwi_affine_read(blwi_cloth_input(bones, desc->bone_matrix_stride, joint), desc->bone_layout);
}

/* Far out in the world, the origin is taken off first, while that is still exact. */
static blw_vec3 point_on_bone(const blwi_cloth_instance_step* move, size_t joint, blw_vec3 point) {
    blwi_affine bone = bone_of(move, joint);
    if (inputs_are_in_world(move)) {
        bone.translation = blwi_vec3_sub(bone.translation, move->placement.position);
    }
    return direction_from_space(move, inputs_are_in_world(move), blwi_affine_apply(&bone, point));
}

static blw_vec3 direction_on_bone(const blwi_cloth_instance_step* move, size_t joint, blw_vec3 direction) {
    const blwi_affine bone = bone_of(move, joint);
    return direction_from_space(move, inputs_are_in_world(move), blwi_mat3_apply(&bone.linear, direction));
}

static bool is_skinned(const blwi_cloth_instance_step* move) {
    return move->step->desc.bones != NULL && move->step->batch->shape->influence_count > 0;
}

static blw_vec3 skin(blwi_cloth_instance_step* move, size_t particle, bool wants_normal) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blwi_cloth_influence* influences = shape->influences + particle * shape->influence_count;
    blw_vec3 sum = {0, 0, 0};
    for (const blwi_cloth_influence* bone = influences; bone < influences + shape->influence_count; bone++) {
        if (bone->weight > 0) {
            const blw_vec3 moved = wants_normal ? direction_on_bone(move, bone->joint, bone->normal)
                                                : point_on_bone(move, bone->joint, bone->point);
            sum = blwi_vec3_add(sum, blwi_vec3_scale(moved, bone->weight));
        }
    }
    return blwi_cloth_checked(move, sum, BLWI_CLOTH_BAD_BONE);
}

static blw_vec3 animated_vertex(const blwi_cloth_instance_step* move, const blw_vec3* array, size_t vertex) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const void* vertices = blwi_cloth_input(array, desc->animated_stride, move->slot);
    return *(const blw_vec3*)blwi_cloth_input(vertices, desc->animated_vertex_stride, vertex);
}

static inline blw_vec3 animated_position(blwi_cloth_instance_step* move, size_t particle) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blwi_cloth_particle* baked = &move->step->batch->shape->particles[particle];
    if (desc->pin_targets != NULL && baked->pin != BLW_NONE) {
        const blw_vec3* targets = blwi_cloth_input(desc->pin_targets, desc->pin_targets_stride, move->slot);
        return blwi_cloth_checked(move, from_space(move, inputs_are_in_world(move), targets[baked->pin]),
                                  BLWI_CLOTH_BAD_PIN_TARGET);
    }
    if (desc->animated_positions != NULL) {
        const blw_vec3 given = animated_vertex(move, desc->animated_positions, baked->vertex);
        return blwi_cloth_checked(move, from_space(move, inputs_are_in_world(move), given),
                                  BLWI_CLOTH_BAD_ANIMATED_POSITION);
    }
    return is_skinned(move) ? skin(move, particle, false)
                            : blwi_vec3_snap(blwi_mat3_apply(&move->rotation, baked->rest));
}

blw_vec3 blwi_cloth_animated_position(blwi_cloth_instance_step* move, size_t particle) {
    return animated_position(move, particle);
}

static blw_vec3 animated_normal(blwi_cloth_instance_step* move, size_t particle) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blwi_cloth_particle* baked = &move->step->batch->shape->particles[particle];
    if (desc->animated_normals != NULL) {
        const blw_vec3 given = animated_vertex(move, desc->animated_normals, baked->vertex);
        return blwi_cloth_checked(move, direction_from_space(move, inputs_are_in_world(move), given),
                                  BLWI_CLOTH_BAD_ANIMATED_NORMAL);
    }
    return is_skinned(move) ? skin(move, particle, true) : blwi_mat3_apply(&move->rotation, baked->normal);
}

/* A path that is new starts at its goal. */
static inline void extend_path(const blwi_cloth_instance_step* move, blwi_cloth_path* path, blwi_cloth_lane_range own,
                               blw_vec3 goal, bool is_new) {
    blw_vec3 from = is_new ? goal : point_load(path->to + own.lane);
    if (move->is_carried && !is_new) {
        from = blwi_vec3_snap(blwi_mat3_apply(&move->carry, from));
    }
    lanes_store(own, path->from, from);
    lanes_store(own, path->to, goal);
}

static blwi_cloth_lane_range lane_of_particle(const blwi_cloth_instance_step* move,
                                              const blwi_cloth_particle* particle) {
    return (blwi_cloth_lane_range){move->own.lane + particle->address % BLWI_CLOTH_LANES, 1};
}

/* The kernel starts each pin's path from where the pin is. */
static void read_pins(blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t i = 0; i < shape->pinned_count; i++) {
        const blwi_cloth_pin pin = shape->pinned[i];
        BLWI_ASSERT(pin.path < shape->model.pinned_cell_count);
        const blw_vec3 goal = animated_position(move, pin.particle);
        lanes_store(lane_of_particle(move, &shape->particles[pin.particle]), move->block->pins[pin.path].to, goal);
    }
}

static void read_limits(blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        const blwi_cloth_particle* particle = &shape->particles[p];
        if (!particle->is_limited) {
            continue;
        }
        blwi_cloth_animated* target = &move->block->animated[particle->address / BLWI_CLOTH_CELL];
        const blwi_cloth_lane_range own = lane_of_particle(move, particle);
        const blw_vec3 goal = animated_position(move, p);
        extend_path(move, &target->position, own, goal, move->arrival == BLWI_CLOTH_APPEARS);
        if (shape->has_backstops) {
            lanes_store(own, target->normal, blwi_vec3_snap(blwi_vec3_unit(animated_normal(move, p))));
        }
    }
}

static blwi_cloth_fault check_collider(const blw_cloth_collider* collider, size_t bone_count) {
    if ((unsigned)collider->kind > BLW_CLOTH_PLANE || (unsigned)collider->mount > BLW_CLOTH_ON_BONES) {
        return BLWI_CLOTH_BAD_COLLIDER_KIND;
    }
    if (collider->mount == BLW_CLOTH_ON_BONES &&
        (collider->joint_a >= bone_count || (collider->kind == BLW_CLOTH_CAPSULE && collider->joint_b >= bone_count))) {
        return BLWI_CLOTH_BAD_COLLIDER_JOINT;
    }
    if (!blwi_vec3_is_within(collider->a, BLWI_CLOTH_MAX_INPUT) ||
        !blwi_vec3_is_within(collider->b, BLWI_CLOTH_MAX_INPUT)) {
        return BLWI_CLOTH_BAD_COLLIDER_POINT;
    }
    const bool is_sized = collider->radius >= 0 && collider->radius <= BLWI_CLOTH_MAX_INPUT &&
                          collider->friction >= 0 && collider->friction <= BLWI_CLOTH_MAX_INPUT;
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
    if (blwi_vec3_length(normal) == 0 && move->fault == BLWI_CLOTH_NO_FAULT) {
        move->fault = BLWI_CLOTH_BAD_COLLIDER_NORMAL;
    }
    return blwi_vec3_snap(blwi_vec3_unit(normal));
}

static void describe_collider(blwi_cloth_lane_range own, blwi_cloth_collider* to, int32_t kind, float radius,
                              float friction) {
    for (size_t lane = own.lane; lane < own.lane + own.width; lane++) {
        to->kind[lane] = kind;
        to->radius[lane] = blwi_snap(radius);
        to->friction[lane] = blwi_snap(friction);
    }
}

static void read_collider(blwi_cloth_instance_step* move, const blw_cloth_collider* collider, blwi_cloth_collider* to) {
    BLWI_ASSERT(collider->kind != BLW_CLOTH_NO_COLLIDER);
    const bool is_plane = collider->kind == BLW_CLOTH_PLANE;
    const int32_t kind = is_plane ? BLWI_CLOTH_PLANE : BLWI_CLOTH_CAPSULE;
    const bool is_new = to->kind[move->own.lane] != kind ||
                        (move->arrival != BLWI_CLOTH_MOVES && collider->mount == BLW_CLOTH_ON_WORLD);
    const blw_vec3 a = collider_point(move, collider->mount, collider->joint_a, collider->a);
    blw_vec3 b = a;
    if (collider->kind != BLW_CLOTH_SPHERE) {
        b = is_plane ? plane_normal(move, collider)
                     : collider_point(move, collider->mount, collider->joint_b, collider->b);
    }
    extend_path(move, &to->a, move->own, a, is_new);
    extend_path(move, &to->b, move->own, b, is_new);
    describe_collider(move->own, to, kind, (is_plane ? 0 : collider->radius) + move->step->settings.thickness,
                      collider->friction);
}

static void read_colliders(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    const blw_cloth_collider* colliders =
        desc->collider_count > 0 ? blwi_cloth_input(desc->colliders, desc->colliders_stride, move->slot) : NULL;
    for (size_t i = 0; i < move->step->batch->max_colliders && move->fault == BLWI_CLOTH_NO_FAULT; i++) {
        if (i >= desc->collider_count || colliders[i].kind == BLW_CLOTH_NO_COLLIDER) {
            describe_collider(move->own, &move->block->colliders[i], BLWI_CLOTH_NO_COLLIDER, 0, 0);
            continue;
        }
        move->fault = check_collider(&colliders[i], desc->bone_count);
        if (move->fault == BLWI_CLOTH_NO_FAULT) {
            read_collider(move, &colliders[i], &move->block->colliders[i]);
        }
    }
}

void blwi_cloth_read_targets(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    blwi_cloth_instance* instance = &move->step->batch->instances[move->slot];
    const bool is_rigid = desc->pin_targets == NULL && desc->animated_positions == NULL && !is_skinned(move);
    if (!is_rigid || !instance->was_rigid || !blwi_quat_equal(move->placement.rotation, instance->now.rotation)) {
        read_pins(move);
    }
    instance->was_rigid = is_rigid;
    if (move->step->batch->shape->model.limits != NULL) {
        read_limits(move);
    }
    read_colliders(move);
}
