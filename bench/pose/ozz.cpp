// ozz-animation's engines for the pose workloads, used as its samples use it: a sampling context for each character
// and layer, and one set of intermediate buffers that stays in cache. Keys are reduced in the compressed
// workloads, to the tolerance that Billow is given.
#include "pose/ik.hpp"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_aim_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace bench::pose {
namespace {

namespace animation = ozz::animation;
namespace offline = ozz::animation::offline;
namespace math = ozz::math;
using Context = animation::SamplingJob::Context;
using Pose = std::vector<math::SoaTransform>;

void require_true(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error("ozz refused a job");
    }
}

math::Float3 convert(blw_vec3 v) {
    return {v.x, v.y, v.z};
}

math::Quaternion convert(blw_quat q) {
    return {q.x, q.y, q.z, q.w};
}

template <typename Value, typename Keys> void add_keys(const std::vector<Value>& values, float duration, Keys& keys) {
    for (size_t key = 0; key < values.size(); key++) {
        const auto seconds = static_cast<float>(blw_to_seconds(static_cast<blw_time>(key) * key_step));
        keys.push_back({std::min(seconds, duration), convert(values[key])});
    }
}

// A rig is cut down to the skin's joints and their ancestors, which spares ozz the file's other nodes.
class Character {
public:
    Character(const Rig& rig, float iframe_interval, bool reduces_keys = false)
        : rig_(rig), order_(skinned_joints(rig)) {
        offline::RawSkeleton raw;
        add_children(BLW_NONE, raw.roots);
        skeleton_ = offline::SkeletonBuilder()(raw);
        require_true(skeleton_ != nullptr);
        for (const Clip& clip : rig.clips) {
            add_animation(clip, iframe_interval, reduces_keys);
        }
    }

    const animation::Skeleton& skeleton() const { return *skeleton_; }
    Pose make_pose() const { return Pose(static_cast<size_t>(skeleton_->num_soa_joints())); }

    size_t index_of(blw_joint joint) const {
        return static_cast<size_t>(std::find(order_.begin(), order_.end(), joint) - order_.begin());
    }

    std::vector<Context> make_contexts(size_t count) const {
        std::vector<Context> contexts(count);
        for (Context& context : contexts) {
            context.Resize(skeleton_->num_joints());
        }
        return contexts;
    }

    void sample(blw_clip clip, blw_time elapsed, Context& context, ozz::span<math::SoaTransform> pose) const {
        const blw_time length = rig_.clips[clip].length;
        animation::SamplingJob job;
        job.animation = animations_[clip].get();
        job.context = &context;
        job.ratio = static_cast<float>(elapsed % length) / static_cast<float>(length);
        job.output = pose;
        require_true(job.Run());
    }

    std::map<std::string, double> counters() const {
        size_t bytes = 0;
        for (const auto& clip : animations_) {
            bytes += clip->size();
        }
        return {{"clip_bytes", static_cast<double>(bytes)}};
    }

private:
    // Depth first, which is the order of ozz's joints.
    // NOLINTNEXTLINE(misc-no-recursion): as deep as the skeleton.
    void add_children(blw_joint parent, offline::RawSkeleton::Joint::Children& children) {
        for (const blw_joint joint : order_) {
            if (rig_.parents[joint] == parent) {
                const blw_transform rest = rig_.rest[joint];
                children.emplace_back().transform = {convert(rest.translation), convert(rest.rotation),
                                                     convert(rest.scale)};
                add_children(joint, children.back().children);
            }
        }
    }

    void add_animation(const Clip& clip, float iframe_interval, bool reduces_keys) {
        offline::RawAnimation raw;
        raw.duration = static_cast<float>(blw_to_seconds(std::max(clip.length, key_step)));
        for (const blw_joint joint : order_) {
            offline::RawAnimation::JointTrack& track = raw.tracks.emplace_back();
            add_keys(clip.joints[joint].translations, raw.duration, track.translations);
            add_keys(clip.joints[joint].rotations, raw.duration, track.rotations);
            add_keys(clip.joints[joint].scales, raw.duration, track.scales);
        }
        if (reduces_keys) {
            offline::AnimationOptimizer optimizer;
            optimizer.setting = {tolerance, shell};
            require_true(optimizer(offline::RawAnimation(raw), *skeleton_, &raw));
        }
        offline::AnimationBuilder builder;
        builder.iframe_interval = iframe_interval;
        require_true(animations_.emplace_back(builder(raw)) != nullptr);
    }

    const Rig& rig_;
    std::vector<blw_joint> order_;
    ozz::unique_ptr<animation::Skeleton> skeleton_;
    std::vector<ozz::unique_ptr<animation::Animation>> animations_;
};

blw_transform lane_of(const math::SoaTransform& joints, size_t lane) {
    const auto at = [lane](math::SimdFloat4 lanes) {
        std::array<float, 4> values{};
        math::StorePtrU(lanes, values.data());
        return values.at(lane);
    };
    return {{at(joints.translation.x), at(joints.translation.y), at(joints.translation.z)},
            {at(joints.rotation.x), at(joints.rotation.y), at(joints.rotation.z), at(joints.rotation.w)},
            {at(joints.scale.x), at(joints.scale.y), at(joints.scale.z)}};
}

class Sampling final : public Engine {
public:
    Sampling(size_t count, bool seeks)
        : character_(dense_rig(), seeks ? 0.1f : 0.0f), starts_(count, seeks),
          contexts_(character_.make_contexts(count)), pose_size_(character_.make_pose().size()),
          poses_(count * pose_size_) {}

    void iterate() override {
        starts_.advance();
        for (size_t i = 0; i < contexts_.size(); i++) {
            character_.sample(0, starts_.now() - starts_.data()[i], contexts_[i],
                              {&poses_[i * pose_size_], pose_size_});
        }
    }

    double items() const override { return static_cast<double>(poses_.size() * 4); }
    std::map<std::string, double> counters() override { return character_.counters(); }

    std::vector<float> result() override {
        std::vector<float> values;
        for (size_t i = 0; i < contexts_.size(); i++) {
            for (blw_joint joint = 0; joint < 4 * pose_size_; joint++) {
                const size_t index = character_.index_of(joint);
                append_transform(values, lane_of(poses_[i * pose_size_ + index / 4], index % 4));
            }
        }
        return values;
    }

private:
    Character character_;
    Starts starts_;
    std::vector<Context> contexts_;
    size_t pose_size_;
    Pose poses_;
};

// Each character plays a clip of its own forwards, which is what the contexts are good at.
class Poses final : public Engine {
public:
    Poses(const Rig& rig, size_t count, bool reduces_keys)
        : rig_(rig), character_(rig, 0.0f, reduces_keys), members_(make_members(rig, count)),
          contexts_(character_.make_contexts(count)), pose_size_(character_.make_pose().size()),
          poses_(count * pose_size_) {}

    void iterate() override {
        now_ += step;
        for (size_t i = 0; i < members_.size(); i++) {
            character_.sample(members_[i].clips[0], now_ - members_[i].started[0], contexts_[i],
                              {&poses_[i * pose_size_], pose_size_});
        }
    }

    double items() const override { return static_cast<double>(members_.size() * rig_.skin_joints.size()); }
    std::map<std::string, double> counters() override { return character_.counters(); }

    std::vector<float> result() override {
        std::vector<float> values;
        for (size_t i = 0; i < members_.size(); i++) {
            for (const blw_joint joint : rig_.skin_joints) {
                const size_t index = character_.index_of(joint);
                append_transform(values, lane_of(poses_[i * pose_size_ + index / 4], index % 4));
            }
        }
        return values;
    }

private:
    const Rig& rig_;
    Character character_;
    std::vector<Member> members_;
    std::vector<Context> contexts_;
    size_t pose_size_;
    Pose poses_;
    blw_time now_ = epoch();
};

class Crowd : public Engine {
public:
    Crowd(const Rig& rig, size_t count, bool reduces_keys)
        : character_(rig, 0.0f, reduces_keys), members_(make_members(rig, count)),
          contexts_(character_.make_contexts(2 * count)), sampled_{character_.make_pose(), character_.make_pose()},
          blended_(character_.make_pose()), models_(static_cast<size_t>(character_.skeleton().num_joints())),
          palettes_(count * rig.skin_joints.size()) {
        for (size_t i = 0; i < rig.skin_joints.size(); i++) {
            const float* rows = &rig.inverse_binds[12 * i];
            skin_joints_.push_back(character_.index_of(rig.skin_joints[i]));
            inverse_binds_.push_back(
                math::Transpose({{math::simd_float4::LoadPtrU(rows), math::simd_float4::LoadPtrU(rows + 4),
                                  math::simd_float4::LoadPtrU(rows + 8), math::simd_float4::w_axis()}}));
        }
    }

    void iterate() override {
        now_ += step;
        for (size_t i = 0; i < members_.size(); i++) {
            blend(i);
            update_models(animation::Skeleton::kNoParent);
            correct(i);
            math::Float4x4* palette = &palettes_[i * skin_joints_.size()];
            for (size_t k = 0; k < skin_joints_.size(); k++) {
                palette[k] = models_[skin_joints_[k]] * inverse_binds_[k];
            }
        }
    }

    double items() const override { return static_cast<double>(palettes_.size()); }
    std::map<std::string, double> counters() override { return character_.counters(); }

    std::vector<float> result() override {
        std::vector<float> values(12 * palettes_.size());
        for (size_t i = 0; i < palettes_.size(); i++) {
            const math::Float4x4 rows = math::Transpose(palettes_[i]);
            for (size_t row = 0; row < 3; row++) {
                math::StorePtrU(rows.cols[row], &values[12 * i + 4 * row]);
            }
        }
        return values;
    }

protected:
    // Changes a character's pose, once it has its model-space matrices.
    virtual void correct(size_t /*index*/) {}

    const Character& character() const { return character_; }
    const math::Float4x4& model(size_t joint) const { return models_[joint]; }

    void update_models(int from) {
        animation::LocalToModelJob job;
        job.skeleton = &character_.skeleton();
        job.from = from;
        job.input = ozz::make_span(blended_);
        job.output = ozz::make_span(models_);
        require_true(job.Run());
    }

    void turn(size_t joint, const math::SimdQuaternion& by) {
        math::SoaQuaternion& four = blended_[joint / 4].rotation;
        math::SimdQuaternion each[4];
        math::Transpose4x4(&four.x, &each[0].xyzw);
        each[joint % 4] = each[joint % 4] * by;
        math::Transpose4x4(&each[0].xyzw, &four.x);
    }

private:
    void blend(size_t index) {
        const Member& member = members_[index];
        animation::BlendingJob::Layer layers[2];
        for (size_t layer = 0; layer < 2; layer++) {
            character_.sample(member.clips[layer], now_ - member.started[layer], contexts_[2 * index + layer],
                              ozz::make_span(sampled_[layer]));
            layers[layer].weight = member.weights[layer];
            layers[layer].transform = ozz::make_span(sampled_[layer]);
        }
        animation::BlendingJob job;
        job.layers = layers;
        job.rest_pose = character_.skeleton().joint_rest_poses();
        job.output = ozz::make_span(blended_);
        require_true(job.Run());
    }

    Character character_;
    std::vector<Member> members_;
    std::vector<Context> contexts_;
    Pose sampled_[2];
    Pose blended_;
    std::vector<math::Float4x4> models_;
    std::vector<size_t> skin_joints_;
    std::vector<math::Float4x4> inverse_binds_;
    std::vector<math::Float4x4> palettes_;
    blw_time now_ = epoch();
};

// Two legs and a look-at. Only the branches that were turned get new matrices.
class Reaching final : public Crowd {
public:
    Reaching(const Rig& rig, size_t count)
        : Crowd(rig, count, false), rig_(rig), chains_(knight_chains(rig)), goals_(make_goals(count)) {
        for (Chain* chain : {&chains_.legs[0], &chains_.legs[1], &chains_.spine}) {
            for (blw_joint& joint : *chain) {
                joint = static_cast<blw_joint>(character().index_of(joint));
            }
        }
    }

    std::vector<float> result() override { return reached(rig_, goals_, Crowd::result()); }

private:
    void correct(size_t index) override {
        reach(chains_.legs[0], goals_[index].feet[0]);
        reach(chains_.legs[1], goals_[index].feet[1]);
        look(chains_.spine, goals_[index].sight);
    }

    void reach(const Chain& leg, const blw_vec3& target) {
        math::SimdQuaternion corrections[2];
        animation::IKTwoBoneJob job;
        job.target = math::simd_float4::Load3PtrU(&target.x);
        job.mid_axis = -math::simd_float4::x_axis();
        job.pole_vector = math::simd_float4::z_axis();
        job.soften = 1.0f - leg_softening;
        job.start_joint = &model(leg[0]);
        job.mid_joint = &model(leg[1]);
        job.end_joint = &model(leg[2]);
        job.start_joint_correction = &corrections[0];
        job.mid_joint_correction = &corrections[1];
        require_true(job.Run());
        turn(leg[0], corrections[0]);
        turn(leg[1], corrections[1]);
        update_models(static_cast<int>(leg[0]));
    }

    // From the head down, which needs no new matrices on the way. Each joint aims the line of sight that is left.
    void look(const Chain& spine, const blw_vec3& target) {
        math::SimdQuaternion correction;
        animation::IKAimJob job;
        job.target = math::simd_float4::Load3PtrU(&target.x);
        job.forward = math::simd_float4::z_axis();
        job.joint_correction = &correction;
        for (size_t i = spine.size(); i-- > 0;) {
            if (job.joint != nullptr) {
                const math::Float4x4 to_joint = math::Invert(model(spine.at(i)));
                const math::SimdFloat4 forward = TransformVector(*job.joint, TransformVector(correction, job.forward));
                const math::SimdFloat4 offset = TransformPoint(*job.joint, TransformVector(correction, job.offset));
                job.forward = math::Normalize3(TransformVector(to_joint, forward));
                job.offset = TransformPoint(to_joint, offset);
            }
            job.joint = &model(spine.at(i));
            job.weight = 1.0f / static_cast<float>(i + 1);
            require_true(job.Run());
            turn(spine.at(i), correction);
        }
        update_models(static_cast<int>(spine[0]));
    }

    const Rig& rig_;
    Chains chains_;
    std::vector<Goals> goals_;
};

// ozz stores half floats and blends keys without slerp's correction, and a chain of joints adds those errors up.
void add_entries() {
    for (const bool seeks : {false, true}) {
        const Factory make = [seeks](size_t count) { return std::make_unique<Sampling>(count, seeks); };
        add({seeks ? "pose/seek64" : "pose/sample64", "ozz", {characters}, make, {.tolerance = 2e-3}});
    }
    const std::string path = option("knight");
    if (path.empty()) {
        return;
    }
    const Factory reaching = [=](size_t count) { return std::make_unique<Reaching>(imported_rig(path), count); };
    add({"pose/ik", "ozz", {characters}, reaching, {.tolerance = 0.03}});
    for (const bool reduces : {false, true}) {
        const Factory crowd = [=](size_t count) { return std::make_unique<Crowd>(imported_rig(path), count, reduces); };
        const Factory poses = [=](size_t count) { return std::make_unique<Poses>(imported_rig(path), count, reduces); };
        add({reduces ? "pose/crowd_compressed" : "pose/crowd",
             "ozz",
             {characters},
             crowd,
             {.tolerance = reduces ? 0.05 : 0.02}});
        add({reduces ? "pose/compressed" : "pose/knight", "ozz", {characters}, poses, {.tolerance = 0.05}});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::pose
