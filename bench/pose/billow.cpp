// Billow's engines for the pose workloads.
#include "pose/rig.hpp"

namespace bench::pose {
namespace {

struct alignas(32) AlignedGroup {
    blw_joint_group joints;
};

class Character {
public:
    Character(const blw_context& context, const Rig& rig) {
        blw_error error;
        const blw_skeleton_desc skeleton_desc = {static_cast<uint32_t>(rig.parents.size()), rig.parents.data(), nullptr,
                                                 rig.rest.data()};
        blw_skeleton* skeleton = nullptr;
        require(blw_skeleton_create(&context, &skeleton_desc, &skeleton, &error), error);
        skeleton_.reset(skeleton);
        const blw_pose_clips_desc clips_desc = {skeleton, rig.timeline.get(), rig.tracks.data(), 0};
        blw_pose_clips* clips = nullptr;
        require(blw_pose_clips_create(&context, &clips_desc, &clips, &error), error);
        clips_.reset(clips);
    }

    const blw_skeleton* skeleton() const { return skeleton_.get(); }
    const blw_pose_clips* clips() const { return clips_.get(); }

    std::map<std::string, double> counters() const {
        return {{"clip_bytes", static_cast<double>(blw_pose_clips_bytes(clips()))}};
    }

private:
    Owned<blw_skeleton, blw_skeleton_destroy> skeleton_;
    Owned<blw_pose_clips, blw_pose_clips_destroy> clips_;
};

class Sampling final : public Engine {
public:
    Sampling(const blw_context& context, size_t count, bool seeks)
        : character_(context, dense_rig()), starts_(count, seeks), count_(count),
          poses_(count * blw_skeleton_pose_size(character_.skeleton()) / sizeof(blw_joint_group)) {}

    void iterate() override {
        starts_.advance();
        blw_batch batch = {};
        batch.now = starts_.now();
        batch.count = count_;
        batch.started = starts_.data();
        batch.wrap = BLW_LOOP;
        blw_error error;
        require(blw_pose_clips_sample(character_.clips(), &batch, &poses_[0].joints, 0, &error), error);
    }

    double items() const override { return static_cast<double>(poses_.size() * BLW_GROUP_JOINTS); }
    std::map<std::string, double> counters() override { return character_.counters(); }

    std::vector<float> result() override {
        std::vector<float> values;
        for (const AlignedGroup& group : poses_) {
            for (blw_joint joint = 0; joint < BLW_GROUP_JOINTS; joint++) {
                append_transform(values, blw_pose_get(&group.joints, joint));
            }
        }
        return values;
    }

private:
    Character character_;
    Starts starts_;
    size_t count_;
    std::vector<AlignedGroup> poses_;
};

class Crowd final : public Engine {
public:
    Crowd(const blw_context& context, const Rig& rig, size_t count)
        : character_(context, rig), members_(make_members(rig, count)),
          scratch_(blw_crowd_scratch_size(character_.skeleton(), 2)), palettes_(count * rig.inverse_binds.size()) {
        const blw_skin_desc desc = {character_.skeleton(), static_cast<uint32_t>(rig.skin_joints.size()),
                                    rig.skin_joints.data(), rig.inverse_binds.data(), BLW_MATRIX_3X4};
        blw_skin* skin = nullptr;
        blw_error error;
        require(blw_skin_create(&context, &desc, &skin, &error), error);
        skin_.reset(skin);
    }

    void iterate() override {
        now_ += step;
        const blw_layer layers[] = {layer(0), layer(1)};
        blw_crowd crowd = {};
        crowd.skeleton = character_.skeleton();
        crowd.now = now_;
        crowd.count = members_.size();
        crowd.layers = layers;
        crowd.layer_count = 2;
        crowd.scratch = scratch_.data();
        crowd.scratch_size = scratch_.size();
        blw_matrix_output output = {};
        output.skin = skin_.get();
        output.data = palettes_.data();
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

    double items() const override { return static_cast<double>(members_.size() * blw_skin_joint_count(skin_.get())); }
    std::vector<float> result() override { return palettes_; }
    std::map<std::string, double> counters() override { return character_.counters(); }

private:
    blw_layer layer(size_t index) const {
        blw_layer layer = {};
        layer.clips = character_.clips();
        layer.batch.started = &members_[0].started[index];
        layer.batch.clips = &members_[0].clips[index];
        layer.batch.wrap = BLW_LOOP;
        layer.weights = &members_[0].weights[index];
        layer.batch.started_stride = layer.batch.clips_stride = layer.weights_stride = sizeof(Member);
        return layer;
    }

    Character character_;
    Owned<blw_skin, blw_skin_destroy> skin_;
    std::vector<Member> members_;
    std::vector<char> scratch_;
    std::vector<float> palettes_;
    blw_time now_ = epoch();
};

void add_entries() {
    for (const bool seeks : {false, true}) {
        add_billow(seeks ? "pose/seek64" : "pose/sample64", {characters},
                   [seeks](const blw_context& context, size_t count) {
                       return std::make_unique<Sampling>(context, count, seeks);
                   });
    }
    const std::string path = option("knight");
    if (!path.empty()) {
        add_billow("pose/crowd", {characters}, [path](const blw_context& context, size_t count) {
            return std::make_unique<Crowd>(context, imported_rig(path), count);
        });
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
