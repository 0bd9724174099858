#include "runner.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>

namespace bench {
namespace {

// Before release 1.8, --benchmark_min_time refuses "0.05s". Since then it warns of "0.05".
void spell_seconds(std::string& argument) {
    if (!argument.starts_with("--benchmark_min_time=") || argument.ends_with('x')) {
        return;
    }
    if (argument.ends_with('s')) {
        argument.pop_back();
    }
#ifdef BENCHMARK_TAKES_UNITS
    argument += 's';
#endif
}

// Debian builds Google Benchmark with optimisation but without NDEBUG, which makes it warn of a debug build. The
// timed loop is inline in its header, so that has no bearing on the times. Every other line is passed on.
class WithoutDebugWarning final : public std::streambuf {
    int_type overflow(int_type character) override {
        line_ += traits_type::to_char_type(character);
        if (character == '\n') {
            if (line_.find("Library was built as DEBUG") == std::string::npos) {
                std::cerr << line_;
            }
            line_.clear();
        }
        return character;
    }

    std::string line_;
};

} // namespace

std::vector<std::string> initialise(int argc, char** argv, void (*print_help)()) {
    static std::vector<std::string> arguments(argv, argv + argc); // Google Benchmark keeps the first.
#ifdef BENCHMARK_WARNS_OF_ASLR
    // Starting again would leave callgrind behind.
    if (std::ranges::none_of(arguments, [](const std::string& each) { return each.starts_with("--count_frames"); })) {
        benchmark::MaybeReenterWithoutASLR(argc, argv);
    }
#endif
    std::vector<char*> pointers;
    for (std::string& argument : arguments) {
        spell_seconds(argument);
        pointers.push_back(argument.data());
    }
    benchmark::Initialize(&argc, pointers.data(), print_help);
    return {pointers.begin() + 1, pointers.begin() + argc};
}

size_t run_registered(const std::string& default_filter) {
    WithoutDebugWarning buffer;
    std::ostream errors(&buffer);
    benchmark::BenchmarkReporter* reporter = benchmark::CreateDefaultDisplayReporter();
    reporter->SetErrorStream(&errors);
    const std::string filter = benchmark::GetBenchmarkFilter();
    const size_t matched = benchmark::RunSpecifiedBenchmarks(reporter, filter.empty() ? default_filter : filter);
    reporter->SetErrorStream(&std::cerr);
    benchmark::Shutdown();
    return matched;
}

} // namespace bench
