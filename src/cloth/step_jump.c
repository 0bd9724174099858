/* Takes a cloth through a jump by the rigid move that best takes its pins to their targets.
 *
 * The best rotation: Horn, "Closed-form solution of absolute orientation using unit quaternions", 1987. */
#include "cloth/step.h"

/* Pins in a line leave a turn about it open, and one pin leaves every turn. These settle it, each where those before it
 * say nothing: the bone's axes, then that wearers turn about the vertical, and then the instance's own rotation. */
#define BONE_WEIGHT 1e-3
#define UPRIGHT_WEIGHT 1e-5
#define INSTANCE_WEIGHT 1e-7

/* A smaller turn than this, in radians, is rounding. */
#define LEAST_TURN 1e-6

/* Speed that was measured over a far shorter step is mostly rounding. */
#define MAX_STEP_RATIO 4.0f

enum {
    /* Squaring this often parts eigenvalues that differ by the least of the weights. */
    SQUARINGS = 32
};

typedef struct correlation {
    double at[3][3]; /* The sum of before[i] * after[j]. */
} correlation;

static void correlate(correlation* sum, blw_vec3 before, blw_vec3 after, double weight) {
    const double a[] = {before.x, before.y, before.z};
    const double b[] = {after.x, after.y, after.z};
    for (size_t i = 0; i < 9; i++) {
        sum->at[i / 3][i % 3] += weight * a[i / 3] * b[i % 3];
    }
}

/* Squares a symmetric matrix, and scales it to a trace of 1. */
static void square(double m[4][4]) {
    double product[4][4];
    for (size_t i = 0; i < 16; i++) {
        const double* a = m[i / 4];
        const double* b = m[i % 4];
        product[i / 4][i % 4] = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    }
    const double scale = 1 / (product[0][0] + product[1][1] + product[2][2] + product[3][3]);
    for (size_t i = 0; i < 16; i++) {
        m[i / 4][i % 4] = (product[i / 4][i % 4] * scale + 0x1p-40) - 0x1p-40; /* Clear of denormals. */
    }
}

/* The eigenvector of the greatest eigenvalue of Horn's matrix. The shift makes them all positive. */
static blw_quat best_rotation(const correlation* sum) {
    const double(*s)[3] = sum->at;
    const double shift = 2;
    double m[4][4] = {{shift + s[0][0] - s[1][1] - s[2][2], s[0][1] + s[1][0], s[2][0] + s[0][2], s[1][2] - s[2][1]},
                      {s[0][1] + s[1][0], shift - s[0][0] + s[1][1] - s[2][2], s[1][2] + s[2][1], s[2][0] - s[0][2]},
                      {s[2][0] + s[0][2], s[1][2] + s[2][1], shift - s[0][0] - s[1][1] + s[2][2], s[0][1] - s[1][0]},
                      {s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0], shift + s[0][0] + s[1][1] + s[2][2]}};
    for (int i = 0; i < SQUARINGS; i++) {
        square(m);
    }
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = m[i][i] > m[best][best] ? i : best;
    }
    const double* q = m[best];
    if (fabs(q[0]) + fabs(q[1]) + fabs(q[2]) < LEAST_TURN * fabs(q[3])) {
        return (blw_quat){0, 0, 0, 1};
    }
    return blwi_quat_unit((blw_quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]});
}

/* A point that leads the cloth: a pin, or if it has none, the animated position of a limit. */
typedef struct leader {
    blw_vec3 expected; /* Where it would have been after this step, with no jump. */
    blw_vec3 target;
} leader;

static size_t leader_count(const blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const bool is_led_by_limits = shape->model.limits != NULL && move->arrival == BLWI_CLOTH_TELEPORTS;
    return shape->pinned_count == 0 && is_led_by_limits ? shape->info.particle_count : shape->pinned_count;
}

static blw_vec3 extrapolate(const blwi_cloth_instance_step* move, blw_vec3 from, blw_vec3 to) {
    return blwi_vec3_add(to, blwi_vec3_scale(blwi_vec3_sub(to, from), move->jump.step_ratio));
}

/* False for a particle with no limit. */
static bool find_leader(blwi_cloth_instance_step* move, size_t index, leader* found) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    if (shape->pinned_count > 0) {
        const blwi_cloth_pin pin = shape->pinned[index];
        const blw_vec3 from = point_load(move->block->pins[pin.path].from + blwi_cloth_lane_of(move, pin.particle));
        const blw_vec3 now = point_load(blwi_cloth_particle_in(move, move->block->position, pin.particle));
        *found = (leader){extrapolate(move, from, now), point_load(blwi_cloth_pin_target(move, index))};
        return true;
    }
    if (!shape->particles[index].is_limited) {
        return false;
    }
    const blwi_cloth_path* path = &move->block->animated[shape->particles[index].address / BLWI_CLOTH_CELL].position;
    const size_t lane = blwi_cloth_lane_of(move, index);
    *found = (leader){extrapolate(move, point_load(path->from + lane), point_load(path->to + lane)),
                      blwi_cloth_animated_position(move, index)};
    return true;
}

static void find_centres(blwi_cloth_instance_step* move) {
    blwi_cloth_jump* jump = &move->jump;
    float count = 0;
    leader point;
    for (size_t i = 0; i < leader_count(move); i++) {
        if (find_leader(move, i, &point)) {
            const float share = 1.0f / ++count;
            jump->from = blwi_vec3_add(jump->from, blwi_vec3_scale(blwi_vec3_sub(point.expected, jump->from), share));
            jump->to = blwi_vec3_add(jump->to, blwi_vec3_scale(blwi_vec3_sub(point.target, jump->to), share));
        }
    }
}

static void find_rotation(blwi_cloth_instance_step* move) {
    blwi_cloth_jump* jump = &move->jump;
    correlation sum = {{{0}}};
    double spread = 0;
    leader point;
    for (size_t i = 0; i < leader_count(move); i++) {
        if (find_leader(move, i, &point)) {
            const blw_vec3 before = blwi_vec3_snap(blwi_vec3_sub(point.expected, jump->from));
            const blw_vec3 after = blwi_vec3_snap(blwi_vec3_sub(point.target, jump->to));
            correlate(&sum, before, after, 1);
            spread += (double)blwi_vec3_length(before) * blwi_vec3_length(after);
        }
    }
    for (size_t i = 0; spread > 0 && i < 9; i++) {
        sum.at[i / 3][i % 3] /= spread;
    }
    const blw_vec3* old_axes = move->arrival == BLWI_CLOTH_APPEARS ? move->bone_axes : move->instance->bone_axes;
    for (size_t i = 0; i < 2 && leader_count(move) > 0; i++) {
        correlate(&sum, blwi_vec3_unit(old_axes[i]), blwi_vec3_unit(move->bone_axes[i]), BONE_WEIGHT);
    }
    const blw_vec3 down = blwi_vec3_snap(blwi_vec3_unit(move->step->settings.gravity));
    const blw_vec3 priors[] = {down, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < sizeof priors / sizeof priors[0]; i++) {
        correlate(&sum, priors[i], blwi_mat3_apply(&move->carry, priors[i]), i == 0 ? UPRIGHT_WEIGHT : INSTANCE_WEIGHT);
    }
    jump->rotation = blwi_quat_matrix(best_rotation(&sum));
}

static bool is_identity(const blwi_cloth_jump* jump) {
    const blwi_mat3* m = &jump->rotation;
    const blw_vec3 turn = {m->x.y, m->y.z, m->z.x};
    return m->x.x == 1 && m->y.y == 1 && blwi_vec3_is_within(turn, 0) &&
           blwi_vec3_is_within(blwi_vec3_sub(jump->to, jump->from), 0);
}

static void lay_in_pose(blwi_cloth_instance_step* move) {
    const blw_cloth_batch* batch = move->step->batch;
    for (size_t p = 0; p < batch->shape->info.particle_count; p++) {
        const blw_vec3 point = blwi_cloth_posed_position(move, p);
        point_store(blwi_cloth_particle_in(move, move->block->position, p), point);
        point_store(blwi_cloth_particle_in(move, move->block->previous, p), point);
    }
}

static void carry_particles(const blwi_cloth_instance_step* move) {
    float* const arrays[] = {move->block->position, move->block->previous};
    for (size_t i = 0; i < 2; i++) {
        for (size_t p = 0; p < move->step->batch->shape->info.particle_count; p++) {
            float* at = blwi_cloth_particle_in(move, arrays[i], p);
            point_store(at, blwi_vec3_snap(blwi_cloth_jumped(&move->jump, point_load(at))));
        }
    }
}

/* Leaves how far the jump misses each pin's target at the start of its path, which the kernel will set afresh. */
static void measure_misfits(blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t i = 0; i < shape->pinned_count; i++) {
        leader point;
        find_leader(move, i, &point);
        const blw_vec3 expected =
            is_identity(&move->jump) ? point.expected : blwi_cloth_jumped(&move->jump, point.expected);
        const blw_vec3 misfit = blwi_vec3_snap(blwi_vec3_sub(point.target, expected));
        const blwi_cloth_pin pin = shape->pinned[i];
        point_store(move->block->pins[pin.path].from + blwi_cloth_lane_of(move, pin.particle), misfit);
        const float distance = blwi_vec3_length(misfit);
        move->jump.misfit = distance > move->jump.misfit ? distance : move->jump.misfit;
    }
}

/* The pin path of a pinned particle. The pinned cells are in order. */
static const blwi_cloth_path* path_of(const blwi_cloth_instance_step* move, size_t particle) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const size_t cell = shape->particles[particle].address / BLWI_CLOTH_CELL;
    size_t low = 0;
    for (size_t high = shape->model.pinned_cell_count - 1; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (shape->model.pinned_cells[middle] < cell) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &move->block->pins[low];
}

/* Where the pins have also moved apart or together, each takes along the particles that are nearest to it. */
static void follow_pins(const blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        const uint32_t anchor = shape->particles[p].anchor;
        if (anchor != BLW_NONE && !shape->particles[p].is_limited) {
            blwi_cloth_shift_particle(move, p,
                                      point_load(path_of(move, anchor)->from + blwi_cloth_lane_of(move, anchor)));
        }
    }
}

void blwi_cloth_carry_through_jump(blwi_cloth_instance_step* move) {
    BLWI_ASSERT(blwi_cloth_is_jumping(move));
    blwi_cloth_jump* jump = &move->jump;
    const float seconds = move->step->seconds;
    const float last = move->instance->seconds;
    *jump = (blwi_cloth_jump){.step_ratio = seconds < MAX_STEP_RATIO * last ? seconds / last : 0};
    if (move->arrival == BLWI_CLOTH_APPEARS) {
        lay_in_pose(move);
        move->carry = blwi_quat_matrix((blw_quat){0, 0, 0, 1});
    }
    find_centres(move);
    find_rotation(move);
    measure_misfits(move);
    if (is_identity(jump)) {
        jump->from = jump->to = (blw_vec3){0, 0, 0};
    } else {
        carry_particles(move);
    }
    if (jump->misfit > 0) {
        follow_pins(move);
    }
}

static void shift_start(blwi_cloth_path* path, blwi_cloth_lane_range own, blw_vec3 by) {
    lanes_store(own, path->from, blwi_vec3_snap(blwi_vec3_add(point_load(path->from + own.lane), by)));
}

static blw_vec3 mean_pin_travel(const blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    blw_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < shape->pinned_count; i++) {
        const blw_vec3 start = blwi_cloth_carried_point(move, move->block->position, shape->pinned[i].particle);
        sum = blwi_vec3_add(sum, blwi_vec3_sub(point_load(blwi_cloth_pin_target(move, i)), start));
    }
    return blwi_vec3_scale(sum, shape->pinned_count > 0 ? 1.0f / (float)shape->pinned_count : 0.0f);
}

/* Otherwise the pins would cover their whole way in the time that is left, at many times their speed. */
void blwi_cloth_skip_ahead(const blwi_cloth_instance_step* move, float share) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blw_vec3 by = blwi_vec3_scale(mean_pin_travel(move), share);
    const blwi_mat3* carry = &move->carry;
    const blw_vec3 before_carry =
        blwi_vec3_add(blwi_vec3_add(blwi_vec3_scale(carry->x, by.x), blwi_vec3_scale(carry->y, by.y)),
                      blwi_vec3_scale(carry->z, by.z));
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        blwi_cloth_shift_particle(move, p, move->is_carried ? before_carry : by);
        if (shape->model.limits != NULL && shape->particles[p].is_limited) {
            shift_start(&move->block->animated[shape->particles[p].address / BLWI_CLOTH_CELL].position,
                        (blwi_cloth_lane_range){blwi_cloth_lane_of(move, p), 1}, by);
        }
    }
    for (size_t i = 0; i < move->step->desc.collider_count; i++) {
        blwi_cloth_collider* collider = &move->block->colliders[i];
        if (collider->kind[move->own.lane] == BLWI_CLOTH_CAPSULE) {
            shift_start(&collider->b, move->own, by);
        }
        if (collider->kind[move->own.lane] != BLWI_CLOTH_NO_COLLIDER) {
            shift_start(&collider->a, move->own, by);
        }
    }
}
