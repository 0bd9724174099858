// The Animation Compression Library's engine for the compressed pose workload, with its recommended settings, the rest
// pose as each track's default, and one decompression context that is pointed at each character's clip in turn.
#include "pose/rig.hpp"

#include <acl/compression/compress.h>
#include <acl/compression/track_array.h>
#include <acl/compression/transform_error_metrics.h>
#include <acl/core/ansi_allocator.h>
#include <acl/decompression/decompress.h>

#include <algorithm>
#include <stdexcept>

namespace bench::pose {
namespace {

rtm::qvvf convert(blw_vec3 t, blw_quat q, blw_vec3 s) {
    return rtm::qvv_set(rtm::quat_normalize(rtm::quat_set(q.x, q.y, q.z, q.w)), rtm::vector_set(t.x, t.y, t.z),
                        rtm::vector_set(s.x, s.y, s.z));
}

template <typename Value> Value key_at(const std::vector<Value>& keys, size_t key) {
    return keys[std::min(key, keys.size() - 1)];
}

class PoseWriter final : public acl::track_writer {
public:
    PoseWriter(const rtm::qvvf* rest, rtm::qvvf* pose) : rest_(rest), pose_(pose) {}

    static constexpr auto get_default_rotation_mode() { return acl::default_sub_track_mode::variable; }
    static constexpr auto get_default_translation_mode() { return acl::default_sub_track_mode::variable; }
    static constexpr auto get_default_scale_mode() { return acl::default_sub_track_mode::variable; }

    rtm::quatf get_variable_default_rotation(uint32_t track) const { return rest_[track].rotation; }
    rtm::vector4f get_variable_default_translation(uint32_t track) const { return rest_[track].translation; }
    rtm::vector4f get_variable_default_scale(uint32_t track) const { return rest_[track].scale; }

    void write_rotation(uint32_t track, rtm::quatf_arg0 value) { pose_[track].rotation = value; }
    void write_translation(uint32_t track, rtm::vector4f_arg0 value) { pose_[track].translation = value; }
    void write_scale(uint32_t track, rtm::vector4f_arg0 value) { pose_[track].scale = value; }

private:
    const rtm::qvvf* rest_;
    rtm::qvvf* pose_;
};

// It has tracks for the skin's joints and their ancestors alone, which spares it the file's other nodes.
class Poses final : public Engine {
public:
    Poses(const Rig& rig, size_t count)
        : rig_(rig), joints_(skinned_joints(rig)), members_(make_members(rig, count)), poses_(count * joints_.size()) {
        for (const blw_joint joint : joints_) {
            rest_.push_back(convert(rig.rest[joint].translation, rig.rest[joint].rotation, rig.rest[joint].scale));
        }
        for (const Clip& clip : rig.clips) {
            clips_.push_back(compress(clip));
        }
    }

    Poses(const Poses&) = delete;
    Poses& operator=(const Poses&) = delete;

    ~Poses() override {
        for (acl::compressed_tracks* clip : clips_) {
            allocator_.deallocate(clip, clip->get_size());
        }
    }

    void iterate() override {
        now_ += step;
        acl::decompression_context<acl::default_transform_decompression_settings> context;
        for (size_t i = 0; i < members_.size(); i++) {
            const blw_clip clip = members_[i].clips[0];
            const blw_time time = (now_ - members_[i].started[0]) % rig_.clips[clip].length;
            PoseWriter writer(rest_.data(), &poses_[i * joints_.size()]);
            context.initialize(*clips_[clip]);
            context.seek(static_cast<float>(time) / BLW_TICKS_PER_SECOND, acl::sample_rounding_policy::none);
            context.decompress_tracks(writer);
        }
    }

    double items() const override { return static_cast<double>(members_.size() * rig_.skin_joints.size()); }

    std::map<std::string, double> counters() override {
        size_t bytes = 0;
        for (const acl::compressed_tracks* clip : clips_) {
            bytes += clip->get_size();
        }
        return {{"clip_bytes", static_cast<double>(bytes)}};
    }

    std::vector<float> result() override {
        std::vector<float> values;
        for (size_t i = 0; i < members_.size(); i++) {
            for (const blw_joint joint : rig_.skin_joints) {
                const rtm::qvvf& local = poses_[i * joints_.size() + track_of(joint)];
                blw_transform transform;
                rtm::vector_store3(local.translation, &transform.translation.x);
                rtm::quat_store(local.rotation, &transform.rotation.x);
                rtm::vector_store3(local.scale, &transform.scale.x);
                append_transform(values, transform);
            }
        }
        return values;
    }

private:
    uint32_t track_of(blw_joint joint) const {
        return static_cast<uint32_t>(std::find(joints_.begin(), joints_.end(), joint) - joints_.begin());
    }

    acl::track_qvvf make_track(const Clip& clip, uint32_t index) {
        const blw_joint parent = rig_.parents[joints_[index]];
        acl::track_desc_transformf desc;
        desc.output_index = index;
        desc.parent_index = parent != BLW_NONE ? track_of(parent) : acl::k_invalid_track_index;
        desc.precision = tolerance;
        desc.shell_distance = shell;
        desc.default_value = rest_[index];
        const auto key_count = static_cast<uint32_t>((clip.length + key_step / 2) / key_step + 1);
        const float rate = static_cast<float>(BLW_TICKS_PER_SECOND) / static_cast<float>(key_step);
        acl::track_qvvf track = acl::track_qvvf::make_reserve(desc, allocator_, key_count, rate);
        const JointKeys& keys = clip.joints[joints_[index]];
        for (uint32_t key = 0; key < key_count; key++) {
            track[key] = convert(key_at(keys.translations, key), key_at(keys.rotations, key), key_at(keys.scales, key));
        }
        return track;
    }

    acl::compressed_tracks* compress(const Clip& clip) {
        acl::track_array_qvvf tracks(allocator_, static_cast<uint32_t>(joints_.size()));
        for (uint32_t index = 0; index < joints_.size(); index++) {
            tracks[index] = make_track(clip, index);
        }
        acl::qvvf_transform_error_metric metric;
        acl::compression_settings settings = acl::get_default_compression_settings();
        settings.error_metric = &metric;
        acl::output_stats stats;
        acl::compressed_tracks* compressed = nullptr;
        const acl::error_result result = acl::compress_track_list(allocator_, tracks, settings, compressed, stats);
        if (result.any()) {
            throw std::runtime_error(result.c_str());
        }
        return compressed;
    }

    const Rig& rig_;
    acl::ansi_allocator allocator_;
    std::vector<blw_joint> joints_;
    std::vector<Member> members_;
    std::vector<rtm::qvvf> rest_;
    std::vector<acl::compressed_tracks*> clips_;
    std::vector<rtm::qvvf> poses_;
    blw_time now_ = epoch();
};

// It blends keys without slerp's correction, which shows in the fastest attacks.
void add_entries() {
    const std::string path = option("knight");
    if (!path.empty()) {
        const Factory make = [path](size_t count) { return std::make_unique<Poses>(imported_rig(path), count); };
        add({"pose/compressed", "acl", {characters}, make, {.tolerance = 0.05}});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
