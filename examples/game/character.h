/* What all actors share: a character that was loaded from a baked file, and fitted out for the game.
 *
 * A studio would write these joints, clips, footsteps and sizes down for each of its characters. This game takes any
 * file, so it finds them by name and by measuring. A character stands along +y and faces +z, as glTF has it. */
#ifndef GAME_CHARACTER_H
#define GAME_CHARACTER_H

#include <billow/billow.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns from the caller if the call fails. */
#define GAME_TRY(call)                   \
    do {                                 \
        const blw_result tried = (call); \
        if (tried != BLW_OK) {           \
            return tried;                \
        }                                \
    } while (0)

/* What a clip is for. The gaits come first, and each has its own value as a pace. */
enum {
    CLIP_IDLE,
    CLIP_WALK,
    CLIP_RUN,
    CLIP_CHOP,
    CLIP_SLICE,
    CLIP_LUNGE,
    CLIP_CHEER,
    CLIP_ROLES,
    GAITS = CLIP_RUN + 1
};

/* The joints whose places the game needs. Each right one follows its left one. */
enum {
    SOCKET_CHEST,
    SOCKET_HIPS,
    SOCKET_KNEES,
    SOCKET_FEET = SOCKET_KNEES + 2,
    SOCKET_WEAPON = SOCKET_FEET + 2,
    SOCKETS
};

enum {
    ROOT_AXES = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z,
    CAPE_ACROSS = 8,
    CAPE_DOWN = 14,
    CAPE_POINTS = CAPE_ACROSS * CAPE_DOWN,
    LIMB_COLLIDERS = 5
};

/* BLW_MATRIX_3X4. */
typedef struct matrix {
    float at[3][4];
} matrix;

typedef struct character {
    blw_skeleton* skeleton;
    blw_skin* skin; /* NULL if the file has none. */
    blw_pose_clips* clips;
    blw_timeline* names;

    uint64_t identity; /* A hash of its baked file. */

    blw_clip roles[CLIP_ROLES];
    blw_joint sockets[SOCKETS];
    blw_joint root, head, shoulder;
    blw_joint legs[2][3]; /* Hip, knee and ankle. */
    bool has_legs;
    float* upper_body; /* A mask. */

    void* scratch;      /* For character_alone. */
    matrix* rest;       /* Of each joint, in model space. */
    blw_vec3 hinges[2]; /* Of the knees. */
    float stance;       /* How far apart the hip joints are. */
    float unit;         /* The metres in a unit of the file. */

    blw_timeline* footsteps; /* Has no tracks, and an event where a foot lands: 0 for the left, and 1 for the right. */
    blw_blend_space* gaits;
    float speeds[GAITS]; /* Over the ground, in units a second. */
    float slides[GAITS]; /* The part of that which a clip leaves to the game, because it runs on the spot. */

    blw_cloth_shape* cape;
    blw_vec3 cape_points[CAPE_POINTS]; /* At rest, in model space. */
    blw_cloth_collider limbs[LIMB_COLLIDERS];
} character;

/* From a baked file or a glTF, or the built-in mannequin if the path is NULL. Destroy it also after a failure. */
blw_result character_open(const blw_context* context, const char* path, character* self, blw_error* error);
void character_destroy(character* self);

/* The stages of opening. */
blw_result mannequin_bake(void** bytes, size_t* size, blw_error* error); /* The caller frees the bytes. */
void character_find_parts(character* self);
blw_result character_measure_gaits(const blw_context* context, character* self, blw_error* error);
blw_result character_cut_cape(const blw_context* context, character* self, blw_error* error);

/* A crowd of one, in model space, to take measurements of. A NULL layer is the rest pose. */
blw_crowd character_alone(const character* self, const blw_layer* layer);

/* Fills the error, and returns the code. */
blw_result game_fail(blw_error* error, blw_result code, const char* message);

static inline blw_vec3 position_of(const matrix* of) {
    const blw_vec3 position = {of->at[0][3], of->at[1][3], of->at[2][3]};
    return position;
}

#ifdef __cplusplus
}
#endif

#endif
