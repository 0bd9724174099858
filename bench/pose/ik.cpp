// Billow's engines for IK.
#include "pose/ik.hpp"

#include "pose/crowd.hpp"
#include "scenes/random.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench::pose {
namespace {

constexpr blw_vec3 x_axis = {1, 0, 0};
constexpr blw_vec3 y_axis = {0, 1, 0};
constexpr blw_vec3 z_axis = {0, 0, 1};

Chain find_chain(const Rig& rig, const std::array<std::string, 3>& names) {
    Chain chain{};
    std::transform(names.begin(), names.end(), chain.begin(), [&](const std::string& name) {
        const auto found = std::find(rig.names.begin(), rig.names.end(), name);
        if (found == rig.names.end()) {
            throw std::runtime_error("the character has no joint named " + name);
        }
        return static_cast<blw_joint>(found - rig.names.begin());
    });
    return chain;
}

// A joint's origin and z axis in model space. Its bind pose has no scale.
struct Placed {
    std::array<float, 3> origin{};
    std::array<float, 3> z{};
};

Placed placed(const Rig& rig, const float* palette, blw_joint joint) {
    const auto index =
        static_cast<size_t>(std::find(rig.skin_joints.begin(), rig.skin_joints.end(), joint) - rig.skin_joints.begin());
    const float* bind = &rig.inverse_binds.at(12 * index);
    Placed found;
    for (size_t row = 0; row < 3; row++) {
        const float* skinning = palette + 12 * index + 4 * row;
        found.origin.at(row) = skinning[3];
        for (size_t k = 0; k < 3; k++) {
            found.origin.at(row) -= skinning[k] * (bind[k] * bind[3] + bind[4 + k] * bind[7] + bind[8 + k] * bind[11]);
            found.z.at(row) += skinning[k] * bind[8 + k];
        }
    }
    return found;
}

blw_ik step_of(blw_ik_kind kind, std::span<const blw_joint> joints, const blw_vec3* targets) {
    blw_ik ik = {};
    ik.kind = kind;
    ik.joints = joints.data();
    ik.joint_count = joints.size();
    ik.targets = targets;
    ik.targets_stride = sizeof(Goals);
    return ik;
}

// Two legs and a look-at.
class Reaching : public Crowd {
public:
    Reaching(const blw_context& context, const Rig& rig, size_t count, const Chains& chains)
        : Crowd(context, rig, count), chains_(chains), goals_(make_goals(count)) {}

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        const blw_ik steps[] = {leg(0), leg(1), look()};
        solve(next_frame(layers), steps);
    }

protected:
    const std::vector<Goals>& goals() const { return goals_; }

    blw_ik leg(size_t side) const {
        blw_ik ik = step_of(BLW_IK_TWO_BONE, chains_.legs[side], &goals_[0].feet[side]);
        ik.axis = x_axis;
        ik.poles = &z_axis;
        ik.poles_stride = BLW_SAME;
        ik.soften = leg_softening;
        return ik;
    }

    blw_ik look() const {
        blw_ik ik = step_of(BLW_IK_AIM, chains_.spine, &goals_[0].sight);
        ik.axis = z_axis;
        ik.up = y_axis;
        ik.poles = &y_axis;
        ik.poles_stride = BLW_SAME;
        return ik;
    }

    void solve(blw_crowd crowd, std::span<const blw_ik> steps) {
        crowd.ik = steps.data();
        crowd.ik_count = steps.size();
        const blw_matrix_output output = skinned();
        blw_error error;
        require(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }

private:
    Chains chains_;
    std::vector<Goals> goals_;
};

class KnightReaching final : public Reaching {
public:
    KnightReaching(const blw_context& context, const Rig& rig, size_t count)
        : Reaching(context, rig, count, knight_chains(rig)), rig_(rig) {}

    std::vector<float> result() override { return reached(rig_, goals(), Crowd::result()); }

private:
    const Rig& rig_;
};

// As a game has it: in the world, with feet on slopes, a pelvis that follows them, and a look-at with limits.
class Grounded : public Reaching {
public:
    Grounded(const blw_context& context, const Rig& rig, size_t count, const Chains& chains)
        : Reaching(context, rig, count, chains), pelvis_(rig.parents[chains.legs[0][0]]) {
        for (const Goals& each : goals()) {
            placements_.push_back({{each.sight.x, 0, 0}, {0, 0.6f, 0, 0.8f}, {1, 1, 1}});
            for (const blw_vec3 foot : each.feet) {
                grounds_.push_back({{each.sight.x, foot.z, 0}, {foot.x, 1, foot.z}});
            }
        }
    }

    void iterate() override {
        const blw_layer layers[] = {layer(0), layer(1)};
        stand(layers);
    }

protected:
    void stand(std::span<const blw_layer> layers) {
        const float limits[] = {15, 25, 50};
        blw_ik steps[] = {step_of(BLW_IK_PELVIS, {&pelvis_, 1}, nullptr), leg(0), leg(1), look()};
        for (size_t side = 0; side < 2; side++) {
            steps[1 + side].targets = nullptr;
            steps[1 + side].grounds = &grounds_[side];
            steps[1 + side].grounds_stride = 2 * sizeof(blw_ground);
        }
        steps[3].max_degrees = limits;
        blw_crowd crowd = next_frame(layers);
        crowd.placements = placements_.data();
        solve(crowd, steps);
    }

private:
    blw_joint pelvis_;
    std::vector<blw_transform> placements_;
    std::vector<blw_ground> grounds_;
};

class KnightGrounded final : public Grounded {
public:
    KnightGrounded(const blw_context& context, const Rig& rig, size_t count)
        : Grounded(context, rig, count, knight_chains(rig)) {}
};

// Runs every kernel: the same on the built-in character, whose second layer overrides its spine in model space.
class MixedGrounded final : public Grounded {
public:
    MixedGrounded(const blw_context& context, const Rig& rig, size_t count)
        : Grounded(context, rig, count, {{{1, 2, 3}, {9, 11, 13}}, {17, 18, 20}}), mask_(rig.parents.size()) {
        std::fill_n(mask_.begin() + 18, 7, 1.0f);
    }

    void iterate() override {
        blw_layer layers[] = {layer(0), layer(1)};
        layers[1].mode = BLW_LAYER_OVERRIDE;
        layers[1].mask = mask_.data();
        layers[1].model_space = true;
        stand(layers);
    }

private:
    std::vector<float> mask_;
};

void add_entries() {
    add_workload<MixedGrounded>("mixed_ik", mixed_rig);
    const std::string path = option("knight");
    if (!path.empty()) {
        const auto knight = [path]() -> const Rig& { return imported_rig(path); };
        add_workload<KnightReaching>("ik", knight);
        add_workload<KnightGrounded>("slopes", knight);
    }
}

const Registration registration(add_entries);

} // namespace

Chains knight_chains(const Rig& rig) {
    return {{find_chain(rig, {"upperleg.l", "lowerleg.l", "foot.l"}),
             find_chain(rig, {"upperleg.r", "lowerleg.r", "foot.r"})},
            find_chain(rig, {"spine", "chest", "head"})};
}

std::vector<Goals> make_goals(size_t count) {
    random_source random = {3};
    const auto around = [&](blw_vec3 centre, float reach) {
        return blw_vec3{centre.x + random_float(&random, -reach, reach),
                        centre.y + random_float(&random, -reach, reach),
                        centre.z + random_float(&random, -reach, reach)};
    };
    std::vector<Goals> goals(count);
    for (Goals& each : goals) {
        each = {{around({0.17f, 0.2f, 0}, 0.1f), around({-0.17f, 0.2f, 0}, 0.1f)}, around({0, 1.3f, 5}, 2)};
    }
    return goals;
}

std::vector<float> reached(const Rig& rig, const std::vector<Goals>& goals, const std::vector<float>& palettes) {
    const Chains chains = knight_chains(rig);
    std::vector<float> values;
    for (size_t i = 0; i < goals.size(); i++) {
        const float* palette = &palettes[i * rig.inverse_binds.size()];
        for (const Chain& leg : chains.legs) {
            const Placed foot = placed(rig, palette, leg[2]);
            values.insert(values.end(), foot.origin.begin(), foot.origin.end());
        }
        const Placed head = placed(rig, palette, chains.spine[2]);
        const blw_vec3 sight = goals[i].sight;
        const std::array<float, 3> to = {sight.x - head.origin[0], sight.y - head.origin[1], sight.z - head.origin[2]};
        for (size_t c = 0; c < 3; c++) {
            values.push_back(head.z.at(c) - to.at(c) / std::hypot(to[0], to[1], to[2]));
        }
    }
    return values;
}

} // namespace bench::pose
