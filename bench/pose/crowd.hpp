// What Billow's engines for a crowd are built on.
#ifndef BENCH_POSE_CROWD_HPP
#define BENCH_POSE_CROWD_HPP

#include "pose/rig.hpp"

#include <span>

namespace bench::pose {

class Character {
public:
    Character(const blw_context& context, const Rig& rig, float clip_tolerance = 0) {
        blw_error error;
        const blw_skeleton_desc skeleton_desc = {static_cast<uint32_t>(rig.parents.size()), rig.parents.data(), nullptr,
                                                 rig.rest.data()};
        blw_skeleton* skeleton = nullptr;
        require(blw_skeleton_create(&context, &skeleton_desc, &skeleton, &error), error);
        skeleton_.reset(skeleton);
        const std::vector<char>& bytes = baked_clips(rig, clip_tolerance);
        blw_baked file;
        require(blw_baked_open(bytes.data(), bytes.size(), &file, &error), error);
        blw_pose_clips* clips = nullptr;
        require(blw_pose_clips_load(&context, &file, nullptr, skeleton, &clips, &error), error);
        clips_.reset(clips);
    }

    const blw_skeleton* skeleton() const { return skeleton_.get(); }
    const blw_pose_clips* clips() const { return clips_.get(); }

    std::map<std::string, double> counters() const {
        return {{"clip_bytes", static_cast<double>(blw_pose_clips_bytes(clips()))}};
    }

private:
    // Baking takes seconds under callgrind, so each rig is baked once. Rigs last as long as the program.
    const std::vector<char>& baked_clips(const Rig& rig, float clip_tolerance) const {
        static std::map<std::pair<const Rig*, float>, std::vector<char>> files;
        std::vector<char>& bytes = files[{&rig, clip_tolerance}];
        if (!bytes.empty()) {
            return bytes;
        }
        blw_pose_clips_desc desc = {};
        desc.skeleton = skeleton();
        desc.timeline = rig.timeline.get();
        desc.tracks = rig.tracks.data();
        desc.tolerance = clip_tolerance;
        desc.shell = shell;
        blw_pose_clips* made = nullptr;
        blw_error error;
        require(blw_pose_clips_create(nullptr, &desc, &made, &error), error);
        const Owned<blw_pose_clips, blw_pose_clips_destroy> clips(made);
        const blw_baked_item item = blw_pose_clips_item(nullptr, made);
        size_t size = 0;
        require(blw_baked_write(&item, 1, nullptr, 0, &size, &error), error);
        bytes.resize(size);
        require(blw_baked_write(&item, 1, bytes.data(), size, &size, &error), error);
        return bytes;
    }

    Owned<blw_skeleton, blw_skeleton_destroy> skeleton_;
    Owned<blw_pose_clips, blw_pose_clips_destroy> clips_;
};

class Crowd : public Engine {
public:
    Crowd(const blw_context& context, const Rig& rig, size_t count, float clip_tolerance = 0)
        : character_(context, rig, clip_tolerance), members_(make_members(rig, count)),
          scratch_(blw_crowd_scratch_size(character_.skeleton(), most_layers)),
          palettes_(count * rig.inverse_binds.size()) {
        const blw_skin_desc desc = {character_.skeleton(), static_cast<uint32_t>(rig.skin_joints.size()),
                                    rig.skin_joints.data(), rig.inverse_binds.data(), BLW_MATRIX_3X4};
        blw_skin* skin = nullptr;
        blw_error error;
        require(blw_skin_create(&context, &desc, &skin, &error), error);
        skin_.reset(skin);
    }

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        animate(layers, skinned());
    }

    double items() const override { return static_cast<double>(members_.size() * blw_skin_joint_count(skin_.get())); }
    std::vector<float> result() override { return palettes_; }
    std::map<std::string, double> counters() override { return character_.counters(); }

protected:
    const Character& character() const { return character_; }
    size_t count() const { return members_.size(); }

    static constexpr size_t most_layers = 5;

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

    blw_crowd next_frame(std::span<const blw_layer> layers) {
        now_ += step;
        blw_crowd crowd = {};
        crowd.skeleton = character_.skeleton();
        crowd.now = now_;
        crowd.count = members_.size();
        crowd.layers = layers.data();
        crowd.layer_count = layers.size();
        crowd.scratch = scratch_.data();
        crowd.scratch_size = scratch_.size();
        return crowd;
    }

    void animate(std::span<const blw_layer> layers, const blw_matrix_output& output) {
        const blw_crowd crowd = next_frame(layers);
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

    blw_matrix_output skinned() {
        blw_matrix_output output = {};
        output.skin = skin_.get();
        output.data = palettes_.data();
        return output;
    }

private:
    Character character_;
    Owned<blw_skin, blw_skin_destroy> skin_;
    std::vector<Member> members_;
    std::vector<char> scratch_;
    std::vector<float> palettes_;
    blw_time now_ = epoch();
};

// A rig is made only if one of its benchmarks runs.
template <typename Workload, typename... Options>
void add_workload(const std::string& name, const std::function<const Rig&()>& rig, Options... options) {
    add_billow("pose/" + name, {characters}, [=](const blw_context& context, size_t count) {
        return std::make_unique<Workload>(context, rig(), count, options...);
    });
}

} // namespace bench::pose

#endif
