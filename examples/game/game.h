/* The reference game: an army marches over hills, past a viewer. docs/game.md is the guide to it.
 *
 * world.c decides what each actor does, controller.c animates that, and game.c keeps the state, to rewind and save. */
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "character.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GAME_MAX_ACTORS = 100000,
    GAME_HISTORY = 8, /* The frames that can be taken back. */
    GAME_LAYERS = 4,
    FAR_PERIOD = 4 /* A far actor is posed once in this many frames. */
};

/* Levels of detail. Every actor walks, fights and makes footsteps alike, so they never change the game's course. */
enum {
    LEVEL_NEAR,   /* With IK and a cape. */
    LEVEL_MIDDLE, /* With neither. */
    LEVEL_FAR,
    LEVELS
};

/* Plain data, which is copied, hashed and saved as bytes. */
typedef struct actor {
    /* The world sets these. */
    blw_transform placement;
    blw_fade cheer;
    blw_time enlisted; /* The start of its loop of cheering. */
    blw_time decides;  /* When it next chooses what to do. */
    blw_vec2 post;     /* Its place in the ranks: x and z at time 0. */
    float pace;        /* From CLIP_IDLE to CLIP_RUN. */
    blw_clip order;    /* An attack to start in this frame, or BLW_NONE. */
    uint32_t level;
    float detail;           /* How much of the IK and the cloth shows. It comes to 0 as the actor ceases to be near. */
    blw_ground left, right; /* Under its feet. */

    /* The controller sets these. */
    blw_blend_state gait;
    blw_time attack_started, attack_ends;
    blw_clip attack;
    float attacking; /* 1 or 0, as the weight of its layer. */
} actor;

/* The head of one block that holds all that changes, but for the capes. */
typedef struct game_state {
    uint64_t character; /* Its identity. */
    blw_time now;
    uint64_t frame;
    double noise; /* The sum of the footsteps' weights. */
    uint32_t count;
    uint32_t attacks; /* That have been ordered. */
} game_state;

typedef struct game_desc {
    const blw_context* context;
    const character* model; /* It must outlive the game. */
    uint32_t count;         /* From 1 to GAME_MAX_ACTORS. */
    bool full_detail;       /* Everyone is near. Otherwise about a tenth are, and a fifth are in the middle. */
    bool sorted;            /* The actors lie in memory in the order of their distance from the army's centre. */
} game_desc;

/* All that a frame depends on besides the state. */
typedef struct game_input {
    blw_time elapsed; /* Positive. */
    blw_vec3 viewer;  /* Detail falls off from here, and near actors look at it. */
    blw_vec3 wind;
    bool horn; /* Everyone breaks off what they are doing, and attacks. */
} game_input;

typedef struct game {
    const character* model;
    float ranges[LEVEL_FAR]; /* The distances at which the first two levels end. */

    /* The state. The first four lie in one block. */
    game_state* state;
    actor* actors;
    uint32_t* wearers; /* Of the cape in each slot. */
    blw_transition* transitions;
    size_t state_size;
    blw_cloth_batch* capes;

    /* What a frame gives to draw and to play, in the world. Only a near actor's cape is written. */
    blw_matrix_output palettes;
    size_t palette_count; /* The matrices of each actor: its skin's, or with no skin its joints'. */
    matrix (*sockets)[SOCKETS];
    blw_vec3 (*cape_points)[CAPE_POINTS];
    uint32_t* nearby;
    size_t near_count;
    blw_crowd_event_list footsteps;
    bool is_posed; /* Whether every actor's matrices are recent. They are not after a rewind or a load. */

    /* The controller's working memory. */
    actor* were;
    blw_transform* motions;
    uint32_t* list;
    void* scratch;
    size_t scratch_size;

    /* A ring of snapshots, each of the block and then of the capes. */
    char* history;
    size_t snapshot_size;
    uint32_t history_count;
    blw_save_table* table;
} game;

/* Destroy it also after a failure. */
blw_result game_create(const game_desc* desc, game* self, blw_error* error);
void game_destroy(game* self);

/* Takes a snapshot, and plays one frame. It allocates nothing. */
blw_result game_step(game* self, game_input input, blw_error* error);

/* Takes back the last frames, up to GAME_HISTORY of them. */
blw_result game_rewind(game* self, uint32_t frames, blw_error* error);

uint64_t game_hash(const game* self);

/* The caller frees the bytes. They load into a game with the same character and count, in any process. */
blw_result game_save(game* self, void** bytes, size_t* size, blw_error* error);
blw_result game_load(game* self, const void* bytes, size_t size, blw_error* error);

/* world.c */

void world_deploy(game* self, const game_desc* desc);
void world_decide(game* self, game_input input);
void world_react(game* self);
blw_ground world_ground(float x, float z);

/* The next frame's input for a viewer who keeps to the army's centre, at 40 to 120 frames a second. */
game_input world_usual_input(const game* self);

/* controller.c */

blw_result controller_update(game* self, actor* actors, game_input input, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
