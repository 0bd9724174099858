/* Springs, integrated as in Verlet, "Computer 'Experiments' on Classical Fluids. I", Physical Review 159 (1967). */
#include "simd/verlet/kernels.h"
#include "simd/wide.h"

#include <math.h>

/* WIDE consecutive particles of one block. */
typedef struct lane_group {
    const blwi_verlet_block* block;
    const blwi_verlet_offsets* offsets;
    const float* position;
    size_t axis_stride;
    size_t lane; /* Of the first, in the block. */
    wf3 self;
} lane_group;

WIDE_INLINE lane_group group_at(const blwi_verlet_store* store, size_t block, size_t lane) {
    const float* position = store->position + block * BLWI_STORED_LANES + lane;
    return (lane_group){store->blocks + block,
                        store->offsets + block,
                        position,
                        store->axis_stride,
                        lane,
                        wf3_load(position, store->axis_stride)};
}

WIDE_INLINE wf3 keep_vector(wi mask, wf3 a) {
    return (wf3){wf_keep(mask, a.x), wf_keep(mask, a.y), wf_keep(mask, a.z)};
}

WIDE_INLINE wf3 shifted_by(lane_group particles, ptrdiff_t offset) {
    return wf3_load(particles.position + offset, particles.axis_stride);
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
WIDE_INLINE wf3 span_of(lane_group particles, int slot) {
    const int32_t shared = particles.block->shared_offset[slot];
    if (WIDE_RARELY(shared == BLWI_VERLET_SCATTERED)) {
        const int32_t* offsets = particles.offsets->of[slot] + particles.lane;
        const wf3 neighbour = {gather_axis(particles.position, offsets),
                               gather_axis(particles.position + particles.axis_stride, offsets),
                               gather_axis(particles.position + 2 * particles.axis_stride, offsets)};
        return wf3_sub(neighbour, particles.self);
    }
    return wf3_sub(shifted_by(particles, shared), particles.self);
}

WIDE_INLINE wf length_of(wf3 span) {
    return wf_sqrt(wf3_dot(span, span));
}

WIDE_INLINE wf stiffness_of(lane_group particles, int slot) {
    return wf_load(particles.block->stiffness[slot] + particles.lane);
}

WIDE_INLINE wf rest_length_of(lane_group particles, int slot) {
    return wf_load(particles.block->rest_length[slot] + particles.lane);
}

WIDE_INLINE wf curvature_of(lane_group particles) {
    return wf_load(particles.block->curvature + particles.lane);
}

/* A spring's force is its span times this. */
WIDE_INLINE wf tension_of(lane_group particles, int slot, wf length, wf iterations) {
    const wf stiffness = wf_mul(stiffness_of(particles, slot), iterations);
    return wf_div(wf_mul(stiffness, wf_sub(length, rest_length_of(particles, slot))), length);
}

WIDE_INLINE wf3 curvature_force(lane_group particles) {
    const ptrdiff_t columns = (ptrdiff_t)particles.block->columns;
    const wf3 across = wf3_add(shifted_by(particles, -1), shifted_by(particles, 1));
    const wf3 along = wf3_add(shifted_by(particles, -columns), shifted_by(particles, columns));
    const wf3 mean = wf3_scale(wf3_add(across, along), wf_set(0.25f));
    return wf3_scale(wf3_sub(mean, particles.self), curvature_of(particles));
}

/* Adds curvature and springs, for any block. */
WIDE_INLINE wf3 add_masked_forces(wf3 force, lane_group particles, wf iterations) {
    if (particles.block->columns != 0) {
        force = wf3_add(force, keep_vector(wf_greater(curvature_of(particles), wf_zero()), curvature_force(particles)));
    }
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        if (particles.block->shared_offset[slot] != 0) {
            const wf3 span = span_of(particles, slot);
            const wf length = length_of(span);
            const wi acts = wf_greater(wf_min(stiffness_of(particles, slot), length), wf_zero());
            force = wf3_add(force, keep_vector(acts, wf3_scale(span, tension_of(particles, slot, length, iterations))));
        }
    }
    return force;
}

/* The same for a lattice, with no mask or branch among the springs, so that their roots and divisions overlap. What
 * a mask would have cleared is a zero here too, or else NaN. */
WIDE_INLINE wf3 add_lattice_forces(wf3 force, lane_group particles, wf iterations) {
    wf3 spans[BLWI_VERLET_SLOTS];
    wf lengths[BLWI_VERLET_SLOTS];
    wf tensions[BLWI_VERLET_SLOTS];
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
        tensions[slot] = tension_of(particles, slot, lengths[slot], iterations);
    }
    WIDE_UNROLL
    for (int slot = 0; slot < BLWI_VERLET_SLOTS; slot++) {
        force = wf3_add(force, wf3_scale(spans[slot], tensions[slot]));
    }
    return force;
}

WIDE_INLINE wf3 add_internal_forces(wf3 force, lane_group particles, wf iterations) {
    if (particles.block->is_lattice) {
        const wf3 total = add_lattice_forces(force, particles, iterations);
        const wf sum = wf_add(wf_add(total.x, total.y), total.z);
        if (!WIDE_RARELY(wi_any(wi_not(wf_equal(sum, sum))))) {
            return total;
        }
    }
    return add_masked_forces(force, particles, iterations);
}

WIDE_INLINE wf3 integrate(wf3 position, wf3 previous, wf3 force, wf inverse_mass, const blwi_verlet_step_args* args) {
    const wf3 inertia = wf3_scale(wf3_sub(position, previous), wf_set(args->damping));
    const wf3 gravity = wf3_set(args->gravity_offset[0], args->gravity_offset[1], args->gravity_offset[2]);
    const wf3 forced = wf3_scale(force, wf_mul(inverse_mass, wf_set(args->step_squared)));
    const wf3 next = wf3_snap(wf3_add(position, wf3_add(wf3_add(inertia, gravity), forced)));
    return wf3_select(wf_greater(inverse_mass, wf_zero()), next, position);
}

/* What is skipped would add a zero, and the snap hides a zero's sign. So a particle's bits do not depend on its
 * block. */
WIDE_INLINE void step_group(const blwi_verlet_store* store, const blwi_verlet_step_args* args, size_t block,
                            size_t lane) {
    const size_t first = block * BLWI_STORED_LANES + lane;
    const lane_group particles = group_at(store, block, lane);
    wf3 force = wf3_set(0, 0, 0);
    if (particles.block->has_forces) {
        force = wf3_load(store->force + first, store->axis_stride);
        wf3_store(store->force + first, store->axis_stride, wf3_set(0, 0, 0));
    }
    force = add_internal_forces(force, particles, wf_set(args->iterations));
    const wf3 previous = wf3_load(store->previous + first, store->axis_stride);
    const wf3 next = integrate(particles.self, previous, force, wf_load(store->inverse_mass + first), args);
    wf3_store(store->previous + first, store->axis_stride, next);
}

static void step(const blwi_verlet_store* shared_store, const blwi_verlet_step_args* shared_args, size_t first_block,
                 size_t end_block) {
    /* Copies, which the stores below cannot alias. */
    const blwi_verlet_store store = *shared_store;
    const blwi_verlet_step_args args = *shared_args;
    for (size_t block = first_block; block < end_block; block++) {
        for (size_t lane = 0; lane < BLWI_STORED_LANES; lane += WIDE) {
            step_group(&store, &args, block, lane);
        }
        if (store.blocks[block].has_forces) {
            store.blocks[block].has_forces = false;
        }
    }
}

WIDE_INLINE wf lagged_axis(const float* position, const float* previous, float lag) {
    const wf now = wf_load(position);
    const wf before = wf_load(previous);
    const wf value = lag == 0 ? now : wf_mul_add(wf_sub(before, now), wf_set(lag), now);
    return wf_select(wf_equal(value, value), value, wf_set(NAN));
}

static void write_positions(const blwi_verlet_store* store, const blwi_verlet_write_args* args) {
    for (size_t done = 0; done < args->count; done += WIDE) {
        wf axes[4] = {wf_zero(), wf_zero(), wf_zero(), wf_zero()};
        WIDE_UNROLL
        for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = args->first + done + axis * store->axis_stride;
            axes[axis] = lagged_axis(store->position + at, store->previous + at, args->lag);
        }
        float points[WIDE][4];
        float* rows[WIDE];
        WIDE_UNROLL
        for (int lane = 0; lane < WIDE; lane++) {
            rows[lane] = points[lane];
        }
        wf_store_rows(rows, axes);
        for (size_t lane = 0; lane < WIDE && done + lane < args->count; lane++) {
            memcpy(args->first_element + (done + lane) * args->stride, points[lane], 3 * sizeof(float));
        }
    }
}

WIDE_INLINE wf strain_of(lane_group particles, int slot) {
    const wf rest_length = rest_length_of(particles, slot);
    const wf strain = wf_div(wf_abs(wf_sub(length_of(span_of(particles, slot)), rest_length)), rest_length);
    return wf_keep(wf_greater(rest_length, wf_zero()), wf_min(strain, wf_set(INFINITY)));
}

static float peak_strain(const blwi_verlet_store* store, size_t block_count) {
    wf peaks = wf_zero();
    for (size_t block = 0; block < block_count; block++) {
        for (size_t lane = 0; lane < BLWI_STORED_LANES; lane += WIDE) {
            const lane_group particles = group_at(store, block, lane);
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
        const wf3 position = wf3_load(store->position + first, store->axis_stride);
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

const blwi_verlet_kernels WIDE_NAME(blwi_verlet) = {
    .step = step, .write = write_positions, .peak_strain = peak_strain, .find_non_finite = find_non_finite};
