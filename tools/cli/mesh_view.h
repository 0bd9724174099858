/* Draws a glTF's entities as their meshes, lit and in their base colours. */
#ifndef CLI_MESH_VIEW_H
#define CLI_MESH_VIEW_H

#include "cli/file_scene.h"

typedef struct mesh_view mesh_view;

/* Frames the movement of the scene's first entities. `*view` is to be destroyed even after a failure. */
status mesh_view_create(const file_scene* scene, mesh_view** view);
void mesh_view_destroy(mesh_view* view);

/* Draws an entity as it is now, in the cell that has its top left at `corner`. */
void mesh_view_draw(mesh_view* view, size_t entity, canvas* target, blw_vec2 corner);

#endif
