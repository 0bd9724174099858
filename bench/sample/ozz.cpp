// The sample/* workloads on ozz-animation's float tracks. It has no easing, so it runs the same keys linearly.
#include "sample/workloads.hpp"

#include <ozz/animation/offline/raw_track.h>
#include <ozz/animation/offline/track_builder.h>
#include <ozz/animation/runtime/track.h>
#include <ozz/animation/runtime/track_sampling_job.h>

#include <stdexcept>

namespace bench::sample {
namespace {

class Ozz final : public Sampler {
public:
    Ozz(const Workload& workload, size_t count) : Sampler(workload, count) {
        for (const Clip& clip : workload.clips) {
            const blw_time length = clip[0].back().time;
            lengths_.push_back({length, 1.0f / static_cast<float>(length)});
            for (const Track& keys : clip) {
                add_track(keys, static_cast<double>(length));
            }
        }
    }

    void iterate() override {
        const blw_time now = next_frame();
        const size_t track_count = outputs.size();
        ozz::animation::FloatTrackSamplingJob job;
        for (size_t i = 0; i < started.size(); i++) {
            const size_t clip = clips.empty() ? 0 : clips[i];
            job.ratio = static_cast<float>((now - started[i]) % lengths_[clip].length) * lengths_[clip].inverse;
            for (size_t track = 0; track < track_count; track++) {
                job.track = tracks_[clip * track_count + track].get();
                job.result = &outputs[track][i * step];
                job.Run();
            }
        }
    }

private:
    struct Length {
        blw_time length;
        float inverse;
    };

    void add_track(const Track& keys, double length) {
        namespace offline = ozz::animation::offline;
        offline::RawFloatTrack raw;
        for (const Key& key : keys) {
            raw.keyframes.push_back({offline::RawTrackInterpolation::kLinear,
                                     static_cast<float>(static_cast<double>(key.time) / length), key.value});
        }
        tracks_.push_back(offline::TrackBuilder()(raw));
        if (!tracks_.back()) {
            throw std::runtime_error("ozz refused the track");
        }
    }

    std::vector<Length> lengths_;
    std::vector<ozz::unique_ptr<ozz::animation::FloatTrack>> tracks_;
};

void add_entries() {
    for (const Workload& workload : workloads()) {
        // Its time is a float ratio, which is good to about a ten-thousandth of a segment at 1,024 keys.
        const Check check{.tolerance = 1e-3,
                          .reference = [workload](size_t count) { return make_billow({}, linear(workload), count); }};
        add({workload.name, "ozz", counts(),
             [workload](size_t count) { return std::make_unique<Ozz>(workload, count); }, check});
    }
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::sample
