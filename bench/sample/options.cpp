// The track types and batch options that the main workloads leave out, so that every sampling kernel is measured.
#include "billow/curve.h"
#include "billow/timeline_builder.h"
#include "sample/workloads.hpp"
#include "scenes/random.h"

#include <array>

namespace bench::sample {
namespace {

// Eight eased keys on one track.
Timeline typed_track(const blw_context& context, blw_value_type type, size_t size) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&context);
    const blw_track_desc desc{"value", type, size, nullptr};
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, nullptr), blw_add_track(builder, &desc));
    random_source random{1};
    for (int32_t i = 0; i < 8; i++) {
        std::array<float, 4> floats{};
        for (float& component : floats) {
            component = random_float(&random, -1, 1);
        }
        const int32_t whole = i * i * 10;
        const bool is_whole = type == BLW_TYPE_INT || type == BLW_TYPE_DISCRETE;
        blw_key_value(keys, is_whole ? static_cast<const void*>(&whole) : floats.data(),
                      blw_seconds(random_float(&random, 0.2f, 0.8f)),
                      type == BLW_TYPE_DISCRETE ? nullptr : &blw_ease_in_out);
    }
    blw_timeline* timeline = nullptr;
    blw_error error{};
    const blw_result result = blw_timeline_bake(builder, &timeline, &error);
    blw_timeline_builder_destroy(builder);
    require(result, error);
    return {timeline, blw_timeline_destroy};
}

enum class Path {
    starts,
    speeds,
    packed
};

class Variant final : public Sampler {
public:
    Variant(Timeline timeline, Path path, size_t count)
        : Sampler(eased8(), count), timeline_(std::move(timeline)), path_(path),
          track_(blw_timeline_track_info(timeline_.get(), 0)), values_(count * track_.size / sizeof(float)),
          samples_(count) {
        random_source random{2};
        while (speeds_.size() < count) {
            speeds_.push_back(random_float(&random, 0.5f, 2));
        }
    }

    void iterate() override {
        blw_batch batch{};
        batch.now = next_frame();
        batch.count = started.size();
        batch.started = started.data();
        batch.wrap = BLW_LOOP;
        batch.speeds = path_ == Path::speeds ? speeds_.data() : nullptr;
        blw_error error;
        if (path_ == Path::packed) {
            require(blw_timeline_pack(timeline_.get(), &batch, samples_.data(), 0, &error), error);
            batch = {};
            batch.count = samples_.size();
            batch.samples = samples_.data();
        }
        const blw_output output{0, values_.data(), 0};
        require(blw_timeline_sample(timeline_.get(), &batch, &output, 1, &error), error);
    }

    // An int's bits, read as a float, differ when the ints do.
    std::vector<float> result() override { return values_; }

private:
    Timeline timeline_;
    Path path_;
    blw_track_info track_;
    std::vector<float> values_;
    std::vector<blw_sample> samples_;
    std::vector<float> speeds_;
};

class Curve final : public Engine {
public:
    Curve(const blw_context& context, size_t count) : values_(count) {
        const blw_curve_desc desc{&blw_ease_elastic_out};
        blw_curve* curve = nullptr;
        blw_error error{};
        require(blw_curve_create(&context, &desc, &curve, &error), error);
        curve_.reset(curve);
        random_source random{3};
        while (inputs_.size() < count) {
            inputs_.push_back(random_float(&random, 0, 1));
        }
    }

    void iterate() override {
        const blw_curve_batch batch{0, inputs_.size(), inputs_.data(), 0, values_.data(), 0};
        blw_error error;
        require(blw_curve_evaluate(curve_.get(), &batch, &error), error);
    }

    double items() const override { return static_cast<double>(inputs_.size()); }
    std::vector<float> result() override { return values_; }

private:
    std::unique_ptr<blw_curve, decltype(&blw_curve_destroy)> curve_{nullptr, blw_curve_destroy};
    std::vector<float> inputs_;
    std::vector<float> values_;
};

void add_typed(const std::string& workload, blw_value_type type, size_t size) {
    add_billow(workload, {10000}, [type, size](const blw_context& context, size_t count) {
        return std::make_unique<Variant>(typed_track(context, type, size), Path::starts, count);
    });
}

void add_path(const std::string& workload, Path path) {
    add_billow(workload, {10000}, [path](const blw_context& context, size_t count) {
        return std::make_unique<Variant>(bake(context, eased8()), path, count);
    });
}

void add_entries() {
    add_typed("sample/vec3", BLW_TYPE_VEC3, 0);
    add_typed("sample/quat", BLW_TYPE_QUAT, 0);
    add_typed("sample/int", BLW_TYPE_INT, 0);
    add_typed("sample/discrete", BLW_TYPE_DISCRETE, sizeof(int32_t));
    add_path("sample/speeds", Path::speeds);
    add_path("sample/packed", Path::packed);
    add_billow("ease/elastic", {10000},
               [](const blw_context& context, size_t count) { return std::make_unique<Curve>(context, count); });
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::sample
