#include "cloth/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace bench::cloth {
namespace {

float rest_length_of(const Workload& workload, float columns, float rows) {
    const blw_vec3& across = workload.across;
    const blw_vec3& down = workload.down;
    return std::hypot(columns * across.x + rows * down.x, columns * across.y + rows * down.y,
                      columns * across.z + rows * down.z);
}

// Links each particle to the one `reach` cells further along each axis.
Colours links_reaching(const Workload& workload, uint32_t reach) {
    const float down = rest_length_of(workload, 0, static_cast<float>(reach));
    const float across = rest_length_of(workload, static_cast<float>(reach), 0);
    Colours colours(4);
    for (uint32_t row = 0; row < workload.rows; row++) {
        for (uint32_t column = 0; column < workload.columns; column++) {
            const uint32_t particle = row * workload.columns + column;
            if (row + reach < workload.rows) {
                colours[row / reach % 2].push_back({particle, particle + reach * workload.columns, down});
            }
            if (particle >= workload.pins() && column + reach < workload.columns) {
                colours[2 + column / reach % 2].push_back({particle, particle + reach, across});
            }
        }
    }
    return colours;
}

// Positive if d is on the side of the triangle abc that its normal points to.
double side_of(blw_vec3 a, blw_vec3 b, blw_vec3 c, blw_vec3 d) {
    const std::array<double, 3> u = {b.x - a.x, b.y - a.y, b.z - a.z};
    const std::array<double, 3> v = {c.x - a.x, c.y - a.y, c.z - a.z};
    const std::array<double, 3> w = {d.x - a.x, d.y - a.y, d.z - a.z};
    return w[0] * (u[1] * v[2] - u[2] * v[1]) + w[1] * (u[2] * v[0] - u[0] * v[2]) + w[2] * (u[0] * v[1] - u[1] * v[0]);
}

size_t count_crossings(const Link& link, const std::vector<uint32_t>& corners, const std::vector<blw_vec3>& at) {
    const double touching = 1e-20;
    const blw_vec3 p = at[link.a];
    const blw_vec3 q = at[link.b];
    size_t count = 0;
    for (size_t i = 0; i < corners.size(); i += 3) {
        const blw_vec3 a = at[corners[i]];
        const blw_vec3 b = at[corners[i + 1]];
        const blw_vec3 c = at[corners[i + 2]];
        if (std::abs(a.x - p.x) < 4 * spacing && side_of(a, b, c, p) * side_of(a, b, c, q) < -touching) {
            const double first = side_of(p, q, a, b);
            count += first * side_of(p, q, b, c) > 0 && first * side_of(p, q, c, a) > 0 ? 1U : 0U;
        }
    }
    return count;
}

double measure_crossings(const Workload& workload, Solver& solver) {
    const std::vector<uint32_t> corners = triangles(workload);
    size_t most = 0;
    for (size_t frame = 0; frame < crumple::period; frame++) {
        solver.step(frame);
        if ((frame + 1) % (frame_rate / 4) == 0) {
            const std::vector<blw_vec3> at = solver.positions(0);
            size_t count = 0;
            for (const std::vector<Link>& colour : stretch_links(workload)) {
                for (const Link& link : colour) {
                    count += count_crossings(link, corners, at);
                }
            }
            most = std::max(most, count);
        }
    }
    return static_cast<double>(most);
}

size_t count_links(const Colours& colours) {
    size_t count = 0;
    for (const std::vector<Link>& colour : colours) {
        count += colour.size();
    }
    return count;
}

cape::Capsule thigh(float side, float swing) {
    const float length = 0.5f;
    const blw_vec3 hip = {0.09f * side, 0.85f, 0};
    return {hip, {hip.x, hip.y - length * std::cos(swing), length * std::sin(swing) * side}, 0.08f};
}

// The runner faces +z in its own space, and turns about y on a circle of 1 m.
cape::Pose pose_at(size_t frame) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(frame % cape::period) / cape::period;
    const float swing = 0.6f * std::sin(4 * angle);
    const cape::Capsule torso = {{0, 0.95f, 0}, {0, 1.35f, 0}, 0.14f};
    const cape::Capsule hips = {{-0.08f, 0.9f, 0}, {0.08f, 0.9f, 0}, 0.13f};
    return {.position = {-std::cos(angle), 0.03f * std::sin(8 * angle), std::sin(angle)},
            .rotation = {0, std::sin(angle / 2), 0, std::cos(angle / 2)},
            .wind = {2 + std::sin(3 * angle), 0, 1},
            .capsules = {torso, hips, thigh(-1, swing), thigh(1, swing)}};
}

std::map<std::string, double> measure_stretch(const Workload& workload, Solver& solver) {
    const size_t frames = size_t{2} * frame_rate;
    const Colours colours = stretch_links(workload);
    double sum = 0;
    double peak = 0;
    for (size_t frame = 0; frame < frames; frame++) {
        solver.step(frame);
        const std::vector<blw_vec3> at = solver.positions(0);
        for (const std::vector<Link>& colour : colours) {
            for (const auto& [a, b, rest_length] : colour) {
                const double length = std::hypot(at[a].x - at[b].x, at[a].y - at[b].y, at[a].z - at[b].z);
                const double stretch = std::max(length / rest_length - 1, 0.0);
                sum += stretch;
                peak = std::max(peak, stretch);
            }
        }
    }
    return {{"mean_stretch", 100 * sum / static_cast<double>(frames * count_links(colours))},
            {"peak_stretch", 100 * peak}};
}

// Engines differ in their models of lift and contact, so their capes stream alike but each folds differently.
std::vector<float> mean_shape(const std::vector<float>& coordinates, size_t instances) {
    std::vector<float> mean(instances > 0 ? coordinates.size() / instances : 0);
    for (size_t i = 0; i < coordinates.size(); i++) {
        mean[i % mean.size()] += coordinates[i] / static_cast<float>(instances);
    }
    return mean;
}

class ClothEngine final : public Engine {
public:
    ClothEngine(const Workload& workload, size_t instances, const SolverFactory& make)
        : workload_(workload), instances_(instances), make_(make), solver_(make(workload, instances)) {}

    void iterate() override { solver_->step(frame_++); }

    double items() const override {
        const size_t bends = workload_.is_cape || workload_.is_crumpling ? count_links(bend_links(workload_)) : 0;
        const size_t shears = workload_.is_crumpling ? count_links(shear_links(workload_)) : 0;
        const size_t links = count_links(stretch_links(workload_)) + shears + bends;
        return static_cast<double>(links * workload_.substeps * instances_);
    }

    std::vector<float> result() override {
        std::vector<float> coordinates;
        for (size_t instance = 0; instance < instances_; instance++) {
            for (const blw_vec3& position : solver_->positions(instance)) {
                coordinates.insert(coordinates.end(), {position.x, position.y, position.z});
            }
        }
        return workload_.is_cape ? mean_shape(coordinates, instances_) : coordinates;
    }

    std::map<std::string, double> counters() override {
        std::map<std::string, double> counters = solver_->counters();
        counters.merge(measure_stretch(workload_, *make_(workload_, 1)));
        if (workload_.is_crumpling) {
            counters["crossings"] = measure_crossings(workload_, *make_(workload_, 1));
        }
        return counters;
    }

private:
    Workload workload_;
    size_t instances_;
    SolverFactory make_;
    std::unique_ptr<Solver> solver_;
    size_t frame_ = 0;
};

// A cloth that comes to rest reaches denormals, which x86 computes slowly.
class FlushingSolver final : public Solver {
public:
    explicit FlushingSolver(std::unique_ptr<Solver> solver) : solver_(std::move(solver)) {}

    void step(size_t frame) override {
#ifdef __SSE__
        const unsigned flush_inputs_and_results = 0x8040;
        const unsigned mode = _mm_getcsr();
        _mm_setcsr(mode | flush_inputs_and_results);
        solver_->step(frame);
        _mm_setcsr(mode);
#else
        solver_->step(frame);
#endif
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        return solver_->positions(instance);
    }

private:
    std::unique_ptr<Solver> solver_;
};

} // namespace

std::vector<cape::Pose> cape::poses(size_t instances) {
    std::vector<Pose> poses(period + instances);
    for (size_t i = 0; i < poses.size(); i++) {
        poses[i] = pose_at(i);
    }
    return poses;
}

std::vector<blw_vec3> rest_positions(const Workload& workload) {
    const blw_vec3& origin = workload.origin;
    const blw_vec3& across = workload.across;
    const blw_vec3& down = workload.down;
    std::vector<blw_vec3> positions;
    for (uint32_t row = 0; row < workload.rows; row++) {
        for (uint32_t column = 0; column < workload.columns; column++) {
            const auto u = static_cast<float>(column);
            const auto v = static_cast<float>(row);
            positions.push_back({origin.x + u * across.x + v * down.x, origin.y + u * across.y + v * down.y,
                                 origin.z + u * across.z + v * down.z});
        }
    }
    return positions;
}

std::vector<uint32_t> triangles(const Workload& workload) {
    std::vector<uint32_t> indices;
    for (uint32_t row = 0; row + 1 < workload.rows; row++) {
        for (uint32_t column = 0; column + 1 < workload.columns; column++) {
            const uint32_t above = row * workload.columns + column;
            const uint32_t below = above + workload.columns;
            indices.insert(indices.end(), {above, below, above + 1, above + 1, below, below + 1});
        }
    }
    return indices;
}

Colours stretch_links(const Workload& workload) {
    return links_reaching(workload, 1);
}

Colours shear_links(const Workload& workload) {
    Colours colours(4);
    for (uint32_t row = 0; row + 1 < workload.rows; row++) {
        for (uint32_t column = 0; column + 1 < workload.columns; column++) {
            const uint32_t above = row * workload.columns + column;
            const uint32_t below = above + workload.columns;
            colours[row % 2].push_back({above, below + 1, rest_length_of(workload, 1, 1)});
            colours[2 + row % 2].push_back({above + 1, below, rest_length_of(workload, -1, 1)});
        }
    }
    return colours;
}

Colours bend_links(const Workload& workload) {
    return links_reaching(workload, 2);
}

std::unique_ptr<Engine> make_engine(const Workload& workload, size_t instances, const SolverFactory& make) {
    return std::make_unique<ClothEngine>(workload, instances, make);
}

void add_peer(const Workload& workload, const std::string& engine, const SolverFactory& make) {
    const SolverFactory flushing = [make](const Workload& given, size_t instances) {
        return std::make_unique<FlushingSolver>(make(given, instances));
    };
    add({workload.name,
         engine,
         {workload.instances},
         [workload, flushing](size_t instances) { return make_engine(workload, instances, flushing); },
         {.tolerance = workload.tolerance, .frames = frame_rate / 4}});
}

} // namespace bench::cloth
