// The billow, plain and floor engines of the sample/* workloads.
#include "sample/workloads.hpp"

#include <deque>

namespace bench::sample {
namespace {

class Billow final : public Sampler {
public:
    Billow(const blw_context& context, const Workload& workload, size_t count)
        : Sampler(workload, count), timeline_(bake(context, workload)) {
        for (blw_track track = 0; track < outputs.size(); track++) {
            outputs_.push_back({track, outputs[track], step * sizeof(float)});
        }
    }

    void iterate() override {
        blw_batch batch{};
        batch.now = next_frame();
        batch.count = started.size();
        batch.started = started.data();
        batch.clips = clips.empty() ? nullptr : clips.data();
        batch.wrap = BLW_LOOP;
        blw_error error;
        require(blw_timeline_sample(timeline_.get(), &batch, outputs_.data(), outputs_.size(), &error), error);
    }

    std::map<std::string, double> counters() override {
        return {{"baked_bytes", static_cast<double>(blw_timeline_bytes(timeline_.get()))}};
    }

private:
    Timeline timeline_;
    std::vector<blw_output> outputs_;
};

class Plain final : public Sampler {
public:
    Plain(const Workload& workload, size_t count, void (*run)(const plain_batch*))
        : Sampler(workload, count), run_(run) {
        for (const Clip& clip : workload.clips) {
            for (const Track& track : clip) {
                add_track(track);
            }
        }
    }

    void iterate() override {
        const plain_batch batch{next_frame(),   started.size(), started.data(), clips.empty() ? nullptr : clips.data(),
                                tracks_.data(), outputs.size(), outputs.data(), step};
        run_(&batch);
    }

private:
    void add_track(const Track& keys) {
        std::vector<int32_t>& starts = starts_.emplace_back();
        std::vector<plain_segment>& segments = segments_.emplace_back();
        for (size_t i = 1; i < keys.size(); i++) {
            const Key& from = keys[i - 1];
            starts.push_back(static_cast<int32_t>(from.time));
            segments.push_back({1.0f / static_cast<float>(keys[i].time - from.time), from.value,
                                keys[i].value - from.value, keys[i].easing});
        }
        tracks_.push_back({starts.data(), segments.data(), static_cast<uint32_t>(starts.size()), keys.back().time});
    }

    void (*run_)(const plain_batch*);
    std::deque<std::vector<int32_t>> starts_;
    std::deque<std::vector<plain_segment>> segments_;
    std::vector<plain_track> tracks_;
};

void add_entries() {
    for (const Workload& workload : workloads()) {
        add_billow(workload.name, counts(), [workload](const blw_context& context, size_t count) {
            return make_billow(context, workload, count);
        });
        add({workload.name,
             "plain",
             counts(),
             [workload](size_t count) { return make_plain(workload, count); },
             {.tolerance = 1e-4}});
        add({workload.name,
             "floor",
             counts(),
             [workload](size_t count) { return std::make_unique<Plain>(workload, count, plain_floor); },
             {.enabled = false}});
    }
}

const Registration registration(add_entries);

} // namespace

std::unique_ptr<Engine> make_billow(const blw_context& context, const Workload& workload, size_t count) {
    return std::make_unique<Billow>(context, workload, count);
}

std::unique_ptr<Engine> make_plain(const Workload& workload, size_t count) {
    return std::make_unique<Plain>(workload, count, plain_sample);
}

} // namespace bench::sample
