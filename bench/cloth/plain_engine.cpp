#include "cloth/plain.h"
#include "cloth/workloads.hpp"

#include <cmath>

namespace bench::cloth {
namespace {

class PlainSolver final : public Solver {
public:
    PlainSolver(const Workload& workload, size_t instances) {
        for (const std::vector<Link>& colour : stretch_links(workload)) {
            for (const Link& link : colour) {
                edges_.push_back({link.a, link.b, link.rest_length, link.a < workload.columns ? 0 : 0.5f});
            }
        }
        const std::vector<blw_vec3> rest = rest_positions(workload);
        for (size_t i = 0; i < instances * rest.size(); i++) {
            const blw_vec3& at = rest[i % rest.size()];
            positions_.push_back(plain_particle{at.x, at.y, at.z, i % rest.size() < workload.columns ? 0.0f : 1.0f});
        }
        previous_ = positions_;
        const float seconds = workload.substep_seconds();
        cloth_ = {.edges = edges_.data(),
                  .edge_count = edges_.size(),
                  .particle_count = rest.size(),
                  .substeps = workload.substeps,
                  .kept_speed = std::exp(-damping * seconds),
                  .fall = plain_particle{gravity.x, gravity.y, gravity.z, 0} * (seconds * seconds)};
    }

    void step(size_t /*frame*/) override {
        for (size_t first = 0; first < positions_.size(); first += cloth_.particle_count) {
            plain_cloth_step(&cloth_, &positions_[first], &previous_[first]);
        }
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        std::vector<blw_vec3> points(cloth_.particle_count);
        for (size_t i = 0; i < points.size(); i++) {
            const plain_particle& at = positions_[instance * points.size() + i];
            points[i] = {at[0], at[1], at[2]};
        }
        return points;
    }

private:
    std::vector<plain_edge> edges_;
    std::vector<plain_particle> positions_;
    std::vector<plain_particle> previous_;
    plain_cloth cloth_{};
};

const Registration registration([] {
    for (const Workload& workload : stretch_only) {
        add_peer(workload, "plain", std::make_unique<PlainSolver, const Workload&, size_t>);
    }
});

} // namespace
} // namespace bench::cloth
