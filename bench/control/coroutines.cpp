// control/resume: each coroutine counts and yields. control/asleep: each is in a long timed wait. control/awaiting:
// all await one future. control/snapshot_after_burst: all but ten have been stopped, and a frame saves and restores.
#include "bench.hpp"

#include "billow/coroutine.h"

#include <coroutine>
#include <exception>

namespace {

const std::vector<size_t> COUNTS = {100000};
const blw_time STEP = BLW_TICKS_PER_SECOND / 60;

struct Counter {
    uint32_t count;
    uint32_t index;
};

struct Waiter {
    Counter counter;
    blw_future* future;
};

blw_yield count_and_yield(blw_coroutine* co, void* state) {
    Counter* my = static_cast<Counter*>(state);
    BLW_BEGIN(co);
    for (;;) {
        my->count++;
        BLW_YIELD(co);
    }
    BLW_END(co);
}

// Each wakes at its own time, from 1,000 to 2,000 days on: later than any run's last step.
blw_yield count_and_sleep(blw_coroutine* co, void* state) {
    Counter* my = static_cast<Counter*>(state);
    BLW_BEGIN(co);
    for (;;) {
        my->count++;
        BLW_WAIT(co, blw_seconds(86400.0 * (1000 + my->index % 1000)));
    }
    BLW_END(co);
}

blw_yield count_and_await(blw_coroutine* co, void* state) {
    Waiter* my = static_cast<Waiter*>(state);
    BLW_BEGIN(co);
    my->counter.count++;
    BLW_AWAIT_FUTURE(co, my->future);
    BLW_END(co);
}

class Billow : public bench::Engine {
public:
    Billow(size_t count, blw_body* body) : tasks_(count) {
        blw_scheduler_desc desc{};
        desc.capacity = static_cast<uint32_t>(count);
        const size_t state_size = body == count_and_await ? sizeof(Waiter) : sizeof(Counter);
        desc.state_bytes = count * state_size;
        blw_scheduler* created = nullptr;
        bench::require(blw_scheduler_create(nullptr, &desc, &created, &error_), error_);
        scheduler_.reset(created);
        for (uint32_t i = 0; i < count; i++) {
            const Waiter state{{0, i}, &future_};
            blw_coroutine_desc start{};
            start.body = body;
            start.state = &state;
            start.state_size = state_size;
            start.owner = i;
            bench::require(blw_coroutine_start(created, &start, &tasks_[i], &error_), error_);
        }
    }

    void iterate() override { bench::require(blw_scheduler_step(scheduler_.get(), STEP, &error_), error_); }

    double items() const override { return static_cast<double>(tasks_.size()); }

    std::vector<float> result() override {
        std::vector<float> counts;
        counts.reserve(tasks_.size());
        for (const blw_task task : tasks_) {
            counts.push_back(static_cast<float>(static_cast<Counter*>(blw_task_state(scheduler_.get(), task))->count));
        }
        return counts;
    }

protected:
    blw_future future_{};
    std::unique_ptr<blw_scheduler, void (*)(blw_scheduler*)> scheduler_{nullptr, blw_scheduler_destroy};
    std::vector<blw_task> tasks_;
    blw_error error_{};
};

class AfterBurst final : public Billow {
public:
    static constexpr size_t SURVIVORS = 10;

    explicit AfterBurst(size_t count) : Billow(count, count_and_sleep), burst_(count) {
        std::vector<blw_task> survivors;
        for (size_t i = 0; i < count; i++) {
            if (i * SURVIVORS >= survivors.size() * count) {
                survivors.push_back(tasks_[i]);
            } else {
                blw_task_stop(scheduler_.get(), tasks_[i]);
            }
        }
        tasks_ = survivors;
        bench::require(blw_scheduler_step(scheduler_.get(), STEP, &error_), error_);
        snapshot_.resize(blw_scheduler_snapshot_size(scheduler_.get()));
    }

    void iterate() override {
        bench::require(blw_scheduler_save(scheduler_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
        bench::require(blw_scheduler_restore(scheduler_.get(), snapshot_.data(), snapshot_.size(), &error_), error_);
    }

    double items() const override { return static_cast<double>(burst_); }
    std::map<std::string, double> counters() override { return {{"bytes", static_cast<double>(snapshot_.size())}}; }

private:
    size_t burst_;
    std::vector<unsigned char> snapshot_;
};

// The barest C++20 coroutine, with its count in its own frame.
struct Bare {
    struct promise_type {
        uint32_t count = 0;

        Bare get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() noexcept { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(uint32_t increment) noexcept {
            count += increment;
            return {};
        }
        void return_void() noexcept {}
        void unhandled_exception() noexcept { std::terminate(); }
    };

    std::coroutine_handle<promise_type> handle;
};

Bare count_bare() {
    for (;;) {
        co_yield 1;
    }
}

class Cpp20 final : public bench::Engine {
public:
    explicit Cpp20(size_t count) : coroutines_(count) {
        for (Bare& coroutine : coroutines_) {
            coroutine = count_bare();
        }
    }

    ~Cpp20() override {
        for (const Bare coroutine : coroutines_) {
            coroutine.handle.destroy();
        }
    }

    void iterate() override {
        for (const Bare coroutine : coroutines_) {
            coroutine.handle.resume();
        }
    }

    double items() const override { return static_cast<double>(coroutines_.size()); }

    std::vector<float> result() override {
        std::vector<float> counts;
        counts.reserve(coroutines_.size());
        for (const Bare coroutine : coroutines_) {
            counts.push_back(static_cast<float>(coroutine.handle.promise().count));
        }
        return counts;
    }

private:
    std::vector<Bare> coroutines_;
};

// What sleepers must show after any number of steps.
class ResumedOnce final : public bench::Engine {
public:
    explicit ResumedOnce(size_t count) : counts_(count, 1.0f) {}

    void iterate() override {}
    double items() const override { return static_cast<double>(counts_.size()); }
    std::vector<float> result() override { return counts_; }

private:
    std::vector<float> counts_;
};

// The scheduler runs no kernel, so there is one billow engine. Its counts must be those of bare coroutines.
void add_entries() {
    const bench::Factory cpp20 = [](size_t count) { return std::make_unique<Cpp20>(count); };
    const auto billow = [](blw_body* body) -> bench::Factory {
        return [body](size_t count) { return std::make_unique<Billow>(count, body); };
    };
    const bench::Factory resumed_once = [](size_t count) { return std::make_unique<ResumedOnce>(count); };
    bench::add({"control/resume", "billow", COUNTS, billow(count_and_yield), {.reference = cpp20}});
    bench::add({"control/resume", "cpp20", COUNTS, cpp20, {.reference = billow(count_and_yield)}});
    bench::add({"control/asleep", "billow", COUNTS, billow(count_and_sleep), {.reference = resumed_once}});
    bench::add({"control/awaiting", "billow", COUNTS, billow(count_and_await), {.reference = resumed_once}});
    bench::add({"control/snapshot_after_burst",
                "billow",
                COUNTS,
                [](size_t count) { return std::make_unique<AfterBurst>(count); },
                {.reference = [](size_t) { return std::make_unique<ResumedOnce>(AfterBurst::SURVIVORS); }}});
}

const bench::Registration registration(add_entries);

} // namespace
