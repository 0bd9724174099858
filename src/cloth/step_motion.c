/* An instance's own motion in a step: what it reads of it, and what its lanes get. */
#include "cloth/step.h"
#include "core/maths.h"

/* Under this, gravity moves a particle ten metres from its origin by fewer than 30 ulps a substep. */
#define FINE_SUBSTEP (1.0f / 600)
#define MANY_SUBSTEPS 64 /* In more, a rounding that always goes one way adds up. */

/* A share of a step that is less than this is the rounding of its count of substeps. */
#define LEAST_DROPPED 0.01f

/* A jump that leaves something further than this from its place has changed the pose. */
#define POSE_CHANGE 0.01f

/* A line of pins is a hinge within 30 degrees of the vertical, if none is off it by more than this share of its length.
 */
#define UPRIGHT_COSINE 0.866f
#define OFF_LINE 1e-3f

static float read_number(blwi_cloth_instance_step* move, const float* array, size_t stride, float low, float high,
                         blwi_cloth_fault fault) {
    const float value = *(const float*)blwi_cloth_input(array, stride, move->element);
    if (value >= low && value <= high) {
        return value;
    }
    blwi_cloth_set_fault(move, fault);
    return 1;
}

static void read_transform(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    move->transform = move->instance->now;
    if (desc->positions != NULL) {
        const blw_vec3* position = blwi_cloth_input(desc->positions, desc->positions_stride, move->element);
        move->transform.position = blwi_cloth_checked(move, *position, BLWI_CLOTH_BAD_POSITION);
    }
    if (desc->rotations != NULL) {
        const blw_quat* rotation = blwi_cloth_input(desc->rotations, desc->rotations_stride, move->element);
        if (quat_is_valid(*rotation)) {
            move->transform.rotation = blwi_quat_unit(*rotation);
        } else {
            blwi_cloth_set_fault(move, BLWI_CLOTH_BAD_ROTATION);
        }
    }
    if (desc->scales != NULL) {
        move->transform.scale = read_number(move, desc->scales, desc->scales_stride, BLWI_CLOTH_MIN_SCALE,
                                            BLWI_CLOTH_MAX_SCALE, BLWI_CLOTH_BAD_SCALE);
    }
    move->rotation = blwi_quat_matrix(move->transform.rotation);
    move->inverse_scale = 1.0f / move->transform.scale;
}

/* Decides whether the instance jumped, and how much of its rotation carries the cloth round. */
static void find_carry(blwi_cloth_instance_step* move) {
    const blw_cloth_settings* settings = &move->step->settings;
    const blwi_cloth_transform* old = &move->instance->now;
    move->arrival = (blwi_cloth_arrival)move->instance->arrival;
    if (!blwi_cloth_is_jumping(move) && blwi_snap(settings->teleport_distance) > 0 &&
        blwi_vec3_distance(move->transform.position, old->position) > settings->teleport_distance) {
        move->arrival = BLWI_CLOTH_TELEPORTS;
    }
    const float carried = blwi_cloth_is_jumping(move) ? 1.0f : 1.0f - settings->angular_inertia;
    const bool is_rotated = carried > 0 && !blwi_quat_equal(move->transform.rotation, old->rotation);
    move->is_carried = is_rotated && !blwi_cloth_is_jumping(move);
    move->carry = (blwi_mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (is_rotated) {
        const blw_quat change = blwi_quat_multiply(move->transform.rotation, blwi_quat_inverse(old->rotation));
        move->carry = blwi_quat_matrix(blwi_quat_blend((blw_quat){0, 0, 0, 1}, change, carried));
    }
}

void blwi_cloth_read_motion(blwi_cloth_instance_step* move) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    read_transform(move);
    if (desc->winds != NULL) {
        const blw_vec3* wind = blwi_cloth_input(desc->winds, desc->winds_stride, move->element);
        move->wind = blwi_cloth_checked(move, *wind, BLWI_CLOTH_BAD_WIND);
    }
    move->weight = desc->weights != NULL
                       ? blwi_snap(read_number(move, desc->weights, desc->weights_stride, 0, 1, BLWI_CLOTH_BAD_WEIGHT))
                       : 1.0f;
    find_carry(move);
}

static void add_grab(blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blwi_cloth_particle* particle = &shape->particles[move->instance->grabbed];
    BLWI_ASSERT(particle->pin == BLW_NONE && lanes->grab_count < BLWI_CLOTH_LANES);
    const blw_vec3 from = blwi_cloth_carried_point(move, move->block->position, move->instance->grabbed);
    blw_vec3 to =
        blwi_vec3_scale(blwi_vec3_sub(move->instance->grab_target, move->transform.position), move->inverse_scale);
    if (shape->info.tether_count > 0 && particle->anchor != BLW_NONE) {
        const blw_vec3 anchor = blwi_cloth_animated_position(move, particle->anchor);
        const float reach = particle->tether_length * move->step->forces.tether_scale;
        if (blwi_vec3_distance(to, anchor) > reach) {
            to = blwi_vec3_add(anchor, blwi_vec3_scale(blwi_vec3_unit(blwi_vec3_sub(to, anchor)), reach));
        }
    }
    lanes->grabs[lanes->grab_count++] =
        (blwi_cloth_grab){particle->address + (uint32_t)move->own.lane, {from.x, from.y, from.z}, {to.x, to.y, to.z}};
}

/* The direction of the line that all the pins are on, if it is upright. Else zero. */
static blw_vec3 hinge_axis(const blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blw_vec3 none = {0, 0, 0};
    const blw_vec3 gravity = move->step->settings.gravity;
    const blw_vec3 first = point_load(blwi_cloth_pin_target(move, 0));
    const blw_vec3 span = blwi_vec3_sub(point_load(blwi_cloth_pin_target(move, shape->pinned_count - 1)), first);
    const double fall = blwi_vec3_dot(span, gravity);
    if (fall * fall <
        (double)(UPRIGHT_COSINE * UPRIGHT_COSINE) * blwi_vec3_dot(span, span) * blwi_vec3_dot(gravity, gravity)) {
        return none;
    }
    const float length = blwi_vec3_length(span);
    const blw_vec3 axis = blwi_vec3_snap(blwi_vec3_unit(length > 0 ? span : gravity));
    for (size_t i = 1; i + 1 < shape->pinned_count; i++) {
        const blw_vec3 offset = blwi_vec3_sub(point_load(blwi_cloth_pin_target(move, i)), first);
        if (!blwi_vec3_is_within(blwi_vec3_cross(offset, axis), OFF_LINE * length)) {
            return none;
        }
    }
    return axis;
}

/* A rope has no shape that could hold a torque. */
static bool add_hinge(const blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    if (shape->pinned_count == 0 || shape->model.is_rope) {
        return false;
    }
    const blw_vec3 axis = hinge_axis(move);
    if (blwi_vec3_is_within(axis, 0)) {
        return false;
    }
    lanes_store(move->own, lanes->hinge_axis, axis);
    lanes_store(move->own, lanes->hinge_point.from,
                blwi_cloth_carried_point(move, move->block->position, shape->pinned[0].particle));
    lanes_store(move->own, lanes->hinge_point.to, point_load(blwi_cloth_pin_target(move, 0)));
    return true;
}

/* How much faster the pins go in this step than in the last, on average, in distances a substep. */
static blw_vec3 pin_velocity_change(const blwi_cloth_instance_step* move, float substep_share, float substep_ratio) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    blw_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < shape->pinned_count; i++) {
        const blw_vec3 now = blwi_cloth_carried_point(move, move->block->position, shape->pinned[i].particle);
        const blw_vec3 old =
            blwi_vec3_sub(now, blwi_cloth_carried_point(move, move->block->previous, shape->pinned[i].particle));
        const blw_vec3 travel = blwi_vec3_sub(point_load(blwi_cloth_pin_target(move, i)), now);
        sum = blwi_vec3_add(sum,
                            blwi_vec3_sub(blwi_vec3_scale(travel, substep_share), blwi_vec3_scale(old, substep_ratio)));
    }
    return blwi_vec3_scale(sum, shape->pinned_count > 0 ? 1.0f / (float)shape->pinned_count : 0.0f);
}

/* The origin moves evenly through a step, so the particles feel its change of velocity at once, at the start. A jump
 * shows no velocity, so the old one is assumed, and the next step's is adopted with no jolt. */
static void fill_velocities(const blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    blwi_cloth_instance* instance = move->instance;
    const float felt = move->step->settings.linear_inertia * instance->pace.substep * move->inverse_scale;
    const blw_vec3 travel = blwi_vec3_sub(move->transform.position, instance->now.position);
    const blw_vec3 velocity =
        blwi_vec3_snap(blwi_cloth_is_jumping(move) ? blwi_mat3_apply(&move->carry, instance->velocity)
                                                   : blwi_vec3_scale(travel, 1.0f / move->step->seconds));
    if (move->arrival == BLWI_CLOTH_MOVES) {
        lanes_store(move->own, lanes->velocity_change,
                    blwi_vec3_scale(blwi_vec3_sub(instance->velocity, velocity), felt));
    } else if (move->arrival == BLWI_CLOTH_RESUMES) {
        const size_t lane = move->own.lane;
        lanes_store(move->own, lanes->velocity_change,
                    pin_velocity_change(move, lanes->substep_share[lane], lanes->substep_ratio[lane]));
    }
    instance->velocity = velocity;
}

/* The wind at the end of a jump may be going along with the wearer, at a speed that the jump does not show. So that
 * step keeps the flow of the one before it. */
static void fill_air(const blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    blwi_cloth_instance* instance = move->instance;
    const blw_vec3 flow = blwi_vec3_snap(
        blwi_vec3_sub(move->wind, blwi_vec3_scale(instance->velocity, move->step->settings.linear_inertia)));
    const bool is_unknown = blwi_cloth_is_jumping(move) && (desc->positions != NULL || !instance->was_rigid);
    lanes_store(move->own, lanes->air,
                blwi_vec3_scale(is_unknown ? blwi_mat3_apply(&move->jump.rotation, instance->flow) : flow,
                                instance->pace.substep * move->inverse_scale));
    instance->flow = flow;
}

static void fill_times(const blwi_cloth_instance_step* move, float time_share, blwi_cloth_lanes* lanes) {
    blwi_cloth_pace* pace = &move->instance->pace;
    const float old_substep = pace->substep;
    const float full_length = blwi_cloth_pace_step(pace, move->step->seconds, move->step->settings.substeps);
    const float dropped = 1 - full_length * pace->substep / move->step->seconds;
    if (dropped > LEAST_DROPPED) {
        blwi_cloth_skip_ahead(move, dropped);
    }
    const float length = time_share * full_length;
    const int32_t whole = (int32_t)length;
    const int32_t count = (float)whole < length ? whole + 1 : whole;
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        lanes->substep_count[lane] = count;
        lanes->substeps_done[lane] = (int32_t)(pace->substeps_done & INT32_MAX);
        lanes->substep_share[lane] = 1.0f / length;
        lanes->first_share[lane] = length - (float)(count - 1);
        lanes->fine[lane] = pace->substep < FINE_SUBSTEP || count > MANY_SUBSTEPS ? -1 : 0;
        lanes->substep_ratio[lane] = old_substep > 0 ? pace->substep / old_substep : 0.0f;
    }
    pace->substeps_done += (uint32_t)count;
}

/* A larger instance is heavier by its area, or a rope by its length, so its links give more and it has more air to
 * pass. */
static void fill_forces(blwi_cloth_step* step, const blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    const blw_cloth_settings* settings = &step->settings;
    const float substep = move->instance->pace.substep;
    if (step->known_substep != substep) {
        step->known_substep = substep;
        step->known_retention = blwi_snap((float)blwi_exp(-(double)settings->damping * substep));
    }
    const float scale = move->transform.scale;
    const float softness = (step->batch->shape->model.is_rope ? scale : scale * scale) / (substep * substep);
    lanes_store(move->own, lanes->gravity, blwi_vec3_scale(settings->gravity, substep * substep * move->inverse_scale));
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        lanes->retention[lane] = step->known_retention;
        lanes->half_density[lane] = 0.5f * settings->air_density * scale;
        lanes->softness[BLWI_CLOTH_BEND_LINKS][lane] = settings->bend_compliance * softness;
        lanes->softness[BLWI_CLOTH_SHEAR_LINKS][lane] = settings->shear_compliance * softness;
        lanes->softness[BLWI_CLOTH_STRETCH_LINKS][lane] = settings->stretch_compliance * softness;
    }
}

static bool needs_relaxing(const blwi_cloth_instance_step* move) {
    if (move->arrival == BLWI_CLOTH_APPEARS) {
        return !move->instance->was_rigid || move->step->desc.collider_count > 0;
    }
    return move->arrival == BLWI_CLOTH_TELEPORTS && move->jump.misfit > POSE_CHANGE;
}

void blwi_cloth_fill_lanes(blwi_cloth_step* step, blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes) {
    BLWI_ASSERT(move->fault == BLWI_CLOTH_NO_FAULT);
    blwi_cloth_instance* instance = move->instance;
    const float time_share = blwi_cloth_watch_calm(move);
    instance->weight = move->weight;
    if (time_share == 0) {
        return;
    }
    fill_times(move, time_share, lanes);
    fill_forces(step, move, lanes);
    fill_velocities(move, lanes);
    fill_air(move, lanes);
    if (instance->grabbed != BLW_NONE) {
        add_grab(move, lanes);
    }
    if (move->is_carried) {
        lanes_store_matrix(move->own, lanes->rotation, &move->carry);
    }
    const bool is_hinged = add_hinge(move, lanes);
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        lanes->rotating[lane] = move->is_carried ? -1 : 0;
        lanes->relaxing[lane] = needs_relaxing(move) ? -1 : 0;
        lanes->hinged[lane] = is_hinged ? -1 : 0;
    }
    /* A jump happens before the step starts, so interpolation never shows it. */
    instance->before = blwi_cloth_is_jumping(move) ? move->transform : instance->now;
    instance->now = move->transform;
    instance->bone_axes[0] = move->bone_axes[0];
    instance->bone_axes[1] = move->bone_axes[1];
    instance->seconds = step->seconds;
    instance->arrival = blwi_cloth_is_jumping(move) ? BLWI_CLOTH_RESUMES : BLWI_CLOTH_MOVES;
}
