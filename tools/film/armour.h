/* What the mannequin looks like: a skinned suit of armour, and a sword for its socket. */
#ifndef FILM_ARMOUR_H
#define FILM_ARMOUR_H

#include "cli/model.h"
#include "examples/game/game.h"

typedef struct armour armour;

/* `*made` is to be destroyed even after a failure. */
status armour_create(armour** made);
void armour_destroy(armour* self);

/* Takes the mannequin's skinning matrices, and the matrix of its weapon's socket. */
status armour_visit(armour* self, const matrix* palette, const matrix* socket, model_visitor* visit, void* user);

/* Unit normals from the triangles round each vertex, which are anticlockwise from outside. */
void smooth_normals(const blw_vec3* positions, size_t count, const uint32_t* indices, size_t index_count,
                    blw_vec3* normals);

#endif
