// What every engine of the pose workloads starts from: a character as plain keys, and who plays what.
#ifndef BENCH_POSE_RIG_HPP
#define BENCH_POSE_RIG_HPP

#include "bench.hpp"
#include "billow/crowd.h"

namespace bench::pose {

inline constexpr size_t characters = 1000;
inline constexpr blw_time step = BLW_TICKS_PER_SECOND / 60;
inline constexpr blw_time key_step = BLW_TICKS_PER_SECOND / 30;

// For compressed clips, in metres.
inline constexpr float tolerance = 0.0001f;
inline constexpr float shell = 0.03f;

template <auto destroy> struct Destroyer {
    template <typename T> void operator()(T* object) const { destroy(object); }
};
template <typename T, auto destroy> using Owned = std::unique_ptr<T, Destroyer<destroy>>;

// One joint's linear keys, a key_step apart from time 0. A channel that does not move has one.
struct JointKeys {
    std::vector<blw_vec3> translations;
    std::vector<blw_quat> rotations;
    std::vector<blw_vec3> scales;
};

struct Clip {
    blw_time length = 0;
    std::vector<JointKeys> joints;
};

struct Rig {
    std::vector<blw_joint> parents;
    std::vector<std::string> names; // Of an imported rig alone.
    std::vector<blw_transform> rest;
    std::vector<Clip> clips;
    std::vector<blw_joint> skin_joints;
    std::vector<float> inverse_binds; // 3x4.

    // The same keys, for Billow.
    Owned<blw_timeline, blw_timeline_destroy> timeline;
    std::vector<blw_joint_tracks> tracks;
};

// 64 skinned joints, with every channel keyed at 30 Hz for 2 s.
const Rig& dense_rig();

// Shaped like a game's character: 41 joints and 32 clips, each of which moves some rotations and a few translations.
// Joint 0 is still, and its child, joint 1, moves in every clip.
const Rig& mixed_rig();

// The skinned character of a glTF file keyed at 30 Hz, with all its clips.
const Rig& imported_rig(const std::string& path);

// The skin's joints and their ancestors, depth first.
std::vector<blw_joint> skinned_joints(const Rig& rig);

// When each character began its loop. Seeking gives them other starts in every frame.
class Starts {
public:
    Starts(size_t count, bool seeks);

    void advance();
    blw_time now() const { return now_; }
    const blw_time* data() const { return &times_[offset_]; }

private:
    std::vector<blw_time> times_;
    size_t count_;
    size_t offset_ = 0;
    blw_time now_;
};

// A member of the crowd loops two of the rig's clips, chosen at random, and blends them.
struct Member {
    blw_time started[2];
    blw_clip clips[2];
    float weights[2];
};

std::vector<Member> make_members(const Rig& rig, size_t count);

// The first frame's time.
blw_time epoch();

// A pose as results list it. The rotation is products of its components, which its sign does not change.
void append_transform(std::vector<float>& result, blw_transform local);

} // namespace bench::pose

#endif
