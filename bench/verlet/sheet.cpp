// verlet/sheet: a square sheet with springs and curvature, that hangs from every fourth particle of its first row.
// Its count is the particles, and an item is one particle's step.
#include "bench.hpp"
#include "billow/verlet.h"
#include "verlet/plain.h"

#include <cmath>

namespace bench {
namespace {

constexpr blw_verlet_settings settings = {
    .step = BLW_TICKS_PER_SECOND / 60, .gravity = {0, 2, 0.5f}, .damping = 0.99f, .iterations = 16};

bool is_pinned(uint32_t column, uint32_t row, void* /*user*/) {
    return row == 0 && column % 4 == 0;
}

blw_verlet_sheet_desc sheet_of(size_t particles) {
    blw_verlet_sheet_desc sheet{};
    sheet.columns = sheet.rows = static_cast<uint32_t>(std::lround(std::sqrt(static_cast<double>(particles))));
    sheet.spacing = 0.5f;
    sheet.mass = 1;
    sheet.stiffness = 60;
    sheet.curvature = 100;
    sheet.is_pinned = is_pinned;
    return sheet;
}

class BillowSheet : public Engine {
public:
    BillowSheet(const blw_context& context, size_t particles) {
        blw_verlet_desc desc = blw_verlet_defaults();
        desc.settings = settings;
        blw_verlet* made = nullptr;
        require(blw_verlet_create(&context, &desc, &made, &error_), error_);
        verlet_.reset(made);
        const blw_verlet_sheet_desc sheet = sheet_of(particles);
        require(blw_verlet_add_sheet(made, &sheet, nullptr, &error_), error_);
    }

    void iterate() override { require(blw_verlet_step(verlet_.get(), &error_), error_); }
    double items() const override { return blw_verlet_particle_count(verlet_.get()); }

    std::vector<float> result() override {
        std::vector<float> coordinates;
        for (uint32_t i = 0; i < blw_verlet_particle_count(verlet_.get()); i++) {
            const blw_vec3 at = blw_verlet_get_particle(verlet_.get(), i).position;
            coordinates.insert(coordinates.end(), {at.x, at.y, at.z});
        }
        return coordinates;
    }

protected:
    const blw_verlet* verlet() const { return verlet_.get(); }

private:
    std::unique_ptr<blw_verlet, void (*)(blw_verlet*)> verlet_{nullptr, blw_verlet_destroy};
    blw_error error_{};
};

// verlet/output: what a frame reads from that sheet, with no step.
class BillowOutput final : public BillowSheet {
public:
    BillowOutput(const blw_context& context, size_t particles)
        : BillowSheet(context, particles), positions_(blw_verlet_particle_count(verlet())) {
        BillowSheet::iterate();
    }

    void iterate() override {
        const blw_verlet_output output{positions_.data(), 0};
        blw_error error;
        require(blw_verlet_write(verlet(), &output, 0.5f, 0, positions_.size(), &error), error);
        strain_ = blw_verlet_find_non_finite(verlet()) == BLW_NONE ? blw_verlet_peak_strain(verlet()) : NAN;
    }

    std::vector<float> result() override {
        std::vector<float> values{strain_};
        for (const blw_vec3& at : positions_) {
            values.insert(values.end(), {at.x, at.y, at.z});
        }
        return values;
    }

private:
    std::vector<blw_vec3> positions_;
    float strain_ = 0;
};

plain_node node_at(const blw_verlet_sheet_desc& desc, uint32_t column, uint32_t row) {
    const blw_verlet_sheet sheet = {0, desc.columns, desc.rows};
    plain_node node{};
    for (const uint32_t neighbour :
         {blw_verlet_sheet_particle(sheet, column - 1, row), blw_verlet_sheet_particle(sheet, column + 1, row),
          blw_verlet_sheet_particle(sheet, column, row - 1), blw_verlet_sheet_particle(sheet, column, row + 1)}) {
        if (neighbour != BLW_NONE) {
            node.slots[node.slot_count++] = {neighbour, desc.spacing, desc.stiffness};
        }
    }
    node.inverse_mass = is_pinned(column, row, nullptr) ? 0 : 1 / desc.mass;
    node.curvature = node.slot_count == BLW_VERLET_SLOTS ? desc.curvature : 0;
    return node;
}

class PlainSheet final : public Engine {
public:
    explicit PlainSheet(size_t particles) {
        const blw_verlet_sheet_desc sheet = sheet_of(particles);
        for (uint32_t row = 0; row < sheet.rows; row++) {
            for (uint32_t column = 0; column < sheet.columns; column++) {
                nodes_.push_back(node_at(sheet, column, row));
                positions_.push_back(plain_point{static_cast<float>(column), static_cast<float>(row)} * sheet.spacing);
            }
        }
        previous_ = positions_;
        const auto squared = static_cast<float>(std::pow(blw_to_seconds(settings.step), 2));
        springs_ = {.nodes = nodes_.data(),
                    .count = nodes_.size(),
                    .columns = sheet.columns,
                    .fall = plain_point{settings.gravity.x, settings.gravity.y, settings.gravity.z} * squared,
                    .step_squared = squared,
                    .damping = settings.damping,
                    .iterations = settings.iterations};
    }

    void iterate() override {
        plain_springs_step(&springs_, positions_.data(), previous_.data());
        positions_.swap(previous_);
    }

    double items() const override { return static_cast<double>(nodes_.size()); }

    std::vector<float> result() override {
        std::vector<float> coordinates;
        for (const plain_point& at : positions_) {
            coordinates.insert(coordinates.end(), {at[0], at[1], at[2]});
        }
        return coordinates;
    }

private:
    std::vector<plain_node> nodes_;
    std::vector<plain_point> positions_;
    std::vector<plain_point> previous_;
    plain_springs springs_{};
};

const Registration registration([] {
    const std::vector<size_t> counts = {size_t{256} * 256};
    add_billow("verlet/sheet", counts, std::make_unique<BillowSheet, const blw_context&, size_t>);
    add_billow("verlet/output", counts, std::make_unique<BillowOutput, const blw_context&, size_t>);
    add({"verlet/sheet", "plain", counts, std::make_unique<PlainSheet, size_t>, {.tolerance = 1e-3, .frames = 60}});
});

} // namespace
} // namespace bench
