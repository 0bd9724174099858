/* The particle store: growing it, and reading and changing one particle. */
#include "core/layout.h"
#include "verlet/system.h"

#include <string.h>

enum {
    LINE_FLOATS = BLWI_ALIGNMENT / sizeof(float)
};

/* The margin serves loads that begin before the first particle or end past the last. Its odd count of cache lines
 * also keeps the axes of a power-of-two system out of each other's cache sets. */
static size_t axis_stride_for(size_t capacity) {
    const size_t lines = (capacity + LINE_FLOATS - 1) / LINE_FLOATS;
    return ((lines + 1) | 1U) * LINE_FLOATS;
}

static void copy_particles(blw_verlet* to, const blw_verlet* from) {
    BLWI_ASSERT(from->count <= to->capacity);
    const size_t blocks = blwi_verlet_blocks_for(from->count);
    const size_t bytes = from->count * sizeof(float);
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t target = axis * to->store.axis_stride;
        const size_t source = axis * from->store.axis_stride;
        memcpy(to->store.position + target, from->store.position + source, bytes);
        memcpy(to->store.previous + target, from->store.previous + source, bytes);
        memcpy(to->store.force + target, from->store.force + source, bytes);
    }
    memcpy(to->store.inverse_mass, from->store.inverse_mass, bytes);
    memcpy(to->store.blocks, from->store.blocks, blocks * sizeof *to->store.blocks);
    memcpy(to->store.offsets, from->store.offsets, blocks * sizeof *to->store.offsets);
    memcpy(to->cold, from->cold, from->count * sizeof *to->cold);
}

static void lay_out(blw_verlet* verlet, blwi_layout* layout) {
    blwi_verlet_store* store = &verlet->store;
    const size_t blocks = verlet->capacity / BLWI_STORED_LANES;
    blwi_layout_take(layout, LINE_FLOATS, sizeof(float)); /* The margin before the first axis. */
    store->position = blwi_layout_take(layout, 3 * (uint64_t)store->axis_stride, sizeof(float));
    store->previous = blwi_layout_take(layout, 3 * (uint64_t)store->axis_stride, sizeof(float));
    store->force = blwi_layout_take(layout, 3 * (uint64_t)store->axis_stride, sizeof(float));
    store->inverse_mass = blwi_layout_take(layout, store->axis_stride, sizeof(float));
    store->blocks = blwi_layout_take(layout, blocks, sizeof *store->blocks);
    store->offsets = blwi_layout_take(layout, blocks, sizeof *store->offsets);
    verlet->cold = blwi_layout_take(layout, verlet->capacity, sizeof *verlet->cold);
    verlet->is_stepped = blwi_layout_take(layout, blocks, sizeof *verlet->is_stepped);
}

static bool grow(blw_verlet* verlet, size_t blocks) {
    BLWI_ASSERT(verlet->phase == BLWI_VERLET_IDLE); /* So `is_stepped` is clear, and need not be copied. */
    blw_verlet grown = *verlet;
    grown.capacity = (uint32_t)(blocks * BLWI_STORED_LANES);
    BLWI_ASSERT(grown.capacity > verlet->capacity && grown.capacity <= BLW_VERLET_MAX_PARTICLES);
    grown.store.axis_stride = axis_stride_for(grown.capacity);
    BLWI_ASSERT(grown.store.axis_stride >= (size_t)grown.capacity + BLWI_STORED_LANES);
    blwi_layout layout = {0};
    lay_out(&grown, &layout);
    if (!blwi_layout_allocate(&layout, &grown.context)) {
        return false;
    }
    lay_out(&grown, &layout);
    grown.particle_memory = layout.block;
    if (verlet->count > 0) {
        copy_particles(&grown, verlet);
    }
    blwi_release(&verlet->context, verlet->particle_memory);
    *verlet = grown;
    return true;
}

blw_result blwi_verlet_reserve_particles(blw_verlet* verlet, uint64_t extra, blw_error* error) {
    if (extra > BLW_VERLET_MAX_PARTICLES - verlet->count) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "%llu more particles would pass the limit of %u",
                         (unsigned long long)extra, BLW_VERLET_MAX_PARTICLES);
    }
    const size_t needed = verlet->count + (size_t)extra;
    if (needed <= verlet->capacity) {
        return BLW_OK;
    }
    const size_t doubled =
        verlet->capacity < BLW_VERLET_MAX_PARTICLES / 2 ? 2 * (size_t)verlet->capacity : BLW_VERLET_MAX_PARTICLES;
    if (!grow(verlet, blwi_verlet_blocks_for(needed > doubled ? needed : doubled))) {
        return BLWI_FAIL_MEMORY(error, "the particles");
    }
    return BLW_OK;
}

/* Puts a coordinate near 0 on the kernel's grid, so that no squared distance is a denormal. */
static float snap(float coordinate) {
    return fabsf(coordinate) < BLWI_POSITION_GRAIN ? blwi_snap(coordinate) : coordinate;
}

static blw_vec3 snap_vector(blw_vec3 point) {
    return (blw_vec3){snap(point.x), snap(point.y), snap(point.z)};
}

static void set_velocity(blw_verlet* verlet, uint32_t particle, blw_vec3 velocity) {
    const blw_vec3 at = blwi_verlet_position(verlet, particle);
    const float step = verlet->store.inverse_mass[particle] > 0 ? blwi_verlet_step_seconds(verlet) : 0;
    blwi_verlet_store_vector(verlet, verlet->store.previous, particle,
                             snap_vector(blwi_vec3_sub(at, blwi_vec3_scale(velocity, step))));
}

static void set_position(blw_verlet* verlet, uint32_t particle, blw_vec3 at, blw_vec3 velocity) {
    blwi_verlet_store_vector(verlet, verlet->store.position, particle, snap_vector(at));
    set_velocity(verlet, particle, velocity);
}

/* A restore may have left particles of another history here. */
void blwi_verlet_clear_block(blw_verlet* verlet, uint32_t first) {
    BLWI_ASSERT(first % BLWI_STORED_LANES == 0 && first < verlet->capacity);
    verlet->store.blocks[first / BLWI_STORED_LANES] = (blwi_verlet_block){0};
    verlet->store.offsets[first / BLWI_STORED_LANES] = (blwi_verlet_offsets){0};
    const blwi_verlet_store* store = &verlet->store;
    const size_t bytes = BLWI_STORED_LANES * sizeof(float);
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t at = axis * store->axis_stride + first;
        memset(store->position + at, 0, bytes);
        memset(store->previous + at, 0, bytes);
        memset(store->force + at, 0, bytes);
    }
    memset(store->inverse_mass + first, 0, bytes);
}

uint32_t blwi_verlet_append(blw_verlet* verlet, const blw_verlet_particle_desc* desc) {
    BLWI_ASSERT(verlet->count < verlet->capacity);
    BLWI_ASSERT(desc->mass > 0);
    const uint32_t particle = verlet->count++;
    if (particle % BLWI_STORED_LANES == 0) {
        blwi_verlet_clear_block(verlet, particle);
    }
    verlet->cold[particle] = (blwi_verlet_cold){1 / desc->mass, BLW_NONE};
    verlet->store.inverse_mass[particle] = desc->pinned ? 0 : 1 / desc->mass;
    set_position(verlet, particle, desc->position, desc->velocity);
    return particle;
}

blw_result blw_verlet_add_particle(blw_verlet* verlet, const blw_verlet_particle_desc* desc, uint32_t* particle,
                                   blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    BLWI_REQUIRE(desc != NULL, error, "the particle desc is NULL");
    BLWI_TRY(blwi_verlet_check_vector(desc->position, "position", error));
    BLWI_TRY(blwi_verlet_check_vector(desc->velocity, "velocity", error));
    BLWI_TRY(blwi_verlet_check_mass(desc->mass, error));
    BLWI_TRY(blwi_verlet_reserve_particles(verlet, 1, error));
    const uint32_t added = blwi_verlet_append(verlet, desc);
    if (particle != NULL) {
        *particle = added;
    }
    return BLW_OK;
}

uint32_t blw_verlet_particle_count(const blw_verlet* verlet) {
    return verlet->count;
}

blw_verlet_particle blw_verlet_get_particle(const blw_verlet* verlet, uint32_t particle) {
    if (particle >= verlet->count) {
        return (blw_verlet_particle){0};
    }
    blw_verlet_particle read;
    blwi_verlet_read_particle(verlet, particle, blwi_verlet_step_seconds(verlet), &read);
    return read;
}

blw_result blw_verlet_pin(blw_verlet* verlet, uint32_t particle, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    verlet->store.inverse_mass[particle] = 0;
    set_velocity(verlet, particle, (blw_vec3){0});
    return BLW_OK;
}

blw_result blw_verlet_unpin(blw_verlet* verlet, uint32_t particle, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    verlet->store.inverse_mass[particle] = verlet->cold[particle].free_inverse_mass;
    return BLW_OK;
}

blw_result blw_verlet_teleport(blw_verlet* verlet, uint32_t particle, blw_vec3 position, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(position, "position", error));
    set_position(verlet, particle, position, (blw_vec3){0});
    return BLW_OK;
}

blw_result blw_verlet_set_velocity(blw_verlet* verlet, uint32_t particle, blw_vec3 velocity, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(velocity, "velocity", error));
    set_velocity(verlet, particle, velocity);
    return BLW_OK;
}

void blwi_verlet_rescale_velocities(blw_verlet* verlet, float ratio) {
    BLWI_ASSERT(ratio > 0);
    for (size_t axis = 0; axis < 3; axis++) {
        const float* position = verlet->store.position + axis * verlet->store.axis_stride;
        float* previous = verlet->store.previous + axis * verlet->store.axis_stride;
        for (uint32_t i = 0; i < verlet->count; i++) {
            previous[i] = snap(position[i] - (position[i] - previous[i]) * ratio);
        }
    }
}

blw_result blw_verlet_push(blw_verlet* verlet, uint32_t particle, blw_vec3 force, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(force, "force", error));
    blwi_verlet_add_force(verlet, particle, force);
    return BLW_OK;
}
