// Hands the engines to Google Benchmark, each behind a check of its output.
#include "bench.hpp"
#include "options.hpp"
#include "runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <set>
#include <sstream>
#include <stdexcept>

// Callgrind is told to count inside this function alone, by its name.
extern "C" __attribute__((noinline)) void billow_bench_counted_frame(bench::Engine* engine) {
    engine->iterate();
    benchmark::ClobberMemory();
}

namespace bench {
namespace {

struct Suite {
    std::vector<void (*)()> registrations;
    std::deque<Entry> entries;
    std::map<std::string, Factory> billow_engines;
    std::set<std::string> checked;
    bool failed = false;
};

Suite& suite() {
    static Suite instance;
    return instance;
}

std::vector<float> result_after(const Factory& make, size_t count, int frames) {
    const std::unique_ptr<Engine> engine = make(count);
    for (int i = 0; i < frames; i++) {
        engine->iterate();
    }
    return engine->result();
}

void check_output(const Entry& entry, size_t count) {
    const Check& check = entry.check;
    const Factory& reference = check.reference ? check.reference : suite().billow_engines.at(entry.workload);
    const std::vector<float> expected = result_after(reference, count, check.frames);
    const std::vector<float> got = result_after(entry.make, count, check.frames);
    if (got.empty() || got.size() != expected.size()) {
        throw std::runtime_error("the engines give " + std::to_string(got.size()) + " and " +
                                 std::to_string(expected.size()) + " values");
    }
    for (size_t i = 0; i < got.size(); i++) {
        if (!(std::fabs(got[i] - expected[i]) <= check.tolerance)) {
            throw std::runtime_error("value " + std::to_string(i) + " is " + std::to_string(got[i]) + ", not " +
                                     std::to_string(expected[i]));
        }
    }
}

void time_engine(benchmark::State& state, const Entry& entry, size_t count) {
    const std::unique_ptr<Engine> engine = entry.make(count);
    engine->iterate();
    while (state.KeepRunning()) {
        engine->iterate();
        benchmark::ClobberMemory();
    }
    using Counter = benchmark::Counter;
    state.counters["per_item"] = Counter(engine->items(), Counter::kIsIterationInvariantRate | Counter::kInvert);
    for (const auto& [name, value] : engine->counters()) {
        state.counters[name] = value;
    }
}

void register_entry(const Entry& entry, size_t count) {
    const std::string name = entry.workload + "/" + entry.engine + "/" + std::to_string(count);
    const auto run = [&entry, count, name](benchmark::State& state) {
        try {
            if (entry.check.enabled && suite().checked.count(name) == 0) {
                check_output(entry, count);
                suite().checked.insert(name);
            }
            time_engine(state, entry, count);
        } catch (const std::exception& failure) {
            suite().failed = true;
            state.SkipWithError(failure.what());
        }
    };
    auto* registered = benchmark::RegisterBenchmark(name.c_str(), run)->Unit(benchmark::kMicrosecond);
    if (entry.wall_time) {
        registered->UseRealTime();
    }
}

// Runs the second frame of each benchmark in a list, at any count, with no check and no clock.
bool count_frames(const std::string& names) {
    std::istringstream list(names);
    for (std::string name; std::getline(list, name, ',');) {
        // A file's name may hold commas.
        for (std::string rest; std::ranges::count(name, '/') == 1 && std::getline(list, rest, ',');) {
            name += "," + rest;
        }
        const size_t slash = name.rfind('/');
        const auto entry = std::ranges::find_if(suite().entries, [&](const Entry& candidate) {
            return candidate.workload + "/" + candidate.engine == name.substr(0, slash);
        });
        try {
            if (entry == suite().entries.end()) {
                throw std::runtime_error("there is no such benchmark");
            }
            const std::unique_ptr<Engine> engine = entry->make(std::stoul(name.substr(slash + 1)));
            engine->iterate();
            billow_bench_counted_frame(engine.get());
        } catch (const std::exception& failure) {
            std::fprintf(stderr, "billow_bench: %s: %s\n", name.c_str(), failure.what());
            return false;
        }
    }
    std::printf("%s\n", blw_backend_name(blw_backend_best()));
    return true;
}

// Returns what --count_frames names.
std::string read_options() {
    for (const auto add_entries : suite().registrations) {
        add_entries();
    }
    option("knight", "PATH: the KayKit Knight, for the benchmarks of an imported character");
    return option("count_frames", "NAME[,NAME...]: run one frame of each benchmark, for callgrind, and time nothing");
}

void print_help() {
    read_options();
    std::printf("usage: billow_bench [FLAG...]\n\nBenchmarks are named area/workload/engine/count.\n\n");
    print_options();
    std::printf("\nThe flags of Google ");
    benchmark::PrintDefaultHelp();
}

int run_suite() {
    const std::string counted = read_options();
    check_arguments();
    if (!counted.empty()) {
        return count_frames(counted) ? 0 : 1;
    }
    for (const Entry& entry : suite().entries) {
        for (const size_t count : entry.counts) {
            register_entry(entry, count);
        }
    }
    benchmark::AddCustomContext("billow_backend", blw_backend_name(blw_backend_best()));
    benchmark::AddCustomContext("billow_version", blw_version());
    const size_t matched = run_registered(options("file").empty() ? "." : "^file/");
    return suite().failed || matched == 0 ? 1 : 0;
}

} // namespace

void add(Entry entry) {
    suite().entries.push_back(std::move(entry));
}

void add_billow(const std::string& workload, const std::vector<size_t>& counts, const BillowFactory& make) {
    const auto on = [make](blw_backend backend) -> Factory {
        return [make, backend](size_t count) { return make(blw_context{{}, backend}, count); };
    };
    suite().billow_engines[workload] = on(BLW_BACKEND_BEST);
    add({workload, "billow", counts, on(BLW_BACKEND_BEST), {.reference = on(BLW_BACKEND_SCALAR)}});
    for (const blw_backend backend : {BLW_BACKEND_AVX2, BLW_BACKEND_SSE2, BLW_BACKEND_NEON, BLW_BACKEND_SCALAR}) {
        if (blw_backend_is_available(backend)) {
            add({workload, std::string("billow_") + blw_backend_name(backend), counts, on(backend), {}});
        }
    }
}

Registration::Registration(void (*add_entries)()) noexcept {
    suite().registrations.push_back(add_entries);
}

void require(blw_result result, const blw_error& error) {
    if (result != BLW_OK) {
        throw std::runtime_error(error.message);
    }
}

} // namespace bench

int main(int argc, char** argv) {
    try {
        bench::set_arguments(bench::initialise(argc, argv, bench::print_help));
        return bench::run_suite();
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "billow_bench: %s\n", failure.what());
        return 2;
    }
}
