/* Saving, restoring and hashing a system. */
#include "verlet/system.h"

_Static_assert(sizeof(blwi_verlet_controller) == 88 && offsetof(blwi_verlet_force, function) == 24,
               "hashed bytes include no padding");

/* How much a snapshot holds. It comes first, so that a restore can check it before anything changes. */
typedef struct snapshot_counts {
    uint32_t particles;
    uint32_t forces;
    uint32_t grabs;
} snapshot_counts;

static void walk_counts(blwi_snapshot* snapshot, void* object) {
    blwi_snapshot_field(snapshot, object, sizeof(snapshot_counts));
}

static void walk_particles(blwi_snapshot* snapshot, blw_verlet* verlet) {
    const blwi_verlet_store* store = &verlet->store;
    BLWI_SNAPSHOT_VALUE(snapshot, verlet->count);
    const size_t blocks = blwi_verlet_blocks_for(verlet->count);
    const size_t axis_bytes = blocks * BLWI_STORED_LANES * sizeof(float);
    for (size_t axis = 0; axis < 3; axis++) {
        blwi_snapshot_values(snapshot, store->position + axis * store->axis_stride, axis_bytes);
        blwi_snapshot_values(snapshot, store->previous + axis * store->axis_stride, axis_bytes);
        blwi_snapshot_values(snapshot, store->force + axis * store->axis_stride, axis_bytes);
    }
    blwi_snapshot_values(snapshot, store->inverse_mass, axis_bytes);
    blwi_snapshot_field(snapshot, store->blocks, blocks * sizeof *store->blocks);
    blwi_snapshot_field(snapshot, store->offsets, blocks * sizeof *store->offsets);
    blwi_snapshot_field(snapshot, verlet->cold, verlet->count * sizeof *verlet->cold);
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_verlet* verlet = object;
    walk_counts(snapshot, &(snapshot_counts){verlet->count, verlet->force_pool.touched, verlet->grab_pool.touched});
    BLWI_SNAPSHOT_VALUE(snapshot, verlet->settings);
    walk_particles(snapshot, verlet);

    blwi_pool_walk(snapshot, &verlet->force_pool);
    BLWI_SNAPSHOT_VALUE(snapshot, verlet->first_bulk_force);
    blwi_pool_walk_rows(snapshot, &verlet->force_pool, verlet->forces.items, sizeof *verlet->forces.items);
    if (verlet->force_state_size > 0) {
        blwi_pool_walk_rows(snapshot, &verlet->force_pool, verlet->force_states.items,
                            blwi_verlet_state_stride(verlet));
    }

    blwi_pool_walk(snapshot, &verlet->grab_pool);
    blwi_pool_walk_rows(snapshot, &verlet->grab_pool, verlet->controllers.items, sizeof *verlet->controllers.items);
}

static void walk_and_index(blwi_snapshot* snapshot, void* object) {
    walk(snapshot, object);
    if (snapshot->restoring != NULL) {
        blwi_verlet_index_forces(object);
    }
}

blwi_snapshot_subject blwi_verlet_import_subject(const blw_verlet* verlet) {
    return (blwi_snapshot_subject){"spring system", 0, walk_and_index, verlet};
}

/* Capacities are left out of the identity, so that a snapshot outlives the system's growth. */
static blwi_snapshot_subject subject_of(const blw_verlet* verlet) {
    const uint64_t identity[] = {(uintptr_t)verlet, verlet->force_state_size};
    return (blwi_snapshot_subject){"spring system", blw_hash(0, identity, sizeof identity), walk, verlet};
}

size_t blw_verlet_snapshot_size(const blw_verlet* verlet) {
    return blwi_snapshot_size(subject_of(verlet));
}

blw_result blw_verlet_save(const blw_verlet* verlet, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    return blwi_snapshot_save(subject_of(verlet), buffer, size, error);
}

blw_result blw_verlet_restore(blw_verlet* verlet, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    snapshot_counts saved = {0};
    blwi_snapshot_subject peek = subject_of(verlet);
    peek.walk = walk_counts;
    peek.object = &saved;
    BLWI_TRY(blwi_snapshot_restore(peek, buffer, size, error));
    BLWI_REQUIRE(saved.particles <= verlet->capacity && saved.forces <= verlet->force_pool.capacity &&
                     saved.grabs <= verlet->grab_pool.capacity,
                 error, "the snapshot is of another spring system, larger than this one");
    blwi_verlet_clear_force_index(verlet);
    const blw_result result = blwi_snapshot_restore(subject_of(verlet), buffer, size, error);
    blwi_verlet_index_forces(verlet);
    return result;
}

static uint64_t hash_axis(uint64_t hash, const float* axis, size_t count) {
    enum {
        CHUNK = 1024
    };
    float chunk[CHUNK];
    for (size_t first = 0; first < count; first += CHUNK) {
        const size_t size = count - first < CHUNK ? count - first : CHUNK;
        for (size_t i = 0; i < size; i++) {
            chunk[i] = blwi_verlet_canonical_nan(axis[first + i]);
        }
        hash = blw_hash(hash, chunk, size * sizeof *chunk);
    }
    return hash;
}

static uint64_t hash_particles(uint64_t hash, const blw_verlet* verlet) {
    const blwi_verlet_store* store = &verlet->store;
    const size_t blocks = blwi_verlet_blocks_for(verlet->count);
    for (size_t axis = 0; axis < 3; axis++) {
        hash = hash_axis(hash, store->position + axis * store->axis_stride, verlet->count);
        hash = hash_axis(hash, store->previous + axis * store->axis_stride, verlet->count);
        hash = hash_axis(hash, store->force + axis * store->axis_stride, verlet->count);
    }
    hash = blw_hash(hash, store->inverse_mass, verlet->count * sizeof(float));
    hash = blw_hash(hash, store->blocks, blocks * sizeof *store->blocks);
    hash = blw_hash(hash, store->offsets, blocks * sizeof *store->offsets);
    return blw_hash(hash, verlet->cold, verlet->count * sizeof *verlet->cold);
}

static uint64_t hash_forces(uint64_t hash, const blw_verlet* verlet) {
    hash = blwi_pool_hash(hash, &verlet->force_pool);
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->force_pool, &slot); slot++) {
        const blwi_verlet_force* force = &verlet->forces.items[slot];
        hash = blw_hash(hash, force, offsetof(blwi_verlet_force, function));
        hash = blw_hash(hash, blwi_verlet_force_state(verlet, slot), force->hashed_size);
    }
    return hash;
}

static uint64_t hash_grabs(uint64_t hash, const blw_verlet* verlet) {
    hash = blwi_pool_hash(hash, &verlet->grab_pool);
    for (uint32_t slot = 0; blwi_pool_seek(&verlet->grab_pool, &slot); slot++) {
        hash = blw_hash(hash, &verlet->controllers.items[slot], sizeof(blwi_verlet_controller));
    }
    return hash;
}

uint64_t blw_verlet_hash(const blw_verlet* verlet) {
    const blw_verlet_settings* settings = &verlet->settings;
    const int64_t counts[] = {settings->step, settings->iterations, verlet->count};
    const float amounts[] = {settings->gravity.x, settings->gravity.y, settings->gravity.z, settings->damping};
    const uint64_t hash = blw_hash(blw_hash(0, counts, sizeof counts), amounts, sizeof amounts);
    return hash_grabs(hash_forces(hash_particles(hash, verlet), verlet), verlet);
}
