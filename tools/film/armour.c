/* Every part is a tube through some level rings, since all the mannequin's limbs hang straight at rest. */
#include "film/armour.h"

#include "core/maths.h"
#include "core/vector.h"
#include "examples/walker.h"

#include <stdlib.h>

enum {
    SIDES = 10,
    MAX_RINGS = 96,
    MAX_VERTICES = SIDES * MAX_RINGS
};

typedef enum material {
    STEEL,
    MAIL,
    LEATHER,
    LINEN,
    GOLD,
    DARK
} material;

static const blw_vec4 colours[] = {
    [STEEL] = {0.52F, 0.58F, 0.66F, 1}, [MAIL] = {0.12F, 0.14F, 0.19F, 1}, [LEATHER] = {0.13F, 0.06F, 0.03F, 1},
    [LINEN] = {0.8F, 0.74F, 0.6F, 1},   [GOLD] = {0.85F, 0.5F, 0.08F, 1},  [DARK] = {0.01F, 0.01F, 0.015F, 1}};

/* A tube begins and ends with a ring of no size. Rings go upwards, and follow their two joints equally. */
typedef struct ring {
    blw_vec3 centre;
    float width, depth; /* Radii. */
    uint16_t joints[2];
    material paint;
} ring;

#define ON(joint) \
    { WALKER_##joint, WALKER_##joint }
#define BETWEEN(upper, lower) \
    { WALKER_##upper, WALKER_##lower }

/* clang-format off */
static const ring trunk[] = {
    {{0, 0.80F, 0}, 0, 0, ON(HIPS), MAIL},
    {{0, 0.74F, 0}, 0.2F, 0.135F, ON(HIPS), LINEN},
    {{0, 0.96F, 0}, 0.16F, 0.11F, ON(HIPS), LINEN},
    {{0, 0.965F, 0}, 0.165F, 0.115F, ON(HIPS), LEATHER},
    {{0, 1.02F, 0}, 0.16F, 0.11F, ON(HIPS), LEATHER},
    {{0, 1.025F, 0}, 0.15F, 0.105F, ON(HIPS), STEEL},
    {{0, 1.27F, 0.015F}, 0.185F, 0.135F, BETWEEN(CHEST, HIPS), STEEL},
    {{0, 1.43F, 0}, 0.17F, 0.1F, ON(CHEST), STEEL},
    {{0, 1.48F, 0}, 0.06F, 0.06F, ON(CHEST), MAIL},
    {{0, 1.5F, 0.01F}, 0.115F, 0.13F, ON(HEAD), STEEL},
    {{0, 1.72F, 0.01F}, 0.12F, 0.135F, ON(HEAD), STEEL},
    {{0, 1.79F, 0}, 0.07F, 0.08F, ON(HEAD), STEEL},
    {{0, 1.8F, 0}, 0.02F, 0.04F, ON(HEAD), GOLD},
    {{0, 1.88F, -0.05F}, 0.025F, 0.12F, ON(HEAD), GOLD},
    {{0, 1.92F, -0.06F}, 0, 0, ON(HEAD), GOLD},

    {{0, 1.62F, 0.07F}, 0, 0, ON(HEAD), DARK},
    {{0, 1.62F, 0.07F}, 0.105F, 0.085F, ON(HEAD), DARK},
    {{0, 1.665F, 0.07F}, 0.105F, 0.085F, ON(HEAD), DARK},
    {{0, 1.665F, 0.07F}, 0, 0, ON(HEAD), DARK}};

static const ring left_limbs[] = {
    {{0.09F, 0, 0.05F}, 0, 0, ON(LEFT_FOOT), LEATHER},
    {{0.09F, 0, 0.05F}, 0.06F, 0.135F, ON(LEFT_FOOT), LEATHER},
    {{0.09F, 0.06F, 0.045F}, 0.055F, 0.12F, ON(LEFT_FOOT), LEATHER},
    {{0.09F, 0.13F, 0}, 0.05F, 0.055F, ON(LEFT_KNEE), LEATHER},
    {{0.09F, 0.14F, 0}, 0.055F, 0.06F, ON(LEFT_KNEE), STEEL},
    {{0.09F, 0.39F, 0}, 0.068F, 0.072F, ON(LEFT_KNEE), STEEL},
    {{0.09F, 0.45F, 0.01F}, 0.068F, 0.08F, BETWEEN(LEFT_THIGH, LEFT_KNEE), STEEL},
    {{0.09F, 0.51F, 0}, 0.068F, 0.072F, ON(LEFT_THIGH), MAIL},
    {{0.09F, 0.8F, 0}, 0.085F, 0.09F, ON(LEFT_THIGH), MAIL},
    {{0.07F, 0.92F, 0}, 0, 0, BETWEEN(HIPS, LEFT_THIGH), MAIL},

    {{0.23F, 0.78F, 0}, 0, 0, ON(LEFT_HAND), LEATHER},
    {{0.23F, 0.82F, 0}, 0.05F, 0.055F, ON(LEFT_HAND), LEATHER},
    {{0.23F, 0.89F, 0}, 0.04F, 0.04F, BETWEEN(LEFT_ELBOW, LEFT_HAND), LEATHER},
    {{0.23F, 0.9F, 0}, 0.045F, 0.045F, ON(LEFT_ELBOW), STEEL},
    {{0.23F, 1.07F, 0}, 0.055F, 0.055F, ON(LEFT_ELBOW), STEEL},
    {{0.23F, 1.12F, 0}, 0.05F, 0.055F, BETWEEN(LEFT_SHOULDER, LEFT_ELBOW), MAIL},
    {{0.21F, 1.29F, 0}, 0.055F, 0.055F, ON(LEFT_SHOULDER), MAIL},
    {{0.21F, 1.295F, 0}, 0.085F, 0.09F, ON(LEFT_SHOULDER), STEEL},
    {{0.2F, 1.42F, 0}, 0.085F, 0.09F, BETWEEN(CHEST, LEFT_SHOULDER), STEEL},
    {{0.18F, 1.47F, 0}, 0, 0, ON(CHEST), STEEL}};

/* It is laid along the socket's z afterwards, and so follows no joint. */
static const ring sword[] = {
    {{0, -0.12F, 0}, 0, 0, {0}, GOLD},
    {{0, -0.09F, 0}, 0.025F, 0.025F, {0}, GOLD},
    {{0, 0.07F, 0}, 0.015F, 0.015F, {0}, LEATHER},
    {{0, 0.075F, 0}, 0.025F, 0.12F, {0}, GOLD},
    {{0, 0.1F, 0}, 0.025F, 0.12F, {0}, GOLD},
    {{0, 0.105F, 0}, 0.012F, 0.04F, {0}, STEEL},
    {{0, 0.7F, 0}, 0.01F, 0.033F, {0}, STEEL},
    {{0, 0.82F, 0}, 0, 0, {0}, STEEL}};
/* clang-format on */

#define RINGS_IN(tubes) (sizeof(tubes) / sizeof(ring))
_Static_assert(RINGS_IN(trunk) + 2 * RINGS_IN(left_limbs) <= MAX_RINGS, "the suit fits");

typedef struct piece {
    size_t count, index_count;
    blw_vec3 positions[MAX_VERTICES], normals[MAX_VERTICES];
    blw_vec4 colours[MAX_VERTICES];
    uint16_t joints[MAX_VERTICES][2];
    uint32_t indices[6 * MAX_VERTICES];
    blw_mesh* mesh;
    void* scratch;
} piece;

struct armour {
    piece suit, weapon;
};

void smooth_normals(const blw_vec3* positions, size_t count, const uint32_t* indices, size_t index_count,
                    blw_vec3* normals) {
    for (size_t i = 0; i < count; i++) {
        normals[i] = (blw_vec3){0, 0, 0};
    }
    for (const uint32_t* corners = indices; corners < indices + index_count; corners += 3) {
        const blw_vec3 area = blwi_vec3_cross(blwi_vec3_sub(positions[corners[1]], positions[corners[0]]),
                                              blwi_vec3_sub(positions[corners[2]], positions[corners[0]]));
        for (size_t i = 0; i < 3; i++) {
            normals[corners[i]] = blwi_vec3_add(normals[corners[i]], area);
        }
    }
    for (size_t i = 0; i < count; i++) {
        normals[i] = blwi_vec3_unit(normals[i]);
    }
}

static void add_ring(piece* self, const ring* from, bool is_mirrored, bool joins_last) {
    const uint32_t first = (uint32_t)self->count;
    for (uint32_t side = 0; side < SIDES; side++, self->count++) {
        const double angle = 2 * BLWI_PI * side / SIDES;
        const blw_vec3 centre = {is_mirrored ? -from->centre.x : from->centre.x, from->centre.y, from->centre.z};
        const blw_vec3 out = {from->width * (float)sin(angle), 0, from->depth * (float)cos(angle)};
        self->positions[self->count] = blwi_vec3_add(centre, out);
        self->colours[self->count] = colours[from->paint];
        for (size_t i = 0; i < 2; i++) {
            self->joints[self->count][i] = (uint16_t)(from->joints[i] + (is_mirrored && from->joints[i] > WALKER_HEAD));
        }
        const uint32_t here = first + side;
        const uint32_t next = first + (side + 1) % SIDES;
        const uint32_t quad[6] = {here - SIDES, next - SIDES, next, here - SIDES, next, here};
        for (size_t i = 0; joins_last && i < 6; i++) {
            self->indices[self->index_count++] = quad[i];
        }
    }
}

static void add_tubes(piece* self, const ring* rings, size_t count, bool is_mirrored) {
    for (size_t i = 0; i < count; i++) {
        add_ring(self, &rings[i], is_mirrored, i > 0 && rings[i].width + rings[i - 1].width > 0);
    }
}

static status bake(piece* self, uint32_t influence_count) {
    static const float equal[2] = {1, 1};
    smooth_normals(self->positions, self->count, self->indices, self->index_count, self->normals);
    blw_mesh_desc desc = {self->count, self->positions, .normals = self->normals, .influence_count = influence_count};
    desc.joints = influence_count > 0 ? self->joints[0] : NULL;
    desc.weights = influence_count > 0 ? equal : NULL;
    desc.weights_stride = BLW_SAME;
    blw_error error;
    TRY(status_of(blw_mesh_create(NULL, &desc, &self->mesh, &error), &error));
    self->scratch = malloc(blw_mesh_scratch_size(self->mesh));
    return self->scratch != NULL ? STATUS_OK : OUT_OF_MEMORY();
}

status armour_create(armour** made) {
    armour* self = *made = calloc(1, sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    add_tubes(&self->suit, trunk, RINGS_IN(trunk), false);
    add_tubes(&self->suit, left_limbs, RINGS_IN(left_limbs), false);
    add_tubes(&self->suit, left_limbs, RINGS_IN(left_limbs), true);
    add_tubes(&self->weapon, sword, RINGS_IN(sword), false);
    for (blw_vec3* at = self->weapon.positions; at < self->weapon.positions + self->weapon.count; at++) {
        *at = (blw_vec3){at->x, -at->z - 0.02F, at->y};
    }
    TRY(bake(&self->suit, 2));
    return bake(&self->weapon, 0);
}

void armour_destroy(armour* self) {
    if (self != NULL) {
        blw_mesh_destroy(self->suit.mesh);
        blw_mesh_destroy(self->weapon.mesh);
        free(self->suit.scratch);
        free(self->weapon.scratch);
        free(self);
    }
}

/* The mesh has its own copy of the vertices at rest, so the results take their place. */
static status visit_piece(piece* self, const matrix* matrices, size_t count, model_visitor* visit, void* user) {
    const blw_mesh_deform_desc desc = {.count = 1,
                                       .matrices = (const float*)matrices,
                                       .matrix_count = count,
                                       .positions = self->positions,
                                       .normals = self->normals,
                                       .unit_normals = true,
                                       .scratch = self->scratch,
                                       .scratch_size = blw_mesh_scratch_size(self->mesh)};
    blw_error error;
    TRY(status_of(blw_mesh_deform(self->mesh, &desc, &error), &error));
    const blw_primitive primitive = {.vertices.vertex_count = self->count,
                                     .indices = self->indices,
                                     .index_count = self->index_count,
                                     .base_colour = {1, 1, 1, 1},
                                     .colours = self->colours,
                                     .double_sided = true};
    visit(&(model_part){.primitive = primitive, .positions = self->positions, .normals = self->normals}, user);
    return STATUS_OK;
}

status armour_visit(armour* self, const matrix* palette, const matrix* socket, model_visitor* visit, void* user) {
    TRY(visit_piece(&self->suit, palette, WALKER_JOINTS, visit, user));
    return visit_piece(&self->weapon, socket, 1, visit, user);
}
