// control/spring: damped springs, each with its own frequency and damping, step towards targets that jump twice a
// second.
#include "bench.hpp"
#include "billow/spring.h"
#include "control/plain_tween.h"
#include "scenes/random.h"

namespace bench {
namespace {

class Springs : public Engine {
public:
    explicit Springs(size_t count) : values(count), velocities(count), targets_(2 * count) {
        random_source random{1};
        for (size_t i = 0; i < count; i++) {
            frequencies.push_back(random_float(&random, 1, 4));
            dampings.push_back(random_float(&random, 0.3F, 1.2F));
        }
        for (float& target : targets_) {
            target = random_float(&random, -1, 1);
        }
    }

    double items() const override { return static_cast<double>(values.size()); }
    std::vector<float> result() override { return values; }

protected:
    const float* next_targets() { return &targets_[frame_++ / 30 % 2 * values.size()]; }

    std::vector<float> values;
    std::vector<float> velocities;
    std::vector<float> frequencies;
    std::vector<float> dampings;

private:
    std::vector<float> targets_;
    size_t frame_ = 0;
};

class PlainSprings final : public Springs {
public:
    using Springs::Springs;

    void iterate() override {
        const plain_damped_springs springs{values.data(), velocities.data(), next_targets(), frequencies.data(),
                                           dampings.data()};
        plain_damped_springs_step(&springs, values.size(), 1.0F / 60);
    }
};

class BillowSprings final : public Springs {
public:
    BillowSprings(const blw_context& context, size_t count) : Springs(count) {
        const blw_spring_desc desc{1, 1};
        blw_spring* spring = nullptr;
        require(blw_spring_create(&context, &desc, &spring, &error_), error_);
        spring_.reset(spring);
    }

    void iterate() override {
        blw_spring_batch batch{};
        batch.now = BLW_TICKS_PER_SECOND / 60;
        batch.count = values.size();
        batch.targets = next_targets();
        batch.values = batch.new_values = values.data();
        batch.velocities = batch.new_velocities = velocities.data();
        batch.frequencies = frequencies.data();
        batch.dampings = dampings.data();
        require(blw_spring_evaluate(spring_.get(), &batch, &error_), error_);
    }

private:
    std::unique_ptr<blw_spring, decltype(&blw_spring_destroy)> spring_{nullptr, blw_spring_destroy};
    blw_error error_{};
};

void add_entries() {
    const std::vector<size_t> counts = {100000};
    add_billow("control/spring", counts, [](const blw_context& context, size_t count) {
        return std::make_unique<BillowSprings>(context, count);
    });
    add({"control/spring",
         "plain",
         counts,
         [](size_t count) { return std::make_unique<PlainSprings>(count); },
         {.tolerance = 2e-4, .frames = 40}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
