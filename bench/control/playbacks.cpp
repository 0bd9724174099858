// control/playback: the work of sample/eased8, as a playback an entity, each with one binding. control/playback_tracks
// takes the values from 256 copies of the track in turn, and control/playback_duration gives the clip's length as a
// duration. control/playback_events has the same keys, all with one easing, and delivers two events a loop.
#include "billow/ease.h"
#include "billow/playback.h"
#include "billow/timeline_builder.h"
#include "sample/workloads.hpp"

#include <algorithm>

namespace bench {
namespace {

struct Options {
    size_t tracks = 1;
    bool has_events = false;
    bool has_duration = false;
};

sample::Timeline bake_with_events(const blw_context& context, const sample::Track& keys) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&context);
    const blw_clip clip = blw_add_clip(builder, nullptr);
    blw_chain* chain = blw_key_track(builder, clip, blw_add_float_track(builder, "x", 0));
    blw_time last = 0;
    for (const sample::Key& key : keys) {
        blw_key(chain, key.value, key.time - last, &blw_ease_bounce_out);
        last = key.time;
    }
    blw_add_event(builder, clip, last / 4, 0);
    blw_add_event(builder, clip, last * 3 / 4, 1);
    blw_timeline* timeline = nullptr;
    blw_error error{};
    const blw_result result = blw_timeline_bake(builder, &timeline, &error);
    blw_timeline_builder_destroy(builder);
    require(result, error);
    return {timeline, blw_timeline_destroy};
}

sample::Timeline bake(const blw_context& context, Options options) {
    sample::Workload workload = sample::eased8();
    const sample::Track keys = workload.clips[0][0];
    workload.clips[0].resize(options.tracks, keys);
    return options.has_events ? bake_with_events(context, keys) : sample::bake(context, workload);
}

void count_event(blw_task /*playback*/, const blw_event* /*event*/, void* count) {
    ++*static_cast<size_t*>(count);
}

class Playbacks final : public sample::Sampler {
public:
    Playbacks(const blw_context& context, size_t count, Options options)
        : Sampler(sample::eased8(), count), timeline_(bake(context, options)) {
        blw_scheduler_desc scheduler_desc{};
        scheduler_desc.capacity = static_cast<uint32_t>(count);
        blw_scheduler* scheduler = nullptr;
        require(blw_scheduler_create(&context, &scheduler_desc, &scheduler, &error_), error_);
        scheduler_.reset(scheduler);

        const blw_playback_pool_desc pool_desc{scheduler_desc.capacity, scheduler_desc.capacity};
        blw_playback_pool* pool = nullptr;
        require(blw_playback_pool_create(scheduler, &pool_desc, &pool, &error_), error_);
        pool_.reset(pool);

        blw_playback_desc desc{};
        desc.timeline = timeline_.get();
        desc.wrap = BLW_LOOP;
        desc.has_start = true;
        desc.duration = options.has_duration ? blw_timeline_clip_info(desc.timeline, 0).length : 0;
        desc.on_event = options.has_events ? count_event : nullptr;
        desc.user = &events_;
        desc.skip_past_events = true;
        // The first frame's step would otherwise take in 30 days of events.
        require(blw_scheduler_step(scheduler, *std::max_element(started.begin(), started.end()), &error_), error_);
        for (size_t i = 0; i < count; i++) {
            desc.binding.track = static_cast<blw_track>(i % options.tracks);
            desc.binding.destination = blw_address(&outputs[0][i * step]);
            desc.start = started[i];
            require(blw_playback_start(pool, &desc, nullptr, &error_), error_);
        }
    }

    void iterate() override {
        const blw_time elapsed = next_frame() - blw_scheduler_now(scheduler_.get());
        require(blw_scheduler_step(scheduler_.get(), elapsed, &error_), error_);
    }

private:
    sample::Timeline timeline_;
    std::unique_ptr<blw_scheduler, decltype(&blw_scheduler_destroy)> scheduler_{nullptr, blw_scheduler_destroy};
    std::unique_ptr<blw_playback_pool, decltype(&blw_playback_pool_destroy)> pool_{nullptr, blw_playback_pool_destroy};
    blw_error error_{};
    size_t events_ = 0;
};

void add_entries() {
    const std::vector<size_t> counts = {100000};
    const auto billow = [](Options options) -> BillowFactory {
        return [options](const blw_context& context, size_t count) {
            return std::make_unique<Playbacks>(context, count, options);
        };
    };
    add_billow("control/playback", counts, billow({}));
    add_billow("control/playback_events", counts, billow({.has_events = true}));
    add_billow("control/playback_tracks", counts, billow({.tracks = 256}));
    add_billow("control/playback_duration", counts, billow({.has_duration = true}));
    add({"control/playback",
         "plain",
         counts,
         [](size_t count) { return sample::make_plain(sample::eased8(), count); },
         {.tolerance = 1e-4}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
