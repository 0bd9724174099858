// The frame of the threads example, on one thread and on two. An item is one hero.
#include "../../examples/threads/world.h"
#include "bench.hpp"

#include <stdexcept>

namespace bench::threads {
namespace {

class Frame final : public Engine {
public:
    Frame(size_t count, int threads) : count_(count), threads_(threads) {
        world* made = nullptr;
        blw_error error{};
        require(world_create(count, &made, &error), error);
        world_.reset(made);
    }

    void iterate() override {
        const size_t jobs = world_job_count(world_.get());
        int failures = 0;
#pragma omp parallel for num_threads(threads_) schedule(dynamic) reduction(+ : failures)
        for (size_t job = 0; job < jobs; job++) {
            failures += world_run_job(world_.get(), job, frame_, nullptr) != BLW_OK ? 1 : 0;
        }
        frame_++;
        if (failures > 0) {
            throw std::runtime_error("a job failed");
        }
    }

    double items() const override {
        return static_cast<double>(count_);
    }

    // The hash, in parts that floats hold exactly.
    std::vector<float> result() override {
        std::vector<float> parts;
        for (int shift = 0; shift < 64; shift += 16) {
            parts.push_back(static_cast<uint16_t>(world_hash(world_.get()) >> shift));
        }
        return parts;
    }

private:
    std::unique_ptr<world, decltype(&world_destroy)> world_{nullptr, world_destroy};
    size_t count_;
    int threads_;
    int frame_ = 0;
};

Factory on_threads(int threads) {
    return [threads](size_t count) { return std::make_unique<Frame>(count, threads); };
}

void add_entries() {
    add({"threads/frame", "one", {2048}, on_threads(1), {.reference = on_threads(2)}, true});
    add({"threads/frame", "two", {2048}, on_threads(2), {.reference = on_threads(1)}, true});
}

const Registration registration(add_entries);

} // namespace
} // namespace bench::threads
