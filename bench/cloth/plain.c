#include "cloth/plain.h"

#include <math.h>

static void integrate(plain_cloth cloth, plain_particle* restrict positions, plain_particle* restrict previous) {
    for (size_t i = 0; i < cloth.particle_count; i++) {
        const plain_particle position = positions[i];
        positions[i] += ((position - previous[i]) * cloth.kept_speed + cloth.fall) * position[3];
        previous[i] = position;
    }
}

static void project(plain_cloth cloth, plain_particle* restrict positions) {
    for (size_t i = 0; i < cloth.edge_count; i++) {
        const plain_edge edge = cloth.edges[i];
        const plain_particle span = (positions[edge.b] - positions[edge.a]) * (plain_particle){1, 1, 1, 0};
        const plain_particle squares = span * span;
        const float length = sqrtf(squares[0] + squares[1] + squares[2] + 1e-20f);
        const plain_particle correction = span * (1 - edge.rest_length / length);
        const plain_particle moves_a = correction * edge.share;
        positions[edge.a] += moves_a;
        positions[edge.b] += moves_a - correction;
    }
}

void plain_cloth_step(const plain_cloth* cloth, plain_particle* positions, plain_particle* previous) {
    for (uint32_t substep = 0; substep < cloth->substeps; substep++) {
        integrate(*cloth, positions, previous);
        project(*cloth, positions);
    }
}
