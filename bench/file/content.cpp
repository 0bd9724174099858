#include "file/content.hpp"

#include "billow/import.h"

namespace bench::file {
namespace {

// Calls one of the API's create functions, whose last two parameters are the result and the error.
template <typename Object, typename Create, typename... Arguments>
std::shared_ptr<Object> own(void (*destroy)(Object*), Create create, Arguments... arguments) {
    Object* made = nullptr;
    blw_error error;
    require(create(arguments..., &made, &error), error);
    return {made, destroy};
}

Content bake(blw_asset* asset) {
    Content content;
    if (blw_asset_get_kind(asset) != BLW_ASSET_GLTF) {
        content.sprites = own(blw_sprites_destroy, blw_sprites_bake, blw_asset_sprite_builder(asset));
        return content;
    }
    content.timeline = own(blw_timeline_destroy, blw_timeline_bake, blw_asset_timeline_builder(asset));
    if (blw_asset_skin_count(asset) == 0) {
        return content;
    }
    content.skeleton = own(blw_skeleton_destroy, blw_asset_create_skeleton, asset);
    const blw_skeleton* skeleton = content.skeleton.get();
    content.poses = own(blw_pose_clips_destroy, blw_asset_create_pose_clips, asset, skeleton, content.timeline.get());
    for (uint32_t skin = 0; skin < blw_asset_skin_count(asset); skin++) {
        content.skins.push_back(own(blw_skin_destroy, blw_asset_create_skin, asset, skin, skeleton));
    }
    return content;
}

} // namespace

uint32_t Content::clip_count() const {
    return sprites ? blw_sprites_clip_count(sprites.get()) : blw_timeline_clip_count(timeline.get());
}

size_t Content::baked_bytes() const {
    return (sprites ? blw_sprites_bytes(sprites.get()) : 0) + (timeline ? blw_timeline_bytes(timeline.get()) : 0) +
           (poses ? blw_pose_clips_bytes(poses.get()) : 0);
}

std::function<Content()> load(const blw_context& context, const std::string& path) {
    blw_asset_desc desc = {};
    desc.path = path.c_str();
    return [asset = own(blw_asset_destroy, blw_asset_create, &context, &desc)] { return bake(asset.get()); };
}

} // namespace bench::file
