// Getting a character ready to animate: from its glTF, and from a baked file. Both start from bytes in memory.
#include "billow/import.h"
#include "file/content.hpp"

#include <fstream>
#include <iterator>
#include <stdexcept>

namespace bench::load {
namespace {

using file::Content;

constexpr float tolerance = 0.0001F;

std::shared_ptr<blw_asset> create_asset(const std::string& bytes, bool clip_by_clip) {
    blw_asset_desc desc = {};
    desc.data = bytes.data();
    desc.size = bytes.size();
    desc.clip_by_clip = clip_by_clip;
    blw_asset* asset = nullptr;
    blw_error error;
    require(blw_asset_create(nullptr, &desc, &asset, &error), error);
    return {asset, blw_asset_destroy};
}

std::string read_file(const std::string& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw std::runtime_error("cannot open " + path);
    }
    return {std::istreambuf_iterator<char>(stream), {}};
}

std::string bake(const std::string& gltf, float clip_tolerance) {
    const auto asset = create_asset(gltf, true);
    blw_asset_bake_desc desc = {};
    desc.tolerance = clip_tolerance;
    const void* bytes = nullptr;
    size_t size = 0;
    blw_error error;
    require(blw_asset_bake(asset.get(), &desc, &bytes, &size, &error), error);
    return {static_cast<const char*>(bytes), size};
}

// An item is the whole character: its timeline, skeleton, skins and pose clips, made and then destroyed.
class Loading final : public Engine {
public:
    using Load = Content (*)(const std::string& bytes);

    Loading(std::string bytes, Load load) : bytes_(std::move(bytes)), load_(load) {}

    void iterate() override { load_(bytes_); }
    double items() const override { return 1; }

    // Every clip's translations, a third of the way through.
    std::vector<float> result() override {
        const Content content = load_(bytes_);
        std::vector<blw_joint_group> pose(blw_skeleton_pose_size(content.skeleton.get()) / sizeof(blw_joint_group));
        std::vector<float> translations;
        for (blw_clip clip = 0; clip < content.clip_count(); clip++) {
            const blw_time elapsed = blw_pose_clips_length(content.poses.get(), clip) / 3;
            blw_batch batch = {};
            batch.count = 1;
            batch.elapsed = &elapsed;
            batch.clip = clip;
            blw_error error;
            require(blw_pose_clips_sample(content.poses.get(), &batch, pose.data(), 0, &error), error);
            for (blw_joint joint = 0; joint < blw_skeleton_joint_count(content.skeleton.get()); joint++) {
                const blw_vec3 translation = blw_pose_get(pose.data(), joint).translation;
                translations.insert(translations.end(), {translation.x, translation.y, translation.z});
            }
        }
        return translations;
    }

    std::map<std::string, double> counters() override {
        return {{"file_bytes", static_cast<double>(bytes_.size())},
                {"baked_bytes", static_cast<double>(load_(bytes_).baked_bytes())}};
    }

private:
    std::string bytes_;
    Load load_;
};

Content from_gltf(const std::string& bytes) {
    return file::bake(create_asset(bytes, false).get());
}

Content from_baked(const std::string& bytes) {
    return file::load_baked({}, bytes.data(), bytes.size());
}

void add_entries() {
    const std::string path = option("knight");
    if (path.empty()) {
        return;
    }
    const Factory imported = [path](size_t) { return std::make_unique<Loading>(read_file(path), from_gltf); };
    const auto baked = [path](float clip_tolerance) -> Factory {
        return [=](size_t) { return std::make_unique<Loading>(bake(read_file(path), clip_tolerance), from_baked); };
    };
    add({"load/import", "billow", {1}, imported, {.enabled = false}});
    add({"load/baked", "billow", {1}, baked(0), {.frames = 1, .reference = imported}});
    add({"load/compressed",
         "billow",
         {1},
         baked(tolerance),
         {.tolerance = 2 * tolerance, .frames = 1, .reference = imported}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::load
