// Costs of the springs that must follow what is live. The count is the forces, grabs or particles, and an item is one.
//
// verlet/forces: a step, with a named force on every particle.
// verlet/bulk_force: the same wind from one bulk force.
// verlet/after_burst: the forces and grabs have all ended, and a frame steps, saves and restores four particles.
// verlet/named_forces: all the forces are on one particle, and a frame removes and sets each again.
// verlet/nearest: a search that reaches no particle.
#include "bench.hpp"
#include "billow/verlet_forces.h"

#include <algorithm>

namespace bench {
namespace {

bool blow(void* /*state*/, const blw_verlet_force_input* /*input*/, blw_vec3* force) {
    force->x = 1;
    return true;
}

bool blow_on_all(void* /*state*/, const blw_verlet_bulk_input* input) {
    std::for_each_n(input->force[0], input->count, [](float& force) { force += 1; });
    return true;
}

class Springs : public Engine {
public:
    Springs(const blw_context& context, size_t count, size_t particles) : count_(count) {
        blw_verlet* made = nullptr;
        require(blw_verlet_create(&context, nullptr, &made, &error_), error_);
        verlet_.reset(made);
        blw_verlet_sheet_desc strip{};
        strip.columns = static_cast<uint32_t>(std::max<size_t>(2, (particles + 1) / 2));
        strip.rows = 2;
        strip.spacing = strip.mass = strip.stiffness = 1;
        require(blw_verlet_add_sheet(made, &strip, nullptr, &error_), error_);
    }

    double items() const override { return static_cast<double>(count_); }
    std::vector<float> result() override { return {blw_verlet_get_particle(verlet_.get(), 0).position.x}; }

protected:
    void set_force(size_t particle, const std::string& name) {
        blw_verlet_force_desc desc{};
        desc.name = name.c_str();
        desc.function = blow;
        desc.particle = static_cast<uint32_t>(particle);
        require(blw_verlet_set_force(verlet_.get(), &desc, &error_), error_);
    }

    size_t count_;
    std::unique_ptr<blw_verlet, void (*)(blw_verlet*)> verlet_{nullptr, blw_verlet_destroy};
    blw_error error_{};
};

class Forces final : public Springs {
public:
    Forces(const blw_context& context, size_t count) : Springs(context, count, count) {
        for (size_t i = 0; i < count; i++) {
            set_force(i, "wind");
        }
    }

    void iterate() override { require(blw_verlet_step(verlet_.get(), &error_), error_); }
};

class BulkForce final : public Springs {
public:
    BulkForce(const blw_context& context, size_t count) : Springs(context, count, count) {
        blw_verlet_force_desc desc{};
        desc.name = "wind";
        desc.bulk_function = blow_on_all;
        require(blw_verlet_set_force(verlet_.get(), &desc, &error_), error_);
    }

    void iterate() override { require(blw_verlet_step(verlet_.get(), &error_), error_); }
};

class AfterBurst final : public Springs {
public:
    AfterBurst(const blw_context& context, size_t count) : Springs(context, count, 1) {
        std::vector<blw_verlet_grab> grabs(count);
        for (size_t i = 0; i < count; i++) {
            set_force(0, std::to_string(i));
            require(blw_verlet_grab_particle(verlet_.get(), 0, nullptr, &grabs[i], &error_), error_);
        }
        for (size_t i = 0; i < count; i++) {
            require(blw_verlet_remove_force(verlet_.get(), 0, std::to_string(i).c_str(), &error_), error_);
            require(blw_verlet_release_grab(verlet_.get(), grabs[i], &error_), error_);
        }
        set_force(0, "wind");
        snapshot_.resize(blw_verlet_snapshot_size(verlet_.get()));
    }

    void iterate() override {
        require(blw_verlet_step(verlet_.get(), &error_), error_);
        require(blw_verlet_save(verlet_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
        require(blw_verlet_restore(verlet_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
    }

    std::map<std::string, double> counters() override { return {{"bytes", static_cast<double>(snapshot_.size())}}; }

private:
    std::vector<unsigned char> snapshot_;
};

class NamedForces final : public Springs {
public:
    NamedForces(const blw_context& context, size_t count) : Springs(context, count, 1) {
        for (size_t i = 0; i < count; i++) {
            set_force(0, names_.emplace_back(std::to_string(i)));
        }
    }

    void iterate() override {
        for (const std::string& name : names_) {
            require(blw_verlet_remove_force(verlet_.get(), 0, name.c_str(), &error_), error_);
            set_force(0, name);
        }
    }

private:
    std::vector<std::string> names_;
};

class Nearest final : public Springs {
public:
    Nearest(const blw_context& context, size_t count) : Springs(context, count, count) {}

    void iterate() override { found_ = blw_verlet_find_nearest(verlet_.get(), {0, 0, 9}, 0); }
    std::vector<float> result() override { return {static_cast<float>(found_)}; }

private:
    uint32_t found_ = 0;
};

const Registration registration([] {
    const std::vector<size_t> counts = {size_t{256} * 256};
    add_billow("verlet/forces", counts, std::make_unique<Forces, const blw_context&, size_t>);
    add_billow("verlet/bulk_force", counts, std::make_unique<BulkForce, const blw_context&, size_t>);
    add_billow("verlet/after_burst", counts, std::make_unique<AfterBurst, const blw_context&, size_t>);
    add_billow("verlet/named_forces", counts, std::make_unique<NamedForces, const blw_context&, size_t>);
    add_billow("verlet/nearest", counts, std::make_unique<Nearest, const blw_context&, size_t>);
});

} // namespace
} // namespace bench
