/* Draws the entities of a glTF that has no mesh: skins as bones, other moving nodes as boxes, and morph weights as
 * bars. */
#ifndef CLI_NODE_VIEW_H
#define CLI_NODE_VIEW_H

#include "cli/file_scene.h"

typedef struct node_view node_view;

/* Frames the movement of the scene's first entities. `*view` is to be destroyed even after a failure. */
status node_view_create(const file_scene* scene, node_view** view);
void node_view_destroy(node_view* view);

/* Draws an entity as it is now, in the cell that has its top left at `corner`. */
void node_view_draw(node_view* view, size_t entity, canvas* target, blw_vec2 corner, uint32_t colour);

#endif
