// control/playback: the work of sample/eased8, as a playback an entity, each with one binding.
#include "billow/playback.h"
#include "sample/workloads.hpp"

namespace bench {
namespace {

class Playbacks final : public sample::Sampler {
public:
    Playbacks(const blw_context& context, size_t count)
        : Sampler(sample::eased8(), count), timeline_(sample::bake(context, sample::eased8())) {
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
        for (size_t i = 0; i < count; i++) {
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
};

void add_entries() {
    const std::vector<size_t> counts = {100000};
    add_billow("control/playback", counts,
               [](const blw_context& context, size_t count) { return std::make_unique<Playbacks>(context, count); });
    add({"control/playback",
         "plain",
         counts,
         [](size_t count) { return sample::make_plain(sample::eased8(), count); },
         {.tolerance = 1e-4}});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench
