// control/tween: each tween moves one float with ease-in-out, over and over, with its own duration and phase.
#include "control/plain_tween.h"
#include "control/tween_engine.hpp"

namespace bench {
namespace {

class Tweens : public Engine {
public:
    explicit Tweens(size_t count) : values_(count) {
        random_source random{1};
        for (float& value : values_) {
            plain_tween& tween = tweens.emplace_back();
            tween.destination = &value;
            tween.duration = static_cast<int32_t>(random_between(&random, blw_seconds(0.5), blw_seconds(2.5)));
            tween.elapsed = static_cast<int32_t>(random_between(&random, 0, tween.duration - 1));
            tween.inverse_duration = 1.0f / static_cast<float>(tween.duration);
            tween.from = random_float(&random, -1, 1);
            tween.change = random_float(&random, -1, 1);
        }
    }

    double items() const override { return static_cast<double>(values_.size()); }
    std::vector<float> result() override { return values_; }

protected:
    std::vector<plain_tween> tweens;

private:
    std::vector<float> values_;
};

class PlainTweens final : public Tweens {
public:
    using Tweens::Tweens;
    void iterate() override { plain_tweens_advance(tweens.data(), tweens.size(), tween_step); }
};

class BillowTweens final : public Tweens {
public:
    BillowTweens(const blw_context& context, size_t count) : Tweens(count), pool_(context, count, count) {
        for (const plain_tween& tween : tweens) {
            start(tween);
        }
    }

    void iterate() override { pool_.step(); }

private:
    void start(const plain_tween& model) {
        const float to = model.from + model.change;
        blw_tween_desc desc{};
        desc.target.destination = blw_address(model.destination);
        desc.target.from = &model.from;
        desc.target.to = &to;
        desc.easing = &blw_ease_in_out;
        desc.duration = model.duration;
        desc.plays = BLW_TWEEN_ENDLESS;
        pool_.seek(pool_.start(desc), model.elapsed);
    }

    TweenPool pool_;
};

void add_entries() {
    const std::vector<size_t> counts = {100000};
    add_billow("control/tween", counts,
               [](const blw_context& context, size_t count) { return std::make_unique<BillowTweens>(context, count); });
    add({"control/tween",
         "plain",
         counts,
         [](size_t count) { return std::make_unique<PlainTweens>(count); },
         {.tolerance = 3e-5, .frames = 40}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
