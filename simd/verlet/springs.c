#include "simd/verlet/kernels.h"
#include "simd/wide.h"

#include <math.h>

/* WIDE consecutive particles of one block. */
typedef struct group {
    const blwi_verlet_block* block;
    const blwi_verlet_offsets* offsets;
    const float* position;
    size_t spacing;
    size_t lane; /* Of the first, in the block. */
    wf3 self;
} group;

WIDE_INLINE group group_at(const blwi_verlet_store* store, size_t block, size_t lane) {
    const float* position = store->position + block * BLWI_STORED_LANES + lane;
    return (group){store->blocks + block,
                   store->offsets + block,
                   position,
                   store->spacing,
                   lane,
                   wf3_load(position, store->spacing)};
}

WIDE_INLINE wf3 keep_vector(wi mask, wf3 a) {
    return (wf3){wf_keep(mask, a.x), wf_keep(mask, a.y), wf_keep(mask, a.z)};
}

WIDE_INLINE wf3 shifted_by(group particles, ptrdiff_t offset) {
    return wf3_load(particles.position + offset, particles.spacing);
}

WIDE_INLINE wf gather_axis(const float* axis, const int32_t* offsets) {
    const void* lanes[WIDE];
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        lanes[lane] = axis + lane + offsets[lane];
    }
    return wf_from_bits(wi_load_lanes(lanes));
}

/* From each particle to its neighbour. A lane whose slot is free may hold anything, NaN too. */
WIDE_INLINE wf3 span_of(group particles, int slot) {
    const int32_t shared = particles.block->shared_offset[slot];
    if (WIDE_RARELY(shared == BLWI_VERLET_SCATTERED)) {
        const int32_t* offsets = particles.offsets->of[slot] + particles.lane;
        const wf3 neighbour = {gather_axis(particles.position, offsets),
                               gather_axis(particles.position + particles.spacing, offsets),
                               gather_axis(particles.position + 2 * particles.spacing, offsets)};
        return wf3_sub(neighbour, particles.self);
    }
    return wf3_sub(shifted_by(particles, shared), particles.self);
}

WIDE_INLINE wf length_of(wf3 span) {
    return wf_sqrt(wf3_dot(span, span));
}

WIDE_INLINE wf stiffness_of(group particles, int slot) {
    return wf_load(particles.block->stiffness[slot] + particles.lane);
}

WIDE_INLINE wf rest_length_of(group particles, int slot) {
    return wf_load(particles.block->rest_length[slot] + particles.lane);
}

WIDE_INLINE wf curvature_of(group particles) {
    return wf_load(particles.block->curvature + particles.lane);
}

/* A spring's force is its span times this. */
WIDE_INLINE wf pull_of(group particles, int slot, wf length, wf iterations) {
    const wf stiffness = wf_mul(stiffness_of(particles, slot), iterations);
    return wf_div(wf_mul(stiffness, wf_sub(length, rest_length_of(particles, slot))), length);
}

WIDE_INLINE wf3 curvature_force(group particles) {
    const ptrdiff_t columns = (ptrdiff_t)particles.block->columns;
    const wf3 across = wf3_add(shifted_by(particles, -1), shifted_by(particles, 1));
    const wf3 along = wf3_add(shifted_by(particles, -columns), shifted_by(particles, columns));
    const wf3 mean = wf3_scale(wf3_add(across, along), wf_set(0.25f));
    return wf3_scale(wf3_sub(mean, particles.self), curvature_of(particles));
}

/* Adds curvature and springs, for any block. */
WIDE_INLINE wf3 add_masked_forces(wf3 force, group particles, wf iterations) {
    if (particles.block->columns != 0) {
        force = wf3_add(force, keep_vector(wf_greater(curvature_of(particles), wf_zero()), curvature_force(particles)));
    }
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        if (particles.block->shared_offset[slot] != 0) {
            const wf3 span = span_of(particles, slot);
            const wf length = length_of(span);
            const wi acts = wf_greater(wf_min(stiffness_of(particles, slot), length), wf_zero());
            force = wf3_add(force, keep_vector(acts, wf3_scale(span, pull_of(particles, slot, length, iterations))));
        }
    }
    return force;
}

/* The same for a lattice, with no mask or branch among the springs, so that their roots and divisions overlap. What
 * a mask would have cleared is a zero here too, or else NaN. */
WIDE_INLINE wf3 add_lattice_forces(wf3 force, group particles, wf iterations) {
    wf3 spans[BLWI_VERLET_SLOTS];
    wf lengths[BLWI_VERLET_SLOTS];
    wf pulls[BLWI_VERLET_SLOTS];
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        spans[slot] = wf3_sub(shifted_by(particles, particles.block->shared_offset[slot]), particles.self);
        lengths[slot] = length_of(spans[slot]);
    }
    if (particles.block->columns != 0) {
        force = wf3_add(force, curvature_force(particles));
    }
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        pulls[slot] = pull_of(particles, slot, lengths[slot], iterations);
    }
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        force = wf3_add(force, wf3_scale(spans[slot], pulls[slot]));
    }
    return force;
}

WIDE_INLINE wf3 add_inner_forces(wf3 force, group particles, wf iterations) {
    if (particles.block->is_lattice) {
        const wf3 total = add_lattice_forces(force, particles, iterations);
        const wf probe = wf_add(wf_add(total.x, total.y), total.z);
        if (!WIDE_RARELY(wi_any(wi_not(wf_equal(probe, probe))))) {
            return total;
        }
    }
    return add_masked_forces(force, particles, iterations);
}

WIDE_INLINE wf3 integrate(wf3 position, wf3 previous, wf3 force, wf inverse_mass, const blwi_verlet_motion* motion) {
    const wf3 coasting = wf3_scale(wf3_sub(position, previous), wf_set(motion->damping));
    const wf3 falling = wf3_set(motion->fall[0], motion->fall[1], motion->fall[2]);
    const wf3 pushed = wf3_scale(force, wf_mul(inverse_mass, wf_set(motion->step_squared)));
    const wf3 next = wf3_snap(wf3_add(position, wf3_add(wf3_add(coasting, falling), pushed)));
    return wf3_select(wf_greater(inverse_mass, wf_zero()), next, position);
}

/* What is skipped would add a zero, and the snap hides a zero's sign. So a particle's bits do not depend on its
 * block. */
WIDE_INLINE void step_group(const blwi_verlet_store* store, const blwi_verlet_motion* motion, size_t block,
                            size_t lane) {
    const size_t first = block * BLWI_STORED_LANES + lane;
    const group particles = group_at(store, block, lane);
    wf3 force = wf3_set(0, 0, 0);
    if (particles.block->is_pushed) {
        force = wf3_load(store->force + first, store->spacing);
        wf3_store(store->force + first, store->spacing, wf3_set(0, 0, 0));
    }
    force = add_inner_forces(force, particles, wf_set(motion->iterations));
    const wf3 previous = wf3_load(store->previous + first, store->spacing);
    const wf3 next = integrate(particles.self, previous, force, wf_load(store->inverse_mass + first), motion);
    wf3_store(store->previous + first, store->spacing, next);
}

static void step(const blwi_verlet_store* shared_store, const blwi_verlet_motion* shared_motion, size_t first_block,
                 size_t end_block) {
    /* Copies, which the stores below cannot alias. */
    const blwi_verlet_store store = *shared_store;
    const blwi_verlet_motion motion = *shared_motion;
    for (size_t block = first_block; block < end_block; block++) {
        for (size_t lane = 0; lane < BLWI_STORED_LANES; lane += WIDE) {
            step_group(&store, &motion, block, lane);
        }
        if (store.blocks[block].is_pushed) {
            store.blocks[block].is_pushed = false;
        }
    }
}

WIDE_INLINE wf lagged_axis(const float* position, const float* previous, float lag) {
    const wf now = wf_load(position);
    const wf before = wf_load(previous);
    const wf value = lag == 0 ? now : wf_mul_add(wf_sub(before, now), wf_set(lag), now);
    return wf_select(wf_equal(value, value), value, wf_set(NAN));
}

static void write_positions(const blwi_verlet_store* store, const blwi_verlet_writing* writing) {
    for (size_t done = 0; done < writing->count; done += WIDE) {
        wf axes[4] = {wf_zero(), wf_zero(), wf_zero(), wf_zero()};
        WIDE_UNROLL
        for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = writing->first + done + axis * store->spacing;
            axes[axis] = lagged_axis(store->position + at, store->previous + at, writing->lag);
        }
        float points[WIDE][4];
        float* rows[WIDE];
        WIDE_UNROLL
        for (int lane = 0; lane < WIDE; lane++) {
            rows[lane] = points[lane];
        }
        wf_store_rows(rows, axes);
        for (size_t lane = 0; lane < WIDE && done + lane < writing->count; lane++) {
            memcpy(writing->first_element + (done + lane) * writing->stride, points[lane], 3 * sizeof(float));
        }
    }
}

WIDE_INLINE wf strain_of(group particles, int slot) {
    const wf rest_length = rest_length_of(particles, slot);
    const wf strain = wf_div(wf_abs(wf_sub(length_of(span_of(particles, slot)), rest_length)), rest_length);
    return wf_keep(wf_greater(rest_length, wf_zero()), wf_min(strain, wf_set(INFINITY)));
}

static float peak_strain(const blwi_verlet_store* store, size_t block_count) {
    wf peaks = wf_zero();
    for (size_t block = 0; block < block_count; block++) {
        for (size_t lane = 0; lane < BLWI_STORED_LANES; lane += WIDE) {
            const group particles = group_at(store, block, lane);
            for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
                peaks = wf_max(peaks, strain_of(particles, slot));
            }
        }
    }
    float lanes[WIDE];
    wf_store(lanes, peaks);
    float peak = 0;
    for (int lane = 0; lane < WIDE; lane++) {
        peak = lanes[lane] > peak ? lanes[lane] : peak;
    }
    return peak;
}

static size_t find_non_finite(const blwi_verlet_store* store, size_t count) {
    for (size_t first = 0; first < count; first += WIDE) {
        const wf3 position = wf3_load(store->position + first, store->spacing);
        const wi finite = wi_and(wi_and(wf_is_finite(position.x), wf_is_finite(position.y)), wf_is_finite(position.z));
        if (WIDE_RARELY(!wi_all(finite))) {
            uint32_t lanes[WIDE];
            wi_store(lanes, finite);
            size_t lane = 0;
            while (lane + 1 < WIDE && lanes[lane] != 0) {
                lane++;
            }
            return first + lane;
        }
    }
    return count;
}

const blwi_verlet_kernels WIDE_NAME(blwi_verlet) = {step, write_positions, peak_strain, find_non_finite};
