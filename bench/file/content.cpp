#include "file/content.hpp"

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>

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

// Empty unless it is a baked file. The importer says what is wrong with one that cannot be opened.
std::string read_if_baked(const std::string& path) {
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(path, unknown)) {
        return {};
    }
    std::ifstream stream(path, std::ios::binary);
    std::string bytes(8, '\0');
    bytes.resize(static_cast<size_t>(stream.read(bytes.data(), std::ssize(bytes)).gcount()));
    if (bytes.empty() || !blw_is_baked(bytes.data(), bytes.size())) {
        return {};
    }
    bytes.resize(std::filesystem::file_size(path));
    stream.clear();
    if (!stream.seekg(0).read(bytes.data(), std::ssize(bytes))) {
        throw std::runtime_error("cannot read the file to its end");
    }
    return bytes;
}

} // namespace

uint32_t Content::clip_count() const {
    if (sprites) {
        return blw_sprites_clip_count(sprites.get());
    }
    return timeline ? blw_timeline_clip_count(timeline.get()) : blw_pose_clips_count(poses.get());
}

size_t Content::baked_bytes() const {
    return (sprites ? blw_sprites_bytes(sprites.get()) : 0) + (timeline ? blw_timeline_bytes(timeline.get()) : 0) +
           (poses ? blw_pose_clips_bytes(poses.get()) : 0);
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

Content load_baked(const blw_context& context, const void* bytes, size_t size) {
    blw_baked file;
    blw_error error;
    require(blw_baked_open(bytes, size, &file, &error), error);
    Content content;
    for (uint32_t i = 0; i < file.count; i++) {
        const std::string_view kind = blw_baked_object_info(&file, i).kind;
        const blw_baked object = blw_baked_select(&file, i);
        if (kind == "sprites" && !content.sprites) {
            content.sprites = own(blw_sprites_destroy, blw_sprites_load, &context, &object, nullptr);
        } else if (kind == "timeline" && !content.timeline) {
            content.timeline = own(blw_timeline_destroy, blw_timeline_load, &context, &object, nullptr);
        }
        if ((kind == "pose_clips" || kind == "skin") && !content.skeleton) {
            content.skeleton = own(blw_skeleton_destroy, blw_skeleton_load, &context, &file, nullptr);
        }
        if (kind == "pose_clips" && !content.poses) {
            content.poses =
                own(blw_pose_clips_destroy, blw_pose_clips_load, &context, &object, nullptr, content.skeleton.get());
        } else if (kind == "skin") {
            content.skins.push_back(
                own(blw_skin_destroy, blw_skin_load, &context, &object, nullptr, content.skeleton.get()));
        }
    }
    if (!content.sprites && !content.timeline && !content.poses) {
        throw std::runtime_error("the baked file has no timeline, pose clips or sprites to time");
    }
    return content;
}

std::function<Content()> load(const blw_context& context, const std::string& path) {
    if (const std::string bytes = read_if_baked(path); !bytes.empty()) {
        return [content = load_baked(context, bytes.data(), bytes.size())] { return content; };
    }
    blw_asset_desc desc = {};
    desc.path = path.c_str();
    return [asset = own(blw_asset_destroy, blw_asset_create, &context, &desc)] { return bake(asset.get()); };
}

} // namespace bench::file
