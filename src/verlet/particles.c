/* The particle store: growing it, and reading and changing one particle. */
#include "verlet/system.h"

#include <string.h>

enum {
    AXIS_COUNT = 10, /* Position, previous and force, and the inverse mass. */
    LINE_FLOATS = BLWI_ALIGNMENT / sizeof(float)
};

/* The margin serves loads that begin before the first particle or end past the last. Its odd count of cache lines
 * also keeps the axes of a power-of-two system out of each other's cache sets. */
static size_t spacing_for(size_t capacity) {
    const size_t lines = (capacity + LINE_FLOATS - 1) / LINE_FLOATS;
    return ((lines + 1) | 1U) * LINE_FLOATS;
}

static void copy_particles(blw_verlet* to, const blw_verlet* from) {
    const size_t blocks = blwi_verlet_blocks_for(from->count);
    const size_t bytes = from->count * sizeof(float);
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t target = axis * to->store.spacing;
        const size_t source = axis * from->store.spacing;
        memcpy(to->store.position + target, from->store.position + source, bytes);
        memcpy(to->store.previous + target, from->store.previous + source, bytes);
        memcpy(to->store.force + target, from->store.force + source, bytes);
    }
    memcpy(to->store.inverse_mass, from->store.inverse_mass, bytes);
    memcpy(to->store.blocks, from->store.blocks, blocks * sizeof *to->store.blocks);
    memcpy(to->store.offsets, from->store.offsets, blocks * sizeof *to->store.offsets);
    memcpy(to->extras, from->extras, from->count * sizeof *to->extras);
}

void blwi_verlet_free_particles(const blw_verlet* verlet) {
    blwi_release(&verlet->context, verlet->floats);
    blwi_release(&verlet->context, verlet->store.blocks);
    blwi_release(&verlet->context, verlet->store.offsets);
    blwi_release(&verlet->context, verlet->extras);
    blwi_release(&verlet->context, verlet->is_stepped);
}

static bool grow(blw_verlet* verlet, size_t blocks) {
    blw_verlet grown = *verlet;
    blwi_verlet_store* store = &grown.store;
    grown.capacity = (uint32_t)(blocks * BLWI_STORED_LANES);
    store->spacing = spacing_for(grown.capacity);
    grown.floats = blwi_allocate(&grown.context, LINE_FLOATS + AXIS_COUNT * store->spacing, sizeof(float));
    store->blocks = blwi_allocate(&grown.context, blocks, sizeof *store->blocks);
    store->offsets = blwi_allocate(&grown.context, blocks, sizeof *store->offsets);
    grown.extras = blwi_allocate(&grown.context, grown.capacity, sizeof *grown.extras);
    grown.is_stepped = blwi_allocate(&grown.context, blocks, sizeof *grown.is_stepped);
    if (grown.floats == NULL || store->blocks == NULL || store->offsets == NULL || grown.extras == NULL ||
        grown.is_stepped == NULL) {
        blwi_verlet_free_particles(&grown);
        return false;
    }
    store->position = grown.floats + LINE_FLOATS;
    store->previous = store->position + 3 * store->spacing;
    store->force = store->previous + 3 * store->spacing;
    store->inverse_mass = store->force + 3 * store->spacing;
    if (verlet->count > 0) {
        copy_particles(&grown, verlet);
    }
    blwi_verlet_free_particles(verlet);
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

static void store_vector(const blw_verlet* verlet, float* vectors, uint32_t particle, blw_vec3 vector) {
    vectors[particle] = vector.x;
    vectors[particle + verlet->store.spacing] = vector.y;
    vectors[particle + 2 * verlet->store.spacing] = vector.z;
}

/* Puts a coordinate near 0 on the kernel's grid, so that no squared distance is a denormal. */
static float snap(float coordinate) {
    const float grid = 0x1p-16f;
    return fabsf(coordinate) < grid ? (coordinate + grid) - grid : coordinate;
}

static void give_velocity(blw_verlet* verlet, uint32_t particle, blw_vec3 velocity) {
    const blw_vec3 at = blwi_verlet_position(verlet, particle);
    const float step = verlet->store.inverse_mass[particle] > 0 ? blwi_verlet_step_seconds(verlet) : 0;
    store_vector(
        verlet, verlet->store.previous, particle,
        (blw_vec3){snap(at.x - velocity.x * step), snap(at.y - velocity.y * step), snap(at.z - velocity.z * step)});
}

static void place(blw_verlet* verlet, uint32_t particle, blw_vec3 at, blw_vec3 velocity) {
    store_vector(verlet, verlet->store.position, particle, (blw_vec3){snap(at.x), snap(at.y), snap(at.z)});
    give_velocity(verlet, particle, velocity);
}

/* A restore may have left particles of another history here. */
static void clear_block(blw_verlet* verlet, uint32_t first) {
    verlet->store.blocks[first / BLWI_STORED_LANES] = (blwi_verlet_block){0};
    verlet->store.offsets[first / BLWI_STORED_LANES] = (blwi_verlet_offsets){0};
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        memset(verlet->floats + LINE_FLOATS + axis * verlet->store.spacing + first, 0,
               BLWI_STORED_LANES * sizeof(float));
    }
}

uint32_t blwi_verlet_append(blw_verlet* verlet, const blw_verlet_particle_desc* desc) {
    const uint32_t particle = verlet->count++;
    if (particle % BLWI_STORED_LANES == 0) {
        clear_block(verlet, particle);
    }
    verlet->extras[particle] = (blwi_verlet_extra){1 / desc->mass, BLW_NONE};
    verlet->store.inverse_mass[particle] = desc->pinned ? 0 : 1 / desc->mass;
    place(verlet, particle, desc->position, desc->velocity);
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
    const blw_vec3 now = blwi_verlet_position(verlet, particle);
    const blw_vec3 before = blwi_verlet_load(verlet, verlet->store.previous, particle);
    const float step = blwi_verlet_step_seconds(verlet);
    const blw_vec3 velocity = {blwi_verlet_one_nan((now.x - before.x) / step),
                               blwi_verlet_one_nan((now.y - before.y) / step),
                               blwi_verlet_one_nan((now.z - before.z) / step)};
    return (blw_verlet_particle){now, before, velocity, verlet->store.inverse_mass[particle]};
}

blw_result blw_verlet_pin(blw_verlet* verlet, uint32_t particle, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    verlet->store.inverse_mass[particle] = 0;
    give_velocity(verlet, particle, (blw_vec3){0});
    return BLW_OK;
}

blw_result blw_verlet_unpin(blw_verlet* verlet, uint32_t particle, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    verlet->store.inverse_mass[particle] = verlet->extras[particle].free_inverse_mass;
    return BLW_OK;
}

blw_result blw_verlet_teleport(blw_verlet* verlet, uint32_t particle, blw_vec3 position, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(position, "position", error));
    place(verlet, particle, position, (blw_vec3){0});
    return BLW_OK;
}

blw_result blw_verlet_set_velocity(blw_verlet* verlet, uint32_t particle, blw_vec3 velocity, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(velocity, "velocity", error));
    give_velocity(verlet, particle, velocity);
    return BLW_OK;
}

void blwi_verlet_rescale_velocities(blw_verlet* verlet, float ratio) {
    for (size_t axis = 0; axis < 3; axis++) {
        const float* position = verlet->store.position + axis * verlet->store.spacing;
        float* previous = verlet->store.previous + axis * verlet->store.spacing;
        for (uint32_t i = 0; i < verlet->count; i++) {
            previous[i] = snap(position[i] - (position[i] - previous[i]) * ratio);
        }
    }
}

void blwi_verlet_add_force(blw_verlet* verlet, uint32_t particle, blw_vec3 force) {
    const blw_vec3 sum = blwi_verlet_load(verlet, verlet->store.force, particle);
    const blw_vec3 added = blwi_verlet_tidy_vector(force);
    store_vector(verlet, verlet->store.force, particle, (blw_vec3){sum.x + added.x, sum.y + added.y, sum.z + added.z});
    verlet->store.blocks[particle / BLWI_STORED_LANES].is_pushed = true;
}

blw_result blw_verlet_push(blw_verlet* verlet, uint32_t particle, blw_vec3 force, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_particle(verlet, particle, "particle", error));
    BLWI_TRY(blwi_verlet_check_vector(force, "force", error));
    blwi_verlet_add_force(verlet, particle, force);
    return BLW_OK;
}
