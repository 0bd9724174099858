// A benchmark is an engine that does a workload. Its name is area/workload/engine/count.
#ifndef BENCH_BENCH_HPP
#define BENCH_BENCH_HPP

#include "billow/base.h"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bench {

class Engine {
public:
    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;

    // One frame of the workload. This is all that is timed.
    virtual void iterate() = 0;

    // The samples, joints or constraint passes in one frame.
    virtual double items() const = 0;

    // What the frames so far produced, in a form that every engine of the workload shares.
    virtual std::vector<float> result() = 0;

    // Further figures to report, as bytes or stretch.
    virtual std::map<std::string, double> counters() { return {}; }
};

using Factory = std::function<std::unique_ptr<Engine>(size_t count)>;
using BillowFactory = std::function<std::unique_ptr<Engine>(const blw_context& context, size_t count)>;

// Before an engine is timed, a fresh one and a fresh reference run some frames, and their results are compared.
struct Check {
    double tolerance = 0; // The largest difference allowed in any element.
    int frames = 2;
    Factory reference{}; // By default, the workload's billow engine.
    bool enabled = true; // Off for an engine that computes nothing, as floor.
};

struct Entry {
    std::string workload; // As "sample/linear4".
    std::string engine;
    std::vector<size_t> counts;
    Factory make;
    Check check;
    bool wall_time = false; // For an engine on several threads, in place of the main thread's CPU time.
};

void add(Entry entry);

// Adds billow, on the best backend, and those of billow_avx2, billow_sse2, billow_neon and billow_scalar that the CPU
// runs. They must agree exactly.
void add_billow(const std::string& workload, const std::vector<size_t>& counts, const BillowFactory& make);

// A file's `const Registration registration(function);` has the function called once the command line is read.
struct Registration {
    explicit Registration(void (*add_entries)()) noexcept;
};

// The value of --name=value on the command line, or the empty string. --help shows `help`, as "PATH: what it does".
std::string option(const std::string& name, const std::string& help = "");

// Every value of an option that may be repeated.
std::vector<std::string> options(const std::string& name, const std::string& help = "");

// Throws the error's message unless the result is BLW_OK.
void require(blw_result result, const blw_error& error);

} // namespace bench

#endif
