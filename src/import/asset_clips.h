/* From an asset's animations to pose clips. */
#ifndef BLWI_IMPORT_ASSET_CLIPS_H
#define BLWI_IMPORT_ASSET_CLIPS_H

#include "import/asset.h"

/* As blw_asset_create_pose_clips_with. `on_clip`, which may be NULL, is called before each clip is baked. */
blw_result blwi_asset_create_pose_clips(const blw_asset* asset, const blw_pose_clips_desc* desc,
                                        void (*on_clip)(blw_clip clip, void* user), void* user, blw_pose_clips** clips,
                                        blw_error* error);

#endif
