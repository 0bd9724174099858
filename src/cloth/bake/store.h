/* A shape in a baked file: its particles and edges as they are just before packing. The kernels' tables are laid out
 * again on loading, so a file holds no address, and outlives a change of layout. */
#ifndef BLWI_CLOTH_BAKE_STORE_H
#define BLWI_CLOTH_BAKE_STORE_H

#include "baked/section.h"
#include "cloth/bake/bake.h"

enum {
    BLWI_STORED_ROPE = 1,
    BLWI_STORED_LARGE = 2,
    BLWI_STORED_TETHERS = 4,
    BLWI_STORED_LIMITS = 8,
    BLWI_STORED_CLOTH_FLAGS = 15
};

typedef struct blwi_stored_particle {
    blw_vec3 rest;
    float inverse_mass;
    float exposure;
    uint32_t anchor;
    float tether_length;
    uint32_t quad_count;
} blwi_stored_particle;

_Static_assert(sizeof(blwi_stored_particle) == 32 && sizeof(blwi_cloth_quad) == 16 && sizeof(blwi_cloth_edge) == 12 &&
                   sizeof(blwi_cloth_influence) == 32 && sizeof(blw_cloth_limit) == 12,
               "the stored sizes");

extern const blwi_section_type blwi_cloth_shape_type;

#endif
