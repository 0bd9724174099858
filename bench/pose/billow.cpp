// Billow's engines for the pose workloads.
#include "pose/rig.hpp"

#include <algorithm>
#include <span>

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

class Crowd : public Engine {
public:
    Crowd(const blw_context& context, const Rig& rig, size_t count)
        : character_(context, rig), members_(make_members(rig, count)),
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
        const blw_crowd crowd = next_frame(layers);
        const blw_matrix_output output = skinned();
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

    double items() const override { return static_cast<double>(members_.size() * blw_skin_joint_count(skin_.get())); }
    std::vector<float> result() override { return palettes_; }
    std::map<std::string, double> counters() override { return character_.counters(); }

protected:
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

// Runs every kernel: each kind of layer, root motion taken out, a socket, and skinning as a stage of its own.
class Layers final : public Crowd {
public:
    Layers(const blw_context& context, const Rig& rig, size_t count)
        : Crowd(context, rig, count), mask_(rig.parents.size()), every_other_(count),
          models_(12 * count * rig.parents.size()), sockets_(12 * count), socket_(rig.skin_joints.back()) {
        std::fill_n(mask_.begin(), mask_.size() / 2, 1.0f);
        for (size_t i = 0; i < count; i += 2) {
            every_other_[i] = 1.0f;
        }
    }

    void iterate() override {
        blw_layer layers[most_layers] = {layer(0), layer(1), layer(0), layer(1), layer(0)};
        layers[2].weights = every_other_.data();
        layers[2].weights_stride = 0;
        layers[2].mask = layers[3].mask = mask_.data();
        layers[3].mode = BLW_LAYER_OVERRIDE;
        layers[4].mode = BLW_LAYER_ADD;
        blw_crowd crowd = next_frame(layers);
        crowd.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z;

        blw_matrix_output outputs[2] = {};
        outputs[0].data = models_.data();
        outputs[1].joints = &socket_;
        outputs[1].joint_count = 1;
        outputs[1].data = sockets_.data();
        blw_error error;
        require(blw_crowd_animate(&crowd, outputs, 2, &error), error);
        const blw_matrix_input models = {BLW_MATRIX_3X4, models_.data(), 0, 0};
        const blw_matrix_output output = skinned();
        require(blw_skin_apply(&models, &output, 0, crowd.count, &error), error);
    }

private:
    std::vector<float> mask_;
    std::vector<float> every_other_;
    std::vector<float> models_;
    std::vector<float> sockets_;
    blw_joint socket_;
};

void add_entries() {
    for (const bool seeks : {false, true}) {
        add_billow(seeks ? "pose/seek64" : "pose/sample64", {characters},
                   [seeks](const blw_context& context, size_t count) {
                       return std::make_unique<Sampling>(context, count, seeks);
                   });
    }
    add_billow("pose/layers", {characters}, [](const blw_context& context, size_t count) {
        return std::make_unique<Layers>(context, dense_rig(), count);
    });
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
