// skin/crowd: positions and normals, packed. skin/interleaved: both in one struct, with unit normals and bounds.
// skin/morphed: skin/crowd with 32 targets that each move a quarter of the vertices, and four of them in use.
// skin/bounds: the boxes alone. skin/single: skin/crowd for one character, which takes another path.
#include "billow/mesh.h"
#include "skin/figure.hpp"

namespace bench::skin {
namespace {

enum class Workload {
    crowd,
    interleaved,
    morphed,
    bounds
};

constexpr size_t target_count = 32;

class BillowSkin final : public FigureEngine {
public:
    BillowSkin(const blw_context& context, size_t characters, Workload workload)
        : FigureEngine(characters), bounds_(characters), morph_weights_(characters * target_count) {
        bake(context, workload == Workload::morphed);
        scratch_.resize(blw_mesh_scratch_size(mesh_.get()));
        desc_.count = characters;
        desc_.matrices = figure().matrices.data();
        desc_.matrix_count = joint_count;
        desc_.layout = BLW_MATRIX_4X4;
        desc_.scratch = scratch_.data();
        desc_.scratch_size = scratch_.size();
        if (workload != Workload::bounds) {
            desc_.positions = reinterpret_cast<blw_vec3*>(positions(0));
            desc_.normals = reinterpret_cast<blw_vec3*>(normals(0));
        }
        if (workload == Workload::interleaved) {
            desc_.normals = desc_.positions + 1;
            desc_.vertex_stride = 2 * sizeof(blw_vec3);
            desc_.unit_normals = true;
        }
        if (workload == Workload::interleaved || workload == Workload::bounds) {
            desc_.bounds = bounds_.data();
        }
        for (size_t i = 0; i < morph_weights_.size(); i++) {
            morph_weights_[i] = (i + i / target_count) % 8 == 0 ? 0.5f : 0.0f;
        }
        desc_.morph_weights = morph_weights_.data();
    }

    void iterate() override { require(blw_mesh_deform(mesh_.get(), &desc_, &error_), error_); }

    std::vector<float> result() override {
        std::vector<float> values = FigureEngine::result();
        for (size_t i = 0; desc_.bounds != nullptr && i < bounds_.size(); i++) {
            const blw_bounds& box = bounds_[i];
            values.insert(values.end(), {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z});
        }
        return values;
    }

private:
    void bake(const blw_context& context, bool has_targets) {
        std::vector<blw_vec3> offsets(target_count * vertex_count);
        std::vector<blw_morph_target> targets;
        for (size_t target = 0; has_targets && target < target_count; target++) {
            blw_vec3* own = &offsets[target * vertex_count];
            for (size_t i = 0; i < vertex_count / 4; i++) {
                own[(target * vertex_count / target_count + i) % vertex_count] = {0.01f, 0.02f, -0.01f};
            }
            targets.push_back({own, 0, own, 0});
        }
        blw_mesh_desc desc{};
        desc.vertex_count = vertex_count;
        desc.positions = figure().positions.data();
        desc.normals = figure().normals.data();
        desc.influence_count = influence_count;
        desc.joints = figure().joints.data();
        desc.weights = figure().weights.data();
        desc.targets = targets.data();
        desc.target_count = targets.size();
        blw_mesh* made = nullptr;
        require(blw_mesh_create(&context, &desc, &made, &error_), error_);
        mesh_.reset(made);
    }

    std::unique_ptr<blw_mesh, void (*)(blw_mesh*)> mesh_{nullptr, blw_mesh_destroy};
    std::vector<blw_bounds> bounds_;
    std::vector<float> morph_weights_;
    std::vector<unsigned char> scratch_;
    blw_mesh_deform_desc desc_{};
    blw_error error_{};
};

void add_workload(const std::string& name, const std::vector<size_t>& counts, Workload workload) {
    add_billow(name, counts, [workload](const blw_context& context, size_t count) {
        return std::make_unique<BillowSkin>(context, count, workload);
    });
}

const Registration registration([] {
    add_workload("skin/crowd", {crowd_counts.begin(), crowd_counts.end()}, Workload::crowd);
    add_workload("skin/single", {1}, Workload::crowd);
    add_workload("skin/interleaved", {64}, Workload::interleaved);
    add_workload("skin/morphed", {64}, Workload::morphed);
    add_workload("skin/bounds", {64}, Workload::bounds);
});

} // namespace
} // namespace bench::skin
