/* Keeps a cloth's angular momentum about its line of pins.
 *
 * Tethers and links are forces within the cloth, or from the line, so they have no torque about it. But each is solved
 * along a gap that earlier ones have half corrected, which gives a little. If the line is upright, nothing resists
 * that, and a flag would circle its pole for ever. So the momentum is measured before them, and restored after. */
#include "simd/cloth/cells.h"

/* The line at the start of the substep. */
typedef struct hinge {
    wf3 point, axis;
} hinge;

WIDE_INLINE hinge hinge_of(const cloth_pass* pass, size_t lane) {
    const blwi_cloth_path* path = &pass->lanes->hinge_point;
    return (hinge){wf3_sub(path_at(pass, path, lane), path_velocity(pass, path, lane)),
                   cell_load(pass->lanes->hinge_axis + lane)};
}

/* How a point moves for each radian. */
WIDE_INLINE wf3 tangent_at(hinge line, wf3 point) {
    return wf3_cross(line.axis, wf3_sub(point, line.point));
}

static void sum_lanes(float values[LANES]) {
    float sum = 0;
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += values[lane];
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        values[lane] = sum;
    }
}

void WIDE_NAME(blwi_cloth_measure_spin)(const cloth_pass* pass, cloth_spin* spin) {
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const hinge line = hinge_of(pass, lane);
        wf momentum = wf_zero();
        wf inertia = wf_zero();
        for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
            const wf3 before = cell_load(pass->previous + cell * CELL + lane);
            const wf3 velocity = wf3_sub(cell_load(pass->position + cell * CELL + lane), before);
            const wf3 tangent = tangent_at(line, before);
            const wf inverse_mass = wf_load(pass->model->inverse_masses + cell * LANES + lane);
            const wf mass = wf_keep(wf_greater(inverse_mass, wf_zero()), wf_div(wf_set(1.0f), inverse_mass));
            momentum = wf_mul_add(mass, wf3_dot(tangent, velocity), momentum);
            inertia = wf_mul_add(mass, safe_square(tangent), inertia);
        }
        wf_store(spin->momentum + lane, momentum);
        wf_store(spin->inertia + lane, inertia);
    }
    if (pass->model->layout != BLWI_CLOTH_INSTANCES) {
        sum_lanes(spin->momentum);
        sum_lanes(spin->inertia);
    }
}

/* The turn is along tangents, which holds for small angles only. */
#define MAX_TURN 0.05f

void WIDE_NAME(blwi_cloth_restore_spin)(const cloth_pass* pass, const cloth_spin* spin) {
    cloth_spin found;
    WIDE_NAME(blwi_cloth_measure_spin)(pass, &found);
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const hinge line = hinge_of(pass, lane);
        const wi hinged = wi_load(pass->lanes->hinged + lane);
        const wf lost = wf_sub(wf_load(spin->momentum + lane), wf_load(found.momentum + lane));
        const wf angle =
            wf_snap(wf_clamp(wf_div(lost, wf_load(found.inertia + lane)), wf_set(-MAX_TURN), wf_set(MAX_TURN)));
        for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
            float* at = pass->position + cell * CELL + lane;
            const wf3 tangent = tangent_at(line, cell_load(pass->previous + cell * CELL + lane));
            cell_store_where(wi_and(hinged, can_move(pass, cell, lane)), at, add_scaled(cell_load(at), tangent, angle));
        }
    }
}
