// The track types and batch options that the main workloads leave out, so that every sampling kernel is measured.
#include "billow/curve.h"
#include "billow/timeline_builder.h"
#include "sample/workloads.hpp"
#include "scenes/random.h"

#include <algorithm>
#include <array>

namespace bench::sample {
namespace {

Timeline finish(blw_timeline_builder* builder) {
    blw_timeline* timeline = nullptr;
    blw_error error{};
    const blw_result result = blw_timeline_bake(builder, &timeline, &error);
    blw_timeline_builder_destroy(builder);
    require(result, error);
    return {timeline, blw_timeline_destroy};
}

struct Keys {
    int32_t count = 8;
    const blw_easing* easing = &blw_ease_in_out;
};

// One clip that keys one track.
Timeline typed_track(const blw_context& context, blw_value_type type, size_t size, Keys shape) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&context);
    const blw_track_desc desc{"value", type, size, nullptr};
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, nullptr), blw_add_track(builder, &desc));
    random_source random{1};
    for (int32_t i = 0; i < shape.count; i++) {
        std::array<float, 4> floats{};
        for (float& component : floats) {
            component = random_float(&random, -1, 1);
        }
        const int32_t whole = i * i * 10;
        const bool is_whole = type == BLW_TYPE_INT || type == BLW_TYPE_DISCRETE;
        blw_key_value(keys, is_whole ? static_cast<const void*>(&whole) : floats.data(),
                      blw_seconds(random_float(&random, 0.2f, 0.8f)),
                      type == BLW_TYPE_DISCRETE ? nullptr : shape.easing);
    }
    return finish(builder);
}

// Every clip has two events, and a tenth of them key the track.
Timeline many_clips(const blw_context& context, uint32_t clip_count) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&context);
    const blw_track track = blw_add_float_track(builder, "value", 0);
    for (blw_clip clip = 0; clip < clip_count; clip++) {
        blw_set_clip_length(builder, blw_add_clip(builder, nullptr), blw_seconds(2) + clip);
        blw_add_event(builder, clip, blw_seconds(0.5), 0);
        blw_add_event(builder, clip, blw_seconds(1.5), 1);
        if (clip % 10 == 0) {
            blw_chain* keys = blw_key_track(builder, clip, track);
            blw_key(keys, 1, 0, nullptr);
            blw_key(keys, 2, blw_seconds(2), &blw_ease_in_out);
        }
    }
    return finish(builder);
}

constexpr blw_time unix_now = 1800000000 * BLW_TICKS_PER_SECOND;

enum class Path {
    starts,
    speeds,
    packed,
    playheads,
    wraps,
    unix_time,  // `now` is in 2027, and the starts are in 1970.
    unix_mixed, // The same, but every other start is recent.
    single,     // A call for each entity.
    listed,     // Through a shuffled index list.
    clips,
    events
};

class Variant final : public Sampler {
public:
    Variant(Timeline timeline, Path path, size_t count)
        : Sampler(eased8(), count), timeline_(std::move(timeline)), path_(path),
          track_(blw_timeline_track_info(timeline_.get(), 0)), values_(count * track_.size / sizeof(float)),
          samples_(count), events_(count) {
        random_source random{2};
        while (speeds_.size() < count) {
            speeds_.push_back(random_float(&random, 0.5f, 2));
        }
        for (uint32_t i = 0; i < count; i++) {
            started[i] += path == Path::unix_mixed && i % 2 == 0 ? unix_now : 0;
            playheads_.push_back({started[i], random_between(&random, 0, blw_seconds(4)), speeds_[i]});
            wraps_.push_back(static_cast<blw_wrap>(random_below(&random, BLW_CLAMP + 1)));
            clips.push_back(random_below(&random, blw_timeline_clip_count(timeline_.get())));
            indices_.push_back(i);
            std::swap(indices_[i], indices_[random_below(&random, i + 1)]);
        }
    }

    void iterate() override {
        blw_batch batch = next_batch();
        blw_error error;
        if (path_ == Path::events) {
            blw_event_list list{events_.data(), events_.size(), 0, 0};
            require(blw_timeline_events(timeline_.get(), &batch, batch.now - blw_frames(1, 60), &list, &error), error);
            std::for_each_n(events_.begin(), list.count, [&](const blw_event& event) { values_[event.entity]++; });
            return;
        }
        if (path_ == Path::packed) {
            require(blw_timeline_pack(timeline_.get(), &batch, samples_.data(), 0, &error), error);
            batch = {};
            batch.count = samples_.size();
            batch.samples = samples_.data();
        }
        const blw_output output{0, values_.data(), 0};
        for (; batch.first < started.size(); batch.first += batch.count) {
            require(blw_timeline_sample(timeline_.get(), &batch, &output, 1, &error), error);
        }
    }

    // An int's bits, read as a float, differ when the ints do.
    std::vector<float> result() override { return values_; }

private:
    blw_batch next_batch() {
        blw_batch batch{};
        batch.now = next_frame() + (path_ == Path::unix_time || path_ == Path::unix_mixed ? unix_now : 0);
        batch.count = path_ == Path::single ? 1 : started.size();
        batch.started = path_ == Path::playheads ? nullptr : started.data();
        batch.playheads = path_ == Path::playheads ? playheads_.data() : nullptr;
        batch.clips = path_ == Path::clips || path_ == Path::events ? clips.data() : nullptr;
        batch.wrap = BLW_LOOP;
        batch.wraps = path_ == Path::wraps ? wraps_.data() : nullptr;
        batch.speeds = path_ == Path::speeds ? speeds_.data() : nullptr;
        batch.indices = path_ == Path::listed ? indices_.data() : nullptr;
        batch.entity_count = started.size();
        return batch;
    }

    Timeline timeline_;
    Path path_;
    blw_track_info track_;
    std::vector<float> values_;
    std::vector<blw_sample> samples_;
    std::vector<blw_event> events_;
    std::vector<float> speeds_;
    std::vector<blw_playhead> playheads_;
    std::vector<blw_wrap> wraps_;
    std::vector<uint32_t> indices_;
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

void add_typed(const std::string& workload, blw_value_type type, size_t size, Keys keys = {}) {
    add_billow(workload, {10000}, [type, size, keys](const blw_context& context, size_t count) {
        return std::make_unique<Variant>(typed_track(context, type, size, keys), Path::starts, count);
    });
}

void add_path(const std::string& workload, Path path) {
    add_billow(workload, {10000}, [path](const blw_context& context, size_t count) {
        return std::make_unique<Variant>(bake(context, eased8()), path, count);
    });
}

void add_clips(const std::string& workload, Path path, uint32_t clip_count) {
    add_billow(workload, {10000}, [path, clip_count](const blw_context& context, size_t count) {
        return std::make_unique<Variant>(many_clips(context, clip_count), path, count);
    });
}

void add_entries() {
    add_typed("sample/vec2", BLW_TYPE_VEC2, 0);
    add_typed("sample/vec3", BLW_TYPE_VEC3, 0);
    add_typed("sample/vec3_linear", BLW_TYPE_VEC3, 0, {7, nullptr});
    add_typed("sample/vec4", BLW_TYPE_VEC4, 0);
    add_typed("sample/quat", BLW_TYPE_QUAT, 0);
    add_typed("sample/int", BLW_TYPE_INT, 0);
    add_typed("sample/discrete", BLW_TYPE_DISCRETE, sizeof(int32_t));
    add_path("sample/speeds", Path::speeds);
    add_path("sample/packed", Path::packed);
    add_path("sample/playheads", Path::playheads);
    add_path("sample/wraps", Path::wraps);
    add_path("sample/unix_time", Path::unix_time);
    add_path("sample/unix_mixed", Path::unix_mixed);
    add_path("sample/single", Path::single);
    add_path("sample/listed", Path::listed);
    add_clips("sample/sparse", Path::clips, 640);
    add_clips("sample/events", Path::events, 8);
    add_billow("ease/elastic", {10000},
               [](const blw_context& context, size_t count) { return std::make_unique<Curve>(context, count); });
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::sample
