// Billow's engines for the pose workloads.
#include "pose/crowd.hpp"

#include <algorithm>
#include <span>

namespace bench::pose {
namespace {

struct alignas(32) AlignedGroup {
    blw_joint_group joints;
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
        blw_matrix_input models = {};
        models.data = models_.data();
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

// Two blended layers, an override of half the joints, and an additive layer.
class FourLayers final : public Crowd {
public:
    FourLayers(const blw_context& context, const Rig& rig, size_t count)
        : Crowd(context, rig, count), mask_(rig.parents.size()) {
        std::fill_n(mask_.begin(), mask_.size() / 2, 1.0f);
    }

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1), layer(0), layer(1)};
        std::swap(layers[2].batch.started, layers[3].batch.started);
        layers[2].mode = BLW_LAYER_OVERRIDE;
        layers[2].mask = mask_.data();
        layers[3].mode = BLW_LAYER_ADD;
        animate(layers, skinned());
    }

private:
    std::vector<float> mask_;
};

// A tenth of the characters are in a crossfade, and the others are past theirs.
class Crossfade final : public Crowd {
public:
    Crossfade(const blw_context& context, const Rig& rig, size_t count) : Crowd(context, rig, count) {
        for (size_t i = 0; i < count; i++) {
            fades_.push_back({0, i % 10 == 0 ? 2 * epoch() : step, 0, 1});
        }
    }

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1)};
        layers[1].mode = BLW_LAYER_OVERRIDE;
        layers[1].weights = nullptr;
        layers[1].fades = fades_.data();
        animate(layers, skinned());
    }

private:
    std::vector<blw_fade> fades_;
};

// A call for each character, as an entity system may make.
class Singles final : public Crowd {
public:
    using Crowd::Crowd;

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        const blw_matrix_output output = skinned();
        blw_crowd crowd = next_frame(layers);
        for (crowd.count = 1; crowd.first < count(); crowd.first++) {
            blw_error error;
            require(blw_crowd_animate(&crowd, &output, 1, &error), error);
        }
    }
};

// One joint's matrix, near the root.
class Socket final : public Crowd {
public:
    using Crowd::Crowd;

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        const blw_joint joint = 3;
        blw_matrix_output output = skinned();
        output.skin = nullptr;
        output.joints = &joint;
        output.joint_count = 1;
        animate(layers, output);
    }
};

// Each character's pose on a clip of its own.
class Poses : public Crowd {
public:
    Poses(const blw_context& context, const Rig& rig, size_t count, float clip_tolerance = 0)
        : Crowd(context, rig, count, clip_tolerance), joints_(rig.skin_joints),
          groups_(blw_skeleton_pose_size(character().skeleton()) / sizeof(blw_joint_group)), poses_(count * groups_) {}

    void iterate() override {
        blw_batch batch = layer(0).batch;
        batch.now = next_frame({}).now;
        batch.count = count();
        blw_error error;
        require(blw_pose_clips_sample(character().clips(), &batch, poses(), 0, &error), error);
    }

    std::vector<float> result() override {
        std::vector<float> values;
        for (size_t i = 0; i < count(); i++) {
            for (const blw_joint joint : joints_) {
                append_transform(values, blw_pose_get(&poses_[i * groups_].joints, joint));
            }
        }
        return values;
    }

protected:
    blw_joint_group* poses() { return &poses_[0].joints; }

private:
    std::vector<blw_joint> joints_;
    size_t groups_;
    std::vector<AlignedGroup> poses_;
};

// The stages one by one, as for a ragdoll: a masked blend into poses, and then matrices from those.
class Stages final : public Poses {
public:
    Stages(const blw_context& context, const Rig& rig, size_t count)
        : Poses(context, rig, count), mask_(rig.parents.size(), 1.0f) {
        mask_.back() = 0;
    }

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1)};
        layers[0].mask = layers[1].mask = mask_.data();
        const blw_crowd crowd = next_frame(layers);
        blw_error error;
        require(blw_crowd_blend(&crowd, poses(), 0, &error), error);
        blw_layer posed = {};
        posed.poses = poses();
        animate({&posed, 1}, skinned());
    }

private:
    std::vector<float> mask_;
};

// Each kind of layer, blended to poses. Dense clips take the kernels with a joint in each lane.
class DenseBlend final : public Poses {
public:
    DenseBlend(const blw_context& context, const Rig& rig, size_t count)
        : Poses(context, rig, count), mask_(rig.parents.size(), 1.0f) {
        mask_.back() = 0;
    }

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1), layer(0), layer(1)};
        layers[0].mask = layers[1].mask = mask_.data();
        layers[2].mode = BLW_LAYER_OVERRIDE;
        layers[3].mode = BLW_LAYER_ADD;
        const blw_crowd crowd = next_frame(layers);
        blw_error error;
        require(blw_crowd_blend(&crowd, poses(), 0, &error), error);
    }

private:
    std::vector<float> mask_;
};

// An item is a character in one layer.
class RootMotion final : public Crowd {
public:
    RootMotion(const blw_context& context, const Rig& rig, size_t count, blw_joint root)
        : Crowd(context, rig, count), root_(root), motions_(count) {}

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1)};
        layers[1].mode = BLW_LAYER_OVERRIDE;
        blw_crowd crowd = next_frame(layers);
        crowd.root = root_;
        crowd.root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
        blw_error error;
        require(blw_crowd_root_motion(&crowd, crowd.now - step, motions_.data(), 0, &error), error);
    }

    double items() const override { return 2.0 * static_cast<double>(count()); }

    std::vector<float> result() override {
        std::vector<float> values;
        for (const blw_transform& motion : motions_) {
            append_transform(values, motion);
        }
        return values;
    }

private:
    blw_joint root_;
    std::vector<blw_transform> motions_;
};

void add_entries() {
    for (const bool seeks : {false, true}) {
        add_billow(seeks ? "pose/seek64" : "pose/sample64", {characters},
                   [seeks](const blw_context& context, size_t count) {
                       return std::make_unique<Sampling>(context, count, seeks);
                   });
    }
    add_workload<Layers>("layers", dense_rig);
    add_workload<DenseBlend>("dense_blend", dense_rig);
    add_workload<Crowd>("mixed", mixed_rig);
    add_workload<Poses>("mixed_sample", mixed_rig);
    add_workload<Crowd>("mixed_compressed", mixed_rig, tolerance);
    add_workload<FourLayers>("mixed_layers", mixed_rig);
    add_workload<Crossfade>("crossfade", mixed_rig);
    add_workload<Singles>("singles", mixed_rig);
    add_workload<Socket>("socket", mixed_rig);
    add_workload<Stages>("stages", mixed_rig);
    add_workload<RootMotion>("root_motion", mixed_rig, blw_joint{1});
    add_workload<RootMotion>("still_root", mixed_rig, blw_joint{0});
    const std::string path = option("knight");
    if (!path.empty()) {
        const auto knight = [path]() -> const Rig& { return imported_rig(path); };
        add_workload<Crowd>("crowd", knight);
        add_workload<FourLayers>("crowd_layers", knight);
        add_workload<Poses>("knight", knight);
        add_workload<Poses>("compressed", knight, tolerance);
        add_workload<Crowd>("crowd_compressed", knight, tolerance);
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
