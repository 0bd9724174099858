// Billow's engines for every cloth workload, on the public API.
#include "billow/cloth.h"
#include "cloth/workloads.hpp"

#include <algorithm>
#include <numeric>

namespace bench::cloth {
namespace {

// What only Billow's engines add to a workload.
enum class Option {
    none,
    limits,    // Limits, a sphere, a plane, reduced inertia, interpolation and bounds.
    edges,     // Colliding edges, and tapered thighs.
    faded,     // A scale and a weight for each.
    scattered, // Their inputs and vertices are a random tenth of the host's arrays.
    uneven,    // Each step has another length.
    spawning,  // A tenth are added anew in each frame, and are fitted to their colliders.
    flag       // Its row of pins is an upright pole.
};

struct Variant : Workload {
    Option option = Option::none;
};

constexpr Variant variant(Workload workload, const char* name, size_t instances, Option option) {
    workload.name = name;
    workload.instances = instances;
    if (option == Option::flag) {
        workload.down = {0, 0, spacing};
        workload.across = {0, -spacing, 0};
    }
    return {workload, option};
}

constexpr size_t crowd_for_each = 10;
constexpr blw_cloth_limit limit = {.max_distance = 0.3f, .backstop_radius = 0.5f, .backstop_distance = 0.02f};
constexpr float floor_height = 0.75f;

constexpr size_t capsule_count = std::tuple_size_v<decltype(cape::Pose::capsules)>;

using Shape = std::unique_ptr<blw_cloth_shape, decltype(&blw_cloth_shape_destroy)>;
using Batch = std::unique_ptr<blw_cloth_batch, decltype(&blw_cloth_batch_destroy)>;

Shape make_shape(const blw_context& context, const Variant& workload) {
    const blw_cloth_grid grid = {workload.columns, workload.rows, workload.origin, workload.across, workload.down, 0};
    const std::vector<blw_vec3> positions = rest_positions(workload);
    const std::vector<uint32_t> indices = triangles(workload);
    const blw_cloth_mesh triangle_mesh = {positions.data(), 0, positions.size(), indices.data(), indices.size() / 3, 0};
    std::vector<uint32_t> pins(workload.pins());
    std::iota(pins.begin(), pins.end(), 0U);

    blw_cloth_shape_desc desc{};
    desc.grid = workload.is_mesh ? nullptr : &grid;
    desc.mesh = workload.is_mesh ? &triangle_mesh : nullptr;
    desc.without = workload.is_cape ? BLW_CLOTH_SHEAR : BLW_CLOTH_SHEAR | BLW_CLOTH_BEND | BLW_CLOTH_TETHERS;
    if (workload.is_crumpling) {
        desc.without = 0;
        desc.layout = BLW_CLOTH_LAYOUT_LARGE;
    }
    desc.masses = &particle_mass;
    desc.masses_stride = BLW_SAME;
    desc.pins = pins.data();
    desc.pin_count = pins.size();
    desc.limits = workload.option == Option::limits ? &limit : nullptr;
    desc.limits_stride = BLW_SAME;
    blw_cloth_shape* shape = nullptr;
    blw_error error{};
    require(blw_cloth_shape_create(&context, &desc, &shape, &error), error);
    return {shape, blw_cloth_shape_destroy};
}

Batch make_batch(const blw_context& context, const blw_cloth_shape* shape, const Variant& workload, size_t count) {
    const size_t floors = workload.is_crumpling ? 1 : 0;
    const blw_cloth_batch_desc desc = {shape, count, workload.is_cape ? capsule_count : floors, workload.is_crumpling,
                                       workload.option == Option::faded};
    blw_cloth_batch* batch = nullptr;
    blw_error error{};
    require(blw_cloth_batch_create(&context, &desc, &batch, &error), error);
    return {batch, blw_cloth_batch_destroy};
}

blw_cloth_settings settings_for(const Variant& workload) {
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
    settings.angular_inertia = workload.option == Option::limits ? 0.5f : 1.0f;
    settings.shear_compliance = crumple::shear_compliance;
    settings.collide_edges = workload.option == Option::edges;
    settings.self_distance = workload.is_crumpling ? spacing : 0;
    return settings;
}

class Sheets : public Solver {
public:
    Sheets(const blw_context& context, const Variant& workload, size_t count)
        : shape_(make_shape(context, workload)), batch_(make_batch(context, shape_.get(), workload, count)),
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

    // The desc's step is added to a frame.
    void advance(blw_cloth_step_desc desc, size_t count = SIZE_MAX) {
        desc.count = std::min(count, blw_cloth_batch_capacity(batch_.get()));
        desc.step += BLW_TICKS_PER_SECOND / frame_rate;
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

class Crumpling : public Sheets {
public:
    Crumpling(const blw_context& context, const Variant& workload, size_t count)
        : Sheets(context, workload, count), count_(count) {}

    void step(size_t frame) override {
        for (size_t slot = 0; frame % crumple::period == 0 && slot < count_; slot++) {
            place(slot, {});
        }
        const blw_cloth_collider floor = {
            BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, {}, {0, 1, 0}, 0, 0, 0, crumple::friction, 0};
        const blw_vec3 still_air{};
        blw_cloth_step_desc desc{};
        desc.colliders = &floor;
        desc.collider_count = 1;
        desc.winds = &still_air;
        desc.colliders_stride = desc.winds_stride = BLW_SAME;
        advance(desc);
    }

private:
    size_t count_;
};

// Slot i's element of the host's arrays: one in each ten, in no order.
std::vector<uint32_t> scattered_elements(size_t count) {
    const size_t prime = 7919;
    std::vector<uint32_t> elements(count);
    for (size_t slot = 0; slot < count; slot++) {
        elements[slot] = static_cast<uint32_t>(slot * prime % count * crowd_for_each + slot * slot % 7);
    }
    return elements;
}

class Capes : public Sheets {
public:
    Capes(const blw_context& context, const Variant& workload, size_t count)
        : Sheets(context, workload, count), option_(workload.option),
          indices_(option_ == Option::scattered ? scattered_elements(count) : std::vector<uint32_t>()),
          elements_(indices_.empty() ? count : count * crowd_for_each), poses_(cape::poses(elements_)),
          particles_(workload.particles()), vertices_(elements_ * particles_),
          bounds_(option_ == Option::limits ? count : 0) {
        for (const cape::Pose& pose : poses_) {
            add_colliders(pose);
        }
        for (size_t i = 0; i < count; i++) {
            place(i, {poses_[element_of(i)].position, poses_[element_of(i)].rotation});
            scales_.push_back(0.8f + 0.05f * static_cast<float>(i % 9));
            weights_.push_back(0.1f * static_cast<float>(i % 11));
        }
        advance({}); // Without a step at a standstill, the runners would be taken to have been running all along.
    }

    void step(size_t frame) override {
        const size_t first = frame % cape::period;
        for (size_t i = frame % crowd_for_each; option_ == Option::spawning && i < elements_; i += crowd_for_each) {
            place(i, {poses_[first + i].position, poses_[first + i].rotation});
        }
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
        desc.indices = indices_.empty() ? nullptr : indices_.data();
        desc.entity_count = elements_;
        desc.scales = option_ == Option::faded ? scales_.data() : nullptr;
        desc.weights = option_ == Option::faded ? weights_.data() : nullptr;
        desc.step = option_ == Option::uneven ? blw_frames(static_cast<int64_t>(frame * 3 % 7) - 3, 1000) : 0;
        advance(desc);
        if (!bounds_.empty()) {
            output.bounds = bounds_.data();
            write(output, 0.5f);
        }
    }

    std::vector<blw_vec3> positions(size_t instance) override {
        std::vector<blw_vec3> points(particles_);
        for (size_t i = 0; i < particles_; i++) {
            points[i] = vertices_[element_of(instance) * particles_ + i].position;
        }
        return points;
    }

private:
    size_t element_of(size_t slot) const { return indices_.empty() ? slot : indices_[slot]; }

    void add_colliders(const cape::Pose& pose) {
        for (const cape::Capsule& capsule : pose.capsules) {
            colliders_.push_back({BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_INSTANCE, capsule.a, capsule.b, 0, 0, capsule.radius,
                                  cape::friction, 0.75f * capsule.radius});
        }
        blw_cloth_collider* thighs = &colliders_[colliders_.size() - 2];
        if (option_ == Option::limits) {
            thighs[0].kind = BLW_CLOTH_SPHERE;
            thighs[1] = {
                BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, {0, floor_height, 0}, {0, 1, 0}, 0, 0, 0, cape::friction, 0};
        } else if (option_ == Option::edges) {
            thighs[0].kind = thighs[1].kind = BLW_CLOTH_TAPERED_CAPSULE;
        }
    }

    Option option_;
    std::vector<uint32_t> indices_;
    size_t elements_;
    std::vector<float> scales_, weights_;
    std::vector<cape::Pose> poses_;
    size_t particles_;
    std::vector<cape::Vertex> vertices_;
    std::vector<blw_cloth_bounds> bounds_;
    std::vector<blw_cloth_collider> colliders_;
};

template <typename Kind> void add_workload(const Variant& workload, const std::vector<size_t>& counts) {
    add_billow(workload.name, counts, [workload](const blw_context& context, size_t count) {
        return make_engine(workload, count, [context, workload](const Workload& /*same*/, size_t instances) {
            return std::make_unique<Kind>(context, workload, instances);
        });
    });
}

void add_entries() {
    constexpr size_t scaling = 10;
    constexpr size_t few = 256;
    constexpr size_t tenth = capes.instances / crowd_for_each;
    add_workload<Sheets>({batch16}, {batch16.instances, scaling * batch16.instances});
    for (const Workload& workload : {batch8, sheet, mesh, settled}) {
        add_workload<Sheets>({workload}, {workload.instances});
    }
    add_workload<Sheets>(variant(batch16, "cloth/flags", few, Option::flag), {few});
    add_workload<Crumpling>({self}, {self.instances});
    add_workload<Capes>({capes}, {tenth, capes.instances});
    for (const Variant& workload :
         {variant(capes, "cloth/limits", few, Option::limits), variant(capes, "cloth/edges", few, Option::edges),
          variant(capes, "cloth/faded", few, Option::faded), variant(capes, "cloth/uneven", few, Option::uneven),
          variant(capes, "cloth/spawning", few, Option::spawning),
          variant(capes, "cloth/scattered", tenth, Option::scattered)}) {
        add_workload<Capes>(workload, {workload.instances});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::cloth
