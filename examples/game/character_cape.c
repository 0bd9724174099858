/* Cutting a cape to fit a character, and the capsules that keep it off the body. Its bones are the sockets. */
#include "character.h"

#include <math.h>

/* The collar curves round the back, and the cloth flares and flattens towards the hem. */
static void lay_out(character* self, float girth) {
    const blw_vec3 chest = position_of(&self->rest[self->sockets[SOCKET_CHEST]]);
    const float top = position_of(&self->rest[self->shoulder]).y + 0.3f * girth;
    const float length = fmaxf(0.75f * top, 2 * girth);
    for (int row = 0; row < CAPE_DOWN; row++) {
        for (int column = 0; column < CAPE_ACROSS; column++) {
            const float down = (float)row / (CAPE_DOWN - 1);
            const float across = 2 * (float)column / (CAPE_ACROSS - 1) - 1;
            const float behind = 0.95f + 0.8f * down - 0.45f * across * across;
            self->cape_points[row * CAPE_ACROSS + column] = (blw_vec3){
                chest.x + across * girth * (1.05f + 0.85f * down), top - down * length, chest.z - girth * behind};
        }
    }
}

static void fit_limbs(character* self, float girth) {
    const struct {
        uint32_t from, to;
        float radius;
    } limbs[LIMB_COLLIDERS] = {{SOCKET_CHEST, SOCKET_HIPS, 0.85f},
                               {SOCKET_HIPS, SOCKET_KNEES, 0.7f},
                               {SOCKET_HIPS, SOCKET_KNEES + 1, 0.7f},
                               {SOCKET_KNEES, SOCKET_FEET, 0.5f},
                               {SOCKET_KNEES + 1, SOCKET_FEET + 1, 0.5f}};
    for (size_t i = 0; i < LIMB_COLLIDERS; i++) {
        self->limbs[i] = (blw_cloth_collider){BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_BONES, .joint_a = limbs[i].from,
                                              .joint_b = limbs[i].to, .radius = limbs[i].radius * girth};
    }
}

blw_result character_cut_cape(const blw_context* context, character* self, blw_error* error) {
    const float girth = fmaxf(0.95f * self->stance, 0.1f / self->unit); /* The radius of the trunk. */
    lay_out(self, girth);
    fit_limbs(self, girth);

    uint32_t corners[6 * CAPE_POINTS];
    size_t count = 0;
    for (uint32_t at = 0; at < CAPE_POINTS - CAPE_ACROSS; at++) {
        const uint32_t quad[6] = {at, at + 1, at + CAPE_ACROSS, at + 1, at + CAPE_ACROSS + 1, at + CAPE_ACROSS};
        for (size_t i = 0; i < 6 && (at + 1) % CAPE_ACROSS != 0; i++) {
            corners[count++] = quad[i];
        }
    }
    uint32_t collar[CAPE_ACROSS];
    for (uint32_t at = 0; at < CAPE_ACROSS; at++) {
        collar[at] = at;
    }
    const uint32_t chest = SOCKET_CHEST;
    const blw_cloth_mesh mesh = {self->cape_points, 0, CAPE_POINTS, corners, count / 3, 0};
    const blw_cloth_shape_desc desc = {.mesh = &mesh,
                                       .density = 0.5f,
                                       .pins = collar,
                                       .pin_count = CAPE_ACROSS,
                                       .pin_joints = &chest,
                                       .pin_joints_stride = BLW_SAME,
                                       .bind_pose = self->rest[self->sockets[SOCKET_CHEST]].at[0],
                                       .bind_pose_count = 1};
    return blw_cloth_shape_create(context, &desc, &self->cape, error);
}
