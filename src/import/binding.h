/* Matching a skeleton's joints to an asset's nodes. */
#ifndef BLWI_IMPORT_BINDING_H
#define BLWI_IMPORT_BINDING_H

#include "import/asset.h"

/* Whether the joints are the nodes, in number, names and parents. */
bool blwi_is_own_skeleton(const blw_asset* asset, const blw_skeleton* skeleton);

/* Writes the tracks that each joint takes: by index for the asset's own skeleton, and otherwise by name. */
blw_result blwi_bind_joints(const blw_asset* asset, const blw_skeleton* skeleton, blw_joint_tracks* tracks,
                            blw_error* error);

#endif
