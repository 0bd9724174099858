// control/tween_*: the work of control/tween, with one option changed, so that none becomes a cliff.
#include "billow/curve.h"
#include "control/tween_engine.hpp"

#include <array>
#include <cstring>

namespace bench {
namespace {

using Value = std::array<float, 4>;
using Option = void (*)(blw_tween_desc& desc, random_source& random);

void* find_float(void* column, uint64_t key) {
    return static_cast<float*>(column) + key;
}

Value draw_value(random_source& random) {
    return {random_float(&random, -1, 1), random_float(&random, -1, 1), random_float(&random, -1, 1),
            random_float(&random, 0.1F, 1)};
}

blw_time draw_duration(random_source& random) {
    return random_between(&random, blw_seconds(0.5), blw_seconds(2.5));
}

class Floats : public Engine {
public:
    Floats(size_t count, size_t width) : values(count * width), count_(count) {}
    double items() const override { return static_cast<double>(count_); }
    std::vector<float> result() override { return values; }

protected:
    // The desc points into this engine.
    blw_tween_desc draw_tween(size_t first_float) {
        from_ = draw_value(random);
        to_ = draw_value(random);
        blw_tween_desc desc{};
        desc.target.destination = blw_address(&values[first_float]);
        desc.target.from = from_.data();
        desc.target.to = to_.data();
        desc.easing = &blw_ease_in_out;
        desc.duration = draw_duration(random);
        return desc;
    }

    std::vector<float> values;
    random_source random{1};

private:
    size_t count_;
    Value from_{};
    Value to_{};
};

class EndlessTweens : public Floats {
public:
    EndlessTweens(const blw_context& context, size_t count, size_t width, Option option)
        : Floats(count, width), pool_(context, count, count * width) {
        for (size_t i = 0; i < count; i++) {
            blw_tween_desc desc = draw_tween(i * width);
            desc.plays = BLW_TWEEN_ENDLESS;
            const blw_time phase = random_between(&random, 0, desc.duration - 1);
            option(desc, random);
            pool_.seek(pool_.start(desc), phase);
        }
    }

    void iterate() override { pool_.step(); }

private:
    TweenPool pool_;
};

class IntTweens final : public EndlessTweens {
public:
    IntTweens(const blw_context& context, size_t count)
        : EndlessTweens(context, count, 1, [](blw_tween_desc& desc, random_source&) {
              static constexpr int32_t ends[] = {-1000, 1000};
              desc.target.type = BLW_TYPE_INT;
              desc.target.from = &ends[0];
              desc.target.to = &ends[1];
          }) {}

    std::vector<float> result() override {
        std::vector<int32_t> ints(values.size());
        std::memcpy(ints.data(), values.data(), values.size() * sizeof(float));
        return {ints.begin(), ints.end()};
    }
};

// Each endless sequence moves its float through three legs. An item is the one leg that is in motion.
class Sequences final : public Floats {
public:
    Sequences(const blw_context& context, size_t count)
        : Floats(count, 1), pool_(context, (legs + 1) * count, legs * count) {
        for (size_t i = 0; i < count; i++) {
            blw_sequence_desc options{};
            options.plays = BLW_TWEEN_ENDLESS;
            blw_sequence sequence;
            pool_.check(blw_sequence_create(pool_.get(), &options, &sequence, &pool_.error));
            for (size_t leg = 0; leg < legs; leg++) {
                const blw_tween_desc desc = draw_tween(i);
                pool_.check(blw_sequence_add_tween(pool_.get(), sequence, &desc, blw_place_after(0), &pool_.error));
            }
            pool_.play_and_track(sequence);
            pool_.seek(sequence, random_between(&random, 0, blw_seconds(8)));
        }
    }

    void iterate() override { pool_.step(); }

private:
    static constexpr size_t legs = 3;
    TweenPool pool_;
};

// One sequence of fades of 0.1 s, staggered over a second, each with a callback.
class StaggeredFades final : public Floats {
public:
    StaggeredFades(const blw_context& context, size_t count) : Floats(count, 1), pool_(context, count + 1, count) {
        blw_sequence_desc options{};
        options.plays = BLW_TWEEN_ENDLESS;
        blw_sequence sequence;
        pool_.check(blw_sequence_create(pool_.get(), &options, &sequence, &pool_.error));
        for (size_t i = 0; i < count; i++) {
            blw_tween_desc desc = draw_tween(i);
            desc.duration = blw_seconds(0.1);
            desc.on_complete = [](blw_tween_pool*, blw_tween, void*) {};
            const blw_place place = blw_place_at(blw_seconds(static_cast<double>(i) / static_cast<double>(count)));
            pool_.check(blw_sequence_add_tween(pool_.get(), sequence, &desc, place, &pool_.error));
        }
        pool_.play_and_track(sequence);
    }

    void iterate() override { pool_.step(); }

private:
    TweenPool pool_;
};

// Tweens of 20 to 40 frames, so that one in 30 ends in each frame and another is started. The starts are timed too.
class Turnover final : public Floats {
public:
    Turnover(const blw_context& context, size_t count, bool has_curve)
        : Floats(count, 1), pool_(context, count, count) {
        if (has_curve) {
            const blw_easing square = blw_easing_custom([](double t, void*) { return t * t; }, nullptr);
            const blw_curve_desc desc{&square};
            blw_curve* curve = nullptr;
            pool_.check(blw_curve_create(&context, &desc, &curve, &pool_.error));
            curve_.reset(curve);
        }
        for (size_t i = 0; i < count; i++) {
            start(i, 1 + random_below(&random, 30));
        }
    }

    void iterate() override {
        pool_.step();
        std::vector<size_t>& ended = ending_[++frame_ % ending_.size()];
        for (const size_t i : ended) {
            start(i, 20 + random_below(&random, 21));
        }
        ended.clear();
    }

private:
    void start(size_t i, size_t frames) {
        const float to = random_float(&random, -1, 1);
        blw_tween_desc desc{};
        desc.target.destination = blw_address(&values[i]);
        desc.target.to = &to;
        desc.easing = curve_ ? nullptr : &blw_ease_in_out;
        desc.curve = curve_.get();
        desc.duration = static_cast<blw_time>(frames) * tween_step;
        desc.auto_release = true;
        pool_.start(desc);
        ending_[(frame_ + frames) % ending_.size()].push_back(i);
    }

    TweenPool pool_;
    std::unique_ptr<blw_curve, decltype(&blw_curve_destroy)> curve_{nullptr, blw_curve_destroy};
    std::array<std::vector<size_t>, 64> ending_;
    size_t frame_ = 0;
};

constexpr size_t crowd = 100000;

void add_option(const std::string& name, size_t width, Option option) {
    add_billow("control/tween_" + name, {crowd}, [=](const blw_context& context, size_t count) {
        return std::make_unique<EndlessTweens>(context, count, width, option);
    });
}

template <typename Workload, typename... Options>
void add_workload(const std::string& name, size_t items, Options... options) {
    add_billow("control/tween_" + name, {items}, [=](const blw_context& context, size_t count) {
        return std::make_unique<Workload>(context, count, options...);
    });
}

void add_entries() {
    add_option("speeds", 1,
               [](blw_tween_desc& desc, random_source& random) { desc.speed = random_float(&random, 0.5F, 2); });
    add_option("long", 1, [](blw_tween_desc& desc, random_source&) { desc.duration *= 200; });
    add_option("yoyo", 1, [](blw_tween_desc& desc, random_source&) { desc.yoyo = true; });
    add_option("vec3", 3, [](blw_tween_desc& desc, random_source&) { desc.target.type = BLW_TYPE_VEC3; });
    add_option("rotation", 4, [](blw_tween_desc& desc, random_source&) { desc.target.type = BLW_TYPE_QUAT; });
    add_option("resolved", 1, [](blw_tween_desc& desc, random_source&) {
        desc.target.destination = blw_resolved(find_float, desc.target.destination.data, 0);
    });
    add_option("easings", 1, [](blw_tween_desc& desc, random_source& random) {
        const blw_easing* easings[] = {nullptr, &blw_ease_in_out, &blw_ease_back_out, &blw_ease_elastic_out,
                                       &blw_ease_bounce_out};
        desc.easing = easings[random_below(&random, std::size(easings))];
    });
    add_option("repeat_delay", 1, [](blw_tween_desc& desc, random_source&) { desc.repeat_delay = blw_seconds(0.5); });
    add_option("spring", 1, [](blw_tween_desc& desc, random_source& random) {
        desc.motion = BLW_MOTION_SPRING;
        desc.frequency = random_float(&random, 1, 4);
        desc.damping = random_float(&random, 0.3F, 1.2F);
        desc.duration = 0;
        desc.easing = nullptr;
    });
    add_option("shake", 1, [](blw_tween_desc& desc, random_source& random) {
        desc.motion = BLW_MOTION_SHAKE;
        desc.frequency = 20;
        desc.seed = random_below(&random, 1000);
        desc.target.from = nullptr;
    });
    add_workload<IntTweens>("int", crowd);
    add_workload<Sequences>("sequences", crowd);
    add_workload<StaggeredFades>("callbacks", 5000);
    add_workload<Turnover>("turnover", crowd, false);
    add_workload<Turnover>("curve", crowd, true);
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
