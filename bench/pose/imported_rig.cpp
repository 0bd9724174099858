#include "pose/rig.hpp"

#include "billow/import.h"

#include <algorithm>
#include <array>
#include <bit>

namespace bench::pose {
namespace {

template <typename Value>
std::vector<Value> read_keys(const blw_timeline* timeline, blw_clip clip, blw_track track, Value rest) {
    if (track == BLW_NONE) {
        return {rest};
    }
    std::vector<Value> values;
    const blw_time length = blw_timeline_clip_info(timeline, clip).length;
    for (blw_time time = 0; time <= length; time += key_step) {
        blw_error error;
        require(blw_timeline_read(timeline, blw_sample_make(clip, time), track, &values.emplace_back(), &error), error);
    }
    const auto is_first = [&](const Value& value) {
        using Floats = std::array<float, sizeof(Value) / sizeof(float)>;
        return std::bit_cast<Floats>(value) == std::bit_cast<Floats>(values[0]);
    };
    values.resize(std::all_of(values.begin(), values.end(), is_first) ? 1 : values.size());
    return values;
}

Clip read_clip(const Rig& rig, blw_clip clip) {
    const blw_timeline* timeline = rig.timeline.get();
    Clip keys = {blw_timeline_clip_info(timeline, clip).length, {}};
    for (size_t joint = 0; joint < rig.tracks.size(); joint++) {
        const blw_joint_tracks tracks = rig.tracks[joint];
        keys.joints.push_back({read_keys(timeline, clip, tracks.translation, rig.rest[joint].translation),
                               read_keys(timeline, clip, tracks.rotation, rig.rest[joint].rotation),
                               read_keys(timeline, clip, tracks.scale, rig.rest[joint].scale)});
    }
    return keys;
}

void read_skin(const blw_asset* asset, Rig& rig) {
    blw_error error;
    blw_skeleton* made_skeleton = nullptr;
    require(blw_asset_create_skeleton(asset, &made_skeleton, &error), error);
    const Owned<blw_skeleton, blw_skeleton_destroy> skeleton(made_skeleton);
    blw_skin* made_skin = nullptr;
    require(blw_asset_create_skin(asset, 0, made_skeleton, &made_skin, &error), error);
    const Owned<blw_skin, blw_skin_destroy> skin(made_skin);
    const size_t count = blw_skin_joint_count(made_skin);
    rig.skin_joints.assign(blw_skin_joints(made_skin), blw_skin_joints(made_skin) + count);
    rig.inverse_binds.assign(blw_skin_inverse_binds(made_skin), blw_skin_inverse_binds(made_skin) + 12 * count);
}

Rig import_rig(const std::string& path) {
    blw_error error;
    blw_asset_desc desc = {};
    desc.path = path.c_str();
    blw_asset* made = nullptr;
    require(blw_asset_create(nullptr, &desc, &made, &error), error);
    const Owned<blw_asset, blw_asset_destroy> asset(made);

    Rig rig;
    read_skin(made, rig);
    blw_timeline* timeline = nullptr;
    require(blw_timeline_bake(blw_asset_timeline_builder(made), &timeline, &error), error);
    rig.timeline.reset(timeline);
    for (uint32_t node = 0; node < blw_asset_node_count(made); node++) {
        const blw_node_info info = blw_asset_node_info(made, node);
        rig.parents.push_back(info.parent);
        rig.names.emplace_back(info.name);
        rig.rest.push_back(info.rest);
        rig.tracks.push_back({info.translation, info.rotation, info.scale});
    }
    for (blw_clip clip = 0; clip < blw_timeline_clip_count(timeline); clip++) {
        rig.clips.push_back(read_clip(rig, clip));
    }
    return rig;
}

} // namespace

const Rig& imported_rig(const std::string& path) {
    static const Rig rig = import_rig(path);
    return rig;
}

} // namespace bench::pose
