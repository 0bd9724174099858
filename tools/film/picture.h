/* One picture of the reference game: hills, and actors with their capes and shadows, in a haze. */
#ifndef FILM_PICTURE_H
#define FILM_PICTURE_H

#include "cli/painter.h"
#include "film/armour.h"

/* A zeroed one can be closed. */
typedef struct picture {
    painter brush;
    blw_vec3 eye;

    /* A file's meshes, or else the mannequin's. */
    const loaded_file* file;
    model* meshes;
    images textures;
    armour* suit;

    blw_vec3* shadow; /* Room for a part's vertices. */
} picture;

/* The file is NULL for the mannequin. Otherwise the game must give the matrix of every node. */
status picture_open(picture* self, loaded_file* file, blw_vec3 eye, blw_vec3 target);
void picture_close(picture* self);

status picture_draw(picture* self, const game* army, canvas* target);

#endif
