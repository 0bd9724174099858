/* What baking a whole asset shares with the public calls that make its parts. */
#ifndef BLWI_IMPORT_ASSET_POSE_H
#define BLWI_IMPORT_ASSET_POSE_H

#include "import/asset.h"

/* As blw_asset_create_skin, for a skeleton that is known to be the asset's. */
blw_result blwi_asset_create_skin(const blw_asset* asset, uint32_t index, const blw_skeleton* skeleton, blw_skin** skin,
                                  blw_error* error);

/* As blw_asset_create_pose_clips_with. `on_clip`, which may be NULL, is called before each clip is baked. */
blw_result blwi_asset_create_pose_clips(const blw_asset* asset, const blw_pose_clips_desc* desc,
                                        void (*on_clip)(blw_clip clip, void* user), void* user, blw_pose_clips** clips,
                                        blw_error* error);

#endif
