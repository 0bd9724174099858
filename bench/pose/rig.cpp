#include "pose/rig.hpp"

#include "billow/timeline_builder.h"
#include "scenes/random.h"

#include <algorithm>
#include <cmath>

namespace bench::pose {
namespace {

constexpr size_t dense_joints = 64;
constexpr size_t dense_keys = 61;
constexpr size_t mixed_joints = 41;
constexpr size_t mixed_clips = 32;
constexpr size_t seek_windows = 4099;

// Loops over the clip's keys, a whole number of times.
class Wave {
public:
    Wave(random_source& random, float amplitude)
        : amplitude_(amplitude), cycles_(static_cast<float>(1 + random_below(&random, 4))),
          phase_(random_float(&random, 0.0f, 1.0f)) {}

    float operator()(size_t key) const {
        const float cycles = phase_ + cycles_ * static_cast<float>(key) / (dense_keys - 1);
        return amplitude_ * std::sin(6.2831853f * cycles);
    }

private:
    float amplitude_;
    float cycles_;
    float phase_;
};

// Rotates by up to 40 degrees from key to key, as a fast attack does.
JointKeys dense_joint(random_source& random, size_t key_count) {
    std::vector<Wave> waves;
    for (const float amplitude : {0.3f, 0.3f, 0.3f, 0.6f, 0.6f, 0.6f, 0.1f, 0.1f, 0.1f}) {
        waves.emplace_back(random, amplitude);
    }
    JointKeys keys;
    for (size_t key = 0; key < key_count; key++) {
        const blw_vec3 axis = {waves[3](key), waves[4](key), waves[5](key)};
        const float w = 1.0f / std::sqrt(1.0f + axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
        keys.translations.push_back({waves[0](key), waves[1](key), waves[2](key)});
        keys.rotations.push_back({axis.x * w, axis.y * w, axis.z * w, w});
        keys.scales.push_back({1.0f + waves[6](key), 1.0f + waves[7](key), 1.0f + waves[8](key)});
    }
    return keys;
}

template <typename Value>
void add_keys(blw_timeline_builder* builder, blw_clip clip, blw_track track, const std::vector<Value>& values) {
    blw_chain* keys = blw_key_track(builder, clip, track);
    for (size_t key = 0; key < values.size(); key++) {
        blw_key_value(keys, &values[key], key > 0 ? key_step : 0, nullptr);
    }
}

// Gives a rig that has clips a skeleton of limbs, a skin and a timeline.
Rig complete(Rig rig) {
    const Owned<blw_timeline_builder, blw_timeline_builder_destroy> owner(blw_timeline_builder_create(nullptr));
    blw_timeline_builder* builder = owner.get();
    for (blw_joint joint = 0; joint < rig.clips[0].joints.size(); joint++) {
        const std::string name = std::to_string(joint);
        rig.parents.push_back(joint == 0 ? BLW_NONE : joint % 8 == 1 ? 0 : joint - 1);
        rig.rest.push_back({{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
        rig.skin_joints.push_back(joint);
        rig.inverse_binds.insert(rig.inverse_binds.end(), {1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1, 0});
        rig.tracks.push_back({blw_add_vec3_track(builder, (name + "/translation").c_str(), {}),
                              blw_add_quat_track(builder, (name + "/rotation").c_str(), {0, 0, 0, 1}),
                              blw_add_vec3_track(builder, (name + "/scale").c_str(), {})});
    }
    for (const Clip& clip : rig.clips) {
        const blw_clip id = blw_add_clip(builder, nullptr);
        for (size_t joint = 0; joint < clip.joints.size(); joint++) {
            add_keys(builder, id, rig.tracks[joint].translation, clip.joints[joint].translations);
            add_keys(builder, id, rig.tracks[joint].rotation, clip.joints[joint].rotations);
            add_keys(builder, id, rig.tracks[joint].scale, clip.joints[joint].scales);
        }
    }
    blw_timeline* timeline = nullptr;
    blw_error error;
    require(blw_timeline_bake(builder, &timeline, &error), error);
    rig.timeline.reset(timeline);
    return rig;
}

Rig make_dense_rig() {
    random_source random = {64};
    Rig rig;
    Clip& clip = rig.clips.emplace_back(Clip{(dense_keys - 1) * key_step, {}});
    std::generate_n(std::back_inserter(clip.joints), dense_joints, [&] { return dense_joint(random, dense_keys); });
    return complete(std::move(rig));
}

// Leaves a channel moving in that share of the clips, holds it in a tenth more, and otherwise puts it at rest.
template <typename Value> void thin_out(random_source& random, float share, Value rest, std::vector<Value>& keys) {
    const float draw = random_float(&random, 0.0f, 1.0f);
    if (draw >= share) {
        keys = {share > 0 && draw < share + 0.1f ? keys[0] : rest};
    }
}

Rig make_mixed_rig() {
    random_source random = {41};
    Rig rig;
    for (size_t i = 0; i < mixed_clips; i++) {
        const size_t key_count = 20 + random_below(&random, 40);
        Clip& clip = rig.clips.emplace_back(Clip{static_cast<blw_time>(key_count - 1) * key_step, {}});
        for (size_t joint = 0; joint < mixed_joints; joint++) {
            JointKeys& keys = clip.joints.emplace_back(dense_joint(random, key_count));
            thin_out(random, joint == 1 ? 1.0f : joint % 2 == 1 ? 0.3f : 0.0f, blw_vec3{0, 0, 0}, keys.translations);
            thin_out(random, joint == 1 ? 1.0f : joint % 5 != 0 ? 0.6f : 0.0f, blw_quat{0, 0, 0, 1}, keys.rotations);
            keys.scales = {{1, 1, 1}};
        }
    }
    return complete(std::move(rig));
}

} // namespace

const Rig& dense_rig() {
    static const Rig rig = make_dense_rig();
    return rig;
}

const Rig& mixed_rig() {
    static const Rig rig = make_mixed_rig();
    return rig;
}

std::vector<blw_joint> skinned_joints(const Rig& rig) {
    std::vector<bool> is_needed(rig.parents.size());
    for (const blw_joint joint : rig.skin_joints) {
        for (blw_joint up = joint; up != BLW_NONE; up = rig.parents[up]) {
            is_needed[up] = true;
        }
    }
    std::vector<blw_joint> joints;
    for (std::vector<blw_joint> pending = {BLW_NONE}; !pending.empty();) {
        const blw_joint parent = pending.back();
        pending.pop_back();
        if (parent != BLW_NONE) {
            joints.push_back(parent);
        }
        for (auto joint = static_cast<blw_joint>(rig.parents.size()); joint-- > 0;) {
            if (rig.parents[joint] == parent && is_needed[joint]) {
                pending.push_back(joint);
            }
        }
    }
    return joints;
}

blw_time epoch() {
    return blw_seconds(30 * 24 * 3600);
}

Starts::Starts(size_t count, bool seeks) : times_(count + (seeks ? seek_windows : 0)), count_(count), now_(epoch()) {
    random_source random = {1};
    std::generate(times_.begin(), times_.end(), [&] { return random_between(&random, 0, epoch()); });
}

void Starts::advance() {
    now_ += step;
    offset_ = (offset_ + 1) % (times_.size() - count_ + 1);
}

std::vector<Member> make_members(const Rig& rig, size_t count) {
    // A file also has single poses as clips, which would cost next to nothing.
    std::vector<blw_clip> moving;
    for (blw_clip clip = 0; clip < rig.clips.size(); clip++) {
        if (rig.clips[clip].length > 2 * key_step) {
            moving.push_back(clip);
        }
    }
    random_source random = {2};
    std::vector<Member> members(count);
    for (Member& member : members) {
        for (size_t layer = 0; layer < 2; layer++) {
            member.started[layer] = random_between(&random, 0, epoch());
            member.clips[layer] = moving.at(random_below(&random, static_cast<uint32_t>(moving.size())));
        }
        member.weights[0] = random_float(&random, 0.1f, 0.9f);
        member.weights[1] = 1.0f - member.weights[0];
    }
    return members;
}

void append_transform(std::vector<float>& result, blw_transform local) {
    const blw_vec3 t = local.translation;
    const blw_quat q = local.rotation;
    const blw_vec3 s = local.scale;
    result.insert(result.end(), {t.x, t.y, t.z, s.x, s.y, s.z});
    result.insert(result.end(), {q.x * q.w, q.y * q.w, q.z * q.w, q.x * q.y, q.y * q.z, q.z * q.x, q.w * q.w});
}

} // namespace bench::pose
