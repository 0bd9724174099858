/* The kernel that morphs and skins a mesh, and the baked form that it reads. */
#ifndef BLWI_SIMD_SKIN_KERNELS_H
#define BLWI_SIMD_SKIN_KERNELS_H

#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_SKIN_MAX_INFLUENCES = 8,
    BLWI_SKIN_LANES = 8,         /* Of the widest tier that skinning is built for. */
    BLWI_SKIN_BLOCK = 16,        /* The vertices that go through each stage together. */
    BLWI_SKIN_MATRIX_FLOATS = 12 /* Three rows of four. */
};

/* Coordinates and matrix elements are within this, so their products are finite. */
#define BLWI_SKIN_LARGEST 1e15f

/* A weight is a multiple of 2^-24, a matrix element of 2^-54 and a coordinate of 2^-40. So no product of the three, nor
 * any sum of such products, is denormal. */
#define BLWI_SKIN_WEIGHT_STEPS 0x1p24
#define BLWI_SKIN_MATRIX_GRAIN 0x1p-30f

/* Also a morph target's offsets for one vertex. The fourth floats are 0. */
typedef struct blwi_skin_vertex {
    float position[4];
    float normal[4];
} blwi_skin_vertex;

typedef struct blwi_skin_influence {
    uint32_t palette_offset; /* BLWI_SKIN_MATRIX_FLOATS times the joint's index in the store's `joints`. */
    float weight;
} blwi_skin_influence;

/* The vertices of one block that one target moves. */
typedef struct blwi_skin_morph {
    size_t first_offset;
    uint32_t target;
    uint32_t count;
    uint8_t vertices[BLWI_SKIN_BLOCK];
} blwi_skin_morph;

/* Its vertices all have as many influences as the one with the most, so that the loop over them unrolls. */
typedef struct blwi_skin_block {
    size_t first_influence;
    size_t first_morph;
    uint32_t influence_count; /* 1, 2, 3, 4, 6 or 8. */
    uint32_t morph_count;
} blwi_skin_block;

/* The last block is filled up with copies of the last vertex. */
typedef struct blwi_skin_store {
    size_t vertex_count;
    size_t joint_count;
    uint32_t* joints; /* Those that some vertex follows. */
    blwi_skin_block* blocks;
    blwi_skin_vertex* vertices;
    blwi_skin_influence* influences;
    blwi_skin_morph* morphs;
    blwi_skin_vertex* offsets;
} blwi_skin_store;

/* Each pointer is to the first character's element. Strides are in bytes. All but the matrices may be NULL. */
typedef struct blwi_skin_args {
    size_t count;
    const uint32_t* characters; /* Which elements to take, or NULL for the first `count`. */
    const unsigned char* matrices;
    size_t matrices_stride;
    size_t matrix_stride;
    bool is_column_major;
    const unsigned char* morph_weights;
    size_t morph_weights_stride;

    unsigned char* positions;
    unsigned char* normals;
    size_t vertex_stride;
    size_t character_stride;
    bool unit_normals;
    unsigned char* bounds;
    size_t bounds_stride;

    float* palette; /* Scratch: a matrix for each of the store's joints in each of BLWI_SKIN_LANES lanes. */
} blwi_skin_args;

typedef struct blwi_skin_kernels {
    void (*deform)(const blwi_skin_store* store, const blwi_skin_args* args);
} blwi_skin_kernels;

BLWI_DECLARE_KERNELS(skin, AVX2)

#endif
