// ozz-animation's SkinningJob on skin/crowd, once for each character, with its matrices and weights in its own form.
#include "skin/figure.hpp"

#include <ozz/base/maths/simd_math.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <stdexcept>

namespace bench::skin {
namespace {

class OzzSkin final : public FigureEngine {
public:
    explicit OzzSkin(size_t characters) : FigureEngine(characters), matrices_(characters * joint_count) {
        for (size_t i = 0; i < 4 * matrices_.size(); i++) {
            matrices_[i / 4].cols[i % 4] = ozz::math::simd_float4::LoadPtrU(&figure().matrices[4 * i]);
        }
        job_.vertex_count = vertex_count;
        job_.influences_count = influence_count;
        job_.joint_indices = ozz::make_span(figure().joints);
        job_.joint_indices_stride = influence_count * sizeof(uint16_t);
        job_.joint_weights = ozz::make_span(figure().weights); // It derives the last of each vertex's four.
        job_.joint_weights_stride = influence_count * sizeof(float);
        job_.in_positions = {&figure().positions[0].x, 3 * vertex_count};
        job_.in_normals = {&figure().normals[0].x, 3 * vertex_count};
        job_.in_positions_stride = job_.in_normals_stride = sizeof(blw_vec3);
        job_.out_positions_stride = job_.out_normals_stride = sizeof(blw_vec3);
    }

    void iterate() override {
        for (size_t i = 0; i < characters(); i++) {
            job_.joint_matrices = {&matrices_[i * joint_count], joint_count};
            job_.out_positions = {positions(i), 3 * vertex_count};
            job_.out_normals = {normals(i), 3 * vertex_count};
            if (!job_.Run()) {
                throw std::runtime_error("ozz refused a job");
            }
        }
    }

private:
    std::vector<ozz::math::Float4x4> matrices_;
    ozz::geometry::SkinningJob job_;
};

const Registration registration([] {
    add({"skin/crowd",
         "ozz",
         {crowd_counts.begin(), crowd_counts.end()},
         std::make_unique<OzzSkin, size_t>,
         {.tolerance = 1e-5}});
});

} // namespace
} // namespace bench::skin
