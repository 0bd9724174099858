// The one description of every cloth/* workload, and how each engine's output and stretch are measured.
#ifndef BENCH_CLOTH_WORKLOADS_HPP
#define BENCH_CLOTH_WORKLOADS_HPP

#include "bench.hpp"
#include "billow/geometry.h"

#include <array>

namespace bench::cloth {

constexpr int frame_rate = 60;
constexpr float spacing = 0.05f;
constexpr float particle_mass = 0.0005f; // 0.2 kg a square metre.
constexpr blw_vec3 gravity = {0, -9.81f, 0};
constexpr float damping = 2; // Speed falls by exp(-damping * seconds).

// A grid whose row 0 is pinned, unless it crumples. Particle row * columns + column starts at origin + column * across
// + row * down.
struct Workload {
    const char* name = "";
    size_t instances = 1;
    uint32_t columns = 0;
    uint32_t rows = 0;
    uint32_t substeps = 8; // Each makes one pass over the links.
    blw_vec3 origin = {0, 0, 0};
    blw_vec3 across = {spacing, 0, 0};
    blw_vec3 down = {0, 0, spacing};
    bool is_mesh = false;      // An engine that knows of grids is given triangles() instead.
    bool is_cape = false;      // Adds all that is under `cape`. Otherwise there are stretch links only.
    bool is_crumpling = false; // Adds all that is under `crumple`.
    int settle_frames = 0;     // Run by a solver before its first step.
    double tolerance = 0.01;   // Metres between two engines, whose links are in different orders.

    constexpr uint32_t particles() const { return columns * rows; }
    constexpr uint32_t pins() const { return is_crumpling ? 0 : columns; }
    constexpr float substep_seconds() const { return 1.0f / static_cast<float>(frame_rate * substeps); }
};

constexpr Workload batch16 = {.name = "cloth/batch16", .instances = 1024, .columns = 16, .rows = 16};
constexpr Workload batch8 = {.name = "cloth/batch8", .instances = 4096, .columns = 8, .rows = 8};
constexpr Workload sheet = {.name = "cloth/sheet", .columns = 256, .rows = 255};
constexpr Workload mesh = {.name = "cloth/mesh", .columns = 64, .rows = 64, .is_mesh = true};
constexpr Workload settled = {
    .name = "cloth/settled", .instances = 1024, .columns = 16, .rows = 16, .settle_frames = 60 * frame_rate};
constexpr Workload capes = {.name = "cloth/capes",
                            .instances = 2000,
                            .columns = 8,
                            .rows = 16,
                            .substeps = 4,
                            .origin = {-3.5f * spacing, 1.45f, -0.16f},
                            .down = {0, -spacing, 0},
                            .is_cape = true,
                            .tolerance = 0.05}; // Engines also differ in their models of lift and friction.

constexpr Workload self = {.name = "cloth/self",
                           .columns = 32,
                           .rows = 32,
                           .origin = {0, 1.7f, 0},
                           .across = {0.984808f * spacing, 0.173648f * spacing, 0},
                           .down = {0.173648f * spacing, -0.984808f * spacing, 0.05f * spacing},
                           .is_crumpling = true,
                           .tolerance = 0.1}; // The first corner has begun to buckle.

// The workloads that every engine can run.
constexpr std::array<Workload, 4> stretch_only = {batch16, batch8, sheet, mesh};

// A cape has bend links and tethers but no shear links, feels all of its wearer's motion, meets the wind and four
// capsules, and fills a vertex buffer in its own space in every frame.
namespace cape {

constexpr float bend_compliance = 0.5f; // Metres a newton.
constexpr float air_density = 1.2f;
constexpr float drag = 1;
constexpr float lift = 1;
constexpr float friction = 0.2f;
constexpr size_t period = 240; // Frames.

struct Vertex {
    blw_vec3 position;
    blw_vec3 normal;
    blw_vec2 texture; // Not written.
};

// In the cape's own space. The radius includes the cloth's thickness.
struct Capsule {
    blw_vec3 a, b;
    float radius;
};

struct Pose {
    blw_vec3 position;
    blw_quat rotation;
    blw_vec3 wind; // In the world.
    std::array<Capsule, 4> capsules;
};

// A runner's lap, repeated. Cape i starts at element i, and ends frame f (from 0) at element f % period + i. So one
// frame's inputs are consecutive, and none is computed while the clock runs.
std::vector<Pose> poses(size_t instances);

} // namespace cape

// A sheet with stretch, shear and bend links falls on a corner through still air, with a cape's coefficients, and
// crumples on the floor at y = 0. Its particles stay a cell apart.
namespace crumple {

constexpr float shear_compliance = 0.02f;
constexpr float friction = 0.5f;
constexpr size_t period = 120; // Frames until it is dropped again.

} // namespace crumple

struct Link {
    uint32_t a, b;
    float rest_length;
};

// No two links of a colour share a particle.
using Colours = std::vector<std::vector<Link>>;

std::vector<blw_vec3> rest_positions(const Workload& workload);
std::vector<uint32_t> triangles(const Workload& workload);
Colours stretch_links(const Workload& workload);
Colours shear_links(const Workload& workload);
Colours bend_links(const Workload& workload);

// An engine's part of a benchmark.
class Solver {
public:
    Solver() = default;
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    virtual ~Solver() = default;

    // Advances every instance by 1 / frame_rate. Frames count from 0.
    virtual void step(size_t frame) = 0;

    // One instance's particles, in its own space. For a cape, they are read back from the vertex buffer.
    virtual std::vector<blw_vec3> positions(size_t instance) = 0;

    virtual std::map<std::string, double> counters() { return {}; }
};

using SolverFactory = std::function<std::unique_ptr<Solver>(const Workload& workload, size_t instances)>;

// Beside the time it reports mean_stretch and peak_stretch, in percent: max(0, length / rest - 1) over the stretch
// links of a fresh instance's first two seconds, so that they do not depend on how long an engine was timed. A
// sheet that crumples also has crossings: the most stretch links through triangles, in four looks a second.
std::unique_ptr<Engine> make_engine(const Workload& workload, size_t instances, const SolverFactory& make);

// Registers another engine than Billow's. It runs with denormals flushed, as a game would run it, and its positions
// after a quarter of a second are checked against the workload's billow engine.
void add_peer(const Workload& workload, const std::string& engine, const SolverFactory& make);

} // namespace bench::cloth

#endif
