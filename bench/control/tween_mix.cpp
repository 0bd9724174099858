// control/tween_mix: a game's tweens. They move floats, positions, colours and rotations, by six easings. A quarter
// have a speed of their own, and a fifth a resolver. Three in ten go there and back for ever. The others last 0.5
// to 2.5 s, call back, and are replaced after the step by one to a new end, which is timed too.
#include "control/plain_tween.h"
#include "control/tween_engine.hpp"

#include <array>
#include <cmath>

namespace bench {
namespace {

using Value = std::array<float, 4>;

struct Entity {
    blw_value_type type;
    uint8_t floats;
    uint8_t easing;
    bool is_resolved;
    bool endless;
    float speed;
    random_source random; // Its own, so that the order of completions does not matter.
};

void* find_value(void* column, uint64_t key) {
    return static_cast<Value*>(column) + key;
}

class Mix : public Engine {
public:
    explicit Mix(size_t count) : values(count, Value{0, 0, 0, 1}) {
        constexpr blw_value_type types[] = {BLW_TYPE_FLOAT, BLW_TYPE_FLOAT, BLW_TYPE_FLOAT, BLW_TYPE_FLOAT,
                                            BLW_TYPE_VEC2,  BLW_TYPE_VEC2,  BLW_TYPE_VEC3,  BLW_TYPE_VEC3,
                                            BLW_TYPE_VEC4,  BLW_TYPE_QUAT};
        constexpr uint8_t floats[] = {1, 1, 1, 1, 2, 2, 3, 3, 4, 4};
        constexpr float speeds[] = {0.5F, 0.75F, 1.5F, 2};
        random_source random{1};
        for (size_t i = 0; i < count; i++) {
            const uint32_t type = random_below(&random, std::size(types));
            entities.push_back({types[type], floats[type],
                                static_cast<uint8_t>(random_below(&random, PLAIN_SINE_IN_OUT + 1)),
                                random_below(&random, 5) == 0, random_below(&random, 10) < 3,
                                random_below(&random, 4) == 0 ? speeds[random_below(&random, std::size(speeds))] : 1,
                                random_source{i + 1}});
        }
    }

    void iterate() final {
        step();
        for (const uint32_t i : completed) {
            start_next(i, blw_seconds(0.5));
        }
        completed.clear();
    }

    double items() const final { return static_cast<double>(values.size()); }
    std::vector<float> result() final {
        std::vector<float> floats;
        for (const Value& value : values) {
            floats.insert(floats.end(), value.begin(), value.end());
        }
        return floats;
    }

protected:
    virtual void step() = 0;
    virtual void start(uint32_t i, const Value& to, int32_t duration) = 0;

    // The first may be short, as if they had begun earlier.
    void start_all() {
        for (uint32_t i = 0; i < entities.size(); i++) {
            start_next(i, entities[i].endless ? blw_seconds(0.5) : tween_step);
        }
    }

    std::vector<Value> values;
    std::vector<Entity> entities;
    std::vector<uint32_t> completed;

private:
    void start_next(uint32_t i, blw_time shortest) {
        random_source* random = &entities[i].random;
        Value to;
        float square = 0;
        for (float& component : to) {
            component = random_float(random, 0.1F, 1);
            square += component * component;
        }
        const float scale = 1 / std::sqrt(square);
        for (float& component : to) {
            component *= scale;
        }
        start(i, to, static_cast<int32_t>(random_between(random, shortest, blw_seconds(2.5))));
    }
};

class PlainMix final : public Mix {
public:
    explicit PlainMix(size_t count) : Mix(count), tweens_(count) { start_all(); }

private:
    void step() override {
        const auto note = [](uint32_t key, void* list) { static_cast<std::vector<uint32_t>*>(list)->push_back(key); };
        count_ = plain_mixed_advance(tweens_.data(), count_, tween_step, note, &completed);
    }

    void start(uint32_t i, const Value& to, int32_t duration) override {
        const Entity& entity = entities[i];
        plain_mixed_tween& tween = tweens_[count_++];
        tween.destination = &values[entity.is_resolved ? 0 : i];
        tween.resolve = entity.is_resolved ? find_value : nullptr;
        tween.key = i;
        tween.elapsed = 0;
        tween.duration = duration;
        tween.speed = entity.speed;
        tween.easing = entity.easing;
        tween.floats = entity.floats;
        tween.is_rotation = entity.type == BLW_TYPE_QUAT;
        tween.endless = entity.endless;
        plain_mixed_start(&tween, to.data());
    }

    std::vector<plain_mixed_tween> tweens_;
    size_t count_ = 0;
};

class BillowMix final : public Mix {
public:
    BillowMix(const blw_context& context, size_t count) : Mix(count), pool_(context, count, 3 * count + 4) {
        start_all();
    }

private:
    void step() override {
        stepping = this;
        pool_.step();
    }

    void start(uint32_t i, const Value& to, int32_t duration) override {
        static const blw_easing* const easings[] = {nullptr,
                                                    &blw_ease_in_out,
                                                    &blw_ease_quad_out,
                                                    &blw_ease_cubic_in_out,
                                                    &blw_ease_back_out,
                                                    &blw_ease_sine_in_out};
        const Entity& entity = entities[i];
        blw_tween_desc desc{};
        desc.target.destination =
            entity.is_resolved ? blw_resolved(find_value, values.data(), i) : blw_address(&values[i]);
        desc.target.type = entity.type;
        desc.target.to = to.data();
        desc.easing = easings[entity.easing];
        desc.duration = duration;
        desc.speed = entity.speed;
        desc.plays = entity.endless ? BLW_TWEEN_ENDLESS : 1;
        desc.yoyo = entity.endless;
        desc.auto_release = true;
        desc.user = &values[i];
        desc.on_complete = [](blw_tween_pool*, blw_tween, void* value) {
            stepping->completed.push_back(static_cast<uint32_t>(static_cast<Value*>(value) - stepping->values.data()));
        };
        pool_.start(desc);
    }

    static inline BillowMix* stepping = nullptr; // A callback's user pointer is its value.
    TweenPool pool_;
};

void add_entries() {
    const std::vector<size_t> counts = {10000, 100000};
    add_billow("control/tween_mix", counts,
               [](const blw_context& context, size_t count) { return std::make_unique<BillowMix>(context, count); });
    add({"control/tween_mix",
         "plain",
         counts,
         [](size_t count) { return std::make_unique<PlainMix>(count); },
         {.tolerance = 1e-4, .frames = 40}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
