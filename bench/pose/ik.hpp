// What the engines of pose/ik share: the Knight's chains, and where each character reaches and looks.
#ifndef BENCH_POSE_IK_HPP
#define BENCH_POSE_IK_HPP

#include "pose/rig.hpp"

#include <array>

namespace bench::pose {

using Chain = std::array<blw_joint, 3>;

struct Chains {
    Chain legs[2]; // The knees bend about their x, and face the model's +z.
    Chain spine;   // The head looks along its z, and keeps its y up.
};

inline constexpr float leg_softening = 0.03f;

// In model space.
struct Goals {
    blw_vec3 feet[2];
    blw_vec3 sight;
};

Chains knight_chains(const Rig& rig);
std::vector<Goals> make_goals(size_t count);

// From 3x4 skinning matrices, what any solver must agree on: where the feet are, and how far each gaze is off.
std::vector<float> reached(const Rig& rig, const std::vector<Goals>& goals, const std::vector<float>& palettes);

} // namespace bench::pose

#endif
