// What the tween benchmarks share.
#ifndef BENCH_CONTROL_TWEEN_ENGINE_HPP
#define BENCH_CONTROL_TWEEN_ENGINE_HPP

#include "bench.hpp"
#include "billow/ease.h"
#include "billow/sequence.h"
#include "scenes/random.h"

namespace bench {

constexpr int32_t tween_step = BLW_TICKS_PER_SECOND / 60;

// A pool and its driver.
class TweenPool {
public:
    TweenPool(const blw_context& context, size_t tweens, size_t channels) {
        blw_tween_pool_desc pool_desc{};
        pool_desc.capacity = static_cast<uint32_t>(tweens);
        pool_desc.channel_capacity = static_cast<uint32_t>(channels);
        blw_tween_pool* pool = nullptr;
        check(blw_tween_pool_create(&context, &pool_desc, &pool, &error));
        pool_.reset(pool);

        blw_driver_desc driver_desc = blw_driver_defaults();
        driver_desc.capacity = pool_desc.capacity;
        blw_driver* driver = nullptr;
        check(blw_driver_create(&context, &driver_desc, &driver, &error));
        driver_.reset(driver);
    }

    blw_tween_pool* get() const { return pool_.get(); }
    blw_driver* driver() const { return driver_.get(); }
    void check(blw_result result) const { require(result, error); }
    void step() { check(blw_driver_step(driver_.get(), tween_step, &error)); }
    void seek(blw_tween tween, blw_time time) { check(blw_tween_seek(get(), tween, time, &error)); }

    blw_tween start(const blw_tween_desc& desc) {
        blw_tween tween;
        check(blw_tween_start(get(), driver_.get(), &desc, &tween, &error));
        return tween;
    }

    void play_and_track(blw_tween tween) {
        check(blw_tween_play(get(), tween, &error));
        blw_driver_track(driver_.get(), blw_tween_player(get(), tween), &error);
    }

    blw_error error{};

private:
    std::unique_ptr<blw_tween_pool, decltype(&blw_tween_pool_destroy)> pool_{nullptr, blw_tween_pool_destroy};
    std::unique_ptr<blw_driver, decltype(&blw_driver_destroy)> driver_{nullptr, blw_driver_destroy};
};

} // namespace bench

#endif
