// NvCloth's CPU solver, on one thread. All instances share one fabric, and nothing that a workload lacks is on.
#include "cloth/workloads.hpp"

#include <NvCloth/Callbacks.h>
#include <NvCloth/Cloth.h>
#include <NvCloth/Fabric.h>
#include <NvCloth/Factory.h>
#include <NvCloth/Solver.h>
#include <foundation/PxErrorCallback.h>
#include <foundation/PxQuat.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <new>

namespace bench::cloth {
namespace {

using physx::PxQuat;
using physx::PxVec3;
using physx::PxVec4;

class Host final : public physx::PxAllocatorCallback, public physx::PxErrorCallback {
public:
    Host() { nv::cloth::InitializeNvCloth(this, this, nullptr, nullptr); }

    void* allocate(size_t size, const char* /*type*/, const char* /*file*/, int /*line*/) override {
        return ::operator new(size, alignment);
    }

    void deallocate(void* memory) override { ::operator delete(memory, alignment); }

    void reportError(physx::PxErrorCode::Enum /*code*/, const char* message, const char* /*file*/,
                     int /*line*/) override {
        std::fprintf(stderr, "NvCloth: %s\n", message);
    }

private:
    static constexpr std::align_val_t alignment{64};
};

nv::cloth::Factory* make_factory() {
    static Host host;
    return NvClothCreateFactoryCPU();
}

template <typename Container> auto range_of(const Container& items) {
    return nv::cloth::Range<const typename Container::value_type>(items.data(), items.data() + items.size());
}

PxVec3 vector_of(blw_vec3 a) {
    return {a.x, a.y, a.z};
}

blw_vec3 point_of(const PxVec3& a) {
    return {a.x, a.y, a.z};
}

// A phase for each colour of links.
struct Phases {
    std::vector<uint32_t> sets;
    std::vector<uint32_t> ends;
    std::vector<float> rest_lengths;
    std::vector<uint32_t> particles;
    std::vector<nv::cloth::PhaseConfig> configs;

    void add(const Colours& colours, float stiffness) {
        for (const std::vector<Link>& colour : colours) {
            for (const Link& link : colour) {
                rest_lengths.push_back(link.rest_length);
                particles.insert(particles.end(), {link.a, link.b});
            }
            configs.emplace_back(static_cast<uint16_t>(sets.size())).mStiffness = stiffness;
            sets.push_back(static_cast<uint32_t>(sets.size()));
            ends.push_back(static_cast<uint32_t>(rest_lengths.size()));
        }
    }
};

// The share of its error that one pass takes out of a link with this compliance.
float stiffness_of(float compliance, float seconds) {
    const float inverse_masses = 2 / particle_mass;
    return inverse_masses / (inverse_masses + compliance / (seconds * seconds));
}

// NvCloth's wind moves one triangle's corners before it reads the next one's, so it is much faster when
// consecutive triangles share none.
std::vector<uint32_t> scattered_triangles(const Workload& workload) {
    const size_t interval = 32;
    const std::vector<uint32_t> ordered = triangles(workload);
    std::vector<uint32_t> scattered;
    for (size_t start = 0; start < interval; start++) {
        for (size_t first = 3 * start; first < ordered.size(); first += 3 * interval) {
            scattered.insert(scattered.end(), {ordered[first], ordered[first + 1], ordered[first + 2]});
        }
    }
    return scattered;
}

class NvSolver final : public Solver {
public:
    NvSolver(const Workload& workload, size_t instances)
        : workload_(workload), factory_(make_factory(), NvClothDestroyFactory), solver_(factory_->createSolver()) {
        Phases phases;
        phases.add(stretch_links(workload), 1);
        if (workload.is_crumpling) {
            phases.add(shear_links(workload), stiffness_of(crumple::shear_compliance, workload.substep_seconds()));
        }
        if (has_air()) {
            phases.add(bend_links(workload), stiffness_of(cape::bend_compliance, workload.substep_seconds()));
        }
        if (workload.is_cape) {
            poses_ = cape::poses(instances);
            vertices_.resize(instances * workload.particles());
        }
        for (const blw_vec3& at : rest_positions(workload)) {
            rest_.emplace_back(vector_of(at), rest_.size() < workload.pins() ? 0 : 1 / particle_mass);
        }
        nv::cloth::Fabric* fabric = make_fabric(phases);
        std::vector<nv::cloth::Cloth*> added;
        for (size_t i = 0; i < instances; i++) {
            cloths_.emplace_back(factory_->createCloth(range_of(rest_), *fabric));
            configure(*cloths_.back(), phases);
            if (workload.is_cape) {
                dress(*cloths_.back(), poses_[i]);
            } else if (workload.is_crumpling) {
                add_floor_and_self_collision(*cloths_.back());
            }
            added.push_back(cloths_.back().get());
        }
        solver_->addCloths({added.data(), added.data() + added.size()});
        fabric->decRefCount();
    }

    ~NvSolver() override {
        for (const std::unique_ptr<nv::cloth::Cloth>& cloth : cloths_) {
            solver_->removeCloth(cloth.get());
        }
    }

    void step(size_t frame) override {
        for (size_t i = 0; workload_.is_cape && i < cloths_.size(); i++) {
            move(*cloths_[i], poses_[frame % cape::period + i]);
        }
        for (size_t i = 0; workload_.is_crumpling && frame % crumple::period == 0 && i < cloths_.size(); i++) {
            std::copy(rest_.begin(), rest_.end(), cloths_[i]->getCurrentParticles().begin());
            std::copy(rest_.begin(), rest_.end(), cloths_[i]->getPreviousParticles().begin());
        }
        solver_->beginSimulation(1.0f / frame_rate);
        for (int chunk = 0; chunk < solver_->getSimulationChunkCount(); chunk++) {
            solver_->simulateChunk(chunk);
        }
        solver_->endSimulation();
        for (size_t i = 0; workload_.is_cape && i < cloths_.size(); i++) {
            write_vertices(*cloths_[i], &vertices_[i * workload_.particles()]);
        }
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        const auto particles = nv::cloth::readCurrentParticles(*cloths_[instance]);
        std::vector<blw_vec3> points(workload_.particles());
        for (uint32_t i = 0; i < points.size(); i++) {
            points[i] =
                workload_.is_cape ? vertices_[instance * points.size() + i].position : point_of(particles[i].getXYZ());
        }
        return points;
    }

private:
    bool has_air() const { return workload_.is_cape || workload_.is_crumpling; }

    nv::cloth::Fabric* make_fabric(const Phases& phases) {
        std::vector<uint32_t> anchors;
        std::vector<float> tether_lengths;
        for (uint32_t row = 0; workload_.is_cape && row < workload_.rows; row++) {
            for (uint32_t column = 0; column < workload_.columns; column++) {
                anchors.push_back(column);
                tether_lengths.push_back(spacing * static_cast<float>(row));
            }
        }
        const std::vector<uint32_t> surface = has_air() ? scattered_triangles(workload_) : std::vector<uint32_t>();
        return factory_->createFabric(workload_.particles(), range_of(phases.sets), range_of(phases.ends),
                                      range_of(phases.rest_lengths), {}, range_of(phases.particles), range_of(anchors),
                                      range_of(tether_lengths), range_of(surface));
    }

    // With the stiffness frequency at the solver's own, every coefficient is for one substep.
    void configure(nv::cloth::Cloth& cloth, const Phases& phases) const {
        const float seconds = workload_.substep_seconds();
        cloth.setSolverFrequency(1 / seconds);
        cloth.setStiffnessFrequency(1 / seconds);
        cloth.setGravity(vector_of(gravity));
        cloth.setDamping(PxVec3(1 - std::exp(-damping * seconds)));
        cloth.setPhaseConfig(range_of(phases.configs));
    }

    // NvCloth turns a coefficient c into 1 - exp(log2(1 - c)), and then moves each corner of a triangle by that times
    // density * 2 * area * speed^2 * substep / mass. This density makes it a third of the drag equation's force.
    void add_air(nv::cloth::Cloth& cloth) const {
        static_assert(cape::drag == cape::lift);
        const float coefficient = 0.5f;
        const float effective = 1 - std::exp(std::log2(1 - coefficient));
        cloth.setDragCoefficient(coefficient);
        cloth.setLiftCoefficient(coefficient);
        cloth.setFluidDensity(cape::air_density * cape::drag * workload_.substep_seconds() / (12 * effective));
    }

    void add_floor_and_self_collision(nv::cloth::Cloth& cloth) const {
        add_air(cloth);
        cloth.setFriction(crumple::friction);
        cloth.setPlanes(range_of(std::array{PxVec4(0, 1, 0, 0)}), 0, 0);
        cloth.setConvexes(range_of(std::array{1U}), 0, 0);
        cloth.setRestPositions(range_of(rest_));
        cloth.setSelfCollisionDistance(spacing);
        cloth.setSelfCollisionStiffness(1);
    }

    void dress(nv::cloth::Cloth& cloth, const cape::Pose& pose) const {
        add_air(cloth);
        cloth.setFriction(cape::friction);
        move(cloth, pose);
        const std::array<uint32_t, 8> capsule_ends = {0, 1, 2, 3, 4, 5, 6, 7};
        cloth.setCapsules(range_of(capsule_ends), 0, 0);
        cloth.clearInertia();
    }

    static void move(nv::cloth::Cloth& cloth, const cape::Pose& pose) {
        cloth.setTranslation(vector_of(pose.position));
        cloth.setRotation(PxQuat(pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w));
        cloth.setWindVelocity(vector_of(pose.wind));
        std::array<PxVec4, 8> spheres;
        for (size_t i = 0; i < pose.capsules.size(); i++) {
            spheres[2 * i] = PxVec4(vector_of(pose.capsules[i].a), pose.capsules[i].radius);
            spheres[2 * i + 1] = PxVec4(vector_of(pose.capsules[i].b), pose.capsules[i].radius);
        }
        cloth.setSpheres(range_of(spheres), 0, cloth.getNumSpheres());
    }

    // NvCloth makes no normals. Differences across the grid are the cheapest way to smooth ones.
    static void write_vertices(nv::cloth::Cloth& cloth, cape::Vertex* vertices) {
        const auto particles = nv::cloth::readCurrentParticles(cloth);
        for (uint32_t row = 0; row < capes.rows; row++) {
            for (uint32_t column = 0; column < capes.columns; column++) {
                const uint32_t i = row * capes.columns + column;
                const PxVec4 across =
                    particles[column + 1 < capes.columns ? i + 1 : i] - particles[column > 0 ? i - 1 : i];
                const PxVec4 down = particles[row + 1 < capes.rows ? i + capes.columns : i] -
                                    particles[row > 0 ? i - capes.columns : i];
                vertices[i].position = point_of(particles[i].getXYZ());
                vertices[i].normal = point_of(down.getXYZ().cross(across.getXYZ()).getNormalized());
            }
        }
    }

    Workload workload_;
    std::unique_ptr<nv::cloth::Factory, void (*)(nv::cloth::Factory*)> factory_;
    std::unique_ptr<nv::cloth::Solver> solver_;
    std::vector<std::unique_ptr<nv::cloth::Cloth>> cloths_;
    std::vector<PxVec4> rest_;
    std::vector<cape::Pose> poses_;
    std::vector<cape::Vertex> vertices_;
};

const Registration registration([] {
    for (const Workload& workload : {batch16, batch8, sheet, mesh, capes, self}) {
        add_peer(workload, "nvcloth", std::make_unique<NvSolver, const Workload&, size_t>);
    }
});

} // namespace
} // namespace bench::cloth
