// Bullet's btSoftBody. The bodies are stepped directly, which spares them a world's broadphase and normals.
#include "cloth/workloads.hpp"

#include <BulletSoftBody/btSoftBody.h>

#include <cmath>

namespace bench::cloth {
namespace {

class BulletSolver final : public Solver {
public:
    BulletSolver(const Workload& workload, size_t instances) : workload_(workload) {
        world_.m_gravity = btVector3(gravity.x, gravity.y, gravity.z);
        world_.air_density = 0;
        std::vector<btVector3> points;
        std::vector<btScalar> masses;
        for (const blw_vec3& at : rest_positions(workload)) {
            points.emplace_back(at.x, at.y, at.z);
            masses.push_back(masses.size() < workload.columns ? 0 : particle_mass);
        }
        const Colours colours = stretch_links(workload);
        for (size_t i = 0; i < instances; i++) {
            bodies_.push_back(
                std::make_unique<btSoftBody>(&world_, static_cast<int>(points.size()), points.data(), masses.data()));
            configure(*bodies_.back(), colours);
        }
    }

    void step(size_t /*frame*/) override {
        for (const std::unique_ptr<btSoftBody>& body : bodies_) {
            for (uint32_t substep = 0; substep < workload_.substeps; substep++) {
                body->predictMotion(workload_.substep_seconds());
                body->solveConstraints();
            }
        }
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        std::vector<blw_vec3> points(workload_.particles());
        for (size_t i = 0; i < points.size(); i++) {
            const btVector3& at = bodies_[instance]->m_nodes[static_cast<int>(i)].m_x;
            points[i] = {at.x(), at.y(), at.z()};
        }
        return points;
    }

private:
    void configure(btSoftBody& body, const Colours& colours) const {
        for (const std::vector<Link>& colour : colours) {
            for (const Link& link : colour) {
                body.appendLink(static_cast<int>(link.a), static_cast<int>(link.b));
            }
        }
        body.m_cfg.piterations = 1;
        body.m_cfg.citerations = 0;
        body.m_cfg.collisions = 0;
        body.m_cfg.kDP = 1 - std::exp(-damping * workload_.substep_seconds());
    }

    Workload workload_;
    btSoftBodyWorldInfo world_;
    std::vector<std::unique_ptr<btSoftBody>> bodies_;
};

const Registration registration([] {
    for (const Workload& workload : stretch_only) {
        add_peer(workload, "bullet", std::make_unique<BulletSolver, const Workload&, size_t>);
    }
});

} // namespace
} // namespace bench::cloth
