/* Named forces with state. Each particle has a list of its own, and the bulk forces have one. */
#include "verlet/system.h"

#include <string.h>

static uint32_t index_hash_of(const blw_verlet* verlet, uint32_t slot) {
    return blwi_index_hash(verlet->forces.items[slot].particle, verlet->forces.items[slot].name);
}

void blwi_verlet_index_forces(blw_verlet* verlet) {
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->force_pool, &slot); slot++) {
        blwi_index_insert(&verlet->force_index, index_hash_of(verlet, slot), slot);
    }
}

void blwi_verlet_clear_force_index(blw_verlet* verlet) {
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->force_pool, &slot); slot++) {
        blwi_index_forget(&verlet->force_index, index_hash_of(verlet, slot));
    }
}

bool blwi_verlet_reserve_forces(blw_verlet* verlet, uint32_t capacity) {
    BLWI_ASSERT(capacity >= verlet->force_pool.capacity && verlet->forces.count == verlet->force_pool.capacity);
    const size_t stride = blwi_verlet_state_stride(verlet);
    const size_t extra = capacity - verlet->force_pool.capacity;
    if (extra == 0) {
        return true;
    }
    blwi_index index = {0};
    if (extra > SIZE_MAX / (stride + 1) || !BLWI_ARRAY_RESERVE(&verlet->context, &verlet->forces, extra) ||
        !BLWI_ARRAY_RESERVE(&verlet->context, &verlet->force_states, extra * stride) ||
        !blwi_index_create(&verlet->context, &index, capacity, capacity / 2) ||
        !blwi_pool_reserve(&verlet->context, &verlet->force_pool, capacity)) {
        blwi_index_free(&verlet->context, &index);
        return false;
    }
    verlet->forces.count += extra;
    verlet->force_states.count += extra * stride;
    blwi_index_free(&verlet->context, &verlet->force_index);
    verlet->force_index = index;
    blwi_verlet_index_forces(verlet);
    return true;
}

unsigned char* blwi_verlet_force_state(const blw_verlet* verlet, uint32_t slot) {
    BLWI_ASSERT(slot < verlet->force_pool.capacity);
    const size_t stride = blwi_verlet_state_stride(verlet);
    return stride > 0 ? verlet->force_states.items + slot * stride : NULL;
}

static uint64_t key_of(const char* name) {
    return blw_hash(0, name, strlen(name));
}

static uint32_t* list_of(blw_verlet* verlet, uint32_t particle) {
    BLWI_ASSERT(particle == BLW_NONE || particle < verlet->count);
    return particle != BLW_NONE ? &verlet->cold[particle].first_force : &verlet->first_bulk_force;
}

static uint32_t find_force(const blw_verlet* verlet, uint32_t particle, const char* name) {
    if (verlet->force_pool.live == 0) {
        return BLW_NONE;
    }
    const uint64_t key = key_of(name);
    const blwi_verlet_force* forces = verlet->forces.items;
    uint32_t slot = blwi_index_first(&verlet->force_index, blwi_index_hash(particle, key));
    while (slot != BLW_NONE && (forces[slot].name != key || forces[slot].particle != particle)) {
        slot = blwi_index_next(&verlet->force_index, slot);
    }
    return slot;
}

void blwi_verlet_list_force(blw_verlet* verlet, uint32_t slot) {
    blwi_verlet_force* forces = verlet->forces.items;
    uint32_t* first = list_of(verlet, forces[slot].particle);
    const uint32_t last = *first != BLW_NONE ? forces[*first].previous : slot;
    forces[slot].next = BLW_NONE;
    forces[slot].previous = last;
    *(*first != BLW_NONE ? &forces[last].next : first) = slot;
    forces[*first].previous = slot;
}

/* The pool has room. */
static uint32_t append_force(blw_verlet* verlet, uint32_t particle, const char* name) {
    const uint32_t slot = blwi_pool_take(&verlet->force_pool);
    BLWI_ASSERT(slot != BLW_NONE);
    verlet->forces.items[slot] = (blwi_verlet_force){.name = key_of(name), .particle = particle};
    blwi_verlet_list_force(verlet, slot);
    blwi_index_insert(&verlet->force_index, index_hash_of(verlet, slot), slot);
    return slot;
}

static void remove_force(blw_verlet* verlet, uint32_t slot) {
    BLWI_ASSERT(blwi_pool_is_taken(&verlet->force_pool, slot));
    blwi_verlet_force* forces = verlet->forces.items;
    const blwi_verlet_force force = forces[slot];
    uint32_t* first = list_of(verlet, force.particle);
    forces[force.next != BLW_NONE ? force.next : *first].previous = force.previous;
    *(*first != slot ? &forces[force.previous].next : first) = force.next;
    blwi_index_remove(&verlet->force_index, index_hash_of(verlet, slot), slot);
    blwi_pool_give_back(&verlet->force_pool, slot);
}

static blw_result check_force(const blw_verlet* verlet, const blw_verlet_force_desc* desc, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    BLWI_REQUIRE(desc != NULL, error, "the force desc is NULL");
    BLWI_REQUIRE(desc->name != NULL && desc->name[0] != '\0', error, "a force needs a name");
    BLWI_REQUIRE((desc->function != NULL) != (desc->bulk_function != NULL), error,
                 "give exactly one of function and bulk_function");
    BLWI_REQUIRE(desc->state_size <= verlet->force_state_size, error,
                 "state_size is %zu, and the system's force_state_size is %zu", desc->state_size,
                 verlet->force_state_size);
    BLWI_REQUIRE(desc->state == NULL || desc->state_size > 0, error, "state is given, but state_size is 0");
    BLWI_REQUIRE(desc->hashed_size <= desc->state_size, error, "hashed_size is %zu, more than the state_size of %zu",
                 desc->hashed_size, desc->state_size);
    return desc->function != NULL ? blwi_verlet_check_particle(verlet, desc->particle, "particle", error) : BLW_OK;
}

static void copy_state(blw_verlet* verlet, uint32_t slot, const blw_verlet_force_desc* desc) {
    BLWI_ASSERT(desc->state_size <= verlet->force_state_size);
    unsigned char* state = blwi_verlet_force_state(verlet, slot);
    if (state == NULL) {
        return;
    }
    memset(state, 0, verlet->force_state_size);
    if (desc->state != NULL) {
        memcpy(state, desc->state, desc->state_size);
    }
}

blw_result blw_verlet_set_force(blw_verlet* verlet, const blw_verlet_force_desc* desc, blw_error* error) {
    BLWI_TRY(check_force(verlet, desc, error));
    const uint32_t particle = desc->function != NULL ? desc->particle : BLW_NONE;
    uint32_t slot = find_force(verlet, particle, desc->name);
    if (slot == BLW_NONE) {
        if (!blwi_verlet_reserve_forces(verlet, blwi_verlet_next_capacity(&verlet->force_pool))) {
            return BLWI_FAIL_MEMORY(error, "a force");
        }
        slot = append_force(verlet, particle, desc->name);
    }
    blwi_verlet_force* force = &verlet->forces.items[slot];
    force->hashed_size = (uint32_t)desc->hashed_size;
    force->state_size = (uint32_t)desc->state_size;
    force->has_started = false;
    force->function = desc->function;
    force->bulk_function = desc->bulk_function;
    force->user = desc->user;
    copy_state(verlet, slot, desc);
    return BLW_OK;
}

blw_result blw_verlet_remove_force(blw_verlet* verlet, uint32_t particle, const char* name, blw_error* error) {
    BLWI_TRY(particle != BLW_NONE ? blwi_verlet_check_particle(verlet, particle, "particle", error)
                                  : blwi_verlet_check_idle(verlet, error));
    BLWI_REQUIRE(name != NULL, error, "name is NULL");
    const uint32_t slot = find_force(verlet, particle, name);
    if (slot == BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "no %s is named \"%s\"",
                         particle != BLW_NONE ? "force on this particle" : "bulk force", name);
    }
    remove_force(verlet, slot);
    return BLW_OK;
}

bool blw_verlet_has_force(const blw_verlet* verlet, uint32_t particle, const char* name) {
    return name != NULL && (particle < verlet->count || particle == BLW_NONE) &&
           find_force(verlet, particle, name) != BLW_NONE;
}

static void run_force(blw_verlet* verlet, uint32_t slot, float step_seconds, unsigned char* state) {
    blwi_verlet_force* force = &verlet->forces.items[slot];
    if (!force->has_started) {
        force->has_started = true;
        return;
    }
    blw_verlet_force_input input;
    blwi_verlet_read_particle(verlet, force->particle, step_seconds, &input.particle);
    input.index = force->particle;
    input.step_seconds = step_seconds;
    input.user = force->user;
    blw_vec3 value = {0};
    if (force->function(state, &input, &value)) {
        blwi_verlet_add_force(verlet, force->particle, value);
    } else {
        remove_force(verlet, slot);
    }
}

void blwi_verlet_run_forces(blw_verlet* verlet) {
    BLWI_ASSERT(verlet->phase == BLWI_VERLET_IN_CALLBACK);
    const float step_seconds = blwi_verlet_step_seconds(verlet);
    const size_t stride = blwi_verlet_state_stride(verlet);
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->force_pool, &slot); slot++) {
        if (verlet->forces.items[slot].function != NULL) {
            run_force(verlet, slot, step_seconds, stride > 0 ? verlet->force_states.items + slot * stride : NULL);
        }
    }
}

static blw_verlet_bulk_input bulk_input(const blw_verlet* verlet) {
    const blwi_verlet_store* store = &verlet->store;
    blw_verlet_bulk_input input = {
        .inverse_mass = store->inverse_mass, .count = verlet->count, .step_seconds = blwi_verlet_step_seconds(verlet)};
    for (size_t axis = 0; axis < 3; axis++) {
        input.position[axis] = store->position + axis * store->axis_stride;
        input.previous[axis] = store->previous + axis * store->axis_stride;
        input.force[axis] = store->force + axis * store->axis_stride;
    }
    return input;
}

void blwi_verlet_run_bulk_forces(blw_verlet* verlet) {
    BLWI_ASSERT(verlet->phase == BLWI_VERLET_IN_CALLBACK);
    if (verlet->first_bulk_force == BLW_NONE) {
        return;
    }
    blw_verlet_bulk_input input = bulk_input(verlet);
    for (uint32_t slot = verlet->first_bulk_force; slot != BLW_NONE; slot = verlet->forces.items[slot].next) {
        BLWI_ASSERT(verlet->forces.items[slot].bulk_function != NULL);
        input.user = verlet->forces.items[slot].user;
        if (!verlet->forces.items[slot].bulk_function(blwi_verlet_force_state(verlet, slot), &input)) {
            remove_force(verlet, slot);
        }
    }
    for (size_t block = 0; block < blwi_verlet_blocks_for(verlet->count); block++) {
        verlet->store.blocks[block].has_forces = true;
    }
}
