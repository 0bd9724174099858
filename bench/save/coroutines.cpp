// A frame exports, imports or rolls back a scheduler whose coroutines each have an owner, and a state with a pointer.
// An import goes into a scheduler that is as full. An item is a coroutine.
#include "bench.hpp"

#include "billow/coroutine.h"

namespace bench {
namespace {

enum class Work {
    Export,
    Import,
    Snapshot
};

struct Walker {
    uint32_t steps;
    uint32_t index;
    float* place;
};

// Half of them sleep.
blw_yield walk(blw_coroutine* co, void* state) {
    Walker* my = static_cast<Walker*>(state);
    BLW_BEGIN(co);
    for (;;) {
        *my->place = static_cast<float>(++my->steps);
        if (my->index % 2 == 0) {
            BLW_YIELD(co);
        } else {
            BLW_WAIT(co, blw_seconds(1 + my->index % 100));
        }
    }
    BLW_END(co);
}

bool store_walker(blw_archive* archive, void* state, void* /*user*/) {
    Walker* my = static_cast<Walker*>(state);
    BLW_STORE(archive, my->steps);
    BLW_STORE(archive, my->index);
    BLW_STORE_POINTER(archive, my->place);
    return true;
}

class Coroutines final : public Engine {
public:
    Coroutines(const blw_context& context, size_t count, Work work) : work_(work), places_(count) {
        blw_scheduler_desc desc{};
        desc.capacity = static_cast<uint32_t>(count);
        desc.state_bytes = count * sizeof(Walker);
        blw_scheduler* created = nullptr;
        require(blw_scheduler_create(&context, &desc, &created, &error_), error_);
        scheduler_.reset(created);
        for (uint32_t i = 0; i < count; i++) {
            const Walker state{0, i, &places_[i]};
            blw_coroutine_desc start{};
            start.body = walk;
            start.state = &state;
            start.state_size = sizeof state;
            start.owner = i;
            require(blw_coroutine_start(created, &start, nullptr, &error_), error_);
        }
        step();
        fill_table();
        size_t size = blw_scheduler_snapshot_size(created);
        if (work != Work::Snapshot) {
            require(blw_save_export(table_.get(), nullptr, 0, &size, &error_), error_);
        }
        bytes_.resize(size);
        if (work == Work::Import) {
            write_save();
        }
    }

    void iterate() override {
        if (work_ == Work::Export) {
            write_save();
        } else if (work_ == Work::Import) {
            require(blw_save_import(table_.get(), bytes_.data(), bytes_.size(), &error_), error_);
        } else {
            require(blw_scheduler_save(scheduler_.get(), bytes_.data(), bytes_.size(), &error_), error_);
            require(blw_scheduler_restore(scheduler_.get(), bytes_.data(), bytes_.size(), &error_), error_);
        }
    }

    double items() const override { return static_cast<double>(places_.size()); }
    std::map<std::string, double> counters() override { return {{"bytes", static_cast<double>(bytes_.size())}}; }

    std::vector<float> result() override {
        step();
        return places_;
    }

private:
    void step() { require(blw_scheduler_step(scheduler_.get(), BLW_TICKS_PER_SECOND / 60, &error_), error_); }

    void fill_table() {
        blw_body_info info{};
        info.body = walk;
        info.state_size = sizeof(Walker);
        info.store = store_walker;
        blw_save_add_scheduler(table_.get(), "script", scheduler_.get());
        blw_save_name_body(table_.get(), "walk", &info);
        blw_save_name_memory(table_.get(), "places", places_.data(), places_.size() * sizeof(float));
    }

    void write_save() {
        size_t size = 0;
        require(blw_save_export(table_.get(), bytes_.data(), bytes_.size(), &size, &error_), error_);
    }

    Work work_;
    std::vector<float> places_;
    std::unique_ptr<blw_scheduler, void (*)(blw_scheduler*)> scheduler_{nullptr, blw_scheduler_destroy};
    std::unique_ptr<blw_save_table, void (*)(blw_save_table*)> table_{blw_save_table_create(nullptr),
                                                                      blw_save_table_destroy};
    std::vector<unsigned char> bytes_;
    blw_error error_{};
};

void add_work(const std::string& workload, Work work) {
    add_billow(workload, {100000}, [work](const blw_context& context, size_t count) {
        return std::make_unique<Coroutines>(context, count, work);
    });
}

const Registration registration([] {
    add_work("save/coroutines_export", Work::Export);
    add_work("save/coroutines_import", Work::Import);
    add_work("save/coroutines_snapshot", Work::Snapshot);
});

} // namespace
} // namespace bench
