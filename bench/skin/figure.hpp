// The skinning workloads' mesh and matrices. A count is the characters, and an item is one vertex of one of them.
#ifndef BENCH_SKIN_FIGURE_HPP
#define BENCH_SKIN_FIGURE_HPP

#include "bench.hpp"
#include "billow/geometry.h"

#include <array>

namespace bench::skin {

constexpr size_t vertex_count = 4000;
constexpr size_t joint_count = 64;
constexpr size_t influence_count = 4;

// A single character, a full set of lanes, a set and a half, and a crowd.
constexpr std::array<size_t, 4> crowd_counts = {1, 8, 12, 64};

// Every vertex has four joints with a weight, so that no engine can skip any.
struct Figure {
    explicit Figure(size_t characters);

    std::vector<blw_vec3> positions;
    std::vector<blw_vec3> normals;
    std::vector<uint16_t> joints;
    std::vector<float> weights;
    std::vector<float> matrices; // BLW_MATRIX_4X4, for each joint of each character.
};

// Writes every character's positions, and then every character's normals, packed.
class FigureEngine : public Engine {
public:
    explicit FigureEngine(size_t characters)
        : characters_(characters), figure_(characters), output_(2 * characters * vertex_count * 3) {}

    double items() const override { return static_cast<double>(characters_ * vertex_count); }
    std::vector<float> result() override { return output_; }

protected:
    size_t characters() const { return characters_; }
    const Figure& figure() const { return figure_; }
    float* positions(size_t character) { return &output_[character * vertex_count * 3]; }
    float* normals(size_t character) { return positions(characters_ + character); }

private:
    size_t characters_;
    Figure figure_;
    std::vector<float> output_;
};

} // namespace bench::skin

#endif
