// Billow's engines for every cloth workload, on the public API.
#include "billow/cloth.h"
#include "cloth/workloads.hpp"

#include <algorithm>
#include <numeric>

namespace bench::cloth {
namespace {

// Capes with all that the other workloads leave out: limits, a sphere, a plane, reduced inertia, interpolation and
// bounds.
constexpr Workload limited = [] {
    Workload workload = capes;
    workload.name = "cloth/limits";
    workload.instances = 256;
    workload.is_limited = true;
    return workload;
}();

constexpr blw_cloth_limit limit = {.max_distance = 0.3f, .backstop_radius = 0.5f, .backstop_distance = 0.02f};
constexpr float floor_height = 0.75f;

constexpr size_t capsule_count = std::tuple_size_v<decltype(cape::Pose::capsules)>;

using Shape = std::unique_ptr<blw_cloth_shape, decltype(&blw_cloth_shape_destroy)>;
using Batch = std::unique_ptr<blw_cloth_batch, decltype(&blw_cloth_batch_destroy)>;

Shape make_shape(const blw_context& context, const Workload& workload) {
    const blw_cloth_grid grid = {workload.columns, workload.rows, workload.origin, workload.across, workload.down, 0};
    const std::vector<blw_vec3> positions = rest_positions(workload);
    const std::vector<uint32_t> indices = triangles(workload);
    const blw_cloth_mesh triangle_mesh = {positions.data(), 0, positions.size(), indices.data(), indices.size() / 3, 0};
    std::vector<uint32_t> pins(workload.columns);
    std::iota(pins.begin(), pins.end(), 0U);

    blw_cloth_shape_desc desc{};
    desc.grid = workload.is_mesh ? nullptr : &grid;
    desc.mesh = workload.is_mesh ? &triangle_mesh : nullptr;
    desc.without = workload.is_cape ? BLW_CLOTH_SHEAR : BLW_CLOTH_SHEAR | BLW_CLOTH_BEND | BLW_CLOTH_TETHERS;
    desc.masses = &particle_mass;
    desc.masses_stride = BLW_SAME;
    desc.pins = pins.data();
    desc.pin_count = pins.size();
    desc.limits = workload.is_limited ? &limit : nullptr;
    desc.limits_stride = BLW_SAME;
    blw_cloth_shape* shape = nullptr;
    blw_error error{};
    require(blw_cloth_shape_create(&context, &desc, &shape, &error), error);
    return {shape, blw_cloth_shape_destroy};
}

Batch make_batch(const blw_context& context, const blw_cloth_batch_desc& desc) {
    blw_cloth_batch* batch = nullptr;
    blw_error error{};
    require(blw_cloth_batch_create(&context, &desc, &batch, &error), error);
    return {batch, blw_cloth_batch_destroy};
}

blw_cloth_settings settings_for(const Workload& workload) {
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.substeps = workload.substeps;
    settings.gravity = gravity;
    settings.damping = damping;
    settings.bend_compliance = cape::bend_compliance;
    settings.air_density = cape::air_density;
    settings.drag = cape::drag;
    settings.lift = cape::lift;
    settings.skin_drag = 0;
    settings.thickness = 0;
    settings.angular_inertia = workload.is_limited ? 0.5f : 1.0f;
    return settings;
}

class Sheets : public Solver {
public:
    Sheets(const blw_context& context, const Workload& workload, size_t count)
        : shape_(make_shape(context, workload)),
          batch_(make_batch(context, {shape_.get(), count, workload.is_cape ? capsule_count : 0})),
          settings_(settings_for(workload)) {
        for (size_t i = 0; i < count; i++) {
            place(i, {});
        }
        if (workload.settle_frames > 0) {
            settle(workload.settle_frames);
        }
    }

    void step(size_t /*frame*/) override { advance({}); }

    std::vector<blw_vec3> positions(size_t instance) override {
        const size_t vertex_count = blw_cloth_shape_get_info(shape_.get())->vertex_count;
        std::vector<blw_vec3> points((instance + 1) * vertex_count);
        blw_cloth_output output{};
        output.positions = points.data();
        require(blw_cloth_batch_write(batch_.get(), &output, 1, instance, 1, &error_), error_);
        return {points.end() - static_cast<ptrdiff_t>(vertex_count), points.end()};
    }

protected:
    void write(const blw_cloth_output& output, float alpha) {
        require(blw_cloth_batch_write(batch_.get(), &output, alpha, 0, blw_cloth_batch_capacity(batch_.get()), &error_),
                error_);
    }

    void place(size_t slot, const blw_cloth_placement& placement) {
        require(blw_cloth_reset(batch_.get(), slot, &placement, &error_), error_);
    }

    void advance(blw_cloth_step_desc desc, size_t count = SIZE_MAX) {
        desc.count = std::min(count, blw_cloth_batch_capacity(batch_.get()));
        desc.step = BLW_TICKS_PER_SECOND / frame_rate;
        desc.settings = &settings_;
        require(blw_cloth_batch_step(batch_.get(), &desc, &error_), error_);
    }

private:
    // All instances would go through the same states, so one stands for them.
    void settle(int frames) {
        for (int frame = 0; frame < frames; frame++) {
            advance({}, 1);
        }
        for (size_t slot = 1; slot < blw_cloth_batch_capacity(batch_.get()); slot++) {
            require(blw_cloth_copy(batch_.get(), slot, 0, &error_), error_);
        }
    }

    Shape shape_;
    Batch batch_;
    blw_cloth_settings settings_;
    blw_error error_{};
};

class Capes : public Sheets {
public:
    Capes(const blw_context& context, const Workload& workload, size_t count)
        : Sheets(context, workload, count), poses_(cape::poses(count)), particles_(workload.particles()),
          vertices_(count * particles_), bounds_(workload.is_limited ? count : 0) {
        for (const cape::Pose& pose : poses_) {
            for (const cape::Capsule& capsule : pose.capsules) {
                colliders_.push_back({BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_INSTANCE, capsule.a, capsule.b, 0, 0,
                                      capsule.radius, cape::friction});
            }
            if (workload.is_limited) {
                colliders_[colliders_.size() - 2].kind = BLW_CLOTH_SPHERE;
                colliders_.back() = {BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, {0, floor_height, 0}, {0, 1, 0}, 0, 0, 0,
                                     cape::friction};
            }
        }
        for (size_t i = 0; i < count; i++) {
            place(i, {poses_[i].position, poses_[i].rotation});
        }
    }

    void step(size_t frame) override {
        const size_t first = frame % cape::period;
        blw_cloth_output output{};
        output.positions = &vertices_[0].position;
        output.normals = &vertices_[0].normal;
        output.vertex_stride = sizeof(cape::Vertex);
        blw_cloth_step_desc desc{};
        desc.positions = &poses_[first].position;
        desc.rotations = &poses_[first].rotation;
        desc.winds = &poses_[first].wind;
        desc.positions_stride = desc.rotations_stride = desc.winds_stride = sizeof(cape::Pose);
        desc.colliders = &colliders_[first * capsule_count];
        desc.collider_count = capsule_count;
        desc.output = bounds_.empty() ? &output : nullptr;
        advance(desc);
        if (!bounds_.empty()) {
            output.bounds = bounds_.data();
            write(output, 0.5f);
        }
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        std::vector<blw_vec3> points(particles_);
        for (size_t i = 0; i < particles_; i++) {
            points[i] = vertices_[instance * particles_ + i].position;
        }
        return points;
    }

private:
    std::vector<cape::Pose> poses_;
    size_t particles_;
    std::vector<cape::Vertex> vertices_;
    std::vector<blw_cloth_bounds> bounds_;
    std::vector<blw_cloth_collider> colliders_;
};

template <typename Kind> void add_workload(const Workload& workload, const std::vector<size_t>& counts) {
    add_billow(workload.name, counts, [workload](const blw_context& context, size_t count) {
        return make_engine(workload, count, [context](const Workload& work, size_t instances) {
            return std::make_unique<Kind>(context, work, instances);
        });
    });
}

void add_entries() {
    constexpr size_t scaling = 10;
    add_workload<Sheets>(batch16, {batch16.instances, scaling * batch16.instances});
    for (const Workload& workload : {batch8, sheet, mesh, settled}) {
        add_workload<Sheets>(workload, {workload.instances});
    }
    add_workload<Capes>(capes, {capes.instances});
    add_workload<Capes>(limited, {limited.instances});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::cloth
