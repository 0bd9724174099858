#include "verlet/plain.h"

#include <math.h>

static plain_point spring_forces(const plain_node* node, const plain_point* positions, plain_point self) {
    plain_point force = {0};
    for (uint32_t i = 0; i < node->slot_count; i++) {
        const plain_slot slot = node->slots[i];
        const plain_point span = positions[slot.neighbour] - self;
        const plain_point squares = span * span;
        const float length = sqrtf(squares[0] + squares[1] + squares[2]);
        if (length > 0) {
            force += span * (slot.stiffness * (length - slot.rest_length) / length);
        }
    }
    return force;
}

void plain_springs_step(const plain_springs* springs, const plain_point* positions, plain_point* previous) {
    const plain_springs sheet = *springs;
    for (size_t i = 0; i < sheet.count; i++) {
        const plain_node* node = &sheet.nodes[i];
        const plain_point self = positions[i];
        if (node->inverse_mass == 0) {
            continue;
        }
        plain_point force = spring_forces(node, positions, self) * sheet.iterations;
        if (node->curvature > 0) {
            const plain_point sum =
                positions[i - 1] + positions[i + 1] + positions[i - sheet.columns] + positions[i + sheet.columns];
            force += (sum * 0.25f - self) * node->curvature;
        }
        previous[i] = self + ((self - previous[i]) * sheet.damping + sheet.fall +
                              force * (node->inverse_mass * sheet.step_squared));
    }
}
