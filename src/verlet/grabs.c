/* Grabs: finding a particle, and the PID controllers that drag it. */
#include "verlet/system.h"

bool blwi_verlet_reserve_grabs(blw_verlet* verlet, uint32_t capacity) {
    BLWI_ASSERT(capacity >= verlet->grab_pool.capacity && verlet->controllers.count == verlet->grab_pool.capacity);
    const size_t extra = capacity - verlet->grab_pool.capacity;
    if (!BLWI_ARRAY_RESERVE(&verlet->context, &verlet->controllers, extra) ||
        !blwi_pool_reserve(&verlet->context, &verlet->grab_pool, capacity)) {
        return false;
    }
    verlet->controllers.count += extra;
    return true;
}

blw_verlet_gains blw_verlet_gains_defaults(void) {
    return (blw_verlet_gains){.proportional = 100, .derivative = 10, .integral_limit = 10, .force_limit = 1000};
}

static float shortest_spring_at(const blw_verlet* verlet, uint32_t particle) {
    const blwi_verlet_block* block = &verlet->store.blocks[particle / BLWI_STORED_LANES];
    float shortest = 0;
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        const float rest_length = block->rest_length[slot][particle % BLWI_STORED_LANES];
        if (rest_length > 0 && (shortest == 0 || rest_length < shortest)) {
            shortest = rest_length;
        }
    }
    return shortest;
}

uint32_t blw_verlet_find_nearest(const blw_verlet* verlet, blw_vec3 point, float radius) {
    if (blwi_verlet_check_amount(radius, "radius", NULL) != BLW_OK) {
        return BLW_NONE;
    }
    const blw_vec3 centre = blwi_verlet_flush_vector(point);
    uint32_t nearest = BLW_NONE;
    double least = INFINITY;
    for (uint32_t particle = 0; particle < verlet->count; particle++) {
        const double squared = blwi_verlet_distance_squared(blwi_verlet_position(verlet, particle), centre);
        if (squared < least) {
            const double reach = blwi_verlet_flush(radius) > 0 ? radius : 2.0 * shortest_spring_at(verlet, particle);
            if (squared <= reach * reach) {
                nearest = particle;
                least = squared;
            }
        }
    }
    return nearest;
}

static blw_result read_gain(float* gain, const char* field, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_amount(*gain, field, error));
    *gain = blwi_verlet_flush(*gain);
    return BLW_OK;
}

static blw_result read_gains(blw_verlet_gains* gains, blw_error* error) {
    BLWI_TRY(read_gain(&gains->proportional, "gains.proportional", error));
    BLWI_TRY(read_gain(&gains->integral, "gains.integral", error));
    BLWI_TRY(read_gain(&gains->derivative, "gains.derivative", error));
    BLWI_TRY(read_gain(&gains->integral_limit, "gains.integral_limit", error));
    return read_gain(&gains->force_limit, "gains.force_limit", error);
}

static void set_target(blwi_verlet_controller* controller, blw_vec3 target) {
    controller->target[0] = blwi_verlet_flush(target.x);
    controller->target[1] = blwi_verlet_flush(target.y);
    controller->target[2] = blwi_verlet_flush(target.z);
}

blw_result blw_verlet_grab_particle(blw_verlet* verlet, uint32_t particle, const blw_verlet_gains* gains,
                                    blw_verlet_grab* grab, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_REQUIRE(grab != NULL, error, "grab is NULL");
    blwi_verlet_controller controller = {.gains = gains != NULL ? *gains : blw_verlet_gains_defaults(),
                                         .particle = particle};
    BLWI_TRY(read_gains(&controller.gains, error));
    BLWI_TRY(blwi_verlet_check_vector(blwi_verlet_position(verlet, particle), "the particle's position", error));
    set_target(&controller, blwi_verlet_position(verlet, particle));
    if (!blwi_verlet_reserve_grabs(verlet, blwi_verlet_next_capacity(&verlet->grab_pool))) {
        return BLWI_FAIL_MEMORY(error, "a grab");
    }
    const uint32_t slot = blwi_pool_take(&verlet->grab_pool);
    BLWI_ASSERT(slot != BLW_NONE);
    verlet->controllers.items[slot] = controller;
    grab->id = blwi_pool_handle(&verlet->grab_pool, slot);
    return BLW_OK;
}

blw_result blw_verlet_grab_nearest(blw_verlet* verlet, blw_vec3 point, float radius, const blw_verlet_gains* gains,
                                   blw_verlet_grab* grab, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    BLWI_TRY(blwi_verlet_check_vector(point, "point", error));
    BLWI_TRY(blwi_verlet_check_amount(radius, "radius", error));
    const uint32_t particle = blw_verlet_find_nearest(verlet, point, radius);
    if (particle == BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "no particle is within the radius of (%g, %g, %g)", point.x,
                         point.y, point.z);
    }
    return blw_verlet_grab_particle(verlet, particle, gains, grab, error);
}

static blw_result find_grab(const blw_verlet* verlet, blw_verlet_grab grab, uint32_t* slot, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    *slot = blwi_pool_find(&verlet->grab_pool, grab.id);
    return *slot != BLW_NONE ? BLW_OK : BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the grab's handle is stale");
}

blw_result blw_verlet_move_grab(blw_verlet* verlet, blw_verlet_grab grab, blw_vec3 target, blw_error* error) {
    uint32_t slot = 0;
    BLWI_TRY(find_grab(verlet, grab, &slot, error));
    BLWI_TRY(blwi_verlet_check_vector(target, "target", error));
    set_target(&verlet->controllers.items[slot], target);
    return BLW_OK;
}

blw_result blw_verlet_release_grab(blw_verlet* verlet, blw_verlet_grab grab, blw_error* error) {
    uint32_t slot = 0;
    BLWI_TRY(find_grab(verlet, grab, &slot, error));
    blwi_pool_give_back(&verlet->grab_pool, slot);
    return BLW_OK;
}

uint32_t blw_verlet_grabbed_particle(const blw_verlet* verlet, blw_verlet_grab grab) {
    const uint32_t slot = blwi_pool_find(&verlet->grab_pool, grab.id);
    return slot != BLW_NONE ? verlet->controllers.items[slot].particle : BLW_NONE;
}

static double clamp_to(double value, double limit) {
    BLWI_ASSERT(limit >= 0);
    const double capped = value < limit ? value : limit;
    return capped > -limit ? capped : -limit;
}

/* In double, where no finite position overflows. A non-finite one leaves the controller as it was. */
static float control_axis(blwi_verlet_controller* controller, int axis, float position, double step) {
    BLWI_ASSERT(step > 0);
    if (!isfinite(position)) {
        return 0;
    }
    const blw_verlet_gains* gains = &controller->gains;
    const double error = (double)controller->target[axis] - position;
    const double summed = clamp_to(controller->summed_error[axis] + error * step, gains->integral_limit);
    const double change = (error - controller->previous_error[axis]) / step;
    controller->summed_error[axis] = summed;
    controller->previous_error[axis] = error;
    return (float)clamp_to(gains->proportional * error + gains->integral * summed + gains->derivative * change,
                           gains->force_limit);
}

void blwi_verlet_run_grabs(blw_verlet* verlet) {
    const double step = blw_to_seconds(verlet->settings.step);
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->grab_pool, &slot); slot++) {
        blwi_verlet_controller* controller = &verlet->controllers.items[slot];
        if (controller->has_started) {
            const blw_vec3 at = blwi_verlet_position(verlet, controller->particle);
            const blw_vec3 force = {control_axis(controller, 0, at.x, step), control_axis(controller, 1, at.y, step),
                                    control_axis(controller, 2, at.z, step)};
            blwi_verlet_add_force(verlet, controller->particle, force);
        }
        controller->has_started = true;
    }
}
